//! Measures what OpenCL drivers make of each compiler's modules: the time to build them and to run
//! them. A fast compiler would be of no use if its modules were slow.

use std::path::{Path, PathBuf};

use anyhow::Result;
use llspv_testkit::driver::Launch;
use llspv_testkit::driver::timing::{DRIVERS, Driver};
use llspv_testkit::process::Run;

use super::compilers::{self, Compiler};
use super::{Bench, inputs, page, reverse};

/// Drivers are slow, so they build only the smallest of darktable's files.
const BUILT_FILES: usize = 6;

/// How often a kernel is launched for each round of the benchmark.
pub const LAUNCHES: u32 = 10;

/// A title, a file in `kernels/`, flags for clang, and the global and local sizes.
type Kernel = (&'static str, &'static str, &'static [&'static str], [usize; 2], [usize; 2]);

pub const RELAXED: &[&str] = &["-cl-fast-relaxed-math"];

pub const KERNELS: [Kernel; 9] = [
    ("N bodies", "nbody", &[], [2048, 1], [64, 1]),
    ("N bodies, relaxed math", "nbody", RELAXED, [2048, 1], [64, 1]),
    ("Option prices, relaxed math", "options", RELAXED, [65536, 1], [64, 1]),
    ("Tiled matrix product", "matrices", &[], [256, 256], [16, 16]),
    ("Stencil with `restrict`", "stencil", &[], [384, 256], [64, 1]),
    ("Convolution", "convolution", &[], [32768, 1], [64, 1]),
    ("Mandelbrot set", "mandelbrot", &[], [256, 256], [64, 1]),
    ("Hash with `#pragma unroll`", "hash", &[], [16384, 1], [64, 1]),
    ("Median filter", "median", &[], [128, 128], [64, 1]),
];

/// Returns the table of the time that each driver takes to build each compiler's modules.
pub fn build_table(bench: &Bench) -> Result<String> {
    let compilers = compilers::at_common_version(bench);
    let mut files = inputs::darktable("O2")?;
    files.sort_by_key(|file| inputs::bytes(file).ok());
    files.truncate(BUILT_FILES);
    let mut rows = Vec::new();
    for driver in &DRIVERS {
        let mut totals = vec![0.0; compilers.len()];
        for file in &files {
            let times = driver.time_builds(modules(bench, &compilers, file)?, bench.rounds)?;
            totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        }
        let title = format!("{} kernel files", files.len());
        rows.push(page::beside_first([driver.name, &title], &totals, page::time));
    }
    Ok(page::table(&["Driver", "Workload"], &compilers.map(|compiler| compiler.name), &rows))
}

/// Returns the table of the time that each kernel takes, for each driver and compiler.
pub fn run_table(bench: &Bench) -> Result<String> {
    let compilers = compilers::at_common_version(bench);
    let names = compilers.each_ref().map(|compiler| compiler.name);
    launch_table(bench, &DRIVERS, &names, |kernel| modules(bench, &compilers, kernel))
}

/// Returns the table of the time that each kernel takes on Intel's runtime, which is given the
/// bitcode that llspv and the translator make of the same SPIR-V.
pub fn reverse_table(bench: &Bench) -> Result<String> {
    let [forward, ..] = compilers::at_common_version(bench);
    let [llspv, translator, _] = reverse::compilers(bench);
    launch_table(bench, &DRIVERS[..1], &[llspv.name, translator.name], |kernel| {
        let module = forward.compile(bench, kernel)?;
        let back = |compiler: &Compiler| {
            let bitcode = bench.file(format!("{}.bc", compiler.name));
            compiler.command(&module, &bitcode).read().map(|_| bitcode)
        };
        [&llspv, &translator].into_iter().map(back).collect()
    })
}

/// Times each kernel on each driver. `compile` makes one file of a kernel for each of the `columns`.
fn launch_table(
    bench: &Bench,
    drivers: &[Driver],
    columns: &[&str],
    compile: impl Fn(&Path) -> Result<Vec<PathBuf>>,
) -> Result<String> {
    let mut rows = Vec::new();
    let mut means = vec![vec![1.0; columns.len()]; drivers.len()];
    for (mut title, name, flags, global, local) in KERNELS {
        let launch = Launch { global: global.into(), local: local.into(), ..Launch::new("k") };
        let files = compile(&inputs::kernel(bench, name, flags)?)?;
        for (driver, means) in drivers.iter().zip(&mut means) {
            let rounds = LAUNCHES.saturating_mul(bench.rounds);
            let times = driver.time_launches(files.clone(), launch.clone(), rounds)?;
            for (mean, time) in means.iter_mut().zip(&times) {
                *mean *= time.powf(1.0 / KERNELS.len() as f64);
            }
            let labels = [std::mem::take(&mut title), driver.name];
            rows.push(page::beside_first(labels, &times, page::time));
        }
    }
    let mut title = "Geometric mean";
    for (driver, means) in drivers.iter().zip(&means) {
        rows.push(page::beside_first([std::mem::take(&mut title), driver.name], means, page::time));
    }
    Ok(page::table(&["Kernel", "Driver"], columns, &rows))
}

fn modules(bench: &Bench, compilers: &[Compiler], input: &Path) -> Result<Vec<PathBuf>> {
    compilers.iter().map(|compiler| compiler.compile(bench, input)).collect()
}
