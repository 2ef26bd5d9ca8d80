//! Writes OpenCL C's builtins that make samplers, and that read, write and query images.

use llspv_ir::Type;
use llspv_spirv::{
    Capability, Dim, Id, ImageOperands, Op, SamplerAddressingMode, SamplerFilterMode,
};

use super::{Ids, Lowerer};
use crate::source::opencl::builtins::operation::Extent;
use crate::source::opencl::builtins::{Element, Kind, Param};
use crate::source::opencl::sampler::SamplerModes;
use crate::target::spirv::writer::Typed;

/// The first of OpenCL C's channel orders, and the first of its channel data types. It lists both
/// in the same order as SPIR-V, whose numbers start at 0.
pub(crate) const CLK_R: u32 = 0x10B0;
pub(crate) const CLK_SNORM_INT8: u32 = 0x10D0;

impl Lowerer<'_, '_> {
    pub(super) fn sampler(&mut self) -> Typed {
        let Some(bits) = self.constant(0) else {
            return self.refuse("a sampler must be made from a constant");
        };
        let Some(modes) = SamplerModes::from_bits(bits) else {
            return self.refuse(format!("{bits:#x} does not describe a sampler"));
        };
        let addressing = SamplerAddressingMode(modes.addressing);
        let filter = SamplerFilterMode(modes.is_linear.into());
        self.writer.sampler(self.result, (addressing, modes.is_normalized, filter))
    }

    pub(super) fn sample_image(&mut self) -> Typed {
        let (image, sampler, coordinate) = (self.arg(0), self.arg(1).id, self.arg(2).id);
        let mut extra = self.ids(3..self.args.len());
        if extra.is_empty() {
            extra.push(self.writer.null(Type::FLOAT).id);
        } else {
            self.writer.spirv.require(Capability::ImageMipmap);
        }
        if extra.len() == 2 && self.overload.binding.image.dim == Dim::Dim3D {
            extra.iter_mut().for_each(|gradient| *gradient = self.unpadded(*gradient).id);
        }
        let level = if extra.len() == 2 { ImageOperands::Grad } else { ImageOperands::Lod };
        let operands = self.image_operands(self.overload.signature.result, level, extra);

        let sampled_type = self.writer.sampled_image_type(image.ty);
        let sampled = self.writer.spirv.value(Op::SampledImage, sampled_type, (image.id, sampler));
        // Sampling gives four lanes even of a depth image.
        let types = &mut self.writer.module.types;
        let ty = types.vector(types.scalar(self.result), 4);
        let texel =
            self.writer.value(Op::ImageSampleExplicitLod, ty, (sampled, coordinate, operands));
        if ty == self.result { texel } else { self.emit(Op::CompositeExtract, (texel.id, 0)) }
    }

    /// Drops the fourth lane with which OpenCL C pads the gradient of a 3D image.
    pub(super) fn unpadded(&mut self, gradient: Id) -> Typed {
        let ty = self.writer.module.types.vector(Type::FLOAT, 3);
        self.writer.value(Op::VectorShuffle, ty, (gradient, gradient, [0_u32, 1, 2]))
    }

    pub(super) fn read_image(&mut self) -> Typed {
        let (place, sample) = (self.ids(0..2), self.ids(2..self.args.len()));
        let texel = self.overload.signature.result;
        let operands = self.image_operands(texel, ImageOperands::Sample, sample);
        self.emit(Op::ImageRead, (place, operands))
    }

    pub(super) fn write_image(&mut self) -> Typed {
        let last = self.args.len() - 1;
        let (place, level, texel) = (self.ids(0..2), self.ids(2..last), self.arg(last).id);
        // The OpenCL environment allows a level here, though `spirv-val` does not know that.
        if !level.is_empty() {
            self.writer.spirv.require(Capability::ImageMipmap);
        }
        let param = self.overload.signature.params[last];
        let operands = self.image_operands(param, ImageOperands::Lod, level);
        self.emit(Op::ImageWrite, (place, texel, operands))
    }

    /// Returns the optional image operands: `mask` with `ids` if there are any, and the sign of an
    /// integer texel. The sign is only a hint, since the image's format has to agree with it, so it
    /// is left out where it would raise the module's version.
    fn image_operands(
        &mut self,
        texel: Param,
        mask: ImageOperands,
        ids: Ids,
    ) -> Option<(ImageOperands, Ids)> {
        let mut mask = if ids.is_empty() { ImageOperands::None } else { mask };
        if let Element::Fixed(scalar) = texel.element
            && scalar.kind != Kind::Float
        {
            let is_signed = scalar.kind == Kind::Signed;
            let sign =
                if is_signed { ImageOperands::SignExtend } else { ImageOperands::ZeroExtend };
            if self.writer.spirv.carries(sign) {
                mask |= sign;
            }
        }
        (mask != ImageOperands::None).then_some((mask, ids))
    }

    /// Queries the size along every axis, at level 0, and picks the part that `extent` asks for.
    pub(super) fn image_size(&mut self, op: Op, extent: Extent) -> Typed {
        let (image, kind) = (self.arg(0).id, self.overload.binding.image);
        let lanes = kind.axes();
        let types = &mut self.writer.module.types;
        let ty = if lanes == 1 { Type::I32 } else { types.vector(Type::I32, lanes) };
        let sizes = if op == Op::ImageQuerySize {
            self.writer.value(op, ty, image)
        } else {
            self.with_constant(op, ty, image, 0)
        };
        match extent {
            _ if ty == self.result => sizes,
            Extent::Axis(axis) => self.emit(Op::CompositeExtract, (sizes.id, u32::from(axis))),
            Extent::Layer if kind.arrayed => self.shuffle(sizes.id, sizes.id, &[0, 1]),
            Extent::Layer => {
                let zeros = self.writer.null(ty);
                self.shuffle(sizes.id, zeros.id, &[0, 1, 2, 3])
            }
            Extent::LayerCount => {
                let count =
                    self.writer.value(Op::CompositeExtract, Type::I32, (sizes.id, lanes - 1));
                self.writer.resize(count, self.result, false)
            }
        }
    }

    fn shuffle(&mut self, first: Id, second: Id, lanes: &[u32]) -> Typed {
        self.emit(Op::VectorShuffle, (first, second, lanes))
    }

    /// Queries the channel order or data type, and adds `first` to get OpenCL C's number for it.
    pub(super) fn image_enum(&mut self, op: Op, first: u32) -> Typed {
        let image = self.arg(0);
        let number = self.emit(op, image.id);
        self.with_constant(Op::IAdd, Type::I32, number.id, first)
    }
}
