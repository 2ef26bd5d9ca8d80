//! The intrinsics that read, write, sample and query a shader's images.
//!
//! A function here that returns an `Option` gives `None` if the call does not suit its image, and
//! the caller reports the intrinsic as misused. Vulkan's instructions work on four components of at
//! least 32 bits, so a texel is converted to and from the type that the code has.

use llspv_ir::{Fault, Result, Type};
use llspv_spirv::{self as spirv, Capability, Dim, Id, ImageFormat, ImageOperands, Op};
use smallvec::SmallVec;

use super::ShaderEmitter;
use crate::space;
use crate::target::shader::lowering::{Lowering, Role};
use crate::target::spirv::writer::{Call, Image, Traits, Typed};

/// The optional operands of an image instruction, which go in the order of their bits.
#[derive(Default)]
struct Optional(SmallVec<[(ImageOperands, Id); 4]>);

impl Optional {
    fn has(&self, kinds: ImageOperands) -> bool {
        self.0.iter().any(|entry| entry.0.0 & kinds.0 != 0)
    }

    fn operands(mut self) -> (Option<ImageOperands>, SmallVec<[Id; 4]>) {
        self.0.sort_by_key(|entry| entry.0.0);
        (
            self.0.iter().map(|entry| entry.0).reduce(ImageOperands::union),
            self.0.iter().map(|entry| entry.1).collect(),
        )
    }
}

/// A call whose first argument is an image, or a pointer to one.
#[derive(Clone, Copy)]
struct ImageCall<'a> {
    image: Image,
    handle: Typed,
    call: &'a Call<'a>,
}

impl ShaderEmitter<'_, '_> {
    /// Writes a call on an image. Returns `None` unless its first argument is an image, and its
    /// other types suit that image.
    pub(super) fn image_call(&mut self, lowering: Lowering, call: &Call) -> Result<Option<Typed>> {
        let handle = call.value(&mut self.writer, 0);
        let ty = self.writer.module.types.pointee(handle.ty).unwrap_or(handle.ty);
        let Some(image) = Image::of(self.writer.module, ty) else { return Ok(None) };
        let on = ImageCall { image, handle, call };
        Ok(match lowering {
            Lowering::Size(extra) => self.size(on, extra),
            _ if image.is_multisampled => None,
            Lowering::Sample(roles) => {
                check_constant(call, roles, Role::Offset)?;
                self.sample(on, roles, false)
            }
            Lowering::Gather(role) => {
                check_constant(call, &[role], Role::Component)?;
                self.sample(on, &[role, Role::Offset], true)
            }
            Lowering::QueryLod(component) => self.level_of_detail(on, component),
            Lowering::TexelPointer => self.texel_pointer(on),
            Lowering::WriteTexel => self.write_texel(on),
            Lowering::ReadTexel => self.read_texel(on, false),
            Lowering::Fetch => self.read_texel(on, true),
            _ => None,
        })
    }

    /// Returns the argument at `index`, if it has this many lanes of the type `scalar`.
    fn lanes(&mut self, call: &Call, index: usize, scalar: Type, lanes: u32) -> Option<Typed> {
        let (value, types) = (call.value(&mut self.writer, index), &self.writer.module.types);
        (types.scalar(value.ty) == scalar && types.lanes(value.ty).unwrap_or(1) == lanes)
            .then_some(value)
    }

    /// Writes a pointer to one texel, for an atomic instruction.
    fn texel_pointer(&mut self, ImageCall { image, handle, call }: ImageCall) -> Option<Typed> {
        use ImageFormat as F;
        let coordinates = self.lanes(call, 1, Type::I32, image.texel_coordinates())?;
        matches!(image.format, F::R32i | F::R32ui | F::R64i | F::R64ui).then_some(())?;
        let (pointee, sample) = (self.writer.sampled_type(image), self.writer.u32(0));
        let class = self.writer.storage_class(space::TEXEL);
        let pointer = self.writer.spirv.ty(spirv::Type::Pointer { class, pointee });
        let operands = (handle.id, coordinates.id, sample);
        let id = self.writer.spirv.value(Op::ImageTexelPointer, pointer, operands);
        self.inherit_uniformity(id, &[handle.id]);
        if image.is_signed {
            self.backend.variables.signed_texels.insert(id, pointee);
        }
        Some(Typed { id, ty: self.writer.pointer_type(image.texel, space::TEXEL) })
    }

    fn write_texel(&mut self, ImageCall { image, handle, call }: ImageCall) -> Option<Typed> {
        let coordinates = self.lanes(call, 1, Type::I32, image.texel_coordinates())?;
        let texel = call.value(&mut self.writer, 2);
        let texel = self.for_writing(image, texel).filter(|_| image.is_storage())?;
        if image.format == ImageFormat::Unknown {
            self.writer.spirv.require(Capability::StorageImageWriteWithoutFormat);
        }
        self.writer.spirv.op(Op::ImageWrite, (handle.id, coordinates.id, texel));
        Some(handle)
    }

    /// Reads a texel without a sampler. If the call `has_level`, its arguments after the
    /// coordinates are a level of detail and an offset.
    fn read_texel(&mut self, on: ImageCall, has_level: bool) -> Option<Typed> {
        let ImageCall { image, handle, call } = on;
        let mut coordinates = self.lanes(call, 1, Type::I32, image.texel_coordinates())?;
        if has_level && !self.writer.module.constants.is_zero_value(call.args[3]) {
            let offset = self.lanes(call, 3, Type::I32, image.dimensions())?;
            let offset = self.with_lanes(offset, image.texel_coordinates());
            coordinates = self.writer.value(Op::IAdd, coordinates.ty, (coordinates.id, offset.id));
        }
        let (writer, mut optional) = (&mut self.writer, Optional::default());
        match (image.is_storage(), image.dim) {
            (true, _) if image.format == ImageFormat::Unknown => {
                writer.spirv.require(Capability::StorageImageReadWithoutFormat);
            }
            (true, _) | (_, Dim::Buffer) => {}
            (_, Dim::Cube) => return None,
            _ => {
                let level = if has_level { call.value(writer, 2).id } else { writer.u32(0) };
                optional.0.push((ImageOperands::Lod, level));
            }
        }
        let op = if image.is_storage() { Op::ImageRead } else { Op::ImageFetch };
        let (four, operands) =
            (self.texel_type(image, 4), (handle.id, coordinates.id, optional.operands()));
        let id = self.writer.spirv.value(op, four, operands);
        self.as_read(image, (id, 4), call.result)
    }

    /// Joins the image with the sampler that is the call's second argument.
    fn sampled_image(&mut self, ImageCall { image, handle, call }: ImageCall) -> Option<Id> {
        let sampler = call.value(&mut self.writer, 1);
        (self.writer.is_sampler(sampler.ty) && !image.is_storage() && image.dim != Dim::Buffer)
            .then_some(())?;
        let of_image = self.writer.ty(handle.ty);
        let ty = self.writer.spirv.ty(spirv::Type::SampledImage(of_image));
        let id = self.writer.spirv.value(Op::SampledImage, ty, (handle.id, sampler.id));
        self.inherit_uniformity(id, &[handle.id, sampler.id]);
        Some(id)
    }

    fn level_of_detail(&mut self, on: ImageCall, component: u32) -> Option<Typed> {
        let ImageCall { image, call, .. } = on;
        let coordinates = self
            .lanes(call, 2, Type::FLOAT, image.dimensions())
            .filter(|_| call.result == Type::FLOAT)?;
        let (sampled, pair) =
            (self.sampled_image(on)?, self.writer.module.types.vector(Type::FLOAT, 2));
        self.writer.uses.traits |= Traits::DERIVES;
        let levels = self.writer.value(Op::ImageQueryLod, pair, (sampled, coordinates.id));
        Some(self.writer.value(Op::CompositeExtract, Type::FLOAT, (levels.id, component)))
    }

    /// Writes a sample or a gather. `roles` says what each argument after the coordinates is.
    fn sample(&mut self, on: ImageCall, roles: &[Role], gathers: bool) -> Option<Typed> {
        let ImageCall { image, call, .. } = on;
        let coordinates =
            self.lanes(call, 2, Type::FLOAT, image.dimensions() + u32::from(image.is_arrayed))?;
        let (required, optional) = self.sample_operands(on, roles)?;
        let (compares, is_explicit) = (
            roles.contains(&Role::Reference),
            optional.has(ImageOperands::Lod | ImageOperands::Grad),
        );
        let (op, lanes) = match (gathers, compares, is_explicit) {
            (true, ..) if !matches!(image.dim, Dim::Dim2D | Dim::Cube) => return None,
            (true, false, _) => (Op::ImageGather, 4),
            (true, true, _) => (Op::ImageDrefGather, 4),
            (false, false, false) => (Op::ImageSampleImplicitLod, 4),
            (false, false, true) => (Op::ImageSampleExplicitLod, 4),
            (false, true, false) => (Op::ImageSampleDrefImplicitLod, 1),
            (false, true, true) => (Op::ImageSampleDrefExplicitLod, 1),
        };
        if !gathers && !is_explicit {
            self.writer.uses.traits |= Traits::DERIVES;
        }
        let (sampled, ty) = (self.sampled_image(on)?, self.texel_type(image, lanes));
        let id = self.writer.spirv.value(
            op,
            ty,
            (sampled, coordinates.id, required, optional.operands()),
        );
        self.as_read(image, (id, lanes), call.result)
    }

    /// Returns the operand that follows the coordinates, if there is one, and the optional
    /// operands.
    fn sample_operands(&mut self, on: ImageCall, roles: &[Role]) -> Option<(Option<Id>, Optional)> {
        let ImageCall { image, call, .. } = on;
        let (mut optional, mut required, mut index) = (Optional::default(), None, 3);
        for &role in roles {
            let (kind, scalar, lanes) = match role {
                Role::LevelZero => {
                    optional.0.push((ImageOperands::Lod, self.writer.null(Type::FLOAT).id));
                    continue;
                }
                Role::Offset if self.writer.module.constants.is_zero_value(call.args[index]) => {
                    index += 1;
                    continue;
                }
                Role::Offset if image.dim == Dim::Cube => return None,
                Role::Offset if call.args[index].inst().is_some() => {
                    (Some(ImageOperands::Offset), Type::I32, image.dimensions())
                }
                Role::Offset => (Some(ImageOperands::ConstOffset), Type::I32, image.dimensions()),
                Role::Gradient => (Some(ImageOperands::Grad), Type::FLOAT, image.dimensions()),
                Role::Bias => (Some(ImageOperands::Bias), Type::FLOAT, 1),
                Role::Level => (Some(ImageOperands::Lod), Type::FLOAT, 1),
                Role::LeastLevel => (Some(ImageOperands::MinLod), Type::FLOAT, 1),
                Role::Reference if image.dim == Dim::Dim3D => return None,
                Role::Reference => (None, Type::FLOAT, 1),
                Role::Component => (None, Type::I32, 1),
            };
            let id = self.lanes(call, index, scalar, lanes)?.id;
            match kind {
                Some(kind) => optional.0.push((kind, id)),
                None => required = Some(id),
            }
            index += 1;
        }
        Some((required, optional))
    }

    /// Queries the size of an image. The result of `extra`, which counts levels or samples, is
    /// appended as a last component.
    fn size(&mut self, on: ImageCall, extra: Option<Op>) -> Option<Typed> {
        let ImageCall { image, handle, call } = on;
        let has_levels = !image.is_storage() && !image.is_multisampled && image.dim != Dim::Buffer;
        let count = if image.dim == Dim::Cube { 2 } else { image.dimensions() }
            + u32::from(image.is_arrayed);
        let fits = match extra {
            Some(Op::ImageQueryLevels) => has_levels,
            Some(_) => image.is_multisampled,
            None => true,
        };
        let wanted = self.shaped(Type::I32, count + u32::from(extra.is_some()));
        (fits && call.result == wanted).then_some(())?;
        let level = has_levels.then(|| {
            if extra.is_some() { call.value(&mut self.writer, 1).id } else { self.writer.u32(0) }
        });
        let ty = self.shaped(Type::I32, count);
        let size = self.writer.value(
            if has_levels { Op::ImageQuerySizeLod } else { Op::ImageQuerySize },
            ty,
            (handle.id, level),
        );
        let Some(extra) = extra else { return Some(size) };
        let last = self.writer.value(extra, Type::I32, handle.id);
        Some(self.writer.value(Op::CompositeConstruct, wanted, (size.id, last.id)))
    }

    /// Returns a vector type, or the scalar itself for one lane.
    fn shaped(&mut self, scalar: Type, lanes: u32) -> Type {
        if lanes == 1 { scalar } else { self.writer.module.types.vector(scalar, lanes) }
    }

    /// Drops the last lanes of a value, or appends zeros, until it has this many.
    fn with_lanes(&mut self, value: Typed, lanes: u32) -> Typed {
        let types = &self.writer.module.types;
        let (scalar, present) = (types.scalar(value.ty), types.lanes(value.ty).unwrap_or(1));
        let ty = self.shaped(scalar, lanes);
        match lanes {
            _ if lanes == present => value,
            1 => self.writer.value(Op::CompositeExtract, ty, (value.id, 0_u32)),
            _ if lanes < present => self.writer.value(
                Op::VectorShuffle,
                ty,
                (value.id, value.id, Vec::from_iter(0..lanes)),
            ),
            _ => {
                let zeros = vec![self.writer.null(scalar).id; (lanes - present) as usize];
                self.writer.value(Op::CompositeConstruct, ty, (value.id, zeros))
            }
        }
    }

    /// Returns the type of `count` components of an image, as instructions have them.
    fn texel_type(&mut self, image: Image, count: u32) -> Id {
        let element = self.writer.sampled_type(image);
        if count == 1 {
            element
        } else {
            self.writer.spirv.ty(spirv::Type::Vector { element, count })
        }
    }

    /// Converts between the components that the code sees and those that instructions have.
    fn convert(&mut self, image: Image, value: Typed, scalar: Type) -> Typed {
        let ty = self.writer.module.types.shaped_like(scalar, value.ty);
        if ty != value.ty && self.writer.module.types.is_float(scalar) {
            return self.writer.value(Op::FConvert, ty, value.id);
        }
        self.writer.resize(value, ty, image.is_signed)
    }

    fn is_texel(&self, image: Image, ty: Type) -> bool {
        self.writer.module.types.scalar(ty) == image.texel
    }

    /// Converts what an instruction has read, which is an id and its lanes, to the type `wanted`.
    fn as_read(&mut self, image: Image, (id, lanes): (Id, u32), wanted: Type) -> Option<Typed> {
        let ty = self.shaped(image.sampled_type(), lanes);
        let value =
            if image.is_signed { self.writer.value(Op::Bitcast, ty, id) } else { Typed { id, ty } };
        let value = self.convert(image, value, image.texel);
        let wanted_lanes = self.writer.module.types.lanes(wanted).unwrap_or(1);
        let value = if lanes == 1 {
            self.writer.splat(value, wanted)
        } else {
            self.with_lanes(value, wanted_lanes)
        };
        self.is_texel(image, wanted).then_some(value)
    }

    /// Converts a texel to the four components that `OpImageWrite` takes.
    fn for_writing(&mut self, image: Image, value: Typed) -> Option<Id> {
        self.is_texel(image, value.ty).then_some(())?;
        let value = self.with_lanes(value, 4);
        let (value, ty) =
            (self.convert(image, value, image.sampled_type()), self.texel_type(image, 4));
        Some(if image.is_signed {
            self.writer.spirv.value(Op::Bitcast, ty, value.id)
        } else {
            value.id
        })
    }
}

/// Fails if the argument of a sample or a gather that has this role is computed.
fn check_constant(call: &Call, roles: &[Role], role: Role) -> Result<()> {
    let mut arguments = roles.iter().filter(|&&it| it != Role::LevelZero).zip(&call.args[3..]);
    if arguments.any(|(&it, argument)| it == role && argument.constant().is_none()) {
        return Err(Fault::unsupported(
            "Vulkan takes only a constant for the offset of a sample or the component of a gather",
        ));
    }
    Ok(())
}
