//! Describes OpenCL's images and samplers in Vulkan's terms.

use anyhow::{Context, Result, bail};
use ash::vk::{self, Format, ImageViewType as View, SamplerAddressMode as Address};
use opencl3::memory as cl;

use super::{Image, Kind, Sampler};
use crate::driver::{self, Argument};

/// A type of channel.
#[derive(Clone, Copy)]
pub struct Channel {
    /// OpenCL's code for it, or 0 if OpenCL has none.
    pub code: u32,
    /// The type in which a test writes its values.
    pub value_type: &'static str,
    /// Its formats of one, two and four channels.
    pub formats: [Format; 3],
}

impl Channel {
    pub fn bytes(&self) -> usize {
        self.value_type[1..].parse::<usize>().map_or(0, |bits| bits / 8)
    }
}

const fn channel(code: u32, value_type: &'static str, formats: [Format; 3]) -> Channel {
    Channel { code, value_type, formats }
}

/// Each type of channel, with its name in a test.
#[rustfmt::skip]
pub const CHANNELS: &[(&str, Channel)] = &[
    ("unorm8", channel(cl::CL_UNORM_INT8, "u8", [Format::R8_UNORM, Format::R8G8_UNORM, Format::R8G8B8A8_UNORM])),
    ("unorm16", channel(cl::CL_UNORM_INT16, "u16", [Format::R16_UNORM, Format::R16G16_UNORM, Format::R16G16B16A16_UNORM])),
    ("i8", channel(cl::CL_SIGNED_INT8, "i8", [Format::R8_SINT, Format::R8G8_SINT, Format::R8G8B8A8_SINT])),
    ("i16", channel(cl::CL_SIGNED_INT16, "i16", [Format::R16_SINT, Format::R16G16_SINT, Format::R16G16B16A16_SINT])),
    ("i32", channel(cl::CL_SIGNED_INT32, "i32", [Format::R32_SINT, Format::R32G32_SINT, Format::R32G32B32A32_SINT])),
    ("i64", channel(0, "i64", [Format::R64_SINT, Format::R64G64_SINT, Format::R64G64B64A64_SINT])),
    ("u8", channel(cl::CL_UNSIGNED_INT8, "u8", [Format::R8_UINT, Format::R8G8_UINT, Format::R8G8B8A8_UINT])),
    ("u16", channel(cl::CL_UNSIGNED_INT16, "u16", [Format::R16_UINT, Format::R16G16_UINT, Format::R16G16B16A16_UINT])),
    ("u32", channel(cl::CL_UNSIGNED_INT32, "u32", [Format::R32_UINT, Format::R32G32_UINT, Format::R32G32B32A32_UINT])),
    ("u64", channel(0, "u64", [Format::R64_UINT, Format::R64G64_UINT, Format::R64G64B64A64_UINT])),
    ("f16", channel(cl::CL_HALF_FLOAT, "f16", [Format::R16_SFLOAT, Format::R16G16_SFLOAT, Format::R16G16B16A16_SFLOAT])),
    ("f32", channel(cl::CL_FLOAT, "f32", [Format::R32_SFLOAT, Format::R32G32_SFLOAT, Format::R32G32B32A32_SFLOAT])),
];

/// The addressing modes, in the order of OpenCL's `CLK_ADDRESS_…` and `CL_ADDRESS_…` numbers.
const ADDRESSING: [Address; 5] = [
    Address::CLAMP_TO_EDGE,
    Address::CLAMP_TO_EDGE,
    Address::CLAMP_TO_BORDER,
    Address::REPEAT,
    Address::MIRRORED_REPEAT,
];

const CLK_FILTER_NEAREST: u32 = 0x10;
const CLK_FILTER_LINEAR: u32 = 0x20;

pub(super) fn image(image: &driver::Image, storage: bool) -> Result<Kind> {
    let channel = CHANNELS.iter().find(|row| row.1.code == image.channel_type);
    let channel = channel.context("Vulkan has no such channels")?.1;
    let (format, channels) = match image.channel_order {
        cl::CL_R | cl::CL_DEPTH => (channel.formats[0], 1),
        cl::CL_RG => (channel.formats[1], 2),
        cl::CL_RGBA => (channel.formats[2], 4),
        cl::CL_BGRA if channel.code == cl::CL_UNORM_INT8 => (Format::B8G8R8A8_UNORM, 4),
        _ => bail!("Vulkan has no such order of channels"),
    };
    let (format, [width, height, depth]) = (format.as_raw(), image.size.map(|it| it as u32));
    let (view, size, layers) = match image.kind {
        cl::CL_MEM_OBJECT_IMAGE1D_BUFFER => return Ok(Kind::TexelBuffer { storage, format }),
        cl::CL_MEM_OBJECT_IMAGE1D => (View::TYPE_1D, [width, 1, 1], 1),
        cl::CL_MEM_OBJECT_IMAGE1D_ARRAY => (View::TYPE_1D_ARRAY, [width, 1, 1], height),
        cl::CL_MEM_OBJECT_IMAGE2D => (View::TYPE_2D, [width, height, 1], 1),
        cl::CL_MEM_OBJECT_IMAGE2D_ARRAY => (View::TYPE_2D_ARRAY, [width, height, 1], depth),
        _ => (View::TYPE_3D, [width, height, depth], 1),
    };
    let (view_type, texel_bytes) = (view.as_raw(), channels * channel.bytes() as u32);
    let image = Image { view_type, format, texel_bytes, size, layers, levels: 1 };
    Ok(Kind::Image { storage, image })
}

/// Returns the `CLK_…` bits of an argument that is a sampler.
pub(super) fn sampler_bits(argument: &Argument) -> Result<u32> {
    let &Argument::Sampler { normalized, addressing, filter } = argument else {
        bail!("the argument is no sampler")
    };
    let filter =
        if filter == cl::CL_FILTER_LINEAR { CLK_FILTER_LINEAR } else { CLK_FILTER_NEAREST };
    Ok(u32::from(normalized) | (addressing - cl::CL_ADDRESS_NONE) << 1 | filter)
}

/// Returns the sampler that has these `CLK_…` bits.
pub(super) fn sampler(bits: u32) -> Kind {
    let filter =
        if bits & CLK_FILTER_LINEAR == 0 { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
    Kind::Sampler(Sampler {
        normalized: bits & 1 == 1,
        addressing: ADDRESSING[bits as usize >> 1 & 0b111].as_raw(),
        filter: filter.as_raw(),
        mipmap_mode: vk::SamplerMipmapMode::NEAREST.as_raw(),
        comparison: None,
    })
}
