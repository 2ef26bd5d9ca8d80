//! Expands the intrinsics that move or number the lanes of vectors.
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

use llspv_ir::{Builder, Fault, Intrinsic as I, Predicate, Result, Type, Value};

use super::intrinsics::apply;
use crate::IntrinsicCall;
use crate::Legality;

/// Expands `llvm.vector.reverse`, `extract`, `insert`, `interleave2` or `deinterleave2`.
pub(super) fn rearrange(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let IntrinsicCall { intrinsic, ty, args, .. } = call;
    let mut lanes = b.members(args[0]);
    match intrinsic {
        I::VectorReverse => lanes.reverse(),
        I::VectorExtract => {
            let count = b.module.types.lanes(ty).unwrap_or(0) as usize;
            lanes = subvector(&mut lanes, b.constant_bits(args[1]), count)?.to_vec();
        }
        I::VectorInsert => {
            let inserted = b.members(args[1]);
            subvector(&mut lanes, b.constant_bits(args[2]), inserted.len())?
                .copy_from_slice(&inserted);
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

/// Returns the `count` lanes from `start` on, and fails if they are not all in the vector.
fn subvector(lanes: &mut [Value], start: Option<u64>, count: usize) -> Result<&mut [Value]> {
    let rest = start.and_then(|start| lanes.get_mut(usize::try_from(start).ok()?..));
    rest.and_then(|rest| rest.get_mut(..count))
        .ok_or_else(|| Fault::invalid("the part lies outside the vector"))
}

/// Expands `llvm.stepvector` to the constant `<0, 1, 2, ...>`.
pub(super) fn step_vector(b: &mut Builder, ty: Type) -> Value {
    let (scalar, lanes) = (b.module.types.scalar(ty), b.module.types.lanes(ty).unwrap_or(1));
    let steps: Vec<Value> = (0..lanes.into()).map(|step| b.number(scalar, step)).collect();
    b.compose(ty, &steps)
}

/// Expands `llvm.get.active.lane.mask`. Lane `i` is true if `base + i < end`, where the sum does
/// not wrap.
pub(super) fn active_lane_mask(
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
    b.compare(Predicate::Ult, steps, active)
}
