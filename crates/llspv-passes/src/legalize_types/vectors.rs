//! Scalarises the vectors that the target lacks. Such a vector becomes an array, or its only lane.
//!
//! A vector is illegal if its length is not among the `vector_lanes` of the
//! [`Legality`](crate::Legality), or if its lanes are pointers or integers wider than 64 bits. Each
//! operation on it is done lane by lane. This shows lane 0 of five:
//!
//! ```text
//! %r = add <5 x i32> %x, %y   =>   %x0 = extractvalue [5 x i32] %x, 0
//!                                  %y0 = extractvalue [5 x i32] %y, 0
//!                                  %sum0 = add i32 %x0, %y0
//!                                  %r0 = insertvalue [5 x i32] poison, i32 %sum0, 0
//! ```
//!
//! An array value cannot be indexed by a variable, so an `extractelement` or an `insertelement`
//! with a variable index becomes a `select` for each lane.

use llspv_ir::{Builder, Op, Predicate, Result, Type, Value, Visit};

use super::facts::Facts;
use super::retype::{operand_types, push_with_operands};

pub(super) fn expand(b: &mut Builder, facts: &Facts, visit: Visit) -> Result<Option<Value>> {
    let (types, result, operands) =
        (&b.module.types, visit.old[visit.inst].ty, operand_types(b, visit));
    if !operands.iter().chain([&result]).any(|&ty| facts.is_illegal_vector(types, ty)) {
        return Ok(None);
    }
    let (lane_type, lane_count) = (types.scalar(result), types.lanes(result).unwrap_or(1));
    let lanes: Vec<_> = match visit.op {
        Op::ExtractElement { vector, index } => return Ok(Some(extract(b, vector, index))),
        Op::InsertElement { vector, element, index } => {
            return Ok(Some(insert(b, vector, element, index)));
        }
        Op::ShuffleVector { first, second, mask } => {
            let source_lanes = types.lanes(operands[0]).unwrap_or(1);
            let choices = b.members(mask);
            let pick = |choice| match b.constant_bits(choice).map(|choice| choice as u32) {
                Some(choice) if choice < source_lanes => lane(b, first, choice),
                Some(choice) => lane(b, second, choice - source_lanes),
                None => b.poison(lane_type),
            };
            choices.into_iter().map(pick).collect()
        }
        // The vectors inside an aggregate move as wholes.
        Op::ExtractValue { .. } | Op::InsertValue { .. } => return Ok(None),
        op if op.only_computes() => {
            b.reserve(u64::from(lane_count) * operands.len() as u64)?;
            let in_lane = |index| {
                push_with_operands(b, visit, lane_type, |b, operand, old| {
                    let is_vector = b.module.types.lanes(old).is_some();
                    if is_vector { lane(b, operand, index) } else { operand }
                })
            };
            (0..lane_count).map(in_lane).collect()
        }
        _ => return Ok(None),
    };
    Ok(Some(b.compose(visit.ty, &lanes)))
}

/// Returns one lane of a mapped vector, which is a scalar if the vector had only one lane.
fn lane(b: &mut Builder, vector: Value, index: u32) -> Value {
    let is_whole = b.module.types.member_count(b.type_of(vector)).is_none();
    if is_whole { vector } else { b.extract(vector, index) }
}

/// Computes whether `index` equals `lane`. That is false if `lane` does not fit in the index's
/// type.
fn index_equals(b: &mut Builder, index: Value, lane: u64) -> Value {
    let bits = b.lane_bits(b.type_of(index));
    if bits < 64 && lane >> bits != 0 {
        return b.number(Type::I1, 0);
    }
    b.compare(Predicate::Eq, index, lane)
}

/// Expands `extractelement`. An index out of range gives poison, so any lane will do for it.
fn extract(b: &mut Builder, vector: Value, index: Value) -> Value {
    if let Some(index) = b.constant_bits(index) {
        let count = b.module.types.member_count(b.type_of(vector)).unwrap_or(1);
        return lane(b, vector, (index % count) as u32);
    }
    let lanes = b.members(vector);
    lanes.iter().zip(0..).skip(1).fold(lanes[0], |found, (&lane, at)| {
        let is_this = index_equals(b, index, at);
        b.select(is_this, lane, found)
    })
}

fn insert(b: &mut Builder, vector: Value, element: Value, index: Value) -> Value {
    let ty = b.type_of(vector);
    match (b.module.types.member_count(ty), b.constant_bits(index)) {
        (None, _) => element,
        (Some(count), Some(index)) => b.insert(vector, element, (index % count) as u32),
        (Some(_), None) => {
            let mut lanes = b.members(vector);
            for (lane, at) in lanes.iter_mut().zip(0..) {
                let is_this = index_equals(b, index, at);
                *lane = b.select(is_this, element, *lane);
            }
            b.compose(ty, &lanes)
        }
    }
}
