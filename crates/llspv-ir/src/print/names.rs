//! Distinct, well-spelled names for values, blocks and structs.

use std::fmt::{self, Display, Write};

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::{Alias, Block, Body, Func, Global, Inst, Module, Notes, Symbol, Type};

/// Bytes as a string literal.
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

/// Whether a name can have this byte at this place without quotes.
pub(super) fn is_plain(index: usize, byte: u8) -> bool {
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
    /// `wanted`, with a suffix if it is taken; the next number if it is empty.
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
        if name.iter().enumerate().all(|(index, &byte)| is_plain(index, byte)) {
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
    /// Numbers go in the order in which the module is printed.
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
    /// Empty for an instruction with no result.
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
