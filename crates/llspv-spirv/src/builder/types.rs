//! Declares types, with their decorations and the capabilities that they need.
//!
//! The grammar does not state most of those capabilities, such as `Int8` for an integer of 8 bits,
//! because they depend on literal operands.

use super::{Builder, Operand};
use crate::{
    AccessQualifier, Capability, Decoration, Dim, ErrorKind, FPEncoding, Id, ImageFormat, Limit,
    Op, StorageClass, Subject,
};

/// A type. Two are the same exactly when all their fields are.
#[derive(Clone, Copy, Debug)]
pub enum Type<'a> {
    Void,
    Bool,
    Int {
        width: u32,
        signed: bool,
    },
    /// In a kernel module a 16-bit float brings only `Float16Buffer`. Require `Float16` to compute
    /// with it.
    Float {
        width: u32,
        encoding: Option<FPEncoding>,
    },
    Vector {
        element: Id,
        count: u32,
    },
    /// `length` is a constant.
    Array {
        element: Id,
        length: Id,
        stride: Option<u32>,
    },
    RuntimeArray {
        element: Id,
        stride: Option<u32>,
    },
    Struct(StructType<'a>),
    Opaque(&'a [u8]),
    Pointer {
        class: StorageClass,
        pointee: Id,
    },
    Function {
        result: Id,
        parameters: &'a [Id],
    },
    Image(ImageType),
    SampledImage(Id),
    Sampler,
    Pipe(AccessQualifier),
    PipeStorage,
    Event,
    DeviceEvent,
    Queue,
    ReserveId,
    NamedBarrier,
    /// A type that has no variant above, by its operands after the result id.
    Other(Op, &'a [Operand<'a>]),
}

/// A struct. Its name and its layout are a part of its identity.
#[derive(Clone, Copy, Debug, Default)]
pub struct StructType<'a> {
    pub members: &'a [Id],
    pub name: Option<&'a [u8]>,
    pub packed: bool,
    /// The byte offset of each member, for explicit layout.
    pub offsets: Option<&'a [u32]>,
    pub block: bool,
    /// Whether every member is `NonWritable`.
    pub read_only: bool,
    /// Whether every member is `Coherent`.
    pub coherent: bool,
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub sampled_type: Id,
    pub dim: Dim,
    /// 0 for no, 1 for yes, 2 for unknown.
    pub depth: u32,
    pub arrayed: bool,
    pub multisampled: bool,
    /// 0 for known at run time, 1 for used with a sampler, 2 for used without.
    pub sampled: u32,
    pub format: ImageFormat,
    /// Present for a kernel's images.
    pub access: Option<AccessQualifier>,
}

impl Builder {
    /// Returns the id of a type, which is declared on first use.
    pub fn ty(&mut self, ty: Type<'_>) -> Id {
        let (id, is_new) = match ty {
            Type::Void => self.bare_type(Op::TypeVoid),
            Type::Bool => self.bare_type(Op::TypeBool),
            Type::Int { width, signed } => self.intern(Op::TypeInt, (width, u32::from(signed)), ()),
            Type::Float { width, encoding } => self.intern(Op::TypeFloat, (width, encoding), ()),
            Type::Vector { element, count } => self.intern(Op::TypeVector, (element, count), ()),
            Type::Array { element, length, stride } => {
                self.intern(Op::TypeArray, (element, length), stride)
            }
            Type::RuntimeArray { element, stride } => {
                self.intern(Op::TypeRuntimeArray, element, stride)
            }
            Type::Struct(ty) => self.intern_struct(ty),
            Type::Opaque(name) => self.intern(Op::TypeOpaque, name, ()),
            Type::Pointer { class, pointee } => self.intern(Op::TypePointer, (class, pointee), ()),
            Type::Function { result, parameters } => {
                self.intern(Op::TypeFunction, (result, parameters), ())
            }
            Type::Image(ImageType {
                sampled_type,
                dim,
                depth,
                arrayed,
                multisampled,
                sampled,
                format,
                access,
            }) => {
                let literals = [depth, arrayed.into(), multisampled.into(), sampled];
                self.intern(Op::TypeImage, (sampled_type, dim, literals, format, access), ())
            }
            Type::SampledImage(image) => self.intern(Op::TypeSampledImage, image, ()),
            Type::Sampler => self.bare_type(Op::TypeSampler),
            Type::Pipe(access) => self.intern(Op::TypePipe, access, ()),
            Type::PipeStorage => self.bare_type(Op::TypePipeStorage),
            Type::Event => self.bare_type(Op::TypeEvent),
            Type::DeviceEvent => self.bare_type(Op::TypeDeviceEvent),
            Type::Queue => self.bare_type(Op::TypeQueue),
            Type::ReserveId => self.bare_type(Op::TypeReserveId),
            Type::NamedBarrier => self.bare_type(Op::TypeNamedBarrier),
            Type::Other(op, operands) => self.intern(op, operands, ()),
        };
        if is_new {
            self.complete_type(id, ty);
        }
        id
    }

    fn bare_type(&mut self, op: Op) -> (Id, bool) {
        self.intern(op, (), ())
    }

    fn intern_struct(&mut self, ty: StructType<'_>) -> (Id, bool) {
        let flags = [
            ty.packed,
            ty.block,
            ty.read_only,
            ty.coherent,
            ty.offsets.is_some(),
            ty.name.is_some(),
        ]
        .map(u32::from);
        // The name need not be a valid string, so it enters the key as plain words.
        let name = ty.name.unwrap_or_default();
        let (whole, rest) = name.as_chunks();
        let words: smallvec::SmallVec<[u32; 16]> = whole
            .iter()
            .map(|&bytes| u32::from_le_bytes(bytes))
            .chain(rest.iter().map(|&byte| byte.into()))
            .collect();
        self.intern(Op::TypeStruct, ty.members, (flags, name.len() as u32, words, ty.offsets))
    }

    /// Adds a new type's decorations and capabilities.
    fn complete_type(&mut self, id: Id, ty: Type<'_>) {
        use Capability as C;
        let (any_of, subject): (&[C], _) = match ty {
            Type::Int { width, .. } => match width {
                0 => return self.requirements.fail(ErrorKind::Unknown, Subject::Int(width)),
                4 => (&[C::ArbitraryPrecisionIntegersINTEL, C::Int4TypeINTEL], Subject::Int(width)),
                8 => (&[C::Int8], Subject::Int(width)),
                16 => (&[C::Int16], Subject::Int(width)),
                32 => return,
                64 => (&[C::Int64], Subject::Int(width)),
                _ => (&[C::ArbitraryPrecisionIntegersINTEL], Subject::Int(width)),
            },
            Type::Float { width, encoding: None } => match width {
                16 => (&[C::Float16Buffer, C::Float16], Subject::Float(width)),
                32 => return,
                64 => (&[C::Float64], Subject::Float(width)),
                _ => return self.requirements.fail(ErrorKind::Unknown, Subject::Float(width)),
            },
            Type::Vector { count, .. } => match count {
                0 => return self.requirements.fail(ErrorKind::Unknown, Subject::Vector(count)),
                1 => (&[C::VectorAnyINTEL], Subject::Vector(count)),
                2..=4 => return,
                8 | 16 => (&[C::Vector16, C::LongVectorEXT], Subject::Vector(count)),
                _ => (&[C::LongVectorEXT, C::VectorAnyINTEL], Subject::Vector(count)),
            },
            Type::Array { stride: Some(stride), .. }
            | Type::RuntimeArray { stride: Some(stride), .. } => {
                return self.decorate(id, Decoration::ArrayStride, stride);
            }
            Type::Struct(ty) => return self.complete_struct(id, ty),
            Type::Image(image) => return self.require_image_capabilities(image),
            _ => return,
        };
        self.requirements.require_any(any_of, subject);
    }

    fn complete_struct(&mut self, id: Id, ty: StructType<'_>) {
        let depths = &mut self.registry.struct_depths;
        let depth =
            1 + ty.members.iter().filter_map(|member| depths.get(member)).max().unwrap_or(&0);
        depths.insert(id, depth);
        self.requirements.check_limit(Limit::STRUCT_NESTING, depth as usize, Op::TypeStruct.into());
        if let Some(name) = ty.name.filter(|name| !name.is_empty()) {
            self.name(id, name);
        }
        if ty.packed {
            self.decorate(id, Decoration::CPacked, ());
        }
        if ty.block {
            self.decorate(id, Decoration::Block, ());
        }
        for (member, offset) in (0..).zip(ty.offsets.unwrap_or_default()) {
            self.member_decorate(id, member, Decoration::Offset, offset);
            if ty.read_only {
                self.member_decorate(id, member, Decoration::NonWritable, ());
            }
            if ty.coherent {
                self.member_decorate(id, member, Decoration::Coherent, ());
            }
        }
    }

    /// Requires the capabilities of an image type, other than the `Sampled…` capability of its
    /// dimensionality, which the grammar states.
    fn require_image_capabilities(&mut self, image: ImageType) {
        use Capability as C;
        let storage = image.sampled == 2;
        let rules: [(bool, &[C]); _] = [
            (image.access.is_some(), &[C::ImageBasic]),
            (image.access == Some(AccessQualifier::ReadWrite), &[C::ImageReadWrite]),
            (storage && image.dim == Dim::Dim1D, &[C::Image1D]),
            (storage && image.dim == Dim::Buffer, &[C::ImageBuffer]),
            (storage && image.dim == Dim::Rect, &[C::ImageRect]),
            (storage && image.dim == Dim::Cube && image.arrayed, &[C::ImageCubeArray]),
            (!storage && image.dim == Dim::Cube && image.arrayed, &[C::SampledCubeArray]),
            (
                storage && image.multisampled && image.dim != Dim::SubpassData,
                &[C::StorageImageMultisample],
            ),
            (storage && image.multisampled && image.arrayed, &[C::ImageMSArray]),
        ];
        for (_, capability) in rules.into_iter().filter(|&(applies, _)| applies) {
            self.requirements.require_any(capability, Op::TypeImage.into());
        }
    }
}
