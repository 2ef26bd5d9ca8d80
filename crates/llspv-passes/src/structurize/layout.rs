//! Puts the nodes in order: a preorder of the dominator tree, in which a loop counts as one *item*.
//!
//! A node is followed by its *arms*, which are the items that only an edge from that node leads to,
//! and then by the joins that it dominates. A loop is followed by the items outside it that its
//! nodes dominate. Each node takes one *position* in the order, and a loop takes one more at either
//! end:
//!
//! ```text
//! a; do { b; if (…) c; else d; e; } while (…); f
//!
//! position   0   1      2   3   4   5   6          7
//! holds      a   Loop   b   c   d   e   BackEdge   f
//! ```
//!
//! As in a heavy-light decomposition, an item is *light* if it has at most half the positions of
//! its parent. Light items nest only to a logarithmic depth, so the planner can always nest those,
//! and lay the others flat when the code gets too deep.

use super::dominance::Dominance;
use super::graph::Graph;
use super::loops::Loops;

/// An item of at most this many positions counts as light, however small its parent is.
const TINY: usize = 8;

/// What stands at a position.
#[derive(Clone, Copy, Default)]
pub enum Kind {
    /// A node of the graph.
    Code,
    /// The start of a loop. Its header is at the next position, and its continue target at `latch`.
    Loop { latch: usize },
    /// The last position of a loop, which all its back edges are bound for. It is also the continue
    /// target if no node can be that.
    #[default]
    BackEdge,
}

/// One position in the order, and the extent of the item that starts there. Ends are exclusive.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub kind: Kind,
    /// The node, or for either end of a loop its header.
    pub node: usize,
    /// The end of the item itself, which is one node or a whole loop.
    pub end: usize,
    /// The end of the item's light arms, which come right after it.
    pub light_end: usize,
    /// The end of the code that can be reached only through the item.
    pub region_end: usize,
    /// Whether the item is an arm of its dominator.
    pub is_arm: bool,
    /// Whether the item is tiny or at most half of its parent, so that it may nest at any depth.
    pub is_light: bool,
}

pub struct Layout {
    pub positions: Vec<Position>,
    /// The position of each node, or for a header that of the start of its loop.
    starts: Vec<usize>,
}

/// A node or a loop in the tree that is laid out. Item `2 * n` is the loop that node `n` heads, if
/// there is one, and item `2 * n + 1` is the node itself.
#[derive(Clone, Default)]
struct Item {
    children: Vec<usize>,
    /// The number of positions that the item and its descendants take.
    size: usize,
    start: usize,
    is_arm: bool,
    is_light: bool,
}

impl Layout {
    pub fn of(graph: &Graph, dominance: &Dominance, loops: &Loops) -> Self {
        let latches = latches(graph, loops);
        let mut items = items(dominance, loops, &latches);
        let mut layout = Self {
            positions: vec![Position::default(); items[1].size],
            starts: vec![0; graph.nodes.len()],
        };
        for (node, &latch) in latches.iter().enumerate() {
            if loops.is_header(node) {
                let start = items[2 * node].start;
                items[2 * node + 1].start = start + 1;
                let at = start + 1 + items[2 * node + 1].size;
                let back_edge = at + usize::from(latch.is_some());
                latch.inspect(|latch| items[2 * latch + 1].start = at);
                layout.positions[back_edge] =
                    Position { node, end: back_edge + 1, ..Position::default() };
                layout.lay_out(&mut items, 2 * node, Kind::Loop { latch: at }, back_edge + 1);
            }
            let start = items[2 * node + 1].start;
            layout.lay_out(&mut items, 2 * node + 1, Kind::Code, start + 1);
            if dominance.incoming[node].has_side_entry {
                layout.positions[start].region_end = layout.positions[start].light_end;
            }
            layout.starts[node] = start - usize::from(loops.is_header(node));
        }
        layout
    }

    /// Fills in the position of an item that ends at `end`, and decides where its children start.
    fn lay_out(&mut self, items: &mut [Item], item: usize, kind: Kind, end: usize) {
        let Item { mut children, size, start, is_arm, is_light } = std::mem::take(&mut items[item]);
        // Arms come before joins, and the largest arm comes last, where it can do without nesting.
        children.sort_by_key(|&child| if items[child].is_arm { items[child].size } else { size });
        let (mut next, mut light_end) = (end, end);
        for child in children {
            let child = &mut items[child];
            child.start = next;
            child.is_light = child.size <= TINY.max(size / 2);
            next += child.size;
            if child.is_arm && child.is_light {
                light_end = next;
            }
        }
        self.positions[start] =
            Position { kind, node: item / 2, end, light_end, region_end: next, is_arm, is_light };
    }

    /// Returns the position that an edge is bound for. For a back edge, that is its loop's last.
    pub fn target(&self, from: usize, to: usize) -> usize {
        let start = self.starts[to];
        if to <= from { self.positions[start].end - 1 } else { start }
    }
}

/// Returns for each header the node that can be its loop's continue target, if any. That is the
/// source of the loop's only back edge, provided that its other edge, if it has one, leaves the
/// loop.
fn latches(graph: &Graph, loops: &Loops) -> Vec<Option<usize>> {
    let mut latches = vec![None; graph.nodes.len()];
    let mut is_closed = vec![false; graph.nodes.len()];
    for (from, header) in graph.edges().filter(|(from, to)| to <= from) {
        let node = &graph.nodes[from];
        let fits = !std::mem::replace(&mut is_closed[header], true)
            && from != header
            && loops.home[from] == header
            && !node.is_switch
            && node
                .successors
                .iter()
                .all(|&to| to == header || loops.around_edge(from, to) < header);
        latches[header] = fits.then_some(from);
    }
    latches
}

/// Builds the tree of items with their sizes. Its root is item 1, the entry node.
fn items(dominance: &Dominance, loops: &Loops, latches: &[Option<usize>]) -> Vec<Item> {
    let mut items = vec![Item::default(); 2 * latches.len()];
    for node in (0..latches.len()).rev() {
        let mut item = 2 * node + 1;
        items[item].size += 1;
        items[item].children.reverse();
        if loops.is_header(node) {
            item -= 1;
            items[item].size += items[item + 1].size + 2 + usize::from(latches[node].is_some());
            items[item].children.reverse();
        }
        let (around, dominator) = (loops.enclosing(node), dominance.tree.parent(node));
        if node == 0 || latches[around] == Some(node) {
            continue;
        }
        let left = loops.outermost_within(around, loops.home[dominator]);
        let parent = left.map_or(2 * dominator + 1, |header| 2 * header);
        items[item].is_arm = left.is_none() && dominance.incoming[node].is_single();
        items[parent].size += items[item].size;
        items[parent].children.push(item);
    }
    items
}
