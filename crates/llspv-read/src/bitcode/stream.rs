//! The container: nested blocks of records, and the abbreviations that compress them.

use std::ops::Range;

use llspv_ir::{Fault, Result, limits};

use super::bits::Bits;
use super::codes::block;
use super::{corrupt, truncated};

/// What comes next in a block.
pub(super) enum Entry<'r> {
    Record(u32, Record<'r>),
    /// The caller must [`Stream::enter`] or [`Stream::skip`] it.
    Block(u32),
    End,
}

/// The operands of a record that are still to be read.
#[derive(Clone, Copy)]
pub(super) struct Record<'r>(pub &'r [u64]);

impl<'r> Record<'r> {
    #[inline(always)]
    pub fn next(&mut self) -> Result<u64> {
        self.0.split_off_first().copied().ok_or_else(too_short)
    }

    #[inline(always)]
    pub fn next_u32(&mut self) -> Result<u32> {
        u32::try_from(self.next()?).map_err(|_| corrupt("a number is out of range"))
    }

    /// An operand that older releases did not write, or that is left off when it is zero.
    #[inline(always)]
    pub fn next_or_zero(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn at_or_zero(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    pub fn take(&mut self, count: u64) -> Result<Self> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.0.split_off(..count).map(Self).ok_or_else(too_short)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The operands as bytes, in `buffer`.
    pub fn text(self, buffer: &mut Vec<u8>) -> &[u8] {
        buffer.clear();
        buffer.extend(self.0.iter().map(|&operand| operand as u8));
        buffer
    }

    /// Passes over the bounds of a range of integers that are `bits` wide.
    pub fn skip_range(&mut self, bits: u64) -> Result<()> {
        let words = if bits > 64 { self.next()? } else { 2 };
        self.take((words & u64::from(u32::MAX)) + (words >> 32)).map(drop)
    }
}

#[cold]
fn too_short() -> Fault {
    corrupt("a record is too short")
}

/// A set of record codes below 128.
#[derive(Clone, Copy)]
pub(super) struct Codes(u128);

impl Codes {
    pub const ALL: Self = Self(u128::MAX);

    pub const fn of(codes: &[u32]) -> Self {
        match codes {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first | Self::of(rest).0),
        }
    }

    pub const fn others(self) -> Self {
        Self(!self.0)
    }

    #[inline(always)]
    fn contains(self, code: u64) -> bool {
        self.0 >> (code % 128) & 1 != 0
    }
}

/// One number of an abbreviation. Literals and fixed widths are read alike, without a branch.
#[derive(Clone, Copy, Default)]
struct Field {
    mask: u64,
    literal: u64,
    /// If the value has this bit it needs more work: another chunk, or a character's decoding.
    more: u64,
    width: u32,
}

impl Field {
    const CHAR6: Self = Self { mask: 63, literal: 64, more: 64, width: 6 };

    #[inline(always)]
    fn read(&self, bits: &mut Bits) -> u64 {
        let value = bits.unmasked(self.width) & self.mask | self.literal;
        if value & self.more == 0 {
            value
        } else if self.literal == 0 {
            bits.finish_vbr(value, self.width)
        } else {
            const CHARS: &[u8; 64] =
                b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
            CHARS[value as usize % 64].into()
        }
    }
}

#[derive(Clone)]
struct Abbreviation {
    /// In [`Stream::fields`]. The first is the record's code.
    fields: Range<u32>,
    tail: Tail,
}

#[derive(Clone, Copy, PartialEq)]
enum Tail {
    None,
    /// Its element is the field after the others.
    Array,
    Blob,
}

#[derive(Clone, Copy)]
struct Scope {
    id_width: u32,
    /// The position after the block.
    end: usize,
    first_abbreviation: usize,
}

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;
const MAX_WIDTH: u64 = 32;

pub(super) struct Stream<'a> {
    bits: Bits<'a>,
    scope: Scope,
    outer: Vec<Scope>,
    /// Those of all open blocks.
    abbreviations: Vec<Abbreviation>,
    fields: Vec<Field>,
    /// The abbreviations that each kind of block starts with.
    block_info: [Vec<Abbreviation>; block::SYNC_SCOPES as usize + 1],
    /// As long as the longest record so far.
    operands: Vec<u64>,
    /// That of the last record that had one.
    blob: &'a [u8],
}

impl<'a> Stream<'a> {
    /// `bytes` follow the magic number.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bits: Bits::new(bytes),
            scope: Scope { id_width: 2, end: bytes.len() * 8, first_abbreviation: 0 },
            outer: Vec::new(),
            abbreviations: Vec::with_capacity(64),
            fields: Vec::with_capacity(192),
            block_info: Default::default(),
            operands: vec![0; 128],
            blob: &[],
        }
    }

    pub fn position(&self) -> usize {
        self.bits.position()
    }

    pub fn seek(&mut self, position: usize) {
        self.bits.seek(position);
    }

    /// The next block outside all others. What follows the last is padding.
    pub fn next_top_level(&mut self) -> Option<u32> {
        (self.bits.fixed(2) == ENTER_BLOCK).then(|| self.bits.vbr(8) as u32)
    }

    /// The next entry. A record whose code is not `wanted` may come without its operands.
    #[inline(always)]
    pub fn next(&mut self, wanted: Codes) -> Result<Entry<'_>> {
        loop {
            // A copy stays in registers.
            let mut bits = self.bits;
            let id = bits.fixed(self.scope.id_width);
            let (code, operands) = if id >= FIRST_ABBREVIATION {
                let end = self.abbreviated(&mut bits, id)?;
                (self.operands[0], 1..end)
            } else if id == UNABBREVIATED {
                let code = bits.vbr(6);
                let count = self.count(&mut bits, 6)?;
                if wanted.contains(code) {
                    self.slots(0..count).iter_mut().for_each(|slot| *slot = bits.vbr(6));
                    (code, 0..count)
                } else {
                    bits.skip_vbr6(count);
                    (code, 0..0)
                }
            } else {
                self.bits = bits;
                match self.structure(id)? {
                    Some(entry) => return Ok(entry),
                    None => continue,
                }
            };
            self.bits = bits;
            return Ok(Entry::Record(code as u32, Record(&self.operands[operands])));
        }
    }

    /// [`Self::next`] for where speed does not call for a copy of it.
    #[inline(never)]
    pub fn next_entry(&mut self, wanted: Codes) -> Result<Entry<'_>> {
        self.next(wanted)
    }

    /// Enters a block, and hands each of its records to `read`.
    #[inline]
    pub fn records(
        &mut self,
        id: u32,
        wanted: Codes,
        mut read: impl FnMut(u32, Record) -> Result<()>,
    ) -> Result<()> {
        self.enter(id)?;
        loop {
            match self.next_entry(wanted)? {
                Entry::Record(code, record) => read(code, record)?,
                Entry::Block(_) => self.skip()?,
                Entry::End => return Ok(()),
            }
        }
    }

    pub fn take_blob(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.blob)
    }

    /// Reads a record into `operands`, code first, and gives its length.
    #[inline(always)]
    fn abbreviated(&mut self, bits: &mut Bits<'a>, id: u64) -> Result<usize> {
        let index = self.scope.first_abbreviation + (id - FIRST_ABBREVIATION) as usize;
        let Some(Abbreviation { fields, tail }) = self.abbreviations.get(index).cloned() else {
            return Err(corrupt("a record has an undefined abbreviation"));
        };
        let scalars = &self.fields[fields.start as usize..fields.end as usize];
        let start = scalars.len();
        for (slot, field) in self.operands[..start].iter_mut().zip(scalars) {
            *slot = field.read(bits);
        }
        match tail {
            Tail::None => Ok(start),
            Tail::Array => {
                let element = self.fields[fields.end as usize];
                let end = start + self.count(bits, element.width)?;
                self.slots(start..end).iter_mut().for_each(|slot| *slot = element.read(bits));
                Ok(end)
            }
            Tail::Blob => {
                self.bits = *bits;
                self.read_blob()?;
                *bits = self.bits;
                Ok(start)
            }
        }
    }

    /// The length of a list, if the block has room for that many items of `width` bits.
    #[inline(always)]
    fn count(&self, bits: &mut Bits, width: u32) -> Result<usize> {
        let count = bits.vbr(6);
        let end = bits.position() as u64 + count.min(1 << 48) * u64::from(width);
        if end <= self.scope.end as u64 { Ok(count as usize) } else { Err(overrun()) }
    }

    #[inline(always)]
    fn slots(&mut self, range: Range<usize>) -> &mut [u64] {
        #[cold]
        fn grow(operands: &mut Vec<u64>, len: usize) {
            operands.resize(len, 0);
        }
        if self.operands.len() < range.end {
            grow(&mut self.operands, range.end);
        }
        &mut self.operands[range]
    }

    #[cold]
    fn read_blob(&mut self) -> Result<()> {
        let mut bits = self.bits;
        let len = self.count(&mut bits, 8)?;
        bits.align();
        let start = bits.position() / 8;
        self.blob = bits.bytes().get(start..start + len).ok_or_else(overrun)?;
        self.bits.seek(((start + len) * 8).next_multiple_of(32));
        Ok(())
    }

    #[inline(never)]
    fn structure(&mut self, id: u64) -> Result<Option<Entry<'static>>> {
        match id {
            END_BLOCK => self.leave().map(|()| Some(Entry::End)),
            ENTER_BLOCK => Ok(Some(Entry::Block(self.bits.vbr(8) as u32))),
            _ => {
                debug_assert_eq!(id, DEFINE_ABBREVIATION);
                let abbreviation = self.define()?;
                self.abbreviations.push(abbreviation);
                Ok(None)
            }
        }
    }

    fn header(&mut self) -> Result<Scope> {
        let id_width = self.bits.vbr(4);
        self.bits.align();
        let end = self.bits.fixed(32) * 32 + self.bits.position() as u64;
        if end > self.scope.end as u64 {
            return Err(if self.outer.is_empty() { truncated() } else { overrun() });
        }
        if !(2..=MAX_WIDTH).contains(&id_width) {
            return Err(corrupt("a block has an impossible header"));
        }
        let first_abbreviation = self.abbreviations.len();
        Ok(Scope { id_width: id_width as u32, end: end as usize, first_abbreviation })
    }

    pub fn enter(&mut self, id: u32) -> Result<()> {
        let scope = self.header()?;
        self.outer.push(std::mem::replace(&mut self.scope, scope));
        self.abbreviations.extend_from_slice(&self.block_info[id as usize]);
        Ok(())
    }

    pub fn skip(&mut self) -> Result<()> {
        self.header().map(|scope| self.bits.seek(scope.end))
    }

    fn leave(&mut self) -> Result<()> {
        self.bits.align();
        let outer = self.outer.pop().filter(|_| self.bits.position() == self.scope.end);
        self.abbreviations.truncate(self.scope.first_abbreviation);
        self.scope = outer.ok_or_else(|| corrupt("a block does not end where it says"))?;
        Ok(())
    }

    /// Reads the block that defines abbreviations for other blocks.
    pub fn read_block_info(&mut self) -> Result<()> {
        const SET_BLOCK: u32 = 1;
        self.enter(block::INFO)?;
        let mut target = u64::MAX;
        loop {
            let entry = match self.next_entry(Codes::ALL)? {
                Entry::Record(SET_BLOCK, mut record) => Some(record.next()?),
                Entry::Record(..) => None,
                Entry::Block(_) => self.skip().map(|()| None)?,
                Entry::End => return Ok(()),
            };
            target = entry.unwrap_or(target);
            while { self.bits }.fixed(self.scope.id_width) == DEFINE_ABBREVIATION {
                self.bits.fixed(self.scope.id_width);
                let abbreviation = self.define()?;
                let Some(list) = self.block_info.get_mut(target as usize) else { continue };
                if list.len() == limits::BITCODE_ABBREVIATIONS {
                    return Err(corrupt("a block has too many abbreviations"));
                }
                list.push(abbreviation);
            }
        }
    }

    fn define(&mut self) -> Result<Abbreviation> {
        let malformed = || corrupt("an abbreviation is malformed");
        let start = self.fields.len();
        let count = self.bits.vbr(5);
        let mut tail = Tail::None;
        for left in (0..count).rev() {
            if self.bits.fixed(1) == 1 {
                self.fields.push(Field { literal: self.bits.vbr(8), ..Field::default() });
                continue;
            }
            match (self.bits.fixed(3), left, tail) {
                (kind @ (1 | 2), ..) => {
                    let field = number_field(kind == 2, self.bits.vbr(5));
                    self.fields.push(field.ok_or_else(malformed)?);
                }
                (3, 1, _) => tail = Tail::Array,
                (4, ..) => self.fields.push(Field::CHAR6),
                (5, 0, Tail::None) => tail = Tail::Blob,
                _ => return Err(malformed()),
            }
        }
        let end = self.fields.len() - usize::from(tail == Tail::Array);
        // Operands that take no bits would let a small file stand for a huge one.
        let free = |fields: &[Field]| fields.iter().filter(|field| field.width == 0).count();
        if start == end
            || free(&self.fields[start..end]) > limits::BITCODE_LITERALS
            || free(&self.fields[end..]) > 0
        {
            return Err(malformed());
        }
        self.slots(0..end - start);
        Ok(Abbreviation { fields: start as u32..end as u32, tail })
    }
}

fn number_field(chunked: bool, width: u64) -> Option<Field> {
    let more = match (chunked, width) {
        (false, 0..=MAX_WIDTH) | (true, 0) => 0,
        (true, 2..=MAX_WIDTH) => 1 << (width - 1),
        _ => return None,
    };
    Some(Field { mask: (1 << width) - 1, literal: 0, more, width: width as u32 })
}

#[cold]
fn overrun() -> Fault {
    corrupt("a length runs past the end of its block")
}
