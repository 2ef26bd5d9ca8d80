//! Carries the phis of the old body over to the new one.
//!
//! A phi cannot be copied when it is visited: a value on a back edge has not been rewritten yet,
//! and an expansion may split a predecessor, so that the edge comes from another block.
//!
//! ```text
//! a:  %x = …                        a:   …              ; the expansion of %x
//!     br label %b             =>    a2:  br label %b
//! b:  phi [ %x, %a ]                b:   phi [ %new, %a2 ]
//! ```
//!
//! The work therefore has three steps:
//!
//! 1. [`FunctionState::begin_phis`] starts each block with empty phis.
//! 2. [`FunctionState::map_phi_inputs`] records, at the end of each predecessor, the new values
//!    that it passes.
//! 3. [`FunctionState::fill_phis`] writes the entries, once the new control-flow graph is known.
//!
//! An old phi becomes one new phi, or several if [`Rewrite::splits_phi`] says so. Those are its
//! *pieces*.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::{Builder, FunctionState, Rewrite};
use crate::{Block, Body, Edge, FastMath, Inst, Op, Result, Value};

#[derive(Default)]
pub(super) struct Phis {
    /// The source block of each old phi entry, the entry's index in the old pool and its phi,
    /// sorted.
    entries: Vec<(Block, u32, Inst)>,
    /// The range of new instructions that each old phi became.
    pieces: Vec<Range<usize>>,
    /// The new values of the entries. An entry has one for each piece of its phi.
    inputs: Vec<Value>,
    /// Where each entry's values start in `inputs`, by the entry's index in the old pool.
    starts: Vec<usize>,
}

impl Phis {
    pub fn prepare(&mut self, old: &Body, blocks: &[Block]) {
        self.entries.clear();
        for (phi, _) in blocks.iter().flat_map(|&block| old.phis(block)) {
            self.entries.extend(entries(old, phi).map(|at| (old.edges[at].block, at as u32, phi)));
        }
        self.entries.sort_unstable();
        self.pieces.resize(old.insts.len(), 0..0);
        self.starts.resize(old.edges.len(), 0);
        self.inputs.clear();
    }
}

impl FunctionState {
    /// Appends the empty phis that start a block, and returns how many phis the old block has. The
    /// pieces of a split phi are put together again after the last phi.
    pub(super) fn begin_phis(
        &mut self,
        b: &mut Builder,
        pass: &mut dyn Rewrite,
        old: &Body,
        block: Block,
    ) -> Result<usize> {
        let mut split_phis = Vec::new();
        for (phi, _) in old.phis(block) {
            let (ty, start) = (pass.ty(b.module, old[phi].ty)?, b.body.insts.len());
            if pass.splits_phi(&b.module.types, ty) {
                b.origin = old.origin(phi).location_only();
                let shape = b.poison(ty);
                for leaf in b.leaves(shape) {
                    b.phi(b.type_of(leaf));
                }
                split_phis.push((phi, ty));
            } else if let Op::Phi { math, .. } = old[phi].op {
                b.origin = old.origin(phi);
                // The new type may be one that takes no fast-math flags.
                let math = if ty == old[phi].ty { math } else { FastMath::empty() };
                let incoming = b.body.edge_list([]);
                self.values[phi.index()] = b.push(Op::Phi { math, incoming }, ty);
            }
            self.phis.pieces[phi.index()] = start..b.body.insts.len();
            b.reserve(0)?;
        }
        for (phi, ty) in split_phis {
            b.origin = old.origin(phi).location_only();
            let mut leaves = self.phis.pieces[phi.index()].clone().map(|at| Inst::new(at).into());
            self.values[phi.index()] = b.compose_leaves(ty, &mut leaves);
        }
        Ok(old.phis(block).count())
    }

    /// Records the new values that phis take from `block`. Any code for them goes before its
    /// terminator.
    pub(super) fn map_phi_inputs(
        &mut self,
        b: &mut Builder,
        pass: &mut dyn Rewrite,
        old: &Body,
        block: Block,
    ) -> Result<()> {
        let first_entry_of =
            |block| self.phis.entries.partition_point(|entry| entry.0.index() < block);
        for entry in first_entry_of(block.index())..first_entry_of(block.index() + 1) {
            let (_, at, phi) = self.phis.entries[entry];
            let at = at as usize;
            let value = self.map_value(b, pass, old.edges[at].value)?;
            let value = pass.phi_input(b, old[phi], value)?;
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

    /// Gives each piece an entry for every edge into its block in the new body. The entry has the
    /// value that was recorded for the old block which the edge's source is a part of.
    pub(super) fn fill_phis(&mut self, b: &mut Builder, old: &Body) {
        let Phis { entries: all, pieces, inputs, starts } = &self.phis;
        if all.is_empty() {
            return;
        }
        self.cfg.compute(&b.body);
        let mut start_from = vec![0; old.block_count()];
        for &block in &self.order {
            let sources = self.cfg.predecessors(b.block_of_label(block));
            for (phi, _) in old.phis(block) {
                for at in entries(old, phi) {
                    start_from[old.edges[at].block.index()] = starts[at];
                }
                for (index, piece) in pieces[phi.index()].clone().enumerate() {
                    let edge = |&block: &Block| Edge {
                        value: inputs[start_from[self.old_blocks[block.index()].index()] + index],
                        block,
                    };
                    b.set_incoming(Inst::new(piece).into(), sources.iter().map(edge));
                }
            }
        }
    }
}

/// Returns the indices of a phi's entries in the pool.
fn entries(body: &Body, phi: Inst) -> Range<usize> {
    match body[phi].op {
        Op::Phi { incoming, .. } => incoming.range(),
        _ => 0..0,
    }
}
