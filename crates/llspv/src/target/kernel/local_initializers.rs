//! The place of the pass that initialises local memory. It does nothing yet.

use llspv_ir::{Module, Result};
use llspv_passes::Context;

pub(crate) fn initialize(_: &mut Module, _: &mut Context) -> Result<()> {
    Ok(())
}
