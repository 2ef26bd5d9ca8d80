//! Lifts vector loads and stores, asynchronous copies, prefetches, and the queries of a generic
//! pointer, for OpenCL C.

use llspv_ir::{CastOp, Fault, Result, Type, Value};
use llspv_passes::nothing;
use llspv_spirv::{Op, OpenClStd, Scope};

use super::conversions::rounding;
use crate::lift::words::Instruction;
use crate::lift::{Lifter, require};
use crate::source::opencl::builtins::operation::Operation;
use crate::source::opencl::builtins::{Kind, Scalar, Suffixes};
use crate::space;
use crate::target::spirv::builtins::Instruction as Selected;

impl<'a> Lifter<'a> {
    /// Calls `vloadn`, `vstoren` or one of their forms for `half`. The number of lanes and the
    /// rounding mode are operands in SPIR-V, and part of the name in OpenCL C.
    pub(super) fn load_or_store(
        &mut self,
        inst: &Instruction<'a>,
        mut function: OpenClStd,
        ty: Type,
    ) -> Result<Option<Value>> {
        let (size, mut suffixes) = (self.size_type(), Suffixes::default());
        let is_load = function.name().starts_with("vload");
        let data = if is_load { None } else { Some(self.value(inst.word(2)?)?) };
        let first = if is_load { 2 } else { 3 };
        let offset = self.integer_operand(inst.word(first)?, size)?;
        let pointer = self.pointer_operand(inst.word(first + 1)?)?;
        if is_load {
            let stated = (function != OpenClStd::vload_half).then(|| inst.word(4)).transpose()?;
            // The Khronos translator writes the scalar `vloada_half` with one lane.
            let stated = stated.filter(|&lanes| lanes != 1 || function != OpenClStd::vloada_halfn);
            let fits = stated == self.b.module.types.lanes(ty);
            require(fits, "a vector load must state its result's number of lanes")?;
            function = if stated.is_none() { OpenClStd::vload_halfn } else { function };
        } else if function.name().ends_with("_r") {
            suffixes.rounding = Some(rounding(inst.word(5)?)?);
        }
        let args: super::Values = data.into_iter().chain([offset, pointer]).collect();
        Ok(self.call_with(Selected::Extended(function).into(), suffixes, None, ty, &args))
    }

    /// Lifts a prefetch, whose operands start with a pointer and a count of what that points to.
    /// It has no effect that a program can see, and so is left out if OpenCL C has no overload.
    pub(super) fn prefetch(&mut self, operands: &[u32]) -> Result<Option<Value>> {
        let &[pointer, count, ..] = operands else {
            return Err(crate::lift::words::too_few_operands());
        };
        let (element, size) = (self.stated_pointee(pointer).unwrap_or(Type::I8), self.size_type());
        let args = [self.pointer_operand(pointer)?, self.integer_operand(count, size)?];
        let call = self.is_opencl_number(element).then(|| {
            self.call_with(
                Operation::Prefetch.into(),
                Suffixes::default(),
                Some(element),
                Type::VOID,
                &args,
            )
        });
        Ok(Some(call.flatten().unwrap_or_else(|| nothing(&mut self.b))))
    }

    fn is_opencl_number(&self, ty: Type) -> bool {
        let types = &self.b.module.types;
        matches!(types.lanes(ty), None | Some(2 | 3 | 4 | 8 | 16))
            && Scalar::of(types.scalar(ty), Kind::Signed).is_some()
    }

    /// Lifts an asynchronous copy. Elements of a type that OpenCL C lacks are copied as bytes if they are
    /// adjacent, and otherwise as integers or vectors of the same size.
    pub(super) fn async_copy(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Option<Value>> {
        self.require_work_group(inst)?;
        let is_typed = inst.op == Op::GroupAsyncCopy;
        let [_, target, source] = inst.first()?;
        let (size, rest) = (self.size_type(), if is_typed { 3 } else { 4 });
        let [target_at, source_at] = [self.pointer_operand(target)?, self.pointer_operand(source)?];
        let mut count = self.integer_operand(inst.word(rest)?, size)?;
        let stride = self.integer_operand(inst.word(rest + 1)?, size)?;
        let (event, is_dense) =
            (self.value(inst.word(rest + 2)?)?, self.b.constant_bits(stride) == Some(1));

        let pointee = self.stated_pointee(target).or(self.stated_pointee(source));
        let element = match pointee.filter(|_| is_typed) {
            Some(pointee) if self.is_opencl_number(pointee) => pointee,
            pointee => {
                let bytes = match pointee {
                    Some(pointee) => self.b.number(size, self.b.module.types.size(pointee)),
                    None if is_typed => return Ok(None),
                    None => self.integer_operand(inst.word(3)?, size)?,
                };
                match self.b.constant_bits(bytes) {
                    _ if is_dense => {
                        count = self.b.mul(count, bytes);
                        Type::I8
                    }
                    Some(1) => Type::I8,
                    Some(bytes @ (2 | 4 | 8)) => self.b.module.types.int(8 * bytes as u32),
                    Some(bytes @ (16 | 32 | 64 | 128)) => {
                        self.b.module.types.vector(Type::I64, bytes as u32 / 8)
                    }
                    _ => return Ok(None),
                }
            }
        };
        let args = [target_at, source_at, count].into_iter().chain((!is_dense).then_some(stride));
        let args: super::Values = args.chain([event]).collect();
        Ok(self.call_with(
            Operation::AsyncCopy.into(),
            Suffixes::default(),
            Some(element),
            ty,
            &args,
        ))
    }

    pub(super) fn wait_for_copies(&mut self, inst: &Instruction<'a>) -> Result<Option<Value>> {
        self.require_work_group(inst)?;
        let [_, count, list] = inst.first()?;
        let (count, mut events) = (self.integer_operand(count, Type::I32)?, self.value(list)?);
        if self.b.module.types.address_space(self.b.type_of(events)) != Some(space::PRIVATE) {
            events = self.generic_operand(list)?;
        }
        Ok(self.call_overload(Operation::WaitForCopies, Type::VOID, &[count, events]))
    }

    /// OpenCL allows no other scope for copies, so one that is no constant is taken to be that.
    fn require_work_group(&mut self, inst: &Instruction) -> Result<()> {
        match self.constant_scope(inst.word(0)?)? {
            None | Some(Scope::Workgroup) => Ok(()),
            _ => Err(Fault::unsupported(format!("the scope of {} must be Workgroup", inst.op))),
        }
    }

    pub(super) fn narrow_pointer(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let ([pointer], types) = (self.values(inst)?, &mut self.b.module.types);
        let Some(space) = types.address_space(ty) else { return Ok(None) };
        let result = types.pointer(space::canonical(space));
        let narrow = self.call_overload(Operation::NarrowPointer, result, &[pointer]);
        Ok(narrow.map(|narrow| self.b.cast(CastOp::AddrSpaceCast, narrow, ty)))
    }

    /// SPIR-V's bits for local and global memory are OpenCL C's fence flags, shifted left by 8.
    pub(super) fn memory_of_pointer(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let args = self.values::<1>(inst)?;
        Ok(self.call_overload(Operation::GetFence, ty, &args).map(|flags| self.b.shl(flags, 8)))
    }
}
