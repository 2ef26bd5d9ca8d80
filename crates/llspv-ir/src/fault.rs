//! Faults: the form that errors and warnings have inside the compiler.
//!
//! A fault names its [`Site`] by entity references, which is cheap. Names, source lines and quoted
//! IR are looked up only when a diagnostic is made from it.

use std::ops::{Deref, DerefMut};

use crate::Site;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// An error or a warning. It dereferences to its [`FaultData`], which is boxed so that a `Result`
/// is small enough to be returned in registers.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Fault(Box<FaultData>);

#[derive(Debug)]
pub struct FaultData {
    pub kind: FaultKind,
    /// One line that starts in lower case and does not repeat the site. Names from the input
    /// are escaped.
    pub message: String,
    /// Further lines, such as the candidates that were considered or advice on what to do.
    pub notes: Vec<String>,
    pub site: Site,
    /// The offset in bytes into the input, if the fault was found while reading the text form.
    pub offset: Option<usize>,
    /// The index of the module that the site and the offset are in, if the fault was found while
    /// linking several. Otherwise the site is in the module that is being compiled.
    pub unit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FaultKind {
    /// The input is not well-formed LLVM IR or SPIR-V.
    Invalid,
    /// The input is well formed, but cannot be translated faithfully.
    Unsupported,
    /// The input is larger than llspv or the target allows.
    Limit,
    /// A bug in llspv.
    Internal,
}

impl Fault {
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(FaultData {
            kind,
            message,
            notes: Vec::new(),
            site: Site::Module,
            offset: None,
            unit: None,
        }))
    }

    #[cold]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Invalid, message)
    }

    #[cold]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Unsupported, message)
    }

    #[cold]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Limit, message)
    }

    /// Sets the site unless the fault has one. As a fault is passed up, the first and most precise
    /// site therefore stays.
    pub fn at(mut self, site: Site) -> Self {
        if self.site == Site::Module {
            self.site = site;
        }
        self
    }

    pub fn in_unit(mut self, unit: usize) -> Self {
        self.unit = Some(unit);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl Deref for Fault {
    type Target = FaultData;

    fn deref(&self) -> &FaultData {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut FaultData {
        &mut self.0
    }
}
