//! Lowers barriers and fences. Each orders only the kinds of memory that the source names.
//!
//! Of a split barrier, arriving is a fence and waiting is a whole barrier.

use llspv_ir::Ordering::{self, AcqRel, Acquire, Release};
use llspv_ir::SyncScope::{self, SingleThread, Subgroup, Workgroup};
use llspv_ir::{Builder, Predicate, Result, Type, Value};
use llspv_passes::nothing;
use llspv_spirv::{MemorySemantics as M, Op, Scope};

use super::{Instruction, Lower, unsupported};
use crate::source::opencl::builtins::operation::{Operation as O, Spirv};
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
        match call.operation {
            O::Barrier(among) => self.barrier(b, call, among),
            O::BarrierWait => self.barrier(b, call, Workgroup),
            O::Spirv(Spirv::Core(Op::ControlBarrier | Op::ControlBarrierWaitINTEL)) => {
                match memory_model::spirv_scope(b, call.args[0]) {
                    Some(SingleThread) => self.fence(b, call, AcqRel),
                    Some(among @ (Subgroup | Workgroup)) => self.barrier(b, call, among),
                    None if call.args[0].inst().is_some() => {
                        for among in [Workgroup, Subgroup] {
                            let is_it =
                                b.compare(Predicate::Eq, call.args[0], u64::from(scope(among).0));
                            b.when(is_it, |b| self.barrier(b, call, among));
                        }
                    }
                    _ => {
                        let reason = "Vulkan has no barrier among all the work-groups of a kernel";
                        return Err(unsupported(b.module, call.func, reason));
                    }
                }
            }
            O::Fence(ordering) => self.fence(b, call, ordering),
            O::BarrierArrive
            | O::Spirv(Spirv::Core(Op::MemoryBarrier | Op::ControlBarrierArriveINTEL)) => {
                self.fence(b, call, Release);
            }
            _ => return Ok(None),
        }
        Ok(Some(nothing(b)))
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
