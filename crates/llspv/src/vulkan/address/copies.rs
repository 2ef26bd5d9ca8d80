//! `memcpy`, `memmove` and `memset`, as loads and stores of what the memory holds.

use std::ops::Range;

use llspv_ir::{
    Access, Align, Builder, Intrinsic, Op, Predicate, Result, Step, Type, TypeData, Value,
};

use super::access::at;
use super::chain::Spot;
use super::offset::{Offset, Term, gcd, word};
use super::variables::View;
use super::{Addresses, old_args};
use crate::legalize::nothing;
use crate::vulkan::layout::fields;

/// The most elements of an array that are copied without a loop.
const UNROLLED: u64 = 8;

/// Copies or sets one piece, which lies so far from the start, and is aligned to at least so much.
type Piece<'f> = dyn FnMut(&mut Builder, &Offset, Type) -> Result<()> + 'f;

fn sum(b: &mut Builder, start: &Offset, distance: &Offset) -> Offset {
    let mut sum = start.plus(distance.constant);
    distance.terms.iter().for_each(|&term| sum.add(b, term));
    sum
}

fn after(access: Access, distance: &Offset) -> Access {
    at(access, gcd(distance.granule(), distance.constant.unsigned_abs()))
}

impl Addresses<'_> {
    pub(super) fn transfer(
        &mut self,
        b: &mut Builder,
        step: Step,
        intrinsic: Intrinsic,
    ) -> Result<Value> {
        let Op::Call { site, args, .. } = step.op else { unreachable!("the caller has a call") };
        let (old, args) = (old_args(step.old, step.inst), b.body[args].to_vec());
        let [to_access, from_access] = [0, 1].map(|index| {
            let align =
                b.module.attributes.of_param(b.module.attributes[site].attributes, index).align;
            Access { volatile: !b.is_zero(args[3]), ..Access::plain(align.unwrap_or(Align::ONE)) }
        });
        let (to, length) = (self.place(b, step, old[0]), args[2]);
        self.for_object(b, &to, Type::VOID, |pass, b, object| {
            let to = Spot { old: step.old, object, place: &to };
            if matches!(intrinsic, Intrinsic::MemSet | Intrinsic::MemSetInline) {
                match b.known(length) {
                    Some(size) => {
                        pass.fill(b, to, &to.place.offset, args[1], (size, None), to_access)?
                    }
                    None => in_loop(
                        b,
                        length,
                        None,
                        &mut pass.filler(to, &to.place.offset, args[1], to_access),
                    )?,
                }
                return Ok(nothing(b));
            }
            let from = pass.place(b, step, old[1]);
            pass.for_object(b, &from, Type::VOID, |pass, b, object| {
                let from = Spot { old: step.old, object, place: &from };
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
            Some(ty) => pieces(b, ty, 0..size, &Offset::default(), &mut filler, false),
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

/// Covers `size` bytes with the members of a type that they lie in, or else with words.
fn pieces_of(
    b: &mut Builder,
    guide: Option<(Type, u64)>,
    size: u64,
    piece: &mut Piece,
) -> Result<()> {
    match guide {
        Some((ty, start)) => pieces(
            b,
            ty,
            start..start.saturating_add(size),
            &Offset::of(-(start as i64)),
            piece,
            true,
        ),
        None => raw(b, 0..size, &Offset::default(), piece),
    }
}

/// Covers a range of the bytes of a type that lies at `base`.
fn pieces(
    b: &mut Builder,
    ty: Type,
    range: Range<u64>,
    base: &Offset,
    piece: &mut Piece,
    with_gaps: bool,
) -> Result<()> {
    b.spend(1)?;
    let types = &b.module.types;
    let mut done = range.start;
    match types[ty] {
        _ if !types.is_aggregate(ty) && range.start == 0 && range.end >= types.store_size(ty) => {
            done = types.store_size(ty);
            piece(b, base, ty)?;
        }
        TypeData::Struct { .. } => {
            for (start, field) in fields(types, ty).collect::<Vec<_>>() {
                let end = (start + b.module.types.size(field)).min(range.end);
                b.spend(1)?;
                if done < end && start < end {
                    if with_gaps {
                        raw(b, done..start, base, piece)?;
                    }
                    pieces(
                        b,
                        field,
                        done.max(start) - start..end - start,
                        &base.plus(start as i64),
                        piece,
                        with_gaps,
                    )?;
                    done = end;
                }
            }
        }
        TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
            let (stride, end) = (types.size(element), range.end.min(types.store_size(ty)));
            while done < end {
                let (start, whole) = (
                    done - done % stride,
                    if done.is_multiple_of(stride) { (end - done) / stride } else { 0 },
                );
                let base = base.plus(start as i64);
                if whole > UNROLLED {
                    each(b, whole, stride, &base, &mut |b, base| {
                        pieces(b, element, 0..stride, base, piece, with_gaps)
                    })?;
                    done += whole * stride;
                } else {
                    pieces(
                        b,
                        element,
                        done - start..(end - start).min(stride),
                        &base,
                        piece,
                        with_gaps,
                    )?;
                    done = (start + stride).min(end);
                }
            }
        }
        _ => {}
    }
    if with_gaps { raw(b, done..range.end, base, piece) } else { Ok(()) }
}

/// Covers bytes whose type is not known.
fn raw(
    b: &mut Builder,
    Range { mut start, end }: Range<u64>,
    base: &Offset,
    piece: &mut Piece,
) -> Result<()> {
    while start < end {
        let size = 1 << (end - start).min(4).ilog2().min(start.trailing_zeros());
        let (ty, base) = (b.module.types.int(8 * size as u32), base.plus(start as i64));
        let count = Some((end - start) / size).filter(|&count| size == 4 && count > UNROLLED);
        match count {
            Some(count) => each(b, count, size, &base, &mut |b, base| piece(b, base, ty))?,
            None => piece(b, &base, ty)?,
        }
        start += count.unwrap_or(1) * size;
    }
    Ok(())
}

fn each(
    b: &mut Builder,
    count: u64,
    stride: u64,
    base: &Offset,
    body: &mut dyn FnMut(&mut Builder, &Offset) -> Result<()>,
) -> Result<()> {
    let (times, mut result) = (b.number(Type::I32, count), Ok(()));
    b.repeat(times, |b, index| {
        let mut offset = base.clone();
        offset.add(b, Term::bounded(index, stride, count - 1));
        result = body(b, &offset);
    });
    result
}

/// Covers a computed length, with words if it is known to be a number of them.
fn in_loop(
    b: &mut Builder,
    length: Value,
    backwards: Option<Value>,
    piece: &mut Piece,
) -> Result<()> {
    let mut bytes = Offset::default();
    let term = Term::of(b, length, 1, true);
    bytes.add(b, term);
    let size = gcd(gcd(bytes.granule(), bytes.constant.unsigned_abs()), 4);
    let (ty, length) = (b.module.types.int(8 * size as u32), word(b, term.value));
    let (count, mut result) = (b.lshr(length, u64::from(size.ilog2())), Ok(()));
    b.repeat(count, |b, step| {
        let index = backwards.map_or(step, |backwards| {
            let last = b.sub(count, 1);
            let from_end = b.sub(last, step);
            b.select(backwards, from_end, step)
        });
        let mut distance = Offset::default();
        distance.add(b, Term::bounded(index, size, u32::MAX.into()));
        result = piece(b, &distance, ty);
    });
    result
}
