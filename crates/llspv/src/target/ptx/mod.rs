//! PTX for NVIDIA's GPUs, from OpenCL and SYCL kernels for `spir64` and from IR for `nvptx64`.
//!
//! The passes leave plain IR, in which everything that is particular to NVIDIA is a call of inline
//! [`assembly`]. The emitter then writes a few PTX instructions for each of the IR's, on virtual
//! registers. NVIDIA's assembler, `ptxas`, optimises those and allocates the real registers.

pub(crate) mod assembly;
mod assembly_versions;
mod builtins;
mod cached_loads;
pub(crate) mod device;
mod directives;
pub(crate) mod emit;
mod grid_constants;
mod inlining;
mod intrinsics;
mod legality;
pub(crate) mod platform;

use llspv_passes::{self as passes, Pass};

use self::device::Device;
pub(crate) use self::legality::legality;
use self::platform::Dialect;
use crate::source::opencl::builtins::{
    expand_async_copies, expand_portable_builtins, load_builtin_variables,
};
use crate::source::opencl::{decorated_casts, handles, local_initializers, math, spv_intrinsics};
use crate::source::{constructors, nvvm, runtime, sycl};

/// The passes for PTX, in order.
pub(crate) const PASSES: &[Pass<Ptx>] = &[
    Pass::new("read-nvvm-conventions", nvvm::read_conventions),
    Pass::new("renumber-address-spaces", passes::renumber_address_spaces),
    Pass::new("read-sycl-conventions", sycl::read_conventions),
    Pass::new("translate-spv-intrinsics", spv_intrinsics::translate),
    Pass::new("load-builtin-variables", load_builtin_variables),
    Pass::new("run-constructors", constructors::make_kernels_for_the_host),
    Pass::new("resolve-symbols", passes::resolve_symbols),
    Pass::new("global-dce", passes::remove_unreferenced),
    Pass::new("drop-bundles", passes::drop_bundles),
    Pass::new("expand-decorated-casts", decorated_casts::expand_decorated_casts),
    Pass::new("initialize-local-memory", local_initializers::initialize),
    Pass::new("infer-handle-types", handles::infer_handle_types),
    Pass::new("legalize-allocas", passes::legalize_allocas),
    Pass::new("outline-called-kernels", |module, _| passes::outline_called_kernels(module)),
    Pass::new("legalize-kernel-arguments", passes::legalize_kernel_arguments),
    Pass::new("remove-empty-assembly", passes::remove_empty_assembly),
    Pass::new("replace-runtime-calls", runtime::replace_calls),
    Pass::new("define-vtable-fillers", runtime::define_vtable_fillers),
    Pass::new("expand-variadics", passes::expand_variadics),
    Pass::new("inline", inlining::inline),
    Pass::with_state("copy-byval-arguments", grid_constants::place_arguments),
    Pass::new("mem2reg", passes::promote_variables),
    Pass::with_state("fold-nvvm-reflect", |module, cx, ptx| {
        nvvm::fold_reflection(module, cx, ptx.device.sm)
    }),
    Pass::with_state("raise-version-for-assembly", assembly_versions::raise),
    Pass::with_state("lower-nvvm-intrinsics", intrinsics::lower),
    Pass::new("lower-invariant-loads", cached_loads::lower_invariant_loads),
    Pass::new("expand-async-copies", expand_async_copies),
    Pass::with_state("lower-builtins", builtins::lower_builtins),
    Pass::new("expand-portable-builtins", expand_portable_builtins),
    Pass::new("approximate-fast-math", builtins::approximate_fast_math),
    Pass::new("expand-operations", passes::expand_operations),
    Pass::new("link-math-library", |module, cx| {
        math::link_math_library(module, cx, math::Arithmetic::default())
    }),
    Pass::new("legalize-types", passes::legalize_types),
    Pass::new("refuse-builtins", builtins::refuse_builtins),
    Pass::new("order-blocks", |module, cx| {
        module.functions.keys().try_for_each(|func| cx.rewriter.order_blocks(module, func))
    }),
    Pass::new("merge-accesses", passes::merge_accesses),
];

/// The variables through which the host gives what OpenCL has and a launch of PTX lacks: the global
/// offset, and the number of dimensions.
pub(crate) const LAUNCH_VARIABLES: [&str; 2] = ["__llspv_global_offset", "__llspv_work_dim"];

/// What the passes need to know of the target, and what they find out for the emitter.
pub(crate) struct Ptx {
    pub device: Device,
    pub dialect: Dialect,
    /// Whether the triple is that of NVIDIA's OpenCL driver, `nvptx64-nvidia-nvcl`.
    pub is_for_opencl: bool,
    /// Whole statements for the top of the module, which declare what inline assembly refers to by
    /// name, such as a constant sampler.
    pub declarations: Vec<String>,
}
