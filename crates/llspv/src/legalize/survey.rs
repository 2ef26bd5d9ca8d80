//! One look at each function for all the passes that would each have to read it.
//!
//! Most bodies need none of them, and are marked as plain. A rebuilt body loses the mark, so only a
//! pass that changes code in place has to take it off. Debug builds check the mark in each pass.

use llspv_ir::threads::share;
use llspv_ir::{Block, Body, EntityRef, Func, Inst, Instruction, Module, Op, Type, Value};

use super::operations::Operations;
use super::types::Facts;
use super::{Native, shapes};
use crate::handles;

pub(super) fn mark_plain_bodies(module: &mut Module, native: Native, threads: usize) {
    let facts = Facts::of(module);
    let survey = Survey {
        module,
        operations: Operations::new(module, native),
        is_simple: module.types.handles().map(|ty| facts.is_simple(ty)).collect(),
        facts,
    };
    let plain = |bodies: &mut dyn Iterator<Item = (Func, &Body)>| {
        Vec::from_iter(bodies.filter(|it| survey.is_plain(it.1)).map(|it| it.0))
    };
    for func in share(threads, module.bodies(), plain).concat() {
        module.functions[func].body.iter_mut().for_each(|body| body.is_plain = true);
    }
}

pub(super) fn unmark_bodies(module: &mut Module) {
    let bodies = module.functions.values_mut().flat_map(|function| &mut function.body);
    bodies.for_each(|body| body.is_plain = false);
}

struct Survey<'a> {
    module: &'a Module,
    operations: Operations,
    facts: Facts,
    /// By type.
    is_simple: Vec<bool>,
}

impl Survey<'_> {
    fn is_plain(&self, body: &Body) -> bool {
        let (module, end_of_entry) = (self.module, body.terminator(Block::ENTRY));
        let is_plain = |(inst, instruction): (Inst, &Instruction)| {
            !shapes::is_odd_variable(&module.constants, instruction, inst > end_of_entry)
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
        self.operations.affects(self.module, body, instruction)
            || !self.facts.of_operation(self.module, body, instruction).is_empty()
            || handles::is_on_handle(self.module, body, instruction)
    }
}
