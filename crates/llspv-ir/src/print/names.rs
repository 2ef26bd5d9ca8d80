//! Chooses the names under which values, blocks and structs are printed.
//!
//! Names in the IR may be missing or repeated, and may hold any byte. The text form needs them to
//! be distinct, quoted where they are not identifiers, and numbered in order where they are
//! missing.

use std::fmt::{self, Display, Write};

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::{Alias, Block, Body, Func, Global, Inst, Module, Notes, Symbol, Type};

/// Displays bytes as a string literal, with LLVM's escapes, such as `\0A`.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })?;
        f.write_char('"')
    }
}

/// Returns whether a name without quotes can have `byte` at this index.
pub(super) fn is_identifier_byte(index: usize, byte: u8) -> bool {
    byte.is_ascii_alphabetic() || b"-$._".contains(&byte) || (index > 0 && byte.is_ascii_digit())
}

/// Hands out the names of one namespace, without their sigil.
#[derive(Default)]
pub(super) struct Namer {
    taken: FxHashSet<Vec<u8>>,
    numbered: usize,
    suffix: usize,
}

impl Namer {
    /// Returns `wanted`, with a suffix such as `.1` if it is taken and in quotes if it needs them.
    /// For an empty name it returns the next number.
    pub fn name(&mut self, wanted: &[u8]) -> String {
        if wanted.is_empty() {
            self.numbered += 1;
            return (self.numbered - 1).to_string();
        }
        let mut name = wanted.to_vec();
        while !self.taken.insert(name.clone()) {
            self.suffix += 1;
            name = [wanted, format!(".{}", self.suffix).as_bytes()].concat();
        }
        if name.iter().enumerate().all(|(index, &byte)| is_identifier_byte(index, byte)) {
            name.escape_ascii().to_string()
        } else {
            Quoted(&name).to_string()
        }
    }
}

pub(super) struct GlobalNames {
    pub globals: PrimaryMap<Global, String>,
    pub aliases: PrimaryMap<Alias, String>,
    pub functions: PrimaryMap<Func, String>,
}

impl GlobalNames {
    /// Names the globals in the order in which they are printed, as LLVM requires of numbered ones.
    pub fn new(module: &Module) -> Self {
        let mut namer = Namer::default();
        let mut name = |symbol: Symbol| namer.name(&module.symbols[symbol]);
        Self {
            globals: module.globals.values().map(|global| name(global.name)).collect(),
            aliases: module.aliases.values().map(|alias| name(alias.name)).collect(),
            functions: module.functions.values().map(|function| name(function.name)).collect(),
        }
    }
}

#[derive(Default)]
pub(super) struct LocalNames {
    /// The name of each instruction, which is empty if it has no result.
    pub insts: SecondaryMap<Inst, String>,
    pub blocks: SecondaryMap<Block, String>,
}

impl LocalNames {
    pub fn new(module: &Module, body: &Body, notes: &Notes) -> Self {
        let (mut names, mut namer) = (Self::default(), Namer::default());
        let wanted = |inst| &module.symbols[notes.name(body.origin(inst))];
        for param in body.params() {
            names.insts[param] = namer.name(wanted(param));
        }
        for block in body.blocks() {
            names.blocks[block] = namer.name(&module.symbols[body.block_name(block)]);
            for inst in body.block_insts(block).filter(|&inst| body[inst].ty != Type::VOID) {
                names.insts[inst] = namer.name(wanted(inst));
            }
        }
        names
    }
}
