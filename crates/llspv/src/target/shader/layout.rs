//! The type that SPIR-V's memory holds in place of an IR type. Whatever it keeps is at the same offset.

use llspv_ir::{Module, Symbol, Type, TypeData, Types};
use rustc_hash::FxHashMap;

use super::MOST_LANES;
use llspv_passes::opaque::is_handle;

/// The offset and the type of each field of a struct that is not padding.
pub(super) fn fields(types: &Types, ty: Type) -> impl Iterator<Item = (u64, Type)> + '_ {
    let all = types.field_offsets(ty).iter().copied().zip(types.parts(ty));
    all.filter(|field| !types.is_padding(field.1))
}

/// A packed struct of `size` bytes with these fields, which are in order and do not overlap.
fn padded(types: &mut Types, name: Symbol, fields: &[(u64, Type)], size: u64) -> Option<Type> {
    let (mut all, mut end) = (Vec::new(), 0);
    for (offset, field) in fields.iter().map(|field| (field.0, Some(field.1))).chain([(size, None)])
    {
        let gap = u32::try_from(offset.checked_sub(end)?).ok()?;
        all.extend((gap > 0).then(|| types.padding(gap)).into_iter().chain(field));
        end = offset + field.map_or(0, |field| types.size(field));
    }
    Some(types.intern(TypeData::Struct { name, packed: true, fields: all.into() }))
}

/// Spells out a `target("spirv.Layout", struct, size, offsets…)`, unless it has a struct or an array
/// whose layout only HLSL's rules would give. Any other type is left as it is.
pub(super) fn without_layout_type(module: &mut Module, ty: Type) -> Option<Type> {
    let TypeData::Target(target) = module.types[ty].clone() else { return Some(ty) };
    let (b"spirv.Layout", &[inner], &[size, ref offsets @ ..]) =
        (&module.symbols[target.name], &*target.types, &*target.numbers)
    else {
        return None;
    };
    let types = &mut module.types;
    let TypeData::Struct { name, fields, .. } = types[inner].clone() else { return None };
    let mut placed = Vec::new();
    let ends = offsets.iter().skip(1).chain([&size]);
    for ((&offset, &end), mut field) in offsets.iter().zip(ends).zip(fields) {
        let room = u64::from(end.saturating_sub(offset));
        match types[field] {
            // The next member may stand where the data layout pads this one.
            TypeData::Vector { element, lanes: 3 } if types.size(field) > room => {
                field = types.array(element, 3)
            }
            TypeData::Array { element, .. }
                if types.lanes(element).is_some() && types.size(element).is_multiple_of(16) => {}
            TypeData::Array { .. } | TypeData::Struct { .. } | TypeData::Target(_) => return None,
            _ => {}
        }
        placed.push((offset.into(), field));
    }
    padded(types, name, &placed, size.into())
}

/// What memory holds for a type, and the size of its widest scalar.
type Held = Option<(Type, u64)>;

#[derive(Default)]
pub(super) struct Layouts(FxHashMap<Type, Held>);

impl Layouts {
    /// The result has the size of `ty`. Parts that SPIR-V cannot hold, or not at their offsets,
    /// become padding, and it is `None` if nothing else is left.
    pub fn held(&mut self, types: &mut Types, ty: Type) -> Option<Type> {
        Some(self.with_alignment(types, ty)?.0)
    }

    fn with_alignment(&mut self, types: &mut Types, ty: Type) -> Held {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let held = self.work_out(types, ty).filter(|_| types.size(ty) <= u64::from(u32::MAX));
        *self.0.entry(ty).or_insert(held)
    }

    fn work_out(&mut self, types: &mut Types, ty: Type) -> Held {
        if matches!(ty, Type::I16 | Type::I32 | Type::I64 | Type::HALF | Type::FLOAT | Type::DOUBLE)
        {
            return (types.size(ty) == types.store_size(ty)).then(|| (ty, types.size(ty)));
        }
        match types[ty].clone() {
            TypeData::Vector { element, lanes } => {
                let (_, align) = self.with_alignment(types, element)?;
                if (2..=MOST_LANES).contains(&lanes) {
                    return Some((ty, align));
                }
                let (array, size) = (types.array(element, lanes.into()), types.size(ty));
                let is_whole = types.size(array) == size;
                Some((
                    if is_whole {
                        array
                    } else {
                        padded(types, Symbol::EMPTY, &[(0, array)], size)?
                    },
                    align,
                ))
            }
            TypeData::Array { element, len: len @ 1.. } => {
                let (element, align) = self.with_alignment(types, element)?;
                types
                    .size(element)
                    .is_multiple_of(align)
                    .then(|| (types.array(element, len), align))
            }
            TypeData::Struct { name, .. } => {
                let (all, mut kept, mut widest) =
                    (Vec::from_iter(fields(types, ty)), Vec::new(), 0);
                for &(offset, field) in &all {
                    let held = self.with_alignment(types, field);
                    if let Some((field, align)) = held.filter(|held| offset.is_multiple_of(held.1))
                    {
                        kept.push((offset, field));
                        widest = widest.max(align);
                    }
                }
                // One field and padding would pass for an element of an array in a constant buffer.
                if kept.len() == 1 && all.iter().filter(|field| types.size(field.1) > 0).count() > 1
                {
                    return None;
                }
                let size = types.size(ty);
                let held = if kept == all { Some(ty) } else { padded(types, name, &kept, size) };
                held.filter(|_| !kept.is_empty()).map(|held| (held, widest))
            }
            _ if is_handle(types, ty) => Some((types.array(Type::I32, 2), 4)),
            _ => None,
        }
    }
}
