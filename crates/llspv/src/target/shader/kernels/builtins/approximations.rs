//! Gives a function on `float` the device's own instruction, where its error is within OpenCL's bound.
//!
//! That holds for the `native_*` functions, and for a call with `afn`, which `-cl-fast-relaxed-math` gives.
//! Vulkan bounds only the absolute error of its logarithms, sines and cosines, so of the `half_*` functions,
//! which may err by 8,192 ulp, those come from the math library.

use llspv_ir::{BinaryOp, Builder, FastMath, Intrinsic as I, Type, Value};
use llspv_passes::expand::{binary, with_math};
use llspv_spirv::GlslStd;

use super::{Instruction, Lower};
use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::operation::Math as M;

impl Lower<'_> {
    /// Returns `None` if the call is left to the portable expansion.
    pub(super) fn approximate(
        &mut self,
        b: &mut Builder,
        call: &Call,
        function: M,
    ) -> Option<Value> {
        if call.overload.binding.scalar.ty() != Type::FLOAT {
            return None;
        }
        let (x, ty, math) = (call.args[0], call.result, call.math | FastMath::AFN);
        let is_relaxed = call.math.contains(FastMath::AFN);
        let apply = |b: &mut Builder, intrinsic, x| {
            let value = b.call_intrinsic(intrinsic, ty, &[x]);
            with_math(b, value, math)
        };
        let intrinsic = match (function, is_relaxed) {
            (M::native_sin, _) | (M::sin | M::half_sin, true) => I::Sin,
            (M::native_cos, _) | (M::cos | M::half_cos, true) => I::Cos,
            (M::native_tan, _) | (M::tan | M::half_tan, true) => I::Tan,
            (M::native_exp | M::half_exp, _) | (M::exp, true) => I::Exp,
            (M::native_exp2 | M::half_exp2, _) | (M::exp2, true) => I::Exp2,
            (M::native_exp10 | M::half_exp10, _) | (M::exp10, true) => I::Exp10,
            (M::native_log, _) | (M::log | M::half_log, true) => I::Log,
            (M::native_log2, _) | (M::log2 | M::half_log2, true) => I::Log2,
            (M::native_log10, _) | (M::log10 | M::half_log10, true) => I::Log10,
            (M::native_powr, _) | (M::powr | M::half_powr, true) => {
                let logarithm = apply(b, I::Log2, x);
                let exponent = binary(b, BinaryOp::FMul, [logarithm, call.args[1]], call.math);
                return Some(apply(b, I::Exp2, exponent));
            }
            (M::rsqrt | M::native_rsqrt | M::half_rsqrt, _) => {
                let inverse = Instruction::Glsl(GlslStd::InverseSqrt);
                let mut lanes = b.members(x);
                lanes
                    .iter_mut()
                    .for_each(|lane| *lane = self.call(b, inverse, Type::FLOAT, &[*lane]));
                return Some(b.compose(ty, &lanes));
            }
            _ => return None,
        };
        Some(apply(b, intrinsic, x))
    }
}
