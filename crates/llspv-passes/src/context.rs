//! What every pass is given beside the module.

use llspv_ir::{Fault, Func, Module, Rewriter, Type};

use crate::{InlinedOrigins, Legality};

/// The state that the passes of one compilation share.
pub struct Context {
    pub legality: Legality,
    pub known: KnownFunctions,
    /// The most threads that a pass may use, the caller's included.
    pub threads: usize,
    /// One rewriter serves all passes, so that they share the functions that they generate, such as
    /// the one for 128-bit division, and one limit on how much the module may grow.
    pub rewriter: Rewriter,
    /// Maps each inlined instruction to its origin in the input, for the sites of faults.
    pub inlined: InlinedOrigins,
    pub warnings: Vec<Fault>,
}

/// What the source language says about functions, which the IR alone does not show.
#[derive(Clone, Copy)]
pub struct KnownFunctions {
    /// Whether a declaration is a builtin. No pass may change the signature of one.
    pub is_builtin: fn(&mut Module, Func) -> bool,
    /// Declares a builtin again with a type whose pointers are into other address spaces. Returns
    /// `None` if the function is no builtin, or has no such overload.
    pub overload_with_type: fn(&mut Module, Func, Type) -> Option<Func>,
    /// Whether a builtin only reads through its pointers, and takes them into constant memory too.
    pub reads_any_memory: fn(&Module, Func) -> bool,
    /// Whether the module's language states the address space of every pointer, as OpenCL C and
    /// SYCL do. If not, a pointer into the private space may be a flat one.
    pub has_typed_spaces: fn(&Module) -> bool,
    /// Whether a declaration belongs to the language's runtime, so that a later pass replaces its
    /// calls.
    pub is_runtime_function: fn(&Module, Func) -> bool,
    /// Whether the runtime calls a function whose address is taken, as it does a block that is
    /// enqueued. Such an address must stay that of the function itself.
    pub is_called_by_runtime: fn(&Module, Func) -> bool,
}

impl Context {
    pub fn new(legality: Legality, known: KnownFunctions, threads: usize) -> Self {
        let (rewriter, inlined, warnings) = Default::default();
        Self { legality, known, threads, rewriter, inlined, warnings }
    }
}
