//! Turns OpenCL and SYCL kernels into compute shaders, with the interface that clspv defines.
//!
//! A kernel is further from a shader than HLSL is. It has parameters, builtins that no driver of Vulkan
//! provides, and pointers that may go anywhere. The passes here remove those, and leave the rest to the
//! passes for shaders:
//!
//! | What a kernel has | What it becomes | Module |
//! |---|---|---|
//! | Parameters | Reads of push constants, descriptors, and variables whose size the host sets | [`arguments`] |
//! | Builtins | Plain IR, the math library, and calls that stand for [`instructions`] | [`builtins`] |
//! | Pointers | 64-bit integers, and paths into variables where the variable is known | [`memory`] |
//!
//! Each function that needs any of that from its kernel is [inlined](inlining) first. Last, [`layout`]
//! gives a place to everything that the host must supply, and the emitter describes those places.

pub(super) mod accuracy;
mod arguments;
mod builtins;
mod inlining;
pub(super) mod instructions;
pub(super) mod interface;
pub(super) mod layout;
mod legality;
mod memory;
mod requests;

use llspv_ir::{EntitySet, Fault, Func, Global, Linkage, Module, Result, Type};
use llspv_passes::{self as passes, Context, Pass};
use llspv_spirv::{Capability, Extension, Target};
use rustc_hash::FxHashMap;

use self::instructions::Instructions;
use self::interface::{Format, Kernel, LocalSize, ModuleData};
use self::layout::Layout;
pub(crate) use self::legality::legality;
use super::{Shader, address, dce, expand, global_dce, split_i64, split_tables, structurize};
use crate::options::{Options, VulkanHost};
use crate::source::opencl::builtins::{
    expand_async_copies, expand_portable_builtins, load_builtin_variables,
};
use crate::source::opencl::{decorated_casts, handles, local_initializers, math, spv_intrinsics};
use crate::source::{constructors, runtime, sycl};
use crate::target::spirv::argument_text::check_argument_text;

/// The passes for kernels on Vulkan, in order.
///
/// Variables are promoted three times: so that inlining sees what a function really needs, so that
/// builtins see which image they are given, and for the results that builtins return through pointers.
pub(crate) const PASSES: &[Pass<Shader>] = &[
    Pass::new("renumber-address-spaces", passes::renumber_address_spaces),
    Pass::new("read-sycl-conventions", sycl::read_conventions),
    Pass::new("translate-spv-intrinsics", spv_intrinsics::translate),
    Pass::new("load-builtin-variables", load_builtin_variables),
    Pass::new("run-constructors", constructors::make_kernels_for_the_host),
    Pass::new("internalize", internalize),
    Pass::new("resolve-symbols", passes::resolve_symbols),
    Pass::new("global-dce", passes::remove_unreferenced),
    Pass::new("check-argument-text", check_argument_text),
    Pass::new("drop-bundles", passes::drop_bundles),
    Pass::new("expand-decorated-casts", decorated_casts::expand_decorated_casts),
    Pass::new("drop-requests", requests::drop_requests),
    Pass::new("initialize-local-memory", local_initializers::initialize),
    Pass::new("infer-handle-types", handles::infer_handle_types),
    Pass::new("legalize-allocas", passes::legalize_allocas),
    Pass::new("adapt-calls", inlining::adapt_calls),
    Pass::new("outline-called-kernels", |module, _| passes::outline_called_kernels(module)),
    Pass::new("legalize-kernel-arguments", passes::legalize_kernel_arguments),
    Pass::new("remove-empty-assembly", passes::remove_empty_assembly),
    Pass::new("lower-function-pointers", passes::lower_function_pointers),
    Pass::new("replace-runtime-calls", runtime::replace_calls),
    Pass::new("expand-variadics", passes::expand_variadics),
    Pass::new("remove-recursion", passes::remove_recursion),
    Pass::new("expand-async-copies", expand_async_copies),
    Pass::with_state("find-kernels", arguments::find_kernels),
    Pass::with_state("global-dce", global_dce),
    Pass::new("mem2reg", passes::promote_variables),
    Pass::with_state("inline", inlining::inline),
    Pass::with_state("read-arguments", arguments::read),
    Pass::new("mem2reg", passes::promote_variables),
    Pass::with_state("lower-builtins", builtins::lower),
    Pass::new("expand-portable-builtins", expand_portable_builtins),
    Pass::new("mem2reg", passes::promote_variables),
    Pass::new("expand-operations", passes::expand_operations),
    Pass::new("expand-traps", passes::expand_traps),
    Pass::with_state("link-math-library", |module, cx, shader| {
        math::link_math_library(module, cx, shader.kernels().arithmetic)
    }),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("flatten-pointers", memory::flatten),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("expand-shader-operations", expand::expand),
    Pass::new("legalize-freeze", passes::legalize_freeze),
    Pass::with_state("logical-addressing", address::resolve),
    Pass::with_state("split-tables", split_tables::split_tables),
    Pass::with_state("dce", dce),
    Pass::with_state("choose-int-widths", super::choose_int_widths),
    Pass::new("legalize-types", passes::legalize_types),
    Pass::new("split-switches", passes::split_switches),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("split-i64", split_i64::split),
    Pass::with_state("global-dce", global_dce),
    Pass::with_state("dce", dce),
    Pass::with_state("structurize", structurize),
    Pass::with_state("lay-out-interface", layout::lay_out),
];

/// What the passes find out about a module of kernels, for one another and for the emitter.
pub(crate) struct Kernels {
    pub host: VulkanHost,
    arithmetic: math::Arithmetic,
    /// The widths of 8 and 16 bits that may be accessed in a buffer, joined with `|`.
    narrow_widths: u64,
    /// Whether 64-bit integers are to become pairs of words, where all of them can.
    pub avoids_int64: bool,
    /// Whether the user has forbidden them, so that the kernels' own `long` must be split too.
    forbids_int64: bool,

    /// The kernels, in the order of the input, which is also that of [`Shader::entries`].
    pub list: Vec<Kernel>,
    pub instructions: Instructions,
    /// The variables in local memory whose size is known only when a pipeline is made.
    pub sized_locals: FxHashMap<Global, LocalSize>,
    /// The formats and the strings of `printf`, each at the position that is its id.
    pub formats: Vec<Format>,
    pub data: ModuleData,
    /// The functions that access any variable, and so need logical addressing.
    pub users_of_variables: Vec<Func>,
    /// The functions whose accesses to global memory other work items may have to see.
    pub coherent: EntitySet<Func>,
    pub layout: Layout,
}

impl Kernels {
    /// Whether a declaration may be left uncalled if its result is not used.
    pub fn is_pure(&self, module: &Module, func: Func) -> bool {
        let has_result = module.signature(func).0 != Type::VOID;
        let is_arithmetic = || {
            module.intrinsic(func).is_some()
                && !module.types.passes_pointer(module.functions[func].signature)
        };
        has_result
            && (self.instructions.get(func).is_some()
                || instructions::is_cast(module, func)
                || is_arithmetic())
    }
}

impl Shader {
    /// Returns the state for compiling a module of kernels.
    pub(crate) fn for_kernels(target: &Target, options: &Options) -> Self {
        let (host, avoids) = (options.vulkan_host, |it| target.avoided_capabilities.contains(&it));
        let has_fma =
            host.has_fused_fma || options.named_extensions.contains(Extension::SPV_KHR_fma);
        let widths = [(8, Capability::Int8), (16, Capability::Int16)];
        let kernels = Kernels {
            host,
            arithmetic: math::Arithmetic {
                has_inexact_sqrt: !host.has_accurate_sqrt,
                has_inexact_fma: !has_fma,
                has_inexact_double_division: true,
                approximates: true,
            },
            narrow_widths: widths.iter().filter(|it| !avoids(it.1)).map(|it| it.0).sum(),
            avoids_int64: !host.has_int64 || avoids(Capability::Int64),
            forbids_int64: avoids(Capability::Int64),
            list: Vec::new(),
            instructions: Instructions::default(),
            sized_locals: FxHashMap::default(),
            formats: Vec::new(),
            data: ModuleData::default(),
            users_of_variables: Vec::new(),
            coherent: EntitySet::new(),
            layout: Layout::default(),
        };
        Self { kernels: Some(Box::new(kernels)), ..Self::default() }
    }

    fn kernels(&mut self) -> &mut Kernels {
        self.kernels.as_mut().expect("these passes are for kernels")
    }
}

/// Hides every definition but the kernels, since nothing can be linked to a shader.
fn internalize(module: &mut Module, _: &mut Context) -> Result<()> {
    let mut has_kernel = false;
    for function in module.functions.values_mut().filter(|function| function.body.is_some()) {
        has_kernel |= function.is_kernel();
        function.linkage = if function.is_kernel() { Linkage::External } else { Linkage::Internal };
    }
    for global in module.globals.values_mut() {
        if global.initializer.is_some() && global.linkage != Linkage::Appending {
            global.linkage = Linkage::Internal;
        }
    }
    for alias in module.aliases.values_mut() {
        let named = module.constants.function(alias.aliasee);
        if !named.is_some_and(|func| module.functions[func].is_kernel()) {
            alias.linkage = Linkage::Internal;
        }
    }
    let refusal =
        || Fault::unsupported("the module has no kernel, and Vulkan needs an entry point");
    has_kernel.then_some(()).ok_or_else(refusal)
}
