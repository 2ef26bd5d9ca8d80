//! One look at each function for all the passes that would each have to read it.
//!
//! Most bodies need none of them, and are marked as plain. A rebuilt body loses the mark, so only a
//! pass that changes code in place has to take it off. Debug builds check the mark in each pass.

use llspv_ir::threads::share;
use llspv_ir::{Block, Body, EntityRef, Func, Inst, Instruction, Module, Op, Type, Value};

use crate::expand::Expander;
use crate::legalize_types::Facts;
use crate::{Context, Legality, allocas};

/// Marks the bodies that no later pass needs to read. `concerns_caller` says whether an instruction
/// gives work to a pass outside this crate that also relies on the mark.
pub fn survey(
    module: &mut Module,
    cx: &Context,
    concerns_caller: impl Fn(&Module, &Body, &Instruction) -> bool + Sync,
) {
    // Whether odd widths may stay is decided later, from the whole module.
    let facts = Facts::of(module, Legality { odd_int_widths: false, ..cx.legality });
    let survey = Survey {
        module,
        expander: Expander::new(module, &cx.legality, cx.known),
        is_simple: module.types.keys().map(|ty| facts.is_simple(ty)).collect(),
        facts,
        concerns_caller,
    };
    let plain = |bodies: &mut dyn Iterator<Item = (Func, &Body)>| {
        Vec::from_iter(bodies.filter(|it| survey.is_plain(it.1)).map(|it| it.0))
    };
    for func in share(cx.threads, module.bodies(), plain).concat() {
        module.functions[func].body.iter_mut().for_each(|body| body.is_plain = true);
    }
}

/// Takes the marks off, as a pass must before it changes bodies in place.
pub fn forget_survey(module: &mut Module) {
    let bodies = module.functions.values_mut().flat_map(|function| &mut function.body);
    bodies.for_each(|body| body.is_plain = false);
}

struct Survey<'a, F> {
    module: &'a Module,
    expander: Expander<'a>,
    concerns_caller: F,
    facts: Facts,
    /// By type.
    is_simple: Vec<bool>,
}

impl<F: Fn(&Module, &Body, &Instruction) -> bool> Survey<'_, F> {
    fn is_plain(&self, body: &Body) -> bool {
        let (module, end_of_entry) = (self.module, body.terminator(Block::ENTRY));
        let is_plain = |(inst, instruction): (Inst, &Instruction)| {
            !allocas::is_odd_variable(&module.constants, instruction, inst > end_of_entry)
                && (self.is_trivial(body, instruction) || !self.is_suspect(body, instruction))
        };
        body.insts.iter().all(is_plain) && self.facts.of_values(module, body).is_empty()
    }

    /// Spares most of unoptimised code the question to each pass.
    #[inline(always)]
    fn is_trivial(&self, body: &Body, &Instruction { ref op, ty }: &Instruction) -> bool {
        let is_simple = |ty: Type| self.is_simple[ty.index()];
        let is_result = |value: Value| value.inst().is_some();
        match *op {
            Op::Load { pointer, access } => {
                is_result(pointer) && !access.is_atomic() && is_simple(ty)
            }
            Op::Store { value, pointer, access } => {
                let is_simple = value.inst().is_some_and(|value| is_simple(body[value].ty));
                is_result(pointer) && !access.is_atomic() && is_simple
            }
            Op::Alloca { allocated, count, .. } => {
                is_simple(allocated) && body.type_of(&self.module.constants, count) == Type::I32
            }
            Op::Binary { lhs, rhs, .. } => is_result(lhs) && is_result(rhs) && is_simple(ty),
            Op::Branch { condition, .. } => is_result(condition),
            Op::Jump { .. } => true,
            _ => false,
        }
    }

    fn is_suspect(&self, body: &Body, instruction: &Instruction) -> bool {
        self.expander.affects(self.module, body, instruction)
            || !self.facts.of_operation(self.module, body, instruction).is_empty()
            || (self.concerns_caller)(self.module, body, instruction)
    }
}
