//! The control-flow graph of a function, and its dominator tree.
//!
//! Both keep their memory from one function to the next.

use cranelift_entity::EntityRef;

use crate::{Block, Body};

const NONE: u32 = u32::MAX;

/// Predecessors and depth-first orders.
#[derive(Default)]
pub struct Cfg {
    /// The predecessors of block `n` are `predecessors[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    predecessors: Vec<Block>,
    reverse_postorder: Vec<Block>,
    /// The reachable blocks in preorder, each with its parent's place in that order.
    preorder: Vec<(Block, u32)>,
    /// Each block's place in `preorder`.
    numbers: Vec<u32>,
    stack: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    Enter { block: Block, parent: u32 },
    Leave(Block),
}

impl Cfg {
    /// Every block of the body must end in a terminator whose targets exist.
    pub fn compute(&mut self, body: &Body) {
        self.find_predecessors(body);
        self.search(body);
    }

    /// The part of [`Cfg::compute`] that [`Cfg::predecessors`] needs.
    pub fn find_predecessors(&mut self, body: &Body) {
        // Counts go two places up, so that filling moves each start into its own place.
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

    fn search(&mut self, body: &Body) {
        reset(&mut self.numbers, body.block_count(), NONE);
        self.preorder.clear();
        self.reverse_postorder.clear();
        self.stack.push(Step::Enter { block: Block::ENTRY, parent: 0 });
        while let Some(step) = self.stack.pop() {
            match step {
                Step::Leave(block) => self.reverse_postorder.push(block),
                Step::Enter { block, .. } if self.is_reachable(block) => {}
                Step::Enter { block, parent } => {
                    let number = self.preorder.len() as u32;
                    self.numbers[block.index()] = number;
                    self.preorder.push((block, parent));
                    self.stack.push(Step::Leave(block));
                    // The last successor is searched first, which puts the first one first.
                    body.successors(block)
                        .for_each(|block| self.stack.push(Step::Enter { block, parent: number }));
                }
            }
        }
        self.reverse_postorder.reverse();
    }

    /// The source of each edge into a block, in block order, unreachable ones too.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors
            [self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers[block.index()] != NONE
    }
}

/// The dominator tree, by Lengauer and Tarjan's algorithm with path compression: simpler methods
/// are quadratic on deeply nested loops.
#[derive(Default)]
pub struct Dominators {
    /// By preorder number.
    nodes: Vec<Node>,
    /// By block.
    places: Vec<Place>,
    path: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    semi: u32,
    /// The node with the least semidominator on the compressed path to `ancestor`.
    least: u32,
    ancestor: u32,
    idom: u32,
    /// The nodes that wait for this one as their semidominator, as a linked list.
    bucket: u32,
    next_in_bucket: u32,
    descendants: u32,
    /// Where the next child's subtree goes in the numbering of the tree.
    next_free: u32,
}

/// A block dominates the blocks whose `first` lies in `first..first + count`.
#[derive(Clone, Copy)]
struct Place {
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
            self.link(cfg, number);
        }
        for number in 1..self.nodes.len() {
            let Node { idom, semi, .. } = self.nodes[number];
            if idom != semi {
                self.nodes[number].idom = self.nodes[idom as usize].idom;
            }
        }
        self.number_tree(cfg);
    }

    /// Finds a node's semidominator, and settles the nodes that waited for its parent.
    fn link(&mut self, cfg: &Cfg, number: usize) {
        let (block, parent) = cfg.preorder[number];
        let mut semi = parent;
        for &source in cfg.predecessors(block).iter().filter(|&&source| cfg.is_reachable(source)) {
            let least = self.least_on_path(cfg.numbers[source.index()]);
            semi = semi.min(self.nodes[least as usize].semi);
        }
        let next_in_bucket =
            std::mem::replace(&mut self.nodes[semi as usize].bucket, number as u32);
        self.nodes[number] = Node { semi, next_in_bucket, ancestor: parent, ..self.nodes[number] };
        let mut waiting = std::mem::replace(&mut self.nodes[parent as usize].bucket, NONE);
        while waiting != NONE {
            let least = self.least_on_path(waiting);
            let idom = if self.nodes[least as usize].semi < parent { least } else { parent };
            self.nodes[waiting as usize].idom = idom;
            waiting = self.nodes[waiting as usize].next_in_bucket;
        }
    }

    fn least_on_path(&mut self, start: u32) -> u32 {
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

    fn number_tree(&mut self, cfg: &Cfg) {
        for number in (1..self.nodes.len()).rev() {
            let Node { idom, descendants, .. } = self.nodes[number];
            self.nodes[idom as usize].descendants += descendants + 1;
        }
        reset(
            &mut self.places,
            cfg.numbers.len(),
            Place { idom: Block::ENTRY, first: NONE, count: 0 },
        );
        self.places[0] = Place { idom: Block::ENTRY, first: 0, count: self.nodes.len() as u32 };
        for number in 1..self.nodes.len() {
            let (idom, count) =
                (self.nodes[number].idom as usize, self.nodes[number].descendants + 1);
            let first = self.nodes[idom].next_free;
            self.nodes[idom].next_free += count;
            self.nodes[number].next_free = first + 1;
            self.places[cfg.preorder[number].0.index()] =
                Place { idom: cfg.preorder[idom].0, first, count };
        }
    }

    /// The nearest strict dominator of a reachable block; the entry is its own.
    pub fn immediate(&self, block: Block) -> Block {
        self.places[block.index()].idom
    }

    /// Whether every path to `block` goes through `dominator`; false if either is unreachable.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let above = self.places[dominator.index()];
        self.places[block.index()].first.wrapping_sub(above.first) < above.count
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
