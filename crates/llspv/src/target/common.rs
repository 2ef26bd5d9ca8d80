//! The checks that SPIR-V and PTX have in common.

use llspv_ir::{Fault, Module, Result, Type, Types};

/// Refuses the data layouts that no target can follow.
pub(crate) fn check_layout(module: &Module) -> Result<()> {
    if module.types.data_layout().big_endian {
        return Err(Fault::unsupported("a big-endian data layout is not supported"));
    }
    // Wider integers are arrays of `i64`, which must lie end to end.
    if module.types.size(Type::I64) != 8 {
        return Err(Fault::unsupported("a data layout that pads `i64` is not supported"));
    }
    Ok(())
}

/// Whether a type is one of OpenCL C's integers or floats, or one of its vectors of them.
pub(crate) fn is_number(types: &Types, ty: Type) -> bool {
    use Type as T;
    matches!(types.scalar(ty), T::I8 | T::I16 | T::I32 | T::I64 | T::HALF | T::FLOAT | T::DOUBLE)
        && matches!(types.lanes(ty), None | Some(2 | 3 | 4 | 8 | 16))
}
