//! The types that a shader can neither keep in memory nor choose between: pointers and handles.

use llspv_ir::{Builder, EntitySet, Module, Result, Type, TypeData, Types};
use smallvec::SmallVec;

pub(super) fn is_handle(types: &Types, ty: Type) -> bool {
    matches!(types[ty], TypeData::Target(_)) && !types.is_padding(ty)
}

/// The types, of those that the module had, that are a pointer or a handle or have one inside.
pub(super) struct Opaque(EntitySet<Type>);

/// The indices that lead to a member, and its offset.
pub(super) type Part = (SmallVec<[u32; 4]>, u64);

impl Opaque {
    pub fn of(module: &Module) -> Self {
        let (types, mut set) = (&module.types, EntitySet::new());
        for ty in types.handles() {
            let is_opaque = is_handle(types, ty) || types.address_space(ty).is_some();
            if is_opaque || types.parts(ty).any(|part| set.contains(part)) {
                set.insert(ty);
            }
        }
        Self(set)
    }

    #[inline]
    pub fn occurs_in(&self, ty: Type) -> bool {
        self.0.contains(ty)
    }

    /// Takes a type apart until each pointer and handle stands alone.
    pub fn parts(&self, b: &mut Builder, ty: Type) -> Result<Vec<Part>> {
        if !(self.occurs_in(ty) && b.module.types.is_aggregate(ty)) {
            return Ok(vec![Part::default()]);
        }
        let (count, mut parts) = (b.module.types.member_count(ty).unwrap_or(0), Vec::new());
        b.spend(count)?;
        for index in 0..count {
            let (member, start) = b.module.types.locate(ty, index).expect("it is counted");
            for (mut path, offset) in self.parts(b, member)? {
                path.insert(0, index as u32);
                parts.push((path, start + offset));
            }
        }
        Ok(parts)
    }
}
