//! `--builtins` and `--builtin-header`.

use std::fmt::Display;

use llspv::UnknownBuiltin;

use crate::arguments::Arguments;

/// The text that the command line asks for, if it asks for any.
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
