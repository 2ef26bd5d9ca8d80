//! The errors of the builder, and the limits of SPIR-V that it checks.

use std::fmt;

use crate::{Capability, Enumerant, Environment, Extension, Version};

/// The part of the input that is being translated, in an encoding that the caller chooses. The
/// builder only hands it back, in errors and requirements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag(pub u64);

/// What a requirement or an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Enumerant(Enumerant),
    /// An integer type of this width.
    Int(u32),
    /// A floating-point type of this width.
    Float(u32),
    /// A vector type of this length.
    Vector(u32),
    Other(&'static str),
}

impl<T: Into<Enumerant>> From<T> for Subject {
    fn from(enumerant: T) -> Self {
        Self::Enumerant(enumerant.into())
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enumerant(enumerant) => enumerant.fmt(f),
            Self::Int(width) => write!(f, "an integer of {width} bits"),
            Self::Float(width) => write!(f, "a float of {width} bits"),
            Self::Vector(length) => write!(f, "a vector of {length} components"),
            Self::Other(text) => f.write_str(text),
        }
    }
}

/// One of the specification's universal limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub maximum: u32,
    /// What is counted, in the plural.
    pub unit: &'static str,
}

impl Limit {
    /// The specification limits the id bound, which is one more than this.
    pub const IDS: Self = Self { maximum: 4_194_302, unit: "ids" };
    pub const INSTRUCTION_WORDS: Self = Self { maximum: 65_535, unit: "words in an instruction" };
    pub const STRING_LENGTH: Self = Self { maximum: 65_535, unit: "characters in a string" };
    pub const STRUCT_MEMBERS: Self = Self { maximum: 16_383, unit: "struct members" };
    pub const STRUCT_NESTING: Self = Self { maximum: 255, unit: "levels of nested structs" };
    pub const PARAMETERS: Self = Self { maximum: 255, unit: "function parameters" };
    pub const INDICES: Self = Self { maximum: 255, unit: "indices" };
    pub const GLOBAL_VARIABLES: Self = Self { maximum: 65_535, unit: "global variables" };
    pub const LOCAL_VARIABLES: Self = Self { maximum: 524_287, unit: "local variables" };
    /// The builder cannot check this one, because it does not know the width of a selector.
    pub const SWITCH_CASES: Self = Self { maximum: 16_383, unit: "switch cases" };
}

/// What is wrong with an error's [`Subject`]. Each message continues a sentence that starts with
/// the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The subject needs an extension that the target does not allow. `or_version` is the version
    /// that has it without one, if any does, which the target does not allow either.
    #[error("needs {}the extension {extension}", or_version.map(|v| format!("SPIR-V {v} or ")).unwrap_or_default())]
    NeedsExtension { extension: Extension, or_version: Option<Version> },
    #[error("needs SPIR-V {0}")]
    NeedsVersion(Version),
    #[error("needs SPIR-V {}, which {} does not accept", .0, .1.name)]
    VersionRefused(Version, &'static Environment),
    #[error("needs the capability {}, which {} does not have", .0, .1.name)]
    CapabilityRefused(Capability, &'static Environment),
    #[error("does not exist after SPIR-V {0}")]
    RemovedAfter(Version),
    #[error("exceeds SPIR-V's limit of {} {}", .0.maximum, .0.unit)]
    Limit(Limit),
    #[error("has a string that holds a NUL or is not UTF-8")]
    InvalidString,
    #[error("does not exist in SPIR-V")]
    Unknown,
    /// The builder was called in an order that gives no module, which is a bug in its caller.
    #[error("is missing or out of place")]
    Misuse,
}

/// The first error that a [`Builder`](crate::Builder) met, which it returns when it is finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{subject} {kind}")]
pub struct Error {
    pub kind: ErrorKind,
    pub subject: Subject,
    pub tag: Tag,
}
