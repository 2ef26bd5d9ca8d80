//! `memcpy`, `memmove` and `memset`, as loads and stores of what the memory holds.

use llspv_ir::{Access, Align, Builder, Intrinsic, Op, Predicate, Result, Type, Value, Visit};

use super::access::at;
use super::chain::Spot;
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

fn after(access: Access, distance: &Offset) -> Access {
    at(access, distance.divisor())
}

impl Addresses<'_> {
    pub(super) fn transfer(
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
            let to = Spot { old: visit.old, object, place: &to };
            if matches!(intrinsic, Intrinsic::MemSet | Intrinsic::MemSetInline) {
                let (offset, byte) = (&to.place.offset, args[1]);
                match b.known(length) {
                    Some(size) => pass.fill(b, to, offset, byte, (size, None), to_access)?,
                    None => {
                        in_loop(b, length, None, &mut pass.filler(to, offset, byte, to_access))?
                    }
                }
                return Ok(nothing(b));
            }
            let from = pass.place(b, visit, old[1]);
            pass.for_object(b, &from, Type::VOID, |pass, b, object| {
                let from = Spot { old: visit.old, object, place: &from };
                let may_overlap = intrinsic == Intrinsic::MemMove && from.object == to.object;
                pass.copy(b, [(to, to_access), (from, from_access)], length, may_overlap)
                    .map(|()| nothing(b))
            })
        })
    }

    fn copy(
        &mut self,
        b: &mut Builder,
        ends: [(Spot, Access); 2],
        length: Value,
        may_overlap: bool,
    ) -> Result<()> {
        let [(to, to_access), (from, from_access)] = ends;
        let size = b.known(length).filter(|_| !may_overlap);
        let mut guide = None;
        for (spot, _) in ends {
            if let (None, Some(size)) = (guide, size) {
                guide = self.holder(b, spot, &spot.place.offset, size)?;
            }
        }
        let backwards = may_overlap.then(|| {
            let stride = self.element_size(b, to.object).unwrap_or(0);
            let [to, from] = [to, from].map(|Spot { place, .. }| {
                let (start, offset) =
                    (b.mul(place.element[0], stride), place.offset.in_units(b, 1));
                b.add(start, offset)
            });
            b.compare(Predicate::Ult, from, to)
        });
        let mut piece = |b: &mut Builder, distance: &Offset, ty| {
            let [to_offset, from_offset] =
                [to, from].map(|spot| sum(b, &spot.place.offset, distance));
            let value = self.load(b, from, &from_offset, ty, after(from_access, distance))?;
            self.store(b, to, &to_offset, (value, ty), after(to_access, distance))
        };
        match size {
            Some(size) => pieces_of(b, guide, size, &mut piece),
            None => in_loop(b, length, backwards, &mut piece),
        }
    }

    /// Sets `size` bytes, or if they are those of a `stored` type, its members.
    pub(super) fn fill(
        &mut self,
        b: &mut Builder,
        spot: Spot,
        offset: &Offset,
        byte: Value,
        (size, stored): (u64, Option<Type>),
        access: Access,
    ) -> Result<()> {
        let guide = self.holder(b, spot, offset, size)?;
        let stored = stored.filter(|&ty| guide == Some((ty, 0)));
        let mut filler = self.filler(spot, offset, byte, access);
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

    fn filler(
        &mut self,
        spot: Spot,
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
            self.store(b, spot, &offset, (value, ty), after(access, distance))
        }
    }

    /// The smallest member of an object that holds `size` bytes, and where in it they start.
    fn holder(
        &mut self,
        b: &mut Builder,
        spot: Spot,
        offset: &Offset,
        size: u64,
    ) -> Result<Option<(Type, u64)>> {
        if let Some(image) = self.image_of(spot.object) {
            let texel = b.module.types.vector(image.texel, 4);
            return Ok(offset.known().map(|start| (texel, start as u64)));
        }
        let Some(mut chain) = self.chain(b, spot, View::Typed, offset)? else { return Ok(None) };
        while b.module.types.size(chain.root.ty) > size && chain.descend(b, size) {}
        let start = chain.offset.known().and_then(|start| u64::try_from(start).ok());
        let fits = |start: &u64| start.saturating_add(size) <= b.module.types.size(chain.root.ty);
        Ok(start.filter(fits).map(|start| (chain.root.ty, start)))
    }
}
