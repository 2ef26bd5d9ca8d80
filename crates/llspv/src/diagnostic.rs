//! The errors and warnings that the caller sees.
//!
//! A stage reports a [`Fault`], which has only a [`Site`]. To turn that into a name, an instruction
//! and a line of a file, the input is read and linked a second time. So a compilation with nothing
//! to report pays nothing for good messages.

use std::cell::OnceCell;
use std::fmt;

use llspv_ir::{Fault, FaultKind, Location, Module, Site, print};
use llspv_llvm::link::{Linked, Source};

use crate::lift::is_spirv;
use crate::options::Options;
use crate::source::input;

/// The most warnings that are given a position and an instruction. Finding each takes time in
/// proportion to the input.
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
    /// The input is not well-formed LLVM IR or SPIR-V.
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
    pub(crate) fn new(fault: Fault, input: &[u8], options: &Options) -> Self {
        let kind = match fault.kind {
            FaultKind::Invalid => ErrorKind::InvalidInput,
            FaultKind::Unsupported => ErrorKind::Unsupported,
            FaultKind::Limit => ErrorKind::Limit,
            FaultKind::Internal => ErrorKind::Internal,
        };
        Self { kind, diagnostic: Box::new(Locator::new(input, options).locate(fault, true)) }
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
    file: Option<String>,
    position: Option<Position>,
    symbol: Option<String>,
    instruction: Option<String>,
    source_line: Option<String>,
}

/// A position in IR text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Position {
    /// The number of bytes from the start of the text.
    pub offset: usize,
    /// The line, counted from 1.
    pub line: usize,
    /// The column in bytes, counted from 1.
    pub column: usize,
}

/// Finds where the faults of one compilation are.
struct Locator<'a> {
    options: &'a Options,
    sources: Vec<Source<'a>>,
    /// The module that was compiled, as it was before the passes. It is read on first use.
    linked: OnceCell<Option<Linked>>,
    /// Each source by itself, for the faults that were found before linking.
    alone: Vec<OnceCell<Option<Linked>>>,
}

impl<'a> Locator<'a> {
    fn new(input: &'a [u8], options: &'a Options) -> Self {
        let sources = options.sources(input);
        let alone = sources.iter().map(|_| OnceCell::new()).collect();
        Self { options, sources, linked: OnceCell::new(), alone }
    }

    fn read(&self, sources: &[Source]) -> Option<Linked> {
        input::read(sources, self.options, 1, &mut Vec::new()).ok()
    }

    /// Converts a fault. Unless `is_detailed` is true, only its file and its function are looked
    /// up.
    fn locate(&self, mut fault: Fault, is_detailed: bool) -> Diagnostic {
        if let (Site::Inst(func, _), false) = (fault.site, is_detailed) {
            fault.site = Site::Function(func);
        }
        let (message, notes) =
            (std::mem::take(&mut fault.message), std::mem::take(&mut fault.notes));
        let mut diagnostic = Diagnostic { message, notes, ..Diagnostic::default() };
        let (index, site) = self.origin(&fault, &mut diagnostic).unwrap_or((0, Site::Module));
        let Source { name, bytes, .. } = self.sources[index];
        let is_text = !llspv_llvm::is_bitcode(bytes) && !is_spirv(bytes);
        let is_in_text = site != Site::Module && is_detailed && is_text;
        let offset =
            fault.offset.or_else(|| is_in_text.then(|| llspv_llvm::locate(bytes, site))?);
        diagnostic.position = offset.map(|offset| Position::of(bytes, offset));
        diagnostic.file = self.options.names_source(index).then(|| name.to_owned());
        diagnostic
    }

    /// Describes the site of a fault in `diagnostic`. Returns the index of the source that the site
    /// came from, and the site there.
    fn origin(&self, fault: &Fault, diagnostic: &mut Diagnostic) -> Option<(usize, Site)> {
        if fault.site == Site::Module {
            return fault.unit.map(|index| (index, Site::Module));
        }
        if let Some(index) = fault.unit {
            if let Some(alone) =
                self.alone[index].get_or_init(|| self.read(&self.sources[index..=index]))
            {
                diagnostic.describe(&alone.module, fault.site);
            }
            return Some((index, fault.site));
        }
        let linked = self.linked.get_or_init(|| self.read(&self.sources)).as_ref()?;
        diagnostic.describe(&linked.module, fault.site);
        linked.origins.find(fault.site)
    }
}

impl Diagnostic {
    /// Converts the warnings of a compilation. Only the first [`MOST_LOCATED`] get a position.
    pub(crate) fn all(faults: Vec<Fault>, input: &[u8], options: &Options) -> Vec<Self> {
        if faults.is_empty() {
            return Vec::new();
        }
        let locator = Locator::new(input, options);
        let locate = |(index, fault)| locator.locate(fault, index < MOST_LOCATED);
        faults.into_iter().enumerate().map(locate).collect()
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
        let Location { file, line, column, .. } = location;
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

    /// Returns the name of the module that has the problem, as it was given to
    /// [`Options::library`], [`Options::link`] or [`Options::input_name`]. It is `None` for an
    /// input that has no name.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Returns the position of the problem, if its module is text and the position is known.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// Returns the function or variable that has the problem, such as `@saxpy`.
    pub fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref()
    }

    /// Returns the instruction that has the problem, as LLVM would print it. For a SPIR-V input it
    /// is the instruction that llspv made of it.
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
        match (&self.file, self.position) {
            (Some(file), Some(at)) => write!(f, "{file}:{}:{}: ", at.line, at.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(at)) => write!(f, "{}:{}: ", at.line, at.column)?,
            (None, None) => {}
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
