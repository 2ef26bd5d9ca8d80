//! Runs the shipped examples.

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

type SelectDriver = fn(&mut Command) -> anyhow::Result<&mut Command>;

const EXAMPLES: [(&str, SelectDriver); 2] =
    [("run_opencl", tools::select_opencl_driver), ("run_vulkan", tools::select_vulkan_driver)];

fn main() -> ExitCode {
    let trials = EXAMPLES.map(|(example, select_driver)| {
        Trial::test(format!("{example}_computes_saxpy"), move || run(example, select_driver))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

fn run(example: &str, select_driver: SelectDriver) -> Result<(), Failed> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--example", example]);
    match select_driver(&mut cargo).and_then(Run::read) {
        Ok(printed) if printed.ends_with(" computed [12.0, 24.0, 36.0, 48.0]\n") => Ok(()),
        Ok(printed) => Err(printed.into()),
        Err(error) => Err(format!("{error:#}").into()),
    }
}
