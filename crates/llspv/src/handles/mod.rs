//! Gives images, samplers, events, pipes and queues their `target("spirv.…")` types, however the
//! input spelled them: as bare pointers, as integers, or without some of their parameters.
//!
//! Afterwards each handle has one complete type, and nothing casts or compares a handle.

mod casts;
mod classes;
mod evidence;
mod infer;
mod respell;
mod retype;
mod spelling;

use llspv_ir::{Module, Result, Rewriter};

/// Only looks at a module that spells its handles as LLVM 17 and later do.
pub(crate) fn run(module: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    let has_partial = module.types.handles().any(|ty| spelling::is_partial(module, ty));
    if has_partial || evidence::is_any_misspelled(module) || casts::are_any(module) {
        let classes = infer::infer(module);
        retype::retype(module, classes);
        if has_partial {
            respell::complete_types(module);
        }
        casts::lower(module, rewriter)?;
    }
    Ok(())
}
