//! Parses metadata lazily.
//!
//! The outline records where each numbered node is. A node is parsed only when something that is
//! kept refers to it. For a `!dbg` attachment, the parser takes the line and column and follows the
//! scope to its file. [`debug`](super::debug) reads the rest of the debug information.

use llspv_ir::debug::source_path;
use llspv_ir::{Function, Location, Md, MdKind, MdNode, Result, Symbol, Type};
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, unescape};
use super::names::{Name, Table};
use super::{Parser, invalid};

/// How far the reading of a numbered node has come.
#[derive(Clone, Copy)]
pub(super) enum Progress {
    /// Its items are being read.
    Open,
    /// It has a node of the IR: either it is finished, or it is open and one of its items led back
    /// to it.
    Known(Md),
}

/// Caches of the source locations that numbered nodes give. No entry depends on the order in which
/// they were asked for, so every thread finds the same.
pub(super) struct Locations {
    attached: Table<Location>,
    /// The path for the offset of a scope or a file, and the number of links that may be followed
    /// from it.
    files: FxHashMap<(u32, u32), Symbol>,
    /// The entry of `files` that was last used. The initial key matches nothing, as no node is at
    /// offset 0.
    last_file: ((u32, u32), Symbol),
}

impl Locations {
    pub fn new(text_len: usize) -> Self {
        Self {
            attached: Table::new(text_len),
            files: FxHashMap::default(),
            last_file: Default::default(),
        }
    }
}

/// A tuple whose items are being read. A stack of these takes the place of recursion.
struct OpenTuple<'a> {
    /// The tuple's number and the cursor to resume at, or `None` if the tuple is written inline.
    mention: Option<(Name, Cursor<'a>)>,
    distinct: bool,
    items: Vec<Option<Md>>,
}

/// The number of references that lead from a location to its file: one to the scope, and one from
/// there.
const LINKS_TO_FILE: u32 = 2;

impl Cursor<'_> {
    /// Skips `!{…}` or `!DIKind(…)`.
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

    /// Skips `!kind !node`.
    pub(super) fn skip_attachment(&mut self) -> Result<()> {
        self.skip_item()?;
        self.skip_number_or_node()
    }

    /// Skips the value of a field of debug information.
    pub(super) fn skip_field(&mut self) -> Result<()> {
        while !matches!(self.peek(), b',' | b')') {
            self.skip_item()?;
        }
        Ok(())
    }

    pub(super) fn skip_number_or_node(&mut self) -> Result<()> {
        if self.at_node_number() { self.skip_item() } else { self.skip_node() }
    }

    pub(super) fn at_node(&self) -> bool {
        (self.peek() == b'!' && self.after(1).peek() != b'"') || self.at_word("distinct")
    }

    #[inline]
    pub(super) fn at_node_number(&self) -> bool {
        self.peek() == b'!' && self.peek_at(1).is_ascii_digit()
    }

    /// Consumes the start of a `DILocation`, up to its scope, and returns the line and column. This
    /// is a fast path for the exact spelling that LLVM prints; for any other it returns `None` and
    /// does not move.
    fn usual_location(&mut self) -> Option<(u32, u32)> {
        let mut ahead = *self;
        let mut field = |label| ahead.eat_text(label).then(|| ahead.number().ok())?;
        let position = (field("!DILocation(line:")?, field(", column:")?);
        ahead.eat_text(", scope:").then(|| *self = ahead).map(|()| position)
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
impl<'a> Parser<'a> {
    /// Consumes a reference such as `!1`, and returns its name and the offset of its definition.
    #[inline(always)]
    pub(super) fn numbered_node(&mut self) -> Result<(Name, usize)> {
        let at = self.input.offset();
        let name = Name::Number(self.input.number_after(1)?);
        let offset = self.nodes.get(name).map(|offset| offset.get() as usize);
        Ok((name, offset.ok_or_else(|| self.bad_name(at, '!', name, "is not defined"))?))
    }

    /// Parses a reference such as `!1`, or a node that is written inline, with all the nodes that
    /// it leads to.
    fn node(&mut self) -> Result<Md> {
        if self.stand_ins.is_some() {
            let start = self.input.offset();
            return self.input.skip_number_or_node().map(|()| self.stand_in(start));
        }
        let mut open = Vec::new();
        let mut finished = self.begin_node(&mut open)?;
        while let Some(tuple) = open.last_mut() {
            let more = match finished.take() {
                Some(md) => {
                    tuple.items.push(Some(md));
                    self.input.list_continues(b'}')?
                }
                None if tuple.items.is_empty() => !self.input.eat(b'}'),
                None => self.input.list_continues(b'}')?,
            };
            if !more {
                finished = open.pop().map(|tuple| self.finish_tuple(tuple));
            } else if self.input.eat_word("null") {
                tuple.items.push(None);
            } else if self.input.at_node() {
                finished = self.begin_node(&mut open)?;
            } else {
                finished = Some(self.leaf()?);
            }
        }
        Ok(finished.expect("the outermost node is finished last"))
    }

    /// Returns the node at the cursor. If that is a tuple which is yet to be read, pushes it on
    /// `open` and returns `None`.
    fn begin_node(&mut self, open: &mut Vec<OpenTuple<'a>>) -> Result<Option<Md>> {
        let mut mention = None;
        if self.input.at_node_number() {
            let (name, offset) = self.numbered_node()?;
            match self.progress.get(name) {
                Some(Progress::Known(md)) => return Ok(Some(md)),
                Some(Progress::Open) => return Ok(Some(self.reserve_node(name))),
                None => self.progress.set(name, Progress::Open),
            };
            mention = Some((name, self.input));
            self.input.seek(offset);
        }
        let distinct = self.input.eat_word("distinct");
        if self.input.peek() == b'!' && self.input.after(1).peek() == b'{' {
            self.input = self.input.after(1).after(1);
            open.push(OpenTuple { mention, distinct, items: Vec::new() });
            return Ok(None);
        }
        self.input.skip_node()?;
        let md = self.module.metadata.nodes.push(MdNode::Skipped);
        Ok(Some(self.leave_node(mention, md)))
    }

    /// Gives an open tuple its node early, because one of its items refers back to it.
    fn reserve_node(&mut self, name: Name) -> Md {
        let md = self.module.metadata.nodes.push(MdNode::Skipped);
        self.progress.set(name, Progress::Known(md));
        md
    }

    fn finish_tuple(&mut self, OpenTuple { mention, distinct, items }: OpenTuple<'a>) -> Md {
        let reserved = mention.and_then(|(name, _)| match self.progress.get(name)? {
            Progress::Open => None,
            Progress::Known(md) => Some(md),
        });
        // As in LLVM, a tuple that holds itself equals no other.
        let distinct = distinct || (reserved.is_some() && items.contains(&reserved));
        let tuple = MdNode::Tuple { distinct, items: items.into() };
        let md = match reserved {
            Some(md) => {
                self.module.metadata[md] = tuple;
                md
            }
            None if distinct => self.module.metadata.nodes.push(tuple),
            None => self.unique(tuple),
        };
        self.leave_node(mention, md)
    }

    fn leave_node(&mut self, mention: Option<(Name, Cursor<'a>)>, md: Md) -> Md {
        if let Some((name, resume)) = mention {
            self.progress.set(name, Progress::Known(md));
            self.input = resume;
        }
        md
    }

    /// Interns a node. Equal nodes must be one node wherever identity matters, as it does for an
    /// alias scope.
    fn unique(&mut self, node: MdNode) -> Md {
        let nodes = &mut self.module.metadata.nodes;
        *self.unique_nodes.entry(node).or_insert_with_key(|node| nodes.push(node.clone()))
    }

    /// Parses a string or a typed value.
    fn leaf(&mut self) -> Result<Md> {
        let at = self.input.offset();
        let node = if self.input.eat(b'!') {
            MdNode::String(self.symbol_after(0)?)
        } else {
            match self.value_type()? {
                Type::METADATA => return Err(invalid(at, "metadata cannot hold `metadata`")),
                _ if self.input.peek() == b'%' => self.name(1).map(|_| MdNode::Skipped)?,
                ty => MdNode::Constant(self.constant(ty)?),
            }
        };
        Ok(if self.stand_ins.is_some() { self.stand_in(at) } else { self.unique(node) })
    }

    /// Parses what follows `metadata` in the arguments of a call.
    pub(super) fn metadata(&mut self) -> Result<Md> {
        if self.input.at_node() { self.node() } else { self.leaf() }
    }

    /// Returns the compiler that `!llvm.ident` names. This moves the cursor, so it is only for
    /// reporting a fault.
    pub(super) fn producer(&mut self) -> Option<Vec<u8>> {
        self.input.seek(self.ident?);
        self.input = self.input.after(1).after(1);
        let offset = self.numbered_node().ok()?.1;
        self.input.seek(offset);
        Some(self.input.after(1).after(1).string_after(1).ok()?.into_owned())
    }

    /// Reads the named metadata that starts at each of `offsets`. Lists with the same name are
    /// joined.
    pub(super) fn named_metadata(&mut self, offsets: &[usize]) -> Result<()> {
        let mut indices = Table::new(0);
        for &offset in offsets {
            self.input.seek(offset);
            let word = self.input.word_at(1);
            let name = self.module.symbols.intern(&unescape(word));
            self.input.advance(1 + word.len());
            b"=!{".iter().try_for_each(|&byte| self.input.expect(byte))?;
            let nodes: Vec<_> = self.list(b'}', Self::node)?;
            let named = &mut self.module.metadata.named;
            match indices.get(Name::Text(name)) {
                Some(index) => named[index as usize].1.extend(nodes),
                None => {
                    indices.set(Name::Text(name), named.len() as u32);
                    named.push((name, nodes));
                }
            }
        }
        Ok(())
    }
}

/// The result of parsing `!kind !node`.
pub(super) enum Attachment {
    Kept(MdKind, Md),
    Location(Location),
    Dropped,
}

/// Attachments and source lines.
impl Parser<'_> {
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        if self.has_debug_info && self.input.eat_word("!dbg") {
            return self.attached_location().map(Attachment::Location);
        }
        let kind = self.input.word_at(1);
        if self.input.peek() != b'!' || kind.first().is_none_or(u8::is_ascii_digit) {
            return Err(self.input.expected("a metadata attachment such as `!dbg`"));
        }
        self.input.advance(1 + kind.len());
        if let Some(kind) = MdKind::from_keyword(kind) {
            return Ok(Attachment::Kept(kind, self.node()?));
        }
        if self.input.at_node_number() {
            self.numbered_node()?;
        } else {
            self.input.skip_node()?;
        }
        Ok(Attachment::Dropped)
    }

    /// Parses the attachments of a function, which start at `at` and have no commas between them.
    pub(super) fn function_attachments(
        &mut self,
        at: usize,
        function: &mut Function,
    ) -> Result<()> {
        self.input.seek(at);
        while self.input.peek() == b'!' {
            match self.attachment()? {
                Attachment::Kept(kind, md) => function.attachments.set(kind, md),
                Attachment::Location(location) => function.location = location,
                Attachment::Dropped => {}
            }
        }
        Ok(())
    }

    /// Sets `has_debug_info` if the module flags at `offsets` give its version. As in LLVM, debug
    /// information without a version is ignored.
    pub(super) fn find_debug_version(&mut self, offsets: &[usize]) -> Result<()> {
        let mut flags = Vec::new();
        for &offset in offsets {
            self.input.seek(offset);
            b"!{".iter().try_for_each(|&byte| self.input.expect(byte))?;
            while self.input.at_node_number() {
                flags.push(self.numbered_node()?.1);
                self.input.eat(b',');
            }
        }
        flags.sort_unstable();
        flags.dedup();
        self.has_debug_info = flags.into_iter().any(|flag| {
            self.input.seek(flag);
            self.input.at_debug_version()
        });
        Ok(())
    }

    /// Returns the source location that the node after `!dbg` gives. If that is no `DILocation`, such as
    /// the subprogram of a function, it is itself the scope.
    pub(super) fn attached_location(&mut self) -> Result<Location> {
        let start = self.input.offset();
        let mut location = self.location_of_node()?;
        if self.debug.is_some() && location.scope.is_null() {
            location.scope = self.read_at(start, Self::debug_reference)?;
        }
        Ok(location)
    }

    fn location_of_node(&mut self) -> Result<Location> {
        if !self.input.at_node_number() {
            return self.location_fields(LINKS_TO_FILE);
        }
        let (name, offset) = self.numbered_node()?;
        if let Some(location) = self.locations.attached.get(name) {
            return Ok(location);
        }
        let location = self.read_at(offset, |this| {
            match this.debug.is_none().then(|| this.input.usual_location()).flatten() {
                Some((line, column)) => Ok(Location {
                    line,
                    column,
                    file: this.file(LINKS_TO_FILE - 1)?,
                    ..Location::default()
                }),
                None => this.location_fields(LINKS_TO_FILE),
            }
        })?;
        self.locations.attached.set(name, location);
        Ok(location)
    }

    /// Returns the path of the scope or file at the cursor, following at most `links` references.
    #[inline(always)]
    fn file(&mut self, links: u32) -> Result<Symbol> {
        if !self.input.at_node_number() {
            return Ok(self.location_fields(links)?.file);
        }
        let key = (self.numbered_node()?.1 as u32, links);
        if self.locations.last_file.0 != key {
            self.locations.last_file = (key, self.numbered_file(key)?);
        }
        Ok(self.locations.last_file.1)
    }

    #[inline(never)]
    fn numbered_file(&mut self, key @ (offset, links): (u32, u32)) -> Result<Symbol> {
        if let Some(&file) = self.locations.files.get(&key) {
            return Ok(file);
        }
        let file = self.read_at(offset as usize, |this| this.location_fields(links))?.file;
        self.locations.files.insert(key, file);
        Ok(file)
    }

    /// Parses a node of debug information for its line, column and file, following at most `links`
    /// references to find the file.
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
        let is_scoped = self.debug.is_some() && kind == b"DILocation" && links == LINKS_TO_FILE;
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
                    if is_scoped {
                        location.scope =
                            self.read_at(self.input.offset(), Self::debug_reference)?;
                    }
                    location.file = self.file(links - 1)?;
                }
                b"inlinedAt" if is_scoped => location.inlined_at = self.debug_reference()?,
                _ => self.input.skip_field()?,
            }
            self.input.eat(b',');
        }
        if kind == b"DIFile" {
            location.file = self.module.symbols.intern(&source_path(&filename, &directory));
        }
        Ok(location)
    }
}
