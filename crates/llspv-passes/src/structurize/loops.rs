//! Builds the loop nesting forest, which says which loops each node must be in.
//!
//! A loop is identified by its header, which is its lowest-numbered node, and the whole function
//! counts as loop 0. So of two loops around a node, the inner has the higher number.
//!
//! A loop holds more than its cycles. A convergent call that uses a loop's token must be run in the
//! iteration that made the token, so it belongs to the loop even if it is followed by a `break`.

use llspv_ir::{Result, limits};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::too_deep;

pub struct Loops {
    /// The innermost loop of each node. A header is in its own loop.
    pub home: Vec<usize>,
    /// For each header, the loop around the one that it heads.
    pub parent: Vec<usize>,
}

/// For each node with convergent calls, the innermost loop whose iterations run them separately.
/// The node must be in that loop, and may not be moved into a deeper one.
pub type Scopes = Vec<Option<usize>>;

impl Loops {
    /// Finds the loops. Each holds its cycles, the calls that use its token, and all the nodes
    /// between its header and either of those.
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

    /// Grows the loops from the initial `home` of each node. It sweeps backwards, and puts each
    /// node in those loops of its successors whose headers do not come after it.
    fn around(graph: &Graph, home: Vec<usize>) -> Result<Self> {
        let mut loops = Self { home, parent: vec![0; graph.nodes.len()] };
        // How deeply loops nest inside each loop. Limiting that bounds every walk along `parent`.
        let mut heights = vec![0; graph.nodes.len()];
        for (from, node) in graph.nodes.iter().enumerate().rev() {
            for &to in &node.successors {
                loops.home[from] = loops.nest(loops.home[from], loops.around_edge(from, to))?;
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

    /// Records that two loops share a node, by merging their chains of parents into one. Returns
    /// the inner of the two.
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

    /// Returns the loop around a node, or for a header the loop around the one that it heads.
    pub fn enclosing(&self, node: usize) -> usize {
        if self.is_header(node) { self.parent[node] } else { self.home[node] }
    }

    /// Returns `inner` and then the loops around it, ending with the function.
    pub fn outwards(&self, inner: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(inner), |&inner| (inner != 0).then(|| self.parent[inner]))
    }

    /// Returns the innermost loop that an edge stays inside. For a back edge, that is its target.
    pub fn around_edge(&self, from: usize, to: usize) -> usize {
        if to <= from {
            return to;
        }
        self.outwards(self.home[to]).find(|&header| header <= from).unwrap_or(0)
    }

    /// Returns the outermost loop that is strictly inside `outer` and is, or contains, `inner`.
    pub fn outermost_within(&self, outer: usize, inner: usize) -> Option<usize> {
        self.outwards(inner).take_while(|&header| header > outer).last()
    }

    /// Returns the innermost loop that is, or contains, each of two loops.
    pub fn common(&self, mut first: usize, mut second: usize) -> usize {
        while first != second {
            (first, second) = (first.min(second), self.parent[first.max(second)]);
        }
        first
    }
}
