//! Computes the sizes, alignments and field offsets of types under the module's data layout.
//!
//! As in LLVM, a type has three sizes. With the usual layout:
//!
//! | Type | [`Types::bits`] | [`Types::store_size`] | [`Types::size`] |
//! |---|---|---|---|
//! | `i1` | 1 | 1 | 1 |
//! | `i24` | 24 | 3 | 4 |
//! | `<3 x float>` | 96 | 12 | 16 |

use super::{AddressSpace, DataLayout, TargetType, TypeData, TypeInfo, Types};
use crate::{Align, Fault, Result, Symbol, Type, limits};

impl Types {
    pub fn data_layout(&self) -> &DataLayout {
        &self.layout
    }

    /// Replaces the data layout, and computes the sizes of the existing types again.
    pub fn set_data_layout(&mut self, layout: DataLayout) {
        self.layout = layout;
        for ty in self.keys() {
            self.info[ty] = self.compute_info(ty);
        }
    }

    /// Makes `target("name", N)` stand for N bytes of padding. Every other target type has the size
    /// of a pointer.
    pub fn set_padding_name(&mut self, name: Symbol) {
        self.padding = Some(name);
        self.set_data_layout(self.layout.clone());
    }

    /// Returns the type of `bytes` bytes of padding. It panics unless [`Types::set_padding_name`]
    /// has been called.
    pub fn padding(&mut self, bytes: u32) -> Type {
        let name = self.padding.expect("only a target that has padding asks for it");
        self.intern(TypeData::Target(Box::new(TargetType {
            name,
            types: [].into(),
            numbers: [bytes].into(),
        })))
    }

    pub fn is_padding(&self, ty: Type) -> bool {
        matches!(&self[ty], TypeData::Target(it) if Some(it.name) == self.padding && it.numbers.len() == 1)
    }

    /// Returns the type of a member of a struct, an array or a vector, and its offset in bytes. The
    /// offset wraps on overflow.
    pub fn member_and_offset(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        let member = self.member(ty, index)?;
        let field = usize::try_from(index).ok().and_then(|index| self.field_offsets(ty).get(index));
        Some((member, field.copied().unwrap_or(index.wrapping_mul(self.stride(ty, member)))))
    }

    /// Returns the distance in bytes between the elements of `ty`, an array or a vector of
    /// `member`. An array pads its elements to their alignment, and a vector does not.
    pub fn stride(&self, ty: Type, member: Type) -> u64 {
        if self.lanes(ty).is_some() { self.store_size(member) } else { self.size(member) }
    }

    /// Whether memory can hold the type.
    #[inline]
    pub fn is_sized(&self, ty: Type) -> bool {
        self.info[ty].sized
    }

    /// Returns the width of a value in bits, which a `bitcast` preserves.
    #[inline]
    pub fn bits(&self, ty: Type) -> u64 {
        self.info[ty].bits
    }

    /// Returns how many bytes a store of the type writes.
    #[inline]
    pub fn store_size(&self, ty: Type) -> u64 {
        self.bits(ty).div_ceil(8)
    }

    /// Returns the distance in bytes from one array element to the next, which is the store size
    /// rounded up to the alignment. LLVM calls it the alloc size.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        self.info[ty].size
    }

    #[inline]
    pub fn align(&self, ty: Type) -> Align {
        self.info[ty].align
    }

    /// Returns the alignment that an `alloca` of the type gets if it states none.
    pub fn preferred_align(&self, mut ty: Type) -> Align {
        while let TypeData::Array { element, .. } = self[ty] {
            ty = element;
        }
        self.align(ty).max(self.layout.preferred_align(&self[ty], self.bits(ty)))
    }

    /// The offset of each field of a struct; empty for other types.
    pub fn field_offsets(&self, ty: Type) -> &[u64] {
        &self.info[ty].offsets
    }

    /// Refuses a type that is beyond the [`limits`].
    pub fn check_limits(&self, ty: Type) -> Result<()> {
        let (what, limit, unit) = match self[ty] {
            TypeData::Int(bits) if bits > limits::INTEGER_BITS => {
                (format!("the type i{bits}"), limits::INTEGER_BITS.into(), "bits")
            }
            TypeData::Vector { lanes, .. } if lanes > limits::VECTOR_LANES => {
                (format!("a vector of {lanes}"), limits::VECTOR_LANES.into(), "lanes")
            }
            _ if self.depth(ty) > limits::TYPE_DEPTH => {
                ("the nesting of a type".into(), limits::TYPE_DEPTH.into(), "levels")
            }
            _ if self.size(ty) > limits::TYPE_BYTES => {
                ("the size of a type".into(), limits::TYPE_BYTES, "bytes")
            }
            _ => return Ok(()),
        };
        Err(Fault::limit(format!("{what} exceeds the limit of {limit} {unit}")))
    }

    /// Computes the properties of a type from those of its parts, which must be up to date.
    pub(super) fn compute_info(&self, ty: Type) -> TypeInfo {
        let layout = &self.layout;
        let plain = |bits, align| TypeInfo { bits, align, sized: true, ..TypeInfo::default() };
        let pointer = |space| plain(layout.pointer_bits(space).into(), layout.pointer_align(space));
        let mut info = match self[ty] {
            TypeData::Int(bits) => plain(bits.into(), layout.integer_align(bits)),
            TypeData::Float(kind) => plain(kind.bits().into(), layout.float_align(kind.bits())),
            TypeData::Pointer(space) | TypeData::TypedPointer { space, .. } => {
                TypeInfo { holds_pointer: true, ..pointer(space) }
            }
            TypeData::Target(ref padding) if self.is_padding(ty) => {
                plain(8 * u64::from(padding.numbers[0]), Align::ONE)
            }
            TypeData::Target(_) => pointer(AddressSpace(0)),
            TypeData::Vector { element, lanes } => {
                let bits = self.bits(element).saturating_mul(lanes.into());
                self.composite_info(ty, bits, layout.vector_align(bits, self.align(element)))
            }
            TypeData::Array { element, len } => {
                let bits = self.size(element).saturating_mul(len).saturating_mul(8);
                self.composite_info(ty, bits, self.align(element))
            }
            TypeData::Struct { packed, ref fields, .. } => self.struct_info(ty, packed, fields),
            TypeData::Foreign(_) => plain(8, Align::ONE),
            _ => TypeInfo::default(),
        };
        info.size = info.align.round_up(info.bits.div_ceil(8));
        info.depth = self.parts(ty).map(|part| self.depth(part) + 1).max().unwrap_or(0);
        info
    }

    fn composite_info(&self, ty: Type, bits: u64, align: Align) -> TypeInfo {
        TypeInfo {
            bits,
            align,
            sized: self.parts(ty).all(|part| self.is_sized(part)),
            holds_pointer: self.parts(ty).any(|part| self.holds_pointer(part)),
            ..TypeInfo::default()
        }
    }

    fn struct_info(&self, ty: Type, packed: bool, fields: &[Type]) -> TypeInfo {
        let mut align = if packed { Align::ONE } else { self.layout.aggregate_align() };
        let mut end = 0;
        let lay_out = |&field: &Type| {
            let field_align = if packed { Align::ONE } else { self.align(field) };
            align = align.max(field_align);
            let offset = field_align.round_up(end);
            end = offset.saturating_add(self.size(field));
            offset
        };
        let offsets = fields.iter().map(lay_out).collect();
        TypeInfo {
            offsets,
            ..self.composite_info(ty, align.round_up(end).saturating_mul(8), align)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spir64() -> Types {
        let mut types = Types::default();
        types.set_data_layout(DataLayout::parse(b"e-i64:64-v24:32-v96:128-G1").unwrap());
        types
    }

    #[test]
    fn odd_types_are_padded_to_their_alignment() {
        let mut types = spir64();
        let (i24, i128, float3) = (types.int(24), types.int(128), types.vector(Type::FLOAT, 3));
        let info = |ty| (types.store_size(ty), types.size(ty), types.align(ty).bytes());
        assert_eq!([i24, i128, float3].map(info), [(3, 4, 4), (16, 16, 8), (12, 16, 16)]);
    }

    #[test]
    fn fields_are_aligned_unless_packed() {
        let mut types = spir64();
        let fields = [Type::I8, Type::I64, Type::I16];
        let loose = types.tuple(&fields);
        let packed = types.intern(TypeData::Struct {
            name: Symbol::EMPTY,
            packed: true,
            fields: fields.into(),
        });
        assert_eq!((types.field_offsets(loose), types.size(loose)), (&[0, 8, 16][..], 24));
        assert_eq!((types.field_offsets(packed), types.size(packed)), (&[0, 1, 9][..], 11));
    }

    #[test]
    fn a_new_data_layout_applies_to_existing_types() {
        let mut types = spir64();
        let pointer = types.pointer(AddressSpace(1));
        let pair = types.array(pointer, 2);
        types.set_data_layout(DataLayout::parse(b"e-p:32:32").unwrap());
        assert_eq!(types.size(pair), 8);
    }
}
