//! Chooses the type that a SPIR-V variable holds in place of an IR type.
//!
//! A shader's memory cannot hold every IR type: it has no `i1` or `i8`, no vector of more than four
//! lanes, no handle, no misaligned field and no struct of very many fields. The memory type has the
//! size of the IR type, and each part that it keeps stays at its offset. What it cannot keep
//! becomes padding, and logical addressing reaches those bytes through an array of words.
//!
//! ```text
//! <8 x float>                =>     [8 x float]
//! { i32, i8, float }         =>     <{ i32, 4 bytes of padding, float }>
//! target("spirv.Sampler")    =>     [2 x i32]
//! ```

use llspv_ir::{Module, Symbol, Type, TypeData, Types};
use llspv_spirv::Limit;
use rustc_hash::FxHashMap;

use super::MOST_LANES;
use llspv_passes::opaque::is_handle;

/// Returns the offset and the type of each field of a struct that is not padding.
pub(super) fn fields(types: &Types, ty: Type) -> impl Iterator<Item = (u64, Type)> + '_ {
    let all = types.field_offsets(ty).iter().copied().zip(types.parts(ty));
    all.filter(|field| !types.is_padding(field.1))
}

/// Makes a packed struct of `size` bytes with each field at its offset and padding between them.
/// Returns `None` if the fields overlap, are out of order or do not fit.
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

/// Turns a `target("spirv.Layout", struct, size, offsets…)`, which clang before release 22 uses for
/// constant buffers, into a struct with explicit padding. A type that is no target type is returned
/// as it is.
///
/// Returns `None` for any other target type, and if a field is a struct or an array whose inner
/// layout only HLSL's packing rules would give.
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
            // The data layout pads a vector to four lanes, but HLSL may put the next member there.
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

/// A memory type and its alignment, which is the size of its widest scalar.
type MemoryType = Option<(Type, u64)>;

/// A cache of the memory type of each IR type.
#[derive(Default)]
pub(super) struct Layouts(FxHashMap<Type, MemoryType>);

impl Layouts {
    /// Returns the memory type for `ty`, or `None` if memory can hold no part of it.
    pub fn memory_type(&mut self, types: &mut Types, ty: Type) -> Option<Type> {
        Some(self.with_alignment(types, ty)?.0)
    }

    fn with_alignment(&mut self, types: &mut Types, ty: Type) -> MemoryType {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let held = self.compute(types, ty).filter(|_| types.size(ty) <= u64::from(u32::MAX));
        *self.0.entry(ty).or_insert(held)
    }

    fn compute(&mut self, types: &mut Types, ty: Type) -> MemoryType {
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
                // A struct of one field and padding would be mistaken for a padded element of a
                // constant buffer's array, whose padding is assumed never to be accessed.
                if kept.len() == 1 && all.iter().filter(|field| types.size(field.1) > 0).count() > 1
                {
                    return None;
                }
                let size = types.size(ty);
                let held = if kept == all { Some(ty) } else { padded(types, name, &kept, size) };
                let fits = |&held: &Type| {
                    types.parts(held).count() <= Limit::STRUCT_MEMBERS.maximum as usize
                };
                held.filter(|_| !kept.is_empty()).filter(fits).map(|held| (held, widest))
            }
            // A handle is stored as the two words that logical addressing makes of it.
            _ if is_handle(types, ty) => Some((types.array(Type::I32, 2), 4)),
            _ => None,
        }
    }
}
