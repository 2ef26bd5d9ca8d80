//! The address spaces of SPIR targets.

use llspv_ir::AddressSpace;

pub const PRIVATE: AddressSpace = AddressSpace(0);
pub const GLOBAL: AddressSpace = AddressSpace(1);
pub const CONSTANT: AddressSpace = AddressSpace(2);
pub const LOCAL: AddressSpace = AddressSpace(3);
pub const GENERIC: AddressSpace = AddressSpace(4);
pub const DEVICE: AddressSpace = AddressSpace(5);
pub const HOST: AddressSpace = AddressSpace(6);
pub const INPUT: AddressSpace = AddressSpace(7);
pub const CODE: AddressSpace = AddressSpace(9);

// Those of shaders. Their images and samplers are in `CONSTANT`.
pub const SHADER_PRIVATE: AddressSpace = AddressSpace(10);
pub const STORAGE_BUFFER: AddressSpace = AddressSpace(11);
pub const UNIFORM: AddressSpace = AddressSpace(12);
pub const PUSH_CONSTANT: AddressSpace = AddressSpace(13);
/// No input has this one: LLVM points to texels as it does into buffers.
pub const TEXEL: AddressSpace = AddressSpace(14);

/// Global memory that is known to be the device's or the host's is just global memory.
#[inline]
pub fn canonical(space: AddressSpace) -> AddressSpace {
    if matches!(space, DEVICE | HOST) { GLOBAL } else { space }
}
