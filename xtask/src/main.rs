//! Development tasks, run as `cargo xtask TASK`.

mod grammar;
mod setup;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap::Parser;
use llspv_testkit::process::Run;

/// Development tasks for llspv.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Regenerate the SPIR-V tables from Khronos's JSON grammar.
    Grammar {
        /// SPIRV-Headers' `include/spirv/unified1` [default: installed from conda-forge]
        directory: Option<PathBuf>,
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
    match Task::parse() {
        Task::Grammar { directory } => grammar::run(directory),
        Task::Setup => setup::run(),
        Task::Test { filter } => {
            setup::run()?;
            cargo().args(["test", "--workspace", "--no-fail-fast"]).args(filter).show()
        }
    }
}

fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    cargo
}
