//! Turns each float that is wider than 64 bits into an integer with the same bits.
//!
//! No device computes with C's `long double`, but a struct that is shared with the host may have
//! one, and code that only moves it needs nothing but its bits:
//!
//! ```text
//! %r = select i1 %c, fp128 %x, fp128 %y   =>   %r = select i1 %c, i128 %x, i128 %y
//! ```
//!
//! Arithmetic, comparisons and conversions are errors.

use llspv_ir::{Builder, CastOp, Op, Result, Value, Visit};

use super::facts::{Facts, Needs};
use super::retype::operand_types;

pub(super) fn expand(b: &mut Builder, facts: &Facts, visit: Visit) -> Result<Option<Value>> {
    let mut types = operand_types(b, visit).into_iter().chain([visit.old[visit.inst].ty]);
    let Some(long) = types.find(|&ty| facts.of_value(ty).contains(Needs::LONG_FLOATS)) else {
        return Ok(None);
    };
    match visit.op {
        Op::Cast { op: CastOp::BitCast, value, .. } => Ok(Some(b.bitcast(value, visit.ty))),
        Op::Select { condition, if_true, if_false, .. } => {
            Ok(Some(b.select(condition, if_true, if_false)))
        }
        Op::Binary { .. } | Op::FNeg { .. } | Op::Compare { .. } | Op::Cast { .. } => {
            Err(facts.missing_type(b.module, long))
        }
        Op::AtomicRmw { .. } => Err(facts.missing_atomic(llspv_ir::print::ty(b.module, long))),
        _ => Ok(None),
    }
}
