//! Reduces atomic operations to a basic set on `i32` and `i64`, much as LLVM's `AtomicExpand` does.
//!
//! Every target is taken to have atomic loads, stores, `cmpxchg` and the common kinds of
//! `atomicrmw` on those two types. A floating-point `atomicrmw` also stays if
//! [`Legality::has_float_atomic`] says so. Any other `atomicrmw` becomes a compare-and-swap loop:
//!
//! ```text
//! %old = atomicrmw nand ptr addrspace(1) %p, i32 %v seq_cst
//!     =>
//!   %guess = load atomic i32, ptr addrspace(1) %p monotonic, align 4
//!   br label %loop
//! loop:
//!   %word = phi i32 [ %guess, %entry ], [ %old, %loop ]
//!   %both = and i32 %word, %v
//!   %new = xor i32 %both, -1
//!   %pair = cmpxchg ptr addrspace(1) %p, i32 %word, i32 %new seq_cst monotonic
//!   %old = extractvalue { i32, i1 } %pair, 0
//!   %swapped = extractvalue { i32, i1 } %pair, 1
//!   %again = xor i1 %swapped, true
//!   br i1 %again, label %loop, label %done
//! ```
//!
//! Floats, pointers and vectors are accessed as integers of their width. A value of 8 or 16 bits is
//! accessed through the aligned 32-bit word that contains it. An access to memory that no other
//! thread sees becomes a plain one.

use llspv_ir::Predicate::{Eq, FOeq, Ne, Uge, Ugt};
use llspv_ir::{
    Access, Align, AtomicOp, BinaryOp, Body, Builder, CastOp, Fault, Flags, Intrinsic as I, Module,
    Op, Ordering, Predicate, Result, Type, Value, print,
};

use super::addresses::is_on_stack;
use super::floats::is_never_zero;
use super::intrinsics::apply;
use crate::{Legality, is_bfloat};

/// Whether `op`, whose result has type `ty`, is an atomic operation outside the basic set.
#[inline(always)]
pub(super) fn needs_expansion(
    module: &Module,
    body: &Body,
    op: &Op,
    ty: Type,
    legality: &Legality,
) -> bool {
    let type_of = |value| body.type_of(&module.constants, value);
    let (pointer, ty) = match *op {
        Op::Load { pointer, access } if access.is_atomic() => (pointer, ty),
        Op::Store { pointer, value, access } if access.is_atomic() => (pointer, type_of(value)),
        Op::CmpXchg { pointer, new, .. } => (pointer, type_of(new)),
        Op::AtomicRmw { op, .. } if !has_instruction(op) => return true,
        Op::AtomicRmw { pointer, .. } => (pointer, ty),
        _ => return false,
    };
    // Floats are never loaded, stored or exchanged as they are. SPIR-V allows that, but not every
    // driver can do it.
    !matches!(ty, Type::I32 | Type::I64) || is_private(module, type_of(pointer), legality)
}

/// Whether the address space of a pointer type shows that no other thread sees its memory. An
/// access to such memory must not stay atomic, since OpenCL leaves that undefined.
fn is_private(module: &Module, pointer: Type, legality: &Legality) -> bool {
    !legality.private_pointers_may_be_shared
        && module.types.address_space(pointer) == Some(legality.spaces.private)
}

/// Whether another thread may see the memory that a pointer points to.
fn is_shared(b: &Builder, pointer: Value, legality: &Legality) -> bool {
    !is_private(b.module, b.type_of(pointer), legality) && !is_on_stack(b, pointer)
}

/// Whether an operation of `atomicrmw` is in the basic set.
fn has_instruction(op: AtomicOp) -> bool {
    use AtomicOp::{Add, And, Max, Min, Or, Sub, UMax, UMin, Xchg, Xor};
    matches!(op, Xchg | Add | Sub | And | Or | Xor | Max | Min | UMax | UMin)
}

/// Builds an access as plain loads and stores, for memory that no other thread sees. `ty` is the type
/// of its result.
pub fn without_atomicity(b: &mut Builder, legality: &Legality, op: Op, ty: Type) -> Value {
    let plain =
        |access: Access| Access { volatile: access.volatile, ..Access::plain(access.align) };
    match op {
        Op::Load { pointer, access } => b.load(ty, pointer, plain(access)),
        Op::Store { value, pointer, access } => b.store(value, pointer, plain(access)),
        Op::AtomicRmw { op, pointer, value, access } => {
            let old = b.load(ty, pointer, plain(access));
            let new = compute_update(b, legality, op, old, value);
            b.store(new, pointer, plain(access));
            old
        }
        Op::CmpXchg { pointer, expected, new, access, .. } => {
            let old = b.load(b.type_of(new), pointer, plain(access));
            let is_expected = b.compare(Predicate::Eq, old, expected);
            let new = b.select(is_expected, new, old);
            b.store(new, pointer, plain(access));
            b.compose(ty, &[old, is_expected])
        }
        _ => b.push(op, ty),
    }
}

/// Expands an operation that [`needs_expansion`] is true for, and returns its result.
pub(super) fn expand(b: &mut Builder, op: Op, ty: Type, legality: &Legality) -> Result<Value> {
    Ok(match op {
        Op::Load { pointer, access } => {
            let location = Location::new(b, pointer, ty, access, legality)?;
            let word = b.load(location.word_type, location.pointer, location.access);
            location.extract_value(b, word)
        }
        Op::Store { value, pointer, access } => {
            let location = Location::new(b, pointer, b.type_of(value), access, legality)?;
            if location.shift.is_some() {
                return Ok(location.read_modify_write(b, legality, AtomicOp::Xchg, value));
            }
            let word = location.to_word(b, value);
            b.store(word, location.pointer, location.access)
        }
        Op::AtomicRmw { op, pointer, value, access } => {
            let scalar = b.module.types.scalar(ty);
            let adds_bfloat =
                is_bfloat(&b.module.types, ty) && matches!(op, AtomicOp::FAdd | AtomicOp::FSub);
            if op.is_float() && !legality.has_number(&b.module.types, scalar) && !adds_bfloat {
                return Err(unsupported(b, legality, ty, ""));
            }
            if legality.has_float_atomic(op, ty)
                && is_shared(b, pointer, legality)
                && access.align.bytes() >= b.module.types.store_size(ty)
            {
                return float_update(b, legality, op, [pointer, value], access);
            }
            Location::new(b, pointer, ty, access, legality)?
                .read_modify_write(b, legality, op, value)
        }
        Op::CmpXchg { pointer, expected, new, access, failure, .. } => {
            let location = Location::new(b, pointer, b.type_of(new), access, legality)?;
            let [word, swapped] = location.cmpxchg(b, expected, new, failure);
            let pair = [location.extract_value(b, word), swapped];
            b.compose(ty, &pair)
        }
        _ => b.push(op, ty),
    })
}

/// Makes an `atomicrmw` on floats that the target has an instruction for.
///
/// The instructions for a minimum and a maximum may keep either of two zeros, where LLVM orders -0
/// below +0. That can matter only if the operand is a zero, and such a one takes the loop.
fn float_update(
    b: &mut Builder,
    legality: &Legality,
    op: AtomicOp,
    [pointer, value]: [Value; 2],
    access: Access,
) -> Result<Value> {
    let ty = b.type_of(value);
    let direct = |b: &mut Builder| b.push(Op::AtomicRmw { op, pointer, value, access }, ty);
    if !matches!(op, AtomicOp::FMin | AtomicOp::FMax) || is_never_zero(b.module, value) {
        return Ok(direct(b));
    }
    let location = Location::new(b, pointer, ty, access, legality)?;
    let (is_zero, zero) = (b.compare(FOeq, value, 0), b.zero(ty));
    let is_other = b.not(is_zero);
    let old = b.value_when(is_other, zero, direct);
    Ok(b.value_when(is_zero, old, |b| location.read_modify_write(b, legality, op, value)))
}

fn unsupported(b: &Builder, legality: &Legality, ty: Type, detail: &str) -> Fault {
    let (target, ty) = (legality.name, print::ty(b.module, ty));
    Fault::unsupported(format!("{target} has no atomic operation on `{ty}`{detail}"))
}

/// The memory that an atomic operation works on, accessed as an integer word that contains it.
struct Location {
    ty: Type,
    /// The integer type that is as wide as the value.
    int: Type,
    /// The integer type of the accesses: `int`, or `i32` for a narrower value in shared memory.
    word_type: Type,
    pointer: Value,
    access: Access,
    /// The offset of the value in the word, in bits. It is `None` if the value fills the word.
    shift: Option<Value>,
}

impl Location {
    fn new(
        b: &mut Builder,
        pointer: Value,
        ty: Type,
        access: Access,
        legality: &Legality,
    ) -> Result<Self> {
        let bits = b.module.types.bits(ty);
        if !matches!(bits, 8 | 16 | 32 | 64) {
            return Err(unsupported(b, legality, ty, ""));
        }
        let int = b.module.types.int(bits as u32);
        let whole = Self { ty, int, word_type: int, pointer, access, shift: None };
        // Memory that no other thread sees gets plain accesses of the value's own width. A wider
        // word might reach beyond the variable.
        if !is_shared(b, pointer, legality) {
            return Ok(Self {
                access: Access { volatile: access.volatile, ..Access::plain(access.align) },
                ..whole
            });
        }
        if access.align.bytes() < bits / 8 {
            return Err(unsupported(b, legality, ty, " with less than its natural alignment"));
        }
        Ok(if bits < 32 { whole.in_aligned_word(b) } else { whole })
    }

    /// Switches to the aligned 32-bit word that contains the value. Memory is little-endian.
    fn in_aligned_word(self, b: &mut Builder) -> Self {
        let (mut pointer, mut offset) = (self.pointer, b.zero(Type::I32));
        let align = Align::covering(4);
        if self.access.align < align {
            let address = b.cast(CastOp::PtrToInt, pointer, Type::I32);
            offset = b.and(address, 3);
            let back = b.neg(offset);
            pointer = b.gep(Flags::empty(), Type::I8, pointer, &[back]);
        }
        let (shift, access) = (Some(b.shl(offset, 3)), Access { align, ..self.access });
        Self { word_type: Type::I32, pointer, access, shift, ..self }
    }

    /// Takes the value, in its own type, out of a word.
    fn extract_value(&self, b: &mut Builder, word: Value) -> Value {
        let low = self.shift.map_or(word, |shift| b.lshr(word, shift));
        let bits = b.trunc(low, self.int);
        if !b.module.types.holds_pointer(self.ty) {
            return b.bitcast(bits, self.ty);
        }
        let addresses = b.int_like(b.lane_bits(self.ty), self.ty);
        let addresses = b.bitcast(bits, addresses);
        b.cast(CastOp::IntToPtr, addresses, self.ty)
    }

    /// Returns a word that holds `value` at its offset, and zeros around it.
    fn to_word(&self, b: &mut Builder, mut value: Value) -> Value {
        if b.module.types.holds_pointer(b.type_of(value)) {
            let addresses = b.int_like(b.lane_bits(self.ty), self.ty);
            value = b.cast(CastOp::PtrToInt, value, addresses);
        }
        let bits = b.bitcast(value, self.int);
        let word = b.zext(bits, self.word_type);
        self.shift.map_or(word, |shift| b.shl(word, shift))
    }

    /// Returns `word` with the value's bits cleared.
    fn other_bits(&self, b: &mut Builder, word: Value) -> Value {
        let ones = b.signed(self.int, -1);
        let own = self.to_word(b, ones);
        let others = b.not(own);
        b.and(word, others)
    }

    /// Loads the word without ordering other accesses, as a first guess for a compare-and-swap.
    fn load_relaxed(&self, b: &mut Builder) -> Value {
        let ordering = self.access.ordering.min(Ordering::Monotonic);
        b.load(self.word_type, self.pointer, Access { ordering, ..self.access })
    }

    /// Makes a strong compare-and-swap of the whole word. Returns what the word held, and whether
    /// that was `expected`.
    fn cmpxchg_word(
        &self,
        b: &mut Builder,
        expected: Value,
        new: Value,
        failure: Ordering,
    ) -> [Value; 2] {
        let Self { pointer, mut access, .. } = *self;
        if !access.is_atomic() {
            let held = self.load_relaxed(b);
            let equal = b.compare(Eq, held, expected);
            let next = b.select(equal, new, held);
            b.store(next, pointer, access);
            return [held, equal];
        }
        access.ordering = access.ordering.max(Ordering::Monotonic);
        let ty = b.module.types.tuple(&[self.word_type, Type::I1]);
        let pair = b.push(Op::CmpXchg { pointer, expected, new, access, failure, weak: false }, ty);
        [0, 1].map(|field| b.extract(pair, field))
    }

    /// Makes a strong compare-and-swap of the value alone. Returns the whole word as it was, and
    /// whether the swap happened.
    fn cmpxchg(
        &self,
        b: &mut Builder,
        expected: Value,
        new: Value,
        failure: Ordering,
    ) -> [Value; 2] {
        let [expected, new] = [expected, new].map(|value| self.to_word(b, value));
        if self.shift.is_none() {
            return self.cmpxchg_word(b, expected, new, failure);
        }
        let guess = self.load_relaxed(b);
        let (around, mut outcome) = (self.other_bits(b, guess), [guess; 2]);
        // The swap also fails if the other bits of the word have changed. Only then is it tried
        // again.
        b.do_while([around], |b, [around]| {
            let [expected, new] = [expected, new].map(|word| b.or(around, word));
            outcome = self.cmpxchg_word(b, expected, new, failure);
            let now_around = self.other_bits(b, outcome[0]);
            ([now_around], b.compare(Ne, now_around, around))
        });
        outcome
    }

    /// Expands an `atomicrmw`, and returns the old value. It needs no loop for `or` and `xor`,
    /// where zeros leave the other bits alone, or for an exchange of the whole word.
    fn read_modify_write(
        &self,
        b: &mut Builder,
        legality: &Legality,
        op: AtomicOp,
        operand: Value,
    ) -> Value {
        let Self { pointer, access, .. } = *self;
        let keeps_other_bits = matches!(op, AtomicOp::Or | AtomicOp::Xor);
        let fills_word = self.shift.is_none() && op == AtomicOp::Xchg;
        if access.is_atomic() && (keeps_other_bits || fills_word) {
            let value = self.to_word(b, operand);
            let word = b.push(Op::AtomicRmw { op, pointer, value, access }, self.word_type);
            return self.extract_value(b, word);
        }
        let guess = self.load_relaxed(b);
        let [word] = b.do_while([guess], |b, [word]| {
            let old = self.extract_value(b, word);
            let new = compute_update(b, legality, op, old, operand);
            let (new, around) = (self.to_word(b, new), self.other_bits(b, word));
            let new = b.or(around, new);
            let [held, swapped] = self.cmpxchg_word(b, word, new, Ordering::Monotonic);
            ([held], b.not(swapped))
        });
        self.extract_value(b, word)
    }
}

/// Computes the value that an `atomicrmw` stores when memory holds `old`.
fn compute_update(
    b: &mut Builder,
    legality: &Legality,
    op: AtomicOp,
    old: Value,
    operand: Value,
) -> Value {
    let call = |b: &mut Builder, intrinsic| apply(b, legality, intrinsic, &[old, operand]);
    match op {
        AtomicOp::Xchg => operand,
        AtomicOp::Add => b.add(old, operand),
        AtomicOp::Sub => b.sub(old, operand),
        AtomicOp::And => b.and(old, operand),
        AtomicOp::Or => b.or(old, operand),
        AtomicOp::Xor => b.xor(old, operand),
        AtomicOp::FAdd => b.binary(BinaryOp::FAdd, old, operand),
        AtomicOp::FSub => b.binary(BinaryOp::FSub, old, operand),
        AtomicOp::Max => call(b, I::SMax),
        AtomicOp::Min => call(b, I::SMin),
        AtomicOp::UMax => call(b, I::UMax),
        AtomicOp::UMin => call(b, I::UMin),
        AtomicOp::USubSat => call(b, I::USubSat),
        AtomicOp::FMax => call(b, I::MaxNum),
        AtomicOp::FMin => call(b, I::MinNum),
        AtomicOp::FMaximum => call(b, I::Maximum),
        AtomicOp::FMinimum => call(b, I::Minimum),
        AtomicOp::FMaximumNum => call(b, I::MaximumNum),
        AtomicOp::FMinimumNum => call(b, I::MinimumNum),
        AtomicOp::Nand => {
            let both = b.and(old, operand);
            b.not(both)
        }
        AtomicOp::UIncWrap => {
            let (wraps, zero, next) =
                (b.compare(Uge, old, operand), b.zero(b.type_of(old)), b.add(old, 1));
            b.select(wraps, zero, next)
        }
        AtomicOp::UDecWrap => {
            let (is_zero, is_above) = (b.compare(Eq, old, 0), b.compare(Ugt, old, operand));
            let (wraps, next) = (b.or(is_zero, is_above), b.sub(old, 1));
            b.select(wraps, operand, next)
        }
        AtomicOp::USubCond => {
            let (fits, difference) = (b.compare(Uge, old, operand), b.sub(old, operand));
            b.select(fits, difference, old)
        }
    }
}
