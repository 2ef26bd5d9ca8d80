//! Expands `llvm.experimental.constrained.*` and `llvm.fptrunc.round`.
//!
//! Code on a device can neither change its rounding mode nor observe exceptions. The dynamic mode
//! is therefore the default one, what a call says about exceptions has no effect, and most calls
//! become the plain operation:
//!
//! ```text
//! %r = call float @llvm.experimental.constrained.fadd.f32(
//!     float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict")
//!     =>
//! %r = fadd float %x, %y
//! ```
//!
//! A directed mode, such as `round.upward`, is supported for conversions to a float, for rounding
//! to an integer, and for `frem`, which is exact. On any other operation it is an error.

use llspv_ir::Predicate::{FOgt, FOlt, Sgt, Slt};
use llspv_ir::{
    BinaryOp, Builder, CastOp, Fault, Intrinsic as I, Result, Symbol, Type, Value, Wrapped,
};

use super::intrinsics::{apply, call_or_expand, check_float_types, with_math};
use super::{floats, integers};
use crate::Legality;
use crate::{IntrinsicCall, Rounding};

/// Expands a call of the function `name`. The name says which operation is constrained.
pub(super) fn expand(
    b: &mut Builder,
    legality: &Legality,
    name: Symbol,
    call: IntrinsicCall,
) -> Result<Value> {
    let count = call.args.iter().take_while(|&&arg| b.type_of(arg) != Type::METADATA).count();
    let args = &call.args[..count];
    // Only `llvm.fptrunc.round` has a name outside the constrained family.
    let operation =
        Wrapped::constrained(&b.module.symbols[name]).unwrap_or(Wrapped::Cast(CastOp::FpTrunc));
    let text = call.strings(b.module).next().unwrap_or_default();
    let is_default =
        !text.starts_with(b"round.") || matches!(text, b"round.tonearest" | b"round.dynamic");
    let mode = call.directed_rounding(b.module);
    let text = text.escape_ascii().to_string();
    Ok(match (operation, mode) {
        (Wrapped::FCmp, _) => b.compare(call.predicate(b.module, b"fcmp")?, args[0], args[1]),
        (Wrapped::Binary(op), _) if is_default || op == BinaryOp::FRem => {
            let value = b.binary(op, args[0], args[1]);
            with_math(b, value, call.math)
        }
        (Wrapped::Cast(op), _) if is_default => b.cast(op, args[0], call.ty),
        (Wrapped::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp | CastOp::FpTrunc)), Some(mode)) => {
            convert(b, op, args[0], call.ty, mode)
        }
        (Wrapped::Call(intrinsic), _) if is_default => {
            let plain = IntrinsicCall { intrinsic, args, ..call };
            check_float_types(b, legality, plain)?;
            call_or_expand(b, legality, plain)
        }
        (Wrapped::Call(I::Rint | I::NearbyInt), Some(mode)) => {
            round_to_integer(b, legality, args[0], mode)
        }
        (Wrapped::Call(I::LRint | I::LlRint), Some(mode)) => {
            let whole = round_to_integer(b, legality, args[0], mode);
            floats::whole_to_int(b, whole, call.ty)
        }
        _ => {
            let (target, name) = (legality.name, b.module.symbols.display(name));
            return Err(Fault::unsupported(format!(
                "{target} cannot compute `{name}` in the mode \"{text}\""
            )));
        }
    })
}

/// Rounds a float to a whole number in the direction `mode`. The result is still a float.
fn round_to_integer(b: &mut Builder, legality: &Legality, x: Value, mode: Rounding) -> Value {
    let intrinsic = match mode {
        Rounding::Up => I::Ceil,
        Rounding::Down => I::Floor,
        Rounding::TowardZero => I::Trunc,
    };
    apply(b, legality, intrinsic, &[x])
}

/// Converts `x` to the float type `ty`, rounding in the direction `mode`. It rounds to nearest,
/// converts back to see which way that went, and moves to the neighbouring float if it was the
/// wrong way.
pub(super) fn convert(b: &mut Builder, op: CastOp, x: Value, ty: Type, mode: Rounding) -> Value {
    let (from, nearest) = (b.type_of(x), b.cast(op, x, ty));
    let [rose, fell] = if op == CastOp::FpTrunc {
        let back = b.cast(CastOp::FpExt, nearest, from);
        [FOgt, FOlt].map(|predicate| b.compare(predicate, back, x))
    } else {
        let wide = b.int_like(b.lane_bits(from) + 2, from);
        let back = floats::to_int_saturating(b, true, nearest, wide);
        let exact = integers::extend(b, op == CastOp::SiToFp, x, wide);
        [Sgt, Slt].map(|predicate| b.compare(predicate, back, exact))
    };
    let negative = floats::sign_is_set(b, nearest);
    let (positive, never) = (b.not(negative), b.zero(b.type_of(negative)));
    let (outwards, inwards) = match mode {
        Rounding::Up => (b.and(fell, positive), b.and(fell, negative)),
        Rounding::Down => (b.and(rose, negative), b.and(rose, positive)),
        Rounding::TowardZero => (never, b.select(negative, fell, rose)),
    };
    floats::next_float(b, nearest, outwards, inwards)
}
