//! Expands `llvm.convert.from.arbitrary.fp` and `llvm.convert.to.arbitrary.fp`, which convert
//! between floats and the bits of formats of 8, 6 or 4 bits.
//!
//! Both work on the bits of a `float` or a `double`. A normal number only needs its fields moved
//! and its exponent rebiased. For `Float8E4M3FN`, that part of the widening is:
//!
//! ```text
//! %magnitude = and i32 %bits, 127
//! %moved = shl i32 %magnitude, 20           ; 3 bits of fraction become 23
//! %normal = add i32 %moved, 1006632960      ; a bias of 7 becomes one of 127
//! ```

use llspv_ir::Predicate::{Eq, Ne, Slt, Uge, Ugt, Ult};
use llspv_ir::{BinaryOp, Builder, CastOp, Fault, Intrinsic as I, Result, Type, Value};

use super::intrinsics::apply;
use crate::encoding::Encoding;
use crate::{IntrinsicCall, Legality};

/// A format with a sign bit, an exponent and a fraction.
#[derive(Clone, Copy)]
struct Format {
    exponent_bits: u64,
    fraction_bits: u64,
    bias: u64,
    specials: Specials,
}

/// Which patterns of a format are not finite numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// The greatest exponent is for infinities and NaNs, as in IEEE 754.
    Ieee,
    /// The greatest magnitude is a NaN.
    AllOnes,
    /// The pattern of -0 is a NaN.
    NegativeZero,
    None,
}

impl Format {
    const HALF: Self =
        Self { exponent_bits: 5, fraction_bits: 10, bias: 15, specials: Specials::Ieee };

    fn named(name: &[u8]) -> Option<Self> {
        let (exponent_bits, fraction_bits, bias, specials) = match name {
            b"Float8E5M2" => (5, 2, 15, Specials::Ieee),
            b"Float8E5M2FNUZ" => (5, 2, 16, Specials::NegativeZero),
            b"Float8E4M3" => (4, 3, 7, Specials::Ieee),
            b"Float8E4M3FN" => (4, 3, 7, Specials::AllOnes),
            b"Float8E4M3FNUZ" => (4, 3, 8, Specials::NegativeZero),
            b"Float8E4M3B11FNUZ" => (4, 3, 11, Specials::NegativeZero),
            b"Float8E3M4" => (3, 4, 3, Specials::Ieee),
            b"Float6E3M2FN" => (3, 2, 3, Specials::None),
            b"Float6E2M3FN" => (2, 3, 1, Specials::None),
            b"Float4E2M1FN" => (2, 1, 1, Specials::None),
            _ => return None,
        };
        Some(Self { exponent_bits, fraction_bits, bias, specials })
    }

    fn sign(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// Returns the bits of the greatest finite number.
    fn greatest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.fraction_bits) - 1,
            Specials::AllOnes => self.sign() - 2,
            Specials::NegativeZero | Specials::None => self.sign() - 1,
        }
    }
}

pub(super) fn convert(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Result<Value> {
    let IntrinsicCall { intrinsic, ty, args, .. } = call;
    let mut strings = call.strings(b.module).map(<[u8]>::to_vec);
    let [name, mode] = [(); 2].map(|()| strings.next().unwrap_or_default());
    drop(strings);
    let refuse = |what: &str, text: &[u8]| {
        let (intrinsic, text) = (intrinsic.name(), text.escape_ascii());
        Fault::unsupported(format!("`llvm.{intrinsic}` is not supported {what} \"{text}\""))
    };
    let format = Format::named(&name).ok_or_else(|| refuse("for the format", &name))?;
    let widens = intrinsic == I::FromSmallFloat;
    let (float, small) = if widens { (ty, b.type_of(args[0])) } else { (b.type_of(args[0]), ty) };
    if b.lane_bits(float) > 64 || b.lane_bits(small) <= format.sign().ilog2().into() {
        return Err(refuse("with these types for", &name));
    }
    let single = b.module.types.shaped_like(Type::FLOAT, ty);
    let is_narrow = b.lane_bits(float) < 32;
    if widens {
        let value = widen(b, format, args[0], single);
        return Ok(b.cast(if is_narrow { CastOp::FpTrunc } else { CastOp::FpExt }, value, ty));
    }
    let x = if is_narrow { b.cast(CastOp::FpExt, args[0], single) } else { args[0] };
    let bits = narrow(b, legality, format, x, &mode, !b.is_zero(args[3]));
    Ok(b.zext(bits.ok_or_else(|| refuse("in the mode", &mode))?, ty))
}

/// Converts the 16 bits of a `half` to the float `ty`, in integer arithmetic.
pub fn from_half_bits(b: &mut Builder, bits: Value, ty: Type) -> Value {
    let single = b.module.types.shaped_like(Type::FLOAT, ty);
    let value = widen(b, Format::HALF, bits, single);
    b.cast(CastOp::FpExt, value, ty)
}

/// Rounds a `float` or a `double` to the 16 bits of a `half`, in integer arithmetic. `mode` is LLVM's name
/// for the rounding, such as `round.tonearest`.
pub fn to_half_bits(b: &mut Builder, legality: &Legality, x: Value, mode: &str) -> Option<Value> {
    let wide = Encoding::of(b, b.type_of(x));
    let mut bits = narrow(b, legality, Format::HALF, x, mode.as_bytes(), false)?;
    // A finite number that is rounded towards zero stays finite.
    let signs: &[bool] = match mode {
        "round.towardzero" => &[false, true],
        "round.upward" => &[true],
        "round.downward" => &[false],
        _ => &[],
    };
    for &is_negative in signs {
        let [sign, wide_sign] =
            [Format::HALF.sign(), wide.sign()].map(|it| it * u64::from(is_negative));
        let (greatest, given) = (sign | Format::HALF.greatest(), b.bitcast(x, wide.int));
        let (is_infinite, was_finite) =
            (b.compare(Eq, bits, greatest + 1), b.compare(Ne, given, wide_sign | wide.infinity()));
        let (overflows, greatest) = (b.and(is_infinite, was_finite), b.number(wide.int, greatest));
        bits = b.select(overflows, greatest, bits);
    }
    let ty = b.int_like(16, wide.int);
    Some(b.zext(bits, ty))
}

/// Converts the bits of a small float to `float`, or to the vector of it that `ty` is. Every number
/// of every format is a normal number there, or zero.
fn widen(b: &mut Builder, format: Format, bits: Value, ty: Type) -> Value {
    let wide = Encoding::of(b, ty);
    let bits = b.zext(bits, wide.int);
    let (sign, magnitude) = (b.and(bits, format.sign()), b.and(bits, format.sign() - 1));
    let moved = b.shl(magnitude, wide.fraction_bits - format.fraction_bits);
    let normal = b.add(moved, (wide.bias() - format.bias) << wide.fraction_bits);
    let least = (wide.bias() + 1 - format.bias - format.fraction_bits) << wide.fraction_bits;
    let steps = b.cast(CastOp::UiToFp, magnitude, ty);
    let subnormal = b.binary(BinaryOp::FMul, steps, least);
    let subnormal = b.bitcast(subnormal, wide.int);
    let is_subnormal = b.compare(Ult, magnitude, 1 << format.fraction_bits);
    let finite = b.select(is_subnormal, subnormal, normal);
    let signed = b.or(sign, magnitude);
    let (is_special, special) = match format.specials {
        Specials::Ieee => {
            (b.compare(Ugt, magnitude, format.greatest()), b.or(moved, wide.infinity()))
        }
        Specials::NegativeZero => {
            (b.compare(Eq, signed, format.sign()), b.number(wide.int, wide.quiet_nan()))
        }
        _ => (b.compare(Ugt, magnitude, format.greatest()), b.number(wide.int, wide.quiet_nan())),
    };
    let magnitude = b.select(is_special, special, finite);
    let sign = b.shl(sign, u64::from(wide.sign().ilog2() - format.sign().ilog2()));
    let bits = b.or(sign, magnitude);
    b.bitcast(bits, ty)
}

/// Rounds a `float` or a `double` to a small format, and returns the bits in an integer as wide as
/// `x`. It returns `None` if `mode` is not a fixed mode of rounding.
fn narrow(
    b: &mut Builder,
    legality: &Legality,
    format: Format,
    x: Value,
    mode: &[u8],
    saturates: bool,
) -> Option<Value> {
    let wide = Encoding::of(b, b.type_of(x));
    let bits = b.bitcast(x, wide.int);
    let (is_negative, magnitude) = (b.compare(Slt, bits, 0), b.and(bits, wide.sign() - 1));
    // Subtracting from the exponent either rebiases it, or leaves just the leading one of a number
    // that is subnormal in the small format. Such a number is then shifted further.
    let least_exponent = wide.bias() + 1 - format.bias;
    let [one, least_normal, longest] =
        [1, least_exponent, wide.fraction_bits + 2].map(|number| b.number(wide.int, number));
    let exponent = b.lshr(magnitude, wide.fraction_bits);
    let exponent = apply(b, legality, I::UMax, &[exponent, one]);
    let exponent = apply(b, legality, I::UMin, &[exponent, least_normal]);
    let excess = b.sub(exponent, 1);
    let excess = b.shl(excess, wide.fraction_bits);
    let exact = b.sub(magnitude, excess);
    let most = b.number(wide.int, least_exponent + wide.fraction_bits - format.fraction_bits);
    let shift = b.sub(most, exponent);
    let shift = apply(b, legality, I::UMin, &[shift, longest]);

    let unit = b.shl(one, shift);
    let (zero, half, almost_unit) = (b.zero(wide.int), b.lshr(unit, 1), b.sub(unit, 1));
    let increment = match mode {
        b"round.tonearest" => {
            let kept = b.lshr(exact, shift);
            let (odd, almost_half) = (b.and(kept, 1), b.sub(half, 1));
            b.add(almost_half, odd)
        }
        b"round.tonearestaway" => half,
        b"round.towardzero" => zero,
        b"round.upward" => b.select(is_negative, zero, almost_unit),
        b"round.downward" => b.select(is_negative, almost_unit, zero),
        _ => return None,
    };
    let raised = b.add(exact, increment);
    let rounded = b.lshr(raised, shift);

    // Without saturation, overflow gives an infinity, or poison in a format that has none.
    let to_infinity = !saturates && format.specials == Specials::Ieee;
    let ceiling = b.number(wide.int, format.greatest() + u64::from(to_infinity));
    let finite = apply(b, legality, I::UMin, &[rounded, ceiling]);
    let mut has_sign = is_negative;
    if format.specials == Specials::NegativeZero {
        let is_nonzero = b.compare(Ne, finite, 0);
        has_sign = b.and(is_negative, is_nonzero);
    }
    let with_sign = b.or(finite, format.sign());
    let number = b.select(has_sign, with_sign, finite);
    let nan = match format.specials {
        Specials::Ieee => format.greatest() + 1 + (1 << (format.fraction_bits - 1)),
        Specials::NegativeZero => format.sign(),
        Specials::AllOnes | Specials::None => format.sign() - 1,
    };
    let (is_nan, nan) = (b.compare(Uge, magnitude, wide.infinity() + 1), b.number(wide.int, nan));
    Some(b.select(is_nan, nan, number))
}
