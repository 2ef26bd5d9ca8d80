//! Lifts the instructions of debug information that lie among the code.

use llspv_ir::Result;
use llspv_ir::debug::{Record, Role};
use llspv_spirv::ShaderDebugInfo as Which;

use super::operands::Operands;
use crate::lift::Lifter;
use crate::lift::words::Instruction;

impl<'a> Lifter<'a> {
    /// Deals with an instruction and returns true, if it is debug information that is kept.
    pub(in crate::lift) fn lift_debug_statement(&mut self, inst: &Instruction<'a>) -> bool {
        let Some(it) = self.debug_operands(inst) else { return false };
        if !self.b.module.debug.is_empty() && self.debug_statement(it).is_err() {
            self.b.module.debug.flaw = Some("one of its instructions is malformed");
        }
        true
    }

    fn debug_statement(&mut self, it: Operands) -> Result<()> {
        match it.which {
            Which::DebugScope => {
                let scopes = (self.debug_node(it.word(0)?), self.debug_node(it.optional(1)));
                (self.code.line.scope, self.code.line.inlined_at) = scopes;
            }
            Which::DebugNoScope => self.code.line.forget_scope(),
            Which::DebugLine => {
                // The Khronos translator 19 names the file's path in place of its `DebugSource`.
                let source = it.word(0)?;
                let path = self.debug.paths.get(&source).copied();
                self.code.line.file = path.map_or_else(|| self.file_name(source), Ok)?;
                (self.code.line.line, self.code.line.column) =
                    (self.debug_number(it, 1)?, self.debug_number(it, 3)?);
            }
            Which::DebugNoLine => (self.code.line.line, self.code.line.column) = (0, 0),
            Which::DebugFunctionDefinition => {
                let is_template = |it: &Operands| it.which == Which::DebugTypeTemplate;
                let template = self.debug_definition(it.word(0)?).filter(is_template);
                let described = template.map_or(it.word(0), |it| it.word(0))?;
                if let (Some(function), Ok(func)) =
                    (self.debug_definition(described), self.function(it.word(1)?))
                {
                    self.describe_function(func, self.debug_node(described), function)?;
                }
            }
            Which::DebugDeclare | Which::DebugValue if self.code.block.is_some() => {
                let role =
                    if it.which == Which::DebugDeclare { Role::Address } else { Role::Value };
                let [variable, expression] =
                    [it.word(0)?, it.word(2)?].map(|id| self.debug_node(id));
                let (before, location) = (self.b.body.insts.next_key(), self.code.line);
                let values = Default::default();
                self.b.body.records.push(Record {
                    before,
                    role,
                    values,
                    variable,
                    expression,
                    location,
                });
                // With indices, the value is only a part of the variable, which is then not known.
                self.debug.values.push(if it.words.len() == 3 { it.words[1] } else { 0 });
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the records of the current function their values.
    pub(in crate::lift) fn finish_debug_records(&mut self) {
        for index in 0..self.debug.values.len() {
            let value = self.lifted(self.debug.values[index]);
            self.b.body.records[index].values.extend(value);
        }
        self.debug.values.clear();
    }
}
