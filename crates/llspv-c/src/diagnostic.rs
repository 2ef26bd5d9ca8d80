//! The header's `llspv_diagnostic`: the parts of an error or a warning, as C strings.

use std::ffi::{CString, c_char};

use llspv::{Diagnostic, Position};

use crate::{c_string, pointer_to};

#[derive(Default)]
pub struct Parts {
    message: CString,
    notes: Vec<CString>,
    file: Option<CString>,
    position: Option<Position>,
    symbol: Option<CString>,
    instruction: Option<CString>,
    source_line: Option<CString>,
}

impl Parts {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        Self {
            message: c_string(diagnostic.message()),
            notes: diagnostic.notes().map(c_string).collect(),
            file: diagnostic.file().map(c_string),
            position: diagnostic.position(),
            symbol: diagnostic.symbol().map(c_string),
            instruction: diagnostic.instruction().map(c_string),
            source_line: diagnostic.source_line().map(c_string),
        }
    }

    pub fn with_only(message: &str) -> Self {
        Self { message: c_string(message), ..Self::default() }
    }
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_message(parts: Option<&Parts>) -> *const c_char {
    pointer_to(parts.map(|it| &it.message))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_note(parts: Option<&Parts>, index: usize) -> *const c_char {
    pointer_to(parts.and_then(|it| it.notes.get(index)))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_file(parts: Option<&Parts>) -> *const c_char {
    pointer_to(parts.and_then(|it| it.file.as_ref()))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_line(parts: Option<&Parts>) -> usize {
    parts.and_then(|it| it.position).map_or(0, |position| position.line)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_column(parts: Option<&Parts>) -> usize {
    parts.and_then(|it| it.position).map_or(0, |position| position.column)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_offset(parts: Option<&Parts>) -> usize {
    parts.and_then(|it| it.position).map_or(0, |position| position.offset)
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_symbol(parts: Option<&Parts>) -> *const c_char {
    pointer_to(parts.and_then(|it| it.symbol.as_ref()))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_instruction(parts: Option<&Parts>) -> *const c_char {
    pointer_to(parts.and_then(|it| it.instruction.as_ref()))
}

#[unsafe(no_mangle)]
extern "C" fn llspv_diagnostic_source_line(parts: Option<&Parts>) -> *const c_char {
    pointer_to(parts.and_then(|it| it.source_line.as_ref()))
}
