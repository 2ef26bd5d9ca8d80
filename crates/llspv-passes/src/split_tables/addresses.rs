//! Makes each `getelementptr` over a long struct count in bytes, so that it does not name a type
//! which the target cannot declare.
//!
//! ```text
//! ; %long has 20,000 fields of i32.
//! %p = getelementptr %long, ptr %table, i64 %i, i32 19999
//!     =>
//! %q = getelementptr [80000 x i8], ptr %table, i64 %i
//! %p = getelementptr [79996 x i8], ptr %q, i32 1
//! ```

use llspv_ir::{
    Builder, ConstantKind, EntitySet, Flags, List, Module, Op, Result, Rewrite, Type, TypeData,
    Value, Visit,
};

use crate::Context;
use crate::substitute::Substitution;

/// Replaces the instructions and the constant expressions whose source type is one of `types`.
pub(super) fn count_in_bytes(
    module: &mut Module,
    cx: &mut Context,
    types: &EntitySet<Type>,
) -> Result<()> {
    let mut pass = InBytes(types);
    let (mut substitution, mut has_any) = (Substitution::default(), false);
    for constant in module.constants.keys() {
        let ConstantKind::Expr(expr) = &module.constants[constant].kind else { continue };
        let Some((source, base, indices)) = pass.affected(expr.op) else { continue };
        let (ty, indices) = (module.constants[constant].ty, expr.pool[indices.range()].to_vec());
        let base = base.constant().expect("the operands of an expression are constants");
        let mut address = substitution.constant(module, base)?;
        for (source, index) in steps(module, source, &indices) {
            let mut pool = Vec::new();
            let (flags, indices) = (Flags::empty(), List::push(&mut pool, [index]));
            let op = Op::Gep { flags, source, base: address.into(), indices };
            address = module.constants.expr(ty, op, pool);
        }
        substitution.constants.insert(constant, address);
        has_any = true;
    }
    if has_any {
        substitution.apply(module)?;
    }
    for func in module.functions.keys() {
        let mut insts = module.functions[func].body.iter().flat_map(|body| body.insts.values());
        if insts.any(|inst| pass.affected(inst.op).is_some()) {
            cx.rewriter.rewrite(module, func, &mut pass)?;
        }
    }
    Ok(())
}

/// Returns an array of bytes and an index for each index of a `getelementptr` that adds anything.
fn steps(module: &mut Module, source: Type, indices: &[Value]) -> Vec<(Type, Value)> {
    let Module { types, constants, .. } = module;
    let (mut steps, mut reached) = (Vec::new(), None);
    for &index in indices {
        let (member, bytes, times) = match reached {
            None => (source, types.size(source), index),
            Some(ty) => {
                let is_struct = matches!(types[ty], TypeData::Struct { .. });
                let field = if is_struct { constants.bits(index).unwrap_or(0) } else { 1 };
                let (member, offset) = types.member_and_offset(ty, field).expect("it is verified");
                let one = constants.number(types, Type::I32, 1).into();
                (member, offset, if is_struct { one } else { index })
            }
        };
        if bytes > 0 && !constants.is_zero_value(times) {
            steps.push((types.array(Type::I8, bytes), times));
        }
        reached = Some(member);
    }
    steps
}

struct InBytes<'a>(&'a EntitySet<Type>);

impl InBytes<'_> {
    /// Returns the source type, the base and the indices of an operation that must be replaced.
    fn affected(&self, op: Op) -> Option<(Type, Value, List<Value>)> {
        let Op::Gep { source, base, indices, .. } = op else { return None };
        self.0.contains(source).then_some((source, base, indices))
    }
}

impl Rewrite for InBytes<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Some((source, base, indices)) = self.affected(visit.op) else { return Ok(None) };
        let steps = steps(b.module, source, &b.body[indices]);
        let step = |address, (ty, index)| b.gep(Flags::empty(), ty, address, &[index]);
        Ok(Some(steps.into_iter().fold(base, step)))
    }
}
