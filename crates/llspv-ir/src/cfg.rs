//! The control-flow graph of a function, and its dominator tree.
//!
//! Both are made empty and then filled by `compute`, so that one value can serve many functions
//! without allocating again. Neither recurses, so the size of a function is no danger to the stack.

use cranelift_entity::EntityRef;

use crate::{Block, Body};

/// Stands for a missing number: that of an unreachable block, or of a link that leads nowhere.
const NONE: u32 = u32::MAX;

/// The predecessors of each block, and the orders in which a depth-first search from the entry
/// visits the blocks. The successors are in the body itself: see [`Body::successors`].
#[derive(Default)]
pub struct Cfg {
    /// The predecessors of block `n` are `predecessors[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    predecessors: Vec<Block>,
    reverse_postorder: Vec<Block>,
    /// The reachable blocks in preorder, each with the preorder number of its parent in the search.
    preorder: Vec<(Block, u32)>,
    /// The preorder number of each block, which is its index in `preorder`, or `NONE`.
    numbers: Vec<u32>,
    stack: Vec<DfsEvent>,
}

/// An entry on the explicit stack of the depth-first search.
#[derive(Clone, Copy)]
enum DfsEvent {
    Enter { block: Block, parent: u32 },
    Leave(Block),
}

impl Cfg {
    /// Computes the graph of `body`, in which every block must end in a terminator whose targets
    /// exist.
    pub fn compute(&mut self, body: &Body) {
        self.find_predecessors(body);
        self.depth_first_search(body);
    }

    /// Computes only the predecessors, for a caller that needs neither an order nor reachability.
    pub fn find_predecessors(&mut self, body: &Body) {
        // This is a counting sort of the edges by target. Block `n` is counted at `n + 2`, so the
        // prefix sums put its start at `n + 1`. Filling advances that to the next block's start.
        reset(&mut self.starts, body.block_count() + 2, 0);
        for block in body.blocks() {
            body.successors(block).for_each(|target| self.starts[target.index() + 2] += 1);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        reset(&mut self.predecessors, total as usize, Block::ENTRY);
        for block in body.blocks() {
            body.successors(block).for_each(|target| {
                let next = &mut self.starts[target.index() + 1];
                self.predecessors[*next as usize] = block;
                *next += 1;
            });
        }
    }

    fn depth_first_search(&mut self, body: &Body) {
        reset(&mut self.numbers, body.block_count(), NONE);
        self.preorder.clear();
        self.reverse_postorder.clear();
        self.stack.push(DfsEvent::Enter { block: Block::ENTRY, parent: 0 });
        while let Some(event) = self.stack.pop() {
            match event {
                DfsEvent::Leave(block) => self.reverse_postorder.push(block),
                DfsEvent::Enter { block, .. } if self.is_reachable(block) => {}
                DfsEvent::Enter { block, parent } => {
                    let number = self.preorder.len() as u32;
                    self.numbers[block.index()] = number;
                    self.preorder.push((block, parent));
                    self.stack.push(DfsEvent::Leave(block));
                    // The stack has the last successor searched first, so that the first one leads
                    // in reverse postorder.
                    body.successors(block).for_each(|block| {
                        self.stack.push(DfsEvent::Enter { block, parent: number })
                    });
                }
            }
        }
        self.reverse_postorder.reverse();
    }

    /// Returns the source of each edge into a block, in block order. Unreachable sources are
    /// included, and a source with several edges appears once for each.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors
            [self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// Returns the reachable blocks in reverse postorder, where each comes after its dominators.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers[block.index()] != NONE
    }
}

/// The dominator tree, by the algorithm of Lengauer and Tarjan (1979) in its simple form, with path
/// compression but no balancing. Iterative methods are quadratic on deeply nested loops.
///
/// The finished tree is numbered in preorder, so [`Dominators::dominates`] takes constant time.
#[derive(Default)]
pub struct Dominators {
    /// The algorithm's working state, indexed by the preorder numbers of the [`Cfg`].
    nodes: Vec<Node>,
    /// The result, indexed by block.
    subtrees: Vec<Subtree>,
    /// The explicit stack of [`Dominators::eval`].
    path: Vec<u32>,
}

/// The working state of one reachable block. It refers to other nodes by their preorder numbers.
#[derive(Clone, Copy)]
struct Node {
    /// The semidominator.
    semi: u32,
    /// The node with the least semidominator on the compressed path to `ancestor`, which the paper
    /// calls the label.
    least: u32,
    /// An ancestor in the forest of the nodes processed so far, or `NONE` for a root.
    ancestor: u32,
    /// The immediate dominator. Until the last step it may be another node that has the same one.
    idom: u32,
    /// The first of the nodes that have this one as their semidominator and have no `idom` yet.
    /// `next_in_bucket` links the rest.
    bucket: u32,
    next_in_bucket: u32,
    /// How many nodes this one strictly dominates.
    descendants: u32,
    /// The number that the next child gets when the dominator tree is numbered.
    next_free: u32,
}

/// A block's subtree of the dominator tree, as a range of numbers in a preorder of that tree. The
/// block dominates exactly the blocks whose `first` lies in `first..first + count`.
#[derive(Clone, Copy)]
struct Subtree {
    idom: Block,
    first: u32,
    count: u32,
}

impl Dominators {
    pub fn compute(&mut self, cfg: &Cfg) {
        self.nodes.clear();
        self.nodes.extend((0..cfg.preorder.len() as u32).map(|number| Node {
            semi: number,
            least: number,
            ancestor: NONE,
            idom: 0,
            bucket: NONE,
            next_in_bucket: NONE,
            descendants: 0,
            next_free: 1,
        }));
        for number in (1..self.nodes.len()).rev() {
            self.find_semidominator(cfg, number);
        }
        for number in 1..self.nodes.len() {
            let Node { idom, semi, .. } = self.nodes[number];
            if idom != semi {
                self.nodes[number].idom = self.nodes[idom as usize].idom;
            }
        }
        self.number_tree(cfg);
    }

    /// Finds a node's semidominator, links the node to its parent in the forest, and empties the
    /// parent's bucket. These are steps 2 and 3 of the paper.
    fn find_semidominator(&mut self, cfg: &Cfg, number: usize) {
        let (block, parent) = cfg.preorder[number];
        let mut semi = parent;
        for &source in cfg.predecessors(block).iter().filter(|&&source| cfg.is_reachable(source)) {
            let least = self.eval(cfg.numbers[source.index()]);
            semi = semi.min(self.nodes[least as usize].semi);
        }
        let next_in_bucket =
            std::mem::replace(&mut self.nodes[semi as usize].bucket, number as u32);
        self.nodes[number] = Node { semi, next_in_bucket, ancestor: parent, ..self.nodes[number] };
        let mut waiting = std::mem::replace(&mut self.nodes[parent as usize].bucket, NONE);
        while waiting != NONE {
            let least = self.eval(waiting);
            let idom = if self.nodes[least as usize].semi < parent { least } else { parent };
            self.nodes[waiting as usize].idom = idom;
            waiting = self.nodes[waiting as usize].next_in_bucket;
        }
    }

    /// Returns the node with the least semidominator on the path from `start` up to, but not
    /// including, its root in the forest, and compresses that path. A root gives itself.
    fn eval(&mut self, start: u32) -> u32 {
        let nodes = &mut self.nodes;
        let mut top = start;
        while let Some(above) = nodes.get(nodes[top as usize].ancestor as usize)
            && above.ancestor != NONE
        {
            self.path.push(top);
            top = nodes[top as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Node { least, ancestor, .. } = nodes[top as usize];
            if nodes[least as usize].semi < nodes[nodes[below as usize].least as usize].semi {
                nodes[below as usize].least = least;
            }
            nodes[below as usize].ancestor = ancestor;
            top = below;
        }
        nodes[start as usize].least
    }

    /// Numbers the dominator tree in preorder, and fills `subtrees`.
    fn number_tree(&mut self, cfg: &Cfg) {
        for number in (1..self.nodes.len()).rev() {
            let Node { idom, descendants, .. } = self.nodes[number];
            self.nodes[idom as usize].descendants += descendants + 1;
        }
        reset(
            &mut self.subtrees,
            cfg.numbers.len(),
            Subtree { idom: Block::ENTRY, first: NONE, count: 0 },
        );
        self.subtrees[0] = Subtree { idom: Block::ENTRY, first: 0, count: self.nodes.len() as u32 };
        for number in 1..self.nodes.len() {
            let (idom, count) =
                (self.nodes[number].idom as usize, self.nodes[number].descendants + 1);
            let first = self.nodes[idom].next_free;
            self.nodes[idom].next_free += count;
            self.nodes[number].next_free = first + 1;
            self.subtrees[cfg.preorder[number].0.index()] =
                Subtree { idom: cfg.preorder[idom].0, first, count };
        }
    }

    /// Returns the immediate dominator of a reachable block. For the entry it returns the entry.
    pub fn immediate(&self, block: Block) -> Block {
        self.subtrees[block.index()].idom
    }

    /// Returns whether every path from the entry to `block` goes through `dominator`. A block
    /// dominates itself. The answer is false if either block is unreachable.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let above = self.subtrees[dominator.index()];
        self.subtrees[block.index()].first.wrapping_sub(above.first) < above.count
    }
}

fn reset<T: Clone>(items: &mut Vec<T>, len: usize, value: T) {
    items.clear();
    items.resize(len, value);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Inst, Op, Symbol, Type};

    fn graph(targets: &[(usize, usize)]) -> Body {
        let mut body = Body::with_params(&[Type::I1]);
        for &(first, second) in targets {
            body.begin(Symbol::EMPTY);
            let (if_true, if_false) = (Block::new(first), Block::new(second));
            body.push(Op::Branch { condition: Inst::new(0).into(), if_true, if_false }, Type::VOID);
        }
        body
    }

    fn reaches(body: &Body, goal: Block, avoiding: Option<Block>) -> bool {
        let (mut seen, mut stack) = (Vec::new(), vec![Block::ENTRY]);
        while let Some(block) = stack.pop() {
            if Some(block) != avoiding && !seen.contains(&block) {
                seen.push(block);
                stack.extend(body.successors(block));
            }
        }
        seen.contains(&goal)
    }

    #[test]
    fn dominance_matches_its_definition_on_random_graphs() {
        let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
        let mut state = 1_u64;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % bound
        };
        for _ in 0..500 {
            let size = 1 + below(14);
            let body = graph(&(0..size).map(|_| (below(size), below(size))).collect::<Vec<_>>());
            cfg.compute(&body);
            dominators.compute(&cfg);
            for (a, b) in body.blocks().flat_map(|a| body.blocks().map(move |b| (a, b))) {
                let expected = reaches(&body, b, None) && !reaches(&body, b, Some(a));
                assert_eq!(dominators.dominates(a, b), expected, "{a} over {b}");
            }
        }
    }
}
