//! Abbreviations, which say how the operands of a record are packed.
//!
//! A file defines its own abbreviations. Each is a list of fields, which may end with an array or a
//! blob of bytes. A field is a literal that takes no bits, a number of fixed width, a 6-bit
//! character, or a number of variable bit rate (VBR): a series of chunks, whose top bit says that
//! another follows.
//!
//! As in LLVM, an abbreviation whose parts are in an impossible order is a fault only when a record
//! uses it. Zig's writer defines one with two arrays.

use std::ops::Range;

use llspv_ir::{Fault, Result, limits};

use super::bits::{Bits, PEEKED};
use super::corrupt;

/// The greatest width, in bits, of a field, a chunk or an abbreviation's id.
pub(super) const MAX_WIDTH: u64 = 32;

/// The encoding of one operand. A literal has a width and mask of zero, so that the same code reads
/// literals and fixed widths without a branch.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    /// The bits that hold the number, or its part in one chunk.
    mask: u64,
    literal: u64,
    /// The bit that says that another chunk follows, or zero if the field is not VBR.
    more: u64,
    pub width: u32,
    is_char6: bool,
}

impl Field {
    const CHAR6: Self = Self { mask: 63, literal: 0, more: 0, width: 6, is_char6: true };

    /// Reads the field. A 6-bit character is returned as its code, for [`Self::decode`] to
    /// translate.
    #[inline(always)]
    pub fn read(&self, bits: &mut Bits) -> u64 {
        let word = bits.peek();
        if word & self.more == 0 {
            bits.position += self.width as usize;
            return word & self.mask | self.literal;
        }
        let second = word >> self.width;
        if second & self.more == 0 && self.width <= PEEKED / 2 {
            bits.position += 2 * self.width as usize;
            return word & self.mask | ((second & self.mask) * self.more);
        }
        let third = second >> self.width;
        if third & self.more == 0 && self.width <= PEEKED / 3 {
            bits.position += 3 * self.width as usize;
            let rest = second & self.mask | ((third & self.mask) * self.more);
            return word & self.mask | (rest * self.more);
        }
        bits.vbr(self.width)
    }

    /// Like [`Self::read`], but takes the bits from `word`, which came from [`Bits::peek`] and must
    /// have two chunks left. `word` is advanced along with `bits`.
    #[inline(always)]
    pub fn read_from(&self, bits: &mut Bits, word: &mut u64) -> u64 {
        let (first, second) = (*word, *word >> self.width);
        if first & self.more == 0 {
            (*word, bits.position) = (second, bits.position + self.width as usize);
            return first & self.mask | self.literal;
        }
        if second & self.more == 0 {
            (*word, bits.position) =
                (second >> self.width, bits.position + 2 * self.width as usize);
            return first & self.mask | ((second & self.mask) * self.more);
        }
        let value = self.read(bits);
        *word = bits.peek();
        value
    }

    /// Translates the values of this field to ASCII, if they are 6-bit characters.
    pub fn decode(&self, slots: &mut [u64]) {
        const CHARS: &[u8; 64] =
            b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        if self.is_char6 {
            slots.iter_mut().for_each(|slot| *slot = CHARS[*slot as usize % 64].into());
        }
    }
}

#[derive(Clone)]
pub(super) struct Abbreviation {
    /// The fields, as a range of the stream's pool. The first gives the record's code.
    pub fields: Range<u32>,
    pub tail: Tail,
    /// Whether any field, or the elements of its array, are 6-bit characters.
    pub has_characters: bool,
    /// The record's code, if such a record can be read in place: it has neither a tail nor
    /// characters, its code is a literal, and one peek holds all its fields with two chunks for
    /// each VBR.
    pub short_code: Option<u8>,
}

/// What follows the scalar fields of a record.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tail {
    None,
    /// An array, whose elements are encoded by the field in the pool just after `fields`.
    Array,
    Blob,
    /// No record can have this abbreviation.
    Malformed,
}

impl Abbreviation {
    /// Reads a definition, whose fields it adds to `pool`.
    pub fn read(bits: &mut Bits, pool: &mut Vec<Field>) -> Result<Self> {
        let start = pool.len();
        let count = bits.vbr(5);
        let mut tail = Tail::None;
        for left in (0..count).rev() {
            if bits.fixed(1) == 1 {
                pool.push(Field { literal: bits.vbr(8), ..Field::default() });
                continue;
            }
            match (bits.fixed(3), left, tail) {
                (kind @ (1 | 2), ..) => {
                    let field = number_field(kind == 2, bits.vbr(5));
                    pool.push(field.ok_or_else(malformed)?);
                }
                (3, 1, Tail::None) => tail = Tail::Array,
                (4, ..) => pool.push(Field::CHAR6),
                (5, 0, Tail::None) => tail = Tail::Blob,
                (3 | 5, ..) => tail = Tail::Malformed,
                _ => return Err(malformed()),
            }
        }
        let end = pool.len() - usize::from(tail == Tail::Array);
        // Operands that take no bits would let a small file stand for a huge one.
        let free = |fields: &[Field]| fields.iter().filter(|field| field.width == 0).count();
        if tail == Tail::Malformed
            || start == end
            || free(&pool[start..end]) > limits::BITCODE_LITERALS
            || free(&pool[end..]) > 0
        {
            pool.truncate(start);
            let (fields, tail) = (0..0, Tail::Malformed);
            return Ok(Self { fields, tail, has_characters: false, short_code: None });
        }
        let has_characters = pool[start..].iter().any(|field| field.is_char6);
        let width = |field: &Field| u64::from(field.width) << u32::from(field.more != 0);
        let is_short = tail == Tail::None
            && !has_characters
            && pool[start].width == 0
            && pool[start..].iter().map(width).sum::<u64>() <= PEEKED.into();
        let short_code = u8::try_from(pool[start].literal).ok().filter(|_| is_short);
        Ok(Self { fields: start as u32..end as u32, tail, has_characters, short_code })
    }
}

#[cold]
pub(super) fn malformed() -> Fault {
    corrupt("an abbreviation is malformed")
}

fn number_field(chunked: bool, width: u64) -> Option<Field> {
    let more = match (chunked, width) {
        (false, 0..=MAX_WIDTH) | (true, 0) => 0,
        (true, 2..=MAX_WIDTH) => 1 << (width - 1),
        _ => return None,
    };
    Some(Field { mask: (1 << width) - 1 - more, more, width: width as u32, ..Field::default() })
}
