//! A cursor over the bits of a file, from the lowest bit of each byte to the highest.

/// How many bits a peek gives, wherever in a byte the cursor is.
pub(super) const PEEKED: u32 = 57;

/// A position in a slice of bytes, counted in bits.
///
/// Past the end of the bytes it reads zeros, which end every number and every block. Callers
/// therefore check the position once for each block or list instead of once for each read.
///
/// Each read loads a word from memory. That takes fewer instructions than keeping a buffer of bits,
/// which needs two more registers and a branch to refill.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Returns a word whose low bits are the next [`PEEKED`] bits.
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        let first = self.position / 8;
        let word = match self.bytes.get(first..first + 8).and_then(<[u8]>::first_chunk) {
            Some(chunk) => u64::from_le_bytes(*chunk),
            None => last_word(self.bytes, first),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    /// Reads a number of variable bit rate: chunks of `width` bits, whose top bit says that another
    /// follows.
    #[inline(always)]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let mut value = self.fixed(width);
        if value >> (width - 1) != 0 {
            (value, self.position) = read_vbr(self.bytes, self.position - width as usize, width);
        }
        value
    }

    /// Like `vbr(6)`, but takes the bits from `word`, which came from [`Self::peek`] and is
    /// advanced too. One peek is enough for four calls.
    #[inline(always)]
    pub fn vbr6(&mut self, word: &mut u64) -> u64 {
        let chunks = *word;
        if chunks & 0o40 == 0 {
            (*word, self.position) = (chunks >> 6, self.position + 6);
            chunks & 0o37
        } else if chunks & 0o4000 == 0 {
            (*word, self.position) = (chunks >> 12, self.position + 12);
            chunks & 0o37 | (chunks & 0o3700) >> 1
        } else {
            let third = self.peek() >> 12;
            let value = if third & 0o40 == 0 {
                self.position += 18;
                chunks & 0o37 | (chunks & 0o3700) >> 1 | (third & 0o37) << 10
            } else if third & 0o4000 == 0 {
                self.position += 24;
                let upper = third & 0o37 | (third & 0o3700) >> 1;
                chunks & 0o37 | (chunks & 0o3700) >> 1 | upper << 10
            } else {
                self.vbr(6)
            };
            *word = self.peek();
            value
        }
    }

    /// Like `vbr(6)`, but takes eight chunks at a time. That is faster for the elements of tables,
    /// which mostly have all the digits that their type allows, in up to 13 chunks.
    #[inline(always)]
    pub fn long_vbr6(&mut self) -> u64 {
        const TOP_BITS: u64 = 0o4040_4040_4040_4040;
        let (mut value, mut shift) = (0, 0u32);
        loop {
            let chunks = self.peek();
            let ends = !chunks & TOP_BITS;
            if ends != 0 {
                self.position += ends.trailing_zeros() as usize + 1;
                return value | join_chunks(chunks & (ends ^ (ends - 1))).wrapping_shl(shift);
            }
            value |= join_chunks(chunks).wrapping_shl(shift);
            (self.position, shift) = (self.position + 48, shift.wrapping_add(40));
        }
    }

    /// Passes over `count` numbers in 6-bit chunks, nine chunks at a time.
    #[inline(always)]
    pub fn skip_vbr6(&mut self, mut count: usize) {
        const TOP_BITS: u64 = 0o404040404040404040;
        const LOW_BITS: u64 = TOP_BITS >> 5;
        while count > 0 {
            // Each chunk of the product counts the numbers that end in it or before it.
            let sums = (!self.peek() >> 5 & LOW_BITS).wrapping_mul(LOW_BITS);
            let ended = (sums >> 48 & 63) as usize;
            if ended >= count {
                // This sets the top bit of each chunk whose sum has reached the count.
                let reached = (sums | TOP_BITS) - count as u64 * LOW_BITS;
                self.position += (reached & TOP_BITS).trailing_zeros() as usize + 1;
                return;
            }
            (count, self.position) = (count - ended, self.position + 54);
        }
    }
}

/// Returns the VBR number at `position`, and the position after it. A number of more than 64 bits
/// gives a meaningless value.
#[inline(never)]
fn read_vbr(bytes: &[u8], position: usize, width: u32) -> (u64, usize) {
    let mut bits = Bits { bytes, position };
    let more = 1 << (width - 1);
    let (mut value, mut shift) = (0, 0u32);
    loop {
        let chunk = bits.fixed(width);
        value |= (chunk & !more).wrapping_shl(shift);
        if chunk & more == 0 {
            return (value, bits.position);
        }
        shift = shift.wrapping_add(width - 1);
    }
}

/// Joins the low five bits of each of the first eight 6-bit chunks in a word.
#[inline(always)]
fn join_chunks(chunks: u64) -> u64 {
    let pairs = chunks & 0o0037_0037_0037_0037 | (chunks & 0o3700_3700_3700_3700) >> 1;
    let fours = pairs & 0x0003_FF00_03FF | (pairs & 0x3FF0_003F_F000) >> 2;
    fours & 0xF_FFFF | fours >> 24 << 20
}

#[cold]
#[inline(never)]
fn last_word(bytes: &[u8], first: usize) -> u64 {
    bytes.iter().skip(first).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Decodes a signed number, which is written with its sign in the lowest bit. "Minus zero" stands
/// for `i64::MIN`.
#[inline]
pub(super) fn signed(encoded: u64) -> i64 {
    match (encoded & 1, (encoded >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}
