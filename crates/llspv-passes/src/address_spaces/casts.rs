//! Converts values and constants from one address space to another.
//!
//! The analysis sees to it that a real address only ever needs a cast to or from the generic space.
//! Other pairs of spaces meet where the value is null, or is not an address of the new space at
//! all. Such a value keeps its bits, and null stays null.

use llspv_ir::{
    Builder, CastOp, Constant, ConstantKind, Module, Op, Predicate, Result, Type, Value,
};

use crate::AddressSpaces;
use crate::substitute::cast_address;

/// Whether the target has an instruction that casts between two types of pointers.
fn has_cast(module: &Module, spaces: AddressSpaces, from: Type, to: Type) -> bool {
    let pair = [from, to].map(|ty| module.types.scalar_address_space(ty));
    pair.contains(&Some(spaces.generic)) && !pair.contains(&Some(spaces.constant))
}

/// Returns the integer type that has the size and the shape of a type of pointers.
fn address_type(module: &mut Module, ty: Type) -> Type {
    let bits = module.types.bits(module.types.scalar(ty));
    let scalar = module.types.int(bits as u32);
    module.types.shaped_like(scalar, ty)
}

/// Converts a constant pointer, or a vector of them, to the type `to`.
pub(super) fn convert_constant(
    module: &mut Module,
    spaces: AddressSpaces,
    constant: Constant,
    to: Type,
) -> Constant {
    let from = module.constants[constant].ty;
    match module.constants[constant].kind {
        _ if from == to => constant,
        ref kind @ (ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison) => {
            module.constants.intern(to, kind.clone())
        }
        _ if has_cast(module, spaces, from, to) => cast_address(module, constant, to),
        _ => {
            let address = address_type(module, from);
            let bits =
                module.constants.expr(address, Op::cast(CastOp::PtrToInt, constant.into()), []);
            module.constants.expr(to, Op::cast(CastOp::IntToPtr, bits.into()), [])
        }
    }
}

/// Converts a pointer, or a vector of them, to the type `to`.
pub(super) fn convert(b: &mut Builder, spaces: AddressSpaces, value: Value, to: Type) -> Value {
    let from = b.type_of(value);
    if let Some(constant) = value.constant() {
        return convert_constant(b.module, spaces, constant, to).into();
    }
    if from == to || has_cast(b.module, spaces, from, to) {
        return b.cast(CastOp::AddrSpaceCast, value, to);
    }
    let address = address_type(b.module, from);
    let bits = b.cast(CastOp::PtrToInt, value, address);
    let (same_bits, old_null, null) =
        (b.cast(CastOp::IntToPtr, bits, to), b.zero(from), b.zero(to));
    let is_null = b.compare(Predicate::Eq, value, old_null);
    b.select(is_null, null, same_bits)
}

/// Converts each pointer in a value, at any depth, to its place in the type `to`. `check` is first
/// shown each pointer that changes, with its new type.
pub(super) fn convert_members(
    b: &mut Builder,
    spaces: AddressSpaces,
    value: Value,
    to: Type,
    check: &mut dyn FnMut(&Builder, Value, Type) -> Result<()>,
) -> Result<Value> {
    if b.type_of(value) == to {
        return Ok(value);
    }
    if !b.module.types.is_aggregate(to) {
        check(b, value, to)?;
        return Ok(convert(b, spaces, value, to));
    }
    b.reserve(b.module.types.member_count(to).unwrap_or(0))?;
    let mut members = b.members(value);
    for (member, index) in members.iter_mut().zip(0..) {
        let to = b.module.types.member(to, index).expect("it has as many");
        *member = convert_members(b, spaces, *member, to, check)?;
    }
    Ok(b.compose(to, &members))
}
