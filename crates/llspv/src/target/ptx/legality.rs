//! What the emitter of PTX takes as it is.

use llspv_ir::{AddressSpace, Body, Module};
use llspv_passes::{
    AddressSpaces, Feature, FloatAtomics, IntegerDot, IntrinsicCall, Legality, MemoryModel, Sizes,
    Workarounds,
};

use super::platform::Dialect;
use super::{Ptx, assembly, emit};
use crate::source::opencl::math;
use crate::space;

/// Returns the types and operations that may be left for a device and a dialect of IR.
pub(crate) fn legality(ptx: &Ptx) -> Legality {
    let (constant, generic) = match ptx.dialect {
        Dialect::Spir => (space::CONSTANT, space::GENERIC),
        Dialect::Nvvm => (AddressSpace(4), space::PRIVATE),
    };
    let (private, global, local) = (space::PRIVATE, space::GLOBAL, space::LOCAL);
    let any = usize::MAX / 2;
    Legality {
        name: "PTX",
        int_widths: 8 | 16 | 32 | 64,
        odd_int_widths: false,
        vector_lanes: &[2, 3, 4, 8, 16],
        any_vector_lanes: false,
        memory: MemoryModel::Physical,
        spaces: AddressSpaces { private, global, constant, local, generic },
        sizes: Sizes { operands: any, parameters: any, switch_cases: any, fields: any },
        has_intrinsic,
        keeps_intrinsic: |_, _, _| false,
        bfloat_casts: false,
        bfloat_bit_conversions: false,
        half_casts: true,
        bit_instructions: false,
        arithmetic_fences: false,
        integer_dot: IntegerDot::Never,
        float_atomics: FloatAtomics { add: true, add_half: ptx.device.has(70, 63), min_max: false },
        private_pointers_may_be_shared: true,
        convergence_tokens: false,
        zeroes_local_memory: false,
        printf_from_any_space: true,
        function_pointers: Feature::Present,
        dynamic_allocas: Feature::Present,
        generic_pointers: true,
        exports_linkonce_odr: false,
        recursion: true,
        max_errors: Feature::Absent { advice: None },
        rounds_division: true,
        cast_handle: Some(|b, value, ty| assembly::call(b, "mov.u64 $0, $1;", ty, &[value])),
        annotations: false,
        explicit_simd: false,
        masked_gathers: false,
        workarounds: Workarounds::empty(),
    }
}

/// Whether a call may outlast `expand-operations`. The emitter writes most such calls, and the
/// math library takes the others.
fn has_intrinsic(module: &Module, body: &Body, call: IntrinsicCall) -> bool {
    emit::writes_intrinsic(module, body, call) || math::is_in_library(module, body, call)
}
