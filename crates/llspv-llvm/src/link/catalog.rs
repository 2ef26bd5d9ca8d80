//! An index of the names that the libraries define.
//!
//! With it, a name costs one search however many libraries there are, and a library that has none
//! of the names which are needed is never opened. It is a hash table with chains, since any number
//! of libraries may define one name.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// A definition in a library. It holds only the hash of its name, so whoever uses it must compare
/// the name itself.
#[derive(Clone, Copy)]
pub(super) struct Export {
    hash: u32,
    pub unit: u32,
    /// The position of its record, if the library is bitcode that has not been opened.
    pub position: u32,
    /// The index of the next export in its chain, or else [`END`].
    next: u32,
}

const END: u32 = u32::MAX;

fn hash_of(name: &[u8]) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

impl Export {
    pub fn new(name: &[u8], unit: usize, position: u32) -> Self {
        Self { hash: hash_of(name), unit: unit as u32, position, next: END }
    }
}

pub(super) struct Catalog {
    exports: Vec<Export>,
    /// The index of the first export in each chain. Their number is a power of two.
    chains: Vec<u32>,
}

impl Catalog {
    pub fn new(mut exports: Vec<Export>) -> Self {
        let mut chains = vec![END; exports.len().next_power_of_two()];
        for (export, index) in exports.iter_mut().zip(0..) {
            let chain = export.hash as usize & (chains.len() - 1);
            export.next = std::mem::replace(&mut chains[chain], index);
        }
        Self { exports, chains }
    }

    /// Returns the exports that may have this name.
    pub fn find(&self, name: &[u8]) -> impl Iterator<Item = Export> + use<'_> {
        let (hash, at) = (hash_of(name), |index: u32| self.exports.get(index as usize).copied());
        let first = at(self.chains[hash as usize & (self.chains.len() - 1)]);
        std::iter::successors(first, move |it| at(it.next)).filter(move |it| it.hash == hash)
    }
}
