//! Replaces each `@FILE` on the command line by the arguments in that file, as clang and
//! `llvm-spirv` do.

use std::cell::Cell;
use std::ffi::OsString;
use std::io;
use std::str::Chars;

use argfile::{Argument, PREFIX};

/// How many files one `@FILE` may lead to. This ends a file that includes itself.
const MOST_FILES: usize = 1000;

/// Returns the process's arguments, with those from files in their places.
pub fn arguments() -> io::Result<Vec<OsString>> {
    let mut arguments = Vec::new();
    for argument in std::env::args_os() {
        match Argument::parse_ref(&argument, PREFIX) {
            // Otherwise it may be an input whose name starts with `@`.
            Argument::Path(path) if path.exists() => arguments.extend(expand(argument)?),
            _ => arguments.push(argument),
        }
    }
    Ok(arguments)
}

fn expand(argument: OsString) -> io::Result<Vec<OsString>> {
    let files = Cell::new(0);
    let parse = |text: &str, prefix| {
        files.set(files.get() + 1);
        let mut text = text.strip_prefix('\u{feff}').unwrap_or(text).chars();
        let next_word = if cfg!(windows) { next_windows_word } else { next_gnu_word };
        let words = std::iter::from_fn(|| next_word(&mut text));
        let words = words.take_while(|_| files.get() <= MOST_FILES);
        words.map(|word| Argument::parse(word, prefix)).collect()
    };
    let expanded = argfile::expand_args_from([argument.clone()].into_iter(), parse, PREFIX)?;
    if files.get() > MOST_FILES {
        let argument = argument.display();
        return Err(io::Error::other(format!(
            "{argument} includes itself, or more than {MOST_FILES} other files"
        )));
    }
    Ok(expanded)
}

/// Takes the next argument from a text, by GNU's rules for such files. White space ends it, except
/// between quotes of either kind, and a backslash escapes any character anywhere. A shell differs
/// in the last rule, and in having comments.
fn next_gnu_word(text: &mut Chars) -> Option<String> {
    let (mut word, mut quote) = (String::new(), None);
    while let Some(character) = text.next() {
        match (character, quote) {
            ('\\', _) => word.push(text.next().unwrap_or('\\')),
            (_, Some(open)) if character == open => quote = None,
            ('"' | '\'', None) => quote = Some(character),
            (' ' | '\t' | '\r' | '\n', None) if word.is_empty() => {}
            (' ' | '\t' | '\r' | '\n', None) => break,
            _ => word.push(character),
        }
    }
    (!word.is_empty()).then_some(word)
}

/// Does the same by Windows's rules, which leave a path such as `C:\kernels\k.bc` as it is. Only double
/// quotes group, and backslashes escape only where they come before one.
fn next_windows_word(text: &mut Chars) -> Option<String> {
    let (mut word, mut is_quoted) = (String::new(), false);
    while let Some(character) = text.next() {
        match character {
            '\\' if text.as_str().trim_start_matches('\\').starts_with('"') => {
                word.extend(text.next())
            }
            '"' if is_quoted && text.as_str().starts_with('"') => word.extend(text.next()),
            '"' => is_quoted = !is_quoted,
            ' ' | '\t' | '\r' | '\n' if !is_quoted && word.is_empty() => {}
            ' ' | '\t' | '\r' | '\n' if !is_quoted => break,
            _ => word.push(character),
        }
    }
    (!word.is_empty()).then_some(word)
}

#[test]
fn windows_keeps_the_backslashes_of_a_path() {
    let mut text = r#"C:\a\k.bc  "\\host\my dir\\" it's a\"b c\\\"d "e""f""#.chars();
    let words = Vec::from_iter(std::iter::from_fn(|| next_windows_word(&mut text)));
    assert_eq!(words, [r"C:\a\k.bc", r"\\host\my dir\", "it's", r#"a"b"#, r#"c\"d"#, r#"e"f"#]);
}
