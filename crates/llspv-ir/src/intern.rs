//! Arenas that hold each distinct item once.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use cranelift_entity::{EntityRef, Keys, PrimaryMap};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::Symbol;

/// Finds handles by hash. Each is kept with its hash, so that a table which outgrows the caches
/// need not fetch its items from all over memory to grow or to tell them apart.
#[derive(Clone)]
struct Directory<H>(HashTable<(u32, H)>);

impl<H: Copy> Directory<H> {
    #[inline]
    fn entry(&mut self, hash: u32, is_it: impl Fn(H) -> bool) -> Entry<'_, (u32, H)> {
        self.0.entry(widen(hash), |it| it.0 == hash && is_it(it.1), |it| widen(it.0))
    }

    #[inline]
    fn find(&self, hash: u32, is_it: impl Fn(H) -> bool) -> Option<H> {
        self.0.find(widen(hash), |it| it.0 == hash && is_it(it.1)).map(|it| it.1)
    }
}

#[inline]
fn hash_of(item: impl Hash) -> u32 {
    FxBuildHasher.hash_one(item) as u32
}

/// Names that differ only in their last digit, as LLVM makes them, lie side by side in the table.
#[inline]
fn hash_of_text(text: &[u8]) -> u32 {
    text.split_last().map_or(0, |(&last, rest)| hash_of(rest).wrapping_add(last.into()))
}

/// The table takes a place from the low bits, and a tag from the highest.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9E37_79B9)) << 32 | u64::from(hash)
}

#[derive(Clone)]
pub(crate) struct Interner<H: EntityRef, T> {
    items: PrimaryMap<H, T>,
    table: Directory<H>,
}

impl<H: EntityRef, T> Default for Interner<H, T> {
    fn default() -> Self {
        Self { items: PrimaryMap::new(), table: Directory(HashTable::new()) }
    }
}

impl<H: EntityRef, T: Hash + Eq> Interner<H, T> {
    #[inline]
    pub fn intern(&mut self, item: T) -> H {
        let hash = hash_of(&item);
        let entry = self.table.entry(hash, |handle| self.items[handle] == item);
        entry.or_insert_with(|| (hash, self.items.push(item))).get().1
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn keys(&self) -> Keys<H> {
        self.items.keys()
    }
}

impl<H: EntityRef, T: Hash + Eq + Copy> Interner<H, Box<[T]>> {
    /// Like `intern`, but allocates only for a new slice.
    pub fn intern_slice(&mut self, slice: &[T]) -> H {
        let known = self.table.find(hash_of(slice), |handle| *self.items[handle] == *slice);
        known.unwrap_or_else(|| self.intern(slice.into()))
    }
}

impl<H: EntityRef, T> Index<H> for Interner<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle]
    }
}

/// Names and other strings. LLVM's are bytes, and need not be UTF-8.
#[derive(Clone)]
pub struct Symbols {
    bytes: Vec<u8>,
    /// Symbol `n` spans `bounds[n]..bounds[n + 1]`.
    bounds: Vec<usize>,
    table: Directory<Symbol>,
}

impl Symbol {
    /// The empty string, which is also the name of whatever has none.
    pub const EMPTY: Self = Self(0);
}

impl Default for Symbol {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols =
            Self { bytes: Vec::new(), bounds: vec![0], table: Directory(HashTable::new()) };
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
            bytes.extend_from_slice(text);
            bounds.push(bytes.len());
            (hash, Symbol::new(bounds.len() - 2))
        });
        entry.get().1
    }

    pub fn keys(&self) -> Keys<Symbol> {
        Keys::with_len(self.bounds.len() - 1)
    }

    /// The symbol for `text`, if there is one yet.
    pub fn find(&self, text: &[u8]) -> Option<Symbol> {
        self.table.find(hash_of_text(text), |symbol| &self[symbol] == text)
    }

    /// A new symbol: `text`, with as many underscores after it as that takes.
    pub fn fresh(&mut self, mut text: Vec<u8>) -> Symbol {
        while self.find(&text).is_some() {
            text.push(b'_');
        }
        self.intern(&text)
    }

    /// The symbol as text for a message, with everything but printable ASCII escaped.
    pub fn display(&self, symbol: Symbol) -> impl std::fmt::Display + '_ {
        self[symbol].escape_ascii()
    }
}

impl Index<Symbol> for Symbols {
    type Output = [u8];

    #[inline]
    fn index(&self, symbol: Symbol) -> &[u8] {
        &self.bytes[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }
}
