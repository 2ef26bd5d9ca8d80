//! Well-formed types, and what each may be used as.

use bitflags::bitflags;
use cranelift_entity::PrimaryMap;

use super::locate;
use crate::{AddressSpace, Fault, Module, Result, Type, TypeData, print};

bitflags! {
    /// A type is in one class, or in none if no operand can have it. A rule names several.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Class: u16 {
        const INT = 1;
        const FLOAT = 1 << 1;
        const POINTER = 1 << 2;
        const INT_VECTOR = 1 << 3;
        const FLOAT_VECTOR = 1 << 4;
        const POINTER_VECTOR = 1 << 5;
        const HANDLE = 1 << 6;
        /// A struct or an array that memory can hold.
        const AGGREGATE = 1 << 7;
        const FOREIGN = 1 << 8;
        const TOKEN = 1 << 9;
        const METADATA = 1 << 10;
        /// A function type that only passes data.
        const SIGNATURE = 1 << 11;
        /// One that passes tokens or metadata too.
        const INTRINSIC_SIGNATURE = 1 << 12;
    }
}

/// The classes that a rule allows, and how a message says so.
pub(super) struct Want(pub Class, pub &'static str);

impl Class {
    pub const INTS: Self = Self::INT.union(Self::INT_VECTOR);
    pub const FLOATS: Self = Self::FLOAT.union(Self::FLOAT_VECTOR);
    pub const POINTERS: Self = Self::POINTER.union(Self::POINTER_VECTOR);
    pub const NUMBERS: Self = Self::INTS.union(Self::FLOATS);
    pub const VECTORS: Self =
        Self::INT_VECTOR.union(Self::FLOAT_VECTOR).union(Self::POINTER_VECTOR);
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

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub class: Class,
    /// 0 for all but vectors.
    pub lanes: u32,
    /// A vector's element, or else the type itself.
    pub scalar: Type,
}

/// A module whose types are well formed, with the shape of each.
pub(super) struct Shapes<'m> {
    pub module: &'m Module,
    shapes: PrimaryMap<Type, Shape>,
}

impl<'m> Shapes<'m> {
    pub fn of(module: &'m Module) -> Result<Self> {
        let handles = module.types.keys();
        let mut this = Self { module, shapes: PrimaryMap::with_capacity(handles.len()) };
        for ty in handles {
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

    /// Requires `what`, which has type `ty`, to be of a class.
    #[inline]
    pub fn want(&self, what: &str, ty: Type, want: &Want) -> Result<()> {
        if self.is(ty, want.0) { Ok(()) } else { Err(self.wrong(what, ty, want.1)) }
    }

    /// Requires `what`, which has type `ty`, to have the type `expected`.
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

    /// The rules for a CPU's own types are not known here, so breaking the others proves nothing.
    #[cold]
    pub fn unless_foreign(&self, fault: Fault, involved: impl IntoIterator<Item = Type>) -> Fault {
        let foreign = involved.into_iter().find(|&ty| self.is(ty, Class::FOREIGN));
        foreign.map_or(fault, |ty| unsupported_type(self.module, ty))
    }
}

fn unsupported_type(module: &Module, ty: Type) -> Fault {
    Fault::unsupported(format!("the type `{}` is not supported", print::ty(module, ty)))
}
