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

use llspv_ir::{Module, Result};
use llspv_passes::{Context, forget_survey};

pub(crate) use casts::is_on_handle;

/// False for a module that spells its handles as LLVM 17 and later do.
fn are_misspelled(module: &mut Module) -> bool {
    has_partial(module) || evidence::is_any_misspelled(module) || casts::are_any(module)
}

fn has_partial(module: &Module) -> bool {
    module.types.keys().any(|ty| spelling::is_partial(module, ty))
}

pub(crate) fn infer_handle_types(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !are_misspelled(module) {
        return Ok(());
    }
    forget_survey(module);
    let has_partial = has_partial(module);
    let classes = infer::infer(module);
    retype::retype(module, classes);
    if has_partial {
        respell::complete_types(module);
    }
    casts::lower(module, &mut cx.rewriter)
}
