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

/// The most functions from outside vtables that the dispatcher of a slot calls itself. If there are
/// more, the dispatchers of all slots leave them to another, and so do not each repeat them.
const MOST_REPEATED: usize = 16;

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
    let (mut dispatch, slots) = (Dispatch::default(), vtables.into_slots());
    for (&func, index) in taken.iter().zip(1..) {
        let address = module.function_address(func);
        let number = module.constants.number(&module.types, Type::I32, index * SPACING).into();
        let ty = module.constants[address].ty;
        let numbered = module.constants.expr(ty, Op::cast(CastOp::IntToPtr, number), []);
        substitution.constants.insert(address, numbered);
        let signature = module.functions[func].signature;
        let key = Some(signature).filter(|&it| !module.types.is_variadic(it));
        let mut join = |group| {
            dispatch.targets.entry((key, group)).or_default().push(Target { index, func, number })
        };
        join(Group::All);
        match slots.get(&func) {
            Some(slots) => slots.iter().for_each(|&slot| join(Group::Slot(slot))),
            None => join(Group::NotVirtual),
        }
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
    group: Group,
}

/// A part of the functions of one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    All,
    /// Those whose addresses are not only in vtables.
    NotVirtual,
    /// Those of the others that are in this slot. A call of them may also reach `NotVirtual`.
    Slot(i64),
}

/// A function whose address is taken.
#[derive(Clone, Copy)]
struct Target {
    index: u64,
    func: Func,
    number: Value,
}

#[derive(Default)]
struct Dispatch {
    /// The functions of each type and group. Variadic functions are all under `None`.
    targets: FxHashMap<(Option<Type>, Group), Vec<Target>>,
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
        let params = Vec::from_iter(args.iter().map(|&arg| b.type_of(arg)));
        let CallSiteData { signature, attributes, .. } = b.module.attributes[site];
        let call = IndirectCall {
            signature: b.module.types.function(visit.ty, &params),
            variadic: b.module.types.is_variadic(signature).then_some(attributes),
            group: Group::All,
        };
        let call = self.narrowed(call, slot_of(b, callee));
        let dispatcher = self.dispatcher(b.module, call);
        if let Some(rest) = self.left_to_another(call) {
            self.dispatcher(b.module, rest);
        }
        args.insert(0, b.cast(CastOp::PtrToInt, callee, Type::I32));
        Ok(Some(b.call(dispatcher, &args)))
    }
}

impl Dispatch {
    /// Returns the functions in `group` that are variadic like `call`, or have its type.
    fn members(&self, call: IndirectCall, group: Group) -> [&[Target]; 2] {
        let keys = [Some(Some(call.signature)), call.variadic.map(|_| None)];
        keys.map(|key| key.and_then(|key| self.targets.get(&(key, group))).map_or(&[][..], |it| it))
    }

    fn count(&self, call: IndirectCall, group: Group) -> usize {
        self.members(call, group).iter().map(|members| members.len()).sum()
    }

    /// Returns `call` with the group that it can reach if it loads its callee from `slot`. Slots
    /// that hold no function of its type are all alike.
    fn narrowed(&self, call: IndirectCall, slot: Slot) -> IndirectCall {
        let group = match slot.map(Group::Slot) {
            Some(slot) if self.count(call, slot) > 0 => slot,
            Some(_) if self.count(call, Group::NotVirtual) < self.count(call, Group::All) => {
                Group::NotVirtual
            }
            _ => Group::All,
        };
        IndirectCall { group, ..call }
    }

    /// Returns the call that the dispatcher of `call` makes for the functions that it has no case
    /// for, if there are any.
    fn left_to_another(&self, call: IndirectCall) -> Option<IndirectCall> {
        let is_left = matches!(call.group, Group::Slot(_))
            && self.count(call, Group::NotVirtual) > MOST_REPEATED;
        is_left.then_some(IndirectCall { group: Group::NotVirtual, ..call })
    }

    /// Returns the dispatcher of `call`, which is declared on first use.
    fn dispatcher(&mut self, module: &mut Module, call: IndirectCall) -> Func {
        *self.known.entry(call).or_insert_with(|| {
            let (result, passed) = module.types.signature(call.signature).expect("it is one");
            let params = [&[Type::I32], passed].concat();
            let signature = module.types.function(result, &params);
            let dispatcher = add_internal_function(module, DISPATCHER, signature);
            self.dispatchers.push((dispatcher, call));
            dispatcher
        })
    }

    /// Builds the code of a dispatcher. Calling any other number is undefined, and traps if the
    /// module has no function that fits.
    fn switch(&self, b: &mut Builder, call: IndirectCall, params: &[Value]) -> Result<()> {
        let (mut targets, rest) =
            (self.members(call, call.group).concat(), self.left_to_another(call));
        if matches!(call.group, Group::Slot(_)) && rest.is_none() {
            targets.extend(self.members(call, Group::NotVirtual).concat());
            targets.sort_by_key(|target| target.index);
        }
        b.spend(targets.len() as u64)?;
        let (result, passed) = b.module.types.signature(call.signature).expect("it is one");
        targets.retain(|target| {
            let (own_result, own_params) = b.module.signature(target.func);
            own_result == result && passed.starts_with(own_params)
        });
        let cases =
            Vec::from_iter(targets.iter().map(|it| Edge { value: it.number, block: b.label() }));
        let other = b.label();
        b.switch(params[0], other, &cases);
        for (Target { func, .. }, case) in targets.into_iter().zip(&cases) {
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
        if let Some(rest) = rest {
            let value = b.call(self.known[&rest], params);
            b.push(Op::Return { value: (result != Type::VOID).then_some(value) }, Type::VOID);
            return Ok(());
        }
        if cases.is_empty() {
            b.call_intrinsic(Intrinsic::Trap, Type::VOID, &[]);
        }
        b.push(Op::Unreachable, Type::VOID);
        Ok(())
    }
}
