//! Expands the integer intrinsics that detect overflow, saturate, compare, or work in fixed point.
//!
//! Each expansion works at any width, and on scalars and vectors alike.
//!
//! ```text
//! %r = call i24 @llvm.uadd.sat.i24(i24 %x, i24 %y)
//!     =>
//! %sum = add i24 %x, %y
//! %overflowed = icmp ult i24 %sum, %x
//! %r = select i1 %overflowed, i24 -1, i24 %sum
//! ```

use llspv_ir::Predicate::{Ne, Sgt, Slt, Ugt, Ult};
use llspv_ir::{BinaryOp, Builder, Intrinsic as I, Type, Value};

use super::intrinsics::apply;
use crate::Legality;

/// Returns the constant whose lowest `count` bits are set.
fn low_ones(b: &mut Builder, ty: Type, count: u64) -> Value {
    let mut words = vec![u64::MAX; count as usize / 64];
    words.push((1 << (count % 64)) - 1);
    b.words(ty, &words, false)
}

/// Returns the least and the greatest integer of `bits` bits, as constants of type `ty`.
pub(super) fn range(b: &mut Builder, signed: bool, bits: u64, ty: Type) -> [Value; 2] {
    if !signed {
        return [b.zero(ty), low_ones(b, ty, bits)];
    }
    let mut least = vec![0; (bits - 1) as usize / 64];
    least.push(u64::MAX << ((bits - 1) % 64));
    [b.words(ty, &least, true), low_ones(b, ty, bits - 1)]
}

pub(super) fn extend(b: &mut Builder, signed: bool, value: Value, ty: Type) -> Value {
    if signed { b.sext(value, ty) } else { b.zext(value, ty) }
}

fn extend_to_double_width(b: &mut Builder, signed: bool, value: Value) -> Value {
    let ty = b.type_of(value);
    let wide = b.int_like(2 * b.lane_bits(ty), ty);
    extend(b, signed, value, wide)
}

/// Converts an integer to the type `ty`, clamping it to that type's range.
pub(super) fn narrow_saturating(
    b: &mut Builder,
    legality: &Legality,
    signed: bool,
    mut value: Value,
    ty: Type,
) -> Value {
    let (from, bits) = (b.type_of(value), b.lane_bits(ty));
    if b.lane_bits(from) > bits {
        let [least, greatest] = range(b, signed, bits, from);
        if signed {
            value = apply(b, legality, I::SMax, &[value, least]);
        }
        value = apply(b, legality, if signed { I::SMin } else { I::UMin }, &[value, greatest]);
    }
    extend(b, signed, value, ty)
}

pub(super) fn abs(b: &mut Builder, x: Value) -> Value {
    let (negative, negated) = (b.compare(Slt, x, 0), b.neg(x));
    b.select(negative, negated, x)
}

/// Expands `llvm.smax`, `llvm.smin`, `llvm.umax` or `llvm.umin`.
pub(super) fn min_or_max(b: &mut Builder, intrinsic: I, x: Value, y: Value) -> Value {
    let predicate = match intrinsic {
        I::SMax => Sgt,
        I::SMin => Slt,
        I::UMax => Ugt,
        _ => Ult,
    };
    let first_wins = b.compare(predicate, x, y);
    b.select(first_wins, x, y)
}

/// Expands `llvm.scmp` or `llvm.ucmp`, which gives -1, 0 or 1 as `x` is less than, equal to or
/// greater than `y`.
pub(super) fn three_way_compare(
    b: &mut Builder,
    signed: bool,
    ty: Type,
    x: Value,
    y: Value,
) -> Value {
    let [above, below] = if signed { [Sgt, Slt] } else { [Ugt, Ult] }.map(|predicate| {
        let holds = b.compare(predicate, x, y);
        b.zext(holds, ty)
    });
    b.sub(above, below)
}

/// Returns the wrapped result of a `*.with.overflow` or `*.sat` intrinsic, and whether it
/// overflowed.
pub(super) fn with_overflow(b: &mut Builder, intrinsic: I, x: Value, y: Value) -> [Value; 2] {
    match intrinsic {
        I::UAddOverflow | I::UAddSat => {
            let sum = b.add(x, y);
            [sum, b.compare(Ult, sum, x)]
        }
        I::USubOverflow | I::USubSat => [b.sub(x, y), b.compare(Ult, x, y)],
        I::SAddOverflow | I::SAddSat | I::SSubOverflow | I::SSubSat => {
            let adds = matches!(intrinsic, I::SAddOverflow | I::SAddSat);
            let result = if adds { b.add(x, y) } else { b.sub(x, y) };
            let fell = b.compare(Slt, result, x);
            let should_fall = b.compare(if adds { Slt } else { Sgt }, y, 0);
            [result, b.xor(fell, should_fall)]
        }
        I::SShlSat | I::UShlSat => {
            let shifted = b.shl(x, y);
            let back =
                if intrinsic == I::SShlSat { b.ashr(shifted, y) } else { b.lshr(shifted, y) };
            [shifted, b.compare(Ne, back, x)]
        }
        _ => {
            let signed = intrinsic == I::SMulOverflow;
            let [wide_x, wide_y] = [x, y].map(|factor| extend_to_double_width(b, signed, factor));
            let exact = b.mul(wide_x, wide_y);
            let product = b.trunc(exact, b.type_of(x));
            // The product fits if its distance from the least value has an upper half of zero. The
            // usual test, which extends the truncated product, hits a bug in Intel's CPU runtime
            // for -1 times the least value.
            let bits = b.lane_bits(b.type_of(x));
            let [least, _] = range(b, signed, bits, b.type_of(exact));
            let above_least = b.sub(exact, least);
            let upper = b.lshr(above_least, bits);
            [product, b.compare(Ne, upper, 0)]
        }
    }
}

/// Expands a saturating addition, subtraction or left shift.
pub(super) fn saturating(b: &mut Builder, intrinsic: I, x: Value, y: Value) -> Value {
    let (ty, signed) = (b.type_of(x), matches!(intrinsic, I::SAddSat | I::SSubSat | I::SShlSat));
    let [wrapped, overflowed] = with_overflow(b, intrinsic, x, y);
    let [least, greatest] = range(b, signed, b.lane_bits(ty), ty);
    // A signed result can leave the range only on the side of its first operand.
    let downwards = if signed {
        b.compare(Slt, x, 0)
    } else {
        b.number(Type::I1, (intrinsic == I::USubSat).into())
    };
    let bound = b.select(downwards, least, greatest);
    b.select(overflowed, bound, wrapped)
}

/// Expands a fixed-point product or quotient, such as `llvm.smul.fix`, by computing it at twice the
/// width. `args[2]` is the number of fraction bits.
pub(super) fn fixed_point(
    b: &mut Builder,
    legality: &Legality,
    intrinsic: I,
    args: &[Value],
) -> Value {
    let signed = matches!(intrinsic, I::SMulFix | I::SMulFixSat | I::SDivFix | I::SDivFixSat);
    let (ty, scale) = (b.type_of(args[0]), b.constant_bits(args[2]).unwrap_or(0));
    let [x, y] = [args[0], args[1]].map(|operand| extend_to_double_width(b, signed, operand));
    let exact = if matches!(intrinsic, I::SMulFix | I::SMulFixSat | I::UMulFix | I::UMulFixSat) {
        let product = b.mul(x, y);
        b.binary(if signed { BinaryOp::AShr } else { BinaryOp::LShr }, product, scale)
    } else {
        let dividend = b.shl(x, scale);
        b.binary(if signed { BinaryOp::SDiv } else { BinaryOp::UDiv }, dividend, y)
    };
    match intrinsic {
        I::SMulFix | I::SDivFix | I::UMulFix | I::UDivFix => b.trunc(exact, ty),
        _ => narrow_saturating(b, legality, signed, exact, ty),
    }
}
