//! Turns the keyword arguments of a call into [`Options`]. Each has the name of the method that it calls,
//! and `python/llspv/_options.py` has their types. A value of `None` stands for the default.

use std::str::FromStr;

use llspv::{Options, SpecValue, UnknownName, VulkanHost};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

type Value<'py> = Bound<'py, PyAny>;

pub fn parse(settings: &Bound<PyDict>) -> PyResult<Options> {
    apply_all(settings, option)
}

/// Applies each entry of a dictionary in turn. An error says which entry it is about.
fn apply_all<T: Default>(
    settings: &Bound<PyDict>,
    apply: fn(T, &str, &Value) -> PyResult<T>,
) -> PyResult<T> {
    settings.iter().filter(|entry| !entry.1.is_none()).try_fold(
        T::default(),
        |so_far, (key, value)| {
            apply(so_far, &key.extract::<String>()?, &value).map_err(|error| {
                let py = settings.py();
                PyErr::from_type(error.get_type(py), format!("option `{key}`: {}", error.value(py)))
            })
        },
    )
}

fn option(options: Options, key: &str, value: &Value) -> PyResult<Options> {
    Ok(match key {
        "environment" => options.environment(named(value)?),
        "triple" => options.triple(value.extract::<String>()?),
        "max_version" => options.max_version(named(value)?),
        "extensions" => fold(options, &value.call_method0("items")?, |options, item| {
            let (name, allowed): (Value, bool) = item.extract()?;
            Ok(match name.eq("all")? {
                true => options.all_extensions(allowed),
                false => options.extension(named(&name)?, allowed),
            })
        })?,
        "avoid_capabilities" => {
            fold(options, value, |options, name| Ok(options.avoid_capability(named(name)?)))?
        }
        "contraction" => options.contraction(named(value)?),
        "widest_scope" => options.widest_scope(named(value)?),
        "argument_type_strings" => options.argument_type_strings(value.extract()?),
        "allow_unknown_intrinsics" => fold(options, value, |options, prefix| {
            Ok(options.allow_unknown_intrinsics(prefix.extract::<String>()?))
        })?,
        "vulkan_host" => options.vulkan_host(apply_all(value.cast()?, host_option)?),
        "cpu" => options.cpu(value.extract::<String>()?),
        "features" => options.features(&value.extract::<String>()?),
        "strip" => options.strip(value.extract()?),
        "debug_info" => options.debug_info(named(value)?),
        "debug_info_version" => options.debug_info_version(named(value)?),
        "llvm_version" => options.llvm_version(named(value)?),
        "builtin_convention" => options.builtin_convention(named(value)?),
        "spec_constants" => fold(options, value, |options, item| {
            let (id, bytes): (u32, Vec<u8>) = item.extract()?;
            let refusal = || PyValueError::new_err("a value must have 1 to 8 bytes");
            Ok(options.spec_constant(id, SpecValue::from_ne_bytes(&bytes).ok_or_else(refusal)?))
        })?,
        "link" | "libraries" => fold(options, value, |options, item| {
            let (name, bytes): (String, Vec<u8>) = item.extract()?;
            Ok(if key == "link" { options.link(name, bytes) } else { options.library(name, bytes) })
        })?,
        "input_name" => options.input_name(value.extract::<String>()?),
        "threads" => options.threads(value.extract()?),
        "timings" => options.timings(value.extract()?),
        _ => return Err(unknown()),
    })
}

fn host_option(host: VulkanHost, key: &str, value: &Value) -> PyResult<VulkanHost> {
    Ok(match key {
        "push_constant_bytes" => host.push_constant_bytes(value.extract()?),
        "uniform_bytes" => host.uniform_bytes(value.extract()?),
        "arguments" => host.arguments(named(value)?),
        "range_offset" => host.range_offset(named(value)?),
        "printf_bytes" => host.printf_bytes(value.extract()?),
        "private_constant_bytes" => host.private_constant_bytes(value.extract()?),
        "has_int64" => host.has_int64(value.extract()?),
        "has_accurate_sqrt" => host.has_accurate_sqrt(value.extract()?),
        "has_fused_fma" => host.has_fused_fma(value.extract()?),
        "float_modes" => fold(host, value, |host, item| match item.extract::<(Value, u32)>()? {
            (mode, bits @ (16 | 32 | 64)) => Ok(host.float_mode(named(&mode)?, bits)),
            _ => Err(PyValueError::new_err("a float has 16, 32 or 64 bits")),
        })?,
        _ => return Err(unknown()),
    })
}

fn unknown() -> PyErr {
    PyTypeError::new_err("there is no such option")
}

/// Parses a name such as `vulkan1.3`, or a number such as the 19 of a release of LLVM.
fn named<T: FromStr<Err = UnknownName>>(value: &Value) -> PyResult<T> {
    value
        .str()?
        .to_cow()?
        .parse()
        .map_err(|error: UnknownName| PyValueError::new_err(error.to_string()))
}

/// Applies each item of an iterable. A string would be taken for its characters, so it is refused.
fn fold<T>(start: T, items: &Value, apply: impl Fn(T, &Value) -> PyResult<T>) -> PyResult<T> {
    if items.is_instance_of::<pyo3::types::PyString>() {
        return Err(PyTypeError::new_err("it takes a list, not one string"));
    }
    items.try_iter()?.try_fold(start, |so_far, item| apply(so_far, &item?))
}
