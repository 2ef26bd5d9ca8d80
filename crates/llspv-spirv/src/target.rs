//! The bounds on what a module may use: versions, extensions and capabilities.

use std::fmt;

use crate::{Capability, Extension, Version};

/// A set of extensions, with one bit for each. It is empty by default.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ExtensionSet([u64; 4]);

impl ExtensionSet {
    pub const EMPTY: Self = Self([0; 4]);

    pub fn all() -> Self {
        Extension::all().collect()
    }

    pub fn insert(&mut self, extension: Extension) {
        self.0[extension.0 as usize / 64] |= 1 << (extension.0 % 64);
    }

    pub fn remove(&mut self, extension: Extension) {
        self.0[extension.0 as usize / 64] &= !(1 << (extension.0 % 64));
    }

    #[inline]
    pub fn contains(&self, extension: Extension) -> bool {
        self.0
            .get(extension.0 as usize / 64)
            .is_some_and(|word| word >> (extension.0 % 64) & 1 != 0)
    }

    /// Returns the members, in the order of their names.
    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::all().filter(move |&extension| self.contains(extension))
    }
}

impl FromIterator<Extension> for ExtensionSet {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        let mut set = Self::EMPTY;
        extensions.into_iter().for_each(|extension| set.insert(extension));
        set
    }
}

impl fmt::Debug for ExtensionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// What one release of OpenCL or Vulkan accepts.
#[derive(Debug, PartialEq, Eq)]
pub struct Environment {
    /// The name for messages, such as `OpenCL 1.2`.
    pub name: &'static str,
    pub max_version: Version,
    /// The capabilities that it has, in groups that releases can share. Those that come with an
    /// extension of SPIR-V need not be listed.
    pub capabilities: &'static [&'static [Capability]],
}

/// The bounds within which a module must stay. The default allows any version and no extension.
#[derive(Clone, Debug)]
pub struct Target {
    /// The version that the module has even if it needs less.
    pub min_version: Version,
    pub max_version: Version,
    /// How far a hint may raise the version. A hint that needs more than both this and
    /// `min_version` is left out, unless an allowed extension carries it.
    pub hint_version: Version,
    /// The extensions that the module may use.
    pub extensions: ExtensionSet,
    /// The capabilities that are declared only where nothing else will do, and never for a hint.
    pub avoided_capabilities: Vec<Capability>,
    /// The environment to hold the module to, if any. `max_version` must not exceed its limit.
    pub environment: Option<&'static Environment>,
    /// The word of the header that names the tool which wrote the module, or else zero.
    pub generator: u32,
}

impl Target {
    /// Returns the highest version that the triple or the user named. The module may have that
    /// version without needing it.
    pub fn named_version(&self) -> Version {
        self.min_version.max(self.hint_version)
    }
}

impl Default for Target {
    fn default() -> Self {
        Self {
            min_version: Version::V1_0,
            max_version: Version::LATEST,
            hint_version: Version::V1_0,
            extensions: ExtensionSet::EMPTY,
            avoided_capabilities: Vec::new(),
            environment: None,
            generator: 0,
        }
    }
}
