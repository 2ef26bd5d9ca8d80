//! Marks the functions that legalisation has nothing to do in, so that its passes can skip them.
//!
//! Several passes would each read every instruction to look for work, and in most functions find
//! none. The survey asks all their questions in one walk, on several threads, and sets
//! [`Body::is_plain`] where every answer is no. It changes no IR. For a target that has `i32` but
//! not `i24`:
//!
//! ```text
//! %sum = add i32 %x, %y     ; a body with only such instructions is plain
//! %sum = add i24 %x, %y     ; a body with this one is not: its types must be legalised
//! ```
//!
//! A pass skips plain bodies by searching through [`Body::unless_plain`], which in debug builds searches
//! anyway and checks the mark. A rewrite builds a new body, which has no mark. Only a pass that
//! changes bodies in place has to call [`forget_survey`].

use llspv_ir::threads::share;
use llspv_ir::{
    Block, Body, ConstantData, ConstantKind, EntityRef, Func, Inst, Instruction, Module, Op, Type,
    Value, ValueKind,
};

use crate::expand::Expander;
use crate::legalize_types::Facts;
use crate::{Context, Legality, allocas};

/// Marks the bodies that need no legalisation of their variables, operations or types.
///
/// `needs_other_pass` says whether an instruction gives work to any other pass that relies on the mark, such
/// as those of [`is_beyond_opencl_c`](crate::is_beyond_opencl_c) or the target's own. It is not asked about
/// plain loads, stores, addresses, variables, arithmetic and branches on legal types.
pub fn survey(
    module: &mut Module,
    cx: &Context,
    needs_other_pass: impl Fn(&Module, &Body, &Instruction) -> bool + Sync,
) {
    // Odd widths count as illegal here, since type legalisation decides only later, from the whole
    // module, whether they may stay.
    let facts = Facts::of(module, Legality { odd_int_widths: false, ..cx.legality });
    let survey = Survey {
        module,
        expander: Expander::new(module, &cx.legality, cx.known),
        is_simple: module.types.keys().map(|ty| facts.is_simple(ty)).collect(),
        facts,
        needs_other_pass,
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
    needs_other_pass: F,
    facts: Facts,
    /// The answer of [`Facts::is_simple`] for each type, by its index.
    is_simple: Vec<bool>,
}

impl<F: Fn(&Module, &Body, &Instruction) -> bool> Survey<'_, F> {
    fn is_plain(&self, body: &Body) -> bool {
        let (module, end_of_entry) = (self.module, body.terminator(Block::ENTRY));
        let is_plain = |(inst, instruction): (Inst, &Instruction)| {
            !allocas::needs_legalizing(&module.constants, instruction, inst > end_of_entry)
                && (self.is_trivial(body, instruction) || !self.needs_a_pass(body, instruction))
        };
        body.insts.iter().all(is_plain)
    }

    /// Whether an instruction is of a common kind that needs no pass. This fast path covers most of
    /// unoptimised code, and only the rest goes to [`Self::needs_a_pass`].
    #[inline(always)]
    fn is_trivial(&self, body: &Body, &Instruction { ref op, ty }: &Instruction) -> bool {
        let is_simple = |ty: Type| self.is_simple[ty.index()];
        let is_result = |value: Value| value.inst().is_some();
        let is_simple_operand = |value: Value| match value.kind() {
            ValueKind::Inst(inst) => is_simple(body[inst].ty),
            ValueKind::Constant(constant) => {
                let ConstantData { ty, ref kind } = self.module.constants[constant];
                matches!(kind, ConstantKind::Bits(_)) && is_simple(ty)
            }
        };
        match *op {
            Op::Load { pointer, access } => {
                is_result(pointer) && !access.is_atomic() && is_simple(ty)
            }
            Op::Store { value, pointer, access } => {
                is_result(pointer) && !access.is_atomic() && is_simple_operand(value)
            }
            Op::Alloca { allocated, count, .. } => {
                is_simple(allocated) && body.type_of(&self.module.constants, count) == Type::I32
            }
            Op::Gep { source, base, indices, .. } => {
                let has_simple_indices = body[indices].iter().all(|&it| is_simple_operand(it));
                is_result(base) && is_simple(ty) && is_simple(source) && has_simple_indices
            }
            Op::Binary { lhs, rhs, .. } => is_simple_operand(lhs) && is_simple_operand(rhs),
            Op::Branch { condition, .. } => is_result(condition),
            Op::Jump { .. } => true,
            _ => false,
        }
    }

    /// Asks the passes whether any of them would change an instruction.
    fn needs_a_pass(&self, body: &Body, instruction: &Instruction) -> bool {
        self.expander.affects(self.module, body, instruction)
            || !self.facts.of_instruction(self.module, body, instruction).is_empty()
            || (self.needs_other_pass)(self.module, body, instruction)
    }
}
