//! Rewrites valid IR into the subset that maps directly to SPIR-V, with the same meaning.
//!
//! The passes on operations come first and may make values of any type. The passes on types
//! follow, and make nothing that an earlier pass removes. A function that needs no pass, as
//! nearly all do, is read once and not touched.

use llspv_ir::{Module, Result, Rewriter};
use llspv_spirv::Target;

pub(crate) fn legalize(module: &mut Module, _target: &Target) -> Result<()> {
    let mut rewriter = Rewriter::default();
    // The passes on operations go here.
    types::legalize(module, &mut rewriter)
}

mod types;
