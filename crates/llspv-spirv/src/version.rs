//! The releases of SPIR-V.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V1_4,
    V1_5,
    V1_6,
}

impl Version {
    pub const LATEST: Self = Self::V1_6;
    pub const ALL: [Self; 7] =
        [Self::V1_0, Self::V1_1, Self::V1_2, Self::V1_3, Self::V1_4, Self::V1_5, Self::V1_6];

    /// Returns version 1.`minor`, if there is one.
    pub fn from_minor(minor: u8) -> Option<Self> {
        Self::ALL.get(usize::from(minor)).copied()
    }

    pub fn minor(self) -> u8 {
        self as u8
    }

    /// Returns the version as a module's header encodes it.
    pub fn word(self) -> u32 {
        1 << 16 | u32::from(self.minor()) << 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor())
    }
}
