//! Finds the values whose definitions do not dominate their uses in the new body.
//!
//! Routing edges through shared merge blocks adds paths to the graph. The gates make sure that no
//! such path is ever taken, but SSA form counts them all the same. A value that loses its dominance
//! is *spilled*: it is stored in a variable where it is defined, and loaded where it is used. A
//! pointer or a handle cannot be stored, so it is computed again (rematerialised).

use llspv_ir::{Block, Body, EntityRef, Fault, Inst, Module, Op, Result, Value, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dominance::Tree;
use super::graph::{Graph, Node, is_about_tokens};
use super::plan::Plan;
use crate::opaque::is_pointer_or_handle;

pub struct Spills {
    /// The value that each phi takes from each predecessor.
    pub inputs: FxHashMap<(Inst, Block), Value>,
    /// The values that go through a variable, in the order of the old body.
    pub values: Vec<Inst>,
    /// For each node, the pointers and handles that it computes again, in order. They come from an
    /// earlier node of the same old block, which has gone to another new block.
    pub copies: Vec<Vec<Inst>>,
    /// The new block of each old instruction.
    homes: Vec<usize>,
    /// The dominator tree of the new blocks.
    dominators: Tree,
}

impl Spills {
    pub fn of(module: &Module, old: &Body, graph: &Graph, plan: &Plan) -> Result<Self> {
        let mut spills = Self {
            inputs: FxHashMap::default(),
            values: Vec::new(),
            copies: Vec::with_capacity(graph.nodes.len()),
            homes: vec![0; old.insts.len()],
            dominators: dominators(plan),
        };
        for (phi, edges) in old.blocks().flat_map(|block| old.phis(block)) {
            spills.inputs.extend(edges.iter().map(|edge| ((phi, edge.block), edge.value)));
        }
        for (node, planned) in graph.nodes.iter().zip(&plan.nodes) {
            node.phis(old)
                .chain(node.code())
                .for_each(|inst| spills.homes[inst.index()] = planned.block);
        }
        let mut allowance = limits::EXPANSION;
        for (node, planned) in graph.nodes.iter().zip(&plan.nodes) {
            let copies = spills.scan(module, old, graph, node, planned.block);
            allowance = allowance.checked_sub(copies.len()).ok_or_else(|| {
                Fault::limit("too many pointers are used across changes of convergence token")
            })?;
            spills.copies.push(copies);
        }
        spills.values.sort_unstable();
        spills.values.dedup();
        Ok(spills)
    }

    /// Notes the values that a node must load, and returns those that it must compute again.
    fn scan(
        &mut self,
        module: &Module,
        old: &Body,
        graph: &Graph,
        node: &Node,
        block: usize,
    ) -> Vec<Inst> {
        let mut used = Vec::new();
        for inst in node.code().chain(node.terminator) {
            if !is_about_tokens(module, old, inst) {
                old.for_each_operand(inst, |value| used.extend(value.inst()));
            }
        }
        let phis = node.successors.iter().flat_map(|&to| graph.nodes[to].phis(old));
        used.extend(phis.filter_map(|phi| self.inputs[&(phi, node.block)].inst()));
        let mut copies = FxHashSet::default();
        while let Some(inst) = used.pop() {
            let is_copied = !node.is_first
                && self.homes[inst.index()] != block
                && is_pointer_or_handle(&module.types, old[inst].ty)
                && !matches!(old[inst].op, Op::Param | Op::Alloca { .. } | Op::Phi { .. })
                && old.block_of(inst) == node.block;
            if is_copied && copies.insert(inst) {
                old.for_each_operand(inst, |value| used.extend(value.inst()));
            } else if !is_copied && !self.reaches(inst, block) {
                self.values.push(inst);
            }
        }
        let mut copies: Vec<_> = copies.into_iter().collect();
        copies.sort_unstable();
        copies
    }

    /// Whether an old instruction dominates its uses in the new block `block`.
    pub fn reaches(&self, inst: Inst, block: usize) -> bool {
        self.dominators.is_ancestor(self.homes[inst.index()], block)
    }
}

/// Returns the dominator tree of the planned blocks. A block that nothing leads to hangs from the
/// entry.
fn dominators(plan: &Plan) -> Tree {
    let mut tree = Tree::new();
    for (at, block) in plan.blocks.iter().enumerate().skip(1) {
        let sources = block.arrivals.iter().map(|arrival| arrival.from).filter(|&from| from < at);
        tree.push(sources.reduce(|first, second| tree.common_ancestor(first, second)).unwrap_or(0));
    }
    tree
}
