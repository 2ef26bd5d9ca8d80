//! Finds the types that are, or contain, a pointer or a handle.
//!
//! Under logical addressing such a value is *opaque*: it has no bits, so code can neither keep it
//! in memory nor choose between two of them. Passes use this module to find such values inside
//! structs and arrays, and to take those apart.

use llspv_ir::{AddressSpace, Builder, EntitySet, Module, Result, Type, TypeData, Types};
use smallvec::SmallVec;

/// Whether a type stands for an object of the driver. Every `target(…)` type does, except padding.
pub fn is_handle(types: &Types, ty: Type) -> bool {
    matches!(types[ty], TypeData::Target(_)) && !types.is_padding(ty)
}

pub fn is_pointer_or_handle(types: &Types, ty: Type) -> bool {
    types.address_space(ty).is_some() || is_handle(types, ty)
}

/// Returns the types for which `is_sought` holds, and those that contain one at any depth.
pub fn types_holding(types: &Types, is_sought: impl Fn(Type) -> bool) -> EntitySet<Type> {
    let mut holders = EntitySet::new();
    for ty in types.keys() {
        if is_sought(ty) || types.parts(ty).any(|part| holders.contains(part)) {
            holders.insert(ty);
        }
    }
    holders
}

/// The types that are or contain a pointer or a handle. It knows only the types that the module had
/// when it was made.
pub struct Opaque(EntitySet<Type>);

/// A member of a type, at any depth.
pub struct Part {
    /// The indices that lead to the member, as in `extractvalue`.
    pub path: SmallVec<[u32; 4]>,
    pub offset: u64,
    pub ty: Type,
}

impl Opaque {
    pub fn of(module: &Module) -> Self {
        let types = &module.types;
        Self(types_holding(types, |ty| is_pointer_or_handle(types, ty)))
    }

    /// Does what [`Self::of`] does, but takes the pointers into one address space for plain values.
    pub fn except(module: &Module, space: AddressSpace) -> Self {
        let types = &module.types;
        let is_opaque =
            |ty| is_pointer_or_handle(types, ty) && types.address_space(ty) != Some(space);
        Self(types_holding(types, is_opaque))
    }

    /// Whether a type is or contains a pointer or a handle.
    #[inline]
    pub fn occurs_in(&self, ty: Type) -> bool {
        self.0.contains(ty)
    }

    /// Returns the outermost member of `ty`, or `ty` itself, that takes exactly the `size` bytes at
    /// `offset`, provided that it is or contains a pointer or a handle.
    pub fn member_at(
        &self,
        types: &Types,
        mut ty: Type,
        mut offset: u64,
        size: u64,
    ) -> Option<Type> {
        while self.occurs_in(ty) {
            if (offset, size) == (0, types.size(ty)) {
                return Some(ty);
            }
            let index = match types[ty] {
                TypeData::Array { element, .. } => offset.checked_div(types.size(element))?,
                _ => types
                    .field_offsets(ty)
                    .partition_point(|&start| start <= offset)
                    .checked_sub(1)? as u64,
            };
            let (member, start) = types.member_and_offset(ty, index)?;
            (ty, offset) = (member, offset - start);
        }
        None
    }

    /// Takes a type apart until each pointer and handle stands alone. Members without one stay
    /// whole, so `{ [4 x i32], { ptr, i8 } }` has the parts `[4 x i32]`, `ptr` and `i8`.
    pub fn parts(&self, b: &mut Builder, ty: Type) -> Result<Vec<Part>> {
        if !(self.occurs_in(ty) && b.module.types.is_aggregate(ty)) {
            return Ok(vec![Part { path: SmallVec::new(), offset: 0, ty }]);
        }
        let (count, mut parts) = (b.module.types.member_count(ty).unwrap_or(0), Vec::new());
        b.spend(count)?;
        for index in 0..count {
            let (member, start) =
                b.module.types.member_and_offset(ty, index).expect("it is counted");
            let inner = self.parts(b, member)?;
            b.spend(inner.len() as u64)?;
            for mut part in inner {
                part.path.insert(0, index as u32);
                parts.push(Part { offset: start + part.offset, ..part });
            }
        }
        Ok(parts)
    }
}
