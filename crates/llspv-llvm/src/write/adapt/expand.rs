//! Replaces by several instructions what the release cannot express in one, or in a constant.
//!
//! - A constant expression of a kind that any release has removed becomes an instruction.
//! - IR that had typed pointers can treat a handle as a pointer: cast it, compare it, or make it
//!   null. A target type has none of that, so its bits are passed through a variable.
//! - LLVM 23 has no intrinsics that convert `half` from and to its bits.

use llspv_ir::{
    Body, Builder, CastOp, Constant, ConstantKind, EntitySet, FloatKind, Func, Intrinsic, Module,
    Op, Result, Rewrite, Rewriter, Type, TypeData, Value, Visit,
};
use rustc_hash::FxHashMap;

use super::constants::last_with_expression;
use super::declarations::becomes_casts;
use crate::write::Release;
use crate::write::handles::{Handle, is_handle};
use crate::write::intrinsics::Declarations;

pub(super) fn expand(
    module: &mut Module,
    declarations: &Declarations,
    has_handles: bool,
    release: Release,
) -> Result<()> {
    let mut pass = Expander {
        unwritable: unwritable_constants(module, has_handles),
        conversions: declarations
            .iter()
            .filter(|&(_, declaration)| becomes_casts(declaration, release))
            .filter_map(|(func, declaration)| Some((func, declaration.intrinsic?)))
            .collect(),
        bundles: Vec::new(),
    };
    if !has_handles && pass.unwritable.is_empty() && pass.conversions.is_empty() {
        return Ok(());
    }
    let mut rewriter = Rewriter::default();
    for func in module.functions.keys() {
        if module.functions[func].body.as_ref().is_some_and(|body| pass.has_work(module, body)) {
            rewriter.rewrite(module, func, &mut pass)?;
        }
    }
    Ok(())
}

/// Whether an operation casts or compares a handle in a way that LLVM allows only for a pointer.
#[inline]
pub(in crate::write) fn treats_handle_as_pointer(
    module: &Module,
    op: &Op,
    ty: Type,
    type_of: impl Fn(Value) -> Option<Type>,
) -> bool {
    let has_handle = |value| type_of(value).is_some_and(|ty| is_handle(module, ty));
    match *op {
        Op::Cast { op: CastOp::BitCast, value, .. } => has_handle(value) != is_handle(module, ty),
        Op::Cast { value, .. } => has_handle(value) || is_handle(module, ty),
        Op::Compare { lhs, .. } => has_handle(lhs),
        _ => false,
    }
}

/// Returns the constants that code cannot use, with all those that hold one.
fn unwritable_constants(module: &Module, has_handles: bool) -> EntitySet<Constant> {
    let constants = &module.constants;
    let mut found = EntitySet::new();
    let visit = |constant: Constant| {
        let ty = constants[constant].ty;
        let mut is_unwritable = match &constants[constant].kind {
            ConstantKind::Zero => {
                Handle::of(module, ty).is_some_and(|it| !it.has_zero && it.can_be_local)
            }
            ConstantKind::Expr(expr) => {
                let type_of = |value: Value| Some(constants[value.constant()?].ty);
                last_with_expression(&expr.op) < Release::NEWEST.0
                    || treats_handle_as_pointer(module, &expr.op, ty, type_of)
            }
            _ => false,
        };
        constants.for_each_part(constant, |part| is_unwritable |= found.contains(part));
        if is_unwritable {
            found.insert(constant);
        }
    };
    if has_handles {
        constants.keys().for_each(visit)
    } else {
        constants.symbolic().for_each(visit)
    }
    found
}

struct Expander {
    unwritable: EntitySet<Constant>,
    /// The conversions of `half` that become casts.
    conversions: FxHashMap<Func, Intrinsic>,
    /// The bundles of the next call. They are held back, since code for the call's constants must
    /// not come between them and it.
    bundles: Vec<Op>,
}

impl Expander {
    fn has_work(&self, module: &Module, body: &Body) -> bool {
        let type_of = |value| Some(body.type_of(&module.constants, value));
        body.insts.iter().any(|(inst, data)| {
            let mut found = treats_handle_as_pointer(module, &data.op, data.ty, type_of)
                || self.conversion(module, &data.op).is_some();
            if !self.unwritable.is_empty() {
                body.for_each_operand(inst, |value| {
                    found |= value.constant().is_some_and(|it| self.unwritable.contains(it));
                });
            }
            found
        })
    }

    fn conversion(&self, module: &Module, op: &Op) -> Option<Intrinsic> {
        match *op {
            Op::Call { callee, .. } if !self.conversions.is_empty() => {
                self.conversions.get(&module.constants.function(callee)?).copied()
            }
            _ => None,
        }
    }

    /// Computes a constant whose unwritable parts are in `made`.
    fn compute(
        &self,
        b: &mut Builder,
        constant: Constant,
        made: &FxHashMap<Constant, Value>,
    ) -> Value {
        let data = b.module.constants[constant].clone();
        match data.kind {
            ConstantKind::Expr(expr) => {
                let new =
                    |value: Value| *value.constant().and_then(|it| made.get(&it)).unwrap_or(&value);
                let op = expr.op.copy_with(
                    (&expr.pool, &[]),
                    (&mut b.body.values, &mut b.body.edges),
                    new,
                );
                through_memory(b, op, data.ty).unwrap_or_else(|| b.push(op, data.ty))
            }
            ConstantKind::Aggregate(members) => {
                let Module { types, constants, .. } = &mut *b.module;
                let known = |&member: &Constant| match self.unwritable.contains(member) {
                    true => constants.poison(constants[member].ty),
                    false => member,
                };
                let known: Vec<Constant> = members.iter().map(known).collect();
                let start = constants.aggregate(types, data.ty, known).into();
                let computed =
                    members.iter().zip(0..).filter_map(|(it, index)| Some((*made.get(it)?, index)));
                computed.fold(start, |whole, (member, index)| b.insert(whole, member, index))
            }
            _ => {
                let zero = b.zero(Type::I8);
                from_bits(b, zero, data.ty)
            }
        }
    }
}

impl Rewrite for Expander {
    fn constant(&mut self, b: &mut Builder, root: Constant) -> Result<Value> {
        if !self.unwritable.contains(root) {
            return Ok(root.into());
        }
        // Chains of expressions can be of any length, so this keeps its own stack.
        let (mut made, mut stack) = (FxHashMap::default(), vec![(root, false)]);
        while let Some((constant, has_parts_made)) = stack.pop() {
            b.spend(1)?;
            if made.contains_key(&constant) || !self.unwritable.contains(constant) {
                continue;
            }
            if has_parts_made {
                made.insert(constant, self.compute(b, constant, &made));
            } else {
                stack.push((constant, true));
                b.module.constants.for_each_part(constant, |part| stack.push((part, false)));
            }
        }
        Ok(made[&root])
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        Ok(match (visit.op, self.conversion(b.module, &visit.op)) {
            (Op::Bundle { .. }, _) => {
                self.bundles.push(visit.op);
                Some(b.poison(Type::I1))
            }
            (Op::Call { args, .. }, Some(intrinsic)) => {
                self.bundles.clear();
                let value = b.body[args][0];
                Some(if intrinsic == Intrinsic::ConvertFromFp16 {
                    let half = b.bitcast(value, Type::HALF);
                    convert_float(b, half, visit.ty)
                } else {
                    let half = convert_float(b, value, Type::HALF);
                    b.bitcast(half, visit.ty)
                })
            }
            _ => {
                self.bundles.drain(..).for_each(|bundle| _ = b.push(bundle, Type::VOID));
                through_memory(b, visit.op, visit.ty)
            }
        })
    }
}

fn convert_float(b: &mut Builder, mut value: Value, ty: Type) -> Value {
    let is_bfloat = |ty| b.module.types[ty] == TypeData::Float(FloatKind::BFloat);
    if is_bfloat(ty) || is_bfloat(b.type_of(value)) {
        value = b.cast(CastOp::FpExt, value, Type::FLOAT);
    }
    let widens = b.lane_bits(b.type_of(value)) < b.lane_bits(ty);
    b.cast(if widens { CastOp::FpExt } else { CastOp::FpTrunc }, value, ty)
}

/// Computes an operation on the bits of its operands, if it treats a handle as a pointer.
fn through_memory(b: &mut Builder, op: Op, ty: Type) -> Option<Value> {
    match op {
        _ if !treats_handle_as_pointer(b.module, &op, ty, |value| Some(b.type_of(value))) => None,
        Op::Compare { predicate, lhs, rhs, .. } => {
            let (lhs, rhs) = (bits_of(b, lhs), bits_of(b, rhs));
            Some(b.compare(predicate, lhs, rhs))
        }
        Op::Cast { value, .. } => {
            let bits = bits_of(b, value);
            Some(from_bits(b, bits, ty))
        }
        _ => None,
    }
}

/// Returns a handle, a pointer or an integer as an integer.
fn bits_of(b: &mut Builder, value: Value) -> Value {
    let (from, integer) = (b.type_of(value), b.size_type(value));
    if is_handle(b.module, from) {
        reinterpret(b, value, integer)
    } else {
        b.cast(CastOp::PtrToInt, value, integer)
    }
}

fn from_bits(b: &mut Builder, bits: Value, ty: Type) -> Value {
    let integer = b.int_like(b.lane_bits(ty), Type::I1);
    let bits = b.zext(bits, integer);
    if is_handle(b.module, ty) {
        reinterpret(b, bits, ty)
    } else {
        b.cast(CastOp::IntToPtr, bits, ty)
    }
}

/// Stores a value and loads it as `ty`, which has the same size.
fn reinterpret(b: &mut Builder, value: Value, ty: Type) -> Value {
    let align = b.module.types.align(ty);
    let variable = b.aligned_alloca(b.type_of(value), Some(align));
    b.store(value, variable, align);
    b.load(ty, variable, align)
}
