//! Finds the values of a function that could reach a `freeze`.
//!
//! SPIR-V has no `freeze`, so the emitter passes its operand on unchanged. That is right only if
//! the operand is never poison, so the values found here are written without the hints whose breach
//! makes poison, such as `nsw` and `inbounds`.

use llspv_ir::{Body, EntitySet, Inst, Op};

/// Returns the instructions whose results flow into a `freeze`, into memory, into a call or to the
/// caller. That leaves out most addresses, conditions and loop counters, whose hints matter most.
#[cold]
pub(super) fn may_be_frozen(body: &Body) -> EntitySet<Inst> {
    let (mut found, mut pending) = (EntitySet::new(), Vec::new());
    for (inst, data) in body.insts.iter() {
        match data.op {
            Op::Store { value, .. } | Op::AtomicRmw { value, .. } => pending.push(value),
            Op::Freeze { .. } | Op::CmpXchg { .. } | Op::Call { .. } | Op::Return { .. } => {
                body.for_each_operand(inst, |value| pending.push(value));
            }
            _ => {}
        }
    }
    while let Some(value) = pending.pop() {
        // A load does not pass on poison from its address: such a load is undefined behaviour.
        if let Some(inst) = value.inst()
            && found.insert(inst)
            && !matches!(body[inst].op, Op::Load { .. })
        {
            body.for_each_operand(inst, |value| pending.push(value));
        }
    }
    found
}
