//! Runs every `.ll`, `.cl` and `.hlsl` file under `tests/files`. `CONTRIBUTING.md` describes their directives.

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use llspv_testkit::filetest::{self, Test};
use llspv_testkit::{driver, spirv, tools};

fn main() -> anyhow::Result<ExitCode> {
    driver::serve_if_worker();
    let tests = filetest::find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"))?;
    let trials =
        tests.into_iter().map(|test| Trial::ignorable_test(test.name.clone(), move || run(&test)));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}

fn run(test: &Test) -> Result<Completion, Failed> {
    let compiler = tools::compiler(env!("CARGO_BIN_EXE_llspv"));
    match test.run(&compiler, Path::new(env!("CARGO_TARGET_TMPDIR"))) {
        Ok(()) => Ok(Completion::Completed),
        Err(error) if spirv::is_too_new_for_tools(&error) => {
            Ok(Completion::ignored_with("needs a newer spirv-tools"))
        }
        Err(error) if error.to_string().contains(tools::NEEDS_MICROMAMBA) => {
            Ok(Completion::ignored_with(tools::NEEDS_MICROMAMBA))
        }
        Err(error) => Err(format!("{error:#}").into()),
    }
}
