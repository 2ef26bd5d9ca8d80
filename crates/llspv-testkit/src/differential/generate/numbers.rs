//! Picks and spells the numbers of generated programs. They lean towards the edge cases on which
//! compilers go wrong, such as a lone sign bit or a long carry. A number of any width is held as
//! little-endian bytes.

use fastrand::Rng;
use half::f16;

use super::types::Type;

/// Returns the bytes of a random integer or float. The only NaN is the one that `f64::NAN` converts
/// to.
pub fn pick(rng: &mut Rng, scalar: &Type) -> Vec<u8> {
    match *scalar {
        Type::Float(bits) => float_bytes(bits, pick_float(rng, bits)),
        _ => pick_integer(rng, scalar.bits()),
    }
}

/// Returns the least positive float of a width, the least normal one, and the largest.
fn extremes(width: usize) -> (f64, f64, f64) {
    match width {
        16 => (f16::from_bits(1).into(), f16::MIN_POSITIVE.into(), f16::MAX.into()),
        32 => (f32::from_bits(1).into(), f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (f64::from_bits(1), f64::MIN_POSITIVE, f64::MAX),
    }
}

/// Does as [`pick`], but a float is always normal or positive zero.
pub fn pick_for_shader(rng: &mut Rng, scalar: &Type) -> Vec<u8> {
    let Type::Float(bits) = *scalar else { return pick(rng, scalar) };
    let (value, (_, least, largest)) = (pick_float(rng, bits), extremes(bits));
    float_bytes(bits, if (least..=largest).contains(&value.abs()) { value } else { 0.0 })
}

/// Does as [`pick`], but a zero takes the place of a subnormal float.
pub fn pick_without_subnormals(rng: &mut Rng, scalar: &Type) -> Vec<u8> {
    let Type::Float(bits) = *scalar else { return pick(rng, scalar) };
    let value = pick_float(rng, bits);
    float_bytes(bits, if value.abs() < extremes(bits).1 { 0.0 * value } else { value })
}

fn pick_integer(rng: &mut Rng, width: usize) -> Vec<u8> {
    let (edge, small) = (rng.usize(..width), rng.u8(..20));
    let limbs: Vec<_> = (0..width.div_ceil(32)).map(|_| rng.u8(..3)).collect();
    let (shape, inverted) = (rng.u8(..10), rng.bool());
    from_bits(width, |bit| {
        inverted
            ^ match shape {
                0 => false,
                1 => bit == width - 1,
                2 => bit == edge,
                3 => bit < edge,
                4 => bit < 8 && small >> bit & 1 == 1,
                5 => bit <= edge && rng.bool(),
                // Whole words of zeros and ones make carries travel.
                6 => [false, true, rng.bool()][usize::from(limbs[bit / 32])],
                _ => rng.bool(),
            }
    })
}

/// Returns the integer of `width` bits in which bit `n` is `is_set(n)`.
pub fn from_bits(width: usize, mut is_set: impl FnMut(usize) -> bool) -> Vec<u8> {
    let mut bytes = vec![0; width.div_ceil(8)];
    (0..width).for_each(|bit| bytes[bit / 8] |= u8::from(is_set(bit)) << (bit % 8));
    bytes
}

fn pick_float(rng: &mut Rng, width: usize) -> f64 {
    let (tiniest, _, largest) = extremes(width);
    let power = 2f64.powi(rng.i32(-4..(width as i32 - 12) * 5));
    let magnitude = match rng.u8(..16) {
        0 => return f64::NAN,
        1 | 2 => 0.0,
        3 => f64::INFINITY,
        4 => largest,
        5 => tiniest * f64::from(rng.u8(1..)),
        6 => power,
        7..10 => power * rng.f64(),
        10..13 => f64::from(rng.u8(..20)) / 2.0,
        _ => rng.f64() * 300.0,
    };
    if rng.bool() { magnitude } else { -magnitude }
}

fn float_bytes(width: usize, value: f64) -> Vec<u8> {
    match width {
        16 => f16::from_f64(value).to_le_bytes().into(),
        32 => (value as f32).to_le_bytes().into(),
        _ => value.to_le_bytes().into(),
    }
}

/// Returns the float nearest to `value`, as LLVM spells it.
pub fn float_literal(width: usize, value: f64) -> String {
    literal(&Type::Float(width), &float_bytes(width, value))
}

/// Returns the number in `bytes`, as LLVM spells a constant of type `scalar`.
pub fn literal(scalar: &Type, bytes: &[u8]) -> String {
    let low = bytes.iter().take(16).rev().fold(0, |low, &byte| low << 8 | u128::from(byte));
    match *scalar {
        Type::Float(16) => format!("0xH{low:04X}"),
        Type::Float(32) => format!("0x{:016X}", f64::from(f32::from_bits(low as u32)).to_bits()),
        Type::Float(_) => format!("0x{low:016X}"),
        Type::Int(1) => (low == 1).to_string(),
        Type::Int(width @ ..=128) => ((low << (128 - width)) as i128 >> (128 - width)).to_string(),
        _ => format!("u0x{}", hex(bytes.iter().rev())),
    }
}

pub fn hex<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> String {
    bytes.into_iter().map(|byte| format!("{byte:02X}")).collect()
}
