//! The pass `lower-builtins`, which replaces the builtins that need Vulkan's own instructions.
//!
//! It handles OpenCL C's names and the `__spirv_*` ones alike, and leaves plain IR and calls of
//! [`instructions`](super::instructions):
//!
//! ```text
//! %id = call i64 @get_local_id(i32 1)        %ids = Input(LocalInvocationId)
//!                                       =>   %y = extractelement <3 x i32> %ids, i32 1
//!                                            %id = zext i32 %y to i64
//! ```
//!
//! The builtins that any target can compute are left to `expand-portable-builtins`.

mod approximations;
mod barriers;
mod images;
mod printf;
mod sub_groups;
mod work_groups;
mod work_items;

use llspv_ir::{Builder, Fault, Func, Global, Module, Result, Site, SyncScope, Type, Value, Visit};
use llspv_passes::Context;
use rustc_hash::FxHashMap;

use super::Kernels;
use super::instructions::Instruction;
use super::interface::{Format, Kernel};
use super::memory::points_into;
use crate::source::opencl::builtins::device::pairs::Pairs;
use crate::source::opencl::builtins::device::rewrite::{Lowering, ReplaceBuiltins};
use crate::source::opencl::builtins::device::{self, pointers, unsupported};
use crate::source::opencl::builtins::operation::Operation as O;
use crate::source::opencl::builtins::{self, Call, atomics};
use crate::target::shader::Shader;

pub(super) fn lower(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let (builtins, kernels) = (&builtins::find(module, &mut Vec::new()), shader.kernels());
    let (pairs, has_fixed_sizes) =
        (&Pairs::of(module, cx.legality.name), kernels.has_fixed_sizes());
    let positions = FxHashMap::from_iter(kernels.list.iter().map(|it| it.func).zip(0..));
    let mut format_ids = FxHashMap::default();
    for func in module.callers(|callee| builtins.get(callee).is_some()) {
        let target = Lower {
            func,
            position: positions.get(&func).copied(),
            has_fixed_sizes,
            constant_samplers: images::constant_samplers(module, builtins, func),
            kernels,
            format_ids: &mut format_ids,
            exchange: None,
            warnings: &mut cx.warnings,
        };
        cx.rewriter.rewrite(module, func, &mut ReplaceBuiltins { builtins, pairs, target })?;
    }
    Ok(())
}

/// What is needed to lower the calls in one function.
struct Lower<'a> {
    func: Func,
    /// The function's position in [`Kernels::list`], if it is a kernel. The builtins that depend on their kernel
    /// have been inlined into it.
    position: Option<usize>,
    has_fixed_sizes: bool,
    /// The `CLK_…` bits of each sampler that the function makes.
    constant_samplers: Vec<u32>,
    kernels: &'a mut Kernels,
    format_ids: &'a mut FxHashMap<Format, u32>,
    /// The variable through which the kernel's work items exchange values, once it needs one.
    exchange: Option<Global>,
    warnings: &'a mut Vec<Fault>,
}

impl Lowering for Lower<'_> {
    const TARGET: &'static str = "Vulkan";

    fn lower(&mut self, b: &mut Builder, visit: Visit, call: &Call) -> Result<Option<Value>> {
        Ok(Some(match call.operation {
            O::WorkItem(query) => return Ok(self.work_item(b, call, query)),
            O::Atomic(access, default) => atomics::expand(b, call, access, default),
            O::InitAtomic | O::InitAtomicBits => atomics::initialize(b, call),
            O::Collective(SyncScope::Workgroup, operation) => self.work_group(b, call, operation),
            O::Math(function) => return Ok(self.approximate(b, call, function)),
            O::Printf => self.printf(b, visit, call)?,
            O::SpecConstant => self.spec_constant(b, call)?,
            _ if let Some(value) = pointers::lower(b, call, points_into) => value,
            _ if let Some(value) = self.sub_group(b, call)? => value,
            _ if let Some(nothing) = self.barrier_or_fence(b, call)? => nothing,
            _ => return device::images::lower(b, self, call),
        }))
    }
}

impl Lower<'_> {
    fn spec_constant(&mut self, b: &mut Builder, call: &Call) -> Result<Value> {
        let [Some(id), Some(default)] = [0, 1].map(|index| b.constant_bits(call.args[index]))
        else {
            return Err(unsupported(
                b.module,
                call.func,
                "its id and its default must be constants",
            ));
        };
        Ok(self.call(b, Instruction::SpecConstant(id as u32, default), call.result, &[]))
    }

    fn call(&mut self, b: &mut Builder, what: Instruction, result: Type, args: &[Value]) -> Value {
        self.kernels.instructions.call(b, what, result, args)
    }

    fn kernel(&self) -> Option<&Kernel> {
        self.kernels.list.get(self.position?)
    }

    /// Returns the size of the kernel's work-groups, unless the host may choose it.
    fn fixed_size(&self) -> Option<[u32; 3]> {
        self.kernel()?.work_group_size.filter(|_| self.has_fixed_sizes)
    }

    fn warn(&mut self, visit: Visit, message: &str) {
        let site = Site::Inst(self.func, visit.old.origin(visit.inst).inst());
        self.warnings.push(Fault::unsupported(message).at(site));
    }
}
