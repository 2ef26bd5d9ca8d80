//! Intrinsics that move or number the lanes of vectors.

use llspv_ir::{Builder, Fault, Intrinsic as I, Predicate, Result, Type, Value};

use super::intrinsics::apply;
use crate::IntrinsicCall;
use crate::Legality;

pub(super) fn rearrange(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let IntrinsicCall { intrinsic, ty, args, .. } = call;
    let mut lanes = b.members(args[0]);
    match intrinsic {
        I::VectorReverse => lanes.reverse(),
        I::VectorExtract => {
            let count = b.module.types.lanes(ty).unwrap_or(0) as usize;
            lanes = part(&mut lanes, b.known(args[1]), count)?.to_vec();
        }
        I::VectorInsert => {
            let inserted = b.members(args[1]);
            part(&mut lanes, b.known(args[2]), inserted.len())?.copy_from_slice(&inserted);
        }
        I::VectorInterleave => {
            lanes =
                lanes.into_iter().zip(b.members(args[1])).flat_map(<[Value; 2]>::from).collect();
        }
        _ => {
            let half = b.module.types.member(ty, 0).expect("the result is a pair");
            lanes = Vec::from([0, 1].map(|first| {
                let every_other: Vec<Value> = lanes[first..].iter().step_by(2).copied().collect();
                b.compose(half, &every_other)
            }));
        }
    }
    Ok(b.compose(ty, &lanes))
}

fn part(lanes: &mut [Value], start: Option<u64>, count: usize) -> Result<&mut [Value]> {
    let rest = start.and_then(|start| lanes.get_mut(usize::try_from(start).ok()?..));
    rest.and_then(|rest| rest.get_mut(..count))
        .ok_or_else(|| Fault::invalid("the part lies outside the vector"))
}

/// 0, 1, 2…
pub(super) fn steps(b: &mut Builder, ty: Type) -> Value {
    let (scalar, lanes) = (b.module.types.scalar(ty), b.module.types.lanes(ty).unwrap_or(1));
    let steps: Vec<Value> = (0..lanes.into()).map(|step| b.number(scalar, step)).collect();
    b.compose(ty, &steps)
}

/// The lanes whose number added to `base` is below `end`, without wrapping.
pub(super) fn active_lanes(
    b: &mut Builder,
    legality: &Legality,
    ty: Type,
    base: Value,
    end: Value,
) -> Value {
    let active = apply(b, legality, I::USubSat, &[end, base]);
    let numbers = b.int_like(b.lane_bits(b.type_of(active)).max(32), ty);
    let active = b.zext(active, b.module.types.scalar(numbers));
    let (steps, active) = (steps(b, numbers), b.splat(numbers, active));
    b.compare(Predicate::Ult, steps, active)
}
