//! Installs the C interface: its libraries, header and pkg-config file. `cargo install` cannot,
//! since it installs only programs.

use std::env::consts;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;

/// Builds the libraries, optimised unless `debug` is set, and installs them under `prefix`.
pub fn run(prefix: &Path, debug: bool) -> Result<()> {
    let release = (!debug).then_some("--release");
    crate::cargo().args(["build", "--package", "llspv-c"]).args(release).show()?;
    let built = crate::output_folder(if debug { "debug" } else { "release" })?;
    let source = crate::root().join("crates/llspv-c");
    let shared = format!("{}llspv{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    for library in [&shared, "libllspv.a"] {
        put(&prefix.join("lib").join(library), &fs::read(built.join(library))?)?;
    }
    put(&prefix.join("include/llspv.h"), &fs::read(source.join("include/llspv.h"))?)?;
    let package = fs::read_to_string(source.join("llspv.pc.in"))?;
    let package = package.replace("@VERSION@", env!("CARGO_PKG_VERSION"));
    put(&prefix.join("lib/pkgconfig/llspv.pc"), package.as_bytes())
}

/// Writes `contents` to `path`. It makes a new file and renames it, because a running program may
/// have the old one mapped.
pub fn put(path: &Path, contents: &[u8]) -> Result<()> {
    let fresh = path.with_extension("new");
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&fresh, contents))
        .and_then(|()| fs::rename(&fresh, path))
        .with_context(|| format!("cannot install {}", path.display()))
}
