//! Turning what a builder holds into a body.

use cranelift_entity::EntityRef;

use super::Builder;
use crate::{Block, Body, Edge, Op, Value};

impl Builder<'_> {
    pub(super) fn place_of(&self, label: Block) -> Block {
        self.places[label.index()]
    }

    pub(super) fn set_incoming(&mut self, phi: Value, edges: impl IntoIterator<Item = Edge>) {
        let list = self.body.edge_list(edges);
        if let Some(Op::Phi { incoming, .. }) = phi.inst().map(|phi| &mut self.body.insts[phi].op) {
            *incoming = list;
        }
    }

    /// Completes the new phis, and replaces each label by its block.
    pub(super) fn resolve_labels(&mut self) {
        let mut entries = std::mem::take(&mut self.phi_entries);
        entries.sort_by_key(|entry| entry.0.inst());
        for group in entries.chunk_by(|a, b| a.0 == b.0) {
            self.set_incoming(group[0].0, group.iter().map(|entry| entry.1));
        }
        for inst in self.body.insts.keys() {
            self.body.map_blocks(inst, |label| self.places[label.index()]);
        }
    }

    /// The body without what folding left unused, and with its variables in the entry block.
    pub(super) fn finish(self) -> Body {
        let variables: Vec<_> = self.variables.iter().map(|&inst| (Block::ENTRY, inst)).collect();
        let live = live_instructions(&self.body);
        if variables.is_empty() && !live.contains(&false) {
            return self.body;
        }
        self.body.retain(&variables, live)
    }
}

/// Only a phi uses a value that comes after it, so with phis kept one sweep backwards is enough.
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
