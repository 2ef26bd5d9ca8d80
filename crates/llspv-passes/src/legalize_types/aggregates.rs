//! `select` of structs and arrays, which SPIR-V has only from 1.4, and of handles, which it lacks.
//! Phis of structs and arrays are split too: they crash the vectoriser of Intel's CPU runtime.

use llspv_ir::{Builder, Op, Result, Type, TypeData, Types, Value, Visit};

use super::facts::Facts;

/// An aggregate with more members than this, counting every level, is kept whole.
const MOST_MEMBERS: u64 = 256;

pub(super) fn cannot_be_selected(types: &Types, ty: Type) -> bool {
    types.is_aggregate(ty) || matches!(types[ty], TypeData::Target(_))
}

/// Whether a value is better taken apart into scalars and vectors.
#[inline]
pub(super) fn is_small_aggregate(types: &Types, ty: Type) -> bool {
    types.is_aggregate(ty) && room_after(types, ty, MOST_MEMBERS).is_some()
}

/// What is left of `room` once the members of a type are counted off. A handle never fits.
fn room_after(types: &Types, ty: Type, room: u64) -> Option<u64> {
    if !cannot_be_selected(types, ty) {
        return Some(room);
    }
    let count = types.member_count(ty)?;
    let room = room.checked_sub(count)?;
    (0..count).try_fold(room, |room, index| room_after(types, types.member(ty, index)?, room))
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
