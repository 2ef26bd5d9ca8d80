//! Loads, stores and atomics, taken apart until each part is something that its variable holds.

use llspv_ir::{Access, AtomicOp, Builder, Fault, Op, Result, Rewrite, Type, Value, Visit};

use super::Addresses;
use super::bits::{Pieces, as_integer};
use super::chain::{Chain, Spot};
use super::offset::{Offset, gcd};
use super::place::Object;
use super::variables::View;
use crate::space;
use crate::target::shader::relaxed;
use llspv_passes::nothing;
use llspv_passes::opaque::is_handle;

/// Finding the way through so many levels of a type is charged as one instruction.
const LEVELS_PER_INSTRUCTION: u64 = 4;

/// A scalar in memory, and the bytes of it that an access is to.
struct Cell {
    chain: Chain,
    bytes: u64,
}

impl Cell {
    fn is_whole(&self, b: &Builder) -> bool {
        self.bytes == b.module.types.size(self.chain.root.ty)
    }

    /// How many bits lie below the bytes, in the type of `word`.
    fn shift(&self, b: &mut Builder, word: Value) -> Value {
        let bytes = self.chain.offset.in_units(b, 1);
        let bits = b.shl(bytes, 3);
        b.zext(bits, b.type_of(word))
    }
}

/// How much of a scalar in memory an access needs for itself.
#[derive(Clone, Copy, PartialEq)]
enum Share {
    /// A load takes any bytes.
    Any,
    /// A store replaces whole scalars, or else changes bits of a word.
    Whole,
    /// An atomic needs an integer of its own size.
    Exact(Type),
}

impl Addresses<'_> {
    /// Replaces a load, a store or an atomic.
    pub(super) fn access(
        &mut self,
        b: &mut Builder,
        visit: Visit,
        pointer: Value,
    ) -> Result<Value> {
        let old_type = match visit.old[visit.inst].op {
            Op::Store { value, .. } => visit.old.type_of(&b.module.constants, value),
            _ => visit.old[visit.inst].ty,
        };
        if b.module.types.holds_pointer(old_type) {
            return Err(Fault::unsupported("a shader cannot keep a pointer in memory")
                .note("only a variable whose own address is not chosen at run time can hold one"));
        }
        let place = self.place(b, visit, pointer);
        self.for_object(b, &place, visit.ty, |pass, b, object| {
            let (spot, offset) = (Spot { old: visit.old, object, place: &place }, &place.offset);
            match visit.op {
                Op::Load { access, .. } if !access.is_atomic() => {
                    pass.load(b, spot, offset, old_type, access)
                }
                Op::Store { value, access, .. } if !access.is_atomic() => {
                    pass.store(b, spot, offset, (value, old_type), access).map(|()| nothing(b))
                }
                op => pass.atomic(b, spot, op, visit.ty),
            }
        })
    }

    fn atomic(&mut self, b: &mut Builder, spot: Spot, mut op: Op, result: Type) -> Result<Value> {
        let (pointer, ty, access) = match &mut op {
            Op::Load { pointer, access } => (pointer, result, *access),
            Op::Store { pointer, value, access }
            | Op::AtomicRmw { pointer, value, access, .. }
            | Op::CmpXchg { pointer, new: value, access, .. } => {
                (pointer, b.type_of(*value), *access)
            }
            _ => unreachable!("the caller has an access"),
        };
        self.check_writable(b, spot.object)?;
        *pointer = match self.image_of(spot.object) {
            Some(image) => self.texel_pointer(b, spot, image, ty)?,
            None => {
                let offset = self.aligned(b, spot, &spot.place.offset, ty, access);
                let cell =
                    self.cell(b, spot, &offset, b.module.types.size(ty), Share::Exact(ty))?;
                if !is_shared(&cell.chain) {
                    return Err(Fault::unsupported(
                        "Vulkan has no atomic operation on private memory",
                    ));
                }
                cell.chain.pointer(b)
            }
        };
        Ok(b.push(op, result))
    }

    /// `ty` is from the old body.
    pub(super) fn load(
        &mut self,
        b: &mut Builder,
        spot: Spot,
        offset: &Offset,
        ty: Type,
        access: Access,
    ) -> Result<Value> {
        let new = self.ty(b.module, ty)?;
        if let Some(image) = self.image_of(spot.object) {
            return self.load_texel(b, spot, image, offset, ty);
        }
        let ty = if is_handle(&b.module.types, ty) { new } else { ty };
        if b.module.types.is_padding(ty) || self.is_outside(b, spot, offset) {
            return Ok(b.poison(new));
        }
        let offset = self.aligned(b, spot, offset, ty, access);
        if let Some(chain) = self.whole_vector(b, spot, &offset, ty)? {
            let pointer = chain.pointer(b);
            let vector = b.load(chain.root.ty, pointer, plain(b, &chain, access));
            return Ok(b.bitcast(vector, ty));
        }
        if let Some(members) = members(b, ty)? {
            let mut load = |&(member, start): &(Type, u64)| {
                self.load(b, spot, &offset.plus(start as i64), member, at(access, start))
            };
            let members = members.iter().map(&mut load).collect::<Result<Vec<_>>>()?;
            return Ok(b.compose(new, &members));
        }
        let (mut pieces, mut done, size) = (Pieces::new(), 0, b.module.types.store_size(ty));
        while done < size {
            let cell = self.cell(b, spot, &offset.plus(done as i64), size - done, Share::Any)?;
            let pointer = cell.chain.pointer(b);
            let mut piece = b.load(cell.chain.root.ty, pointer, plain(b, &cell.chain, access));
            if !cell.is_whole(b) {
                let word = as_integer(b, piece);
                let (shift, part) =
                    (cell.shift(b, word), b.module.types.int(8 * cell.bytes as u32));
                let lowered = b.lshr(word, shift);
                piece = b.trunc(lowered, part);
            }
            pieces.push(piece);
            done += cell.bytes;
        }
        Ok(self.joined.join(b, pieces, ty))
    }

    /// `ty` is the type that the value has in the old body.
    pub(super) fn store(
        &mut self,
        b: &mut Builder,
        spot: Spot,
        offset: &Offset,
        (value, ty): (Value, Type),
        access: Access,
    ) -> Result<()> {
        self.check_writable(b, spot.object)?;
        if let Some(image) = self.image_of(spot.object) {
            return self.store_texel(b, spot, image, offset, value);
        }
        let ty = if is_handle(&b.module.types, ty) { b.type_of(value) } else { ty };
        let is_undefined = value.constant().is_some_and(|it| b.module.constants.is_undefined(it));
        if is_undefined || b.module.types.is_padding(ty) || self.is_outside(b, spot, offset) {
            return Ok(());
        }
        if b.module.types.is_aggregate(ty) && b.is_zero(value) {
            let (byte, size) = (b.number(Type::I8, 0), b.module.types.size(ty));
            return self.fill(b, spot, offset, byte, (size, Some(ty)), access);
        }
        let offset = self.aligned(b, spot, offset, ty, access);
        if let Some(chain) = self.whole_vector(b, spot, &offset, ty)? {
            let (vector, pointer) = (b.bitcast(value, chain.root.ty), chain.pointer(b));
            b.store(vector, pointer, plain(b, &chain, access));
            return Ok(());
        }
        if let Some(members) = members(b, ty)? {
            return members.into_iter().zip(0..).try_for_each(|((member, start), index)| {
                let value = b.extract(value, index);
                self.store(b, spot, &offset.plus(start as i64), (value, member), at(access, start))
            });
        }
        let (mut done, size) = (0, b.module.types.store_size(ty));
        while done < size {
            let cell = self.cell(b, spot, &offset.plus(done as i64), size - done, Share::Whole)?;
            let access = plain(b, &cell.chain, access);
            if cell.is_whole(b) {
                let (piece, pointer) =
                    (self.joined.cut(b, value, done, cell.chain.root.ty), cell.chain.pointer(b));
                b.store(piece, pointer, access);
            } else {
                let part = b.module.types.int(8 * cell.bytes as u32);
                let piece = self.joined.cut(b, value, done, part);
                change_bytes(b, &cell, piece, access);
            }
            done += cell.bytes;
        }
        Ok(())
    }

    pub(super) fn check_writable(&self, b: &Builder, object: Object) -> Result<()> {
        let is_writable = match object {
            Object::Local(_) => true,
            Object::Global(global) => {
                !matches!(b.module.globals[global].space, space::INPUT | space::PUSH_CONSTANT)
            }
            Object::Resource(id) => self.resources.get(id).1.is_writable(),
        };
        is_writable.then_some(()).ok_or_else(|| Fault::unsupported("this memory can only be read"))
    }

    /// Whether an access is known to be out of bounds, as it may be in code that never runs.
    fn is_outside(&self, b: &Builder, spot: Spot, offset: &Offset) -> bool {
        let ty = match spot.object {
            Object::Global(global) => b.module.globals[global].value_type,
            Object::Local(inst) if let Op::Alloca { allocated, .. } = spot.old[inst].op => {
                allocated
            }
            _ => return false,
        };
        offset.known().is_some_and(|at| !(0..b.module.types.size(ty) as i64).contains(&at))
    }

    /// The offset, with what the alignment of an access says about it. HLSL has each scalar in a
    /// byte-address buffer at a multiple of its size or of 4, whatever the IR claims. But a plain
    /// integer may be the optimiser's copy of several smaller scalars.
    fn aligned(
        &self,
        b: &mut Builder,
        spot: Spot,
        offset: &Offset,
        ty: Type,
        access: Access,
    ) -> Offset {
        let mut offset = offset.clone();
        let lane = b.module.types.store_size(b.module.types.scalar(ty));
        if !b.module.types.is_aggregate(ty) && lane.is_power_of_two() {
            let align = match self.element_type(b, spot.object) {
                Some(Type::I8)
                    if self.has_16_bit_types && b.module.types.int_bits(ty).is_some() =>
                {
                    access.align.bytes().max(2)
                }
                Some(Type::I8) => access.align.bytes().max(4),
                element => {
                    gcd(access.align.bytes(), element.map_or(0, |ty| b.module.types.size(ty)))
                }
            };
            offset.align(b, align.min(lane));
        }
        offset
    }

    /// The way to a vector in memory that is as many lanes of the same width as `ty`.
    fn whole_vector(
        &mut self,
        b: &mut Builder,
        spot: Spot,
        offset: &Offset,
        ty: Type,
    ) -> Result<Option<Chain>> {
        let Some(lanes) = b.module.types.lanes(ty) else { return Ok(None) };
        let Some(mut chain) = self.chain(b, spot, View::Typed, offset)? else { return Ok(None) };
        while b.module.types.is_aggregate(chain.root.ty)
            && chain.descend(b, b.module.types.store_size(ty))
        {}
        let (types, found) = (&b.module.types, chain.root.ty);
        // A vector that fills what holds it can only be at its start.
        let is_at_start = chain.offset.known() == Some(0);
        let fits =
            is_at_start && types.lanes(found) == Some(lanes) && types.bits(found) == types.bits(ty);
        if fits {
            self.note_use(b, spot.object, &chain.root);
        }
        Ok(fits.then_some(chain))
    }

    /// The scalar that holds the first of `size` bytes.
    fn cell(
        &mut self,
        b: &mut Builder,
        spot: Spot,
        offset: &Offset,
        size: u64,
        share: Share,
    ) -> Result<Cell> {
        b.spend(1)?;
        let align = gcd(offset.divisor(), 4);
        let own_words = match share {
            Share::Exact(ty) => Some(ty),
            _ => Some(Type::I16).filter(|_| size.min(align) == 2),
        };
        for view in [View::Typed]
            .into_iter()
            .chain(own_words.into_iter().chain([Type::I32]).map(View::Words))
        {
            let Some(mut chain) = self.chain(b, spot, view, offset)? else { continue };
            while chain.descend(b, 1) {}
            b.spend(chain.root.path.len() as u64 / LEVELS_PER_INSTRUCTION)?;
            let (types, ty) = (&b.module.types, chain.root.ty);
            if types.member_count(ty).is_some() || types.bits(ty) == 0 || is_handle(types, ty) {
                continue;
            }
            let room = gcd(chain.offset.granule(), types.size(ty));
            let start = chain.offset.constant.rem_euclid(room as i64) as u64;
            if chain.offset.known().is_some_and(|at| at != start as i64) {
                continue;
            }
            let cell = Cell { chain, bytes: 1 << (room - start).min(size).ilog2() };
            let fits = match share {
                Share::Any => true,
                Share::Whole => cell.is_whole(b) || view == View::Words(Type::I32),
                Share::Exact(wanted) => cell.is_whole(b) && ty == wanted,
            };
            if fits {
                self.note_use(b, spot.object, &cell.chain.root);
                return Ok(cell);
            }
        }
        Err(Fault::unsupported("this access does not fit the type of its memory"))
    }
}

fn is_shared(chain: &Chain) -> bool {
    matches!(chain.root.space, space::LOCAL | space::STORAGE_BUFFER)
}

/// Replaces some bytes of a word. Other threads may be writing the rest.
fn change_bytes(b: &mut Builder, cell: &Cell, bytes: Value, access: Access) {
    let ty = cell.chain.root.ty;
    let (bytes, ones) = (b.zext(bytes, ty), b.number(ty, (1 << (8 * cell.bytes)) - 1));
    let shift = cell.shift(b, bytes);
    let (bytes, mask) = (b.shl(bytes, shift), b.shl(ones, shift));
    let (others, pointer) = (b.not(mask), cell.chain.pointer(b));
    if is_shared(&cell.chain) {
        let access = relaxed(access);
        for (op, value) in [(AtomicOp::And, others), (AtomicOp::Or, bytes)] {
            b.push(Op::AtomicRmw { op, pointer, value, access }, ty);
        }
    } else {
        let word = b.load(ty, pointer, access);
        let kept = b.and(word, others);
        let changed = b.or(kept, bytes);
        b.store(changed, pointer, access);
    }
}

fn plain(b: &Builder, chain: &Chain, access: Access) -> Access {
    Access { align: b.module.types.align(chain.root.ty), ..access }
}

pub(super) fn at(access: Access, offset: u64) -> Access {
    Access { align: access.align.at_offset(offset), ..access }
}

/// The type and the offset of each member, unless the type is a scalar or its lanes share bytes.
fn members(b: &mut Builder, ty: Type) -> Result<Option<Vec<(Type, u64)>>> {
    let is_packed = b.module.types.lanes(ty).is_some() && !b.lane_bits(ty).is_multiple_of(8);
    let Some(count) = b.module.types.member_count(ty).filter(|_| !is_packed) else {
        return Ok(None);
    };
    b.spend(count + 1)?;
    Ok(Some((0..count).flat_map(|index| b.module.types.locate(ty, index)).collect()))
}
