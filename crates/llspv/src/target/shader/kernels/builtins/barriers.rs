//! Lowers barriers and fences. Each orders only the kinds of memory that the source names.

use llspv_ir::Ordering::{self, AcqRel, Acquire, Release};
use llspv_ir::SyncScope::{self, Workgroup};
use llspv_ir::{Builder, Result, Type, Value};
use llspv_spirv::{MemorySemantics as M, Op, Scope};

use super::{Instruction, Lower};
use crate::source::opencl::builtins::device::barriers::{self, Step};
use crate::source::opencl::builtins::{Call, memory_model};
use crate::target::spirv::builtins::scope;

/// Each kind of memory: its `CLK_…_MEM_FENCE`, and its bit in the semantics of a kernel and of a shader.
const MEMORIES: [(u32, M, M); 3] = [
    (1, M::WorkgroupMemory, M::WorkgroupMemory),
    (2, M::CrossWorkgroupMemory, M::UniformMemory),
    (4, M::ImageMemory, M::ImageMemory),
];

impl Lower<'_> {
    /// Lowers a barrier or a fence, and returns `None` for any other builtin.
    pub(super) fn barrier_or_fence(
        &mut self,
        b: &mut Builder,
        call: &Call,
    ) -> Result<Option<Value>> {
        barriers::lower(b, call, "Vulkan", |b, step| match step {
            Step::Barrier(among) => self.barrier(b, call, among),
            Step::Fence(ordering) => self.fence(b, call, ordering),
        })
    }

    /// Waits for the work-group, and orders its accesses to local memory.
    pub(super) fn wait_for_work_group(&mut self, b: &mut Builder) {
        let semantics = M::AcquireRelease | M::WorkgroupMemory;
        self.synchronize(
            b,
            Op::ControlBarrier,
            &[Scope::Workgroup.0, Scope::Workgroup.0, semantics.0],
        );
    }

    fn barrier(&mut self, b: &mut Builder, call: &Call, among: SyncScope) {
        let [memory, semantics] = ordered(b, call, AcqRel, among).unwrap_or([scope(among).0, 0]);
        self.synchronize(b, Op::ControlBarrier, &[scope(among).0, memory, semantics]);
    }

    fn fence(&mut self, b: &mut Builder, call: &Call, default: Ordering) {
        if let Some(operands) = ordered(b, call, default, Workgroup) {
            self.synchronize(b, Op::MemoryBarrier, &operands);
        }
    }

    fn synchronize(&mut self, b: &mut Builder, op: Op, operands: &[u32]) {
        let args = Vec::from_iter(operands.iter().map(|&word| b.number(Type::I32, word.into())));
        self.call(b, Instruction::Core(op), Type::VOID, &args);
    }
}

/// Returns the memory scope and the semantics of a call, or `None` if it orders nothing. The given ordering
/// and scope apply where it has no argument for them.
fn ordered(b: &Builder, call: &Call, ordering: Ordering, among: SyncScope) -> Option<[u32; 2]> {
    let (ordering, among) = memory_model::fence(b, call, ordering, among)?;
    let is_spirv = call.overload.has_spirv_operands;
    let flags = b.constant_bits(call.args[if is_spirv { call.args.len() - 1 } else { 0 }]);
    let is_named = |row: &&(u32, M, M)| {
        flags.is_none_or(|flags| flags as u32 & if is_spirv { row.1.0 } else { row.0 } != 0)
    };
    let memories = MEMORIES.iter().filter(is_named).map(|row| row.2).reduce(M::union)?;
    let order = match ordering {
        Acquire => M::Acquire,
        Release => M::Release,
        _ => M::AcquireRelease,
    };
    Some([scope(among.min(SyncScope::Device)).0, (order | memories).0])
}
