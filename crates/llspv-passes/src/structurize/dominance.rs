//! Dominators, found in one sweep over nodes that come after their forward predecessors.

use super::graph::Graph;
use super::loops::Loops;

/// A tree that grows by leaves, and finds common ancestors in logarithmic time.
pub struct Tree(Vec<Link>);

#[derive(Clone, Copy, Default)]
struct Link {
    parent: usize,
    /// An ancestor at a skew-binary distance.
    skip: usize,
    depth: usize,
}

impl Tree {
    /// A tree of node 0 alone.
    pub fn new() -> Self {
        Self(vec![Link::default()])
    }

    /// Adds the next node.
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

    pub fn common(&self, first: usize, second: usize) -> usize {
        let depth = self.0[first].depth.min(self.0[second].depth);
        let (mut first, mut second) = (self.ancestor(first, depth), self.ancestor(second, depth));
        while first != second {
            let (a, b) = (self.0[first], self.0[second]);
            (first, second) =
                if a.skip == b.skip { (a.parent, b.parent) } else { (a.skip, b.skip) };
        }
        first
    }

    pub fn is_above(&self, above: usize, node: usize) -> bool {
        self.ancestor(node, self.0[above].depth) == above
    }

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
    pub entries: Vec<Entries>,
}

/// The forward edges into a node.
#[derive(Clone, Copy, Default)]
pub struct Entries {
    count: usize,
    dominator: Option<usize>,
    /// Whether one comes from outside the loop around the node.
    pub from_outside: bool,
    /// For a header, whether an edge enters its loop elsewhere.
    pub is_bypassed: bool,
}

impl Entries {
    pub fn is_single(self) -> bool {
        self.count == 1 && !self.from_outside
    }
}

impl Dominance {
    pub fn of(graph: &Graph, loops: &Loops) -> Self {
        let mut tree = Tree::new();
        let mut entries = vec![Entries::default(); graph.nodes.len()];
        for (from, node) in graph.nodes.iter().enumerate() {
            if from != 0 {
                let dominator = entries[from].dominator.filter(|_| !entries[from].from_outside);
                tree.push(dominator.unwrap_or(loops.enclosing(from)));
            }
            for mut to in node.successors.iter().copied().filter(|&to| to > from) {
                while loops.enclosing(to) > from {
                    entries[to].from_outside = true;
                    to = loops.enclosing(to);
                    entries[to].is_bypassed = true;
                }
                let Entries { count, dominator, .. } = &mut entries[to];
                *count += 1;
                *dominator = Some(dominator.map_or(from, |other| tree.common(other, from)));
            }
        }
        Self { tree, entries }
    }
}
