//! What a module may use.

use std::fmt;

use crate::{Capability, Extension, Version};

/// A set of extensions; empty by default.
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

    /// The members, in the order of their names.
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

/// What one release of a client API accepts.
#[derive(Debug, PartialEq, Eq)]
pub struct Environment {
    /// Such as `OpenCL 1.2`.
    pub name: &'static str,
    pub max_version: Version,
    /// In groups. Those that come with an extension need not be listed.
    pub capabilities: &'static [&'static [Capability]],
}

/// The bounds within which a module must stay. By default: any version, no extension.
#[derive(Clone, Debug)]
pub struct Target {
    pub min_version: Version,
    pub max_version: Version,
    /// How far an optional hint may raise the version.
    pub hint_version: Version,
    pub extensions: ExtensionSet,
    /// Declared only where nothing else will do, and never for the sake of a hint.
    pub avoided_capabilities: Vec<Capability>,
    /// `max_version` must not exceed the environment's.
    pub environment: Option<&'static Environment>,
}

impl Target {
    /// The version that the triple or the user asked for, which the module may have without needing it.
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
        }
    }
}
