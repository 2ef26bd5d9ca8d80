//! Builds the command for distribution, as `target/dist/llspv`.
//!
//! A typical kernel compiles in less time than the dynamic loader takes to start a program, so on
//! Linux with glibc the command is linked statically. It stays position-independent. A package
//! cannot ask for static linking, and `RUSTFLAGS` would apply it to procedural macros too, so
//! `cargo rustc` passes the flag for the last crate only. The profile is in the root `Cargo.toml`.

use std::path::PathBuf;

use anyhow::Result;
use llspv_testkit::process::Run;

const STATIC_PIE: [&str; 2] = ["-C", "target-feature=+crt-static"];

/// Builds the command, and returns its path.
pub fn build() -> Result<PathBuf> {
    let mut cargo = crate::cargo();
    cargo.args(["rustc", "--locked", "--profile", "dist", "--package", "llspv", "--bin", "llspv"]);
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        cargo.arg("--").args(STATIC_PIE);
    }
    cargo.show()?;
    Ok(crate::output_folder("dist")?.join("llspv"))
}
