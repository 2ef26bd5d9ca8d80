//! The interned types of a module.
//!
//! This file makes types and takes them apart. [`layout`] parses the data layout, and [`memory`]
//! applies it to find the size and alignment of each type, once, when the type is interned.

mod layout;
mod memory;

use std::ops::Index;

use cranelift_entity::{Keys, PrimaryMap};

pub use self::layout::{DataLayout, DataLayoutError};
use crate::intern::Interner;
use crate::{Align, FloatKind, Symbol, Type};

/// LLVM's number for an address space. What it means depends on the target.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct AddressSpace(pub u32);

/// The structure of a type, which indexing [`Types`] with a [`Type`] gives.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeData {
    Void,
    Int(u32),
    Float(FloatKind),
    Pointer(AddressSpace),
    /// A pointer with a pointee type. No value has this type: hints and pointer inference use it to
    /// record what an opaque pointer points to.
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
    /// Unlike in LLVM, a named struct is interned by its name and fields together. That is possible
    /// because pointers are opaque, so no struct refers to itself. Literal and numbered structs
    /// have the empty name.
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
    /// A type that only some CPU has, such as a scalable vector or `x86_amx`. Only its spelling is
    /// kept, for messages.
    Foreign(Symbol),
}

impl TypeData {
    /// Returns the types that this one is directly made of, so that they can be replaced. Unlike
    /// [`Types::parts`], it leaves out the parameters of a target type.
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

/// A target extension type, `target("name", types…, numbers…)`, such as that of an image.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TargetType {
    pub name: Symbol,
    pub types: Box<[Type]>,
    pub numbers: Box<[u32]>,
}

/// The properties of a type that are computed once, when it is interned or the data layout changes.
/// A size that overflows saturates.
#[derive(Clone, Default)]
struct TypeInfo {
    bits: u64,
    size: u64,
    align: Align,
    depth: u32,
    sized: bool,
    holds_pointer: bool,
    /// The offset of each field, if the type is a struct.
    offsets: Box<[u64]>,
    /// A cache of the last result of [`Types::typed_pointer`] for this pointee.
    last_pointer: Option<(AddressSpace, Type)>,
}

/// The types of a module, under its data layout.
#[derive(Clone)]
pub struct Types {
    interner: Interner<Type, TypeData>,
    info: PrimaryMap<Type, TypeInfo>,
    layout: DataLayout,
    /// The name of the target type that stands for padding: see [`Types::set_padding_name`].
    padding: Option<Symbol>,
}

/// The types that every module has. `Types::default` interns them in this order.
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
            info: PrimaryMap::new(),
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
        if self.info.len() < self.interner.len() {
            self.info.push(self.compute_info(ty));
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
        if let Some((_, pointer)) = self.info[pointee].last_pointer.filter(|it| it.0 == space) {
            return pointer;
        }
        let pointer = self.intern(TypeData::TypedPointer { pointee, space });
        self.info[pointee].last_pointer = Some((space, pointer));
        pointer
    }

    pub fn vector(&mut self, element: Type, lanes: u32) -> Type {
        self.intern(TypeData::Vector { element, lanes })
    }

    pub fn array(&mut self, element: Type, len: u64) -> Type {
        self.intern(TypeData::Array { element, len })
    }

    /// Returns the literal struct with these fields, which is not packed.
    pub fn tuple(&mut self, fields: &[Type]) -> Type {
        self.intern(TypeData::Struct { name: Symbol::EMPTY, packed: false, fields: fields.into() })
    }

    pub fn function(&mut self, result: Type, params: &[Type]) -> Type {
        self.intern(TypeData::Function { result, params: params.into(), variadic: false })
    }

    /// Returns a vector of `scalar` with as many lanes as `shape`, or `scalar` if `shape` is not a
    /// vector.
    #[inline]
    pub fn shaped_like(&mut self, scalar: Type, shape: Type) -> Type {
        self.lanes(shape).map_or(scalar, |lanes| self.vector(scalar, lanes))
    }

    /// Changes the address space of every pointer type in place, so that each value that has such a
    /// type changes with it. `rename` must not give two spaces the same number.
    pub fn rename_spaces(&mut self, rename: impl Fn(AddressSpace) -> AddressSpace) {
        let old = std::mem::take(&mut self.interner);
        self.info.clear();
        for ty in old.keys() {
            let mut data = old[ty].clone();
            if let TypeData::Pointer(space) | TypeData::TypedPointer { space, .. } = &mut data {
                *space = rename(*space);
            }
            let new = self.intern(data);
            assert_eq!(new, ty, "distinct types stay distinct");
        }
    }
}

/// Taking types apart.
impl Types {
    /// Returns every type, each after those that it is made of.
    pub fn keys(&self) -> Keys<Type> {
        self.interner.keys()
    }

    /// Returns the element type of a vector, and any other type unchanged.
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

    /// Returns whether the type is a struct or an array. As in LLVM, a vector is not an aggregate.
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

    /// The address space of a pointer, or of the pointers in a vector.
    #[inline]
    pub fn scalar_address_space(&self, ty: Type) -> Option<AddressSpace> {
        self.address_space(self.scalar(ty))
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

    /// Returns the type of a struct's field, or the element type of an array or a vector. Only for
    /// a struct is the index checked against the bounds.
    #[inline]
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match &self[ty] {
            TypeData::Vector { element, .. } | TypeData::Array { element, .. } => Some(*element),
            TypeData::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// Returns the type of the member that `extractvalue` and `insertvalue` select with `index`, if
    /// `ty` is a struct or an array and the index is within its bounds.
    #[inline]
    pub fn aggregate_member(&self, ty: Type, index: u32) -> Option<Type> {
        let fits = self.is_aggregate(ty) && u64::from(index) < self.member_count(ty)?;
        self.member(ty, index.into()).filter(|_| fits)
    }

    pub fn is_variadic(&self, signature: Type) -> bool {
        matches!(self[signature], TypeData::Function { variadic: true, .. })
    }

    /// Whether a function of this type takes or returns a pointer, or something that holds one.
    pub fn passes_pointer(&self, signature: Type) -> bool {
        self.parts(signature).any(|part| self.holds_pointer(part))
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
        self.info[ty].depth
    }

    /// Whether the type is a pointer, or has one among its members at any depth.
    #[inline]
    pub fn holds_pointer(&self, ty: Type) -> bool {
        self.info[ty].holds_pointer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn predefined_entity_references_name_their_types() {
        let mut types = Types::default();
        assert_eq!(types.intern(TypeData::Int(64)), Type::I64);
        assert_eq!(types.intern(TypeData::Float(FloatKind::Double)), Type::DOUBLE);
        assert_eq!(types.intern(TypeData::Token), Type::TOKEN);
    }
}
