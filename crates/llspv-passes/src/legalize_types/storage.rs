//! Chooses storage types. A storage type is what memory holds in place of a type that the target
//! lacks, or that OpenCL C lays out differently from the module's data layout.
//!
//! It has the size of the original under both layouts, so no address changes. With the usual widths
//! and data layout:
//!
//! | Type | Storage type |
//! |---|---|
//! | `i1` | `i8` |
//! | `i24` | `i32` |
//! | `i128` | `[2 x i64]` |
//! | `<5 x i16>` | `[8 x i16]` |
//! | `[0 x i32]` | `{}` |
//! | `{ i8, i24 }` | `<{ i8, [3 x i8], i32 }>` |

use llspv_ir::{Symbol, Type, TypeData, Types};
use rustc_hash::FxHashMap;

use super::facts::Facts;

/// The storage types that have been chosen so far.
#[derive(Default)]
pub(super) struct Storage(FxHashMap<Type, Type>);

/// A field of the packed struct that is another struct's storage type.
pub(super) enum Slot {
    /// The original's field with this index.
    Field(usize),
    /// This many bytes of padding.
    Padding(u64),
}

impl Storage {
    /// Returns the storage type of `ty`, which is `ty` itself if memory can hold that.
    pub fn of(&mut self, types: &mut Types, facts: &Facts, ty: Type) -> Type {
        if !facts.needs_storage_type(ty) {
            return ty;
        }
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let stored = match types[ty].clone() {
            TypeData::Array { len: 0, .. } => types.tuple(&[]),
            TypeData::Array { element, len } => {
                let element = self.of(types, facts, element);
                types.array(element, len)
            }
            TypeData::Struct { fields, .. } => {
                let slots = slots_of(types, ty);
                let slot_type = |slot| match slot {
                    Slot::Field(index) => self.of(types, facts, fields[index]),
                    Slot::Padding(bytes) => types.array(Type::I8, bytes),
                };
                let fields = slots.into_iter().map(slot_type).collect();
                types.intern(TypeData::Struct { name: Symbol::EMPTY, packed: true, fields })
            }
            _ => {
                let unit = unit(types, facts, ty);
                match types.size(ty) / types.size(unit) {
                    1 => unit,
                    count => types.array(unit, count),
                }
            }
        };
        self.0.insert(ty, stored);
        stored
    }
}

/// Returns the element of the array that stores a scalar or a vector. It is the type of a lane if
/// memory can hold that, and otherwise the widest legal integer that divides the size.
pub(super) fn unit(types: &Types, facts: &Facts, ty: Type) -> Type {
    let divides_evenly = |&unit: &Type| {
        !facts.needs_storage_type(unit)
            && types.bits(unit) == 8 * types.size(unit)
            && types.size(ty).is_multiple_of(types.size(unit))
    };
    [types.scalar(ty), Type::I64, Type::I32, Type::I16]
        .into_iter()
        .find(divides_evenly)
        .unwrap_or(Type::I8)
}

/// Returns the fields of a struct in order, with the padding between and after them.
pub(super) fn slots_of(types: &Types, ty: Type) -> Vec<Slot> {
    let (mut slots, mut end) = (Vec::new(), 0);
    let pad = |bytes: u64| (bytes > 0).then_some(Slot::Padding(bytes));
    for (index, (field, &offset)) in types.parts(ty).zip(types.field_offsets(ty)).enumerate() {
        slots.extend(pad(offset - end));
        slots.push(Slot::Field(index));
        end = offset + types.size(field);
    }
    slots.extend(pad(types.size(ty) - end));
    slots
}
