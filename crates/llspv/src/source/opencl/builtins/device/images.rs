//! Reads the builtins on images and samplers into the few operations of the trait [`Images`].
//!
//! OpenCL C's functions and SPIR-V's instructions have their arguments in other places, and their
//! texels in other types. A target sees one [`Access`], and texels of four 32-bit channels.

use llspv_ir::{Builder, CastOp, Result, Type, TypeData, Value};
use llspv_spirv::{ImageOperands, Op as Spv};

use super::{Lowered, pairs, unsupported};
use crate::source::opencl::builtins::operation::{Extent, Image, Operation as O, Spirv};
use crate::source::opencl::builtins::{Call, Element, ImageKind, Kind};

/// The first of OpenCL C's channel orders, and the first of its channel data types. SPIR-V counts both
/// from 0.
pub const CLK_R: u64 = 0x10B0;
pub const CLK_SNORM_INT8: u64 = 0x10D0;

/// A target's instructions on images.
pub trait Images {
    /// Returns the sampler of type `ty` that the `CLK_…` bits describe.
    fn make_sampler(&mut self, b: &mut Builder, bits: u64, ty: Type) -> Lowered;
    fn sample(&mut self, b: &mut Builder, access: Access, sampler: Value) -> Lowered<[Value; 4]>;
    /// Reads a texel without a sampler.
    fn read(&mut self, b: &mut Builder, access: Access) -> Lowered<[Value; 4]>;
    /// Writes a texel, whose channels have 32 bits each.
    fn write(&mut self, b: &mut Builder, access: Access, texel: [Value; 4]) -> Lowered;
    /// Returns an `i32`.
    fn query(&mut self, b: &mut Builder, image: Operand, query: Query) -> Lowered;
}

/// An image, as an argument of a builtin.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub kind: ImageKind,
    pub is_read_only: bool,
}

#[derive(Clone, Copy)]
pub enum Query {
    /// The width (0), the height (1) or the depth (2), at the first level unless one is given.
    Size(u32, Option<Value>),
    Layers,
    /// The order and the data type of the channels, as OpenCL C numbers them.
    ChannelOrder,
    ChannelDataType,
    Levels,
    Samples,
}

/// The place that a read or a write goes to.
pub struct Access {
    pub image: Operand,
    /// One number for each dimension, followed by the layer if the image is an array.
    pub coordinates: Vec<Value>,
    pub selector: Selector,
    /// Whether the texel's channels are signed integers, unsigned ones or floats.
    pub channels: Kind,
}

/// Which level or sample of an image is accessed.
#[derive(Clone, Copy)]
pub enum Selector {
    First,
    Level(Value),
    Gradients([Value; 2]),
    Sample(Value),
}

/// Lowers a builtin on images, and returns `None` for any other.
pub fn lower(b: &mut Builder, target: &mut impl Images, call: &Call) -> Result<Option<Value>> {
    let lowered = match call.operation {
        O::Image(operation) => opencl(b, target, call, operation).map(Some),
        O::Spirv(Spirv::Core(op)) => spirv(b, target, call, op),
        _ => Ok(None),
    };
    lowered.map_err(|reason| unsupported(b.module, call.func, reason))
}

fn opencl(b: &mut Builder, target: &mut impl Images, call: &Call, operation: Image) -> Lowered {
    let args = &call.args[..];
    let (image, signature) = (Operand::new(b, call, args[0]), &call.overload.signature);
    let channels = |element| if let Element::Fixed(it) = element { it.kind } else { Kind::Float };
    let queries = match operation {
        Image::MakeSampler => {
            let bits = b.constant_bits(args[0]).ok_or("a sampler must be made from a constant")?;
            return target.make_sampler(b, bits, call.result);
        }
        Image::Sample => {
            let selector = match args[3..] {
                [level] => Selector::Level(level),
                [along_x, along_y] => Selector::Gradients([along_x, along_y]),
                _ => Selector::First,
            };
            let access =
                Access::new(b, image, args[2], selector, channels(signature.result.element))?;
            let texel = target.sample(b, access, args[1])?;
            return fit_texel(b, texel, call.result);
        }
        Image::Read => {
            let selector = args.get(2).map_or(Selector::First, |&it| Selector::Sample(it));
            let access =
                Access::new(b, image, args[1], selector, channels(signature.result.element))?;
            let texel = target.read(b, access)?;
            return fit_texel(b, texel, call.result);
        }
        Image::Write => {
            let last = args.len() - 1;
            let selector = if last == 3 { Selector::Level(args[2]) } else { Selector::First };
            let channels = channels(signature.params[last].element);
            let access = Access::new(b, image, args[1], selector, channels)?;
            let texel = widen_texel(b, args[last], channels)?;
            return target.write(b, access, texel);
        }
        Image::Size(Extent::Axis(axis)) => vec![Query::Size(axis.into(), None)],
        Image::Size(Extent::Layer) => image.layer_sizes(None),
        Image::Size(Extent::LayerCount) => vec![Query::Layers],
        Image::ChannelOrder => vec![Query::ChannelOrder],
        Image::ChannelDataType => vec![Query::ChannelDataType],
        Image::SampleCount => vec![Query::Samples],
        Image::LevelCount => vec![Query::Levels],
    };
    let answers = queries.into_iter().map(|query| target.query(b, image, query));
    let answers = answers.collect::<Lowered<_>>()?;
    Ok(fit_integers(b, answers, call.result))
}

fn spirv(
    b: &mut Builder,
    target: &mut impl Images,
    call: &Call,
    op: Spv,
) -> Lowered<Option<Value>> {
    let args = &call.args[..];
    Ok(Some(match op {
        Spv::SampledImage => pairs::join(b, args[0], args[1], call.result)?,
        Spv::Image => Some(b.extract(args[0], 0))
            .filter(|&image| b.type_of(image) == call.result)
            .ok_or("its result is another kind of image")?,
        Spv::ImageSampleExplicitLod => {
            let [image, sampler] = [0, 1].map(|index| b.extract(args[0], index));
            let access = spirv_access(b, call, image, &args[2..], call.result)?;
            let texel = target.sample(b, access, sampler)?;
            fit_texel(b, texel, call.result)?
        }
        Spv::ImageRead => {
            let access = spirv_access(b, call, args[0], &args[2..], call.result)?;
            let texel = target.read(b, access)?;
            fit_texel(b, texel, call.result)?
        }
        Spv::ImageWrite => {
            let access = spirv_access(b, call, args[0], &args[3..], b.type_of(args[2]))?;
            let texel = widen_texel(b, args[2], access.channels)?;
            target.write(b, access, texel)?
        }
        Spv::ImageQueryOrder | Spv::ImageQueryFormat => {
            let (query, first) = match op {
                Spv::ImageQueryOrder => (Query::ChannelOrder, CLK_R),
                _ => (Query::ChannelDataType, CLK_SNORM_INT8),
            };
            let image = Operand::new(b, call, args[0]);
            let number = target.query(b, image, query)?;
            let number = b.sub(number, first);
            b.zext(number, call.result)
        }
        Spv::ImageQuerySize | Spv::ImageQuerySizeLod => {
            let image = Operand::new(b, call, args[0]);
            let mut queries = image.layer_sizes(args.get(1).copied().filter(|&it| !b.is_zero(it)));
            queries.extend(image.kind.arrayed.then_some(Query::Layers));
            let sizes = queries.into_iter().map(|query| target.query(b, image, query));
            let sizes = sizes.collect::<Lowered<_>>()?;
            fit_integers(b, sizes, call.result)
        }
        _ => return Ok(None),
    }))
}

/// Reads the coordinate of an instruction, and its `operands`: a mask and what that calls for.
fn spirv_access(
    b: &mut Builder,
    call: &Call,
    image: Value,
    operands: &[Value],
    texel: Type,
) -> Lowered<Access> {
    use ImageOperands as I;
    let mask = operands.first().map_or(Some(0), |&mask| b.constant_bits(mask));
    let mask = mask.ok_or("its image operands must be a constant")? as u32;
    let hints = I::SignExtend | I::ZeroExtend | I::Nontemporal;
    let selector = match (I(mask & !hints.0), operands.get(1..).unwrap_or_default()) {
        (I::None, []) => Selector::First,
        (I::Lod, &[level]) => Selector::Level(level),
        (I::Grad, &[along_x, along_y]) => Selector::Gradients([along_x, along_y]),
        (I::Sample, &[sample]) => Selector::Sample(sample),
        _ => return Err("its image operands may be only one of Lod, Grad and Sample"),
    };
    // Where nothing states the sign of an integer, it is the one that the image's format has.
    let named = call.overload.suffixes.result.map(|(scalar, _)| scalar.kind);
    let channels = match named {
        _ if b.module.types.is_float(b.module.types.scalar(texel)) => Kind::Float,
        _ if mask & I::SignExtend.0 != 0 => Kind::Signed,
        Some(Kind::Signed) if mask & I::ZeroExtend.0 == 0 => Kind::Signed,
        _ => Kind::Unsigned,
    };
    Access::new(b, Operand::new(b, call, image), call.args[1], selector, channels)
}

const OVERSIZED_TEXEL: &str = "a texel has at most four channels of 32 bits";

/// Extends a texel to four channels of 32 bits, with zeros in those that it lacks.
fn widen_texel(b: &mut Builder, texel: Value, kind: Kind) -> Lowered<[Value; 4]> {
    let channels = b.members(texel);
    if channels.len() > 4 || b.lane_bits(b.type_of(texel)) > 32 {
        return Err(OVERSIZED_TEXEL);
    }
    let (scalar, widen) = match kind {
        Kind::Float => (Type::FLOAT, CastOp::FpExt),
        Kind::Signed => (Type::I32, CastOp::SExt),
        Kind::Unsigned => (Type::I32, CastOp::ZExt),
    };
    Ok(std::array::from_fn(|lane| match channels.get(lane) {
        Some(&channel) => b.cast(widen, channel, scalar),
        None => b.zero(scalar),
    }))
}

/// Makes a value of type `ty` from the first of four channels, which have 32 bits each.
fn fit_texel(b: &mut Builder, channels: [Value; 4], ty: Type) -> Lowered {
    let (scalar, lanes) = (b.module.types.scalar(ty), b.module.types.lanes(ty).unwrap_or(1));
    let channels = channels.get(..lanes as usize).filter(|_| b.lane_bits(ty) <= 32);
    let channels = channels.ok_or(OVERSIZED_TEXEL)?;
    let narrow = if scalar == Type::HALF { CastOp::FpTrunc } else { CastOp::Trunc };
    let channels = Vec::from_iter(channels.iter().map(|&it| b.cast(narrow, it, scalar)));
    Ok(b.compose(ty, &channels))
}

/// Makes an integer or a vector of type `ty` from `i32`s, with zeros in any further lanes.
fn fit_integers(b: &mut Builder, mut values: Vec<Value>, ty: Type) -> Value {
    let (scalar, lanes) = (b.module.types.scalar(ty), b.module.types.lanes(ty).unwrap_or(1));
    values.resize(lanes as usize, b.zero(Type::I32));
    values.iter_mut().for_each(|value| *value = b.zext(*value, scalar));
    b.compose(ty, &values)
}

impl Operand {
    fn new(b: &Builder, call: &Call, value: Value) -> Self {
        let is_read_only = matches!(
            &b.module.types[b.type_of(value)],
            TypeData::Target(image) if image.numbers.last() == Some(&0)
        );
        Self { value, kind: call.overload.binding.image, is_read_only }
    }

    /// Returns the queries for the size of each dimension of one layer.
    fn layer_sizes(self, level: Option<Value>) -> Vec<Query> {
        (0..self.kind.dimensions()).map(|axis| Query::Size(axis, level)).collect()
    }
}

impl Access {
    fn new(
        b: &mut Builder,
        image: Operand,
        coordinate: Value,
        selector: Selector,
        channels: Kind,
    ) -> Lowered<Self> {
        let mut coordinates = b.members(coordinate);
        if coordinates.len() < image.kind.axes() as usize {
            return Err("its coordinate has too few lanes for the image");
        }
        coordinates.truncate(image.kind.axes() as usize);
        let selector = match selector {
            Selector::Level(level) if b.is_zero(level) => Selector::First,
            _ => selector,
        };
        if image.kind.multisampled != matches!(selector, Selector::Sample(_)) {
            return Err("it must name a sample if the image is multisampled, and only then");
        }
        Ok(Self { image, coordinates, selector, channels })
    }
}
