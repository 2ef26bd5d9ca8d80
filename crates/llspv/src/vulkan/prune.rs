//! Removes the code whose results nothing uses, phis, loads and handles among it. What is left
//! decides which resources a shader declares.

use llspv_ir::{Body, EntityRef, Func, Inst, Module, Op};

use super::intrinsics::{Intrinsics, Lowering};

pub(super) fn prune(module: &mut Module, intrinsics: &Intrinsics, func: Func) {
    let Some(old) = &module.functions[func].body else { return };
    let mut pending: Vec<Inst> =
        old.insts.keys().filter(|&inst| has_effect(module, intrinsics, old[inst].op)).collect();
    let mut live = vec![false; old.insts.len()];
    pending.iter().for_each(|inst| live[inst.index()] = true);
    while let Some(inst) = pending.pop() {
        old.for_each_operand(inst, |operand| {
            pending.extend(
                operand.inst().filter(|used| !std::mem::replace(&mut live[used.index()], true)),
            );
        });
    }
    if live.contains(&false) {
        module.functions[func].body = Some(Body::retain(old, &[], live));
    }
}

fn has_effect(module: &Module, intrinsics: &Intrinsics, op: Op) -> bool {
    use Lowering::{Base, Bind, BindCounter, Component, Element, Input, NonUniform, ReadTexel};
    match op {
        Op::Load { access, .. } => access.volatile || access.is_atomic(),
        Op::Call { callee, .. } => !intrinsics.called(module, callee).is_some_and(|spv| {
            matches!(
                spv.lowering(),
                Bind | BindCounter
                    | Element
                    | Base
                    | NonUniform
                    | ReadTexel
                    | Component(_)
                    | Input(_)
            )
        }),
        Op::Phi { .. } | Op::Alloca { .. } => false,
        _ => !op.only_computes(),
    }
}
