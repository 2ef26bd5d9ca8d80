//! Lifts the instructions on pipes, events and queues, and those that take a block, for OpenCL C.
//!
//! They become the functions that clang calls for them, such as `__read_pipe_2`. Most take the
//! operands as they are. A block is passed as its function and a pointer to its literal, in which
//! the driver finds the size and the alignment that SPIR-V has as operands:
//!
//! ```text
//! OpEnqueueKernel %uint %queue %flags %range %uint_0 %null %null %invoke %literal %size %align
//!   =>
//! call i32 @__enqueue_kernel_basic(%queue, i32 %flags, ptr %range, %invoke, %literal)
//! ```

use llspv_ir::{CastOp, Result, Type, Value};
use llspv_spirv::{Kind as OperandKind, Op};
use smallvec::smallvec;

use super::Values;
use crate::lift::words::Instruction;
use crate::lift::{Lifter, require};
use crate::source::opencl::builtins::operation::{Enqueue, Operation};
use crate::space;
use crate::target::spirv::builtins::Instruction as Selected;

impl<'a> Lifter<'a> {
    pub(super) fn pipe_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let has_scope = inst.op.inputs().first().is_some_and(|it| it.kind == OperandKind::IdScope);
        let args = self.plain_arguments(inst.rest(usize::from(has_scope)))?;
        if !has_scope {
            return Ok(self.call_overload(Selected::Core(inst.op), ty, &args));
        }
        self.in_group_scope(inst.word(0)?, |this, scope| {
            Ok(this.call_overload(Selected::Group(inst.op, scope, None), ty, &args))
        })
    }

    /// Returns operands as arguments. Each pointer is made generic, unless it is to constant memory.
    fn plain_arguments(&mut self, ids: &[u32]) -> Result<Values> {
        let argument = |&id: &u32| {
            let value = self.value(id)?;
            match self.b.module.types.address_space(self.b.type_of(value)) {
                Some(space::CONSTANT) | None => Ok(value),
                Some(_) => self.generic_operand(id),
            }
        };
        ids.iter().map(argument).collect()
    }

    pub(super) fn enqueue_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let args = match inst.op {
            Op::BuildNDRange => return self.build_range(inst, ty),
            Op::EnqueueKernel => self.enqueue_arguments(inst)?,
            Op::CaptureEventProfilingInfo => self.operand_values(inst.operands)?,
            Op::GetKernelWorkGroupSize | Op::GetKernelPreferredWorkGroupSizeMultiple => {
                self.plain_arguments(&inst.first::<2>()?)?
            }
            Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize => {
                let [range, block @ ..] = inst.first::<3>()?;
                let (range, mut args) = (self.value(range)?, self.plain_arguments(&block)?);
                args.insert(0, self.range_address(range)?);
                args
            }
            _ => self.plain_arguments(inst.operands)?,
        };
        Ok(self.call_overload(Selected::Core(inst.op), ty, &args))
    }

    /// Returns the address of a range. The specification passes the range itself, and most
    /// compilers its address.
    pub(super) fn range_address(&mut self, range: Value) -> Result<Value> {
        let (ty, private) = (self.b.type_of(range), self.b.module.types.pointer(space::PRIVATE));
        let value = match self.b.module.types.address_space(ty) {
            Some(space::PRIVATE) => return Ok(range),
            Some(space::GENERIC) => return Ok(self.b.cast(CastOp::AddrSpaceCast, range, private)),
            Some(_) => {
                let ty = self.range_type();
                self.b.load(ty, range, self.b.module.types.align(ty))
            }
            None => range,
        };
        require(self.is_range(self.b.type_of(value)), "an operand is no `ndrange_t`")?;
        Ok(self.private_copy(value))
    }

    fn range_type(&mut self) -> Type {
        let (size, types) = (self.size_type(), &mut self.b.module.types);
        let sizes = types.array(size, 3);
        types.tuple(&[Type::I32, sizes, sizes, sizes])
    }

    fn is_range(&mut self, ty: Type) -> bool {
        let (range, types) = (self.range_type(), &self.b.module.types);
        types.is_aggregate(ty)
            && types.size(ty) == types.size(range)
            && types.parts(ty).eq(types.parts(range))
    }

    /// The instruction takes `global, local, offset`, with zeros for those that are left open.
    /// OpenCL C takes `global`, `global, local` or `offset, global, local`, and arrays by address.
    fn build_range(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Option<Value>> {
        let [global, local, offset] = self.values(inst)?;
        let (sizes, size, types) =
            (self.b.type_of(global), self.size_type(), &mut self.b.module.types);
        let shapes = [size, types.array(size, 2), types.array(size, 3)];
        let dimensions = shapes.iter().position(|&shape| shape == sizes).map(|index| index + 1);
        let fits = self.is_range(ty) && [local, offset].map(|it| self.b.type_of(it)) == [sizes; 2];
        let Some(dimensions) = dimensions.filter(|_| fits) else { return Ok(None) };
        let mut args: Values = match (self.b.is_zero(offset), self.b.is_zero(local)) {
            (true, true) => smallvec![global],
            (true, false) => smallvec![global, local],
            (false, _) => smallvec![offset, global, local],
        };
        if dimensions > 1 {
            args.iter_mut().for_each(|arg| *arg = self.private_copy(*arg));
        }
        Ok(self.call_overload(Operation::Enqueue(Enqueue::Range(dimensions as u8)), ty, &args))
    }

    fn enqueue_arguments(&mut self, inst: &Instruction<'a>) -> Result<Values> {
        let [queue, flags, range, count, waited, event, invoke, literal, _, _] = inst.first()?;
        let mut args = self.operand_values(&[queue, flags, range])?;
        args[2] = self.range_address(args[2])?;
        let [counted, returned] = [self.value(count)?, self.value(event)?];
        if !self.b.is_zero(counted) || !self.b.is_zero(returned) {
            args.extend(self.plain_arguments(&[count, waited, event])?);
        }
        args.extend(self.plain_arguments(&[invoke, literal])?);
        let locals = inst.rest(10);
        if locals.is_empty() {
            return Ok(args);
        }
        // The specification has each size of local memory as an integer, and most compilers as a
        // pointer to a `size_t`.
        let size = self.size_type();
        let (align, array) =
            (self.b.module.types.align(size), self.b.module.types.array(size, locals.len() as u64));
        let sizes = self.b.alloca(array);
        for (&id, index) in locals.iter().zip(0u64..) {
            let value = self.value(id)?;
            let bytes = match self.b.module.types.address_space(self.b.type_of(value)) {
                Some(_) => self.b.load(size, value, align),
                None => self.integer_operand(id, size)?,
            };
            let place = self.b.element_offset(size, sizes, index);
            self.b.store(bytes, place, align);
        }
        args.extend([self.b.number(Type::I32, locals.len() as u64), sizes]);
        Ok(args)
    }
}
