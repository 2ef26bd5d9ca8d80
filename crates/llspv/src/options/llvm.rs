//! The options for reading SPIR-V and for writing LLVM IR.

use std::fmt;
use std::str::FromStr;

use llspv_llvm::Release;

use super::Options;
use crate::names::UnknownName;
use crate::specialization::SpecValue;

impl Options {
    /// Writes LLVM IR for this release, with only the instructions, attributes and types that it
    /// has. A module that the release cannot express fails.
    ///
    /// The default is the oldest release that can express the module, since every later one reads
    /// that too. It has no effect on SPIR-V and PTX.
    pub fn llvm_version(mut self, version: LlvmVersion) -> Self {
        self.llvm_version = Some(version);
        self
    }

    /// Whether lifted images and their kin become pointers, as they do when the `llvm-spirv` of the
    /// named release writes a convention of OpenCL C.
    pub(crate) fn passes_handles_as_pointers(&self) -> bool {
        use BuiltinConvention::{OpenCl1_2, OpenCl2_0};
        self.llvm_version.is_some() && matches!(self.builtin_convention, OpenCl1_2 | OpenCl2_0)
    }

    /// Sets how the builtins of a SPIR-V module are spelled when it is written as LLVM IR. The
    /// default is [`BuiltinConvention::OpenCl1_2`], as for `llvm-spirv`.
    pub fn builtin_convention(mut self, convention: BuiltinConvention) -> Self {
        self.builtin_convention = convention;
        self
    }

    /// Gives a value to the specialization constants of a SPIR-V input that have the `SpecId` `id`,
    /// which become ordinary constants. A later call for the same `id` overrides an earlier one.
    ///
    /// As in OpenCL, only the size of the value must match the constant's type, and a `bool` takes
    /// one byte. A wrong size or an unknown `id` is reported when the module is read.
    ///
    /// The constants that are not set get their defaults in LLVM IR and PTX, and stay
    /// specialization constants in SPIR-V.
    pub fn spec_constant(mut self, id: u32, value: impl Into<SpecValue>) -> Self {
        self.spec_constants.push((id, value.into()));
        self
    }

    /// Returns whether any option could make a module of SPIR-V other than it is, such as a highest
    /// version, a library or [`strip`](Self::strip).
    ///
    /// If none could, [`report`](crate::report()) describes a SPIR-V input without compiling it.
    pub fn changes_spirv(&self) -> bool {
        self.for_spirv_only().chain(self.for_compiling_only()).next().is_some()
            || self.forbidden_extensions != Default::default()
            || self.contraction != Default::default()
            || self.strip
            || self.debug_info.is_some()
            || self.debug_info_version.is_some()
            || !self.spec_constants.is_empty()
            || !self.linked.is_empty()
            || !self.libraries.is_empty()
    }

    /// Describes each option that has been set, and that writing LLVM IR cannot honour.
    pub(crate) fn for_compiling_only(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            (self.triple.is_some(), "the triple"),
            (self.cpu.is_some(), "the GPU"),
            (!self.features.is_empty(), "the list of features"),
            (self.environment.is_some(), "the target environment"),
            (self.vulkan_host != Default::default(), "the description of a Vulkan host"),
            (self.widest_scope != Default::default(), "the widest scope"),
            (!self.avoided_capabilities.is_empty(), "the list of capabilities to avoid"),
        ];
        options.into_iter().filter(|option| option.0).map(|option| option.1)
    }
}

/// A major release of LLVM that llspv can write IR for. It parses from and prints as `19`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct LlvmVersion(pub(crate) Release);

impl LlvmVersion {
    /// The oldest release that llspv writes for.
    pub const OLDEST: Self = Self(Release::OLDEST);
    /// The newest release that llspv writes for. Later releases of LLVM read its bitcode too.
    pub const NEWEST: Self = Self(Release::NEWEST);

    /// Returns the release with this major number, if llspv writes for it.
    pub fn new(major: u32) -> Option<Self> {
        Some(Self(Release(major))).filter(|it| (Self::OLDEST..=Self::NEWEST).contains(it))
    }

    /// Returns the release's major number.
    pub fn major(self) -> u32 {
        self.0.0
    }
}

impl FromStr for LlvmVersion {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let version = text.parse().ok().and_then(Self::new);
        version.ok_or_else(|| UnknownName::new("release of LLVM (15 to 23)", text))
    }
}

impl fmt::Display for LlvmVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.major().fmt(f)
    }
}

/// How LLVM IR spells the instructions and variables of SPIR-V that LLVM itself lacks.
///
/// It parses from `CL1.2`, `CL2.0`, `SPV-IR` and `SPV-IR-global`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum BuiltinConvention {
    /// Calls of OpenCL C 1.2's builtins, such as `atomic_add`, mangled as clang mangles them.
    #[default]
    OpenCl1_2,
    /// Calls of OpenCL C 2.0's builtins, such as `atomic_fetch_add_explicit`.
    OpenCl2_0,
    /// Calls of functions that are named after SPIR-V's instructions and builtin variables, such as
    /// `__spirv_AtomicIAdd` and `__spirv_BuiltInGlobalInvocationId`.
    SpirvFunctions,
    /// The same, but a builtin variable is a global variable.
    SpirvVariables,
}

impl FromStr for BuiltinConvention {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "CL1.2" => Ok(Self::OpenCl1_2),
            "CL2.0" => Ok(Self::OpenCl2_0),
            "SPV-IR" => Ok(Self::SpirvFunctions),
            "SPV-IR-global" => Ok(Self::SpirvVariables),
            _ => Err(UnknownName::new("convention (CL1.2, CL2.0, SPV-IR or SPV-IR-global)", name)),
        }
    }
}
