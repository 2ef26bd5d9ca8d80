//! A compiler from LLVM IR to SPIR-V and PTX, and from SPIR-V back, with no LLVM inside it.
//!
//! [`compile`] takes the bitcode or the text of any LLVM release from 9 to 23, or SPIR-V. It does
//! no I/O, keeps no global state and never exits the process.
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
//!
//! The module's triple chooses the target: OpenCL kernels for `spir`, `spir64`, `spirv32` and
//! `spirv64`, and Vulkan compute shaders for `spirv-unknown-vulkan`. One for `nvptx64`, in the
//! module or in [`Options::triple`], gives [PTX](Output::ptx). Kernels become compute shaders if
//! the [`Environment`] is one of Vulkan, and [`VulkanHost`] then says what their host provides.
//!
//! - [`Options`] says what the output may use, such as a version of SPIR-V and extensions, and
//!   which libraries and other modules to link with the input.
//! - [`Output`] holds the result and its warnings, and [`Error`] says why there is no result.
//! - [`reverse`] translates SPIR-V to the bitcode or the text of a chosen LLVM release, and
//!   [`spec_constants`] lists the constants that can be set for that. [`write_ir`] also takes IR.
//! - [`report()`] lists a module's entry points and what it needs from a driver.
//! - [`print_ir`] and [`trace_passes`] show the IR on its way through the compiler.

#![warn(missing_docs)]

mod diagnostic;
mod environment;
mod lift;
#[cfg(test)]
mod manual;
mod names;
mod options;
mod output;
mod pipeline;
pub mod report;
mod source;
mod space;
mod specialization;
mod target;
mod timing;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use llspv_ir::{Fault, FaultKind, Module};

pub use diagnostic::{Diagnostic, Error, ErrorKind, Position};
pub use environment::Environment;
#[doc(hidden)]
pub use llspv_ir::threads::THREAD_NAME;
pub use names::{SpirvCapability, SpirvExtension, SpirvVersion, UnknownName};
pub use options::{
    ArgumentBlock, BuiltinConvention, Contraction, DebugInfo, DebugInfoVersion, FloatMode,
    LlvmVersion, Options, RangeOffset, VulkanHost, WidestScope,
};
pub use output::{LlvmForm, LlvmOutput, Output};
use pipeline::{Compiled, Pipeline};
pub use source::opencl::builtins::{
    BuiltinOverload, UnknownBuiltin, builtin_header, builtin_names,
};
pub use specialization::{SpecConstant, SpecValue};
pub use target::spirv::builtins::builtin_overloads;
pub use timing::Timing;

/// Compiles a module, given as LLVM's bitcode or text or as a kernel module of SPIR-V, to SPIR-V or
/// PTX.
///
/// The same input and options always give the same module.
///
/// # Errors
///
/// Fails if the input is malformed, too large, or cannot be translated within `options`.
/// [`Error::kind`] says which. A panic in llspv is caught and returned as [`ErrorKind::Internal`].
pub fn compile(input: &[u8], options: &Options) -> Result<Output, Error> {
    guarded(input, options, || {
        let Compiled { code, warnings, timings } = pipeline::compile(input, options)?;
        Ok(Output::new(code, Diagnostic::all(warnings, input, options), timings))
    })
}

/// Translates a kernel module of SPIR-V, in either byte order, to LLVM IR, as `llvm-spirv -r` does.
///
/// The input need not be valid or trusted. [`Options::llvm_version`],
/// [`Options::builtin_convention`] and [`Options::spec_constant`] say what to write.
///
/// ```
/// use llspv::{BuiltinConvention, LlvmForm, Options};
///
/// # let ir = br#"
/// #     target triple = "spir64"
/// #     define spir_kernel void @answer(ptr addrspace(1) %out) {
/// #       store i32 42, ptr addrspace(1) %out
/// #       ret void
/// #     }"#;
/// # let spirv = llspv::compile(ir, &Options::new())?.to_bytes();
/// let options =
///     Options::new().llvm_version("19".parse()?).builtin_convention(BuiltinConvention::OpenCl2_0);
/// let output = llspv::reverse(&spirv, &options, LlvmForm::Text)?;
/// assert!(str::from_utf8(output.bytes())?.contains("define spir_kernel void @answer"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if the input is not SPIR-V, is malformed or too large, is a shader, or cannot be
/// translated within `options`. A panic is returned as [`ErrorKind::Internal`].
pub fn reverse(input: &[u8], options: &Options, form: LlvmForm) -> Result<LlvmOutput, Error> {
    guarded(input, options, || source::input::expect_spirv(input))?;
    write_ir(input, options, form)
}

/// Does what [`reverse`] does, but for any input that [`compile`] takes. So it also converts LLVM
/// IR from one release to another, and joins modules as `llvm-link` does.
///
/// The result lacks the attributes and metadata that llspv does not read. It keeps the debug
/// information, unless [`Options::debug_info`] or [`Options::strip`] says otherwise.
///
/// # Errors
///
/// Fails if the input is malformed or too large, or if the release cannot express it.
pub fn write_ir(input: &[u8], options: &Options, form: LlvmForm) -> Result<LlvmOutput, Error> {
    let mut options = options.clone();
    options.writes_llvm = true;
    let form = match form {
        LlvmForm::Bitcode => llspv_llvm::Form::Bitcode,
        LlvmForm::Text => llspv_llvm::Form::Text,
    };
    guarded(input, &options, || {
        let Compiled { code, warnings, timings } = pipeline::write_llvm(input, &options, form)?;
        let warnings = Diagnostic::all(warnings, input, &options);
        Ok(LlvmOutput { written: code, warnings, timings })
    })
}

/// Returns whether `input` starts with SPIR-V's magic number, in either byte order.
pub fn is_spirv(input: &[u8]) -> bool {
    lift::is_spirv(input)
}

/// Lists the constants of a SPIR-V module that [`Options::spec_constant`] can set, in the module's
/// order. It does not read the module's functions.
///
/// # Errors
///
/// Fails if the input is not SPIR-V, or if its declarations are malformed.
pub fn spec_constants(input: &[u8]) -> Result<Vec<SpecConstant>, Error> {
    guarded(input, &Options::new(), || {
        source::input::expect_spirv(input)?;
        source::spirv::spec_constants(input)
    })
}

/// Returns a SPIR-V module, whether of kernels or of shaders, as text that `spirv-as` assembles.
///
/// The module need not be valid. What llspv does not know is printed as numbers.
///
/// # Errors
///
/// Fails if the input is not SPIR-V, or cannot be split into instructions.
pub fn disassemble(input: &[u8]) -> Result<String, Error> {
    guarded(input, &Options::new(), || {
        source::input::expect_spirv(input)?;
        llspv_spirv::disassemble(&lift::words(input)?).map_err(|it| Fault::invalid(it.to_string()))
    })
}

/// Compiles a module and describes the result: its entry points, their interfaces, and each thing
/// that it needs from a driver, with the reason.
///
/// A SPIR-V input, which may also be a shader, is described as it is unless
/// [the options could change it](Options::changes_spirv). Its requirements then have no reasons.
///
/// # Errors
///
/// Fails where [`compile`] does.
pub fn report(input: &[u8], options: &Options) -> Result<report::Report, Error> {
    if is_spirv(input) && !options.changes_spirv() {
        return guarded(input, options, || report::Report::of_spirv(&lift::words(input)?));
    }
    // The report takes the names of arguments from the SPIR-V, so they must not be stripped.
    let output = compile(input, &options.clone().strip(false))?;
    guarded(input, options, || {
        report::Report::of(output, &Pipeline::new(options, 1, None).read(input)?)
    })
}

/// A point in the pipeline at which [`print_ir`] can show a module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Stage {
    /// The module as it was read: upgraded to current LLVM, and without the parts that have no
    /// bearing on the output.
    Read,
    /// The module after all the passes, when it has only the types and operations that map directly
    /// to the target's.
    Legalized,
}

/// Returns a module as it is at `stage`, as text that LLVM accepts.
///
/// # Errors
///
/// Fails if the input cannot be read or is not valid, or if a pass before `stage` fails.
pub fn print_ir(input: &[u8], options: &Options, stage: Stage) -> Result<String, Error> {
    guarded(input, options, || {
        let mut options = options.clone();
        if stage == Stage::Read {
            options.debug_info.get_or_insert(DebugInfo::Full);
        }
        let mut pipeline = Pipeline::new(&options, 1, None);
        let mut module = pipeline.read(input)?;
        if stage == Stage::Legalized {
            pipeline.run_passes(&mut module)?;
        }
        llspv_passes::outline_called_kernels(&mut module)?;
        llspv_ir::debug::tidy(&mut module);
        Ok(llspv_ir::print::module(&module))
    })
}

/// Runs the passes on a module, and after each calls `observe` with its name and the IR it left.
///
/// The IR is printed only if `observe` formats it. If a pass fails, those before it have been
/// observed. The passes depend on the target, and may change between releases.
///
/// ```
/// let ir = br#"
///     target triple = "spir64"
///     define i24 @add(i24 %a, i24 %b) {
///       %sum = add i24 %a, %b
///       ret i24 %sum
///     }"#;
/// let mut widened = String::new();
/// llspv::trace_passes(ir, &llspv::Options::new(), |pass, ir| {
///     if pass == "legalize-types" {
///         widened = ir.to_string();
///     }
/// })?;
/// assert!(widened.contains("%sum = add i32 %a, %b"));
/// # Ok::<(), llspv::Error>(())
/// ```
pub fn trace_passes(
    input: &[u8],
    options: &Options,
    mut observe: impl FnMut(&str, &dyn fmt::Display),
) -> Result<(), Error> {
    let mut observer = |pass, module: &Module| {
        observe(pass, &fmt::from_fn(|f| f.write_str(&llspv_ir::print::module(module))));
    };
    guarded(input, options, || {
        let mut pipeline = Pipeline::new(options, 1, Some(&mut observer));
        let mut module = pipeline.read(input)?;
        pipeline.run_passes(&mut module).map(drop)
    })
}

/// Returns the names that [`trace_passes`] may give for any target, in alphabetical order.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    std::collections::BTreeSet::from_iter(pipeline::pass_names()).into_iter()
}

/// Runs `work`, and turns a fault into an [`Error`] with its location in `input`. A panic becomes
/// an error too, so that a bug never unwinds into the caller's runtime.
fn guarded<T>(
    input: &[u8],
    options: &Options,
    work: impl FnOnce() -> llspv_ir::Result<T>,
) -> Result<T, Error> {
    let located = || work().map_err(|fault| Error::new(fault, input, options));
    catch_unwind(AssertUnwindSafe(located)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let message = format!("internal error: {}", text.unwrap_or("a panic"));
        Err(Error::new(Fault::new(FaultKind::Internal, message), input, options))
    })
}
