//! What a mangled name says about a function: its own name, and the types of its parameters,
//! which unlike the IR's have signedness and pointees.

mod itanium;
mod msvc;

use llspv_ir::{AddressSpace, FloatKind};
use smallvec::SmallVec;

/// A demangled function name.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Demangled<'a> {
    /// Without scopes and template arguments.
    pub name: &'a [u8],
    /// Whether it is a member of a namespace or a class.
    pub scoped: bool,
    pub templated: bool,
    /// The parameters before any `...`. `None` if they are malformed, or are written with what
    /// only a C++ compiler could evaluate. They need not line up with the IR's, which may have
    /// gained `this` or `sret`.
    pub params: Option<Params<'a>>,
}

pub type Params<'a> = SmallVec<[SourceType<'a>; 8]>;

/// A type of the source language: some pointers to a scalar or a vector. A reference counts as a
/// pointer, `_Atomic(T)` as `T`, and `const`, `volatile` and `restrict` are dropped.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourceType<'a> {
    pub base: Base<'a>,
    /// 1 for a scalar.
    pub lanes: u32,
    /// How many pointers lead to the base.
    depth: u8,
    /// The address space of the base, and of each pointer from the innermost on.
    spaces: [u8; MAX_POINTERS + 1],
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Base<'a> {
    Void,
    Bool,
    /// With OpenCL C's widths: `char` is signed, and `long` has 64 bits.
    Int {
        bits: u8,
        signed: bool,
    },
    Float(FloatKind),
    /// A class, an enumeration or a type such as `ocl_image2d_ro`, without scopes and arguments.
    Named(&'a [u8]),
    Block,
    /// An array, a function, or anything else that is not told apart.
    Other,
}

/// What lies behind more pointers than this is [`Base::Other`].
const MAX_POINTERS: usize = 3;

impl<'a> SourceType<'a> {
    pub fn scalar(base: Base<'a>) -> Self {
        Self { base, lanes: 1, depth: 0, spaces: [0; _] }
    }

    /// The same type, in an address space.
    pub fn in_space(mut self, space: u8) -> Self {
        self.spaces[usize::from(self.depth)] = space;
        self
    }

    pub fn pointer(mut self) -> Self {
        if usize::from(self.depth) == MAX_POINTERS {
            self = Self::scalar(Base::Other).in_space(self.spaces[MAX_POINTERS]);
        }
        self.depth += 1;
        self
    }

    /// What a pointer points to, and in which address space: 0 if the name gives none.
    pub fn pointee(mut self) -> Option<(Self, AddressSpace)> {
        self.spaces[usize::from(self.depth)] = 0;
        self.depth = self.depth.checked_sub(1)?;
        let space = std::mem::take(&mut self.spaces[usize::from(self.depth)]);
        Some((self, AddressSpace(space.into())))
    }
}

/// `None` if the symbol is not a mangled name.
pub fn demangle(symbol: &[u8]) -> Option<Demangled<'_>> {
    match symbol {
        [b'_', b'Z', encoding @ ..] => itanium::demangle(encoding),
        [b'?', ..] => msvc::demangle(symbol),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
