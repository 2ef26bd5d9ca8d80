//! A short run of the differential test. `cargo xtask differential` is the long one.

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use llspv_testkit::differential::{self, Api, Settings};
use llspv_testkit::{driver, tools};

const SEEDS: [(Api, Range<u64>); 2] = [(Api::OpenCl, 0..128), (Api::Vulkan, 0..32)];

fn main() -> ExitCode {
    driver::serve_if_worker();
    let trials = SEEDS.into_iter().flat_map(|(api, seeds)| {
        differential::batches(seeds).map(move |seeds| {
            Trial::test(format!("differential {api:?} {seeds:?}"), move || {
                Ok(run(api, seeds).map_err(|error| format!("{error:#}"))?)
            })
        })
    });
    let idioms = Trial::test("the optimiser replaces the generated idioms", || {
        Ok(check_idioms().map_err(|error| format!("{error:#}"))?)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.chain([idioms]).collect()).exit_code()
}

/// The generator writes only plain loops for these, so the test covers them only as long as the
/// optimiser recognises the loops.
fn check_idioms() -> Result<()> {
    let modules = differential::kernel_modules(0..64)?;
    for made in ["@llvm.experimental.cttz.elts", "vector.extract.last.active", "@.crctable"] {
        ensure!(modules.iter().any(|module| module.contains(made)), "no module has `{made}`");
    }
    Ok(())
}

/// These seeds are known to be conclusive, so any report is a failure.
fn run(api: Api, seeds: Range<u64>) -> Result<()> {
    let settings = Settings {
        api,
        compiler: tools::compiler(env!("CARGO_BIN_EXE_llspv")),
        steps: differential::STEPS,
        failures: Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential"),
    };
    let reports: Vec<_> = settings.check_compiler(seeds)?.iter().map(ToString::to_string).collect();
    ensure!(reports.is_empty(), "{}", reports.join("\n\n"));
    Ok(())
}
