//! What the tests of the readers share.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use llspv_llvm::Options;

/// Returns the options that the test files are written for. They keep some named metadata and some
/// string attributes, so that the files can show both what is kept and what is skipped.
pub fn options(threads: usize) -> Options {
    Options {
        threads,
        keeps_named_metadata: |name, _| name.starts_with(b"opencl.") || name.starts_with(b"spirv."),
        keeps_string_attribute: |key| key.starts_with(b"hlsl.") || key == b"referenced-indirectly",
        keeps_debug_info: |_| true,
        keeps_declared_functions: true,
    }
}

/// Puts a long function before the first one in `text`. It keeps the caller's thread busy, which
/// gives the helpers time to start and to take the other functions.
pub fn after_long_function(text: &str) -> String {
    let first = if text.starts_with("define") { None } else { text.find("\ndefine") };
    let (before, after) = text.split_at(first.map_or(0, |newline| newline + 1));
    let body = "fence seq_cst\n".repeat(5000);
    format!("{before}define void @keeps_the_caller_busy() {{\n{body}ret void\n}}\n{after}")
}

/// Returns the `.ll` files of a folder under `tests`, in order.
pub fn files(folder: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    paths.sort();
    Ok(paths)
}

/// Returns the releases that can assemble a file, from its line `; llvm: 14 19`.
pub fn releases(text: &str) -> Result<Vec<u32>> {
    let line = text.lines().find_map(|line| line.strip_prefix("; llvm:"));
    let words = line.context("the file has no `; llvm:` line")?.split_whitespace();
    words.filter(|&word| word != "none").map(|word| Ok(word.parse()?)).collect()
}
