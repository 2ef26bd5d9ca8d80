//! The pass `refuse-builtins`, which makes an error of each builtin that is still used.
//!
//! NVIDIA's driver links no library of builtins, so a module that imported one would fail to load,
//! with a message that names neither the source line nor the reason.

use llspv_ir::{Constant, Func, Module, Result, SecondaryMap, Site};
use llspv_passes::Context;

use crate::source::opencl::builtins::device::{refusal, unsupported};
use crate::source::opencl::builtins::{self, Call};

/// Runs the pass. It also warns of each unknown name that looks like a builtin's.
pub(crate) fn refuse_builtins(module: &mut Module, cx: &mut Context) -> Result<()> {
    let builtins = builtins::find(module, &mut cx.warnings);
    if builtins.is_empty() {
        return Ok(());
    }
    // The builtin that each constant is the address of, or has among its parts.
    let mut named = SecondaryMap::<Constant, Option<Func>>::new();
    for constant in module.constants.symbolic() {
        let mut func = module.constants.function(constant).filter(|&it| builtins.get(it).is_some());
        module.constants.for_each_part(constant, |part| func = func.or(named[part]));
        named[constant] = func;
    }
    let no_address = |func| unsupported(module, func, "it can be called, but has no address");
    for (global, variable) in &module.globals {
        if let Some(func) = variable.initializer.and_then(|initializer| named[initializer]) {
            return Err(no_address(func).at(Site::Global(global)));
        }
    }
    for (user, body) in module.bodies() {
        for (inst, data) in &body.insts {
            let mut used = None;
            body.for_each_operand(inst, |it| {
                used = used.or(it.constant().and_then(|it| named[it]))
            });
            let Some(func) = used else { continue };
            let called = builtins.get(func).filter(|_| Call::callee(module, data.op) == Some(func));
            let fault = called
                .map_or_else(|| no_address(func), |it| refusal(module, func, it, cx.legality.name));
            return Err(fault.at(Site::Inst(user, body.origin(inst).inst())));
        }
    }
    Ok(())
}
