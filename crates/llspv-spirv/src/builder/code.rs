//! Writes functions and their instructions.
//!
//! An open function's words stay in a buffer, where they can be read back and patched. Ending the
//! function moves them into the module, with its local variables at the top of its first block.

use super::operands::instructions;
use super::{Builder, Operands, Section, encode};
use crate::{ErrorKind, FunctionControl, Id, Limit, Op, StorageClass, Subject};

/// The length of an `OpVariable` without an initializer.
const VARIABLE_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Has parameters but no blocks.
    Declaration,
    Definition,
}

/// The position of a word in the open function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(pub(super) usize);

impl Position {
    /// Returns the position `words` later. For example, a phi's first value is at offset 3.
    #[inline]
    pub fn offset(self, words: usize) -> Self {
        Self(self.0 + words)
    }
}

pub(super) struct OpenFunction {
    kind: FunctionKind,
    code_start: usize,
    locals_start: usize,
}

/// Returns the number of words up to and including the first `OpLabel`.
fn prologue_length(code: &[u32]) -> Option<usize> {
    let mut length = 0;
    loop {
        let (op, words) = Op::unpack(*code.get(length)?);
        length += words;
        if op == Op::Label {
            return Some(length);
        }
    }
}

impl Builder {
    /// Writes `OpFunction`. Parameters and labels follow as ordinary instructions.
    ///
    /// A function may be begun and ended in the middle of another, which then carries on.
    pub fn begin_function(
        &mut self,
        kind: FunctionKind,
        result: Id,
        id: Id,
        control: FunctionControl,
        signature: Id,
    ) {
        self.open_functions.push(OpenFunction {
            kind,
            code_start: self.code.len(),
            locals_start: self.locals.len(),
        });
        self.value_with_id(Op::Function, result, id, (control, signature));
    }

    /// Writes `OpFunctionEnd`, and moves the function into the module.
    pub fn end_function(&mut self) {
        self.op(Op::FunctionEnd, ());
        let Some(function) = self.open_functions.pop() else {
            return self.requirements.fail(ErrorKind::Misuse, Op::Function.into());
        };
        // After a failure, an instruction's stated length may be wrong.
        if !self.failed() {
            self.move_to_section(&function);
        }
        self.code.truncate(function.code_start);
        self.locals.truncate(function.locals_start);
    }

    fn move_to_section(&mut self, function: &OpenFunction) {
        let (code, locals) =
            (&self.code[function.code_start..], &self.locals[function.locals_start..]);
        match (function.kind, prologue_length(code)) {
            (FunctionKind::Definition, Some(length)) => {
                self.definitions.push([&code[..length], locals, &code[length..]].concat());
            }
            (FunctionKind::Declaration, None) if locals.is_empty() => {
                self.sections[Section::Declarations as usize].extend_from_slice(code);
            }
            _ => self.requirements.fail(ErrorKind::Misuse, Op::Label.into()),
        }
    }

    /// Moves what has been written outside any function to the end of the module. Only instructions of a
    /// non-semantic set may stand there, and they may name the functions.
    pub fn end_trailer(&mut self) {
        self.definitions.push(std::mem::take(&mut self.code));
    }

    /// Writes an instruction that has no result type.
    #[inline]
    pub fn op(&mut self, op: Op, operands: impl Operands) {
        encode(&mut self.code, &mut self.requirements, op, operands);
    }

    /// Writes an instruction with a fresh result of type `ty`.
    #[inline]
    pub fn value(&mut self, op: Op, ty: Id, operands: impl Operands) -> Id {
        let id = self.id();
        self.value_with_id(op, ty, id, operands);
        id
    }

    #[inline]
    pub fn value_with_id(&mut self, op: Op, ty: Id, id: Id, operands: impl Operands) {
        self.op(op, (ty, id, operands));
    }

    /// Adds a variable to the top of the open function's first block.
    #[inline]
    pub fn local_variable(&mut self, pointer_type: Id) -> Id {
        let id = self.id();
        self.local_variable_with_id(pointer_type, id);
        id
    }

    #[inline]
    pub fn local_variable_with_id(&mut self, pointer_type: Id, id: Id) {
        let class = StorageClass::Function;
        let first = (VARIABLE_WORDS as u32) << 16 | Op::Variable.0;
        self.locals.extend_from_slice(&[first, pointer_type.get(), id.get(), class.0]);
        let start = self.open_functions.last().map_or(0, |function| function.locals_start);
        let count = (self.locals.len() - start) / VARIABLE_WORDS;
        self.requirements.check_limit(Limit::LOCAL_VARIABLES, count, Op::Function.into());
    }

    /// Returns where the next instruction will start. The position is valid until the function
    /// ends.
    #[inline]
    pub fn position(&self) -> Position {
        Position(self.code.len())
    }

    /// Returns the opcode and the operands of the instruction that starts at `position`.
    pub fn written_at(&self, position: Position) -> Option<(Op, &[u32])> {
        instructions(self.code.get(position.0..)?).next()
    }

    /// Returns the opcode of the instruction that defines `id`, if that was written since `start`.
    pub fn maker(&self, start: Position, id: Id) -> Option<Op> {
        let mut written = instructions(&self.code[start.0..]);
        written
            .find(|(op, operands)| op.has_result_type() && operands[1] == id.get())
            .map(|it| it.0)
    }

    /// Replaces an operand of the open function, usually an [`Id::PLACEHOLDER`].
    #[inline]
    pub fn patch(&mut self, position: Position, id: Id) {
        match self.code.get_mut(position.0) {
            Some(word) => *word = id.get(),
            None => self.requirements.fail(ErrorKind::Misuse, Subject::Other("a patched operand")),
        }
    }
}
