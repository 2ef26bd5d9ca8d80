//! Formats the errors, warnings and timings that the command prints on standard error.

use std::fmt::Display;
use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use llspv::{Diagnostic, Position, Timing};

use crate::Reported;

/// Messages that wait to be printed together, so that those of parallel jobs do not mix.
#[derive(Default)]
pub struct Messages(String);

/// Escapes every control character but the tab, so that text from an input cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

impl Messages {
    /// Adds an error that has no location in an input.
    pub fn fail(&mut self, message: impl Display) -> Reported {
        self.add(titled(Level::ERROR, message));
        Reported
    }

    pub fn warn(&mut self, message: impl Display) {
        self.add(titled(Level::WARNING, message));
    }

    /// Adds a diagnostic about the input called `name`. It quotes the input's line if the position
    /// is known, and otherwise names the function and the instruction.
    pub fn describe(
        &mut self,
        level: Level<'_>,
        diagnostic: &Diagnostic,
        name: &str,
        input: &[u8],
    ) {
        let mut notes = Vec::new();
        let line_at = |at: Position| {
            input.get(at.offset + 1 - at.column..)?.split_at_checked(at.column - 1).zip(Some(at))
        };
        let group = match diagnostic.position().and_then(line_at) {
            Some(((before, rest), position)) => {
                let rest = rest.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
                let [before, rest] =
                    [before, rest].map(|it| printable(&String::from_utf8_lossy(it)));
                let mark = AnnotationKind::Primary.span(before.len()..before.len());
                let line = Snippet::source(format!("{before}{rest}"))
                    .path(printable(name))
                    .line_start(position.line);
                titled(level, diagnostic.message()).element(line.annotation(mark))
            }
            None => {
                notes.extend(diagnostic.symbol().map(|symbol| match diagnostic.instruction() {
                    Some(instruction) => format!("in {symbol}: {instruction}"),
                    None => format!("in {symbol}"),
                }));
                titled(level, format_args!("{name}: {}", diagnostic.message()))
            }
        };
        notes.extend(diagnostic.source_line().map(|line| format!("from {line}")));
        notes.extend(diagnostic.notes().map(str::to_owned));
        self.add(group.elements(notes.iter().map(|note| Level::NOTE.message(printable(note)))));
    }

    /// Adds a table of timings with their total, unless there are none.
    pub fn timings(&mut self, name: &str, timings: &[Timing]) {
        if timings.is_empty() {
            return;
        }
        let total = ("total", timings.iter().map(|timing| timing.duration).sum());
        self.0 += &format!("{}:\n", printable(name));
        for (stage, duration) in timings.iter().map(|it| (it.stage, it.duration)).chain([total]) {
            self.0 += &format!("  {stage:26}{:10.3} ms\n", duration.as_secs_f64() * 1e3);
        }
    }

    /// Adds text that needs no label, such as a listing of IR.
    pub fn listing(&mut self, text: impl Display) {
        self.0 += &text.to_string();
    }

    fn add(&mut self, group: Group<'_>) {
        self.0 += &Renderer::styled().render(&[group]);
        self.0.push('\n');
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Prints the messages so far, and forgets them.
    pub fn print(&mut self) {
        if !self.is_empty() {
            // If standard error cannot be written, there is nowhere to report that.
            let _ = anstream::stderr().write_all(std::mem::take(&mut self.0).as_bytes());
        }
    }
}

fn titled(level: Level<'_>, message: impl Display) -> Group<'_> {
    Group::with_title(level.primary_title(printable(&message.to_string())))
}
