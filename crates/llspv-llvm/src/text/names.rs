//! Parses names such as `%x`, `%"a b"` and `%7`, and provides the tables that say what they stand
//! for.

use llspv_ir::{EntityRef, Fault, Result, Symbol};
use rustc_hash::FxHashMap;

use super::{Parser, invalid};

/// What follows a sigil such as `%`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Number(u32),
    Text(Symbol),
}

impl Name {
    /// Returns the name as the IR keeps it, which is empty for a number.
    #[inline]
    pub fn symbol(self) -> Symbol {
        match self {
            Self::Number(_) => Symbol::EMPTY,
            Self::Text(symbol) => symbol,
        }
    }
}

/// A map from the names of one namespace to what they stand for.
///
/// Look-ups are array accesses. Only numbers that are large compared with the length of the text go
/// into a hash map, so that memory stays in proportion to the input.
#[derive(Clone)]
pub(super) struct Table<T> {
    numbered: Vec<Option<T>>,
    numbered_limit: usize,
    far: FxHashMap<u32, T>,
    /// The entries for textual names, indexed by symbol. `filled` lists those that `reset` must
    /// clear.
    named: Vec<Option<T>>,
    filled: Vec<Symbol>,
}

impl<T: Copy> Default for Table<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T: Copy> Table<T> {
    pub fn new(text_len: usize) -> Self {
        let (numbered, named, filled) = (Vec::new(), Vec::new(), Vec::new());
        Self { numbered, numbered_limit: text_len / 8, far: FxHashMap::default(), named, filled }
    }

    /// Empties the table, for the names in the next `text_len` bytes.
    pub fn reset(&mut self, text_len: usize) {
        self.numbered.clear();
        self.numbered_limit = text_len / 8;
        self.far = FxHashMap::default();
        self.filled.drain(..).for_each(|symbol| self.named[symbol.index()] = None);
    }

    #[inline(always)]
    pub fn get(&self, name: Name) -> Option<T> {
        match name {
            Name::Number(number) => match self.numbered.get(number as usize) {
                Some(entry) => *entry,
                None => self.get_far(number),
            },
            Name::Text(symbol) => *self.named.get(symbol.index())?,
        }
    }

    #[cold]
    fn get_far(&self, number: u32) -> Option<T> {
        self.far.get(&number).copied()
    }

    /// Defines a name, and returns what it stood for before.
    #[inline(always)]
    pub fn set(&mut self, name: Name, item: T) -> Option<T> {
        let (entries, index) = match name {
            Name::Number(number) if number as usize >= self.numbered_limit => {
                return self.far.insert(number, item);
            }
            Name::Number(number) => (&mut self.numbered, number as usize),
            Name::Text(symbol) => {
                self.filled.push(symbol);
                (&mut self.named, symbol.index())
            }
        };
        if index == entries.len() {
            entries.push(Some(item));
            return None;
        }
        if index > entries.len() {
            entries.resize(index + 1, None);
        }
        entries[index].replace(item)
    }
}

/// Numbers the values that have no name. A number in the text may skip ahead, but not go back.
#[derive(Default)]
pub(super) struct Counter(u64);

impl Counter {
    #[inline(always)]
    pub fn assign(&mut self, spelled: Option<Name>, at: usize) -> Result<Name> {
        let number = match spelled {
            Some(Name::Text(symbol)) if symbol != Symbol::EMPTY => return Ok(Name::Text(symbol)),
            Some(Name::Number(number)) => number,
            _ => self.0 as u32,
        };
        if u64::from(number) < self.0 {
            return Err(self.went_back(number, at));
        }
        self.0 = u64::from(number) + 1;
        Ok(Name::Number(number))
    }

    #[cold]
    fn went_back(&self, number: u32, at: usize) -> Fault {
        invalid(at, format!("expected a name numbered {} or higher, found {number}", self.0))
    }
}

impl Parser<'_> {
    /// Parses the name after a sigil of `sigil_len` bytes, which is at the cursor.
    #[inline(always)]
    pub(super) fn name(&mut self, sigil_len: usize) -> Result<Name> {
        if let Some((number, len)) = self.input.digits_at(sigil_len)
            && let Ok(number) = u32::try_from(number)
        {
            self.input.advance(sigil_len + len);
            return Ok(Name::Number(number));
        }
        self.text_name(sigil_len).map(Name::Text)
    }

    pub(super) fn text_name(&mut self, sigil_len: usize) -> Result<Symbol> {
        let word = self.input.word_at(sigil_len);
        if !word.is_empty() {
            self.input.advance(sigil_len + word.len());
            Ok(self.module.symbols.intern(word))
        } else if self.input.peek_at(sigil_len) == b'"' {
            self.symbol_after(sigil_len)
        } else {
            Err(self.input.expected("a name"))
        }
    }

    /// Parses and interns a quoted string after `prefix` bytes.
    pub(super) fn symbol_after(&mut self, prefix: usize) -> Result<Symbol> {
        let text = self.input.string_after(prefix)?;
        Ok(self.module.symbols.intern(&text))
    }

    /// Returns a fault at `at` whose message is the quoted name followed by `complaint`.
    #[cold]
    pub(super) fn bad_name(&self, at: usize, sigil: char, name: Name, complaint: &str) -> Fault {
        let name = match name {
            Name::Number(number) => number.to_string(),
            Name::Text(symbol) => self.module.symbols.display(symbol).to_string(),
        };
        invalid(at, format!("`{sigil}{name}` {complaint}"))
    }
}
