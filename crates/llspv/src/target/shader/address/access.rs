//! Rewrites loads, stores and atomics, taking each apart until every part has the type that its
//! variable holds there.
//!
//! An aggregate is split into its members, and so is a vector unless memory has one of the same
//! shape. Each scalar is then matched with one or more [`Cell`]s, which are scalars in memory:
//!
//! ```text
//! ; @g is a { float, i32 }.                  %p0 = getelementptr { float, i32 }, ptr @g, 0, 0
//!                                            %f = load float, ptr %p0
//! %v = load <2 x i32>, ptr @g         =>     %v0 = bitcast float %f to i32
//!                                            %p1 = getelementptr { float, i32 }, ptr @g, 0, 1
//!                                            %v1 = load i32, ptr %p1
//!                                            ; %v is made from %v0 and %v1.
//! ```

use llspv_ir::{Access, AtomicOp, Builder, Fault, Op, Result, Rewrite, Type, Value, Visit};

use super::Addresses;
use super::bits::{Pieces, as_integer};
use super::chain::{Chain, Pointee};
use super::offset::{Offset, gcd};
use super::place::Object;
use super::variables::View;
use crate::space;
use crate::target::shader::relaxed;
use llspv_passes::nothing;
use llspv_passes::opaque::is_handle;

/// Descending through this many levels of a type counts as one instruction against the limit on a
/// module's growth.
const LEVELS_PER_INSTRUCTION: u64 = 4;

/// A scalar in memory, and the part of it that an access touches.
struct Cell {
    /// Leads to the scalar. Its remaining offset is where the part starts.
    chain: Chain,
    /// The size of the part.
    bytes: u64,
}

impl Cell {
    fn is_whole(&self, b: &Builder) -> bool {
        self.bytes == b.module.types.size(self.chain.root.ty)
    }

    /// Computes the position of the part's lowest bit, as an integer of the type of `word`.
    fn shift(&self, b: &mut Builder, word: Value) -> Value {
        let bytes = self.chain.offset.in_units(b, 1);
        let bits = b.shl(bytes, 3);
        b.zext(bits, b.type_of(word))
    }
}

/// What an access requires of a cell.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// A load can take its bytes out of any scalar.
    Any,
    /// A store must replace a whole scalar, unless it changes bytes in the view as words.
    Whole,
    /// An atomic needs a whole scalar of this type.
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
            let (pointee, offset) =
                (Pointee { old: visit.old, object, place: &place }, &place.offset);
            match visit.op {
                Op::Load { access, .. } if !access.is_atomic() => {
                    pass.load(b, pointee, offset, old_type, access)
                }
                Op::Store { value, access, .. } if !access.is_atomic() => {
                    pass.store(b, pointee, offset, (value, old_type), access).map(|()| nothing(b))
                }
                op => pass.atomic(b, pointee, op, visit.ty),
            }
        })
    }

    /// Rebuilds an atomic operation with a new pointer. It cannot be taken apart.
    fn atomic(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        mut op: Op,
        result: Type,
    ) -> Result<Value> {
        let (pointer, ty, access) = match &mut op {
            Op::Load { pointer, access } => (pointer, result, *access),
            Op::Store { pointer, value, access }
            | Op::AtomicRmw { pointer, value, access, .. }
            | Op::CmpXchg { pointer, new: value, access, .. } => {
                (pointer, b.type_of(*value), *access)
            }
            _ => unreachable!("the caller has an access"),
        };
        self.check_writable(b, pointee.object)?;
        *pointer = match self.image_of(pointee.object) {
            Some(image) => self.texel_pointer(b, pointee, image, ty)?,
            None => {
                let offset = self.aligned(b, pointee, &pointee.place.offset, ty, access);
                let cell =
                    self.cell(b, pointee, &offset, b.module.types.size(ty), Need::Exact(ty))?;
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

    /// Builds the loads for a value at `offset`. `ty` is the type that it has in the old body.
    pub(super) fn load(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        offset: &Offset,
        ty: Type,
        access: Access,
    ) -> Result<Value> {
        let new = self.ty(b.module, ty)?;
        if let Some(image) = self.image_of(pointee.object) {
            return self.load_texel(b, pointee, image, offset, ty);
        }
        let ty = if is_handle(&b.module.types, ty) { new } else { ty };
        if b.module.types.is_padding(ty) || self.is_outside(b, pointee, offset) {
            return Ok(b.poison(new));
        }
        let offset = self.aligned(b, pointee, offset, ty, access);
        if let Some(chain) = self.whole_vector(b, pointee, &offset, ty)? {
            let pointer = chain.pointer(b);
            let vector = b.load(chain.root.ty, pointer, naturally_aligned(b, &chain, access));
            return Ok(b.bitcast(vector, ty));
        }
        if let Some(members) = members(b, ty)? {
            let mut load = |&(member, start): &(Type, u64)| {
                self.load(b, pointee, &offset.plus(start as i64), member, at_offset(access, start))
            };
            let members = members.iter().map(&mut load).collect::<Result<Vec<_>>>()?;
            return Ok(b.compose(new, &members));
        }
        let (mut pieces, mut done, size) = (Pieces::new(), 0, b.module.types.store_size(ty));
        while done < size {
            let cell = self.cell(b, pointee, &offset.plus(done as i64), size - done, Need::Any)?;
            let pointer = cell.chain.pointer(b);
            let mut piece =
                b.load(cell.chain.root.ty, pointer, naturally_aligned(b, &cell.chain, access));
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

    /// Builds the stores for a value at `offset`. `ty` is the type that it has in the old body.
    pub(super) fn store(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        offset: &Offset,
        (value, ty): (Value, Type),
        access: Access,
    ) -> Result<()> {
        self.check_writable(b, pointee.object)?;
        if let Some(image) = self.image_of(pointee.object) {
            return self.store_texel(b, pointee, image, offset, value);
        }
        let ty = if is_handle(&b.module.types, ty) { b.type_of(value) } else { ty };
        let is_undefined = value.constant().is_some_and(|it| b.module.constants.is_undefined(it));
        if is_undefined || b.module.types.is_padding(ty) || self.is_outside(b, pointee, offset) {
            return Ok(());
        }
        if b.module.types.is_aggregate(ty) && b.is_zero(value) {
            let (byte, size) = (b.number(Type::I8, 0), b.module.types.size(ty));
            return self.fill(b, pointee, offset, byte, (size, Some(ty)), access);
        }
        let offset = self.aligned(b, pointee, offset, ty, access);
        if let Some(chain) = self.whole_vector(b, pointee, &offset, ty)? {
            let (vector, pointer) = (b.bitcast(value, chain.root.ty), chain.pointer(b));
            b.store(vector, pointer, naturally_aligned(b, &chain, access));
            return Ok(());
        }
        if let Some(members) = members(b, ty)? {
            return members.into_iter().zip(0..).try_for_each(|((member, start), index)| {
                let value = b.extract(value, index);
                self.store(
                    b,
                    pointee,
                    &offset.plus(start as i64),
                    (value, member),
                    at_offset(access, start),
                )
            });
        }
        let (mut done, size) = (0, b.module.types.store_size(ty));
        while done < size {
            let cell =
                self.cell(b, pointee, &offset.plus(done as i64), size - done, Need::Whole)?;
            let access = naturally_aligned(b, &cell.chain, access);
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
    fn is_outside(&self, b: &Builder, pointee: Pointee, offset: &Offset) -> bool {
        let ty = match pointee.object {
            Object::Global(global) => b.module.globals[global].value_type,
            Object::Local(inst) if let Op::Alloca { allocated, .. } = pointee.old[inst].op => {
                allocated
            }
            _ => return false,
        };
        offset.known().is_some_and(|at| !(0..b.module.types.size(ty) as i64).contains(&at))
    }

    /// Returns the offset, with what the alignment of an access says about it.
    ///
    /// In a byte-address buffer, HLSL has each scalar at a multiple of its size or of 4, whichever
    /// is less, whatever the IR claims. But if the source has 16-bit types, a scalar integer may be
    /// the optimiser's copy of several of those, and so is only sure to be at a multiple of 2.
    fn aligned(
        &self,
        b: &mut Builder,
        pointee: Pointee,
        offset: &Offset,
        ty: Type,
        access: Access,
    ) -> Offset {
        let mut offset = offset.clone();
        let lane = b.module.types.store_size(b.module.types.scalar(ty));
        if !b.module.types.is_aggregate(ty) && lane.is_power_of_two() {
            let align = match self.element_type(b, pointee.object) {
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

    /// Returns the chain to a vector at `offset` that has the same number and width of lanes as
    /// `ty`, if memory has one there.
    fn whole_vector(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        offset: &Offset,
        ty: Type,
    ) -> Result<Option<Chain>> {
        let Some(lanes) = b.module.types.lanes(ty) else { return Ok(None) };
        let Some(mut chain) = self.chain(b, pointee, View::Typed, offset)? else { return Ok(None) };
        while b.module.types.is_aggregate(chain.root.ty)
            && chain.descend(b, b.module.types.store_size(ty))
        {}
        let (types, found) = (&b.module.types, chain.root.ty);
        // The vector can be accessed as a whole only if the access starts at its first lane.
        let is_at_start = chain.offset.known() == Some(0);
        let fits =
            is_at_start && types.lanes(found) == Some(lanes) && types.bits(found) == types.bits(ty);
        if fits {
            self.note_use(b, pointee.object, &chain.root);
        }
        Ok(fits.then_some(chain))
    }

    /// Finds the cell that holds the first of `size` bytes. It tries the object's own type first,
    /// then words of the size that suits the access, and last 32-bit words.
    fn cell(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        offset: &Offset,
        size: u64,
        need: Need,
    ) -> Result<Cell> {
        b.spend(1)?;
        let align = gcd(offset.divisor(), 4);
        let own_words = match need {
            Need::Exact(ty) => Some(ty),
            _ => Some(Type::I16).filter(|_| size.min(align) == 2),
        };
        for view in [View::Typed]
            .into_iter()
            .chain(own_words.into_iter().chain([Type::I32]).map(View::Words))
        {
            let Some(mut chain) = self.chain(b, pointee, view, offset)? else { continue };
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
            let fits = match need {
                Need::Any => true,
                Need::Whole => cell.is_whole(b) || view == View::Words(Type::I32),
                Need::Exact(wanted) => cell.is_whole(b) && ty == wanted,
            };
            if fits {
                self.note_use(b, pointee.object, &cell.chain.root);
                return Ok(cell);
            }
        }
        Err(Fault::unsupported("this access does not fit the type of its memory"))
    }
}

/// Whether other work items may write the memory that a chain leads to.
fn is_shared(chain: &Chain) -> bool {
    matches!(chain.root.space, space::LOCAL | space::STORAGE_BUFFER)
}

/// Replaces some bytes of a word. In a buffer or in group-shared memory, other work items may be
/// writing the rest, so there an atomic `and` clears the bytes and an atomic `or` sets them.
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

/// Gives an access the alignment of the type that a chain leads to.
fn naturally_aligned(b: &Builder, chain: &Chain, access: Access) -> Access {
    Access { align: b.module.types.align(chain.root.ty), ..access }
}

/// Returns the access for a part that starts `offset` bytes further on, which may be less aligned.
pub(super) fn at_offset(access: Access, offset: u64) -> Access {
    Access { align: access.align.at_offset(offset), ..access }
}

/// Returns the type and the offset of each member, or `None` if the type is a scalar or a vector
/// whose lanes are not whole bytes.
fn members(b: &mut Builder, ty: Type) -> Result<Option<Vec<(Type, u64)>>> {
    let is_packed = b.module.types.lanes(ty).is_some() && !b.lane_bits(ty).is_multiple_of(8);
    if is_packed || b.module.types.member_count(ty).is_none() {
        return Ok(None);
    }
    b.member_layout(ty).map(Some)
}
