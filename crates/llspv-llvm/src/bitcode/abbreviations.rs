//! Abbreviations, which say how the operands of a record are packed.

use std::ops::Range;

use llspv_ir::{Result, limits};

use super::bits::{Bits, PEEKED};
use super::corrupt;

/// The most bits of a field, of a chunk or of an abbreviation's id.
pub(super) const MAX_WIDTH: u64 = 32;

/// One number of an abbreviation. Literals and fixed widths are read alike, without a branch.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    /// The bits that are the number, or its first part.
    mask: u64,
    literal: u64,
    /// The bit that says that another chunk follows, if there can be one.
    more: u64,
    pub width: u32,
    is_char6: bool,
}

impl Field {
    const CHAR6: Self = Self { mask: 63, literal: 0, more: 0, width: 6, is_char6: true };

    /// A character is left for [`Self::decode`].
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

    /// The same from a [`Bits::peek`]ed word that has room for two chunks, and is kept up to date.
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
        let value = bits.vbr(self.width);
        *word = bits.peek();
        value
    }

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
    /// In the stream's pool. The first is the record's code.
    pub fields: Range<u32>,
    pub tail: Tail,
    /// Whether it has neither a tail nor characters.
    pub is_plain: bool,
    /// Its code, if it is plain, that is a literal, and one peek holds two chunks of each field.
    pub short_code: Option<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tail {
    None,
    /// Its element is the field after the others.
    Array,
    Blob,
}

impl Abbreviation {
    /// Reads a definition, whose fields it adds to `pool`.
    pub fn read(bits: &mut Bits, pool: &mut Vec<Field>) -> Result<Self> {
        let malformed = || corrupt("an abbreviation is malformed");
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
                (3, 1, _) => tail = Tail::Array,
                (4, ..) => pool.push(Field::CHAR6),
                (5, 0, Tail::None) => tail = Tail::Blob,
                _ => return Err(malformed()),
            }
        }
        let end = pool.len() - usize::from(tail == Tail::Array);
        // Operands that take no bits would let a small file stand for a huge one.
        let free = |fields: &[Field]| fields.iter().filter(|field| field.width == 0).count();
        if start == end
            || free(&pool[start..end]) > limits::BITCODE_LITERALS
            || free(&pool[end..]) > 0
        {
            return Err(malformed());
        }
        let is_plain = tail == Tail::None && !pool[start..].iter().any(|field| field.is_char6);
        let width = |field: &Field| u64::from(field.width) << u32::from(field.more != 0);
        let is_short = is_plain
            && pool[start].width == 0
            && pool[start..].iter().map(width).sum::<u64>() <= PEEKED.into();
        let short_code = u8::try_from(pool[start].literal).ok().filter(|_| is_short);
        Ok(Self { fields: start as u32..end as u32, tail, is_plain, short_code })
    }
}

fn number_field(chunked: bool, width: u64) -> Option<Field> {
    let more = match (chunked, width) {
        (false, 0..=MAX_WIDTH) | (true, 0) => 0,
        (true, 2..=MAX_WIDTH) => 1 << (width - 1),
        _ => return None,
    };
    Some(Field { mask: (1 << width) - 1 - more, more, width: width as u32, ..Field::default() })
}
