//! What the command prints on standard error.

use std::fmt::Display;
use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use llspv::Diagnostic;

use crate::Reported;

/// How much of a long line is shown on each side of the place.
const CONTEXT_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Warning,
}

pub fn fail(message: impl Display) -> Reported {
    print(Group::with_title(Level::ERROR.primary_title(message.to_string())));
    Reported
}

pub fn warn(message: impl Display) {
    print(Group::with_title(Level::WARNING.primary_title(message.to_string())));
}

/// Shows the line of a text input, and otherwise the function and the instruction.
pub fn report(severity: Severity, diagnostic: &Diagnostic, name: &str, input: &[u8]) {
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut notes = Vec::new();
    let group = match diagnostic.position() {
        Some(position) => {
            let start = position.offset - (position.column - 1).min(CONTEXT_BYTES);
            let rest = input[position.offset..]
                .split(|byte| b"\r\n".contains(byte))
                .next()
                .unwrap_or_default();
            let before = String::from_utf8_lossy(&input[start..position.offset]);
            let line = format!(
                "{before}{}",
                String::from_utf8_lossy(&rest[..rest.len().min(CONTEXT_BYTES)])
            );
            let mark = AnnotationKind::Primary.span(before.len()..before.len());
            Group::with_title(level.primary_title(diagnostic.message()))
                .element(Origin::path(name).line(position.line).char_column(position.column))
                .element(Snippet::source(line).line_start(position.line).annotation(mark))
        }
        None => {
            notes.extend(diagnostic.symbol().map(|symbol| match diagnostic.instruction() {
                Some(instruction) => format!("in {symbol}: {instruction}"),
                None => format!("in {symbol}"),
            }));
            Group::with_title(level.primary_title(format!("{name}: {}", diagnostic.message())))
        }
    };
    notes.extend(diagnostic.source_line().map(|line| format!("from {line}")));
    notes.extend(diagnostic.notes().map(str::to_owned));
    print(group.elements(notes.into_iter().map(|note| Level::NOTE.message(note))));
}

fn print(group: Group<'_>) {
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
