//! Turns the lists of a module's constructors and destructors into kernels.
//!
//! No target can put several such kernels in an order, so one kernel calls all the functions of a
//! list, by their priorities:
//!
//! ```text
//! @llvm.global_ctors = [{ 200, @second }, { 100, @first }]
//!
//! =>
//!
//! define spir_kernel void @__llspv_initialize() {
//!   call void @first()
//!   call void @second()
//! ```
//!
//! C++ for OpenCL lists a kernel, which its users run by name. If that is all, it stays as it is.

use llspv_ir::{
    CallingConvention, Constant, ConstantKind, Fault, Func, Global, Linkage, Module, Op, Result,
    Site, Type,
};
use llspv_passes::{Context, add_internal_function, define};

use crate::source::opencl::builtins::function_behind;

/// When a list's functions are to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    Start,
    End,
}

/// Empties the list of constructors or destructors, and returns the kernel that runs its functions if it had any.
pub(crate) fn make_kernel(
    module: &mut Module,
    cx: &mut Context,
    moment: Moment,
) -> Result<Option<Func>> {
    let (list, name): (&[u8], &[u8]) = match moment {
        Moment::Start => (b"llvm.global_ctors", b"__llspv_initialize"),
        Moment::End => (b"llvm.global_dtors", b"__llspv_finalize"),
    };
    let named = |name| module.globals.keys().find(|&it| module.globals[it].name == name);
    let Some(list) = module.symbols.find(list).and_then(named) else { return Ok(None) };
    let mut functions = take_functions(module, list).map_err(|it| it.at(Site::Global(list)))?;
    if moment == Moment::End {
        functions.reverse();
    }
    let is_kernel =
        |func| module.functions[func].is_kernel() && module.functions[func].body.is_some();
    match functions[..] {
        [] => return Ok(None),
        [only] if is_kernel(only) => return Ok(Some(only)),
        _ => {}
    }
    let signature = module.types.function(Type::VOID, &[]);
    let kernel = add_internal_function(module, name, signature);
    module.functions[kernel].convention = CallingConvention::SPIR_KERNEL;
    define(module, &mut cx.rewriter, kernel, |b, _| {
        functions.iter().for_each(|&func| _ = b.call(func, &[]));
        b.push(Op::Return { value: None }, Type::VOID);
        Ok(())
    })?;
    Ok(Some(kernel))
}

/// Empties a list, and returns its functions from the lowest priority to the highest.
fn take_functions(module: &mut Module, list: Global) -> Result<Vec<Func>> {
    let Some(entries) = module.globals[list].initializer else { return Ok(Vec::new()) };
    let (types, constants) = (&module.types, &module.constants);
    let mut found = Vec::new();
    let mut each = Vec::new();
    constants.for_each_part(entries, |entry| each.push(entry));
    // An array of numbers has no parts. It stands for its elements, which are refused below.
    each.extend(matches!(constants[entries].kind, ConstantKind::Numbers(_)).then_some(entries));
    for entry in each.into_iter().filter(|&entry| !constants.is_zero(entry)) {
        let mut fields = Vec::<Constant>::new();
        constants.for_each_part(entry, |field| fields.push(field));
        let [priority, callee, ..] = fields[..] else {
            return Err(Fault::invalid(
                "an entry of this list must have a priority and a function",
            ));
        };
        let func = function_behind(module, callee).filter(|&it| module.signature(it).1.is_empty());
        match func {
            Some(func) => found.push((constants.signed_bits(types, priority), func)),
            None if constants.is_zero(callee) => {}
            None => {
                return Err(Fault::unsupported(
                    "this list may hold only functions without parameters",
                ));
            }
        }
    }
    let empty = module.types.array(Type::I8, 0);
    module.globals[list].value_type = empty;
    module.globals[list].initializer = Some(module.constants.zero(&module.types, empty));
    found.sort_by_key(|entry| entry.0);
    Ok(found.into_iter().map(|entry| entry.1).collect())
}

/// Makes kernels of both lists, for a driver that runs nothing when it loads a module. A warning names each
/// kernel for the host to launch.
pub(crate) fn make_kernels_for_the_host(module: &mut Module, cx: &mut Context) -> Result<()> {
    let lists = [(Moment::Start, "constructors", "before"), (Moment::End, "destructors", "after")];
    for (moment, what, when) in lists {
        if let Some(kernel) = make_kernel(module, cx, moment)? {
            module.functions[kernel].linkage = Linkage::External;
            let name = module.symbols.display(module.functions[kernel].name);
            let advice = format!("launch the kernel `{name}` with one thread, {when} all others");
            let warning =
                Fault::unsupported(format!("the driver will not run the module's {what}"));
            cx.warnings.push(warning.note(advice));
        }
    }
    Ok(())
}
