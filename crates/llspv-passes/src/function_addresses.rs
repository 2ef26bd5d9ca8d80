//! Makes functions whose address is taken safe to call through a pointer.
//!
//! An indirect call in the output, as in SPIR-V, cannot say that an argument is copied (`byval`) or
//! extended (`signext`, `zeroext`). A function that expects that of its callers gets an adapter
//! with plain parameters, which calls it directly. The adapter's address then replaces the
//! function's everywhere but in direct calls:
//!
//! ```text
//! @table = global ptr @f                     @table = global ptr @f.indirect
//! define void @f(i8 signext %x) { ... }  =>  define void @f(i8 signext %x) { ... }
//!                                            define internal void @f.indirect(i8 %x) {
//!                                              call void @f(i8 signext %x)
//!                                              ret void
//!                                            }
//! ```

use llspv_ir::{
    AttributeFlags, CallingConvention, Constant, ConstantKind, EntitySet, Func, Function, Linkage,
    Module, Op, PointeeRole, Result,
};

use crate::Context;
use crate::substitute::Substitution;
use crate::thunks::forward;

/// Adds the adapters, if the target has function pointers. Kernels and the functions that the
/// runtime calls keep their own addresses.
pub fn adapt_function_addresses(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !cx.legality.function_pointers.is_present() {
        return Ok(());
    }
    let mut substitution = Substitution::default();
    let taken = taken_addresses(module);
    for func in taken.iter() {
        let function = &module.functions[func];
        if function.is_kernel()
            || (cx.known.is_called_by_runtime)(module, func)
            || !needs_adapter(module, func)
        {
            continue;
        }
        let name = [module.function_name(func), b".indirect"].concat();
        let adapter = Function {
            linkage: Linkage::Internal,
            convention: CallingConvention::SPIR_FUNC,
            space: function.space,
            ..Function::new(module.symbols.fresh(name), function.signature)
        };
        let adapter = module.functions.push(adapter);
        forward(module, adapter, func);
        let [old, new] = [func, adapter].map(|func| module.function_address(func));
        substitution.constants.insert(old, new);
    }
    // Direct calls stay as they are.
    if substitution.constants.is_empty() { Ok(()) } else { substitution.apply(module) }
}

fn needs_adapter(module: &Module, func: Func) -> bool {
    (0..module.signature(func).1.len()).any(|index| {
        let param = module.attributes.of_param(module.functions[func].attributes, index);
        param.pointee_as(PointeeRole::ByVal).is_some()
            || param.flags.intersects(AttributeFlags::ZERO_EXTEND | AttributeFlags::SIGN_EXTEND)
    })
}

/// Returns the functions that an initializer or an instruction uses other than as a direct callee.
fn taken_addresses(module: &Module) -> EntitySet<Func> {
    let mut pending: Vec<Constant> =
        module.globals.values().flat_map(|it| it.initializer).collect();
    let (mut seen, mut taken) = (EntitySet::new(), EntitySet::new());
    for body in module.functions.values().flat_map(|function| &function.body) {
        for (inst, data) in body.insts.iter() {
            let mut is_callee = match data.op {
                Op::Call { callee, .. } => module.constants.function(callee).is_some(),
                _ => false,
            };
            body.for_each_operand(inst, |operand| {
                if !std::mem::take(&mut is_callee) {
                    pending.extend(operand.constant().filter(|&constant| seen.insert(constant)));
                }
            });
        }
    }
    while let Some(constant) = pending.pop() {
        if let ConstantKind::Function(func) = module.constants[constant].kind {
            taken.insert(func);
        }
        module.constants.for_each_part(constant, |part| {
            pending.extend(seen.insert(part).then_some(part));
        });
    }
    taken
}
