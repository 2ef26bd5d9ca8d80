//! The result of a compilation, in the forms that callers need.

use std::sync::OnceLock;

use crate::diagnostic::Diagnostic;
use crate::names::SpirvVersion;
use crate::timing::Timing;

/// A SPIR-V module, and the warnings that came with it.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) module: llspv_spirv::Module,
    /// The module's parts joined together, which is done only if `words` is called.
    joined: OnceLock<Vec<u32>>,
    pub(crate) warnings: Vec<Diagnostic>,
    timings: Vec<Timing>,
}

impl Output {
    pub(crate) fn new(
        module: llspv_spirv::Module,
        warnings: Vec<Diagnostic>,
        timings: Vec<Timing>,
    ) -> Self {
        Self { module, joined: OnceLock::new(), warnings, timings }
    }

    /// Returns the module as 32-bit words, which is how drivers take it.
    pub fn words(&self) -> &[u32] {
        self.joined.get_or_init(|| self.module.parts.concat())
    }

    /// Returns the same words as [`words`](Self::words) in several slices, which saves copying them
    /// into one for a file or a hash. Where the slices are cut may change between releases.
    pub fn parts(&self) -> impl Iterator<Item = &[u32]> {
        self.module.parts.iter().map(Vec::as_slice)
    }

    /// Returns the module as little-endian bytes, which is how a `.spv` file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = Vec::with_capacity(self.parts().map(<[u32]>::len).sum());
        self.parts().for_each(|part| words.extend(part.iter().map(|word| word.to_le_bytes())));
        words.into_flattened()
    }

    /// Returns the module as text that `spirv-as` assembles.
    pub fn to_assembly(&self) -> String {
        llspv_spirv::disassemble(self.words())
            .expect("the builder writes only what the grammar describes")
    }

    /// Returns the version of SPIR-V in the module's header.
    pub fn version(&self) -> SpirvVersion {
        SpirvVersion(self.module.version)
    }

    /// Returns the problems in the input that did not stop it from compiling.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Returns the time that each stage and pass took, in order. It is empty unless
    /// [`Options::timings`](crate::Options::timings) was set.
    pub fn timings(&self) -> &[Timing] {
        &self.timings
    }
}
