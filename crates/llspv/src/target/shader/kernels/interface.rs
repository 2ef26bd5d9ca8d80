//! What a module of kernels expects of its host.

use llspv_ir::{Align, Func, Type};

use crate::source::opencl::builtins::ImageKind;

pub(crate) struct Kernel {
    pub func: Func,
    pub arguments: Vec<Argument>,
    /// The sizes that its attributes demand.
    pub work_group_size: Option<[u32; 3]>,
    pub sub_group_size: Option<u32>,
}

/// A parameter, as the host sees it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Argument {
    /// A number, a vector or a struct, with the bytes that `clSetKernelArg` takes.
    Value {
        size: u32,
        align: Align,
    },
    /// The device address of a buffer.
    Address,
    /// A pointer to local memory, with its index among the kernel's parameters of that kind.
    Local(u32),
    /// `ty` is the type of the handle.
    Image {
        ty: Type,
        kind: ImageKind,
        access: ImageAccess,
    },
    Sampler,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImageAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// Something that the host writes into push constants or a uniform buffer. Each variant but `Launch` is about
/// one of a kernel's parameters, and holds its position.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Written {
    Launch(Launch),
    /// The order and the data type of an image's channels, and the `CLK_…` bits of a sampler.
    ChannelOrder(u32),
    ChannelDataType(u32),
    SamplerBits(u32),
    Argument(u32),
}

/// A push constant that is at the same place for all the kernels of a module.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Launch {
    /// The address of the buffer that holds the [`ModuleData`].
    DataAddress,
    PrintfAddress,
    GlobalOffset,
    /// The first global id and the first work-group of the region that is being dispatched.
    RegionOffset,
    RegionGroupOffset,
    NumGroups,
    GlobalSize,
    EnqueuedLocalSize,
}

impl Launch {
    /// Returns the bytes of an address, or of three 32-bit integers.
    pub fn size(self) -> u32 {
        if matches!(self, Self::DataAddress | Self::PrintfAddress) { 8 } else { 12 }
    }
}

/// A specialization constant that the host sets for a launch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Specialized {
    WorkGroupSize(u8),
    GlobalOffset(u8),
    WorkDim,
    /// The size of an [`Argument::Local`].
    LocalBytes(u32),
}

impl Specialized {
    /// Returns the `SpecId`, counted from the first that the input leaves free.
    pub fn position(self) -> u32 {
        match self {
            Self::WorkGroupSize(axis) => axis.into(),
            Self::GlobalOffset(axis) => 3 + u32::from(axis),
            Self::WorkDim => 6,
            Self::LocalBytes(index) => 7 + index,
        }
    }

    pub fn default_value(self) -> u32 {
        match self {
            Self::WorkGroupSize(_) | Self::LocalBytes(_) => 1,
            Self::GlobalOffset(_) => 0,
            Self::WorkDim => 3,
        }
    }
}

/// The size of a variable in local memory, which is the sum of these parts.
#[derive(Clone, Default)]
pub(crate) struct LocalSize {
    pub fixed: u32,
    pub for_each_work_item: u32,
    /// The [`Argument::Local`]s that follow, each with the alignment of its start.
    pub arguments: Vec<(u32, Align)>,
}

/// A sampler that a kernel uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sampler {
    /// The parameter at this position.
    Argument(u32),
    /// The one that the host makes from these `CLK_…` bits.
    Literal(u32),
}

/// A format of `printf` with the size of each argument, or a string that is such an argument.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Format {
    pub text: Vec<u8>,
    pub sizes: Vec<u32>,
}

/// The initial contents of the buffer that holds a module's variables and its larger constants.
#[derive(Default)]
pub(crate) struct ModuleData {
    pub bytes: Vec<u8>,
    /// Whether it has any variable that is not a constant.
    pub has_variables: bool,
}
