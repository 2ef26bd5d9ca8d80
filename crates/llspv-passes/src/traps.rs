//! Expands `llvm.trap` into returns, for targets that have no way to abort.
//!
//! A trap ends its work item: the function returns, and so does each of its callers. To tell them,
//! a function that may trap and has callers moves to an [inner function](crate::thunks) that
//! returns a flag before its result, or in place of `void`. Each call tests the flag, as for an
//! error code:
//!
//! ```text
//! define void @check(i1 %bad) {             define internal i1 @check.inner(i1 %bad) {
//!   br i1 %bad, label %fail, label %ok        br i1 %bad, label %fail, label %ok
//! fail:                                     fail:
//!   call void @llvm.trap()              =>    ret i1 true
//!   unreachable
//! ok:                                       ok:
//!   ret void                                  ret i1 false
//! }                                         }
//!
//! call void @check(i1 %bad)                   %trapped = call i1 @check.inner(i1 %bad)
//! ...                                         br i1 %trapped, label %stop, label %go_on
//!                                           stop:
//!                                             ret void
//!                                           go_on:
//!                                             ...
//! ```
//!
//! Only direct calls are followed. `@check` itself stays as a thunk for other callers, and after a
//! trap it just returns, with `poison` if it has a result.

use llspv_ir::{
    Builder, EntitySet, Func, Intrinsic, Module, Op, Result, Rewrite, SecondaryMap, Type, Value,
    Visit,
};

use crate::thunks::{copy_byval_arguments, split};
use crate::{Context, nothing};

/// Replaces each `llvm.trap` and `llvm.ubsantrap` by a return from all the functions that lead to
/// it.
pub fn expand_traps(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut pending: Vec<Func> =
        module.functions.keys().filter(|&func| is_trap(module, func)).collect();
    if pending.is_empty() {
        return Ok(());
    }
    let mut callers = SecondaryMap::<Func, Vec<Func>>::new();
    for (caller, function) in &module.functions {
        let callees = function.body.iter().flat_map(|body| module.callees(body));
        callees.for_each(|callee| callers[callee].push(caller));
    }
    let mut trapping = EntitySet::new();
    while let Some(func) = pending.pop() {
        pending.extend(callers[func].iter().filter(|&&caller| trapping.insert(caller)));
    }
    let mut inner = SecondaryMap::new();
    for func in trapping.iter().filter(|&func| !callers[func].is_empty()) {
        let (result, params) = module.signature(func);
        let params = params.to_vec();
        let flagged =
            if result == Type::VOID { Type::I1 } else { module.types.tuple(&[Type::I1, result]) };
        let signature = module.types.function(flagged, &params);
        inner[func] = Some(split(module, func, signature));
    }
    for outer in trapping.iter() {
        for func in [outer].into_iter().chain(inner[outer]) {
            let result = module.signature(func).0;
            cx.rewriter.rewrite(
                module,
                func,
                &mut Unwind { inner: &inner, result, returns_flag: func != outer },
            )?;
        }
    }
    Ok(())
}

fn is_trap(module: &Module, func: Func) -> bool {
    let name = module.function_name(func);
    name.ends_with(b"trap")
        && matches!(module.intrinsic(func), Some(Intrinsic::Trap | Intrinsic::UbsanTrap))
}

/// Makes one function return at each trap, and after each call that has trapped.
struct Unwind<'a> {
    /// The inner function of each function that may trap and has callers.
    inner: &'a SecondaryMap<Func, Option<Func>>,
    /// The result type of the function that is rewritten.
    result: Type,
    /// Whether that is an inner function, whose result is the flag or starts with it.
    returns_flag: bool,
}

impl Unwind<'_> {
    /// Adds a `ret` with the flag, if the function returns one, and with the original result
    /// `value`.
    fn leave(&self, b: &mut Builder, trapped: bool, value: Option<Value>) -> Value {
        let flag = b.number(Type::I1, trapped.into());
        let value = match (self.returns_flag, value) {
            (false, _) => (self.result != Type::VOID).then(|| b.poison(self.result)),
            (true, _) if self.result == Type::I1 => Some(flag),
            (true, Some(value)) => Some(b.compose(self.result, &[flag, value])),
            (true, None) => {
                let rest = b.poison(self.result);
                Some(b.insert(rest, flag, 0))
            }
        };
        b.push(Op::Return { value }, Type::VOID)
    }
}

impl Rewrite for Unwind<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (callee, args) = match visit.op {
            Op::Return { value } if self.returns_flag => {
                return Ok(Some(self.leave(b, false, value)));
            }
            Op::Call { callee, args, .. } => (b.module.constants.function(callee), args),
            _ => return Ok(None),
        };
        let Some(callee) = callee else { return Ok(None) };
        let [stop, go_on] = [b.label(), b.label()];
        let value = if let Some(inner) = self.inner[callee] {
            let mut args = b.body[args].to_vec();
            args.truncate(b.module.signature(inner).1.len());
            copy_byval_arguments(b, callee, &mut args);
            let outcome = b.call(inner, &args);
            let members = b.members(outcome);
            b.branch(members[0], stop, go_on);
            b.begin(stop);
            members[members.len() - 1]
        } else if is_trap(b.module, callee) {
            nothing(b)
        } else {
            return Ok(None);
        };
        self.leave(b, true, None);
        b.begin(go_on);
        Ok(Some(value))
    }
}
