//! Formats the benchmark's figures and tables as Markdown, and writes them into the marked regions
//! of a page, so that no figure is copied by hand.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub fn time(seconds: f64) -> String {
    match seconds * 1e3 {
        milliseconds @ ..99.95 => format!("{milliseconds:.1} ms"),
        milliseconds @ ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{seconds:.2} s"),
    }
}

pub fn bytes(bytes: f64) -> String {
    if bytes < 1e6 { format!("{:.0} kB", bytes / 1e3) } else { format!("{:.2} MB", bytes / 1e6) }
}

/// Returns a row that has the first figure in full, and the others as multiples of it.
pub fn beside_first(labels: [&str; 2], figures: &[f64], in_full: fn(f64) -> String) -> Vec<String> {
    let multiples = figures[1..].iter().map(|figure| format!("{:.2} ×", figure / figures[0]));
    labels.map(str::to_owned).into_iter().chain([in_full(figures[0])]).chain(multiples).collect()
}

/// Returns a table whose headings are `labels` and then `figures`. The columns of `figures` are
/// aligned to the right.
pub fn table(labels: &[&str], figures: &[&str], rows: &[Vec<String>]) -> String {
    let line = |cells: String| format!("| {cells} |\n");
    let rule = format!("|{}{}\n", "---|".repeat(labels.len()), "--:|".repeat(figures.len()));
    let body: String = rows.iter().map(|row| line(row.join(" | "))).collect();
    line([labels, figures].concat().join(" | ")) + &rule + &body
}

/// Replaces what stands between `<!-- bench REGION -->` and `<!-- end -->`.
pub fn fill(page: &Path, region: &str, text: &str) -> Result<()> {
    let filled = filled(&fs::read_to_string(page)?, region, text);
    Ok(fs::write(page, filled.with_context(|| format!("{page:?} has no region `{region}`"))?)?)
}

/// Returns `page` with `text` in `region`, or `None` if it has no such region.
fn filled(page: &str, region: &str, text: &str) -> Option<String> {
    let (start, end) = (format!("<!-- bench {region} -->"), "<!-- end -->");
    let (before, rest) = page.split_once(&start)?;
    Some(format!("{before}{start}\n\n{text}\n{end}{}", rest.split_once(end)?.1))
}

#[test]
fn only_the_named_region_changes() {
    let page = "a\n<!-- bench x -->\nold\n<!-- end -->\nb\n<!-- bench y -->\nold\n<!-- end -->\n";
    assert_eq!(filled(page, "x", "new\n"), Some(page.replacen("old\n", "\nnew\n\n", 1)));
    assert_eq!(filled(page, "z", "new\n"), None);
}

#[test]
fn figures_are_relative_to_the_first() {
    let row = beside_first(["a", "b"], &[0.004, 0.005, 0.002], time);
    assert_eq!(row, ["a", "b", "4.0 ms", "1.25 ×", "0.50 ×"]);
}
