//! Turns the constant expressions that code uses into instructions.
//!
//! Later passes and the target then see each operation in one form only.
//!
//! ```text
//! store i64 ptrtoint (ptr @g to i64), ptr %p   =>   %address = ptrtoint ptr @g to i64
//!                                                   store i64 %address, ptr %p
//! ```
//!
//! A constant aggregate that holds an expression or the address of a variable is likewise built
//! member by member. A constant that mentions a function stays as it is, and so do the initializers
//! of global variables.

use llspv_ir::{Block, Body, Builder, Constant, ConstantKind, EntitySet, Module, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Knows which of a module's constants must become instructions, and makes those instructions.
pub(super) struct ConstantExpressions {
    /// The constants that must become instructions.
    to_compute: EntitySet<Constant>,
    /// Whether `to_compute` has a member. Asking the set each time would take time linear in its
    /// size.
    has_any: bool,
    /// The block in which each constant was last computed, and the result. A part that several
    /// constants share is thus computed once in a block.
    values: FxHashMap<Constant, (Block, Value)>,
}

impl ConstantExpressions {
    pub fn new(module: &Module) -> Self {
        let constants = &module.constants;
        let (mut to_compute, mut names_function) = (EntitySet::new(), EntitySet::new());
        for constant in constants.symbolic() {
            let (mut function, mut address) = (false, false);
            constants.for_each_part(constant, |part| {
                function |= names_function.contains(part);
                address |= to_compute.contains(part)
                    || matches!(constants[part].kind, ConstantKind::Global(_));
            });
            // Constants that mention a function stay as they are, because the builtins that take a
            // block look for its function inside them.
            let _ = match constants[constant].kind {
                ConstantKind::Function(_) => names_function.insert(constant),
                ConstantKind::Expr(_) if !function => to_compute.insert(constant),
                _ if function => names_function.insert(constant),
                _ => address && to_compute.insert(constant),
            };
        }
        Self { has_any: !to_compute.is_empty(), to_compute, values: FxHashMap::default() }
    }

    /// Whether an operand of `op` is a constant that must be computed.
    #[inline(always)]
    pub fn occur_in(&self, body: &Body, op: &Op) -> bool {
        let mut found = false;
        if self.has_any {
            op.for_each_operand(&body.values, &body.edges, |value| {
                found |=
                    value.constant().is_some_and(|constant| self.to_compute.contains(constant));
            });
        }
        found
    }

    /// Forgets the computed values. This must be called before each function.
    pub fn forget_values(&mut self) {
        self.values = FxHashMap::default();
    }

    /// Returns the value to use for `constant` in the current block, adding instructions if need
    /// be. It uses a work list, since expressions may nest too deeply for recursion.
    pub fn compute(&mut self, b: &mut Builder, constant: Constant) -> Value {
        if !self.to_compute.contains(constant) {
            return constant.into();
        }
        let mut pending: SmallVec<[Constant; 8]> = smallvec![constant];
        while let Some(next) = pending.pop() {
            if self.value(b, next).is_some() {
                continue;
            }
            let mut missing = SmallVec::<[Constant; 4]>::new();
            b.module.constants.for_each_part(next, |part| {
                missing.extend(self.value(b, part).is_none().then_some(part));
            });
            if missing.is_empty() {
                self.compute_from_parts(b, next);
            } else {
                pending.push(next);
                pending.extend(missing.into_iter().rev());
            }
        }
        self.computed_value(b, constant)
    }

    /// Returns the value to use for `constant` in the current block, or `None` if that has yet to
    /// be computed.
    fn value(&self, b: &Builder, constant: Constant) -> Option<Value> {
        if !self.to_compute.contains(constant) {
            return Some(constant.into());
        }
        self.values.get(&constant).filter(|last| last.0 == b.current()).map(|last| last.1)
    }

    fn computed_value(&self, b: &Builder, constant: Constant) -> Value {
        self.value(b, constant).expect("it has been computed")
    }

    /// Adds the instructions for a constant whose parts have all been computed.
    fn compute_from_parts(&mut self, b: &mut Builder, constant: Constant) {
        let data = b.module.constants[constant].clone();
        let value = match data.kind {
            ConstantKind::Expr(mut expr) => {
                expr.op.map_operands(&mut expr.pool, &mut [], |operand| {
                    operand.constant().map_or(operand, |part| self.computed_value(b, part))
                });
                let op =
                    expr.op.copy_lists((&expr.pool, &[]), (&mut b.body.values, &mut b.body.edges));
                b.push(op, data.ty)
            }
            ConstantKind::Aggregate(members) => {
                members.iter().zip(0..).fold(b.poison(data.ty), |whole, (&member, index)| {
                    let member = self.computed_value(b, member);
                    b.insert(whole, member, index)
                })
            }
            _ => constant.into(),
        };
        self.values.insert(constant, (b.current(), value));
    }
}
