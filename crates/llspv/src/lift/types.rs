//! Lifts types.
//!
//! Pointers become opaque, a matrix becomes an array of its columns, and a handle becomes the
//! `target("spirv.…")` type that clang has for it.

use std::borrow::Cow;

use llspv_ir::{AddressSpace, Fault, FloatKind, Result, Symbol, TargetType, Type, TypeData};
use llspv_spirv::{Decoration, FPEncoding, Op, StorageClass};
use smallvec::SmallVec;

use super::ids::Entity;
use super::words::Instruction;
use super::{Convention, Lifter, require};
use crate::space;

impl<'a> Lifter<'a> {
    pub(super) fn lift_type(&mut self, inst: &Instruction<'a>) -> Result<Type> {
        let data = self.type_data(inst)?;
        let types = &mut self.b.module.types;
        let ty = types.intern(data);
        types.check_limits(ty)?;
        if types.is_aggregate(ty) {
            self.check_layout(inst.result, ty)?;
        }
        Ok(ty)
    }

    pub(super) fn forward_pointer(&mut self, inst: &Instruction) -> Result<()> {
        let [id, class] = inst.first()?;
        let space = self.address_space(StorageClass(class))?;
        let (ty, slot) = (self.b.module.types.pointer(space), self.ids.get_mut(id)?);
        if slot.entity == Entity::Undefined {
            slot.entity = Entity::ForwardPointer(ty);
        }
        Ok(())
    }

    fn type_data(&mut self, inst: &Instruction<'a>) -> Result<TypeData> {
        Ok(match inst.op {
            Op::TypeVoid => TypeData::Void,
            Op::TypeBool => TypeData::Int(1),
            Op::TypeInt => {
                require(inst.word(0)? != 0, "an integer must have at least one bit")?;
                TypeData::Int(inst.word(0)?)
            }
            Op::TypeFloat => TypeData::Float(float_kind(inst)?),
            Op::TypeVector => {
                let [element, lanes] = inst.first()?;
                let element = self.ty(element)?;
                let is_scalar = matches!(
                    self.b.module.types[element],
                    TypeData::Int(_) | TypeData::Float(_) | TypeData::Pointer(_)
                );
                require(is_scalar && lanes > 0, "a vector must have scalars, and at least one")?;
                TypeData::Vector { element, lanes }
            }
            Op::TypeMatrix => {
                let [column, len] = inst.first()?;
                TypeData::Array { element: self.member_type(column)?, len: len.into() }
            }
            Op::TypeArray => {
                let [element, len] = inst.first()?;
                TypeData::Array { element: self.member_type(element)?, len: self.integer(len)? }
            }
            Op::TypeRuntimeArray => {
                TypeData::Array { element: self.member_type(inst.word(0)?)?, len: 0 }
            }
            Op::TypeStruct => {
                let members = self.continued(inst, Op::TypeStructContinuedINTEL)?;
                TypeData::Struct {
                    name: self.name(inst.result)?,
                    packed: self.decoration(inst.result, Decoration::CPacked).is_some(),
                    fields: members
                        .iter()
                        .map(|&id| self.member_type(id))
                        .collect::<Result<_>>()?,
                }
            }
            Op::TypeOpaque => TypeData::Opaque(self.b.module.symbols.intern(&inst.string(0)?.0)),
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                TypeData::Pointer(self.address_space(StorageClass(inst.word(0)?))?)
            }
            Op::TypeFunction => TypeData::Function {
                result: self.ty(inst.word(0)?)?,
                params: inst.rest(1).iter().map(|&id| self.ty(id)).collect::<Result<_>>()?,
                variadic: false,
            },
            // The storage is a variable, as each pipe that is made from it must be the same.
            Op::TypePipeStorage => TypeData::Pointer(space::GLOBAL),
            Op::TypeSampledImage => {
                let image = self.image_type(inst.word(0)?)?;
                let ty = self.sampled_image_type(image);
                self.b.module.types[ty].clone()
            }
            _ => TypeData::Target(Box::new(self.handle_type(inst)?)),
        })
    }

    /// Returns a type that is to be a member of a struct or an array.
    fn member_type(&self, id: u32) -> Result<Type> {
        let ty = self.ty(id)?;
        let types = &self.b.module.types;
        // A struct that has an opaque member has no size either, and can still be pointed to.
        let is_data = !matches!(types[ty], TypeData::Void | TypeData::Function { .. });
        if is_data { Ok(ty) } else { Err(self.is_no(id, "a type that a member can have")) }
    }

    fn image_type(&self, id: u32) -> Result<Type> {
        let is_image = self.definition(id)?.op == Op::TypeImage;
        if is_image { self.ty(id) } else { Err(self.is_no(id, "a type of image")) }
    }

    fn handle_type(&mut self, inst: &Instruction<'a>) -> Result<TargetType> {
        let (types, numbers): (Box<[Type]>, Box<[u32]>) = match inst.op {
            Op::TypeImage => {
                let [texel, dim, depth, arrayed, multisampled, sampled, format] = inst.first()?;
                // An image that states no access is read only.
                let access = inst.word(7).unwrap_or(0);
                let numbers = [dim, depth, arrayed, multisampled, sampled, format, access];
                ([self.ty(texel)?].into(), numbers.into())
            }
            Op::TypeVmeImageINTEL => {
                let image = self.image_type(inst.word(0)?)?;
                let TypeData::Target(image) = self.b.module.types[image].clone() else {
                    unreachable!("an image has a target type")
                };
                (image.types, image.numbers)
            }
            Op::TypeCooperativeMatrixKHR => {
                let [component, shape @ ..] = inst.first::<5>()?;
                let mut numbers = SmallVec::<[u32; 4]>::new();
                for id in shape {
                    numbers.push(self.integer(id)?.try_into().unwrap_or(u32::MAX));
                }
                self.has_matrices = true;
                ([self.ty(component)?].into(), numbers[..].into())
            }
            Op::TypePipe | Op::TypeBufferSurfaceINTEL => ([].into(), inst.first::<1>()?.into()),
            op if op.name().starts_with("Type") && op.inputs().is_empty() => Default::default(),
            op => return Err(unsupported(op)),
        };
        let name = ["spirv.", &inst.op.name()["Type".len()..]].concat();
        Ok(TargetType { name: self.b.module.symbols.intern(name.as_bytes()), types, numbers })
    }

    pub(super) fn address_space(&self, class: StorageClass) -> Result<AddressSpace> {
        Ok(match class {
            StorageClass::Input if self.settings.convention == Convention::SpirvVariables => {
                space::INPUT
            }
            // A pointer to a builtin variable points to a private copy of it. Drivers keep code in
            // address space 0.
            StorageClass::Function | StorageClass::Private | StorageClass::Input => space::PRIVATE,
            StorageClass::CodeSectionINTEL => space::PRIVATE,
            StorageClass::CrossWorkgroup => space::GLOBAL,
            StorageClass::UniformConstant => space::CONSTANT,
            StorageClass::Workgroup => space::LOCAL,
            StorageClass::Generic => space::GENERIC,
            StorageClass::DeviceOnlyINTEL => space::DEVICE,
            StorageClass::HostOnlyINTEL => space::HOST,
            _ => return Err(Fault::unsupported(format!("a kernel has no storage class {class}"))),
        })
    }

    /// Returns the operands of an instruction, and of those with the opcode `continuation` that
    /// follow it, which `SPV_INTEL_long_composites` has for what does not fit in one.
    pub(super) fn continued(
        &mut self,
        inst: &Instruction<'a>,
        continuation: Op,
    ) -> Result<Cow<'a, [u32]>> {
        let mut operands = Cow::from(inst.operands);
        let mut offset = inst.offset as usize + Op::unpack(self.words[inst.offset as usize]).1;
        while self.words.get(offset).is_some_and(|&first| Op::unpack(first).0 == continuation) {
            let start = offset;
            super::words::skip(self.words, &mut offset)?;
            operands.to_mut().extend(&self.words[start + 1..offset]);
        }
        self.charge((operands.len() - inst.operands.len()) as u64)?;
        Ok(operands)
    }

    /// Returns the `OpName` of an id, or the empty name.
    #[inline]
    pub(super) fn name(&mut self, id: u32) -> Result<Symbol> {
        match self.ids.get(id).name as usize {
            0 => Ok(Symbol::EMPTY),
            mut offset => {
                let (text, _) = Instruction::read(self.words, &mut offset)?.string(1)?;
                Ok(self.b.module.symbols.intern(&text))
            }
        }
    }
}

fn float_kind(inst: &Instruction) -> Result<FloatKind> {
    match (inst.word(0)?, inst.operands.get(1).copied().map(FPEncoding)) {
        (16, None) => Ok(FloatKind::Half),
        (32, None) => Ok(FloatKind::Float),
        (64, None) => Ok(FloatKind::Double),
        (16, Some(FPEncoding::BFloat16KHR)) => Ok(FloatKind::BFloat),
        (bits, encoding) => Err(Fault::unsupported(format!(
            "LLVM IR has no float of {bits} bits{}",
            encoding.map(|it| format!(" with the encoding {it}")).unwrap_or_default()
        ))),
    }
}

/// Returns the fault for an instruction that cannot be lifted where it is.
#[cold]
pub(super) fn unsupported(op: Op) -> Fault {
    Fault::unsupported(match op.name() {
        "" => format!("the opcode {} is unknown", op.0),
        _ => format!("{op} is not supported here"),
    })
}
