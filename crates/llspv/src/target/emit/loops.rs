//! Unrolling hints. LLVM puts them on a loop's back edge, and SPIR-V in its header.

use llspv_ir::{self as ir, Block, Cfg, Dominators, Md, MdKind, Module, limits};
use llspv_spirv::{Id, LoopControl, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Emitter;
use super::function::Code;

#[derive(Default)]
pub(super) struct Loops {
    by_header: FxHashMap<Block, Hinted>,
    /// The labels of the merge blocks made up for loops that have no exit of their own.
    made_up: Vec<Id>,
    cfg: Cfg,
    dominators: Dominators,
}

#[derive(Clone, Copy)]
struct Hinted {
    unroll: Unroll,
    latch: Block,
    exit: Option<Block>,
}

#[derive(Clone, Copy)]
pub(super) enum Unroll {
    Never,
    Freely,
    By(u32),
}

pub(super) fn unroll_hint(module: &Module, node: Md) -> Option<Unroll> {
    module.metadata.items(node).iter().take(limits::LOOP_PROPERTIES).flatten().find_map(|&hint| {
        match module.md_string(hint, 0)?.strip_prefix(b"llvm.loop.unroll.")? {
            b"disable" => Some(Unroll::Never),
            b"enable" | b"full" => Some(Unroll::Freely),
            b"count" => match u32::try_from(module.md_integer(hint, 1)?).ok()? {
                0 | 1 => Some(Unroll::Never),
                count => Some(Unroll::By(count)),
            },
            _ => None,
        }
    })
}

impl Emitter<'_> {
    pub(super) fn find_loop_hints(&mut self, Code { body, notes, .. }: Code<'_>) {
        let Loops { by_header, cfg, dominators, .. } = &mut self.scratch.loops;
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
        let Some(&Hinted { unroll, latch, exit }) = self.scratch.loops.by_header.get(&header)
        else {
            return;
        };
        let merge = exit.map(|exit| self.label(exit)).unwrap_or_else(|| {
            let label = self.writer.spirv.id();
            self.scratch.loops.made_up.push(label);
            label
        });
        let control = self.loop_control(Some(unroll));
        self.writer.spirv.op(Op::LoopMerge, (merge, self.label(latch), control));
    }

    pub(super) fn loop_control(&mut self, unroll: Option<Unroll>) -> (LoopControl, Option<u32>) {
        match unroll {
            None => (LoopControl::None, None),
            Some(Unroll::Never) => (LoopControl::DontUnroll, None),
            Some(Unroll::By(count)) if self.writer.spirv.carries(LoopControl::PartialCount) => {
                (LoopControl::PartialCount, Some(count))
            }
            Some(Unroll::Freely | Unroll::By(_)) => (LoopControl::Unroll, None),
        }
    }

    pub(super) fn finish_loops(&mut self) {
        for label in self.scratch.loops.made_up.drain(..) {
            self.writer.spirv.op(Op::Label, label);
            self.writer.spirv.op(Op::Unreachable, ());
        }
    }
}
