//! Runs the differential test on thousands of seeds, on all cores. `cargo test` runs only the first
//! few, which are too few to find rare bugs. The test itself is in the test kit.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use llspv_testkit::differential::{self, Failure, Settings, Target};

#[derive(clap::Args)]
pub struct Options {
    /// Generate shaders and run them on Vulkan, in place of kernels on OpenCL.
    #[arg(long, group = "target")]
    vulkan: bool,
    /// Compile the kernels for Vulkan.
    #[arg(long, group = "target")]
    vulkan_kernels: bool,
    /// Compile the kernels to SPIR-V and back, and give the driver the bitcode.
    #[arg(long, group = "target")]
    reverse: bool,
    /// Compile the kernels to PTX.
    #[arg(long, group = "target")]
    ptx: bool,
    /// Compile the kernels to PTX, from IR for nvptx64.
    #[arg(long, group = "target")]
    nvptx: bool,
    /// The same with llc in place of llspv, to test the PTX interpreter.
    #[arg(long, group = "target")]
    llc: bool,
    /// The seed of the first program. Those with odd seeds pass through LLVM's `-O2`.
    #[arg(long, default_value_t = 0)]
    first_seed: u64,
    /// The number of programs.
    #[arg(long, default_value_t = 5000)]
    count: u64,
    /// The size of a program. Small ones are easier to read.
    #[arg(long, default_value_t = differential::STEPS)]
    steps: usize,
    /// The number of threads [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZero<usize>>,
    /// Where to save failing programs, as file tests.
    #[arg(long, default_value = "target/differential")]
    failures: PathBuf,
    /// Leave llspv out, and check that each program computes the same with and without `opt -O2`.
    #[arg(long)]
    pub check_generator: bool,
}

pub fn run(options: Options, compiler: PathBuf) -> Result<()> {
    let target = match options {
        Options { vulkan: true, .. } => Target::Vulkan,
        Options { vulkan_kernels: true, .. } => Target::VulkanKernels,
        Options { reverse: true, .. } => Target::RoundTrip,
        Options { ptx: true, .. } => Target::Ptx,
        Options { nvptx: true, .. } => Target::Nvptx,
        Options { llc: true, .. } => Target::Llc,
        _ => Target::OpenCl,
    };
    let Options { first_seed, count, steps, jobs, failures, check_generator, .. } = options;
    let settings = Settings { target, compiler, steps, failures };
    let check = if check_generator { Settings::check_generator } else { Settings::check_compiler };
    let batches = Mutex::new(differential::batches(first_seed..first_seed + count));
    let next = || batches.lock().expect("no panic while locked").next();
    let work = || -> Result<Vec<Failure>> {
        let mut failures = Vec::new();
        while let Some(seeds) = next() {
            failures.extend(
                check(&settings, seeds)?.into_iter().inspect(|failure| println!("{failure}\n")),
            );
        }
        Ok(failures)
    };
    let jobs = jobs.map_or_else(thread::available_parallelism, Ok)?;
    let results = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().expect("a worker panicked"))
            .collect::<Result<Vec<_>>>()
    })?;
    let (inconclusive, failed): (Vec<_>, Vec<_>) =
        results.iter().flatten().partition(|failure| failure.inconclusive);
    println!("{count} programs: {} failed, {} inconclusive", failed.len(), inconclusive.len());
    ensure!(failed.is_empty(), "the failing programs are in {}", settings.failures.display());
    ensure!((inconclusive.len() as u64) < count, "no program was checked");
    Ok(())
}
