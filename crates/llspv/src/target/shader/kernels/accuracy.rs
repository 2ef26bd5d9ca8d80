//! Gives OpenCL's accuracy to the operations for which Vulkan's is almost enough. Those that need more are
//! in the math library.

use llspv_ir::BinaryOp::{FAdd, FDiv, FMul, FSub};
use llspv_ir::{Builder, CastOp, FastMath, Intrinsic, Predicate, Type, Value};
use llspv_passes::Encoding;
use llspv_passes::expand::binary;

use crate::source::opencl::math::through_float;

/// The greatest exponent of a divisor for which Vulkan bounds the error of a quotient.
const GREATEST_DIVISOR: u64 = 126;

/// Returns the quotient of two `half` or `float`, or `None` if Vulkan's own is good enough.
///
/// Devices multiply by the reciprocal, which for a huge divisor is denormal and may become zero. Such a
/// divisor is scaled down by 4, and so is the quotient.
pub(crate) fn divide(b: &mut Builder, [x, y]: [Value; 2], math: FastMath) -> Option<Value> {
    let format = Encoding::of(b, b.type_of(x));
    let is_moderate = |bits| bits & (format.sign() - 1) <= format.power_of_two(GREATEST_DIVISOR);
    match b.module.types.scalar(format.ty) {
        _ if math.intersects(FastMath::AFN | FastMath::ARCP) => None,
        // Lavapipe takes a division by a constant zero for undefined.
        _ if let Some(zero) = b.constant_bits(y).filter(|bits| bits & (format.sign() - 1) == 0) => {
            Some(b.binary(FMul, x, zero | format.infinity()))
        }
        Type::HALF => Some(through_float(b, &[x, y], |b, args| b.binary(FDiv, args[0], args[1]))),
        Type::FLOAT if !b.constant_bits(y).is_some_and(is_moderate) => {
            let bits = b.bitcast(y, format.int);
            let magnitude = b.and(bits, format.sign() - 1);
            let is_huge =
                b.compare(Predicate::Ugt, magnitude, format.power_of_two(GREATEST_DIVISOR));
            let quarter = b.number(format.ty, 0.25_f32.to_bits().into());
            let scale = b.select(is_huge, quarter, format.power_of_two(0));
            let scaled = b.binary(FMul, y, scale);
            let quotient = binary(b, FDiv, [x, scaled], math);
            Some(b.binary(FMul, quotient, scale))
        }
        _ => None,
    }
}

/// Rounds a `double` to a `half` of type `ty`. A device may go through `float` and so round twice, which is
/// harmless only if the `float` is rounded to odd.
pub(crate) fn double_to_half(b: &mut Builder, x: Value, ty: Type) -> Option<Value> {
    let double = b.type_of(x);
    if (b.lane_bits(double), b.module.types.scalar(ty)) != (64, Type::HALF) {
        return None;
    }
    let single = b.module.types.shaped_like(Type::FLOAT, ty);
    let nearest = b.cast(CastOp::FpTrunc, x, single);
    let widened = b.cast(CastOp::FpExt, nearest, double);
    let [is_above, is_below] =
        [Predicate::FOgt, Predicate::FOlt].map(|it| b.compare(it, widened, x));
    let (is_negative, is_inexact) = (b.compare(Predicate::FOlt, x, 0), b.or(is_above, is_below));
    let is_too_large = b.select(is_negative, is_below, is_above);
    let odd = to_odd(b, nearest, is_too_large, is_inexact);
    Some(b.cast(CastOp::FpTrunc, odd, ty))
}

/// Turns a float that was rounded to nearest into the one that is rounded to odd.
fn to_odd(b: &mut Builder, nearest: Value, is_too_large: Value, is_inexact: Value) -> Value {
    let format = Encoding::of(b, b.type_of(nearest));
    let (bits, excess) = (b.bitcast(nearest, format.int), b.zext(is_too_large, format.int));
    let truncated = b.sub(bits, excess);
    let odd = b.or(truncated, 1);
    let bits = b.select(is_inexact, odd, bits);
    b.bitcast(bits, format.ty)
}

/// Computes `llvm.fma` of `half` in `float`, where the product is exact.
///
/// The sum is rounded to odd, so that rounding it again gives what one rounding would (Boldo and
/// Melquiond, "Emulation of FMA and correctly rounded sums", 2008).
pub(crate) fn fma_of_halves(
    b: &mut Builder,
    intrinsic: Intrinsic,
    args: &[Value],
    math: FastMath,
) -> Option<Value> {
    let ty = b.type_of(*args.first()?);
    if intrinsic != Intrinsic::Fma
        || b.module.types.scalar(ty) != Type::HALF
        || math.contains(FastMath::AFN)
    {
        return None;
    }
    Some(through_float(b, args, |b, args| {
        let (format, product) =
            (Encoding::of(b, b.type_of(args[0])), b.binary(FMul, args[0], args[1]));
        // This is Knuth's TwoSum.
        let sum = b.binary(FAdd, product, args[2]);
        let added = b.binary(FSub, sum, product);
        let kept = b.binary(FSub, sum, added);
        let errors = [b.binary(FSub, product, kept), b.binary(FSub, args[2], added)];
        let error = b.binary(FAdd, errors[0], errors[1]);
        let [bits, error_bits] = [sum, error].map(|it| b.bitcast(it, format.int));
        let signs = b.xor(bits, error_bits);
        let is_too_large = b.compare(Predicate::Slt, signs, 0);
        let is_inexact = b.compare(Predicate::FOne, error, 0);
        to_odd(b, sum, is_too_large, is_inexact)
    }))
}
