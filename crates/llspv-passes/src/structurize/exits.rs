//! Moves the code on the way out of a loop into the loop, where the source had it.
//!
//! In `while (a) { if (b) { x(); break; } }` the call is on no cycle, so the loop has two exits
//! with different targets. They would meet at the loop's merge block, and need a label and a gate
//! to part again. With the call inside the loop, both exits have one target and need neither.
//!
//! So the code at an exit joins the loop as long as the loop has a later exit. That is not done
//! where the lanes should meet again before they run the code: for a convergent call that belongs
//! to an outer loop, for another loop, and for long code after the loop's own test.

use super::dominance::Dominance;
use super::graph::Graph;
use super::loops::{Loops, Scopes};

/// The most instructions after a loop's own test that may join the loop. Lanes that leave in
/// different iterations run them separately, which is the price of saving a label.
const SHORT_TAIL: usize = 48;
/// A number that is higher than that of any node.
const NEVER: usize = usize::MAX;

/// A summary of a node and all the nodes that it dominates.
#[derive(Clone, Copy)]
struct Region {
    /// The number of instructions.
    weight: usize,
    /// The region must stay out of the loops with a higher number than this.
    scope: usize,
    /// The lowest immediate dominator of any node that the region branches to. If a branch leaves
    /// the region, this is lower than the region's first node.
    lowest_dominator: usize,
    /// The last join that the region branches to, or [`NEVER`] if it has a back edge.
    last_target: usize,
}

/// A summary of the edges that leave one loop.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// The last target at which other exits could come together, or 0 if there is none. It is
    /// [`NEVER`] once some exit is known to stay outside the loop.
    last_target: usize,
    /// The weight and the first node of the largest region at an exit that ends the function.
    dead_end: Option<(usize, usize)>,
}

struct Widening<'a> {
    dominance: &'a Dominance,
    regions: Vec<Region>,
    exits: Vec<Exits>,
}

/// Moves nodes into deeper loops, by changing `loops.home`.
pub fn widen_loops(graph: &Graph, dominance: &Dominance, scopes: &Scopes, loops: &mut Loops) {
    let regions = regions(graph, dominance, scopes, loops);
    let count = graph.nodes.len();
    let mut widening = Widening { dominance, regions, exits: vec![Exits::default(); count] };
    widening.keep_out_long_tails(graph, loops);
    widening.list_exits(graph, loops);
    // For each node, the innermost loop around all of its forward predecessors.
    let mut shared = vec![None; count];
    let mut was_taken = vec![false; count];
    for (at, node) in graph.nodes.iter().enumerate() {
        let needed = loops.home[at];
        if let Some(inner) = shared[at].filter(|&inner| inner > needed) {
            let follows = was_taken[dominance.tree.parent(at)];
            loops.home[at] = if follows { inner } else { widening.choose_loop(loops, at, inner) };
            was_taken[at] = loops.home[at] != needed;
        }
        let home = loops.home[at];
        for &to in node.successors.iter().filter(|&&to| to > at) {
            shared[to] = Some(shared[to].map_or(home, |other| loops.common(other, home)));
        }
    }
}

/// Returns the region of each node, summed bottom-up over the dominator tree.
fn regions(graph: &Graph, dominance: &Dominance, scopes: &Scopes, loops: &Loops) -> Vec<Region> {
    let mut regions =
        vec![
            Region { weight: 0, scope: NEVER, lowest_dominator: NEVER, last_target: 0 };
            graph.nodes.len()
        ];
    for (at, node) in graph.nodes.iter().enumerate().rev() {
        let region = &mut regions[at];
        region.weight += node.code().len() + 1;
        // A loop is long enough to be worth waiting for the other lanes, and moving it would only
        // make the code nest deeper.
        let scope = if loops.is_header(at) { Some(0) } else { scopes[at] };
        region.scope = region.scope.min(scope.unwrap_or(NEVER));
        for &to in &node.successors {
            region.lowest_dominator = region.lowest_dominator.min(dominance.tree.parent(to));
            if to <= at {
                region.last_target = NEVER;
            } else if !dominance.incoming[to].is_single() {
                region.last_target = region.last_target.max(to);
            }
        }
        let Region { weight, scope, lowest_dominator, last_target } = *region;
        let above = &mut regions[dominance.tree.parent(at)];
        above.weight += weight;
        above.scope = above.scope.min(scope);
        above.lowest_dominator = above.lowest_dominator.min(lowest_dominator);
        above.last_target = above.last_target.max(last_target);
    }
    regions
}

impl Widening<'_> {
    /// Keeps each loop's tail outside it, unless the tail is short. The tail is what the test in
    /// the latch, or else in the header, leaves for, and so is the code after the loop in the
    /// source.
    fn keep_out_long_tails(&mut self, graph: &Graph, loops: &Loops) {
        let mut tails = vec![None; graph.nodes.len()];
        for (at, node) in graph.nodes.iter().enumerate() {
            let home = loops.home[at];
            if let [first, second] = node.successors[..]
                && (at == home || first == home || second == home)
            {
                let exit =
                    [first, second].into_iter().find(|&to| loops.around_edge(at, to) != home);
                tails[home] = exit.or(tails[home]);
            }
        }
        for tail in tails.into_iter().flatten() {
            if self.regions[tail].weight > SHORT_TAIL {
                self.regions[tail].scope = 0;
            }
        }
    }

    /// Notes each edge that leaves loops as an exit of the outermost of them.
    fn list_exits(&mut self, graph: &Graph, loops: &Loops) {
        for (from, to) in graph.edges() {
            let Some(left) = loops.outermost_within(loops.around_edge(from, to), loops.home[from])
            else {
                continue;
            };
            let (region, is_dead_end) = (self.regions[to], self.is_dead_end(to));
            let exits = &mut self.exits[left];
            if to <= from || region.scope < left {
                exits.last_target = NEVER;
            } else if is_dead_end {
                exits.dead_end = exits.dead_end.max(Some((region.weight, to)));
            } else {
                exits.last_target = exits.last_target.max(to);
            }
        }
    }

    /// Whether one edge leads to a node and none leaves its region, as in `if (c) return;`.
    fn is_dead_end(&self, node: usize) -> bool {
        self.dominance.incoming[node].is_single() && self.regions[node].lowest_dominator >= node
    }

    /// Chooses among the loops from `inner` out to the one that `node` must be in. It takes the
    /// innermost that has a better exit than this node, and that the region may join.
    fn choose_loop(&mut self, loops: &Loops, node: usize, inner: usize) -> usize {
        let (needed, region) = (loops.home[node], self.regions[node]);
        let is_dead_end = self.is_dead_end(node);
        for candidate in loops.outwards(inner).take_while(|&header| header > needed) {
            let Exits { last_target, dead_end } = self.exits[candidate];
            let has_better_exit = if is_dead_end {
                last_target != 0 || dead_end != Some((region.weight, node))
            } else {
                last_target > node
            };
            if has_better_exit && region.scope >= candidate {
                if let Some(left) = loops.outermost_within(needed, candidate)
                    && region.lowest_dominator < node
                {
                    self.exits[left].last_target =
                        self.exits[left].last_target.max(region.last_target);
                }
                return candidate;
            }
            self.exits[candidate].last_target = NEVER;
        }
        needed
    }
}
