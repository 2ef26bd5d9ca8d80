//! The project's development tasks, run as `cargo xtask TASK`. They are a Rust program and not
//! scripts, so that they need nothing but Cargo and can share the test kit's code.

mod bench;
mod differential;
mod dist;
mod grammar;
mod install;
mod math;
mod nvptx;
mod platforms;
mod release;
mod setup;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Parser;
use llspv_testkit::process::Run;
use llspv_testkit::{driver, tools};

/// Development tasks for llspv.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure time, memory and the code that comes out, beside llvm-spirv, llc and clang.
    Bench(bench::Options),
    /// Compare llspv with lli on generated programs.
    Differential(differential::Options),
    /// Build the fastest form of the command, as target/dist/llspv, and the files of a release.
    Dist(release::Options),
    /// Regenerate the SPIR-V tables from Khronos's JSON grammar.
    Grammar {
        /// SPIRV-Headers' `include/spirv/unified1` [default: installed from conda-forge]
        directory: Option<PathBuf>,
    },
    /// Build the C libraries, and install them with their header and pkg-config file.
    InstallC {
        /// The folder that gets `include` and `lib`.
        prefix: PathBuf,
        /// Install an unoptimised build.
        #[arg(long)]
        debug: bool,
    },
    /// Regenerate the math library's constants and bitcode, or measure its accuracy.
    Math(math::Options),
    /// Check the code for Windows and macOS, and run the library as WebAssembly.
    Platforms,
    /// Install what the tests need, on Debian.
    Setup,
    /// Install what the tests need, then run those of the whole workspace.
    Test {
        /// Run only the tests whose names contain this.
        filter: Option<String>,
    },
}

fn main() -> Result<()> {
    driver::serve_if_worker();
    match Task::parse() {
        Task::Bench(options) => {
            let build = || dist::build(&dist::Options::default());
            bench::run(options, tools::substitute_compiler().map_or_else(build, Ok)?)
        }
        Task::Differential(options) => {
            setup::run()?;
            let compiler = match tools::substitute_compiler() {
                Some(compiler) => compiler,
                None if options.check_generator => PathBuf::new(),
                None => build_unoptimised()?,
            };
            differential::run(options, compiler)
        }
        Task::Dist(options) => release::run(&options),
        Task::Grammar { directory } => grammar::run(directory),
        Task::InstallC { prefix, debug } => install::run(&prefix, debug),
        Task::Math(options) => math::run(options),
        Task::Platforms => platforms::run(),
        Task::Setup => setup::run(),
        Task::Test { filter } => {
            setup::run()?;
            cargo().args(["test", "--workspace", "--no-fail-fast"]).args(filter).show()
        }
    }
}

/// Returns the root of the repository.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

/// Returns a command that runs Cargo on this workspace.
fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root());
    cargo
}

/// Returns the folder in which Cargo leaves what it builds with a profile, such as `target/debug`.
fn output_folder(profile: &str) -> Result<PathBuf> {
    // This program is `debug/examples/xtask` in the target folder, wherever that has been put.
    let xtask = env::current_exe()?;
    Ok(xtask.ancestors().nth(3).context("xtask is not in a target folder")?.join(profile))
}

/// Builds the command without optimisation, and returns its path.
fn build_unoptimised() -> Result<PathBuf> {
    cargo().args(["build", "--package", "llspv"]).show()?;
    Ok(output_folder("debug")?.join("llspv"))
}

#[test]
fn the_flags_of_the_tasks_do_not_clash() {
    <Task as clap::CommandFactory>::command().debug_assert();
}
