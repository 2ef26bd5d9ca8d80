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

use llspv_ir::{AttributeFlags, Func, Module, PointeeRole, Result};

use crate::substitute::Substitution;
use crate::thunks::{add_internal_function, forward};

/// Adds an adapter for each of the functions in `taken` that needs one.
pub(super) fn add(module: &mut Module, taken: &[Func]) -> Result<()> {
    let mut substitution = Substitution::default();
    for &func in taken {
        if !needs_adapter(module, func) {
            continue;
        }
        let name = [module.function_name(func), b".indirect"].concat();
        let adapter = add_internal_function(module, &name, module.functions[func].signature);
        module.functions[adapter].space = module.functions[func].space;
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
