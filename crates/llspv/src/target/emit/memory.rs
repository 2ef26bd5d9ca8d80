//! Variables, loads, stores and atomic instructions.

use llspv_ir::{
    self as ir, Access, AddressSpace, Align, AtomicOp, Fault, Inst, MdKind, Ordering, Result,
    SyncScope, Type, TypeData, Types, Value,
};
use llspv_spirv::{Decoration, Id, MemoryAccess, MemorySemantics, Op, Scope};

use super::Emitter;
use super::function::Code;
use crate::space;
use crate::target::spirv::writer::{Typed, alignment};

impl Emitter<'_> {
    pub(super) fn alloca(
        &mut self,
        allocated: Type,
        count: Value,
        align: Align,
        ty: Type,
    ) -> Result<Typed> {
        let writer = &mut self.writer;
        let wanted_space = writer.space_of(ty);
        if !matches!(wanted_space, space::PRIVATE | space::GENERIC) {
            return Err(Fault::unsupported("an `alloca` must be in address space 0 or 4"));
        }
        let held = writer.module.types.pointee(ty).unwrap_or(allocated);
        let ty = writer.pointer_type(held, space::PRIVATE);
        let id = if writer.module.constants.bits(count) == Some(1) {
            let ty_id = writer.ty(ty);
            writer.spirv.local_variable(ty_id)
        } else {
            let count = writer.operand(count);
            writer.value(Op::VariableLengthArrayINTEL, ty, count.id).id
        };
        if !is_implied(&writer.module.types, ty, align) {
            writer.spirv.decorate(id, Decoration::Alignment, alignment(align));
        }
        Ok(writer.cast_address_space(Typed { id, ty }, wanted_space))
    }

    /// Writes a load or a store that needs no cast and no new type, and says whether it is one.
    #[inline(always)]
    pub(super) fn direct_access(&mut self, inst: Inst, instruction: &ir::Instruction) -> bool {
        let writer = &mut self.writer;
        let result = |value: Value| writer.values[value.inst()?];
        match instruction.op {
            ir::Op::Load { pointer, access } if !access.is_atomic() => {
                let (ty, pointer) = (instruction.ty, result(pointer));
                let (Some(pointer), Some(ty_id)) = (pointer, writer.declared(ty)) else {
                    return false;
                };
                if writer.module.types.pointee(pointer.ty) != Some(ty) {
                    return false;
                }
                let (id, operands) = (
                    writer.spirv.id(),
                    stated(&writer.module.types, pointer, mask_of(access), access.align),
                );
                writer.spirv.access(Op::Load, [ty_id, id, pointer.id], operands);
                writer.values[inst] = Some(Typed { id, ty });
            }
            ir::Op::Store { value, pointer, access } if !access.is_atomic() => {
                let (Some(value), Some(pointer)) = (result(value), result(pointer)) else {
                    return false;
                };
                let TypeData::TypedPointer { pointee, space } = writer.module.types[pointer.ty]
                else {
                    return false;
                };
                if pointee != value.ty || !is_writable(space) {
                    return false;
                }
                let operands = stated(&writer.module.types, pointer, mask_of(access), access.align);
                writer.spirv.access(Op::Store, [pointer.id, value.id], operands);
            }
            _ => return false,
        }
        true
    }

    pub(super) fn load(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        pointer: Value,
        access: Access,
    ) -> Result<Typed> {
        let pointer = self.writer.access_operand(pointer, code.body[inst].ty);
        let ty = self.writer.pointee(pointer.ty);
        // Nothing writes constant memory, and SPIR-V allows no atomics on it.
        if access.is_atomic() && self.writer.space_of(pointer.ty) != space::CONSTANT {
            let operands = self.atomic_operands(Op::AtomicLoad, pointer, access)?;
            return Ok(self.atomic(Op::AtomicLoad, pointer, operands, &[]));
        }
        let operands = self.memory_operands(code, inst, pointer, access);
        Ok(self.writer.value(Op::Load, ty, (pointer.id, operands)))
    }

    pub(super) fn store(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        value: Value,
        pointer: Value,
        access: Access,
    ) -> Result<()> {
        let ty = code.body.type_of(&self.writer.module.constants, value);
        let pointer = self.writer.access_operand(pointer, ty);
        let value = self.writer.operand_as(value, self.writer.pointee(pointer.ty));
        if access.is_atomic() {
            let operands = self.atomic_operands(Op::AtomicStore, pointer, access)?;
            self.atomic(Op::AtomicStore, pointer, operands, &[value]);
            return Ok(());
        }
        self.check_writable(pointer)?;
        let operands = self.memory_operands(code, inst, pointer, access);
        self.writer.spirv.op(Op::Store, (pointer.id, value.id, operands));
        Ok(())
    }

    #[inline]
    fn check_writable(&self, pointer: Typed) -> Result<()> {
        let refusal = || Fault::unsupported("this address space cannot be written to");
        is_writable(self.writer.space_of(pointer.ty)).then_some(()).ok_or_else(refusal)
    }

    pub(super) fn atomic_update(
        &mut self,
        op: AtomicOp,
        pointer: Value,
        value: Value,
        access: Access,
    ) -> Result<Typed> {
        let opcode = match op {
            AtomicOp::Xchg => Op::AtomicExchange,
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::Sub => Op::AtomicISub,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::Max => Op::AtomicSMax,
            AtomicOp::Min => Op::AtomicSMin,
            AtomicOp::UMax => Op::AtomicUMax,
            AtomicOp::UMin => Op::AtomicUMin,
            AtomicOp::FAdd | AtomicOp::FSub => Op::AtomicFAddEXT,
            AtomicOp::FMin => Op::AtomicFMinEXT,
            AtomicOp::FMax => Op::AtomicFMaxEXT,
            _ => {
                return Err(Fault::unsupported(format!(
                    "`atomicrmw {}` is not supported",
                    op.keyword()
                )));
            }
        };
        let mut value = self.writer.operand(value);
        if op == AtomicOp::FSub {
            value = self.writer.value(Op::FNegate, value.ty, value.id);
        }
        let pointer = self.writer.pointer_operand(pointer, value.ty);
        let operands = self.atomic_operands(opcode, pointer, access)?;
        Ok(self.atomic(opcode, pointer, operands, &[value]))
    }

    pub(super) fn compare_exchange(
        &mut self,
        pointer: Value,
        expected_and_new: [Value; 2],
        access: Access,
        failure: Ordering,
        ty: Type,
    ) -> Result<Typed> {
        let [expected, new] = expected_and_new.map(|value| self.writer.operand(value));
        let pointer = self.writer.pointer_operand(pointer, new.ty);
        // Unlike LLVM, SPIR-V lets failure be no stronger than success.
        let ordering = match (access.ordering, failure) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, failure) => success.max(failure),
        };
        let operands = self.atomic_operands(
            Op::AtomicCompareExchange,
            pointer,
            Access { ordering, ..access },
        )?;
        let on_failure = self.synchronization(Op::AtomicLoad, access.scope, failure).1;
        let on_failure = self.writer.u32(on_failure.0);
        let old = self.atomic(
            Op::AtomicCompareExchange,
            pointer,
            (operands, on_failure),
            &[new, expected],
        );
        let succeeded = self.writer.value(Op::IEqual, Type::I1, (old.id, expected.id));
        Ok(self.writer.value(Op::CompositeConstruct, ty, (old.id, succeeded.id)))
    }

    pub(super) fn fence(&mut self, ordering: Ordering, scope: SyncScope) {
        let (scope, semantics) = self.synchronization(Op::MemoryBarrier, scope, ordering);
        if semantics.0 != 0 {
            let operands = [scope.0, semantics.0].map(|word| self.writer.u32(word));
            self.writer.spirv.op(Op::MemoryBarrier, operands);
        }
    }

    /// The pointer, scope and semantics with which every atomic instruction starts.
    fn atomic_operands(&mut self, op: Op, pointer: Typed, access: Access) -> Result<[Id; 3]> {
        self.check_writable(pointer)?;
        let bits = self.writer.module.types.bits(self.writer.pointee(pointer.ty));
        self.writer.require_atomic(op, bits);
        let (scope, semantics) = self.synchronization(op, access.scope, access.ordering);
        Ok([pointer.id, self.writer.u32(scope.0), self.writer.u32(semantics.0)])
    }

    /// LLVM's orderings apply to all memory, whichever the instruction itself touches.
    fn synchronization(
        &self,
        op: Op,
        scope: SyncScope,
        ordering: Ordering,
    ) -> (Scope, MemorySemantics) {
        let scope = match scope {
            SyncScope::SingleThread => Scope::Invocation,
            SyncScope::Subgroup => Scope::Subgroup,
            SyncScope::Workgroup => Scope::Workgroup,
            SyncScope::Device => Scope::Device,
            SyncScope::System => Scope::CrossDevice,
        };
        let order = match ordering {
            _ if self.shader.is_some() => return super::shader::fitted(op, scope, ordering),
            Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => {
                return (scope, MemorySemantics(0));
            }
            Ordering::Acquire => MemorySemantics::Acquire,
            Ordering::Release => MemorySemantics::Release,
            Ordering::AcqRel => MemorySemantics::AcquireRelease,
            Ordering::SeqCst => MemorySemantics::SequentiallyConsistent,
        };
        (scope, order | MemorySemantics::WorkgroupMemory | MemorySemantics::CrossWorkgroupMemory)
    }

    #[inline]
    fn memory_operands(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        pointer: Typed,
        access: Access,
    ) -> (Option<(MemoryAccess, u32)>, [Option<Id>; 2]) {
        let mut mask = mask_of(access);
        if code.notes.attachment(code.body.origin(inst), MdKind::NonTemporal).is_some() {
            mask |= MemoryAccess::Nontemporal;
        }
        let scopes = self.alias_operands(code, inst, &mut mask);
        (stated(&self.writer.module.types, pointer, mask, access.align), scopes)
    }
}

/// The mask and the alignment of an access, unless they would say nothing.
#[inline(always)]
fn stated(
    types: &Types,
    pointer: Typed,
    mask: MemoryAccess,
    align: Align,
) -> Option<(MemoryAccess, u32)> {
    (mask != MemoryAccess::Aligned || !is_implied(types, pointer.ty, align))
        .then(|| (mask, alignment(align)))
}

/// OpenCL aligns a number, a vector or a pointer to its size. Saying so for each private variable
/// and each access to one would be a fifth of an unoptimised module.
#[inline(always)]
fn is_implied(types: &Types, pointer: Type, align: Align) -> bool {
    use TypeData::{Float, Int, Pointer, TypedPointer, Vector};
    let TypedPointer { pointee, space: space::PRIVATE } = types[pointer] else { return false };
    matches!(types[pointee], Int(_) | Float(_) | Vector { .. } | Pointer(_) | TypedPointer { .. })
        && types.size(pointee) == align.bytes()
}

#[inline]
fn mask_of(access: Access) -> MemoryAccess {
    if access.volatile {
        MemoryAccess::Aligned | MemoryAccess::Volatile
    } else {
        MemoryAccess::Aligned
    }
}

#[inline]
fn is_writable(space: AddressSpace) -> bool {
    !matches!(space, space::CONSTANT | space::INPUT)
}
