//! The passes on types.

use llspv_ir::{Module, Result, Rewriter};

pub(super) fn legalize(_module: &mut Module, _rewriter: &mut Rewriter) -> Result<()> {
    Ok(())
}
