//! Turns the contents of a [`Builder`] into a finished body.
//!
//! Labels become blocks, new phis get their entries, variables move to the entry block, and
//! arithmetic that nothing uses is removed.

use cranelift_entity::EntityRef;

use super::Builder;
use crate::debug::describe_by_members;
use crate::{Block, Body, Edge, Inst, Op, Value};

impl Builder<'_> {
    pub fn block_of_label(&self, label: Block) -> Block {
        self.label_blocks[label.index()]
    }

    pub fn set_incoming(&mut self, phi: Value, edges: impl IntoIterator<Item = Edge>) {
        let list = self.body.edge_list(edges);
        if let Some(Op::Phi { incoming, .. }) = phi.inst().map(|phi| &mut self.body.insts[phi].op) {
            *incoming = list;
        }
    }

    /// Gives the phis from [`Builder::phi`] their entries, and replaces each label by its block.
    pub fn resolve_labels(&mut self) {
        let mut entries = std::mem::take(&mut self.phi_entries);
        entries.sort_by_key(|entry| entry.0.inst());
        for group in entries.chunk_by(|a, b| a.0 == b.0) {
            self.set_incoming(group[0].0, group.iter().map(|entry| entry.1));
        }
        for block in self.body.blocks() {
            let phis = self.body.block_insts(block).take(self.body.phis(block).count());
            for inst in phis.chain([self.body.terminator(block)]) {
                self.body.map_blocks(inst, |label| self.label_blocks[label.index()]);
            }
        }
    }

    /// Returns the results of [`Builder::alloca`], for a caller that moves them to the entry block
    /// itself.
    pub fn take_variables(&mut self) -> Vec<Inst> {
        std::mem::take(&mut self.variables)
    }

    /// Empties the builder for another body.
    pub fn restart(&mut self) {
        self.body.clear();
        self.label_blocks.clear();
        self.variables.clear();
        if !self.composed.is_empty() {
            self.composed = Default::default();
        }
    }

    /// Returns the body without its unused arithmetic, and with its new variables in the entry
    /// block.
    pub(super) fn finish(mut self) -> Body {
        let variables: Vec<_> = self.variables.iter().map(|&inst| (Block::ENTRY, inst)).collect();
        let live = live_instructions(&self.body);
        if variables.is_empty() && !live.contains(&false) {
            self.body.shrink_to_fit();
            return self.body;
        }
        describe_by_members(self.module, &mut self.body, &live);
        self.body.retain(&variables, live)
    }
}

/// Marks the instructions to keep: all that do more than compute a value, and whatever they use.
///
/// Only a phi can use a value that comes after it, and every phi is kept. So once the operands of
/// the phis are marked, one backward sweep finds the rest.
fn live_instructions(body: &Body) -> Vec<bool> {
    let mut live = vec![false; body.insts.len()];
    let mark = |live: &mut [bool], value: Value| {
        if let Some(used) = value.inst() {
            live[used.index()] = true;
        }
    };
    for (_, entries) in body.blocks().flat_map(|block| body.phis(block)) {
        entries.iter().for_each(|entry| mark(&mut live, entry.value));
    }
    for (inst, data) in body.insts.iter().rev() {
        if live[inst.index()] || !data.op.only_computes() {
            live[inst.index()] = true;
            body.for_each_operand(inst, |value| mark(&mut live, value));
        }
    }
    live
}
