//! Places the hints on unrolling in a kernel.
//!
//! LLVM puts a hint on the branch of a loop's latch, and SPIR-V in an `OpLoopMerge` in its header.
//! A kernel's control flow need not be structured, so only a loop with a hint gets that
//! instruction. It must name a merge block, which is an exit of the loop, or else a new block that
//! nothing reaches.

use llspv_ir::{self as ir, Block, Cfg, Dominators, MdKind};
use llspv_spirv::{Id, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::KernelEmitter;
use crate::target::spirv::emit::{Code, Unroll, unroll_hint};

/// The loops with hints in the function that is being written.
#[derive(Default)]
pub(super) struct Loops {
    by_header: FxHashMap<Block, Hinted>,
    /// The labels of the merge blocks that were made up for loops with no exit of their own.
    made_up: Vec<Id>,
    cfg: Cfg,
    dominators: Dominators,
}

/// A loop that has a hint.
#[derive(Clone, Copy)]
struct Hinted {
    unroll: Unroll,
    latch: Block,
    /// An exit that the header dominates, and that is the merge block of no other loop.
    exit: Option<Block>,
}

impl KernelEmitter<'_> {
    /// Finds the header and an exit of each loop that has a hint.
    pub(super) fn find_loop_hints(&mut self, Code { body, notes, .. }: Code<'_>) {
        let Loops { by_header, cfg, dominators, .. } = &mut self.backend.loops;
        by_header.clear();
        if notes.attachments.is_empty() {
            return;
        }
        let hint = |latch| {
            unroll_hint(
                self.writer.module,
                notes.attachment(body.origin(body.terminator(latch)), MdKind::Loop)?,
            )
        };
        let mut hints = body.blocks().filter_map(|latch| Some((latch, hint(latch)?))).peekable();
        if hints.peek().is_none() {
            return;
        }
        cfg.compute(body);
        dominators.compute(cfg);
        let mut exits = FxHashSet::default();
        for (latch, unroll) in hints {
            let Some(header) =
                body.successors(latch).find(|&target| dominators.dominates(target, latch))
            else {
                continue;
            };
            // No merge instruction for a loop may stand before a switch.
            if !matches!(body[body.terminator(header)].op, ir::Op::Switch { .. }) {
                let mut targets = body.successors(latch).chain(body.successors(header));
                let exit = targets.find(|&target| !dominators.dominates(target, latch));
                by_header.entry(header).or_insert_with(|| {
                    let exit = exit
                        .filter(|&exit| dominators.dominates(header, exit) && exits.insert(exit));
                    Hinted { unroll, latch, exit }
                });
            }
        }
    }

    /// Writes the hint of the loop that `header` heads, if there is one.
    pub(super) fn loop_merge(&mut self, header: Block) {
        let Some(&Hinted { unroll, latch, exit }) = self.backend.loops.by_header.get(&header)
        else {
            return;
        };
        let merge = exit.map(|exit| self.label(exit)).unwrap_or_else(|| {
            let label = self.writer.spirv.id();
            self.backend.loops.made_up.push(label);
            label
        });
        let control = self.loop_control(Some(unroll));
        self.writer.spirv.op(Op::LoopMerge, (merge, self.label(latch), control));
    }

    /// Writes the merge blocks that were made up.
    pub(super) fn finish_loops(&mut self) {
        for label in self.backend.loops.made_up.drain(..) {
            self.writer.spirv.op(Op::Label, label);
            self.writer.spirv.op(Op::Unreachable, ());
        }
    }
}
