//! The releases of LLVM, and the choice of one for a module.

use llspv_ir::print::Dialect;
use llspv_ir::{Fault, Module, Result};

/// A major release of LLVM, from [`Release::OLDEST`] to [`Release::NEWEST`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Release(pub u32);

impl Release {
    pub const OLDEST: Self = Self(15);
    pub const NEWEST: Self = Self(23);

    /// The first release in which clang gives images and their kin target types.
    pub(super) const TARGET_TYPES: Self = Self(17);

    pub(super) fn dialect(self, module: &Module) -> Dialect {
        Dialect {
            has_memory: self.0 >= 16,
            has_captures: self.0 >= 21,
            has_denormal_fpenv: self.0 >= 23,
            has_debug_calls: self.0 < 19,
            has_block_scope: module.symbols[module.triple].starts_with(b"nvptx"),
        }
    }

    /// Makes the error for a construct that no release after `last` has.
    pub(super) fn too_new(self, construct: &str, last: u32) -> Fault {
        Fault::unsupported(format!("{construct} needs LLVM {last} or earlier, not {}", self.0))
    }
}

/// The release to write for. If the caller named none, it rises to what the module needs.
pub(super) struct Choice {
    pub release: Release,
    is_open: bool,
}

impl Choice {
    pub fn new(release: Option<Release>) -> Result<Self> {
        let (oldest, newest) = (Release::OLDEST, Release::NEWEST);
        match release {
            Some(release) if release < oldest || release > newest => Err(Fault::unsupported(
                format!("llspv writes for LLVM {} to {}, not {}", oldest.0, newest.0, release.0),
            )),
            _ => Ok(Self { release: release.unwrap_or(oldest), is_open: release.is_none() }),
        }
    }

    /// Notes a construct that no release before `first` can express.
    #[inline]
    pub fn require(&mut self, first: u32, construct: impl FnOnce() -> String) -> Result<()> {
        self.prefer(Release(first));
        if self.release.0 >= first {
            return Ok(());
        }
        let (construct, chosen) = (construct(), self.release.0);
        Err(Fault::unsupported(format!("{construct} needs LLVM {first} or later, not {chosen}")))
    }

    /// Notes a construct that earlier releases than `first` can express only with a loss.
    #[inline]
    pub fn prefer(&mut self, first: Release) {
        if self.is_open {
            self.release = self.release.max(first);
        }
    }
}

/// Makes the error for something that llspv's verifier accepts, and LLVM's does not.
#[cold]
pub(super) fn refused(construct: impl std::fmt::Display) -> Fault {
    Fault::unsupported(format!("LLVM does not allow {construct}"))
}
