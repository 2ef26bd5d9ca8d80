//! Expands the floating-point intrinsics that a target's instructions do not match, mostly because
//! they treat NaNs, signed zeros or numbers out of range in another way.
//!
//! Each expansion works on `half`, `float` and `double`, and on vectors of them.
//!
//! ```text
//! %r = call float @llvm.canonicalize.f32(float %x)
//!     =>
//! %product = fmul float %x, 1.0
//! %is.nan = fcmp uno float %x, %x
//! %r = select i1 %is.nan, float 0x7FF8000000000000, float %product
//! ```

use llspv_ir::Predicate::{FOeq, FOge, FOgt, FOle, FOlt, FUno, Ne, Slt, Uge, Ult};
use llspv_ir::{
    BinaryOp, Builder, CastOp, Constant, ConstantKind, FastMath, Intrinsic as I, Module, Type,
    Value,
};

use super::integers::{abs, range};
use super::intrinsics::{apply, call_or_expand, with_math};
use crate::encoding::Encoding;
use crate::{IntrinsicCall, Legality};

/// Expands `llvm.maximum`, `llvm.minimum`, `llvm.maximumnum` or `llvm.minimumnum`. All four order
/// -0 below +0. The first two give a NaN if either operand is one, and the others only if both are.
pub(super) fn min_or_max(b: &mut Builder, intrinsic: I, mut x: Value, mut y: Value) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    if matches!(intrinsic, I::MaximumNum | I::MinimumNum) {
        let (x_is_nan, y_is_nan) = (b.compare(FUno, x, x), b.compare(FUno, y, y));
        (x, y) = (b.select(x_is_nan, y, x), b.select(y_is_nan, x, y));
    }
    let greatest = matches!(intrinsic, I::Maximum | I::MaximumNum);
    let first_wins = b.compare(if greatest { FOgt } else { FOlt }, x, y);
    let winner = b.select(first_wins, x, y);
    let ordered = break_tie(b, greatest, [x, y], winner);
    let (unordered, nan) = (b.compare(FUno, x, y), b.number(format.ty, format.quiet_nan()));
    b.select(unordered, nan, ordered)
}

/// Expands `llvm.maxnum` or `llvm.minnum` without `nsz`, which orders -0 below +0. The target's
/// instruction is taken to be the same call with that flag, and may return either zero.
pub(super) fn order_zeros(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Value {
    let (greatest, math) = (call.intrinsic == I::MaxNum, call.math | FastMath::NSZ);
    let winner = call_or_expand(b, legality, IntrinsicCall { math, ..call });
    if greatest && call.args.iter().any(|&arg| b.is_zero(arg)) {
        return apply(b, legality, I::FAbs, &[winner]);
    }
    break_tie(b, greatest, [call.args[0], call.args[1]], winner)
}

/// Returns `winner` unless the two operands are equal, and then the greater or the lesser of them.
fn break_tie(b: &mut Builder, greatest: bool, [x, y]: [Value; 2], winner: Value) -> Value {
    // Equal numbers differ only if they are the two zeros, and then only in the sign bit.
    let format = Encoding::of(b, b.type_of(x));
    let [x_bits, y_bits] = [x, y].map(|operand| b.bitcast(operand, format.int));
    let tie = b.binary(if greatest { BinaryOp::And } else { BinaryOp::Or }, x_bits, y_bits);
    let (equal, tie) = (b.compare(FOeq, x, y), b.bitcast(tie, format.ty));
    b.select(equal, tie, winner)
}

/// Expands `llvm.canonicalize`. Multiplying by one flushes a subnormal if the device does so. A
/// driver may leave a signalling NaN as it is in that product, so NaNs are replaced explicitly.
pub(super) fn canonicalize(b: &mut Builder, x: Value) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    let product = b.binary(BinaryOp::FMul, x, format.power_of_two(0));
    let (is_nan, nan) = (b.compare(FUno, x, x), b.number(format.ty, format.quiet_nan()));
    b.select(is_nan, nan, product)
}

/// Expands `llvm.is.fpclass`, whose mask is `classes`. Each class is a range of bit patterns, so
/// one unsigned comparison tests a run of neighbouring classes.
pub(super) fn is_fp_class(b: &mut Builder, x: Value, classes: u64) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    let infinity = format.infinity();
    let bounds =
        [0, 1, format.least_normal(), infinity, infinity + 1, format.quiet_nan(), format.sign()];
    // For each sign, these are the bits of `classes` that stand for zero, subnormal, normal,
    // infinite, signalling NaN and quiet NaN. That is the order of the ranges in `bounds`.
    let [positive, negative] = [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]]
        .map(|bits| bits.map(|bit| classes >> bit & 1 != 0));
    let bits = b.bitcast(x, format.int);
    let (tested, signs) = if positive == negative {
        (b.and(bits, format.sign() - 1), &[(positive, 0)][..])
    } else {
        (bits, &[(positive, 0), (negative, format.sign())][..])
    };
    let truth = b.int_like(1, format.ty);
    let mut found = b.zero(truth);
    for (wanted, sign) in signs {
        let mut next = 0;
        for run in wanted.chunk_by(|a, b| a == b) {
            let (start, end) = (bounds[next], bounds[next + run.len()]);
            next += run.len();
            if run[0] {
                let distance = b.sub(tested, sign + start);
                let inside = b.compare(Ult, distance, end - start);
                found = b.or(found, inside);
            }
        }
    }
    found
}

/// Expands `llvm.frexp`, which splits `x` into a fraction with a magnitude in `[0.5, 1)` and an
/// exponent. A zero, an infinity or a NaN is returned as it is, with the exponent 0.
pub(super) fn frexp(b: &mut Builder, legality: &Legality, ty: Type, x: Value) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    let bits = b.bitcast(x, format.int);
    let magnitude = b.and(bits, format.sign() - 1);
    // A subnormal is shifted until its leading one is where the implicit one would be.
    let (defined_at_zero, normal_zeros) =
        (b.number(Type::I1, 0), b.number(format.int, format.exponent_bits));
    let zeros = apply(b, legality, I::Ctlz, &[magnitude, defined_at_zero]);
    let shift = apply(b, legality, I::USubSat, &[zeros, normal_zeros]);
    let normal = b.shl(magnitude, shift);
    let (biased, bias) = (b.lshr(normal, format.fraction_bits), b.add(shift, format.bias() - 1));
    let exponent = b.sub(biased, bias);
    let (sign, fraction) = (b.and(bits, format.sign()), b.and(normal, format.least_normal() - 1));
    let signed_half = b.or(sign, (format.bias() - 1) << format.fraction_bits);
    let scaled = b.or(signed_half, fraction);

    let above_zero = b.sub(magnitude, 1);
    let is_special = b.compare(Uge, above_zero, format.infinity() - 1);
    let zero = b.zero(format.int);
    let (scaled, exponent) =
        (b.select(is_special, bits, scaled), b.select(is_special, zero, exponent));
    let exponent_type = b.module.types.member(ty, 1).expect("the result is a pair");
    let pair = [b.bitcast(scaled, format.ty), b.sext(exponent, exponent_type)];
    b.compose(ty, &pair)
}

/// Expands `llvm.modf`, which splits `x` into its fractional and its integral part.
pub(super) fn modf(b: &mut Builder, legality: &Legality, ty: Type, x: Value) -> Value {
    let whole = apply(b, legality, I::Trunc, &[x]);
    // Subtracting would make a NaN of an infinity, and lose the sign of a zero.
    let (is_whole, zero) = (b.compare(FOeq, x, whole), b.zero(b.type_of(x)));
    let difference = b.binary(BinaryOp::FSub, x, whole);
    let fraction = b.select(is_whole, zero, difference);
    let fraction = apply(b, legality, I::CopySign, &[fraction, x]);
    b.compose(ty, &[fraction, whole])
}

/// Expands `llvm.powi` to a loop that squares and multiplies. OpenCL's `pown` is no substitute: it
/// may be 16 ulp off, and Intel's is off even for the exponent zero.
pub(super) fn powi(b: &mut Builder, x: Value, exponent: Value, math: FastMath) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    let one = b.number(format.ty, format.power_of_two(0));
    let multiply = |b: &mut Builder, lhs, rhs: Value| {
        let product = b.binary(BinaryOp::FMul, lhs, rhs);
        // The last square is not used, and may overflow even if the call has the flag `ninf`.
        with_math(b, product, (math - FastMath::NINF) | FastMath::CONTRACT)
    };
    let width = b.module.types.int(b.lane_bits(b.type_of(exponent)).max(32) as u32);
    let exponent = b.sext(exponent, width);
    let start = [one, x, abs(b, exponent)];
    let [product, ..] = b.do_while(start, |b, [product, square, rest]| {
        let (is_odd, with_square) = (b.trunc(rest, Type::I1), multiply(b, product, square));
        let rest = b.lshr(rest, 1);
        let next = [b.select(is_odd, with_square, product), multiply(b, square, square), rest];
        (next, b.compare(Ne, rest, 0))
    });
    let (is_negative, inverse) =
        (b.compare(Slt, exponent, 0), b.binary(BinaryOp::FDiv, one, product));
    b.select(is_negative, inverse, product)
}

/// Expands `llvm.fptosi.sat` or `llvm.fptoui.sat`. A number out of range gives the nearest integer
/// of type `ty`, and a NaN gives zero.
pub(super) fn to_int_saturating(b: &mut Builder, signed: bool, x: Value, ty: Type) -> Value {
    let (format, width) = (Encoding::of(b, b.type_of(x)), b.lane_bits(ty));
    let limit = format.power_of_two(width - u64::from(signed));
    let floor = if signed { format.sign() | limit } else { 0 };
    let (too_high, too_low) = (b.compare(FOge, x, limit), b.compare(FOle, x, floor));
    // Only numbers in range are converted. In SPIR-V, converting any other is undefined even if the
    // result is not used.
    let safe = zero_unless_it_fits(b, signed, x, width);
    let converted = b.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, safe, ty);
    let [least, greatest] = range(b, signed, width, ty);
    let bounded_below = b.select(too_low, least, converted);
    b.select(too_high, greatest, bounded_below)
}

/// Converts the result of a rounding to the signed type `ty`, as `llvm.lround` and its kin do. A
/// number out of range must give some integer and not poison, and here gives zero.
pub(super) fn whole_to_int(b: &mut Builder, whole: Value, ty: Type) -> Value {
    let safe = zero_unless_it_fits(b, true, whole, b.lane_bits(ty));
    b.cast(CastOp::FpToSi, safe, ty)
}

/// Returns `x` where converting it to an integer of `width` bits is defined, and zero elsewhere.
pub(crate) fn zero_unless_it_fits(b: &mut Builder, signed: bool, x: Value, width: u64) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    let limit = format.power_of_two(width - u64::from(signed));
    // Conversion drops the fraction, so the first magnitude that is too large for a negative number
    // is one more than that of the least integer. If the type has no such number, the next will do.
    let floor = match (signed, limit == format.infinity()) {
        (false, _) => format.power_of_two(0),
        (true, true) => limit,
        (true, false) => limit + (1 << format.fraction_bits.saturating_sub(width - 1)),
    };
    let (under_limit, over_floor) =
        (b.compare(FOlt, x, limit), b.compare(FOgt, x, format.sign() | floor));
    let fits = b.and(under_limit, over_floor);
    b.select(fits, x, 0)
}

/// Moves `x` to a neighbouring float: away from zero in the lanes where `outwards` is true, and
/// towards zero where `inwards` is. Other lanes stay as they are.
pub(super) fn next_float(b: &mut Builder, x: Value, outwards: Value, inwards: Value) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    let bits = b.bitcast(x, format.int);
    let (up, down) = (b.zext(outwards, format.int), b.zext(inwards, format.int));
    let raised = b.add(bits, up);
    let bits = b.sub(raised, down);
    b.bitcast(bits, format.ty)
}

pub(super) fn sign_is_set(b: &mut Builder, x: Value) -> Value {
    let format = Encoding::of(b, b.type_of(x));
    let bits = b.bitcast(x, format.int);
    b.compare(Slt, bits, 0)
}

/// Whether a float, or a vector of them, is a constant that has neither +0 nor -0 in any lane.
pub fn is_never_zero(module: &Module, value: Value) -> bool {
    let constants = &module.constants;
    let is_other_number = |&lane: &Constant| {
        let width = module.types.bits(constants[lane].ty);
        constants.bits(lane).is_some_and(|bits| bits & !(1 << (width - 1)) != 0)
    };
    value.constant().is_some_and(|constant| match &constants[constant].kind {
        ConstantKind::Aggregate(lanes) => lanes.iter().all(is_other_number),
        _ => is_other_number(&constant),
    })
}
