//! Makes calls through pointers work, with or without the target's help.
//!
//! A target that has function pointers needs only [`adapters`]. For any other, the module is taken
//! to be closed: it holds every function that a pointer can lead to. The address of each such
//! function then becomes a small number, and a call through a pointer goes to a *dispatcher*, which
//! switches over the functions of its type. This is defunctionalisation (Reynolds, 1972):
//!
//! ```text
//! %f = select i1 %c, ptr @twice, ptr @negate
//! %r = call i32 %f(i32 %x)
//!
//! =>
//!
//! %f = select i1 %c, ptr inttoptr (i32 16 to ptr), ptr inttoptr (i32 32 to ptr)
//! %number = ptrtoint ptr %f to i32
//! %r = call i32 @llspv.dispatch(i32 %number, i32 %x)    ; calls @twice for 16, and @negate for 32
//! ```
//!
//! A function that a dispatcher could call but never does still has to link, and may close a cycle
//! of calls. So for C++, [`vtables`] narrows each virtual call to the functions in its slot.

mod adapters;
mod vtables;

use llspv_ir::{
    AttributeList, Body, Builder, CallSiteData, CastOp, ConstantKind, Edge, Fault, Func, Function,
    Instruction, Intrinsic, Linkage, Module, Op, Result, Rewrite, Site, Type, Value, Visit,
};
use rustc_hash::FxHashMap;

use self::vtables::{Slot, Vtables, slot_of};
use crate::Context;
use crate::references::References;
use crate::substitute::Substitution;
use crate::thunks::{add_internal_function, define};

/// The distance between the numbers of two functions. Code may assume that an address is aligned, as
/// C++ does when it marks a pointer to a virtual member by its lowest bit.
const SPACING: u64 = 16;

/// What the name of each dispatcher starts with.
const DISPATCHER: &[u8] = b"llspv.dispatch";

/// Leaves only the addresses and the indirect calls that the target can write.
pub fn lower_function_pointers(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !has_function_pointers(module) {
        return Ok(());
    }
    let references = References::of(module, &cx.legality);
    let mut taken = Vec::from_iter(references.taken.iter());
    taken.retain(|&it| {
        !module.functions[it].is_kernel() && !(cx.known.is_called_by_runtime)(module, it)
    });
    if cx.legality.function_pointers.is_present() {
        return adapters::add(module, &taken);
    }
    // Only a linker can tell whether the address of such a function is null.
    taken.retain(|&func| module.functions[func].linkage != Linkage::ExternWeak);
    let calls_indirectly =
        |body: &Body| body.insts.values().any(|it| is_indirect_call(module, it.op));
    let mut callers =
        Vec::from_iter(module.bodies().filter(|it| calls_indirectly(it.1)).map(|it| it.0));
    callers.retain(|&func| references.functions.contains(func));
    let is_library = !module.bodies().any(|(func, _)| module.functions[func].is_kernel());
    if taken.is_empty() && (callers.is_empty() || is_library) {
        return Ok(());
    }
    warn_if_open(module, cx, &references, is_library);
    let vtables = Vtables::of(module, &references);
    let mut substitution = Substitution::default();
    let mut dispatch = Dispatch {
        vtables,
        targets: FxHashMap::default(),
        dispatchers: Vec::new(),
        known: FxHashMap::default(),
    };
    for (func, number) in taken.into_iter().zip((1..).map(|index| index * SPACING)) {
        let (address, bits) = (
            module.function_address(func),
            module.constants.number(&module.types, Type::I32, number),
        );
        let ty = module.constants[address].ty;
        let numbered = module.constants.expr(ty, Op::cast(CastOp::IntToPtr, bits.into()), []);
        substitution.constants.insert(address, numbered);
        let signature = module.functions[func].signature;
        let key = Some(signature).filter(|&it| !module.types.is_variadic(it));
        dispatch.targets.entry(key).or_default().push((func, bits.into()));
    }
    callers.into_iter().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut dispatch))?;
    for (dispatcher, call) in std::mem::take(&mut dispatch.dispatchers) {
        define(module, &mut cx.rewriter, dispatcher, |b, params| dispatch.switch(b, call, params))?;
    }
    // The addresses in casts of casts and in offsets are covered too, since this rebuilds constants.
    substitution.apply(module)?;
    crate::forget_survey(module);
    Ok(())
}

/// Whether the survey must leave a body unmarked, so that the pass sees this instruction.
#[inline]
pub(crate) fn involves_function_pointer(
    module: &Module,
    body: &Body,
    instruction: &Instruction,
) -> bool {
    let is_function = |value: &Value| module.constants.function(*value).is_some();
    match instruction.op {
        Op::Call { callee, args, .. } => {
            !is_function(&callee) || body[args].iter().any(is_function)
        }
        op => {
            let mut found = false;
            op.for_each_operand(&body.values, &body.edges, |value| found |= is_function(&value));
            found
        }
    }
}

fn has_function_pointers(module: &Module) -> bool {
    let (constants, mut is_part) = (&module.constants, false);
    for constant in constants.keys().filter(|&it| {
        module.types.holds_pointer(constants[it].ty)
            || matches!(constants[it].kind, ConstantKind::Expr(_))
    }) {
        constants.for_each_part(constant, |part| is_part |= constants.function(part).is_some());
    }
    let in_code = |body: &Body| {
        body.unless_plain(|| {
            body.insts.values().any(|it| involves_function_pointer(module, body, it))
        })
    };
    is_part
        || module
            .globals
            .values()
            .any(|it| it.initializer.is_some_and(|it| constants.function(it).is_some()))
        || module.bodies().any(|(_, body)| in_code(body))
}

pub(crate) fn is_dispatcher(module: &Module, func: Func) -> bool {
    module.function_name(func).starts_with(DISPATCHER)
}

fn is_indirect_call(module: &Module, op: Op) -> bool {
    let Op::Call { callee, .. } = op else { return false };
    let kind = callee.constant().map(|callee| &module.constants[callee].kind);
    !matches!(kind, Some(ConstantKind::Function(_) | ConstantKind::InlineAsm(_)))
}

/// Warns if the numbers of functions could pass between this module and another.
fn warn_if_open(module: &mut Module, cx: &mut Context, references: &References, is_library: bool) {
    let is_import = |&func: &Func| {
        let function = &module.functions[func];
        function.body.is_none()
            && module.types.passes_pointer(function.signature)
            && !module.function_name(func).starts_with(b"llvm.")
            && !(cx.known.is_builtin)(module, func)
            && !(cx.known.is_runtime_function)(module, func)
    };
    let import = references.functions.iter().find(is_import);
    if is_library || import.is_some() {
        let message = "the addresses of functions become numbers, which no other module can call";
        let advice = "`--link` joins modules first, and `--spirv-ext=+SPV_INTEL_function_pointers` keeps addresses";
        let warning = Fault::unsupported(message).note(advice);
        cx.warnings.push(warning.at(import.map_or(Site::Module, Site::Function)));
    }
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

struct Dispatch {
    vtables: Vtables,
    /// The functions of each type whose address is taken, with their numbers. Variadic functions are
    /// all under `None`.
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
