//! Reads the block of one function: its basic blocks, value numbers, source locations and
//! attachments. [`instructions`](super::instructions) decodes each instruction.
//!
//! An operand is usually written as its distance back from the next value's number. One that refers
//! to a later value gets a placeholder, which is resolved at the end of the function.

use std::ops::Range;

use llspv_ir::{
    Block, Body, CallSite, CallSiteData, EntityRef, Function, Inst, Location, Notes, Op, Result,
    SecondaryMap, Symbol, Type, Value,
};

use rustc_hash::FxHashMap;

use super::codes::{block, inst};
use super::names::Names;
use super::record::{InPlace, Operands, Record};
use super::stream::{Codes, Entry, Short, Stream};
use super::{Operand, Reader, corrupt, lazy, undefined};
use crate::upgrade;

/// The state of the function that is being read. Its buffers are reused for the next one; see
/// [`Body::take_or_copy`].
#[derive(Clone, Default)]
pub(super) struct Code {
    pub body: Body,
    /// The last call site of each function type. Most calls match it, which saves interning theirs.
    pub last_call_sites: SecondaryMap<Type, Option<(CallSiteData, CallSite)>>,
    /// See [`Reader::operand_of_unwritten_type`].
    assumed_types: FxHashMap<usize, Type>,
    block_count: usize,
    terminators: usize,
    /// For each instruction of the bitcode, the index in `body` at which the IR's instructions for
    /// it end. There may be none, or several. The first entry marks the end of the parameters.
    pub ends: Vec<u32>,
    /// The length that `ends` had after the last call that became a record of debug information.
    pub last_debug_call: usize,
    /// The indices into `ends` of the instructions that refer to a later value.
    unresolved: Vec<u32>,
    last_location: Location,
    locations: Vec<Location>,
    pub names: Names,
}

impl Code {
    /// Returns the IR's instructions for the bitcode's instruction at this index of `ends`.
    #[inline]
    fn parts(&self, index: usize) -> Option<Range<usize>> {
        Some(*self.ends.get(index.checked_sub(1)?)? as usize..*self.ends.get(index)? as usize)
    }
}

/// A reference to the later value `n` is held as the instruction `FORWARD + n` until it is
/// resolved.
const FORWARD: usize = 1 << 30;

/// How many instructions the buffers start with room for. That saves a small kernel from growing
/// them.
const USUAL_INSTRUCTIONS: usize = 256;

const WANTED: Codes = Codes::outside(inst::FIRST_DEBUG_RECORD, inst::LAST_DEBUG_RECORD);

impl<'a> Reader<'a> {
    pub(super) fn read_function(
        &mut self,
        stream: &mut Stream<'a>,
        function: &mut Function,
    ) -> Result<()> {
        let (start, values, metadata) =
            (stream.position(), self.values.len(), self.metadata.mark());
        self.code.assumed_types.clear();
        // Discard any leftover blob, so that a function reads the same whichever was read before
        // it.
        stream.take_blob();
        loop {
            self.begin_function(function)?;
            self.read_code(stream, function)?;
            let is_settled = self.confirm_assumed_types();
            if is_settled {
                self.finish_function(function)?;
            }
            self.values.truncate(values);
            self.metadata.rewind(metadata);
            if is_settled {
                return Ok(());
            }
            self.spend(stream.position() - start)?;
            stream.seek(start);
        }
    }

    #[inline(never)]
    fn read_code(&mut self, stream: &mut Stream<'a>, function: &mut Function) -> Result<()> {
        stream.enter(block::FUNCTION)?;
        let wanted = if self.reads_debug_info() { Codes::ALL } else { WANTED };
        loop {
            let end = match stream.peek_short() {
                Short::Unabbreviated(code, record) => self.in_place(code, record)?,
                Short::Abbreviated(code, record) => self.in_place(code, record)?,
                Short::Other => None,
            };
            if let Some(end) = end {
                stream.seek(end);
                continue;
            }
            match stream.next(&wanted)? {
                Entry::Record(code, record) => self.function_record(code, record)?,
                Entry::Block(id) => self.function_block(stream, id, function)?,
                Entry::End => return Ok(()),
            }
        }
    }

    /// Reads a common instruction straight from the stream, and returns the position after its
    /// record. Returns `None` for any other record.
    #[inline(always)]
    fn in_place(&mut self, code: u32, mut record: impl InPlace) -> Result<Option<usize>> {
        if !self.common_instruction(code, &mut record)? {
            return Ok(None);
        }
        self.code.ends.push(self.code.body.insts.len() as u32);
        Ok(Some(record.end()))
    }

    /// Replaces each assumed type by the value's real one, and returns whether all were right.
    fn confirm_assumed_types(&mut self) -> bool {
        let mut were_right = true;
        for (&id, assumed) in &mut self.code.assumed_types {
            let actual = self.values.get(id).map_or(*assumed, |operand| operand.ty);
            were_right &= std::mem::replace(assumed, actual) == actual;
        }
        were_right
    }

    fn begin_function(&mut self, function: &mut Function) -> Result<()> {
        self.current = Some(function.name);
        function.notes = Notes::default();
        let params = self.module.types.signature(function.signature).map_or(&[][..], |it| it.1);
        let code = &mut self.code;
        code.body.clear();
        code.ends.clear();
        code.body.insts.reserve(USUAL_INSTRUCTIONS);
        code.ends.reserve(USUAL_INSTRUCTIONS);
        self.values.reserve(USUAL_INSTRUCTIONS);
        code.unresolved.clear();
        code.locations.clear();
        code.names.clear(self.values.len());
        (code.block_count, code.terminators, code.last_location, code.last_debug_call) =
            Default::default();
        for &ty in params {
            self.values.push(Operand { value: code.body.push(Op::Param, ty).into(), ty });
        }
        code.ends.push(code.body.insts.len() as u32);
        code.body.begin(Symbol::EMPTY);
        self.spend(params.len() * size_of::<llspv_ir::Instruction>())
    }

    #[inline(always)]
    fn function_record(&mut self, code: u32, mut record: Record) -> Result<()> {
        match code {
            inst::LOCATION => {
                let (line, column) = (record.next()? as u32, record.next()? as u32);
                let references = [record.next()?, record.next_or_zero()];
                let file = self.file_of_scope(references[0])?;
                let [scope, inlined_at] = references.map(|it| self.metadata.debug.node(it));
                self.code.last_location = Location { file, line, column, scope, inlined_at };
                self.locate();
            }
            inst::LOCATION_AGAIN => self.locate(),
            inst::BLOCK_COUNT if self.code.block_count == 0 => {
                self.code.block_count = record.next_u32()? as usize;
            }
            inst::FIRST_DEBUG_RECORD..=inst::LAST_DEBUG_RECORD
                if self.reads_debug_info()
                    && let Some(parts) = self.code.parts(self.code.ends.len() - 1) =>
            {
                self.debug_record(code, record, parts.start)?;
            }
            inst::BLOCK_ADDRESS_USERS | inst::FIRST_DEBUG_RECORD..=inst::LAST_DEBUG_RECORD => {}
            inst::BUNDLE => self.bundle(record)?,
            _ => {
                self.instruction(code, record)?;
                self.code.ends.push(self.code.body.insts.len() as u32);
            }
        }
        Ok(())
    }

    /// Gives the last location to the last instruction.
    #[inline]
    fn locate(&mut self) {
        let code = &mut self.code;
        if code.last_debug_call == code.ends.len()
            && let Some(record) = code.body.records.last_mut()
        {
            record.location = Location { file: Symbol::EMPTY, ..code.last_location };
        }
        let Some(parts) = code.parts(code.ends.len() - 1) else { return };
        while code.locations.len() < parts.end {
            let is_part = code.locations.len() >= parts.start;
            code.locations.push(if is_part { code.last_location } else { Location::default() });
        }
    }

    #[inline(never)]
    fn function_block(
        &mut self,
        stream: &mut Stream<'a>,
        id: u32,
        function: &mut Function,
    ) -> Result<()> {
        match id {
            block::CONSTANTS => self.read_constants(stream),
            block::METADATA => self.read_metadata(stream),
            block::NAMES => self.read_names(stream),
            block::ATTACHMENTS => stream.records(id, Codes::ALL, |_, record| {
                if record.0.len() % 2 == 0 {
                    self.attach_to_function(function, record)
                } else {
                    self.attach_to_instruction(function, record)
                }
            }),
            _ => stream.skip(),
        }
    }

    fn attach_to_instruction(&mut self, function: &mut Function, mut record: Record) -> Result<()> {
        let parts = self.code.parts((record.next_u32()? as usize).wrapping_add(1));
        let parts = parts.ok_or_else(|| undefined("an instruction"))?;
        let Some(last) = parts.clone().next_back().map(Inst::new) else { return Ok(()) };
        for &[kind, id] in record.0.as_chunks().0 {
            let Some(kind) = self.metadata.kind(kind) else { continue };
            let node = self.node(id)?;
            let inst = upgrade::attachment_holder(&self.code.body, parts.start, last, kind);
            function.notes.attachments.push((inst, kind, node));
        }
        Ok(())
    }

    fn finish_function(&mut self, function: &mut Function) -> Result<()> {
        if self.code.terminators != self.code.block_count
            || self.code.body.block_count() != self.code.block_count
            || self.code.ends.last() != Some(&(self.code.body.insts.len() as u32))
        {
            return Err(corrupt(&format!("the blocks{} do not add up", self.in_function())));
        }
        self.resolve()?;
        self.give_names(function)?;
        function.body = Some(self.code.body.take_or_copy());
        let Notes { locations, attachments, .. } = &mut function.notes;
        attachments.sort_by_key(|entry| (entry.0, entry.1));
        attachments.dedup_by_key(|entry| (entry.0, entry.1));
        if !self.code.locations.is_empty() {
            *locations = SecondaryMap::with_capacity(self.code.locations.len());
            locations.resize(self.code.locations.len());
            locations.values_mut().zip(&self.code.locations).for_each(|(to, from)| *to = *from);
        }
        self.current = None;
        Ok(())
    }

    fn resolve(&mut self) -> Result<()> {
        let mut complete = true;
        let mut resolve = |value: Value| {
            let Some(id) = value.inst().and_then(|inst| inst.index().checked_sub(FORWARD)) else {
                return value;
            };
            complete &= id < self.values.len();
            self.values.get(id).map_or(value, |operand| operand.value)
        };
        let code = &mut self.code;
        for &index in &code.unresolved {
            for inst in code.parts(index as usize).into_iter().flatten() {
                code.body.map_operands(Inst::new(inst), &mut resolve);
            }
        }
        code.body.records.iter_mut().for_each(|record| record.map_values(|it| Some(resolve(it))));
        if complete { Ok(()) } else { Err(undefined("a value")) }
    }
}

/// The decoding of operands, and the definition of results.
impl Reader<'_> {
    /// Returns the number of the value that is `distance` before the next one to be defined.
    #[inline(always)]
    pub(super) fn value_id(&self, distance: u64) -> usize {
        (self.values.len() as u32).wrapping_sub(distance as u32) as usize
    }

    #[inline(always)]
    pub(super) fn value_with_id(&mut self, id: usize) -> Result<Value> {
        Ok(match self.defined(id)? {
            Some(operand) => operand.value,
            None => self.forward(id),
        })
    }

    /// Returns the value of this number, unless it is defined later.
    #[inline(always)]
    fn defined(&mut self, id: usize) -> Result<Option<Operand>> {
        match self.values.get(id) {
            Some(operand) if operand.value == lazy::unread() => {
                self.make_value(id).map(|()| Some(self.values[id]))
            }
            operand => Ok(operand.copied()),
        }
    }

    fn forward(&mut self, id: usize) -> Value {
        let index = self.code.ends.len() as u32;
        if self.code.unresolved.last() != Some(&index) {
            self.code.unresolved.push(index);
        }
        Inst::new(FORWARD + id.min(FORWARD - 1)).into()
    }

    /// Reads an operand whose type follows from the instruction.
    #[inline(always)]
    pub(super) fn value(&mut self, record: &mut impl Operands) -> Result<Value> {
        self.value_with_id(self.value_id(record.next()?))
    }

    /// Reads an operand that is followed by its type if it is defined later.
    #[inline(always)]
    pub(super) fn operand(&mut self, record: &mut impl Operands) -> Result<Operand> {
        let id = self.value_id(record.next()?);
        match self.defined(id)? {
            Some(operand) => Ok(operand),
            None => Ok(Operand { ty: self.ty(record.next()?)?, value: self.forward(id) }),
        }
    }

    /// Reads the value of an old `atomicrmw`, whose type the record leaves to the typed pointer's
    /// pointee. If the value is defined later, its type is assumed, and the function is read again
    /// if the assumption was wrong.
    pub(super) fn operand_of_unwritten_type(&mut self, record: &mut Record) -> Result<Operand> {
        let id = self.value_id(record.next()?);
        Ok(self.defined(id)?.unwrap_or_else(|| Operand {
            value: self.forward(id),
            ty: *self.code.assumed_types.entry(id).or_insert(Type::I32),
        }))
    }

    #[inline(always)]
    pub(super) fn block(&self, id: u64) -> Result<Block> {
        if id < self.code.block_count as u64 {
            Ok(Block::new(id as usize))
        } else {
            Err(undefined("a block"))
        }
    }

    /// Appends an instruction, which gets the next value number unless it is void.
    #[inline(always)]
    pub(super) fn push(&mut self, op: Op, ty: Type) {
        let value = self.code.body.push(op, ty).into();
        if ty != Type::VOID {
            self.values.push(Operand { value, ty });
        }
    }

    /// Appends a terminator, and begins the next block if there is one.
    #[inline(always)]
    pub(super) fn terminate(&mut self, op: Op) {
        let code = &mut self.code;
        code.body.push(op, Type::VOID);
        code.terminators += 1;
        if code.terminators < code.block_count {
            code.body.begin(Symbol::EMPTY);
        }
    }
}
