//! Numbers the functions whose address is taken, and sends each indirect call to a dispatcher.
//!
//! Calls share a dispatcher if they could reach the same functions, so the code grows with the
//! number of calls plus that of functions, and not with their product.

use llspv_ir::{
    AttributeList, Builder, CallSiteData, CastOp, ConstantKind, Edge, Func, Function, Intrinsic,
    Module, Op, Result, Rewrite, Type, Value, Visit,
};
use rustc_hash::FxHashMap;

use super::vtables::{Slot, Vtables, slot_of};
use crate::substitute::Substitution;
use crate::thunks::{add_internal_function, define};
use crate::{Context, forget_survey};

/// The distance between the numbers of two functions. Code may assume that an address is aligned,
/// as C++ does when it marks a pointer to a virtual member by its lowest bit.
const SPACING: u64 = 16;

/// What the name of each dispatcher starts with.
const DISPATCHER: &[u8] = b"llspv.dispatch";

/// Replaces the addresses of the functions in `taken`, and the indirect calls in `callers`.
pub(super) fn replace_addresses(
    module: &mut Module,
    cx: &mut Context,
    vtables: Vtables,
    taken: &[Func],
    callers: &[Func],
) -> Result<()> {
    let mut substitution = Substitution::default();
    let mut dispatch = Dispatch { vtables, ..Dispatch::default() };
    for (&func, index) in taken.iter().zip(1..) {
        let address = module.function_address(func);
        let number = module.constants.number(&module.types, Type::I32, index * SPACING).into();
        let ty = module.constants[address].ty;
        let numbered = module.constants.expr(ty, Op::cast(CastOp::IntToPtr, number), []);
        substitution.constants.insert(address, numbered);
        let signature = module.functions[func].signature;
        let key = Some(signature).filter(|&it| !module.types.is_variadic(it));
        dispatch.targets.entry(key).or_default().push((func, number));
    }
    callers.iter().try_for_each(|&func| cx.rewriter.rewrite(module, func, &mut dispatch))?;
    for (dispatcher, call) in std::mem::take(&mut dispatch.dispatchers) {
        define(module, &mut cx.rewriter, dispatcher, |b, params| dispatch.switch(b, call, params))?;
    }
    // A constant aggregate in a marked body may come to hold an expression.
    forget_survey(module);
    substitution.apply(module)
}

pub(crate) fn is_dispatcher(module: &Module, func: Func) -> bool {
    module.function_name(func).starts_with(DISPATCHER)
}

pub(super) fn is_indirect_call(module: &Module, op: Op) -> bool {
    let Op::Call { callee, .. } = op else { return false };
    let kind = callee.constant().map(|callee| &module.constants[callee].kind);
    !matches!(kind, Some(ConstantKind::Function(_) | ConstantKind::InlineAsm(_)))
}

/// What decides the dispatcher of an indirect call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct IndirectCall {
    /// The types of the result and of the arguments that are really passed.
    signature: Type,
    /// The attributes of a call of a variadic function, which say what it passes `byval`.
    variadic: Option<AttributeList>,
    slot: Slot,
}

#[derive(Default)]
struct Dispatch {
    vtables: Vtables,
    /// The functions of each type whose address is taken, with their numbers. Variadic functions
    /// are all under `None`.
    targets: FxHashMap<Option<Type>, Vec<(Func, Value)>>,
    /// The dispatchers that have been declared and are still to be defined.
    dispatchers: Vec<(Func, IndirectCall)>,
    known: FxHashMap<IndirectCall, Func>,
}

impl Rewrite for Dispatch {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { callee, args, site, .. } = visit.op else { return Ok(None) };
        if !is_indirect_call(b.module, visit.op) {
            return Ok(None);
        }
        let mut args = b.body[args].to_vec();
        let mut params = Vec::from_iter(args.iter().map(|&arg| b.type_of(arg)));
        let CallSiteData { signature, attributes, .. } = b.module.attributes[site];
        let call = IndirectCall {
            signature: b.module.types.function(visit.ty, &params),
            variadic: b.module.types.is_variadic(signature).then_some(attributes),
            slot: slot_of(b, callee),
        };
        let dispatcher = *self.known.entry(call).or_insert_with(|| {
            params.insert(0, Type::I32);
            let signature = b.module.types.function(visit.ty, &params);
            let dispatcher = add_internal_function(b.module, DISPATCHER, signature);
            self.dispatchers.push((dispatcher, call));
            dispatcher
        });
        args.insert(0, b.cast(CastOp::PtrToInt, callee, Type::I32));
        Ok(Some(b.call(dispatcher, &args)))
    }
}

impl Dispatch {
    /// Builds the code of a dispatcher. Calling any other number is undefined, and traps if the
    /// module has no function that fits.
    fn switch(&self, b: &mut Builder, call: IndirectCall, params: &[Value]) -> Result<()> {
        let keys = [Some(Some(call.signature)), call.variadic.map(|_| None)].into_iter().flatten();
        let mut targets = Vec::from_iter(keys.flat_map(|key| self.targets.get(&key)).flatten());
        b.spend(targets.len() as u64)?;
        let (result, passed) = b.module.types.signature(call.signature).expect("it is one");
        targets.retain(|&&(func, _)| {
            let (own_result, own_params) = b.module.signature(func);
            own_result == result
                && passed.starts_with(own_params)
                && self.vtables.may_hold(call.slot, func)
        });
        let cases = Vec::from_iter(targets.iter().map(|it| Edge { value: it.1, block: b.label() }));
        let other = b.label();
        b.switch(params[0], other, &cases);
        for (&(func, _), case) in targets.into_iter().zip(&cases) {
            b.begin(case.block);
            b.reserve(params.len() as u64)?;
            let Function { signature, attributes, convention, .. } = b.module.functions[func];
            let attributes = call.variadic.unwrap_or(attributes);
            let site =
                b.module.attributes.call_site(CallSiteData { signature, attributes, convention });
            let (callee, args) = (
                b.module.function_address(func).into(),
                b.body.value_list(params[1..].iter().copied()),
            );
            let value = b.push(Op::Call { math: Default::default(), site, callee, args }, result);
            b.push(Op::Return { value: (result != Type::VOID).then_some(value) }, Type::VOID);
        }
        b.begin(other);
        if cases.is_empty() {
            b.call_intrinsic(Intrinsic::Trap, Type::VOID, &[]);
        }
        b.push(Op::Unreachable, Type::VOID);
        Ok(())
    }
}
