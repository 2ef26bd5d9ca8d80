//! Development tasks, run as `cargo xtask TASK`.

mod grammar;

use clap::Parser;

/// Development tasks for llspv.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Regenerate the SPIR-V tables from Khronos's JSON grammar.
    Grammar {
        /// SPIRV-Headers' `include/spirv/unified1` [default: installed from conda-forge]
        directory: Option<std::path::PathBuf>,
    },
    /// Run the whole workspace's tests.
    Test,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Grammar { directory } => grammar::run(directory),
        Task::Test => {
            let status =
                std::process::Command::new("cargo").args(["test", "--workspace"]).status()?;
            anyhow::ensure!(status.success(), "the tests failed");
            Ok(())
        }
    }
}
