//! Keeps the useful part of the pointee types of typed pointers.
//!
//! The IR has only opaque pointers. What each parameter pointed to survives in
//! [`Function::pointee_hints`](llspv_ir::Function::pointee_hints), and supplies the type that old
//! releases leave out of attributes:
//!
//! ```text
//! define void @f({ i32 }* byval %s)  =>  define void @f(ptr byval({ i32 }) %s)
//! ```

use llspv_ir::{
    AttributeData, AttributeList, CallSiteData, Fault, Module, Op, PointeeRole, Result, Site, Type,
};
use rustc_hash::FxHashMap;

/// The type that readers give to a `byval` or `sret` that has none.
pub(crate) const UNTYPED: Type = Type::VOID;

/// Makes a function's hints from what each parameter points to. An entry is `None` for a handle or
/// anything else that is not a typed pointer, and a `TypedPointer` for a pointer to a typed
/// pointer. The result is empty if all are `None`.
pub(crate) fn pointee_hints(pointees: Vec<Option<Type>>) -> Box<[Option<Type>]> {
    if pointees.iter().any(Option::is_some) { pointees.into() } else { Box::default() }
}

/// Gives each [`UNTYPED`] attribute the type that its parameter points to.
pub(super) fn type_attributes(module: &mut Module) -> Result<()> {
    if !module.attributes.sets().any(is_untyped) {
        return Ok(());
    }
    let mut typed_sites = FxHashMap::default();
    for func in module.functions.keys() {
        let list = module.functions[func].attributes;
        let hints = module.functions[func].pointee_hints.clone();
        module.functions[func].attributes =
            typed(module, list, &hints).map_err(|fault| fault.at(Site::Function(func)))?;
        let mut body = module.functions[func].body.take();
        for instruction in body.iter_mut().flat_map(|body| body.insts.values_mut()) {
            let Op::Call { site, callee, .. } = &mut instruction.op else { continue };
            let callee = module.constants.function(*callee);
            if let Some(&known) = typed_sites.get(&(*site, callee)) {
                *site = known;
                continue;
            }
            let hints = callee.map(|callee| module.functions[callee].pointee_hints.clone());
            let old = module.attributes[*site];
            let attributes = typed(module, old.attributes, &hints.unwrap_or_default())
                .map_err(|fault| fault.at(Site::Function(func)))?;
            let new = module.attributes.call_site(CallSiteData { attributes, ..old });
            typed_sites.insert((*site, callee), new);
            *site = new;
        }
        module.functions[func].body = body;
    }
    Ok(())
}

fn is_untyped(data: &AttributeData) -> bool {
    data.pointee.is_some_and(|pointee| pointee.1 == UNTYPED)
}

/// Returns `list` with each [`UNTYPED`] attribute given the type in its parameter's hint.
fn typed(
    module: &mut Module,
    list: AttributeList,
    hints: &[Option<Type>],
) -> Result<AttributeList> {
    let Module { attributes, types, .. } = module;
    let mut sets = attributes[list].to_vec();
    for (index, set) in sets.iter_mut().skip(AttributeList::FIRST_PARAM).enumerate() {
        let Some((role, UNTYPED)) = attributes[*set].pointee else { continue };
        let pointee = match hints.get(index).copied().flatten() {
            Some(hint) => {
                Some((role, types.address_space(hint).map_or(hint, |s| types.pointer(s))))
            }
            // `sret` can be dropped, as it is only a promise. The others change what a call does.
            None if role == PointeeRole::StructRet => None,
            None => {
                let keyword = role.keyword();
                return Err(Fault::unsupported(format!("`{keyword}` without a type")));
            }
        };
        let data = AttributeData { pointee, ..attributes[*set].clone() };
        *set = attributes.set(data);
    }
    Ok(attributes.list(&sets))
}
