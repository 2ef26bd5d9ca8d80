//! Makes the split form of a type, which has the same size, and of a constant, which has the same
//! bytes.
//!
//! The form of a long struct is packed, and so less aligned. Each struct around it is therefore
//! packed too, with its padding written out, so that no member moves.

use std::ops::Range;

use llspv_ir::{Constant, ConstantKind, Constants, Module, Symbol, Type, TypeData, Types};
use rustc_hash::FxHashMap;

use crate::Sizes;

/// Remembers the split form of each type and constant that has been seen.
pub(super) struct Forms {
    sizes: Sizes,
    types: FxHashMap<Type, Type>,
    constants: FxHashMap<Constant, Constant>,
}

impl Forms {
    pub fn new(sizes: Sizes) -> Self {
        Self { sizes, types: FxHashMap::default(), constants: FxHashMap::default() }
    }

    pub fn ty(&mut self, module: &mut Module, old: Type) -> Type {
        if let Some(&new) = self.types.get(&old) {
            return new;
        }
        let new = match module.types[old].clone() {
            TypeData::Array { element, len } => {
                let element = self.ty(module, element);
                self.array_type(&mut module.types, element, len)
            }
            TypeData::Struct { name, packed, fields } => {
                let fields: Vec<Type> = fields.iter().map(|&it| self.ty(module, it)).collect();
                if self.must_pack(&module.types, old, &fields) {
                    let zero = |ty| module.constants.zero(&module.types, ty);
                    let zeros: Vec<Constant> = fields.into_iter().map(zero).collect();
                    let zero = self.pack(module, old, &zeros);
                    module.constants[zero].ty
                } else {
                    module.types.intern(TypeData::Struct { name, packed, fields: fields.into() })
                }
            }
            _ => return old,
        };
        *self.types.entry(old).or_insert(new)
    }

    pub fn constant(&mut self, module: &mut Module, old: Constant) -> Constant {
        let old_type = module.constants[old].ty;
        let ty = self.ty(module, old_type);
        if let Some(new) = self.constants.get(&old).copied().or((ty == old_type).then_some(old)) {
            return new;
        }
        let new = match module.constants[old].kind.clone() {
            ConstantKind::Aggregate(members) => {
                let members: Vec<_> = members.iter().map(|&it| self.constant(module, it)).collect();
                self.aggregate(module, [old_type, ty], members)
            }
            ConstantKind::Numbers(numbers) => {
                in_rows(module, ty, numbers.count(), |constants, types, ty, range| {
                    constants.numbers(types, ty, range.map(|index| numbers.at(index)))
                })
            }
            kind => module.constants.intern(ty, kind),
        };
        *self.constants.entry(old).or_insert(new)
    }

    /// Puts the split members of an aggregate of the type `old` together as its split type `new`.
    fn aggregate(
        &self,
        module: &mut Module,
        [old, new]: [Type; 2],
        members: Vec<Constant>,
    ) -> Constant {
        let is_array = matches!(module.types[old], TypeData::Array { .. });
        if is_array && members.len() > self.sizes.operands {
            return in_rows(module, new, members.len(), |constants, types, ty, range| {
                constants.aggregate(types, ty, &members[range])
            });
        }
        let fields: Vec<Type> = members.iter().map(|&it| module.constants[it].ty).collect();
        if !is_array && self.must_pack(&module.types, old, &fields) {
            return self.pack(module, old, &members);
        }
        module.constants.aggregate(&module.types, new, members)
    }

    fn array_type(&self, types: &mut Types, element: Type, len: u64) -> Type {
        let row_len = self.sizes.operands as u64;
        if len <= row_len {
            return types.array(element, len);
        }
        // The rest has at least one element, since an array may not be empty.
        let (rows, row) = ((len - 1) / row_len, types.array(element, row_len));
        let parts = [types.array(row, rows), types.array(element, len - rows * row_len)];
        types.tuple(&parts)
    }

    /// Whether the struct `old` is too long, or would be laid out differently with these fields.
    fn must_pack(&self, types: &Types, old: Type, fields: &[Type]) -> bool {
        fields.len() > self.sizes.fields
            || types.parts(old).zip(fields).any(|(old, &new)| types.align(old) != types.align(new))
    }

    /// Returns a packed struct that has each member where the struct `old` has it. As long as there
    /// are too many members, they are gathered into packed structs of their own.
    fn pack(&self, module: &mut Module, old: Type, members: &[Constant]) -> Constant {
        let (mut padded, mut end) = (Vec::new(), 0);
        let offsets = module.types.field_offsets(old).to_vec();
        let placed = offsets.into_iter().zip(members.iter().copied().map(Some));
        for (offset, member) in placed.chain([(module.types.size(old), None)]) {
            if offset > end {
                let padding = module.types.array(Type::I8, offset - end);
                padded.push(module.constants.zero(&module.types, padding));
            }
            padded.extend(member);
            end = offset + member.map_or(0, |it| module.types.size(module.constants[it].ty));
        }
        while padded.len() > self.sizes.fields {
            padded = padded.chunks(self.sizes.fields).map(|it| packed_struct(module, it)).collect();
        }
        packed_struct(module, &padded)
    }
}

fn packed_struct(module: &mut Module, members: &[Constant]) -> Constant {
    let fields = members.iter().map(|&member| module.constants[member].ty).collect();
    let ty = module.types.intern(TypeData::Struct { name: Symbol::EMPTY, packed: true, fields });
    module.constants.aggregate(&module.types, ty, members)
}

/// Divides `len` elements into the two members of the split type `ty`: the full rows, and the rest.
/// `array` makes a constant of an array type from a range of the elements.
fn in_rows(
    module: &mut Module,
    ty: Type,
    len: usize,
    array: impl Fn(&mut Constants, &Types, Type, Range<usize>) -> Constant,
) -> Constant {
    let Module { types, constants, .. } = module;
    let member = |ty, index| types.member(ty, index).expect("the type has been split");
    let (rows_type, rest_type) = (member(ty, 0), member(ty, 1));
    let row_type = member(rows_type, 0);
    let row_len = types.member_count(row_type).expect("a row is an array") as usize;
    let full = (len - 1) / row_len * row_len;
    let row = |start| array(constants, types, row_type, start..start + row_len);
    let rows: Vec<Constant> = (0..full).step_by(row_len).map(row).collect();
    let rows = constants.aggregate(types, rows_type, rows);
    let rest = array(constants, types, rest_type, full..len);
    constants.aggregate(types, ty, [rows, rest])
}
