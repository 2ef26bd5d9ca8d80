//! Decodes LLVM's bitstream container into nested blocks of records.
//!
//! Each entry of a block starts with an id, which ends the block, starts an inner block, defines an
//! abbreviation, or says how a record is encoded. A block's header gives its length, so a block
//! that is not wanted is skipped in one step.

use std::ops::Range;

use llspv_ir::{Fault, Result, limits};

use super::abbreviations::{Abbreviation, Field, MAX_WIDTH, Tail, malformed};
use super::bits::Bits;
use super::codes::{block, constant};
use super::record::{Abbreviated, Operands, Record, Unabbreviated};
use super::{corrupt, truncated};

/// What comes next in a block.
pub(super) enum Entry<'r> {
    Record(u32, Record<'r>),
    /// The caller must [`Stream::enter`] or [`Stream::skip`] it.
    Block(u32),
    End,
}

/// The kind of the entry that comes next.
#[derive(PartialEq)]
pub(super) enum Next {
    Record,
    Block,
    End,
}

/// A record with its code, if it can be read in place.
pub(super) enum Short<'r> {
    Unabbreviated(u32, Unabbreviated<'r>),
    Abbreviated(u32, Abbreviated<'r>),
    Other,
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

    pub const fn without(self, code: u32) -> Self {
        Self(self.0 & !(1 << code))
    }

    /// Returns the set of all codes but those from `first` to `last`.
    pub const fn outside(first: u32, last: u32) -> Self {
        Self(!((2 << last) - (1 << first)))
    }

    #[inline(always)]
    fn contains(&self, code: u64) -> bool {
        self.0.to_le_bytes()[code as usize / 8 % 16] >> (code % 8) & 1 != 0
    }
}

/// The state of an open block.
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

/// How many operands the buffer keeps room for after a block, besides those of abbreviations.
const KEPT_OPERANDS: usize = 1024;

#[derive(Clone)]
pub(super) struct Stream<'a> {
    bits: Bits<'a>,
    scope: Scope,
    outer: Vec<Scope>,
    /// The abbreviations of all open blocks, outermost first.
    abbreviations: Vec<Abbreviation>,
    /// The pool that abbreviations have their fields in.
    fields: Vec<Field>,
    /// The abbreviations that each kind of block starts with.
    block_info: [Vec<Abbreviation>; block::SYNC_SCOPES as usize + 1],
    /// The buffer that records are decoded into. It has room for the fields of any abbreviation.
    operands: Vec<u64>,
    /// The blob of the last record that had one.
    blob: &'a [u8],
}

impl<'a> Stream<'a> {
    /// Starts a stream over the bytes that follow the magic number.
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
        self.bits.position
    }

    /// Returns how many bits of the file are left.
    pub fn remaining(&self) -> usize {
        (self.bits.bytes.len() * 8).saturating_sub(self.bits.position)
    }

    pub fn seek(&mut self, position: usize) {
        self.bits.position = position;
    }

    /// Passes the id of the next entry if that is a block of this kind, and says whether it was.
    pub fn eat_block(&mut self, id: u32) -> bool {
        let mut bits = self.bits;
        let is_next = bits.fixed(self.scope.id_width) == ENTER_BLOCK && bits.vbr(8) == id.into();
        if is_next {
            self.bits = bits;
        }
        is_next
    }

    /// Returns the kind of the next top-level block, or `None` if only padding is left.
    pub fn next_top_level(&mut self) -> Option<u32> {
        (self.bits.fixed(2) == ENTER_BLOCK).then(|| self.bits.vbr(8) as u32)
    }

    /// Moves to the start of the next entry, past any definitions of abbreviations, and returns its
    /// kind.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Next> {
        loop {
            match { self.bits }.fixed(self.scope.id_width) {
                UNABBREVIATED.. => return Ok(Next::Record),
                END_BLOCK => return Ok(Next::End),
                ENTER_BLOCK => return Ok(Next::Block),
                DEFINE_ABBREVIATION => {
                    self.bits.position += self.scope.id_width as usize;
                    self.structure(DEFINE_ABBREVIATION)?;
                }
            }
        }
    }

    /// Reads the next entry. A record whose code is not `wanted` may come without its operands.
    #[inline(always)]
    pub fn next(&mut self, wanted: &Codes) -> Result<Entry<'_>> {
        self.next_or_head(wanted, 0)
    }

    /// Like [`Self::next`], but even a record that is not `wanted` has its first `head` operands.
    #[inline(always)]
    pub fn next_or_head(&mut self, wanted: &Codes, head: usize) -> Result<Entry<'_>> {
        loop {
            let (word, width) = (self.bits.peek(), self.scope.id_width);
            let id = word & ((1 << width) - 1);
            self.bits.position += width as usize;
            let end = if id >= FIRST_ABBREVIATION {
                self.abbreviated(id)?
            } else if id == UNABBREVIATED {
                self.unabbreviated(word >> width, wanted, head)?
            } else if let Some(entry) = self.structure(id)? {
                return Ok(entry);
            } else {
                continue;
            };
            let (code, operands) = self.operands[..end].split_first().expect("a record has a code");
            return Ok(Entry::Record(*code as u32, Record(operands)));
        }
    }

    /// Returns the next entry if it can be read in place, without moving. To consume it,
    /// [`Self::seek`] to its end.
    #[inline(always)]
    pub fn peek_short(&self) -> Short<'_> {
        let (mut bits, width) = (self.bits, self.scope.id_width);
        let mut word = bits.peek();
        let id = word & ((1 << width) - 1);
        bits.position += width as usize;
        if id == UNABBREVIATED {
            word >>= width;
            let (code, count) = (bits.vbr6(&mut word), bits.vbr6(&mut word));
            if count <= Unabbreviated::MOST {
                return Short::Unabbreviated(code as u32, Unabbreviated::new(bits, count));
            }
        } else if let Some(index) = id.checked_sub(FIRST_ABBREVIATION)
            && let Some(abbreviation) =
                self.abbreviations.get(self.scope.first_abbreviation + index as usize)
            && let Some(code) = abbreviation.short_code
        {
            let Range { start, end } = abbreviation.fields;
            let fields = &self.fields[start as usize + 1..end as usize];
            return Short::Abbreviated(code.into(), Abbreviated::new(bits, fields));
        }
        Short::Other
    }

    /// Reads a record of the current block again, and returns it with its code.
    pub fn record_at(&mut self, position: usize) -> Result<(u32, Record<'_>)> {
        self.seek(position);
        match self.next(&Codes::ALL)? {
            Entry::Record(code, record) => Ok((code, record)),
            _ => Err(corrupt("a record is missing")),
        }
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
            match self.next(&wanted)? {
                Entry::Record(code, record) => read(code, record)?,
                Entry::Block(_) => self.skip()?,
                Entry::End => return Ok(()),
            }
        }
    }

    pub fn take_blob(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.blob)
    }

    /// Reads a record into `operands`, code first, and returns its length. This and the following
    /// functions work on a copy of the cursor, which can stay in registers.
    #[inline(always)]
    fn unabbreviated(&mut self, mut word: u64, wanted: &Codes, head: usize) -> Result<usize> {
        let mut bits = self.bits;
        let (code, count) = (bits.vbr6(&mut word), bits.vbr6(&mut word));
        let all = self.fitting(bits, count, 6)?;
        let count = if wanted.contains(code) { all } else { all.min(head) };
        let slots = self.slots(0..count + 1);
        slots[0] = code;
        // Other blocks give this code to records that are rare, and either way of reading is right.
        if code == constant::DATA.into() && count == all {
            self.bits.position = read_long_numbers(bits, &mut slots[1..]);
            return Ok(count + 1);
        }
        for (index, slot) in slots[1..].iter_mut().enumerate() {
            if index % 4 == 0 {
                word = bits.peek();
            }
            *slot = bits.vbr6(&mut word);
        }
        bits.skip_vbr6(all - count);
        self.bits.position = bits.position;
        Ok(count + 1)
    }

    #[inline(always)]
    fn abbreviated(&mut self, id: u64) -> Result<usize> {
        let index = self.scope.first_abbreviation + (id - FIRST_ABBREVIATION) as usize;
        let Some(abbreviation) = self.abbreviations.get(index) else {
            return Err(corrupt("a record has an undefined abbreviation"));
        };
        let scalars =
            &self.fields[abbreviation.fields.start as usize..abbreviation.fields.end as usize];
        let mut bits = self.bits;
        for (slot, field) in self.operands[..scalars.len()].iter_mut().zip(scalars) {
            *slot = field.read(&mut bits);
        }
        self.bits.position = bits.position;
        match (abbreviation.tail, abbreviation.has_characters) {
            (Tail::None, false) => Ok(scalars.len()),
            (Tail::Array, false) => self.read_array(scalars.len(), abbreviation.fields.end),
            _ => self.finish_record(index),
        }
    }

    /// Decodes the characters of a record whose scalar fields have been read, and reads its array
    /// or blob.
    #[inline(never)]
    fn finish_record(&mut self, abbreviation: usize) -> Result<usize> {
        let Abbreviation { fields, tail, .. } = self.abbreviations[abbreviation].clone();
        let (start, last) = (fields.len(), fields.end as usize);
        for (slot, field) in
            self.operands.chunks_mut(1).zip(&self.fields[fields.start as usize..last])
        {
            field.decode(slot);
        }
        match tail {
            Tail::None => Ok(start),
            Tail::Blob => self.read_blob().and(Ok(start)),
            Tail::Malformed => Err(malformed()),
            Tail::Array => {
                let end = self.read_array(start, fields.end)?;
                self.fields[last].decode(&mut self.operands[start..end]);
                Ok(end)
            }
        }
    }

    /// Reads an array into `operands` from `start` on, and returns its end there. `element` is the
    /// index of its field.
    #[inline(always)]
    fn read_array(&mut self, start: usize, element: u32) -> Result<usize> {
        let (element, mut bits) = (self.fields[element as usize], self.bits);
        let count = bits.vbr6(&mut bits.peek());
        let end = start + self.fitting(bits, count, element.width)?;
        self.slots(start..end).iter_mut().for_each(|slot| *slot = element.read(&mut bits));
        self.bits.position = bits.position;
        Ok(end)
    }

    /// Returns `count`, after checking that the block has room for that many items of `width` bits.
    #[inline(always)]
    fn fitting(&self, bits: Bits, count: u64, width: u32) -> Result<usize> {
        let end = bits.position as u64 + count.min(u32::MAX.into()) * u64::from(width);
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
        let len = bits.vbr(6);
        let len = self.fitting(bits, len, 8)?;
        bits.align();
        let start = bits.position / 8;
        self.blob = bits.bytes.get(start..start + len).ok_or_else(overrun)?;
        self.seek(((start + len) * 8).next_multiple_of(32));
        Ok(())
    }

    /// Reads an entry that is not a record. Returns `None` if it defined an abbreviation.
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
        let end = self.bits.fixed(32) * 32 + self.bits.position as u64;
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
        self.header().map(|scope| self.seek(scope.end))
    }

    fn leave(&mut self) -> Result<()> {
        self.bits.align();
        let outer = self.outer.pop().filter(|_| self.bits.position == self.scope.end);
        self.abbreviations.truncate(self.scope.first_abbreviation);
        // Clones of the stream need not copy the room that a long table took.
        self.operands.truncate(self.fields.len() + KEPT_OPERANDS);
        self.scope = outer.ok_or_else(|| corrupt("a block does not end where it says"))?;
        Ok(())
    }

    /// Reads the block that defines abbreviations for other blocks.
    pub fn read_block_info(&mut self) -> Result<()> {
        const SET_BLOCK: u32 = 1;
        self.enter(block::INFO)?;
        let mut target = u64::MAX;
        loop {
            let entry = match self.next(&Codes::ALL)? {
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
        let abbreviation = Abbreviation::read(&mut self.bits, &mut self.fields)?;
        self.slots(0..abbreviation.fields.len());
        Ok(abbreviation)
    }
}

/// Fills `slots` with the elements of a table, and returns the position after them.
#[inline(never)]
fn read_long_numbers(mut bits: Bits, slots: &mut [u64]) -> usize {
    slots.fill_with(|| bits.long_vbr6());
    bits.position
}

#[cold]
fn overrun() -> Fault {
    corrupt("a length runs past the end of its block")
}
