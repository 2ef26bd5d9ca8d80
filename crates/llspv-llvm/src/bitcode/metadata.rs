//! Reads metadata lazily.
//!
//! Most metadata is of no use to the caller. Each record therefore only fills a small [`Slot`], and a
//! node of the IR is made from it when something that is kept refers to it. The slots are enough to
//! find source lines, and [`debug`](super::debug) reads the rest of the debug information.

use std::ops::Range;

use llspv_ir::debug::{Di, source_path};
use llspv_ir::{Constant, ConstantKind, Function, Location, Md, MdKind, MdNode, Result, Symbol};

use super::bits::Bits;
use super::codes::{DEBUG_KIND, block, metadata};
use super::debug::{Numbering, kind_of};
use super::record::{Operands, Record};
use super::stream::{Codes, Entry, Stream};
use super::{Reader, corrupt, lookup, undefined};
use crate::upgrade;

/// What is remembered of one metadata record. A reference to another slot is its number plus one,
/// and zero is `null`.
#[derive(Clone)]
pub(super) enum Slot<'a> {
    String(&'a [u8]),
    /// A string that had a record of its own, as all did until LLVM 3.9.
    OldString(Symbol),
    Constant(Constant),
    Tuple {
        distinct: bool,
        items: Range<u32>,
    },
    File {
        name: u32,
        directory: u32,
        path: Option<Symbol>,
    },
    Scope {
        file: u32,
        line: u32,
    },
    /// The value of this number in the current function.
    Local(u32),
    /// A `DIArgList`, whose items are plain numbers.
    Arguments(Range<u32>),
    Other,
}

#[derive(Clone, Default)]
pub(super) struct MetadataTable<'a> {
    /// The slots of the module, then those of the current function, each with its node once that is
    /// made.
    pub slots: Vec<(Slot<'a>, Option<Md>)>,
    /// The items of all tuples, which [`Slot::Tuple`] has ranges of.
    pub items: Vec<u32>,
    pub debug: Numbering,
    /// The strings whose nodes are filled in only when it is known that something uses them.
    pub waiting_strings: Vec<(Di, &'a [u8])>,
    /// The kinds of attachment that the IR represents, each at the index of the file's number.
    kinds: Vec<Option<MdKind>>,
    /// The tuples that have a node whose items are yet to be made. This work list replaces
    /// recursion.
    unfinished: Vec<(Md, bool, Range<u32>)>,
}

/// The lengths of `slots` and `items`, to rewind to at the end of a function.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

impl MetadataTable<'_> {
    pub fn mark(&self) -> Mark {
        Mark(self.slots.len(), self.items.len())
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.slots.truncate(mark.0);
        self.items.truncate(mark.1);
        self.debug.described = self.debug.described.min(mark.0);
    }

    /// Returns, for each slot, the node that has been made from it, if any.
    pub fn nodes(&mut self) -> impl Iterator<Item = &mut Option<Md>> {
        self.slots.iter_mut().map(|slot| &mut slot.1)
    }

    #[inline]
    pub fn kind(&self, id: u64) -> Option<MdKind> {
        *self.kinds.get(usize::try_from(id).ok()?)?
    }

    #[inline]
    pub fn referent(&self, reference: u64) -> Option<&Slot<'_>> {
        self.slots.get(usize::try_from(reference).ok()?.wrapping_sub(1)).map(|slot| &slot.0)
    }
}

const WANTED: Codes = Codes::of(&[
    metadata::OLD_STRING,
    metadata::VALUE,
    metadata::TUPLE,
    metadata::DISTINCT_TUPLE,
    metadata::NAME,
    metadata::NAMED,
    metadata::FILE,
    metadata::SUBPROGRAM,
    metadata::LEXICAL_BLOCK,
    metadata::LEXICAL_BLOCK_FILE,
    metadata::STRINGS,
    metadata::GLOBAL_ATTACHMENT,
]);

impl<'a> Reader<'a> {
    pub(super) fn read_metadata_kinds(&mut self, stream: &mut Stream) -> Result<()> {
        stream.records(block::METADATA_KINDS, Codes::ALL, |_, mut record| {
            let id = record.next_u32()? as usize;
            if let Some(kind) = MdKind::from_keyword(record.text(&mut self.text)) {
                let more = (id + 1).saturating_sub(self.metadata.kinds.len());
                self.spend(more)?;
                self.metadata.kinds.extend(std::iter::repeat_n(None, more));
                self.metadata.kinds[id] = Some(kind);
            }
            Ok(())
        })
    }

    pub(super) fn read_metadata(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        stream.enter(block::METADATA)?;
        let remaining = stream.remaining();
        let (mut name, mut name_text) = (None, Vec::new());
        let keeps_debug_info = match self.current {
            Some(_) => self.reads_debug_info(),
            None => (self.options.keeps_debug_info)(&self.module.symbols[self.module.triple]),
        };
        self.metadata.debug.resume(&self.module.debug);
        let wanted = if keeps_debug_info { Codes::ALL } else { WANTED };
        loop {
            match stream.next(&wanted)? {
                Entry::Record(metadata::STRINGS, mut record) => {
                    let (count, offset) = (record.next()?, record.next_u32()?);
                    self.metadata_strings(count, offset as usize, stream.take_blob())?;
                    if self.reads_debug_info() {
                        self.describe_plain_slots();
                    }
                }
                Entry::Record(metadata::NAMED | metadata::GLOBAL_ATTACHMENT, _)
                    if self.is_out_of_order =>
                {
                    return Err(corrupt("a function has metadata of the module"));
                }
                Entry::Record(metadata::NAME, record) => {
                    let text = record.text(&mut name_text);
                    let triple = &self.module.symbols[self.module.triple];
                    let is_kept =
                        text != upgrade::UNITS && (self.options.keeps_named_metadata)(text, triple);
                    name = is_kept.then(|| self.module.symbols.intern(text));
                }
                Entry::Record(metadata::NAMED, record) => {
                    if self.reads_debug_info() {
                        self.debug_list(&name_text, record);
                    }
                    let Some(name) = name.take() else { continue };
                    let nodes = record.0.iter().map(|&id| self.node(id)).collect::<Result<_>>()?;
                    self.module.metadata.named.push((name, nodes));
                }
                Entry::Record(metadata::GLOBAL_ATTACHMENT, record) => {
                    self.attach_to_global(record)?
                }
                Entry::Record(metadata::KIND | metadata::INDEX | metadata::INDEX_OFFSET, _) => {}
                Entry::Record(code, record) => {
                    if code == metadata::VALUE {
                        self.make_value(record.at_or_zero(1) as u32 as usize)?;
                    }
                    let slot = self.slot(code, record);
                    self.metadata.slots.push((slot, None));
                    if self.reads_debug_info() {
                        self.describe_record(code, record);
                    } else if keeps_debug_info && kind_of(code).is_some() {
                        self.expect_debug_info(remaining);
                        self.describe_record(code, record);
                    }
                }
                Entry::Block(_) => stream.skip()?,
                Entry::End => return Ok(()),
            }
        }
    }

    /// Adds a slot for each string in a blob, which holds their lengths and then, from `offset` on,
    /// their bytes.
    fn metadata_strings(&mut self, count: u64, offset: usize, blob: &'a [u8]) -> Result<()> {
        let malformed = || corrupt("the strings of the metadata are malformed");
        let fits = |_: &_| count <= offset as u64 * 8 / 6;
        let (lengths, mut text) =
            blob.split_at_checked(offset).filter(fits).ok_or_else(malformed)?;
        let mut lengths = Bits::new(lengths);
        self.metadata.slots.reserve(count as usize);
        for _ in 0..count {
            let string = text
                .split_off(..lengths.vbr6(&mut lengths.peek()) as usize)
                .ok_or_else(malformed)?;
            self.metadata.slots.push((Slot::String(string), None));
        }
        Ok(())
    }

    #[inline]
    fn slot(&mut self, code: u32, record: Record) -> Slot<'a> {
        let at = |index| record.at_or_zero(index) as u32;
        match code {
            metadata::OLD_STRING => Slot::OldString(self.symbol(record)),
            metadata::VALUE => {
                let operand = self.values.get(at(1) as usize);
                operand
                    .and_then(|operand| operand.value.constant())
                    .map_or(Slot::Local(at(1)), Slot::Constant)
            }
            metadata::TUPLE | metadata::DISTINCT_TUPLE | metadata::ARGUMENTS => {
                let pool = &mut self.metadata.items;
                let start = pool.len() as u32;
                pool.extend(record.0.iter().map(|&item| item as u32));
                let (distinct, items) =
                    (code == metadata::DISTINCT_TUPLE, start..pool.len() as u32);
                if code == metadata::ARGUMENTS {
                    Slot::Arguments(items)
                } else {
                    Slot::Tuple { distinct, items }
                }
            }
            metadata::FILE => Slot::File { name: at(1), directory: at(2), path: None },
            metadata::SUBPROGRAM => Slot::Scope { file: at(4), line: at(5) },
            metadata::LEXICAL_BLOCK | metadata::LEXICAL_BLOCK_FILE => {
                Slot::Scope { file: at(2), line: 0 }
            }
            _ => Slot::Other,
        }
    }

    /// Returns the node of this number, after making it and every node that it leads to.
    pub(super) fn node(&mut self, id: u64) -> Result<Md> {
        let node = self.shallow_node(id)?;
        while let Some((tuple, distinct, indices)) = self.metadata.unfinished.pop() {
            let mut items = Vec::with_capacity(indices.len());
            for index in indices {
                let id = self.metadata.items[index as usize].checked_sub(1);
                items.push(id.map(|id| self.shallow_node(id.into())).transpose()?);
            }
            self.module.metadata[tuple] = MdNode::Tuple { distinct, items: items.into() };
        }
        Ok(node)
    }

    fn shallow_node(&mut self, id: u64) -> Result<Md> {
        let nodes = &mut self.module.metadata.nodes;
        let node = match lookup(&self.metadata.slots, id, "metadata")? {
            (_, Some(node)) => return Ok(*node),
            (Slot::String(text), _) => MdNode::String(self.module.symbols.intern(text)),
            (Slot::OldString(text), _) => MdNode::String(*text),
            (Slot::Constant(constant), _) => MdNode::Constant(*constant),
            (Slot::Tuple { distinct, items }, _) => {
                self.metadata.unfinished.push((nodes.next_key(), *distinct, items.clone()));
                MdNode::Skipped
            }
            _ => MdNode::Skipped,
        };
        Ok(*self.metadata.slots[id as usize].1.insert(nodes.push(node)))
    }

    /// Returns the path of the file that a scope is in, given a reference to the scope.
    #[inline]
    pub(super) fn file_of_scope(&mut self, scope: u64) -> Result<Symbol> {
        let Some(&Slot::Scope { file, .. }) = self.metadata.referent(scope) else {
            return Ok(Symbol::EMPTY);
        };
        match self.metadata.referent(file.into()) {
            Some(&Slot::File { path: Some(path), .. }) => Ok(path),
            Some(&Slot::File { name, directory, .. }) => self.join_path(file, name, directory),
            _ => Ok(Symbol::EMPTY),
        }
    }

    #[cold]
    fn join_path(&mut self, file: u32, name: u32, directory: u32) -> Result<Symbol> {
        // LLVM writes strings before their users. A later slot could belong to a function, and then
        // the cached path would depend on which function was read first.
        let string = |reference: u32| match self.metadata.referent(reference.into()) {
            Some(Slot::String(text)) if reference < file => *text,
            _ => &[],
        };
        let path = self.module.symbols.intern(&source_path(string(name), string(directory)));
        self.metadata.slots[file as usize - 1].0 = Slot::File { name, directory, path: Some(path) };
        self.spend(self.module.symbols[path].len()).and(Ok(path))
    }

    fn attach_to_global(&mut self, mut record: Record) -> Result<()> {
        let address = self.constant(record.next()?)?;
        match self.module.constants[address].kind {
            ConstantKind::Function(func) => self.with_function(func, |reader, function| {
                reader.attach_to_function(function, record)
            }),
            ConstantKind::Global(global) => {
                for &[kind, id] in record.0.as_chunks().0 {
                    if kind == DEBUG_KIND && self.reads_debug_info() {
                        let place = self.metadata.debug.node(id.wrapping_add(1));
                        self.module.globals[global].debug.push(place);
                    }
                    let Some(kind) = self.metadata.kind(kind) else { continue };
                    let node = self.node(id)?;
                    self.module.globals[global].attachments.set(kind, node);
                }
                Ok(())
            }
            // A declaration that was left out.
            ConstantKind::Poison => Ok(()),
            _ => Err(undefined("a global")),
        }
    }

    /// Attaches metadata to a function. `record` holds pairs of a kind and a node.
    pub(super) fn attach_to_function(
        &mut self,
        function: &mut Function,
        record: Record,
    ) -> Result<()> {
        for &[kind, id] in record.0.as_chunks().0 {
            if let Some(kind) = self.metadata.kind(kind) {
                let node = self.node(id)?;
                function.attachments.set(kind, node);
            } else if kind == DEBUG_KIND
                && let (Slot::Scope { line, .. }, _) =
                    *lookup(&self.metadata.slots, id, "metadata")?
            {
                let (file, scope) = (self.file_of_scope(id + 1)?, self.metadata.debug.node(id + 1));
                function.location = Location { file, line, scope, ..Location::default() };
            }
        }
        Ok(())
    }
}
