//! Runs the shipped examples.

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

type SelectDriver = fn(&mut Command) -> anyhow::Result<&mut Command>;

/// Each example, with the drivers that it runs on.
const EXAMPLES: [(&str, &[SelectDriver]); 3] = [
    ("run_opencl", &[tools::select_opencl_driver]),
    ("run_vulkan", &[tools::select_vulkan_driver]),
    ("run_on_both", &[tools::select_opencl_driver, tools::select_vulkan_driver]),
];

fn main() -> ExitCode {
    let trials = EXAMPLES.map(|(example, drivers)| {
        Trial::test(format!("{example}_computes_saxpy"), move || run(example, drivers))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

fn run(example: &str, drivers: &[SelectDriver]) -> Result<(), Failed> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--example", example]);
    let selected = drivers.iter().try_fold(&mut cargo, |command, select| select(command));
    let is_right = |line: &&str| line.ends_with(" computed [12.0, 24.0, 36.0, 48.0]");
    match selected.and_then(Run::read) {
        Ok(printed) if printed.lines().filter(is_right).count() == drivers.len() => Ok(()),
        Ok(printed) => Err(printed.into()),
        Err(error) => Err(format!("{error:#}").into()),
    }
}
