//! Interning (hash-consing): tables that store each distinct item once.
//!
//! Adding an item that is already there returns the entity reference that it has, so comparing two
//! items is comparing two integers. Items are numbered in the order in which they were first added,
//! and are never removed.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use cranelift_entity::{EntityRef, Keys, PrimaryMap};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::Symbol;

/// How many items a table starts with room for. That saves a small module from growing it.
const USUAL_ITEMS: usize = 56;

/// A hash table of entity references, whose items the owner stores elsewhere.
///
/// Each entry also holds its item's hash. Growing the table and rejecting a mismatch then need not
/// read the items, which in a large module would miss the cache.
#[derive(Clone)]
struct HashIndex<K>(HashTable<(u32, K)>);

impl<K: Copy> HashIndex<K> {
    #[inline]
    fn entry(&mut self, hash: u32, is_match: impl Fn(K) -> bool) -> Entry<'_, (u32, K)> {
        self.0.entry(widen(hash), |it| it.0 == hash && is_match(it.1), |it| widen(it.0))
    }

    #[inline]
    fn find(&self, hash: u32, is_match: impl Fn(K) -> bool) -> Option<K> {
        self.0.find(widen(hash), |it| it.0 == hash && is_match(it.1)).map(|it| it.1)
    }
}

#[inline]
fn hash_of(item: impl Hash) -> u32 {
    FxBuildHasher.hash_one(item) as u32
}

/// Hashes a string so that names which differ only in their last byte, such as LLVM's `call1` and
/// `call2`, get neighbouring buckets. That makes good use of the cache.
#[inline]
fn hash_of_text(text: &[u8]) -> u32 {
    text.split_last().map_or(0, |(&last, rest)| hash_of(rest).wrapping_add(last.into()))
}

/// Spreads a 32-bit hash over 64 bits. `hashbrown` picks a bucket by the low bits, which stay as
/// they are, and takes a tag from the highest ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9E37_79B9)) << 32 | u64::from(hash)
}

/// A table of distinct items of type `T`, indexed by entity references of type `K`.
#[derive(Clone)]
pub(crate) struct Interner<K: EntityRef, T> {
    items: PrimaryMap<K, T>,
    table: HashIndex<K>,
}

impl<K: EntityRef, T> Default for Interner<K, T> {
    fn default() -> Self {
        Self { items: PrimaryMap::new(), table: HashIndex(HashTable::new()) }
    }
}

impl<K: EntityRef, T: Hash + Eq> Interner<K, T> {
    /// Returns the entity reference of `item`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, item: T) -> K {
        if self.items.is_empty() {
            self.items.reserve(USUAL_ITEMS);
            self.table = HashIndex(HashTable::with_capacity(USUAL_ITEMS));
        }
        let hash = hash_of(&item);
        let entry = self.table.entry(hash, |key| self.items[key] == item);
        entry.or_insert_with(|| (hash, self.items.push(item))).get().1
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn keys(&self) -> Keys<K> {
        self.items.keys()
    }
}

impl<K: EntityRef, T: Hash + Eq + Copy> Interner<K, Box<[T]>> {
    /// Interns a copy of `slice`. It allocates only if the slice is new.
    pub fn intern_slice(&mut self, slice: &[T]) -> K {
        let known = self.table.find(hash_of(slice), |key| *self.items[key] == *slice);
        known.unwrap_or_else(|| self.intern(slice.into()))
    }
}

impl<K: EntityRef, T> Index<K> for Interner<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        &self.items[key]
    }
}

/// The interned names and other strings of a module, stored end to end in one buffer. As in LLVM, a
/// string is a sequence of bytes and need not be UTF-8.
#[derive(Clone)]
pub struct Symbols {
    bytes: Vec<u8>,
    /// Symbol `n` spans `bounds[n]..bounds[n + 1]`.
    bounds: Vec<usize>,
    table: HashIndex<Symbol>,
}

impl Symbol {
    /// The empty string, which is also the name of anything unnamed.
    pub const EMPTY: Self = Self(0);
}

impl Default for Symbol {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self {
            bytes: Vec::with_capacity(16 * USUAL_ITEMS),
            bounds: Vec::with_capacity(USUAL_ITEMS + 1),
            table: HashIndex(HashTable::with_capacity(USUAL_ITEMS)),
        };
        symbols.bounds.push(0);
        symbols.intern(b"");
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &[u8]) -> Symbol {
        let Self { bytes, bounds, table } = self;
        let text_of = |symbol: Symbol| &bytes[bounds[symbol.index()]..bounds[symbol.index() + 1]];
        let hash = hash_of_text(text);
        let entry = table.entry(hash, |symbol| text_of(symbol) == text).or_insert_with(|| {
            append(bytes, text);
            bounds.push(bytes.len());
            (hash, Symbol::new(bounds.len() - 2))
        });
        entry.get().1
    }

    /// Makes room for `count` more strings that have this many bytes in all.
    pub fn reserve(&mut self, count: usize, bytes: usize) {
        self.bytes.reserve(bytes);
        self.bounds.reserve(count);
        self.table.0.reserve(count, |it| widen(it.0));
    }

    pub fn keys(&self) -> Keys<Symbol> {
        Keys::with_len(self.bounds.len() - 1)
    }

    /// Returns the symbol for `text` if it has been interned.
    pub fn find(&self, text: &[u8]) -> Option<Symbol> {
        self.table.find(hash_of_text(text), |symbol| &self[symbol] == text)
    }

    /// Returns a symbol that did not exist before, by appending underscores to `text` until it is
    /// new.
    pub fn fresh(&mut self, mut text: Vec<u8>) -> Symbol {
        while self.find(&text).is_some() {
            text.push(b'_');
        }
        self.intern(&text)
    }

    /// Formats a symbol for a message, with everything but printable ASCII escaped.
    pub fn display(&self, symbol: Symbol) -> impl std::fmt::Display + '_ {
        self[symbol].escape_ascii()
    }
}

/// Does what `extend_from_slice` does. For a mangled name, musl's `memcpy` takes several times as long.
#[inline]
fn append(bytes: &mut Vec<u8>, text: &[u8]) {
    const STEP: usize = 16;
    let Some(last) = text.last_chunk::<STEP>() else { return bytes.extend_from_slice(text) };
    let end = bytes.len() + text.len();
    text.as_chunks::<STEP>().0.iter().for_each(|chunk| bytes.extend_from_slice(chunk));
    bytes.truncate(end - STEP);
    bytes.extend_from_slice(last);
}

impl Index<Symbol> for Symbols {
    type Output = [u8];

    #[inline]
    fn index(&self, symbol: Symbol) -> &[u8] {
        &self.bytes[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }
}
