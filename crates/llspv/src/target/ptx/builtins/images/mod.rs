//! Lowers the builtins on images and samplers, in PTX's independent texture mode.
//!
//! A read-only image is a texture, which `tex` reads and `txq` queries. Any other is a surface,
//! which `sust` writes, `suld` reads and `suq` queries:
//!
//! ```text
//! read_imagef(image, sampler, at)   =>   tex.2d.v4.f32.f32 {r, g, b, a}, [image, sampler, {x, y}];
//! write_imagef(image, at, texel)    =>   sust.p.2d.v4.b32.zero [image, {x, y}], {r, g, b, a};
//! ```

mod formats;
mod samplers;
mod surfaces;
mod textures;

use llspv_ir::{Builder, Result, Type, Value};

pub(super) use self::samplers::Samplers;
use crate::source::opencl::builtins::device::Lowered;
use crate::source::opencl::builtins::device::images::{
    self, Access, CLK_R, CLK_SNORM_INT8, Images, Operand, Query, Selector,
};
use crate::source::opencl::builtins::{Call, ImageKind};
use crate::target::ptx::{Ptx, assembly};

const AXES: [&str; 3] = ["width", "height", "depth"];
const NO_LEVELS: &str = "PTX has mipmap levels only in read-only images";

/// Lowers a builtin on images, and returns `None` for any other.
pub(super) fn lower(
    b: &mut Builder,
    ptx: &mut Ptx,
    samplers: &mut Samplers,
    call: &Call,
) -> Result<Option<Value>> {
    images::lower(b, &mut Instructions { ptx, samplers }, call)
}

struct Instructions<'a> {
    ptx: &'a mut Ptx,
    samplers: &'a mut Samplers,
}

impl Images for Instructions<'_> {
    fn make_sampler(&mut self, b: &mut Builder, bits: u64, ty: Type) -> Lowered {
        self.samplers.make(b, self.ptx, bits, ty)
    }

    fn sample(&mut self, b: &mut Builder, access: Access, sampler: Value) -> Lowered<[Value; 4]> {
        textures::sample(b, access, self.samplers.operand(sampler))
    }

    fn read(&mut self, b: &mut Builder, access: Access) -> Lowered<[Value; 4]> {
        match access.image.is_read_only {
            true => textures::fetch(b, self.ptx, access),
            false => surfaces::read(b, access),
        }
    }

    fn write(&mut self, b: &mut Builder, access: Access, texel: [Value; 4]) -> Lowered {
        surfaces::write(b, access, texel)
    }

    fn query(&mut self, b: &mut Builder, image: Operand, query: Query) -> Lowered {
        let property = match query {
            Query::Size(_, Some(_)) if !image.is_read_only => return Err(NO_LEVELS),
            Query::Size(axis, Some(level)) => {
                let query = format!("txq.level.{}.b32 $0, [$1], $2;", AXES[axis as usize]);
                return Ok(assembly::call(b, &query, Type::I32, &[image.value, level]));
            }
            Query::Levels | Query::Samples if !image.is_read_only => {
                return Err("PTX has levels and samples only in read-only images");
            }
            Query::Size(axis, None) => AXES[axis as usize],
            Query::Layers => "array_size",
            Query::ChannelOrder => "channel_order",
            Query::ChannelDataType => "channel_data_type",
            Query::Levels => "num_mipmap_levels",
            Query::Samples => "num_samples",
        };
        Ok(property_of(b, image, property))
    }
}

fn property_of(b: &mut Builder, image: Operand, property: &str) -> Value {
    let query = if image.is_read_only { "txq" } else { "suq" };
    assembly::call(b, &format!("{query}.{property}.b32 $0, [$1];"), Type::I32, &[image.value])
}

/// Returns the word that an instruction has for an image's shape, such as `a2d`.
fn geometry(kind @ ImageKind { arrayed, multisampled, .. }: ImageKind) -> String {
    let (array, samples) = (if arrayed { "a" } else { "" }, if multisampled { "ms" } else { "" });
    format!("{array}{}d{samples}", kind.dimensions())
}

/// Returns the coordinates in PTX's order: the layer, the sample and then the dimensions.
fn coordinates(access: &Access) -> Vec<Value> {
    let (place, layer) = access.coordinates.split_at(access.image.kind.dimensions() as usize);
    let sample = if let Selector::Sample(sample) = access.selector { Some(sample) } else { None };
    [layer, sample.as_slice(), place].concat()
}

/// The operands of an instruction that is being spelled, whose outputs come first.
struct Operands {
    outputs: usize,
    inputs: Vec<Value>,
}

impl Operands {
    fn after(outputs: usize) -> Self {
        Self { outputs, inputs: Vec::new() }
    }

    /// Adds an input, and returns its spelling.
    fn scalar(&mut self, value: Value) -> String {
        self.inputs.push(value);
        format!("${}", self.outputs + self.inputs.len() - 1)
    }

    /// Adds a vector of inputs. PTX has none with three lanes, so the last of those is repeated.
    fn vector(&mut self, values: &[Value]) -> String {
        let mut lanes = Vec::from_iter(values.iter().map(|&value| self.scalar(value)));
        if lanes.len() == 3 {
            lanes.push(lanes[2].clone());
        }
        format!("{{{}}}", lanes.join(", "))
    }
}
