//! The first scan of the text, which finds where each top-level entity starts and jumps over the
//! rest of it.
//!
//! The text may use anything before defining it. With the outline at hand, the later steps read
//! each definition when they need it, and what the caller does not keep is never read at all.

use std::num::NonZeroU32;
use std::sync::Arc;

use llspv_ir::{DataLayout, Result};

use super::cursor::{Cursor, unescape};
use super::named_types::NamedType;
use super::names::{Name, Table};
use super::{Parser, invalid, unsupported};
use crate::opened::Selection;

/// Offsets into the text, each list in the order of the text.
#[derive(Default)]
pub(super) struct Outline {
    pub layout: Option<DataLayout>,
    pub types: Vec<(Name, usize)>,
    pub attribute_groups: Vec<usize>,
    /// The start and end of each variable, alias and function.
    pub entities: Vec<(usize, usize)>,
    pub named_metadata: Vec<usize>,
    pub module_flags: Vec<usize>,
    /// The lists of compile units.
    pub units: Vec<usize>,
}

impl Cursor<'_> {
    /// Whether the file ends or a top-level entity starts here.
    pub(super) fn at_entity(&self) -> bool {
        match self.peek() {
            b'%' | b'@' | b'$' | b'!' | b'^' => {
                let mut after = *self;
                after.skip_item().is_ok() && after.peek() == b'='
            }
            b'a' | b'd' | b'm' | b's' | b't' | b'u' => match self.word() {
                b"define" | b"declare" | b"attributes" | b"source_filename" | b"deplibs"
                | b"uselistorder" | b"uselistorder_bb" => true,
                word @ b"module" => self.after(word.len()).peek() != b':',
                word @ b"target" => self.after(word.len()).peek() != b'(',
                _ => false,
            },
            _ => self.at_end(),
        }
    }

    pub(super) fn expect_entity(&self) -> Result<()> {
        if self.at_entity() { Ok(()) } else { Err(self.expected("a top-level definition")) }
    }

    fn skip_to_entity(&mut self) -> Result<()> {
        while !self.at_entity() {
            self.skip_item()?;
        }
        Ok(())
    }
}

impl Parser<'_> {
    pub(super) fn outline(&mut self) -> Result<Outline> {
        let mut outline = Outline::default();
        let mut nodes = Table::new(self.input.text().len());
        while !self.input.at_end() {
            let start = self.input.offset();
            match self.input.peek() {
                b'!' if self.input.peek_at(1).is_ascii_digit() => self.outline_node(&mut nodes)?,
                b'!' => self.outline_named_metadata(&mut outline)?,
                b'%' => outline.types.push((self.outline_type()?, start)),
                b'@' => outline.entities.push((start, self.skip_entity()?)),
                b'$' if self.comdats.is_some() => self.declare_comdat()?,
                // Comdats matter only to linking, and summaries only to ThinLTO.
                b'$' | b'^' => _ = self.skip_entity()?,
                _ => match self.input.word() {
                    b"define" | b"declare" => outline.entities.push((start, self.skip_entity()?)),
                    b"attributes" => {
                        outline.attribute_groups.push(start);
                        self.skip_entity()?;
                    }
                    b"deplibs" | b"uselistorder" | b"uselistorder_bb" => _ = self.skip_entity()?,
                    _ => self.module_property(&mut outline)?,
                },
            }
        }
        self.nodes = Arc::new(nodes);
        Ok(outline)
    }

    /// Skips one entity, and returns the offset of the next.
    fn skip_entity(&mut self) -> Result<usize> {
        self.input.expect_entity()?;
        self.input.skip_item()?;
        self.input.skip_to_entity()?;
        Ok(self.input.offset())
    }

    /// Parses `$name = comdat any`.
    fn declare_comdat(&mut self) -> Result<()> {
        let name = self.text_name(1)?;
        self.input.expect(b'=')?;
        self.input.expect_word("comdat")?;
        let selection = self.input.eat_keyword(Selection::from_keyword);
        let selection = selection.ok_or_else(|| self.input.expected("a rule such as `any`"))?;
        self.comdats.get_or_insert_default().declared.push((name, selection));
        Ok(())
    }

    fn outline_type(&mut self) -> Result<Name> {
        let at = self.input.offset();
        let name = self.name(1)?;
        self.input.expect(b'=')?;
        self.input.expect_word("type")?;
        if self.named_types.set(name, NamedType::Unread(self.input.offset())).is_some() {
            return Err(self.bad_name(at, '%', name, "is defined twice"));
        }
        self.input.skip_to_entity()?;
        Ok(name)
    }

    fn outline_node(&mut self, nodes: &mut Table<NonZeroU32>) -> Result<()> {
        let at = self.input.offset();
        let name = Name::Number(self.input.number_after(1)?);
        self.input.expect(b'=')?;
        let offset = NonZeroU32::new(self.input.offset() as u32).expect("the name came first");
        if nodes.set(name, offset).is_some() {
            return Err(self.bad_name(at, '!', name, "is defined twice"));
        }
        self.input.skip_node()
    }

    fn outline_named_metadata(&mut self, outline: &mut Outline) -> Result<()> {
        let (start, name) = (self.input.offset(), self.input.word_at(1));
        self.input.advance(1 + name.len());
        self.input.expect(b'=')?;
        let triple = &self.module.symbols[self.module.triple];
        if name == crate::upgrade::UNITS {
            outline.units.push(self.input.offset());
        } else if (self.options.keeps_named_metadata)(&unescape(name), triple) {
            outline.named_metadata.push(start);
        }
        if name == b"llvm.module.flags" {
            outline.module_flags.push(self.input.offset());
        } else if name == b"llvm.ident" {
            self.ident = Some(self.input.offset());
        }
        self.input.skip_node()
    }

    fn module_property(&mut self, outline: &mut Outline) -> Result<()> {
        let at = self.input.offset();
        if self.input.eat_word("source_filename") {
            self.input.expect(b'=')?;
            self.module.source_filename = self.symbol_after(0)?;
        } else if self.input.eat_word("module") {
            self.input.expect_word("asm")?;
            if self.input.peek() != b'"' || !self.input.string()?.is_empty() {
                return Err(unsupported(at, "`module asm`"));
            }
        } else if !self.input.eat_word("target") {
            return Err(self.input.expected("a top-level definition"));
        } else if self.input.eat_word("triple") {
            self.input.expect(b'=')?;
            self.module.triple = self.symbol_after(0)?;
        } else if self.input.eat_word("datalayout") {
            self.input.expect(b'=')?;
            let at = self.input.offset();
            let layout = DataLayout::parse(&self.input.string()?);
            outline.layout = Some(layout.map_err(|error| invalid(at, error.to_string()))?);
        } else {
            return Err(self.input.expected("`triple` or `datalayout`"));
        }
        Ok(())
    }
}
