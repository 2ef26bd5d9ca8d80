//! Declares the SPIR-V type for each IR type, on first use.
//!
//! The IR's structs and arrays hold untyped pointers, whose pointee types come from [`Slots`].
//! Those can make a type refer to itself, which SPIR-V expresses with `OpTypeForwardPointer`.

use llspv_ir::{AddressSpace, Fault, FloatKind, SecondaryMap, TargetType, Type, TypeData, print};
use llspv_spirv::{
    self as spirv, AccessQualifier, Capability, Dim, Id, ImageFormat, ImageType, StorageClass,
    StructType,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Matrix, Request, Writer};
use crate::space;
use crate::target::spirv::dialect::Handles;

/// What inference has found out about the types in memory.
#[derive(Default)]
pub(crate) struct Slots {
    /// The type of each pointer in an aggregate, by the aggregate's type and the field. All the
    /// elements of an array count as its field 0.
    ///
    /// If such a pointer leads to an aggregate that holds pointers, it is always a struct's field
    /// that points straight to a struct. So forward pointers can break every cycle.
    pointers: FxHashMap<(Type, u32), Type>,
    /// Whether no value is a `double`, so that `i64` can stand for it in the types of memory. That
    /// spares the module the capability `Float64`.
    pub doubles_as_integers: bool,
    /// Whether no value is a generic pointer, so that a global one can stand for it likewise.
    pub generic_pointers_as_global: bool,
}

impl FromIterator<((Type, u32), Type)> for Slots {
    fn from_iter<I: IntoIterator<Item = ((Type, u32), Type)>>(pointers: I) -> Self {
        Self { pointers: pointers.into_iter().collect(), ..Self::default() }
    }
}

#[derive(Default)]
pub(super) struct TypeIds {
    /// Every type that has been declared, even if it is only pointed to.
    declared: SecondaryMap<Type, Option<Id>>,
    /// The types that some value has. That may need more capabilities than declaring the type does.
    pub of_values: SecondaryMap<Type, Option<Id>>,
    /// Forward pointers whose pointee is yet to be declared.
    incomplete: Vec<Type>,
}

impl Writer<'_> {
    /// Returns the id of a type, and requires the capabilities that values of the type need.
    #[inline]
    pub fn ty(&mut self, ty: Type) -> Id {
        self.type_ids.of_values[ty].unwrap_or_else(|| self.first_value_of(ty))
    }

    #[cold]
    fn first_value_of(&mut self, ty: Type) -> Id {
        if let Some(id) = self.stand_in(Request::Type(ty)) {
            return *self.type_ids.of_values[ty].insert(id);
        }
        let id = self.declare(ty);
        while let Some(pointer) = self.type_ids.incomplete.pop() {
            let (class, pointee) = self.pointer_parts(pointer);
            let (pointer, pointee) = (self.declare(pointer), self.declare(pointee));
            self.spirv.complete_pointer(pointer, class, pointee);
        }
        // A `half` that is only pointed to must not require `Float16`, which many devices lack.
        if ty == Type::HALF {
            self.spirv.require(Capability::Float16);
        } else if self.module.types.member_count(ty).is_some() {
            let parts: SmallVec<[Type; 8]> = self.module.types.parts(ty).collect();
            for part in parts {
                if self.module.types.address_space(part).is_none() {
                    self.ty(part);
                }
            }
        }
        self.type_ids.of_values[ty] = Some(id);
        id
    }

    /// Whether two types have the same id. A draft has only stand-ins to compare, so unless the
    /// answer is clear from the IR, it fails and the helper returns the function.
    pub(super) fn are_alike(&mut self, a: Type, b: Type) -> bool {
        if self.requests.is_some() && a != b && !self.surely_differ(a, b) {
            self.fail(Fault::unsupported("a draft cannot tell these types apart"));
        }
        self.ty(a) == self.ty(b)
    }

    /// Whether two types are certain to get different ids.
    fn surely_differ(&self, a: Type, b: Type) -> bool {
        use TypeData::{Array, Float, Function, Int, Pointer, Struct, TypedPointer, Vector};
        let types = &self.module.types;
        match (&types[a], &types[b]) {
            _ if a == b => false,
            (Pointer(_) | TypedPointer { .. }, Pointer(_) | TypedPointer { .. }) => {
                let spaces = [a, b].map(|ty| self.space_of(ty));
                let may_stand_in =
                    self.slots.generic_pointers_as_global && spaces.contains(&space::GENERIC);
                (spaces[0] != spaces[1] && !may_stand_in)
                    || self.surely_differ(self.pointee(a), self.pointee(b))
            }
            (Vector { .. }, Vector { .. }) | (Array { .. }, Array { .. }) => {
                let [first, second] = [a, b].map(|ty| types.member(ty, 0).unwrap_or(Type::VOID));
                // Inference decides what the pointers in an array point to.
                types.member_count(a) != types.member_count(b)
                    || (types.address_space(first).is_none() && self.surely_differ(first, second))
            }
            (Struct { name, .. }, Struct { name: other, .. }) => {
                types.member_count(a) != types.member_count(b) || (name != other && !self.strip)
            }
            (Float(FloatKind::BFloat), Int(_)) | (Int(_), Float(FloatKind::BFloat)) => false,
            (Float(FloatKind::Double), Int(64)) | (Int(64), Float(FloatKind::Double)) => {
                !self.slots.doubles_as_integers
            }
            (Function { .. }, Function { .. }) | (TypeData::Target(_), TypeData::Target(_)) => {
                false
            }
            _ => true,
        }
    }

    /// Returns the type of a member of a struct, an array or a vector. A pointer has its inferred
    /// pointee.
    pub fn member_type(&mut self, composite: Type, index: u64) -> Type {
        let types = &mut self.module.types;
        let member = types.member(composite, index).expect("indices are verified");
        let TypeData::Pointer(space) = types[member] else { return member };
        let field =
            if matches!(types[composite], TypeData::Struct { .. }) { index as u32 } else { 0 };
        let inferred = self.slots.pointers.get(&(composite, field)).copied();
        inferred.unwrap_or_else(|| self.pointer_type(Type::I8, space))
    }

    /// Returns the type that results from joining an image of type `image` with a sampler.
    pub fn sampled_image_type(&mut self, image: Type) -> Id {
        self.stand_in(Request::SampledImage(image)).unwrap_or_else(|| {
            let image = self.ty(image);
            self.spirv.ty(spirv::Type::SampledImage(image))
        })
    }

    #[inline]
    pub fn pointer_type(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.module.types.typed_pointer(pointee, space::canonical(space))
    }

    /// Returns what a pointer type points to, which for an untyped pointer is `i8`.
    #[inline]
    pub fn pointee(&self, pointer: Type) -> Type {
        self.module.types.pointee(pointer).unwrap_or(Type::I8)
    }

    /// Returns the canonical address space of a pointer type.
    #[inline]
    pub fn space_of(&self, pointer: Type) -> AddressSpace {
        space::canonical(self.module.types.address_space(pointer).unwrap_or_default())
    }

    pub fn storage_class(&mut self, space: AddressSpace) -> StorageClass {
        match space::canonical(space) {
            space::PRIVATE => StorageClass::Function,
            space::GLOBAL => StorageClass::CrossWorkgroup,
            space::CONSTANT => StorageClass::UniformConstant,
            space::LOCAL => StorageClass::Workgroup,
            space::GENERIC if self.slots.generic_pointers_as_global => StorageClass::CrossWorkgroup,
            space::GENERIC => StorageClass::Generic,
            space::INPUT => StorageClass::Input,
            space::CODE => StorageClass::CodeSectionINTEL,
            other
                if let Some(row) = self.dialect.extra_spaces.iter().find(|row| row.0 == other) =>
            {
                row.1
            }
            AddressSpace(other) => {
                self.fail(Fault::unsupported(format!(
                    "address space {other} has no storage class in SPIR-V"
                )));
                StorageClass::Function
            }
        }
    }

    fn pointer_parts(&mut self, pointer: Type) -> (StorageClass, Type) {
        (self.storage_class(self.space_of(pointer)), self.pointee(pointer))
    }

    fn declare(&mut self, ty: Type) -> Id {
        if let Some(id) = self.type_ids.declared[ty] {
            return id;
        }
        let id = self.translate(ty).unwrap_or_else(|| {
            let message =
                format!("the type `{}` has no form in SPIR-V", print::ty(self.module, ty));
            self.fail(Fault::unsupported(message)).id
        });
        *self.type_ids.declared[ty].insert(id)
    }

    /// Declares a type and its parts. Returns `None` if SPIR-V has no such type.
    fn translate(&mut self, ty: Type) -> Option<Id> {
        let translated = match self.module.types[ty] {
            TypeData::Void => spirv::Type::Void,
            TypeData::Int(1) => spirv::Type::Bool,
            TypeData::Int(width) => spirv::Type::Int { width, signed: false },
            TypeData::Float(FloatKind::Double) if self.slots.doubles_as_integers => {
                return Some(self.declare(Type::I64));
            }
            TypeData::Float(kind @ (FloatKind::Half | FloatKind::Float | FloatKind::Double)) => {
                spirv::Type::Float { width: kind.bits(), encoding: None }
            }
            TypeData::Float(FloatKind::BFloat) => self.bfloat_type(),
            TypeData::Pointer(space) => {
                let typed = self.pointer_type(Type::I8, space);
                return Some(self.declare(typed));
            }
            TypeData::TypedPointer { .. } => {
                let (class, pointee) = self.pointer_parts(ty);
                let pointee = self.declare(pointee);
                // The pointee may have led back here, and made this a forward pointer.
                let forward = self.type_ids.declared[ty];
                return forward
                    .or_else(|| Some(self.spirv.ty(spirv::Type::Pointer { class, pointee })));
            }
            TypeData::Vector { .. }
                if self.module.types.holds_pointer(ty) && !self.is_explicit_simd =>
            {
                return None;
            }
            TypeData::Vector { element, lanes } => {
                if self.is_explicit_simd && !matches!(lanes, 2..=4 | 8 | 16) {
                    self.spirv.require(Capability::VectorAnyINTEL);
                }
                spirv::Type::Vector { element: self.declare(element), count: lanes }
            }
            TypeData::Array { len: len @ 1.., .. } => {
                let element = self.member_type(ty, 0);
                let element = self.declare(element);
                let length_type = if len <= i32::MAX as u64 { Type::I32 } else { Type::I64 };
                spirv::Type::Array { element, length: self.int(length_type, len).id, stride: None }
            }
            TypeData::Struct { .. } => return Some(self.translate_struct(ty)),
            TypeData::Opaque(name) => {
                return Some(self.spirv.ty(spirv::Type::Opaque(&self.module.symbols[name])));
            }
            TypeData::Function { result, ref params, variadic: false } => {
                let params = SmallVec::<[Type; 8]>::from_slice(params);
                let result = self.ty(result);
                let parameters: SmallVec<[Id; 8]> =
                    params.iter().map(|&param| self.ty(param)).collect();
                return Some(
                    self.spirv.ty(spirv::Type::Function { result, parameters: &parameters }),
                );
            }
            TypeData::Target(_) if self.dialect.handles == Handles::Vulkan => {
                return self.shader_handle(ty);
            }
            TypeData::Target(_) if let Some(matrix) = Matrix::of(self.module, ty) => {
                return Some(self.matrix_type(matrix));
            }
            TypeData::Target(ref target) => return self.translate_handle(&target.clone()),
            _ => return None,
        };
        Some(self.spirv.ty(translated))
    }

    fn translate_struct(&mut self, ty: Type) -> Id {
        let TypeData::Struct { name, packed, ref fields } = self.module.types[ty] else {
            unreachable!("the caller has a struct")
        };
        let members: Vec<Id> =
            (0..fields.len() as u64).map(|index| self.declare_field(ty, index)).collect();
        let name = Some(&self.module.symbols[name]).filter(|name| !name.is_empty() && !self.strip);
        self.spirv.ty(spirv::Type::Struct(StructType {
            members: &members,
            name,
            packed: packed && self.dialect.kernel_decorations,
            ..StructType::default()
        }))
    }

    /// Declares the type of a struct's field.
    ///
    /// A pointer to a struct that may lead back here is declared as a forward pointer, and
    /// completed later. That also keeps a long chain of such structs from overflowing the stack.
    fn declare_field(&mut self, parent: Type, index: u64) -> Id {
        let field = self.member_type(parent, index);
        let (types, declared) = (&self.module.types, &self.type_ids.declared);
        let may_recur = types.pointee(field).is_some_and(|pointee| {
            types.is_aggregate(pointee)
                && types.holds_pointer(pointee)
                && declared[pointee].is_none()
        });
        if may_recur && declared[field].is_none() {
            let (class, _) = self.pointer_parts(field);
            self.type_ids.declared[field] = Some(self.spirv.forward_pointer(class));
            self.type_ids.incomplete.push(field);
        }
        self.declare(field)
    }

    /// Declares a `target("spirv.…")` type of OpenCL.
    fn translate_handle(&mut self, target: &TargetType) -> Option<Id> {
        let name = self.module.symbols[target.name].strip_prefix(b"spirv.")?;
        let handle = match (name, &*target.types, &*target.numbers) {
            (b"Image", ..) => return self.translate_image(target),
            (b"SampledImage", _, &[dim, _, _, _, sampled, ..])
                if Dim(dim) == Dim::Buffer || sampled == 2 =>
            {
                return None;
            }
            (b"SampledImage", ..) => spirv::Type::SampledImage(self.translate_image(target)?),
            (b"Pipe", [], &[access]) => spirv::Type::Pipe(AccessQualifier(access)),
            (b"Sampler", [], []) => spirv::Type::Sampler,
            (b"PipeStorage", [], []) => spirv::Type::PipeStorage,
            (b"Event", [], []) => spirv::Type::Event,
            (b"DeviceEvent", [], []) => spirv::Type::DeviceEvent,
            (b"Queue", [], []) => spirv::Type::Queue,
            (b"ReserveId", [], []) => spirv::Type::ReserveId,
            (b"NamedBarrier", [], []) => spirv::Type::NamedBarrier,
            _ => return None,
        };
        Some(self.spirv.ty(handle))
    }

    fn translate_image(&mut self, target: &TargetType) -> Option<Id> {
        let (
            &[texel],
            &[
                dim,
                depth @ 0..=2,
                arrayed @ 0..=1,
                multisampled @ 0..=1,
                sampled @ 0..=2,
                format,
                access,
            ],
        ) = (&*target.types, &*target.numbers)
        else {
            return None;
        };
        let is_texel = matches!(
            self.module.types[texel],
            TypeData::Void | TypeData::Int(2..) | TypeData::Float(_)
        );
        if !is_texel || matches!(Dim(dim), Dim::SubpassData | Dim::TileImageDataEXT) {
            return None;
        }
        let image = ImageType {
            sampled_type: self.ty(texel),
            dim: Dim(dim),
            depth,
            arrayed: arrayed == 1,
            multisampled: multisampled == 1,
            sampled,
            format: ImageFormat(format),
            access: Some(AccessQualifier(access)),
        };
        Some(self.spirv.ty(spirv::Type::Image(image)))
    }
}
