//! Turns an offset in bytes into the indices of an access chain.
//!
//! A [`Chain`] starts at a variable and descends into one member after another, for as long as the
//! accessed bytes are sure to lie in a single member. For four bytes at the offset `8 * %i + 4`:
//!
//! ```text
//! type                      offset left      index
//! [9 x { float, i32 }]      8 * %i + 4       %i
//! { float, i32 }            4                1
//! i32                       0
//! ```

use llspv_ir::{Body, Builder, Flags, Result, Type, TypeData, Types, Value};

use super::Addresses;
use super::offset::{Offset, Term};
use super::place::{Object, Place};
use super::variables::{Root, View};
use crate::space;
use crate::target::shader::resources::Kind;
use crate::target::spirv::writer::{is_laid_out, padded_array};

/// One of the objects that a place may be in, together with that place. The steps of an access pass
/// it on.
#[derive(Clone, Copy)]
pub(super) struct Pointee<'a> {
    /// The old body, which has the `alloca` of a local object.
    pub old: &'a Body,
    pub object: Object,
    pub place: &'a Place,
}

/// An access chain under construction: a path to a member of a variable, and the offset that is
/// left within that member.
pub(super) struct Chain {
    pub root: Root,
    pub offset: Offset,
}

impl Chain {
    /// Adds the index of the member that is sure to hold all `size` bytes. Returns `false`, and
    /// leaves the chain as it is, if there is no such member.
    pub fn descend(&mut self, b: &mut Builder, size: u64) -> bool {
        let (types, ty) = (&b.module.types, self.root.ty);
        let step = match types[ty] {
            TypeData::Struct { .. }
                if is_laid_out(self.root.space)
                    && let Some((element, _)) = padded_array(types, ty) =>
            {
                let first = b.number(Type::I32, 0);
                let step = self.element(b, element, b.module.types.size(element), size);
                self.root.path.extend(step.as_ref().map(|_| first));
                step
            }
            TypeData::Struct { .. } => field(
                types,
                ty,
                &self.offset,
                size,
                self.root.space == space::UNIFORM,
            )
            .map(|(index, field, start)| {
                (b.number(Type::I32, index as u64), field, self.offset.plus(-(start as i64)))
            }),
            // A vector of three lanes is padded to four. The padding can be accessed, but no index
            // leads to it.
            TypeData::Vector { .. }
                if types.store_size(ty) < types.size(ty)
                    && self.offset.range().1 >= types.store_size(ty) as i64 =>
            {
                None
            }
            TypeData::Vector { element, .. } | TypeData::Array { element, .. } => {
                self.element(b, element, types.size(element), size)
            }
            _ => None,
        };
        let Some((index, ty, offset)) = step else { return false };
        self.root.path.push(index);
        (self.root.ty, self.offset) = (ty, offset);
        true
    }

    /// Returns the index and the type of the element that holds the bytes, and the offset within
    /// it.
    fn element(
        &self,
        b: &mut Builder,
        element: Type,
        stride: u64,
        size: u64,
    ) -> Option<(Value, Type, Offset)> {
        self.offset.split(b, stride, size).map(|(index, offset)| (index, element, offset))
    }

    /// Builds the `getelementptr` for the path so far.
    pub fn pointer(&self, b: &mut Builder) -> Value {
        let mut indices = vec![b.number(Type::I32, 0)];
        indices.extend(&self.root.path);
        b.gep(Flags::empty(), self.root.variable_type, self.root.variable, &indices)
    }
}

/// Finds the field of a struct that holds all `size` bytes for every value that the offset can
/// have. Returns its index, its type and its start.
fn field(
    types: &Types,
    ty: Type,
    offset: &Offset,
    size: u64,
    is_uniform: bool,
) -> Option<(usize, Type, u64)> {
    let (least, most) = offset.range();
    let last = types.size(ty).checked_sub(size)?;
    let (mut least, mut most) =
        (least.clamp(0, last as i64) as u64, most.clamp(0, last as i64) as u64);
    if let granule @ 1.. = offset.granule().min(1 << 32) {
        let phase =
            |at: u64| (at as i64).wrapping_sub(offset.constant).rem_euclid(granule as i64) as u64;
        (least, most) =
            (least + (granule - phase(least)) % granule, most.checked_sub(phase(most))?);
    } else if offset.constant != least as i64 {
        return None;
    }
    let offsets = types.field_offsets(ty);
    let index = offsets.partition_point(|&start| start <= least).checked_sub(1)?;
    let field = types.member(ty, index as u64).filter(|&field| !types.is_padding(field))?;
    let end = offsets[index] + types.size(field);
    // HLSL pads each element of a constant buffer's array. That padding is never accessed, so any
    // offset is in the one real field.
    let is_only = is_uniform
        && index == 0
        && offsets.len() == 2
        && types.member(ty, 1).is_some_and(|it| types.is_padding(it));
    (least + size <= end && (most + size <= end || is_only)).then_some((
        index,
        field,
        offsets[index],
    ))
}

impl Addresses<'_> {
    /// Starts a chain to `offset` in one view of an object. Returns `None` if the object has no
    /// such view.
    pub(super) fn chain(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        view: View,
        offset: &Offset,
    ) -> Result<Option<Chain>> {
        let Pointee { old, object, place } = pointee;
        let Some(root) = self.root(b, old, object, place, view)? else { return Ok(None) };
        let mut chain = Chain { root, offset: offset.clone() };
        if let Some(element) = self.element_type(b, object).filter(|&ty| ty != Type::I8) {
            if view == View::Typed {
                chain.root.path.push(place.element[0]);
                chain.root.ty =
                    b.module.types.member(chain.root.ty, 0).expect("the contents are an array");
            } else {
                chain
                    .offset
                    .add(b, Term::unbounded(place.element[0], b.module.types.size(element)));
            }
        } else if let (View::Typed, Some((start, size))) = (view, place.member) {
            // The pointer stays in one member of a constant buffer, so the chain can go down to
            // that member even if the offset has no known bound.
            chain.offset = Offset::of(start as i64);
            while chain.descend(b, size) {}
            chain.offset = offset.plus(chain.offset.constant - start as i64);
        }
        Ok(Some(chain))
    }

    pub(super) fn element_size(&self, b: &Builder, object: Object) -> Option<u64> {
        Some(b.module.types.size(self.element_type(b, object)?))
    }

    /// Returns the type of an element, if the object is a buffer with any number of elements. That
    /// of a byte-address buffer is `i8`.
    pub(super) fn element_type(&self, b: &Builder, object: Object) -> Option<Type> {
        let Object::Resource(id) = object else { return None };
        let Kind::Buffer { contents, .. } = self.resources.get(id).1 else { return None };
        let TypeData::Array { element, len: 0 } = b.module.types[contents] else { return None };
        Some(element)
    }
}
