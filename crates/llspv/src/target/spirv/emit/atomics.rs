//! Atomic instructions and fences.
//!
//! Each becomes one SPIR-V instruction, with its scope and ordering as constant operands.
//! Legalisation has expanded the operations of `atomicrmw` that SPIR-V lacks.

use llspv_ir::{Access, AtomicOp, Body, Fault, Ordering, Result, SyncScope, Type, Value};
use llspv_spirv::{Id, MemorySemantics, Op, Operands, Scope};
use smallvec::SmallVec;

use super::{Backend, Emitter};
use crate::space;
use crate::target::spirv::builtins;
use crate::target::spirv::writer::Typed;

impl<B: Backend> Emitter<'_, B> {
    /// Whether a load becomes `OpAtomicLoad`. One from constant memory never does: nothing writes
    /// that memory, and SPIR-V allows no atomic instructions on it.
    #[inline]
    pub(super) fn needs_atomic_load(&self, body: &Body, pointer: Value, access: Access) -> bool {
        let space = || self.writer.space_of(body.type_of(&self.writer.module.constants, pointer));
        access.is_atomic() && space() != space::CONSTANT
    }

    pub(super) fn atomic_load(
        &mut self,
        pointer: Value,
        access: Access,
        ty: Type,
    ) -> Result<Typed> {
        let pointer = self.writer.access_operand(pointer, ty);
        let operands = self.atomic_operands(Op::AtomicLoad, pointer, access)?;
        Ok(B::atomic(self, Op::AtomicLoad, pointer, operands, &[]))
    }

    pub(super) fn atomic_store(
        &mut self,
        body: &Body,
        value: Value,
        pointer: Value,
        access: Access,
    ) -> Result<()> {
        let (pointer, value) = self.writer.store_operands(body, pointer, value);
        let operands = self.atomic_operands(Op::AtomicStore, pointer, access)?;
        B::atomic(self, Op::AtomicStore, pointer, operands, &[value]);
        Ok(())
    }

    /// Writes an `atomicrmw`.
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
        Ok(B::atomic(self, opcode, pointer, operands, &[value]))
    }

    /// Writes a `cmpxchg`. SPIR-V returns only the old value, so a comparison gives the flag of
    /// success.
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
        // Unlike LLVM, SPIR-V does not allow a stronger ordering on failure than on success.
        let ordering = access.ordering.join(failure);
        let operands = self.atomic_operands(
            Op::AtomicCompareExchange,
            pointer,
            Access { ordering, ..access },
        )?;
        let on_failure = Self::synchronization(Op::AtomicLoad, access.scope, failure).1;
        let on_failure = self.writer.u32(on_failure.0);
        let old = B::atomic(
            self,
            Op::AtomicCompareExchange,
            pointer,
            (operands, on_failure),
            &[new, expected],
        );
        let succeeded = self.writer.value(Op::IEqual, Type::I1, (old.id, expected.id));
        Ok(self.writer.value(Op::CompositeConstruct, ty, (old.id, succeeded.id)))
    }

    pub(super) fn fence(&mut self, ordering: Ordering, scope: SyncScope) {
        let (scope, semantics) = Self::synchronization(Op::MemoryBarrier, scope, ordering);
        if semantics.0 != 0 {
            let operands = [scope.0, semantics.0].map(|word| self.writer.u32(word));
            self.writer.spirv.op(Op::MemoryBarrier, operands);
        }
    }

    /// Returns the pointer, the scope and the semantics with which every atomic instruction starts,
    /// and requires the capability for the width of the access.
    fn atomic_operands(&mut self, op: Op, pointer: Typed, access: Access) -> Result<[Id; 3]> {
        self.writer.check_writable(pointer)?;
        let bits = self.writer.module.types.bits(self.writer.pointee(pointer.ty));
        self.writer.require_atomic(op, bits);
        // OpenCL allows no atomic instruction in the scope of one work item, and a wider one is as
        // good.
        let scope = if access.scope == SyncScope::SingleThread {
            SyncScope::Workgroup
        } else {
            access.scope
        };
        let (scope, semantics) = Self::synchronization(op, scope, access.ordering);
        Ok([pointer.id, self.writer.u32(scope.0), self.writer.u32(semantics.0)])
    }

    /// Writes an atomic instruction on `pointer`, whose operands are `head` and then `values`.
    /// Returns the old value, which for a store means nothing.
    pub fn atomic(
        &mut self,
        op: Op,
        pointer: Typed,
        head: impl Operands,
        values: &[Typed],
    ) -> Typed {
        let values: SmallVec<[Id; 2]> = values.iter().map(|value| value.id).collect();
        if op == Op::AtomicStore {
            self.writer.spirv.op(op, (head, values));
            return pointer;
        }
        self.writer.value(op, self.writer.pointee(pointer.ty), (head, values))
    }

    fn synchronization(op: Op, scope: SyncScope, ordering: Ordering) -> (Scope, MemorySemantics) {
        B::synchronization(op, builtins::scope(scope), ordering)
    }
}
