//! Conversions between numbers, with a rounding mode and with saturation.
//!
//! Each becomes the cast or the intrinsic that LLVM has for it, so that a target can use an
//! instruction of its own, and `expand-operations` computes the rest:
//!
//! ```text
//! convert_int_sat_rtp(%x)   =>   %whole = call float @llvm.ceil.f32(float %x)
//!                                %r = call i32 @llvm.fptosi.sat.i32.f32(float %whole)
//! ```

use llspv_ir::{Builder, CastOp, ConstantKind, Intrinsic as I, MdNode, Predicate, Type, Value};
use llspv_passes::Encoding;

use super::integers::{resize, saturate};
use super::{Call, Kind, intrinsic};
use crate::source::opencl::builtins::Rounding;

/// Converts the argument from the overload's `T` to the result's type, which is of the kind `to`.
pub(super) fn convert(b: &mut Builder, call: &Call, to: Kind, saturated: bool) -> Value {
    let (x, ty, rounding) = (call.args[0], call.result, call.overload.suffixes.rounding);
    let (from_signed, to_signed) = (call.has_signed_type(), to == Kind::Signed);
    match (call.overload.binding.scalar.kind, to) {
        (Kind::Float, Kind::Float) => between_floats(b, x, ty, rounding),
        (Kind::Float, _) => {
            let whole = match rounding {
                None | Some(Rounding::TowardZero) => x,
                Some(Rounding::NearestEven) => intrinsic(b, I::Rint, &[x]),
                Some(Rounding::Up) => intrinsic(b, I::Ceil, &[x]),
                Some(Rounding::Down) => intrinsic(b, I::Floor, &[x]),
            };
            match (saturated, to_signed) {
                (true, true) => b.call_intrinsic(I::FpToSiSat, ty, &[whole]),
                (true, false) => b.call_intrinsic(I::FpToUiSat, ty, &[whole]),
                (false, true) => b.cast(CastOp::FpToSi, whole, ty),
                (false, false) => b.cast(CastOp::FpToUi, whole, ty),
            }
        }
        (_, Kind::Float) => {
            let is_exact = b.lane_bits(b.type_of(x)) <= Encoding::of(b, ty).fraction_bits;
            let (cast, directed) = match from_signed {
                true => (CastOp::SiToFp, I::ConstrainedSiToFp),
                false => (CastOp::UiToFp, I::ConstrainedUiToFp),
            };
            let Some(mode) = direction(rounding).filter(|_| !is_exact) else {
                return b.cast(cast, x, ty);
            };
            let [mode, exceptions] = [mode, "fpexcept.ignore"].map(|it| metadata(b, it));
            b.call_intrinsic(directed, ty, &[x, mode, exceptions])
        }
        _ if saturated => saturate(b, x, from_signed, ty, to_signed),
        _ => resize(b, from_signed, x, ty),
    }
}

/// Converts a float to another type of float. It rounds once, even from `double` to `half`.
pub(super) fn between_floats(
    b: &mut Builder,
    x: Value,
    ty: Type,
    rounding: Option<Rounding>,
) -> Value {
    if b.lane_bits(ty) >= b.lane_bits(b.type_of(x)) {
        return b.cast(CastOp::FpExt, x, ty);
    }
    let Some(mode) = direction(rounding) else { return b.cast(CastOp::FpTrunc, x, ty) };
    let mode = metadata(b, mode);
    b.call_intrinsic(I::FpTruncRound, ty, &[x, mode])
}

/// Returns LLVM's name for a rounding mode, unless that is the default one.
pub(super) fn direction(rounding: Option<Rounding>) -> Option<&'static str> {
    match rounding? {
        Rounding::NearestEven => None,
        Rounding::TowardZero => Some("round.towardzero"),
        Rounding::Up => Some("round.upward"),
        Rounding::Down => Some("round.downward"),
    }
}

/// Returns the argument `metadata !"text"`.
fn metadata(b: &mut Builder, text: &str) -> Value {
    let text = b.module.symbols.intern(text.as_bytes());
    let node = b.module.metadata.nodes.push(MdNode::String(text));
    b.module.constants.intern(Type::METADATA, ConstantKind::Metadata(node)).into()
}

/// Rounds a `float` to the 10 bits of fraction that `tf32` has, to nearest with ties to even.
pub(super) fn round_to_tf32(b: &mut Builder, x: Value) -> Value {
    const DROPPED: u64 = 13;
    let format = Encoding::of(b, b.type_of(x));
    let bits = b.bitcast(x, format.int);
    let kept = b.lshr(bits, DROPPED);
    let (is_odd, almost_half) = (b.and(kept, 1), b.add(bits, (1 << (DROPPED - 1)) - 1));
    let raised = b.add(almost_half, is_odd);
    let rounded = b.and(raised, u64::MAX << DROPPED);
    let (rounded, nan) = (b.bitcast(rounded, format.ty), b.number(format.ty, format.quiet_nan()));
    let is_nan = b.compare(Predicate::FUno, x, x);
    b.select(is_nan, nan, rounded)
}
