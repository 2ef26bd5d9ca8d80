//! Finds the types that a module only points to, and never computes with.
//!
//! A struct that the host shares often has a `double` or a generic pointer which the kernel does
//! not touch. Declaring that type would take a capability, and a device without it would refuse the
//! whole module. `i64` and a global pointer have the same size and alignment, so they can stand in:
//!
//! ```text
//! getelementptr { double, i32 }, ptr %p, i64 %i, i32 1    ; steps through { i64, i32 }
//! ```

use llspv_ir::{Body, CastOp, Constant, ConstantKind, Func, Module, Op, Type};
use llspv_passes::opaque::types_holding;
use llspv_spirv::Target;

use super::declared::parameter_pointees;
use crate::source::opencl::builtins::Builtins;
use crate::target::spirv::writer::is_linked;

/// Whether another type of the same size can replace `scalar` throughout. That is so if no value is
/// one or a vector of them, and if neither a builtin nor another module expects one in memory.
/// `is_yielded` says for each type, by its index, whether an instruction has a result of it.
pub(super) fn is_untouched(
    module: &mut Module,
    builtins: &Builtins,
    target: &Target,
    is_yielded: &[bool],
    scalar: Type,
) -> bool {
    let holders = types_holding(&module.types, |ty| ty == scalar);
    let mut exported = module.globals.values().filter(|global| !global.linkage.is_local());
    if is_computed_with(module, is_yielded, scalar)
        || exported.any(|it| holders.contains(it.value_type))
    {
        return false;
    }
    let mut functions = module.functions.keys();
    let is_expected_by = |func: Func| {
        let function = &module.functions[func];
        let (signature, count) = (function.signature, module.signature(func).1.len());
        let pointees = match builtins.get(func) {
            Some(builtin) => (0..count).map(|index| builtin.pointee(index)).collect(),
            None if is_linked(function, target) => parameter_pointees(module, func, true),
            None => return false,
        };
        // A pointee may be a vector that has only just been interned.
        let mut pointees = pointees.into_iter().flatten();
        holders.contains(signature) || pointees.any(|ty| holders.contains(module.types.scalar(ty)))
    };
    !functions.any(is_expected_by)
}

/// Whether an instruction or a constant expression yields or takes a `scalar`, or a vector of them.
/// Storing a constant does not count, since its bits serve as well for the stand-in.
fn is_computed_with(module: &Module, is_yielded: &[bool], scalar: Type) -> bool {
    let constants = &module.constants;
    let is_scalar = |ty| module.types.scalar(ty) == scalar;
    let is_literal = |constant: Constant| is_scalar(constants[constant].ty);
    let in_code = |body: &Body| {
        body.insts.iter().any(|(inst, data)| {
            let mut found = false;
            if !matches!(data.op, Op::Store { .. }) {
                body.for_each_operand(inst, |it| found |= it.constant().is_some_and(is_literal));
            }
            found
        })
    };
    let in_expression = |constant: Constant| {
        let mut found = false;
        if let ConstantKind::Expr(expr) = &constants[constant].kind {
            // The casts of null have been folded, but stay in the table.
            let is_cast = matches!(expr.op, Op::Cast { op: CastOp::AddrSpaceCast, .. });
            found = is_literal(constant);
            constants.for_each_part(constant, |part| {
                found |= is_literal(part) && !(is_cast && constants.is_zero(part));
            });
        }
        found
    };
    let is_taken =
        || module.bodies().any(|(_, body)| in_code(body)) || constants.keys().any(in_expression);
    module.types.keys().zip(is_yielded).any(|(ty, &is_yielded)| is_yielded && is_scalar(ty))
        || (constants.keys().any(is_literal) && is_taken())
}
