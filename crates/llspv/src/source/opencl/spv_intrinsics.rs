//! The place of the pass that turns a kernel's `llvm.spv.*` into builtins. It does nothing yet.

use llspv_ir::{Module, Result};
use llspv_passes::Context;

pub(crate) fn translate(_: &mut Module, _: &mut Context) -> Result<()> {
    Ok(())
}
