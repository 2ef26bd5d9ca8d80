//! What LLVM knows of the target types `target("spirv.…")`, and what stood for them before.

use llspv_ir::{AddressSpace, Module, Type, TypeData};

use super::Release;

/// The facts about one target type.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    /// The first release that can express the type.
    pub first: u32,
    /// The address space of the pointer that clang for `spir64` has in its place before LLVM 17.
    pub space: AddressSpace,
    /// Whether it has a `zeroinitializer`.
    pub has_zero: bool,
    /// Whether memory can hold it, and whether an `alloca` can.
    pub is_sized: bool,
    pub can_be_local: bool,
}

impl Handle {
    /// Returns the facts about a type, or `None` if it is not one of SPIR-V's target types.
    pub fn of(module: &Module, ty: Type) -> Option<Self> {
        let TypeData::Target(target) = &module.types[ty] else { return None };
        let global = Self {
            first: Release::OLDEST.0,
            space: AddressSpace(1),
            has_zero: true,
            is_sized: true,
            can_be_local: true,
        };
        let private = Self { space: AddressSpace(0), ..global };
        let counts = (target.types.len(), target.numbers.len());
        Some(match module.symbols[target.name].strip_prefix(b"spirv.")? {
            b"Event" | b"DeviceEvent" | b"Queue" | b"ReserveId" => private,
            name if name.starts_with(b"Avc") => private,
            b"Sampler" => Self { space: AddressSpace(2), ..global },
            b"Image" => Self { has_zero: false, ..global },
            b"SignedImage" => Self { first: 21, has_zero: false, ..global },
            b"VulkanBuffer" | b"Layout" => Self { first: 21, ..global },
            b"Type" if counts.1 == 3 => Self { first: 21, ..global },
            b"Padding" if counts == (0, 1) => {
                Self { first: 22, has_zero: false, can_be_local: false, ..global }
            }
            b"Type" | b"Padding" => return None,
            b"IntegralConstant" | b"Literal" => {
                Self { first: 21, has_zero: false, is_sized: false, can_be_local: false, ..global }
            }
            _ => global,
        })
    }
}

#[inline]
pub(super) fn is_handle(module: &Module, ty: Type) -> bool {
    matches!(module.types[ty], TypeData::Target(_))
}
