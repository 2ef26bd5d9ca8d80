//! Decorations and execution modes that the input states. Each takes the place of any of its kind
//! that the compiler derives for the same id, since none may be given twice.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::operands::instructions;
use super::{Builder, Operand, Section, encode};
use crate::{Decoration, Enumerant, ExecutionMode, Id, Kind, Op};

#[derive(Default)]
pub(super) struct Stated {
    words: Vec<u32>,
    by_key: FxHashMap<Vec<u32>, Range<usize>>,
}

impl Stated {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

/// What makes two annotations the same one: the opcode, the id, the kind, and for kinds that may
/// be repeated whatever tells the repetitions apart.
fn key(op: Op, operands: &[u32]) -> Vec<u32> {
    use {Decoration as D, ExecutionMode as M};
    let length = match (op, D(operands[1]), M(operands[1])) {
        (Op::Decorate, D::UserSemantic, _) => operands.len(),
        (Op::Decorate, D::FuncParamAttr, _)
        | (
            Op::ExecutionMode,
            _,
            M::DenormPreserve
            | M::DenormFlushToZero
            | M::SignedZeroInfNanPreserve
            | M::RoundingModeRTE
            | M::RoundingModeRTZ
            | M::RoundingModeRTPINTEL
            | M::RoundingModeRTNINTEL
            | M::FloatingPointModeALTINTEL
            | M::FloatingPointModeIEEEINTEL,
        ) => 3,
        _ => 2,
    };
    [&[op.0], &operands[..length]].concat()
}

impl Builder {
    /// Gives `id` a decoration or an execution mode. Returns `false`, and does nothing, if it has
    /// been stated before with other operands.
    pub fn state(&mut self, id: Id, what: Enumerant, operands: &[Operand<'_>]) -> bool {
        let op = if what.kind == Kind::Decoration { Op::Decorate } else { Op::ExecutionMode };
        let Stated { words, by_key } = &mut self.stated;
        let start = words.len();
        encode(words, &mut self.requirements, op, (id, what, operands));
        let first =
            by_key.entry(key(op, &words[start + 1..])).or_insert(start..words.len()).clone();
        let agrees = words[first.clone()] == words[start..];
        if first.start != start {
            words.truncate(start);
        }
        agrees
    }

    pub(super) fn merge_stated(&mut self) {
        let Stated { words, by_key } = std::mem::take(&mut self.stated);
        if words.is_empty() || self.failed() {
            return;
        }
        for (section, op) in
            [(Section::ExecutionModes, Op::ExecutionMode), (Section::Decorations, Op::Decorate)]
        {
            let section = &mut self.sections[section as usize];
            let derived = instructions(section).filter(|it| !by_key.contains_key(&key(it.0, it.1)));
            let stated = instructions(&words).filter(|it| it.0 == op);
            let mut merged = Vec::new();
            for (op, operands) in derived.chain(stated) {
                encode(&mut merged, &mut self.requirements, op, operands);
            }
            *section = merged;
        }
    }
}
