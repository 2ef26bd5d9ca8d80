//! What the caller can choose.

use std::fmt;
use std::str::FromStr;

use llspv_spirv::{Extension, ExtensionSet, Version};

/// How to compile. By default the output uses no extension, and has the lowest version of SPIR-V
/// that it needs.
///
/// ```
/// use llspv::{Options, SpirvVersion};
///
/// let options = Options::new()
///     .max_version(SpirvVersion::V1_2)
///     .extension("SPV_KHR_no_integer_wrap_decoration".parse()?, true)
///     .strip(true);
/// # Ok::<(), llspv::UnknownName>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) max_version: Option<SpirvVersion>,
    pub(crate) extensions: ExtensionSet,
    pub(crate) strip: bool,
    intrinsic_prefixes: Vec<String>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The highest version that the output may have. Optional hints may then raise it that far.
    pub fn max_version(mut self, version: SpirvVersion) -> Self {
        self.max_version = Some(version);
        self
    }

    /// Allows or forbids an extension. The output declares only those that it uses.
    pub fn extension(mut self, extension: SpirvExtension, allowed: bool) -> Self {
        if allowed {
            self.extensions.insert(extension.0);
        } else {
            self.extensions.remove(extension.0);
        }
        self
    }

    /// Allows or forbids every extension.
    pub fn all_extensions(mut self, allowed: bool) -> Self {
        self.extensions = if allowed { ExtensionSet::all() } else { ExtensionSet::EMPTY };
        self
    }

    /// Leaves out names and source lines.
    pub fn strip(mut self, strip: bool) -> Self {
        self.strip = strip;
        self
    }

    /// Makes imports of the unknown intrinsics whose names start with `prefix`, which are otherwise
    /// errors. The empty prefix allows them all.
    pub fn allow_unknown_intrinsics(mut self, prefix: impl Into<String>) -> Self {
        self.intrinsic_prefixes.push(prefix.into());
        self
    }

    pub(crate) fn imports_intrinsic(&self, name: &[u8]) -> bool {
        self.intrinsic_prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
    }
}

/// A release of SPIR-V. It parses from and prints as `1.4`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct SpirvVersion(pub(crate) Version);

#[allow(missing_docs, reason = "the names say it all")]
impl SpirvVersion {
    pub const V1_0: Self = Self(Version::V1_0);
    pub const V1_1: Self = Self(Version::V1_1);
    pub const V1_2: Self = Self(Version::V1_2);
    pub const V1_3: Self = Self(Version::V1_3);
    pub const V1_4: Self = Self(Version::V1_4);
    pub const V1_5: Self = Self(Version::V1_5);
    pub const V1_6: Self = Self(Version::V1_6);
}

impl FromStr for SpirvVersion {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let version =
            text.strip_prefix("1.").and_then(|minor| Version::from_minor(minor.parse().ok()?));
        version.map(Self).ok_or_else(|| UnknownName { what: "version", name: text.to_owned() })
    }
}

impl fmt::Display for SpirvVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An extension of SPIR-V. It parses from and prints as its name, such as `SPV_KHR_linkonce_odr`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SpirvExtension(Extension);

impl FromStr for SpirvExtension {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        Extension::from_name(name)
            .map(Self)
            .ok_or_else(|| UnknownName { what: "extension", name: name.to_owned() })
    }
}

impl fmt::Display for SpirvExtension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A version or an extension that llspv has not heard of.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{}` is no known {what} of SPIR-V", name.escape_debug())]
pub struct UnknownName {
    what: &'static str,
    name: String,
}
