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
mod platform;
mod pointers;
pub mod report;
mod space;
mod timing;
mod vulkan;
mod writer;

use std::panic::{AssertUnwindSafe, catch_unwind};

use llspv_ir::{Fault, FaultKind, Module};

pub use builtins::{
    BuiltinOverload, UnknownBuiltin, builtin_header, builtin_names, builtin_overloads,
};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Position};
use emit::Addressing;
pub use environment::Environment;
#[doc(hidden)]
pub use llspv_ir::threads::THREAD_NAME;
pub use names::{SpirvCapability, SpirvExtension, SpirvVersion, UnknownName};
pub use options::{Contraction, Options};
pub use output::Output;
use platform::Platform;
use timing::Stopwatch;
pub use timing::Timing;

/// Compiles a module of LLVM IR, as bitcode or as text. The same input always gives the same words.
pub fn compile(input: &[u8], options: &Options) -> Result<Output, Error> {
    guarded(input, || {
        let (mut warnings, mut watch) = (Vec::new(), Stopwatch::new(options.timings));
        let mut module = read(input, options, &mut watch)?;
        let (platform, shader) = lower(&mut module, options, &mut warnings)?;
        watch.lap("legalize");
        let builtins = builtins::resolve(&mut module, &mut warnings)?;
        watch.lap("builtins");
        let addressing = match shader {
            Some(shader) => Addressing::Logical(shader),
            None => {
                Addressing::Physical(pointers::infer(&mut module, &builtins, &platform.target)?)
            }
        };
        watch.lap("pointers");
        let module =
            emit::emit(&mut module, &builtins, &addressing, &platform, options, &mut warnings)?;
        watch.lap("emit");
        Ok(Output { module, warnings: Diagnostic::all(warnings, input), timings: watch.timings })
    })
}

/// Compiles a module, and describes the result: its kernels, and why it needs what it needs.
pub fn report(input: &[u8], options: &Options) -> Result<report::Report, Error> {
    // The names of arguments come from the module.
    let output = compile(input, &options.clone().strip(false))?;
    guarded(input, || report::Report::of(output, &read(input, options, &mut Stopwatch::default())?))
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
        let mut module = read(input, options, &mut Stopwatch::default())?;
        if stage == Stage::Legalized {
            lower(&mut module, options, &mut Vec::new())?;
        }
        Ok(llspv_ir::print::module(&module))
    })
}

fn read(input: &[u8], options: &Options, watch: &mut Stopwatch) -> llspv_ir::Result<Module> {
    let threads = options.threads_for(input);
    let module = input::read(input, threads)?;
    watch.lap("read");
    llspv_ir::verify_with_threads(&module, threads)?;
    watch.lap("verify");
    Ok(module)
}

fn lower(
    module: &mut Module,
    options: &Options,
    warnings: &mut Vec<Fault>,
) -> llspv_ir::Result<(Platform, Option<vulkan::Shader>)> {
    let platform = Platform::of(module, options)?;
    if platform.is_vulkan() {
        let shader = vulkan::lower(module, &platform.target, warnings)?;
        return Ok((platform, Some(shader)));
    }
    builtins::load_variables(module)?;
    legalize::legalize(module, &platform.target, warnings)?;
    Ok((platform, None))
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
