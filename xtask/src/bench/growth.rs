//! Measures how llspv's time and memory grow when a module of each [shape](super::shapes) grows
//! tenfold.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};

use super::compilers::{self, Compiler};
use super::shapes::{self, Modules, Shape};
use super::{Bench, page, stopwatch};

/// The smaller size, at which every shape takes far longer than starting the process.
const SIZE: usize = 5_000;

/// The size at which the result is validated, since the validator is slow on large modules.
const VALIDATED_SIZE: usize = 200;

/// A shape with more files than this stays text, because each takes a process to assemble.
const MOST_ASSEMBLED: usize = 8;

pub fn table(bench: &Bench) -> Result<String> {
    let mut rows = Vec::new();
    for (mut subject, shapes) in shapes::ALL {
        for &(title, shape) in shapes {
            let figures = figures(bench, shape).with_context(|| format!("{subject}: {title}"));
            let labels = [std::mem::take(&mut subject), title].map(str::to_owned);
            rows.push([&labels[..], &figures?].concat());
        }
    }
    let figures = ["Time", "At 10 *N*", "Peak memory", "At 10 *N*"];
    Ok(page::table(&["Subject", "Shape"], &figures, &rows))
}

fn figures(bench: &Bench, shape: Shape) -> Result<[String; 4]> {
    let (llspv, input) = prepare(bench, shape, VALIDATED_SIZE)?;
    spirv::validate(&llspv.compile(bench, &input)?, &[])?;
    let cases = [prepare(bench, shape, SIZE)?, prepare(bench, shape, 10 * SIZE)?];
    let output = bench.file("growth.spv");
    let mut costs = Vec::new();
    for (llspv, input) in &cases {
        costs.push(stopwatch::seconds_and_mebibytes(llspv, input, &output)?);
    }
    for _ in 0..bench.rounds {
        for ((llspv, input), (seconds, _)) in cases.iter().zip(&mut costs) {
            fs::remove_file(&output)?;
            *seconds = seconds.min(stopwatch::seconds(llspv, input, &output)?);
        }
    }
    let ((seconds, mebibytes), larger) = (costs[0], costs[1]);
    Ok([
        page::time(seconds),
        format!("{:.1} ×", larger.0 / seconds),
        format!("{mebibytes:.1} MiB"),
        format!("{:.1} ×", larger.1 / mebibytes),
    ])
}

/// Writes the modules of a shape. Returns the first, and llspv with the flags that name the others.
fn prepare(bench: &Bench, shape: Shape, size: usize) -> Result<(Compiler, PathBuf)> {
    let Modules { inputs, libraries } = shape(size);
    let is_assembled = inputs.len() + libraries.len() <= MOST_ASSEMBLED;
    let mut files = Vec::new();
    for (index, code) in inputs.iter().chain(&libraries).enumerate() {
        let text = bench.file(format!("{size}-{index}.ll"));
        fs::write(&text, [shapes::HEADER, code].concat())?;
        let bitcode = text.with_extension("bc");
        if is_assembled {
            tools::assembler(tools::LLVM, &text, &bitcode)?.arg("--disable-verify").read()?;
        }
        files.push(if is_assembled { bitcode } else { text });
    }
    // The command puts the input after the flags, so the last input is the one that it gets.
    let libraries = files.split_off(inputs.len());
    let last = files.pop().context("a shape has no input")?;
    let mut flags = vec!["--threads=1".to_owned(), "--link".to_owned()];
    flags.extend(libraries.iter().map(|file| format!("--library={}", file.display())));
    flags.extend(files.iter().map(|file| file.display().to_string()));
    Ok((compilers::llspv(bench).with(&flags), last))
}
