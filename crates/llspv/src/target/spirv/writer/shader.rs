//! The types and instructions of Vulkan's dialect: its images, its types with explicit layout, and
//! `GLSL.std.450`.
//!
//! They are here, and not with the shader target, because declaring a type or writing an intrinsic
//! leads to them wherever the [`Dialect`](crate::target::spirv::dialect::Dialect) says so.

use llspv_ir::{AddressSpace, Fault, Module, Type, TypeData, Types, print};
use llspv_spirv::{
    self as spirv, Capability, Dim, GlslStd, Id, ImageFormat, ImageType, Op, OpenClStd, Operands,
    StructType,
};
use rustc_hash::FxHashMap;

use super::{Typed, Writer};
use crate::space;

/// A `target("spirv.Image", …)` or `target("spirv.SignedImage", …)` that Vulkan has.
#[derive(Clone, Copy)]
pub(crate) struct Image {
    /// The type of one component, as the code sees it.
    pub texel: Type,
    pub is_signed: bool,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub format: ImageFormat,
    depth: u32,
    sampled: u32,
}

impl Image {
    /// Returns `None` for any other type, and for an image whose shape or format Vulkan lacks.
    pub fn of(module: &Module, ty: Type) -> Option<Self> {
        use Type as T;
        let TypeData::Target(target) = &module.types[ty] else { return None };
        let (
            &[texel @ (T::HALF | T::FLOAT | T::I16 | T::I32 | T::I64)],
            &[dim, depth @ 0..=2, arrayed @ 0..=1, multisampled @ 0..=1, sampled @ 1..=2, format],
        ) = (&*target.types, &*target.numbers)
        else {
            return None;
        };
        let is_signed = match &module.symbols[target.name] {
            b"spirv.Image" => false,
            b"spirv.SignedImage" if !module.types.is_float(texel) => true,
            _ => return None,
        };
        let (dim, format) = (Dim(dim), ImageFormat(format));
        let (is_arrayed, is_multisampled) = (arrayed == 1, multisampled == 1);
        let has_shape = match dim {
            Dim::Dim2D => true,
            Dim::Dim1D | Dim::Cube => !is_multisampled,
            Dim::Dim3D | Dim::Buffer => !is_multisampled && !is_arrayed,
            _ => false,
        };
        let name = format.name();
        let has_format = format == ImageFormat::Unknown
            || (!name.is_empty()
                && name.ends_with('i') != module.types.is_float(texel)
                && (name.ends_with('i') && !name.ends_with("ui")) == is_signed
                && name.starts_with("R64") == (texel == T::I64));
        let image =
            Self { texel, is_signed, dim, is_arrayed, is_multisampled, format, depth, sampled };
        (has_shape && has_format).then_some(image)
    }

    /// Whether the image is read and written without a sampler.
    pub fn is_storage(self) -> bool {
        self.sampled == 2
    }

    /// Returns the number of components in the image's format.
    pub fn components(self) -> u32 {
        match self.format.name().as_bytes() {
            [b'R', b'g', b'0'..=b'9', ..] => 2,
            [b'R', b'1', b'1', ..] => 3,
            [b'R', b'0'..=b'9', ..] => 1,
            _ => 4,
        }
    }

    /// Returns the number of coordinates that give a point in one layer, or a direction in a cube.
    pub fn dimensions(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim2D => 2,
            _ => 3,
        }
    }

    /// Returns the number of integers that name a texel. A cube's faces count as its layers.
    pub fn texel_coordinates(self) -> u32 {
        (self.dimensions() + u32::from(self.is_arrayed)).min(3)
    }

    /// Returns the type of a component in instructions, where Vulkan has none of 16 bits.
    pub fn sampled_type(self) -> Type {
        match self.texel {
            Type::HALF => Type::FLOAT,
            Type::I16 => Type::I32,
            other => other,
        }
    }
}

/// Whether the types in an address space state their offsets and strides.
pub(crate) fn is_laid_out(space: AddressSpace) -> bool {
    matches!(space, space::STORAGE_BUFFER | space::UNIFORM | space::PUSH_CONSTANT)
}

/// Returns the element and the length of the array that `ty` stands for, if it is a padded one.
///
/// HLSL pads each element of an array in a constant buffer but the last, which clang spells `<{ [N
/// x <{ T, padding }>], T }>`. With explicit layout, that is one array of `N + 1` elements.
pub(crate) fn padded_array(types: &Types, ty: Type) -> Option<(Type, u64)> {
    let TypeData::Struct { ref fields, .. } = types[ty] else { return None };
    let &[array, last] = &**fields else { return None };
    let TypeData::Array { element, len } = types[array] else { return None };
    let TypeData::Struct { fields: ref parts, .. } = types[element] else { return None };
    let is_one = matches!(**parts, [first, padding] if first == last && types.is_padding(padding))
        && types.field_offsets(ty)[1] == types.size(array);
    is_one.then_some((element, len + 1))
}

/// The types that have been declared with explicit layout. They are only ever pointed to, and
/// differ from the types of values.
#[derive(Default)]
pub(super) struct LaidOut {
    /// The id of each type, and the bits of the narrowest scalar that it holds.
    ids: FxHashMap<Type, (Id, u64)>,
    /// For each struct, the index in SPIR-V of each field. Fields that are padding are left out
    /// there.
    members: FxHashMap<Type, Box<[u32]>>,
}

impl Writer<'_> {
    /// Returns the type of an image's components in instructions. This is the only place where
    /// llspv declares a signed integer type.
    pub fn sampled_type(&mut self, image: Image) -> Id {
        let ty = image.sampled_type();
        if ty == Type::I64 {
            self.spirv.require(Capability::Int64ImageEXT);
        }
        let width = self.module.types.bits(ty) as u32;
        if image.is_signed {
            self.spirv.ty(spirv::Type::Int { width, signed: true })
        } else {
            self.ty(ty)
        }
    }

    /// Declares a `target(…)` type of Vulkan: an image, a sampler, or padding.
    pub(super) fn shader_handle(&mut self, ty: Type) -> Option<Id> {
        let translated = match Image::of(self.module, ty) {
            Some(image) => spirv::Type::Image(ImageType {
                sampled_type: self.sampled_type(image),
                dim: image.dim,
                depth: image.depth,
                arrayed: image.is_arrayed,
                multisampled: image.is_multisampled,
                sampled: image.sampled,
                format: image.format,
                access: None,
            }),
            None if self.is_sampler(ty) => spirv::Type::Sampler,
            None if self.module.types.is_padding(ty) => spirv::Type::Struct(StructType::default()),
            None => return None,
        };
        Some(self.spirv.ty(translated))
    }

    pub fn is_sampler(&self, ty: Type) -> bool {
        self.module.is_target_type(ty, "spirv.Sampler")
    }

    /// Declares the outermost struct of a buffer or of the push constants, which is decorated
    /// `Block`.
    pub fn block(&mut self, ty: Type, space: AddressSpace, is_writable: bool) -> Id {
        let read_only = !is_writable && space == space::STORAGE_BUFFER;
        let (id, narrowest) = self
            .laid_out_struct(ty, StructType { block: true, read_only, ..StructType::default() });
        if narrowest == 16 {
            self.spirv.require(match space {
                space::STORAGE_BUFFER => Capability::StorageBuffer16BitAccess,
                space::UNIFORM => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StoragePushConstant16,
            });
        }
        id
    }

    /// Returns the index in SPIR-V of a field of a struct that has been declared with explicit
    /// layout.
    pub fn laid_out_member(&self, ty: Type, field: u32) -> u32 {
        self.laid_out.members.get(&ty).map_or(field, |members| members[field as usize])
    }

    /// Declares a type with explicit layout, and returns its entry in [`LaidOut::ids`].
    fn laid_out(&mut self, ty: Type) -> (Id, u64) {
        if let Some(&known) = self.laid_out.ids.get(&ty) {
            return known;
        }
        let declared = match self.module.types[ty] {
            TypeData::Array { element, len } => self.laid_out_array(element, len),
            TypeData::Struct { .. } => self.laid_out_struct(ty, StructType::default()),
            _ => (self.ty(ty), self.module.types.bits(self.module.types.scalar(ty))),
        };
        *self.laid_out.ids.entry(ty).or_insert(declared)
    }

    fn laid_out_array(&mut self, element: Type, len: u64) -> (Id, u64) {
        let stride = Some(self.module.types.size(element) as u32);
        let (element, narrowest) = self.laid_out(element);
        let array = match len {
            0 => spirv::Type::RuntimeArray { element, stride },
            _ => spirv::Type::Array { element, length: self.u32(len as u32), stride },
        };
        (self.spirv.ty(array), narrowest)
    }

    fn laid_out_struct(&mut self, ty: Type, kind: StructType) -> (Id, u64) {
        let TypeData::Struct { name, fields, .. } = self.module.types[ty].clone() else {
            unreachable!("the caller has a struct")
        };
        let (mut members, mut offsets, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        if let Some((element, len)) = padded_array(&self.module.types, ty) {
            members.push(self.laid_out_array(element, len));
            offsets.push(0);
        } else {
            for (index, &field) in fields.iter().enumerate() {
                indices.push(members.len() as u32);
                if !self.module.types.is_padding(field) {
                    members.push(self.laid_out(field));
                    offsets.push(self.module.types.field_offsets(ty)[index] as u32);
                }
            }
            self.laid_out.members.insert(ty, indices.into());
        }
        let narrowest = members.iter().map(|member| member.1).min().unwrap_or(u64::MAX);
        let members: &Vec<Id> = &members.iter().map(|member| member.0).collect();
        let name = Some(&self.module.symbols[name]).filter(|name| !name.is_empty() && !self.strip);
        let declared = StructType { members, name, offsets: Some(&offsets), ..kind };
        (self.spirv.ty(spirv::Type::Struct(declared)), narrowest)
    }

    /// Writes an instruction of `GLSL.std.450`.
    pub fn glsl(&mut self, instruction: GlslStd, ty: Type, operands: impl Operands) -> Typed {
        use GlslStd as G;
        let is_transcendental = (G::Radians.0..=G::Log2.0).contains(&instruction.0);
        if is_transcendental && self.module.types.scalar(ty) == Type::DOUBLE {
            let ty = print::ty(self.module, ty);
            return self.fail(Fault::unsupported(format!("Vulkan has no {instruction} of `{ty}`")));
        }
        let set = self.instruction_set();
        self.value(Op::ExtInst, ty, (set, instruction, operands))
    }

    /// Writes the counterpart of an instruction of `OpenCL.std`, or fails if Vulkan has none.
    pub(super) fn as_glsl(
        &mut self,
        instruction: OpenClStd,
        ty: Type,
        operands: impl Operands,
    ) -> Typed {
        match instruction {
            OpenClStd::fmod => self.value(Op::FRem, ty, operands),
            OpenClStd::popcount if self.module.types.scalar(ty) == Type::I32 => {
                self.value(Op::BitCount, ty, operands)
            }
            _ if let Some(row) = COUNTERPARTS.iter().find(|row| row.0 == instruction) => {
                self.glsl(row.1, ty, operands)
            }
            _ => {
                let ty = print::ty(self.module, ty);
                self.fail(Fault::unsupported(format!("Vulkan has no `{instruction}` of `{ty}`")))
            }
        }
    }
}

/// The instructions of `GLSL.std.450` that take the place of those of `OpenCL.std`.
#[rustfmt::skip]
const COUNTERPARTS: &[(OpenClStd, GlslStd)] = {
    use {GlslStd as G, OpenClStd as S};
    &[
        (S::acos, G::Acos), (S::asin, G::Asin), (S::atan, G::Atan), (S::atan2, G::Atan2),
        (S::cos, G::Cos), (S::sin, G::Sin), (S::tan, G::Tan),
        (S::cosh, G::Cosh), (S::sinh, G::Sinh), (S::tanh, G::Tanh),
        (S::exp, G::Exp), (S::exp2, G::Exp2), (S::log, G::Log), (S::log2, G::Log2),
        (S::pow, G::Pow), (S::sqrt, G::Sqrt), (S::ldexp, G::Ldexp),
        (S::ceil, G::Ceil), (S::floor, G::Floor), (S::rint, G::RoundEven), (S::trunc, G::Trunc),
        (S::fabs, G::FAbs), (S::fma, G::Fma), (S::mad, G::Fma),
        (S::fmax, G::NMax), (S::fmin, G::NMin),
        (S::s_abs, G::SAbs), (S::s_max, G::SMax), (S::s_min, G::SMin),
        (S::u_max, G::UMax), (S::u_min, G::UMin),
    ]
};
