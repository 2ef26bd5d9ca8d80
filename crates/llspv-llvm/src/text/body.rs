//! Parses the blocks of a function, and resolves its local names.
//!
//! A body is read in one pass. Each use of a block, and each use of a value before its definition,
//! is recorded as a [`Mention`] and patched when the function ends.

use llspv_ir::{
    Block, Body, Edge, EntityRef, Func, Function, Inst, Location, Notes, Op, Result, Symbol, Type,
    Value,
};

use super::block_addresses::Scouting;
use super::cursor::Cursor;
use super::entities::Entity;
use super::metadata::Attachment;
use super::names::{Counter, Name, Table};
use super::{Parser, invalid};
use crate::upgrade;

/// The state of the function that is being read. Its buffers are reused for the next one.
#[derive(Default)]
pub(super) struct Code {
    pub body: Body,
    notes: Notes,
    /// The operands of the list that is being read.
    pub values: Vec<Value>,
    pub edges: Vec<Edge>,
    locals: Table<Local>,
    counter: Counter,
    in_block: bool,
    /// The uses that are yet to be resolved. Until the function ends, an instruction holds the
    /// index of the mention instead of the block, or that index plus [`FIRST_MENTION`] instead of
    /// the value.
    mentions: Vec<Mention>,
    /// The instructions that hold such indices.
    unresolved: Vec<Inst>,
    /// The terminators from `indirectbr`, whose cases get their values once the blocks are known.
    pub indirect_branches: Vec<Inst>,
}

impl Code {
    /// Forgets a function that was not read to its end.
    pub fn abandon(&mut self) {
        *self = Self { locals: std::mem::take(&mut self.locals), ..Self::default() };
    }
}

/// What a local name stands for. If the type is `label`, it is a block, which is held as the
/// instruction of the same number.
#[derive(Clone, Copy)]
struct Local {
    value: Value,
    ty: Type,
}

/// A use of a block, or of a value that is not yet defined.
struct Mention {
    name: Name,
    at: u32,
    /// The type that the use expects and, once it is resolved, the definition.
    local: Local,
}

/// The instruction index that stands for mention 0. No real instruction reaches it, given
/// [`llspv_ir::limits::TEXT_BYTES`].
const FIRST_MENTION: usize = 1 << 30;

impl Cursor<'_> {
    pub(super) fn at_label(&self) -> bool {
        if self.peek() == b'"' {
            let mut after = *self;
            return after.skip_item().is_ok() && after.peek() == b':';
        }
        let len = self.word().len();
        len > 0 && self.peek_at(len) == b':'
    }
}

impl Parser<'_> {
    /// Reads what follows the head of `func` into `function`.
    pub(super) fn body(
        &mut self,
        entity: &Entity,
        func: Func,
        function: &mut Function,
    ) -> Result<()> {
        self.begin_body(entity, func, function)?;
        while self.next_instruction()? {
            self.statement()?;
        }
        self.resolve_mentions()?;
        for terminator in self.code.indirect_branches.drain(..) {
            upgrade::number_cases(&mut self.module, &mut self.code.body, terminator);
        }
        function.body = Some(self.code.body.take_or_copy());
        function.notes = self.code.notes.clone();
        Ok(())
    }

    /// Parses `func` until it has made `inst`, and returns the offset of that instruction or
    /// parameter.
    pub(super) fn locate_inst(&mut self, entity: &Entity, func: Func, inst: Inst) -> Option<usize> {
        self.begin_body(entity, func, &mut Function::default()).ok()?;
        if inst < self.code.body.insts.next_key() {
            return Some(self.params[entity.first_param + inst.index()].1);
        }
        while self.next_instruction().ok()? {
            let at = self.input.offset();
            self.statement().ok()?;
            if inst < self.code.body.insts.next_key() {
                return Some(at);
            }
        }
        None
    }

    fn begin_body(&mut self, entity: &Entity, func: Func, function: &mut Function) -> Result<()> {
        self.function_attachments(entity.rest, function)?;
        self.input.expect(b'{')?;
        let code = &mut self.code;
        code.body.clear();
        code.notes.names.clear();
        code.notes.locations.clear();
        code.notes.attachments.clear();
        code.locals.reset(entity.end - entity.start);
        code.counter = Counter::default();
        for index in 0..self.param_types(func).len() {
            let (name, at) = self.params[entity.first_param + index];
            let inst = self.code.body.push(Op::Param, self.param_types(func)[index]);
            self.define_value(name, at, inst.into())?;
        }
        Ok(())
    }

    fn param_types(&self, func: Func) -> &[Type] {
        let signature = self.signatures[func].and_then(|ty| self.module.types.signature(ty));
        signature.expect("a function in the text has a function type").1
    }

    /// Moves to the next instruction, beginning a block if need be. Returns false at the end of the
    /// function.
    #[inline]
    fn next_instruction(&mut self) -> Result<bool> {
        if !self.code.in_block && !self.begin_block()? {
            return Ok(false);
        }
        while self.input.peek() == b'#' {
            self.debug_record()?;
        }
        Ok(true)
    }

    fn begin_block(&mut self) -> Result<bool> {
        if self.code.body.block_count() > 0 {
            if self.input.at_word("uselistorder") && !self.input.at_label() {
                while self.input.peek() != b'}' {
                    self.input.skip_item()?;
                }
            }
            if self.input.eat(b'}') {
                return Ok(false);
            }
        }
        let at = self.input.offset();
        let label = if self.input.at_label() { Some(self.name(0)?) } else { None };
        if label.is_some() {
            self.input.expect(b':')?;
        }
        let name = self.code.counter.assign(label, at)?;
        let block = self.code.body.begin(name.symbol());
        self.define(name, at, Local { value: Inst::new(block.index()).into(), ty: Type::LABEL })?;
        if let Scouting::Collects(labels) = &mut self.scouting {
            labels.push(name);
        }
        self.code.in_block = true;
        Ok(true)
    }

    /// Parses an instruction with its name and attachments. It may become several instructions of
    /// the IR, or none.
    fn statement(&mut self) -> Result<()> {
        let at = self.input.offset();
        let name = if self.input.peek() == b'%' { Some(self.name(1)?) } else { None };
        if name.is_some() {
            self.input.expect(b'=')?;
        }
        let (first, mentions) = (self.code.body.insts.len(), self.code.mentions.len());
        let records = self.code.body.records.len();
        let result = self.instruction()?;
        if let Some(last) = (first..self.code.body.insts.len()).next_back().map(Inst::new) {
            self.code.in_block = !self.code.body[last].op.is_terminator();
            if self.code.mentions.len() > mentions {
                self.code.unresolved.extend((first..=last.index()).map(Inst::new));
            }
            if self.input.peek() == b',' {
                self.attachments(first, last)?;
            }
        } else if self.code.body.records.len() > records {
            self.locate_record()?;
        } else {
            self.skip_attachments()?;
        }
        match (result, name) {
            (Some(result), _) => self.define_value(name, at, result),
            (_, Some(_)) => {
                Err(invalid(at, "an instruction that gives no value cannot have a name"))
            }
            _ => Ok(()),
        }
    }

    /// Parses the attachments of a call that has become the last record.
    fn locate_record(&mut self) -> Result<()> {
        while self.input.eat(b',') {
            if let Attachment::Location(location) = self.attachment()?
                && let Some(record) = self.code.body.records.last_mut()
            {
                record.location = Location { file: Symbol::EMPTY, ..location };
            }
        }
        Ok(())
    }

    fn skip_attachments(&mut self) -> Result<()> {
        while self.input.eat(b',') {
            self.input.skip_attachment()?;
        }
        Ok(())
    }

    /// Parses the attachments of the instruction that became those from `first` to `last`. All of
    /// them get its location, and only one gets each kind of metadata.
    fn attachments(&mut self, first: usize, last: Inst) -> Result<()> {
        let earlier = self.code.notes.attachments.len();
        while self.input.eat(b',') {
            match self.attachment()? {
                Attachment::Location(location)
                    if location.line != 0 || !location.scope.is_null() =>
                {
                    for inst in (first..=last.index()).map(Inst::new) {
                        self.code.notes.locations[inst] = location;
                    }
                }
                Attachment::Kept(kind, node) => {
                    let inst = upgrade::attachment_holder(&self.code.body, first, last, kind);
                    let all = &mut self.code.notes.attachments;
                    match all[earlier..].binary_search_by_key(&(inst, kind), |it| (it.0, it.1)) {
                        Ok(index) => all[earlier + index].2 = node,
                        Err(index) => all.insert(earlier + index, (inst, kind, node)),
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Local names.
impl Parser<'_> {
    #[inline(always)]
    fn define_value(&mut self, name: Option<Name>, at: usize, value: Value) -> Result<()> {
        let name = self.code.counter.assign(name, at)?;
        if name.symbol() != Symbol::EMPTY
            && let Some(inst) = value.inst()
        {
            self.code.notes.names[inst] = name.symbol();
        }
        let ty = self.code.body.type_of(&self.module.constants, value);
        self.define(name, at, Local { value, ty })
    }

    #[inline]
    fn define(&mut self, name: Name, at: usize, local: Local) -> Result<()> {
        match self.code.locals.set(name, local) {
            Some(_) => Err(self.bad_name(at, '%', name, "is defined twice")),
            None => Ok(()),
        }
    }

    /// Parses an operand whose type `ty` is already known.
    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.input.peek() != b'%' {
            return self.constant(ty).map(Value::from);
        }
        let at = self.input.offset();
        let name = self.name(1)?;
        match self.code.locals.get(name) {
            Some(local) => self.check_type(at, ty, local.ty).map(|()| local.value),
            None => Ok(Inst::new(FIRST_MENTION + self.mention(name, at, ty)).into()),
        }
    }

    pub(super) fn typed_value(&mut self) -> Result<(Type, Value)> {
        let ty = self.value_type()?;
        Ok((ty, self.value(ty)?))
    }

    /// Parses `, type value`.
    #[inline]
    pub(super) fn next_value(&mut self) -> Result<(Type, Value)> {
        self.input.expect(b',')?;
        self.typed_value()
    }

    pub(super) fn block(&mut self) -> Result<Block> {
        let at = self.input.offset();
        if self.input.peek() != b'%' {
            return Err(self.input.expected("the name of a block"));
        }
        let name = self.name(1)?;
        Ok(Block::new(self.mention(name, at, Type::LABEL)))
    }

    /// Parses `, label %block`.
    pub(super) fn next_label(&mut self) -> Result<Block> {
        self.input.expect(b',')?;
        self.input.expect_word("label")?;
        self.block()
    }

    #[inline]
    fn mention(&mut self, name: Name, at: usize, ty: Type) -> usize {
        let local = Local { value: Inst::new(0).into(), ty };
        self.code.mentions.push(Mention { name, at: at as u32, local });
        self.code.mentions.len() - 1
    }

    fn resolve_mentions(&mut self) -> Result<()> {
        for index in 0..self.code.mentions.len() {
            let Mention { name, at, local: Local { ty, .. } } = self.code.mentions[index];
            let (at, local) = (at as usize, self.code.locals.get(name));
            let local = local.ok_or_else(|| self.bad_name(at, '%', name, "is not defined"))?;
            self.check_type(at, ty, local.ty)?;
            self.code.mentions[index].local = local;
        }
        let Code { body, mentions, unresolved, .. } = &mut self.code;
        let defined = |mention: usize| mentions[mention].local.value;
        let block = |held: Value| Block::new(held.inst().map_or(0, Inst::index));
        let resolve = |value: Value| {
            let mention = value.inst().and_then(|inst| inst.index().checked_sub(FIRST_MENTION));
            mention.map_or(value, defined)
        };
        for inst in unresolved.drain(..) {
            body.map_blocks(inst, |mention| block(defined(mention.index())));
            body.map_operands(inst, resolve);
        }
        body.records.iter_mut().for_each(|record| record.map_values(|it| Some(resolve(it))));
        mentions.clear();
        Ok(())
    }
}
