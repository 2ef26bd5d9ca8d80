//! Reads a library, and leaves each part of it undecoded until the linker asks for it.
//!
//! A kernel needs a few of a library's thousands of functions and tables. So the first pass over
//! the module only notes where three kinds of thing are:
//!
//! - The body of each function. A block's header gives its length, so that costs one step.
//! - The record that declares each function.
//! - The record of each constant of the module, which is most of what initializers are made of.
//!
//! A value that has been passed over keeps its number, with [`unread`] in its place in the reader's
//! table, and whatever refers to it calls [`Reader::make_value`]. The functions of the module are
//! therefore numbered in the order in which they were needed, and not in that of the file.

use std::mem;
use std::ops::Range;

use llspv_ir::{
    EntityRef, Func, Global, Inst, Linkage, Module, PrimaryMap, Result, SecondaryMap, Type, Value,
};

use super::codes::{block, constant, module};
use super::record::{Operands, Record};
use super::stream::{Codes, Entry, Next, Stream};
use super::{Operand, Reader, globals, undefined};
use crate::opened::{GlobalValue, Unread};

/// Where the parts are that have been passed over. A position is in bits, and fits in 32 of them
/// because of the limit on the size of bitcode.
#[derive(Clone, Default)]
pub(super) struct Skipped<'a> {
    /// The position of the record of each of the module's values, by its number.
    records: Vec<u32>,
    /// The number of each function's value, in the order of the file.
    functions: PrimaryMap<Func, u32>,
    /// The key in `functions` of each function that the module has.
    in_file: PrimaryMap<Func, Func>,
    /// The position of each body that has not been read, by its key in `functions`, or else zero.
    bodies: SecondaryMap<Func, u32>,
    /// The number of each initializer that has not been given to its variable.
    initializers: SecondaryMap<Global, Option<u64>>,
    /// The numbers of the constants that were passed over.
    constants: Range<usize>,
    // Each stream is as it was at one place, with the abbreviations that are defined there.
    after_prototypes: Option<Box<Stream<'a>>>,
    after_constants: Option<Box<Stream<'a>>>,
    at_first_body: Option<Box<Stream<'a>>>,
}

/// Returns what stands for a value that has been passed over. No body is long enough to have this
/// instruction.
#[inline(always)]
pub(super) fn unread() -> Value {
    Inst::new((1 << 30) - 1).into()
}

/// The first pass.
impl<'a> Reader<'a> {
    fn skipped(&mut self) -> &mut Skipped<'a> {
        self.skipped.get_or_insert_default()
    }

    pub(super) fn skim_module(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        const WANTED: Codes = globals::WANTED.without(module::FUNCTION);
        stream.enter(block::MODULE)?;
        loop {
            let (next, skipped) = (stream.peek()?, self.skipped());
            if next != Next::Record && !skipped.functions.is_empty() {
                skipped.after_prototypes.get_or_insert_with(|| Box::new(stream.clone()));
            }
            let (is_late, has_constants) =
                (skipped.after_prototypes.is_some(), skipped.after_constants.is_some());
            let position = stream.position() as u32;
            match stream.next_or_head(&WANTED, self.telling_operands())? {
                Entry::Record(module::FUNCTION, head)
                    if !is_late && self.can_be_declared_later(head) =>
                {
                    self.skip_prototype(head)
                }
                Entry::Record(module::FUNCTION, _) => self.read_prototype(stream, position)?,
                Entry::Record(code, record) => self.module_record(code, record)?,
                Entry::Block(block::CONSTANTS) if !has_constants => self.skip_constants(stream)?,
                Entry::Block(block::FUNCTION) => self.skip_body(stream)?,
                Entry::Block(id) => self.module_block(stream, id)?,
                Entry::End => break,
            }
            let count = self.values.len();
            self.skipped().records.resize(count, position);
        }
        // The linker reads the lists of a library to find out which of their items it needs.
        for (global, id) in mem::take(&mut self.globals.initializers) {
            match self.module.globals[global].linkage {
                Linkage::Appending => self.globals.initializers.push((global, id)),
                _ => self.skipped().initializers[global] = Some(id),
            }
        }
        self.finish_globals()
    }

    fn skip_prototype(&mut self, head: Record) {
        let id = self.values.len() as u32;
        self.values.push(Operand { value: unread(), ty: Type::VOID });
        let func = self.skipped().functions.push(id);
        self.expect_body(func, head);
    }

    /// Declares the function whose record is at `position`.
    fn read_prototype(&mut self, stream: &mut Stream, position: u32) -> Result<()> {
        let (id, (_, record)) = (self.values.len() as u32, stream.record_at(position as usize)?);
        if self.declare_function(record)?.is_some() {
            let skipped = self.skipped();
            let func = skipped.functions.push(id);
            skipped.in_file.push(func);
            self.expect_body(func, record);
        }
        Ok(())
    }

    fn skip_constants(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        const WANTED: Codes = Codes::of(&[constant::SET_TYPE]);
        stream.enter(block::CONSTANTS)?;
        let (first, mut ty) = (self.values.len(), Type::I32);
        let mut records = mem::take(&mut self.skipped().records);
        while stream.peek()? != Next::End {
            let position = stream.position() as u32;
            match stream.next(&WANTED)? {
                Entry::Record(constant::SET_TYPE, mut record) => ty = self.ty(record.next()?)?,
                Entry::Record(..) => {
                    self.values.push(Operand { value: unread(), ty });
                    records.push(position);
                }
                _ => stream.skip()?,
            }
        }
        let skipped = self.skipped();
        (skipped.constants, skipped.records) = (first..records.len(), records);
        skipped.after_constants = Some(Box::new(stream.clone()));
        stream.next(&WANTED).map(drop)
    }

    fn skip_body(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        let func = self.next_body()?;
        let skipped = self.skipped();
        skipped.bodies[func] = stream.position() as u32;
        skipped.at_first_body.get_or_insert_with(|| Box::new(stream.clone()));
        stream.skip()
    }
}

/// Reading on request.
impl Reader<'_> {
    /// Makes the value of this number if it has been passed over, with all that it is made of.
    #[inline]
    pub(super) fn make_value(&mut self, id: usize) -> Result<()> {
        if self.is_unread(id) { self.make_unread(id) } else { Ok(()) }
    }

    fn is_unread(&self, id: usize) -> bool {
        self.values.get(id).is_some_and(|operand| operand.value == unread())
    }

    #[cold]
    fn make_unread(&mut self, id: usize) -> Result<()> {
        let (mut wanted, mut deferred) = (vec![id], Vec::new());
        let constants = self.skipped().constants.clone();
        while let Some(id) = wanted.pop() {
            if !self.is_unread(id) {
                continue;
            } else if !constants.contains(&id) {
                self.make_function(id)?;
                continue;
            }
            let (mut stream, made) = (self.skipped().after_constants.take(), deferred.len());
            let (code, record) = self.record_of(id, &mut stream)?;
            let ty = self.values[id].ty;
            self.values[id].value = self.constant_record(id, ty, code, record, &mut deferred)?;
            self.skipped().after_constants = stream;
            let known = wanted.len();
            deferred[made..].iter().for_each(|it| it.for_each_operand(|id| wanted.push(id)));
            if wanted[known..].iter().any(|&operand| operand >= constants.end) {
                return Err(undefined("a constant"));
            }
        }
        self.make_deferred(0, deferred)
    }

    fn make_function(&mut self, id: usize) -> Result<()> {
        let mut stream = self.skipped().after_prototypes.take();
        let (_, record) = self.record_of(id, &mut stream)?;
        self.declare_function(record)?;
        // The declaration has added a value, which belongs in the place of the unread one.
        self.values.swap_remove(id);
        let skipped = self.skipped();
        let index = skipped.functions.values().as_slice().partition_point(|&it| it < id as u32);
        skipped.in_file.push(Func::new(index));
        skipped.after_prototypes = stream;
        Ok(())
    }

    /// Decodes the record of a value again.
    fn record_of<'s>(
        &mut self,
        id: usize,
        stream: &'s mut Option<Box<Stream>>,
    ) -> Result<(u32, Record<'s>)> {
        let stream = stream.as_mut().expect("it is kept before anything can refer to a value");
        stream.record_at(self.skipped().records[id] as usize)
    }

    fn read_body(&mut self, func: Func) -> Result<()> {
        let skipped = self.skipped();
        let start = mem::take(&mut skipped.bodies[skipped.in_file[func]]);
        let mut stream = skipped.at_first_body.take().expect("it is kept with the first body");
        stream.seek(start as usize);
        self.is_out_of_order = true;
        self.with_function(func, |reader, function| reader.read_function(&mut stream, function))?;
        self.skipped().at_first_body = Some(stream);
        Ok(())
    }

    fn read_initializer(&mut self, global: Global) -> Result<()> {
        let id = self.skipped().initializers[global].take();
        self.module.globals[global].initializer = id.map(|id| self.constant(id)).transpose()?;
        Ok(())
    }

    /// Runs `read` with `module` as the reader's own.
    fn inside<T>(&mut self, module: &mut Module, read: impl FnOnce(&mut Self) -> T) -> T {
        mem::swap(&mut self.module, module);
        let result = read(self);
        mem::swap(&mut self.module, module);
        result
    }
}

impl Unread for Reader<'_> {
    fn has(&self, value: GlobalValue) -> bool {
        self.skipped.as_ref().is_some_and(|skipped| match value {
            GlobalValue::Function(func) => skipped.bodies[skipped.in_file[func]] != 0,
            GlobalValue::Variable(global) => skipped.initializers[global].is_some(),
            GlobalValue::Alias(_) => false,
        })
    }

    fn read(&mut self, module: &mut Module, value: GlobalValue) -> Result<()> {
        match value {
            _ if !self.has(value) => Ok(()),
            GlobalValue::Function(func) => self.inside(module, |it| it.read_body(func)),
            GlobalValue::Variable(global) => self.inside(module, |it| it.read_initializer(global)),
            GlobalValue::Alias(_) => Ok(()),
        }
    }

    fn declared_at(&mut self, module: &mut Module, position: u32) -> Result<Option<GlobalValue>> {
        let Ok(id) = self.skipped().records.binary_search(&position) else { return Ok(None) };
        let address = self.inside(module, |reader| reader.constant(id as u64))?;
        Ok(GlobalValue::addressed_by(&module.constants[address].kind))
    }

    fn in_file(&self, func: Func) -> Func {
        self.skipped.as_ref().map_or(func, |skipped| skipped.in_file[func])
    }
}
