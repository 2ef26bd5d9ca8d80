//! Computes the work-item functions from PTX's special registers.
//!
//! A work-group is a block of threads, and a sub-group is a warp. Warps take consecutive runs of 32
//! threads in the order of their linear ids, so only a block's last warp can be partial. A warp's
//! number is derived from that order, because `%warpid` may change while a thread runs.
//!
//! PTX has no global offset and no number of dimensions. Both are variables in constant memory,
//! which are zero unless the host sets them.

use llspv_ir::{Builder, Predicate, Type, Value};

use super::declare;
use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::device::range::{by_dimension, linear};
use crate::source::opencl::builtins::operation::WorkItem as W;
use crate::target::ptx::{Ptx, assembly};

/// The number of threads in a whole warp.
pub(super) const WARP: u64 = 32;
const WARP_LOG2: u64 = WARP.ilog2() as u64;

const AXES: [&str; 3] = ["x", "y", "z"];
const OFFSET: &str = ".weak .const .align 8 .u64 __llspv_global_offset[3];";
const WORK_DIM: &str = ".weak .const .align 4 .u32 __llspv_work_dim;";

/// Returns the result of a work-item function, or `None` if NVIDIA's GPUs have no such value.
pub(super) fn lower(b: &mut Builder, ptx: &mut Ptx, call: &Call, query: W) -> Option<Value> {
    let ty = b.module.types.scalar(call.result);
    let value = match query {
        W::GlobalId
        | W::LocalId
        | W::GroupId
        | W::GlobalOffset
        | W::GlobalSize
        | W::LocalSize
        | W::EnqueuedLocalSize
        | W::NumGroups => {
            return Some(by_dimension(b, call, query, |b, axis| on_axis(b, ptx, query, axis, ty)));
        }
        W::GlobalLinearId => {
            let ids = [0, 1, 2].map(|axis| id_without_offset(b, axis, ty));
            let sizes = [0, 1].map(|axis| on_axis(b, ptx, W::GlobalSize, axis, ty));
            linear(b, ids, sizes)
        }
        W::LocalLinearId => local_linear_id(b),
        W::WorkDim => work_dim(b, ptx),
        W::SubGroupSize => warp_size(b),
        W::MaxSubGroupSize => b.number(ty, WARP),
        W::NumSubGroups | W::EnqueuedNumSubGroups => warp_count(b),
        W::SubGroupId => warp_id(b),
        W::SubGroupLocalId => lane_id(b),
        W::SubGroupEqMask
        | W::SubGroupGeMask
        | W::SubGroupGtMask
        | W::SubGroupLeMask
        | W::SubGroupLtMask => {
            let mask = lane_mask(b, query);
            return Some(as_ballot(b, mask));
        }
        W::SubDeviceId | W::HardwareThreadId => return None,
    };
    Some(b.zext(value, ty))
}

/// Returns one dimension of an id or a size, as an integer of type `ty`.
fn on_axis(b: &mut Builder, ptx: &mut Ptx, query: W, axis: usize, ty: Type) -> Value {
    match query {
        W::LocalId => register(b, "tid", axis, ty),
        W::GroupId => register(b, "ctaid", axis, ty),
        W::NumGroups => register(b, "nctaid", axis, ty),
        W::GlobalSize => {
            let [count, size] = ["nctaid", "ntid"].map(|name| register(b, name, axis, ty));
            b.mul(count, size)
        }
        W::GlobalOffset => {
            declare(ptx, OFFSET);
            let load = format!("ld.const.u64 $0, [__llspv_global_offset+{}];", 8 * axis);
            let offset = assembly::call(b, &load, Type::I64, &[]);
            b.zext(offset, ty)
        }
        W::GlobalId => {
            let id = id_without_offset(b, axis, ty);
            let offset = on_axis(b, ptx, W::GlobalOffset, axis, ty);
            b.add(id, offset)
        }
        // All the blocks of a grid have one size.
        _ => register(b, "ntid", axis, ty),
    }
}

fn register(b: &mut Builder, name: &str, axis: usize, ty: Type) -> Value {
    let value = assembly::call(b, &format!("mov.u32 $0, %{name}.{};", AXES[axis]), Type::I32, &[]);
    b.zext(value, ty)
}

fn id_without_offset(b: &mut Builder, axis: usize, ty: Type) -> Value {
    let [group, size, local] = ["ctaid", "ntid", "tid"].map(|name| register(b, name, axis, ty));
    let start = b.mul(group, size);
    b.add(start, local)
}

/// Returns the linear id of the work item with these local ids, all of which are `i32`.
pub(super) fn linear_in_block(b: &mut Builder, ids: [Value; 3]) -> Value {
    let sizes = [0, 1].map(|axis| register(b, "ntid", axis, Type::I32));
    linear(b, ids, sizes)
}

pub(super) fn local_linear_id(b: &mut Builder) -> Value {
    let ids = [0, 1, 2].map(|axis| register(b, "tid", axis, Type::I32));
    linear_in_block(b, ids)
}

/// Returns what the host has set, or else the highest dimension whose global size is above 1.
fn work_dim(b: &mut Builder, ptx: &mut Ptx) -> Value {
    declare(ptx, WORK_DIM);
    let mut highest = b.number(Type::I32, 1);
    for axis in [1, 2] {
        let size = on_axis(b, ptx, W::GlobalSize, axis, Type::I32);
        let is_flat = b.compare(Predicate::Eq, size, 1);
        highest = b.select(is_flat, highest, axis as u64 + 1);
    }
    let stated = assembly::call(b, "ld.const.u32 $0, [__llspv_work_dim];", Type::I32, &[]);
    let is_unset = b.compare(Predicate::Eq, stated, 0);
    b.select(is_unset, highest, stated)
}

fn block_size(b: &mut Builder) -> Value {
    let [x, y, z] = [0, 1, 2].map(|axis| register(b, "ntid", axis, Type::I32));
    let area = b.mul(x, y);
    b.mul(area, z)
}

pub(super) fn lane_id(b: &mut Builder) -> Value {
    assembly::call(b, "mov.u32 $0, %laneid;", Type::I32, &[])
}

pub(super) fn warp_id(b: &mut Builder) -> Value {
    let id = local_linear_id(b);
    b.lshr(id, WARP_LOG2)
}

pub(super) fn warp_count(b: &mut Builder) -> Value {
    let size = block_size(b);
    let rounded = b.add(size, WARP - 1);
    b.lshr(rounded, WARP_LOG2)
}

/// Returns the number of threads in the caller's warp.
pub(super) fn warp_size(b: &mut Builder) -> Value {
    let (size, id) = (block_size(b), local_linear_id(b));
    let first = b.and(id, !(WARP - 1));
    let left = b.sub(size, first);
    let is_partial = b.compare(Predicate::Ult, left, WARP);
    b.select(is_partial, left, WARP)
}

/// Returns a mask with a bit for each of the first `count` lanes, where `count` is from 1 to 32.
pub(super) fn first_lanes(b: &mut Builder, count: Value) -> Value {
    let (all, width) = (b.signed(Type::I32, -1), b.number(Type::I32, WARP));
    let missing = b.sub(width, count);
    b.lshr(all, missing)
}

/// Returns the 32 bits of one of the queries `SubGroup…Mask`.
pub(super) fn lane_mask(b: &mut Builder, query: W) -> Value {
    let below = assembly::call(b, "mov.u32 $0, %lanemask_lt;", Type::I32, &[]);
    let own = b.add(below, 1);
    let up_to = b.or(below, own);
    match query {
        W::SubGroupEqMask => own,
        W::SubGroupGeMask => b.not(below),
        W::SubGroupGtMask => b.not(up_to),
        W::SubGroupLeMask => up_to,
        _ => below,
    }
}

/// Widens a warp's 32 bits to the `uint4` that OpenCL has for a set of lanes.
pub(super) fn as_ballot(b: &mut Builder, bits: Value) -> Value {
    let (ty, zero) = (b.module.types.vector(Type::I32, 4), b.zero(Type::I32));
    b.compose(ty, &[bits, zero, zero, zero])
}
