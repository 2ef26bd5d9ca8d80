//! The type that memory holds in place of one that SPIR-V lacks or lays out differently. It has
//! the same size, under the module's data layout and under OpenCL C's.

use llspv_ir::{Symbol, Type, TypeData, Types};
use rustc_hash::FxHashMap;

use super::facts::Facts;

#[derive(Default)]
pub(super) struct Storage(FxHashMap<Type, Type>);

/// A field of the packed struct that stands for another.
pub(super) enum Slot {
    Field(usize),
    Padding(u64),
}

impl Storage {
    pub fn of(&mut self, types: &mut Types, facts: &Facts, ty: Type) -> Type {
        if !facts.is_misplaced(ty) {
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

/// What a scalar or a vector is stored as a number of: its lanes if they fit, or else words.
pub(super) fn unit(types: &Types, facts: &Facts, ty: Type) -> Type {
    let tiles = |&unit: &Type| {
        !facts.is_misplaced(unit)
            && types.bits(unit) == 8 * types.size(unit)
            && types.size(ty).is_multiple_of(types.size(unit))
    };
    [types.scalar(ty), Type::I64, Type::I32, Type::I16].into_iter().find(tiles).unwrap_or(Type::I8)
}

/// The fields of a struct, with its padding spelled out.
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
