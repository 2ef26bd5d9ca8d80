//! Expands a bitcast from or to an illegal type into shifts that move bits from lane to lane.
//!
//! Later steps give such a type another width or shape, which a bitcast would not survive.
//!
//! ```text
//! %r = bitcast <2 x i12> %v to i24   =>   %v0 = extractelement <2 x i12> %v, i32 0
//!                                         %v1 = extractelement <2 x i12> %v, i32 1
//!                                         %low = zext i12 %v0 to i24
//!                                         %wide = zext i12 %v1 to i24
//!                                         %high = shl i24 %wide, 12
//!                                         %r = or i24 %low, %high
//! ```

use llspv_ir::{BinaryOp, Builder, CastOp, Op, Predicate, Result, Type, Value, Visit};

use super::facts::Facts;

pub(super) fn expand(b: &mut Builder, facts: &Facts, visit: Visit) -> Result<Option<Value>> {
    match visit.op {
        Op::Cast { op: CastOp::BitCast, value, .. } => {
            let is_legal = facts.is_legal_bitcast(&b.module.types, b.type_of(value), visit.ty);
            Ok((!is_legal).then(|| bitcast(b, value, visit.ty)))
        }
        Op::Compare { predicate: predicate @ (Predicate::Eq | Predicate::Ne), rhs, .. } => {
            Ok(reduce_mask(b, visit, predicate, rhs))
        }
        _ => Ok(None),
    }
}

fn bitcast(b: &mut Builder, value: Value, ty: Type) -> Value {
    let types = &b.module.types;
    let (from, to) = (types.scalar(b.type_of(value)), types.scalar(ty));
    let count = types.lanes(ty).unwrap_or(1);
    if b.type_of(value) == ty {
        return value;
    }
    let mut lanes = b.members(value);
    if from != to {
        let mut bits = BitStream::of(b, &lanes);
        lanes = (0..count).map(|_| bits.take(b, to)).collect();
    }
    b.compose(ty, &lanes)
}

/// Turns the comparison of a bitcast vector of `i1` with 0 or -1 into an `or` or an `and` of its
/// lanes. That is how LLVM's optimiser spells `any` and `all`. Returns `None` for other
/// comparisons.
fn reduce_mask(b: &mut Builder, visit: Visit, predicate: Predicate, rhs: Value) -> Option<Value> {
    let Op::Compare { lhs, .. } = visit.old[visit.inst].op else { return None };
    let Op::Cast { op: CastOp::BitCast, value: mask, .. } = visit.old[lhs.inst()?].op else {
        return None;
    };
    let mask = visit.mapped(mask.inst()?);
    let (op, holds_on) = match b.module.constants.signed_bits(&b.module.types, rhs)? {
        _ if b.module.types.scalar(b.type_of(mask)) != Type::I1 => return None,
        0 => (BinaryOp::Or, Predicate::Ne),
        -1 => (BinaryOp::And, Predicate::Eq),
        _ => return None,
    };
    let reduced = b.members(mask).into_iter().reduce(|all, lane| b.binary(op, all, lane))?;
    Some(if predicate == holds_on { reduced } else { b.not(reduced) })
}

/// The bits of a list of scalars, lowest first, which are read back as scalars of other widths.
///
/// Each result depends only on the scalars that it overlaps, so poison spreads no further than in a
/// bitcast.
pub(super) struct BitStream {
    /// The unread bits, as a stack of integers of up to 64 bits. The next to be read is last.
    pieces: Vec<Value>,
    /// How many bits of the next piece have been read.
    taken: u64,
}

impl BitStream {
    /// Joins the bits of `scalars`. One that is `undef` or poison gives zeros.
    pub fn of(b: &mut Builder, scalars: &[Value]) -> Self {
        let mut pieces = Vec::with_capacity(scalars.len());
        for &scalar in scalars.iter().rev() {
            let width = b.lane_bits(b.type_of(scalar));
            let ty = b.module.types.int(width as u32);
            let is_undefined =
                scalar.constant().is_some_and(|c| b.module.constants.is_undefined(c));
            let whole = if is_undefined { b.zero(ty) } else { b.bitcast(scalar, ty) };
            for start in (0..width.div_ceil(64)).rev().map(|limb| limb * 64) {
                let ty = b.module.types.int((width - start).min(64) as u32);
                let shifted = shift(b, BinaryOp::LShr, whole, start);
                pieces.push(b.trunc(shifted, ty));
            }
        }
        Self { pieces, taken: 0 }
    }

    /// Reads the next bits as an integer or a float of type `ty`. Bits past the end are zeros.
    pub fn take(&mut self, b: &mut Builder, ty: Type) -> Value {
        let width = b.lane_bits(ty);
        let integer = b.module.types.int(width as u32);
        let (mut whole, mut filled) = (b.zero(integer), 0);
        while filled < width
            && let Some(&piece) = self.pieces.last()
        {
            let (part, bits) = if width > 64 {
                let limb = b.module.types.int((width - filled).min(64) as u32);
                (self.take(b, limb), 64)
            } else {
                let left = b.lane_bits(b.type_of(piece)) - self.taken;
                let part = b.lshr(piece, self.taken);
                self.taken += width - filled;
                if left <= width - filled {
                    self.pieces.pop();
                    self.taken = 0;
                }
                (part, left)
            };
            let part = b.zext(part, integer);
            let part = shift(b, BinaryOp::Shl, part, filled);
            whole = if filled == 0 { part } else { b.or(whole, part) };
            filled += bits;
        }
        b.bitcast(whole, ty)
    }
}

/// Shifts by a constant, unless that is zero. The builder folds such a shift only up to 64 bits.
fn shift(b: &mut Builder, op: BinaryOp, value: Value, amount: u64) -> Value {
    if amount == 0 { value } else { b.binary(op, value, amount) }
}
