//! Constant expressions in code become instructions, and so do aggregates that hold an address.

use llspv_ir::{Block, Body, Builder, Constant, ConstantKind, EntitySet, Module, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub(super) struct Expressions {
    computed: EntitySet<Constant>,
    /// Asked once, since asking the set takes time in its size.
    are_any: bool,
    /// Where each constant was last computed, so that shared parts are computed once in a block.
    values: FxHashMap<Constant, (Block, Value)>,
}

impl Expressions {
    pub fn new(module: &Module) -> Self {
        let constants = &module.constants;
        let (mut computed, mut names_function) = (EntitySet::new(), EntitySet::new());
        for constant in constants.keys() {
            let (mut function, mut address) = (false, false);
            constants.for_each_part(constant, |part| {
                function |= names_function.contains(part);
                address |= computed.contains(part)
                    || matches!(constants[part].kind, ConstantKind::Global(_));
            });
            // Builtins look for a block's function inside constants, so those stay as they are.
            let _ = match constants[constant].kind {
                ConstantKind::Function(_) => names_function.insert(constant),
                ConstantKind::Expr(_) if !function => computed.insert(constant),
                _ if function => names_function.insert(constant),
                _ => address && computed.insert(constant),
            };
        }
        Self { are_any: !computed.is_empty(), computed, values: FxHashMap::default() }
    }

    #[inline(always)]
    pub fn occur_in(&self, body: &Body, op: &Op) -> bool {
        let mut found = false;
        if self.are_any {
            op.for_each_operand(&body.values, &body.edges, |value| {
                found |= value.constant().is_some_and(|constant| self.computed.contains(constant));
            });
        }
        found
    }

    pub fn forget_values(&mut self) {
        self.values = FxHashMap::default();
    }

    pub fn compute(&mut self, b: &mut Builder, constant: Constant) -> Value {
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
        self.known(b, constant)
    }

    /// What stands for a constant here, unless it has yet to be computed.
    fn value(&self, b: &Builder, constant: Constant) -> Option<Value> {
        if !self.computed.contains(constant) {
            return Some(constant.into());
        }
        self.values.get(&constant).filter(|known| known.0 == b.current()).map(|known| known.1)
    }

    fn known(&self, b: &Builder, constant: Constant) -> Value {
        self.value(b, constant).expect("it has been computed")
    }

    fn compute_from_parts(&mut self, b: &mut Builder, constant: Constant) {
        let data = b.module.constants[constant].clone();
        let value = match data.kind {
            ConstantKind::Expr(mut expr) => {
                expr.op.map_operands(&mut expr.pool, &mut [], |operand| {
                    operand.constant().map_or(operand, |part| self.known(b, part))
                });
                let op =
                    expr.op.copy_lists((&expr.pool, &[]), (&mut b.body.values, &mut b.body.edges));
                b.push(op, data.ty)
            }
            ConstantKind::Aggregate(members) => {
                members.iter().zip(0..).fold(b.poison(data.ty), |whole, (&member, index)| {
                    let member = self.known(b, member);
                    b.insert(whole, member, index)
                })
            }
            _ => constant.into(),
        };
        self.values.insert(constant, (b.current(), value));
    }
}
