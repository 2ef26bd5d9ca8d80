//! Finds which targets each of many roots can reach in a directed graph, such as the global
//! variables that each kernel uses through its calls.
//!
//! A search from each root would walk whatever the roots share once for each of them. Instead, each
//! target is a bit, which is carried up to the roots. Kosaraju's algorithm first makes each cycle
//! one node and puts the nodes in order, so that one sweep follows each edge at most once.
//!
//! A sweep carries [`TARGETS_PER_SWEEP`] targets, and does work only at the nodes that reach one of
//! them. That keeps memory linear, and the 65,535 variables that SPIR-V allows take 64 sweeps.

use std::hash::Hash;

use rustc_hash::FxHashMap;

const TARGETS_PER_SWEEP: usize = 1024;

/// A node's number, which is its position in the order of discovery.
type Number = u32;

/// The part of a graph that some roots reach. `N` is the caller's name for a node.
pub struct Reachability<N> {
    numbers: FxHashMap<N, Number>,
    roots: Vec<Number>,
    predecessors: Edges,
    /// The strongly connected component of each node. An edge never leads to an earlier component.
    components: Vec<Number>,
    /// The nodes, sorted by component.
    order: Vec<Number>,
}

/// The neighbours of each node.
struct Edges {
    /// Where the neighbours of each node start, and then where those of the last one end.
    starts: Vec<usize>,
    neighbours: Vec<Number>,
}

impl<N: Copy + Eq + Hash> Reachability<N> {
    /// Explores a graph. `successors` is called once for each node, and adds to the list those that
    /// it has an edge to.
    pub fn from_roots(
        roots: impl IntoIterator<Item = N>,
        mut successors: impl FnMut(N, &mut Vec<N>),
    ) -> Self {
        let (mut numbers, mut nodes) = (FxHashMap::default(), Vec::new());
        let mut number = |node: N, nodes: &mut Vec<N>| {
            *numbers.entry(node).or_insert_with(|| {
                nodes.push(node);
                nodes.len() as Number - 1
            })
        };
        let roots = roots.into_iter().map(|root| number(root, &mut nodes)).collect();
        let (mut edges, mut found) = (Edges { starts: vec![0], neighbours: vec![] }, Vec::new());
        while let Some(&node) = nodes.get(edges.node_count()) {
            successors(node, &mut found);
            edges.neighbours.extend(found.drain(..).map(|next| number(next, &mut nodes)));
            edges.starts.push(edges.neighbours.len());
        }
        let predecessors = edges.reversed();
        let (components, order) = components(&edges, &predecessors);
        Self { numbers, roots, predecessors, components, order }
    }

    /// Whether any root reaches a node.
    pub fn reaches(&self, node: N) -> bool {
        self.numbers.contains_key(&node)
    }

    /// Returns a number that two nodes share exactly if each reaches the other. It panics unless a
    /// root reaches `node`.
    pub fn component(&self, node: N) -> u32 {
        self.components[self.numbers[&node] as usize]
    }

    /// Returns, for each root, the positions in `targets` of those that it reaches, in ascending
    /// order. Returns `None` if these lists would have more than `most` entries in all.
    pub fn targets_of_each_root(&self, targets: &[N], mut most: usize) -> Option<Vec<Vec<u32>>> {
        let mut lists = vec![Vec::new(); self.roots.len()];
        let numbered =
            targets.iter().zip(0..).filter_map(|(it, at)| Some((self.numbers.get(it)?, at)));
        let targets: Vec<(&Number, u32)> = numbered.collect();
        let mut sets = Sets::new(self.order.len(), targets.len().min(TARGETS_PER_SWEEP));
        for carried in targets.chunks(TARGETS_PER_SWEEP) {
            for (bit, &(&node, _)) in carried.iter().enumerate() {
                sets.insert(self.set_of(node), bit);
            }
            for &node in self.order.iter().rev() {
                let component = self.set_of(node);
                if sets.has_any[component] {
                    for &user in self.predecessors.of(node) {
                        sets.include(self.set_of(user), component);
                    }
                }
            }
            for (list, &root) in lists.iter_mut().zip(&self.roots) {
                let before = list.len();
                list.extend(sets.members(self.set_of(root)).map(|bit| carried[bit].1));
                most = most.checked_sub(list.len() - before)?;
            }
            sets.clear();
        }
        Some(lists)
    }

    /// The nodes of a component share one set of targets.
    fn set_of(&self, node: Number) -> usize {
        self.components[node as usize] as usize
    }
}

impl Edges {
    fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    fn of(&self, node: Number) -> &[Number] {
        &self.neighbours[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// Turns every edge round, with a counting sort.
    fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.neighbours.iter().for_each(|&to| starts[to as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut neighbours = vec![0; self.neighbours.len()];
        for from in 0..self.node_count() as Number {
            for &to in self.of(from) {
                starts[to as usize] -= 1;
                neighbours[starts[to as usize]] = from;
            }
        }
        Self { starts, neighbours }
    }

    /// Returns the nodes in the order in which a depth-first search leaves them.
    fn postorder(&self) -> Vec<Number> {
        let (mut is_seen, mut order) = (vec![false; self.node_count()], Vec::new());
        let mut path = Vec::new();
        for first in 0..self.node_count() as Number {
            let mut next = Some(first);
            loop {
                if let Some(node) = next
                    && !std::mem::replace(&mut is_seen[node as usize], true)
                {
                    path.push((node, self.of(node).iter().copied()));
                }
                let Some((node, left)) = path.last_mut() else { break };
                next = left.next();
                if next.is_none() {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order
    }
}

/// Returns the strongly connected component of each node, and the nodes sorted by component. The
/// components are numbered in topological order.
fn components(successors: &Edges, predecessors: &Edges) -> (Vec<Number>, Vec<Number>) {
    let (mut components, mut order) = (vec![None; successors.node_count()], Vec::new());
    let mut pending = Vec::new();
    for first in successors.postorder().into_iter().rev() {
        let component = order.len() as Number;
        pending.push(first);
        while let Some(node) = pending.pop() {
            if components[node as usize].is_none() {
                components[node as usize] = Some(component);
                order.push(node);
                pending.extend(predecessors.of(node));
            }
        }
    }
    (components.into_iter().flatten().collect(), order)
}

/// Many sets of small numbers, as rows of bits. An empty set costs no time.
struct Sets {
    words_per_set: usize,
    words: Vec<u64>,
    has_any: Vec<bool>,
}

impl Sets {
    fn new(count: usize, bits: usize) -> Self {
        let words_per_set = bits.div_ceil(64);
        Self { words_per_set, words: vec![0; count * words_per_set], has_any: vec![false; count] }
    }

    fn row(&self, set: usize) -> std::ops::Range<usize> {
        set * self.words_per_set..(set + 1) * self.words_per_set
    }

    fn insert(&mut self, set: usize, member: usize) {
        self.words[set * self.words_per_set + member / 64] |= 1 << (member % 64);
        self.has_any[set] = true;
    }

    /// Adds the members of `other`, which must have some, to `set`.
    fn include(&mut self, set: usize, other: usize) {
        let rows = [self.row(set), self.row(other)];
        if let Ok([words, added]) = self.words.get_disjoint_mut(rows) {
            words.iter_mut().zip(added).for_each(|(word, added)| *word |= *added);
            self.has_any[set] = true;
        }
    }

    fn members(&self, set: usize) -> impl Iterator<Item = usize> {
        let words = if self.has_any[set] { &self.words[self.row(set)] } else { &[] };
        words.iter().enumerate().flat_map(|(index, &word)| {
            let rests =
                std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            let rests = rests.take_while(|&rest| rest != 0);
            rests.map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }

    fn clear(&mut self) {
        for set in 0..self.has_any.len() {
            if std::mem::take(&mut self.has_any[set]) {
                let row = self.row(set);
                self.words[row].fill(0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The edges of a graph with cycles, shared parts, and nodes that nothing leads to.
    fn successors(node: u32, size: u32) -> impl Iterator<Item = u32> {
        let hash = node.wrapping_mul(2_654_435_761) >> 8;
        let near = [node + 1 + hash % 7, node + 1 + hash % 90, node.saturating_sub(hash % 5)];
        near.into_iter().take(1 + hash as usize / 7 % 3).filter(move |&next| next < size)
    }

    #[test]
    fn each_root_gets_what_a_search_of_its_own_finds() {
        for size in [1, 50, 9000] {
            let roots: Vec<u32> = (0..size).step_by(97).chain([0]).collect();
            let targets: Vec<u32> = (0..size + 5).rev().filter(|node| node % 3 != 1).collect();
            let search = |&root: &u32| {
                let (mut is_seen, mut pending) = (vec![false; size as usize + 5], vec![root]);
                while let Some(node) = pending.pop() {
                    if !std::mem::replace(&mut is_seen[node as usize], true) {
                        pending.extend(successors(node, size));
                    }
                }
                let found = targets.iter().zip(0..).filter(|it| is_seen[*it.0 as usize]);
                found.map(|it| it.1).collect()
            };
            let expected: Vec<Vec<u32>> = roots.iter().map(search).collect();
            let graph =
                Reachability::from_roots(roots, |node, next| next.extend(successors(node, size)));
            let total = expected.concat().len();
            assert!(size < 9000 || expected[0].len() > 2 * TARGETS_PER_SWEEP);
            assert_eq!(graph.targets_of_each_root(&targets, total), Some(expected));
            assert_eq!(graph.targets_of_each_root(&targets, total - 1), None);
        }
    }
}
