//! Writes LLVM's bitstream container: fields of any width, records, and nested blocks.
//!
//! A record is a code and a list of numbers. An *abbreviation* fixes the code and the encoding of
//! each number, so that a record which has that form need not spell them out.

/// How an abbreviation encodes one operand.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// The operand is always zero, and takes no bits.
    Zero,
    /// The operand takes this many bits, which are at most 32.
    Fixed(u32),
    /// The operand is written in chunks of this many bits, so any value fits.
    Vbr(u32),
    /// All the remaining operands, each in this many bits.
    Array(u32),
    /// Bytes, which start at a word.
    Blob,
}

/// The form of some records, and the number by which a block knows it.
#[derive(Clone, Copy)]
pub(super) struct Abbreviation<'a> {
    pub id: u32,
    pub code: u32,
    pub fields: &'a [Field],
}

impl<'a> Abbreviation<'a> {
    /// Describes the abbreviation that its block defines at this position, counted from 0.
    pub const fn new(position: usize, code: u32, fields: &'a [Field]) -> Self {
        Self { id: FIRST_ABBREVIATION + position as u32, code, fields }
    }
}

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED: u32 = 3;
const FIRST_ABBREVIATION: u32 = 4;

/// The width of the number that starts each entry of a block, outside any block and inside each.
const OUTER_WIDTH: u32 = 2;
const INNER_WIDTH: u32 = 5;

/// The most bits that fit in a `u64` after those of an unfinished byte.
const MOST_BITS: u32 = 56;

#[derive(Default)]
pub(super) struct Stream {
    bytes: Vec<u8>,
    /// The bits that do not yet make up a byte, of which there are `pending_count`.
    pending: u64,
    pending_count: u32,
    /// Where the content of each open block starts.
    open: Vec<usize>,
}

/// Fields.
impl Stream {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Returns a stream for whole blocks that are nested in another stream's open block. They are
    /// the same wherever they are put, since a block ends with a word.
    pub fn nested(bytes: usize) -> Self {
        Self { open: vec![0], ..Self::with_capacity(bytes) }
    }

    /// Appends the blocks of a [nested](Self::nested) stream, right after a block of this one.
    pub fn append(&mut self, nested: &Self) {
        debug_assert!(self.pending_count == 0 && self.bytes.len().is_multiple_of(4));
        self.bytes.extend_from_slice(&nested.bytes);
    }

    /// Returns what was written, padded to a whole word.
    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    /// Writes a value that fits in `width` bits, which are at most 32.
    #[inline(always)]
    pub fn fixed(&mut self, value: u32, width: u32) {
        self.bits(value.into(), width);
    }

    /// Writes up to [`MOST_BITS`] bits. It stores eight bytes and takes back those that are not
    /// full, since a branch on whether any is full would be mispredicted.
    #[inline(always)]
    fn bits(&mut self, value: u64, width: u32) {
        debug_assert!(width <= MOST_BITS && value >> width == 0);
        let (bits, count) =
            (self.pending | value << self.pending_count, self.pending_count + width);
        let end = self.bytes.len() + count as usize / 8;
        self.bytes.extend_from_slice(&bits.to_le_bytes());
        self.bytes.truncate(end);
        (self.pending, self.pending_count) = (bits >> (count & !7), count & 7);
    }

    /// Writes a value in chunks of `width` bits. The top bit of each says that another follows.
    #[inline(always)]
    pub fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= u64::from(more) {
            self.fixed(value as u32 & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        let in_word = self.bytes.len() as u32 % 4 * 8 + self.pending_count;
        self.fixed(0, in_word.wrapping_neg() % 32);
    }
}

/// Blocks and records.
impl Stream {
    pub fn enter(&mut self, block: u32) {
        self.fixed(ENTER_BLOCK, if self.open.is_empty() { OUTER_WIDTH } else { INNER_WIDTH });
        self.vbr(block.into(), 8);
        self.vbr(INNER_WIDTH.into(), 4);
        self.align();
        // `exit` puts the length here.
        self.fixed(0, 32);
        self.open.push(self.bytes.len());
    }

    pub fn exit(&mut self) {
        self.fixed(END_BLOCK, INNER_WIDTH);
        self.align();
        let start = self.open.pop().expect("a block is open");
        let words = ((self.bytes.len() - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
    }

    /// Defines the block's next abbreviation.
    pub fn define(&mut self, abbreviation: Abbreviation) {
        // The lowest bit says that an operand is a literal, and the next three give an encoding.
        const LITERAL: u32 = 1;
        const FIXED: u32 = 1 << 1;
        const VBR: u32 = 2 << 1;
        const ARRAY: u32 = 3 << 1;
        const BLOB: u32 = 5 << 1;
        let Abbreviation { code, fields, .. } = abbreviation;
        let has_array = matches!(fields, [.., Field::Array(_)]);
        self.fixed(DEFINE_ABBREVIATION, INNER_WIDTH);
        self.vbr(1 + fields.len() as u64 + u64::from(has_array), 5);
        self.fixed(LITERAL, 1);
        self.vbr(code.into(), 8);
        for &field in fields {
            match field {
                Field::Zero => self.fixed(LITERAL, 1 + 8),
                Field::Fixed(width) => {
                    self.fixed(FIXED, 4);
                    self.vbr(width.into(), 5);
                }
                Field::Vbr(width) => {
                    self.fixed(VBR, 4);
                    self.vbr(width.into(), 5);
                }
                Field::Array(width) => {
                    self.fixed(ARRAY | FIXED << 4, 8);
                    self.vbr(width.into(), 5);
                }
                Field::Blob => self.fixed(BLOB, 4),
            }
        }
    }

    /// Writes a record without an abbreviation.
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        self.begin_record(code, operands.len());
        operands.iter().for_each(|&operand| self.vbr(operand, 6));
    }

    /// Writes a record without an abbreviation, whose last operands are the bytes of `text`.
    pub fn text_record(&mut self, code: u32, operands: &[u64], text: &[u8]) {
        self.begin_record(code, operands.len() + text.len());
        operands.iter().for_each(|&operand| self.vbr(operand, 6));
        text.iter().for_each(|&byte| self.vbr(byte.into(), 6));
    }

    #[inline]
    fn begin_record(&mut self, code: u32, operands: usize) {
        self.fixed(UNABBREVIATED, INNER_WIDTH);
        self.vbr(code.into(), 6);
        self.vbr(operands as u64, 6);
    }

    /// Writes a record up to its array or blob, if it has one, which the caller writes next.
    #[inline(always)]
    pub fn abbreviated(&mut self, abbreviation: &Abbreviation, operands: &[u64]) {
        self.fixed(abbreviation.id, INNER_WIDTH);
        for (&field, &operand) in abbreviation.fields.iter().zip(operands) {
            match field {
                Field::Fixed(width) => self.bits(operand, width),
                Field::Vbr(width) => self.vbr(operand, width),
                _ => debug_assert!(matches!((field, operand), (Field::Zero, 0))),
            }
        }
    }

    /// Writes a record by the block's abbreviation at `position`, whose fields are fixed and have
    /// these widths. If an operand does not fit, it writes nothing and returns `false`.
    #[inline(always)]
    pub fn packed(&mut self, position: usize, widths: &[u8], operands: &[u64]) -> bool {
        let before = (self.bytes.len(), self.pending, self.pending_count);
        let (mut bits, mut count) = (u64::from(FIRST_ABBREVIATION) + position as u64, INNER_WIDTH);
        for (&width, &operand) in widths.iter().zip(operands) {
            if operand >> width != 0 {
                self.bytes.truncate(before.0);
                (_, self.pending, self.pending_count) = before;
                return false;
            }
            if count + u32::from(width) > MOST_BITS {
                self.bits(bits, count);
                (bits, count) = (0, 0);
            }
            bits |= operand << count;
            count += u32::from(width);
        }
        self.bits(bits, count);
        true
    }

    /// Writes the content of a [`Field::Array`] of this width.
    pub fn array(&mut self, width: u32, elements: impl ExactSizeIterator<Item = u64>) {
        self.vbr(elements.len() as u64, 6);
        elements.for_each(|element| self.fixed(element as u32, width));
    }

    /// Writes the content of a [`Field::Array`] of width 8.
    #[inline]
    pub fn byte_array(&mut self, bytes: &[u8]) {
        self.vbr(bytes.len() as u64, 6);
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word), 32));
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }

    /// Writes the content of a [`Field::Blob`], which is the concatenation of `parts`.
    pub fn blob<'a>(&mut self, parts: impl Iterator<Item = &'a [u8]> + Clone) {
        self.vbr(parts.clone().map(|part| part.len() as u64).sum(), 6);
        self.align();
        parts.for_each(|part| self.bytes.extend_from_slice(part));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }
}
