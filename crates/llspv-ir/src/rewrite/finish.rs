//! Turns the contents of a [`Builder`] into a finished body.
//!
//! Labels become blocks, new phis get their entries, variables move to the entry block, and
//! arithmetic that nothing uses is removed.

use cranelift_entity::EntityRef;

use super::Builder;
use crate::{Block, Body, Edge, Op, Value};

impl Builder<'_> {
    pub(super) fn block_of_label(&self, label: Block) -> Block {
        self.label_blocks[label.index()]
    }

    pub(super) fn set_incoming(&mut self, phi: Value, edges: impl IntoIterator<Item = Edge>) {
        let list = self.body.edge_list(edges);
        if let Some(Op::Phi { incoming, .. }) = phi.inst().map(|phi| &mut self.body.insts[phi].op) {
            *incoming = list;
        }
    }

    /// Gives the phis from [`Builder::phi`] their entries, and replaces each label by its block.
    pub(super) fn resolve_labels(&mut self) {
        let mut entries = std::mem::take(&mut self.phi_entries);
        entries.sort_by_key(|entry| entry.0.inst());
        for group in entries.chunk_by(|a, b| a.0 == b.0) {
            self.set_incoming(group[0].0, group.iter().map(|entry| entry.1));
        }
        for inst in self.body.insts.keys() {
            self.body.map_blocks(inst, |label| self.label_blocks[label.index()]);
        }
    }

    /// Returns the body without its unused arithmetic, and with its new variables in the entry
    /// block.
    pub(super) fn finish(self) -> Body {
        let variables: Vec<_> = self.variables.iter().map(|&inst| (Block::ENTRY, inst)).collect();
        let live = live_instructions(&self.body);
        if variables.is_empty() && !live.contains(&false) {
            return self.body;
        }
        self.body.retain(&variables, live)
    }
}

/// Marks the instructions to keep: all that do more than compute a value, and whatever they use.
///
/// Only a phi can use a value that comes after it, and every phi is kept. So once the operands of
/// the phis are marked, one backward sweep finds the rest.
fn live_instructions(body: &Body) -> Vec<bool> {
    let mut live: Vec<bool> = body.insts.values().map(|data| !data.op.only_computes()).collect();
    let phis = body.blocks().flat_map(|block| body.phis(block)).map(|phi| phi.0);
    for inst in phis.chain(body.insts.keys().rev()) {
        if live[inst.index()] {
            body.for_each_operand(inst, |value| {
                if let Some(used) = value.inst() {
                    live[used.index()] = true;
                }
            });
        }
    }
    live
}
