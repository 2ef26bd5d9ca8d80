//! A call, as the lowering of a builtin or an intrinsic sees it.

use llspv_ir::{CallSite, FastMath, Type, Value};

use super::{Typed, Writer};

pub(crate) struct Call<'a> {
    pub args: &'a [Value],
    /// The type that inference wants the result to have. A pointer to anything else will do.
    pub result: Type,
    pub math: FastMath,
    pub site: CallSite,
}

impl Call<'_> {
    /// Writes an argument. One that is never asked for leaves nothing in the module.
    #[inline]
    pub fn value(&self, writer: &mut Writer<'_>, index: usize) -> Typed {
        writer.operand(self.args[index])
    }

    /// The bits of an argument that is a constant number.
    pub fn constant(&self, writer: &Writer<'_>, index: usize) -> Option<u64> {
        writer.module.constants.bits(self.args[index])
    }
}
