//! The flags `--builtins` and `--builtin-header`, which list the builtins that llspv knows.

use std::fmt::Display;

use llspv::UnknownBuiltin;

use crate::arguments::Arguments;

/// Returns the text that one of these flags asks for, or `None` if neither was given.
pub fn requested(arguments: &Arguments) -> Option<Result<String, UnknownBuiltin>> {
    match &arguments.builtins {
        Some(Some(name)) => Some(llspv::builtin_overloads(name).map(lines)),
        Some(None) => Some(Ok(lines(llspv::builtin_names()))),
        None => arguments.builtin_header.then(|| Ok(llspv::builtin_header())),
    }
}

fn lines(items: Vec<impl Display>) -> String {
    items.iter().map(|item| format!("{item}\n")).collect()
}
