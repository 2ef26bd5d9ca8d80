//! The ids by which SPIR-V's instructions refer to each other's results.

use std::num::NonZeroU32;

/// The id of a result, which is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub NonZeroU32);

impl Id {
    /// A stand-in for an operand that [`Builder::patch`](crate::Builder::patch) fills in later.
    pub const PLACEHOLDER: Self = Self(NonZeroU32::MAX);

    /// Returns the id that a word stands for, or `None` for 0.
    #[inline]
    pub fn new(word: u32) -> Option<Self> {
        NonZeroU32::new(word).map(Self)
    }

    #[inline]
    pub fn get(self) -> u32 {
        self.0.get()
    }

    /// Returns the id that is `index` after this one, in a run of consecutive ids.
    #[inline]
    pub fn offset(self, index: u32) -> Self {
        Self(self.0.saturating_add(index))
    }
}
