//! Decorations and execution modes that the input states, as opposed to those that the compiler
//! derives.
//!
//! SPIR-V allows most of them only once for an id. So the stated ones are kept apart until the
//! module is finished, and then each takes the place of any derived one of its kind for the same
//! id.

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

/// Returns the words that make two annotations the same one: the opcode, the id and the kind. For a
/// kind that may be repeated, the operands that tell the repetitions apart follow.
fn key(op: Op, operands: &[u32]) -> Vec<u32> {
    use {Decoration as D, ExecutionMode as M};
    let length = match (op, D(operands[1]), M(operands[1])) {
        (Op::Decorate, D::UserSemantic, _) => operands.len(),
        (
            Op::Decorate,
            D::FuncParamAttr | D::CacheControlLoadINTEL | D::CacheControlStoreINTEL,
            _,
        )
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

    /// Adds the stated annotations to their sections, and removes the derived ones that they
    /// replace.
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
