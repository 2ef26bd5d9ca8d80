//! The reachable code as a graph whose nodes are numbered in reverse postorder.
//!
//! So node 0 is the entry, and an edge closes a cycle only if it leads to no higher number.

use std::ops::Range;

use llspv_ir::{AttributeFlags, Block, Body, Cfg, EntityRef, Inst, Module, Op, SecondaryMap, Type};
use smallvec::SmallVec;

use crate::opaque::is_pointer_or_handle;

/// A block, or a part of one. The optimiser joins a loop's last block with the code after the
/// loop, and only the tokens tell where one ends and the other starts.
pub struct Node {
    pub block: Block,
    /// Whether the node starts its block, and so has its phis.
    pub is_first: bool,
    /// Whether other nodes stand for the same block.
    pub is_copy: bool,
    /// Without phis and terminator.
    code: Range<usize>,
    /// `None` if the next node carries on with the block.
    pub terminator: Option<Inst>,
    pub is_switch: bool,
    /// Each only once, in the terminator's order.
    pub successors: SmallVec<[usize; 2]>,
    /// Whether a call in it depends on which lanes run it together.
    pub converges: bool,
    /// The token that says which those are.
    pub token: Option<Inst>,
}

/// The definition of a convergence token.
pub struct Token {
    pub inst: Inst,
    pub node: usize,
    pub parent: Option<Inst>,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// Each after its parent.
    pub tokens: Vec<Token>,
}

impl Node {
    fn whole(body: &Body, block: Block) -> Self {
        let terminator = body.terminator(block);
        let length = body.block_insts(block).len() - body.phis(block).count() - 1;
        Self {
            block,
            is_first: true,
            is_copy: false,
            code: terminator.index() - length..terminator.index(),
            terminator: Some(terminator),
            is_switch: matches!(body[terminator].op, Op::Switch { .. }),
            successors: SmallVec::new(),
            converges: false,
            token: None,
        }
    }

    pub fn code(&self) -> impl ExactSizeIterator<Item = Inst> + use<> {
        self.code.clone().map(Inst::new)
    }

    pub fn phis<'a>(&self, body: &'a Body) -> impl Iterator<Item = Inst> + use<'a> {
        body.phis(self.block).take(if self.is_first { usize::MAX } else { 0 }).map(|phi| phi.0)
    }
}

impl Graph {
    pub fn of(module: &Module, body: &Body) -> Self {
        let mut cfg = Cfg::default();
        cfg.compute(body);
        // Each predecessor gets its own copy of a bare `ret`, which is allowed at any depth.
        let is_copied = |block: Block| {
            cfg.predecessors(block).len() > 1
                && body.block_insts(block).len() == 1
                && body.successors(block).next().is_none()
        };
        let mut graph = Self { nodes: Vec::with_capacity(body.block_count()), tokens: Vec::new() };
        let mut first_nodes = SecondaryMap::<Block, usize>::new();
        let mut last_sources = SecondaryMap::<Block, Option<Block>>::new();
        let mut unresolved = Vec::new();
        for &block in cfg.reverse_postorder().iter().filter(|&&block| !is_copied(block)) {
            first_nodes[block] = graph.nodes.len();
            graph.add_block(module, body, block);
            let last = graph.nodes.len() - 1;
            for target in body.successors(block) {
                if last_sources[target].replace(block) == Some(block) {
                    continue;
                }
                let (slot, copy) = (graph.nodes[last].successors.len(), graph.nodes.len());
                graph.nodes[last].successors.push(copy);
                if is_copied(target) {
                    graph.nodes.push(Node { is_copy: true, ..Node::whole(body, target) });
                } else {
                    unresolved.push((last, slot, target));
                }
            }
        }
        for (node, slot, target) in unresolved {
            graph.nodes[node].successors[slot] = first_nodes[target];
        }
        graph
    }

    /// Adds the block's nodes: a new one starts after the last call that uses a token.
    fn add_block(&mut self, module: &Module, body: &Body, block: Block) {
        let mut node = Node::whole(body, block);
        let (mut bundled, mut current, mut cut) = (None, None, 0);
        for inst in node.code() {
            match body[inst].op {
                Op::Bundle { args, .. } if is_about_tokens(module, body, inst) => {
                    bundled = body[args].first().and_then(|token| token.inst());
                }
                Op::Call { .. } => {
                    let token = bundled.take();
                    if !converges(module, body, inst, token) {
                        continue;
                    }
                    if node.converges && token != current {
                        node = self.cut(body, node, cut);
                    }
                    if !node.converges {
                        (node.converges, node.token) = (true, token);
                    }
                    (current, cut) = (token, inst.index() + 1);
                    if body[inst].ty == Type::TOKEN {
                        self.tokens.push(Token { inst, node: self.nodes.len(), parent: token });
                        current = Some(inst);
                    }
                }
                _ => {}
            }
        }
        self.nodes.push(node);
    }

    /// Adds the part of `node` before instruction `at`, and returns the rest.
    fn cut(&mut self, body: &Body, node: Node, at: usize) -> Node {
        let rest =
            Node { is_first: false, code: at..node.code.end, ..Node::whole(body, node.block) };
        self.nodes.push(Node {
            code: node.code.start..at,
            terminator: None,
            is_switch: false,
            successors: SmallVec::from_slice(&[self.nodes.len() + 1]),
            ..node
        });
        rest
    }

    /// Every edge, in the order of the sources.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(from, node)| node.successors.iter().map(move |&to| (from, to)))
    }
}

/// Clang marks the calls that make pointers and handles too, but no lane can tell where they run.
fn converges(module: &Module, body: &Body, call: Inst, token: Option<Inst>) -> bool {
    let Op::Call { site, callee, .. } = body[call].op else { return false };
    let declared = module.constants.function(callee).map(|func| module.functions[func].attributes);
    let is_marked =
        |list| module.attributes.of_function(list).flags.contains(AttributeFlags::CONVERGENT);
    !is_pointer_or_handle(&module.types, body[call].ty)
        && (token.is_some()
            || body[call].ty == Type::TOKEN
            || is_marked(module.attributes[site].attributes)
            || declared.is_some_and(is_marked))
}

/// Whether the instruction defines a convergence token, or is the bundle that passes one.
pub fn is_about_tokens(module: &Module, body: &Body, inst: Inst) -> bool {
    match body[inst].op {
        Op::Bundle { tag, .. } => &module.symbols[tag] == b"convergencectrl",
        Op::Call { callee, .. } if body[inst].ty == Type::TOKEN => {
            module.constants.function(callee).is_some_and(|func| {
                module.function_name(func).starts_with(b"llvm.experimental.convergence.")
            })
        }
        _ => false,
    }
}
