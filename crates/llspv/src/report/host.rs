//! The part of a report that tells a Vulkan host what to give an OpenCL or SYCL kernel, and where.

use std::fmt;

/// Where a Vulkan host puts an argument or a [`HostValue`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "in", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Place {
    /// Its bytes go in the push constants. Those of a buffer are its device address.
    #[non_exhaustive]
    PushConstants {
        /// The offset of the first byte.
        offset: u32,
        /// The number of bytes.
        size: u32,
    },
    /// Its bytes go in a buffer that the host makes and binds.
    #[non_exhaustive]
    Block {
        /// The `VkDescriptorType`: `uniform buffer`, or in clspv's modules also `storage buffer`.
        kind: &'static str,
        /// The descriptor set.
        set: u32,
        /// The binding in that set.
        binding: u32,
        /// The offset of the first byte.
        offset: u32,
        /// The number of bytes.
        size: u32,
    },
    /// It is bound as a descriptor of its own.
    #[non_exhaustive]
    Descriptor {
        /// The `VkDescriptorType`, spelled as in a [`Binding`](super::Binding).
        kind: &'static str,
        /// The descriptor set.
        set: u32,
        /// The binding in that set.
        binding: u32,
    },
    /// Each of its 32-bit numbers is a specialization constant.
    #[non_exhaustive]
    SpecializationConstants {
        /// The `SpecId` for each number.
        ids: Vec<u32>,
    },
    /// It is local memory, whose length is a specialization constant.
    #[non_exhaustive]
    LocalMemory {
        /// The `SpecId` of the length.
        id: u32,
        /// The number of bytes that the length counts in. In llspv's modules it is 1.
        element_size: u32,
    },
}

/// Something other than an argument that a Vulkan host must give a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct HostValue {
    /// What it is.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub what: Supplied,
    /// Where it goes.
    pub place: Place,
}

/// What a [`HostValue`] is. A size, an offset or a count is three 32-bit numbers, one for each
/// dimension.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "what", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Supplied {
    /// The size of the work-groups in this dispatch.
    WorkGroupSize,
    /// The global offset of the range.
    GlobalOffset,
    /// The number of dimensions of the range, as one number.
    WorkDim,
    /// The size of the whole range, of which this dispatch may be one region.
    GlobalSize,
    /// The number of work-groups in the whole range.
    NumGroups,
    /// The size of work-group that the application asked for.
    EnqueuedLocalSize,
    /// The global id of the first work item in this dispatch.
    RegionOffset,
    /// The id of the first work-group in this dispatch.
    RegionGroupOffset,
    /// A buffer for the module's constants and program-scope variables. The host fills it once, and
    /// gives the same one to every kernel.
    #[non_exhaustive]
    Data {
        /// Its initial contents.
        bytes: Vec<u8>,
    },
    /// A buffer for `printf`, whose first word must be zero. That word then counts the words of the
    /// records after it, each of which starts with the id of a [`PrintfFormat`].
    #[non_exhaustive]
    PrintfBuffer {
        /// Its size in bytes.
        size: u32,
    },
    /// A sampler that is a constant in the source.
    #[non_exhaustive]
    Sampler {
        /// Its `CLK_…` bits.
        bits: u32,
    },
    /// The `CL_…` number of the order of an image's channels.
    #[non_exhaustive]
    ChannelOrder {
        /// The position of the image among the arguments.
        argument: u32,
    },
    /// The `CL_…` number of the type of an image's channels.
    #[non_exhaustive]
    ChannelDataType {
        /// The position of the image among the arguments.
        argument: u32,
    },
    /// The `CLK_…` bits of a sampler. The kernel normalizes the coordinates itself, so the host must
    /// bind the sampler with normalized coordinates, whatever the bits say.
    #[non_exhaustive]
    SamplerBits {
        /// The position of the sampler among the arguments.
        argument: u32,
    },
}

/// A format of `printf`, or a string that is printed with `%s`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PrintfFormat {
    /// The number that stands for it in the buffer.
    pub id: u32,
    /// Its text.
    pub text: String,
    /// The size in bytes of each value that follows the id in a record.
    pub sizes: Vec<u32>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PushConstants { offset, size } => {
                write!(f, "{size} bytes at {offset} in the push constants")
            }
            Self::Block { kind, set, binding, offset, size } => {
                write!(f, "{size} bytes at {offset} in the {kind} at set {set} binding {binding}")
            }
            Self::Descriptor { kind, set, binding } => {
                write!(f, "the {kind} at set {set} binding {binding}")
            }
            Self::SpecializationConstants { ids } => {
                write!(f, "specialization constant{}", if ids.len() == 1 { "" } else { "s" })?;
                ids.iter().try_for_each(|id| write!(f, " {id}"))
            }
            Self::LocalMemory { id, element_size: 1 } => {
                write!(f, "its size in specialization constant {id}")
            }
            Self::LocalMemory { id, element_size } => {
                write!(f, "its size divided by {element_size} in specialization constant {id}")
            }
        }
    }
}

impl fmt::Display for HostValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.what {
            Supplied::WorkGroupSize => write!(f, "work-group size"),
            Supplied::GlobalOffset => write!(f, "global offset"),
            Supplied::WorkDim => write!(f, "number of dimensions"),
            Supplied::GlobalSize => write!(f, "global size"),
            Supplied::NumGroups => write!(f, "number of work-groups"),
            Supplied::EnqueuedLocalSize => write!(f, "enqueued work-group size"),
            Supplied::RegionOffset => write!(f, "first global id of the region"),
            Supplied::RegionGroupOffset => write!(f, "first work-group of the region"),
            Supplied::Data { bytes } => write!(f, "buffer with {} bytes of data", bytes.len()),
            Supplied::PrintfBuffer { size } => write!(f, "buffer of {size} bytes for printf"),
            Supplied::Sampler { bits } => write!(f, "sampler {bits:#x}"),
            Supplied::ChannelOrder { argument } => write!(f, "channel order of {argument}"),
            Supplied::ChannelDataType { argument } => write!(f, "channel type of {argument}"),
            Supplied::SamplerBits { argument } => write!(f, "sampler bits of {argument}"),
        }?;
        write!(f, " -> {}", self.place)
    }
}
