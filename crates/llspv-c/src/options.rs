//! The functions on the header's `llspv_options`, which is an [`Options`].

use std::ffi::{CStr, c_char, c_void};
use std::mem;
use std::str::FromStr;

use llspv::{LlvmVersion, Options, SpecValue};

use crate::slice_of;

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

/// Applies a builder method in place. Returns false, and changes nothing, if the options or the
/// value are missing.
fn set<T>(
    options: Option<&mut Options>,
    value: Option<T>,
    change: impl FnOnce(Options, T) -> Options,
) -> bool {
    let Some((options, value)) = options.zip(value) else { return false };
    *options = change(mem::take(options), value);
    true
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_new() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_free(options: Option<Box<Options>>) {
    drop(options);
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_max_version(options: Option<&mut Options>, version: Text) -> bool {
    set(options, version.parse(), Options::max_version)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_extension(
    options: Option<&mut Options>,
    name: Text,
    allowed: bool,
) -> bool {
    if name.parse::<String>().is_some_and(|name| name == "all") {
        return set(options, Some(allowed), Options::all_extensions);
    }
    set(options, name.parse(), |options, extension| options.extension(extension, allowed))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_environment(options: Option<&mut Options>, name: Text) -> bool {
    set(options, name.parse(), Options::environment)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_triple(options: Option<&mut Options>, triple: Text) -> bool {
    set(options, triple.parse::<String>(), Options::triple)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_cpu(options: Option<&mut Options>, name: Text) -> bool {
    set(options, name.parse::<String>(), Options::cpu)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_add_features(options: Option<&mut Options>, list: Text) -> bool {
    set(options, list.parse::<String>(), |options, list| options.features(&list))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_contraction(options: Option<&mut Options>, mode: Text) -> bool {
    set(options, mode.parse(), Options::contraction)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_widest_scope(options: Option<&mut Options>, scope: Text) -> bool {
    set(options, scope.parse(), Options::widest_scope)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_strip(options: Option<&mut Options>, strip: bool) -> bool {
    set(options, Some(strip), Options::strip)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_debug_info(options: Option<&mut Options>, amount: Text) -> bool {
    set(options, amount.parse(), Options::debug_info)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_debug_info_version(
    options: Option<&mut Options>,
    name: Text,
) -> bool {
    set(options, name.parse(), Options::debug_info_version)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_threads(options: Option<&mut Options>, threads: usize) -> bool {
    set(options, Some(threads), Options::threads)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_argument_type_strings(
    options: Option<&mut Options>,
    record: bool,
) -> bool {
    set(options, Some(record), Options::argument_type_strings)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_avoid_capability(options: Option<&mut Options>, name: Text) -> bool {
    set(options, name.parse(), Options::avoid_capability)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_allow_unknown_intrinsics(
    options: Option<&mut Options>,
    prefix: Text,
) -> bool {
    set(options, prefix.parse::<String>(), Options::allow_unknown_intrinsics)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_input_name(options: Option<&mut Options>, name: Text) -> bool {
    set(options, name.name(), Options::input_name)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_llvm_version(options: Option<&mut Options>, major: u32) -> bool {
    set(options, LlvmVersion::new(major), Options::llvm_version)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_builtin_convention(
    options: Option<&mut Options>,
    name: Text,
) -> bool {
    set(options, name.parse(), Options::builtin_convention)
}

/// # Safety
/// `value` is null or points to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn llspv_options_set_spec_constant(
    options: Option<&mut Options>,
    id: u32,
    value: *const c_void,
    size: usize,
) -> bool {
    // SAFETY: the caller's promise is the one that is needed.
    let value = unsafe { slice_of(value, size) }.and_then(SpecValue::from_ne_bytes);
    set(options, value, |options, value| options.spec_constant(id, value))
}

/// # Safety
/// `bytes` is null or points to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn llspv_options_add_library(
    options: Option<&mut Options>,
    name: Text,
    bytes: *const c_void,
    size: usize,
) -> bool {
    // SAFETY: the caller's promise is the one that is needed.
    let module = name.name().zip(unsafe { slice_of(bytes, size) });
    set(options, module, |options, (name, bytes)| options.library(name, bytes.to_vec()))
}

/// # Safety
/// `bytes` is null or points to `size` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn llspv_options_link(
    options: Option<&mut Options>,
    name: Text,
    bytes: *const c_void,
    size: usize,
) -> bool {
    // SAFETY: the caller's promise is the one that is needed.
    let module = name.name().zip(unsafe { slice_of(bytes, size) });
    set(options, module, |options, (name, bytes)| options.link(name, bytes.to_vec()))
}
