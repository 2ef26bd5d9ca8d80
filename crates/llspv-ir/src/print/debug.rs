//! Prints debug information: its nodes, the `!dbg` of instructions, and records.

use std::fmt::{self, Write};

use super::Printer;
use super::code::Code;
use super::names::Quoted;
use crate::debug::schema::{Class, Need, Slot};
use crate::debug::words::Family;
use crate::debug::{Di, Field, Kind, Node, Record, Role, expression};
use crate::{Location, Md};

/// What the text gives a number, as in `!7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Numbered {
    Plain(Md),
    Debug(Di),
    /// A line, a column, a scope, and the place where that was inlined.
    Location(u32, u32, Di, Di),
}

impl Printer<'_> {
    /// Prints `!dbg` and a node, unless that is null.
    pub(super) fn debug_attachment(&mut self, separator: &str, node: Di) -> fmt::Result {
        if node.is_null() {
            return Ok(());
        }
        write!(self, "{separator} !dbg ")?;
        self.number_of(Numbered::Debug(node))
    }

    /// Ends the line of an instruction with its `!dbg`, or with a comment if it has no scope.
    pub(super) fn end_instruction(&mut self, location: Location) -> fmt::Result {
        if !location.scope.is_null() {
            self.write_str(", !dbg ")?;
            self.location(location)?;
        }
        self.end_line(location)
    }

    fn location(&mut self, location: Location) -> fmt::Result {
        let Location { line, scope, inlined_at, .. } = location;
        self.number_of(Numbered::Location(line, location.column_in_llvm(), scope, inlined_at))
    }

    pub(super) fn record(&mut self, code: &Code, record: &Record) -> fmt::Result {
        let (debug, is_call) = (&self.module.debug, self.dialect.has_debug_calls);
        let (start, operand) =
            if is_call { ("call void @llvm.dbg.", "metadata ") } else { ("#dbg_", "") };
        write!(self, "  {start}{}({operand}", record.role.keyword())?;
        if record.role == Role::Label {
            self.debug_node(debug.get(record.variable))?;
        } else {
            match record.values[..] {
                [] => self.write_str("i32 poison")?,
                [value] if !expression::has_arguments(debug.get(record.expression).fields) => {
                    self.typed_value(code, value)?;
                }
                ref values => {
                    self.write_str("!DIArgList(")?;
                    self.list(values, |this, &value| this.typed_value(code, value))?;
                    self.write_char(')')?;
                }
            }
            for node in [record.variable, record.expression] {
                write!(self, ", {operand}")?;
                self.debug_node(debug.get(node))?;
            }
        }
        self.write_str(if is_call { "), !dbg " } else { ", " })?;
        self.location(record.location)?;
        self.write_str(if is_call { "\n" } else { ")\n" })
    }

    pub(super) fn units(&mut self) -> fmt::Result {
        let debug = &self.module.debug;
        if debug.units.is_empty() {
            return Ok(());
        }
        self.write_str("\n!llvm.dbg.cu = !{")?;
        self.list(&debug.units, |this, &unit| this.number_of(Numbered::Debug(unit)))?;
        self.write_str("}\n")
    }

    /// Prints a reference to a node.
    fn debug_node(&mut self, node: Node) -> fmt::Result {
        match node.kind {
            _ if let Some(constant) = node.as_constant() => self.typed_constant(constant),
            Kind::Null => self.write_str("null"),
            Kind::Text => write!(self, "!{}", Quoted(&self.module.symbols[node.as_text()])),
            Kind::Expression => {
                self.write_str("!DIExpression(")?;
                self.list(expression::operations(node.fields), Self::expression_operation)?;
                self.write_char(')')
            }
            Kind::Location if !node.is_distinct => {
                let [line, column] = [Field::Line, Field::Column].map(|it| node.number(it) as u32);
                let [scope, caller] = [Field::Scope, Field::InlinedAt].map(|it| node.get(it).id);
                self.number_of(Numbered::Location(line, column, scope, caller))
            }
            _ => self.number_of(Numbered::Debug(node.id)),
        }
    }

    fn expression_operation(&mut self, operation: &[u64]) -> fmt::Result {
        Family::Operation.write(self, operation[0])?;
        operation[1..].iter().try_for_each(|operand| write!(self, ", {operand}"))
    }

    pub(super) fn location_definition(
        &mut self,
        [line, column]: [u32; 2],
        scope: Di,
        caller: Di,
    ) -> fmt::Result {
        write!(self, "!DILocation(line: {line}, column: {column}, scope: ")?;
        self.number_of(Numbered::Debug(scope))?;
        if !caller.is_null() {
            self.write_str(", inlinedAt: ")?;
            self.debug_node(self.module.debug.get(caller))?;
        }
        self.write_char(')')
    }

    pub(super) fn debug_definition(&mut self, node: Di) -> fmt::Result {
        let node = self.module.debug.get(node);
        self.write_if(node.is_distinct, "distinct ")?;
        if node.kind == Kind::List {
            self.write_str("!{")?;
            self.list(node.items(), Self::debug_node)?;
            return self.write_char('}');
        }
        write!(self, "!{}(", node.kind.name())?;
        let fields = node.kind.slots().iter().zip(node.fields);
        let spelled = fields.filter(|(slot, value)| **value != 0 || slot.need != Need::Nothing);
        self.list(spelled, |this, (slot, &value)| this.field(node, slot, value))?;
        self.write_char(')')
    }

    fn field(&mut self, node: Node, slot: &Slot, value: u64) -> fmt::Result {
        let module = self.module;
        write!(self, "{}: ", slot.label)?;
        match slot.class {
            Class::Signed if node.number(Field::IsUnsigned) == 0 => {
                write!(self, "{}", value.cast_signed())
            }
            Class::Number(_) | Class::Signed => write!(self, "{value}"),
            Class::Optional => write!(self, "{}", value - 1),
            Class::Bool => write!(self, "{}", value != 0),
            Class::Word(family) => family.write(self, value),
            Class::Text => write!(self, "{}", Quoted(&module.symbols[node.at(value).as_text()])),
            _ if node.kind == Kind::Subrange
                && let Some(bound) = node.at(value).as_constant() =>
            {
                write!(self, "{}", module.constants.signed_bits(&module.types, bound).unwrap_or(0))
            }
            Class::Node(_) | Class::List(_) => self.debug_node(node.at(value)),
        }
    }
}
