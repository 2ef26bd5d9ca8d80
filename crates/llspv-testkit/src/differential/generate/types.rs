//! Models the types of generated programs, and their layout under [`DATA_LAYOUT`]. The generator
//! has its own model, so that it cannot share a mistake with llspv's.

use std::fmt;

pub const DATA_LAYOUT: &str =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

pub const PRIVATE: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const CONSTANT: u32 = 2;
pub const LOCAL: u32 = 3;
pub const GENERIC: u32 = 4;
/// The parts of global memory that are on the device and on the host.
pub const PARTS_OF_GLOBAL: [u32; 2] = [5, 6];
pub const SHADER_PRIVATE: u32 = 10;
pub const STORAGE: u32 = 11;
pub const UNIFORM: u32 = 12;
pub const PUSH_CONSTANT: u32 = 13;

/// An LLVM type. Integers and floats have their width in bits, and pointers their address space.
#[derive(Clone, PartialEq)]
pub enum Type {
    Int(usize),
    Float(usize),
    Pointer(u32),
    /// A shader's resource handle, by the name of its type.
    Handle(String),
    Vector(usize, Box<Type>),
    Array(usize, Box<Type>),
    Struct {
        packed: bool,
        fields: Vec<Type>,
    },
}

impl Type {
    pub fn vector(lanes: usize, element: Type) -> Type {
        Type::Vector(lanes, Box::new(element))
    }

    pub fn pair(first: Type, second: Type) -> Type {
        Type::Struct { packed: false, fields: vec![first, second] }
    }

    /// Returns a vector's element type, or else the type itself.
    pub fn element(&self) -> &Type {
        if let Type::Vector(_, element) = self { element } else { self }
    }

    pub fn lanes(&self) -> usize {
        if let Type::Vector(lanes, _) = self { *lanes } else { 1 }
    }

    /// Returns the number of bits in one lane.
    pub fn width(&self) -> usize {
        self.element().bits()
    }

    /// Returns `element`, or a vector of it with as many lanes if this type is a vector.
    pub fn with_element(&self, element: Type) -> Type {
        if let Type::Vector(lanes, _) = self { Type::vector(*lanes, element) } else { element }
    }

    pub fn is_float(&self) -> bool {
        matches!(self.element(), Type::Float(_))
    }

    pub fn is_int(&self) -> bool {
        matches!(self.element(), Type::Int(_))
    }

    /// Returns the members of an array or a struct, or `None` for any other type.
    pub fn members(&self) -> Option<Vec<Type>> {
        match self {
            Type::Array(count, element) => Some(vec![(**element).clone(); *count]),
            Type::Struct { fields, .. } => Some(fields.clone()),
            _ => None,
        }
    }

    /// Whether any scalar inside satisfies `test`.
    pub fn contains(&self, test: fn(&Type) -> bool) -> bool {
        match self.members() {
            Some(members) => members.iter().any(|member| member.contains(test)),
            None => test(self.element()),
        }
    }

    pub fn has_pointer(&self) -> bool {
        self.contains(|scalar| matches!(scalar, Type::Pointer(_)))
    }

    /// Returns the number of bits that hold the value, without padding.
    pub fn bits(&self) -> usize {
        match self {
            Type::Int(bits) | Type::Float(bits) => *bits,
            Type::Pointer(_) | Type::Handle(_) => 64,
            Type::Vector(count, element) | Type::Array(count, element) => count * element.bits(),
            Type::Struct { fields, .. } => fields.iter().map(Type::bits).sum(),
        }
    }

    /// Whether a store defines every bit that it covers, and any bits can be loaded.
    pub fn is_dense(&self) -> bool {
        self.bits() == 8 * self.store_size() && !self.has_pointer()
    }

    pub fn align(&self) -> usize {
        match self {
            Type::Array(_, element) => element.align(),
            Type::Struct { packed: true, .. } => 1,
            Type::Struct { fields, .. } => fields.iter().map(Type::align).max().unwrap_or(1),
            Type::Vector(..) => self.store_size().next_power_of_two(),
            _ => self.store_size().next_power_of_two().min(8),
        }
    }

    pub fn store_size(&self) -> usize {
        match self.members() {
            Some(members) => self.offset(members.len()).next_multiple_of(self.align()),
            None => self.bits().div_ceil(8),
        }
    }

    /// Returns the distance in bytes between two elements of an array of this type.
    pub fn size(&self) -> usize {
        self.store_size().next_multiple_of(self.align())
    }

    /// Returns the offset of an aggregate's member. The index after the last gives the end of the
    /// members.
    pub fn offset(&self, index: usize) -> usize {
        let members = self.members().expect("an aggregate");
        let packed = matches!(self, Type::Struct { packed: true, .. });
        let start_after = |end: usize, member: &Type| {
            end.next_multiple_of(if packed { 1 } else { member.align() })
        };
        let end =
            members[..index].iter().fold(0, |end, member| start_after(end, member) + member.size());
        members.get(index).map_or(end, |member| start_after(end, member))
    }

    /// Returns a scalar or vector as the name of an intrinsic spells it, such as `v4f32`.
    pub fn mangled(&self) -> String {
        match self {
            Type::Float(bits) => format!("f{bits}"),
            Type::Pointer(space) => format!("p{space}"),
            Type::Vector(lanes, element) => format!("v{lanes}{}", element.mangled()),
            _ => self.to_string(),
        }
    }

    /// Returns a constant of this type with `scalar` in every lane.
    pub fn splat(&self, scalar: impl fmt::Display) -> String {
        match self {
            Type::Vector(_, element) => format!("splat ({element} {scalar})"),
            _ => scalar.to_string(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int(bits) => write!(out, "i{bits}"),
            Type::Float(16) => write!(out, "half"),
            Type::Float(32) => write!(out, "float"),
            Type::Float(_) => write!(out, "double"),
            Type::Pointer(PRIVATE) => write!(out, "ptr"),
            Type::Pointer(space) => write!(out, "ptr addrspace({space})"),
            Type::Handle(name) => write!(out, "%{name}"),
            Type::Vector(lanes, element) => write!(out, "<{lanes} x {element}>"),
            Type::Array(count, element) => write!(out, "[{count} x {element}]"),
            Type::Struct { packed: true, fields } => write!(out, "<{{ {} }}>", list(fields)),
            Type::Struct { fields, .. } => write!(out, "{{ {} }}", list(fields)),
        }
    }
}

/// Joins `items` with commas.
pub fn list(items: impl IntoIterator<Item: fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
