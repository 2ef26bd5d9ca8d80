//! A call, as the lowering of a builtin or an intrinsic sees it.

use llspv_ir::{CallSite, FastMath, Type, Value};

use super::{Typed, Writer};

pub(crate) struct Call<'a> {
    pub args: &'a [Value],
    /// The inferred type of the result. If it is a pointer, a lowering may return a pointer to any
    /// other type, which the emitter then casts.
    pub result: Type,
    pub math: FastMath,
    pub site: CallSite,
}

impl Call<'_> {
    /// Returns an argument. A constant argument that is never asked for is never declared.
    #[inline]
    pub fn value(&self, writer: &mut Writer<'_>, index: usize) -> Typed {
        writer.operand(self.args[index])
    }

    /// Returns the bits of an argument, if it is a constant number.
    pub fn constant(&self, writer: &Writer<'_>, index: usize) -> Option<u64> {
        writer.module.constants.bits(self.args[index])
    }
}
