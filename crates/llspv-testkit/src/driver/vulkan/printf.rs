//! Prints the records that kernels leave in the buffer for `printf`, as a Vulkan host must.

use std::ffi::CString;
use std::io::{self, Write};

use anyhow::{Context, Result, bail};

use super::interface::Format;
use crate::c_format::{self, Value};

/// Writes the buffer's records to standard output.
pub fn print(buffer: &[u8], formats: &[Format]) -> Result<()> {
    let (count, mut rest) = buffer.split_at(4);
    rest = &rest[..rest.len().min(4 * number(count) as usize)];
    let format = |id| formats.iter().find(|it| u64::from(it.id) == id).context("no such format");
    let mut text = Vec::new();
    while let Some(id) = rest.split_off(..4) {
        let Format { text: pattern, sizes, .. } = format(number(id))?;
        // The last record may not have fitted.
        let Some(mut record) = rest.split_off(..sizes.iter().sum()) else { break };
        let mut fields = sizes.iter().filter_map(|&size| record.split_off(..size));
        let mut next = || fields.next().context("a record has too few values");
        c_format::expand(pattern.as_bytes(), &mut text, |conversion| {
            let mut conversion = conversion.to_owned();
            while conversion.contains('*') {
                conversion = conversion.replacen('*', &(number(next()?) as i32).to_string(), 1);
            }
            match conversion.as_str() {
                "%%" => Ok(b"%".into()),
                _ if conversion.ends_with('s') => {
                    let string = CString::new(&*format(number(next()?))?.text)?;
                    c_format::convert(&conversion, Value::Text(&string))
                }
                _ => numbers(&conversion, next()?),
            }
        })?;
    }
    io::stdout().write_all(&text)?;
    Ok(io::stdout().flush()?)
}

/// Formats a number, or a vector with a conversion such as `%5.1v4hlf`.
fn numbers(conversion: &str, field: &[u8]) -> Result<Vec<u8>> {
    let (start, letter) = conversion.split_at(conversion.len() - 1);
    let (layout, rest) = start.split_at(start.find(['v', 'h', 'l']).unwrap_or(start.len()));
    let (lanes, length) = rest.split_at(rest.find(['h', 'l']).unwrap_or(rest.len()));
    let lanes = lanes.strip_prefix('v').map_or(Ok(1), str::parse)?;
    let is_float = "aAeEfFgG".contains(letter);
    let size = match length {
        _ if is_float && lanes == 1 => field.len(),
        "hh" => 1,
        "h" => 2,
        _ => field.len() / lanes,
    };
    let lane = |bytes: &[u8]| {
        let (bits, unused) = (number(bytes), 64 - 8 * size);
        let value = match (letter, size) {
            (_, 2) if is_float => Value::Float(half::f16::from_bits(bits as u16).into()),
            (_, 4) if is_float => Value::Float(f32::from_bits(bits as u32).into()),
            _ if is_float => Value::Float(f64::from_bits(bits)),
            ("d" | "i", _) => Value::Long(((bits << unused) as i64 >> unused) as u64),
            ("o" | "u" | "x" | "X" | "c" | "p", _) => Value::Long(bits),
            _ => bail!("OpenCL's `printf` has no conversion `{conversion}`"),
        };
        let length = if is_float || matches!(letter, "c" | "p") { "" } else { "ll" };
        c_format::convert(&format!("{layout}{length}{letter}"), value)
    };
    Ok(field.chunks(size).take(lanes).map(lane).collect::<Result<Vec<_>>>()?.join(&b','))
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low))
}
