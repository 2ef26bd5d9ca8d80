//! Converts between floats and integers wider than 64 bits, for
//! [`wide_integers`](super::wide_integers).
//!
//! Each conversion is a function that is generated once for each pair of types:
//!
//! ```text
//! %r = uitofp i128 %x to float
//!     =>
//! %r = call spir_func float @llspv.uitofp.f32.i128([2 x i64] %x)
//! ```

use llspv_ir::{BinaryOp, Builder, CastOp, Predicate, Result, Type, Value};

use super::facts::Facts;
use super::limbs::{self, pack};
use crate::encoding::Encoding;

/// Returns the layout of a float type, and fails if the target does not compute with it.
fn format_of(b: &mut Builder, facts: &Facts, ty: Type) -> Result<Encoding> {
    if !facts.legality.has_number(&b.module.types, b.module.types.scalar(ty)) {
        return Err(facts.missing_type(b.module, ty));
    }
    Ok(Encoding::of(b, ty))
}

/// Expands `sitofp` or `uitofp`. It converts the top 64 bits of the magnitude, and scales the
/// result by a power of two. The lowest of those bits is sticky: it is set if any bit below it is,
/// so the number is rounded to nearest only once.
pub(super) fn to_float(
    b: &mut Builder,
    facts: &Facts,
    number: Value,
    ty: Type,
    signed: bool,
) -> Result<Value> {
    let (format, bits) = (format_of(b, facts, ty)?, b.lane_bits(ty));
    let op = if signed { CastOp::SiToFp } else { CastOp::UiToFp };
    let name = format!("{}.f{bits}.i{}", op.keyword(), b.lane_bits(b.type_of(number)));
    Ok(b.call_generated(&name, ty, [number], |b, [number]| {
        let limbs = b.members(number);
        let sign = if signed { limbs::sign(b, &limbs) } else { b.zero(Type::I64) };
        let magnitude = limbs::with_sign(b, &limbs, sign);
        let (top, exponent) = top_bits(b, &magnitude);
        // A scale too large for the type is clamped to its largest power of two. `top` then has 64
        // significant bits, so the product still overflows to infinity.
        let fits = b.compare(Predicate::Ult, exponent, format.bias());
        let exponent = b.select(fits, exponent, format.bias());
        let biased = b.add(exponent, format.bias());
        let (scale, sign) = (b.shl(biased, format.fraction_bits), b.shl(sign, bits - 1));
        let scale = b.or(scale, sign);
        let scale = b.trunc(scale, format.int);
        let (rounded, scale) = (b.cast(CastOp::UiToFp, top, ty), b.bitcast(scale, ty));
        b.binary(BinaryOp::FMul, rounded, scale)
    }))
}

/// Shifts a number right until it fits in one limb. Returns that limb, with its lowest bit set if
/// any set bit was shifted out, and the amount of the shift.
fn top_bits(b: &mut Builder, limbs: &[Value]) -> (Value, Value) {
    let zero = b.zero(Type::I64);
    // The state is the highest limb that is not zero, the limb below it, the `or` of all lower
    // limbs, and the number of bits in those.
    let mut state = vec![zero, limbs[0], zero, zero];
    let mut below = zero;
    for (pair, at) in limbs.windows(2).zip(0..) {
        let is_set = b.compare(Predicate::Ne, pair[1], 0);
        let here = [pair[1], pair[0], below, b.number(Type::I64, 64 * at)];
        state = limbs::select(b, is_set, &here, &state);
        below = b.or(below, pair[0]);
    }
    // A binary search shifts the upper of the two limbs into the lower one.
    for (keep, by) in [(32, 32), (16, 16), (8, 8), (4, 4), (2, 2), (1, 1), (0, 1)] {
        let amount = b.number(Type::I64, by);
        let shifted = limbs::shift(b, BinaryOp::LShr, &[state[1], state[0]], amount);
        let (lost, beyond) = (b.shl(state[1], 64 - by), b.lshr(state[0], keep));
        let moved = [shifted[1], shifted[0], b.or(state[2], lost), b.add(state[3], by)];
        let is_long = b.compare(Predicate::Ne, beyond, 0);
        state = limbs::select(b, is_long, &moved, &state);
    }
    let is_inexact = b.compare(Predicate::Ne, state[2], 0);
    let sticky = b.zext(is_inexact, Type::I64);
    (b.or(state[1], sticky), state[3])
}

/// Expands `fptosi` or `fptoui`, which round towards zero. A number out of range gives poison, so
/// one function serves both.
pub(super) fn from_float(b: &mut Builder, facts: &Facts, float: Value, ty: Type) -> Result<Value> {
    let format = format_of(b, facts, b.type_of(float))?;
    let bits = b.lane_bits(ty);
    let name = format!("fptoi.i{bits}.f{}", b.lane_bits(format.ty));
    Ok(b.call_generated(&name, ty, [float], |b, [float]| {
        let word = b.bitcast(float, format.int);
        let word = b.sext(word, Type::I64);
        let (sign, upper) = (b.ashr(word, 63), b.lshr(word, format.fraction_bits));
        let biased = b.and(upper, 2 * format.bias() + 1);
        let fraction = b.and(word, format.least_normal() - 1);
        let significand = b.or(fraction, format.least_normal());
        // At this biased exponent, the value equals the significand read as an integer.
        let whole = b.number(Type::I64, format.bias() + format.fraction_bits);
        let (down, up) = (b.sub(whole, biased), b.sub(biased, whole));
        let is_near = b.compare(Predicate::Ult, down, 63);
        let down = b.select(is_near, down, 63);
        let small = b.lshr(significand, down);
        let is_large = b.compare(Predicate::Ugt, biased, whole);
        let (lowest, up) = (b.select(is_large, significand, small), b.select(is_large, up, 0));
        let limbs = limbs::resize(b, &[lowest], (bits / 64) as usize, false);
        let magnitude = limbs::shift(b, BinaryOp::Shl, &limbs, up);
        let limbs = limbs::with_sign(b, &magnitude, sign);
        pack(b, &limbs)
    }))
}
