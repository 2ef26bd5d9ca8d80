//! Lifts the instructions on images and samplers, for OpenCL C.
//!
//! A sampled image is a struct of an image and a sampler, which a read takes apart again:
//!
//! ```text
//! %both = OpSampledImage %sampled %image %sampler
//! %texel = OpImageSampleExplicitLod %v4float %both %at Lod %float_0
//!   =>
//! %texel = call <4 x float> @read_imagef(%image, %sampler, <2 x float> %at)
//! ```
//!
//! OpenCL C's coordinates and texels have 32 bits and fixed numbers of lanes, so others are
//! converted. An integer texel counts as signed unless the instruction has `ZeroExtend`.

use llspv_ir::{CastOp, Fault, Predicate, Result, Type, Value};
use llspv_spirv::{Enumerant, ImageOperands, Op};

use super::Values;
use super::declare::Wanted;
use crate::lift::words::Instruction;
use crate::lift::{Lifter, require};
use crate::source::opencl::builtins::lookup::image_kind;
use crate::source::opencl::builtins::operation::{Extent, Image, Operation};
use crate::source::opencl::builtins::{ImageKind, Kind};
use crate::source::opencl::sampler::SamplerModes;
use crate::target::spirv::builtins::{CLK_R, CLK_SNORM_INT8, Instruction as Selected};

/// The optional operands of a read or a write.
struct Options<'a> {
    /// `Lod`, `Grad`, `Sample` or none of them.
    selector: ImageOperands,
    ids: &'a [u32],
    sign: Option<Kind>,
}

/// Returns the sign that image operands give an integer texel, if any.
pub(super) fn texel_sign(mask: ImageOperands) -> Option<Kind> {
    let signs =
        [(ImageOperands::SignExtend, Kind::Signed), (ImageOperands::ZeroExtend, Kind::Unsigned)];
    signs.into_iter().find(|(bit, _)| mask.0 & bit.0 != 0).map(|(_, kind)| kind)
}

fn options<'a>(inst: &Instruction<'a>, at: usize) -> Result<Options<'a>> {
    use ImageOperands as I;
    let (mask, ids) = (I(inst.word(at).unwrap_or(0)), inst.rest(at + 1));
    let selector = I(mask.0 & !(I::SignExtend | I::ZeroExtend | I::Nontemporal).0);
    if !matches!(selector, I::None | I::Lod | I::Grad | I::Sample) {
        return Err(Fault::unsupported(format!("OpenCL has no {}", Enumerant::from(selector))));
    }
    require(ids.len() == selector.operands().len(), "the image operands do not match their mask")?;
    Ok(Options { selector, ids, sign: texel_sign(mask) })
}

impl<'a> Lifter<'a> {
    /// Appends the code that makes the sampler of an `OpConstantSampler`.
    pub(in crate::lift) fn constant_sampler(&mut self, inst: &Instruction<'a>) -> Result<Value> {
        let [addressing @ 0..=4, is_normalized @ 0..=1, filter @ 0..=1] = inst.first()? else {
            return Err(Fault::invalid("a constant sampler has an unknown mode"));
        };
        let (is_normalized, is_linear) = (is_normalized == 1, filter == 1);
        let bits = SamplerModes { is_normalized, addressing, is_linear }.bits();
        let (bits, ty) = (self.b.number(Type::I32, bits.into()), self.ty(inst.result_type)?);
        let sampler = self.call_overload(Operation::Image(Image::MakeSampler), ty, &[bits]);
        sampler.ok_or_else(|| self.no_overload(inst, ty))
    }

    pub(super) fn image_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        if !self.may_call(inst.op) {
            return Ok(None);
        }
        let (image, sampler) = match inst.op {
            Op::Image | Op::ImageSampleExplicitLod => match self.sampled_image(inst.word(0)?)? {
                Some([image, sampler]) => (image, Some(sampler)),
                None => return Ok(None),
            },
            _ => (self.value(inst.word(0)?)?, None),
        };
        let Some(kind) = image_kind(self.b.module, self.b.type_of(image)) else { return Ok(None) };
        match inst.op {
            Op::Image => Ok(Some(image)),
            Op::SampledImage => {
                let parts = self.values::<2>(inst)?;
                let types = &self.b.module.types;
                let fits = types.is_aggregate(ty)
                    && types.parts(ty).eq(parts.map(|part| self.b.type_of(part)));
                Ok(fits.then(|| self.b.compose(ty, &parts)))
            }
            Op::ImageRead | Op::ImageSampleExplicitLod => {
                self.read_image(inst, kind, ty, image, sampler)
            }
            Op::ImageWrite => self.write_image(inst, kind, image),
            Op::ImageQuerySize | Op::ImageQuerySizeLod => self.image_size(inst, kind, ty, image),
            op if self.b.module.types.int_bits(ty) > Some(1) => {
                let first = match op {
                    Op::ImageQueryOrder => CLK_R,
                    Op::ImageQueryFormat => CLK_SNORM_INT8,
                    _ => 0,
                };
                Ok(self.call_overload(Selected::Core(op), Type::I32, &[image]).map(|number| {
                    let number = self.b.sub(number, u64::from(first));
                    self.b.zext(number, ty)
                }))
            }
            _ => Ok(None),
        }
    }

    /// Returns the image and the sampler of an operand, if it is a sampled image.
    fn sampled_image(&mut self, id: u32) -> Result<Option<[Value; 2]>> {
        let definition = self.definition(id)?;
        if definition.op == Op::SampledImage && self.defers_sampled_images() {
            return self.values(&definition).map(Some);
        }
        let pair = self.value(id)?;
        let ty = self.b.type_of(pair);
        let image = self.b.module.types.aggregate_member(ty, 0);
        let is_one = image.is_some_and(|image| self.sampled_image_type(image) == ty);
        Ok(is_one.then(|| [0, 1].map(|index| self.b.extract(pair, index))))
    }

    fn read_image(
        &mut self,
        inst: &Instruction<'a>,
        kind: ImageKind,
        ty: Type,
        image: Value,
        sampler: Option<Value>,
    ) -> Result<Option<Value>> {
        let Options { selector, ids, sign } = options(inst, 2)?;
        let mut at = self.coordinate(inst.word(1)?, kind.axes())?;
        let mut rest = Values::new();
        for &id in ids {
            let lanes = if selector == ImageOperands::Grad { kind.dimensions() } else { 1 };
            rest.push(self.coordinate(id, lanes)?);
        }
        let is_first_level = selector == ImageOperands::Lod && self.b.is_zero(rest[0]);
        // A sampled read of an image that can also be written has no overload without a level.
        let needs_level = sampler.is_some() && self.is_writable(image);
        if is_first_level && !needs_level {
            rest.clear();
        } else if (selector == ImageOperands::Sample) != kind.multisampled {
            return Ok(None);
        }
        let has_level = sampler.is_some() && !rest.is_empty();
        if has_level && !self.holds_floats(self.b.type_of(at)) {
            let floats = self.b.module.types.shaped_like(Type::FLOAT, self.b.type_of(at));
            at = self.b.cast(CastOp::SiToFp, at, floats);
        }
        let Some((texel, texel_kind)) = self.texel_type(ty, kind, sign, rest.is_empty()) else {
            return Ok(None);
        };
        let operation = if sampler.is_some() { Image::Sample } else { Image::Read };
        let wanted = Wanted::Operation(Operation::Image(operation), Some(texel_kind));
        let args: Values = [image].into_iter().chain(sampler).chain([at]).chain(rest).collect();
        Ok(self.call_overload(wanted, texel, &args).map(|it| self.reshape(it, ty, texel_kind)))
    }

    fn write_image(
        &mut self,
        inst: &Instruction<'a>,
        kind: ImageKind,
        image: Value,
    ) -> Result<Option<Value>> {
        let Options { selector, ids, sign } = options(inst, 3)?;
        let mut args = Values::from_slice(&[image, self.coordinate(inst.word(1)?, kind.axes())?]);
        let data = self.value(inst.word(2)?)?;
        match (selector, ids) {
            (ImageOperands::None, _) => {}
            (ImageOperands::Lod, &[level]) => {
                let level = self.coordinate(level, 1)?;
                args.extend((!self.b.is_zero(level)).then_some(level));
            }
            _ => return Ok(None),
        }
        let texel = self.texel_type(self.b.type_of(data), kind, sign, args.len() == 2);
        let Some((texel, texel_kind)) = texel else { return Ok(None) };
        args.push(self.reshape(data, texel, texel_kind));
        let wanted = Wanted::Operation(Operation::Image(Image::Write), Some(texel_kind));
        Ok(self.call_overload(wanted, Type::VOID, &args))
    }

    fn is_writable(&self, image: Value) -> bool {
        let data = &self.b.module.types[self.b.type_of(image)];
        matches!(data, llspv_ir::TypeData::Target(image) if image.numbers.last() != Some(&0))
    }

    /// Returns the type of texel that OpenCL C has in place of `ty`, and its kind. It has `half`
    /// only in the plain forms, without a level or a sample.
    fn texel_type(
        &mut self,
        ty: Type,
        image: ImageKind,
        sign: Option<Kind>,
        is_plain: bool,
    ) -> Option<(Type, Kind)> {
        let types = &mut self.b.module.types;
        let (scalar, kind) = match types.scalar(ty) {
            _ if types.lanes(ty) > Some(4) => return None,
            Type::HALF if is_plain && !image.depth => (Type::HALF, Kind::Float),
            Type::HALF | Type::FLOAT => (Type::FLOAT, Kind::Float),
            Type::I8 | Type::I16 | Type::I32 => (Type::I32, sign.unwrap_or(Kind::Signed)),
            _ => return None,
        };
        Some((if image.depth { scalar } else { types.vector(scalar, 4) }, kind))
    }

    /// Returns an operand with at least `axes` lanes as OpenCL C takes it: in 32 bits, and with
    /// three lanes padded to four.
    fn coordinate(&mut self, id: u32, axes: u32) -> Result<Value> {
        let value = self.value(id)?;
        let (from, types) = (self.b.type_of(value), &self.b.module.types);
        let (scalar, kind) = match types.scalar(from) {
            _ if !(axes..=4).contains(&types.lanes(from).unwrap_or(1)) => None,
            Type::HALF | Type::FLOAT | Type::DOUBLE => Some((Type::FLOAT, Kind::Float)),
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => Some((Type::I32, Kind::Signed)),
            _ => None,
        }
        .ok_or_else(|| self.is_no(id, "a number with a lane for each axis"))?;
        let types = &mut self.b.module.types;
        let ty = if axes == 1 { scalar } else { types.vector(scalar, axes.next_power_of_two()) };
        Ok(self.reshape(value, ty, kind))
    }

    /// Converts numbers of one kind to another width, and drops lanes or adds lanes of zero.
    fn reshape(&mut self, mut value: Value, ty: Type, kind: Kind) -> Value {
        let (from, types) = (self.b.type_of(value), &mut self.b.module.types);
        if types.lanes(from) != types.lanes(ty) {
            let (count, scalar) = (types.lanes(ty).unwrap_or(1), types.scalar(from));
            let shape = types.shaped_like(scalar, ty);
            let (mut lanes, zero) = (self.b.members(value), self.b.zero(scalar));
            lanes.resize(count as usize, zero);
            value = self.b.compose(shape, &lanes);
        }
        match kind {
            Kind::Signed => self.b.sext(value, ty),
            Kind::Unsigned => self.b.zext(value, ty),
            Kind::Float => self.convert_float(value, ty),
        }
    }

    /// OpenCL C gives only the size of the first level. Each later level has half the size of the
    /// one before, rounded down and at least 1, and as many layers.
    fn image_size(
        &mut self,
        inst: &Instruction<'a>,
        kind: ImageKind,
        ty: Type,
        image: Value,
    ) -> Result<Option<Value>> {
        let types = &self.b.module.types;
        let scalar = types.scalar(ty);
        if types.lanes(ty).unwrap_or(1) != kind.axes() || types.int_bits(scalar) <= Some(1) {
            return Ok(None);
        }
        let level = match inst.op {
            Op::ImageQuerySizeLod => self.integer_operand(inst.word(1)?, Type::I32)?,
            _ => self.b.zero(Type::I32),
        };
        let mut lanes = Values::new();
        for axis in 0..kind.axes() {
            let is_layers = axis == kind.dimensions();
            let (extent, result) = match is_layers {
                true => (Extent::LayerCount, self.size_type()),
                false => (Extent::Axis(axis as u8), Type::I32),
            };
            let query = Operation::Image(Image::Size(extent));
            let Some(mut size) = self.call_overload(query, result, &[image]) else {
                return Ok(None);
            };
            if !is_layers && !self.b.is_zero(level) {
                let halved = self.b.lshr(size, level);
                let is_some = self.b.compare(Predicate::Ne, halved, 0);
                size = self.b.select(is_some, halved, 1);
            }
            lanes.push(self.b.zext(size, scalar));
        }
        Ok(Some(self.b.compose(ty, &lanes)))
    }
}
