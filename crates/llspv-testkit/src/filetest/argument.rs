//! Parses a kernel's `arg:` directive, such as `buffer 1 2 3` or `image2d 4x2 rgba f32`, into an
//! argument for the OpenCL driver. The parts that a shader's `arg:` shares are public.

use anyhow::{Context, Result, bail, ensure};
use opencl3::memory as cl;

use super::values::Values;
use crate::driver::vulkan::opaque::CHANNELS;
use crate::driver::{Argument, Image};

/// A buffer has at least this size, so that a kernel may use more of it than its test spells out.
pub const BUFFER_BYTES: usize = 4096;

/// The name of each kind of image, with OpenCL's code for it and its number of dimensions.
const IMAGE_KINDS: &[(&str, (u32, usize))] = &[
    ("image1d", (cl::CL_MEM_OBJECT_IMAGE1D, 1)),
    ("image1d_buffer", (cl::CL_MEM_OBJECT_IMAGE1D_BUFFER, 1)),
    ("image1d_array", (cl::CL_MEM_OBJECT_IMAGE1D_ARRAY, 2)),
    ("image2d", (cl::CL_MEM_OBJECT_IMAGE2D, 2)),
    ("image2d_array", (cl::CL_MEM_OBJECT_IMAGE2D_ARRAY, 3)),
    ("image3d", (cl::CL_MEM_OBJECT_IMAGE3D, 3)),
];

/// The name of each channel order, with OpenCL's code for it and its number of channels.
const CHANNEL_ORDERS: &[(&str, (u32, usize))] = &[
    ("r", (cl::CL_R, 1)),
    ("rg", (cl::CL_RG, 2)),
    ("rgba", (cl::CL_RGBA, 4)),
    ("bgra", (cl::CL_BGRA, 4)),
    ("depth", (cl::CL_DEPTH, 1)),
];

pub const COORDINATES: &[(&str, bool)] = &[("unnormalized", false), ("normalized", true)];

const ADDRESSING_MODES: &[(&str, u32)] = &[
    ("none", cl::CL_ADDRESS_NONE),
    ("clamp_to_edge", cl::CL_ADDRESS_CLAMP_TO_EDGE),
    ("clamp", cl::CL_ADDRESS_CLAMP),
    ("repeat", cl::CL_ADDRESS_REPEAT),
    ("mirrored_repeat", cl::CL_ADDRESS_MIRRORED_REPEAT),
];

const FILTERS: &[(&str, u32)] =
    &[("nearest", cl::CL_FILTER_NEAREST), ("linear", cl::CL_FILTER_LINEAR)];

pub fn parse(text: &str) -> Result<Argument> {
    Ok(match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["buffer", ref values @ ..] => Argument::Buffer(buffer(values)?),
        ["local", size] => Argument::Local(size.parse()?),
        ["sampler", coordinates, addressing, filter] => Argument::Sampler {
            normalized: look_up(COORDINATES, coordinates)?,
            addressing: look_up(ADDRESSING_MODES, addressing)?,
            filter: look_up(FILTERS, filter)?,
        },
        ["pipe", packet_size, packets] => {
            Argument::Pipe { packet_size: packet_size.parse()?, packets: packets.parse()? }
        }
        ["queue"] => Argument::DeviceQueue,
        [kind, size, order, channel, ref values @ ..] if kind.starts_with("image") => {
            Argument::Image(image(kind, size, order, channel, &values.join(" "))?)
        }
        [] => bail!("the argument is empty"),
        _ => Argument::Value(Values::parse(text)?.bytes()),
    })
}

fn image(kind: &str, size: &str, order: &str, channel: &str, values: &str) -> Result<Image> {
    let (kind, dimensions) = look_up(IMAGE_KINDS, kind)?;
    let (channel_order, channels) = look_up(CHANNEL_ORDERS, order)?;
    let channel = look_up(CHANNELS, channel)?;
    let size = in_three_dimensions(&extents(size, dimensions)?).map(|extent| extent as usize);
    let bytes = size.iter().product::<usize>() * channels * channel.bytes();
    let pixels = pixels(channel.value_type, values, bytes)?;
    Ok(Image { kind, size, channel_order, channel_type: channel.code, pixels })
}

/// Returns the bytes of `values`, padded with zeros to [`BUFFER_BYTES`].
pub fn buffer(values: &[&str]) -> Result<Vec<u8>> {
    let mut bytes = Values::parse(&values.join(" "))?.bytes();
    bytes.resize(bytes.len().max(BUFFER_BYTES), 0);
    Ok(bytes)
}

/// Parses a size such as `4x2`.
pub fn extents(size: &str, dimensions: usize) -> Result<Vec<usize>> {
    let extents = size.split('x').map(str::parse).collect::<Result<Vec<_>, _>>()?;
    ensure!(extents.len() == dimensions, "this kind of image has {dimensions} dimensions");
    Ok(extents)
}

/// Pads a size to three dimensions with ones.
pub fn in_three_dimensions(extents: &[usize]) -> [u32; 3] {
    [0, 1, 2].map(|axis| extents.get(axis).map_or(1, |&extent| extent as u32))
}

/// Returns the contents of an image of `bytes` bytes: `values` as `value_type`, and then zeros.
pub fn pixels(value_type: &str, values: &str, bytes: usize) -> Result<Vec<u8>> {
    let mut pixels = Values::parse(&format!("{value_type} {values}"))?.bytes();
    ensure!(pixels.len() <= bytes, "the image holds only {bytes} bytes");
    pixels.resize(bytes, 0);
    Ok(pixels)
}

/// Returns the entry of `table` for `word`, or an error that lists the words that there are.
pub fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Result<T> {
    let names = || table.iter().map(|row| row.0).collect::<Vec<_>>().join(", ");
    let row = table.iter().find(|row| row.0 == word);
    row.map(|row| row.1).with_context(|| format!("`{word}` is not one of {}", names()))
}
