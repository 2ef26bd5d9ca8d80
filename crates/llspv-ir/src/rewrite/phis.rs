//! The old phis. They start empty, and get their entries once the new edges are known.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::{Builder, Flow, Rewrite};
use crate::{Block, Body, Edge, Inst, Op, Result, Value};

#[derive(Default)]
pub(super) struct Phis {
    /// Each entry's source block and place in the old pool, sorted.
    entries: Vec<(Block, u32)>,
    /// The instructions that each old phi became.
    pieces: Vec<Range<usize>>,
    /// What the entries became, with a value for each piece.
    inputs: Vec<Value>,
    /// Where those of each entry in the old pool start.
    starts: Vec<usize>,
}

impl Phis {
    pub fn prepare(&mut self, old: &Body, blocks: &[Block]) {
        self.entries.clear();
        for (phi, _) in blocks.iter().flat_map(|&block| old.phis(block)) {
            self.entries.extend(entries(old, phi).map(|at| (old.edges[at].block, at as u32)));
        }
        self.entries.sort_unstable();
        self.pieces.resize(old.insts.len(), 0..0);
        self.starts.resize(old.edges.len(), 0);
        self.inputs.clear();
    }
}

impl Flow {
    /// Starts a block with its phis, and returns how many it had.
    pub(super) fn begin_phis(
        &mut self,
        b: &mut Builder,
        pass: &mut dyn Rewrite,
        old: &Body,
        block: Block,
    ) -> Result<usize> {
        let mut wholes = Vec::new();
        for (phi, _) in old.phis(block) {
            let (ty, start) = (pass.ty(b.module, old[phi].ty)?, b.body.insts.len());
            if pass.splits_phi(&b.module.types, ty) {
                b.origin = old.origin(phi).helper();
                let shape = b.poison(ty);
                for leaf in b.leaves(shape) {
                    b.phi(b.type_of(leaf));
                }
                wholes.push((phi, ty));
            } else if let Op::Phi { math, .. } = old[phi].op {
                b.origin = old.origin(phi);
                let incoming = b.body.edge_list([]);
                self.values[phi.index()] = b.push(Op::Phi { math, incoming }, ty);
            }
            self.phis.pieces[phi.index()] = start..b.body.insts.len();
            b.reserve(0)?;
        }
        for (phi, ty) in wholes {
            b.origin = old.origin(phi).helper();
            let mut leaves = self.phis.pieces[phi.index()].clone().map(|at| Inst::new(at).into());
            self.values[phi.index()] = b.compose_leaves(ty, &mut leaves);
        }
        Ok(old.phis(block).count())
    }

    /// Maps the values that phis take from `block`, at its end.
    pub(super) fn map_phi_inputs(
        &mut self,
        b: &mut Builder,
        pass: &mut dyn Rewrite,
        old: &Body,
        block: Block,
    ) -> Result<()> {
        let place = |block| self.phis.entries.partition_point(|entry| entry.0.index() < block);
        for entry in place(block.index())..place(block.index() + 1) {
            let at = self.phis.entries[entry].1 as usize;
            let value = self.map_value(b, pass, old.edges[at].value)?;
            self.phis.starts[at] = self.phis.inputs.len();
            if pass.splits_phi(&b.module.types, b.type_of(value)) {
                let leaves = b.leaves(value);
                b.spend(leaves.len() as u64)?;
                self.phis.inputs.extend(leaves);
            } else {
                self.phis.inputs.push(value);
            }
        }
        Ok(())
    }

    /// Gives each phi an entry for every edge that now leads to its block.
    pub(super) fn fill_phis(&mut self, b: &mut Builder, old: &Body) {
        let Phis { entries: all, pieces, inputs, starts } = &self.phis;
        if all.is_empty() {
            return;
        }
        self.cfg.compute(&b.body);
        let mut start_from = vec![0; old.block_count()];
        for &block in &self.order {
            let sources = self.cfg.predecessors(b.place_of(block));
            for (phi, _) in old.phis(block) {
                for at in entries(old, phi) {
                    start_from[old.edges[at].block.index()] = starts[at];
                }
                for (index, piece) in pieces[phi.index()].clone().enumerate() {
                    let edge = |&block: &Block| Edge {
                        value: inputs[start_from[self.owners[block.index()].index()] + index],
                        block,
                    };
                    b.set_incoming(Inst::new(piece).into(), sources.iter().map(edge));
                }
            }
        }
    }
}

/// Where a phi's entries are in the pool.
fn entries(body: &Body, phi: Inst) -> Range<usize> {
    match body[phi].op {
        Op::Phi { incoming, .. } => incoming.range(),
        _ => 0..0,
    }
}
