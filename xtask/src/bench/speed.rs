//! The compilers' own time and memory, as whole processes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};

use super::compilers::{self, Compiler};
use super::{Bench, inputs, page};

/// A form of IR.
pub struct Form {
    name: &'static str,
    extension: &'static str,
    suits_translator: bool,
}

pub const BITCODE: Form = Form { name: "bitcode", extension: "bc", suits_translator: true };
pub const TEXT: Form = Form { name: "text", extension: "ll", suits_translator: false };

/// What each compiler spent on one workload.
pub struct Race {
    pub title: String,
    bytes: u64,
    pub llspv: Cost,
    pub peers: Vec<Cost>,
}

pub struct Cost {
    pub compiler: &'static str,
    pub seconds: f64,
    mebibytes: f64,
}

pub fn kernels(bench: &Bench, form: Form) -> Result<Vec<Race>> {
    let in_form = |file: &PathBuf| file.with_extension(form.extension);
    let separate: Vec<_> = inputs::darktable("O2")?.iter().map(in_form).collect();
    let linked = [in_form(&inputs::linked_darktable(bench)?)];
    let mut peers = Vec::from(compilers::peers());
    peers.retain(|peer| form.suits_translator || peer.name != compilers::translator().name);
    let title = format!("{} kernel files, {}", separate.len(), form.name);
    Ok(vec![
        race(bench, title, &separate, &peers, &[])?,
        race(bench, format!("One large module, {}", form.name), &linked, &peers, &[])?,
    ])
}

pub fn shaders(bench: &Bench) -> Result<Vec<Race>> {
    let peers = compilers::back_ends("spirv1.6-unknown-vulkan1.3-compute");
    let rules = ["--target-env".to_owned(), "vulkan1.3".to_owned()];
    let mut files = inputs::shaders(bench)?;
    for file in &files {
        spirv::validate(&compilers::llspv(bench).compile(bench, file)?, &rules)?;
    }
    files.retain(|file| {
        peers.iter().all(|peer| {
            peer.compile(bench, file).and_then(|module| spirv::validate(&module, &rules)).is_ok()
        })
    });
    let title = format!("{} Vulkan shaders, bitcode", files.len());
    Ok(vec![race(bench, title, &files, &peers, &rules)?])
}

/// `rules` are the validator's flags.
fn race(
    bench: &Bench,
    title: String,
    files: &[PathBuf],
    peers: &[Compiler],
    rules: &[String],
) -> Result<Race> {
    let (llspv, output) = (compilers::llspv(bench), bench.file("out.spv"));
    let mut sizes = Vec::new();
    for file in files {
        spirv::validate(&llspv.compile(bench, file)?, rules)?;
        sizes.push((inputs::bytes(file)?, file));
    }
    let largest = sizes.iter().max().context("no file is compiled by every peer")?.1;
    let compilers: Vec<_> = [&llspv].into_iter().chain(peers).collect();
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
    Ok(Race { title, bytes, llspv: peers.remove(0), peers })
}

fn seconds(compiler: &Compiler, input: &Path, output: &Path) -> Result<f64> {
    let mut command = compiler.command(input, output);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    command.show()?;
    Ok(start.elapsed().as_secs_f64())
}

/// Taken through GNU time, because a direct child's peak would include this process's own.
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

pub fn table(races: &[Race]) -> String {
    let mut rows = Vec::new();
    for Race { title, bytes, llspv, peers } in races {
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
