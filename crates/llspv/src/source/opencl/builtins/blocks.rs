//! OpenCL C's blocks. Each literal holds the address of its function, which SPIR-V cannot express
//! and nothing reads: the language makes every call and enqueue name the function itself.

use llspv_ir::{Constant, ConstantKind, Func, Module, Op};
use rustc_hash::FxHashMap;

/// The function whose address a constant is, in any address space.
pub fn function_behind(module: &Module, constant: Constant) -> Option<Func> {
    match &module.constants[constant].kind {
        &ConstantKind::Function(func) => Some(func),
        ConstantKind::Expr(expr) => match expr.op {
            Op::Cast { value, .. } => function_behind(module, value.constant()?),
            _ => None,
        },
        _ => None,
    }
}

/// Puts null in place of the function in every literal.
pub fn erase_function_addresses(module: &mut Module) {
    if !module.functions.keys().any(|func| is_block(module, func)) {
        return;
    }
    let erased = erased_constants(module);
    let erase = |constant| erased.get(&constant).copied().unwrap_or(constant);
    for global in module.globals.values_mut() {
        global.initializer = global.initializer.map(erase);
    }
    for body in module.functions.values_mut().filter_map(|function| function.body.as_mut()) {
        for inst in body.insts.keys() {
            body.map_operands(inst, |value| value.constant().map_or(value, |it| erase(it).into()));
        }
    }
}

/// Goes by the name that clang gives them, since optimised code no longer shows a literal's shape.
pub fn is_block(module: &Module, func: Func) -> bool {
    const MARK: &[u8] = b"_block_invoke";
    let function = &module.functions[func];
    function.linkage.is_local()
        && !function.is_kernel()
        && module.function_name(func).windows(MARK.len()).any(|part| part == MARK)
}

/// What each constant that holds a cast address of a block becomes. A callee is never cast.
fn erased_constants(module: &mut Module) -> FxHashMap<Constant, Constant> {
    let mut erased = FxHashMap::default();
    let mut blocks = FxHashMap::default();
    for constant in module.constants.keys() {
        let ty = module.constants[constant].ty;
        let replacement = match &module.constants[constant].kind {
            ConstantKind::Expr(_)
                if function_behind(module, constant).is_some_and(|func| {
                    *blocks.entry(func).or_insert_with(|| is_block(module, func))
                }) =>
            {
                module.constants.zero(&module.types, ty)
            }
            ConstantKind::Aggregate(members)
                if members.iter().any(|it| erased.contains_key(it)) =>
            {
                let members: Vec<_> =
                    members.iter().map(|member| *erased.get(member).unwrap_or(member)).collect();
                module.constants.aggregate(ty, members)
            }
            _ => continue,
        };
        erased.insert(constant, replacement);
    }
    erased
}
