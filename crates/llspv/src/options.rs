//! What the caller can choose.

use std::str::FromStr;
use std::thread::available_parallelism;

use llspv_spirv::{Capability, Extension, ExtensionSet};

use crate::environment::Environment;
use crate::names::{SpirvCapability, SpirvExtension, SpirvVersion, UnknownName};

/// How many bytes of input a thread gets at least.
const BITCODE_PER_THREAD: usize = 128 << 10;
const TEXT_PER_THREAD: usize = 512 << 10;
/// Each thread reads into its own copy of the module's tables, which takes time and memory.
const MOST_THREADS: usize = 8;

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
    /// Those of `extensions` that were allowed one by one.
    pub(crate) named_extensions: ExtensionSet,
    pub(crate) environment: Option<Environment>,
    pub(crate) triple: Option<String>,
    pub(crate) avoided_capabilities: Vec<Capability>,
    pub(crate) contraction: Contraction,
    pub(crate) argument_type_strings: bool,
    pub(crate) strip: bool,
    intrinsic_prefixes: Vec<String>,
    threads: Option<usize>,
    pub(crate) timings: bool,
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
        self.named_extensions.insert(extension.0);
        self.extension_group([extension], allowed)
    }

    /// Allows or forbids several extensions without naming any. Two that few drivers get right, and
    /// that llspv can do without, are chosen only if [`extension`](Self::extension) names them:
    /// `SPV_KHR_fma` and `SPV_INTEL_arbitrary_precision_integers`.
    pub fn extension_group(
        mut self,
        group: impl IntoIterator<Item = SpirvExtension>,
        allowed: bool,
    ) -> Self {
        for SpirvExtension(extension) in group {
            if allowed {
                self.extensions.insert(extension);
            } else {
                self.extensions.remove(extension);
                self.named_extensions.remove(extension);
            }
        }
        self
    }

    /// Allows or forbids every extension, as [a group](Self::extension_group).
    pub fn all_extensions(self, allowed: bool) -> Self {
        self.extension_group(SpirvExtension::all(), allowed)
    }

    /// Holds the module to the rules of a client API, its highest version of SPIR-V included.
    pub fn environment(mut self, environment: Environment) -> Self {
        self.environment = Some(environment);
        self
    }

    /// Compiles for a triple such as `spirv64v1.4-unknown-unknown`, in place of the module's own.
    pub fn triple(mut self, triple: impl Into<String>) -> Self {
        self.triple = Some(triple.into());
        self
    }

    /// Declares a capability only where nothing else will do, and never for an optional hint.
    pub fn avoid_capability(mut self, capability: SpirvCapability) -> Self {
        self.avoided_capabilities.push(capability.0);
        self
    }

    /// Where a driver may fuse a multiplication with an addition.
    pub fn contraction(mut self, contraction: Contraction) -> Self {
        self.contraction = contraction;
        self
    }

    /// Records the source types and qualifiers of each kernel's arguments in `OpString`s, in the form
    /// that drivers built on `llvm-spirv` read for `clGetKernelArgInfo`.
    pub fn argument_type_strings(mut self, record: bool) -> Self {
        self.argument_type_strings = record;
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

    /// The most threads that one call may use, the caller's included: 1 by default, and 0 for one on
    /// each processor. Bitcode gets one for each 128 KiB and text for each MiB, up to eight.
    /// The result does not depend on them.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Measures each stage, for [`Output::timings`](crate::Output::timings).
    pub fn timings(mut self, measure: bool) -> Self {
        self.timings = measure;
        self
    }

    pub(crate) fn threads_for(&self, input: &[u8]) -> usize {
        let share =
            if llspv_llvm::is_bitcode(input) { BITCODE_PER_THREAD } else { TEXT_PER_THREAD };
        let useful = (input.len() / share).min(MOST_THREADS);
        match self.threads {
            Some(0) if useful > 1 => available_parallelism().map_or(1, usize::from).min(useful),
            threads => threads.unwrap_or(1).min(useful).max(1),
        }
    }

    pub(crate) fn usable_extensions(&self) -> ExtensionSet {
        let (mut usable, widths) =
            (self.extensions, Extension::SPV_INTEL_arbitrary_precision_integers);
        if !self.named_extensions.contains(widths) {
            usable.remove(widths);
        }
        usable
    }

    pub(crate) fn imports_intrinsic(&self, name: &[u8]) -> bool {
        self.intrinsic_prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
    }
}

/// Where floating-point operations may be fused. It parses from `on`, `off` and `fast`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Contraction {
    /// In the kernels whose IR allows it.
    #[default]
    On,
    /// In no kernel.
    Off,
    /// In every kernel.
    Fast,
}

impl FromStr for Contraction {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "on" => Ok(Self::On),
            "off" => Ok(Self::Off),
            "fast" => Ok(Self::Fast),
            _ => Err(UnknownName::new("mode of contraction (on, off or fast)", name)),
        }
    }
}
