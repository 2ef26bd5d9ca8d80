//! Checks that each attribute suits its position (the function, the result or a parameter) and the
//! type of the value there.

use super::require;
use super::types::{Class, Shapes, Want};
use crate::{AttributeData, AttributeFlags, AttributeList, Fault, PointeeRole, Result, Type};

const EXTENSIONS: AttributeFlags = AttributeFlags::SIGN_EXTEND.union(AttributeFlags::ZERO_EXTEND);
const MEMORY: AttributeFlags =
    AttributeFlags::READ_NONE.union(AttributeFlags::READ_ONLY).union(AttributeFlags::WRITE_ONLY);
const ON_RESULT: AttributeFlags = EXTENSIONS.union(AttributeFlags::NO_ALIAS);
const ON_PARAM: AttributeFlags = ON_RESULT.union(MEMORY).union(AttributeFlags::NO_CAPTURE);
const ON_FUNCTION: AttributeFlags = ON_PARAM.complement().union(MEMORY);

/// Checks the attributes of a function with these parameters, or of a call with these arguments.
pub(super) fn check(
    shapes: &Shapes,
    list: AttributeList,
    result: Type,
    params: impl ExactSizeIterator<Item = Type>,
) -> Result<()> {
    let attributes = &shapes.module.attributes;
    let of_params = attributes[list].get(AttributeList::FIRST_PARAM..).unwrap_or_default();
    require(of_params.len() <= params.len(), "there are attributes after the last parameter")?;
    let (of_function, of_result) = (attributes.of_function(list), attributes.of_result(list));
    check_position(of_function, ON_FUNCTION, "a function")?;
    check_position(of_result, ON_RESULT, "a result")?;
    require(
        of_function.pointee.is_none() && of_result.pointee.is_none(),
        "only a parameter can have an attribute with a type",
    )?;
    check_value(shapes, of_result, result)?;
    of_params.iter().zip(params).try_for_each(|(&set, ty)| {
        check_position(&attributes[set], ON_PARAM, "a parameter")?;
        check_value(shapes, &attributes[set], ty)
    })
}

fn check_position(set: &AttributeData, allowed: AttributeFlags, position: &str) -> Result<()> {
    if allowed.contains(set.flags) {
        return Ok(());
    }
    let keyword = (set.flags - allowed).keywords().next().unwrap_or_default();
    Err(Fault::invalid(format!("`{keyword}` does not apply to {position}")))
}

fn check_value(shapes: &Shapes, set: &AttributeData, ty: Type) -> Result<()> {
    const ADDRESS: &Want = &Want(Class::POINTERS.union(Class::HANDLE), "a pointer");
    require(!set.flags.contains(EXTENSIONS), "`signext` and `zeroext` exclude each other")?;
    if set.flags.intersects(EXTENSIONS) {
        shapes.want("a value with `signext` or `zeroext`", ty, Want::INTS)?;
    }
    if !EXTENSIONS.contains(set.flags) || set.align.is_some() || set.dereferenceable != 0 {
        shapes.want("a value with a pointer's attributes", ty, ADDRESS)?;
    }
    match set.pointee {
        None | Some((PointeeRole::ElementType, _)) => Ok(()),
        Some((role, pointee)) => {
            shapes.want(&format!("a parameter with `{}`", role.keyword()), ty, Want::POINTER)?;
            shapes.want(&format!("what `{}` points to", role.keyword()), pointee, Want::DATA)
        }
    }
}
