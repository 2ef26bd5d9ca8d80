//! Lowers the builtins on images and samplers.
//!
//! An instruction of Vulkan must name its descriptors, whereas a kernel may choose a handle at run time or
//! keep it in memory. So each handle is a number, and a builtin becomes a `switch` over the descriptors that
//! it may stand for. Nearly always the number is a constant, and there is no branch.
//!
//! Vulkan samples a volume or an array only with normalized coordinates. A kernel that has such an image
//! normalizes them itself, and the host gives it the normalized form of each sampler.

use llspv_ir::BinaryOp::{FAdd, FDiv};
use llspv_ir::{Builder, CastOp, Func, Intrinsic, Module, Op as Ir, Predicate, Type, Value};
use llspv_spirv::{Dim, ImageOperands, Op};

use super::{Instruction, Lower};
use crate::source::opencl::builtins::device::Lowered;
use crate::source::opencl::builtins::device::images::{Access, Images, Operand, Query, Selector};
use crate::source::opencl::builtins::operation::{Image, Operation};
use crate::source::opencl::builtins::{Builtins, ImageKind, Kind};
use crate::source::opencl::sampler::{CLK_FILTER_LINEAR, CLK_NORMALIZED_COORDS_TRUE, SamplerModes};
use crate::target::shader::kernels::instructions::{ImageInstruction, cast_handle};
use crate::target::shader::kernels::interface::{Argument, ImageAccess, Sampler, Written};

/// The number of a constant sampler is this and its bits.
const CONSTANT: u32 = 1 << 31;

/// Returns the bits of a sampler with an explicit filter, or `None` if they describe no sampler.
fn checked(bits: u64) -> Option<u32> {
    SamplerModes::from_bits(bits).map(SamplerModes::bits)
}

/// Returns the bits of each sampler that a function makes.
pub(super) fn constant_samplers(module: &Module, builtins: &Builtins, func: Func) -> Vec<u32> {
    let Some(body) = &module.functions[func].body else { return Vec::new() };
    let mut all = Vec::from_iter(body.insts.values().filter_map(|data| {
        let Ir::Call { callee, args, .. } = data.op else { return None };
        let overload = builtins.get(module.constants.function(callee)?)?.overload(module).ok()?;
        let bits = body[args]
            .first()
            .filter(|_| overload.operation == Operation::Image(Image::MakeSampler))?;
        checked(module.constants.bits(*bits)?)
    }));
    all.sort_unstable();
    all.dedup();
    all
}

fn needs_normalized(kind: ImageKind) -> bool {
    kind.dim == Dim::Dim3D || kind.arrayed
}

impl Images for Lower<'_> {
    fn make_sampler(&mut self, b: &mut Builder, bits: u64, ty: Type) -> Lowered {
        let bits = checked(bits).ok_or("its bits do not describe a sampler")?;
        let number = b.number(Type::I64, (CONSTANT | bits).into());
        Ok(cast_handle(b, number, ty))
    }

    fn sample(&mut self, b: &mut Builder, access: Access, sampler: Value) -> Lowered<[Value; 4]> {
        let kind = access.image.kind;
        if !access.image.is_read_only || !kind.has_levels() {
            return Err("Vulkan cannot sample such an image");
        }
        let (operands, selectors) = match access.selector {
            Selector::Level(level) => (ImageOperands::Lod, vec![as_float(b, level)]),
            Selector::Gradients(gradients) => {
                let fitted = gradients.map(|gradient| {
                    let mut lanes =
                        Vec::from_iter(b.members(gradient).into_iter().map(|it| as_float(b, it)));
                    lanes.resize(kind.dimensions() as usize, b.zero(Type::FLOAT));
                    vector(b, &lanes)
                });
                (ImageOperands::Grad, fitted.to_vec())
            }
            _ => (ImageOperands::Lod, vec![b.zero(Type::FLOAT)]),
        };
        let arguments = self.positions(|it| it == Argument::Sampler).into_iter().map(|it| it + 1);
        let samplers =
            Vec::from_iter(arguments.chain(self.constant_samplers.iter().map(|it| CONSTANT | it)));
        let ty = texel_type(b, access.channels);
        let texel = for_each_number(b, sampler, &samplers, ty, |b, number| {
            let sampler = match number.checked_sub(CONSTANT) {
                Some(bits) => Sampler::Literal(bits),
                None => Sampler::Argument(number - 1),
            };
            self.for_each_image(b, access.image, ty, |this, b, image| {
                let (sampler, coordinate) = this.point(b, &access, image, sampler);
                let (op, channels) = (Op::ImageSampleExplicitLod, Some(access.channels));
                let instruction =
                    ImageInstruction { op, image, channels, sampler: Some(sampler), operands };
                this.call(
                    b,
                    Instruction::Image(instruction),
                    ty,
                    &[&[coordinate], &selectors[..]].concat(),
                )
            })
        })?;
        Ok([0, 1, 2, 3].map(|lane| b.extract(texel, lane)))
    }

    fn read(&mut self, b: &mut Builder, access: Access) -> Lowered<[Value; 4]> {
        let op = if access.image.is_read_only { Op::ImageFetch } else { Op::ImageRead };
        let ty = texel_type(b, access.channels);
        let texel = self.at_texel(b, op, &access, None, ty)?;
        Ok([0, 1, 2, 3].map(|lane| b.extract(texel, lane)))
    }

    fn write(&mut self, b: &mut Builder, access: Access, texel: [Value; 4]) -> Lowered {
        let ty = texel_type(b, access.channels);
        let texel = b.compose(ty, &texel);
        self.at_texel(b, Op::ImageWrite, &access, Some(texel), Type::VOID)
    }

    fn query(&mut self, b: &mut Builder, image: Operand, query: Query) -> Lowered {
        let has_levels = image.is_read_only && image.kind.has_levels();
        match query {
            Query::Levels | Query::Size(_, Some(_)) if !has_levels => {
                return Err("Vulkan has mipmap levels only in read-only images");
            }
            Query::Samples if !image.kind.multisampled => return Ok(b.number(Type::I32, 1)),
            _ => {}
        }
        self.for_each_image(b, image, Type::I32, |this, b, position| match query {
            Query::Size(axis, level) => this.size(b, image, position, level, axis),
            Query::Layers => this.size(b, image, position, None, image.kind.axes() - 1),
            Query::ChannelOrder => {
                this.kernels.instructions.word(b, Written::ChannelOrder(position), 0)
            }
            Query::ChannelDataType => {
                this.kernels.instructions.word(b, Written::ChannelDataType(position), 0)
            }
            Query::Levels => this.call(b, query_of(Op::ImageQueryLevels, position), Type::I32, &[]),
            Query::Samples => {
                this.call(b, query_of(Op::ImageQuerySamples, position), Type::I32, &[])
            }
        })
    }
}

impl Lower<'_> {
    /// Returns the position of each of the kernel's parameters that is wanted.
    fn positions(&self, is_wanted: impl Fn(Argument) -> bool) -> Vec<u32> {
        let arguments = self.kernel().into_iter().flat_map(|kernel| &kernel.arguments).zip(0..);
        arguments.filter(|it| is_wanted(*it.0)).map(|it| it.1).collect()
    }

    /// Builds the code of `each` for the position of the parameter that an image is.
    fn for_each_image(
        &mut self,
        b: &mut Builder,
        image: Operand,
        ty: Type,
        mut each: impl FnMut(&mut Self, &mut Builder, u32) -> Value,
    ) -> Lowered {
        let handle = b.type_of(image.value);
        let mut numbers =
            self.positions(|it| matches!(it, Argument::Image { ty, .. } if ty == handle));
        numbers.iter_mut().for_each(|number| *number += 1);
        for_each_number(b, image.value, &numbers, ty, |b, number| Ok(each(self, b, number - 1)))
    }

    /// Builds an instruction on the texel at integer coordinates.
    fn at_texel(
        &mut self,
        b: &mut Builder,
        op: Op,
        access: &Access,
        texel: Option<Value>,
        ty: Type,
    ) -> Lowered {
        if b.module.types.is_float(b.type_of(access.coordinates[0])) {
            return Err("without a sampler, its coordinates must be integers");
        }
        let has_levels = op == Op::ImageFetch && access.image.kind.has_levels();
        let (operands, selector) = match access.selector {
            Selector::First if has_levels => (ImageOperands::Lod, Some(b.zero(Type::I32))),
            Selector::First => (ImageOperands::None, None),
            Selector::Sample(sample) => (ImageOperands::Sample, Some(b.zext(sample, Type::I32))),
            Selector::Level(level) if has_levels && b.type_of(level) == Type::I32 => {
                (ImageOperands::Lod, Some(level))
            }
            _ => return Err("Vulkan has mipmap levels only in read-only images"),
        };
        let lanes = Vec::from_iter(access.coordinates.iter().map(|&it| b.sext(it, Type::I32)));
        let args = Vec::from_iter([vector(b, &lanes)].into_iter().chain(texel).chain(selector));
        self.for_each_image(b, access.image, ty, |this, b, image| {
            let instruction = ImageInstruction {
                op,
                image,
                channels: Some(access.channels),
                sampler: None,
                operands,
            };
            this.call(b, Instruction::Image(instruction), ty, &args)
        })
    }

    /// Returns one of an image's sizes, the last of which counts an array's layers.
    fn size(
        &mut self,
        b: &mut Builder,
        image: Operand,
        position: u32,
        level: Option<Value>,
        axis: u32,
    ) -> Value {
        let ty = match image.kind.axes() {
            1 => Type::I32,
            axes => b.module.types.vector(Type::I32, axes),
        };
        let sizes = if image.is_read_only && image.kind.has_levels() {
            let zero = b.zero(Type::I32);
            let level = b.zext(level.unwrap_or(zero), Type::I32);
            self.call(b, query_of(Op::ImageQuerySizeLod, position), ty, &[level])
        } else {
            self.call(b, query_of(Op::ImageQuerySize, position), ty, &[])
        };
        b.members(sizes).get(axis as usize).copied().unwrap_or_else(|| b.zero(Type::I32))
    }

    /// Returns the sampler and the coordinate with which Vulkan samples the same point.
    fn point(
        &mut self,
        b: &mut Builder,
        access: &Access,
        image: u32,
        sampler: Sampler,
    ) -> (Sampler, Value) {
        let (kind, half) = (access.image.kind, u64::from(0.5_f32.to_bits()));
        let is_integral = !b.module.types.is_float(b.type_of(access.coordinates[0]));
        let mut lanes = Vec::from_iter(access.coordinates.iter().map(|&it| as_float(b, it)));
        let is_affected = |it| matches!(it, Argument::Image { kind, access: ImageAccess::ReadOnly, .. } if needs_normalized(kind));
        let (sampler, bits) = match sampler {
            Sampler::Literal(bits)
                if needs_normalized(kind) && bits & CLK_NORMALIZED_COORDS_TRUE == 0 =>
            {
                (
                    Sampler::Literal(bits | CLK_NORMALIZED_COORDS_TRUE),
                    Some(b.number(Type::I32, bits.into())),
                )
            }
            Sampler::Argument(position) if !self.positions(is_affected).is_empty() => (
                sampler,
                Some(self.kernels.instructions.word(b, Written::SamplerBits(position), 0)),
            ),
            _ => (sampler, None),
        };
        for (lane, axis) in lanes.iter_mut().zip(0..kind.dimensions()) {
            if is_integral {
                *lane = b.binary(FAdd, *lane, half);
            }
            let Some(bits) = bits else { continue };
            let [is_normalized, is_linear] =
                [CLK_NORMALIZED_COORDS_TRUE, CLK_FILTER_LINEAR].map(|flag| {
                    let bit = b.and(bits, u64::from(flag));
                    b.compare(Predicate::Ne, bit, 0)
                });
            // The quotient is inexact, so the nearest texel is named by its centre.
            let corner = b.call_intrinsic(Intrinsic::Floor, Type::FLOAT, &[*lane]);
            let centre = b.binary(FAdd, corner, half);
            let (point, size) =
                (b.select(is_linear, *lane, centre), self.size(b, access.image, image, None, axis));
            let size = b.cast(CastOp::UiToFp, size, Type::FLOAT);
            let normalized = b.binary(FDiv, point, size);
            *lane = b.select(is_normalized, *lane, normalized);
        }
        (sampler, vector(b, &lanes))
    }
}

/// Builds the code of `each` for the number of a handle, which is one of `numbers`.
fn for_each_number(
    b: &mut Builder,
    handle: Value,
    numbers: &[u32],
    ty: Type,
    mut each: impl FnMut(&mut Builder, u32) -> Lowered,
) -> Lowered {
    let number = cast_handle(b, handle, Type::I64);
    let number = b.trunc(number, Type::I32);
    let is_possible = |key: &u64| b.constant_bits(number).is_none_or(|known| known == *key);
    let keys = Vec::from_iter(numbers.iter().map(|&it| u64::from(it)).filter(is_possible));
    b.spend(keys.len() as u64).map_err(|_| "it may be given too many images and samplers")?;
    b.cases(number, &keys, ty, |b, index| each(b, keys[index] as u32))
}

fn query_of(op: Op, image: u32) -> Instruction {
    Instruction::Image(ImageInstruction {
        op,
        image,
        channels: None,
        sampler: None,
        operands: ImageOperands::None,
    })
}

fn texel_type(b: &mut Builder, channels: Kind) -> Type {
    b.module.types.vector(if channels == Kind::Float { Type::FLOAT } else { Type::I32 }, 4)
}

fn as_float(b: &mut Builder, number: Value) -> Value {
    let op = match b.type_of(number) {
        Type::HALF | Type::FLOAT => CastOp::FpExt,
        Type::DOUBLE => CastOp::FpTrunc,
        _ => CastOp::SiToFp,
    };
    b.cast(op, number, Type::FLOAT)
}

/// Returns a vector of the lanes, or the only one.
fn vector(b: &mut Builder, lanes: &[Value]) -> Value {
    let [first, _, ..] = *lanes else { return lanes[0] };
    let ty = b.module.types.vector(b.type_of(first), lanes.len() as u32);
    b.compose(ty, lanes)
}
