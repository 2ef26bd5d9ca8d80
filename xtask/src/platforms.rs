//! Checks the code for the platforms that the tests do not run on. Windows and macOS are only
//! type-checked, since linking for them needs their own tools. WebAssembly is built, and run under Node.
//!
//! The standard libraries come from conda-forge, with the compiler that they were built by.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};

use crate::setup;

/// A release of Rust of which conda-forge has all three standard libraries.
const RUST: &str = "1.96.0";
const CHECKED: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
const WASM: &str = "wasm32-unknown-unknown";

/// The crates that only develop llspv, which is done on Debian.
const FOR_DEVELOPMENT: [&str; 2] = ["--exclude=llspv-testkit", "--exclude=xtask"];

pub fn run() -> Result<()> {
    let toolchain = tools::folder().join(format!("rust-{RUST}"));
    let libraries =
        CHECKED.iter().chain([&WASM]).map(|target| format!(" rust-std-{target}={RUST}"));
    setup::conda_forge(&toolchain, &format!("rust={RUST}{}", String::from_iter(libraries)))?;
    setup::debian::install(&["nodejs"])?;
    let built = crate::output_folder("platforms")?;
    let cargo = || {
        let mut cargo = Command::new(toolchain.join("bin/cargo"));
        cargo.current_dir(crate::root()).env("RUSTC", toolchain.join("bin/rustc"));
        // That compiler would otherwise look for conda's C compiler.
        cargo.env(
            format!("CARGO_TARGET_{}_UNKNOWN_LINUX_GNU_LINKER", env::consts::ARCH.to_uppercase()),
            "cc",
        );
        cargo
            .env("CARGO_TARGET_DIR", &built)
            .env("RUSTFLAGS", "-Dwarnings")
            .env("PYO3_NO_PYTHON", "1");
        cargo
    };
    for target in CHECKED {
        cargo()
            .args(["check", "--locked", "--workspace", "--target", target])
            .args(FOR_DEVELOPMENT)
            .show()?;
    }
    cargo().args(["build", "--locked", "--package", "llspv-c", "--target", WASM]).show()?;
    compile_under_node(&built.join(WASM).join("debug/llspv.wasm"))
}

/// Checks that the library makes valid modules of a kernel, for OpenCL and for Vulkan.
fn compile_under_node(library: &Path) -> Result<()> {
    let module = tempfile::NamedTempFile::new()?;
    for environment in ["opencl1.2", "vulkan1.3"] {
        tools::system("node")?
            .arg(crate::root().join("crates/llspv-c/examples/compile.mjs"))
            .args([library, &crate::root().join("examples/saxpy.ll"), module.path()])
            .arg(environment)
            .quietly()?;
        spirv::validate(module.path(), &["--target-env".into(), environment.into()])?;
        ensure!(spirv::disassemble(module.path())?.contains("\"saxpy\""), "the kernel is missing");
    }
    Ok(())
}
