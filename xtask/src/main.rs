//! Development tasks, run as `cargo xtask TASK`.

use clap::Parser;

/// Development tasks for llspv.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the whole workspace's tests.
    Test,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test => {
            let status =
                std::process::Command::new("cargo").args(["test", "--workspace"]).status()?;
            anyhow::ensure!(status.success(), "the tests failed");
            Ok(())
        }
    }
}
