//! Lifts barriers and fences for OpenCL C, and translates scopes and memory semantics.
//!
//! OpenCL C numbers scopes and orders differently, and passes the kinds of memory apart from the
//! order. An operand may be known only at run time, so each is translated by arithmetic, which the
//! builder folds for a constant.
//!
//! Few drivers have a split barrier. Arriving becomes a fence, and waiting a whole barrier.

use llspv_ir::{Fault, Predicate, Result, Type, Value};
use llspv_spirv::{MemorySemantics as Semantics, Op, Scope};

use crate::lift::words::Instruction;
use crate::lift::{Convention, Lifter};
use crate::target::spirv::builtins::Instruction as Selected;

/// The values of OpenCL C's `memory_order`.
pub(super) const RELAXED: u64 = 0;
const ACQUIRE: u64 = 2;
const RELEASE: u64 = 3;
const ACQ_REL: u64 = 4;
const SEQ_CST: u64 = 5;

/// Values of OpenCL C's `memory_scope`.
const WORK_ITEM: u64 = 0;
const WORK_GROUP: u64 = 1;
pub(super) const ALL_DEVICES: u64 = 3;
const SUB_GROUP: u64 = 4;
/// The `memory_scope` for each of SPIR-V's scopes. From the right, the digits are for
/// `CrossDevice`, `Device`, `Workgroup`, `Subgroup` and `Invocation`.
const SCOPES: u64 = 0x0_4123;

/// Which halves of an order an access can have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Reads,
    Writes,
    Both,
}

impl<'a> Lifter<'a> {
    /// Returns the `memory_scope` for an operand.
    pub(super) fn memory_scope(&mut self, id: u32) -> Result<Value> {
        let (scope, b) = (self.integer_operand(id, Type::I32)?, &mut self.b);
        if let Some(scope) = b.constant_bits(scope).filter(|&it| it > Scope::Invocation.0.into()) {
            return Err(Fault::unsupported(format!(
                "a kernel has no scope {}",
                Scope(scope as u32)
            )));
        }
        let (table, offset) = (b.number(Type::I32, SCOPES), b.shl(scope, 2));
        let entry = b.lshr(table, offset);
        Ok(b.and(entry, 0xF))
    }

    /// Returns the `memory_order` for an operand with memory semantics, less what the access cannot
    /// have.
    pub(super) fn memory_order(&mut self, id: u32, direction: Direction) -> Result<Value> {
        let (semantics, b) = (self.integer_operand(id, Type::I32)?, &mut self.b);
        let mut has = |bits: Semantics| {
            let masked = b.and(semantics, u64::from(bits.0));
            b.compare(Predicate::Ne, masked, 0)
        };
        let [acquires, releases] =
            [(Semantics::Acquire, Direction::Writes), (Semantics::Release, Direction::Reads)].map(
                |(half, without)| match direction == without {
                    true => has(Semantics::Relaxed),
                    false => has(half | Semantics::AcquireRelease),
                },
            );
        let is_total = has(Semantics::SequentiallyConsistent);
        let [acquire, acq_rel, release, seq_cst] =
            [ACQUIRE, ACQ_REL, RELEASE, SEQ_CST].map(|order| b.number(Type::I32, order));
        let with_release = b.select(acquires, acq_rel, release);
        let without_release = b.select(acquires, acquire, RELAXED);
        let order = b.select(releases, with_release, without_release);
        Ok(b.select(is_total, seq_cst, order))
    }

    /// Returns the `CLK_…_MEM_FENCE` flags for an operand with memory semantics.
    fn fence_flags(&mut self, id: u32) -> Result<Value> {
        let (semantics, b) = (self.integer_operand(id, Type::I32)?, &mut self.b);
        let (buffers, images) = (b.lshr(semantics, 8), b.lshr(semantics, 9));
        let (buffers, images) = (b.and(buffers, 0b011), b.and(images, 0b100));
        Ok(b.or(buffers, images))
    }

    /// Whether the convention is OpenCL C 1.2, and its fences reach as far as `scope`.
    fn has_plain_fence(&self, scope: Value) -> bool {
        self.settings.convention == Convention::OpenCl12
            && matches!(self.b.constant_bits(scope), Some(WORK_ITEM | WORK_GROUP | SUB_GROUP))
    }

    pub(super) fn control_barrier(&mut self, inst: &Instruction<'a>) -> Result<Option<Value>> {
        let [execution, memory, semantics] = inst.first()?;
        if self.constant_scope(execution)? == Some(Scope::Invocation) {
            return self.fence(memory, semantics);
        }
        let args = [self.fence_flags(semantics)?, self.memory_scope(memory)?];
        self.in_group_scope(execution, |this, among| {
            let is_plain = among == Scope::Workgroup && this.has_plain_fence(args[1]);
            let barrier = Selected::Group(Op::ControlBarrier, among, None);
            Ok(this.call_overload(barrier, Type::VOID, &args[..if is_plain { 1 } else { 2 }]))
        })
    }

    pub(super) fn memory_barrier(&mut self, inst: &Instruction<'a>) -> Result<Option<Value>> {
        let first = usize::from(inst.op == Op::ControlBarrierArriveINTEL);
        self.fence(inst.word(first)?, inst.word(first + 1)?)
    }

    fn fence(&mut self, scope: u32, semantics: u32) -> Result<Option<Value>> {
        let (flags, scope) = (self.fence_flags(semantics)?, self.memory_scope(scope)?);
        let args = [flags, self.memory_order(semantics, Direction::Both)?, scope];
        let count = if self.has_plain_fence(scope) { 1 } else { 3 };
        Ok(self.call_overload(Selected::Core(Op::MemoryBarrier), Type::VOID, &args[..count]))
    }
}
