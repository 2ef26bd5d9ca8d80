//! Which values of a function could reach a `freeze`.

use llspv_ir::{Body, EntitySet, Inst, Op};

/// Whatever goes into a `freeze`, into memory, into a call or to the caller. That leaves addresses,
/// conditions and loop counters, whose hints matter most.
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
        // A load does not pass on poison in its address: that is undefined already.
        if let Some(inst) = value.inst()
            && found.insert(inst)
            && !matches!(body[inst].op, Op::Load { .. })
        {
            body.for_each_operand(inst, |value| pending.push(value));
        }
    }
    found
}
