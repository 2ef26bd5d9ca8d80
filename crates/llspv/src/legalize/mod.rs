//! Rewrites valid IR into the subset that maps directly to SPIR-V, with the same meaning.
//!
//! The passes on operations come first and may make values of any type. The passes on types
//! follow, and make nothing that an earlier pass removes. A function that needs no pass, as
//! nearly all do, is read once and not touched.

mod inner;
mod operations;
mod shapes;
mod types;

use llspv_ir::{Builder, Fault, Module, Result, Rewriter, Type, Value};
use llspv_spirv::{Extension, Target};

use self::operations::Native;

pub(crate) fn legalize(
    module: &mut Module,
    target: &Target,
    warnings: &mut Vec<Fault>,
) -> Result<()> {
    let mut rewriter = Rewriter::default();
    let native = Native(target.extensions);
    shapes::resolve_symbols(module, native, warnings)?;
    if native.has(Extension::SPV_INTEL_function_pointers) {
        shapes::adapt_function_addresses(module)?;
    }
    crate::handles::run(module, &mut rewriter)?;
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
    shapes::split_oversized(module, &mut rewriter)
}

/// What a pass gives for a `void` instruction that no single one replaces.
fn nothing(b: &mut Builder) -> Value {
    b.poison(Type::I1)
}
