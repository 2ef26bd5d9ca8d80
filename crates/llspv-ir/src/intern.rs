//! Arenas that hold each distinct item once.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use cranelift_entity::{EntityRef, Keys, PrimaryMap};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::Symbol;

#[derive(Clone)]
pub(crate) struct Interner<H: EntityRef, T> {
    items: PrimaryMap<H, T>,
    table: HashTable<H>,
}

impl<H: EntityRef, T> Default for Interner<H, T> {
    fn default() -> Self {
        Self { items: PrimaryMap::new(), table: HashTable::new() }
    }
}

impl<H: EntityRef, T: Hash + Eq> Interner<H, T> {
    #[inline]
    pub fn intern(&mut self, item: T) -> H {
        let items = &mut self.items;
        let hash = |item: &T| FxBuildHasher.hash_one(item);
        match self.table.entry(hash(&item), |&h| items[h] == item, |&h| hash(&items[h])) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(items.push(item)).get(),
        }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn handles(&self) -> Keys<H> {
        self.items.keys()
    }
}

impl<H: EntityRef, T: Hash + Eq + Copy> Interner<H, Box<[T]>> {
    /// Like `intern`, but allocates only for a new slice.
    pub fn intern_slice(&mut self, slice: &[T]) -> H {
        let known = self.table.find(FxBuildHasher.hash_one(slice), |&h| *self.items[h] == *slice);
        known.copied().unwrap_or_else(|| self.intern(slice.into()))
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
    table: HashTable<Symbol>,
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
        let mut symbols = Self { bytes: Vec::new(), bounds: vec![0], table: HashTable::new() };
        symbols.intern(b"");
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &[u8]) -> Symbol {
        let Self { bytes, bounds, table } = self;
        let text_of = |symbol: Symbol| &bytes[bounds[symbol.index()]..bounds[symbol.index() + 1]];
        let hash = |text: &[u8]| FxBuildHasher.hash_one(text);
        match table.entry(hash(text), |&s| text_of(s) == text, |&s| hash(text_of(s))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let symbol = Symbol::new(bounds.len() - 1);
                bytes.extend_from_slice(text);
                bounds.push(bytes.len());
                *entry.insert(symbol).get()
            }
        }
    }

    /// The symbol for `text`, if there is one yet.
    pub fn find(&self, text: &[u8]) -> Option<Symbol> {
        self.table.find(FxBuildHasher.hash_one(text), |&symbol| &self[symbol] == text).copied()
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
