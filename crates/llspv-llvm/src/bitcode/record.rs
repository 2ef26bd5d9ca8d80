//! Access to the operands of a record.
//!
//! A [`Record`] has been decoded into a buffer. A short record can instead be read [`InPlace`],
//! where each operand is decoded from the stream when it is asked for.

use llspv_ir::{Fault, Result};

use super::abbreviations::Field;
use super::bits::Bits;
use super::corrupt;

/// The operands that are still to be read.
pub(super) trait Operands {
    fn pop(&mut self) -> Option<u64>;

    #[inline(always)]
    fn next(&mut self) -> Result<u64> {
        self.pop().ok_or_else(too_short)
    }

    #[inline(always)]
    fn next_u32(&mut self) -> Result<u32> {
        u32::try_from(self.next()?).map_err(|_| corrupt("a number is out of range"))
    }

    /// Reads an operand that older releases did not write, or that is left off when it is zero.
    #[inline(always)]
    fn next_or_zero(&mut self) -> u64 {
        self.pop().unwrap_or(0)
    }
}

#[cold]
fn too_short() -> Fault {
    corrupt("a record is too short")
}

#[derive(Clone, Copy)]
pub(super) struct Record<'r>(pub &'r [u64]);

impl Operands for Record<'_> {
    #[inline(always)]
    fn pop(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }
}

impl Record<'_> {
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

    /// Copies the operands into `buffer` as bytes, and returns them.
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

/// A record that is read straight from the stream. Once inlined into an instruction's decoder, that
/// needs no loop and no buffer.
pub(super) trait InPlace: Operands {
    fn position(&self) -> usize;

    /// Skips the remaining operands, and returns the position after the record.
    #[inline(always)]
    fn end(&mut self) -> usize {
        while self.pop().is_some() {}
        self.position()
    }
}

/// A record without an abbreviation, whose operands are all VBR numbers in 6-bit chunks.
pub(super) struct Unabbreviated<'a> {
    bits: Bits<'a>,
    word: u64,
    taken: u64,
    count: u64,
}

impl<'a> Unabbreviated<'a> {
    /// The most operands that a record may have to be worth reading in place.
    pub const MOST: u64 = 8;

    #[inline(always)]
    pub fn new(bits: Bits<'a>, count: u64) -> Self {
        Self { bits, word: 0, taken: 0, count }
    }
}

impl Operands for Unabbreviated<'_> {
    #[inline(always)]
    fn pop(&mut self) -> Option<u64> {
        if self.taken == self.count {
            return None;
        }
        if self.taken.is_multiple_of(4) {
            self.word = self.bits.peek();
        }
        self.taken += 1;
        Some(self.bits.vbr6(&mut self.word))
    }
}

impl InPlace for Unabbreviated<'_> {
    #[inline(always)]
    fn position(&self) -> usize {
        self.bits.position
    }
}

/// A record whose abbreviation [is short](super::abbreviations::Abbreviation::short_code).
pub(super) struct Abbreviated<'a> {
    bits: Bits<'a>,
    word: u64,
    fields: &'a [Field],
}

impl<'a> Abbreviated<'a> {
    #[inline(always)]
    pub fn new(bits: Bits<'a>, fields: &'a [Field]) -> Self {
        Self { bits, word: bits.peek(), fields }
    }
}

impl Operands for Abbreviated<'_> {
    #[inline(always)]
    fn pop(&mut self) -> Option<u64> {
        Some(self.fields.split_off_first()?.read_from(&mut self.bits, &mut self.word))
    }
}

impl InPlace for Abbreviated<'_> {
    #[inline(always)]
    fn position(&self) -> usize {
        self.bits.position
    }
}
