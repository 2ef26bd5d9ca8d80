//! Removes the instructions whose results nothing needs (dead-code elimination).
//!
//! It is mark and sweep: whatever has an effect is live, and so are the operands of what is live.
//! The rewriter already drops unused arithmetic, but this also removes loads, variables, calls
//! without effects, and cycles of phis. Branches always stay.
//!
//! ```text
//! %slot = alloca i32
//! %x = load i32, ptr %slot          =>     ret void
//! %y = add i32 %x, 1
//! ret void
//! ```

use llspv_ir::{Body, ConstantKind, EntityRef, Func, Inst, Module, Op, Type, Value};

/// Removes the dead code of one function. `is_pure` says which functions may be left uncalled when
/// their result is not used.
pub fn dce(module: &mut Module, func: Func, is_pure: &dyn Fn(Func) -> bool) {
    let Some(old) = &module.functions[func].body else { return };
    let has_effect = |&inst: &Inst| match old[inst].op {
        Op::Load { access, .. } => access.volatile || access.is_atomic(),
        Op::Call { callee, .. } if only_computes(module, callee, old[inst].ty) => false,
        Op::Call { callee, .. } => !module.constants.function(callee).is_some_and(is_pure),
        Op::Phi { .. } | Op::Alloca { .. } => false,
        op => !op.only_computes(),
    };
    let mut pending: Vec<Inst> = old.insts.keys().filter(has_effect).collect();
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
        let mut old = module.functions[func].body.take().expect("it has just been seen");
        llspv_ir::debug::describe_by_members(module, &mut old, &live);
        module.functions[func].body = Some(Body::retain(&old, &[], live));
    }
}

/// Whether a callee is inline assembly that has a result and does nothing else: it has no side
/// effects, no clobbers and no operands in memory.
fn only_computes(module: &Module, callee: Value, result: Type) -> bool {
    let kind = callee.constant().map(|callee| &module.constants[callee].kind);
    let Some(ConstantKind::InlineAsm(asm)) = kind else { return false };
    let has_hidden_operand = module.symbols[asm.constraints].iter().any(|it| b"~*".contains(it));
    !asm.side_effects && !has_hidden_operand && result != Type::VOID
}
