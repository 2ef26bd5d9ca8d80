//! Which loop each node must be in.
//!
//! A loop is known by its header, its lowest node, and the function counts as loop 0. So of two
//! loops around a node the inner has the higher number.

use llspv_ir::{Result, limits};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::too_deep;

pub struct Loops {
    /// The innermost loop of each node.
    pub home: Vec<usize>,
    /// For a header, the loop around its own.
    pub parent: Vec<usize>,
}

/// For a node with convergent calls, the loop whose iterations keep their lanes apart.
pub type Scopes = Vec<Option<usize>>;

impl Loops {
    /// A loop holds its cycles, the calls that use its token, and all that leads to either.
    pub fn of(graph: &Graph) -> Result<(Self, Scopes)> {
        let cycles = Self::around(graph, vec![0; graph.nodes.len()])?;
        let mut tokens = FxHashMap::default();
        for token in &graph.tokens {
            let outer = token.parent.and_then(|parent| tokens.get(&parent).copied());
            tokens.insert(token.inst, cycles.home[token.node].max(outer.unwrap_or(0)));
        }
        let scopes: Scopes = (graph.nodes.iter().zip(&cycles.home))
            .map(|(node, &cycle)| {
                let named = node.token.and_then(|token| tokens.get(&token).copied());
                node.converges.then_some(named.unwrap_or(cycle))
            })
            .collect();
        let homes = scopes.iter().map(|scope| scope.unwrap_or(0)).collect();
        Ok((Self::around(graph, homes)?, scopes))
    }

    /// Sweeps backwards, and puts each node in the loops of its successors that start before it.
    fn around(graph: &Graph, home: Vec<usize>) -> Result<Self> {
        let mut loops = Self { home, parent: vec![0; graph.nodes.len()] };
        // How many loops lie within one another in each, which bounds the walks through them.
        let mut heights = vec![0; graph.nodes.len()];
        for (from, node) in graph.nodes.iter().enumerate().rev() {
            for &to in &node.successors {
                loops.home[from] = loops.nest(loops.home[from], loops.kept(from, to))?;
            }
            if loops.is_header(from) {
                let (parent, height) = (loops.parent[from], heights[from] + 1);
                if height > limits::CONSTRUCT_DEPTH {
                    return Err(too_deep());
                }
                heights[parent] = heights[parent].max(height);
            }
        }
        Ok(loops)
    }

    /// Records that two loops share a node, by merging their lines of parents. Returns the inner.
    fn nest(&mut self, mut first: usize, mut second: usize) -> Result<usize> {
        let innermost = first.max(second);
        for _ in 0..=limits::CONSTRUCT_DEPTH {
            if first == second {
                return Ok(innermost);
            }
            let (outer, inner) = (first.min(second), first.max(second));
            (first, second) = (outer, self.parent[inner]);
            self.parent[inner] = first.max(second);
        }
        Err(too_deep())
    }

    pub fn is_header(&self, node: usize) -> bool {
        node != 0 && self.home[node] == node
    }

    /// The loop around a node, or around the loop that it heads.
    pub fn enclosing(&self, node: usize) -> usize {
        if self.is_header(node) { self.parent[node] } else { self.home[node] }
    }

    /// A loop and those around it, as far as the function.
    pub fn outwards(&self, inner: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(inner), |&inner| (inner != 0).then(|| self.parent[inner]))
    }

    /// The innermost loop that an edge neither enters nor leaves.
    pub fn kept(&self, from: usize, to: usize) -> usize {
        if to <= from {
            return to;
        }
        self.outwards(self.home[to]).find(|&header| header <= from).unwrap_or(0)
    }

    /// The outermost loop around `inner`, or itself, that lies within `outer`.
    pub fn just_within(&self, outer: usize, inner: usize) -> Option<usize> {
        self.outwards(inner).take_while(|&header| header > outer).last()
    }

    /// The innermost loop around both.
    pub fn common(&self, mut first: usize, mut second: usize) -> usize {
        while first != second {
            (first, second) = (first.min(second), self.parent[first.max(second)]);
        }
        first
    }
}
