//! Runs the shipped example.

use std::process::Command;

use llspv_testkit::process::Run;
use llspv_testkit::tools;

#[test]
fn run_opencl_computes_saxpy() -> anyhow::Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--example", "run_opencl"]);
    let printed = tools::select_opencl_driver(&mut cargo)?.read()?;
    assert!(printed.ends_with(" computed [12.0, 24.0, 36.0, 48.0]\n"), "{printed}");
    Ok(())
}
