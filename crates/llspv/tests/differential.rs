//! A short run of the differential test. `cargo xtask differential` is the long one.

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use llspv_testkit::differential::{self, Settings, Target};
use llspv_testkit::{driver, tools};

const SEEDS: [(Target, Range<u64>); 6] = [
    (Target::OpenCl, 0..128),
    (Target::Vulkan, 0..32),
    (Target::VulkanKernels, 0..32),
    (Target::RoundTrip, 0..48),
    (Target::Ptx, 0..32),
    (Target::Nvptx, 32..48),
];

fn main() -> ExitCode {
    driver::serve_if_worker();
    let trials = SEEDS.into_iter().flat_map(|(target, seeds)| {
        differential::batches(seeds).map(move |seeds| {
            Trial::test(format!("differential {target:?} {seeds:?}"), move || {
                Ok(run(target, seeds).map_err(|error| format!("{error:#}"))?)
            })
        })
    });
    let idioms = Trial::test("the optimiser replaces the generated idioms", || {
        Ok(check_idioms().map_err(|error| format!("{error:#}"))?)
    });
    let llc = Trial::test("the PTX interpreter agrees with lli on llc's output", || {
        Ok(check_interpreter().map_err(|error| format!("{error:#}"))?)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.chain([idioms, llc]).collect()).exit_code()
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

/// The programs are short, since `llc` cannot compile most long ones. It still refuses some.
fn check_interpreter() -> Result<()> {
    let settings = Settings { steps: 6, ..settings(Target::Llc) };
    let (refused, wrong): (Vec<_>, Vec<_>) =
        settings.check_compiler(0..48)?.into_iter().partition(|failure| failure.inconclusive);
    ensure!(refused.len() <= 12, "llc has compiled too few programs: {}", refused[0]);
    ensure!(wrong.is_empty(), "{}", wrong[0]);
    Ok(())
}

/// These seeds are known to be conclusive, so any report is a failure.
fn run(target: Target, seeds: Range<u64>) -> Result<()> {
    let reports: Vec<_> =
        settings(target).check_compiler(seeds)?.iter().map(ToString::to_string).collect();
    ensure!(reports.is_empty(), "{}", reports.join("\n\n"));
    Ok(())
}

fn settings(target: Target) -> Settings {
    Settings {
        target,
        compiler: tools::compiler(env!("CARGO_BIN_EXE_llspv")),
        steps: differential::STEPS,
        failures: Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential"),
    }
}
