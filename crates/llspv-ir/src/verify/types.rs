//! Checks that each type is well formed, and classifies it.
//!
//! The rest of the verifier asks the same few questions of every operand, such as whether it is an
//! integer or a vector of them. With the [`Class`] of each type in a table, that is one lookup and
//! one mask.

use bitflags::bitflags;
use cranelift_entity::PrimaryMap;

use super::locate;
use crate::{AddressSpace, Fault, Module, Result, Type, TypeData, print};

bitflags! {
    /// A set of classes of types. A type is in exactly one class, or in none if it is like `void`,
    /// which no operand can have. A rule allows a union of them.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Class: u16 {
        const INT = 1;
        const FLOAT = 1 << 1;
        const POINTER = 1 << 2;
        const INT_VECTOR = 1 << 3;
        const FLOAT_VECTOR = 1 << 4;
        const POINTER_VECTOR = 1 << 5;
        /// A target type, such as that of an image.
        const HANDLE = 1 << 6;
        /// A struct or an array that memory can hold.
        const AGGREGATE = 1 << 7;
        /// A type that only some CPU has: see [`TypeData::Foreign`].
        const FOREIGN = 1 << 8;
        const TOKEN = 1 << 9;
        const METADATA = 1 << 10;
        /// A function type whose parameters and result are all `DATA`, or `void`.
        const SIGNATURE = 1 << 11;
        /// A function type that also has tokens or metadata, as only an intrinsic's may.
        const INTRINSIC_SIGNATURE = 1 << 12;
    }
}

/// The classes that a rule allows, and the words for them in a message.
pub(super) struct Want(pub Class, pub &'static str);

impl Class {
    pub const INTS: Self = Self::INT.union(Self::INT_VECTOR);
    pub const FLOATS: Self = Self::FLOAT.union(Self::FLOAT_VECTOR);
    pub const POINTERS: Self = Self::POINTER.union(Self::POINTER_VECTOR);
    pub const NUMBERS: Self = Self::INTS.union(Self::FLOATS);
    pub const VECTORS: Self =
        Self::INT_VECTOR.union(Self::FLOAT_VECTOR).union(Self::POINTER_VECTOR);
    /// The classes that memory can hold, which are all those before `TOKEN`.
    pub const DATA: Self = Self::from_bits_retain(Self::TOKEN.bits() - 1);
    pub const ARGUMENT: Self = Self::DATA.union(Self::TOKEN).union(Self::METADATA);
}

impl Want {
    pub const INT: &Self = &Self(Class::INT, "an integer");
    pub const INTS: &Self = &Self(Class::INTS, "an integer or a vector of integers");
    pub const FLOATS: &Self = &Self(Class::FLOATS, "a float or a vector of floats");
    pub const POINTER: &Self = &Self(Class::POINTER, "a pointer");
    pub const POINTERS: &Self = &Self(Class::POINTERS, "a pointer or a vector of pointers");
    pub const VECTOR: &Self = &Self(Class::VECTORS, "a vector");
    pub const AGGREGATE: &Self = &Self(Class::AGGREGATE, "a struct or an array");
    pub const DATA: &Self = &Self(Class::DATA, "a type with a size");
}

/// What the rules need to know about one type.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub class: Class,
    /// The number of lanes of a vector, and 0 for any other type.
    pub lanes: u32,
    /// The element type of a vector, and for any other type that type itself.
    pub scalar: Type,
}

/// A module whose types are well formed, with the shape of each.
pub(super) struct Shapes<'m> {
    pub module: &'m Module,
    shapes: PrimaryMap<Type, Shape>,
}

impl<'m> Shapes<'m> {
    /// Checks every type of a module, and classifies it.
    pub fn of(module: &'m Module) -> Result<Self> {
        let types = module.types.keys();
        let mut this = Self { module, shapes: PrimaryMap::with_capacity(types.len()) };
        for ty in types {
            let checked = module.types.check_limits(ty).and_then(|()| this.check_parts(ty));
            checked.map_err(|fault| fault.at(locate::type_use(module, ty)))?;
            let (lanes, scalar) = (module.types.lanes(ty).unwrap_or(0), module.types.scalar(ty));
            this.shapes.push(Shape { class: this.classify(ty), lanes, scalar });
        }
        Ok(this)
    }

    fn check_parts(&self, ty: Type) -> Result<()> {
        use TypeData::{Array, Function, Int, Label, Metadata, Struct, Token, Vector, Void};
        let types = &self.module.types;
        let is_member =
            |part| !matches!(types[part], Void | Label | Metadata | Token | Function { .. });
        let complaint = match types[ty] {
            Int(0) => "has no bits",
            Vector { lanes: 0, .. } => "has no lanes",
            Vector { element, .. } if self.is(element, Class::HANDLE) => {
                return Err(unsupported_type(self.module, ty));
            }
            Vector { element, .. }
                if !self.is(element, Class::INT | Class::FLOAT)
                    && types.address_space(element).is_none() =>
            {
                "is a vector of neither integers, floats nor pointers"
            }
            Array { .. } | Struct { .. } if !types.parts(ty).all(is_member) => {
                "has a member that is no data"
            }
            Function { result, .. }
                if matches!(types[result], Label | Metadata | Function { .. }) =>
            {
                "has a result that no function can return"
            }
            Function { ref params, .. }
                if params.iter().any(|&param| matches!(types[param], Void | Function { .. })) =>
            {
                "has a parameter that no function can take"
            }
            _ => return Ok(()),
        };
        Err(Fault::invalid(format!("the type `{}` {complaint}", print::ty(self.module, ty))))
    }

    fn classify(&self, ty: Type) -> Class {
        let types = &self.module.types;
        let parts_are =
            |class| types.parts(ty).all(|part| part == Type::VOID || self.is(part, class));
        match types[ty] {
            TypeData::Int(_) => Class::INT,
            TypeData::Float(_) => Class::FLOAT,
            TypeData::Pointer(_) => Class::POINTER,
            TypeData::Vector { element, .. } => match self.class(element) {
                Class::INT => Class::INT_VECTOR,
                Class::FLOAT => Class::FLOAT_VECTOR,
                Class::POINTER => Class::POINTER_VECTOR,
                _ => Class::empty(),
            },
            TypeData::Target(_) => Class::HANDLE,
            TypeData::Array { .. } | TypeData::Struct { .. } if parts_are(Class::DATA) => {
                Class::AGGREGATE
            }
            TypeData::Foreign(_) => Class::FOREIGN,
            TypeData::Token => Class::TOKEN,
            TypeData::Metadata => Class::METADATA,
            TypeData::Function { .. } if parts_are(Class::DATA) => Class::SIGNATURE,
            TypeData::Function { .. } if parts_are(Class::ARGUMENT) => Class::INTRINSIC_SIGNATURE,
            _ => Class::empty(),
        }
    }

    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        self.shapes[ty]
    }

    #[inline]
    pub fn class(&self, ty: Type) -> Class {
        self.shapes[ty].class
    }

    #[inline]
    pub fn is(&self, ty: Type, classes: Class) -> bool {
        self.class(ty).intersects(classes)
    }

    /// The address space of a pointer, or of those in a vector.
    pub fn space(&self, ty: Type) -> Option<AddressSpace> {
        self.module.types.address_space(self.shape(ty).scalar)
    }

    /// Requires `ty` to be in one of the wanted classes. `what` names its value in the message.
    #[inline]
    pub fn want(&self, what: &str, ty: Type, want: &Want) -> Result<()> {
        if self.is(ty, want.0) { Ok(()) } else { Err(self.wrong(what, ty, want.1)) }
    }

    /// Requires `ty` to be `expected`. `what` names its value in the message.
    #[inline]
    pub fn same(&self, what: &str, ty: Type, expected: Type) -> Result<()> {
        if ty == expected { Ok(()) } else { Err(self.mismatch(what, ty, expected)) }
    }

    #[cold]
    pub fn mismatch(&self, what: &str, ty: Type, expected: Type) -> Fault {
        self.wrong(what, ty, &format!("`{}`", print::ty(self.module, expected)))
    }

    #[cold]
    pub fn wrong(&self, what: &str, ty: Type, expected: &str) -> Fault {
        let ty = print::ty(self.module, ty);
        Fault::invalid(format!("{what} has type `{ty}`, but should be {expected}"))
    }

    /// Returns `fault`, unless a foreign type is involved, which is then reported as unsupported.
    /// LLVM's rules for those types are not implemented here, so such IR may well be valid.
    #[cold]
    pub fn blame_foreign_type(
        &self,
        fault: Fault,
        involved: impl IntoIterator<Item = Type>,
    ) -> Fault {
        let foreign = involved.into_iter().find(|&ty| self.is(ty, Class::FOREIGN));
        foreign.map_or(fault, |ty| unsupported_type(self.module, ty))
    }
}

fn unsupported_type(module: &Module, ty: Type) -> Fault {
    Fault::unsupported(format!("the type `{}` is not supported", print::ty(module, ty)))
}
