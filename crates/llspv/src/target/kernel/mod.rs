//! SPIR-V for OpenCL: kernels with physical addressing, which may import and export symbols.
//!
//! Most kernels need almost nothing from the passes. The survey marks the functions that have only
//! legal types and operations, and the passes after it skip those without reading them.

pub(crate) mod emit;
mod legality;
mod local_initializers;
pub(crate) mod pointers;

use llspv_passes::{self as passes, Pass};

pub(crate) use self::legality::legality;
use crate::source::opencl::builtins::{self, Builtins};
use crate::source::opencl::{handles, printf, spv_intrinsics};
use crate::source::{amd, sycl};
use crate::target::spirv::argument_text::check_argument_text;

/// The passes for kernels, in order. The last one finds the builtins, for the emitter.
pub(crate) const PASSES: &[Pass<Builtins>] = &[
    Pass::new("read-sycl-conventions", sycl::read_conventions),
    Pass::new("read-amd-conventions", amd::read_conventions),
    Pass::new("translate-spv-intrinsics", spv_intrinsics::translate),
    Pass::new("load-builtin-variables", |module, _| builtins::load_variables(module)),
    Pass::new("resolve-symbols", passes::resolve_symbols),
    Pass::new("check-argument-text", check_argument_text),
    Pass::new("adapt-function-addresses", passes::adapt_function_addresses),
    Pass::new("initialize-local-memory", local_initializers::initialize),
    Pass::new("survey", |module, cx| {
        passes::survey(module, cx, handles::is_on_handle);
        Ok(())
    }),
    Pass::new("infer-handle-types", handles::infer_handle_types),
    Pass::new("legalize-allocas", passes::legalize_allocas),
    Pass::new("expand-builtins", builtins::expand_builtins),
    Pass::new("copy-printf-strings", printf::copy_strings),
    Pass::new("expand-operations", passes::expand_operations),
    Pass::new("expand-traps", passes::expand_traps),
    Pass::new("move-private-globals", passes::move_private_globals),
    Pass::new("pack-parameters", passes::pack_parameters),
    Pass::new("legalize-types", passes::legalize_types),
    Pass::new("legalize-freeze", passes::legalize_freeze),
    Pass::new("split-switches", passes::split_switches),
    Pass::new("split-tables", passes::split_tables),
    Pass::with_state("resolve-builtins", |module, cx, found| {
        *found = builtins::resolve(module, &mut cx.warnings)?;
        Ok(())
    }),
];
