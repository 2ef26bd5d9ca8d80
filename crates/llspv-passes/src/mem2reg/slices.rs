//! Cuts the accesses to a variable into slices that can each be promoted, as LLVM's scalar
//! replacement of aggregates (SROA) does.
//!
//! Unoptimised code copies structs with `memcpy`, sets one lane of a vector through its address, and
//! reads a union as another type. So its accesses to a variable overlap without being alike. The
//! variable is cut wherever a scalar of any access starts or ends, and each access becomes one for
//! each slice that it covers:
//!
//! ```text
//! store <2 x float> %v, ptr %slot         store float %v0, ptr %slot
//!                                   =>    store float %v1, ptr %slot.4
//! %bits = load i32, ptr %slot.4           %lane = load float, ptr %slot.4
//!                                         %bits = bitcast float %lane to i32
//! ```

use llspv_ir::{
    Align, Body, Builder, CastOp, EntitySet, Inst, Intrinsic, Module, Op, Result, Rewrite, Type,
    TypeData, Types, Value, Visit,
};
use smallvec::SmallVec;

use super::{Address, Addresses};
use crate::opaque::is_handle;
use crate::{CastHandle, nothing};

/// The longest access that is cut, in bytes. A longer one keeps its variable in memory.
const LONGEST_ACCESS: u64 = 256;

/// The scalars of a type, each with its offset.
type Scalars = SmallVec<[(u64, Type); 16]>;

/// The slices of the variables in one function, and the rewrite that accesses them.
pub(super) struct Slices<'a> {
    addresses: &'a Addresses,
    /// Where each slice starts and the type that it holds, in order.
    slices: Vec<(Address, Type)>,
    cast_handle: Option<CastHandle>,
}

/// Some bytes of a variable that an access covers.
struct Span {
    start: Address,
    end: u64,
    /// The scalar that the bytes are, unless they are only copied or set.
    ty: Option<Type>,
}

impl<'a> Slices<'a> {
    /// Cuts each variable whose address does not escape. Returns `None` if there is none.
    pub fn find(
        module: &mut Module,
        body: &Body,
        addresses: &'a Addresses,
        cast_handle: Option<CastHandle>,
    ) -> Option<Self> {
        let mut spans = spans(module, body, addresses, cast_handle.is_some());
        let end = |span: &Span| Address { offset: span.end, ..span.start };
        let mut cuts = Vec::from_iter(spans.iter().flat_map(|span| [span.start, end(span)]));
        cuts.sort_unstable();
        cuts.dedup();
        spans.sort_by_key(|span| span.start);
        let (mut slices, mut spans, mut covered) = (Vec::new(), &spans[..], None);
        for &[mut start, next] in cuts.array_windows() {
            let starting;
            (starting, spans) = spans.split_at(spans.partition_point(|span| span.start <= start));
            covered = starting.iter().map(end).chain(covered).max();
            // The byte of an `i1` may be read as more than its lowest bit.
            let exact = starting.iter().filter(|it| end(it) == next).find_map(|it| it.ty);
            if let Some(ty) = exact.filter(|&ty| ty != Type::I1) {
                slices.push((start, ty));
                continue;
            }
            while covered >= Some(next) && start < next {
                let aligned = Align::covering(8).at_offset(start.offset).bytes();
                let bytes = aligned.min(1 << (next.offset - start.offset).ilog2());
                slices.push((start, module.types.int(8 * bytes as u32)));
                start.offset += bytes;
            }
        }
        (!slices.is_empty()).then_some(Self { addresses, slices, cast_handle })
    }

    /// Returns the slices in `bytes` bytes at `offset` from an old pointer, with their offsets from
    /// that pointer. There are none unless its variable has been cut.
    fn within(&self, pointer: Value, offset: u64, bytes: u64) -> Scalars {
        let Some(base) = pointer.inst().and_then(|inst| self.addresses[inst]) else {
            return Scalars::new();
        };
        let at = |offset| Address { offset: base.offset.saturating_add(offset), ..base };
        let rest = &self.slices[self.slices.partition_point(|it| it.0 < at(offset))..];
        let inside = rest.iter().take_while(|it| it.0 < at(offset.saturating_add(bytes)));
        inside.map(|&(start, ty)| (start.offset - base.offset, ty)).collect()
    }

    fn is_cut(&self, pointer: Value, bytes: u64) -> bool {
        bytes <= LONGEST_ACCESS && !self.within(pointer, 0, bytes).is_empty()
    }

    /// Loads a value of type `ty` from `offset` bytes after a pointer, which is `old` in the old body and
    /// `new` in the new one.
    fn load(&self, b: &mut Builder, [old, new]: [Value; 2], offset: u64, ty: Type) -> Value {
        if let Some(count) = b.module.types.member_count(ty) {
            let members = Vec::from_iter((0..count).map(|index| {
                let (member, start) = member(b, ty, index);
                self.load(b, [old, new], offset + start, member)
            }));
            return b.compose(ty, &members);
        }
        let (int, slices) = self.pieces(b, old, offset, ty);
        let mut whole = b.zero(int);
        for (index, (start, held)) in slices.into_iter().enumerate() {
            let address = b.byte_offset(new, start);
            let slice = b.load(held, address, Align::ONE);
            if held == ty {
                return slice;
            }
            let bits = self.to_bits(b, slice);
            let bits = b.zext(bits, int);
            let bits = b.shl(bits, 8 * (start - offset));
            whole = if index == 0 { bits } else { b.or(whole, bits) };
        }
        self.with_bits(b, whole, ty)
    }

    fn store(&self, b: &mut Builder, [old, new]: [Value; 2], offset: u64, value: Value) {
        let ty = b.type_of(value);
        if let Some(count) = b.module.types.member_count(ty) {
            for index in 0..count {
                let (start, member) = (member(b, ty, index).1, b.extract(value, index as u32));
                self.store(b, [old, new], offset + start, member);
            }
            return;
        }
        for (start, held) in self.pieces(b, old, offset, ty).1 {
            let mut slice = value;
            if held != ty {
                let bits = self.to_bits(b, value);
                let bits = b.lshr(bits, 8 * (start - offset));
                slice = self.with_bits(b, bits, held);
            }
            let address = b.byte_offset(new, start);
            b.store(slice, address, Align::ONE);
        }
    }

    /// Returns the integer type of a scalar's size, and the slices that the scalar covers.
    fn pieces(&self, b: &mut Builder, old: Value, offset: u64, ty: Type) -> (Type, Scalars) {
        (bits_type(b, ty), self.within(old, offset, b.module.types.store_size(ty)))
    }

    fn to_bits(&self, b: &mut Builder, scalar: Value) -> Value {
        let ty = b.type_of(scalar);
        let int = bits_type(b, ty);
        match b.module.types[ty] {
            TypeData::Int(_) => b.zext(scalar, int),
            TypeData::Pointer(_) => b.cast(CastOp::PtrToInt, scalar, int),
            TypeData::Target(_) if let Some(cast) = self.cast_handle => cast(b, scalar, int),
            _ => b.bitcast(scalar, int),
        }
    }

    /// Returns the scalar of type `ty` that has the low bits of an integer.
    fn with_bits(&self, b: &mut Builder, bits: Value, ty: Type) -> Value {
        let int = bits_type(b, ty);
        let bits = b.zext(bits, int);
        match b.module.types[ty] {
            TypeData::Target(_) if let Some(cast) = self.cast_handle => cast(b, bits, ty),
            _ if b.is_zero(bits) => b.zero(ty),
            TypeData::Int(_) => b.zext(bits, ty),
            TypeData::Pointer(_) => b.cast(CastOp::IntToPtr, bits, ty),
            _ => b.bitcast(bits, ty),
        }
    }

    /// Copies or sets the slices at one end of a call, and returns false if neither end has any.
    fn transfer(&self, b: &mut Builder, visit: Visit, transfer: Transfer) -> bool {
        let (Op::Call { site, args, .. }, Op::Call { args: old, .. }) =
            (visit.op, visit.old[visit.inst].op)
        else {
            return false;
        };
        let slices = visit.old[old][..2].iter().map(|&end| self.within(end, 0, transfer.bytes));
        let Some(slices) = slices.into_iter().find(|slices| !slices.is_empty()) else {
            return false;
        };
        let (to, from, attributes) =
            (b.body[args][0], b.body[args][1], b.module.attributes[site].attributes);
        let [to_align, from_align] = [0, 1]
            .map(|at| b.module.attributes.of_param(attributes, at).align.unwrap_or(Align::ONE));
        // All slices are read before any is written, since the two ends may overlap.
        let values = Vec::from_iter(slices.iter().map(|&(offset, ty)| {
            if transfer.is_copy {
                let address = b.byte_offset(from, offset);
                return b.load(ty, address, from_align.at_offset(offset));
            }
            let int = bits_type(b, ty);
            let (byte, ones) = (b.zext(from, int), b.words(int, &[u64::MAX / 0xFF; 2], false));
            let bits = b.mul(byte, ones);
            self.with_bits(b, bits, ty)
        }));
        for ((offset, _), value) in slices.into_iter().zip(values) {
            let address = b.byte_offset(to, offset);
            b.store(value, address, to_align.at_offset(offset));
        }
        true
    }
}

impl Rewrite for Slices<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let old = visit.old[visit.inst].op;
        Ok(match (old, visit.op) {
            (Op::Load { pointer: old, .. }, Op::Load { pointer, .. })
                if self.is_cut(old, b.module.types.store_size(visit.ty)) =>
            {
                Some(self.load(b, [old, pointer], 0, visit.ty))
            }
            (Op::Store { pointer: old, .. }, Op::Store { value, pointer, .. })
                if self.is_cut(old, b.module.types.store_size(b.type_of(value))) =>
            {
                self.store(b, [old, pointer], 0, value);
                Some(nothing(b))
            }
            _ => Transfer::of(b.module, visit.old, old)
                .filter(|&transfer| self.transfer(b, visit, transfer))
                .map(|_| nothing(b)),
        })
    }
}

fn member(b: &Builder, ty: Type, index: u64) -> (Type, u64) {
    b.module.types.member_and_offset(ty, index).expect("it is counted")
}

/// Returns the integer type that has all the bytes of a scalar.
fn bits_type(b: &mut Builder, scalar: Type) -> Type {
    b.module.types.int(8 * b.module.types.store_size(scalar) as u32)
}

/// A `memcpy`, a `memmove` or a `memset` that is short, of constant length, and not volatile.
#[derive(Clone, Copy)]
struct Transfer {
    bytes: u64,
    is_copy: bool,
}

impl Transfer {
    fn of(module: &Module, body: &Body, op: Op) -> Option<Self> {
        let Op::Call { callee, args, .. } = op else { return None };
        let &[_, _, length, volatile] = &body[args] else { return None };
        let is_copy = match module.intrinsic(module.constants.function(callee)?)? {
            Intrinsic::MemCpy | Intrinsic::MemCpyInline | Intrinsic::MemMove => true,
            Intrinsic::MemSet | Intrinsic::MemSetInline => false,
            _ => return None,
        };
        let bytes = module.constants.bits(length)?;
        ((1..=LONGEST_ACCESS).contains(&bytes) && module.constants.is_zero_value(volatile))
            .then_some(Self { bytes, is_copy })
    }
}

/// Returns what is accessed of each variable that can be cut.
fn spans(module: &Module, body: &Body, addresses: &Addresses, casts_handles: bool) -> Vec<Span> {
    let address = |value: Value| addresses[value.inst()?].filter(|it| it.offset < u64::MAX / 2);
    let (types, mut spans) = (&module.types, Vec::new());
    let (mut escaped, mut copied) = (EntitySet::<Inst>::new(), EntitySet::<Inst>::new());
    let mut escape =
        |value: Value| escaped.extend(value.inst().and_then(|it| Some(addresses[it]?.variable)));
    let add_scalars = |spans: &mut Vec<Span>, base: Address, ty| {
        let mut scalars = Scalars::new();
        let fits = types.size(ty) <= LONGEST_ACCESS
            && find_scalars(types, ty, base.offset, &mut scalars)
            && (casts_handles || !scalars.iter().any(|it| is_handle(types, it.1)));
        spans.extend(scalars.into_iter().filter(|_| fits).map(|(offset, ty)| Span {
            start: Address { offset, ..base },
            end: offset + types.store_size(ty),
            ty: Some(ty),
        }));
        fits
    };
    for (inst, data) in body.insts.iter().filter(|entry| addresses[entry.0].is_none()) {
        let (pointer, ty) = match data.op {
            Op::Load { pointer, access } if !access.volatile => (pointer, data.ty),
            Op::Store { value, pointer, access } if !access.volatile => {
                escape(value);
                (pointer, body.type_of(&module.constants, value))
            }
            Op::Compare { .. } => continue,
            op @ Op::Call { args, .. }
                if let Some(Transfer { bytes, .. }) = Transfer::of(module, body, op) =>
            {
                for &end in &body[args][..2] {
                    let Some(start) = address(end) else {
                        escape(end);
                        continue;
                    };
                    copied.insert(start.variable);
                    spans.push(Span { start, end: start.offset + bytes, ty: None });
                }
                continue;
            }
            _ => {
                body.for_each_operand(inst, &mut escape);
                continue;
            }
        };
        if !address(pointer).is_some_and(|base| add_scalars(&mut spans, base, ty)) {
            escape(pointer);
        }
    }
    // The variable's own type says how best to copy the bytes that nothing else reads.
    for variable in copied.iter() {
        if let Op::Alloca { allocated, .. } = body[variable].op {
            add_scalars(&mut spans, Address { variable, offset: 0 }, allocated);
        }
    }
    spans.retain(|span| !escaped.contains(span.start.variable));
    spans
}

/// Lists the scalars of a short type. Returns false if one does not fill whole bytes of its own, or
/// if an aggregate has an empty member.
fn find_scalars(types: &Types, ty: Type, offset: u64, found: &mut Scalars) -> bool {
    let Some(count) = types.member_count(ty) else {
        found.push((offset, ty));
        let is_number = types.int_bits(ty).is_some() || types.is_float(ty);
        let is_whole =
            ty == Type::I1 || (types.bits(ty).is_multiple_of(8) && types.bits(ty) <= 128);
        return (is_number && is_whole)
            || types.address_space(ty).is_some()
            || is_handle(types, ty);
    };
    types.size(ty) != 0
        && types.scalar(ty) != Type::I1
        && (0..count).all(|index| {
            let (member, start) = types.member_and_offset(ty, index).expect("it is counted");
            find_scalars(types, member, offset + start, found)
        })
}
