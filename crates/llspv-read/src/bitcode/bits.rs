//! A cursor over bits, lowest first.

/// Past the end of its bytes it reads zeros, which end every number and every block, so callers
/// check the position once for each block or list instead of once for each read.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    /// The position after the bits that are in `word`.
    loaded: usize,
    word: u64,
    available: u32,
}

/// How many bits a refill gives, wherever in a byte the cursor is.
const REFILL: u32 = 56;

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, loaded: 0, word: 0, available: 0 }
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.loaded - self.available as usize
    }

    #[inline(always)]
    pub fn seek(&mut self, position: usize) {
        (self.loaded, self.available) = (position, 0);
    }

    pub fn align(&mut self) {
        self.seek(self.position().next_multiple_of(32));
    }

    #[inline(always)]
    fn refill(&mut self) {
        let position = self.position();
        let first = position / 8;
        let word = match self.bytes.get(first..first + 8).and_then(<[u8]>::first_chunk) {
            Some(chunk) => u64::from_le_bytes(*chunk),
            None => last_word(self.bytes, first),
        };
        self.word = word >> (position % 8);
        self.loaded = position + REFILL as usize;
        self.available = REFILL;
    }

    /// A word that starts with the next `width` bits, of which there may be up to 56.
    #[inline(always)]
    fn peek(&mut self, width: u32) -> u64 {
        if self.available < width {
            self.refill();
        }
        self.word
    }

    #[inline(always)]
    fn consume(&mut self, width: u32) {
        self.word >>= width;
        self.available -= width;
    }

    /// Like [`Self::fixed`], but with whatever follows in the higher bits.
    #[inline(always)]
    pub fn unmasked(&mut self, width: u32) -> u64 {
        let word = self.peek(width);
        self.consume(width);
        word
    }

    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        self.unmasked(width) & ((1 << width) - 1)
    }

    /// A number in chunks whose top bit says that another follows.
    #[inline(always)]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let first = self.fixed(width);
        if first >> (width - 1) == 0 { first } else { self.finish_vbr(first, width) }
    }

    /// The rest of such a number. Bits beyond the 64th are lost.
    #[inline(always)]
    pub fn finish_vbr(&mut self, first: u64, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (first ^ more, width - 1);
        loop {
            let chunk = self.unmasked(width);
            value |= (chunk & (more - 1)).wrapping_shl(shift);
            if chunk & more == 0 {
                return value;
            }
            shift = shift.wrapping_add(width - 1);
        }
    }

    /// Passes over `count` numbers in 6-bit chunks, nine chunks at a time.
    #[inline(always)]
    pub fn skip_vbr6(&mut self, mut count: usize) {
        const TOP_BITS: u64 = 0o404040404040404040;
        while count > 0 {
            let mut ends = !self.peek(54) & TOP_BITS;
            let mut width = 54;
            while ends != 0 {
                count -= 1;
                if count == 0 {
                    width = ends.trailing_zeros() + 1;
                    break;
                }
                ends &= ends - 1;
            }
            self.consume(width);
        }
    }
}

#[cold]
fn last_word(bytes: &[u8], first: usize) -> u64 {
    bytes.iter().skip(first).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// A signed number, which is written with its sign in the lowest bit.
#[inline]
pub(super) fn signed(encoded: u64) -> i64 {
    match (encoded & 1, (encoded >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}
