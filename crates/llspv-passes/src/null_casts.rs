//! Replaces each cast of a null pointer by the null pointer of the new address space.
//!
//! From release 22, clang writes every null pointer of OpenCL C as a cast of the generic one:
//!
//! ```text
//! icmp eq ptr addrspace(3) %p, addrspacecast (ptr addrspace(4) null to ptr addrspace(3))
//!     =>
//! icmp eq ptr addrspace(3) %p, null
//! ```
//!
//! The languages agree that the two are the same. Kept as a cast, it would need generic pointers,
//! and Mesa would make it the address 0, at which it also puts the first local variable.

use llspv_ir::{CastOp, Constant, ConstantKind, Module, Op, Result, Value};

use crate::Context;
use crate::substitute::Substitution;

/// Folds the casts of null and of undefined pointers, in constants and in instructions.
pub fn fold_null_casts(module: &mut Module, _: &mut Context) -> Result<()> {
    let mut substitution = Substitution::default();
    for constant in module.constants.keys() {
        if let ConstantKind::Expr(expr) = &module.constants[constant].kind
            && let Some(source) = cast_source(expr.op)
        {
            let source = substitution.constants.get(&source).copied().unwrap_or(source);
            let folded = fold(module, source, module.constants[constant].ty);
            substitution.constants.extend(folded.map(|null| (constant, null)));
        }
    }
    if !substitution.constants.is_empty() {
        // A body that the survey has marked has no constant expression.
        substitution.apply_where(module, |body| !body.is_plain)?;
    }
    for func in module.functions.keys() {
        let Some(mut body) = module.functions[func].body.take_if(|it| !it.is_plain) else {
            continue;
        };
        for data in body.insts.values_mut() {
            if let Some(null) = cast_source(data.op).and_then(|it| fold(module, it, data.ty)) {
                data.op = Op::cast(CastOp::BitCast, null.into());
            }
        }
        module.functions[func].body = Some(body);
    }
    Ok(())
}

/// Returns the operand of an `addrspacecast`, if that is a constant.
#[inline]
pub(crate) fn cast_source(op: Op) -> Option<Constant> {
    match op {
        Op::Cast { op: CastOp::AddrSpaceCast, value, .. } => Value::constant(value),
        _ => None,
    }
}

fn fold(module: &mut Module, source: Constant, ty: llspv_ir::Type) -> Option<Constant> {
    let kind = &module.constants[source].kind;
    let folds = matches!(kind, ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison);
    let kind = folds.then(|| kind.clone())?;
    Some(module.constants.intern(ty, kind))
}
