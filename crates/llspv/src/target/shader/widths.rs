//! Finds which narrow integers a shader really needs.
//!
//! Integers of 8 and 16 bits are optional features of a Vulkan device. The optimiser makes such
//! values of its own accord, and they must not ask more of a device than the source does. So a
//! width stays only if a load, a store, a call of an intrinsic or a float has it. Otherwise type
//! legalisation widens its values to 32 bits.

use llspv_ir::{Module, Op};

/// Returns those of the widths 8 and 16 that the module needs, joined with `|`.
pub(super) fn needed_widths(module: &Module) -> u64 {
    let types = &module.types;
    let width =
        |ty| Some(types.bits(types.scalar(ty))).filter(|bits| matches!(bits, 8 | 16)).unwrap_or(0);
    let mut widths = 0;
    for body in module.functions.values().flat_map(|function| &function.body) {
        for (inst, data) in &body.insts {
            let is_fixed = match data.op {
                Op::Call { callee, .. } => module
                    .constants
                    .function(callee)
                    .is_some_and(|it| module.functions[it].body.is_none()),
                op => matches!(op, Op::Load { .. } | Op::Store { .. }),
            };
            let mut note = |ty| {
                widths |= if is_fixed || types.is_float(types.scalar(ty)) { width(ty) } else { 0 }
            };
            note(data.ty);
            body.for_each_operand(inst, |operand| note(body.type_of(&module.constants, operand)));
        }
    }
    widths
}
