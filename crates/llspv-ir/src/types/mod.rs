//! Interned types, each with its size and alignment.

mod layout;
mod memory;

use std::ops::Index;

use cranelift_entity::{Keys, PrimaryMap};

pub use self::layout::{DataLayout, DataLayoutError};
use crate::intern::Interner;
use crate::{Align, FloatKind, Symbol, Type};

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
    pub fn keys(&self) -> Keys<Type> {
        self.interner.keys()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn predefined_handles_name_their_types() {
        let mut types = Types::default();
        assert_eq!(types.intern(TypeData::Int(64)), Type::I64);
        assert_eq!(types.intern(TypeData::Float(FloatKind::Double)), Type::DOUBLE);
        assert_eq!(types.intern(TypeData::Token), Type::TOKEN);
    }
}
