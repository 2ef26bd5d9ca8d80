//! The releases of OpenCL and Vulkan that a module can be held to, with the versions of SPIR-V and
//! the capabilities that each accepts.
//!
//! Their rules on instructions and kernels are checked in `target::kernel::emit::environment`.

use std::fmt;
use std::str::FromStr;

use llspv_spirv::{self as spirv, Capability, Version};

use crate::names::UnknownName;

/// The note on each error that an environment's rules cause.
pub(crate) const ADVICE: &str = "for a device that accepts more, change or remove `--target-env`";

/// A release of OpenCL or Vulkan, for [`Options::environment`](crate::Options::environment).
///
/// It parses from and prints as a name such as `opencl1.2`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Environment {
    /// OpenCL 1.2 with `cl_khr_il_program`, which takes SPIR-V 1.0.
    OpenCl1_2,
    /// OpenCL 2.0 with `cl_khr_il_program`, which takes SPIR-V 1.0.
    OpenCl2_0,
    /// OpenCL 3.0 with its optional features. It sets no limit on the version of SPIR-V, because
    /// each device states its own.
    OpenCl3_0,
    /// Vulkan 1.2 with its optional features: compute shaders in SPIR-V up to 1.5.
    Vulkan1_2,
    /// Vulkan 1.3 with its optional features: compute shaders in SPIR-V up to 1.6.
    Vulkan1_3,
}

const NAMES: [(&str, Environment); 5] = [
    ("opencl1.2", Environment::OpenCl1_2),
    ("opencl2.0", Environment::OpenCl2_0),
    ("opencl3.0", Environment::OpenCl3_0),
    ("vulkan1.2", Environment::Vulkan1_2),
    ("vulkan1.3", Environment::Vulkan1_3),
];

const SINCE_OPENCL_1_2: &[Capability] = &[
    Capability::Addresses,
    Capability::Float16,
    Capability::Float16Buffer,
    Capability::Float64,
    Capability::Image1D,
    Capability::ImageBasic,
    Capability::ImageBuffer,
    Capability::Int8,
    Capability::Int16,
    Capability::Int64,
    Capability::Kernel,
    Capability::Linkage,
    Capability::LiteralSampler,
    Capability::Sampled1D,
    Capability::SampledBuffer,
    Capability::Vector16,
];

const SINCE_OPENCL_2_0: &[Capability] = &[
    Capability::DeviceEnqueue,
    Capability::GenericPointer,
    Capability::Groups,
    Capability::ImageReadWrite,
    Capability::Pipes,
];

/// All of these but `SubgroupDispatch` come with one of Khronos's extensions of OpenCL.
const SINCE_OPENCL_3_0: &[Capability] = &[
    Capability::DotProduct,
    Capability::DotProductInput4x8Bit,
    Capability::DotProductInput4x8BitPacked,
    Capability::GroupNonUniform,
    Capability::GroupNonUniformArithmetic,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformClustered,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformShuffleRelative,
    Capability::GroupNonUniformVote,
    Capability::ImageMipmap,
    Capability::Int64Atomics,
    Capability::NamedBarrier,
    Capability::SubgroupDispatch,
];

const SINCE_VULKAN_1_2: &[Capability] = &[
    Capability::DenormFlushToZero,
    Capability::DenormPreserve,
    Capability::DerivativeControl,
    Capability::DeviceGroup,
    Capability::Float16,
    Capability::Float64,
    Capability::GroupNonUniform,
    Capability::GroupNonUniformArithmetic,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformClustered,
    Capability::GroupNonUniformQuad,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformVote,
    Capability::Image1D,
    Capability::ImageBuffer,
    Capability::ImageCubeArray,
    Capability::ImageGatherExtended,
    Capability::ImageMSArray,
    Capability::ImageQuery,
    Capability::Int16,
    Capability::Int64,
    Capability::Int64Atomics,
    Capability::Int8,
    Capability::Matrix,
    Capability::MinLod,
    Capability::PhysicalStorageBufferAddresses,
    Capability::RoundingModeRTE,
    Capability::RuntimeDescriptorArray,
    Capability::Sampled1D,
    Capability::SampledBuffer,
    Capability::SampledCubeArray,
    Capability::SampledImageArrayDynamicIndexing,
    Capability::SampledImageArrayNonUniformIndexing,
    Capability::Shader,
    Capability::ShaderNonUniform,
    Capability::SignedZeroInfNanPreserve,
    Capability::StorageBuffer16BitAccess,
    Capability::StorageBufferArrayDynamicIndexing,
    Capability::StorageBufferArrayNonUniformIndexing,
    Capability::StorageImageArrayDynamicIndexing,
    Capability::StorageImageArrayNonUniformIndexing,
    Capability::StorageImageExtendedFormats,
    Capability::StorageImageMultisample,
    Capability::StorageImageReadWithoutFormat,
    Capability::StorageImageWriteWithoutFormat,
    Capability::StoragePushConstant16,
    Capability::StorageTexelBufferArrayDynamicIndexing,
    Capability::StorageTexelBufferArrayNonUniformIndexing,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::UniformBufferArrayDynamicIndexing,
    Capability::UniformBufferArrayNonUniformIndexing,
    Capability::UniformTexelBufferArrayDynamicIndexing,
    Capability::UniformTexelBufferArrayNonUniformIndexing,
];

const SINCE_VULKAN_1_3: &[Capability] =
    &[Capability::DotProduct, Capability::DotProductInput4x8BitPacked];

impl Environment {
    pub(crate) fn is_vulkan(self) -> bool {
        matches!(self, Self::Vulkan1_2 | Self::Vulkan1_3)
    }

    /// Returns the highest version and the capabilities, in the form that the SPIR-V builder
    /// checks.
    pub(crate) fn limits(self) -> &'static spirv::Environment {
        match self {
            Self::OpenCl1_2 => &spirv::Environment {
                name: "OpenCL 1.2",
                max_version: Version::V1_0,
                capabilities: &[SINCE_OPENCL_1_2],
            },
            Self::OpenCl2_0 => &spirv::Environment {
                name: "OpenCL 2.0",
                max_version: Version::V1_0,
                capabilities: &[SINCE_OPENCL_1_2, SINCE_OPENCL_2_0],
            },
            Self::OpenCl3_0 => &spirv::Environment {
                name: "OpenCL 3.0",
                max_version: Version::LATEST,
                capabilities: &[SINCE_OPENCL_1_2, SINCE_OPENCL_2_0, SINCE_OPENCL_3_0],
            },
            Self::Vulkan1_2 => &spirv::Environment {
                name: "Vulkan 1.2",
                max_version: Version::V1_5,
                capabilities: &[SINCE_VULKAN_1_2],
            },
            Self::Vulkan1_3 => &spirv::Environment {
                name: "Vulkan 1.3",
                max_version: Version::V1_6,
                capabilities: &[SINCE_VULKAN_1_2, SINCE_VULKAN_1_3],
            },
        }
    }

    /// Returns every environment.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|row| row.1)
    }

    /// Returns the name that the environment parses from, such as `vulkan1.3`.
    pub fn name(self) -> &'static str {
        NAMES.into_iter().find(|row| row.1 == self).map_or("", |row| row.0)
    }
}

impl FromStr for Environment {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        Self::all()
            .find(|it| it.name() == name)
            .ok_or_else(|| UnknownName::new("environment", name))
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
