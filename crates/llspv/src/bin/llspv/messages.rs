//! What the command prints on standard error.

use std::fmt::Display;
use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use llspv::Diagnostic;

use crate::Reported;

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
            let (before, rest) =
                input[position.offset + 1 - position.column..].split_at(position.column - 1);
            let rest = rest.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            let [before, rest] = [before, rest].map(String::from_utf8_lossy);
            let mark = AnnotationKind::Primary.span(before.len()..before.len());
            let line =
                Snippet::source(format!("{before}{rest}")).path(name).line_start(position.line);
            Group::with_title(level.primary_title(diagnostic.message()))
                .element(line.annotation(mark))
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
