//! Expands those of LLVM's own intrinsics that OpenCL has an instruction for, but Vulkan lacks or
//! has only for some types.
//!
//! ```text
//! %y = call float @llvm.log10(float %x)    =>    %l = call float @llvm.log2(float %x)
//!                                                %y = fmul float %l, 0.30103
//! ```

use llspv_ir::{BinaryOp, Builder, FastMath, Intrinsic as I, Predicate, Result, Type, Value};

use super::{Expand, accuracy, by_lanes, has_illegal_lanes};
use crate::source::hlsl::intrinsics::Spv;
use crate::target::shader::split_i64::{from_words, words_of};
use crate::target::spirv::direct::{self, Form};
use llspv_passes::expand::{expand_arithmetic, with_math};
use llspv_passes::{IntrinsicCall, nothing};

impl Expand<'_> {
    /// Returns the replacement for a call, or `None` if the call stays.
    pub(super) fn llvm_call(
        &mut self,
        b: &mut Builder,
        call: IntrinsicCall,
    ) -> Result<Option<Value>> {
        let IntrinsicCall { intrinsic, ty, args, .. } = call;
        Ok(Some(match direct::form(b.module, call) {
            Some(Form::Nothing | Form::Hint(..)) if ty == Type::VOID => nothing(b),
            Some(Form::Hint(..)) => args[0],
            Some(Form::Pair(_)) if intrinsic == I::SinCos => {
                let ty = b.type_of(args[0]);
                let mut half =
                    |intrinsic| self.arithmetic(b, IntrinsicCall { intrinsic, ty, ..call });
                let pair = [half(I::Sin)?, half(I::Cos)?];
                b.compose(call.ty, &pair)
            }
            Some(Form::Std(..) | Form::Rotate | Form::Funnel(_) | Form::Extension(_)) => {
                self.arithmetic(b, call)?
            }
            _ => return Ok(None),
        }))
    }

    /// Expands an intrinsic that works lane by lane, or calls it again if Vulkan has it.
    fn arithmetic(&mut self, b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
        let IntrinsicCall { intrinsic, ty, math, args } = call;
        let (x, bits) = (args[0], b.lane_bits(ty));
        let counts_bits = matches!(intrinsic, I::Ctlz | I::Cttz | I::CtPop | I::BitReverse);
        if has_illegal_lanes(b, ty)
            || (counts_bits && bits == 64 && b.module.types.lanes(ty).is_some())
        {
            return by_lanes(b, ty, args, |b, ty, args| {
                self.arithmetic(b, IntrinsicCall { ty, args, ..call })
            });
        }
        let direct = |b: &mut Builder, intrinsic, args: &[Value]| {
            let value = b.call_intrinsic(intrinsic, ty, args);
            with_math(b, value, math)
        };
        Ok(match intrinsic {
            _ if self.is_for_kernels
                && let Some(value) = accuracy::fma_of_halves(b, intrinsic, args, math) =>
            {
                value
            }
            _ if counts_bits => self.count_bits(b, intrinsic, x),
            I::SAddSat | I::SSubSat | I::UAddSat | I::USubSat | I::Fshl | I::Fshr => {
                expand_arithmetic(b, self.legality, call)
            }
            // HLSL has no 8-bit integers, so the optimiser made these. A call would keep that width
            // in the shader, whereas plain arithmetic is widened. Nor can `split-i64` split a call.
            I::Abs | I::SMax | I::SMin | I::UMax | I::UMin
                if bits == 8 || (bits == 64 && self.avoids_int64) =>
            {
                expand_arithmetic(b, self.legality, call)
            }
            I::CopySign => copy_sign(b, x, args[1]),
            I::Log10 => {
                let binary = direct(b, I::Log2, args);
                scaled(b, binary, std::f64::consts::LOG10_2, math)
            }
            I::Exp10 => {
                let binary = scaled(b, x, std::f64::consts::LOG2_10, math);
                direct(b, I::Exp2, &[binary])
            }
            // GLSL's `Round` may round a half either way, and LLVM's must round it away from zero.
            I::Round => {
                let whole = direct(b, I::Trunc, args);
                let fraction = b.binary(BinaryOp::FSub, x, whole);
                let doubled = b.binary(BinaryOp::FAdd, fraction, fraction);
                let step = direct(b, I::Trunc, &[doubled]);
                let rounded = b.binary(BinaryOp::FAdd, whole, step);
                let is_whole = b.compare(Predicate::FOeq, x, whole);
                b.select(is_whole, x, rounded)
            }
            _ => direct(b, intrinsic, args),
        })
    }

    /// Expands `ctlz`, `cttz`, `ctpop` or `bitreverse`. Vulkan has its instructions on bits only
    /// for 32-bit integers.
    fn count_bits(&mut self, b: &mut Builder, intrinsic: I, x: Value) -> Value {
        let ty = b.type_of(x);
        let (bits, word) = (b.lane_bits(ty), b.int_like(32, ty));
        let count = match intrinsic {
            I::Ctlz => {
                let highest = self.find_bit(b, Spv::FirstBitUHigh, x);
                let top = b.number(word, bits - 1);
                b.sub(top, highest)
            }
            I::Cttz => {
                let (lowest, all) = (self.find_bit(b, Spv::FirstBitLow, x), b.number(word, bits));
                b.call_intrinsic(I::UMin, word, &[lowest, all])
            }
            _ if bits == 64 => {
                let [low, high] =
                    words_of(b, x).map(|half| b.call_intrinsic(intrinsic, word, &[half]));
                if intrinsic == I::BitReverse {
                    return from_words(b, [high, low], ty);
                }
                b.add(low, high)
            }
            _ => {
                let widened = b.zext(x, word);
                let result = b.call_intrinsic(intrinsic, word, &[widened]);
                b.lshr(result, if intrinsic == I::BitReverse { 32 - bits } else { 0 })
            }
        };
        b.zext(count, ty)
    }

    /// Returns the position of the bit that `spv` looks for as an `i32`, or -1 if there is no such
    /// bit. `x` may be a vector only if its lanes have at most 32 bits.
    pub(super) fn find_bit(&mut self, b: &mut Builder, spv: Spv, mut x: Value) -> Value {
        let (bits, word) = (b.lane_bits(b.type_of(x)), b.int_like(32, b.type_of(x)));
        let widened = if bits <= 32 { word } else { Type::I64 };
        x = if spv == Spv::FirstBitSHigh { b.sext(x, widened) } else { b.zext(x, widened) };
        if bits <= 32 {
            return self.intrinsics.call(b, spv, word, &[x]);
        }
        if spv == Spv::FirstBitSHigh {
            let signs = b.ashr(x, 63);
            x = b.xor(x, signs);
        }
        let unsigned = if spv == Spv::FirstBitLow { spv } else { Spv::FirstBitUHigh };
        let [low, high] =
            words_of(b, x).map(|half| self.intrinsics.call(b, unsigned, word, &[half]));
        // This adds 32 to a position, and leaves -1 as it is.
        let high = b.or(high, 32);
        let pick = if spv == Spv::FirstBitLow { I::UMin } else { I::SMax };
        b.call_intrinsic(pick, word, &[low, high])
    }
}

/// Multiplies a float by a constant, which is rounded to its type.
fn scaled(b: &mut Builder, x: Value, factor: f64, math: FastMath) -> Value {
    let ty = b.type_of(x);
    let bits = match b.lane_bits(ty) {
        16 => half::f16::from_f64(factor).to_bits().into(),
        32 => (factor as f32).to_bits().into(),
        _ => factor.to_bits(),
    };
    let product = b.binary(BinaryOp::FMul, x, bits);
    with_math(b, product, math)
}

fn copy_sign(b: &mut Builder, magnitude: Value, sign: Value) -> Value {
    let ty = b.type_of(magnitude);
    let bits = b.lane_bits(ty);
    let integer = b.int_like(bits, ty);
    let [magnitude, sign] = [magnitude, sign].map(|value| b.bitcast(value, integer));
    let (magnitude, sign) = (b.and(magnitude, (1 << (bits - 1)) - 1), b.and(sign, 1 << (bits - 1)));
    let joined = b.or(magnitude, sign);
    b.bitcast(joined, ty)
}
