//! Finds the functions whose accesses to global memory must be coherent.
//!
//! A barrier or a fence of Vulkan orders only the accesses to memory that is marked `Coherent`, and that mark
//! may cost a device its caches. So it is given only to the code of kernels that order global memory at all.

use llspv_ir::{Body, EntitySet, Func, Module, Op, Ordering};
use llspv_spirv::{MemorySemantics, Op as Spv};

use crate::target::shader::kernels::instructions::{Instruction, Instructions};

/// Returns those of `functions` that need the mark. Each must come after its callees.
pub(super) fn find(
    module: &Module,
    instructions: &Instructions,
    functions: &[Func],
) -> EntitySet<Func> {
    let body_of = |func: Func| module.functions[func].body.as_ref().expect("it is defined");
    let orders = |body: &Body, op| match op {
        Op::Fence { .. } => true,
        Op::Load { access, .. }
        | Op::Store { access, .. }
        | Op::AtomicRmw { access, .. }
        | Op::CmpXchg { access, .. } => access.ordering > Ordering::Monotonic,
        Op::Call { args, .. }
            if let Some(Instruction::Core(Spv::ControlBarrier | Spv::MemoryBarrier)) =
                instructions.called(module, op) =>
        {
            let semantics = body[args].last().and_then(|&it| module.constants.bits(it));
            semantics.is_some_and(|bits| bits as u32 & MemorySemantics::UniformMemory.0 != 0)
        }
        _ => false,
    };
    let mut marked = EntitySet::new();
    for &func in functions {
        let body = body_of(func);
        if module.callees(body).any(|it| marked.contains(it))
            || body.insts.values().any(|it| orders(body, it.op))
        {
            marked.insert(func);
        }
    }
    for &func in functions.iter().rev() {
        if marked.contains(func) {
            module.callees(body_of(func)).for_each(|callee| _ = marked.insert(callee));
        }
    }
    marked
}
