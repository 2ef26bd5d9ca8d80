//! Infers the memory that each pointer really points into, across the whole module.
//!
//! C, C++, Rust, Zig and Julia use address space 0 as a *flat* pointer, which may point anywhere.
//! On a device that space is only the memory of one thread. This pass gives each pointer the one
//! space that it always points into, and makes it generic if there are several:
//!
//! ```text
//! @digits = private constant [2 x i8] c"01"        ; moves to addrspace(2)
//! define internal void @put(ptr %to, ptr %from) {  ; becomes (ptr addrspace(1), ptr addrspace(2))
//!   ...
//! }
//! %flat = addrspacecast ptr addrspace(1) %out to ptr
//! call void @put(ptr %flat, ptr @digits)           ; passes %out itself
//! ```
//!
//! The same analysis places variables. One that nothing writes goes to constant memory, which every
//! driver can initialise, and any other to global memory. No pointer can cover both constant memory
//! and another kind, so a constant whose address meets other pointers goes to global memory too.
//!
//! It is a forward data-flow analysis over SSA values, like LLVM's `InferAddressSpaces`, extended
//! through calls and memory without regard to context:
//!
//! 1. [`scope`] decides whether there is anything to infer. For most of OpenCL C and SYCL there is
//!    not.
//! 2. [`flows`] builds a [`graph`] of where pointers go. A local variable that only holds a pointer
//!    is like an SSA value. All other memory is one node, the *heap*, for each address space.
//! 3. [`retype`] moves the variables, and changes constants and signatures to match the solution.
//! 4. [`repair`] rewrites the code, with a cast wherever an operand is not what its use needs.

mod calls;
mod casts;
mod flows;
mod graph;
mod repair;
mod retype;
mod scope;
mod variables;

use llspv_ir::{Fault, Linkage, Module, Result, Site};

use self::scope::Scope;
pub(crate) use self::scope::needs_inference;
use crate::Context;
use crate::references::{References, is_exported};

/// Leaves no global in the private address space, and no cast that has a meaning but that the
/// target cannot write. On a target without generic pointers, it removes as many of those as it
/// can.
pub fn infer_address_spaces(module: &mut Module, cx: &mut Context) -> Result<()> {
    let Some(scope) = Scope::of(module, cx) else { return Ok(()) };
    if !cx.legality.generic_pointers {
        hide_exports_with_generic_pointers(module, cx);
    }
    let references = References::of(module, &cx.legality);
    let flows = flows::find(module, cx, scope, &references);
    if !scope.narrows && !flows.has_new_constants() {
        return Ok(());
    }
    references.remove_the_rest(module, &cx.legality);
    let retyped = retype::apply(module, &flows, &references)?;
    repair::apply(module, cx, &flows, &retyped)
}

/// Stops exporting the functions that take or return generic pointers, so that their parameters can
/// be inferred. A module without kernels keeps them, because it has nothing else to offer.
fn hide_exports_with_generic_pointers(module: &mut Module, cx: &mut Context) {
    if !module.bodies().any(|(func, _)| module.functions[func].is_kernel()) {
        return;
    }
    let generic = module.types.pointer(cx.legality.spaces.generic);
    for func in module.functions.keys() {
        if is_exported(module, &cx.legality, func)
            && module.types.parts(module.functions[func].signature).any(|ty| ty == generic)
        {
            if !module.functions[func].linkage.is_discardable() {
                let message = "this function is not exported: its type has a generic pointer";
                let warning = Fault::unsupported(message).note("declare it `static`");
                cx.warnings.push(warning.at(Site::Function(func)));
            }
            module.functions[func].linkage = Linkage::Internal;
        }
    }
}
