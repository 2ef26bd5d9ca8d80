//! Turns the builder's contents into a function's body.
//!
//! SPIR-V gives a phi one value for each predecessor, and LLVM one for each edge, so a `switch`
//! with two cases for one block repeats the value:
//!
//! ```text
//! OpSwitch %x %other 1 %join 2 %join      switch i32 %x, label %other [ 1 → %join, 2 → %join ]
//! %y = OpPhi %uint %a %from           =>  %y = phi i32 [ %a, %from ], [ %a, %from ]
//! ```

use llspv_ir::{
    Block, Body, Cfg, Dominators, Edge, EntityRef, Fault, Func, Inst, Notes, Result, Value,
};

use super::ids::Entity;
use super::words::Instruction;
use super::{Lifter, require};

/// Tables whose memory is reused for each function.
#[derive(Default)]
pub(super) struct Scratch {
    pub cfg: Cfg,
    pub dominators: Dominators,
    /// For each block, the value that a phi takes from it, and which phi that is.
    inputs: Vec<Option<(Inst, Value)>>,
    edges: Vec<Edge>,
}

impl Lifter<'_> {
    pub(super) fn finish_function(&mut self, func: Func) -> Result<()> {
        require(self.code.open_labels == 0, "a function uses a label that it does not define")?;
        self.b.resolve_labels();
        self.attach_loop_hints()?;
        self.fill_phis()?;
        self.finish_debug_records();
        let mut hoisted = self.b.take_variables();
        hoisted.append(&mut self.code.hoisted);
        let dropped = self.code.hints.take_dropped();
        let mut notes = std::mem::take(&mut self.code.notes);
        self.b.body.origins.clear();
        let body = if hoisted.is_empty() && dropped.is_empty() {
            self.b.body.take_or_copy()
        } else {
            rearrange(&self.b.body, &mut notes, hoisted, &dropped)
        };
        notes.attachments.sort_unstable();
        notes.attachments.dedup_by_key(|entry| (entry.0, entry.1));
        let function = &mut self.b.module.functions[func];
        (function.body, function.notes) = (Some(body), notes);
        self.b.restart();
        self.code.last_blocks.clear();
        if !self.code.globals.is_empty() {
            self.code.globals = Default::default();
        }
        Ok(())
    }

    fn fill_phis(&mut self) -> Result<()> {
        if self.code.phis.is_empty() {
            return Ok(());
        }
        let mut phis = std::mem::take(&mut self.code.phis);
        let scratch = &mut self.code.scratch;
        scratch.cfg.find_predecessors(&self.b.body);
        scratch.inputs.clear();
        scratch.inputs.resize(self.b.body.block_count(), None);
        // The code of a deferred operand cannot go to the end of a block that is complete.
        self.code.hoists = true;
        for (phi, block, offset) in phis.drain(..) {
            let inst = Instruction::read(self.words, &mut (offset as usize))?;
            self.fill_phi(phi, block, &inst).map_err(|fault| inst.blame(fault))?;
        }
        (self.code.hoists, self.code.phis) = (false, phis);
        Ok(())
    }

    fn fill_phi(&mut self, phi: Inst, block: Block, inst: &Instruction) -> Result<()> {
        for &[value, parent] in inst.operands.as_chunks().0 {
            let (value, slot) = (self.value(value)?, self.ids.get(parent));
            let source = match slot.entity {
                Entity::Label(label) if slot.definition > self.code.start => {
                    self.code.last_blocks[label.index()]
                }
                _ => None,
            };
            let source = source.ok_or_else(|| self.is_no(parent, "a label of this function"))?;
            self.code.scratch.inputs[source.index()] = Some((phi, value));
        }
        self.charge(self.code.scratch.cfg.predecessors(block).len() as u64)?;
        let Scratch { cfg, inputs, edges, .. } = &mut self.code.scratch;
        for &source in cfg.predecessors(block) {
            match inputs[source.index()] {
                Some((owner, value)) if owner == phi => edges.push(Edge { value, block: source }),
                _ => return Err(Fault::invalid("a phi lacks the value for a predecessor")),
            }
        }
        self.b.set_incoming(phi.into(), edges.drain(..));
        Ok(())
    }
}

/// Returns a copy of a body with some instructions moved to its start, and others left out. The
/// notes follow their instructions.
fn rearrange(old: &Body, notes: &mut Notes, mut hoisted: Vec<Inst>, dropped: &[Inst]) -> Body {
    hoisted.sort_unstable();
    hoisted.dedup();
    let first = Vec::from_iter(hoisted.into_iter().map(|inst| (Block::ENTRY, inst)));
    let mut keep = vec![true; old.insts.len()];
    dropped.iter().for_each(|inst| keep[inst.index()] = false);
    let mut body = old.retain(&first, keep);
    let origins = std::mem::take(&mut body.origins);
    let mut old_notes = std::mem::take(notes);
    old_notes.attachments.sort_unstable();
    for (inst, origin) in body.insts.keys().zip(origins) {
        if old_notes.name(origin) != Default::default() {
            notes.names[inst] = old_notes.name(origin);
        }
        if !old_notes.locations.is_empty() {
            notes.locations[inst] = old_notes.locations[origin.inst()];
        }
        notes.attachments.extend(old_notes.attachments(origin).map(|(kind, md)| (inst, kind, md)));
    }
    body
}
