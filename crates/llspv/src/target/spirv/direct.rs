//! The calls of intrinsics that SPIR-V can express directly, and the instruction for each.
//!
//! The passes and the emitter read this one table, so they cannot disagree. Legalisation leaves a
//! call alone if it [`has_form`], and expands all others. The emitter writes the call's [`form`],
//! such as the extended instruction `sqrt` for `llvm.sqrt.f32`.

use llspv_ir::{Body, FastMath, Intrinsic, Module, Type, Value};
use llspv_passes::expand::is_never_zero;
use llspv_passes::{IntrinsicCall, Rounding};
use llspv_spirv::{FPRoundingMode, Op, OpenClStd};

use crate::target::common::is_number;

/// How the call of an intrinsic is written.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// The call is dropped, as `llvm.lifetime.start` is.
    Nothing,
    /// An instruction that takes this many of the arguments, if the module can carry the hint.
    /// Otherwise the call's result, if it has one, is its first argument.
    Hint(Op, usize),
    /// An instruction of `OpenCL.std` that takes this many of the arguments.
    Std(OpenClStd, usize),
    /// Two instructions of `OpenCL.std` on the argument, whose results are joined in a struct.
    Pair([OpenClStd; 2]),
    /// `rotate` of the first argument by the third.
    Rotate,
    /// The first argument shifted up by this many bits, joined with the highest bits of the second.
    /// Hash functions have thousands of such funnel shifts, and little else that needs a pass.
    Funnel(u64),
    /// `OpCopyMemorySized`.
    Copy,
    /// An instruction of an extension, which takes all the arguments. [`has_form`] is false for it:
    /// such a call stays only if the target's `Legality` says that it has the extension.
    Extension(Op),
    /// A conversion with a rounding mode.
    Rounded(Op, FPRoundingMode),
}

/// Whether a call has a direct form, and SPIR-V has its types.
pub(crate) fn has_form(module: &Module, body: &Body, call: IntrinsicCall) -> bool {
    let types = &module.types;
    let type_of = |&arg: &Value| body.type_of(&module.constants, arg);
    let numbers = |count| call.args[..count].iter().all(|arg| is_number(types, type_of(arg)));
    let Some(form) = form(module, call) else { return false };
    match form {
        Form::Nothing => call.args.iter().map(type_of).all(|ty| {
            is_number(types, ty) || ty == Type::METADATA || types.address_space(ty).is_some()
        }),
        Form::Hint(..) => numbers(1) || type_of(&call.args[0]) == Type::I1,
        Form::Std(OpenClStd::ldexp, _) => {
            numbers(1) && types.scalar(type_of(&call.args[1])) == Type::I32
        }
        Form::Std(..) | Form::Pair(_) | Form::Rotate | Form::Funnel(_) => numbers(1),
        Form::Extension(_) => false,
        Form::Copy => is_number(types, type_of(&call.args[2])),
        Form::Rounded(..) => numbers(1) && is_number(types, call.ty),
    }
}

/// Returns the form of a call, without checking that SPIR-V has its types.
pub(crate) fn form(module: &Module, call: IntrinsicCall) -> Option<Form> {
    use {Form::Std, Intrinsic as I, OpenClStd as S};
    let plain_zeros = call.math.contains(FastMath::NSZ);
    let plain_numbers = plain_zeros && call.math.contains(FastMath::NNAN);
    let has_no_tie = || call.args.iter().any(|&arg| is_never_zero(module, arg));
    let rounded = |op| Some(Form::Rounded(op, rounding_mode(call.directed_rounding(module)?)));
    Some(match call.intrinsic {
        I::Acos => Std(S::acos, 1),
        I::Asin => Std(S::asin, 1),
        I::Atan => Std(S::atan, 1),
        I::Atan2 => Std(S::atan2, 2),
        I::Ceil => Std(S::ceil, 1),
        I::CopySign => Std(S::copysign, 2),
        I::Cos => Std(S::cos, 1),
        I::Cosh => Std(S::cosh, 1),
        I::Exp => Std(S::exp, 1),
        I::Exp10 => Std(S::exp10, 1),
        I::Exp2 => Std(S::exp2, 1),
        I::FAbs => Std(S::fabs, 1),
        I::Floor => Std(S::floor, 1),
        I::Fma => Std(S::fma, 3),
        I::FMulAdd => Std(S::mad, 3),
        I::Ldexp => Std(S::ldexp, 2),
        I::Log => Std(S::log, 1),
        I::Log10 => Std(S::log10, 1),
        I::Log2 => Std(S::log2, 1),
        // `fmax` and `fmin` may return either of two zeros, where LLVM orders -0 below +0.
        I::MaxNum if plain_zeros || has_no_tie() => Std(S::fmax, 2),
        I::MinNum if plain_zeros || has_no_tie() => Std(S::fmin, 2),
        I::MaximumNum if plain_zeros => Std(S::fmax, 2),
        I::MinimumNum if plain_zeros => Std(S::fmin, 2),
        I::Maximum if plain_numbers => Std(S::fmax, 2),
        I::Minimum if plain_numbers => Std(S::fmin, 2),
        I::NearbyInt | I::Rint | I::RoundEven => Std(S::rint, 1),
        I::Pow => Std(S::pow, 2),
        I::Round => Std(S::round, 1),
        I::Sin => Std(S::sin, 1),
        I::SinCos => Form::Pair([S::sin, S::cos]),
        I::SinCosPi => Form::Pair([S::sinpi, S::cospi]),
        I::Sinh => Std(S::sinh, 1),
        I::Sqrt => Std(S::sqrt, 1),
        I::Tan => Std(S::tan, 1),
        I::Tanh => Std(S::tanh, 1),
        I::Trunc => Std(S::trunc, 1),
        I::ConstrainedSiToFp => rounded(Op::ConvertSToF)?,
        I::ConstrainedUiToFp => rounded(Op::ConvertUToF)?,
        I::ConstrainedFpTrunc | I::FpTruncRound => rounded(Op::FConvert)?,

        I::Abs => Std(S::s_abs, 1),
        I::SMax => Std(S::s_max, 2),
        I::SMin => Std(S::s_min, 2),
        I::UMax => Std(S::u_max, 2),
        I::UMin => Std(S::u_min, 2),
        I::SAddSat => Std(S::s_add_sat, 2),
        I::SSubSat => Std(S::s_sub_sat, 2),
        I::UAddSat => Std(S::u_add_sat, 2),
        I::USubSat => Std(S::u_sub_sat, 2),
        I::Ctlz => Std(S::clz, 1),
        I::Cttz => Std(S::ctz, 1),
        I::CtPop => Std(S::popcount, 1),
        I::Fshl if call.args[0] == call.args[1] => Form::Rotate,
        I::Fshl | I::Fshr => {
            let (amount, width) =
                (module.constants.bits(call.args[2])?, module.types.bits(call.ty));
            let amount = Some(amount % width).filter(|&amount| amount != 0)?;
            Form::Funnel(if call.intrinsic == I::Fshl { amount } else { width - amount })
        }

        // SPIR-V forbids a constant size of zero.
        I::MemCpy | I::MemCpyInline if is_empty_length(module, call.args[2]) => Form::Nothing,
        I::MemCpy | I::MemCpyInline => Form::Copy,

        I::BitReverse => Form::Extension(Op::BitReverse),
        I::ArithmeticFence => Form::Extension(Op::ArithmeticFenceEXT),
        I::StackSave => Form::Extension(Op::SaveMemoryINTEL),
        I::StackRestore => Form::Extension(Op::RestoreMemoryINTEL),

        I::Assume => Form::Hint(Op::AssumeTrueKHR, 1),
        I::Expect | I::ExpectWithProbability => Form::Hint(Op::ExpectKHR, 2),
        I::LifetimeStart | I::LifetimeEnd | I::NoAliasScopeDecl | I::Prefetch => Form::Nothing,
        I::Debug | I::DebugTrap | I::DoNothing | I::SideEffect | I::FakeUse => Form::Nothing,
        _ => return None,
    })
}

fn rounding_mode(rounding: Rounding) -> FPRoundingMode {
    match rounding {
        Rounding::TowardZero => FPRoundingMode::RTZ,
        Rounding::Up => FPRoundingMode::RTP,
        Rounding::Down => FPRoundingMode::RTN,
    }
}

fn is_empty_length(module: &Module, length: Value) -> bool {
    let constants = &module.constants;
    length
        .constant()
        .is_some_and(|length| constants.is_zero(length) || constants.is_undefined(length))
}
