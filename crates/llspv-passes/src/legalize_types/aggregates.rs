//! Removes each `select` of a struct, an array or a handle.
//!
//! SPIR-V, for one, can select an aggregate only from version 1.4, and never a handle. A small
//! aggregate is selected member by member:
//!
//! ```text
//! %r = select i1 %c, { i32 } %x, { i32 } %y   =>   %x0 = extractvalue { i32 } %x, 0
//!                                                  %y0 = extractvalue { i32 } %y, 0
//!                                                  %r0 = select i1 %c, i32 %x0, i32 %y0
//!                                                  %r = insertvalue { i32 } poison, i32 %r0, 0
//! ```
//!
//! A large aggregate, a handle, or an aggregate that holds a handle gets a branch and a phi.
//!
//! In the same step, [`Retype`](super::retype::Retype) turns each empty array into `{}`. It also
//! splits the phis of small aggregates, if the target has
//! [`AGGREGATE_PHIS`](crate::Workarounds::AGGREGATE_PHIS) among its workarounds.

use llspv_ir::{Builder, Op, Result, Type, TypeData, Types, Value, Visit};

use super::facts::Facts;

/// An aggregate with more members than this, counting every level, is kept whole.
const MOST_MEMBERS: u64 = 256;

/// Whether a type is a struct, an array or a handle.
pub(super) fn cannot_be_selected(types: &Types, ty: Type) -> bool {
    types.is_aggregate(ty) || matches!(types[ty], TypeData::Target(_))
}

/// Whether a type is an aggregate that may be taken apart into scalars and vectors: it has at most
/// [`MOST_MEMBERS`] members, and no handle.
#[inline]
pub(super) fn is_small_aggregate(types: &Types, ty: Type) -> bool {
    types.is_aggregate(ty) && remaining_budget(types, ty, MOST_MEMBERS).is_some()
}

/// Subtracts the members of a type, at every level, from `budget`. Returns `None` if there are too
/// many, or if one is a handle.
fn remaining_budget(types: &Types, ty: Type, budget: u64) -> Option<u64> {
    if !cannot_be_selected(types, ty) {
        return Some(budget);
    }
    let count = types.member_count(ty)?;
    let budget = budget.checked_sub(count)?;
    (0..count)
        .try_fold(budget, |budget, index| remaining_budget(types, types.member(ty, index)?, budget))
}

pub(super) fn expand(b: &mut Builder, _: &Facts, visit: Visit) -> Result<Option<Value>> {
    let (Op::Select { condition, if_true, if_false, .. }, true) =
        (visit.op, cannot_be_selected(&b.module.types, visit.ty))
    else {
        return Ok(None);
    };
    if !is_small_aggregate(&b.module.types, visit.ty) {
        // A select may have poison for its condition, but a branch may not.
        let condition = b.freeze(condition);
        return Ok(Some(b.value_when(condition, if_false, |_| if_true)));
    }
    let pairs = b.leaves(if_true).into_iter().zip(b.leaves(if_false));
    let leaves: Vec<_> = pairs.map(|(yes, no)| b.select(condition, yes, no)).collect();
    Ok(Some(b.compose_leaves(visit.ty, &mut leaves.into_iter())))
}
