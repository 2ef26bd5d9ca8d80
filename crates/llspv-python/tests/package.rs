//! Builds an unoptimised wheel as pip does, installs it, and runs the Python tests, the example and
//! the command from it.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use llspv_testkit::process::Run;
use llspv_testkit::tools;

#[test]
fn the_wheel_has_a_working_module_and_command() -> Result<()> {
    let (package, installed) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir()?);
    let programs = tools::python_folder(tools::PYTHON_TEST_WHEELS).join("bin");
    let python = || {
        let mut python = Command::new(programs.join("python"));
        python.arg("-B").env("PYTHONPATH", installed.path()).current_dir(package);
        python
    };
    Command::new(env!("CARGO")).args(["build", "--package", "llspv"]).read()?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    python()
        .args(["-m", "pip", "install", "--no-build-isolation", "--no-index", "../..", "--target"])
        .arg(installed.path())
        .env(
            "PATH",
            std::env::join_paths(
                [programs.clone()].into_iter().chain(std::env::split_paths(&path)),
            )?,
        )
        .env("LLSPV_COMMAND", Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("debug/llspv"))
        .env("MATURIN_PEP517_ARGS", "--profile dev")
        .quietly()?;

    python().args(["-m", "unittest", "discover", "--start-directory", "tests"]).quietly()?;
    let printed = tools::select_opencl_driver(python().arg("examples/saxpy.py"))?.read()?;
    assert!(printed.ends_with(" computed [12.0, 24.0, 36.0, 48.0]\n"), "{printed}");
    let mut command = Command::new(installed.path().join("bin/llspv"));
    let assembly =
        command.arg(package.join("../../examples/saxpy.ll")).args(["-S", "-o", "-"]).read()?;
    assert!(assembly.contains("OpEntryPoint Kernel %saxpy"));
    Ok(())
}
