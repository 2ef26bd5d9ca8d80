//! `select` of structs and arrays, which SPIR-V has only from 1.4, and of handles, which it lacks.

use llspv_ir::{Builder, Op, Result, Step, Type, TypeData, Types, Value};

use super::facts::Facts;

/// Beyond this many members, or with nested ones, a branch is less code than a select for each.
const MOST_MEMBERS: u64 = 16;

pub(super) fn cannot_be_selected(types: &Types, ty: Type) -> bool {
    types.is_aggregate(ty) || matches!(types[ty], TypeData::Target(_))
}

pub(super) fn expand(b: &mut Builder, _: &Facts, step: Step) -> Result<Option<Value>> {
    let types = &b.module.types;
    let (Op::Select { condition, if_true, if_false, .. }, true) =
        (step.op, cannot_be_selected(types, step.ty))
    else {
        return Ok(None);
    };
    let is_small = types.member_count(step.ty).is_some_and(|count| count <= MOST_MEMBERS)
        && !types.parts(step.ty).any(|part| cannot_be_selected(types, part));
    if !is_small {
        // A select may have poison for its condition, but a branch may not.
        let condition = b.freeze(condition);
        return Ok(Some(b.value_when(condition, if_false, |_| if_true)));
    }
    let pairs = b.members(if_true).into_iter().zip(b.members(if_false));
    let members: Vec<_> = pairs.map(|(yes, no)| b.select(condition, yes, no)).collect();
    Ok(Some(b.compose(step.ty, &members)))
}
