//! Measures the library in a running process, with the program in `xtask/in-process`.

use std::process::Command;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;

use super::{Bench, inputs, page};

const PROGRAM: &str = "in-process";

/// Returns the table of what it takes to compile a small kernel, as bitcode and as text.
pub fn table(bench: &Bench) -> Result<String> {
    crate::cargo().args(["build", "--locked", "--release", "--package", PROGRAM]).show()?;
    let program = crate::output_folder("release")?.join(PROGRAM);
    let bitcode = inputs::kernel(bench, "options", &[])?;
    let mut rows = Vec::new();
    for (form, file) in [("Bitcode", bitcode.clone()), ("Text", bitcode.with_extension("ll"))] {
        let mut best = [f64::INFINITY; 4];
        for _ in 0..bench.rounds {
            let figures = figures(&Command::new(&program).arg(&file).read()?);
            let figures = figures.context("the program printed something unexpected")?;
            best = std::array::from_fn(|index| best[index].min(figures[index]));
        }
        let [first, median, allocations, bytes] = best;
        rows.push(vec![
            format!("{form} ({})", page::bytes(inputs::bytes(&file)? as f64)),
            format!("{:.0} µs", first / 1e3),
            format!("{:.0} µs", median / 1e3),
            allocations.to_string(),
            page::bytes(bytes),
        ]);
    }
    let figures = ["The first", "The median", "Allocations", "Bytes allocated"];
    Ok(page::table(&["Input"], &figures, &rows))
}

/// Returns the number at the end of each line.
fn figures(printed: &str) -> Option<[f64; 4]> {
    let numbers = printed.lines().map(|line| line.rsplit_once(": ")?.1.parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
