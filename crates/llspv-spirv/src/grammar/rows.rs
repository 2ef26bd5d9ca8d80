//! The rows of the generated tables. They hold indices and never pointers, so loading a program
//! relocates none of them. The constructors have short names because each is written thousands of times.

use std::ops::Range;

use super::tables::{CAPABILITIES, EXTENSIONS, NEEDS, TEXT};
use crate::{Capability, Category, Class, Extension, Kind, OperandInfo, Quantifier, Version};

/// In place of a minor version: none.
pub const NEVER: u8 = u8::MAX;

/// A run of another table: its start in the upper 24 bits and its length in the lower 8.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub u32);

impl Span {
    pub fn range(self) -> Range<usize> {
        let start = self.0 as usize >> 8;
        start..start + (self.0 as usize & 0xff)
    }

    pub fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

/// A kind, with its part of `ROWS` (sorted by value) and of `BY_NAME`.
pub struct KindRow {
    pub name: Span,
    pub category: Category,
    pub rows: Range<u16>,
    pub names: Range<u16>,
}

/// An instruction, an enumerant or an extension.
pub struct Row {
    pub value: u32,
    pub name: Span,
    pub operands: Span,
    needs: u16,
    pub class: Class,
}

impl Row {
    pub fn needs(&self) -> &'static Needs {
        &NEEDS[usize::from(self.needs)]
    }
}

/// What a module must have in order to use a row.
pub struct Needs {
    first: u8,
    last: u8,
    capabilities: Span,
    extensions: Span,
}

impl Needs {
    /// Whether every module has them met.
    pub fn are_none(&self) -> bool {
        (self.first_version(), self.last_version()) == (Some(Version::V1_0), Version::LATEST)
            && self.capabilities().is_empty()
    }

    /// The version from which no extension is needed.
    pub fn first_version(&self) -> Option<Version> {
        Version::from_minor(self.first)
    }

    pub fn last_version(&self) -> Version {
        Version::from_minor(self.last).unwrap_or(Version::LATEST)
    }

    /// Any one of these will do. For a capability, these are instead all that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        &CAPABILITIES[self.capabilities.range()]
    }

    /// Any one of these will do. Those that more drivers know come first.
    pub fn extensions(&self) -> &'static [Extension] {
        &EXTENSIONS[self.extensions.range()]
    }
}

pub const fn k(name: u32, category: Category, rows: [u16; 2], names: [u16; 2]) -> KindRow {
    KindRow { name: Span(name), category, rows: rows[0]..rows[1], names: names[0]..names[1] }
}

pub const fn r(value: u32, name: u32, operands: u32, needs: u16, class: Class) -> Row {
    Row { value, name: Span(name), operands: Span(operands), needs, class }
}

pub const fn n(first: u8, last: u8, capabilities: u32, extensions: u32) -> Needs {
    Needs { first, last, capabilities: Span(capabilities), extensions: Span(extensions) }
}

pub const fn o(kind: Kind, quantifier: Quantifier, name: u32) -> OperandInfo {
    OperandInfo { kind, quantifier, name: Span(name) }
}
