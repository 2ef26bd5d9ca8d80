//! The numbers that LLVM's SPIR and SPIR-V targets give to address spaces.

use llspv_ir::AddressSpace;

pub const PRIVATE: AddressSpace = AddressSpace(0);
pub const GLOBAL: AddressSpace = AddressSpace(1);
pub const CONSTANT: AddressSpace = AddressSpace(2);
pub const LOCAL: AddressSpace = AddressSpace(3);
pub const GENERIC: AddressSpace = AddressSpace(4);
/// Global memory that is known to be the device's.
pub const DEVICE: AddressSpace = AddressSpace(5);
/// Global memory that is known to be the host's.
pub const HOST: AddressSpace = AddressSpace(6);
/// The space of built-in variables, such as a work item's id.
pub const INPUT: AddressSpace = AddressSpace(7);
/// The space of functions, with `SPV_INTEL_function_pointers`.
pub const CODE: AddressSpace = AddressSpace(9);

// The following spaces are those of shaders, whose images and samplers are in `CONSTANT`. Explicit SIMD
// code uses the first too, for its variables of one thread.
pub const SHADER_PRIVATE: AddressSpace = AddressSpace(10);
pub const STORAGE_BUFFER: AddressSpace = AddressSpace(11);
pub const UNIFORM: AddressSpace = AddressSpace(12);
pub const PUSH_CONSTANT: AddressSpace = AddressSpace(13);
/// The space of pointers to an image's texels. It is llspv's own: the input points to texels as it
/// points into buffers.
pub const TEXEL: AddressSpace = AddressSpace(14);
/// The space of pointers that are made from a device address, which SPIR-V calls `PhysicalStorageBuffer`.
/// It is llspv's own too, and takes the place of a kernel's global and constant memory on Vulkan.
pub const DEVICE_ADDRESS: AddressSpace = AddressSpace(15);

/// Returns `GLOBAL` for `DEVICE` and `HOST`, which are treated alike, and any other space as it is.
#[inline]
pub fn canonical(space: AddressSpace) -> AddressSpace {
    if matches!(space, DEVICE | HOST) { GLOBAL } else { space }
}
