//! Finds the dominator tree in one sweep over the nodes.
//!
//! Back edges do not affect dominance in a reducible graph, and each node comes after its other
//! predecessors. So its immediate dominator is their common ancestor in the part of the tree that
//! is already built. An irreducible loop is treated as the rebuilt code will have it, with each
//! side entry passing through the header.

use super::graph::Graph;
use super::loops::Loops;

/// A tree that grows by leaves, and finds ancestors in logarithmic time with the skew-binary jump
/// pointers of Myers (1983).
pub struct Tree(Vec<Link>);

#[derive(Clone, Copy, Default)]
struct Link {
    parent: usize,
    /// An ancestor that a search can jump to. Its distance is one less than a power of two.
    skip: usize,
    depth: usize,
}

impl Tree {
    /// Returns a tree that has only its root, node 0.
    pub fn new() -> Self {
        Self(vec![Link::default()])
    }

    /// Adds a child of `parent`, which gets the next number.
    pub fn push(&mut self, parent: usize) {
        let near = self.0[parent];
        let far = self.0[near.skip];
        let is_even = near.depth - far.depth == far.depth - self.0[far.skip].depth;
        let skip = if is_even { far.skip } else { parent };
        self.0.push(Link { parent, skip, depth: near.depth + 1 });
    }

    pub fn parent(&self, node: usize) -> usize {
        self.0[node].parent
    }

    pub fn common_ancestor(&self, first: usize, second: usize) -> usize {
        let depth = self.0[first].depth.min(self.0[second].depth);
        let (mut first, mut second) = (self.ancestor(first, depth), self.ancestor(second, depth));
        while first != second {
            let (a, b) = (self.0[first], self.0[second]);
            (first, second) =
                if a.skip == b.skip { (a.parent, b.parent) } else { (a.skip, b.skip) };
        }
        first
    }

    /// Whether `ancestor` is `node` itself, or lies above it.
    pub fn is_ancestor(&self, ancestor: usize, node: usize) -> bool {
        self.ancestor(node, self.0[ancestor].depth) == ancestor
    }

    /// Returns the ancestor of `node` at `depth`, or `node` itself if it is no deeper.
    fn ancestor(&self, mut node: usize, depth: usize) -> usize {
        while self.0[node].depth > depth {
            let Link { parent, skip, .. } = self.0[node];
            node = if self.0[skip].depth >= depth { skip } else { parent };
        }
        node
    }
}

/// Dominance in the graph where an edge into the side of a loop goes by way of the header.
pub struct Dominance {
    pub tree: Tree,
    /// The forward edges into each node.
    pub incoming: Vec<Incoming>,
}

/// A summary of the forward edges into one node. A side entry counts as an edge into the header of
/// the outermost loop that it enters.
#[derive(Clone, Copy, Default)]
pub struct Incoming {
    count: usize,
    /// The nearest common dominator of the sources of the edges.
    dominator: Option<usize>,
    /// Whether an edge comes from outside the loop around the node, without passing its header.
    pub is_side_entry: bool,
    /// Whether the node is the header of a loop that some edge enters at another node.
    pub has_side_entry: bool,
}

impl Incoming {
    /// Whether just one edge leads to the node, so that the node is not a join.
    pub fn is_single(self) -> bool {
        self.count == 1 && !self.is_side_entry
    }
}

impl Dominance {
    pub fn of(graph: &Graph, loops: &Loops) -> Self {
        let mut tree = Tree::new();
        let mut incoming = vec![Incoming::default(); graph.nodes.len()];
        for (from, node) in graph.nodes.iter().enumerate() {
            if from != 0 {
                let dominator = incoming[from].dominator.filter(|_| !incoming[from].is_side_entry);
                tree.push(dominator.unwrap_or(loops.enclosing(from)));
            }
            for mut to in node.successors.iter().copied().filter(|&to| to > from) {
                while loops.enclosing(to) > from {
                    incoming[to].is_side_entry = true;
                    to = loops.enclosing(to);
                    incoming[to].has_side_entry = true;
                }
                let Incoming { count, dominator, .. } = &mut incoming[to];
                *count += 1;
                *dominator =
                    Some(dominator.map_or(from, |other| tree.common_ancestor(other, from)));
            }
        }
        Self { tree, incoming }
    }
}
