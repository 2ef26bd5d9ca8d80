//! Inlines the functions that need anything of the kernel that calls them.
//!
//! Each kernel has push constants, descriptors and memory of its own, and a function that several kernels
//! call could name none of those. So only the functions stay that compute on numbers and on global memory:
//!
//! ```text
//! define float @mean(ptr addrspace(1) %p)        ; stays
//! define float @mean(ptr addrspace(3) %p)        ; is inlined, for its pointer into local memory
//! define i64 @row()                              ; is inlined if it calls `get_global_id`
//! ```

use llspv_ir::{EntitySet, Func, Module, Op, Result, Type};
use llspv_passes::Context;
use llspv_passes::expand::{expand_functions, is_mismatched};
use llspv_passes::opaque::{is_handle, types_holding};

use crate::source::opencl::builtins::operation::{Operation as O, Spirv};
use crate::source::opencl::builtins::{self, Builtin};
use crate::space;
use crate::target::shader::Shader;

/// Expands the few functions that call another with the wrong type, since only a call that fits can be
/// inlined.
pub(super) fn adapt_calls(module: &mut Module, cx: &mut Context) -> Result<()> {
    let is_wrong = |op| match op {
        Op::Call { site, callee, .. } => module.constants.function(callee).is_some_and(|func| {
            module.functions[func].body.is_some() && is_mismatched(module, site, func)
        }),
        _ => false,
    };
    let callers = module.bodies().filter(|(_, body)| body.insts.values().any(|it| is_wrong(it.op)));
    let callers = Vec::from_iter(callers.map(|(func, _)| func));
    expand_functions(module, cx, callers)
}

pub(super) fn inline(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let builtins = builtins::find(module, &mut cx.warnings);
    let (types, constants) = (&module.types, &module.constants);
    let is_bound_to_kernel = |ty| match types.address_space(ty).map(space::canonical) {
        Some(space) => !matches!(space, space::GLOBAL | space::CONSTANT),
        None => is_handle(types, ty),
    };
    let holders = types_holding(types, is_bound_to_kernel);
    let is_empty = |ty: Type| types.is_aggregate(ty) && types.size(ty) == 0;
    let mut inlined = EntitySet::<Func>::new();
    // Each function comes after its callees.
    for &func in shader.functions.iter().filter(|&&func| !module.functions[func].is_kernel()) {
        let function = &module.functions[func];
        let Some(body) = &function.body else { continue };
        let mut needs_kernel = holders.contains(function.signature)
            || types.parts(function.signature).any(is_empty)
            || body.insts.values().any(|it| holders.contains(it.ty));
        for inst in body.insts.keys().take_while(|_| !needs_kernel).collect::<Vec<_>>() {
            body.for_each_operand(inst, |operand| {
                needs_kernel |= match (operand.constant(), constants.function(operand)) {
                    (_, Some(callee)) => {
                        inlined.contains(callee)
                            || builtins.get(callee).is_some_and(|it| !is_self_contained(module, it))
                    }
                    (Some(constant), _) => {
                        let ty = constants[constant].ty;
                        holders.contains(ty)
                            || (ty != Type::METADATA && !constants.is_literal(constant))
                    }
                    _ => false,
                };
            });
        }
        if needs_kernel {
            inlined.insert(func);
        }
    }
    shader.functions =
        llspv_passes::inline(module, cx, &shader.functions, |it| inlined.contains(it))?;
    Ok(())
}

/// Whether a builtin can be lowered without knowing which kernel reaches it.
fn is_self_contained(module: &Module, builtin: &Builtin) -> bool {
    builtin.overload(module).is_ok_and(|overload| {
        !matches!(
            overload.operation,
            O::WorkItem(_)
                | O::Printf
                | O::Collective(..)
                | O::NonUniform(_)
                | O::Spirv(Spirv::Core(_))
        )
    })
}
