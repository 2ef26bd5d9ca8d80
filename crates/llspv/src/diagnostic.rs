//! Errors and warnings, placed in the input.
//!
//! Stages report only a [`Site`]. To say where that is, the input is read a second time, so that
//! success pays nothing for it.

use std::fmt;

use llspv_ir::{Fault, FaultKind, Location, Module, Site, print};

use crate::source::input;

/// Each warning that is placed costs a reading of the input.
const MOST_PLACED: usize = 20;

/// Why a module was not compiled.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{diagnostic}")]
pub struct Error {
    kind: ErrorKind,
    diagnostic: Box<Diagnostic>,
}

/// The kind of an [`Error`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not well-formed LLVM IR.
    InvalidInput,
    /// It is, but it has something that SPIR-V, within the options, cannot express faithfully.
    Unsupported,
    /// It is larger than llspv or SPIR-V allows.
    Limit,
    /// A bug in llspv.
    Internal,
}

impl Error {
    pub(crate) fn new(fault: Fault, input: &[u8]) -> Self {
        let kind = match fault.kind {
            FaultKind::Invalid => ErrorKind::InvalidInput,
            FaultKind::Unsupported => ErrorKind::Unsupported,
            FaultKind::Limit => ErrorKind::Limit,
            FaultKind::Internal => ErrorKind::Internal,
        };
        Self { kind, diagnostic: Box::new(Diagnostic::new(fault, Some(input))) }
    }

    /// Whose problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What is wrong, and where.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

/// A message about the input. Names from the input are escaped in it. `Display` gives all of it.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    message: String,
    notes: Vec<String>,
    position: Option<Position>,
    symbol: Option<String>,
    instruction: Option<String>,
    source_line: Option<String>,
}

/// A place in IR text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Position {
    /// In bytes, from 0.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// In bytes, from 1.
    pub column: usize,
}

impl Diagnostic {
    pub(crate) fn all(faults: Vec<Fault>, input: &[u8]) -> Vec<Self> {
        let place = |(index, fault)| Self::new(fault, Some(input).filter(|_| index < MOST_PLACED));
        faults.into_iter().enumerate().map(place).collect()
    }

    fn new(mut fault: Fault, input: Option<&[u8]>) -> Self {
        let (message, notes) =
            (std::mem::take(&mut fault.message), std::mem::take(&mut fault.notes));
        let mut diagnostic = Self { message, notes, ..Self::default() };
        let Some(input) = input else { return diagnostic };
        let mut offset = fault.offset;
        if fault.site != Site::Module
            && let Ok(module) = input::read(input, 1)
        {
            diagnostic.describe(&module, fault.site);
            offset = offset.or_else(|| llspv_llvm::locate(input, fault.site));
        }
        diagnostic.position = offset.map(|offset| Position::of(input, offset));
        diagnostic
    }

    /// A diagnostic with no message, which only says where `site` is.
    pub(crate) fn place(module: &Module, site: Site) -> Self {
        let mut diagnostic = Self::default();
        diagnostic.describe(module, site);
        diagnostic
    }

    /// Does nothing for a function or a variable that a pass made up.
    fn describe(&mut self, module: &Module, site: Site) -> Option<()> {
        let (name, location) = match site {
            Site::Module => return None,
            Site::Global(global) => (module.globals.get(global)?.name, Location::default()),
            Site::Alias(alias) => (module.aliases.get(alias)?.name, Location::default()),
            Site::Function(func) => {
                module.functions.get(func).map(|function| (function.name, function.location))?
            }
            Site::Inst(func, inst) => {
                let function = module.functions.get(func)?;
                let is_in_input =
                    function.body.as_ref().is_some_and(|body| body.insts.is_valid(inst));
                self.instruction = is_in_input.then(|| print::instruction(module, func, inst));
                (function.name, function.notes.locations[inst])
            }
        };
        self.symbol = Some(format!("@{}", module.symbols.display(name)));
        let Location { file, line, column } = location;
        let column = if column == 0 { String::new() } else { format!(":{column}") };
        self.source_line =
            (line != 0).then(|| format!("{}:{line}{column}", module.symbols.display(file)));
        Some(())
    }

    /// One line that says what is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Further remarks, such as what would help.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Where it is, if the input is text.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// The function or variable that it is in, such as `@saxpy`.
    pub fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref()
    }

    /// The instruction that it is about, as LLVM would print it.
    pub fn instruction(&self) -> Option<&str> {
        self.instruction.as_deref()
    }

    /// Where debug information says that it comes from, such as `saxpy.cl:3:9`.
    pub fn source_line(&self) -> Option<&str> {
        self.source_line.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { line, column, .. }) = self.position {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(&self.message)?;
        let places =
            [("in", self.symbol()), ("at", self.instruction()), ("from", self.source_line())];
        let places = places.into_iter().filter_map(|(word, text)| Some((word, text?)));
        places
            .chain(self.notes().map(|note| ("note:", note)))
            .try_for_each(|(word, text)| write!(f, "\n  {word} {text}"))
    }
}

impl Position {
    fn of(input: &[u8], offset: usize) -> Self {
        let before = &input[..offset.min(input.len())];
        let lines = || before.split(|&byte| byte == b'\n');
        Self {
            offset: before.len(),
            line: lines().count(),
            column: lines().next_back().map_or(0, <[u8]>::len) + 1,
        }
    }
}
