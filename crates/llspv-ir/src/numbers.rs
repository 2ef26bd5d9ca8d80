//! The elements of a constant array of plain numbers, packed as in LLVM's `ConstantDataArray`.
//!
//! A table may have millions of elements. Interning each would take ten times its size in memory,
//! and every walk over the module's constants would have to visit them all.

use std::sync::Arc;

use crate::{Type, TypeData, Types};

/// The bits of each element of an array, in integers of the element's width. Clones share them.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Numbers(Packed);

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
enum Packed {
    U8(Arc<[u8]>),
    U16(Arc<[u16]>),
    U32(Arc<[u32]>),
    U64(Arc<[u64]>),
}

impl Numbers {
    /// Returns the type of the elements, if `array` is a type whose constants can be packed: an
    /// array of `i8`, `i16`, `i32`, `i64`, `half`, `float` or `double`.
    #[inline]
    pub fn element_of(types: &Types, array: Type) -> Option<Type> {
        let TypeData::Array { element, .. } = types[array] else { return None };
        let is_integer = matches!(element, Type::I8 | Type::I16 | Type::I32 | Type::I64);
        (is_integer || matches!(element, Type::HALF | Type::FLOAT | Type::DOUBLE))
            .then_some(element)
    }

    /// Packs numbers, each truncated to `element`, which came from [`Self::element_of`].
    pub(crate) fn new(element: Type, bits: impl Iterator<Item = u64>) -> Self {
        Self(match element {
            Type::I8 => Packed::U8(bits.map(|bits| bits as u8).collect()),
            Type::I16 | Type::HALF => Packed::U16(bits.map(|bits| bits as u16).collect()),
            Type::I32 | Type::FLOAT => Packed::U32(bits.map(|bits| bits as u32).collect()),
            _ => Packed::U64(bits.collect()),
        })
    }

    /// Returns how many bits each element has.
    #[inline]
    pub fn width(&self) -> u32 {
        match self.0 {
            Packed::U8(_) => 8,
            Packed::U16(_) => 16,
            Packed::U32(_) => 32,
            Packed::U64(_) => 64,
        }
    }

    /// Returns how many elements there are.
    #[inline]
    pub fn count(&self) -> usize {
        match &self.0 {
            Packed::U8(all) => all.len(),
            Packed::U16(all) => all.len(),
            Packed::U32(all) => all.len(),
            Packed::U64(all) => all.len(),
        }
    }

    /// Returns the bits of an element, zero-extended. The index must be less than the count.
    #[inline]
    pub fn at(&self, index: usize) -> u64 {
        match &self.0 {
            Packed::U8(all) => all[index].into(),
            Packed::U16(all) => all[index].into(),
            Packed::U32(all) => all[index].into(),
            Packed::U64(all) => all[index],
        }
    }

    /// Returns the bits of each element, zero-extended.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u64> {
        (0..self.count()).map(|index| self.at(index))
    }
}
