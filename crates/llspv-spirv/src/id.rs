//! Result ids.

use std::num::NonZeroU32;

/// A result id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub NonZeroU32);

impl Id {
    /// Holds the place of an operand that [`Builder::patch`](crate::Builder::patch) fills in later.
    pub const PLACEHOLDER: Self = Self(NonZeroU32::MAX);

    /// The id that a word stands for; zero is none.
    #[inline]
    pub fn new(word: u32) -> Option<Self> {
        NonZeroU32::new(word).map(Self)
    }

    #[inline]
    pub fn get(self) -> u32 {
        self.0.get()
    }

    /// The id at `index` in the run that starts with this one.
    #[inline]
    pub fn offset(self, index: u32) -> Self {
        Self(self.0.saturating_add(index))
    }
}
