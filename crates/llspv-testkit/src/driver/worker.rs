//! Starts, reuses and serves the worker processes that keep drivers out of the tests' own process.
//! A job and its answer are each one line of JSON on a socket, which is the worker's standard
//! input.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{self, Child, Command};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Argument, Job, Outcome, cuda, opencl, timing, vulkan};
use crate::tools;

/// The environment variable that makes a process a worker. Its value is the pool's `api`.
const WORKER_VARIABLE: &str = "LLSPV_TESTKIT_WORKER";
const TIMEOUT: Duration = Duration::from_secs(120);

type SelectDriver = fn(&mut Command) -> Result<&mut Command>;

/// The workers of one driver. No process loads two drivers, since each has an LLVM of its own.
pub(super) struct Pool {
    /// The name that tells a worker which kind of job it will be sent.
    pub(super) api: &'static str,
    select_driver: SelectDriver,
    /// The workers that wait for a job. Each exits by itself when this process's end of its socket
    /// closes.
    idle: Mutex<Vec<Worker>>,
}

static OPENCL: Pool = Pool::new("opencl", tools::select_opencl_driver);
static VULKAN: Pool = Pool::new("vulkan", tools::select_vulkan_driver);
static VULKAN_KERNELS: Pool = Pool::new("vulkan kernels", tools::select_vulkan_driver);
static CUDA: Pool = Pool::new("cuda", |command| Ok(command));
static NVIDIA_OPENCL: Pool = Pool::new("opencl", tools::select_nvidia_opencl_driver);

/// Runs `job` on the OpenCL test driver.
pub fn run(job: &Job) -> Result<Outcome> {
    OPENCL.run(job).map(|(reads, stdout)| Outcome { reads, stdout })
}

/// Runs `job` on the Vulkan test driver.
pub fn run_shader(job: &vulkan::Job) -> Result<Outcome> {
    VULKAN.run(job).map(|(reads, stdout)| Outcome { reads, stdout })
}

/// Runs a job whose one module has kernels for Vulkan. The program `compiler` says how to bind them.
pub fn run_on_vulkan(job: &Job, compiler: &Path) -> Result<Outcome> {
    let interface = vulkan::Interface::of(compiler, &job.modules[0])?;
    VULKAN_KERNELS.run(&(job, interface)).map(|(reads, stdout)| Outcome { reads, stdout })
}

/// Runs a job of PTX on a GPU. CUDA cannot pass OpenCL's images and samplers, so a job that has any
/// goes to NVIDIA's OpenCL driver, which takes PTX as a program's binary.
pub fn run_on_gpu(job: &Job) -> Result<Outcome> {
    let is_opaque = |it: &Argument| matches!(it, Argument::Image(_) | Argument::Sampler { .. });
    let pool = if job.arguments.iter().any(is_opaque) { &NVIDIA_OPENCL } else { &CUDA };
    pool.run(job).map(|(reads, stdout)| Outcome { reads, stdout })
}

impl Pool {
    pub(super) const fn new(api: &'static str, select_driver: SelectDriver) -> Self {
        Pool { api, select_driver, idle: Mutex::new(Vec::new()) }
    }

    /// Has a worker run `job`, and returns its answer and what it printed.
    pub(super) fn run<A: DeserializeOwned>(&self, job: &impl Serialize) -> Result<(A, String)> {
        let request = serde_json::to_string(job)?;
        let idle = self.idle.lock().expect("no panic while locked").pop();
        // An earlier job may have damaged a used worker, so only a fresh one's failure counts.
        match idle.map(|worker| worker.run(self, &request)) {
            Some(Ok(outcome)) => Ok(outcome),
            _ => Worker::start(self)?.run(self, &request),
        }
    }
}

/// In a process that was started as a worker, serves jobs and never returns. Otherwise it does
/// nothing.
pub fn serve_if_worker() {
    if let Some(api) = env::var_os(WORKER_VARIABLE) {
        let served = match api {
            _ if api == VULKAN.api => serve(vulkan::execute),
            _ if api == VULKAN_KERNELS.api => serve(vulkan::kernels::execute),
            _ if api == vulkan::timing::POOL.api => serve(vulkan::timing::execute),
            _ if api == CUDA.api => serve(cuda::execute),
            _ if api == timing::API => serve(timing::execute),
            _ => serve(opencl::execute),
        };
        served.expect("the parent sends whole jobs");
        process::exit(0);
    }
}

fn serve<J: DeserializeOwned, A: Serialize>(execute: fn(&J) -> Result<A>) -> Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    for line in BufReader::new(&socket).lines() {
        let answer = execute(&serde_json::from_str(&line?)?).map_err(|error| format!("{error:#}"));
        writeln!(&socket, "{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

/// A worker process, with the temporary files that collect what it prints.
struct Worker {
    child: Child,
    socket: UnixStream,
    stdout: File,
    stderr: File,
}

impl Worker {
    fn start(pool: &Pool) -> Result<Self> {
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(TIMEOUT))?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let child = (pool.select_driver)(&mut Command::new(env::current_exe()?))?
            .env(WORKER_VARIABLE, pool.api)
            .stdin(OwnedFd::from(far_end))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        Ok(Worker { child, socket, stdout, stderr })
    }

    /// Runs one job. The worker is kept for another only if this one went well.
    fn run<A: DeserializeOwned>(mut self, pool: &Pool, request: &str) -> Result<(A, String)> {
        let answer = self.ask(request);
        let (stdout, stderr) = (drain(&mut self.stdout)?, drain(&mut self.stderr)?);
        let answer = answer.map_err(|error| anyhow!("the driver failed: {error:#}\n{stderr}"))?;
        pool.idle.lock().expect("no panic while locked").push(self);
        Ok((answer, stdout))
    }

    /// Sends a job and waits for the answer. A crash or a timeout is an error.
    fn ask<A: DeserializeOwned>(&mut self, request: &str) -> Result<A> {
        writeln!(self.socket, "{request}")?;
        let mut line = String::new();
        let length = BufReader::new(&self.socket).read_line(&mut line);
        if length.with_context(|| format!("no answer in {TIMEOUT:?}"))? == 0 {
            bail!("it crashed ({})", self.child.wait()?);
        }
        serde_json::from_str::<Result<A, String>>(&line)?.map_err(|message| anyhow!(message))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Either fails only if the worker has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Takes what the worker has written to `file`, whose position it shares.
fn drain(file: &mut File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    io::copy(file, &mut bytes)?;
    file.set_len(0)?;
    file.rewind()?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
