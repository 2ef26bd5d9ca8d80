//! Writes the block of each function's body, with the names and the attachments in it.

use llspv_ir::{Body, EntityRef, Function, Op, Symbol, Type};

use super::Writer;
use super::stream::Abbreviation;
use super::stream::Field::{Array, Vbr};
use crate::bitcode::codes::{block, inst, name};

const VALUE_NAME: Abbreviation = Abbreviation::new(0, name::VALUE, &[Vbr(8), Array(8)]);
const BLOCK_NAME: Abbreviation = Abbreviation::new(1, name::BLOCK, &[Vbr(7), Array(8)]);

impl Writer<'_> {
    /// Defines the abbreviations that all functions share.
    pub(super) fn function_abbreviations(&mut self) {
        const SET_BLOCK: u32 = 1;
        self.stream.enter(block::INFO);
        self.stream.record(SET_BLOCK, &[block::FUNCTION.into()]);
        self.forms.define(&mut self.stream);
        self.stream.record(SET_BLOCK, &[block::NAMES.into()]);
        self.stream.define(VALUE_NAME);
        self.stream.define(BLOCK_NAME);
        self.stream.exit();
    }

    /// Writes the block of each function that has a body.
    pub(super) fn bodies(&mut self, functions: &[Function]) {
        for function in functions {
            if let Some(body) = &function.body {
                self.body(function, body);
            }
        }
    }

    fn body(&mut self, function: &Function, body: &Body) {
        let mut next = self.inventory.first_local();
        self.locals.clear();
        self.locals.extend(body.insts.values().map(|instruction| {
            let number = next;
            next += u32::from(instruction.ty != Type::VOID);
            number
        }));
        self.stream.enter(block::FUNCTION);
        self.operands.push(body.block_count() as u64);
        self.finish_instruction(inst::BLOCK_COUNT);
        let is_described = !function.location.scope.is_null();
        let arguments =
            if body.records.is_empty() { Vec::new() } else { self.described_values(body) };
        let mut records = body.records.iter().zip(arguments).peekable();
        self.last_location = None;
        for (inst, instruction) in body.insts.iter().skip(body.params().len()) {
            let here = self.locals[inst.index()];
            while is_described
                && let Some((record, argument)) = records.next_if(|it| it.0.before == inst)
            {
                self.debug_call(record, argument, here);
            }
            if !self.write_usual(here, instruction) {
                let code = self.instruction(body, here, instruction);
                self.finish_instruction(code);
            }
            if is_described && !matches!(instruction.op, Op::Bundle { .. }) {
                self.location(function.notes.locations[body.origin(inst).inst()]);
            }
        }
        self.names(function, body);
        self.body_attachments(function, body);
        self.stream.exit();
    }

    /// Does what [`Self::finish_record`] does, with an abbreviation if there is one that fits.
    #[inline]
    fn finish_instruction(&mut self, code: u32) {
        if !self.forms.write(&mut self.stream, code, &self.operands) {
            self.stream.record(code, &self.operands);
        }
        self.operands.clear();
    }

    /// Writes the block of names, unless there are none. LLVM adds a suffix to a repeated name.
    fn names(&mut self, function: &Function, body: &Body) {
        let (stream, symbols, mut is_open) = (&mut self.stream, &self.module.symbols, false);
        let mut write = |abbreviation: &Abbreviation, number: u32, name: Symbol| {
            if name == Symbol::EMPTY {
                return;
            }
            if !std::mem::replace(&mut is_open, true) {
                stream.enter(block::NAMES);
            }
            stream.abbreviated(abbreviation, &[number.into()]);
            stream.byte_array(&symbols[name]);
        };
        if !function.notes.names.is_empty() {
            for (inst, _) in body.insts.iter().filter(|it| it.1.ty != Type::VOID) {
                let name = function.notes.name(body.origin(inst));
                write(&VALUE_NAME, self.locals[inst.index()], name);
            }
        }
        body.blocks().for_each(|block| write(&BLOCK_NAME, block.as_u32(), body.block_name(block)));
        if is_open {
            stream.exit();
        }
    }

    fn body_attachments(&mut self, function: &Function, body: &Body) {
        const ATTACHMENT: u32 = 11;
        let Function { attachments, notes, location, .. } = function;
        if attachments.iter().next().is_none()
            && notes.attachments.is_empty()
            && location.scope.is_null()
        {
            return;
        }
        self.stream.enter(block::ATTACHMENTS);
        self.attachments(ATTACHMENT, None, &[location.scope], attachments.iter());
        if !notes.attachments.is_empty() {
            let is_counted = |op: &Op| !matches!(op, Op::Param | Op::Bundle { .. });
            let counted = body.insts.iter().filter(|it| is_counted(&it.1.op));
            for ((inst, _), number) in counted.zip(0..) {
                let calls = body.records_in(0..inst.index() + 1).len() as u32;
                self.attachments(
                    ATTACHMENT,
                    Some(number + calls),
                    &[],
                    notes.attachments(body.origin(inst)),
                );
            }
        }
        self.stream.exit();
    }
}
