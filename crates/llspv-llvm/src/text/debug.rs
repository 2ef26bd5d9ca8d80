//! Parses debug information, if the caller wants it.
//!
//! A reference to a node only reserves it, and notes where its text is. Those texts are parsed later,
//! from a work list. A mistake in one is a flaw of the debug information, and no fault of the module.

use llspv_ir::debug::dwarf::{
    DW_MACINFO_start_file, DW_TAG_base_type, DW_TAG_template_value_parameter,
    DW_TAG_unspecified_type,
};
use llspv_ir::debug::schema::Class;
use llspv_ir::debug::words::Keywords;
use llspv_ir::debug::{Di, Field, Kind, Record, Role, SubprogramFlags};
use llspv_ir::{Location, Result, Type, Value, limits};
use smallvec::SmallVec;

use super::names::Table;
use super::{Parser, invalid, too_deep};
use crate::upgrade;

/// The state of reading debug information.
pub(super) struct Debug {
    keywords: Keywords,
    /// The node of each number that has been mentioned.
    nodes: Table<Di>,
    /// The nodes that have been reserved, each with the offset of its text and how deeply that is
    /// nested in other nodes.
    pending: Vec<(Di, usize, u32)>,
    depth: u32,
}

impl Debug {
    pub fn new(text_len: usize) -> Self {
        Self {
            keywords: Keywords::default(),
            nodes: Table::new(text_len),
            pending: Vec::new(),
            depth: 0,
        }
    }
}

/// The fields that are not zero where the text leaves them out.
const DEFAULTS: [(Kind, Field, u64); 6] = [
    (Kind::Basic, Field::Tag, DW_TAG_base_type.0 as u64),
    (Kind::TemplateValue, Field::Tag, DW_TAG_template_value_parameter.0 as u64),
    (Kind::MacroFile, Field::Tag, DW_MACINFO_start_file.0 as u64),
    (Kind::Unit, Field::SplitsInlining, 1),
    (Kind::GlobalVariable, Field::IsDefinition, 1),
    (Kind::Subprogram, Field::SubprogramFlags, SubprogramFlags::Definition.bits() as u64),
];

/// The fields of a subprogram that LLVM still reads in place of its `spFlags`.
const OLD_FLAGS: [(&str, SubprogramFlags); 3] = [
    ("isLocal", SubprogramFlags::LocalToUnit),
    ("isDefinition", SubprogramFlags::Definition),
    ("isOptimized", SubprogramFlags::Optimized),
];

/// Nodes.
impl Parser<'_> {
    fn debug(&mut self) -> &mut Debug {
        self.debug.as_mut().expect("debug information is being read")
    }

    /// Parses any metadata, and returns its node of debug information.
    pub(super) fn debug_reference(&mut self) -> Result<Di> {
        let at = self.input.offset();
        if self.input.at_node_number() {
            let (name, offset) = self.numbered_node()?;
            let known = self.debug().nodes.get(name);
            let node = known.unwrap_or_else(|| self.reserve_debug_node(offset, 0));
            self.debug().nodes.set(name, node);
            Ok(node)
        } else if self.input.eat_text("!DIExpression(") {
            let words: SmallVec<[u64; 8]> = self.list(b')', Self::debug_number)?;
            Ok(self.module.debug.expression(&words))
        } else if self.input.at_node() {
            let depth = self.debug().depth + 1;
            if depth > limits::CONSTANT_DEPTH {
                return Err(too_deep(at, "metadata", limits::CONSTANT_DEPTH));
            }
            self.input.skip_node().map(|()| self.reserve_debug_node(at, depth))
        } else if self.input.eat_word("null") {
            Ok(Di::NULL)
        } else if self.input.eat(b'!') {
            self.symbol_after(0).map(|text| self.module.debug.text(text))
        } else {
            let constant = self.value_type().and_then(|ty| self.constant(ty))?;
            let is_kept = upgrade::is_plain_number(&self.module, constant);
            Ok(if is_kept { self.module.debug.constant(constant) } else { Di::NULL })
        }
    }

    fn reserve_debug_node(&mut self, offset: usize, depth: u32) -> Di {
        let node = self.module.debug.reserve();
        self.debug().pending.push((node, offset, depth));
        node
    }

    /// Reads the lists at these offsets, which have the compile units and the module's flags.
    pub(super) fn debug_lists(&mut self, name: &[u8], offsets: &[usize]) -> Result<()> {
        for &offset in offsets {
            self.input.seek(offset);
            b"!{".iter().try_for_each(|&byte| self.input.expect(byte))?;
            let nodes: Vec<Di> = self.list(b'}', Self::debug_reference)?;
            self.finish_debug_nodes();
            upgrade::note_debug_list(&mut self.module, name, &nodes);
        }
        Ok(())
    }

    /// Parses the nodes that have been reserved, and all that they lead to.
    pub(super) fn finish_debug_nodes(&mut self) {
        while let Some((node, offset, depth)) = self.debug.as_mut().and_then(|it| it.pending.pop())
        {
            self.debug().depth = depth;
            if self.read_at(offset, |this| this.debug_node(node)).is_err() {
                self.module.debug.flaw = Some("one of its nodes cannot be parsed");
                self.constant_depth = 0;
            }
            self.debug().depth = 0;
        }
    }

    fn debug_node(&mut self, node: Di) -> Result<()> {
        let is_distinct = self.input.eat_word("distinct");
        let name = self.input.word_at(1);
        self.input.advance(1 + name.len());
        if self.input.eat(b'{') {
            let items: Vec<Di> = self.list(b'}', Self::debug_reference)?;
            self.module.debug.fill(node, Kind::List, false, items.into_iter().map(u64::from));
            return Ok(());
        }
        self.input.expect(b'(')?;
        let is_other_type =
            matches!(name, b"DIStringType" | b"DISubrangeType" | b"DIFixedPointType");
        let Some(kind) = Kind::from_name(name).or(is_other_type.then_some(Kind::Basic)) else {
            return Ok(());
        };
        if kind == Kind::Expression {
            let words: Vec<u64> = self.list(b')', Self::debug_number)?;
            self.module.debug.fill(node, kind, false, words);
            return Ok(());
        }
        self.module.debug.fill(node, kind, is_distinct, []);
        for (_, field, value) in DEFAULTS.into_iter().filter(|row| row.0 == kind) {
            self.module.debug.set(node, field, value);
        }
        self.list::<(), ()>(b')', |this| this.debug_field(node))?;
        if is_other_type {
            let name = self.module.debug.get(node).number(Field::Name);
            let fields = [(Field::Tag, DW_TAG_unspecified_type.0.into()), (Field::Name, name)];
            self.module.debug.fill_named(node, kind, false, &fields);
        }
        Ok(())
    }

    /// Parses `label: value`. A field that the schema does not have is skipped.
    fn debug_field(&mut self, node: Di) -> Result<()> {
        let (label, kind) = (self.input.word(), self.module.debug.get(node).kind);
        self.input.advance(label.len());
        self.input.expect(b':')?;
        let Some(slot) = kind.slots().iter().find(|slot| slot.label.as_bytes() == label) else {
            if let Some(row) = OLD_FLAGS.iter().find(|row| row.0.as_bytes() == label) {
                let mut flags = self.module.debug.get(node).subprogram_flags();
                flags.set(row.1, self.input.at_word("true"));
                self.module.debug.set(node, Field::SubprogramFlags, flags.bits());
            }
            return self.input.skip_field();
        };
        let is_number = matches!(self.input.peek(), b'0'..=b'9' | b'-');
        let value = match slot.class {
            Class::Text => self.symbol_after(0).map(|text| self.module.debug.text(text))?.into(),
            Class::Node(_) if is_number => {
                let bound = self.debug_number()?;
                let bound = self.module.constants.number(&self.module.types, Type::I64, bound);
                self.module.debug.constant(bound).into()
            }
            Class::Node(_) | Class::List(_) => self.debug_reference()?.into(),
            // From LLVM 21 on, a size may be computed at run time.
            Class::Number(_) if !is_number => return self.input.skip_field(),
            Class::Signed
                if self.input.digits_at(usize::from(self.input.peek() == b'-')).is_none() =>
            {
                self.module.debug.fill(node, Kind::Null, false, []);
                return self.input.skip_field();
            }
            Class::Optional => self.debug_number()?.wrapping_add(1),
            _ => self.debug_number()?,
        };
        self.module.debug.set(node, slot.field, value);
        Ok(())
    }

    /// Parses a number, a truth value or a keyword, or several that are joined by `|`.
    fn debug_number(&mut self) -> Result<u64> {
        let mut number = 0;
        loop {
            number |= match self.input.word() {
                [] => return Err(self.input.expected("a number or a keyword")),
                [b'0'..=b'9', ..] => self.input.number()?,
                [b'-', ..] => self.input.number_after::<u64>(1)?.wrapping_neg(),
                word => {
                    self.input.advance(word.len());
                    if word == b"true" { 1 } else { self.debug().keywords.number(word) }
                }
            };
            if !self.input.eat(b'|') {
                return Ok(number);
            }
        }
    }
}

/// Records.
impl Parser<'_> {
    /// Parses a record such as `#dbg_value(…)`.
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let Some(name) = self.input.word_at(1).strip_prefix(b"dbg_") else {
            return Err(self.input.expected("an instruction"));
        };
        self.input.advance("#dbg_".len() + name.len());
        self.record_operands(name)
    }

    /// Parses the operands in parentheses of the record or the intrinsic `name`, such as `value`.
    /// A call's record has yet to get its location.
    pub(super) fn record_operands(&mut self, name: &[u8]) -> Result<()> {
        let start = self.input;
        if self.input.peek() != b'(' {
            return self.input.expect(b'(');
        }
        let role = match name {
            b"declare" => Role::Address,
            b"value" | b"assign" => Role::Value,
            b"label" => Role::Label,
            _ => return self.input.skip_group(),
        };
        if self.debug.is_some() {
            self.input.advance(1);
            match self.record(role, name == b"assign") {
                Ok(record) => {
                    self.code.body.records.push(record);
                    return Ok(());
                }
                Err(_) => self.module.debug.flaw = Some("one of its records cannot be parsed"),
            }
            (self.input, self.constant_depth) = (start, 0);
        }
        self.input.skip_group()
    }

    fn record(&mut self, role: Role, is_assignment: bool) -> Result<Record> {
        let before = self.code.body.insts.next_key();
        let (values, variable, expression, location) = Default::default();
        let mut record = Record { before, role, values, variable, expression, location };
        if role == Role::Label {
            self.input.eat_word("metadata");
            record.variable = self.debug_reference()?;
        } else {
            record.values = self.described_values()?;
            (record.variable, record.expression) = (self.next_node()?, self.next_node()?);
        }
        if is_assignment {
            self.next_node()?;
            self.input.expect(b',')?;
            let (address, to_address) =
                (self.described_values()?.first().copied(), self.next_node()?);
            self.finish_debug_nodes();
            upgrade::assignment(
                &mut self.module.debug,
                &self.code.body,
                &mut record,
                address,
                to_address,
            );
        }
        if self.input.eat(b',') {
            record.location = Location { file: Default::default(), ..self.attached_location()? };
        }
        self.input.expect(b')').and(Ok(record))
    }

    fn next_node(&mut self) -> Result<Di> {
        self.input.expect(b',')?;
        self.input.eat_word("metadata");
        self.debug_reference()
    }

    /// Parses a typed value, a `DIArgList` of them, or a node that stands for none.
    fn described_values(&mut self) -> Result<SmallVec<[Value; 2]>> {
        let value = |this: &mut Self| match this.typed_value()? {
            (Type::LABEL, _) => Err(invalid(this.input.offset(), "a block is no value")),
            (_, value) => Ok(value),
        };
        self.input.eat_word("metadata");
        if self.input.eat_text("!DIArgList(") {
            self.list(b')', value)
        } else if self.input.at_node() {
            self.input.skip_number_or_node().and(Ok(SmallVec::new()))
        } else {
            value(self).map(|value| [value][..].into())
        }
    }
}
