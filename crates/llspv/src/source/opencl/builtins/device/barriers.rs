//! Reads barriers and fences. Of a split barrier, arriving is a fence and waiting is a whole barrier.

use llspv_ir::Ordering::{self, AcqRel, Release};
use llspv_ir::SyncScope::{self, SingleThread, Subgroup, Workgroup};
use llspv_ir::{Builder, Predicate, Result, Value};
use llspv_passes::nothing;
use llspv_spirv::{Op, Scope};

use super::unsupported;
use crate::source::opencl::builtins::operation::{Operation as O, Spirv};
use crate::source::opencl::builtins::{Call, memory_model};

/// What a call asks of the target, which reads the kinds of memory and their scope from the call itself.
pub enum Step {
    /// Wait for the others in the sub-group or the work-group.
    Barrier(SyncScope),
    /// Order memory, in this way unless the call says another.
    Fence(Ordering),
}

/// Lowers a barrier or a fence with `take`, and returns `None` for any other builtin.
pub fn lower(
    b: &mut Builder,
    call: &Call,
    target: &str,
    mut take: impl FnMut(&mut Builder, Step),
) -> Result<Option<Value>> {
    match call.operation {
        O::Barrier(among) => take(b, Step::Barrier(among)),
        O::BarrierWait => take(b, Step::Barrier(Workgroup)),
        O::Spirv(Spirv::Core(Op::ControlBarrier | Op::ControlBarrierWaitINTEL)) => {
            match memory_model::spirv_scope(b, call.args[0]) {
                Some(SingleThread) => take(b, Step::Fence(AcqRel)),
                Some(among @ (Subgroup | Workgroup)) => take(b, Step::Barrier(among)),
                None if call.args[0].inst().is_some() => {
                    for (number, among) in
                        [(Scope::Workgroup, Workgroup), (Scope::Subgroup, Subgroup)]
                    {
                        let is_it = b.compare(Predicate::Eq, call.args[0], u64::from(number.0));
                        b.when(is_it, |b| take(b, Step::Barrier(among)));
                    }
                }
                _ => {
                    let reason =
                        format!("{target} has no barrier among all the work-groups of a kernel");
                    return Err(unsupported(b.module, call.func, &reason));
                }
            }
        }
        O::Fence(ordering) => take(b, Step::Fence(ordering)),
        O::BarrierArrive
        | O::Spirv(Spirv::Core(Op::MemoryBarrier | Op::ControlBarrierArriveINTEL)) => {
            take(b, Step::Fence(Release));
        }
        _ => return Ok(None),
    }
    Ok(Some(nothing(b)))
}
