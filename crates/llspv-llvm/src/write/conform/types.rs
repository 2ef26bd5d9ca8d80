//! Checks where target types occur, and which types an address may step into.

use llspv_ir::{EntitySet, Module, Op, Result, Site, Type, TypeData, Value, print};

use crate::write::Release;
use crate::write::handles::{Handle, is_handle};
use crate::write::inventory::Inventory;
use crate::write::release::{Choice, refused};

/// Notes the releases that the module's target types need, and refuses those in memory that cannot
/// hold them.
pub(super) fn check_handles(module: &Module, choice: &mut Choice) -> Result<()> {
    // These are the types that an `alloca` cannot hold, and those that no memory can.
    let (mut not_local, mut unsized_types) = (EntitySet::new(), EntitySet::new());
    for ty in Inventory::of(module).types.items {
        let quoted = || format!("the type `{}`", print::ty(module, ty));
        let handle = Handle::of(module, ty);
        if let Some(handle) = handle {
            choice.prefer(Release::TARGET_TYPES);
            choice.require(handle.first, quoted)?;
        } else if is_handle(module, ty) {
            return Err(refused(quoted()));
        }
        let facts = handle.map_or([true; 2], |handle| [handle.can_be_local, handle.is_sized]);
        for (set, is_allowed) in [&mut not_local, &mut unsized_types].into_iter().zip(facts) {
            let holds_one = || module.types.parts(ty).any(|part| set.contains(part));
            if !is_allowed || (module.types.is_aggregate(ty) && holds_one()) {
                set.insert(ty);
            }
        }
    }
    if not_local.is_empty() { Ok(()) } else { check_memory(module, &not_local, &unsized_types) }
}

fn check_memory(
    module: &Module,
    not_local: &EntitySet<Type>,
    unsized_types: &EntitySet<Type>,
) -> Result<()> {
    let fault =
        |ty, site| Err(refused(format!("`{}` in this memory", print::ty(module, ty))).at(site));
    for (id, global) in &module.globals {
        if unsized_types.contains(global.value_type) {
            return fault(global.value_type, Site::Global(id));
        }
    }
    for (func, body) in module.bodies() {
        for (inst, instruction) in &body.insts {
            let (ty, forbidden) = match instruction.op {
                Op::Alloca { allocated, .. } => (allocated, not_local),
                Op::Load { .. } => (instruction.ty, unsized_types),
                Op::Store { value, .. } => (body.type_of(&module.constants, value), unsized_types),
                Op::Gep { source, .. } => (source, unsized_types),
                _ => continue,
            };
            if forbidden.contains(ty) {
                return fault(ty, Site::Inst(func, body.origin(inst).inst()));
            }
        }
    }
    Ok(())
}

/// Refuses a `getelementptr` that picks a lane which is not a whole number of bytes.
#[inline]
pub(in crate::write) fn check_steps(
    module: &Module,
    source: Type,
    indices: &[Value],
) -> Result<()> {
    let (types, mut ty) = (&module.types, source);
    for &index in indices.iter().skip(1) {
        ty = match types[ty] {
            TypeData::Vector { element, .. } if !types.bits(element).is_multiple_of(8) => {
                return Err(refused(format!(
                    "the address of a lane of `{}`",
                    print::ty(module, ty)
                )));
            }
            TypeData::Struct { ref fields, .. } => {
                let lanes = index.constant().and_then(|it| module.constants.leading_numbers(it));
                let field = module.constants.bits(index).or_else(|| lanes?.next());
                fields[field.unwrap_or(0) as usize]
            }
            TypeData::Array { element, .. } => element,
            _ => break,
        };
    }
    Ok(())
}
