//! Writes what only a module of OpenCL or SYCL kernels has: device addresses, the words and descriptors that
//! the host supplies, and the variables whose size it sets.

use llspv_ir::{
    AddressSpace, Fault, Func, Global, GlobalVariable, MdKind, Result, Site, Symbol, TargetType,
    Type, TypeData,
};
use llspv_spirv::{
    self as spirv, AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel,
    Id, ImageOperands, MemoryModel, Op, Scope, StorageClass, StructType,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ShaderEmitter;
use crate::options::FloatMode;
use crate::source::opencl::builtins::Kind;
use crate::space;
use crate::target::shader::kernels::Kernels;
use crate::target::shader::kernels::instructions::{ImageInstruction, Instruction};
use crate::target::shader::kernels::interface::{
    Argument, ImageAccess, LocalSize, Sampler, Specialized,
};
use crate::target::shader::kernels::layout::Place;
use crate::target::spirv::emit::tag_of;
use crate::target::spirv::writer::{Call, Image, Typed};

/// What has been declared for the kernels.
#[derive(Default)]
pub(super) struct Declared {
    /// The function that is being written, and its position in the list if it is a kernel.
    function: Option<Func>,
    position: usize,
    positions: FxHashMap<Func, usize>,
    /// Each variable, with the global that stands for it in the interface of an entry point.
    variables: FxHashMap<Variable, (Global, Id)>,
    /// The kind of channel with which each image was first accessed, by the positions of its kernel and parameter.
    channels: FxHashMap<(usize, u32), Kind>,
    /// The offsets of the words in each block, by the position of its kernel and by its binding.
    blocks: FxHashMap<(usize, Option<u32>), Vec<u32>>,
}

/// A variable. Those that belong to one kernel have its position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Block(usize, Option<u32>),
    Image(usize, u32, Kind),
    Sampler(usize, u32),
    ConstantSampler(u32),
    Local(Global),
}

impl<'s> ShaderEmitter<'_, 's> {
    pub(super) fn module_of_kernels(mut self, kernels: &'s Kernels) -> Result<spirv::Module> {
        self.writer
            .spirv
            .memory_model(AddressingModel::PhysicalStorageBuffer64, MemoryModel::GLSL450);
        self.writer.spirv.require(Capability::Shader);
        self.backend.declared.positions =
            kernels.list.iter().map(|kernel| kernel.func).zip(0..).collect();
        let entries =
            Vec::from_iter(kernels.list.iter().map(|it| (it.func, self.writer.function(it.func))));
        self.wanted_functions()?;
        self.writer.uses.propagate();
        if kernels.layout.specializes_size {
            let size =
                [0, 1, 2].map(|axis| self.specialized(kernels, Specialized::WorkGroupSize(axis)));
            let triple = self.writer.module.types.vector(Type::I32, 3);
            let triple = self.writer.ty(triple);
            let size = self.writer.spirv.constant(Op::SpecConstantComposite, triple, size);
            self.writer.spirv.decorate(size, Decoration::BuiltIn, BuiltIn::WorkgroupSize);
        }
        for (kernel, &(func, id)) in kernels.list.iter().zip(&entries) {
            self.writer.spirv.set_tag(tag_of(func, None));
            if let Some(size) = kernel.work_group_size.filter(|_| !kernels.layout.specializes_size)
            {
                self.writer.spirv.execution_mode(id, ExecutionMode::LocalSize, size);
            }
            self.float_modes(kernels, id);
            self.writer.check().map_err(|fault| fault.at(Site::Function(func)))?;
        }
        self.reflect(kernels)?;
        self.declare_entry_points(ExecutionModel::GLCompute, &entries)?;
        self.finish_with_origins()
    }

    /// Asks for IEEE 754's infinities, NaNs and signed zeros, without which a driver may take every operation
    /// for a fast-math one, and for the modes that the user has chosen.
    fn float_modes(&mut self, kernels: &Kernels, entry: Id) {
        let avoided = &self.setting.platform.target.avoided_capabilities;
        let specials =
            if avoided.contains(&Capability::SignedZeroInfNanPreserve) { 0 } else { 16 | 32 | 64 };
        let chosen = |mode: FloatMode| kernels.host.float_modes[mode as usize];
        let nearest = if avoided.contains(&Capability::RoundingModeRTE) {
            0
        } else {
            chosen(FloatMode::RoundToNearest)
        };
        let modes = [
            (ExecutionMode::SignedZeroInfNanPreserve, specials),
            (ExecutionMode::RoundingModeRTE, nearest),
            (ExecutionMode::DenormPreserve, chosen(FloatMode::PreserveDenormals)),
            (ExecutionMode::DenormFlushToZero, chosen(FloatMode::FlushDenormals)),
        ];
        for (ty, bits) in [(Type::HALF, 16_u32), (Type::FLOAT, 32), (Type::DOUBLE, 64)] {
            for (mode, _) in modes.iter().filter(|row| row.1 & bits != 0) {
                if self.writer.has_values_of(ty) {
                    self.writer.spirv.execution_mode(entry, *mode, bits);
                }
            }
        }
    }

    pub(super) fn begin_kernel_function(&mut self, func: Func) {
        let declared = &mut self.backend.declared;
        (declared.function, declared.position) =
            (Some(func), declared.positions.get(&func).copied().unwrap_or(usize::MAX));
    }

    /// Writes the call of an instruction, and returns its result unless that is `void`.
    pub(super) fn instruction_call(
        &mut self,
        kernels: &Kernels,
        what: Instruction,
        call: &Call,
    ) -> Option<Typed> {
        let ty = call.result;
        let ids = |this: &mut Self| {
            SmallVec::<[Id; 4]>::from_iter(call.args.iter().map(|&arg| this.writer.operand(arg).id))
        };
        Some(match what {
            Instruction::Core(op) if ty == Type::VOID => {
                let operands = ids(self);
                self.writer.spirv.op(op, operands);
                return None;
            }
            Instruction::Core(op) => {
                let operands = ids(self);
                self.writer.value(op, ty, operands)
            }
            Instruction::Glsl(instruction) => {
                let operands = ids(self);
                self.writer.glsl(instruction, ty, operands)
            }
            Instruction::SubGroup(op, how) => {
                let operands = (self.writer.u32(Scope::Subgroup.0), how, ids(self));
                self.writer.value(op, ty, operands)
            }
            Instruction::Input(builtin) => self.writer.builtin_variable(builtin, ty),
            Instruction::Specialized(constant) => {
                Typed { id: self.specialized(kernels, constant), ty }
            }
            Instruction::SpecConstant(id, default) => self.writer.spec_constant(ty, id, default),
            Instruction::Word(written) => {
                let position = call.constant(&self.writer, 0).unwrap_or(0) as u32;
                self.word(
                    kernels,
                    kernels.layout.kernels[self.backend.declared.position].word(written, position),
                )
            }
            Instruction::Pointer(pointee) => self.device_pointer(kernels, call, pointee),
            Instruction::Image(instruction) => {
                let operands = ids(self);
                return self.image_instruction(kernels, instruction, ty, &operands);
            }
        })
    }

    fn specialized(&mut self, kernels: &Kernels, constant: Specialized) -> Id {
        // All kernels share the constants. If there is only one, its required size can be their default.
        let default = match (constant, &kernels.list[..]) {
            (Specialized::WorkGroupSize(axis), [only]) if let Some(size) = only.work_group_size => {
                size[usize::from(axis)]
            }
            _ => constant.default_value(),
        };
        self.writer.spec_constant(Type::I32, kernels.layout.spec_id(constant), default.into()).id
    }

    /// Makes a pointer from an address. `Coherent` can decorate only a member, so an access that needs it goes
    /// through a struct.
    fn device_pointer(&mut self, kernels: &Kernels, call: &Call, pointee: Type) -> Typed {
        let writer = &mut self.writer;
        let (address, ty) =
            (call.value(writer, 0), writer.pointer_type(pointee, space::DEVICE_ADDRESS));
        let op = if address.ty == Type::I64 { Op::ConvertUToPtr } else { Op::Bitcast };
        if !self.backend.declared.function.is_some_and(|func| kernels.coherent.contains(func)) {
            return writer.value(op, ty, address.id);
        }
        let (members, offsets) = (&[writer.ty(pointee)], Some(&[0][..]));
        let block =
            StructType { members, offsets, block: true, coherent: true, ..StructType::default() };
        let (class, pointee) =
            (StorageClass::PhysicalStorageBuffer, writer.spirv.ty(spirv::Type::Struct(block)));
        let pointer = writer.spirv.ty(spirv::Type::Pointer { class, pointee });
        let operands = (writer.spirv.value(op, pointer, address.id), writer.u32(0));
        writer.value(Op::AccessChain, ty, operands)
    }

    /// Returns a variable, and notes that the current function uses it. At its first use, `pointee` declares
    /// its type, and the result says that it is new.
    fn variable(
        &mut self,
        key: Variable,
        space: AddressSpace,
        pointee: impl FnOnce(&mut Self) -> Id,
    ) -> (Id, bool) {
        let known = self.backend.declared.variables.get(&key).copied();
        let (global, id) = known.unwrap_or_else(|| {
            let (pointee, class) = (pointee(self), self.writer.storage_class(space));
            let pointer = self.writer.spirv.ty(spirv::Type::Pointer { class, pointee });
            let id = self.writer.spirv.global_variable(pointer, class, None);
            let global = self.writer.module.globals.push(GlobalVariable::new(
                Symbol::EMPTY,
                Type::I32,
                space,
            ));
            self.writer.uses.globals.push((global, id));
            *self.backend.declared.variables.entry(key).or_insert((global, id))
        });
        let address = self.writer.module.global_address(global);
        self.writer.uses.note_address(address);
        (id, known.is_none())
    }

    fn bind(&mut self, variable: Id, set: u32, binding: u32) {
        self.writer.spirv.decorate(variable, Decoration::DescriptorSet, set);
        self.writer.spirv.decorate(variable, Decoration::Binding, binding);
    }

    /// Loads a word from the push constants or a uniform buffer. A block has a member for each word that is read.
    fn word(&mut self, kernels: &Kernels, Place { binding, offset }: Place) -> Typed {
        let kernel = self.backend.declared.position;
        let space = if binding.is_some() { space::UNIFORM } else { space::PUSH_CONSTANT };
        let (block, is_new) = self.variable(Variable::Block(kernel, binding), space, |this| {
            let words = kernels.layout.kernels[kernel]
                .words
                .range(Place { binding, offset: 0 }..=Place { binding, offset: u32::MAX });
            let offsets = this
                .backend
                .declared
                .blocks
                .entry((kernel, binding))
                .or_insert(words.map(|it| it.offset).collect());
            let members = &vec![this.writer.ty(Type::I32); offsets.len()];
            let block = StructType {
                members,
                offsets: Some(offsets),
                block: true,
                ..StructType::default()
            };
            this.writer.spirv.ty(spirv::Type::Struct(block))
        });
        if let Some(binding) = binding.filter(|_| is_new) {
            self.bind(block, kernels.layout.set(), binding);
        }
        let member =
            self.backend.declared.blocks[&(kernel, binding)].partition_point(|&it| it < offset);
        let (pointer, member) =
            (self.writer.pointer_type(Type::I32, space), self.writer.u32(member as u32));
        let pointer = self.writer.value(Op::AccessChain, pointer, (block, member));
        self.writer.value(Op::Load, Type::I32, pointer.id)
    }

    /// Returns an array in local memory whose length is computed from specialization constants.
    pub(super) fn sized_local(
        &mut self,
        kernels: &Kernels,
        global: Global,
        size: &LocalSize,
    ) -> Id {
        let types = &self.writer.module.types;
        let element =
            types.member(self.writer.module.globals[global].value_type, 0).expect("it is an array");
        let stride = types.size(element) as u32;
        let declare = |this: &mut Self| {
            let apply = |this: &mut Self, op: Op, operands: [Id; 2]| {
                let ty = this.writer.ty(Type::I32);
                this.writer.spirv.constant(Op::SpecConstantOp, ty, (op.0, operands))
            };
            // Returns how many units of this size it takes to hold the bytes.
            let units = |this: &mut Self, bytes, unit: u32| {
                let [almost, unit] = [unit - 1, unit].map(|it| this.writer.u32(it));
                let beyond = apply(this, Op::IAdd, [bytes, almost]);
                apply(this, Op::UDiv, [beyond, unit])
            };
            let mut bytes = (size.fixed != 0).then(|| this.writer.u32(size.fixed));
            if size.for_each_work_item != 0 {
                let sizes = [0, 1, 2]
                    .map(|axis| this.specialized(kernels, Specialized::WorkGroupSize(axis)));
                let each = this.writer.u32(size.for_each_work_item);
                bytes = Some(
                    sizes
                        .into_iter()
                        .fold(each, |product, size| apply(this, Op::IMul, [product, size])),
                );
            }
            for &(index, align) in &size.arguments {
                let (own, align) = (
                    this.specialized(kernels, Specialized::LocalBytes(index)),
                    align.bytes().min(1 << 16) as u32,
                );
                bytes = Some(bytes.map_or(own, |before| {
                    let operands = [units(this, before, align), this.writer.u32(align)];
                    let start = apply(this, Op::IMul, operands);
                    apply(this, Op::IAdd, [start, own])
                }));
            }
            let length = match bytes
                .filter(|_| size.for_each_work_item != 0 || !size.arguments.is_empty())
            {
                Some(bytes) => units(this, bytes, stride),
                None => this.writer.u32(size.fixed.div_ceil(stride).max(1)),
            };
            let element = this.writer.ty(element);
            this.writer.spirv.ty(spirv::Type::Array { element, length, stride: None })
        };
        self.variable(Variable::Local(global), space::LOCAL, declare).0
    }

    fn image_instruction(
        &mut self,
        kernels: &Kernels,
        what: ImageInstruction,
        ty: Type,
        args: &[Id],
    ) -> Option<Typed> {
        let (kernel, op) = (self.backend.declared.position, what.op);
        let first = self.backend.declared.channels.entry((kernel, what.image));
        let channels =
            what.channels.unwrap_or(*first.or_insert(what.channels.unwrap_or(Kind::Float)));
        let image = self.load_image(kernels, what.image, channels);
        let (writer, mut operand) = (&mut self.writer, image.id);
        if what.channels.is_none() {
            return Some(writer.value(op, ty, (operand, args)));
        }
        let shape = Image::of(writer.module, image.ty).expect("it has been made as one");
        let element = writer.sampled_type(shape);
        let texel = writer.spirv.ty(spirv::Type::Vector { element, count: 4 });
        let operands = Some(what.operands).filter(|&it| it != ImageOperands::None);
        if op == Op::ImageWrite {
            writer.spirv.require(Capability::StorageImageWriteWithoutFormat);
            let value = if shape.is_signed {
                writer.spirv.value(Op::Bitcast, texel, args[1])
            } else {
                args[1]
            };
            writer.spirv.op(op, (operand, args[0], value, operands, &args[2..]));
            return None;
        }
        if op == Op::ImageRead {
            writer.spirv.require(Capability::StorageImageReadWithoutFormat);
        }
        if let Some(sampler) = what.sampler {
            let (sampler, joined) =
                (self.load_sampler(kernels, sampler), self.writer.sampled_image_type(image.ty));
            operand = self.writer.spirv.value(Op::SampledImage, joined, (operand, sampler));
        }
        let id = self.writer.spirv.value(op, texel, (operand, args[0], operands, &args[1..]));
        Some(if shape.is_signed {
            self.writer.value(Op::Bitcast, ty, id)
        } else {
            Typed { id, ty }
        })
    }

    /// Loads an image. Its type in Vulkan names the kind of its channels, so one binding has a variable for each
    /// kind that the code accesses it with.
    fn load_image(&mut self, kernels: &Kernels, position: u32, channels: Kind) -> Typed {
        let kernel = self.backend.declared.position;
        let Argument::Image { kind, access, .. } =
            kernels.list[kernel].arguments[position as usize]
        else {
            return self.writer.fail(Fault::unsupported("this parameter is no image"));
        };
        let module = &mut *self.writer.module;
        let name = module.symbols.intern(if channels == Kind::Signed {
            b"spirv.SignedImage"
        } else {
            b"spirv.Image"
        });
        let sampled = if access == ImageAccess::ReadOnly { 1 } else { 2 };
        let numbers =
            [kind.dim.0, 0, kind.arrayed.into(), kind.multisampled.into(), sampled, 0].into();
        let types = [if channels == Kind::Float { Type::FLOAT } else { Type::I32 }].into();
        let ty =
            module.types.intern(TypeData::Target(Box::new(TargetType { name, types, numbers })));
        let (variable, is_new) =
            self.variable(Variable::Image(kernel, position, channels), space::CONSTANT, |this| {
                this.writer.ty(ty)
            });
        if is_new {
            self.bind_parameter(kernels, variable, position);
            match access {
                ImageAccess::ReadOnly => {}
                ImageAccess::WriteOnly => {
                    self.writer.spirv.decorate(variable, Decoration::NonReadable, ())
                }
                ImageAccess::ReadWrite => {
                    self.writer.spirv.decorate(variable, Decoration::Coherent, ())
                }
            }
        }
        self.writer.value(Op::Load, ty, variable)
    }

    fn load_sampler(&mut self, kernels: &Kernels, sampler: Sampler) -> Id {
        let key = match sampler {
            Sampler::Argument(position) => {
                Variable::Sampler(self.backend.declared.position, position)
            }
            Sampler::Literal(bits) => Variable::ConstantSampler(bits),
        };
        let ty = self.writer.spirv.ty(spirv::Type::Sampler);
        match (self.variable(key, space::CONSTANT, |_| ty), sampler) {
            ((variable, true), Sampler::Argument(position)) => {
                self.bind_parameter(kernels, variable, position)
            }
            ((variable, true), Sampler::Literal(bits)) => {
                self.bind(
                    variable,
                    0,
                    kernels.layout.samplers.partition_point(|&it| it < bits) as u32,
                );
            }
            _ => {}
        }
        self.writer.spirv.value(Op::Load, ty, self.backend.declared.variables[&key].1)
    }

    fn bind_parameter(&mut self, kernels: &Kernels, variable: Id, position: u32) {
        let (kernel, module) = (self.backend.declared.position, &*self.writer.module);
        let names =
            module.functions[kernels.list[kernel].func].attachments.get(MdKind::KernelArgName);
        let name = names.and_then(|names| {
            module.metadata.string(module.metadata.item(names, position as usize)?)
        });
        self.writer.name(variable, name.unwrap_or(Symbol::EMPTY));
        self.bind(
            variable,
            kernels.layout.set(),
            kernels.layout.kernels[kernel].bindings[&position],
        );
    }
}
