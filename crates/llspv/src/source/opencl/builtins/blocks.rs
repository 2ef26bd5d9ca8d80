//! Removes the addresses of functions from the literals of OpenCL C's blocks.
//!
//! Clang makes a block into a function, and a struct that holds what the block captures: its
//! literal. The literal also holds the function's address, which SPIR-V cannot express. Nothing
//! reads that address, because the language lets clang name the function in every call and enqueue.
//!
//! ```text
//! { i32 16, i32 8, ptr addrspace(4) addrspacecast (ptr @__k_block_invoke to ptr addrspace(4)) }
//!   =>
//! { i32 16, i32 8, ptr addrspace(4) null }
//! ```

use llspv_ir::{Constant, ConstantKind, Func, Module, Op};
use rustc_hash::FxHashMap;

/// Returns the function whose address a constant is, looking through casts.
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

/// Replaces the address of a block's function with null in every literal.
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

/// Whether a function is the code of a block. This goes by the name that clang gives it, because
/// optimised code does not show the shape of a literal.
pub fn is_block(module: &Module, func: Func) -> bool {
    const MARK: &[u8] = b"_block_invoke";
    let function = &module.functions[func];
    function.linkage.is_local()
        && !function.is_kernel()
        && module.function_name(func).windows(MARK.len()).any(|part| part == MARK)
}

/// Returns the replacement for each constant that holds a cast of the address of a block's
/// function. Calls are not affected, since they name the function without a cast.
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
                module.constants.aggregate(&module.types, ty, members)
            }
            _ => continue,
        };
        erased.insert(constant, replacement);
    }
    erased
}
