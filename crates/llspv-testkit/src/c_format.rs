//! Formats what a kernel passes to `printf`. As with a real driver, the host's C library does that.

use std::ffi::{CStr, CString, c_int};
use std::ptr;

use anyhow::{Context, Result};

pub enum Value<'a> {
    Int(c_int),
    Long(u64),
    Float(f64),
    Text(&'a CStr),
}

/// Appends a format to `text`, with what `convert` gives in place of each conversion.
pub fn expand(
    mut format: &[u8],
    text: &mut Vec<u8>,
    mut convert: impl FnMut(&str) -> Result<Vec<u8>>,
) -> Result<()> {
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        text.extend(&format[..start]);
        let is_last = |byte: &u8| !b"#0-+ .*123456789hlv".contains(byte);
        let length = format[start + 1..].iter().position(is_last);
        let end = start + length.context("the format ends in a conversion")? + 2;
        text.extend(convert(&String::from_utf8_lossy(&format[start..end]))?);
        format = &format[end..];
    }
    text.extend(format);
    Ok(())
}

/// Formats one value with a conversion that takes just such a value, such as `%5d` for an `Int`.
#[expect(unsafe_code, reason = "`snprintf` is given the one value that its format asks for")]
pub fn convert(conversion: &str, value: Value) -> Result<Vec<u8>> {
    let format = CString::new(conversion)?;
    let write = |start, size| unsafe {
        match value {
            Value::Int(value) => libc::snprintf(start, size, format.as_ptr(), value),
            Value::Long(value) => libc::snprintf(start, size, format.as_ptr(), value),
            Value::Float(value) => libc::snprintf(start, size, format.as_ptr(), value),
            Value::Text(value) => libc::snprintf(start, size, format.as_ptr(), value.as_ptr()),
        }
    };
    let mut text = vec![0u8; usize::try_from(write(ptr::null_mut(), 0))? + 1];
    write(text.as_mut_ptr().cast(), text.len());
    text.pop();
    Ok(text)
}
