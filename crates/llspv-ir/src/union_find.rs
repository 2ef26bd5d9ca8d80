//! Disjoint sets with a value for each set (union-find), for the analyses that work by unification.
//!
//! Finding a root halves the path to it, as Tarjan and van Leeuwen (1984) describe, which takes
//! amortised logarithmic time however sets are linked. So the caller is free to choose which root
//! survives a merge, and what becomes of the two values.

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, Keys, PrimaryMap};

/// A disjoint-set forest. Indexing gives the value stored with a key, which is the value of its set
/// only if the key is a root; [`Self::value`] finds the root first.
pub struct UnionFind<K: EntityRef, V> {
    /// The parent and the value of each key. A root is its own parent.
    nodes: PrimaryMap<K, (K, V)>,
}

impl<K: EntityRef, V> UnionFind<K, V> {
    pub fn with_capacity(keys: usize) -> Self {
        Self { nodes: PrimaryMap::with_capacity(keys) }
    }

    /// Adds a set of one key.
    #[inline]
    pub fn add(&mut self, value: V) -> K {
        self.nodes.push((self.next_key(), value))
    }

    /// Returns the key that [`Self::add`] will return next. Keys are consecutive.
    #[inline]
    pub fn next_key(&self) -> K {
        self.nodes.next_key()
    }

    pub fn keys(&self) -> Keys<K> {
        self.nodes.keys()
    }

    /// Returns the key that stands for the whole set of `key`.
    #[inline]
    pub fn root(&mut self, mut key: K) -> K {
        loop {
            let parent = self.nodes[key].0;
            if parent == key {
                return key;
            }
            let grandparent = self.nodes[parent].0;
            self.nodes[key].0 = grandparent;
            key = grandparent;
        }
    }

    /// Returns the value of the set of `key`.
    #[inline]
    pub fn value(&mut self, key: K) -> &mut V {
        let root = self.root(key);
        &mut self[root]
    }

    /// Merges the set whose root is `absorbed` into the set of `survivor`, which keeps its value.
    #[inline]
    pub fn link(&mut self, absorbed: K, survivor: K) {
        debug_assert!(self.nodes[absorbed].0 == absorbed, "only a root can be linked");
        self.nodes[absorbed].0 = survivor;
    }
}

impl<K: EntityRef, V> Default for UnionFind<K, V> {
    fn default() -> Self {
        Self { nodes: PrimaryMap::new() }
    }
}

impl<K: EntityRef, V> Index<K> for UnionFind<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.nodes[key].1
    }
}

impl<K: EntityRef, V> IndexMut<K> for UnionFind<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.nodes[key].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Inst;

    #[test]
    fn a_merged_set_has_the_value_of_the_survivor() {
        let mut sets = UnionFind::<Inst, char>::default();
        let [a, b, c, d] = ['a', 'b', 'c', 'd'].map(|value| sets.add(value));
        sets.link(a, b);
        sets.link(b, c);
        assert_eq!([a, b, c, d].map(|key| sets.root(key)), [c, c, c, d]);
        assert_eq!([a, d].map(|key| *sets.value(key)), ['c', 'd']);
    }
}
