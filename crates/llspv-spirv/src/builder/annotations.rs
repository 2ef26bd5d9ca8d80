//! The instructions that describe a module and its ids: the memory model, entry points, execution
//! modes, source information, names and decorations. They may be written in any order.

use super::operands::push_text;
use super::{Builder, Operands, Section};
use crate::{
    AddressingModel, Category, Decoration, ExecutionMode, ExecutionModel, Id, Limit, MemoryModel,
    Op, SourceLanguage,
};

impl Builder {
    /// Sets the memory model, in place of any that was set before.
    pub fn memory_model(&mut self, addressing: AddressingModel, memory: MemoryModel) {
        self.sections[Section::MemoryModel as usize].clear();
        self.append(Section::MemoryModel, Op::MemoryModel, (addressing, memory));
    }

    pub fn entry_point(
        &mut self,
        model: ExecutionModel,
        function: Id,
        name: impl AsRef<[u8]>,
        interface: &[Id],
    ) {
        self.append(
            Section::EntryPoints,
            Op::EntryPoint,
            (model, function, name.as_ref(), interface),
        );
    }

    /// Writes `OpExecutionMode`, or `OpExecutionModeId` if the mode takes ids.
    pub fn execution_mode(&mut self, function: Id, mode: ExecutionMode, operands: impl Operands) {
        let takes_ids =
            mode.operands().iter().any(|operand| operand.kind.category() == Category::Id);
        let op = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        self.append(Section::ExecutionModes, op, (function, mode, operands));
    }

    pub fn source(&mut self, language: SourceLanguage, version: u32) {
        self.append(Section::Sources, Op::Source, (language, version));
    }

    pub fn source_extension(&mut self, name: impl AsRef<[u8]>) {
        self.append(Section::Sources, Op::SourceExtension, name.as_ref());
    }

    pub fn module_processed(&mut self, process: &str) {
        self.append(Section::Processes, Op::ModuleProcessed, process);
    }

    /// Writes the instruction `number` of a set for debug information, after all types, constants and global
    /// variables. Only the limit on an instruction's length applies, and not the lower one on the arguments
    /// of other `OpExtInst`s.
    #[inline]
    pub fn debug_declaration(&mut self, [void, id, set]: [Id; 3], number: u32, operands: &[u32]) {
        let length = 5 + operands.len();
        self.requirements.check_limit(Limit::INSTRUCTION_WORDS, length, Op::ExtInst.into());
        let words = &mut self.sections[Section::Debug as usize];
        words.extend([
            (length as u32) << 16 | Op::ExtInst.0,
            void.get(),
            id.get(),
            set.get(),
            number,
        ]);
        // An instruction has only a few operands, for which a loop is faster than musl's `memcpy`.
        operands.iter().for_each(|&word| words.push(word));
    }

    /// Writes a new `OpString`. It has no meaning, so bytes that are not UTF-8 are replaced, and it ends
    /// at a zero or where it would be too long.
    pub fn debug_string(&mut self, text: &[u8]) -> Id {
        let (id, most) = (self.id(), Limit::STRING_LENGTH.maximum as usize);
        if text.len() > most || !text.iter().fold(true, |all, byte| all & (1..0x80).contains(byte))
        {
            let text =
                String::from_utf8_lossy(text.split(|&byte| byte == 0).next().unwrap_or_default());
            self.append(
                Section::Sources,
                Op::String,
                (id, &text[..text.floor_char_boundary(most)]),
            );
            return id;
        }
        let words = &mut self.sections[Section::Sources as usize];
        words.extend([(3 + text.len() as u32 / 4) << 16 | Op::String.0, id.get()]);
        push_text(words, text);
        id
    }

    /// Gives `id` a debug name. It has no meaning, so bytes that are not UTF-8 are replaced.
    pub fn name(&mut self, id: Id, name: impl AsRef<[u8]>) {
        self.append(Section::Names, Op::Name, (id, &*String::from_utf8_lossy(name.as_ref())));
    }

    #[inline]
    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: impl Operands) {
        self.append(Section::Decorations, Op::Decorate, (id, decoration, operands));
    }

    pub(super) fn member_decorate(
        &mut self,
        id: Id,
        member: u32,
        decoration: Decoration,
        operands: impl Operands,
    ) {
        self.append(Section::Decorations, Op::MemberDecorate, (id, member, decoration, operands));
    }
}
