//! Every atomic operation becomes one that SPIR-V has, on a 32-bit or a 64-bit integer.

use llspv_ir::Predicate::{Eq, Ne, Uge, Ugt};
use llspv_ir::{
    Access, Align, AtomicOp, BinaryOp, Body, Builder, CastOp, Fault, Flags, Intrinsic as I, Module,
    Op, Ordering, Result, Type, Value, print,
};

use super::addresses::is_on_stack;
use super::intrinsics::apply;
use crate::{Legality, is_bfloat};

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
    // SPIR-V can load, store and exchange floats too, but not every driver can.
    !matches!(ty, Type::I32 | Type::I64) || is_private(module, type_of(pointer), legality)
}

/// OpenCL leaves atomic instructions on private memory undefined. HLSL casts any pointer to that space.
fn is_private(module: &Module, pointer: Type, legality: &Legality) -> bool {
    !legality.private_pointers_may_be_shared
        && module.types.address_space(pointer) == Some(legality.spaces.private)
}

fn is_shared(b: &Builder, pointer: Value, legality: &Legality) -> bool {
    !is_private(b.module, b.type_of(pointer), legality) && !is_on_stack(b, pointer)
}

fn has_instruction(op: AtomicOp) -> bool {
    use AtomicOp::{Add, And, Max, Min, Or, Sub, UMax, UMin, Xchg, Xor};
    matches!(op, Xchg | Add | Sub | And | Or | Xor | Max | Min | UMax | UMin)
}

pub(super) fn expand(b: &mut Builder, op: Op, ty: Type, legality: &Legality) -> Result<Value> {
    Ok(match op {
        Op::Load { pointer, access } => {
            let cell = Cell::new(b, pointer, ty, access, legality)?;
            let word = b.load(cell.word_type, cell.pointer, cell.access);
            cell.value_in(b, word)
        }
        Op::Store { value, pointer, access } => {
            let cell = Cell::new(b, pointer, b.type_of(value), access, legality)?;
            if cell.shift.is_some() {
                return Ok(cell.update(b, legality, AtomicOp::Xchg, value));
            }
            let word = cell.placed(b, value);
            b.store(word, cell.pointer, cell.access)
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
                return Ok(b.push(Op::AtomicRmw { op, pointer, value, access }, ty));
            }
            Cell::new(b, pointer, ty, access, legality)?.update(b, legality, op, value)
        }
        Op::CmpXchg { pointer, expected, new, access, failure, .. } => {
            let cell = Cell::new(b, pointer, b.type_of(new), access, legality)?;
            let [word, swapped] = cell.swap_if_equal(b, expected, new, failure);
            let pair = [cell.value_in(b, word), swapped];
            b.compose(ty, &pair)
        }
        _ => b.push(op, ty),
    })
}

fn unsupported(b: &Builder, legality: &Legality, ty: Type, detail: &str) -> Fault {
    let (target, ty) = (legality.name, print::ty(b.module, ty));
    Fault::unsupported(format!("{target} has no atomic operation on `{ty}`{detail}"))
}

/// A value in memory, seen through the word that contains it.
struct Cell {
    ty: Type,
    /// The integer type that is as wide as the value.
    int: Type,
    word_type: Type,
    pointer: Value,
    access: Access,
    /// Where in the word the value lies, in bits, unless it fills it.
    shift: Option<Value>,
}

impl Cell {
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
        // No other thread sees private memory, and a word might reach beyond it.
        if !is_shared(b, pointer, legality) {
            return Ok(Self {
                access: Access { volatile: access.volatile, ..Access::plain(access.align) },
                ..whole
            });
        }
        if access.align.bytes() < bits / 8 {
            return Err(unsupported(b, legality, ty, " with less than its natural alignment"));
        }
        Ok(if bits < 32 { whole.widened(b) } else { whole })
    }

    fn widened(self, b: &mut Builder) -> Self {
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

    fn value_in(&self, b: &mut Builder, word: Value) -> Value {
        let low = self.shift.map_or(word, |shift| b.lshr(word, shift));
        let bits = b.trunc(low, self.int);
        if !b.module.types.holds_pointer(self.ty) {
            return b.bitcast(bits, self.ty);
        }
        let addresses = b.int_like(b.lane_bits(self.ty), self.ty);
        let addresses = b.bitcast(bits, addresses);
        b.cast(CastOp::IntToPtr, addresses, self.ty)
    }

    /// A word that holds `value` in its place, and zeros around it.
    fn placed(&self, b: &mut Builder, mut value: Value) -> Value {
        if b.module.types.holds_pointer(b.type_of(value)) {
            let addresses = b.int_like(b.lane_bits(self.ty), self.ty);
            value = b.cast(CastOp::PtrToInt, value, addresses);
        }
        let bits = b.bitcast(value, self.int);
        let word = b.zext(bits, self.word_type);
        self.shift.map_or(word, |shift| b.shl(word, shift))
    }

    /// The bits of a word that are not the value's.
    fn surroundings(&self, b: &mut Builder, word: Value) -> Value {
        let ones = b.signed(self.int, -1);
        let own = self.placed(b, ones);
        let others = b.not(own);
        b.and(word, others)
    }

    /// The word as it may be now, with no promise of order.
    fn guess(&self, b: &mut Builder) -> Value {
        let ordering = self.access.ordering.min(Ordering::Monotonic);
        b.load(self.word_type, self.pointer, Access { ordering, ..self.access })
    }

    /// A strong compare-exchange of the whole word: what it held, and whether that was expected.
    fn swap_words(
        &self,
        b: &mut Builder,
        expected: Value,
        new: Value,
        failure: Ordering,
    ) -> [Value; 2] {
        let Self { pointer, mut access, .. } = *self;
        if !access.is_atomic() {
            let held = self.guess(b);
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

    fn swap_if_equal(
        &self,
        b: &mut Builder,
        expected: Value,
        new: Value,
        failure: Ordering,
    ) -> [Value; 2] {
        let [expected, new] = [expected, new].map(|value| self.placed(b, value));
        if self.shift.is_none() {
            return self.swap_words(b, expected, new, failure);
        }
        let guess = self.guess(b);
        let (around, mut outcome) = (self.surroundings(b, guess), [guess; 2]);
        // Only a change around the value is a reason to try again.
        b.do_while([around], |b, [around]| {
            let [expected, new] = [expected, new].map(|word| b.or(around, word));
            outcome = self.swap_words(b, expected, new, failure);
            let now_around = self.surroundings(b, outcome[0]);
            ([now_around], b.compare(Ne, now_around, around))
        });
        outcome
    }

    /// An `atomicrmw`, which gives the old value.
    fn update(&self, b: &mut Builder, legality: &Legality, op: AtomicOp, operand: Value) -> Value {
        let Self { pointer, access, .. } = *self;
        let leaves_surroundings = matches!(op, AtomicOp::Or | AtomicOp::Xor);
        let fills_word = self.shift.is_none() && op == AtomicOp::Xchg;
        if access.is_atomic() && (leaves_surroundings || fills_word) {
            let value = self.placed(b, operand);
            let word = b.push(Op::AtomicRmw { op, pointer, value, access }, self.word_type);
            return self.value_in(b, word);
        }
        let guess = self.guess(b);
        let [word] = b.do_while([guess], |b, [word]| {
            let old = self.value_in(b, word);
            let new = updated(b, legality, op, old, operand);
            let (new, around) = (self.placed(b, new), self.surroundings(b, word));
            let new = b.or(around, new);
            let [held, swapped] = self.swap_words(b, word, new, Ordering::Monotonic);
            ([held], b.not(swapped))
        });
        self.value_in(b, word)
    }
}

fn updated(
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
