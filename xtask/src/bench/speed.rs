//! Compares the compilers' own time and memory on each workload.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use llspv_testkit::spirv;

use super::compilers::{self, Compiler};
use super::{Bench, inputs, page, stopwatch, sycl};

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
    /// The names of the peers that fail on a file.
    failing: Vec<&'static str>,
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

    /// Returns how many times llspv's `figure` the best peer's is.
    fn ratio(&self, figure: fn(&Cost) -> f64) -> f64 {
        figure(self.best_peer(figure)) / figure(&self.llspv)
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

/// Measures the files that are large enough to wait for: hashcat's kernel, and SYCL's tables.
pub fn large_files(bench: &Bench) -> Result<Vec<Comparison>> {
    let workloads = [
        ("hashcat, unoptimised", inputs::hashcat("O0")?),
        ("hashcat, optimised", inputs::hashcat("O2")?),
        ("SYCL's library of tables", sycl::library_of_tables()),
    ];
    let (llspv, peers) = (compilers::llspv(bench), compilers::peers());
    let measure =
        |(title, file): (&str, _)| compare(bench, title.to_owned(), &[file], &llspv, &peers, &[]);
    workloads.into_iter().map(measure).collect()
}

/// Measures a SYCL program's device images, beside the translator that DPC++ ships and with the
/// flags that DPC++ gives it.
pub fn sycl(bench: &Bench) -> Result<Vec<Comparison>> {
    let sycl::DeviceCode { images, flags } = sycl::device_code(bench)?;
    let [llspv, peer] =
        [compilers::llspv(bench), compilers::intel_translator()].map(|it| it.with(flags));
    let title = format!("{} SYCL images, bitcode", images.len());
    Ok(vec![compare(bench, title, images, &llspv, &[peer], &[])?])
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
/// times the compilers in turns. A peer that takes over a second, and twice as long as another, gets
/// no further turn.
pub fn compare(
    bench: &Bench,
    title: String,
    files: &[PathBuf],
    llspv: &Compiler,
    peers: &[Compiler],
    rules: &[String],
) -> Result<Comparison> {
    let mut sizes = Vec::new();
    for file in files {
        spirv::validate(&llspv.compile(bench, file)?, rules)?;
        sizes.push(inputs::bytes(file)?);
    }
    let largest = (0..files.len()).max_by_key(|&index| sizes[index]);
    let largest = largest.context("no file is compiled by every peer")?;
    let start = |compiler| Entrant::start(bench, compiler, files, largest);
    let (mut own, mut others, mut failing) = (start(llspv)?, Vec::new(), Vec::new());
    for peer in peers {
        start(peer).map(|it| others.push(it)).unwrap_or_else(|_| failing.push(peer.name));
    }
    for _ in 0..bench.rounds {
        own.take_turn(files)?;
        let fastest = others.iter().map(Entrant::seconds).fold(f64::INFINITY, f64::min);
        let is_far_behind = |seconds: f64| seconds.is_finite() && seconds > 1f64.max(2.0 * fastest);
        others.retain_mut(|peer| {
            let is_in = is_far_behind(peer.seconds()) || peer.take_turn(files).is_ok();
            failing.extend((!is_in).then_some(peer.compiler.name));
            is_in
        });
    }
    ensure!(!others.is_empty(), "every other compiler fails on {title}");
    let (llspv, peers) = (own.cost(), others.iter().map(Entrant::cost).collect());
    Ok(Comparison { title, bytes: sizes.iter().sum(), llspv, peers, failing })
}

/// One compiler's figures so far for a workload.
struct Entrant<'c> {
    compiler: &'c Compiler,
    /// Each compiler has its own, so that none pays for removing another's.
    output: PathBuf,
    /// The best time for each file, which is infinite until it has one.
    best: Vec<f64>,
    mebibytes: f64,
}

impl<'c> Entrant<'c> {
    /// Measures the memory for the file at the index `largest`, which gives that a first time too.
    fn start(
        bench: &Bench,
        compiler: &'c Compiler,
        files: &[PathBuf],
        largest: usize,
    ) -> Result<Self> {
        let output = bench.file(format!("{}.spv", compiler.name));
        let (seconds, mebibytes) =
            stopwatch::seconds_and_mebibytes(compiler, &files[largest], &output)?;
        let mut best = vec![f64::INFINITY; files.len()];
        best[largest] = seconds;
        Ok(Self { compiler, output, best, mebibytes })
    }

    fn take_turn(&mut self, files: &[PathBuf]) -> Result<()> {
        for (file, best) in files.iter().zip(&mut self.best) {
            *best = best.min(stopwatch::seconds(self.compiler, file, &self.output)?);
        }
        Ok(())
    }

    fn seconds(&self) -> f64 {
        self.best.iter().sum()
    }

    fn cost(&self) -> Cost {
        Cost { compiler: self.compiler.name, seconds: self.seconds(), mebibytes: self.mebibytes }
    }
}

/// Returns the README's sentences on the range of the ratios.
pub fn range(comparisons: &[Comparison]) -> String {
    let extremes = |figure: fn(&Cost) -> f64| {
        let mut ratios = Vec::from_iter(comparisons.iter().map(|it| (it.ratio(figure), &it.title)));
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        [ratios[0], ratios[ratios.len() - 1]]
    };
    let [(least, worst), (most, best)] = extremes(|cost| cost.seconds);
    let [(leanest, _), (largest, _)] = extremes(|cost| cost.mebibytes);
    format!(
        "llspv is {least:.0} to {most:.0} times as fast as the fastest of `llvm-spirv` (Khronos's \
         and Intel's builds), `llc` and clang's back end, and the\nleanest of them needs \
         {leanest:.0} to {largest:.0} times its memory. The ratio of time is lowest for \
         \"{worst}\" and highest for \"{best}\".\n"
    )
}

/// Returns a table of how many times llspv's time and memory the best peers need.
pub fn summary(comparisons: &[Comparison]) -> String {
    let row = |comparison: &Comparison| {
        let ratio = |figure: fn(&Cost) -> f64| format!("{:.1}", comparison.ratio(figure));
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
    for Comparison { title, bytes, llspv, peers, failing } in comparisons {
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
        rows.extend(
            failing.iter().map(|name| ["", name, "fails", "", "", ""].map(str::to_owned).into()),
        );
    }
    page::table(&["Workload", "Compiler"], &["Time", "× llspv", "Peak memory", "× llspv"], &rows)
}
