//! Parses a shader's `arg:` directives, such as `@2.5 uniform 1 2` or `texture2d 4x2 rgba f32`,
//! into resources for the Vulkan driver, and gives each its set and binding.

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, CompareOp, Format, ImageViewType as View, SamplerAddressMode as Address};

use super::argument::{self, BUFFER_BYTES, COORDINATES, look_up};
use super::values::Values;
use crate::driver::vulkan::opaque::{CHANNELS, Channel};
use crate::driver::vulkan::{Image, Kind, Resource, Sampler, Slot};

/// An image's type of view (`None` for a texel buffer), its number of dimensions, and whether a
/// number of layers follows them in its size.
type Shape = (Option<View>, usize, bool);

const SHAPES: &[(&str, Shape)] = &[
    ("1d_buffer", (None, 1, false)),
    ("1d", (Some(View::TYPE_1D), 1, false)),
    ("1d_array", (Some(View::TYPE_1D_ARRAY), 1, true)),
    ("2d", (Some(View::TYPE_2D), 2, false)),
    ("2d_array", (Some(View::TYPE_2D_ARRAY), 2, true)),
    ("3d", (Some(View::TYPE_3D), 3, false)),
    ("cube", (Some(View::CUBE), 2, true)),
    ("cube_array", (Some(View::CUBE_ARRAY), 2, true)),
];

/// The name of each channel order, with the base-2 logarithm of its number of channels.
const CHANNEL_ORDERS: &[(&str, usize)] = &[("r", 0), ("rg", 1), ("rgba", 2), ("depth", 0)];

const ADDRESSING_MODES: &[(&str, Address)] = &[
    ("clamp_to_edge", Address::CLAMP_TO_EDGE),
    ("clamp", Address::CLAMP_TO_BORDER),
    ("repeat", Address::REPEAT),
    ("mirrored_repeat", Address::MIRRORED_REPEAT),
];

const FILTERS: &[(&str, (vk::Filter, vk::SamplerMipmapMode))] = &[
    ("nearest", (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST)),
    ("linear", (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR)),
];

const COMPARISONS: &[(&str, CompareOp)] = &[
    ("<", CompareOp::LESS),
    ("<=", CompareOp::LESS_OR_EQUAL),
    ("==", CompareOp::EQUAL),
    ("!=", CompareOp::NOT_EQUAL),
    (">=", CompareOp::GREATER_OR_EQUAL),
    (">", CompareOp::GREATER),
];

/// A shader's arguments. The first is always there: a buffer of zeros at set 0, binding 0.
pub struct Resources(pub Vec<Resource>);

impl Default for Resources {
    fn default() -> Self {
        let (slot, kind) = (Some(Slot::default()), Kind::Buffer { storage: true });
        Resources(vec![Resource { slot, kind, bytes: vec![0; BUFFER_BYTES] }])
    }
}

impl Resources {
    /// Adds the resource that one `arg:` directive describes.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let words: Vec<_> = text.split_whitespace().collect();
        let previous = self.0.last().and_then(|resource| resource.slot).unwrap_or_default();
        let (slot, words) = match words[..] {
            ["+", ref rest @ ..] => (previous, rest),
            [slot, ref rest @ ..] if slot.starts_with('@') => {
                (self.claim(slot[1..].parse()?)?, rest)
            }
            _ => (self.claim(Slot { binding: previous.binding + 1, ..previous })?, &words[..]),
        };
        let (kind, bytes) = parse(words)?;
        self.0.push(Resource { slot: Some(slot), kind, bytes });
        Ok(())
    }

    /// Returns `slot` if it is free. If argument 0 is there, that is left unbound; any other
    /// earlier argument there is an error.
    fn claim(&mut self, slot: Slot) -> Result<Slot> {
        self.0[0].slot.take_if(|taken| *taken == slot);
        let is_free = self.0.iter().all(|resource| resource.slot != Some(slot));
        ensure!(is_free, "an earlier argument is at {slot}; `+` adds to its array");
        Ok(slot)
    }
}

impl std::str::FromStr for Slot {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (set, binding) = text.split_once('.').unwrap_or(("0", text));
        Ok(Slot { set: set.parse()?, binding: binding.parse()? })
    }
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "set {}, binding {}", self.set, self.binding)
    }
}

fn parse(words: &[&str]) -> Result<(Kind, Vec<u8>)> {
    Ok(match *words {
        ["buffer", "exact", ref values @ ..] => {
            (Kind::Buffer { storage: true }, Values::parse(&values.join(" "))?.bytes())
        }
        [kind @ ("buffer" | "uniform"), ref values @ ..] => {
            (Kind::Buffer { storage: kind == "buffer" }, argument::buffer(values)?)
        }
        ["sampler", coordinates, addressing, filter, ref comparison @ ..]
            if comparison.len() < 2 =>
        {
            let (filter, mipmap_mode) = look_up(FILTERS, filter)?;
            let comparison = comparison.first().map(|word| look_up(COMPARISONS, word));
            let sampler = Sampler {
                normalized: look_up(COORDINATES, coordinates)?,
                addressing: look_up(ADDRESSING_MODES, addressing)?.as_raw(),
                filter: filter.as_raw(),
                mipmap_mode: mipmap_mode.as_raw(),
                comparison: comparison.transpose()?.map(CompareOp::as_raw),
            };
            (Kind::Sampler(sampler), Vec::new())
        }
        [kind, size, order, channel, ref values @ ..] => image(kind, size, order, channel, values)?,
        _ => bail!("a shader takes a `buffer`, `uniform`, `image…`, `texture…` or `sampler`"),
    })
}

fn image(
    kind: &str,
    size: &str,
    order: &str,
    channel: &str,
    values: &[&str],
) -> Result<(Kind, Vec<u8>)> {
    let shape = kind.strip_prefix("image").or(kind.strip_prefix("texture"));
    let shape = shape.with_context(|| format!("a shader takes no `{kind}`"))?;
    let (view, dimensions, is_layered) = look_up(SHAPES, shape)?;
    let found @ Channel { value_type, formats, .. } = look_up(CHANNELS, channel)?;
    let column = look_up(CHANNEL_ORDERS, order)?;
    ensure!(order != "depth" || channel == "f32", "a depth image holds `f32`");
    let format = if order == "depth" { Format::D32_SFLOAT } else { formats[column] }.as_raw();
    let (size, levels) = size.split_once('/').unwrap_or((size, "1"));
    let mut extents = argument::extents(size, dimensions + usize::from(is_layered))?;
    let layers = extents.pop_if(|_| is_layered).unwrap_or(1);
    let image = Image {
        view_type: view.unwrap_or_default().as_raw(),
        format,
        texel_bytes: (found.bytes() as u32) << column,
        size: argument::in_three_dimensions(&extents),
        layers: layers as u32,
        levels: levels.parse()?,
    };
    let storage = kind.starts_with("image");
    let kind = match view {
        Some(_) => Kind::Image { storage, image },
        None => Kind::TexelBuffer { storage, format },
    };
    let bytes = image.level_offset(image.levels) as usize;
    Ok((kind, argument::pixels(value_type, &values.join(" "), bytes)?))
}

#[cfg(test)]
mod tests {
    use super::Resources;

    fn slots(lines: &[&str]) -> anyhow::Result<Vec<Option<(u32, u32)>>> {
        let mut resources = Resources::default();
        lines.iter().try_for_each(|line| resources.add(line))?;
        Ok(resources.0.iter().map(|it| it.slot.map(|slot| (slot.set, slot.binding))).collect())
    }

    #[test]
    fn an_argument_takes_the_next_binding_unless_it_names_one() {
        let found = slots(&["buffer", "+ buffer", "@2.5 uniform", "buffer", "@0 buffer"]).unwrap();
        let bound = [(0, 1), (0, 1), (2, 5), (2, 6), (0, 0)].map(Some);
        assert_eq!((found[0], &found[1..]), (None, &bound[..]));
        assert!(slots(&["buffer", "@1 buffer"]).is_err());
    }
}
