//! The builtins that legalisation can compute without their extension's instruction.

use llspv_ir::{Func, Module};
use llspv_spirv::Op;

use super::declaration;
use super::family::Kind;
use super::lower::Lowering;

#[derive(Clone, Copy)]
pub struct Optional {
    pub op: Op,
    /// Whether it is called by its `__spirv_*` name, and so has SPIR-V's operands.
    pub is_named: bool,
    /// Whether the first two arguments trade places.
    pub is_swapped: bool,
}

/// What such a declaration stands for. Most are told apart by their first letters, unresolved.
pub fn optional_instruction(module: &mut Module, func: Func) -> Option<Optional> {
    if module.functions[func].body.is_some() || !may_be_optional(module, func) {
        return None;
    }
    let overload = declaration::resolve(module, func, &mut Vec::new())?.ok()?;
    let (op, is_named, is_swapped) = match overload.lowering {
        _ if overload.sret || overload.by_value.contains(&true) => return None,
        Lowering::Core(op) => (op, false, false),
        Lowering::Instruction(op) => (op, true, false),
        Lowering::IntegerDot { op, swapped } => (op, false, swapped),
        Lowering::Atomic(ops, _) => (ops.of(Kind::Float), false, false),
        _ => return None,
    };
    Some(Optional { op, is_named, is_swapped })
}

fn may_be_optional(module: &Module, func: Func) -> bool {
    let name = module.function_name(func);
    let name = name.strip_prefix(b"_Z").unwrap_or(name);
    let name = &name[name.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
    let is_float = || module.types.is_float(module.signature(func).0);
    match name.strip_prefix(b"__spirv_").unwrap_or(name) {
        [b'a' | b'A', b't', b'o', b'm', b'i', b'c', ..] => is_float(),
        [b'd', b'o', b't', ..] => !is_float(),
        [b'b' | b'B', b'i', b't', b'_' | b'f' | b'R' | b'F', ..]
        | [b'S' | b'U', b'D', b'o', b't', ..]
        | [b'S', b'U', b'D', ..] => true,
        name => [&b"intel_convert"[..], b"ConvertFToBF", b"ConvertBF"]
            .iter()
            .any(|start| name.starts_with(start)),
    }
}
