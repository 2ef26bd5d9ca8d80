//! Gives variadic functions a fixed number of parameters, as LLVM's `ExpandVariadics` does.
//!
//! The caller puts the further arguments into a struct on its stack, each aligned for its type, and
//! passes the address of that. A `va_list` is then a pointer to the next argument:
//!
//! ```text
//! define i32 @sum(i32 %n, ...) {              define i32 @sum(i32 %n, ptr %rest) {
//!   call void @llvm.va_start(ptr %list)   =>    store ptr %rest, ptr %list
//!
//! call i32 @sum(i32 2, i32 %a, double %b)     %rest = alloca { i32, double }   ; gets %a and %b
//!                                             call i32 @sum(i32 2, ptr %rest)
//! ```
//!
//! Front ends read the list in one of two ways. Up to release 22 clang writes `va_arg`, and expects
//! a struct to be passed as its address. From 23 it writes the pointer arithmetic itself, and
//! expects the struct's bytes. So a `byval` argument is passed as its address if the module has any
//! `va_arg`.
//!
//! A function that is only declared stays variadic, because nothing says how it reads its
//! arguments.

use llspv_ir::{
    Align, AttributeFlags, AttributeList, Body, Builder, CallSiteData, CastOp, EntitySet, Fault,
    Flags, Func, Inst, Intrinsic, Module, Op, PointeeRole, Result, Rewrite, Site, Type, Value,
    Visit,
};

use crate::thunks::{copy_to_stack, with_parameter};
use crate::{Context, nothing};

/// Changes each variadic definition and its calls, and expands `va_arg` and its intrinsics.
pub fn expand_variadics(module: &mut Module, cx: &mut Context) -> Result<()> {
    let has_va_arg = |body: &Body| {
        body.unless_plain(|| body.insts.values().any(|it| matches!(it.op, Op::VaArg { .. })))
    };
    let reads_with_va_arg = module.bodies().any(|(_, body)| has_va_arg(body));
    let mut defined = EntitySet::new();
    for (func, _) in module.bodies() {
        let function = &module.functions[func];
        if module.types.is_variadic(function.signature) && !function.is_kernel() {
            defined.insert(func);
        }
    }
    let is_list_intrinsic = |func| {
        module.function_name(func).starts_with(b"llvm.va_") && module.intrinsic(func).is_some()
    };
    if defined.is_empty() && !reads_with_va_arg && !module.functions.keys().any(is_list_intrinsic) {
        return Ok(());
    }
    let affects = |body: &Body| {
        body.insts.values().any(|it| match it.op {
            Op::Call { callee, site, .. } => match module.constants.function(callee) {
                Some(func) => defined.contains(func) || is_list_intrinsic(func),
                None => module.types.is_variadic(module.attributes[site].signature),
            },
            op => matches!(op, Op::VaArg { .. }),
        })
    };
    let affected = Vec::from_iter(module.bodies().filter(|it| affects(it.1)).map(|it| it.0));
    // A data layout with an `m:` item, which says how symbols are mangled, is taken for that of a CPU.
    let is_for_cpu = module.types.data_layout().text().contains("-m:");
    let rest = module.types.pointer(cx.legality.spaces.private);
    for func in defined.iter() {
        let (result, params) = module.signature(func);
        let params = [params, &[rest]].concat();
        let function = &mut module.functions[func];
        function.signature = module.types.function(result, &params);
        function.pointee_hints = Box::default();
        function.body = function.body.take().map(|old| with_parameter(&old, rest));
    }
    allow_reading(module);
    for func in affected {
        let count = module.signature(func).1.len() as u32;
        let rest = defined.contains(func).then(|| Inst::from_u32(count - 1));
        let mut expand = Expand { defined: &defined, reads_with_va_arg, is_for_cpu, rest };
        cx.rewriter.rewrite(module, func, &mut expand).map_err(|it| it.at(Site::Function(func)))?;
    }
    Ok(())
}

/// Takes `readnone` off every definition. To LLVM the further arguments are not in memory, so a
/// function that reads them may have that attribute, and so may its callers.
fn allow_reading(module: &mut Module) {
    for function in module.functions.values_mut().filter(|it| it.body.is_some()) {
        let mut own = module.attributes.of_function(function.attributes).clone();
        if own.flags.contains(AttributeFlags::READ_NONE) {
            own.flags -= AttributeFlags::READ_NONE;
            let mut sets = module.attributes[function.attributes].to_vec();
            sets[AttributeList::FUNCTION] = module.attributes.set(own);
            function.attributes = module.attributes.list(&sets);
        }
    }
}

struct Expand<'a> {
    /// The functions that were variadic, and have gained a parameter.
    defined: &'a EntitySet<Func>,
    reads_with_va_arg: bool,
    is_for_cpu: bool,
    /// That parameter of the function that is rewritten, if it has one.
    rest: Option<Inst>,
}

impl Rewrite for Expand<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (callee, site, args) = match visit.op {
            Op::VaArg { list } => return Ok(Some(next_argument(b, list, visit.ty))),
            Op::Call { callee, site, args, .. } => (callee, site, b.body[args].to_vec()),
            _ => return Ok(None),
        };
        let (func, data) = (b.module.constants.function(callee), b.module.attributes[site]);
        Ok(match (func, func.and_then(|func| b.module.intrinsic(func))) {
            (_, Some(Intrinsic::VaStart)) => Some(self.start(b, visit, args[0])?),
            (_, Some(Intrinsic::VaCopy)) => {
                let next = load_pointer(b, args[1]);
                Some(store_pointer(b, next, args[0]))
            }
            (_, Some(Intrinsic::VaEnd)) => Some(nothing(b)),
            (Some(func), _) if self.defined.contains(func) => {
                let fixed = b.module.signature(func).1.len() - 1;
                Some(self.call(b, visit.ty, callee, data, args, fixed))
            }
            (None, _) if b.module.types.is_variadic(data.signature) && !self.defined.is_empty() => {
                let fixed = b.module.types.parts(data.signature).count() - 1;
                Some(self.call(b, visit.ty, callee, data, args, fixed))
            }
            _ => None,
        })
    }
}

impl Expand<'_> {
    fn start(&self, b: &mut Builder, visit: Visit, list: Value) -> Result<Value> {
        let rest =
            self.rest.ok_or_else(|| Fault::invalid("`va_start` needs a variadic function"))?;
        if self.is_for_cpu && !self.reads_with_va_arg {
            let message = "this function reads its variable arguments in the way of some CPU";
            return Err(Fault::unsupported(message).note("compile it for a SPIR-V triple"));
        }
        let first = b.cast(CastOp::AddrSpaceCast, visit.mapped(rest), b.type_of(list));
        Ok(store_pointer(b, first, list))
    }

    /// Calls `callee` with the `fixed` first arguments, and the address of a struct of the others.
    fn call(
        &self,
        b: &mut Builder,
        result: Type,
        callee: Value,
        data: CallSiteData,
        mut args: Vec<Value>,
        fixed: usize,
    ) -> Value {
        let mut rest = args.split_off(fixed.min(args.len()));
        for (arg, index) in rest.iter_mut().zip(fixed..) {
            let param = b.module.attributes.of_param(data.attributes, index);
            let (Some(ty), align) = (param.pointee_as(PointeeRole::ByVal), param.align) else {
                continue;
            };
            *arg = if self.reads_with_va_arg {
                let copy = copy_to_stack(b, *arg, ty, align);
                b.cast(CastOp::AddrSpaceCast, copy, b.type_of(*arg))
            } else {
                b.load(ty, *arg, align.unwrap_or(Align::ONE))
            };
        }
        let types = Vec::from_iter(rest.iter().map(|&arg| b.type_of(arg)));
        let layout = b.module.types.tuple(if types.is_empty() { &[Type::I32] } else { &types });
        let buffer = b.alloca(layout);
        for ((arg, ty), index) in rest.into_iter().zip(types).zip(0..) {
            let indices = [b.zero(Type::I32), b.number(Type::I32, index)];
            let member = b.gep(Flags::INBOUNDS, layout, buffer, &indices);
            b.store(arg, member, b.module.types.align(ty));
        }
        args.push(buffer);
        let params = Vec::from_iter(args.iter().map(|&arg| b.type_of(arg)));
        let mut sets = b.module.attributes[data.attributes].to_vec();
        sets.truncate(AttributeList::FIRST_PARAM + fixed);
        let (signature, attributes) =
            (b.module.types.function(result, &params), b.module.attributes.list(&sets));
        let site = b.module.attributes.call_site(CallSiteData { signature, attributes, ..data });
        let args = b.body.value_list(args);
        b.push(Op::Call { math: Default::default(), site, callee, args }, result)
    }
}

/// Loads the pointer that a list holds. It has the address space of the pointer to the list, which
/// is the language's default one.
fn load_pointer(b: &mut Builder, list: Value) -> Value {
    let ty = b.type_of(list);
    b.load(ty, list, b.module.types.align(ty))
}

fn store_pointer(b: &mut Builder, next: Value, list: Value) -> Value {
    b.store(next, list, b.module.types.align(b.type_of(next)))
}

/// Expands `va_arg`: it aligns the list's pointer for `ty`, loads from there, and steps over that.
fn next_argument(b: &mut Builder, list: Value, ty: Type) -> Value {
    let (next, align) = (load_pointer(b, list), b.module.types.align(ty));
    let size_type = b.size_type(next);
    let address = b.cast(CastOp::PtrToInt, next, size_type);
    let negated = b.neg(address);
    let (mask, size) =
        (b.number(size_type, align.bytes() - 1), b.number(size_type, b.module.types.size(ty)));
    let padding = b.and(negated, mask);
    let argument = b.byte_offset(next, padding);
    let after = b.byte_offset(argument, size);
    store_pointer(b, after, list);
    b.load(ty, argument, align)
}
