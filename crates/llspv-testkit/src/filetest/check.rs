//! Matches the patterns of `check:`, `check-not:` and `check-count:` against the lines of the
//! compiler's output, in the manner of LLVM's FileCheck.

use anyhow::{Result, ensure};

/// One assertion about a text, with its pattern.
pub enum Check {
    /// A line matches, later than the one that the previous such check matched.
    InOrder(String),
    /// Exactly so many lines of the whole text match.
    Count(usize, String),
}

/// Returns an error for the first of `checks` that `text` fails.
pub fn apply(checks: &[Check], text: &str) -> Result<()> {
    let lines: Vec<_> = text.lines().map(squeeze).collect();
    let mut remaining = lines.iter();
    for check in checks {
        match check {
            Check::InOrder(pattern) => {
                let (start, pattern) = (lines.len() - remaining.len() + 1, squeeze(pattern));
                ensure!(
                    remaining.any(|line| matches(&pattern, line)),
                    "no `{pattern}` from line {start} on"
                );
            }
            Check::Count(expected, pattern) => {
                let pattern = squeeze(pattern);
                let count = lines.iter().filter(|line| matches(&pattern, line)).count();
                ensure!(count == *expected, "{count} lines match `{pattern}`, not {expected}");
            }
        }
    }
    Ok(())
}

/// Whether `text` contains `pattern`, in which `[..]` stands for anything.
pub fn matches(pattern: &str, text: &str) -> bool {
    pattern.split("[..]").try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// Trims a line, and reduces each run of white space in it to one space.
fn squeeze(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn checks_follow_order_and_count() {
    let text = "  %1 = OpA   x y\nOpB\nOpB";
    let in_order = |patterns: [&str; 2]| {
        apply(&patterns.map(|pattern| Check::InOrder(pattern.into())), text).is_ok()
    };
    assert!(
        in_order(["= OpA x[..]y", "OpB"]) && !in_order(["OpB", "OpA"]) && !in_order(["OpA", "OpA"])
    );
    let counts = |count| apply(&[Check::Count(count, "OpB".into())], text).is_ok();
    assert!(counts(2) && !counts(1) && !counts(0));
}
