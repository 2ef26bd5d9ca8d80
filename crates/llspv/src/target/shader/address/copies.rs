//! Expands `memcpy`, `memmove` and `memset` into loads and stores of the types that the memory
//! holds.
//!
//! [`cover`](super::cover) chooses the pieces, and each then goes the way of any other access:
//!
//! ```text
//! ; @g is a { float, i32 }.                     %p0 = getelementptr { float, i32 }, ptr @g, 0, 0
//! call void @llvm.memset(                =>     store float 0.0, ptr %p0
//!     ptr @g, i8 0, i32 8, i1 false)            %p1 = getelementptr { float, i32 }, ptr @g, 0, 1
//!                                               store i32 0, ptr %p1
//! ```

use llspv_ir::{Access, Align, Builder, Intrinsic, Op, Predicate, Result, Type, Value, Visit};

use super::access::at_offset;
use super::chain::Pointee;
use super::cover::{Cover, in_loop, pieces_of};
use super::offset::Offset;
use super::variables::View;
use super::{Addresses, old_args};
use llspv_passes::nothing;

fn sum(b: &mut Builder, start: &Offset, distance: &Offset) -> Offset {
    let mut sum = start.plus(distance.constant);
    distance.terms.iter().for_each(|&term| sum.add(b, term));
    sum
}

/// Returns the access for a piece at this distance from the start, which may be less aligned.
fn at_distance(access: Access, distance: &Offset) -> Access {
    at_offset(access, distance.divisor())
}

impl Addresses<'_> {
    /// Replaces a call of one of these intrinsics.
    pub(super) fn copy_or_fill(
        &mut self,
        b: &mut Builder,
        visit: Visit,
        intrinsic: Intrinsic,
    ) -> Result<Value> {
        let Op::Call { site, args, .. } = visit.op else { unreachable!("the caller has a call") };
        let (old, args) = (old_args(visit.old, visit.inst), b.body[args].to_vec());
        let [to_access, from_access] = [0, 1].map(|index| {
            let align =
                b.module.attributes.of_param(b.module.attributes[site].attributes, index).align;
            Access { volatile: !b.is_zero(args[3]), ..Access::plain(align.unwrap_or(Align::ONE)) }
        });
        let (to, length) = (self.place(b, visit, old[0]), args[2]);
        self.for_object(b, &to, Type::VOID, |pass, b, object| {
            let to = Pointee { old: visit.old, object, place: &to };
            if matches!(intrinsic, Intrinsic::MemSet | Intrinsic::MemSetInline) {
                let (offset, byte) = (&to.place.offset, args[1]);
                match b.constant_bits(length) {
                    Some(size) => pass.fill(b, to, offset, byte, (size, None), to_access)?,
                    None => {
                        in_loop(b, length, None, &mut pass.filler(to, offset, byte, to_access))?
                    }
                }
                return Ok(nothing(b));
            }
            let from = pass.place(b, visit, old[1]);
            pass.for_object(b, &from, Type::VOID, |pass, b, object| {
                let from = Pointee { old: visit.old, object, place: &from };
                let may_overlap = intrinsic == Intrinsic::MemMove && from.object == to.object;
                pass.copy(b, [(to, to_access), (from, from_access)], length, may_overlap)
                    .map(|()| nothing(b))
            })
        })
    }

    /// Copies `length` bytes from the second of `ends` to the first. If they may overlap, the copy
    /// is a loop whose direction is chosen at run time.
    fn copy(
        &mut self,
        b: &mut Builder,
        ends: [(Pointee, Access); 2],
        length: Value,
        may_overlap: bool,
    ) -> Result<()> {
        let [(to, to_access), (from, from_access)] = ends;
        let size = b.constant_bits(length).filter(|_| !may_overlap);
        let mut guide = None;
        for (pointee, _) in ends {
            if let (None, Some(size)) = (guide, size) {
                guide = self.enclosing_member(b, pointee, &pointee.place.offset, size)?;
            }
        }
        let backwards = may_overlap.then(|| {
            let stride = self.element_size(b, to.object).unwrap_or(0);
            let [to, from] = [to, from].map(|Pointee { place, .. }| {
                let (start, offset) =
                    (b.mul(place.element[0], stride), place.offset.in_units(b, 1));
                b.add(start, offset)
            });
            b.compare(Predicate::Ult, from, to)
        });
        let mut piece = |b: &mut Builder, distance: &Offset, ty| {
            let [to_offset, from_offset] =
                [to, from].map(|pointee| sum(b, &pointee.place.offset, distance));
            let value = self.load(b, from, &from_offset, ty, at_distance(from_access, distance))?;
            self.store(b, to, &to_offset, (value, ty), at_distance(to_access, distance))
        };
        match size {
            Some(size) => pieces_of(b, guide, size, &mut piece),
            None => in_loop(b, length, backwards, &mut piece),
        }
    }

    /// Sets `size` bytes to `byte`. If the fill stands for a store of the type `stored`, and memory
    /// has that type there, its padding is skipped.
    pub(super) fn fill(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        offset: &Offset,
        byte: Value,
        (size, stored): (u64, Option<Type>),
        access: Access,
    ) -> Result<()> {
        let guide = self.enclosing_member(b, pointee, offset, size)?;
        let stored = stored.filter(|&ty| guide == Some((ty, 0)));
        let mut filler = self.filler(pointee, offset, byte, access);
        match stored {
            // A store of a struct leaves its padding undefined.
            Some(ty) => Cover { piece: &mut filler, with_gaps: false }.typed(
                b,
                ty,
                0..size,
                &Offset::default(),
            ),
            None => pieces_of(b, guide, size, &mut filler),
        }
    }

    /// Returns the callback that stores one piece of a fill.
    fn filler(
        &mut self,
        pointee: Pointee,
        offset: &Offset,
        byte: Value,
        access: Access,
    ) -> impl FnMut(&mut Builder, &Offset, Type) -> Result<()> {
        move |b, distance, ty| {
            let integer = b.module.types.int(b.lane_bits(ty) as u32);
            let widened = b.zext(byte, integer);
            let repeated = b.mul(widened, 0x0101_0101_0101_0101);
            let lane = super::bits::reinterpret(b, repeated, b.module.types.scalar(ty));
            let (value, offset) = (b.splat(ty, lane), sum(b, offset, distance));
            self.store(b, pointee, &offset, (value, ty), at_distance(access, distance))
        }
    }

    /// Returns the type of the smallest member of an object that holds `size` bytes at `offset`,
    /// and their start within it, if that start is a constant.
    fn enclosing_member(
        &mut self,
        b: &mut Builder,
        pointee: Pointee,
        offset: &Offset,
        size: u64,
    ) -> Result<Option<(Type, u64)>> {
        if let Some(image) = self.image_of(pointee.object) {
            let texel = b.module.types.vector(image.texel, 4);
            return Ok(offset.known().map(|start| (texel, start as u64)));
        }
        let Some(mut chain) = self.chain(b, pointee, View::Typed, offset)? else { return Ok(None) };
        while b.module.types.size(chain.root.ty) > size && chain.descend(b, size) {}
        let start = chain.offset.known().and_then(|start| u64::try_from(start).ok());
        let fits = |start: &u64| start.saturating_add(size) <= b.module.types.size(chain.root.ty);
        Ok(start.filter(fits).map(|start| (chain.root.ty, start)))
    }
}
