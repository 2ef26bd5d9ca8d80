//! The conventions of IR for `nvptx64`, which clang's CUDA and OpenCL, Numba and NVIDIA's own
//! compiler share.
//!
//! Until LLVM 20 a module listed its kernels and their properties in `!nvvm.annotations`. Later
//! releases use a calling convention and attributes. [`read_conventions`] brings both to one form,
//! in which a kernel has the convention that the other passes know:
//!
//! ```text
//! define void @k() { … }
//! !nvvm.annotations = !{!{ptr @k, !"kernel", i32 1, !"maxntidx", i32 256}}
//!   =>
//! define spir_kernel void @k() "nvvm.maxntid"="256" { … }
//! ```
//!
//! The `llvm.nvvm.*` intrinsics are instructions of PTX by another name, so their table belongs to
//! that target.

mod annotations;
mod bounds;
mod reflect;

use llspv_ir::{CallingConvention, Func, Global, Module, Result, Site};
use llspv_passes::Context;

pub(crate) use self::bounds::LaunchBounds;
pub(crate) use self::reflect::fold_reflection;

const PTX_KERNEL: CallingConvention = CallingConvention(71);

/// The attribute that this pass gives a variable which is annotated as managed.
const MANAGED: &str = "nvvm.managed";

/// The attribute of a `byval` parameter that CUDA declares `__grid_constant__`.
const GRID_CONSTANT: &str = "nvvm.grid_constant";

/// Whether anything here reads the attribute `"key"="…"`.
pub(super) fn reads_attribute(key: &[u8]) -> bool {
    key.starts_with(b"nvvm.")
        || matches!(
            key,
            b"denormal-fp-math" | b"denormal-fp-math-f32" | b"nvptx-f32ftz" | b"unsafe-fp-math"
        )
}

/// Marks the kernels, and turns annotations into attributes.
pub(crate) fn read_conventions(module: &mut Module, cx: &mut Context) -> Result<()> {
    for func in module.functions.keys() {
        if module.functions[func].convention == PTX_KERNEL {
            make_kernel(module, func)?;
        }
    }
    annotations::apply(module, &mut cx.warnings)
}

/// Makes a function a kernel, if its type allows that.
fn make_kernel(module: &mut Module, func: Func) -> Result<()> {
    module.check_kernel_type(func).map_err(|fault| fault.at(Site::Function(func)))?;
    module.functions[func].convention = CallingConvention::SPIR_KERNEL;
    Ok(())
}

/// Whether a function's arithmetic on `float` may flush denormal numbers to zero.
pub(crate) fn flushes_denormals(module: &Module, func: Func) -> bool {
    let value = |key| module.string_attribute(module.functions[func].attributes, key);
    // A mode says what happens to results, and then what happens to operands.
    match value("denormal-fp-math-f32").or_else(|| value("denormal-fp-math")) {
        _ if value("nvptx-f32ftz") == Some(b"true") => true,
        mode => mode.is_some_and(|mode| mode.starts_with(b"preserve-sign")),
    }
}

/// Whether a function allows approximate results throughout, as `-ffast-math` does until LLVM 21.
pub(crate) fn has_unsafe_math(module: &Module, func: Func) -> bool {
    module.string_attribute(module.functions[func].attributes, "unsafe-fp-math") == Some(b"true")
}

/// Whether a variable is in unified memory, which the host reaches at the same address.
pub(crate) fn is_managed(module: &Module, global: Global) -> bool {
    module.string_attribute(module.globals[global].attributes, MANAGED).is_some()
}

/// Whether a kernel's parameter is never written, and has one address for all threads.
pub(crate) fn is_grid_constant(module: &Module, kernel: Func, index: usize) -> bool {
    let set = module.attributes.of_param(module.functions[kernel].attributes, index);
    set.string(&module.symbols, GRID_CONSTANT).is_some()
}
