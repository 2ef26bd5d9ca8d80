//! Moves the code of each kernel that is also called to an ordinary function.
//!
//! OpenCL C lets one kernel call another, and older releases of clang write that as it stands. PTX and Vulkan
//! cannot call an entry point, and LLVM 22's verifier refuses a call of a kernel too. A pass that changes a
//! kernel's parameters or adds to its start also needs the calls out of the way:
//!
//! ```text
//! define spir_kernel void @a() { CODE }       define spir_kernel void @a() { call @a.inner() }
//! define spir_kernel void @b() {          =>  define spir_kernel void @b() { call @a.inner() }
//!   call spir_kernel void @a()                define internal spir_func void @a.inner() { CODE }
//! }
//! ```

use llspv_ir::{Body, Builder, Func, Inst, Module, Op, Result, Rewrite, Rewriter, Value, Visit};
use rustc_hash::FxHashMap;

use crate::thunks::{copy_byval_arguments, split};

/// Makes each call of a kernel that the module defines a call of an ordinary function.
pub fn outline_called_kernels(module: &mut Module) -> Result<()> {
    let calls = module.bodies().flat_map(|(_, body)| body.insts.keys().map(move |it| (body, it)));
    let called = Vec::from_iter(calls.filter_map(|(body, inst)| called_kernel(module, body, inst)));
    let mut redirect = Redirect::default();
    for kernel in called {
        let signature = module.functions[kernel].signature;
        redirect.inner.entry(kernel).or_insert_with(|| split(module, kernel, signature));
    }
    if redirect.inner.is_empty() {
        return Ok(());
    }
    let defined = Vec::from_iter(module.bodies().map(|(func, _)| func));
    let mut rewriter = Rewriter::default();
    defined.into_iter().try_for_each(|func| rewriter.rewrite(module, func, &mut redirect))
}

/// Returns the kernel that `inst` calls, if it is defined and the call has its type.
fn called_kernel(module: &Module, body: &Body, inst: Inst) -> Option<Func> {
    let Op::Call { callee, site, .. } = body[inst].op else { return None };
    module.constants.function(callee).filter(|&func| {
        let function = &module.functions[func];
        function.is_kernel()
            && function.body.is_some()
            && module.attributes[site].signature == function.signature
    })
}

#[derive(Default)]
struct Redirect {
    /// The function that the code of each called kernel has moved to.
    inner: FxHashMap<Func, Func>,
}

impl Rewrite for Redirect {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { callee, args, site, .. } = visit.op else { return Ok(None) };
        let kernel = b.module.constants.function(callee);
        let Some((&kernel, &inner)) = kernel.and_then(|it| self.inner.get_key_value(&it)) else {
            return Ok(None);
        };
        if b.module.attributes[site].signature != b.module.functions[inner].signature {
            return Ok(None);
        }
        let mut args = b.body[args].to_vec();
        copy_byval_arguments(b, kernel, &mut args);
        Ok(Some(b.call(inner, &args)))
    }
}
