//! Interned types, each with its size and alignment.

use std::ops::Index;

use cranelift_entity::{Keys, PrimaryMap};

use crate::intern::Interner;
use crate::{Align, DataLayout, FloatKind, Symbol, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct AddressSpace(pub u32);

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeData {
    Void,
    Int(u32),
    Float(FloatKind),
    Pointer(AddressSpace),
    /// Never the type of a value: it is how hints and inference say what a pointer points to.
    TypedPointer {
        pointee: Type,
        space: AddressSpace,
    },
    Vector {
        element: Type,
        lanes: u32,
    },
    Array {
        element: Type,
        len: u64,
    },
    /// Pointers are opaque, so no struct refers to itself, and a name is just part of the key.
    /// Literal and numbered structs have the empty name.
    Struct {
        name: Symbol,
        packed: bool,
        fields: Box<[Type]>,
    },
    /// A struct with no body.
    Opaque(Symbol),
    Function {
        result: Type,
        params: Box<[Type]>,
        variadic: bool,
    },
    Target(Box<TargetType>),
    Label,
    Metadata,
    Token,
    /// A type of some CPU, such as a scalable vector or `x86_amx`, by its spelling.
    Foreign(Symbol),
}

impl TypeData {
    /// The types that this one is made of, but for those of a target type.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        let (first, rest): (_, &mut [Type]) = match self {
            Self::Array { element: part, .. }
            | Self::Vector { element: part, .. }
            | Self::TypedPointer { pointee: part, .. } => (Some(part), &mut []),
            Self::Struct { fields, .. } => (None, fields),
            Self::Function { result, params, .. } => (Some(result), params),
            _ => (None, &mut []),
        };
        first.into_iter().chain(rest)
    }
}

/// `target("name", types…, numbers…)`
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TargetType {
    pub name: Symbol,
    pub types: Box<[Type]>,
    pub numbers: Box<[u32]>,
}

/// What is worked out once for each type. Sizes saturate.
#[derive(Clone, Default)]
struct Facts {
    bits: u64,
    size: u64,
    align: Align,
    depth: u32,
    sized: bool,
    holds_pointer: bool,
    offsets: Box<[u64]>,
    /// The typed pointer to this type that was last asked for.
    last_pointer: Option<(AddressSpace, Type)>,
}

/// The types of a module, under its data layout.
#[derive(Clone)]
pub struct Types {
    interner: Interner<Type, TypeData>,
    facts: PrimaryMap<Type, Facts>,
    layout: DataLayout,
    /// The name of the target type that is so many bytes of nothing, if the target has one.
    padding: Option<Symbol>,
}

impl Type {
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self(1);
    pub const I8: Self = Self(2);
    pub const I16: Self = Self(3);
    pub const I32: Self = Self(4);
    pub const I64: Self = Self(5);
    pub const HALF: Self = Self(6);
    pub const FLOAT: Self = Self(7);
    pub const DOUBLE: Self = Self(8);
    pub const LABEL: Self = Self(9);
    pub const METADATA: Self = Self(10);
    pub const TOKEN: Self = Self(11);
}

impl Default for Types {
    fn default() -> Self {
        use TypeData::{Float, Int, Label, Metadata, Token, Void};
        let mut types = Self {
            interner: Interner::default(),
            facts: PrimaryMap::new(),
            layout: DataLayout::default(),
            padding: None,
        };
        let integers = [1, 8, 16, 32, 64].map(Int);
        let floats = [FloatKind::Half, FloatKind::Float, FloatKind::Double].map(Float);
        for data in [Void].into_iter().chain(integers).chain(floats).chain([Label, Metadata, Token])
        {
            types.intern(data);
        }
        types
    }
}

impl Index<Type> for Types {
    type Output = TypeData;

    #[inline]
    fn index(&self, ty: Type) -> &TypeData {
        &self.interner[ty]
    }
}

/// Making types.
impl Types {
    pub fn intern(&mut self, data: TypeData) -> Type {
        let ty = self.interner.intern(data);
        if self.facts.len() < self.interner.len() {
            self.facts.push(self.work_out(ty));
        }
        ty
    }

    #[inline]
    pub fn int(&mut self, bits: u32) -> Type {
        match bits {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern(TypeData::Int(bits)),
        }
    }

    pub fn pointer(&mut self, space: AddressSpace) -> Type {
        self.intern(TypeData::Pointer(space))
    }

    #[inline]
    pub fn typed_pointer(&mut self, pointee: Type, space: AddressSpace) -> Type {
        if let Some((_, pointer)) = self.facts[pointee].last_pointer.filter(|it| it.0 == space) {
            return pointer;
        }
        let pointer = self.intern(TypeData::TypedPointer { pointee, space });
        self.facts[pointee].last_pointer = Some((space, pointer));
        pointer
    }

    pub fn vector(&mut self, element: Type, lanes: u32) -> Type {
        self.intern(TypeData::Vector { element, lanes })
    }

    pub fn array(&mut self, element: Type, len: u64) -> Type {
        self.intern(TypeData::Array { element, len })
    }

    /// A literal struct that is not packed.
    pub fn tuple(&mut self, fields: &[Type]) -> Type {
        self.intern(TypeData::Struct { name: Symbol::EMPTY, packed: false, fields: fields.into() })
    }

    pub fn function(&mut self, result: Type, params: &[Type]) -> Type {
        self.intern(TypeData::Function { result, params: params.into(), variadic: false })
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    #[inline]
    pub fn shaped_like(&mut self, scalar: Type, shape: Type) -> Type {
        self.lanes(shape).map_or(scalar, |lanes| self.vector(scalar, lanes))
    }
}

/// Taking types apart.
impl Types {
    /// Every type, each after those that it is made of.
    pub fn handles(&self) -> Keys<Type> {
        self.interner.handles()
    }

    /// A vector's element, or else the type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match self[ty] {
            TypeData::Vector { element, .. } => element,
            _ => ty,
        }
    }

    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Vector { lanes, .. } => Some(lanes),
            _ => None,
        }
    }

    #[inline]
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Int(bits) => Some(bits),
            _ => None,
        }
    }

    #[inline]
    pub fn is_float(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Float(_))
    }

    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self[ty], TypeData::Array { .. } | TypeData::Struct { .. })
    }

    /// The address space of a pointer, typed or not.
    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<AddressSpace> {
        match self[ty] {
            TypeData::Pointer(space) | TypeData::TypedPointer { space, .. } => Some(space),
            _ => None,
        }
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self[ty] {
            TypeData::TypedPointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// How many members a struct, an array or a vector has.
    pub fn member_count(&self, ty: Type) -> Option<u64> {
        match &self[ty] {
            TypeData::Vector { lanes, .. } => Some(u64::from(*lanes)),
            TypeData::Array { len, .. } => Some(*len),
            TypeData::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// A struct's field, or the element of an array or a vector, which any index selects.
    #[inline]
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match &self[ty] {
            TypeData::Vector { element, .. } | TypeData::Array { element, .. } => Some(*element),
            TypeData::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The member of a struct or an array that `extractvalue` and `insertvalue` name by `index`.
    #[inline]
    pub fn aggregate_member(&self, ty: Type, index: u32) -> Option<Type> {
        let fits = self.is_aggregate(ty) && u64::from(index) < self.member_count(ty)?;
        self.member(ty, index.into()).filter(|_| fits)
    }

    pub fn is_variadic(&self, signature: Type) -> bool {
        matches!(self[signature], TypeData::Function { variadic: true, .. })
    }

    /// The result and the parameters of a function type.
    #[inline]
    pub fn signature(&self, ty: Type) -> Option<(Type, &[Type])> {
        match &self[ty] {
            TypeData::Function { result, params, .. } => Some((*result, params)),
            _ => None,
        }
    }

    /// The types that this one is directly made of.
    pub fn parts(&self, ty: Type) -> impl Iterator<Item = Type> + '_ {
        let (first, rest): (_, &[Type]) = match &self[ty] {
            TypeData::TypedPointer { pointee: part, .. }
            | TypeData::Vector { element: part, .. }
            | TypeData::Array { element: part, .. } => (Some(*part), &[]),
            TypeData::Struct { fields, .. } => (None, fields),
            TypeData::Function { result, params, .. } => (Some(*result), params),
            TypeData::Target(target) => (None, &target.types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    /// How deeply the type nests: 0 if it has no parts.
    pub fn depth(&self, ty: Type) -> u32 {
        self.facts[ty].depth
    }

    /// Whether the type is a pointer, or has one among its members at any depth.
    #[inline]
    pub fn holds_pointer(&self, ty: Type) -> bool {
        self.facts[ty].holds_pointer
    }
}

/// Types in memory.
impl Types {
    pub fn data_layout(&self) -> &DataLayout {
        &self.layout
    }

    pub fn set_data_layout(&mut self, layout: DataLayout) {
        self.layout = layout;
        for ty in self.handles() {
            self.facts[ty] = self.work_out(ty);
        }
    }

    /// Makes `target("name", N)` take N bytes, where other target types take those of a pointer.
    pub fn set_padding_name(&mut self, name: Symbol) {
        self.padding = Some(name);
        self.set_data_layout(self.layout.clone());
    }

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

    /// The type of a member of a struct, an array or a vector, and its offset, which wraps.
    pub fn locate(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        let member = self.member(ty, index)?;
        let field = usize::try_from(index).ok().and_then(|index| self.field_offsets(ty).get(index));
        Some((member, field.copied().unwrap_or(index.wrapping_mul(self.stride(ty, member)))))
    }

    /// The bytes from one member of an array or a vector to the next.
    pub fn stride(&self, ty: Type, member: Type) -> u64 {
        if self.lanes(ty).is_some() { self.store_size(member) } else { self.size(member) }
    }

    /// Whether memory can hold the type.
    #[inline]
    pub fn is_sized(&self, ty: Type) -> bool {
        self.facts[ty].sized
    }

    /// The width of a value: what a `bitcast` preserves.
    #[inline]
    pub fn bits(&self, ty: Type) -> u64 {
        self.facts[ty].bits
    }

    /// The bytes that a store writes.
    #[inline]
    pub fn store_size(&self, ty: Type) -> u64 {
        self.bits(ty).div_ceil(8)
    }

    /// The bytes from one array element to the next.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        self.facts[ty].size
    }

    #[inline]
    pub fn align(&self, ty: Type) -> Align {
        self.facts[ty].align
    }

    /// The alignment of an `alloca` that states none.
    pub fn preferred_align(&self, mut ty: Type) -> Align {
        while let TypeData::Array { element, .. } = self[ty] {
            ty = element;
        }
        self.align(ty).max(self.layout.preferred_align(&self[ty], self.bits(ty)))
    }

    /// The offset of each field of a struct; empty for other types.
    pub fn field_offsets(&self, ty: Type) -> &[u64] {
        &self.facts[ty].offsets
    }

    fn work_out(&self, ty: Type) -> Facts {
        let layout = &self.layout;
        let plain = |bits, align| Facts { bits, align, sized: true, ..Facts::default() };
        let pointer = |space| plain(layout.pointer_bits(space).into(), layout.pointer_align(space));
        let mut facts = match self[ty] {
            TypeData::Int(bits) => plain(bits.into(), layout.integer_align(bits)),
            TypeData::Float(kind) => plain(kind.bits().into(), layout.float_align(kind.bits())),
            TypeData::Pointer(space) | TypeData::TypedPointer { space, .. } => {
                Facts { holds_pointer: true, ..pointer(space) }
            }
            TypeData::Target(ref padding) if self.is_padding(ty) => {
                plain(8 * u64::from(padding.numbers[0]), Align::ONE)
            }
            TypeData::Target(_) => pointer(AddressSpace(0)),
            TypeData::Vector { element, lanes } => {
                let bits = self.bits(element).saturating_mul(lanes.into());
                self.composite(ty, bits, layout.vector_align(bits, self.align(element)))
            }
            TypeData::Array { element, len } => {
                let bits = self.size(element).saturating_mul(len).saturating_mul(8);
                self.composite(ty, bits, self.align(element))
            }
            TypeData::Struct { packed, ref fields, .. } => self.structure(ty, packed, fields),
            TypeData::Foreign(_) => plain(8, Align::ONE),
            _ => Facts::default(),
        };
        facts.size = facts.align.round_up(facts.bits.div_ceil(8));
        facts.depth = self.parts(ty).map(|part| self.depth(part) + 1).max().unwrap_or(0);
        facts
    }

    fn composite(&self, ty: Type, bits: u64, align: Align) -> Facts {
        Facts {
            bits,
            align,
            sized: self.parts(ty).all(|part| self.is_sized(part)),
            holds_pointer: self.parts(ty).any(|part| self.holds_pointer(part)),
            ..Facts::default()
        }
    }

    fn structure(&self, ty: Type, packed: bool, fields: &[Type]) -> Facts {
        let mut align = if packed { Align::ONE } else { self.layout.aggregate_align() };
        let mut end = 0;
        let place = |&field: &Type| {
            let field_align = if packed { Align::ONE } else { self.align(field) };
            align = align.max(field_align);
            let offset = field_align.round_up(end);
            end = offset.saturating_add(self.size(field));
            offset
        };
        let offsets = fields.iter().map(place).collect();
        Facts { offsets, ..self.composite(ty, align.round_up(end).saturating_mul(8), align) }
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
    fn predefined_handles_name_their_types() {
        let mut types = spir64();
        assert_eq!(types.intern(TypeData::Int(64)), Type::I64);
        assert_eq!(types.intern(TypeData::Float(FloatKind::Double)), Type::DOUBLE);
        assert_eq!(types.intern(TypeData::Token), Type::TOKEN);
    }

    #[test]
    fn odd_types_are_padded_to_their_alignment() {
        let mut types = spir64();
        let (i24, i128, float3) = (types.int(24), types.int(128), types.vector(Type::FLOAT, 3));
        let facts = |ty| (types.store_size(ty), types.size(ty), types.align(ty).bytes());
        assert_eq!([i24, i128, float3].map(facts), [(3, 4, 4), (16, 16, 8), (12, 16, 16)]);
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
