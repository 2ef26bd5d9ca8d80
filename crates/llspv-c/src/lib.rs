//! The C interface of llspv. `include/llspv.h` documents it.
//!
//! The header's opaque pointers are boxes where ownership passes and references elsewhere. A null
//! pointer is `None`. This file has the functions that make results.

#![allow(unsafe_code, reason = "this crate is the boundary with C")]

mod diagnostic;
mod options;
mod result;
mod vulkan_host;

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::str::FromStr;
use std::{ptr, slice};

use llspv::{Environment, LlvmForm, LlvmVersion, Options, SpirvExtension, Stage};

use crate::result::{Outcome, Product, Status};

/// The values of the header's `llspv_llvm_form` and `llspv_stage`, in order.
const FORMS: [LlvmForm; 2] = [LlvmForm::Bitcode, LlvmForm::Text];
const STAGES: [Stage; 2] = [Stage::Read, Stage::Legalized];

/// A `const char *` from the caller, who promises that it is null or a C string.
#[repr(transparent)]
struct Text(*const c_char);

impl Text {
    fn get(&self) -> Option<&CStr> {
        // SAFETY: only C makes a `Text`, and the header asks for a C string.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// Returns the string as the name of a file, which need not be UTF-8.
    fn name(&self) -> Option<String> {
        Some(self.get()?.to_string_lossy().into_owned())
    }

    /// Parses the string, or returns `None` if it is null, not UTF-8 or not a `T`.
    fn parse<T: FromStr>(&self) -> Option<T> {
        self.get()?.to_str().ok()?.parse().ok()
    }
}

/// A `const void *` from the caller, who promises that it is null or points to as many bytes as the
/// next argument says.
#[repr(transparent)]
struct Bytes(*const c_void);

impl Bytes {
    fn get(&self, size: usize) -> Option<&[u8]> {
        // SAFETY: only C makes a `Bytes`, and each function passes the size that came with it.
        (!self.0.is_null()).then(|| unsafe { slice::from_raw_parts(self.0.cast(), size) })
    }
}

/// Returns text as a C string, with an escape for each NUL in it.
fn c_string(text: impl ToString) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

fn pointer_to(text: Option<&CString>) -> *const c_char {
    text.map_or(ptr::null(), |text| text.as_ptr())
}

/// Calls `work` with the caller's input and options, or with the defaults for a null pointer.
fn run(
    input: Option<&[u8]>,
    options: Option<&Options>,
    work: impl FnOnce(&[u8], &Options) -> Result<Outcome, llspv::Error>,
) -> Box<Outcome> {
    let work = || work(input.unwrap_or_default(), options.unwrap_or(&Options::new()));
    Box::new(match llspv_embed::isolated(work) {
        Ok(outcome) => outcome.unwrap_or_else(|error| Outcome::failed(&error)),
        Err(error) => Outcome::refused(Status::Limit, format!("no stack could be made: {error}")),
    })
}

/// Makes the result for the value of one of the header's enumerations, if it is in `table`.
fn with_choice<T: Copy>(
    (table, what): (&[T], &str),
    index: c_uint,
    make: impl FnOnce(T) -> Box<Outcome>,
) -> Box<Outcome> {
    let refusal = || Outcome::refused(Status::Unsupported, format!("{index} is no {what}")).into();
    table.get(index as usize).copied().map_or_else(refusal, make)
}

fn lines(items: impl IntoIterator<Item = impl ToString>) -> String {
    String::from_iter(items.into_iter().map(|item| item.to_string() + "\n"))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn llspv_oldest_llvm_version() -> u32 {
    LlvmVersion::OLDEST.major()
}

#[unsafe(no_mangle)]
extern "C" fn llspv_newest_llvm_version() -> u32 {
    LlvmVersion::NEWEST.major()
}

#[unsafe(no_mangle)]
extern "C" fn llspv_is_spirv(input: Bytes, size: usize) -> bool {
    input.get(size).is_some_and(llspv::is_spirv)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_compile(input: Bytes, size: usize, options: Option<&Options>) -> Box<Outcome> {
    run(input.get(size), options, |it, with| llspv::compile(it, with).map(Outcome::compiled))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_reverse(
    input: Bytes,
    size: usize,
    options: Option<&Options>,
    form: c_uint,
) -> Box<Outcome> {
    with_choice((&FORMS, "form of LLVM IR"), form, |form| {
        run(input.get(size), options, |it, with| {
            llspv::reverse(it, with, form).map(Outcome::written)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn llspv_write_ir(
    input: Bytes,
    size: usize,
    options: Option<&Options>,
    form: c_uint,
) -> Box<Outcome> {
    with_choice((&FORMS, "form of LLVM IR"), form, |form| {
        run(input.get(size), options, |it, with| {
            llspv::write_ir(it, with, form).map(Outcome::written)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn llspv_report(input: Bytes, size: usize, options: Option<&Options>) -> Box<Outcome> {
    run(input.get(size), options, |it, with| llspv::report(it, with).map(Outcome::reported))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_disassemble(input: Bytes, size: usize) -> Box<Outcome> {
    run(input.get(size), None, |it, _| llspv::disassemble(it).map(Outcome::text))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_spec_constants(input: Bytes, size: usize) -> Box<Outcome> {
    let listed = |all| Outcome::new(Product::SpecConstants(all), &[], &[]);
    run(input.get(size), None, |it, _| llspv::spec_constants(it).map(listed))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_print_ir(
    input: Bytes,
    size: usize,
    options: Option<&Options>,
    stage: c_uint,
) -> Box<Outcome> {
    with_choice((&STAGES, "stage"), stage, |stage| {
        run(input.get(size), options, |it, with| {
            llspv::print_ir(it, with, stage).map(Outcome::text)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn llspv_trace_passes(
    input: Bytes,
    size: usize,
    options: Option<&Options>,
    observe: Option<extern "C" fn(*mut c_void, *const c_char, *const c_char)>,
    context: *mut c_void,
) -> Box<Outcome> {
    run(input.get(size), options, |it, with| {
        llspv::trace_passes(it, with, |pass, ir| {
            if let Some(observe) = observe {
                let (pass, ir) = (c_string(pass), c_string(ir));
                observe(context, pass.as_ptr(), ir.as_ptr());
            }
        })?;
        Ok(Outcome::new(Product::Nothing, &[], &[]))
    })
}

#[unsafe(no_mangle)]
extern "C" fn llspv_pass_names() -> Box<Outcome> {
    run(None, None, |_, _| Ok(Outcome::text(lines(llspv::pass_names()))))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_extension_names() -> Box<Outcome> {
    run(None, None, |_, _| Ok(Outcome::text(lines(SpirvExtension::all()))))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_environment_names() -> Box<Outcome> {
    run(None, None, |_, _| Ok(Outcome::text(lines(Environment::all()))))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_builtin_names() -> Box<Outcome> {
    run(None, None, |_, _| Ok(Outcome::text(lines(llspv::builtin_names()))))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_builtin_overloads(name: Text) -> Box<Outcome> {
    run(None, None, |_, _| {
        let overloads = llspv::builtin_overloads(&name.name().unwrap_or_default());
        let refusal = |unknown| Outcome::refused(Status::Unsupported, unknown);
        Ok(overloads.map_or_else(refusal, Outcome::overloads))
    })
}

#[unsafe(no_mangle)]
extern "C" fn llspv_builtin_header() -> Box<Outcome> {
    run(None, None, |_, _| Ok(Outcome::text(llspv::builtin_header())))
}
