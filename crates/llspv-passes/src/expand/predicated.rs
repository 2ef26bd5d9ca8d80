//! Expands `llvm.vp.*`, the vector-predicated intrinsics, as LLVM's `ExpandVectorPredication` does.
//!
//! A lane is enabled if its bit of the mask is set and its number is less than the last argument.
//! The other lanes of a result are poison, so most calls become the plain operation:
//!
//! ```text
//! %r = call <4 x i32> @llvm.vp.add.v4i32(<4 x i32> %x, <4 x i32> %y, <4 x i1> %mask, i32 %length)
//!     =>
//! %r = add <4 x i32> %x, %y
//! ```
//!
//! Only accesses to memory, divisions, reductions and searches must leave out the disabled lanes.

use llspv_ir::{
    Align, BinaryOp, Builder, Intrinsic as I, Op, Predicate, Result, Symbol, Type, Value, Wrapped,
};

use super::intrinsics::{Combiner, binary, call_or_expand, check_float_types, has_no_expansion};
use super::lane_indices::lane_at;
use super::masked::{self, LaneAddresses, Layout};
use super::vectors;
use crate::{IntrinsicCall, Legality};

/// Expands a call of the function `name`. `aligns` are those of its first two arguments.
pub(super) fn expand(
    b: &mut Builder,
    legality: &Legality,
    name: Symbol,
    call: IntrinsicCall,
    aligns: [Option<Align>; 2],
) -> Result<Value> {
    let IntrinsicCall { intrinsic, ty, args, .. } = call;
    let (mask, length) = (args[args.len() - 2], args[args.len() - 1]);
    // Without an attribute, the alignment is at least that of a lane.
    let addresses = |b: &Builder, layout, at: usize, vector: Type| {
        let natural = b.module.types.align(b.module.types.scalar(vector));
        LaneAddresses { layout, pointer: args[at], align: aligns[at].unwrap_or(natural) }
    };
    let load = |b: &mut Builder, layout, vector| {
        let (enabled, rest) = (enabled_lanes(b, mask, length), b.zero(vector));
        addresses(b, layout, 0, vector).load(b, enabled, rest)
    };
    let store = |b: &mut Builder, layout| {
        let enabled = enabled_lanes(b, mask, length);
        addresses(b, layout, 1, b.type_of(args[0])).store(b, enabled, args[0])
    };
    Ok(match intrinsic {
        I::VpLoad => load(b, Layout::Vector, ty)?,
        I::VpGather => load(b, Layout::Scattered, ty)?,
        I::VpStridedLoad => load(b, Layout::Strided(args[1]), ty)?,
        // This load may stop after any lane but the first, and must stop before one that would
        // fault. Nothing tells which would, so it reads one lane.
        I::VpLoadFirst => {
            let vector = b.module.types.member(ty, 0).expect("the result is a pair");
            let any = b.compare(Predicate::Ne, length, 0);
            let count = b.zext(any, Type::I32);
            let mut lanes = vec![b.zero(Type::I1); b.members(mask).len()];
            let first = b.extract(mask, 0);
            lanes[0] = b.select(any, first, 0);
            let (enabled, rest) = (b.compose(b.type_of(mask), &lanes), b.zero(vector));
            let loaded = addresses(b, Layout::Vector, 0, vector).load(b, enabled, rest)?;
            b.compose(ty, &[loaded, count])
        }
        I::VpStore => store(b, Layout::Vector)?,
        I::VpScatter => store(b, Layout::Scattered)?,
        I::VpStridedStore => store(b, Layout::Strided(args[2]))?,
        I::VpSelect => b.select(args[0], args[1], args[2]),
        I::VpMerge => {
            let takes_first = enabled_lanes(b, args[0], length);
            b.select(takes_first, args[1], args[2])
        }
        I::VpSplat => b.splat(ty, args[0]),
        I::VpSplice => {
            let start = vectors::splice_start(b, args[2], args[4]);
            vectors::splice(b, [args[0], args[1]], args[4], start)
        }
        I::VpReverse => {
            let count = b.module.types.lanes(ty).unwrap_or(1);
            let lane = |number: u32| {
                let index = b.sub(length, u64::from(number));
                lane_at(b, args[0], index)
            };
            let lanes: Vec<Value> = (1..=count).map(lane).collect();
            b.compose(ty, &lanes)
        }
        I::VpCttzElements => {
            let (enabled, is_set) =
                (enabled_lanes(b, mask, length), vectors::nonzero_lanes(b, args[0]));
            let (found, none) = (b.select(enabled, is_set, 0), b.zext(length, ty));
            vectors::first_true_lane(b, found, none)
        }
        _ => {
            let wrapped = Wrapped::predicated(&b.module.symbols[name]);
            let plain = IntrinsicCall { args: &args[..args.len() - 2], ..call };
            let wrapped = wrapped.ok_or_else(|| has_no_expansion(intrinsic))?;
            unwrap(b, legality, wrapped, plain, [mask, length])?
        }
    })
}

/// Expands the predicated form of an ordinary operation. `call` has only that operation's operands.
fn unwrap(
    b: &mut Builder,
    legality: &Legality,
    wrapped: Wrapped,
    call: IntrinsicCall,
    [mask, length]: [Value; 2],
) -> Result<Value> {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let IntrinsicCall { ty, math, args, .. } = call;
    if let Wrapped::Call(intrinsic) | Wrapped::Reduce(intrinsic) = wrapped {
        check_float_types(b, legality, IntrinsicCall { intrinsic, ..call })?;
    }
    Ok(match wrapped {
        Wrapped::Binary(op @ (SDiv | SRem | UDiv | URem)) => {
            let enabled = enabled_lanes(b, mask, length);
            masked::divide(b, op, [args[0], args[1]], enabled)
        }
        Wrapped::Binary(op) => binary(b, op, [args[0], args[1]], math),
        Wrapped::Cast(op) => b.cast(op, args[0], ty),
        Wrapped::FNeg => b.push(Op::FNeg { math, value: args[0] }, ty),
        Wrapped::FCmp | Wrapped::ICmp => {
            let keyword = if wrapped == Wrapped::FCmp { b"fcmp" } else { b"icmp" };
            b.compare(call.predicate(b.module, keyword)?, args[0], args[1])
        }
        Wrapped::Call(intrinsic) => {
            call_or_expand(b, legality, IntrinsicCall { intrinsic, ..call })
        }
        Wrapped::Reduce(intrinsic) => {
            let combiner = Combiner::of_reduction(intrinsic);
            let combiner = combiner.ok_or_else(|| has_no_expansion(intrinsic))?;
            let enabled = enabled_lanes(b, mask, length);
            let lanes = b.members(args[1]).into_iter().zip(b.members(enabled));
            lanes.fold(args[0], |total, (lane, enabled)| {
                let with_lane = combiner.apply(b, legality, [total, lane], math);
                b.select(enabled, with_lane, total)
            })
        }
    })
}

/// Returns `mask` with its lanes from `length` on cleared.
fn enabled_lanes(b: &mut Builder, mask: Value, length: Value) -> Value {
    let mut lanes = b.members(mask);
    for (lane, number) in lanes.iter_mut().zip(0..) {
        let number = b.number(Type::I32, number);
        let is_within = b.compare(Predicate::Ult, number, length);
        *lane = b.select(is_within, *lane, 0);
    }
    b.compose(b.type_of(mask), &lanes)
}
