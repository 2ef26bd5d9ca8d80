//! Links the optimised command statically on Linux with glibc, where loading shared libraries takes
//! longer than compiling a typical kernel.
//!
//! `+crt-static` would do, but a package cannot ask for it, and it rules out shared libraries and
//! procedural macros in the same build. So the linker is shown a folder in which each shared library
//! that `std` asks for is a script that names the archives.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SHARED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const ARCHIVES: [&str; 8] = ["c", "dl", "gcc", "gcc_eh", "m", "pthread", "rt", "util"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let archives = ARCHIVES.map(|name| format!("lib{name}.a"));
    if !is_wanted() || !archives.iter().all(|name| is_installed(name)) {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    let script = format!("GROUP({})", archives.map(|name| format!("-l:{name}")).join(" "));
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.so")), &script)?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-static");
    // At a fixed address, no table of pointers is copied and rewritten at each start.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    Ok(())
}

/// A build for another machine, or with a linker or flags of its own, is left as it was set up.
fn is_wanted() -> bool {
    cfg!(all(feature = "static", feature = "cli", target_os = "linux", target_env = "gnu"))
        && variable("PROFILE") == "release"
        && variable("TARGET") == variable("HOST")
        && variable("RUSTC_LINKER").is_empty()
        && variable("CARGO_ENCODED_RUSTFLAGS").is_empty()
}

/// Some distributions package the static C library apart.
fn is_installed(file: &str) -> bool {
    let answer = Command::new("cc").arg(format!("-print-file-name={file}")).output();
    answer
        .is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
