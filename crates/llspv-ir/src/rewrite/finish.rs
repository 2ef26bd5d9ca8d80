//! Turning what a builder holds into a body.

use cranelift_entity::EntityRef;

use super::Builder;
use crate::{Block, Body, Edge, Inst, Op, Value};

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
        let draft = self.body;
        let mut pending = live_instructions(&draft);
        let mut body = Body::default();
        let mut moved = vec![Inst::new(0); draft.insts.len()];
        let mut keep = |body: &mut Body, inst: Inst| {
            if std::mem::take(&mut pending[inst.index()]) {
                let pools = (&mut body.values, &mut body.edges);
                let op = draft[inst].op.copy_lists((&draft.values, &draft.edges), pools);
                moved[inst.index()] = body.push(op, draft[inst].ty);
                body.origins.push(draft.origin(inst));
            }
        };
        draft.params().for_each(|param| keep(&mut body, param));
        for block in draft.blocks() {
            body.begin(draft.block_name(block));
            let variables = if block == Block::ENTRY { &self.variables[..] } else { &[] };
            for inst in variables.iter().copied().chain(draft.block_insts(block)) {
                keep(&mut body, inst);
            }
        }
        for inst in body.insts.keys() {
            body.map_operands(inst, |value| {
                value.inst().map_or(value, |inst| moved[inst.index()].into())
            });
        }
        body
    }
}

/// Only a phi uses a value that comes after it, so with phis kept one sweep backwards is enough.
fn live_instructions(body: &Body) -> Vec<bool> {
    let mut live: Vec<bool> = body.insts.values().map(|data| !is_removable(data.op)).collect();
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

fn is_removable(op: Op) -> bool {
    matches!(
        op,
        Op::Binary { .. }
            | Op::FNeg { .. }
            | Op::Cast { .. }
            | Op::Compare { .. }
            | Op::Select { .. }
            | Op::Freeze { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. }
            | Op::ShuffleVector { .. }
            | Op::ExtractValue { .. }
            | Op::InsertValue { .. }
            | Op::Gep { .. }
    )
}
