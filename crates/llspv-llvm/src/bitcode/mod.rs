//! The reader for LLVM bitcode.
//!
//! Bitcode is a stream of bits that holds nested blocks of records, and a record is a code with a
//! list of numbers as its operands. [`bits`], [`abbreviations`], [`record`] and [`stream`] decode
//! that container. The other modules each give meaning to one kind of block, and build the IR as
//! they go.
//!
//! Records refer to types, values and metadata by their numbers in the order of definition, so the
//! [`Reader`] has a table for each. LLVM's "Bitcode File Format" describes the container.

mod abbreviations;
mod attributes;
mod bits;
pub(crate) mod codes;
mod constants;
mod debug;
mod exports;
mod function;
mod globals;
mod instructions;
mod lazy;
mod metadata;
mod names;
mod parallel;
mod record;
mod stream;
#[cfg(test)]
mod tests;
mod types;

use llspv_ir::{
    Fault, Func, Function, Module, Result, Symbol, SyncScope, Type, TypeData, Value, limits,
};
use rustc_hash::FxHashMap;

use self::codes::{block, identification};
pub(crate) use self::exports::list_exports;
use self::record::{Operands, Record};
use self::stream::{Codes, Entry, Stream};
use crate::opened::{Comdats, Definitions, Opened};
use crate::{Options, upgrade};

const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

/// Whether the input starts like bitcode, bare or in its wrapper.
pub fn is_bitcode(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

pub(crate) fn read(input: &[u8], options: Options) -> Result<Module> {
    let mut reader = Reader { options, ..Reader::default() };
    reader.read_file(input)?;
    reader.finish_debug_info();
    let mut module = reader.module;
    upgrade::finish(&mut module)?;
    Ok(module)
}

/// Reads a module for the linker.
pub(crate) fn open(input: &[u8], options: Options, when: Definitions) -> Result<Opened<'_>> {
    let skipped = (when == Definitions::OnRequest).then(Box::default);
    // A function that is read on request may need any declaration.
    let options = Options { keeps_declared_functions: true, ..options };
    let mut reader =
        Reader { options, comdats: Some(Comdats::default()), skipped, ..Reader::default() };
    reader.read_file(input)?;
    let (module, comdats) = (std::mem::take(&mut reader.module), reader.comdats.take());
    let unread = reader.skipped.is_some().then(|| Box::new(reader) as _);
    Ok(Opened { module, comdats: comdats.unwrap_or_default(), unread })
}

/// Returns the bitcode inside a wrapper and what follows it, or the input itself if it has no
/// wrapper. The wrapper's header is five 32-bit words: magic, version, offset, size and processor.
fn unwrap(input: &[u8]) -> Result<(&[u8], &[u8])> {
    if !input.starts_with(WRAPPER_MAGIC) {
        return Ok((input, &[]));
    }
    let word = |index| Some(u32::from_le_bytes(*input.as_chunks().0.get(index)?) as usize);
    let inner = || input.get(word(2)?..)?.split_at_checked(word(3)?);
    inner().ok_or_else(truncated)
}

/// Refuses the bytes after the last block unless they are padding, since they could be code that
/// would be lost. As in LLVM, anything shorter than the header of a block counts as padding.
fn check_padding(rest: &[u8]) -> Result<()> {
    const HEADER_BYTES: usize = 8;
    let rest = &rest[rest.iter().position(|&byte| byte != 0).unwrap_or(rest.len())..];
    match rest {
        _ if is_bitcode(rest) => Err(several_modules()),
        _ if rest.len() <= HEADER_BYTES => Ok(()),
        _ => Err(corrupt(&format!("{} bytes that are not bitcode follow its end", rest.len()))),
    }
}

#[cold]
fn several_modules() -> Fault {
    Fault::unsupported("the bitcode holds more than one module")
        .note("to compile several modules into one, give each as a file of its own, with `--link`")
}

#[cold]
fn corrupt(what: &str) -> Fault {
    Fault::invalid(format!("the bitcode is corrupt: {what}"))
}

#[cold]
fn truncated() -> Fault {
    Fault::invalid("the bitcode is truncated or corrupt: it ends too soon")
}

/// Returns the entry of a table that a record refers to, or a fault that names `what` is missing.
#[inline(always)]
fn lookup<'t, T>(table: &'t [T], id: u64, what: &'static str) -> Result<&'t T> {
    usize::try_from(id).ok().and_then(|id| table.get(id)).ok_or_else(|| undefined(what))
}

#[cold]
fn undefined(what: &str) -> Fault {
    corrupt(&format!("a record refers to {what} that does not exist"))
}

/// A value with its type, which is stored here to save looking it up.
#[derive(Clone, Copy)]
struct Operand {
    value: Value,
    ty: Type,
}

/// The module so far, and the tables that map bitcode's numbers to its entities.
#[derive(Clone, Default)]
struct Reader<'a> {
    module: Module,
    /// The name of the program that wrote the file, for messages.
    producer: Vec<u8>,
    string_table: Option<&'a [u8]>,
    /// The names of the globals by value number, if the file is from before LLVM 5 and so has no
    /// string table.
    old_names: Option<FxHashMap<u64, Symbol>>,
    /// `None` unless the module is read for the linker.
    comdats: Option<Comdats>,
    /// `None` unless definitions are read on request.
    skipped: Option<Box<lazy::Skipped<'a>>>,
    /// How many more items may be made that the input does not spell out one by one, such as the
    /// lanes of a splat. This keeps a small file from expanding into a huge module.
    allowance: usize,
    options: Options,
    /// Whether functions are being read out of order, by helpers or on request. The module's own
    /// metadata must not change meanwhile.
    is_out_of_order: bool,
    /// A reusable buffer for the text of a record.
    text: Vec<u8>,
    types: types::TypeTable,
    attributes: attributes::AttributeTable,
    metadata: metadata::MetadataTable<'a>,
    globals: globals::Pending,
    /// The values by number: those of the module, then those of the current function.
    values: Vec<Operand>,
    /// The result type of an `alloca` that names no address space, cached by the first one.
    alloca_pointer: Option<Type>,
    bundle_tags: Vec<Symbol>,
    sync_scopes: Vec<SyncScope>,
    /// The name of the function whose body is being read.
    current: Option<Symbol>,
    code: function::Code,
}

impl<'a> Reader<'a> {
    fn read_file(&mut self, input: &'a [u8]) -> Result<()> {
        let mut stream = self.open_file(input)?;
        if self.string_table.is_none() {
            self.read_old_names(stream.clone())?;
        }
        match self.skipped {
            Some(_) => self.skim_module(&mut stream),
            None => self.read_module(&mut stream),
        }
    }

    /// Reads what surrounds the module, and returns a stream that is at the module's header.
    fn open_file(&mut self, input: &'a [u8]) -> Result<Stream<'a>> {
        let (inner, after_wrapper) = unwrap(input)?;
        let bytes = inner.strip_prefix(MAGIC);
        let bytes = bytes.ok_or_else(|| corrupt("its wrapper holds something else"))?;
        if bytes.len() >= limits::BITCODE_BYTES {
            let limit = limits::BITCODE_BYTES;
            return Err(Fault::limit(format!("the bitcode exceeds the limit of {limit} bytes")));
        }
        let allowance = bytes.len().saturating_mul(limits::BITCODE_EXPANSION);
        self.allowance = allowance.max(limits::BITCODE_ALLOWANCE);
        let mut stream = Stream::new(bytes);
        let end = self.find_module(&mut stream)?;
        [&bytes[end..], after_wrapper].into_iter().try_for_each(check_padding)?;
        Ok(stream)
    }

    /// Reads the top-level blocks other than the module, and leaves the stream at the module's
    /// header. The string table comes after the module, which needs it. Returns the offset in bytes
    /// at which the last block ends.
    fn find_module(&mut self, stream: &mut Stream<'a>) -> Result<usize> {
        let (mut module, mut end) = (None, 0);
        while let Some(id) = stream.next_top_level() {
            match id {
                block::IDENTIFICATION => self.read_identification(stream)?,
                block::MODULE if module.replace(stream.position()).is_some() => {
                    return Err(several_modules());
                }
                block::STRING_TABLE => {
                    stream.records(id, Codes::ALL, |_, _| Ok(()))?;
                    self.string_table = Some(stream.take_blob());
                }
                _ => stream.skip()?,
            }
            end = stream.position() / 8;
        }
        stream.seek(module.ok_or_else(truncated)?);
        Ok(end)
    }

    fn read_identification(&mut self, stream: &mut Stream) -> Result<()> {
        stream.records(block::IDENTIFICATION, Codes::ALL, |code, mut record| {
            match code {
                identification::PRODUCER => drop(record.text(&mut self.producer)),
                identification::EPOCH => match record.next()? {
                    0 => {}
                    epoch => return Err(self.unknown("epoch", epoch)),
                },
                _ => {}
            }
            Ok(())
        })
    }

    fn read_module(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        stream.enter(block::MODULE)?;
        loop {
            match stream.next(&globals::WANTED)? {
                Entry::Record(code, record) => self.module_record(code, record)?,
                Entry::Block(id) => self.module_block(stream, id)?,
                Entry::End => return self.finish_globals(),
            }
        }
    }

    fn module_block(&mut self, stream: &mut Stream<'a>, id: u32) -> Result<()> {
        match id {
            block::INFO => stream.read_block_info(),
            block::TYPES => self.read_types(stream),
            block::ATTRIBUTE_GROUPS => self.read_attribute_groups(stream),
            block::ATTRIBUTE_LISTS => self.read_attribute_lists(stream),
            block::CONSTANTS => self.read_constants(stream),
            block::METADATA_KINDS => self.read_metadata_kinds(stream),
            block::METADATA => self.read_metadata(stream),
            block::FUNCTION if self.options.threads > 1 && !self.reads_debug_info() => {
                self.read_functions(stream)
            }
            block::FUNCTION => {
                let func = self.next_body()?;
                self.with_function(func, |reader, function| reader.read_function(stream, function))
            }
            block::BUNDLE_TAGS => stream.records(id, Codes::ALL, |_, record| {
                let tag = self.symbol(record);
                self.bundle_tags.push(tag);
                Ok(())
            }),
            block::SYNC_SCOPES => stream.records(id, Codes::ALL, |_, record| {
                self.sync_scopes.push(SyncScope::from_name(record.text(&mut self.text)));
                Ok(())
            }),
            _ => stream.skip(),
        }
    }

    /// Returns the function that the next function block is the body of.
    fn next_body(&mut self) -> Result<Func> {
        self.globals.bodies.pop_front().ok_or_else(|| undefined("a function"))
    }

    /// Lends a function to `read`, which cannot reach it through the module meanwhile.
    fn with_function(
        &mut self,
        func: Func,
        read: impl FnOnce(&mut Self, &mut Function) -> Result<()>,
    ) -> Result<()> {
        let mut function = std::mem::take(&mut self.module.functions[func]);
        read(self, &mut function).map(|()| self.module.functions[func] = function)
    }

    fn symbol(&mut self, record: Record) -> Symbol {
        self.module.symbols.intern(record.text(&mut self.text))
    }

    /// Takes `items` from the allowance, for a record that makes them from what is stored
    /// elsewhere.
    fn spend(&mut self, items: usize) -> Result<()> {
        let left = self.allowance.checked_sub(items);
        self.allowance = left.ok_or_else(|| {
            let limit = limits::BITCODE_EXPANSION;
            Fault::limit(format!("the bitcode expands to more than {limit} times its size"))
        })?;
        Ok(())
    }

    /// Returns the fault for a code that no release up to 23 has.
    #[cold]
    fn unknown(&self, what: &str, code: impl Into<u64>) -> Fault {
        let (code, function) = (code.into(), self.in_function());
        let producer = self.producer.escape_ascii();
        Fault::unsupported(format!(
            "unknown {what} {code}{function}: the bitcode, written by `{producer}`, is corrupt or \
             from a release after LLVM 23"
        ))
    }

    /// Returns the fault for a part of the language that the IR cannot represent.
    #[cold]
    fn unsupported(&self, construct: &str) -> Fault {
        Fault::unsupported(format!("{construct}{} is not supported", self.in_function()))
    }

    /// Returns the fault for a type that does not fit where it is used.
    #[cold]
    fn wrong_type(&self, ty: Type, what: &str) -> Fault {
        match self.module.types[ty] {
            TypeData::Foreign(name) => {
                self.unsupported(&format!("the type `{}`", self.module.symbols.display(name)))
            }
            _ => corrupt(&format!("{what}{} has the wrong type", self.in_function())),
        }
    }

    /// Returns the words that name the current function in a message, if there is one. A fault
    /// cannot use a site for this, because a failed read gives no module for the site to refer to.
    fn in_function(&self) -> String {
        let name = self.current.map(|name| self.module.symbols.display(name));
        name.map(|name| format!(" in function `{name}`")).unwrap_or_default()
    }
}
