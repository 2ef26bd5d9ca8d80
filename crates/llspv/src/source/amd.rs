//! The place of the pass that reads the conventions of `spirv64-amd-amdhsa`.

use llspv_ir::{Module, Result};
use llspv_passes::Context;

pub(crate) fn read_conventions(_: &mut Module, _: &mut Context) -> Result<()> {
    Ok(())
}
