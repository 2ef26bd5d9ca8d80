//! A compiled module.

use crate::diagnostic::Diagnostic;
use crate::names::SpirvVersion;
use crate::timing::Timing;

/// A SPIR-V module, and the warnings that came with it.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) module: llspv_spirv::Module,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) timings: Vec<Timing>,
}

impl Output {
    /// The module as drivers take it.
    pub fn words(&self) -> &[u32] {
        &self.module.words
    }

    /// The module as a `.spv` file holds it: little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words().iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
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
