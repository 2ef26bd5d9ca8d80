//! Chooses the Rust target of the distributed command.
//!
//! On x86-64 Linux that is musl's. Before `main`, glibc executes `cpuid` many times to learn the
//! processor's features and caches. In a virtual machine each one traps to the hypervisor, and
//! together they can take a quarter of a small kernel's run.

use std::process::Command;

use llspv_testkit::process::Run;

const GLIBC: &str = "x86_64-unknown-linux-gnu";
const MUSL: &str = "x86_64-unknown-linux-musl";

pub struct Target {
    pub triple: String,
}

impl Target {
    /// Returns the best target that runs on `host`, and has rustup install it.
    pub fn for_host(host: String) -> Self {
        if host == GLIBC {
            let mut rustup = Command::new("rustup");
            match rustup.args(["target", "add", MUSL]).current_dir(crate::root()).quietly() {
                Ok(()) => return Self { triple: MUSL.into() },
                Err(error) => {
                    eprintln!("warning: linking with glibc, which starts more slowly: {error:#}");
                }
            }
        }
        Self { triple: host }
    }

    /// Returns the flags for every build.
    pub fn flags(&self) -> Vec<&'static str> {
        let mut flags = Vec::new();
        if self.triple.contains("-linux-") {
            flags.extend(["-Ctarget-feature=+crt-static", "-Crelocation-model=static"]);
        }
        if self.triple == MUSL {
            flags.push("-Clinker=rust-lld");
        }
        flags
    }

    /// Returns the start of a flag that passes an option to LLD, if that is the linker.
    pub fn lld_flag(&self) -> Option<&'static str> {
        match self.triple.as_str() {
            MUSL => Some("-Clink-arg="),
            GLIBC => Some("-Clink-arg=-Wl,"),
            _ => None,
        }
    }
}
