//! Barriers, fences and atomics. Flags, orders and scopes may be known only at run time.

use llspv_ir::{Ordering, Type};
use llspv_spirv::{Id, MemorySemantics as Semantics, Op, Scope};

use super::Lowerer;
use crate::source::opencl::builtins::{Element, Kind};
use crate::space;
use crate::target::spirv::writer::Typed;

/// A 32-bit operand.
#[derive(Clone, Copy)]
enum Word {
    Known(u32),
    Computed(Id),
}

/// SPIR-V's scope for each `memory_scope`, four bits each: `work_item`, `work_group`, `device`,
/// `all_svm_devices` and `sub_group`, from the right.
const SCOPES: u32 = 0x3_0124;
const LAST_SCOPE: u32 = 4;
/// The same for each `memory_order`, but halved: `relaxed`, C's `consume`, `acquire`, `release`,
/// `acq_rel` and `seq_cst`.
const ORDERS: u32 = 0x84_2110;
/// What only reads has nothing to release, and what only writes nothing to acquire.
const READ_ORDERS: u32 = 0x81_0110;
const WRITE_ORDERS: u32 = 0x82_2000;
const LAST_ORDER: u32 = 5;

pub(super) fn semantics(ordering: Ordering) -> Semantics {
    match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => Semantics::Relaxed,
        Ordering::Acquire => Semantics::Acquire,
        Ordering::Release => Semantics::Release,
        Ordering::AcqRel => Semantics::AcquireRelease,
        Ordering::SeqCst => Semantics::SequentiallyConsistent,
    }
}

/// Operands.
impl Lowerer<'_, '_> {
    fn word(&mut self, index: usize) -> Word {
        self.constant(index)
            .map_or_else(|| Word::Computed(self.arg(index).id), |n| Word::Known(n as u32))
    }

    fn id(&mut self, word: Word) -> Id {
        match word {
            Word::Known(bits) => self.writer.u32(bits),
            Word::Computed(id) => id,
        }
    }

    /// A bitwise operation, which is done now if it can be.
    fn bits(&mut self, op: Op, left: Word, right: Word) -> Word {
        let (Word::Known(left), Word::Known(right)) = (left, right) else {
            let operands = (self.id(left), self.id(right));
            return Word::Computed(self.writer.value(op, Type::I32, operands).id);
        };
        Word::Known(match op {
            Op::BitwiseAnd => left & right,
            Op::BitwiseOr => left | right,
            Op::ShiftLeftLogical => left.wrapping_shl(right),
            _ => left.wrapping_shr(right),
        })
    }

    fn masked(&mut self, word: Word, mask: u32, shift: u32) -> Word {
        let word = self.bits(Op::BitwiseAnd, word, Word::Known(mask));
        if shift == 0 { word } else { self.bits(Op::ShiftLeftLogical, word, Word::Known(shift)) }
    }

    /// Translates an enumeration by a table with four bits for each value up to `last`.
    fn look_up(&mut self, index: usize, table: u32, last: u32, shift: u32) -> Word {
        let value = self.word(index);
        if let Word::Known(value) = value
            && value > last
        {
            let name = self.overload.signature.params[index].text;
            self.refuse(format!("{value} is not a `{name}`"));
        }
        let offset = self.bits(Op::ShiftLeftLogical, value, Word::Known(2));
        let entry = self.bits(Op::ShiftRightLogical, Word::Known(table), offset);
        self.masked(entry, 0xF, shift)
    }

    fn memory_scope(&mut self, default: Scope) -> Id {
        let scope = match self.overload.signature.position(Element::Scope) {
            Some(index) => self.look_up(index, SCOPES, LAST_SCOPE, 0),
            None => Word::Known(default.0),
        };
        self.id(scope)
    }

    /// The first order among the arguments, or the one after it.
    fn order(&mut self, nth: usize, table: u32, default: Semantics) -> Word {
        match self.overload.signature.position(Element::Order) {
            Some(first) => self.look_up(first + nth, table, LAST_ORDER, 1),
            None => Word::Known(default.0),
        }
    }

    /// The memory that the first argument's `CLK_…_MEM_FENCE` flags name, with an order.
    fn fence_semantics(&mut self, default: Semantics) -> Id {
        let flags = self.word(0);
        if matches!(flags, Word::Known(0)) {
            return self.writer.u32(Semantics::Relaxed.0);
        }
        let (buffers, images) = (self.masked(flags, 0b011, 8), self.masked(flags, 0b100, 9));
        let memory = self.bits(Op::BitwiseOr, buffers, images);
        let order = self.order(0, ORDERS, default);
        let semantics = self.bits(Op::BitwiseOr, memory, order);
        self.id(semantics)
    }

    /// An atomic orders the memory that it is in.
    fn atomic_semantics(&mut self, pointer: Typed, order: Word) -> Id {
        let memory = match self.writer.space_of(pointer.ty) {
            _ if matches!(order, Word::Known(0)) => Semantics::Relaxed,
            space::GLOBAL => Semantics::CrossWorkgroupMemory,
            space::LOCAL => Semantics::WorkgroupMemory,
            _ => Semantics::CrossWorkgroupMemory | Semantics::WorkgroupMemory,
        };
        let semantics = self.bits(Op::BitwiseOr, order, Word::Known(memory.0));
        self.id(semantics)
    }
}

/// Instructions.
impl Lowerer<'_, '_> {
    pub(super) fn barrier(&mut self, scope: Scope) -> Typed {
        let scopes = (self.scope(scope), self.memory_scope(scope));
        let semantics = self.fence_semantics(Semantics::SequentiallyConsistent);
        self.emit(Op::ControlBarrier, (scopes, semantics))
    }

    /// Without the extension, arriving only releases, and waiting is a whole barrier.
    pub(super) fn split_barrier(&mut self, op: Op) -> Typed {
        let arrives = op == Op::ControlBarrierArriveINTEL;
        match (self.writer.spirv.allows(op), arrives) {
            (false, true) => return self.fence(Semantics::Release),
            (false, false) => return self.barrier(Scope::Workgroup),
            _ => {}
        }
        let scopes = (self.scope(Scope::Workgroup), self.memory_scope(Scope::Workgroup));
        let semantics =
            self.fence_semantics(if arrives { Semantics::Release } else { Semantics::Acquire });
        self.emit(op, (scopes, semantics))
    }

    /// The same for a call that has the instruction's operands, and no extension for it.
    pub(super) fn join_split_barrier(&mut self, op: Op) -> Typed {
        let (memory, semantics) = (self.arg(1).id, self.word(2));
        let kinds = self.masked(semantics, !0b1_1110, 0);
        let semantics = self.bits(Op::BitwiseOr, kinds, Word::Known(Semantics::AcquireRelease.0));
        let semantics = self.id(semantics);
        if op == Op::ControlBarrierArriveINTEL {
            return self.emit(Op::MemoryBarrier, (memory, semantics));
        }
        let execution = self.arg(0).id;
        self.emit(Op::ControlBarrier, (execution, memory, semantics))
    }

    /// Some front ends pass a float's bits as an integer.
    pub(super) fn init_from_bits(&mut self) -> Typed {
        let (pointer, value) = (self.writer.operand(self.args[0]), self.arg(1));
        let pointer = self.writer.point_to(pointer, value.ty);
        self.emit(Op::Store, (pointer.id, value.id))
    }

    pub(super) fn fence(&mut self, order: Semantics) -> Typed {
        let operands = (self.memory_scope(Scope::Workgroup), self.fence_semantics(order));
        self.emit(Op::MemoryBarrier, operands)
    }

    pub(super) fn atomic(&mut self, mut op: Op, default: Semantics) -> Typed {
        let (pointer, scope) = (self.arg(0), self.memory_scope(Scope::Device));
        let orders = match op {
            Op::AtomicLoad => READ_ORDERS,
            Op::AtomicStore | Op::AtomicFlagClear => WRITE_ORDERS,
            _ => ORDERS,
        };
        let order = self.order(0, orders, default);
        if op == Op::AtomicCompareExchange {
            self.require_atomic(op);
            let failure = self.order(1, READ_ORDERS, default);
            let orders = [at_least(order, failure), failure];
            return self.compare_exchange(pointer, scope, orders);
        }
        let has_value = self
            .overload
            .signature
            .params
            .get(1)
            .is_some_and(|param| matches!(param.element, Element::T | Element::AnySign));
        let mut value = has_value.then(|| self.arg(1));
        if op == Op::AtomicISub && self.overload.binding.scalar.kind == Kind::Float {
            op = Op::AtomicFAddEXT;
            value = value.map(|value| self.emit(Op::FNegate, value.id));
        }
        self.require_atomic(op);
        let semantics = self.atomic_semantics(pointer, order);
        self.emit(op, (pointer.id, scope, semantics, value.map(|value| value.id)))
    }

    pub(super) fn require_atomic(&mut self, op: Op) {
        self.writer.require_atomic(op, self.overload.binding.scalar.bits.into());
    }

    /// SPIR-V takes the new value before the expected one, and only as integers.
    fn compare_exchange(&mut self, pointer: Typed, scope: Id, orders: [Word; 2]) -> Typed {
        let ty = self.writer.module.types.int(self.overload.binding.scalar.bits.into());
        let pointer = self.writer.point_to(pointer, ty);
        let start = (pointer.id, scope, orders.map(|order| self.atomic_semantics(pointer, order)));
        let (expected, mut new) = (self.arg(1), self.arg(2));
        if !self.overload.signature.params[1].is_pointer() {
            return self.emit(Op::AtomicCompareExchange, (start, new.id, expected.id));
        }
        if new.ty != ty {
            new = self.writer.value(Op::Bitcast, ty, new.id);
        }
        let place = self.writer.point_to(expected, ty);
        let expected = self.writer.value(Op::Load, ty, place.id);
        let found = self.writer.value(Op::AtomicCompareExchange, ty, (start, new.id, expected.id));
        let succeeded = self.emit(Op::IEqual, (found.id, expected.id));
        self.store_unless(succeeded.id, place, found);
        succeeded
    }

    /// After a success `*expected` may already be another work-item's, as the link of a node that
    /// was just published is, so writing back even the same value would be a race.
    fn store_unless(&mut self, succeeded: Id, place: Typed, value: Typed) {
        let space = self.writer.space_of(place.ty);
        if space == space::PRIVATE {
            return self.writer.spirv.op(Op::Store, (place.id, value.id));
        }
        let (scratch, writer) = (self.variable(value.ty), &mut *self.writer);
        if space == space::GENERIC {
            let scratch = writer.value(Op::PtrCastToGeneric, place.ty, scratch);
            let target = writer.value(Op::Select, place.ty, (succeeded, scratch.id, place.id));
            return writer.spirv.op(Op::Store, (target.id, value.id));
        }
        writer.spirv.op(Op::Store, (scratch, value.id));
        let sizes = [0, writer.module.types.size(value.ty)];
        let sizes = sizes.map(|size| writer.int(writer.size_type, size).id);
        let size = writer.value(Op::Select, writer.size_type, (succeeded, sizes));
        writer.spirv.op(Op::CopyMemorySized, (place.id, scratch, size.id));
    }
}

/// SPIR-V wants the order on success to include the one on failure.
fn at_least(success: Word, failure: Word) -> Word {
    let (Word::Known(known), Word::Known(failure)) = (success, failure) else { return success };
    Word::Known(match (Semantics(known), Semantics(failure)) {
        (Semantics::Release, Semantics::Acquire) => Semantics::AcquireRelease.0,
        _ => known.max(failure),
    })
}
