//! What the consumers of llspv's output need.
//!
//! A target is a [`Legality`](llspv_passes::Legality), a flat list of passes, and an emitter.
//! [`kernel`] is SPIR-V for OpenCL. [`shader`] is SPIR-V for Vulkan, from HLSL or, through [`shader::kernels`],
//! from OpenCL and SYCL kernels. [`spirv`] has what those share, and [`platform`] chooses among them from the
//! triple and the options. [`ptx`] is the assembly language of NVIDIA's GPUs, and is chosen by [`ptx::platform`].

pub(crate) mod debug;
pub(crate) mod kernel;
pub(crate) mod platform;
pub(crate) mod ptx;
pub(crate) mod shader;
pub(crate) mod spirv;

use llspv_ir::{Fault, Module, Result, Type, Types};

/// Refuses the data layouts that no target can follow.
fn check_layout(module: &Module) -> Result<()> {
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
fn is_number(types: &Types, ty: Type) -> bool {
    use Type as T;
    matches!(types.scalar(ty), T::I8 | T::I16 | T::I32 | T::I64 | T::HALF | T::FLOAT | T::DOUBLE)
        && matches!(types.lanes(ty), None | Some(2 | 3 | 4 | 8 | 16))
}
