//! Why a stage gave up. The command's diagnostics are made from this, away from the hot paths.

use std::ops::{Deref, DerefMut};

use crate::Site;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// Boxed, so that a `Result` stays in registers.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Fault(Box<FaultData>);

#[derive(Debug)]
pub struct FaultData {
    pub kind: FaultKind,
    /// One line that starts in lower case and does not repeat the site. Names from the input
    /// are escaped.
    pub message: String,
    /// Further lines: candidates, or what to do about it.
    pub notes: Vec<String>,
    pub site: Site,
    /// For a fault in reading text, where it is, in bytes.
    pub offset: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FaultKind {
    /// The input is not well-formed LLVM IR.
    Invalid,
    /// It is, but it cannot be translated faithfully.
    Unsupported,
    /// It is larger than llspv or SPIR-V allows.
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

    /// Says where the fault is, unless an inner caller already has.
    pub fn at(mut self, site: Site) -> Self {
        if self.site == Site::Module {
            self.site = site;
        }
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
