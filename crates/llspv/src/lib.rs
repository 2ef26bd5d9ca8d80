//! A compiler from LLVM IR to SPIR-V, with no LLVM inside it.
//!
//! [`compile`] takes the bitcode or the text of any LLVM release from 9 to 23. It does no I/O,
//! keeps no global state and never exits the process.
//!
//! ```
//! let ir = br#"
//!     target triple = "spir64"
//!     define spir_kernel void @answer(ptr addrspace(1) %out) {
//!       store i32 42, ptr addrspace(1) %out
//!       ret void
//!     }"#;
//! let output = llspv::compile(ir, &llspv::Options::new())?;
//! assert!(output.to_assembly().contains("OpEntryPoint Kernel %answer"));
//! # Ok::<(), llspv::Error>(())
//! ```

#![warn(missing_docs)]

mod builtins;
mod diagnostic;
mod direct;
mod emit;
mod environment;
mod handles;
mod input;
mod legalize;
mod mangling;
#[cfg(test)]
mod manual;
mod names;
mod options;
mod output;
mod pipeline;
mod platform;
mod pointers;
pub mod report;
mod space;
mod timing;
mod vulkan;
mod writer;

use std::panic::{AssertUnwindSafe, catch_unwind};

use llspv_ir::{Fault, FaultKind};

pub use builtins::{
    BuiltinOverload, UnknownBuiltin, builtin_header, builtin_names, builtin_overloads,
};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Position};
pub use environment::Environment;
#[doc(hidden)]
pub use llspv_ir::threads::THREAD_NAME;
pub use names::{SpirvCapability, SpirvExtension, SpirvVersion, UnknownName};
pub use options::{Contraction, Options};
pub use output::Output;
use pipeline::Pipeline;
pub use timing::Timing;

/// Compiles a module of LLVM IR, as bitcode or as text. The same input always gives the same words.
pub fn compile(input: &[u8], options: &Options) -> Result<Output, Error> {
    guarded(input, || {
        let mut pipeline = Pipeline::new(options, options.threads_for(input));
        let module = pipeline.run(input)?;
        Ok(Output::new(module, Diagnostic::all(pipeline.warnings, input), pipeline.watch.timings))
    })
}

/// Compiles a module, and describes the result: its kernels, and why it needs what it needs.
pub fn report(input: &[u8], options: &Options) -> Result<report::Report, Error> {
    // The names of arguments come from the module.
    let output = compile(input, &options.clone().strip(false))?;
    guarded(input, || report::Report::of(output, &Pipeline::new(options, 1).read(input)?))
}

/// A point in the pipeline at which [`print_ir`] can show a module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Stage {
    /// As it was read: upgraded to current LLVM, without what has no bearing on SPIR-V.
    Read,
    /// Rewritten into the subset that maps directly to SPIR-V.
    Legalized,
}

/// Prints a module as text that LLVM accepts.
pub fn print_ir(input: &[u8], options: &Options, stage: Stage) -> Result<String, Error> {
    guarded(input, || {
        let mut pipeline = Pipeline::new(options, 1);
        let mut module = pipeline.read(input)?;
        if stage == Stage::Legalized {
            pipeline.lower(&mut module)?;
        }
        Ok(llspv_ir::print::module(&module))
    })
}

/// Places a fault in the input, and keeps a bug from unwinding into the caller's runtime.
fn guarded<T>(input: &[u8], work: impl FnOnce() -> llspv_ir::Result<T>) -> Result<T, Error> {
    let placed = || work().map_err(|fault| Error::new(fault, input));
    catch_unwind(AssertUnwindSafe(placed)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let message = format!("internal error: {}", text.unwrap_or("a panic"));
        Err(Error::new(Fault::new(FaultKind::Internal, message), input))
    })
}
