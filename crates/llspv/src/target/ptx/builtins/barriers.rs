//! Lowers barriers and fences.
//!
//! PTX's barriers already order all memory among the threads that wait. So a barrier gets fences
//! only if its memory scope is wider than that: one before it to acquire what its threads have
//! seen, and one after it to release what they have written.

use llspv_ir::Ordering::{self, AcqRel, Release};
use llspv_ir::SyncScope::{self, SingleThread, Subgroup, Workgroup};
use llspv_ir::{Builder, Op, Predicate, Result, Type, Value};
use llspv_passes::nothing;
use llspv_spirv::{Op as Spv, Scope};

use super::work_items;
use crate::source::opencl::builtins::device::unsupported;
use crate::source::opencl::builtins::operation::{Operation as O, Spirv};
use crate::source::opencl::builtins::{Call, memory_model};
use crate::target::ptx::assembly;

const TOO_WIDE: &str = "PTX has no barrier among all the work-groups of a kernel";

/// Lowers a barrier or a fence, and returns `None` for any other builtin.
///
/// Of a split barrier, arriving is a fence and waiting is a whole barrier. PTX's `bar.arrive` is
/// no use, because a thread that arrives there cannot also wait.
pub(super) fn lower(b: &mut Builder, call: &Call) -> Result<Option<Value>> {
    match call.operation {
        O::Barrier(among) => barrier(b, call, among),
        O::BarrierWait => barrier(b, call, Workgroup),
        O::Spirv(Spirv::Core(Spv::ControlBarrier | Spv::ControlBarrierWaitINTEL)) => {
            match memory_model::spirv_scope(b, call.args[0]) {
                Some(among @ (SingleThread | Subgroup | Workgroup)) => barrier(b, call, among),
                None if call.args[0].inst().is_some() => barrier_of_computed_scope(b, call),
                _ => return Err(unsupported(b.module, call.func, TOO_WIDE)),
            }
        }
        O::Fence(ordering) => fence(b, memory_model::fence(b, call, ordering, Workgroup)),
        O::BarrierArrive
        | O::Spirv(Spirv::Core(Spv::MemoryBarrier | Spv::ControlBarrierArriveINTEL)) => {
            fence(b, memory_model::fence(b, call, Release, Workgroup));
        }
        _ => return Ok(None),
    }
    Ok(Some(nothing(b)))
}

/// Waits for all the threads of the block.
pub(super) fn wait_for_block(b: &mut Builder) {
    assembly::effect(b, "bar.sync 0;", Type::VOID, &[]);
}

fn barrier(b: &mut Builder, call: &Call, among: SyncScope) {
    let wider = memory_model::fence(b, call, AcqRel, among).filter(|fence| fence.1 > among);
    fence(b, wider);
    match among {
        SingleThread => return,
        Subgroup => {
            let size = work_items::warp_size(b);
            let lanes = work_items::first_lanes(b, size);
            assembly::effect(b, "bar.warp.sync $0;", Type::VOID, &[lanes]);
        }
        _ => wait_for_block(b),
    }
    fence(b, wider);
}

fn barrier_of_computed_scope(b: &mut Builder, call: &Call) {
    for (number, among) in [(Scope::Workgroup, Workgroup), (Scope::Subgroup, Subgroup)] {
        let is_it = b.compare(Predicate::Eq, call.args[0], u64::from(number.0));
        b.when(is_it, |b| barrier(b, call, among));
    }
}

fn fence(b: &mut Builder, fence: Option<(Ordering, SyncScope)>) {
    if let Some((ordering, scope)) = fence {
        b.push(Op::Fence { ordering, scope }, Type::VOID);
    }
}
