//! A compiled module.

use std::sync::OnceLock;

use crate::diagnostic::Diagnostic;
use crate::names::SpirvVersion;
use crate::timing::Timing;

/// A SPIR-V module, and the warnings that came with it.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) module: llspv_spirv::Module,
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

    /// The module as drivers take it.
    pub fn words(&self) -> &[u32] {
        self.joined.get_or_init(|| self.module.parts.concat())
    }

    /// The same words in several runs, which saves joining them for a file or a hash. Where one
    /// run ends and the next starts may change between releases.
    pub fn parts(&self) -> impl Iterator<Item = &[u32]> {
        self.module.parts.iter().map(Vec::as_slice)
    }

    /// The module as a `.spv` file holds it: little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = Vec::with_capacity(self.parts().map(<[u32]>::len).sum());
        self.parts().for_each(|part| words.extend(part.iter().map(|word| word.to_le_bytes())));
        words.into_flattened()
    }

    /// The module as text that `spirv-as` assembles.
    pub fn to_assembly(&self) -> String {
        llspv_spirv::disassemble(self.words())
            .expect("the builder writes only what the grammar describes")
    }

    /// The version of SPIR-V that the module has.
    pub fn version(&self) -> SpirvVersion {
        SpirvVersion(self.module.version)
    }

    /// What looked wrong in the input, but did not stop it from compiling.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The stages in order, if [`Options::timings`](crate::Options::timings) asked for them.
    pub fn timings(&self) -> &[Timing] {
        &self.timings
    }
}
