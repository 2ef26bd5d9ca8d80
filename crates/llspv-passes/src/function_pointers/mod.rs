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
mod dispatch;
mod vtables;

use llspv_ir::{Body, Constant, ConstantKind, Fault, Func, Linkage, Module, Op, Result, Site};

pub(crate) use self::dispatch::is_dispatcher;
use self::dispatch::is_indirect_call;
use self::vtables::Vtables;
use crate::Context;
use crate::references::{References, for_each_constant_operand};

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
    dispatch::replace_addresses(module, cx, Vtables::of(module, &references), &taken, &callers)
}

/// Whether the survey must leave a body unmarked, so that the pass sees this instruction.
#[inline]
pub(crate) fn involves_function_pointer(module: &Module, body: &Body, op: Op) -> bool {
    let constants = &module.constants;
    let mut found = matches!(op, Op::Call { callee, .. } if constants.function(callee).is_none());
    for_each_constant_operand(module, body, op, |it| found |= constants.function(it).is_some());
    found
}

/// Whether the module may take a function's address or call through a pointer. The answer is cheap,
/// and may be yes for code that nothing uses.
fn has_function_pointers(module: &Module) -> bool {
    let constants = &module.constants;
    let is_function = |constant: Constant| constants.function(constant).is_some();
    let has_function_as_part = |constant: Constant| {
        let mut found = false;
        if module.types.holds_pointer(constants[constant].ty)
            || matches!(constants[constant].kind, ConstantKind::Expr(_))
        {
            constants.for_each_part(constant, |part| found |= is_function(part));
        }
        found
    };
    let in_code =
        |body: &Body| body.insts.values().any(|it| involves_function_pointer(module, body, it.op));
    constants.symbolic().any(has_function_as_part)
        || module.globals.values().flat_map(|global| global.initializer).any(is_function)
        || module.bodies().any(|(_, body)| body.unless_plain(|| in_code(body)))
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
        let advice = "`--link` joins the modules first, and \
                      `--spirv-ext=+SPV_INTEL_function_pointers` keeps the addresses";
        let warning = Fault::unsupported(message).note(advice);
        cx.warnings.push(warning.at(import.map_or(Site::Module, Site::Function)));
    }
}
