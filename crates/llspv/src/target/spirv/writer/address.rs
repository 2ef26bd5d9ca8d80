//! Pointers: casts between pointee types and address spaces, and `getelementptr`.
//!
//! LLVM's pointers are untyped and SPIR-V's are typed, so each use casts its pointer to the type
//! that it needs. LLVM's optimiser also turns many a `getelementptr` into an offset in bytes. Where
//! it can, this module turns such an offset back into the elements and members of the pointer's own
//! type:
//!
//! ```text
//! getelementptr i8, ptr %p, i64 20      ; %p points to { i32, float }
//!     =>  OpPtrAccessChain %float_pointer %p %two %one
//! ```

use llspv_ir::{AddressSpace, Body, Fault, Flags, Result, Type, TypeData, Types, Value};
use llspv_spirv::{Id, Op};
use smallvec::SmallVec;

use super::{Typed, Writer};
use crate::space;

type Indices = SmallVec<[Id; 8]>;

/// The most types that [`leading_members`] returns.
const MOST_LEADING: usize = 8;

/// Returns `ty`, its first member, that one's first member and so on. They all have the same
/// address.
pub(crate) fn leading_members(types: &Types, ty: Type) -> impl Iterator<Item = Type> {
    let first = |&outer: &Type| types.member(outer, 0).filter(|_| types.is_aggregate(outer));
    std::iter::successors(Some(ty), first).take(MOST_LEADING)
}

/// Whether a `getelementptr` with one index over this type only counts bytes, as the optimiser
/// writes it, and so says nothing of what the memory holds.
pub(crate) fn is_raw_bytes(types: &Types, source: Type) -> bool {
    source == Type::I8 || matches!(types[source], TypeData::Array { element: Type::I8, .. })
}

impl Writer<'_> {
    /// Returns the same address as a pointer to `pointee`.
    #[inline]
    pub fn point_to(&mut self, pointer: Typed, pointee: Type) -> Typed {
        if self.pointee(pointer.ty) == pointee { pointer } else { self.repoint(pointer, pointee) }
    }

    /// Casts a pointer with `OpBitcast`, even where an access chain of zeros would reach `pointee`.
    ///
    /// Drivers treat a cast as nothing, which is what the IR has. They treat such a chain as an
    /// instruction, which keeps Intel's CPU runtime from merging the stores of two branches.
    fn repoint(&mut self, pointer: Typed, pointee: Type) -> Typed {
        let ty = self.pointer_type(pointee, self.space_of(pointer.ty));
        self.bitcast(pointer, ty)
    }

    /// Returns the [`leading_members`] of `ty`. If the last is a pointer, it has its inferred
    /// pointee.
    pub fn leading_types(&mut self, ty: Type) -> SmallVec<[Type; MOST_LEADING]> {
        let mut chain: SmallVec<_> = leading_members(&self.module.types, ty).collect();
        if let [.., outer, last] = &mut chain[..] {
            *last = self.member_type(*outer, 0);
        }
        chain
    }

    /// Returns an operand as a pointer to `pointee`. A null or undefined pointer is declared with
    /// that type, and needs no cast.
    #[inline]
    pub fn pointer_operand(&mut self, value: Value, pointee: Type) -> Typed {
        match value.constant().filter(|&constant| self.is_untyped_pointer(constant)) {
            Some(constant) => {
                let ty =
                    self.pointer_type(pointee, self.space_of(self.module.constants[constant].ty));
                if self.module.constants.is_zero(constant) { self.null(ty) } else { self.undef(ty) }
            }
            None => {
                let pointer = self.operand(value);
                self.point_to(pointer, pointee)
            }
        }
    }

    /// Returns an operand as a pointer through which values of type `ty` can be read or written. If
    /// those values are pointers, the operand keeps whatever pointee it already has for them.
    #[inline(always)]
    pub fn access_operand(&mut self, value: Value, ty: Type) -> Typed {
        match value.inst().and_then(|inst| self.values[inst]) {
            Some(pointer) if self.pointee(pointer.ty) == ty => pointer,
            _ => self.adapt_access_operand(value, ty),
        }
    }

    /// Returns the pointer and the value of a store, cast so that the one points to the other.
    #[inline(always)]
    pub fn store_operands(&mut self, body: &Body, pointer: Value, value: Value) -> (Typed, Typed) {
        let pointer = self.access_operand(pointer, body.type_of(&self.module.constants, value));
        (pointer, self.operand_as(value, self.pointee(pointer.ty)))
    }

    /// Fails if a pointer points into memory that is read-only.
    #[inline]
    pub fn check_writable(&self, pointer: Typed) -> Result<()> {
        if matches!(self.space_of(pointer.ty), space::CONSTANT | space::INPUT) {
            return Err(Fault::unsupported("this address space cannot be written to"));
        }
        Ok(())
    }

    fn adapt_access_operand(&mut self, value: Value, ty: Type) -> Typed {
        let Some(space) = self.module.types.address_space(ty) else {
            return self.pointer_operand(value, ty);
        };
        let (pointer, space) = (self.operand(value), space::canonical(space));
        let held = self.pointee(pointer.ty);
        if self.points_into(held, space) {
            return pointer;
        }
        let leading = self.leading_types(held);
        let found = leading.into_iter().find(|&inner| self.points_into(inner, space));
        let pointee = found.unwrap_or_else(|| self.pointer_type(self.pointee(ty), space));
        self.point_to(pointer, pointee)
    }

    /// Whether `ty` is a pointer into `space`.
    fn points_into(&self, ty: Type, space: AddressSpace) -> bool {
        self.module.types.address_space(ty).map(space::canonical) == Some(space)
    }

    /// Casts a pointer to or from the generic address space, and keeps its pointee.
    #[inline]
    pub fn cast_address_space(&mut self, pointer: Typed, to: AddressSpace) -> Typed {
        let in_generic = |space| matches!(space, space::PRIVATE | space::GLOBAL | space::LOCAL);
        let op = match (self.space_of(pointer.ty), to) {
            (from, to) if from == to => return pointer,
            (from, space::GENERIC) if in_generic(from) => Op::PtrCastToGeneric,
            (space::GENERIC, to) if in_generic(to) => Op::GenericCastToPtr,
            (from, to) => {
                let message = format!(
                    "SPIR-V cannot cast a pointer from address space {} to {}",
                    from.0, to.0
                );
                return self.fail(Fault::unsupported(message));
            }
        };
        let ty = self.pointer_type(self.pointee(pointer.ty), to);
        self.value(op, ty, pointer.id)
    }

    /// Writes a `getelementptr`. `ty` is the inferred type of its result, which guides the choice
    /// of members but need not be the type that is returned.
    pub fn element_address(
        &mut self,
        flags: Flags,
        source: Type,
        base: Value,
        indices: &[Value],
        ty: Type,
    ) -> Typed {
        let inbounds = flags.contains(Flags::INBOUNDS);
        let Some((&element, members)) = indices.split_first() else { return self.operand(base) };
        if members.is_empty() && is_raw_bytes(&self.module.types, source) {
            let base = self.operand(base);
            return self.byte_address(inbounds, base, source, element, self.pointee(ty));
        }
        let base = self.access_operand(base, source);
        let element =
            (self.module.constants.bits(element) != Some(0)).then(|| self.operand(element).id);
        let (mut reached, mut ids) = (self.pointee(base.ty), Indices::new());
        for &index in members {
            ids.push(self.operand(index).id);
            reached = self.member_type(reached, self.module.constants.bits(index).unwrap_or(0));
        }
        self.access_chain(inbounds, base, element, &ids, reached)
    }

    /// Adds `index` times the size of `source` to a pointer. The step is made in elements and
    /// members of the pointer's own type, or of the `wanted` pointee, if the offset fits one of
    /// them.
    fn byte_address(
        &mut self,
        inbounds: bool,
        base: Typed,
        source: Type,
        index: Value,
        wanted: Type,
    ) -> Typed {
        let (types, held) = (&self.module.types, self.pointee(base.ty));
        let stride = types.size(source);
        let offset = self
            .module
            .constants
            .signed_bits(types, index)
            .and_then(|n| n.checked_mul(stride as i64));
        if let Some(offset) = offset {
            for unit in [held, wanted, Type::I8] {
                if let Some(path) = self.path_to_offset(unit, offset, wanted) {
                    return self.follow(inbounds, base, unit, &path);
                }
            }
        }
        let mut units = self.leading_types(held);
        units.insert(0, wanted);
        units.retain(|&mut unit| self.step_size(unit) == Some(stride));
        // The wanted type is best, and costs no cast if the pointer has it already.
        let unit = units.iter().copied().find(|&unit| unit != Type::I8).unwrap_or(source);
        let (base, element) = (self.point_to(base, unit), self.operand(index).id);
        self.access_chain(inbounds, base, Some(element), &[], unit)
    }

    /// Returns the size of a type, if it is not zero and the driver is sure to agree on it.
    fn step_size(&self, ty: Type) -> Option<u64> {
        let types = &self.module.types;
        (types.is_sized(ty) && !matches!(types[ty], TypeData::Target(_)))
            .then(|| types.size(ty))
            .filter(|&size| size > 0)
    }

    /// Finds what starts at `offset` in an array of `unit`s, and descends to the type `wanted` if
    /// that starts there too. Returns `None` if nothing starts there.
    fn path_to_offset(&mut self, unit: Type, offset: i64, wanted: Type) -> Option<Path> {
        let size = self.step_size(unit)? as i64;
        let mut rest = u64::try_from(offset % size).ok()?;
        let mut path = Path { element: offset / size, members: SmallVec::new(), reached: unit };
        while rest != 0
            || (path.reached != wanted && self.leading_types(path.reached).contains(&wanted))
        {
            let types = &self.module.types;
            let (index, start) = match types[path.reached] {
                TypeData::Array { element, len } => {
                    let size = self.step_size(element)?;
                    Some((rest / size, rest / size * size)).filter(|&(index, _)| index < len)?
                }
                TypeData::Struct { .. } => {
                    let offsets = types.field_offsets(path.reached);
                    let index = if rest == 0 {
                        0
                    } else {
                        offsets.partition_point(|&start| start <= rest).checked_sub(1)?
                    };
                    (index as u64, offsets[index])
                }
                _ => return None,
            };
            if path.members.len() == path.members.inline_size() {
                return None;
            }
            path.members.push(i32::try_from(index).ok()?);
            path.reached = self.member_type(path.reached, index);
            rest -= start;
        }
        Some(path)
    }

    /// Writes the access chain for a path that [`Self::path_to_offset`] has found.
    fn follow(&mut self, inbounds: bool, base: Typed, unit: Type, path: &Path) -> Typed {
        let base = self.point_to(base, unit);
        let element = (path.element != 0).then(|| self.int(self.size_type, path.element as u64).id);
        let members: Indices = path.members.iter().map(|&index| self.u32(index as u32)).collect();
        self.access_chain(inbounds, base, element, &members, path.reached)
    }

    fn access_chain(
        &mut self,
        inbounds: bool,
        base: Typed,
        element: Option<Id>,
        members: &[Id],
        reached: Type,
    ) -> Typed {
        let op = match (element, inbounds) {
            (None, _) if members.is_empty() => return base,
            (None, false) => Op::AccessChain,
            (None, true) => Op::InBoundsAccessChain,
            (Some(_), false) => Op::PtrAccessChain,
            (Some(_), true) => Op::InBoundsPtrAccessChain,
        };
        let ty = if members.is_empty() {
            base.ty
        } else {
            self.pointer_type(reached, self.space_of(base.ty))
        };
        self.value(op, ty, (base.id, element, members))
    }
}

/// The way from a pointer to some part of an array: an element, and then nested members of it.
struct Path {
    element: i64,
    members: SmallVec<[i32; 8]>,
    reached: Type,
}
