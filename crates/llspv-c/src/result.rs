//! The header's `llspv_result`, and the functions that read one.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::OnceLock;

use llspv::report::Report;
use llspv::{BuiltinOverload, Diagnostic, ErrorKind, LlvmOutput, Output, SpecConstant, Timing};

use crate::diagnostic::Parts;
use crate::{c_string, lines, pointer_to};

/// The header's `llspv_status`, whose values must stay in the same order.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Status {
    Success,
    InvalidInput,
    Unsupported,
    Limit,
    Internal,
}

pub struct Outcome {
    status: Status,
    product: Product,
    message: CString,
    /// The error, or else the warnings.
    diagnostics: Vec<Parts>,
    /// The name of each stage, and its seconds.
    timings: Vec<(CString, f64)>,
}

/// What a call has made.
pub enum Product {
    Nothing,
    /// The assembly is made when it is first asked for.
    Spirv {
        output: Box<Output>,
        version: CString,
        assembly: OnceLock<CString>,
    },
    Ptx(CString),
    /// The bytes are bitcode or text, and then a NUL that is not part of it.
    Llvm {
        bytes: Vec<u8>,
        version: CString,
    },
    /// A report, or the overloads of a builtin.
    Description {
        text: CString,
        json: CString,
    },
    Text(CString),
    SpecConstants(Vec<SpecConstant>),
}

impl Outcome {
    pub fn new(product: Product, warnings: &[Diagnostic], timings: &[Timing]) -> Self {
        Self {
            status: Status::Success,
            product,
            message: c_string(String::from_iter(
                warnings.iter().map(|it| format!("warning: {it}\n")),
            )),
            diagnostics: warnings.iter().map(Parts::of).collect(),
            timings: timings
                .iter()
                .map(|it| (c_string(it.stage), it.duration.as_secs_f64()))
                .collect(),
        }
    }

    pub fn compiled(output: Output) -> Self {
        let outcome = Self::new(Product::Nothing, output.warnings(), output.timings());
        let product = output.ptx().map(|text| Product::Ptx(c_string(text))).unwrap_or_else(|| {
            let version = c_string(output.version());
            Product::Spirv { output: output.into(), version, assembly: OnceLock::new() }
        });
        Self { product, ..outcome }
    }

    pub fn written(output: LlvmOutput) -> Self {
        let outcome = Self::new(Product::Nothing, output.warnings(), output.timings());
        let (version, mut bytes) = (c_string(output.version()), output.into_bytes());
        bytes.push(0);
        Self { product: Product::Llvm { bytes, version }, ..outcome }
    }

    pub fn reported(report: Report) -> Self {
        let json = c_string(serde_json::to_string(&report).unwrap_or_default());
        Self::new(Product::Description { text: c_string(&report), json }, &report.warnings, &[])
    }

    pub fn overloads(all: Vec<BuiltinOverload>) -> Self {
        let json = c_string(serde_json::to_string(&all).unwrap_or_default());
        Self::new(Product::Description { text: c_string(lines(all)), json }, &[], &[])
    }

    pub fn text(text: String) -> Self {
        Self::new(Product::Text(c_string(text)), &[], &[])
    }

    pub fn failed(error: &llspv::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidInput => Status::InvalidInput,
            ErrorKind::Unsupported => Status::Unsupported,
            ErrorKind::Limit => Status::Limit,
            _ => Status::Internal,
        };
        Self { diagnostics: vec![Parts::of(error.diagnostic())], ..Self::refused(status, error) }
    }

    /// Returns the result of a call that has failed before it came to its input.
    pub fn refused(status: Status, reason: impl ToString) -> Self {
        let reason = reason.to_string();
        let (message, diagnostics) =
            (c_string(format!("error: {reason}\n")), vec![Parts::with_only(&reason)]);
        Self { status, product: Product::Nothing, message, diagnostics, timings: Vec::new() }
    }
}

fn product(result: Option<&Outcome>) -> &Product {
    result.map_or(&Product::Nothing, |result| &result.product)
}

fn words(result: Option<&Outcome>) -> Option<&[u32]> {
    if let Product::Spirv { output, .. } = product(result) { Some(output.words()) } else { None }
}

fn llvm(result: Option<&Outcome>) -> Option<&[u8]> {
    if let Product::Llvm { bytes, .. } = product(result) { Some(bytes) } else { None }
}

fn spec_constants(result: Option<&Outcome>) -> &[SpecConstant] {
    if let Product::SpecConstants(all) = product(result) { all } else { &[] }
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_status(result: Option<&Outcome>) -> Status {
    result.map_or(Status::InvalidInput, |result| result.status)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_words(result: Option<&Outcome>) -> *const u32 {
    words(result).map_or(ptr::null(), <[u32]>::as_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_word_count(result: Option<&Outcome>) -> usize {
    words(result).map_or(0, <[u32]>::len)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_ptx(result: Option<&Outcome>) -> *const c_char {
    if let Product::Ptx(text) = product(result) { text.as_ptr() } else { ptr::null() }
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_assembly(result: Option<&Outcome>) -> *const c_char {
    let Product::Spirv { output, assembly, .. } = product(result) else {
        return llspv_result_ptx(result);
    };
    pointer_to(
        llspv_embed::isolated(|| assembly.get_or_init(|| c_string(output.to_assembly()))).ok(),
    )
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_version(result: Option<&Outcome>) -> *const c_char {
    match product(result) {
        Product::Spirv { version, .. } | Product::Llvm { version, .. } => version.as_ptr(),
        _ => ptr::null(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_llvm(result: Option<&Outcome>) -> *const c_char {
    llvm(result).map_or(ptr::null(), |bytes| bytes.as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_llvm_size(result: Option<&Outcome>) -> usize {
    llvm(result).map_or(0, |bytes| bytes.len() - 1)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_text(result: Option<&Outcome>) -> *const c_char {
    match product(result) {
        Product::Description { text, .. } | Product::Text(text) => text.as_ptr(),
        _ => ptr::null(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_json(result: Option<&Outcome>) -> *const c_char {
    if let Product::Description { json, .. } = product(result) {
        json.as_ptr()
    } else {
        ptr::null()
    }
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_spec_constant_count(result: Option<&Outcome>) -> usize {
    spec_constants(result).len()
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_spec_constant_id(result: Option<&Outcome>, index: usize) -> u32 {
    spec_constants(result).get(index).map_or(0, |constant| constant.id)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_spec_constant_size(result: Option<&Outcome>, index: usize) -> usize {
    spec_constants(result).get(index).map_or(0, SpecConstant::size)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_spec_constant_bits(result: Option<&Outcome>, index: usize) -> u32 {
    spec_constants(result).get(index).map_or(0, |constant| constant.bits)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_spec_constant_is_float(result: Option<&Outcome>, index: usize) -> bool {
    spec_constants(result).get(index).is_some_and(|constant| constant.is_float)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_spec_constant_default(result: Option<&Outcome>, index: usize) -> u64 {
    spec_constants(result).get(index).map_or(0, |constant| constant.default)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_message(result: Option<&Outcome>) -> *const c_char {
    result.map_or(c"", |result| &result.message).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_diagnostic(result: Option<&Outcome>, index: usize) -> Option<&Parts> {
    result?.diagnostics.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_timing_stage(result: Option<&Outcome>, index: usize) -> *const c_char {
    pointer_to(result.and_then(|it| it.timings.get(index)).map(|timing| &timing.0))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_timing_seconds(result: Option<&Outcome>, index: usize) -> f64 {
    result.and_then(|it| it.timings.get(index)).map_or(0.0, |timing| timing.1)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_result_free(result: Option<Box<Outcome>>) {
    drop(result);
}
