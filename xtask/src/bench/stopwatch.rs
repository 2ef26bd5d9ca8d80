//! Measures one compilation as whole processes, which is how a build system pays for it.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::Result;
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use super::compilers::Compiler;

/// Returns the wall time.
pub fn seconds(compiler: &Compiler, input: &Path, output: &Path) -> Result<f64> {
    let mut steps = compiler.steps(input, output);
    let start = Instant::now();
    for step in &mut steps {
        step.stdout(Stdio::null()).stderr(Stdio::null()).show()?;
    }
    Ok(start.elapsed().as_secs_f64())
}

/// Returns the wall time and the peak memory. GNU time measures the memory, because the peak of a
/// direct child would include this process's own. Starting it adds a millisecond to the time.
pub fn seconds_and_mebibytes(
    compiler: &Compiler,
    input: &Path,
    output: &Path,
) -> Result<(f64, f64)> {
    let (report, start, mut peak) = (output.with_extension("time"), Instant::now(), 0.0);
    for step in compiler.steps(input, output) {
        tools::system("time")?
            .args(["--format=%M", "--output"])
            .arg(&report)
            .arg(step.get_program())
            .args(step.get_args())
            .env_remove("LD_LIBRARY_PATH")
            .read()?;
        peak = fs::read_to_string(&report)?.trim().parse::<f64>()?.max(peak);
    }
    Ok((start.elapsed().as_secs_f64(), peak / 1024.0))
}
