//! Reads the names of a function's values and blocks.
//!
//! LLVM writes them in the order of a hash table. They are collected first and then interned in the
//! order of the code, which lets later stages read them from memory in sequence.
//!
//! Until LLVM 5 the names of globals were in such a block too, at the end of the module. NVIDIA's
//! libdevice is still written in that form.

use llspv_ir::{Block, EntityRef, Function, Result, SecondaryMap, Symbol, Symbols};
use rustc_hash::FxHashMap;

use super::codes::{block, name};
use super::record::Operands;
use super::stream::{Codes, Entry, Stream};
use super::{Reader, corrupt, undefined};

/// The names of the current function, before they are interned.
#[derive(Clone, Default)]
pub(super) struct Names {
    /// The number of the function's first value.
    first: usize,
    text: Vec<u8>,
    values: Vec<Span>,
    blocks: Vec<Span>,
}

/// A part of [`Names::text`].
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Names {
    pub fn clear(&mut self, first: usize) {
        self.first = first;
        self.text.clear();
        self.values.clear();
        self.blocks.clear();
    }
}

/// Interns each span that is not empty, and calls `give` with its index and symbol.
fn intern_each(
    symbols: &mut Symbols,
    text: &[u8],
    spans: &[Span],
    mut give: impl FnMut(usize, Symbol) -> Result<()>,
) -> Result<()> {
    const BATCH: usize = 64;
    let mut gathered = Vec::new();
    for (batch, spans) in spans.chunks(BATCH).enumerate() {
        // The spans are scattered over `text`. In a loop that only copies them, their cache misses
        // overlap.
        gathered.clear();
        for span in spans {
            gathered.extend_from_slice(&text[span.start as usize..span.end as usize]);
        }
        let mut rest = &gathered[..];
        for (index, span) in (batch * BATCH..).zip(spans).filter(|it| it.1.start != it.1.end) {
            let name;
            (name, rest) = rest.split_at((span.end - span.start) as usize);
            give(index, symbols.intern(name))?;
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// Reads the names of the globals from a module that has no string table. The stream is at the
    /// module's header.
    #[cold]
    pub(super) fn read_old_names(&mut self, mut stream: Stream) -> Result<()> {
        let mut names = FxHashMap::default();
        stream.enter(block::MODULE)?;
        loop {
            match stream.next(&Codes::of(&[]))? {
                Entry::Record(..) => {}
                Entry::Block(block::INFO) => stream.read_block_info()?,
                Entry::Block(id @ block::NAMES) => {
                    stream.records(id, Codes::ALL, |code, mut record| {
                        let value = record.next()?;
                        // The entry of a function also has the position of its body.
                        record.take((code == name::FUNCTION).into())?;
                        names.insert(value, self.symbol(record));
                        Ok(())
                    })?;
                }
                Entry::Block(_) => stream.skip()?,
                Entry::End => break,
            }
        }
        self.old_names = Some(names);
        Ok(())
    }

    pub(super) fn read_names(&mut self, stream: &mut Stream) -> Result<()> {
        let Names { first, text, values, blocks } = &mut self.code.names;
        values.resize(self.values.len() - *first, Span::default());
        blocks.resize(self.code.body.block_count(), Span::default());
        let mut of_values = Vec::new();
        stream.records(block::NAMES, Codes::ALL, |code, mut record| {
            let id = usize::try_from(record.next()?).unwrap_or(usize::MAX);
            let start = text.len() as u32;
            text.extend(record.0.iter().map(|&operand| operand as u8));
            let end = u32::try_from(text.len()).map_err(|_| corrupt("names are too long"))?;
            let span = Span { start, end };
            match code {
                name::VALUE if id < *first => return Err(undefined("an instruction")),
                name::VALUE if id >= self.values.len() => return Err(undefined("a value")),
                name::VALUE => of_values.push(((id - *first) as u32, span)),
                name::BLOCK => *blocks.get_mut(id).ok_or_else(|| undefined("a block"))? = span,
                _ => {}
            }
            Ok(())
        })?;
        // As in `intern_each`, a separate loop lets the cache misses overlap.
        of_values.into_iter().for_each(|(index, span)| values[index as usize] = span);
        Ok(())
    }

    pub(super) fn give_names(&mut self, function: &mut Function) -> Result<()> {
        let Names { first, text, values, blocks } = &self.code.names;
        if text.is_empty() {
            return Ok(());
        }
        let (symbols, body) = (&mut self.module.symbols, &mut self.code.body);
        let names = &mut function.notes.names;
        *names = SecondaryMap::with_capacity(body.insts.len());
        names.resize(body.insts.len());
        intern_each(symbols, text, values, |index, name| {
            // The result of a landing pad is a constant, which has no name.
            if let Some(inst) = self.values[first + index].value.inst() {
                names[inst] = name;
            }
            Ok(())
        })?;
        intern_each(symbols, text, blocks, |index, name| {
            body.set_block_name(Block::new(index), name);
            Ok(())
        })
    }
}
