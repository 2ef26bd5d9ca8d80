//! The errors and warnings that the caller sees.
//!
//! A stage reports a [`Fault`], which has only a [`Site`]. To turn that into a name, an instruction
//! and a line, the input is read a second time. So a compilation with nothing to report pays
//! nothing for good messages.

use std::fmt;

use llspv_ir::{Fault, FaultKind, Location, Module, Site, print};

use crate::source::input;

/// The most warnings that are given a location. Each costs another reading of the input.
const MOST_LOCATED: usize = 20;

/// The reason why a module was not compiled. It prints as its [`Diagnostic`] does.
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
    /// The input is well-formed, but uses something that cannot be translated faithfully within
    /// what the [`Options`](crate::Options) allow.
    Unsupported,
    /// The input exceeds a size limit of llspv or of SPIR-V.
    Limit,
    /// llspv has a bug.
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

    /// Returns the kind of failure, which tells bad input from a bug in llspv.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns what is wrong, and where.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

/// An error or a warning about the input: a message, its location if that is known, and any notes.
///
/// `Display` prints all of it, and the methods give the parts. Names from the input are escaped.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    message: String,
    notes: Vec<String>,
    position: Option<Position>,
    symbol: Option<String>,
    instruction: Option<String>,
    source_line: Option<String>,
}

/// A position in IR text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Position {
    /// The number of bytes from the start of the input.
    pub offset: usize,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in bytes, counted from 1.
    pub column: usize,
}

impl Diagnostic {
    /// Converts the warnings of a compilation. Only the first [`MOST_LOCATED`] get a location.
    pub(crate) fn all(faults: Vec<Fault>, input: &[u8]) -> Vec<Self> {
        let locate =
            |(index, fault)| Self::new(fault, Some(input).filter(|_| index < MOST_LOCATED));
        faults.into_iter().enumerate().map(locate).collect()
    }

    /// Converts a fault, and finds its location if `input` is given.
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

    /// Returns a diagnostic with no message, which only says where `site` is.
    pub(crate) fn at(module: &Module, site: Site) -> Self {
        let mut diagnostic = Self::default();
        diagnostic.describe(module, site);
        diagnostic
    }

    /// Fills in the symbol, the instruction and the source line of `site`. Does nothing for a
    /// function or a variable that a pass has added, since the input does not have it.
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

    /// Returns one line that says what is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns further remarks, such as an option that would help.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Returns the position of the problem, if the input is text and the position is known.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// Returns the function or variable that has the problem, such as `@saxpy`.
    pub fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref()
    }

    /// Returns the instruction that has the problem, as LLVM would print it.
    pub fn instruction(&self) -> Option<&str> {
        self.instruction.as_deref()
    }

    /// Returns the location in the source program, such as `saxpy.cl:3:9`, if the input's debug
    /// information gives one.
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
        let parts =
            [("in", self.symbol()), ("at", self.instruction()), ("from", self.source_line())];
        let parts = parts.into_iter().filter_map(|(word, text)| Some((word, text?)));
        parts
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
