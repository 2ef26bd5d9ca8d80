//! Turns the addresses of blocks into numbers, and `indirectbr` into a `switch` over them.
//!
//! Zig compiles a `switch` with `continue` to such a jump, and C has it as a computed `goto`. The
//! jump lists its destinations, so a block's address only has to tell it from the others in its
//! function, and from null:
//!
//! ```text
//! blockaddress(@f, %second)                 inttoptr (i32 2 to ptr)
//!                                      =>
//! indirectbr ptr %p, [label %third,         %0 = ptrtoint ptr %p to i32
//!                     label %second]        switch i32 %0, label %third [ i32 2, label %second ]
//! ```

use llspv_ir::{Block, Body, CastOp, Constant, Edge, EntityRef, Inst, Module, Op, Type, Value};
use rustc_hash::FxHashSet;

fn number(module: &mut Module, block_index: u64) -> Value {
    module.constants.number(&module.types, Type::I32, block_index.wrapping_add(1)).into()
}

/// Returns the address, of type `ty`, of the block that has this index in its function.
pub(crate) fn block_address(module: &mut Module, ty: Type, block_index: u64) -> Constant {
    let number = number(module, block_index);
    module.constants.expr(ty, Op::cast(CastOp::IntToPtr, number), [])
}

/// Appends the cast for a jump to `address`, and returns the terminator that is to follow it. Its
/// cases have no values until [`number_cases`] is called.
pub(crate) fn indirect_branch(body: &mut Body, address: Value, destinations: &[Block]) -> Op {
    let value = body.push(Op::cast(CastOp::PtrToInt, address), Type::I32).into();
    let Some((&default, others)) = destinations.split_first() else { return Op::Unreachable };
    let cases = body.edge_list(others.iter().map(|&block| Edge { value, block }));
    Op::Switch { value, default, cases }
}

/// Gives each case of the terminator from [`indirect_branch`] the number of its block. A block that
/// is listed again keeps its edge, for the sake of its phis, under a number that no block has.
pub(crate) fn number_cases(module: &mut Module, body: &mut Body, terminator: Inst) {
    let Op::Switch { cases, .. } = body[terminator].op else { return };
    let mut seen = FxHashSet::default();
    for (place, case) in body.edges[cases.range()].iter_mut().enumerate() {
        let unused = i32::MAX as usize - 1 - place;
        let index = if seen.insert(case.block) { case.block.index() } else { unused };
        case.value = number(module, index as u64);
    }
}
