//! Declares expressions, each distinct one once.

use llspv_ir::debug::expression::{self, ARGUMENT};
use llspv_spirv::ShaderDebugInfo as Instruction;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sets::{LAST_COMMON_OPERATION, OPERATIONS, to_spirv};
use super::{DebugWriter, Words};
use crate::options::DebugInfoVersion;
use crate::target::spirv::writer::Writer;

/// A longer expression is left out.
const MOST_WORDS: usize = 256;

#[derive(Default)]
pub(super) struct Expressions {
    whole: FxHashMap<SmallVec<[u64; 8]>, Option<u32>>,
    operations: FxHashMap<Words, u32>,
}

impl DebugWriter<'_> {
    /// Returns the id of an expression on one value, unless the set lacks one of its operations.
    pub(super) fn expression(&mut self, w: &mut Writer, words: &[u64]) -> Option<u32> {
        if words.len() > MOST_WORDS {
            return None;
        }
        if let Some(&known) = self.expressions.whole.get(words) {
            return known;
        }
        let id = self.new_expression(w, words.strip_prefix(&[ARGUMENT, 0]).unwrap_or(words));
        self.expressions.whole.insert(words.into(), id);
        id
    }

    fn new_expression(&mut self, w: &mut Writer, words: &[u64]) -> Option<u32> {
        let has_all = self.version == DebugInfoVersion::NonSemantic200;
        let spell = |operation: &[u64]| {
            let number = to_spirv(&OPERATIONS, operation[0])
                .filter(|&it| has_all || it <= LAST_COMMON_OPERATION);
            let operands = operation[1..].iter().map(|&it| u32::try_from(it).ok());
            [number].into_iter().chain(operands).collect::<Option<Words>>()
        };
        let operations = expression::operations(words).map(spell).collect::<Option<Vec<_>>>()?;
        let ids = Words::from_iter(operations.into_iter().map(|it| self.operation(w, it)));
        Some(self.declare(w, Instruction::DebugExpression, &ids))
    }

    fn operation(&mut self, w: &mut Writer, numbers: Words) -> u32 {
        if let Some(&known) = self.expressions.operations.get(&numbers) {
            return known;
        }
        let operands = Words::from_iter(numbers.iter().map(|&it| self.number(w, it)));
        let id = self.declare(w, Instruction::DebugOperation, &operands);
        *self.expressions.operations.entry(numbers).or_insert(id)
    }
}
