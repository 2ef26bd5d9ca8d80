//! Promotes each integer of an illegal width below 64 bits to the next width that the target has,
//! and turns arithmetic on `i1` into logic.
//!
//! The bits above the original width may hold anything, as after LLVM's `ANY_EXTEND`. Sums,
//! products, parameters and `undef` therefore cost nothing. An operation that would see those bits
//! extends its operand first:
//!
//! ```text
//! %sum = add i24 %x, %y   =>   %sum = add i32 %x, %y
//! %r = lshr i24 %sum, 4        %clean = and i32 %sum, 16777215
//! %bit = add i1 %a, %b         %r = lshr i32 %clean, 4
//!                              %bit = xor i1 %a, %b
//! ```

use llspv_ir::{BinaryOp, Builder, CastOp, Op, Predicate, Result, Type, Value, Visit};

use super::facts::Facts;
use super::retype::{operand_types, push_with_operands};

pub(super) fn expand(b: &mut Builder, facts: &Facts, visit: Visit) -> Result<Option<Value>> {
    let operands = operand_types(b, visit);
    let result = visit.old[visit.inst].ty;
    let width = |ty| odd_width(b, facts, ty);
    let Some(bits) = operands.iter().chain([&result]).find_map(|&ty| width(ty)) else {
        return Ok(None);
    };
    Ok(match visit.op {
        Op::Binary { op, lhs, rhs, .. } if bits == 1 => Some(bool_binary(b, op, lhs, rhs)),
        Op::Binary { op, lhs, rhs, .. } => Some(binary(b, op, lhs, rhs, bits)),
        Op::Compare { predicate, lhs, rhs, .. } => width(operands[0]).and_then(|bits| {
            if bits == 1 {
                return bool_compare(b, predicate, lhs, rhs);
            }
            let [lhs, rhs] = [lhs, rhs].map(|side| extend(b, side, bits, predicate.is_signed()));
            Some(b.compare(predicate, lhs, rhs))
        }),
        Op::Cast { op, value, .. } => cast(b, facts, visit, op, value, operands[0]),
        Op::Gep { .. } => Some(push_with_operands(b, visit, visit.ty, |b, index, old| {
            let Some(bits) = odd_width(b, facts, old) else { return index };
            let index = extend(b, index, bits, true);
            let size_type = b.int_like(b.lane_bits(visit.ty), old);
            b.sext(index, size_type)
        })),
        Op::Switch { .. } | Op::Alloca { .. } => {
            Some(push_with_operands(b, visit, visit.ty, |b, value, old| {
                to_unsigned(b, facts, value, old)
            }))
        }
        Op::ExtractElement { vector, index } => {
            let index = to_unsigned(b, facts, index, operands[1]);
            Some(b.push(Op::ExtractElement { vector, index }, visit.ty))
        }
        Op::InsertElement { vector, element, index } => {
            let index = to_unsigned(b, facts, index, operands[2]);
            Some(b.push(Op::InsertElement { vector, element, index }, visit.ty))
        }
        _ => None,
    })
}

/// Returns the width of an integer, or of a vector's lanes, if it is not among the target's
/// `int_widths`. That includes `i1`.
fn odd_width(b: &Builder, facts: &Facts, ty: Type) -> Option<u64> {
    let bits = b.module.types.int_bits(b.module.types.scalar(ty))?;
    Some(bits.into()).filter(|&bits| !facts.is_legal_width(bits))
}

/// Fills all bits above the low `bits` with zeros, or with copies of the sign bit.
pub(super) fn extend(b: &mut Builder, value: Value, bits: u64, signed: bool) -> Value {
    let spare = b.lane_bits(b.type_of(value)) - bits;
    if signed {
        let raised = b.shl(value, spare);
        return b.ashr(raised, spare);
    }
    let fits = match b.definition(value) {
        Some(Op::Cast { op: CastOp::ZExt, value, .. }) => b.lane_bits(b.type_of(value)) <= bits,
        Some(Op::Binary { op: BinaryOp::And, rhs, .. }) => {
            b.constant_bits(rhs).is_some_and(|mask| u64::from(64 - mask.leading_zeros()) <= bits)
        }
        _ => false,
    };
    if fits { value } else { b.and(value, u64::MAX >> (64 - bits)) }
}

/// Zero-extends an operand whose type was `old`, for use as an index, a count or the value of a
/// `switch`. An `i1` becomes an `i32`.
fn to_unsigned(b: &mut Builder, facts: &Facts, value: Value, old: Type) -> Value {
    match odd_width(b, facts, old) {
        Some(1) => b.zext(value, Type::I32),
        Some(bits) => extend(b, value, bits, false),
        None => value,
    }
}

/// Computes `op` on promoted operands, extending those whose upper bits would affect the result.
fn binary(b: &mut Builder, op: BinaryOp, lhs: Value, rhs: Value, bits: u64) -> Value {
    use BinaryOp::{AShr, LShr, SDiv, SRem, Shl, UDiv, URem};
    let signs = match op {
        Shl => [None, Some(false)],
        AShr => [Some(true), Some(false)],
        LShr | UDiv | URem => [Some(false); 2],
        SDiv | SRem => [Some(true); 2],
        _ => [None; 2],
    };
    let [lhs, rhs] = [(lhs, signs[0]), (rhs, signs[1])]
        .map(|(side, signed)| signed.map_or(side, |signed| extend(b, side, bits, signed)));
    b.binary(op, lhs, rhs)
}

/// Computes `op` on `i1`. A division or a shift gives `lhs`, since the only defined divisor is
/// true, and the only defined shift is by zero.
fn bool_binary(b: &mut Builder, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
    match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor => b.xor(lhs, rhs),
        BinaryOp::Mul | BinaryOp::And => b.and(lhs, rhs),
        BinaryOp::Or => b.or(lhs, rhs),
        BinaryOp::URem | BinaryOp::SRem => b.zero(b.type_of(lhs)),
        _ => lhs,
    }
}

/// Computes an ordering of `i1` with logic, where true is 1 if unsigned and -1 if signed. Returns
/// `None` for `eq` and `ne`, which stay.
fn bool_compare(b: &mut Builder, predicate: Predicate, lhs: Value, rhs: Value) -> Option<Value> {
    use Predicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let (op, set, clear) = match predicate {
        Ugt | Slt => (BinaryOp::And, lhs, rhs),
        Ult | Sgt => (BinaryOp::And, rhs, lhs),
        Uge | Sle => (BinaryOp::Or, lhs, rhs),
        Ule | Sge => (BinaryOp::Or, rhs, lhs),
        _ => return None,
    };
    let clear = b.not(clear);
    Some(b.binary(op, set, clear))
}

fn cast(
    b: &mut Builder,
    facts: &Facts,
    visit: Visit,
    op: CastOp,
    value: Value,
    from: Type,
) -> Option<Value> {
    use CastOp::{FpToSi, FpToUi, IntToPtr, PtrToInt, SExt, SiToFp, Trunc};
    if matches!(op, FpToSi | FpToUi | PtrToInt) && b.lane_bits(visit.ty) == 1 {
        let number = b.int_like(32, visit.ty);
        let number = b.cast(op, value, number);
        return Some(b.trunc(number, visit.ty));
    }
    let value = match odd_width(b, facts, from) {
        Some(1) if op == IntToPtr => to_unsigned(b, facts, value, from),
        Some(bits @ 2..) if op != Trunc => extend(b, value, bits, matches!(op, SExt | SiToFp)),
        _ => value,
    };
    Some(b.cast(op, value, visit.ty))
}
