//! Promotes arithmetic on `bfloat` to `float`, so that a `bfloat` is only stored, moved and
//! converted.
//!
//! ```text
//! %r = fadd bfloat %x, %y   =>   %wide.x = fpext bfloat %x to float
//!                                %wide.y = fpext bfloat %y to float
//!                                %sum = fadd float %wide.x, %wide.y
//!                                %r = fptrunc float %sum to bfloat
//! ```
//!
//! The result is rounded twice, but `float` has enough bits that this changes nothing.
//!
//! Unless the [`Legality`] has `bfloat_casts`, the conversions are done with integer operations
//! too, by [`from_bits`] and [`to_bits`]. The target then needs no such type: the SPIR-V writer
//! spells it `i16`.

use llspv_ir::{
    BinaryOp, Builder, CastOp, Intrinsic as I, Module, Op, Predicate, Result, Rewrite, Type, Value,
    Visit,
};
use smallvec::SmallVec;

use super::constrained;
use super::intrinsics::{call_or_expand, with_math};
use crate::{Context, IntrinsicCall, Legality, Rounding, is_bfloat};

/// The sign bit of a `bfloat`.
const SIGN: u64 = 0x8000;
/// The bit that makes a `bfloat` NaN quiet.
const QUIET: u64 = 0x40;

pub(super) fn is_used(module: &Module) -> bool {
    module.types.keys().any(|ty| is_bfloat(&module.types, ty))
}

/// Promotes the arithmetic of each function that has a `bfloat` value.
pub(super) fn promote(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut promotion = Promotion { legality: &cx.legality };
    for func in module.functions.keys() {
        let Some(body) = &module.functions[func].body else { continue };
        let mut found = false;
        for (inst, data) in body.insts.iter() {
            found |= is_bfloat(&module.types, data.ty);
            body.for_each_operand(inst, |operand| {
                found |= is_bfloat(&module.types, body.type_of(&module.constants, operand));
            });
        }
        if found {
            cx.rewriter.rewrite(module, func, &mut promotion)?;
        }
    }
    Ok(())
}

struct Promotion<'a> {
    legality: &'a Legality,
}

impl Rewrite for Promotion<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let result_is_bfloat = is_bfloat(&b.module.types, visit.ty);
        Ok(Some(match visit.op {
            Op::FNeg { value, .. } if result_is_bfloat => {
                on_bits(b, value, |b, bits| b.xor(bits, SIGN))
            }
            Op::Binary { op, math, lhs, rhs, .. } if result_is_bfloat => {
                let [lhs, rhs] = [lhs, rhs].map(|side| self.widen(b, side));
                let result = b.binary(op, lhs, rhs);
                let result = with_math(b, result, math);
                self.narrow(b, result, visit.ty)
            }
            Op::Compare { predicate, lhs, rhs, .. } if is_bfloat_value(b, lhs) => {
                let [lhs, rhs] = [lhs, rhs].map(|side| self.widen(b, side));
                b.compare(predicate, lhs, rhs)
            }
            Op::Cast { op: CastOp::BitCast, .. } => return Ok(None),
            Op::Cast { op, value, .. } if is_bfloat_value(b, value) => {
                let wide = self.widen(b, value);
                b.cast(op, wide, visit.ty)
            }
            Op::Cast { op, value, .. } if result_is_bfloat => {
                let float = round_to_odd(b, op, value);
                self.narrow(b, float, visit.ty)
            }
            Op::Call { math, callee, args, .. } => {
                let func = b.module.constants.function(callee);
                let Some(intrinsic) = func.and_then(|func| b.module.intrinsic(func)) else {
                    return Ok(None);
                };
                let args = &SmallVec::<[Value; 4]>::from_slice(&b.body[args]);
                return Ok(self.intrinsic(b, IntrinsicCall { intrinsic, ty: visit.ty, math, args }));
            }
            _ => return Ok(None),
        }))
    }
}

impl Promotion<'_> {
    /// Promotes a call whose first argument is a `bfloat`. Returns `None` for any other call, and
    /// for an intrinsic such as `fma`, whose result would be wrong if it were rounded twice.
    fn intrinsic(&self, b: &mut Builder, call: IntrinsicCall) -> Option<Value> {
        let &x = call.args.first().filter(|&&x| is_bfloat_value(b, x))?;
        match call.intrinsic {
            I::FAbs => return Some(on_bits(b, x, |b, bits| b.and(bits, !SIGN))),
            I::CopySign => {
                return Some(on_bits(b, x, |b, bits| {
                    let other = b.bitcast(call.args[1], b.type_of(bits));
                    let (magnitude, sign) = (b.and(bits, !SIGN), b.and(other, SIGN));
                    b.or(magnitude, sign)
                }));
            }
            I::FMulAdd => {
                let product = self.binary_in_float(b, BinaryOp::FMul, x, call.args[1]);
                return Some(self.binary_in_float(b, BinaryOp::FAdd, product, call.args[2]));
            }
            I::Acos | I::Asin | I::Atan | I::Atan2 | I::Cos | I::Cosh | I::Sin | I::Sinh => {}
            I::Tan | I::Tanh | I::Exp | I::Exp10 | I::Exp2 | I::Log | I::Log10 | I::Log2 => {}
            I::Pow | I::Powi | I::Sqrt | I::Canonicalize | I::IsFpClass => {}
            I::Ceil | I::Floor | I::Trunc | I::Round | I::RoundEven | I::Rint | I::NearbyInt => {}
            I::LRint | I::LlRint | I::LRound | I::LlRound | I::FpToSiSat | I::FpToUiSat => {}
            I::MaxNum | I::MinNum | I::Maximum | I::Minimum | I::MaximumNum | I::MinimumNum => {}
            _ => return None,
        }
        let widen = |&arg: &Value| if is_bfloat_value(b, arg) { self.widen(b, arg) } else { arg };
        let args: &SmallVec<[Value; 4]> = &call.args.iter().map(widen).collect();
        if !is_bfloat(&b.module.types, call.ty) {
            return Some(call_or_expand(b, self.legality, IntrinsicCall { args, ..call }));
        }
        let ty = b.type_of(args[0]);
        let result = call_or_expand(b, self.legality, IntrinsicCall { args, ty, ..call });
        Some(self.narrow(b, result, call.ty))
    }

    /// Computes `op` in `float`, and rounds the result to `bfloat`.
    fn binary_in_float(&self, b: &mut Builder, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        let [wide, rhs] = [lhs, rhs].map(|side| self.widen(b, side));
        let result = b.binary(op, wide, rhs);
        self.narrow(b, result, b.type_of(lhs))
    }

    /// Converts a `bfloat` to `float`, which is exact.
    fn widen(&self, b: &mut Builder, value: Value) -> Value {
        let ty = b.type_of(value);
        if self.legality.bfloat_casts {
            let float = b.module.types.shaped_like(Type::FLOAT, ty);
            return b.cast(CastOp::FpExt, value, float);
        }
        let short = b.int_like(16, ty);
        let bits = b.bitcast(value, short);
        from_bits(b, bits)
    }

    /// Rounds a `float` to the `bfloat` type `ty`.
    fn narrow(&self, b: &mut Builder, float: Value, ty: Type) -> Value {
        if self.legality.bfloat_casts {
            return b.cast(CastOp::FpTrunc, float, ty);
        }
        let bits = to_bits(b, float);
        b.bitcast(bits, ty)
    }
}

fn is_bfloat_value(b: &Builder, value: Value) -> bool {
    is_bfloat(&b.module.types, b.type_of(value))
}

/// Applies `change` to the bits of a `bfloat`, as an `i16`.
fn on_bits(
    b: &mut Builder,
    value: Value,
    change: impl FnOnce(&mut Builder, Value) -> Value,
) -> Value {
    let ty = b.type_of(value);
    let short = b.int_like(16, ty);
    let bits = b.bitcast(value, short);
    let bits = change(b, bits);
    b.bitcast(bits, ty)
}

/// Converts the bits of a `bfloat` to a `float`, of which they are the upper 16 bits.
pub fn from_bits(b: &mut Builder, bits: Value) -> Value {
    let shape = b.type_of(bits);
    let (word, float) = (b.int_like(32, shape), b.module.types.shaped_like(Type::FLOAT, shape));
    let word = b.zext(bits, word);
    let word = b.shl(word, 16);
    b.bitcast(word, float)
}

/// Rounds a `float` to the nearest `bfloat`, with ties to even, and returns its bits. A NaN becomes
/// a quiet NaN.
pub fn to_bits(b: &mut Builder, float: Value) -> Value {
    let shape = b.type_of(float);
    let (word, short) = (b.int_like(32, shape), b.int_like(16, shape));
    let word = b.bitcast(float, word);
    let upper = b.lshr(word, 16);
    let (odd, raised) = (b.and(upper, 1), b.add(word, 0x7FFF));
    let raised = b.add(raised, odd);
    let (number, nan) = (b.lshr(raised, 16), b.or(upper, QUIET));
    let magnitude = b.and(word, 0x7FFF_FFFF);
    let is_nan = b.compare(Predicate::Ugt, magnitude, u64::from(f32::INFINITY.to_bits()));
    let bits = b.select(is_nan, nan, number);
    b.trunc(bits, short)
}

/// Converts a number to `float` by rounding to odd: of the two floats around an inexact value, it
/// takes the one whose last bit is set. Rounding that to `bfloat` gives the same result as rounding
/// the number directly.
fn round_to_odd(b: &mut Builder, op: CastOp, value: Value) -> Value {
    let from = b.type_of(value);
    let (word, float) = (b.int_like(32, from), b.module.types.shaped_like(Type::FLOAT, from));
    if from == float || b.lane_bits(from) <= f32::MANTISSA_DIGITS.into() {
        return b.cast(op, value, float);
    }
    let [above, below] =
        [Rounding::Up, Rounding::Down].map(|mode| constrained::convert(b, op, value, float, mode));
    let bits = b.bitcast(above, word);
    let odd = b.and(bits, 1);
    let is_odd = b.compare(Predicate::Ne, odd, 0);
    b.select(is_odd, above, below)
}
