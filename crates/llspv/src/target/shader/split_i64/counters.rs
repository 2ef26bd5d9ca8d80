//! Finds the 64-bit counters that never leave their lower word.
//!
//! A kernel's loops often count in `size_t` up to a size that has only 32 bits. Without this analysis,
//! each step would carry into an upper word, and each test and each address would depend on that.
//!
//! ```text
//! %i = phi i64 [ 0, %entry ], [ %next, %body ]
//! %more = icmp ult i64 %i, %size        ; %size is a zext from i32
//! br i1 %more, label %body, label %done
//! body:
//! %next = add i64 %i, 1                 ; at most %size, so its upper word is zero
//! ```

use llspv_ir::{
    BinaryOp, Block, Body, CastOp, Cfg, Dominators, Edge, EntitySet, Inst, Module, Op, Predicate,
    Type, Value,
};
use rustc_hash::FxHashMap;

/// Returns the instructions that add 1 to an `i64`, and whose results fit in a word.
pub(super) fn short_steps(module: &Module, body: &Body) -> EntitySet<Inst> {
    let mut found = EntitySet::new();
    // For each value that is tested against a short bound, the edge on which it is below that.
    let tests = FxHashMap::from_iter(body.blocks().filter_map(|it| test(module, body, it)));
    if tests.is_empty() {
        return found;
    }
    let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
    cfg.compute(body);
    dominators.compute(&cfg);
    for &block in cfg.reverse_postorder() {
        for (step, counter) in body.block_insts(block).filter_map(|it| step(module, body, it)) {
            let is_tested_before = tests.get(&counter).is_some_and(|&(from, to)| {
                cfg.predecessors(to) == [from] && dominators.dominates(to, block)
            });
            // The counter is then either a small constant or an earlier step that passed the test.
            let is_tested_after = tests.get(&step.into()).is_some_and(|&(from, to)| {
                let Some(phi) = counter.inst() else { return false };
                let Op::Phi { incoming, .. } = body[phi].op else { return false };
                let is_short = |edge: &Edge| match module.constants.bits(edge.value) {
                    Some(start) => start < u32::MAX.into(),
                    None => (edge.value, edge.block) == (step.into(), from),
                };
                body.block_of(phi) == to && body[incoming].iter().all(is_short)
            });
            if is_tested_before || is_tested_after {
                found.insert(step);
            }
        }
    }
    found
}

/// If a block branches on whether a value is below a short bound, returns the value with the edge that
/// is taken if it is.
fn test(module: &Module, body: &Body, block: Block) -> Option<(Value, (Block, Block))> {
    let Op::Branch { condition, if_true, if_false } = body[body.terminator(block)].op else {
        return None;
    };
    let (value, bound) = match body[condition.inst()?].op {
        Op::Compare { predicate: Predicate::Ult, lhs, rhs, .. } => (lhs, rhs),
        Op::Compare { predicate: Predicate::Ugt, lhs, rhs, .. } => (rhs, lhs),
        _ => return None,
    };
    let is_short = match bound.inst().map(|it| body[it].op) {
        Some(Op::Cast { op: CastOp::ZExt, .. }) => true,
        _ => module.constants.bits(bound).is_some_and(|bits| bits <= u32::MAX.into()),
    };
    let is_long = body.type_of(&module.constants, value) == Type::I64;
    (is_long && is_short && if_true != if_false).then_some((value, (block, if_true)))
}

/// If an instruction adds 1, returns it with its other operand.
fn step(module: &Module, body: &Body, inst: Inst) -> Option<(Inst, Value)> {
    let Op::Binary { op: BinaryOp::Add, lhs, rhs, .. } = body[inst].op else { return None };
    (module.constants.bits(rhs) == Some(1)).then_some((inst, lhs))
}
