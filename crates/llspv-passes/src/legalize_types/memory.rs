//! Rewrites the variables, addresses, loads and stores of types that memory cannot hold as they
//! are.
//!
//! An `alloca`, or an attribute such as `byval`, gets the [storage type](super::storage). A
//! `getelementptr` is rebuilt over types of the same sizes. A load or a store is split into
//! accesses of legal types, which touch exactly the bytes that the original did:
//!
//! ```text
//! %r = load i24, ptr %p, align 4   =>   %a = load i16, ptr %p, align 4
//!                                       %q = getelementptr inbounds i8, ptr %p, i64 2
//!                                       %b = load i8, ptr %q, align 2
//!                                       %low = zext i16 %a to i24
//!                                       %wide = zext i8 %b to i24
//!                                       %high = shl i24 %wide, 16
//!                                       %r = or i24 %low, %high
//! ```
//!
//! Values keep their types, which the later steps legalise.

use llspv_ir::{
    Access, AttributeData, AttributeList, Builder, CallSiteData, Flags, Func, Module, Op,
    PointeeRole, Result, Rewrite, Rewriter, Type, TypeData, Value, Visit, print,
};

use super::bitcast::BitStream;
use super::facts::Facts;
use super::storage::Storage;

pub(super) fn legalize(
    module: &mut Module,
    rewriter: &mut Rewriter,
    func: Func,
    facts: &Facts,
    storage: &mut Storage,
) -> Result<()> {
    let mut pass = Memory { facts, storage };
    module.functions[func].attributes = pass.attributes(module, module.functions[func].attributes);
    for hint in &mut module.functions[func].pointee_hints {
        *hint = hint.filter(|&ty| !facts.needs_storage_type(ty));
    }
    rewriter.rewrite(module, func, &mut pass)
}

struct Memory<'a> {
    facts: &'a Facts,
    storage: &'a mut Storage,
}

/// The address of one part of a split access, as an offset in bytes from the original pointer.
#[derive(Clone, Copy)]
struct Address {
    base: Value,
    offset: u64,
    access: Access,
}

impl Address {
    /// Starts on an access to a `ty`. It fails if the access is atomic, since that cannot be split.
    fn new(b: &Builder, facts: &Facts, base: Value, access: Access, ty: Type) -> Result<Self> {
        if access.is_atomic() {
            return Err(facts.missing_atomic(print::ty(b.module, ty)));
        }
        Ok(Self { base, offset: 0, access })
    }

    fn at(self, offset: u64) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    /// Returns the pointer and the alignment for an access to a `ty` here. Where the offset allows,
    /// the `getelementptr` counts in elements of `ty`, which spares a target with typed pointers a
    /// cast.
    fn pointer_to(self, b: &mut Builder, ty: Type) -> (Value, Access) {
        let (types, size) = (&b.module.types, b.module.types.size(ty));
        let is_element = types.member_count(ty).is_none() && size == types.store_size(ty);
        let pointer = if is_element && self.offset.is_multiple_of(size) {
            b.element_offset(ty, self.base, self.offset / size)
        } else {
            b.byte_offset(self.base, self.offset)
        };
        (pointer, Access { align: self.access.align.at_offset(self.offset), ..self.access })
    }
}

impl Rewrite for Memory<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let facts = self.facts;
        Ok(Some(match visit.op {
            Op::Alloca { allocated, count, align } => {
                let allocated = self.storage.of(&mut b.module.types, facts, allocated);
                b.push(Op::Alloca { allocated, count, align }, visit.ty)
            }
            Op::Load { pointer, access } if facts.splits_access(visit.ty) => {
                self.load(b, visit.ty, Address::new(b, facts, pointer, access, visit.ty)?)?
            }
            Op::Store { value, pointer, access } if facts.splits_access(b.type_of(value)) => {
                self.store(b, value, Address::new(b, facts, pointer, access, b.type_of(value))?)?;
                pointer
            }
            Op::Gep { flags, source, base, indices } if facts.needs_storage_type(source) => {
                let indices = b.body[indices].to_vec();
                self.split_gep(b, flags, source, base, &indices, visit.ty)
            }
            Op::Call { math, site, callee, args } => {
                let data = b.module.attributes[site];
                let attributes = self.attributes(b.module, data.attributes);
                let site = b.module.attributes.call_site(CallSiteData { attributes, ..data });
                b.push(Op::Call { math, site, callee, args }, visit.ty)
            }
            _ => return Ok(None),
        }))
    }
}

impl Memory<'_> {
    /// Gives attributes such as `byval` their storage types. A `byval` keeps its old alignment.
    fn attributes(&mut self, module: &mut Module, list: AttributeList) -> AttributeList {
        let mut sets = module.attributes[list].to_vec();
        for set in &mut sets {
            let data = module.attributes[*set].clone();
            let Some((role, ty)) = data.pointee.filter(|it| self.facts.needs_storage_type(it.1))
            else {
                continue;
            };
            let align = data.align.or((role == PointeeRole::ByVal).then(|| module.types.align(ty)));
            let pointee = Some((role, self.storage.of(&mut module.types, self.facts, ty)));
            *set = module.attributes.set(AttributeData { pointee, align, ..data });
        }
        module.attributes.list(&sets)
    }

    /// Rebuilds a `getelementptr` as a chain with one for each index. Each is over a legal type
    /// that has the size of that index's step.
    fn split_gep(
        &mut self,
        b: &mut Builder,
        flags: Flags,
        source: Type,
        mut pointer: Value,
        indices: &[Value],
        result: Type,
    ) -> Value {
        let mut outer = None;
        for &index in indices {
            let (member, unit, index) = match outer {
                None => (source, self.storage.of(&mut b.module.types, self.facts, source), index),
                Some(outer) => self.step_into(b, outer, index, pointer),
            };
            outer = Some(member);
            if !b.is_zero(index) && b.module.types.size(unit) > 0 {
                let is_vector = b.module.types.lanes(b.type_of(index)).is_some();
                let ty = if is_vector { result } else { b.type_of(pointer) };
                let indices = b.body.value_list([index]);
                pointer = b.push(Op::Gep { flags, source: unit, base: pointer, indices }, ty);
            }
        }
        if b.type_of(pointer) == result { pointer } else { b.splat(result, pointer) }
    }

    /// Returns the type of the member of `outer` that `index` selects, and the source type and the
    /// index of a `getelementptr` that reaches that member.
    fn step_into(
        &mut self,
        b: &mut Builder,
        outer: Type,
        index: Value,
        pointer: Value,
    ) -> (Type, Type, Value) {
        let (field, size_type) = (b.constant_bits(index).unwrap_or(0), b.size_type(pointer));
        let types = &mut b.module.types;
        let (member, offset) = types.member_and_offset(outer, field).expect("it is verified");
        let stride = types.stride(outer, member);
        match types[outer] {
            TypeData::Struct { .. } => (member, Type::I8, b.number(size_type, offset)),
            _ if stride != types.size(member) => (member, types.array(Type::I8, stride), index),
            _ => (member, self.storage.of(types, self.facts, member), index),
        }
    }

    fn load(&self, b: &mut Builder, ty: Type, address: Address) -> Result<Value> {
        if !self.facts.splits_access(ty) {
            let (pointer, access) = address.pointer_to(b, ty);
            return Ok(b.load(ty, pointer, access));
        }
        let parts = parts(b, ty)?.into_iter();
        let parts = parts.map(|(part, offset)| self.load(b, part, address.at(offset)));
        let mut parts = parts.collect::<Result<Vec<_>>>()?;
        if is_bit_packed(b, ty) {
            let (mut bits, types) = (BitStream::of(b, &parts), &b.module.types);
            let (lane, lanes) = (types.scalar(ty), types.lanes(ty).unwrap_or(1));
            parts = (0..lanes).map(|_| bits.take(b, lane)).collect();
        }
        Ok(b.compose(ty, &parts))
    }

    fn store(&self, b: &mut Builder, value: Value, address: Address) -> Result<()> {
        let ty = b.type_of(value);
        if !self.facts.splits_access(ty) {
            let (pointer, access) = address.pointer_to(b, ty);
            b.store(value, pointer, access);
            return Ok(());
        }
        let (parts, mut values) = (parts(b, ty)?, b.members(value));
        if is_bit_packed(b, ty) {
            let mut bits = BitStream::of(b, &values);
            values = parts.iter().map(|&(word, _)| bits.take(b, word)).collect();
        }
        let mut parts = values.into_iter().zip(parts);
        parts.try_for_each(|(value, (_, offset))| self.store(b, value, address.at(offset)))
    }
}

/// Whether a type is split by bits and not by members: it is a number, or a vector whose lanes are
/// not whole bytes.
fn is_bit_packed(b: &Builder, ty: Type) -> bool {
    let types = &b.module.types;
    types.int_bits(ty).is_some()
        || types.is_float(ty)
        || (types.lanes(ty).is_some() && !b.lane_bits(ty).is_multiple_of(8))
}

/// Returns the type and the offset of each access that one to `ty` is split into. These are its
/// members, or for a bit-packed type the integers that cover its bytes.
fn parts(b: &mut Builder, ty: Type) -> Result<Vec<(Type, u64)>> {
    if !is_bit_packed(b, ty) {
        return b.member_layout(ty);
    }
    let (size, mut words, mut offset) = (b.module.types.store_size(ty), Vec::new(), 0);
    while offset < size {
        let bytes = 1 << (size - offset).min(8).ilog2();
        words.push((b.module.types.int(8 * bytes as u32), offset));
        offset += bytes;
    }
    Ok(words)
}
