//! Development tasks, run as `cargo xtask TASK`.

mod bench;
mod differential;
mod grammar;
mod install;
mod setup;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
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
        Task::Bench(options) => bench::run(options, compiler("release")?),
        Task::Differential(options) => {
            setup::run()?;
            let compiler =
                if options.check_generator { PathBuf::new() } else { compiler("debug")? };
            differential::run(options, compiler)
        }
        Task::Grammar { directory } => grammar::run(directory),
        Task::InstallC { prefix, debug } => install::run(&prefix, debug),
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

/// Makes llspv's `debug` or `release` build, unless `LLSPV` names a program to use in its place.
fn compiler(build: &str) -> Result<PathBuf> {
    let built = env::current_exe()?.with_file_name(format!("../../{build}/llspv"));
    let compiler = tools::compiler(&built);
    if compiler == built {
        cargo()
            .args(["build", "--package", "llspv"])
            .args((build == "release").then_some("--release"))
            .show()?;
    }
    Ok(compiler)
}
