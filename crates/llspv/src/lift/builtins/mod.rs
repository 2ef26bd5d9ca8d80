//! Lifts the instructions that become calls of builtins.
//!
//! The names and the overloads come from the table of builtins, which the other direction reads
//! too. There are two ways to spell a call:
//!
//! ```text
//! %old = OpAtomicUMax %uint %p %device %relaxed %x
//!   =>   call i32 @_Z18__spirv_AtomicUMaxPU3AS1jiij(ptr addrspace(1) %p, i32 1, i32 0, i32 %x)
//!   =>   call i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1) %p, i32 %x)
//! ```
//!
//! The first passes the operands as they are, and [`instructions`] makes it from the grammar. The
//! second is OpenCL C's, whose arguments often differ from the operands, and which lacks overloads
//! for some types. Each of the other files does that for one subject, and [`declare`] finds and
//! declares the function for both.
//!
//! Each convention falls back on the other. An instruction that OpenCL C has no name for stays a
//! `__spirv_*` call, and one on types that no `__spirv_*` row has is adapted as for OpenCL C.
//!
//! A method that returns `Result<Option<Value>>` gives `None` if no overload fits the types.

mod atomics;
mod barriers;
mod conversions;
mod declare;
mod enqueue;
mod groups;
mod images;
mod instructions;
mod math;
mod matrices;
mod memory;
mod spelling;
mod work_groups;
mod work_items;

use llspv_ir::{CastOp, Fault, Predicate, Result, TargetType, Type, TypeData, Value, print};
use llspv_spirv::{Class, Op, OpenClStd, Scope};
use smallvec::SmallVec;

pub(super) use self::declare::State;
use self::declare::Wanted;
use super::words::Instruction;
use super::{Convention, Lifter, types};
use crate::source::opencl::builtins::Handle;
use crate::space;
use crate::target::spirv::builtins::Instruction as Selected;

type Values = SmallVec<[Value; 8]>;

impl<'a> Lifter<'a> {
    /// Appends the code for an instruction that plain IR lacks, and returns its result, or its
    /// last instruction if it has none. An `OpExtInst` is of `OpenCL.std`.
    pub(super) fn call_builtin(&mut self, inst: &Instruction<'a>) -> Result<Value> {
        let ty = if inst.result_type == 0 { Type::VOID } else { self.ty(inst.result_type)? };
        // An expansion may go lane by lane.
        self.charge(self.b.module.types.lanes(ty).unwrap_or(0).into())?;
        self.builtins.taken_name = None;
        let value = match self.has_matrices && self.is_on_matrix(inst)? {
            true => self.cooperative_operation(inst, ty)?,
            false => self.call_in_either_convention(inst, ty)?,
        };
        if ty == Type::VOID && value.is_some_and(|it| it.constant().is_some()) {
            return Ok(self.b.poison(ty));
        }
        value.filter(|&it| ty == self.b.type_of(it)).ok_or_else(|| self.no_overload(inst, ty))
    }

    fn call_in_either_convention(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        if matches!(inst.op, Op::Any | Op::All)
            && let Some(value) = self.test_signs(inst, ty)?
        {
            return Ok(Some(value));
        }
        let is_sampled =
            matches!(inst.op, Op::SampledImage | Op::Image | Op::ImageSampleExplicitLod);
        let is_spelled = self.spells_instructions() || is_sampled && self.has_sampled_handles();
        if is_spelled
            && self.may_call(inst.op)
            && let Some(value) = self.call_instruction(inst, ty)?
        {
            return Ok(Some(value));
        }
        match self.call_opencl_c(inst, ty)? {
            None if !is_spelled => self.call_without_opencl_name(inst, ty),
            value => Ok(value),
        }
    }

    /// Whether a sampled image is one handle. In OpenCL C it is an image and a sampler, but a
    /// bindless one cannot be taken apart.
    fn has_sampled_handles(&self) -> bool {
        self.spells_instructions() || self.preamble.has_bindless_images
    }

    fn spells_instructions(&self) -> bool {
        matches!(self.settings.convention, Convention::SpirvFunctions | Convention::SpirvVariables)
    }

    /// Calls OpenCL C's builtin for an instruction, or computes it in plain IR.
    fn call_opencl_c(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Option<Value>> {
        match (inst.op, inst.op.class()) {
            (Op::ExtInst, _) => self.extended_instruction(inst, ty),
            (Op::Dot, _) => self.dot_product(inst, ty),
            (Op::ControlBarrier | Op::ControlBarrierWaitINTEL, _) => self.control_barrier(inst),
            (Op::MemoryBarrier | Op::ControlBarrierArriveINTEL, _) => self.memory_barrier(inst),
            (Op::GroupAsyncCopy | Op::UntypedGroupAsyncCopyKHR, _) => self.async_copy(inst, ty),
            (Op::GroupWaitEvents, _) => self.wait_for_copies(inst),
            (Op::UntypedPrefetchKHR, _) => self.prefetch(inst.operands),
            (Op::GenericCastToPtrExplicit, _) => self.narrow_pointer(inst, ty),
            (Op::GenericPtrMemSemantics, _) => self.memory_of_pointer(inst, ty),
            (Op::ReadClockKHR, _) => {
                let scope = self.constant_scope(inst.word(0)?)?;
                let clock = scope.map(|scope| Selected::Group(inst.op, scope, None));
                Ok(clock.and_then(|clock| self.call_overload(clock, ty, &[])))
            }
            (_, Class::Atomic) => self.atomic(inst, ty),
            (_, Class::Group | Class::NonUniform) => self.group_operation(inst, ty),
            (_, Class::Image) => self.image_operation(inst, ty),
            (_, Class::Pipe) => self.pipe_operation(inst, ty),
            (_, Class::DeviceSideEnqueue) => self.enqueue_operation(inst, ty),
            (op, _) if let Some(kinds) = conversions::kinds(op) => self.convert(inst, kinds, ty),
            _ => self.compute_instruction(inst, ty),
        }
    }

    /// Calls an instruction by its `__spirv_*` name in a convention of OpenCL C, if that has no
    /// name for it, or the module has taken that name.
    fn call_without_opencl_name(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let taken = self.builtins.taken_name;
        if taken.is_none() && !instructions::may_lack_opencl_name(inst.op) {
            return Ok(None);
        }
        let value = self.call_instruction(inst, ty)?;
        if value.is_some() {
            self.warn_of_taken_name(taken);
        }
        Ok(value)
    }

    /// Calls a function of `OpenCL.std` whose arguments and result all have the type `ty`. Returns
    /// `None` if OpenCL has no overload for that.
    pub(super) fn call_opencl(
        &mut self,
        function: OpenClStd,
        ty: Type,
        args: &[Value],
    ) -> Result<Option<Value>> {
        let selected = Selected::Extended(function);
        Ok(match self.spells_instructions() {
            false => self.call_overload(selected, ty, args),
            true => self.call_overload(Wanted::Spirv(selected, None), ty, args),
        })
    }

    /// Whether an `OpSampledImage` is [deferred](super::ids::Entity::Deferred), so that its users
    /// can take the image and the sampler from its definition.
    pub(super) fn defers_sampled_images(&self) -> bool {
        !self.has_sampled_handles()
    }

    /// Returns the type of an image of type `image` together with a sampler. OpenCL C has no such
    /// type, and so gets a struct of the two.
    pub(super) fn sampled_image_type(&mut self, image: Type) -> Type {
        let is_handle = self.has_sampled_handles();
        let module = &mut *self.b.module;
        if is_handle && let TypeData::Target(target) = module.types[image].clone() {
            let name = module.symbols.intern(b"spirv.SampledImage");
            return module.types.intern(TypeData::Target(Box::new(TargetType { name, ..*target })));
        }
        let sampler = Handle::Sampler.ty(module);
        module.types.tuple(&[image, sampler])
    }

    #[cold]
    fn no_overload(&self, inst: &Instruction, ty: Type) -> Fault {
        let module = &*self.b.module;
        let (name, operands) = match (inst.op, inst.operands) {
            (Op::ExtInst, &[_, number, ref operands @ ..]) => {
                (format!("the instruction {} of OpenCL.std", OpenClStd(number)), operands)
            }
            (op, _) if !instructions::is_callable(op) => return types::unsupported(op),
            (op, operands) => (op.to_string(), operands),
        };
        if let Some(taken) = self.builtins.taken_name {
            let taken = module.symbols.display(taken);
            return Fault::unsupported(format!(
                "{name} needs the builtin `{taken}`, but the module has a symbol of that name"
            ));
        }
        let infos = match inst.op {
            Op::ExtInst => OpenClStd(inst.word(1).unwrap_or(u32::MAX)).operands(),
            op => op.inputs(),
        };
        let ids = operands.iter().zip(infos).filter(|it| it.1.kind.name().starts_with("Id"));
        let types = ids.filter_map(|(&id, _)| self.ty(self.type_id(id).ok()?).ok());
        let types = Vec::from_iter(types.map(|ty| print::ty(module, ty).to_string())).join(", ");
        let result = print::ty(module, ty);
        Fault::unsupported(format!("{name} is not supported with the types `{result} ({types})`"))
    }
}

/// The methods that read operands.
impl Lifter<'_> {
    fn operand_values(&mut self, ids: &[u32]) -> Result<Values> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// Returns an operand that is an integer of any width, extended with zeros or cut to `ty`.
    fn integer_operand(&mut self, id: u32, ty: Type) -> Result<Value> {
        let value = self.value(id)?;
        match self.b.module.types.int_bits(self.b.type_of(value)) {
            Some(2..) => Ok(self.b.zext(value, ty)),
            _ => Err(self.is_no(id, "an integer")),
        }
    }

    fn pointer_operand(&mut self, id: u32) -> Result<Value> {
        let value = self.value(id)?;
        let is_pointer = self.b.module.types.address_space(self.b.type_of(value)).is_some();
        if is_pointer { Ok(value) } else { Err(self.is_no(id, "a pointer")) }
    }

    /// Returns an operand that is a pointer into any memory but constant memory, as a generic one.
    fn generic_operand(&mut self, id: u32) -> Result<Value> {
        let pointer = self.pointer_operand(id)?;
        let types = &mut self.b.module.types;
        let [generic, constant] =
            [space::GENERIC, space::CONSTANT].map(|space| types.pointer(space));
        if self.b.type_of(pointer) == constant {
            return Err(self.is_no(id, "a pointer that can be generic"));
        }
        Ok(self.b.cast(CastOp::AddrSpaceCast, pointer, generic))
    }

    /// Returns the scope that an operand names, if it is a constant.
    fn constant_scope(&mut self, id: u32) -> Result<Option<Scope>> {
        let scope = self.integer_operand(id, Type::I32)?;
        Ok(self.b.constant_bits(scope).map(|number| Scope(number as u32)))
    }

    /// Builds the code for a work-group or a sub-group, whichever the operand `scope` names. If
    /// that is no constant, it builds both and a branch.
    fn in_group_scope(
        &mut self,
        scope: u32,
        build: impl Fn(&mut Self, Scope) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        match self.constant_scope(scope)? {
            Some(scope @ (Scope::Workgroup | Scope::Subgroup)) => return build(self, scope),
            Some(scope) => {
                let message = format!("a group is a Workgroup or a Subgroup, and not {scope}");
                return Err(Fault::unsupported(message));
            }
            None => {}
        }
        let scope = self.integer_operand(scope, Type::I32)?;
        let [narrow, wide, after] = [(); 3].map(|()| self.b.label());
        let is_narrow = self.b.compare(Predicate::Eq, scope, u64::from(Scope::Subgroup.0));
        self.b.branch(is_narrow, narrow, wide);
        let mut results = Vec::new();
        for (label, scope) in [(narrow, Scope::Subgroup), (wide, Scope::Workgroup)] {
            self.b.begin(label);
            let value = build(self, scope)?.ok_or_else(|| {
                Fault::unsupported(format!("the scope is no constant, and cannot be {scope} here"))
            })?;
            results.push((value, self.b.current()));
            self.b.jump(after);
        }
        self.b.begin(after);
        let ty = self.b.type_of(results[0].0);
        if ty == Type::VOID {
            return Ok(Some(results[0].0));
        }
        let phi = self.b.phi(ty);
        results.into_iter().for_each(|(value, from)| self.b.incoming(phi, value, from));
        Ok(Some(phi))
    }
}
