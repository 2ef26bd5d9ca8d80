//! What every SPIR-V target accepts. Kernels and shaders each start from this value, and add to it.

use llspv_passes::{
    AddressSpaces, Feature, FloatAtomics, IntegerDot, Legality, MemoryModel, Sizes, Workarounds,
};
use llspv_spirv::Limit;

use super::direct;
use crate::space;

/// SPIR-V 1.0 with no extension.
pub(crate) const CORE: Legality = Legality {
    name: "SPIR-V",
    int_widths: 8 | 16 | 32 | 64,
    odd_int_widths: false,
    vector_lanes: &[2, 3, 4],
    any_vector_lanes: false,
    memory: MemoryModel::Physical,
    spaces: AddressSpaces {
        private: space::PRIVATE,
        global: space::GLOBAL,
        constant: space::CONSTANT,
        local: space::LOCAL,
        generic: space::GENERIC,
    },
    sizes: Sizes {
        // Three words of an instruction are its opcode, its type and its result.
        operands: Limit::INSTRUCTION_WORDS.maximum as usize - 3,
        parameters: Limit::PARAMETERS.maximum as usize,
        switch_cases: Limit::SWITCH_CASES.maximum as usize,
        fields: Limit::STRUCT_MEMBERS.maximum as usize,
    },
    has_intrinsic: direct::has_form,
    keeps_intrinsic: |_, _, _| false,
    bfloat_casts: false,
    bfloat_bit_conversions: false,
    half_casts: true,
    bit_instructions: false,
    arithmetic_fences: false,
    integer_dot: IntegerDot::Never,
    float_atomics: FloatAtomics { add: false, add_half: false, min_max: false },
    private_pointers_may_be_shared: false,
    convergence_tokens: false,
    zeroes_local_memory: false,
    printf_from_any_space: false,
    function_pointers: Feature::Absent { advice: None },
    dynamic_allocas: Feature::Absent { advice: None },
    generic_pointers: false,
    exports_linkonce_odr: false,
    recursion: false,
    max_errors: Feature::Absent { advice: None },
    rounds_division: false,
    cast_handle: None,
    annotations: false,
    explicit_simd: false,
    masked_gathers: false,
    workarounds: Workarounds::empty(),
};
