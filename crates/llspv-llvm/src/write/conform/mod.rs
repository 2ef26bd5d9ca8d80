//! Makes a module obey the rules of LLVM's verifier that llspv's own does not have, and finds the
//! oldest release that can express it.
//!
//! A rule applies if any release has it, so that later releases can read the bitcode too. Where a
//! hint breaks a rule it is dropped, and anything else is an error.

mod assembly;
mod attributes;
mod code;
mod globals;
mod intrinsic_calls;
mod kernels;
mod layout;
mod metadata;
mod types;

use llspv_ir::{Func, Inst, Module, Result};

pub(super) use self::layout::{check_space, index_bits};
pub(super) use self::types::check_steps;
use super::intrinsics::Declarations;
use super::release::Choice;

/// Returns the instructions whose form may depend on the release, in order.
pub(super) fn module(
    module: &mut Module,
    declarations: &Declarations,
    may_have_handles: bool,
    choice: &mut Choice,
) -> Result<Vec<(Func, Inst)>> {
    layout::check(module, choice)?;
    if may_have_handles {
        types::check_handles(module, choice)?;
    }
    kernels::copy_called(module)?;
    globals::conform(module)?;
    metadata::conform(module)?;
    code::conform(module, declarations, choice)
}
