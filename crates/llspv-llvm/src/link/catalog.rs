//! An index of the names that the libraries define.
//!
//! With it, a name costs one search however many libraries there are, and a library that has none
//! of the names which are needed is never opened.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// A definition in a library. It holds only the hash of its name, so whoever uses it must compare
/// the name itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Export {
    hash: u64,
    pub unit: u32,
    /// The position of its record, if the library is bitcode that has not been opened.
    pub position: u32,
}

impl Export {
    pub fn new(name: &[u8], unit: usize, position: u32) -> Self {
        Self { hash: FxBuildHasher.hash_one(name), unit: unit as u32, position }
    }
}

/// The exports of all libraries, sorted by their hashes.
pub(super) struct Catalog(Vec<Export>);

impl Catalog {
    pub fn new(mut exports: Vec<Export>) -> Self {
        exports.sort_unstable_by_key(|export| export.hash);
        Self(exports)
    }

    /// Returns the exports that may have this name.
    pub fn find(&self, name: &[u8]) -> impl Iterator<Item = Export> + use<'_> {
        let hash = FxBuildHasher.hash_one(name);
        let first = self.0.partition_point(|export| export.hash < hash);
        self.0[first..].iter().copied().take_while(move |export| export.hash == hash)
    }
}
