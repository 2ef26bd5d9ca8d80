//! Metadata, read only as far as something that is kept refers to it.

use llspv_ir::{Attachments, Location, Md, MdKind, MdNode, Result, Type, limits};

use super::cursor::{Cursor, unescape};
use super::names::{Name, Table};
use super::{Parser, invalid, too_deep};
use crate::upgrade;

/// A numbered node: where it is, and what has been made of it.
#[derive(Clone, Copy)]
pub(super) struct Node {
    offset: u32,
    md: Option<Md>,
    location: Option<Location>,
}

impl Node {
    pub fn unread(offset: usize) -> Self {
        Self { offset: offset as u32, md: None, location: None }
    }
}

/// A node that has a handle but no contents yet. A list of these takes the place of recursion.
pub(super) struct Unfilled {
    md: Md,
    offset: usize,
    /// How many nodes it is written inside of.
    depth: u32,
}

/// From a location to its scope, and from there to the file.
const LINKS_TO_FILE: u32 = 2;

impl Cursor<'_> {
    /// Passes `!{…}` or `!DIKind(…)`.
    pub(super) fn skip_node(&mut self) -> Result<()> {
        self.eat_word("distinct");
        if self.peek() != b'!' {
            return Err(self.expected("metadata"));
        }
        let kind = self.word_at(1);
        self.advance(1 + kind.len());
        match self.peek() {
            b'{' if kind.is_empty() => self.skip_group(),
            b'(' if !kind.is_empty() => self.skip_group(),
            _ => Err(self.expected(if kind.is_empty() { "`{`" } else { "`(`" })),
        }
    }

    #[inline]
    fn at_node_number(&self) -> bool {
        self.peek() == b'!' && self.peek_at(1).is_ascii_digit()
    }

    /// Whether this is a module flag that gives the one version of debug information that exists.
    fn at_debug_version(mut self) -> bool {
        self.eat(b'!')
            && self.eat(b'{')
            && self.eat_word("i32")
            && self.number::<u32>().is_ok()
            && self.eat(b',')
            && self.string_after(1).is_ok_and(|key| *key == *b"Debug Info Version")
            && self.eat(b',')
            && self.eat_word("i32")
            && self.eat_word("3")
    }
}

/// Tuples.
impl Parser<'_> {
    #[inline]
    fn numbered_node(&mut self) -> Result<(Name, Node)> {
        let at = self.input.offset();
        let name = Name::Number(self.input.number_after(1)?);
        let node = self.nodes.get(name);
        Ok((name, node.ok_or_else(|| self.bad_name(at, '!', name, "is not defined"))?))
    }

    fn reserve_node(&mut self, offset: usize, depth: u32) -> Md {
        let md = self.module.metadata.nodes.push(MdNode::Skipped);
        self.unfilled.push(Unfilled { md, offset, depth });
        md
    }

    /// `!1`, or a node written in place.
    fn node(&mut self, depth: u32) -> Result<Md> {
        if self.input.at_node_number() {
            let (name, node) = self.numbered_node()?;
            let md = node.md.unwrap_or_else(|| self.reserve_node(node.offset as usize, 0));
            self.nodes.set(name, Node { md: Some(md), ..node });
            return Ok(md);
        }
        let at = self.input.offset();
        if depth > limits::CONSTANT_DEPTH {
            return Err(too_deep(at, "metadata", limits::CONSTANT_DEPTH));
        }
        self.input.skip_node()?;
        Ok(self.reserve_node(at, depth))
    }

    /// A node, a string or a typed value.
    pub(super) fn metadata(&mut self, depth: u32) -> Result<Md> {
        let node = if self.input.peek() == b'!' || self.input.at_word("distinct") {
            if self.input.after(1).peek() != b'"' {
                return self.node(depth);
            }
            self.input.advance(1);
            MdNode::String(self.symbol_after(0)?)
        } else {
            let at = self.input.offset();
            match self.value_type()? {
                Type::METADATA => return Err(invalid(at, "metadata cannot hold `metadata`")),
                _ if self.input.peek() == b'%' => self.name(1).map(|_| MdNode::Skipped)?,
                ty => MdNode::Constant(self.constant(ty)?),
            }
        };
        Ok(self.module.metadata.nodes.push(node))
    }

    /// Reads every node that has been referred to, and those that they refer to.
    pub(super) fn fill_nodes(&mut self) -> Result<()> {
        while let Some(Unfilled { md, offset, depth }) = self.unfilled.pop() {
            self.input.seek(offset);
            let distinct = self.input.eat_word("distinct");
            if self.input.eat(b'!') && self.input.eat(b'{') {
                let items: Vec<_> = self.list(b'}', |this| {
                    if this.input.eat_word("null") {
                        Ok(None)
                    } else {
                        this.metadata(depth + 1).map(Some)
                    }
                })?;
                let distinct = distinct || items.contains(&Some(md));
                self.module.metadata[md] = MdNode::Tuple { distinct, items: items.into() };
            }
        }
        Ok(())
    }

    /// The compiler that the file says it comes from. Leaves the cursor anywhere.
    pub(super) fn producer(&mut self) -> Option<Vec<u8>> {
        self.input.seek(self.ident?);
        self.input = self.input.after(1).after(1);
        let node = self.numbered_node().ok()?.1;
        self.input.seek(node.offset as usize);
        Some(self.input.after(1).after(1).string_after(1).ok()?.into_owned())
    }

    /// Reads the lists that start at `offsets`. Those of one name are joined.
    pub(super) fn named_metadata(&mut self, offsets: &[usize]) -> Result<()> {
        let mut places = Table::new(0);
        for &offset in offsets {
            self.input.seek(offset);
            let word = self.input.word_at(1);
            let name = self.module.symbols.intern(&unescape(word));
            self.input.advance(1 + word.len());
            b"=!{".iter().try_for_each(|&byte| self.input.expect(byte))?;
            let nodes: Vec<_> = self.list(b'}', |this| this.node(0))?;
            let named = &mut self.module.metadata.named;
            match places.get(Name::Text(name)) {
                Some(place) => named[place as usize].1.extend(nodes),
                None => {
                    places.set(Name::Text(name), named.len() as u32);
                    named.push((name, nodes));
                }
            }
        }
        Ok(())
    }
}

/// What `!kind !node` amounts to.
pub(super) enum Attachment {
    Kept(MdKind, Md),
    Location(Location),
    Dropped,
}

/// Attachments and source lines.
impl Parser<'_> {
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let kind = self.input.word_at(1);
        if self.input.peek() != b'!' || kind.first().is_none_or(u8::is_ascii_digit) {
            return Err(self.input.expected("a metadata attachment such as `!dbg`"));
        }
        self.input.advance(1 + kind.len());
        if kind == b"dbg" && self.has_debug_info {
            return self.location(LINKS_TO_FILE).map(Attachment::Location);
        }
        if let Some(kind) = MdKind::from_keyword(kind) {
            return Ok(Attachment::Kept(kind, self.node(0)?));
        }
        if self.input.at_node_number() {
            self.numbered_node()?;
        } else {
            self.input.skip_node()?;
        }
        Ok(Attachment::Dropped)
    }

    /// The attachments of a function, which no commas separate.
    pub(super) fn function_attachments(&mut self) -> Result<(Attachments, Location)> {
        let (mut attachments, mut location) = (Attachments::default(), Location::default());
        while self.input.peek() == b'!' && !self.input.at_entity() {
            match self.attachment()? {
                Attachment::Kept(kind, node) => attachments.set(kind, node),
                Attachment::Location(place) => location = place,
                Attachment::Dropped => {}
            }
        }
        Ok((attachments, location))
    }

    /// Like LLVM, ignores debug information unless the module flags at `offsets` give its version.
    pub(super) fn find_debug_version(&mut self, offsets: &[usize]) -> Result<()> {
        let mut flags = Vec::new();
        for &offset in offsets {
            self.input.seek(offset);
            b"!{".iter().try_for_each(|&byte| self.input.expect(byte))?;
            while self.input.at_node_number() {
                flags.push(self.numbered_node()?.1.offset);
                self.input.eat(b',');
            }
        }
        flags.sort_unstable();
        flags.dedup();
        self.has_debug_info = flags.into_iter().any(|flag| {
            self.input.seek(flag as usize);
            self.input.at_debug_version()
        });
        Ok(())
    }

    /// The place that a location, a scope or a file names, following at most `links` references.
    fn location(&mut self, links: u32) -> Result<Location> {
        if !self.input.at_node_number() {
            return self.location_fields(links);
        }
        let (name, node) = self.numbered_node()?;
        if let Some(location) = node.location {
            return Ok(location);
        }
        let location = self.read_at(node.offset as usize, |this| this.location_fields(links))?;
        self.nodes.set(name, Node { location: Some(location), ..node });
        Ok(location)
    }

    fn location_fields(&mut self, links: u32) -> Result<Location> {
        let mut location = Location::default();
        self.input.eat_word("distinct");
        let kind = self.input.word_at(1);
        if self.input.peek() != b'!' || kind.is_empty() {
            return self.input.skip_node().map(|()| location);
        }
        self.input.advance(1 + kind.len());
        self.input.expect(b'(')?;
        let link: &[u8] = if kind == b"DILocation" { b"scope" } else { b"file" };
        let (mut filename, mut directory) = Default::default();
        while !self.input.eat(b')') {
            let field = self.input.word();
            self.input.advance(field.len());
            self.input.expect(b':')?;
            match field {
                b"line" => location.line = self.input.number()?,
                b"column" => location.column = self.input.number()?,
                b"filename" => filename = self.input.string()?,
                b"directory" => directory = self.input.string()?,
                _ if field == link && links > 0 && !self.input.at_word("null") => {
                    location.file = self.location(links - 1)?.file;
                }
                _ => {
                    while !matches!(self.input.peek(), b',' | b')') {
                        self.input.skip_item()?;
                    }
                }
            }
            self.input.eat(b',');
        }
        if kind == b"DIFile" {
            location.file = upgrade::source_path(&mut self.module.symbols, &filename, &directory);
        }
        Ok(location)
    }
}
