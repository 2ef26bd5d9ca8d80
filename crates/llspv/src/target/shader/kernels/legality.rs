//! Describes what the passes for kernels on Vulkan may leave for those for shaders.

use llspv_ir::{Body, Intrinsic, Module};
use llspv_passes::{Feature, IntegerDot, IntrinsicCall, Legality, Workarounds};

use super::instructions::cast_handle;
use crate::source::opencl::math;
use crate::target::common::is_number;
use crate::target::spirv::direct::{self, Form};
use crate::target::spirv::legality::CORE;

/// Returns the types and operations that may stay. Memory is physical until `flatten-pointers` says
/// otherwise.
pub(crate) fn legality() -> Legality {
    Legality {
        name: "Vulkan",
        has_intrinsic,
        keeps_intrinsic: |types, intrinsic, ty| {
            intrinsic == Intrinsic::BitReverse && is_number(types, ty)
        },
        half_casts: false,
        integer_dot: IntegerDot::Never,
        private_pointers_may_be_shared: true,
        printf_from_any_space: true,
        generic_pointers: true,
        dynamic_allocas: Feature::Absent { advice: None },
        // Recursion is kept, so that it can be reported. Only the cycles that calls through pointers seem to
        // close are removed.
        recursion: true,
        cast_handle: Some(cast_handle),
        workarounds: Workarounds::AGGREGATE_PHIS
            | Workarounds::EMPTY_STRUCT_CALLS
            | Workarounds::UNMARKED_CONVERSIONS,
        ..CORE
    }
}

/// Whether a call may outlast `expand-operations`. No such call has a pointer.
fn has_intrinsic(module: &Module, body: &Body, call: IntrinsicCall) -> bool {
    let is_arithmetic =
        matches!(direct::form(module, call), Some(Form::Std(..) | Form::Rotate | Form::Funnel(_)));
    (is_arithmetic && direct::has_form(module, body, call))
        || math::is_in_library(module, body, call)
}
