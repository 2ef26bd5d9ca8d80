//! Math, integer, common, geometric and relational functions, conversions and shuffles.

use llspv_spirv::Op;

use super::{CONST, EFFECTS, Entry, Group, Lowering, Traits, named};

const ROUNDED: Traits = CONST.union(Traits::LANES).union(Traits::ROUNDING);
const SATURATED: Traits = ROUNDED.union(Traits::SATURATION);

macro_rules! convert {
    ($traits:ident, $to:literal) => {
        Group(
            $traits,
            concat!($to, "<n>(T<n>)"),
            &[named(concat!("convert_", $to), Lowering::Convert)],
        )
    };
}

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    // Math and common functions.
    Group(CONST, "T<n>(T<n>) for floats", extended![
        acos, acosh, acospi, asin, asinh, asinpi, atan, atanh, atanpi, cbrt, ceil, cos, cosh, cospi,
        degrees, erf, erfc, exp, exp2, exp10, expm1, fabs, floor, lgamma, log, log2, log10, log1p,
        logb, radians, rint, round, rsqrt, sign, sin, sinh, sinpi, sqrt, tan, tanh, tanpi, tgamma,
        trunc,
    ]),
    Group(CONST, "T<n>(T<n>, T<n>) for floats", extended![
        atan2, atan2pi, copysign, fdim, fmod, hypot, maxmag, minmag, nextafter, pow, powr, remainder,
    ]),
    Group(CONST, "T<n>(T<n>, T<n>) | T<n>(T<n>, T) for floats", extended![
        fmax, fmin, max = fmax_common, min = fmin_common,
    ]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) for floats", extended![fma, mad]),
    Group(CONST, "T<n>(T<n>, int<n>) for floats", extended![pown, rootn]),
    Group(CONST, "T<n>(T<n>, int<n>) | T<n>(T<n>, int) for floats", extended![ldexp]),
    Group(CONST, "int<n>(T<n>) for floats", extended![ilogb]),
    Group(CONST, "T<n>(U<n>) for floats", extended![nan]),
    Group(EFFECTS, "T<n>(T<n>, T<n>*) for floats", extended![fract, modf, sincos]),
    Group(EFFECTS, "T<n>(T<n>, int<n>*) for floats", extended![frexp, lgamma_r]),
    Group(EFFECTS, "T<n>(T<n>, T<n>, int<n>*) for floats", extended![remquo]),
    Group(CONST, "T<n>(T<n>) for float", extended![
        half_cos, half_exp, half_exp2, half_exp10, half_log, half_log2, half_log10, half_recip,
        half_rsqrt, half_sin, half_sqrt, half_tan,
        native_cos, native_exp, native_exp2, native_exp10, native_log, native_log2, native_log10,
        native_recip, native_rsqrt, native_sin, native_sqrt, native_tan,
    ]),
    Group(CONST, "T<n>(T<n>, T<n>) for float", extended![
        half_divide, half_powr, native_divide, native_powr,
    ]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) | T<n>(T<n>, T, T) for floats", extended![clamp = fclamp]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) | T<n>(T<n>, T<n>, T) for floats", extended![mix]),
    Group(CONST, "T<n>(T<n>, T<n>) | T<n>(T, T<n>) for floats", extended![step]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) | T<n>(T, T, T<n>) for floats", extended![smoothstep]),

    // Integer functions.
    Group(CONST, "U<n>(T<n>) for signed", extended![abs = s_abs]),
    Group(CONST, "U<n>(T<n>) for unsigned", extended![abs = u_abs]),
    Group(CONST, "U<n>(T<n>, T<n>) for signed", extended![abs_diff = s_abs_diff]),
    Group(CONST, "U<n>(T<n>, T<n>) for unsigned", extended![abs_diff = u_abs_diff]),
    Group(CONST, "T<n>(T<n>) for integers", extended![clz, ctz, popcount]),
    Group(CONST, "T<n>(T<n>, T<n>) for integers", extended![rotate]),
    Group(CONST, "T<n>(T<n>, T<n>) for signed", extended![
        add_sat = s_add_sat, sub_sat = s_sub_sat, hadd = s_hadd, rhadd = s_rhadd, mul_hi = s_mul_hi,
    ]),
    Group(CONST, "T<n>(T<n>, T<n>) for unsigned", extended![
        add_sat = u_add_sat, sub_sat = u_sub_sat, hadd = u_hadd, rhadd = u_rhadd, mul_hi = u_mul_hi,
    ]),
    Group(CONST, "T<n>(T<n>, T<n>) | T<n>(T<n>, T) for signed", extended![max = s_max, min = s_min]),
    Group(CONST, "T<n>(T<n>, T<n>) | T<n>(T<n>, T) for unsigned", extended![max = u_max, min = u_min]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) | T<n>(T<n>, T, T) for signed", extended![clamp = s_clamp]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) | T<n>(T<n>, T, T) for unsigned", extended![clamp = u_clamp]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) for signed", extended![mad_hi = s_mad_hi, mad_sat = s_mad_sat]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) for unsigned", extended![mad_hi = u_mad_hi, mad_sat = u_mad_sat]),
    Group(CONST, "T<n>(T<n>, T<n>) for int", extended![mul24 = s_mul24]),
    Group(CONST, "T<n>(T<n>, T<n>) for uint", extended![mul24 = u_mul24]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) for int", extended![mad24 = s_mad24]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>) for uint", extended![mad24 = u_mad24]),
    Group(CONST, "W<n>(T<n>, U<n>) for char short int", extended![upsample = s_upsample]),
    Group(CONST, "W<n>(T<n>, U<n>) for uchar ushort uint", extended![upsample = u_upsample]),

    // cl_khr_extended_bit_ops.
    Group(CONST, "T<n>(T<n>) for integers", plain![bit_reverse = BitReverse]),
    Group(CONST, "T<n>(T<n>, T<n>, uint, uint) for integers", plain![bitfield_insert = BitFieldInsert]),
    Group(CONST, "I<n>(T<n>, uint, uint) for integers", plain![bitfield_extract_signed = BitFieldSExtract]),
    Group(CONST, "U<n>(T<n>, uint, uint) for integers", plain![bitfield_extract_unsigned = BitFieldUExtract]),

    // Geometric functions.
    Group(CONST, "T<n>(T<n>, T<n>) for floats 3 4", extended![cross]),
    Group(CONST, "T(T, T) for floats", plain![dot = FMul]),
    Group(CONST, "T(T<n>, T<n>) for floats 2 3 4", plain![dot = Dot]),
    Group(CONST, "T(T<n>) for floats 1 2 3 4", extended![length, fast_length]),
    Group(CONST, "T(T<n>, T<n>) for floats 1 2 3 4", extended![distance, fast_distance]),
    Group(CONST, "T<n>(T<n>) for floats 1 2 3 4", extended![normalize, fast_normalize]),

    // cl_khr_integer_dot_product. SPIR-V has no instruction for unsigned times signed.
    Group(CONST, "uint(uchar<4>, uchar<4>)", &[dot("dot", Op::UDot)]),
    Group(CONST, "int(char<4>, char<4>)", &[dot("dot", Op::SDot)]),
    Group(CONST, "int(char<4>, uchar<4>)", &[dot("dot", Op::SUDot)]),
    Group(CONST, "int(uchar<4>, char<4>)", &[swapped_dot("dot", Op::SUDot)]),
    Group(CONST, "uint(uchar<4>, uchar<4>, uint)", &[dot("dot_acc_sat", Op::UDotAccSat)]),
    Group(CONST, "int(char<4>, char<4>, int)", &[dot("dot_acc_sat", Op::SDotAccSat)]),
    Group(CONST, "int(char<4>, uchar<4>, int)", &[dot("dot_acc_sat", Op::SUDotAccSat)]),
    Group(CONST, "int(uchar<4>, char<4>, int)", &[swapped_dot("dot_acc_sat", Op::SUDotAccSat)]),
    Group(CONST, "uint(uint, uint)", &[dot("dot_4x8packed_uu_uint", Op::UDot)]),
    Group(CONST, "int(uint, uint)", &[
        dot("dot_4x8packed_ss_int", Op::SDot),
        dot("dot_4x8packed_su_int", Op::SUDot),
        swapped_dot("dot_4x8packed_us_int", Op::SUDot),
    ]),
    Group(CONST, "uint(uint, uint, uint)", &[dot("dot_acc_sat_4x8packed_uu_uint", Op::UDotAccSat)]),
    Group(CONST, "int(uint, uint, int)", &[
        dot("dot_acc_sat_4x8packed_ss_int", Op::SDotAccSat),
        dot("dot_acc_sat_4x8packed_su_int", Op::SUDotAccSat),
        swapped_dot("dot_acc_sat_4x8packed_us_int", Op::SUDotAccSat),
    ]),

    // Relational functions.
    Group(CONST, "truth<n>(T<n>) for floats", plain![
        isfinite = IsFinite, isinf = IsInf, isnan = IsNan, isnormal = IsNormal, signbit = SignBitSet,
    ]),
    Group(CONST, "truth<n>(T<n>, T<n>) for floats", plain![
        isequal = FOrdEqual, isnotequal = FUnordNotEqual, islessgreater = FOrdNotEqual,
        isgreater = FOrdGreaterThan, isgreaterequal = FOrdGreaterThanEqual,
        isless = FOrdLessThan, islessequal = FOrdLessThanEqual,
        isordered = Ordered, isunordered = Unordered,
    ]),
    Group(CONST, "truth(T<n>) for signed", &[
        named("any", Lowering::SignBits(Op::Any)),
        named("all", Lowering::SignBits(Op::All)),
    ]),
    Group(CONST, "T<n>(T<n>, T<n>, T<n>)", extended![bitselect]),
    Group(CONST, "T<n>(T<n>, T<n>, IU<n>)", extended![select]),

    // Shuffles and conversions.
    Group(CONST, "T<n>(T<m>, U<n>) for 2 4 8 16", extended![shuffle]),
    Group(CONST, "T<n>(T<m>, T<m>, U<n>) for 2 4 8 16", extended![shuffle2]),
    convert!(SATURATED, "char"), convert!(SATURATED, "uchar"),
    convert!(SATURATED, "short"), convert!(SATURATED, "ushort"),
    convert!(SATURATED, "int"), convert!(SATURATED, "uint"),
    convert!(SATURATED, "long"), convert!(SATURATED, "ulong"),
    convert!(ROUNDED, "half"), convert!(ROUNDED, "float"), convert!(ROUNDED, "double"),
];

const fn dot(name: &'static str, op: Op) -> Entry {
    named(name, Lowering::IntegerDot { op, swapped: false })
}

const fn swapped_dot(name: &'static str, op: Op) -> Entry {
    named(name, Lowering::IntegerDot { op, swapped: true })
}
