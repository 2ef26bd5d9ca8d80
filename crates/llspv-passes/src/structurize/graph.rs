//! The reachable code of a function, as a graph whose nodes are numbered in reverse postorder.
//!
//! So node 0 is the entry, and an edge is a back edge if it leads to a node with the same or a
//! lower number.
//!
//! A node is usually a whole block. But an optimiser may join the last block of a loop with the
//! code after the loop, and then only the convergence tokens of the calls tell where one ends and
//! the other starts. Such a block is cut into several nodes.

use std::ops::Range;

use llspv_ir::{AttributeFlags, Block, Body, Cfg, EntityRef, Inst, Module, Op, SecondaryMap, Type};
use smallvec::SmallVec;

use crate::opaque::is_pointer_or_handle;

/// A block, or a part of one in which all convergent calls belong to the same loop.
pub struct Node {
    pub block: Block,
    /// Whether the node starts its block, and so has its phis.
    pub is_first: bool,
    /// Whether this is one predecessor's own copy of a block that only returns or is `unreachable`.
    pub is_copy: bool,
    /// The indices of the node's instructions, without the phis and the terminator.
    code: Range<usize>,
    /// The block's terminator, or `None` if the next node carries on with the block.
    pub terminator: Option<Inst>,
    pub is_switch: bool,
    /// The nodes that this one branches to, each listed once, in the order of the terminator.
    pub successors: SmallVec<[usize; 2]>,
    /// Whether the node has a convergent call, whose effect depends on which lanes run it together.
    pub converges: bool,
    /// The convergence token of the node's first convergent call, which says which lanes those are.
    pub token: Option<Inst>,
}

/// The definition of a convergence token.
pub struct Token {
    pub inst: Inst,
    pub node: usize,
    /// The token that the defining call is given, as `llvm.experimental.convergence.loop` is.
    pub parent: Option<Inst>,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// The tokens of the function, each after its parent.
    pub tokens: Vec<Token>,
}

impl Node {
    /// Returns a node for all of a block, with no successors yet.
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
        // Each predecessor gets its own copy of a lone `ret` or `unreachable`. Those are allowed at
        // any depth, so no edge has to be routed to them.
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

    /// Adds the nodes of a block. Where two convergent calls have different tokens, a new node
    /// starts right after the first call.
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

    /// Returns every edge as its source and its target, in the order of the sources.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(from, node)| node.successors.iter().map(move |&to| (from, to)))
    }
}

/// Whether a call depends on which lanes run it together. Clang also marks the calls that make
/// pointers and handles as convergent, but no lane can tell where those run, so they do not count.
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
        Op::Bundle { tag, .. } => crate::bundles::is_convergence_bundle(module, tag),
        Op::Call { callee, .. } if body[inst].ty == Type::TOKEN => {
            module.constants.function(callee).is_some_and(|func| {
                module.function_name(func).starts_with(b"llvm.experimental.convergence.")
            })
        }
        _ => false,
    }
}
