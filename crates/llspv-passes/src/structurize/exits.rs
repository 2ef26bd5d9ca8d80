//! Takes the code on the way out of a loop into it, as `if (c) { …; break; }` was in the source.
//!
//! A loop that is left for one place needs no label. So the code at an exit joins the loop while a
//! later exit remains, unless lanes should meet again before they run it.

use super::dominance::Dominance;
use super::graph::Graph;
use super::loops::{Loops, Scopes};

/// The most instructions after a loop's own test that are run apart to save a label.
const SHORT: usize = 48;
/// Later than any node.
const NEVER: usize = usize::MAX;

/// A node with all that it dominates.
#[derive(Clone, Copy)]
struct Region {
    weight: usize,
    /// It must stay out of the loops with a higher number.
    scope: usize,
    /// The lowest dominator of what it branches to.
    escape: usize,
    /// The last join that it branches to.
    reach: usize,
}

/// The ways out of a loop.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// The last target that other exits could come together at, or 0.
    reach: usize,
    /// The largest region that ends the function, as its weight and node.
    dead_end: Option<(usize, usize)>,
}

struct Widening<'a> {
    dominance: &'a Dominance,
    regions: Vec<Region>,
    exits: Vec<Exits>,
}

pub fn widen_loops(graph: &Graph, dominance: &Dominance, scopes: &Scopes, loops: &mut Loops) {
    let regions = regions(graph, dominance, scopes, loops);
    let count = graph.nodes.len();
    let mut widening = Widening { dominance, regions, exits: vec![Exits::default(); count] };
    widening.keep_out_long_sequels(graph, loops);
    widening.list_exits(graph, loops);
    // The innermost loop around all of a node's predecessors.
    let mut shared = vec![None; count];
    let mut was_taken = vec![false; count];
    for (at, node) in graph.nodes.iter().enumerate() {
        let needed = loops.home[at];
        if let Some(inner) = shared[at].filter(|&inner| inner > needed) {
            let follows = was_taken[dominance.tree.parent(at)];
            loops.home[at] = if follows { inner } else { widening.place(loops, at, inner) };
            was_taken[at] = loops.home[at] != needed;
        }
        let home = loops.home[at];
        for &to in node.successors.iter().filter(|&&to| to > at) {
            shared[to] = Some(shared[to].map_or(home, |other| loops.common(other, home)));
        }
    }
}

fn regions(graph: &Graph, dominance: &Dominance, scopes: &Scopes, loops: &Loops) -> Vec<Region> {
    let mut regions =
        vec![Region { weight: 0, scope: NEVER, escape: NEVER, reach: 0 }; graph.nodes.len()];
    for (at, node) in graph.nodes.iter().enumerate().rev() {
        let region = &mut regions[at];
        region.weight += node.code().len() + 1;
        // A loop is worth waiting for the other lanes, and would only nest deeper.
        let scope = if loops.is_header(at) { Some(0) } else { scopes[at] };
        region.scope = region.scope.min(scope.unwrap_or(NEVER));
        for &to in &node.successors {
            region.escape = region.escape.min(dominance.tree.parent(to));
            if to <= at {
                region.reach = NEVER;
            } else if !dominance.entries[to].is_single() {
                region.reach = region.reach.max(to);
            }
        }
        let Region { weight, scope, escape, reach } = *region;
        let above = &mut regions[dominance.tree.parent(at)];
        above.weight += weight;
        above.scope = above.scope.min(scope);
        above.escape = above.escape.min(escape);
        above.reach = above.reach.max(reach);
    }
    regions
}

impl Widening<'_> {
    /// What the test in a loop's latch, or else in its header, leads to came after the loop.
    fn keep_out_long_sequels(&mut self, graph: &Graph, loops: &Loops) {
        let mut sequels = vec![None; graph.nodes.len()];
        for (at, node) in graph.nodes.iter().enumerate() {
            let home = loops.home[at];
            if let [first, second] = node.successors[..]
                && (at == home || first == home || second == home)
            {
                let exit = [first, second].into_iter().find(|&to| loops.kept(at, to) != home);
                sequels[home] = exit.or(sequels[home]);
            }
        }
        for sequel in sequels.into_iter().flatten() {
            if self.regions[sequel].weight > SHORT {
                self.regions[sequel].scope = 0;
            }
        }
    }

    fn list_exits(&mut self, graph: &Graph, loops: &Loops) {
        for (from, to) in graph.edges() {
            let Some(left) = loops.just_within(loops.kept(from, to), loops.home[from]) else {
                continue;
            };
            let (region, is_dead_end) = (self.regions[to], self.is_dead_end(to));
            let exits = &mut self.exits[left];
            if to <= from || region.scope < left {
                exits.reach = NEVER;
            } else if is_dead_end {
                exits.dead_end = exits.dead_end.max(Some((region.weight, to)));
            } else {
                exits.reach = exits.reach.max(to);
            }
        }
    }

    fn is_dead_end(&self, node: usize) -> bool {
        self.dominance.entries[node].is_single() && self.regions[node].escape >= node
    }

    /// The loop for a node that may be in any from `inner` out to its present one.
    fn place(&mut self, loops: &Loops, node: usize, inner: usize) -> usize {
        let (needed, region) = (loops.home[node], self.regions[node]);
        let is_dead_end = self.is_dead_end(node);
        for candidate in loops.outwards(inner).take_while(|&header| header > needed) {
            let Exits { reach, dead_end } = self.exits[candidate];
            let has_better_exit = if is_dead_end {
                reach != 0 || dead_end != Some((region.weight, node))
            } else {
                reach > node
            };
            if has_better_exit && region.scope >= candidate {
                if let Some(left) = loops.just_within(needed, candidate)
                    && region.escape < node
                {
                    self.exits[left].reach = self.exits[left].reach.max(region.reach);
                }
                return candidate;
            }
            self.exits[candidate].reach = NEVER;
        }
        needed
    }
}
