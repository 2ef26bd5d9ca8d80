//! Builds the command for distribution, as `target/dist/llspv`.
//!
//! Beside the profile `dist` in the root `Cargo.toml`, it uses what a package cannot ask for:
//!
//! - **Profile-guided optimisation.** An instrumented build compiles the inputs of [`training`],
//!   and the counts guide the final build.
//! - **A quick start.** A typical kernel compiles in less time than it takes to start a program,
//!   most of which goes on loading libraries and on page faults. So on Linux the command is linked
//!   statically and at a fixed address, which leaves nothing to load or relocate. Its [`target`]
//!   has the C library that starts soonest, and its [`layout`] puts the code that a usual run needs
//!   in few pages.

mod layout;
mod target;
mod training;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use crate::setup;
use target::Target;
use training::Runs;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Do without profile-guided optimisation, which needs Debian's packages.
    #[arg(long)]
    no_profile: bool,
}

/// Builds the command, and returns its path.
pub fn build(options: &Options) -> Result<PathBuf> {
    let folder = crate::output_folder("dist")?;
    let target = Target::for_host(about_rustc("host")?);
    let built = if options.no_profile {
        compile(&target, &[])?
    } else {
        guided(&target, &folder.join("profile").join(&target.triple))?
    };
    let command = folder.join("llspv");
    // The old command may be running, in which case it can be removed but not written to.
    _ = fs::remove_file(&command);
    // Linux caches a file that is written at once in larger blocks, which take fewer page faults.
    fs::write(&command, fs::read(&built)?)?;
    fs::set_permissions(&command, fs::metadata(built)?.permissions())?;
    Ok(command)
}

/// Builds the command with these further flags for every crate, and returns where Cargo put it.
fn compile(target: &Target, flags: &[String]) -> Result<PathBuf> {
    let flags = target.flags().into_iter().chain(flags.iter().map(String::as_str));
    // Naming the target keeps the flags from procedural macros and build scripts.
    crate::cargo()
        .env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f"))
        .args(["build", "--locked", "--profile", "dist", "--target", &target.triple])
        .args(["--package", "llspv", "--bin", "llspv"])
        .show()?;
    Ok(crate::output_folder(&target.triple)?.join("dist/llspv"))
}

/// Builds the command with a profile, and returns where it is. What training finds is kept in
/// `folder` until the source changes.
fn guided(target: &Target, folder: &Path) -> Result<PathBuf> {
    let version = about_rustc("LLVM version")?;
    let llvm = version.split('.').next().unwrap_or_default().parse()?;
    setup::debian::install(&[&format!("llvm-{llvm}"), "valgrind"])
        .context("`cargo xtask dist --no-profile` needs only Rust")?;
    fs::create_dir_all(folder)?;
    let [counts, archive, order, ordered] =
        ["counts.profdata", "link.tar", "order.txt", "llspv"].map(|name| folder.join(name));
    let modified = |file: &Path| fs::metadata(file).and_then(|it| it.modified()).ok();

    let instrumented = compile(target, &["-Cprofile-generate".into()])?;
    if modified(&counts) < modified(&instrumented) {
        eprintln!("training {}", instrumented.display());
        count(&instrumented, &Runs::prepare(&instrumented)?, llvm, &counts)?;
    }
    let mut flags = vec![format!("-Cprofile-use={}", counts.display())];
    let Some(lld_flag) = target.lld_flag() else { return compile(target, &flags) };
    flags.extend(layout::flags(lld_flag, &archive));
    let built = compile(target, &flags)?;
    if modified(&order) < modified(&built) {
        eprintln!("tracing {}", built.display());
        fs::write(&order, layout::order(&built, &Runs::prepare(&built)?, llvm)?)?;
    }
    layout::link(&archive, &order, &ordered)?;
    Ok(ordered)
}

/// Does every run with the instrumented command, and writes the sum of their counts to `output`.
fn count(instrumented: &Path, runs: &Runs, llvm: u32, output: &Path) -> Result<()> {
    /// SYCL's runs are few and short. Counted once, their code would be taken for rare and optimised
    /// for size.
    const SYCL_WEIGHT: usize = 32;
    let raw = tempfile::tempdir()?;
    let command = || {
        let mut command = Command::new(instrumented);
        command.env("LLVM_PROFILE_FILE", raw.path().join("%m.profraw"));
        command
    };
    let kinds = [&runs.usual, &runs.large, &runs.reverse, &runs.debug, &runs.others];
    for arguments in kinds.into_iter().chain([&runs.sycl; SYCL_WEIGHT]).flatten() {
        command().args(arguments).quietly()?;
    }
    for arguments in &runs.tests {
        command().args(arguments).capture()?;
    }
    tools::llvm("llvm-profdata", llvm)?.arg("merge").arg(raw.path()).arg("-o").arg(output).quietly()
}

/// Returns one of the facts that `rustc -vV` lists.
pub fn about_rustc(key: &str) -> Result<String> {
    let facts = Command::new("rustc").arg("-vV").current_dir(crate::root()).read()?;
    let value = facts.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
    value.map(str::to_owned).with_context(|| format!("`rustc -vV` does not give its {key}"))
}
