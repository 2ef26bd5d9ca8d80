//! Writes barriers, fences and atomics that have OpenCL C's arguments.
//!
//! SPIR-V numbers scopes and orders differently, and combines the order with the kinds of memory in
//! one `MemorySemantics` operand. The arguments may be known only at run time, so they are
//! translated without branches: a 32-bit constant serves as a table with four bits for each entry,
//! and `(table >> 4 * argument) & 0xF` looks one up. For constant arguments this is folded.

use llspv_ir::{Ordering, Type};
use llspv_spirv::{Id, MemorySemantics as Semantics, Op, Scope};

use super::Lowerer;
use crate::source::opencl::builtins::{Element, Kind};
use crate::space;
use crate::target::spirv::writer::Typed;

/// A 32-bit operand, which is either a constant or the result of an instruction.
#[derive(Clone, Copy)]
enum Word {
    Known(u32),
    Computed(Id),
}

/// SPIR-V's scope for each `memory_scope`. From the right, the digits are for `work_item`,
/// `work_group`, `device`, `all_svm_devices` and `sub_group`.
const SCOPES: u32 = 0x3_0124;
const LAST_SCOPE: u32 = 4;
/// SPIR-V's semantics for each `memory_order`, halved to fit in four bits. From the right, the
/// digits are for `relaxed`, C's `consume`, `acquire`, `release`, `acq_rel` and `seq_cst`.
const ORDERS: u32 = 0x84_2110;
/// [`ORDERS`] for an access that only reads, and so cannot release.
const READ_ORDERS: u32 = 0x81_0110;
/// [`ORDERS`] for an access that only writes, and so cannot acquire.
const WRITE_ORDERS: u32 = 0x82_2000;
const LAST_ORDER: u32 = 5;

pub(crate) fn semantics(ordering: Ordering) -> Semantics {
    match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => Semantics::Relaxed,
        Ordering::Acquire => Semantics::Acquire,
        Ordering::Release => Semantics::Release,
        Ordering::AcqRel => Semantics::AcquireRelease,
        Ordering::SeqCst => Semantics::SequentiallyConsistent,
    }
}

/// The methods that compute operands.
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

    /// Writes a bitwise operation, or folds it if both operands are known.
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

    /// Computes `(word & mask) << shift`.
    fn masked(&mut self, word: Word, mask: u32, shift: u32) -> Word {
        let word = self.bits(Op::BitwiseAnd, word, Word::Known(mask));
        if shift == 0 { word } else { self.bits(Op::ShiftLeftLogical, word, Word::Known(shift)) }
    }

    /// Looks argument `index` up in `table`, and shifts the entry left by `shift`. A constant
    /// argument above `last` is an error.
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

    /// Translates the `memory_scope` argument, or gives `default` if there is none.
    fn memory_scope(&mut self, default: Scope) -> Id {
        let scope = match self.overload.signature.position(Element::Scope) {
            Some(index) => self.look_up(index, SCOPES, LAST_SCOPE, 0),
            None => Word::Known(default.0),
        };
        self.id(scope)
    }

    /// Translates the `nth` of the `memory_order` arguments, or gives `default` if there are none.
    fn order(&mut self, nth: usize, table: u32, default: Semantics) -> Word {
        match self.overload.signature.position(Element::Order) {
            Some(first) => self.look_up(first + nth, table, LAST_ORDER, 1),
            None => Word::Known(default.0),
        }
    }

    /// Returns the semantics of a fence: its order, and the kinds of memory that the
    /// `CLK_…_MEM_FENCE` flags in the first argument name.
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

    /// Returns the semantics of an atomic access: its order, and unless that is relaxed the kinds
    /// of memory that `pointer` may point into.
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

/// The methods that write instructions.
impl Lowerer<'_, '_> {
    pub(super) fn barrier(&mut self, scope: Scope) -> Typed {
        let scopes = (self.scope(scope), self.memory_scope(scope));
        let semantics = self.fence_semantics(Semantics::SequentiallyConsistent);
        self.emit(Op::ControlBarrier, (scopes, semantics))
    }

    /// Writes one half of a split barrier. Without the extension, arriving becomes a release fence,
    /// and waiting becomes a whole barrier.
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

    /// Writes a fence for arriving and a whole barrier for waiting, where a split barrier is called
    /// by its `__spirv_*` name and the extension is not allowed.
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

    /// Stores the value with its own type, since some front ends pass a float's bits as an integer.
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
        let pointer = self.writer.operand(self.args[0]);
        self.writer.note_atomic_pointer(pointer);
    }

    /// Writes a compare-and-exchange, for which SPIR-V takes only integers, and the new value
    /// before the expected one. C11's form passes the expected value by pointer, and returns a
    /// boolean.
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
        let expected_at = self.writer.point_to(expected, ty);
        let expected = self.writer.value(Op::Load, ty, expected_at.id);
        let found = self.writer.value(Op::AtomicCompareExchange, ty, (start, new.id, expected.id));
        let succeeded = self.emit(Op::IEqual, (found.id, expected.id));
        self.store_unless(succeeded.id, expected_at, found);
        succeeded
    }

    /// Writes `value` to `*expected` unless the exchange succeeded, without a branch.
    ///
    /// After a success that memory may already belong to another work item, as the link of a node
    /// that was just published does. Writing back even the same value would then be a race. So the
    /// store goes to a scratch variable, or becomes a copy of zero bytes. Private memory is safe.
    fn store_unless(&mut self, succeeded: Id, expected_at: Typed, value: Typed) {
        let space = self.writer.space_of(expected_at.ty);
        if space == space::PRIVATE {
            return self.writer.spirv.op(Op::Store, (expected_at.id, value.id));
        }
        let (scratch, writer) = (self.variable(value.ty), &mut *self.writer);
        if space == space::GENERIC {
            let scratch = writer.value(Op::PtrCastToGeneric, expected_at.ty, scratch);
            let target =
                writer.value(Op::Select, expected_at.ty, (succeeded, scratch.id, expected_at.id));
            return writer.spirv.op(Op::Store, (target.id, value.id));
        }
        writer.spirv.op(Op::Store, (scratch, value.id));
        let sizes = [0, writer.module.types.size(value.ty)];
        let sizes = sizes.map(|size| writer.int(writer.size_type, size).id);
        let size = writer.value(Op::Select, writer.size_type, (succeeded, sizes));
        writer.spirv.op(Op::CopyMemorySized, (expected_at.id, scratch, size.id));
    }
}

/// Strengthens the order on success to include the order on failure, as SPIR-V requires. This is
/// done only if both are constants.
fn at_least(success: Word, failure: Word) -> Word {
    let (Word::Known(known), Word::Known(failure)) = (success, failure) else { return success };
    Word::Known(match (Semantics(known), Semantics(failure)) {
        (Semantics::Release, Semantics::Acquire) => Semantics::AcquireRelease.0,
        _ => known.max(failure),
    })
}
