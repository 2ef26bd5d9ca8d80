//! What a dialect of SPIR-V has, as a table.
//!
//! SPIR-V for OpenCL and SPIR-V for Vulkan share an encoding and most instructions, but each
//! forbids things that the other requires. The writer and the shared emitter seldom ask which of the
//! two they are writing. They ask a [`Dialect`] for the one property that matters, as the passes
//! ask a [`Legality`](llspv_passes::Legality). Each target defines its value beside its emitter.

use llspv_ir::AddressSpace;
use llspv_spirv::StorageClass;

/// The properties in which the dialects differ, where shared code has to know.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// The extended instruction set, which has the mathematical functions.
    pub instruction_set: InstructionSet,
    /// The types that images, samplers and other handles have.
    pub handles: Handles,
    /// The address spaces that the dialect has beyond OpenCL's, each with its storage class.
    pub extra_spaces: &'static [(AddressSpace, StorageClass)],
    /// Whether branches and loops must nest. If so, the structurizer has put the blocks in order,
    /// and a merge instruction may name a block that nothing reaches.
    pub structured_control_flow: bool,
    /// Whether a module can import and export symbols.
    pub linkage: bool,
    /// Whether there are the decorations `Alignment`, `Constant`, `CPacked` and `FuncParamAttr`,
    /// which all need the capability `Kernel`.
    pub kernel_decorations: bool,
    /// Whether a load or a store may state its alignment.
    pub aligned_accesses: bool,
    /// Whether there are `OpOrdered` and `OpUnordered`.
    pub ordered_comparisons: bool,
    /// Whether any conversion may have the decoration `FPRoundingMode`.
    pub rounded_conversions: bool,
    /// Whether a driver may fuse and reorder floating-point operations unless they are marked
    /// `NoContraction`. If not, `FPFastMathMode` grants it such liberties one by one.
    pub fast_math_by_default: bool,
}

/// An extended instruction set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InstructionSet {
    OpenCl,
    Glsl,
}

impl InstructionSet {
    /// Returns the name by which a module imports the set.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenCl => "OpenCL.std",
            Self::Glsl => "GLSL.std.450",
        }
    }
}

/// A family of `target("spirv.…")` types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handles {
    /// Images with an access qualifier, samplers, pipes, events, queues and cooperative matrices.
    OpenCl,
    /// Images with a typed texel, and samplers.
    Vulkan,
}
