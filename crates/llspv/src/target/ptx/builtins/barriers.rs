//! Lowers barriers and fences.
//!
//! PTX's barriers already order all memory among the threads that wait. So a barrier gets fences
//! only if its memory scope is wider than that: one before it to acquire what its threads have
//! seen, and one after it to release what they have written.

use llspv_ir::Ordering::{self, AcqRel};
use llspv_ir::SyncScope::{self, Subgroup, Workgroup};
use llspv_ir::{Builder, Op, Result, Type, Value};

use super::work_items;
use crate::source::opencl::builtins::device::barriers::{self, Step};
use crate::source::opencl::builtins::{Call, memory_model};
use crate::target::ptx::assembly;

/// Lowers a barrier or a fence, and returns `None` for any other builtin.
///
/// PTX's `bar.arrive` is no use for a split barrier, because a thread that arrives there cannot also wait.
pub(super) fn lower(b: &mut Builder, call: &Call) -> Result<Option<Value>> {
    barriers::lower(b, call, "PTX", |b, step| match step {
        Step::Barrier(among) => barrier(b, call, among),
        Step::Fence(ordering) => fence(b, memory_model::fence(b, call, ordering, Workgroup)),
    })
}

/// Waits for all the threads of the block.
pub(super) fn wait_for_block(b: &mut Builder) {
    assembly::effect(b, "bar.sync 0;", Type::VOID, &[]);
}

fn barrier(b: &mut Builder, call: &Call, among: SyncScope) {
    let wider = memory_model::fence(b, call, AcqRel, among).filter(|fence| fence.1 > among);
    fence(b, wider);
    match among {
        Subgroup => {
            let size = work_items::warp_size(b);
            let lanes = work_items::first_lanes(b, size);
            assembly::effect(b, "bar.warp.sync $0;", Type::VOID, &[lanes]);
        }
        _ => wait_for_block(b),
    }
    fence(b, wider);
}

fn fence(b: &mut Builder, fence: Option<(Ordering, SyncScope)>) {
    if let Some((ordering, scope)) = fence {
        b.push(Op::Fence { ordering, scope }, Type::VOID);
    }
}
