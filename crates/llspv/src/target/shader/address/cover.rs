//! Cuts the bytes of a copy or a fill into pieces that can be loaded and stored.
//!
//! Where the type of the memory is known, the pieces are its scalars and vectors, so that the
//! variable can keep that type. Other bytes are covered with integers of up to four bytes. A long
//! array or a computed length becomes a loop.
//!
//! ```text
//! 12 bytes of { float, <2 x half>, i32 }    =>    float at 0, <2 x half> at 4, i32 at 8
//! 7 bytes of an unknown type                =>    i32 at 0, i16 at 4, i8 at 6
//! ```

use std::ops::Range;

use llspv_ir::{Builder, Result, Type, TypeData, Value};

use super::offset::{Offset, Term, gcd, word};

/// The most elements of an array that are copied without a loop.
const UNROLLED: u64 = 8;

/// A callback that copies or sets one piece, given its distance from the start and its type.
type Piece<'f> = dyn FnMut(&mut Builder, &Offset, Type) -> Result<()> + 'f;

/// Covers `size` bytes with pieces. `guide` is a type that the bytes lie in and their start within
/// it, if that is known.
pub(super) fn pieces_of(
    b: &mut Builder,
    guide: Option<(Type, u64)>,
    size: u64,
    piece: &mut Piece,
) -> Result<()> {
    let mut cover = Cover { piece, with_gaps: true };
    let Some((ty, start)) = guide else { return cover.gap(b, 0..size, &Offset::default()) };
    cover.typed(b, ty, start..start.saturating_add(size), &Offset::of(-(start as i64)))
}

/// Walks a type, and calls `piece` for each scalar or vector in a range of its bytes.
pub(super) struct Cover<'a, 'f> {
    pub piece: &'a mut Piece<'f>,
    /// Whether the padding between members is covered too.
    pub with_gaps: bool,
}

impl Cover<'_, '_> {
    /// Covers a range of the bytes of a type. `base` is the distance of the type's first byte from
    /// the start of the copy, and may be negative.
    pub fn typed(
        &mut self,
        b: &mut Builder,
        ty: Type,
        range: Range<u64>,
        base: &Offset,
    ) -> Result<()> {
        b.spend(1)?;
        let (types, Range { start, end }) = (&b.module.types, range);
        let size = types.store_size(ty);
        let done = match types[ty] {
            _ if !types.is_aggregate(ty) && start == 0 && end >= size => {
                (self.piece)(b, base, ty)?;
                size
            }
            TypeData::Struct { .. } => self.fields(b, ty, start..end, base)?,
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                self.elements(b, element, start..end.min(size), base)?
            }
            _ => start,
        };
        self.gap(b, done..end, base)
    }

    /// Covers a range of a struct up to the end of its last field there, and returns that end.
    fn fields(
        &mut self,
        b: &mut Builder,
        ty: Type,
        range: Range<u64>,
        base: &Offset,
    ) -> Result<u64> {
        let offsets = b.module.types.field_offsets(ty);
        let first = offsets.partition_point(|&start| start <= range.start).saturating_sub(1);
        let (indices, mut done) =
            (first..offsets.partition_point(|&start| start < range.end), range.start);
        for index in indices {
            let (field, start) =
                b.module.types.member_and_offset(ty, index as u64).expect("it has an offset");
            let end = (start + b.module.types.size(field)).min(range.end);
            b.spend(1)?;
            if done.max(start) < end && !b.module.types.is_padding(field) {
                self.gap(b, done..start, base)?;
                let within = done.max(start) - start..end - start;
                self.typed(b, field, within, &base.plus(start as i64))?;
                done = end;
            }
        }
        Ok(done)
    }

    /// Covers a range of an array or a vector, and returns the offset that it has reached.
    fn elements(
        &mut self,
        b: &mut Builder,
        element: Type,
        range: Range<u64>,
        base: &Offset,
    ) -> Result<u64> {
        let (stride, mut done, end) = (b.module.types.size(element), range.start, range.end);
        while done < end {
            let start = done - done % stride;
            let whole = if done == start { (end - done) / stride } else { 0 };
            let base = base.plus(start as i64);
            if whole > UNROLLED {
                repeat(b, whole, stride, &base, |b, base| self.typed(b, element, 0..stride, base))?;
                done += whole * stride;
            } else {
                self.typed(b, element, done - start..(end - start).min(stride), &base)?;
                done = (start + stride).min(end);
            }
        }
        Ok(done)
    }

    /// Covers bytes whose type is not known.
    fn gap(
        &mut self,
        b: &mut Builder,
        Range { mut start, end }: Range<u64>,
        base: &Offset,
    ) -> Result<()> {
        while self.with_gaps && start < end {
            let size = 1 << (end - start).min(4).ilog2().min(start.trailing_zeros());
            let (ty, base) = (b.module.types.int(8 * size as u32), base.plus(start as i64));
            let count = Some((end - start) / size).filter(|&count| size == 4 && count > UNROLLED);
            match count {
                Some(count) => repeat(b, count, size, &base, |b, base| (self.piece)(b, base, ty))?,
                None => (self.piece)(b, &base, ty)?,
            }
            start += count.unwrap_or(1) * size;
        }
        Ok(())
    }
}

/// Builds a loop that runs `body` for `count` offsets, which start at `base` and are `stride`
/// apart.
fn repeat(
    b: &mut Builder,
    count: u64,
    stride: u64,
    base: &Offset,
    mut body: impl FnMut(&mut Builder, &Offset) -> Result<()>,
) -> Result<()> {
    let (times, mut result) = (b.number(Type::I32, count), Ok(()));
    b.repeat(times, |b, index| {
        let mut offset = base.clone();
        offset.add(b, Term::bounded(index, stride, count - 1));
        result = body(b, &offset);
    });
    result
}

/// Covers a computed length with a loop. Each piece has four, two or one bytes: the most that the
/// length is known to be a multiple of. If the condition `backwards` holds at run time, the loop
/// starts at the end.
pub(super) fn in_loop(
    b: &mut Builder,
    length: Value,
    backwards: Option<Value>,
    piece: &mut Piece,
) -> Result<()> {
    let mut bytes = Offset::default();
    let term = Term::of(b, length, 1, true);
    bytes.add(b, term);
    let size = gcd(bytes.divisor(), 4);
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
