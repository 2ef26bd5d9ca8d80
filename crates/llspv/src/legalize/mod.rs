//! Rewrites valid IR into the subset that maps directly to SPIR-V, with the same meaning.
//!
//! The passes on operations come first and may make values of any type. The passes on types
//! follow, and make nothing that an earlier pass removes. A function that needs no pass, as
//! nearly all do, is read once and not touched.

mod encoding;
mod inner;
mod native;
mod operations;
mod shapes;
mod survey;
mod types;

use llspv_ir::{Builder, Fault, Module, Result, Rewriter, Type, Value};
use llspv_spirv::{Extension, Target};

pub(crate) use self::inner::copy_to_stack;
use self::native::Native;
pub(crate) use self::operations::{expand_arithmetic, with_math};

/// The most lanes of a vector in a shader.
pub(crate) const SHADER_LANES: u32 = 4;

pub(crate) fn legalize(
    module: &mut Module,
    target: &Target,
    threads: usize,
    warnings: &mut Vec<Fault>,
) -> Result<()> {
    let mut rewriter = Rewriter::default();
    let native = Native::of_kernels(target.extensions);
    shapes::resolve_symbols(module, native, warnings)?;
    shapes::check_argument_text(module)?;
    if native.has(Extension::SPV_INTEL_function_pointers) {
        shapes::adapt_function_addresses(module)?;
    }
    survey::mark_plain_bodies(module, native, threads);
    if crate::handles::are_misspelled(module) {
        survey::unmark_bodies(module);
        crate::handles::run(module, &mut rewriter)?;
    }
    shapes::legalize_variables(module, &mut rewriter, native)?;
    operations::substitute_builtins(module, &mut rewriter, target)?;
    if !native.has(Extension::SPV_EXT_relaxed_printf_string_address_space) {
        operations::copy_formats(module, &mut rewriter)?;
    }
    operations::legalize(module, &mut rewriter, native)?;
    shapes::return_from_traps(module, &mut rewriter)?;
    shapes::move_private_globals(module, &mut rewriter, native)?;
    shapes::pack_surplus_parameters(module, &mut rewriter)?;
    types::legalize(module, &mut rewriter, native)?;
    shapes::split_switches(module, &mut rewriter)?;
    shapes::split_tables(module);
    Ok(())
}

/// Resolves a shader's aliases, after which each call shows its callee.
pub(crate) fn shader_symbols(module: &mut Module, warnings: &mut Vec<Fault>) -> Result<()> {
    shapes::resolve_symbols(module, Native::of_shaders(), warnings)
}

/// The passes on operations, for a shader. Logical addressing comes between these and the next.
pub(crate) fn shader_operations(module: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    let native = Native::of_shaders();
    shapes::check_argument_text(module)?;
    shapes::legalize_variables(module, rewriter, native)?;
    operations::legalize(module, rewriter, native)?;
    shapes::return_from_traps(module, rewriter)
}

/// The passes on types, for a shader.
pub(crate) fn shader_types(module: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    types::legalize_shader(module, rewriter)?;
    shapes::split_switches(module, rewriter)
}

/// What a pass gives for a `void` instruction that no single one replaces.
pub(crate) fn nothing(b: &mut Builder) -> Value {
    b.poison(Type::I1)
}
