//! Declares a builtin again, with pointers into other address spaces.
//!
//! A front end with flat pointers declares `fract(float, float*)` once, and passes it any memory.
//! The builtins' rows take the address space from the IR's type and not from the mangled name, so
//! the same name with a suffix will do for the real spaces.

use llspv_ir::{Func, Function, Module, Type};

use super::builtins::{is_callable, is_printf};
use crate::space;

/// The name under which `printf` is declared again, since its plain name can take no suffix.
const PRINTF: &[u8] = b"_Z18__spirv_ocl_printfPU3AS2Kcz";

/// Returns a new declaration of the builtin `func` that has `signature`, or `None` if `func` is no
/// builtin or has no such overload.
pub(crate) fn overload_with_type(module: &mut Module, func: Func, signature: Type) -> Option<Func> {
    // A builtin that returns a pointer, such as `to_global`, asks where its generic argument points. So
    // it has no overload without such an argument.
    let generic = module.types.pointer(space::GENERIC);
    let loses_question = module.types.holds_pointer(module.signature(func).0)
        && !module.types.parts(signature).skip(1).any(|param| param == generic);
    if loses_question || !is_callable(module, func) {
        return None;
    }
    let stem = if is_printf(module, func) { PRINTF } else { module.function_name(func) };
    let stem = stem.split(|&byte| byte == b'.').next().unwrap_or(stem);
    let name = [stem, format!(".{}", module.functions.len()).as_bytes()].concat();
    let (name, pointee_hints) = (module.symbols.fresh(name), Box::default());
    let overload = Function { name, signature, pointee_hints, ..module.functions[func].clone() };
    let overload = module.functions.push(overload);
    is_callable(module, overload).then_some(overload)
}

/// Whether a builtin is `printf` or one of the `vload` family, under either kind of name.
pub(crate) fn reads_any_memory(module: &Module, builtin: Func) -> bool {
    let name = module.function_name(builtin);
    name.array_windows().any(|part| part == b"vload")
        || name.array_windows().any(|part| part == b"printf")
}
