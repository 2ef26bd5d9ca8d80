//! A short run of the differential test. `cargo xtask differential` is the long one.

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use llspv_testkit::differential::{self, Settings};
use llspv_testkit::{driver, tools};

const SEEDS: Range<u64> = 0..128;

fn main() -> ExitCode {
    driver::serve_if_worker();
    let trials = differential::batches(SEEDS).map(|seeds| {
        Trial::test(format!("differential {seeds:?}"), move || {
            Ok(run(seeds).map_err(|error| format!("{error:#}"))?)
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

/// These seeds are known to be conclusive, so any report is a failure.
fn run(seeds: Range<u64>) -> Result<()> {
    let settings = Settings {
        compiler: tools::compiler(env!("CARGO_BIN_EXE_llspv")),
        steps: differential::STEPS,
        failures: Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential"),
    };
    let reports: Vec<_> = settings.check_compiler(seeds)?.iter().map(ToString::to_string).collect();
    ensure!(reports.is_empty(), "{}", reports.join("\n\n"));
    Ok(())
}
