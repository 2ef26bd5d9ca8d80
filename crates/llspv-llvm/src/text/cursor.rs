//! A position in the text, which always rests on the first byte of a token.
//!
//! There is no stream of tokens. The parser nearly always knows what may come next, so it asks for
//! that, and most tokens cost one comparison.

use std::borrow::Cow;

use llspv_ir::{Fault, Result};

use super::invalid;

const NAME: u8 = 1;
/// The class of white space and of the bytes that can start a comment.
const TRIVIA: u8 = 2;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128u8 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'$' | b'.' | b'_' | b'\\' => NAME,
            b' ' | b'\t' | b'\n' | b'\r' | b';' | b'/' => TRIVIA,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
pub(super) fn is_name_byte(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == NAME
}

#[inline(always)]
pub(super) fn is_trivia(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == TRIVIA
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
    next: u8,
}

/// Moving through the text.
impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut cursor = Self { text, at: 0, next: 0 };
        cursor.seek(if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
        cursor
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn text(&self) -> &'a [u8] {
        self.text
    }

    pub fn at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// Returns the first byte of the next token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.next
    }

    /// Returns the byte `ahead` bytes into the next token.
    #[inline(always)]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.byte(self.at + ahead)
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Moves to the first token at or after `at`.
    #[inline(always)]
    pub fn seek(&mut self, mut at: usize) {
        if let Some(&[first, second]) = self.text.get(at..at + 2) {
            let next = if first == b' ' { second } else { first };
            at += usize::from(first == b' ');
            if !is_trivia(next) {
                return (self.at, self.next) = (at, next);
            }
        }
        self.skip_trivia(at);
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.seek(self.at + bytes);
    }

    /// Moves `bytes` on without looking for white space. The caller has seen that a token starts
    /// there with the byte `next`.
    #[inline(always)]
    pub fn step(&mut self, bytes: usize, next: u8) {
        (self.at, self.next) = (self.at + bytes, next);
    }

    /// Returns a copy of the cursor that has advanced by `bytes`.
    pub fn after(mut self, bytes: usize) -> Self {
        self.advance(bytes);
        self
    }

    #[inline(never)]
    fn skip_trivia(&mut self, at: usize) {
        if let Some(&[b'\n', b' ', b' ', next]) = self.text.get(at..at + 4)
            && !is_trivia(next)
        {
            return (self.at, self.next) = (at + 3, next);
        }
        self.skip_any_trivia(at);
    }

    #[inline(never)]
    fn skip_any_trivia(&mut self, mut at: usize) {
        loop {
            match self.byte(at) {
                b' ' | b'\t' | b'\n' | b'\r' => at += 1,
                b';' => at = self.line_end(at),
                b'/' if let Some(end) = self.block_comment_end(at) => at = end,
                next => return (self.at, self.next) = (at, next),
            }
        }
    }

    fn line_end(&self, at: usize) -> usize {
        self.find(at, *b"\n\r")
    }

    fn block_comment_end(&self, at: usize) -> Option<usize> {
        let comment = self.text[at..].strip_prefix(b"/*")?;
        Some(at + 4 + comment.windows(2).position(|pair| pair == b"*/")?)
    }

    /// Returns the offset of the first of the `wanted` bytes from `at` on, or the length of the
    /// text.
    #[inline(always)]
    fn find<const N: usize>(&self, mut at: usize, wanted: [u8; N]) -> usize {
        while let Some(chunk) = self.text.get(at..at + 16).and_then(<[u8]>::first_chunk) {
            if let Some(hit) = first_of(chunk, wanted) {
                return at + hit;
            }
            at += 16;
        }
        (at..self.text.len()).find(|&at| wanted.contains(&self.text[at])).unwrap_or(self.text.len())
    }

    /// Returns the bytes up to the next common delimiter, packed into a number, and their count.
    /// Returns `None` unless there are fewer than 16, or if the text is about to end.
    #[inline(always)]
    pub fn short_token(&self) -> Option<(u128, usize)> {
        let chunk = self.rest().first_chunk()?;
        let len = first_of(chunk, *b" ,)>]\n\0")?;
        Some((u128::from_le_bytes(*chunk) & ((1 << (8 * len)) - 1), len))
    }

    /// Skips the bracket at the cursor, whatever it holds, and the bracket that closes it.
    pub fn skip_group(&mut self) -> Result<()> {
        let open = self.next;
        let close = if open == b'(' { b')' } else { open + 2 };
        let (mut at, mut depth) = (self.at + 1, 1usize);
        while depth > 0 {
            at = self.find(at, [open, close, b'"', b';', b'/']);
            match self.text.get(at) {
                Some(b'"') => at = self.string_end(at)? - 1,
                Some(b';') => at = self.line_end(at),
                Some(b'/') if self.byte(at + 1) != b'*' => {}
                Some(b'/') => {
                    at = self.block_comment_end(at).map_or(self.text.len(), |end| end - 1)
                }
                Some(&byte) if byte == open => depth += 1,
                Some(_) => depth -= 1,
                None => return Err(self.unclosed(self.at)),
            }
            at += 1;
        }
        self.seek(at);
        Ok(())
    }

    /// Skips `(…)` if that comes next.
    pub fn skip_arguments(&mut self) -> Result<()> {
        if self.next == b'(' { self.skip_group() } else { Ok(()) }
    }

    /// Skips one token, or one bracketed group.
    pub fn skip_item(&mut self) -> Result<()> {
        match self.next {
            b'(' | b'[' | b'{' | b'<' => return self.skip_group(),
            b'"' => self.seek(self.string_end(self.at)?),
            b'%' | b'@' | b'!' | b'$' if self.peek_at(1) == b'"' => {
                self.seek(self.string_end(self.at + 1)?);
            }
            b',' | b'=' | b'*' | b':' | b'|' => self.advance(1),
            first if is_name_byte(first) || b"%@!#^+".contains(&first) => {
                self.advance(1 + self.word_at(1).len());
            }
            _ => return Err(self.expected("a name, a keyword or a value")),
        }
        Ok(())
    }

    /// Whether no line ends between the last token and the next.
    pub fn on_same_line(&self) -> bool {
        let last = self.text[..self.at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
        !matches!(last, Some(b'\n' | b'\r'))
    }
}

/// Reading tokens. An `at_` method only looks, an `eat_` method consumes the token if it is there,
/// and an `expect_` method fails if it is not.
impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.next == punctuation;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_byte(punctuation)) }
    }

    /// Consumes what follows an item of a list, and returns true for a comma or false for `close`.
    #[inline(always)]
    pub fn list_continues(&mut self, close: u8) -> Result<bool> {
        let comma = self.next == b',';
        if !comma && self.next != close {
            return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
        }
        self.advance(1);
        Ok(comma)
    }

    /// Returns the name or keyword that comes next, which may be empty, without consuming it.
    #[inline(always)]
    pub fn word(&self) -> &'a [u8] {
        self.word_at(0)
    }

    #[inline(always)]
    pub fn word_at(&self, ahead: usize) -> &'a [u8] {
        let rest = self.text.get(self.at + ahead..).unwrap_or_default();
        &rest[..rest.iter().position(|&byte| !is_name_byte(byte)).unwrap_or(rest.len())]
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        let word = word.as_bytes();
        self.next == word[0]
            && self.rest().starts_with(word)
            && !is_name_byte(self.peek_at(word.len()))
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    /// Consumes exactly these bytes, which must end in punctuation.
    #[inline(always)]
    pub fn eat_text(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text.as_bytes());
        if found {
            self.advance(text.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Consumes the next word if `meaning` knows it.
    #[inline(always)]
    pub fn eat_keyword<T>(&mut self, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let word = self.word();
        let known = meaning(word)?;
        self.advance(word.len());
        Some(known)
    }

    /// Returns the value and length of the decimal number `ahead` bytes on, if there is one that
    /// fits in 64 bits.
    #[inline(always)]
    pub fn digits_at(&self, ahead: usize) -> Option<(u64, usize)> {
        let start = self.at + ahead;
        let (mut value, mut at) = (0u64, start);
        while let digit @ 0..10 = self.byte(at).wrapping_sub(b'0') {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        if !(1..20).contains(&(at - start)) {
            value = long_number(self.text.get(start..at)?)?;
        }
        (!is_name_byte(self.byte(at))).then_some((value, at - start))
    }

    /// Parses a number after `prefix` bytes, such as the `#` of `#1`.
    #[inline(always)]
    pub fn number_after<T: TryFrom<u64>>(&mut self, prefix: usize) -> Result<T> {
        if let Some((value, len)) = self.digits_at(prefix)
            && let Ok(value) = T::try_from(value)
        {
            self.advance(prefix + len);
            return Ok(value);
        }
        Err(self.expected(&format!("a number of up to {} bits", 8 * size_of::<T>())))
    }

    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.number_after(0)
    }

    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        self.string_after(0)
    }

    /// Parses a quoted string after `prefix` bytes, such as the `!` of `!"…"`.
    pub fn string_after(&mut self, prefix: usize) -> Result<Cow<'a, [u8]>> {
        if self.peek_at(prefix) != b'"' {
            return Err(self.expected("a string"));
        }
        let start = self.at + prefix;
        let end = self.string_end(start)?;
        self.seek(end);
        Ok(unescape(&self.text[start + 1..end - 1]))
    }

    fn string_end(&self, quote: usize) -> Result<usize> {
        let close = self.find(quote + 1, *b"\"");
        if close < self.text.len() { Ok(close + 1) } else { Err(self.unclosed(quote)) }
    }
}

/// Syntax errors.
impl Cursor<'_> {
    #[cold]
    pub fn expected(&self, what: &str) -> Fault {
        const SHOWN: usize = 40;
        let found = if self.at_end() {
            "the end of the file".to_owned()
        } else if self.rest().starts_with(b"/*") {
            return self.unclosed(self.at);
        } else if self.next == b'"' {
            "a string".to_owned()
        } else {
            let has_tail = is_name_byte(self.next) || b"%@!#^+".contains(&self.next);
            let len = 1 + if has_tail { self.word_at(1).len() } else { 0 };
            let more = if len > SHOWN { "…" } else { "" };
            format!("`{}{more}`", self.rest()[..len.min(SHOWN)].escape_ascii())
        };
        invalid(self.at, format!("expected {what}, found {found}"))
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Fault {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    #[cold]
    fn unclosed(&self, at: usize) -> Fault {
        let what = match self.byte(at) {
            b'"' => "string".to_owned(),
            b'/' => "comment".to_owned(),
            open => format!("`{}`", char::from(open)),
        };
        invalid(at, format!("the file ends before this {what} is closed"))
    }
}

/// Returns the index of the first of the `wanted` bytes in `chunk`. The loops have no early exit,
/// so that the compiler vectorises them.
#[inline(always)]
fn first_of<const N: usize>(chunk: &[u8; 16], wanted: [u8; N]) -> Option<usize> {
    let mut hits = [0; 16];
    for one in wanted {
        for (hit, &byte) in hits.iter_mut().zip(chunk) {
            *hit |= u8::from(byte == one).wrapping_neg();
        }
    }
    (hits != [0; 16]).then(|| u128::from_le_bytes(hits).trailing_zeros() as usize / 8)
}

#[cold]
fn long_number(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// Decodes `\\` and `\xx`. Any other backslash stands for itself.
pub(super) fn unescape(mut raw: &[u8]) -> Cow<'_, [u8]> {
    if !raw.contains(&b'\\') {
        return Cow::Borrowed(raw);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(raw.len());
    loop {
        let (byte, len) = match *raw {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        raw = &raw[len..];
    }
}
