//! The options for OpenCL and SYCL kernels that are compiled for Vulkan.

use std::str::FromStr;

use crate::names::UnknownName;

/// What the Vulkan host and device of a kernel provide, for
/// [`Options::vulkan_host`](crate::Options::vulkan_host). The default suits every device.
///
/// ```
/// use llspv::{Environment, Options, VulkanHost};
///
/// let host = VulkanHost::new().push_constant_bytes(256).has_int64(true);
/// let options = Options::new().environment(Environment::Vulkan1_3).vulkan_host(host);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[must_use]
pub struct VulkanHost {
    pub(crate) push_constant_bytes: u32,
    pub(crate) uniform_bytes: u32,
    pub(crate) arguments: ArgumentBlock,
    pub(crate) range: RangeOffset,
    pub(crate) printf_bytes: u32,
    pub(crate) private_constant_bytes: u32,
    pub(crate) has_int64: bool,
    pub(crate) has_accurate_sqrt: bool,
    pub(crate) has_fused_fma: bool,
    /// For each [`FloatMode`], the widths that have it, joined with `|`.
    pub(crate) float_modes: [u32; 3],
}

/// Where the host puts the arguments of a kernel that are values or addresses.
///
/// It parses from `automatic`, `push-constants`, `uniform` and `uniform-each`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum ArgumentBlock {
    /// In push constants if they all fit, and otherwise in one uniform buffer.
    #[default]
    Automatic,
    /// In push constants. It is an error if they do not fit.
    PushConstants,
    /// In one uniform buffer.
    Uniform,
    /// Each in a uniform buffer of its own.
    UniformEach,
}

impl FromStr for ArgumentBlock {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "automatic" => Ok(Self::Automatic),
            "push-constants" => Ok(Self::PushConstants),
            "uniform" => Ok(Self::Uniform),
            "uniform-each" => Ok(Self::UniformEach),
            _ => Err(UnknownName::new(
                "place for arguments (automatic, push-constants, uniform or uniform-each)",
                name,
            )),
        }
    }
}

/// How the host tells a kernel where its range of work items starts.
///
/// It parses from `zero`, `specialized`, `pushed` and `regions`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum RangeOffset {
    /// Every range starts at zero.
    Zero,
    /// The global offset is three specialization constants, which are zero unless the host sets them.
    #[default]
    Specialized,
    /// The global offset is in push constants, so that a new one needs no new pipeline.
    Pushed,
    /// The host may dispatch a range as several regions, as it must if the work-groups differ in size or
    /// are too many for the device. Push constants describe the whole range and the region.
    Regions,
}

impl FromStr for RangeOffset {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "zero" => Ok(Self::Zero),
            "specialized" => Ok(Self::Specialized),
            "pushed" => Ok(Self::Pushed),
            "regions" => Ok(Self::Regions),
            _ => {
                Err(UnknownName::new("kind of offset (zero, specialized, pushed or regions)", name))
            }
        }
    }
}

/// A behaviour of floating-point arithmetic that a Vulkan device may offer.
///
/// It parses from `round-to-nearest`, `preserve-denormals` and `flush-denormals`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum FloatMode {
    /// Results are rounded to the nearest number (`RoundingModeRTE`).
    RoundToNearest,
    /// Denormal numbers are kept (`DenormPreserve`).
    PreserveDenormals,
    /// Denormal numbers become zero (`DenormFlushToZero`).
    FlushDenormals,
}

impl FromStr for FloatMode {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        match name {
            "round-to-nearest" => Ok(Self::RoundToNearest),
            "preserve-denormals" => Ok(Self::PreserveDenormals),
            "flush-denormals" => Ok(Self::FlushDenormals),
            _ => Err(UnknownName::new(
                "mode for floats (round-to-nearest, preserve-denormals or flush-denormals)",
                name,
            )),
        }
    }
}

impl Default for VulkanHost {
    fn default() -> Self {
        Self {
            push_constant_bytes: 128,
            uniform_bytes: 16 << 10,
            arguments: ArgumentBlock::Automatic,
            range: RangeOffset::Specialized,
            printf_bytes: 1 << 20,
            private_constant_bytes: 64,
            has_int64: false,
            has_accurate_sqrt: false,
            has_fused_fma: false,
            float_modes: [16, 0, 0],
        }
    }
}

impl VulkanHost {
    /// Returns the default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the device's `maxPushConstantsSize`. The default is 128.
    pub fn push_constant_bytes(self, bytes: u32) -> Self {
        Self { push_constant_bytes: bytes, ..self }
    }

    /// Sets the device's `maxUniformBufferRange`. The default is 16,384.
    pub fn uniform_bytes(self, bytes: u32) -> Self {
        Self { uniform_bytes: bytes, ..self }
    }

    /// Sets where the arguments go that are values or addresses.
    pub fn arguments(self, arguments: ArgumentBlock) -> Self {
        Self { arguments, ..self }
    }

    /// Sets how a kernel learns its global offset.
    pub fn range_offset(self, range: RangeOffset) -> Self {
        Self { range, ..self }
    }

    /// Sets the size of the buffer that `printf` writes to. The default is 1 MiB.
    pub fn printf_bytes(self, bytes: u32) -> Self {
        Self { printf_bytes: bytes, ..self }
    }

    /// Sets the size of the largest constant that each work item may hold in private memory. A larger
    /// one goes in a buffer that the host fills. The default is 64.
    pub fn private_constant_bytes(self, bytes: u32) -> Self {
        Self { private_constant_bytes: bytes, ..self }
    }

    /// Says that the host enables `shaderInt64`, so that addresses and sizes need not be pairs of words.
    pub fn has_int64(self, has_int64: bool) -> Self {
        Self { has_int64, ..self }
    }

    /// Says that the device's square root is accurate enough, so that it need not be corrected.
    pub fn has_accurate_sqrt(self, has_accurate_sqrt: bool) -> Self {
        Self { has_accurate_sqrt, ..self }
    }

    /// Says that the device's `Fma` rounds only once, so that it need not be computed in integers.
    pub fn has_fused_fma(self, has_fused_fma: bool) -> Self {
        Self { has_fused_fma, ..self }
    }

    /// Asks for a mode for the floats of 16, 32 or 64 `bits`, in a module that has such floats. Any other
    /// width is ignored. By default, only `half` is rounded to nearest on request.
    pub fn float_mode(mut self, mode: FloatMode, bits: u32) -> Self {
        let bits = if matches!(bits, 16 | 32 | 64) { bits } else { 0 };
        // The two modes for denormals exclude each other.
        if mode != FloatMode::RoundToNearest {
            self.float_modes[1..].iter_mut().for_each(|widths| *widths &= !bits);
        }
        self.float_modes[mode as usize] |= bits;
        self
    }
}
