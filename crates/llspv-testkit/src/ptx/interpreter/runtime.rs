//! The functions that NVIDIA's driver gives every module: `vprintf`, `malloc`, `free` and
//! `__assertfail`.

use std::ffi::{CString, c_int};

use anyhow::{Result, bail, ensure};

use super::Device;
use super::memory::Access;
use super::thread::Thread;
use super::types::{Space, little_endian};
use crate::c_format::{self, Value};

/// The most arguments that CUDA's `printf` takes after the format.
const MOST_PRINTED_VALUES: u32 = 32;

/// Calls the function `name`, and returns the bytes of its result if it has one.
pub fn call(
    name: &str,
    arguments: &[Vec<u8>],
    thread: &mut Thread,
    device: &mut Device,
) -> Result<Option<Vec<u8>>> {
    let arguments =
        Vec::from_iter(arguments.iter().map(|it| little_endian(&it[..it.len().min(8)])));
    let mut caller = Caller { thread, device, next_value: 0, values: 0 };
    Ok(match (name, &arguments[..]) {
        ("vprintf", &[format, values]) => Some(caller.print(format, values)?.to_le_bytes().into()),
        ("malloc", &[size]) => {
            let address = caller.device.memory.global.allocate(size as usize, 16);
            Some(address.unwrap_or(0).to_le_bytes().into())
        }
        ("free", &[0]) => None,
        ("free", &[address]) => caller.device.memory.global.free(address).map(|()| None)?,
        ("__assertfail", &[message, file, line, ..]) => {
            let (message, file) = (caller.string(message)?, caller.string(file)?);
            bail!("the assertion {message:?} failed, on line {line} of {file:?}")
        }
        _ => bail!("`{name}` has no body"),
    })
}

/// The thread that has called one of these functions.
struct Caller<'c, 't, 'd> {
    thread: &'c mut Thread<'t>,
    device: &'c mut Device<'d>,
    /// The generic address after the last value that was printed, and the number of those values.
    next_value: u64,
    values: u32,
}

impl Caller<'_, '_, '_> {
    fn load(&mut self, address: u64, size: usize) -> Result<u64> {
        let (local, place) = (&mut self.thread.local, (Space::Generic, address));
        Ok(little_endian(self.device.memory.access(local, place, size, Access::Read)?))
    }

    fn string(&mut self, address: u64) -> Result<CString> {
        let mut bytes = Vec::new();
        loop {
            match self.load(address + bytes.len() as u64, 1)? {
                0 => return Ok(CString::new(bytes)?),
                byte => bytes.push(byte as u8),
            }
        }
    }

    /// Takes the next value to print, which is aligned to its size.
    fn value(&mut self, size: usize) -> Result<u64> {
        self.values += 1;
        ensure!(self.values <= MOST_PRINTED_VALUES, "`vprintf` is given too many values");
        let address = self.next_value.next_multiple_of(size as u64);
        self.next_value = address + size as u64;
        self.load(address, size)
    }

    /// Carries out `vprintf`, which returns the number of values and not that of characters.
    fn print(&mut self, format: u64, values: u64) -> Result<i32> {
        if format == 0 {
            return Ok(-1);
        }
        self.next_value = values;
        let format = self.string(format)?;
        let mut text = Vec::new();
        c_format::expand(format.as_bytes(), &mut text, |conversion| self.convert(conversion))?;
        self.device.printed.extend(text);
        Ok(self.values as i32)
    }

    /// Formats the next value.
    fn convert(&mut self, conversion: &str) -> Result<Vec<u8>> {
        let mut spelled = conversion.to_owned();
        while spelled.contains('*') {
            spelled = spelled.replacen('*', &(self.value(4)? as i32).to_string(), 1);
        }
        let formatted = |value: Value| c_format::convert(&spelled, value);
        let (start, kind) =
            conversion.split_at(conversion.floor_char_boundary(conversion.len() - 1));
        let size = start.find(['h', 'l']).map_or("", |at| &start[at..]);
        Ok(match (size, kind) {
            ("", "%") => b"%".to_vec(),
            ("" | "h", "d" | "i" | "o" | "u" | "x" | "X") | ("", "c") => {
                formatted(Value::Int(self.value(4)? as c_int))?
            }
            ("l" | "ll", "d" | "i" | "o" | "u" | "x" | "X") | ("", "p") => {
                formatted(Value::Long(self.value(8)?))?
            }
            ("" | "l", "a" | "A" | "e" | "E" | "f" | "F" | "g" | "G") => {
                formatted(Value::Float(f64::from_bits(self.value(8)?)))?
            }
            ("", "s") => {
                let string = self.value(8).and_then(|address| self.string(address))?;
                formatted(Value::Text(&string))?
            }
            _ => bail!("CUDA's `printf` has no conversion `{conversion}`"),
        })
    }
}
