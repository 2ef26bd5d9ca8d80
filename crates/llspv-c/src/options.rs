//! The functions on the header's `llspv_options`, which is an [`Options`].

use std::mem;

use llspv::{LlvmVersion, Options, SpecValue, VulkanHost};

use crate::{Bytes, Text};

/// Applies a builder method in place. Returns false, and changes nothing, if the options or the
/// value are missing.
pub fn set<O: Default, T>(
    options: Option<&mut O>,
    value: Option<T>,
    change: impl FnOnce(O, T) -> O,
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
extern "C" fn llspv_options_clone(options: Option<&Options>) -> Box<Options> {
    Box::new(options.cloned().unwrap_or_default())
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_changes_spirv(options: Option<&Options>) -> bool {
    options.is_some_and(Options::changes_spirv)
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

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_spec_constant(
    options: Option<&mut Options>,
    id: u32,
    value: Bytes,
    size: usize,
) -> bool {
    let value = value.get(size).and_then(SpecValue::from_ne_bytes);
    set(options, value, |options, value| options.spec_constant(id, value))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_add_library(
    options: Option<&mut Options>,
    name: Text,
    bytes: Bytes,
    size: usize,
) -> bool {
    let module = name.name().zip(bytes.get(size));
    set(options, module, |options, (name, bytes)| options.library(name, bytes.to_vec()))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_link(
    options: Option<&mut Options>,
    name: Text,
    bytes: Bytes,
    size: usize,
) -> bool {
    let module = name.name().zip(bytes.get(size));
    set(options, module, |options, (name, bytes)| options.link(name, bytes.to_vec()))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_timings(options: Option<&mut Options>, measure: bool) -> bool {
    set(options, Some(measure), Options::timings)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_vulkan_host(
    options: Option<&mut Options>,
    host: Option<&VulkanHost>,
) -> bool {
    set(options, host.copied(), Options::vulkan_host)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_options_set_extension_group(
    options: Option<&mut Options>,
    names: Text,
    allowed: bool,
) -> bool {
    let parse =
        |names: String| names.split(',').map(|it| it.parse().ok()).collect::<Option<Vec<_>>>();
    set(options, names.parse().and_then(parse), |options, group| {
        options.extension_group(group, allowed)
    })
}
