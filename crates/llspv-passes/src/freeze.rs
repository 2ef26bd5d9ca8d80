//! The place of the pass that keeps poison from `freeze`. It does nothing yet.

use llspv_ir::{Module, Result};

use crate::Context;

pub fn legalize_freeze(_: &mut Module, _: &mut Context) -> Result<()> {
    Ok(())
}
