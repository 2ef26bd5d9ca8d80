//! Builds the command for distribution, as `target/dist/llspv`.
//!
//! Beside the profile `dist` in the root `Cargo.toml`, it uses what a package cannot ask for:
//!
//! - **Profile-guided optimisation.** An instrumented build compiles the inputs of [`training`],
//!   and the counts guide the final build.
//! - **A quick start.** A typical kernel compiles in less time than it takes to start a program,
//!   most of which goes on loading libraries and on page faults. So on Linux with glibc the command
//!   is linked statically and at a fixed address, which leaves nothing to load or relocate. The
//!   functions that a usual run needs are laid side by side, then those for large modules and
//!   libraries, and their cold blocks elsewhere.

mod training;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use crate::setup;

const IS_GLIBC: bool = cfg!(all(target_os = "linux", target_env = "gnu"));
/// Whether Rust links with LLD here, which can put functions in a given order.
const HAS_LLD: bool = IS_GLIBC && cfg!(target_arch = "x86_64");

#[derive(clap::Args, Default)]
pub struct Options {
    /// Do without profile-guided optimisation, which needs Debian's packages.
    #[arg(long)]
    no_profile: bool,
}

/// Builds the command, and returns its path.
pub fn build(options: &Options) -> Result<PathBuf> {
    let folder = crate::output_folder("dist")?;
    let flags = if options.no_profile { Vec::new() } else { profile(&folder.join("profile"))? };
    let (built, command) = (compile(&flags)?, folder.join("llspv"));
    // The old command may be running, in which case it can be removed but not written to.
    _ = fs::remove_file(&command);
    // Linux caches a file that is written at once in larger blocks, which take fewer page faults.
    fs::write(&command, fs::read(&built)?)?;
    fs::set_permissions(&command, fs::metadata(built)?.permissions())?;
    Ok(command)
}

/// Builds the command with these further flags for every crate, and returns where Cargo put it.
fn compile(flags: &[String]) -> Result<PathBuf> {
    let for_start = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"];
    let flags = for_start.into_iter().filter(|_| IS_GLIBC).chain(flags.iter().map(String::as_str));
    // Naming the target keeps the flags from procedural macros and build scripts.
    let host = about_rustc("host")?;
    crate::cargo()
        .env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f"))
        .args(["build", "--locked", "--profile", "dist", "--target", &host])
        .args(["--package", "llspv", "--bin", "llspv"])
        .show()?;
    Ok(crate::output_folder(&host)?.join("dist/llspv"))
}

/// Makes a profile in `folder`, unless it has one of the present source. Returns the flags that
/// make a build use it.
fn profile(folder: &Path) -> Result<Vec<String>> {
    let version = about_rustc("LLVM version")?;
    let llvm = version.split('.').next().unwrap_or_default().parse()?;
    setup::debian::install(&[&format!("llvm-{llvm}")])
        .context("`cargo xtask dist --no-profile` needs only Rust")?;
    let instrumented = compile(&["-Cprofile-generate".into()])?;
    let [counts, order] = ["counts.profdata", "order.txt"].map(|name| folder.join(name));
    let modified = |file: &Path| fs::metadata(file).and_then(|it| it.modified()).ok();
    if modified(&order) < modified(&instrumented) {
        eprintln!("training {}", instrumented.display());
        let scratch = tempfile::tempdir()?;
        let [usual, large, others] = training::run(&instrumented, scratch.path())?;
        let profdata = || tools::llvm("llvm-profdata", llvm);
        fs::create_dir_all(folder)?;
        profdata()?
            .arg("merge")
            .args([&usual, &large, &others])
            .arg("-o")
            .arg(&counts)
            .quietly()?;
        let covered = |counts| profdata()?.args(["show", "--covered"]).arg(counts).read();
        let executed = covered(&usual)? + &covered(&large)?;
        // The name of a function with internal linkage starts with that of its crate and a `;`.
        // The linker goes by the first mention of each.
        let symbols = executed.lines().filter_map(|name| name.rsplit(';').next());
        fs::write(&order, Vec::from_iter(symbols).join("\n"))?;
    }
    let mut flags = vec![format!("-Cprofile-use={}", counts.display())];
    if HAS_LLD {
        flags.push("-Cllvm-args=-enable-split-machine-functions".into());
        flags.push(format!("-Clink-arg=-Wl,--symbol-ordering-file={}", order.display()));
        // A function that was inlined everywhere has no symbol.
        flags.push("-Clink-arg=-Wl,--no-warn-symbol-ordering".into());
    }
    Ok(flags)
}

/// Returns one of the facts that `rustc -vV` lists.
fn about_rustc(key: &str) -> Result<String> {
    let facts = Command::new("rustc").arg("-vV").current_dir(crate::root()).read()?;
    let value = facts.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
    value.map(str::to_owned).with_context(|| format!("`rustc -vV` does not give its {key}"))
}
