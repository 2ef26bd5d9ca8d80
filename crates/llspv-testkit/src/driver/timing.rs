//! Measures how long an OpenCL driver takes to build modules and to run their kernels, so that the
//! benchmark can compare the code of different compilers.
//!
//! The driver is held to one thread. A build is measured in processor time. A launch is measured in
//! wall time, because Linux counts another thread's processor time only at each tick, and a tick is
//! longer than some kernels take. A shared machine's speed drifts, so the modules take turns within
//! one process, on the same buffers.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use opencl3::command_queue::CommandQueue;
use serde::{Deserialize, Serialize};

use super::worker::Pool;
use super::{Argument, Job, Launch, opencl};
use crate::tools;

/// The name by which a worker knows that it is to serve timing jobs.
pub(super) const API: &str = "timing";

/// The number of floats in each of a kernel's two buffers.
const FLOATS: usize = 1 << 18;

/// How far results may differ: relatively above 1, and absolutely below.
const TOLERANCE: f32 = 1e-3;

/// An OpenCL driver on which modules can be timed.
pub struct Driver {
    pub name: &'static str,
    pool: Pool,
}

pub static DRIVERS: [Driver; 2] = [
    Driver { name: "Intel", pool: Pool::new(API, select_intel) },
    Driver { name: "PoCL", pool: Pool::new(API, select_pocl) },
];

/// A request to time the modules that different compilers made of one input.
#[derive(Serialize, Deserialize)]
pub(super) struct TimingJob {
    modules: Vec<PathBuf>,
    /// The launch to time, or `None` to time the build.
    launch: Option<Launch>,
    rounds: u32,
}

impl Driver {
    /// Returns the seconds that building each module takes.
    pub fn time_builds(&self, modules: Vec<PathBuf>, rounds: u32) -> Result<Vec<f64>> {
        Ok(self.pool.run(&TimingJob { modules, launch: None, rounds })?.0)
    }

    /// Returns the seconds that the launch takes with each module. The kernel gets a buffer of
    /// zeros and one of floats from 0 to 1, and must leave the same floats in the first with every
    /// module.
    pub fn time_launches(
        &self,
        modules: Vec<PathBuf>,
        launch: Launch,
        rounds: u32,
    ) -> Result<Vec<f64>> {
        Ok(self.pool.run(&TimingJob { modules, launch: Some(launch), rounds })?.0)
    }
}

fn select_intel(command: &mut Command) -> Result<&mut Command> {
    Ok(command
        .env("OCL_ICD_VENDORS", tools::intel_runtime_folder().join("lib/libintelocl.so"))
        .env("CL_CONFIG_CPU_TBB_NUM_WORKERS", "1"))
}

fn select_pocl(command: &mut Command) -> Result<&mut Command> {
    Ok(command
        .env("OCL_ICD_VENDORS", tools::pocl_folder().join("lib/libpocl.so.2"))
        .env("POCL_CPU_MAX_CU_COUNT", "1")
        .env("POCL_KERNEL_CACHE", "0"))
}

/// Carries out a job inside a worker, and returns the seconds for each module.
pub(super) fn execute(TimingJob { modules, launch, rounds }: &TimingJob) -> Result<Vec<f64>> {
    // A context's first build takes PoCL a second longer, so one context serves every job.
    static OPENED: OnceLock<(opencl3::context::Context, CommandQueue)> = OnceLock::new();
    let is_first = OPENED.get().is_none();
    let (context, queue) = match OPENED.get() {
        Some(opened) => opened,
        None => opencl::open().map(|opened| OPENED.get_or_init(|| opened))?,
    };
    let build = |module: &PathBuf| {
        let (modules, launches) = (vec![module.clone()], launch.iter().cloned().collect());
        opencl::build(context, &Job { modules, launches, ..Job::default() })
            .with_context(|| format!("building {module:?}"))
    };
    if is_first {
        build(&modules[0])?;
    }
    let Some(launch) = launch else {
        return take_turns(modules, *rounds, processor_time, |it| build(it).map(drop));
    };

    let [zeros, input] = inputs().map(Argument::Buffer);
    let mut buffers = [opencl::create(context, &zeros)?, opencl::create(context, &input)?];
    let (mut kernels, mut first) = (Vec::new(), None);
    for module in modules {
        let kernel = build(module)?.remove(0);
        buffers[0] = opencl::create(context, &zeros)?;
        opencl::enqueue(queue, &kernel, launch, &buffers)?;
        let results = opencl::read(queue, &buffers[0])?;
        check_agreement(first.get_or_insert_with(|| results.clone()), &results)
            .with_context(|| format!("running {module:?}"))?;
        kernels.push(kernel);
    }
    let (start, run) =
        (Instant::now(), |kernel: &_| opencl::enqueue(queue, kernel, launch, &buffers));
    take_turns(&kernels, *rounds, || start.elapsed(), run)
}

/// Returns the contents of a kernel's two buffers.
pub(super) fn inputs() -> [Vec<u8>; 2] {
    let (mut random, mut input) = (fastrand::Rng::with_seed(1), vec![0; 4 * FLOATS]);
    input.as_chunks_mut().0.fill_with(|| random.f32().to_ne_bytes());
    [vec![0; input.len()], input]
}

/// Times `act` on each item in turn, `rounds` times over, and returns each item's [`typical`] time.
pub(super) fn take_turns<T>(
    items: &[T],
    rounds: u32,
    clock: impl Fn() -> Duration,
    act: impl Fn(&T) -> Result<()>,
) -> Result<Vec<f64>> {
    let seconds = |item| {
        let start = clock();
        act(item).map(|()| (clock() - start).as_secs_f64())
    };
    let rounds = (0..rounds).map(|_| items.iter().map(seconds).collect());
    Ok(typical(&rounds.collect::<Result<Vec<_>>>()?))
}

/// Returns one time for each column of `rounds`: the first column's median, times the median of
/// that column's ratios to the first. Ratios within a round cancel drift, where a minimum would
/// reward one lucky moment.
fn typical(rounds: &[Vec<f64>]) -> Vec<f64> {
    let median = |figure: &dyn Fn(&Vec<f64>) -> f64| {
        let mut figures: Vec<_> = rounds.iter().map(figure).collect();
        *figures.select_nth_unstable_by(rounds.len() / 2, f64::total_cmp).1
    };
    let first = median(&|round| round[0]);
    (0..rounds[0].len()).map(|column| first * median(&|round| round[column] / round[0])).collect()
}

/// Checks that two buffers hold the same floats within [`TOLERANCE`], and not only zeros.
pub(super) fn check_agreement(first: &[u8], other: &[u8]) -> Result<()> {
    ensure!(first.iter().any(|&byte| byte != 0), "the kernel wrote nothing");
    for (index, (first, other)) in first.as_chunks().0.iter().zip(other.as_chunks().0).enumerate() {
        let (first, other) = (f32::from_ne_bytes(*first), f32::from_ne_bytes(*other));
        let is_close = (first - other).abs() <= TOLERANCE * first.abs().max(1.0);
        ensure!(is_close, "result {index} is {other}, but {first} with the first module");
    }
    Ok(())
}

/// Returns the processor time used so far. It includes that of children, since PoCL starts a
/// linker.
#[expect(unsafe_code, reason = "the standard library has no such clock")]
fn processor_time() -> Duration {
    let times = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(|whose| {
        let mut usage = unsafe { std::mem::zeroed() };
        unsafe { libc::getrusage(whose, &mut usage) };
        [usage.ru_utime, usage.ru_stime]
    });
    times.map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)).sum()
}

#[test]
fn results_agree_only_if_they_are_close_numbers() {
    let agree = |first: f32, other: f32| {
        check_agreement(&first.to_ne_bytes(), &other.to_ne_bytes()).is_ok()
    };
    assert!(agree(200.0, 200.1));
    assert!(!agree(200.0, 201.0));
    assert!(!agree(1.0, f32::NAN));
    assert!(!agree(0.0, 0.0));
}

#[test]
fn neither_drift_nor_an_outlier_moves_a_ratio() {
    assert_eq!(typical(&[vec![1.0, 2.0], vec![4.0, 8.0], vec![2.0, 0.5]]), [2.0, 4.0]);
}
