//! Describes what a Vulkan driver accepts, as far as the shared passes need to know.

use llspv_ir::{Intrinsic as I, Type, Types};
use llspv_passes::{IntegerDot, Legality, MemoryModel, Workarounds};
use llspv_spirv::{Target, Version};

use crate::target::common::is_number;
use crate::target::spirv::legality::CORE;

/// The most lanes that a vector can have in a shader.
pub(super) const MOST_LANES: u32 = 4;

pub(crate) fn legality(target: &Target) -> Legality {
    // Only Vulkan 1.3 takes this version.
    let is_vulkan_1_3 = target.max_version >= Version::V1_6;
    Legality {
        memory: MemoryModel::Logical,
        keeps_intrinsic,
        bit_instructions: true,
        integer_dot: if is_vulkan_1_3 { IntegerDot::Always } else { IntegerDot::Never },
        // HLSL casts every pointer to the private address space, whatever it points to.
        private_pointers_may_be_shared: true,
        convergence_tokens: true,
        zeroes_local_memory: is_vulkan_1_3,
        workarounds: Workarounds::AGGREGATE_PHIS | Workarounds::EMPTY_STRUCT_CALLS,
        ..CORE
    }
}

/// Whether the shared passes must leave an intrinsic alone that they would otherwise expand. Copies
/// and fills are left to logical addressing, which knows the types of the variables.
fn keeps_intrinsic(types: &Types, intrinsic: I, ty: Type) -> bool {
    match intrinsic {
        I::BitReverse => is_number(types, ty),
        I::MemCpy | I::MemCpyInline | I::MemMove | I::MemSet | I::MemSetInline => true,
        _ => false,
    }
}
