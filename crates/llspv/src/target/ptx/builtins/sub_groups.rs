//! Lowers the sub-group functions, for which a sub-group is a [`Warp`].
//!
//! Those of `cl_khr_subgroups` must be reached by the whole sub-group, so they name all its threads
//! and wait for them. The non-uniform ones and the shuffles may be reached by only some, so they
//! name the threads that are active.

use llspv_ir::{
    Builder, Fault, Intrinsic as I, MdKind, Module, Predicate, Result, Site, Type, Value,
};

use super::warps::{Warp, highest_bit, lowest_bit};
use super::work_items::{self, WARP};
use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::device::sub_groups::{Place, within_cluster};
use crate::source::opencl::builtins::device::unsupported;
use crate::source::opencl::builtins::operation::{
    Collective, Fold, NonUniform as N, Shuffle, WorkItem,
};
use crate::source::sycl::requests::names_sub_group_size;
use crate::target::ptx::Ptx;

/// Refuses a function that asks for sub-groups of another size than a warp's.
pub(super) fn check_required_sizes(module: &Module) -> Result<()> {
    for (func, _) in module.bodies() {
        let node = module.functions[func].attachments.get(MdKind::ReqdSubGroupSize);
        let Some(node) = node.filter(|&node| !names_sub_group_size(module, node)) else { continue };
        let fault = match module.md_integer(node, 0) {
            Some(WARP) => continue,
            Some(size) => Fault::unsupported(format!(
                "the required sub-group size is {size}, and NVIDIA's GPUs have only {WARP}"
            )),
            None => Fault::invalid("`!intel_reqd_sub_group_size` is malformed"),
        };
        return Err(fault.at(Site::Function(func)));
    }
    Ok(())
}

pub(super) fn collective(b: &mut Builder, ptx: &Ptx, call: &Call, operation: Collective) -> Value {
    let (warp, value) = (Warp::whole(b), call.args[0]);
    match operation {
        Collective::All => warp.vote(b, "all", value),
        Collective::Any => warp.vote(b, "any", value),
        Collective::Broadcast => warp.read(b, value, call.args[1]),
        Collective::Fold(how, combiner) => {
            warp.fold(b, &ptx.device, how, call.operator(combiner), value)
        }
    }
}

fn active(b: &mut Builder, ptx: &mut Ptx) -> Result<Warp> {
    ptx.device.require(0, 62, "a sub-group function that only some work items may reach")?;
    Ok(Warp::active(b))
}

pub(super) fn non_uniform(b: &mut Builder, ptx: &mut Ptx, call: &Call, op: N) -> Result<Value> {
    if let Some(value) = on_ballot(b, call, op) {
        return Ok(b.zext(value, call.result));
    }
    let (warp, args) = (active(b, ptx)?, &call.args);
    Ok(match op {
        N::Elect => {
            let below = work_items::lane_mask(b, WorkItem::SubGroupLtMask);
            let below = b.and(below, warp.members);
            b.compare(Predicate::Eq, below, 0)
        }
        N::All => warp.vote(b, "all", args[0]),
        N::Any => warp.vote(b, "any", args[0]),
        N::AllEqual => all_equal(b, warp, args[0]),
        N::Ballot => {
            let bits = warp.ballot(b, args[0]);
            work_items::as_ballot(b, bits)
        }
        N::Broadcast => warp.read(b, args[0], args[1]),
        N::BroadcastFirst => broadcast_first(b, warp, args[0]),
        N::Shuffle(how) => warp.shuffle(b, how, args[0], args[1]),
        N::Fold(how, combiner) => warp.fold(b, &ptx.device, how, call.operator(combiner), args[0]),
        N::ClusteredReduce(combiner) => {
            let size = cluster_size(b, call, 1)?;
            warp.reduce_clusters(b, call.operator(combiner), args[0], size)
        }
        N::Rotate => {
            let (size, lane) = (cluster_size(b, call, 2)?, work_items::lane_id(b));
            let distance = b.zext(args[1], Type::I32);
            let target = b.add(lane, distance);
            let source = within_cluster(b, lane, target, size);
            warp.read(b, args[0], source)
        }
        N::InverseBallot
        | N::BallotBitExtract
        | N::BallotFindLsb
        | N::BallotFindMsb
        | N::BallotBitCount(_) => unreachable!("it is an operation on a ballot"),
    })
}

/// Lowers an operation that only reads the bits of a ballot, and returns `None` for any other.
fn on_ballot(b: &mut Builder, call: &Call, operation: N) -> Option<Value> {
    let masked = |b: &mut Builder, mask: Option<WorkItem>| {
        let bits = b.extract(call.args[0], 0);
        mask.map_or(bits, |mask| {
            let mask = work_items::lane_mask(b, mask);
            b.and(bits, mask)
        })
    };
    Some(match operation {
        N::InverseBallot => {
            let own = masked(b, Some(WorkItem::SubGroupEqMask));
            b.compare(Predicate::Ne, own, 0)
        }
        N::BallotBitExtract => {
            let (bits, index) = (masked(b, None), b.zext(call.args[1], Type::I32));
            let index = b.and(index, WARP - 1);
            let shifted = b.lshr(bits, index);
            b.trunc(shifted, Type::I1)
        }
        N::BallotFindLsb | N::BallotFindMsb => {
            let find = if matches!(operation, N::BallotFindLsb) { lowest_bit } else { highest_bit };
            let bits = masked(b, None);
            find(b, bits)
        }
        N::BallotBitCount(how) => {
            let mask = match how {
                Fold::Reduce => None,
                Fold::InclusiveScan => Some(WorkItem::SubGroupLeMask),
                Fold::ExclusiveScan => Some(WorkItem::SubGroupLtMask),
            };
            let bits = masked(b, mask);
            b.call_intrinsic(I::CtPop, Type::I32, &[bits])
        }
        _ => return None,
    })
}

fn broadcast_first(b: &mut Builder, warp: Warp, value: Value) -> Value {
    let first = lowest_bit(b, warp.members);
    warp.read(b, value, first)
}

/// Floats are compared as numbers, so the two zeros are equal and a NaN is equal to nothing.
fn all_equal(b: &mut Builder, warp: Warp, value: Value) -> Value {
    let is_float = b.module.types.is_float(b.module.types.scalar(b.type_of(value)));
    let first = broadcast_first(b, warp, value);
    let equal = b.compare(if is_float { Predicate::FOeq } else { Predicate::Eq }, value, first);
    let every_lane = b.members(equal).into_iter().reduce(|all, lane| b.and(all, lane));
    warp.vote(b, "all", every_lane.unwrap_or(equal))
}

/// Returns the size of a cluster, which is argument `index` or else that of the warp.
fn cluster_size(b: &mut Builder, call: &Call, index: usize) -> Result<Value> {
    let size = call.args.get(index).copied().unwrap_or_else(|| b.number(Type::I32, WARP));
    if b.constant_bits(size).is_some_and(|size| !size.is_power_of_two()) {
        return Err(unsupported(
            b.module,
            call.func,
            "the size of a cluster must be a power of two",
        ));
    }
    // A kernel may have code for larger sub-groups that it does not run on this device.
    let fits = b.compare(Predicate::Ult, size, WARP);
    Ok(b.select(fits, size, WARP))
}

pub(super) fn quad_broadcast(b: &mut Builder, ptx: &mut Ptx, call: &Call) -> Result<Value> {
    let (warp, lane) = (active(b, ptx)?, work_items::lane_id(b));
    let (place, size) = (b.zext(call.args[1], Type::I32), b.number(Type::I32, 4));
    let source = within_cluster(b, lane, place, size);
    Ok(warp.read(b, call.args[0], source))
}

pub(super) fn intel_shuffle(
    b: &mut Builder,
    ptx: &mut Ptx,
    call: &Call,
    how: Shuffle,
) -> Result<Value> {
    let warp = active(b, ptx)?;
    let Ok(args) = call.args[..].try_into() else {
        return Ok(warp.shuffle(b, how, call.args[0], call.args[1]));
    };
    Ok(place(b).shift_pair(b, how, args, |b, value, lane| warp.read(b, value, lane)))
}

pub(super) fn place(b: &mut Builder) -> Place {
    Place { lane: work_items::lane_id(b), width: b.number(Type::I32, WARP) }
}
