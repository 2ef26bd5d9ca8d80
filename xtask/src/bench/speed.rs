//! Measures the compilers' own time and memory, as whole processes, which is how a build system
//! pays for them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};

use super::compilers::{self, Compiler};
use super::{Bench, inputs, page, sycl};

/// The form in which the compilers are given IR.
pub enum Form {
    Bitcode,
    Text,
}

/// What each compiler spent on one workload.
pub struct Comparison {
    pub title: String,
    /// The total size of the inputs.
    bytes: u64,
    pub llspv: Cost,
    peers: Vec<Cost>,
}

/// What one compiler spent on one workload.
pub struct Cost {
    pub compiler: &'static str,
    /// The sum of each file's best wall time.
    pub seconds: f64,
    /// The peak memory for the largest file.
    mebibytes: f64,
}

impl Comparison {
    /// Returns the cost of the peer for which `figure` is least.
    pub fn best_peer(&self, figure: fn(&Cost) -> f64) -> &Cost {
        let best = self.peers.iter().min_by(|a, b| figure(a).total_cmp(&figure(b)));
        best.expect("every workload has a peer")
    }
}

/// Measures darktable's kernels, file by file and linked into one module.
pub fn kernels(bench: &Bench, form: Form) -> Result<Vec<Comparison>> {
    let (name, extension, peers) = match form {
        Form::Bitcode => ("bitcode", "bc", Vec::from(compilers::peers())),
        Form::Text => ("text", "ll", Vec::from(compilers::text_peers())),
    };
    let in_form = |file: &PathBuf| file.with_extension(extension);
    let separate: Vec<_> = inputs::darktable("O2")?.iter().map(in_form).collect();
    let linked = [in_form(&inputs::linked_darktable(bench)?)];
    let (llspv, title) =
        (compilers::llspv(bench), format!("{} kernel files, {name}", separate.len()));
    Ok(vec![
        compare(bench, title, &separate, &llspv, &peers, &[])?,
        compare(bench, format!("One large module, {name}"), &linked, &llspv, &peers, &[])?,
    ])
}

/// Measures a SYCL program's device images, beside the translator that DPC++ ships and with the
/// flags that DPC++ gives it.
pub fn sycl(bench: &Bench) -> Result<Vec<Comparison>> {
    let sycl::DeviceCode { images, flags } = sycl::device_code(bench)?;
    let [llspv, peer] =
        [compilers::llspv(bench), compilers::intel_translator()].map(|it| it.with(&flags));
    let title = format!("{} SYCL images, bitcode", images.len());
    Ok(vec![compare(bench, title, &images, &llspv, &[peer], &[])?])
}

/// Measures the shaders of which every peer makes a valid module. llspv must do so for all.
pub fn shaders(bench: &Bench) -> Result<Vec<Comparison>> {
    let peers = compilers::back_ends("spirv1.6-unknown-vulkan1.3-compute");
    let rules = ["--target-env".to_owned(), "vulkan1.3".to_owned()];
    let (llspv, mut files) = (compilers::llspv(bench), inputs::shaders(bench)?);
    for file in &files {
        spirv::validate(&llspv.compile(bench, file)?, &rules)?;
    }
    files.retain(|file| {
        peers.iter().all(|peer| {
            peer.compile(bench, file).and_then(|module| spirv::validate(&module, &rules)).is_ok()
        })
    });
    let title = format!("{} Vulkan shaders, bitcode", files.len());
    Ok(vec![compare(bench, title, &files, &llspv, &peers, &rules)?])
}

/// Validates llspv's module for each of `files`, with `rules` as the validator's flags, and then
/// times the compilers in turns.
fn compare(
    bench: &Bench,
    title: String,
    files: &[PathBuf],
    llspv: &Compiler,
    peers: &[Compiler],
    rules: &[String],
) -> Result<Comparison> {
    let output = bench.file("out.spv");
    let mut sizes = Vec::new();
    for file in files {
        spirv::validate(&llspv.compile(bench, file)?, rules)?;
        sizes.push((inputs::bytes(file)?, file));
    }
    let largest = sizes.iter().max().context("no file is compiled by every peer")?.1;
    let compilers: Vec<_> = [llspv].into_iter().chain(peers).collect();
    let mut best = vec![vec![f64::INFINITY; files.len()]; compilers.len()];
    for _ in 0..bench.rounds {
        for (compiler, best) in compilers.iter().zip(&mut best) {
            for (file, best) in files.iter().zip(best) {
                *best = best.min(seconds(compiler, file, &output)?);
            }
        }
    }
    let cost = |(compiler, best): (&Compiler, Vec<f64>)| {
        let mebibytes = peak_mebibytes(compiler, largest, &output)?;
        Ok(Cost { compiler: compiler.name, seconds: best.iter().sum(), mebibytes })
    };
    let mut peers = compilers.into_iter().zip(best).map(cost).collect::<Result<Vec<_>>>()?;
    let bytes = sizes.iter().map(|size| size.0).sum();
    Ok(Comparison { title, bytes, llspv: peers.remove(0), peers })
}

/// Returns the wall time of one compilation.
fn seconds(compiler: &Compiler, input: &Path, output: &Path) -> Result<f64> {
    let mut command = compiler.command(input, output);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    command.show()?;
    Ok(start.elapsed().as_secs_f64())
}

/// Returns the peak memory of one compilation. GNU time measures it, because the peak of a direct
/// child would include this process's own.
fn peak_mebibytes(compiler: &Compiler, input: &Path, output: &Path) -> Result<f64> {
    let (command, report) = (compiler.command(input, output), output.with_extension("time"));
    tools::system("time")?
        .args(["--format=%M", "--output"])
        .arg(&report)
        .arg(command.get_program())
        .args(command.get_args())
        .read()?;
    Ok(fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0)
}

/// Returns a table of how many times llspv's time and memory the best peers need.
pub fn summary(comparisons: &[Comparison]) -> String {
    let row = |comparison: &Comparison| {
        let ratio = |figure: fn(&Cost) -> f64| {
            format!("{:.1}", figure(comparison.best_peer(figure)) / figure(&comparison.llspv))
        };
        let fastest = comparison.best_peer(|cost| cost.seconds).compiler.to_owned();
        vec![
            comparison.title.clone(),
            fastest,
            ratio(|cost| cost.seconds),
            ratio(|cost| cost.mebibytes),
        ]
    };
    let figures = ["Its time, × llspv", "Least memory of any other, × llspv"];
    page::table(
        &["Workload", "Fastest other"],
        &figures,
        &Vec::from_iter(comparisons.iter().map(row)),
    )
}

/// Returns a table with a row for each workload and compiler.
pub fn table(comparisons: &[Comparison]) -> String {
    let mut rows = Vec::new();
    for Comparison { title, bytes, llspv, peers } in comparisons {
        let mut title = format!("{title} ({})", page::bytes(*bytes as f64));
        for cost in [llspv].into_iter().chain(peers) {
            rows.push(vec![
                std::mem::take(&mut title),
                cost.compiler.to_owned(),
                page::time(cost.seconds),
                format!("{:.1}", cost.seconds / llspv.seconds),
                format!("{:.1} MiB", cost.mebibytes),
                format!("{:.1}", cost.mebibytes / llspv.mebibytes),
            ]);
        }
    }
    page::table(&["Workload", "Compiler"], &["Time", "× llspv", "Peak memory", "× llspv"], &rows)
}
