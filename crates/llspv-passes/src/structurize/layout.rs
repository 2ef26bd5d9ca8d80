//! The order of the code: a preorder of the dominator tree, in which a loop counts as one item.
//!
//! A node is followed by its *arms*, the items that only it leads to, and then by the joins that
//! it dominates. A loop is followed by what it dominates outside itself.

use super::dominance::Dominance;
use super::graph::Graph;
use super::loops::Loops;

/// An item of at most this many places may always nest.
const TINY: usize = 8;

#[derive(Clone, Copy, Default)]
pub enum Kind {
    Code,
    /// The start of a loop, whose header is at the next place and whose continue target at `latch`.
    Loop {
        latch: usize,
    },
    /// The last place of a loop, which its back edges lead to.
    #[default]
    Repeat,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub kind: Kind,
    /// For the two ends of a loop, its header.
    pub node: usize,
    /// Where the item ends.
    pub end: usize,
    /// Where its light arms end.
    pub light_end: usize,
    /// Where the code ends that can be reached only through it.
    pub region_end: usize,
    pub is_arm: bool,
    /// Whether it is so small, or so small a part of its dominator, that its kind cannot nest deeply.
    pub is_light: bool,
}

pub struct Layout {
    pub places: Vec<Place>,
    /// The place of each node, or of the loop that it heads.
    starts: Vec<usize>,
}

/// Item `2 * n` is the loop that node `n` heads, if any, and the next is the node itself.
#[derive(Clone, Default)]
struct Item {
    children: Vec<usize>,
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
            places: vec![Place::default(); items[1].size],
            starts: vec![0; graph.nodes.len()],
        };
        for (node, &latch) in latches.iter().enumerate() {
            if loops.is_header(node) {
                let start = items[2 * node].start;
                items[2 * node + 1].start = start + 1;
                let at = start + 1 + items[2 * node + 1].size;
                let repeat = at + usize::from(latch.is_some());
                latch.inspect(|latch| items[2 * latch + 1].start = at);
                layout.places[repeat] = Place { node, end: repeat + 1, ..Place::default() };
                layout.place(&mut items, 2 * node, Kind::Loop { latch: at }, repeat + 1);
            }
            let start = items[2 * node + 1].start;
            layout.place(&mut items, 2 * node + 1, Kind::Code, start + 1);
            if dominance.entries[node].is_bypassed {
                layout.places[start].region_end = layout.places[start].light_end;
            }
            layout.starts[node] = start - usize::from(loops.is_header(node));
        }
        layout
    }

    /// Fills in the place of an item that ends at `end`, and says where its children start.
    fn place(&mut self, items: &mut [Item], item: usize, kind: Kind, end: usize) {
        let Item { mut children, size, start, is_arm, is_light } = std::mem::take(&mut items[item]);
        // The largest arm comes last, where it can do without nesting.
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
        self.places[start] =
            Place { kind, node: item / 2, end, light_end, region_end: next, is_arm, is_light };
    }

    /// The place that an edge is bound for.
    pub fn target(&self, from: usize, to: usize) -> usize {
        let start = self.starts[to];
        if to <= from { self.places[start].end - 1 } else { start }
    }
}

/// For each header, the node that can be its loop's continue target: the source of its only back
/// edge, if that does nothing else but leave the loop.
fn latches(graph: &Graph, loops: &Loops) -> Vec<Option<usize>> {
    let mut latches = vec![None; graph.nodes.len()];
    let mut is_closed = vec![false; graph.nodes.len()];
    for (from, header) in graph.edges().filter(|(from, to)| to <= from) {
        let node = &graph.nodes[from];
        let fits = !std::mem::replace(&mut is_closed[header], true)
            && from != header
            && loops.home[from] == header
            && !node.is_switch
            && node.successors.iter().all(|&to| to == header || loops.kept(from, to) < header);
        latches[header] = fits.then_some(from);
    }
    latches
}

/// The tree of items with their sizes, whose root is item 1.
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
        let left = loops.just_within(around, loops.home[dominator]);
        let parent = left.map_or(2 * dominator + 1, |header| 2 * header);
        items[item].is_arm = left.is_none() && dominance.entries[node].is_single();
        items[parent].size += items[item].size;
        items[parent].children.push(item);
    }
    items
}
