//! The options of a compilation.

mod debug;
mod llvm;
mod modes;
mod vulkan;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use llspv_llvm::link::Source;
use llspv_spirv::{Capability, Extension, ExtensionSet, Version};

pub use self::debug::{DebugInfo, DebugInfoVersion};
pub use self::llvm::{BuiltinConvention, LlvmVersion};
pub use self::modes::{Contraction, WidestScope};
pub use self::vulkan::{ArgumentBlock, FloatMode, RangeOffset, VulkanHost};
use crate::environment::Environment;
use crate::names::{SpirvCapability, SpirvExtension, SpirvVersion};
use crate::specialization::SpecValue;

/// The fewest bytes of bitcode that are worth a thread.
const BITCODE_PER_THREAD: usize = 128 << 10;
/// The fewest bytes of text that are worth a thread.
const TEXT_PER_THREAD: usize = 512 << 10;
/// The most threads that one compilation uses. Each reads into its own copy of the module's tables,
/// which takes time and memory.
const MOST_THREADS: usize = 8;

/// The options of a compilation, which are set by chaining methods.
///
/// By default the output has the lowest version of SPIR-V that it needs, and uses no extension. The
/// exceptions are [debug information](Self::debug_info), and a shader whose source asks for a feature
/// that only an extension has, such as images of 64-bit integers. If the input is SPIR-V, the
/// output may by default use the input's extensions, and any version up to the input's.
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
    /// The extensions that are allowed.
    pub(crate) extensions: ExtensionSet,
    /// The subset of `extensions` that was allowed by name, and not only as part of a group.
    pub(crate) named_extensions: ExtensionSet,
    /// The extensions that were taken away, which a SPIR-V input does not bring back.
    pub(crate) forbidden_extensions: ExtensionSet,
    pub(crate) environment: Option<Environment>,
    pub(crate) triple: Option<String>,
    pub(crate) cpu: Option<String>,
    pub(crate) features: Vec<String>,
    pub(crate) avoided_capabilities: Vec<Capability>,
    pub(crate) contraction: Contraction,
    pub(crate) widest_scope: WidestScope,
    pub(crate) vulkan_host: VulkanHost,
    pub(crate) argument_type_strings: bool,
    pub(crate) strip: bool,
    pub(crate) debug_info: Option<DebugInfo>,
    pub(crate) debug_info_version: Option<DebugInfoVersion>,
    intrinsic_prefixes: Vec<String>,
    threads: Option<usize>,
    pub(crate) timings: bool,
    leaves_memory: bool,
    input_name: Option<String>,
    linked: Vec<Arc<NamedModule>>,
    libraries: Vec<Arc<NamedModule>>,
    pub(crate) llvm_version: Option<LlvmVersion>,
    pub(crate) builtin_convention: BuiltinConvention,
    pub(crate) spec_constants: Vec<(u32, SpecValue)>,
    /// Whether the result is LLVM IR. The function that is called sets this, in its own copy.
    pub(crate) writes_llvm: bool,
    /// The version of a SPIR-V input, which the pipeline sets in its own copy.
    pub(crate) input_version: Option<Version>,
}

/// Bitcode, text or SPIR-V to link with the input.
struct NamedModule {
    name: String,
    bytes: Cow<'static, [u8]>,
}

impl fmt::Debug for NamedModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {} bytes", self.name, self.bytes.len())
    }
}

impl Options {
    /// Returns the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the highest version of SPIR-V that the output may have. A module that needs more fails.
    ///
    /// This overrides a version in the triple, but cannot exceed the limit of the
    /// [`environment`](Self::environment).
    ///
    /// It also lets hints raise the output's version as far as `version`. A hint is written only if
    /// this version, the triple's version or an allowed extension can carry it, even when something
    /// else makes the output's version high enough. For example, `nsw` is kept with version 1.4 or
    /// with `SPV_KHR_no_integer_wrap_decoration`, and is otherwise left out.
    ///
    /// When SPIR-V is written as LLVM IR, this is the highest version that the input may have.
    pub fn max_version(mut self, version: SpirvVersion) -> Self {
        self.max_version = Some(version);
        self
    }

    /// Allows or forbids an extension. The output declares only the extensions that it uses.
    ///
    /// A later call overrides an earlier one, so one extension can be forbidden after a whole group
    /// has been allowed.
    ///
    /// When SPIR-V is written as LLVM IR, the input may have any extension that is not forbidden.
    pub fn extension(mut self, extension: SpirvExtension, allowed: bool) -> Self {
        self.named_extensions.insert(extension.0);
        self.extension_group([extension], allowed)
    }

    /// Allows or forbids several extensions at once.
    ///
    /// Few drivers get the following right, so llspv chooses them only if
    /// [`extension`](Self::extension) allows them by name, and not for being in a group:
    /// `SPV_KHR_fma`, `SPV_AMD_weak_linkage`, `SPV_INTEL_arbitrary_precision_integers`,
    /// `SPV_INTEL_global_variable_decorations`, `SPV_INTEL_subgroup_requirements` and
    /// `SPV_INTEL_vector_compute`.
    pub fn extension_group(
        mut self,
        group: impl IntoIterator<Item = SpirvExtension>,
        allowed: bool,
    ) -> Self {
        for SpirvExtension(extension) in group {
            if allowed {
                self.extensions.insert(extension);
                self.forbidden_extensions.remove(extension);
            } else {
                self.forbidden_extensions.insert(extension);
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

    /// Holds the module to the rules of a release of OpenCL or Vulkan, including its highest
    /// version of SPIR-V. A module that needs more than the environment has fails.
    ///
    /// A Vulkan environment also makes Vulkan the target, if the triple does not.
    pub fn environment(mut self, environment: Environment) -> Self {
        self.environment = Some(environment);
        self
    }

    /// Compiles for a triple such as `spirv64v1.4-unknown-unknown`, in place of the module's own.
    ///
    /// A triple for `nvptx64` makes the output PTX, whether the input is for `nvptx64` or `spir64`.
    ///
    /// If the triple has a version of SPIR-V, the output has that version, unless
    /// [`max_version`](Self::max_version) or the environment says otherwise. An unknown triple is
    /// reported when compiling.
    pub fn triple(mut self, triple: impl Into<String>) -> Self {
        self.triple = Some(triple.into());
        self
    }

    /// Chooses the GPU that PTX is written for, by a name from `sm_60` on, as `llc -mcpu` does.
    /// Later GPUs run the result too. It has no effect on SPIR-V.
    ///
    /// The default is the GPU that the input's functions name in their `"target-cpu"` attributes,
    /// or else `sm_75`. An unknown name is reported when compiling.
    pub fn cpu(mut self, name: impl Into<String>) -> Self {
        self.cpu = Some(name.into());
        self
    }

    /// Adds features of the target, separated by commas, as `llc -mattr` does. They have no effect
    /// on SPIR-V.
    ///
    /// A feature such as `+ptx63` fixes the version of PTX, here at 6.3, and a module that needs a
    /// later one fails. By default the output has the lowest version that it needs. Any other
    /// feature gets a warning.
    pub fn features(mut self, list: &str) -> Self {
        self.features.extend(list.split(',').filter(|it| !it.is_empty()).map(str::to_owned));
        self
    }

    /// Makes llspv declare `capability` only where nothing else will do, and never for a hint. Each
    /// call adds one capability.
    pub fn avoid_capability(mut self, capability: SpirvCapability) -> Self {
        self.avoided_capabilities.push(capability.0);
        self
    }

    /// Sets where a driver may fuse a multiplication with an addition. The default is
    /// [`Contraction::On`].
    pub fn contraction(mut self, contraction: Contraction) -> Self {
        self.contraction = contraction;
        self
    }

    /// Sets the widest scope that an atomic operation or a fence may have in a kernel. The default
    /// is [`WidestScope::AllDevices`].
    pub fn widest_scope(mut self, scope: WidestScope) -> Self {
        self.widest_scope = scope;
        self
    }

    /// Says what the host and the device provide to OpenCL and SYCL kernels that are compiled for Vulkan.
    pub fn vulkan_host(mut self, host: VulkanHost) -> Self {
        self.vulkan_host = host;
        self
    }

    /// Records the source types and qualifiers of each kernel's arguments in `OpString`s, in the
    /// form that drivers built on `llvm-spirv` read for `clGetKernelArgInfo`. It is off by default.
    pub fn argument_type_strings(mut self, record: bool) -> Self {
        self.argument_type_strings = record;
        self
    }

    /// Leaves names, source lines and all other debug information out of the output. It is off by default.
    pub fn strip(mut self, strip: bool) -> Self {
        self.strip = strip;
        self
    }

    /// Turns each unknown intrinsic whose name starts with `prefix` into an import, for the driver
    /// to define. An unknown intrinsic is otherwise an error.
    ///
    /// Each call adds one prefix, such as `llvm.genx.`. The empty prefix allows every name.
    pub fn allow_unknown_intrinsics(mut self, prefix: impl Into<String>) -> Self {
        self.intrinsic_prefixes.push(prefix.into());
        self
    }

    /// Sets the most threads that one compilation may use, including the caller's. The default is
    /// 1, and 0 means one for each processor.
    ///
    /// A small input uses fewer: at most one for each 128 KiB of bitcode or 512 KiB of text, and
    /// never more than eight. The output does not depend on the number of threads.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Measures each stage, for [`Output::timings`](crate::Output::timings).
    pub fn timings(mut self, measure: bool) -> Self {
        self.timings = measure;
        self
    }

    /// Sets whether to leak the module's IR instead of freeing it piece by piece, as clang's
    /// `-disable-free` does. This is for the command, when it exits after one module.
    #[doc(hidden)]
    pub fn leave_memory(mut self, leave: bool) -> Self {
        self.leaves_memory = leave;
        self
    }

    /// Adds a library, as bitcode, text or SPIR-V, from which the input gets just the definitions
    /// that it needs. They are not exported, and the library's other functions are not even
    /// decoded.
    ///
    /// Libraries may need each other in any order. If several define a name, the first supplies it.
    /// Diagnostics call the library `name`.
    ///
    /// ```
    /// let library = br#"
    ///     define spir_func i32 @answer() {
    ///       ret i32 42
    ///     }"#;
    /// let kernel = br#"
    ///     target triple = "spir64"
    ///     declare spir_func i32 @answer()
    ///     define spir_kernel void @k(ptr addrspace(1) %out) {
    ///       %x = call spir_func i32 @answer()
    ///       store i32 %x, ptr addrspace(1) %out
    ///       ret void
    ///     }"#;
    /// let options = llspv::Options::new().library("answer.ll", library);
    /// assert!(llspv::report(kernel, &options)?.imports.is_empty());
    /// # Ok::<(), llspv::Error>(())
    /// ```
    pub fn library(
        mut self,
        name: impl Into<String>,
        bytes: impl Into<Cow<'static, [u8]>>,
    ) -> Self {
        self.libraries.push(Arc::new(NamedModule { name: name.into(), bytes: bytes.into() }));
        self
    }

    /// Adds a module, as bitcode, text or SPIR-V, that is joined whole with the input, as
    /// `llvm-link` joins its files. The input comes first, and then these modules in the order of
    /// the calls. Diagnostics call the module `name`.
    pub fn link(mut self, name: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        self.linked.push(Arc::new(NamedModule { name: name.into(), bytes: bytes.into() }));
        self
    }

    /// Sets what diagnostics call the input, to tell it from the modules that it is linked with.
    pub fn input_name(mut self, name: impl Into<String>) -> Self {
        self.input_name = Some(name.into());
        self
    }

    /// Returns `input`, the modules to join with it, and the libraries, in that order.
    pub(crate) fn sources<'a>(&'a self, input: &'a [u8]) -> Vec<Source<'a>> {
        let name = self.input_name.as_deref().unwrap_or("the input");
        let mut sources = vec![Source { name, bytes: input, is_library: false }];
        for (modules, is_library) in [(&self.linked, false), (&self.libraries, true)] {
            let modules = modules.iter();
            sources.extend(modules.map(|it| Source {
                name: &it.name,
                bytes: &it.bytes,
                is_library,
            }));
        }
        sources
    }

    /// Whether the caller has named the source at this index of [`sources`](Self::sources).
    pub(crate) fn names_source(&self, index: usize) -> bool {
        index > 0 || self.input_name.is_some()
    }

    /// Whether the triple of the options asks for PTX.
    pub(crate) fn names_ptx(&self) -> bool {
        self.triple.as_ref().is_some_and(|triple| triple.starts_with("nvptx"))
    }

    /// Frees a module that is of no further use, unless it is to be left.
    pub(crate) fn dispose_of(&self, module: llspv_ir::Module) {
        if self.leaves_memory {
            std::mem::forget(module);
        }
    }

    /// Returns how many threads to compile `input` on.
    pub(crate) fn threads_for(&self, input: &[u8]) -> usize {
        let worth = |bytes: &[u8]| {
            let is_bitcode = llspv_llvm::is_bitcode(bytes);
            bytes.len().saturating_mul(if is_bitcode {
                TEXT_PER_THREAD / BITCODE_PER_THREAD
            } else {
                1
            })
        };
        let total =
            self.linked.iter().fold(worth(input), |sum, it| sum.saturating_add(worth(&it.bytes)));
        let useful = (total / TEXT_PER_THREAD).min(MOST_THREADS);
        match self.threads {
            Some(0) if useful > 1 => llspv_ir::threads::available(useful),
            threads => threads.unwrap_or(1).min(useful).max(1),
        }
    }

    /// Returns the allowed extensions, without that for arbitrary integer widths unless it was
    /// allowed by name.
    pub(crate) fn usable_extensions(&self) -> ExtensionSet {
        let (mut usable, widths) =
            (self.extensions, Extension::SPV_INTEL_arbitrary_precision_integers);
        if !self.named_extensions.contains(widths) {
            usable.remove(widths);
        }
        usable
    }

    /// Describes each option that has been set, and that only SPIR-V can honour.
    pub(crate) fn for_spirv_only(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            (self.max_version.is_some(), "the highest version"),
            (self.environment.is_some(), "the target environment"),
            (
                SpirvExtension::all().any(|it| self.extensions.contains(it.0)),
                "the list of extensions",
            ),
            (!self.avoided_capabilities.is_empty(), "the list of capabilities to avoid"),
            (self.argument_type_strings, "the request for the types of arguments"),
        ];
        options.into_iter().filter(|option| option.0).map(|option| option.1)
    }

    /// Returns whether an unknown intrinsic of this name becomes an import.
    pub(crate) fn imports_intrinsic(&self, name: &[u8]) -> bool {
        self.intrinsic_prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
    }
}
