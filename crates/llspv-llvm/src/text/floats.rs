//! Converts every spelling of a floating-point number to its bits.
//!
//! | Spelling | Example |
//! |---|---|
//! | Decimal | `1.5e+00` |
//! | The bits of the equal double | `0x3FF8000000000000` |
//! | The bits of the type itself | `0xH3E00`, `f0x3FC00000` |
//! | C's hexadecimal | `0x1.8p0` |
//! | A special value | `+inf`, `+qnan`, `-snan(0x1)` |
//!
//! A magnitude is the exponent and fraction bits of a number, without the sign.

use llspv_ir::{FloatKind, Result};

use super::cursor::{Cursor, is_name_byte};
use super::{invalid, unsupported};

/// The layout of a binary floating-point type. For `ppc_fp128` it is that of the first of its two
/// doubles.
#[derive(Clone, Copy)]
struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    stores_leading_one: bool,
}

impl Format {
    fn of(kind: FloatKind) -> Self {
        let (exponent_bits, fraction_bits) = match kind {
            FloatKind::Half => (5, 10),
            FloatKind::BFloat => (8, 7),
            FloatKind::Float => (8, 23),
            FloatKind::Double | FloatKind::PpcFp128 => (11, 52),
            FloatKind::X86Fp80 => (15, 63),
            FloatKind::Fp128 => (15, 112),
        };
        Self { exponent_bits, fraction_bits, stores_leading_one: kind == FloatKind::X86Fp80 }
    }

    fn infinity(self) -> u128 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    fn quiet_bit(self) -> u128 {
        1 << (self.fraction_bits - 1)
    }

    /// Returns the magnitude nearest to `mantissa` × 2^`scale`, with ties to even, and whether it
    /// is exact. Returns `None` if it is too large, or too small to differ from zero.
    fn round(self, mantissa: u128, scale: i64) -> Option<(u128, bool)> {
        let Some(top) = mantissa.checked_ilog2() else { return Some((0, true)) };
        let bias = (1 << (self.exponent_bits - 1)) - 1;
        let exponent = (i64::from(top) + scale).max(1 - bias);
        let dropped = exponent - i64::from(self.fraction_bits) - scale;
        if exponent > bias || dropped > 127 {
            return None;
        }
        let (mut kept, mut exact) = (mantissa << (-dropped).max(0), true);
        if dropped > 0 {
            let (rest, half) = (mantissa & ((1 << dropped) - 1), 1 << (dropped - 1));
            kept = mantissa >> dropped;
            kept += u128::from(rest > half || (rest == half && kept & 1 == 1));
            exact = rest == 0;
        }
        // The leading one, and any carry out of the fraction, add themselves to the exponent.
        let magnitude = (((exponent + bias - 1) as u128) << self.fraction_bits) + kept;
        (1..self.infinity()).contains(&magnitude).then_some((magnitude, exact))
    }

    /// Like [`Self::round`], for the magnitude of the double with these bits.
    fn round_double(self, bits: u64) -> Option<(u128, bool)> {
        let fraction = u128::from(bits) & ((1 << 52) - 1);
        match (bits >> 52) as i64 & 0x7FF {
            0 => self.round(fraction, -1074),
            0x7FF => {
                let payload = fraction << self.fraction_bits.min(52) >> 52;
                let exact = payload.count_ones() == fraction.count_ones();
                Some((self.infinity() | payload << self.fraction_bits.saturating_sub(52), exact))
            }
            exponent => self.round(fraction | 1 << 52, exponent - 1075),
        }
    }

    fn with_sign(self, negative: bool, magnitude: u128) -> u128 {
        let exponent = magnitude >> self.fraction_bits;
        let mut head = u128::from(negative) << self.exponent_bits | exponent;
        if self.stores_leading_one {
            head = head << 1 | u128::from(exponent != 0);
        }
        head << self.fraction_bits | magnitude & ((1 << self.fraction_bits) - 1)
    }
}

impl Cursor<'_> {
    /// Parses a floating-point literal, and returns its bits.
    pub(super) fn float(&mut self, kind: FloatKind) -> Result<u128> {
        let (start, rest) = (*self, self.rest());
        let len = rest.iter().take_while(|&&byte| is_name_byte(byte) || byte == b'+').count();
        let text = str::from_utf8(&rest[..len]).unwrap_or_default();
        self.advance(len);

        let (format, negative) = (Format::of(kind), text.starts_with('-'));
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let signed = |magnitude| format.with_sign(negative, magnitude);
        let bits = if !text.contains('.') {
            match unsigned {
                _ if unsigned.len() == len => bit_pattern(text, kind),
                "inf" => Some(signed(format.infinity())),
                "qnan" => Some(signed(format.infinity() | format.quiet_bit())),
                "nan" => self.nan(format, format.quiet_bit()).map(signed),
                "snan" => self.nan(format, 0).map(signed),
                _ => None,
            }
        } else if let Some(digits) = unsigned.strip_prefix("0x") {
            hexadecimal(digits, format).map(signed)
        } else if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
            None
        } else if kind.bits() > 64 {
            let what = || format!("an `{}` constant that needs rounding", kind.keyword());
            let magnitude = exact_decimal(unsigned, format);
            Some(signed(magnitude.ok_or_else(|| unsupported(start.offset(), &what()))?))
        } else {
            decimal(unsigned, kind).map(signed)
        };
        bits.ok_or_else(|| match text.parse::<f64>() {
            Ok(_) if text.contains('.') => invalid(
                start.offset(),
                format!("the number is out of range for `{}`", kind.keyword()),
            ),
            _ => start.expected(&format!("a value of type `{}`", kind.keyword())),
        })
    }

    /// Parses the payload `(0x…)` of a NaN, and returns the NaN's magnitude.
    fn nan(&mut self, format: Format, quiet: u128) -> Option<u128> {
        self.eat(b'(').then_some(())?;
        let payload =
            self.eat_keyword(|word| hex(str::from_utf8(word).ok()?.strip_prefix("0x")?))?;
        let fits = payload < format.quiet_bit() && payload | quiet != 0;
        (fits && self.eat(b')')).then_some(format.infinity() | quiet | payload)
    }
}

fn hex(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok()
}

/// Converts a literal that spells bits: `f0x…`, `0x…` for a double, or `0x` with the letter of a
/// format.
fn bit_pattern(text: &str, kind: FloatKind) -> Option<u128> {
    let fitting = |digits| hex(digits).filter(|bits| 128 - bits.leading_zeros() <= kind.bits());
    if let Some(digits) = text.strip_prefix("f0x") {
        return fitting(digits).filter(|_| digits.len() * 4 == kind.bits() as usize);
    }
    let digits = text.strip_prefix("0x")?;
    match (digits.split_at_checked(1)?, kind) {
        (("H", digits), FloatKind::Half)
        | (("R", digits), FloatKind::BFloat)
        | (("K", digits), FloatKind::X86Fp80) => fitting(digits),
        (("L", digits), FloatKind::Fp128) | (("M", digits), FloatKind::PpcFp128) => {
            Some(fitting(digits).filter(|_| digits.len() == 32)?.rotate_left(64))
        }
        _ => {
            let (bits, format) = (u64::try_from(hex(digits)?).ok()?, Format::of(kind));
            let (magnitude, exact) = format.round_double(bits)?;
            exact.then(|| format.with_sign(bits >> 63 == 1, magnitude))
        }
    }
}

fn decimal(text: &str, kind: FloatKind) -> Option<u128> {
    let format = Format::of(kind);
    let magnitude = match kind {
        FloatKind::Float => text.parse::<f32>().ok()?.to_bits().into(),
        _ => format.round_double(text.parse::<f64>().ok()?.to_bits())?.0,
    };
    (magnitude < format.infinity()).then_some(magnitude)
}

/// Converts a decimal to a format wider than `f64`, provided that it needs no rounding.
fn exact_decimal(text: &str, format: Format) -> Option<u128> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.')?;
    let fraction = fraction.trim_end_matches('0');
    let mantissa: u128 = [whole, fraction].concat().parse().ok()?;
    let scale = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
    let fives = 5u128.checked_pow(scale.unsigned_abs().try_into().ok()?)?;
    let mantissa = match scale {
        0.. => mantissa.checked_mul(fives)?,
        _ => mantissa.is_multiple_of(fives).then_some(mantissa / fives)?,
    };
    format.round(mantissa, scale).filter(|rounded| rounded.1).map(|rounded| rounded.0)
}

/// Converts the part after `0x` of a hexadecimal literal in C's style, such as `1.8p3`.
fn hexadecimal(text: &str, format: Format) -> Option<u128> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.')?;
    let mut scale = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 120 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Digits this far down matter only as a tie-breaker.
            mantissa |= u128::from(digit != 0);
            scale += 4;
        }
    }
    Some(format.round(mantissa, scale)?.0)
}
