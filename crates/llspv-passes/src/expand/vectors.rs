//! Expands the intrinsics that move, number or search the lanes of vectors.
//!
//! A vector is taken apart into its lanes, and the result is built from them:
//!
//! ```text
//! %r = call <2 x i32> @llvm.vector.reverse.v2i32(<2 x i32> %v)
//!     =>
//! %v0 = extractelement <2 x i32> %v, i32 0
//! %v1 = extractelement <2 x i32> %v, i32 1
//! %r0 = insertelement <2 x i32> poison, i32 %v1, i32 0
//! %r = insertelement <2 x i32> %r0, i32 %v0, i32 1
//! ```

use llspv_ir::Predicate::{Eq, Ne, Ugt, Ult};
use llspv_ir::{BinaryOp, Builder, Fault, Intrinsic as I, Op, Result, Type, Value};

use super::intrinsics::{apply, binary, has_no_expansion};
use super::lane_indices::lane_at;
use super::memory::comparable_addresses;
use crate::{IntrinsicCall, Legality};

/// Expands an intrinsic of the class `Lanes`.
pub(super) fn expand(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Result<Value> {
    let IntrinsicCall { intrinsic, ty, args, .. } = call;
    let count = b.module.types.lanes(ty).unwrap_or(1);
    Ok(match intrinsic {
        I::VectorReverse => {
            let lanes: Vec<Value> = b.members(args[0]).into_iter().rev().collect();
            b.compose(ty, &lanes)
        }
        I::VectorExtract => {
            let mut lanes = b.members(args[0]);
            let part = subvector(&mut lanes, b.constant_bits(args[1]), count as usize)?;
            b.compose(ty, part)
        }
        I::VectorInsert => {
            let (mut lanes, inserted) = (b.members(args[0]), b.members(args[1]));
            subvector(&mut lanes, b.constant_bits(args[2]), inserted.len())?
                .copy_from_slice(&inserted);
            b.compose(ty, &lanes)
        }
        I::Splice | I::SpliceLeft | I::SpliceRight => {
            let length = b.number(Type::I32, count.into());
            let start = match intrinsic {
                I::SpliceLeft => args[2],
                I::SpliceRight => b.sub(length, args[2]),
                _ => splice_start(b, args[2], length),
            };
            splice(b, [args[0], args[1]], length, start)
        }
        I::Compress => compress(b, args[0], args[1], args[2]),
        I::ExtractLastActive => {
            let lanes = b.members(args[0]).into_iter().zip(b.members(args[1]));
            lanes.fold(args[2], |last, (lane, enabled)| b.select(enabled, lane, last))
        }
        I::CttzElements => {
            let is_set = nonzero_lanes(b, args[0]);
            let none = b.number(ty, b.module.types.lanes(b.type_of(is_set)).unwrap_or(1).into());
            first_true_lane(b, is_set, none)
        }
        I::Match => {
            let nowhere = b.zero(ty);
            let mut found = nowhere;
            for needle in b.members(args[1]) {
                b.reserve(count.into())?;
                let needles = b.splat(b.type_of(args[0]), needle);
                let is_equal = b.compare(Eq, args[0], needles);
                found = b.or(found, is_equal);
            }
            b.select(args[2], found, nowhere)
        }
        I::PartialReduceAdd => partial_sum(b, BinaryOp::Add, call)?,
        I::PartialReduceFAdd => partial_sum(b, BinaryOp::FAdd, call)?,
        I::StepVector => step_vector(b, ty),
        I::ActiveLaneMask => active_lane_mask(b, legality, ty, args[0], args[1]),
        I::VectorLength => vector_length(b, legality, args)?,
        I::ReadAfterWriteMask | I::WriteAfterReadMask => dependence_mask(b, legality, call)?,
        _ => return Err(has_no_expansion(intrinsic)),
    })
}

/// Expands `llvm.vector.interleaveN` or `llvm.vector.deinterleaveN`, whose result is a struct.
pub(super) fn interleave(b: &mut Builder, IntrinsicCall { ty, args, .. }: IntrinsicCall) -> Value {
    let types = &b.module.types;
    let (count, part) = (types.member_count(ty).unwrap_or(0) as usize, types.member(ty, 0));
    let members: Vec<Value> = match part.filter(|_| types.is_aggregate(ty)) {
        Some(part) => {
            let lanes = b.members(args[0]);
            let every_nth =
                |first: usize| Vec::from_iter(lanes[first..].iter().step_by(count).copied());
            (0..count).map(|first| b.compose(part, &every_nth(first))).collect()
        }
        None => (0..count)
            .map(|at| b.extract(args[at % args.len()], (at / args.len()) as u32))
            .collect(),
    };
    b.compose(ty, &members)
}

/// Returns where a splice starts whose constant `offset` counts from the end of the first vector if
/// it is negative. That vector has `length` lanes.
pub(super) fn splice_start(b: &mut Builder, offset: Value, length: Value) -> Value {
    let is_negative = b.module.constants.signed_bits(&b.module.types, offset) < Some(0);
    if is_negative { b.add(length, offset) } else { offset }
}

/// Joins the first `length` lanes of `first` and all of `second`, and returns a vector of the same
/// type that has the lanes from `start` on.
pub(super) fn splice(
    b: &mut Builder,
    [first, second]: [Value; 2],
    length: Value,
    start: Value,
) -> Value {
    let ty = b.type_of(first);
    let count = b.module.types.lanes(ty).unwrap_or(1);
    let lane = |step: u32| {
        let index = b.add(start, u64::from(step));
        let (is_in_first, beyond) = (b.compare(Ult, index, length), b.sub(index, length));
        let (early, late) = (lane_at(b, first, index), lane_at(b, second, beyond));
        b.select(is_in_first, early, late)
    };
    let lanes: Vec<Value> = (0..count).map(lane).collect();
    b.compose(ty, &lanes)
}

/// Expands `llvm.experimental.vector.compress`, which puts the enabled lanes of `vector` over the
/// first lanes of `rest`.
fn compress(b: &mut Builder, vector: Value, mask: Value, mut rest: Value) -> Value {
    let (ty, mut index) = (b.type_of(vector), b.zero(Type::I32));
    for (element, enabled) in b.members(vector).into_iter().zip(b.members(mask)) {
        let with_lane = b.push(Op::InsertElement { vector: rest, element, index }, ty);
        let step = b.zext(enabled, Type::I32);
        (rest, index) = (b.select(enabled, with_lane, rest), b.add(index, step));
    }
    rest
}

/// Returns the mask of the lanes of a vector of integers that are not zero.
pub(super) fn nonzero_lanes(b: &mut Builder, vector: Value) -> Value {
    if b.lane_bits(b.type_of(vector)) == 1 { vector } else { b.compare(Ne, vector, 0) }
}

/// Returns the number of the first true lane of `mask`, or else `none`, whose type it has.
pub(super) fn first_true_lane(b: &mut Builder, mask: Value, none: Value) -> Value {
    b.members(mask).into_iter().enumerate().rfold(none, |later, (lane, is_true)| {
        let number = b.number(b.type_of(none), lane as u64);
        b.select(is_true, number, later)
    })
}

/// Expands `llvm.vector.partial.reduce.add` or `fadd`. LLVM leaves open which lanes of the longer
/// vector go to which sum, and here it is cut into vectors of the shorter one's length.
fn partial_sum(b: &mut Builder, op: BinaryOp, call: IntrinsicCall) -> Result<Value> {
    let (terms, count) = (b.members(call.args[1]), b.module.types.lanes(call.ty).unwrap_or(1));
    if !terms.len().is_multiple_of(count as usize) {
        return Err(Fault::invalid("the lanes to be added are not a multiple of the result's"));
    }
    Ok(terms.chunks(count as usize).fold(call.args[0], |sums, part| {
        let part = b.compose(call.ty, part);
        binary(b, op, [sums, part], call.math)
    }))
}

/// Expands `llvm.experimental.get.vector.length`: the lesser of the number of elements that are
/// left and the number of lanes.
fn vector_length(b: &mut Builder, legality: &Legality, args: &[Value]) -> Result<Value> {
    if !b.is_zero(args[2]) {
        return Err(Fault::unsupported(format!("{} has no scalable vectors", legality.name)));
    }
    let wide = b.module.types.int(b.lane_bits(b.type_of(args[0])).max(32) as u32);
    let both = [args[0], args[1]].map(|count| b.zext(count, wide));
    let length = apply(b, legality, I::UMin, &both);
    Ok(b.trunc(length, Type::I32))
}

/// Expands `llvm.loop.dependence.war.mask` or `raw.mask`. A lane is true if it lies within the
/// distance between the two addresses, and all are if the accesses cannot conflict.
fn dependence_mask(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Result<Value> {
    let (types, pair) = (&b.module.types, [call.args[0], call.args[1]]);
    let [first, second] = pair.map(|address| b.type_of(address));
    let are_pointers = types.address_space(first).and(types.address_space(second)).is_some();
    let are_integers = first == second && types.int_bits(first).is_some();
    let Some(size) = b.constant_bits(call.args[2]).filter(|_| are_pointers || are_integers) else {
        return Err(Fault::invalid(format!("`llvm.{}` has no such type", call.intrinsic.name())));
    };
    let count = types.lanes(call.ty).unwrap_or(1);
    let [first, second] = if are_pointers { comparable_addresses(b, legality, pair) } else { pair };
    let int = b.type_of(first);
    let (rises, ahead) = (b.compare(Ugt, second, first), b.sub(second, first));
    let otherwise =
        if call.intrinsic == I::ReadAfterWriteMask { b.neg(ahead) } else { b.zero(int) };
    // A distance of zero stands for no conflict.
    let distance = b.select(rises, ahead, otherwise);
    let (is_free, bits) = (b.compare(Eq, distance, 0), b.lane_bits(int));
    let lane = |lane: u32| {
        let offset =
            size.checked_mul(lane.into()).filter(|offset| bits >= 64 || offset >> bits == 0);
        let Some(offset) = offset else { return is_free };
        let is_within = b.compare(Ugt, distance, offset);
        b.or(is_free, is_within)
    };
    let lanes: Vec<Value> = (0..count).map(lane).collect();
    Ok(b.compose(call.ty, &lanes))
}

/// Returns the `count` lanes from `start` on, and fails if they are not all in the vector.
fn subvector(lanes: &mut [Value], start: Option<u64>, count: usize) -> Result<&mut [Value]> {
    let rest = start.and_then(|start| lanes.get_mut(usize::try_from(start).ok()?..));
    rest.and_then(|rest| rest.get_mut(..count))
        .ok_or_else(|| Fault::invalid("the part lies outside the vector"))
}

/// Expands `llvm.stepvector` to the constant `<0, 1, 2, ...>`.
fn step_vector(b: &mut Builder, ty: Type) -> Value {
    let (scalar, lanes) = (b.module.types.scalar(ty), b.module.types.lanes(ty).unwrap_or(1));
    let steps: Vec<Value> = (0..lanes.into()).map(|step| b.number(scalar, step)).collect();
    b.compose(ty, &steps)
}

/// Expands `llvm.get.active.lane.mask`. Lane `i` is true if `base + i < end`, where the sum does
/// not wrap.
fn active_lane_mask(
    b: &mut Builder,
    legality: &Legality,
    ty: Type,
    base: Value,
    end: Value,
) -> Value {
    let active = apply(b, legality, I::USubSat, &[end, base]);
    let numbers = b.int_like(b.lane_bits(b.type_of(active)).max(32), ty);
    let active = b.zext(active, b.module.types.scalar(numbers));
    let (steps, active) = (step_vector(b, numbers), b.splat(numbers, active));
    b.compare(Ult, steps, active)
}
