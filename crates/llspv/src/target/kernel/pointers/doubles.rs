//! Finds out whether a module only points to `double`, and never computes with it.
//!
//! A struct that the host shares often has a `double` which the kernel does not touch. Declaring
//! that type would take the capability `Float64`, and a device without it would refuse the whole
//! module. `i64` has the same size and alignment, so it can stand in:
//!
//! ```text
//! getelementptr { double, i32 }, ptr %p, i64 %i, i32 1    ; steps through { i64, i32 }
//! ```

use llspv_ir::{Body, Constant, ConstantKind, EntitySet, Module, Op, Type, Value};
use llspv_spirv::Target;

use super::declared::parameter_pointees;
use crate::source::opencl::builtins::Builtins;
use crate::target::spirv::writer::is_linked;

/// Whether `i64` can replace `double` throughout. That is so if no value is a `double` or a vector
/// of them, and if neither a builtin nor another module expects one in memory.
pub(super) fn are_only_pointed_to(
    module: &mut Module,
    builtins: &Builtins,
    target: &Target,
) -> bool {
    let (mut is_double, mut holds_double) = (EntitySet::<Type>::new(), EntitySet::<Type>::new());
    for ty in module.types.keys() {
        if module.types.scalar(ty) == Type::DOUBLE {
            is_double.insert(ty);
        }
        if is_double.contains(ty) || module.types.parts(ty).any(|part| holds_double.contains(part))
        {
            holds_double.insert(ty);
        }
    }
    let is_literal = |it: Constant| is_double.contains(module.constants[it].ty);
    let has_literals = module.constants.keys().any(is_literal);
    let computes = |body: &Body| {
        body.insts.iter().any(|(inst, data)| {
            let mut found = is_double.contains(data.ty);
            if has_literals && !matches!(data.op, Op::Store { .. }) {
                body.for_each_operand(inst, |it| {
                    found |= Value::constant(it).is_some_and(is_literal)
                });
            }
            found
        })
    };
    let is_computed = |it: Constant| {
        matches!(&module.constants[it].kind, ConstantKind::Expr(_)
        if is_literal(it) || has_literal_part(module, it, is_literal))
    };
    let mut shared =
        module.globals.values().filter(|it| !it.linkage.is_local()).map(|it| it.value_type);
    if module.bodies().any(|(_, body)| computes(body))
        || (has_literals && module.constants.keys().any(is_computed))
        || shared.any(|ty| holds_double.contains(ty))
    {
        return false;
    }
    !module.functions.keys().any(|func| {
        let function = &module.functions[func];
        let (signature, count) = (function.signature, module.signature(func).1.len());
        let pointees = match builtins.get(func) {
            Some(builtin) => (0..count).map(|index| builtin.pointee(index)).collect(),
            None if is_linked(function, target) => parameter_pointees(module, func, true),
            None => return false,
        };
        let is_new_vector = |ty| module.types.scalar(ty) == Type::DOUBLE;
        holds_double.contains(signature)
            || pointees
                .into_iter()
                .flatten()
                .any(|ty| is_new_vector(ty) || holds_double.contains(ty))
    })
}

fn has_literal_part(
    module: &Module,
    constant: Constant,
    is_literal: impl Fn(Constant) -> bool,
) -> bool {
    let mut found = false;
    module.constants.for_each_part(constant, |part| found |= is_literal(part));
    found
}
