//! What an OpenCL driver accepts: core SPIR-V, and whatever the allowed extensions add.

use llspv_ir::{Intrinsic, Module};
use llspv_passes::{Feature, FloatAtomics, IntegerDot, IntrinsicCall, Legality, Workarounds};
use llspv_spirv::{Capability, Extension as E, OpenClStd, Target, Version};

use crate::source::sycl;
use crate::target::common::is_number;
use crate::target::spirv::direct::{self, Form};
use crate::target::spirv::legality::CORE;

/// Returns the types and operations that kernels may have, and the driver bugs to work around.
pub(crate) fn legality(target: &Target) -> Legality {
    let has = |extension| target.extensions.contains(extension);
    let feature = |extension, advice| {
        if has(extension) { Feature::Present } else { Feature::Absent { advice: Some(advice) } }
    };
    let float_add = has(E::SPV_EXT_shader_atomic_float_add);
    Legality {
        odd_int_widths: has(E::SPV_INTEL_arbitrary_precision_integers),
        vector_lanes: &[2, 3, 4, 8, 16],
        has_intrinsic: if has(E::SPV_INTEL_vector_compute) {
            |module, body, call| {
                (CORE.has_intrinsic)(module, body, call) || is_simd_math(module, call)
            }
        } else {
            CORE.has_intrinsic
        },
        keeps_intrinsic: if has(E::SPV_KHR_bit_instructions) {
            |types, intrinsic, ty| intrinsic == Intrinsic::BitReverse && is_number(types, ty)
        } else {
            CORE.keeps_intrinsic
        },
        bfloat_casts: has(E::SPV_KHR_bfloat16),
        bfloat_bit_conversions: has(E::SPV_INTEL_bfloat16_conversion),
        bit_instructions: has(E::SPV_KHR_bit_instructions),
        arithmetic_fences: has(E::SPV_EXT_arithmetic_fence),
        integer_dot: integer_dot(target),
        float_atomics: FloatAtomics {
            add: float_add,
            add_half: float_add && has(E::SPV_EXT_shader_atomic_float16_add),
            min_max: has(E::SPV_EXT_shader_atomic_float_min_max),
        },
        printf_from_any_space: has(E::SPV_EXT_relaxed_printf_string_address_space),
        function_pointers: feature(
            E::SPV_INTEL_function_pointers,
            "`--spirv-ext=+SPV_INTEL_function_pointers` exports the list, for a driver that runs it",
        ),
        dynamic_allocas: feature(
            E::SPV_INTEL_variable_length_array,
            "`--spirv-ext=+SPV_INTEL_variable_length_array` allows OpVariableLengthArrayINTEL",
        ),
        generic_pointers: has_generic_pointers(target),
        exports_linkonce_odr: has(E::SPV_KHR_linkonce_odr),
        recursion: target.environment.is_none(),
        max_errors: feature(
            E::SPV_INTEL_fp_max_error,
            "`--spirv-ext=+SPV_INTEL_fp_max_error` passes the request on",
        ),
        annotations: target.named_version() >= Version::V1_4,
        explicit_simd: has(E::SPV_INTEL_vector_compute),
        masked_gathers: has(E::SPV_INTEL_masked_gather_scatter),
        workarounds: Workarounds::ODD_WIDTH_VECTORS_AND_SWITCHES
            | Workarounds::AGGREGATE_PHIS
            | Workarounds::AGGREGATE_CALLS
            | Workarounds::INCLUSIVE_LOOP_BOUNDS
            | Workarounds::NOINLINE_OF_OPTNONE
            | Workarounds::LOCAL_VARIABLES_IN_CALLEES
            | Workarounds::VECTORIZED_TRAMPOLINES
            | Workarounds::UNREACHABLE_INSTRUCTION
            | Workarounds::CONSTANT_SAMPLERS_IN_PHIS
            | Workarounds::FREM_INSTRUCTION,
        ..CORE
    }
}

/// Whether a call is one instruction of `OpenCL.std` in explicit SIMD code, where that takes a
/// vector of any length.
fn is_simd_math(module: &Module, call: IntrinsicCall) -> bool {
    let types = &module.types;
    is_number(types, types.scalar(call.ty))
        && matches!(direct::form(module, call), Some(Form::Std(it, _)) if it != OpenClStd::ldexp)
        && sycl::is_explicit_simd(module)
}

fn has_generic_pointers(target: &Target) -> bool {
    let has = |capabilities: &[Capability]| capabilities.contains(&Capability::GenericPointer);
    !has(&target.avoided_capabilities)
        && target.environment.is_none_or(|it| it.capabilities.iter().any(|group| has(group)))
}

/// Returns when integer dot products may use SPIR-V's instructions. Those came with version 1.6,
/// and earlier versions have them as an extension.
fn integer_dot(target: &Target) -> IntegerDot {
    if target.named_version() >= Version::V1_6
        || target.extensions.contains(E::SPV_KHR_integer_dot_product)
    {
        IntegerDot::Always
    } else if target.max_version >= Version::V1_6 {
        IntegerDot::OnRequest
    } else {
        IntegerDot::Never
    }
}
