//! Turns an OpenCL launch into what PTX has: a grid of blocks, and the values of the variables that
//! stand in for the registers that PTX lacks.

use anyhow::{Result, ensure};

use super::interpreter;
use super::interpreter::program::{Function, Program};
use crate::driver::{Argument, Job, Launch, padded};

/// The most threads in a block, on every GPU.
const MOST_THREADS: usize = 1024;

/// The most threads in a block whose size the test leaves open.
const CHOSEN_THREADS: usize = 256;

/// What a host has to do for one launch.
pub struct Plan {
    pub grid: Grid,
    /// The index among the job's arguments of each of the kernel's.
    pub arguments: Vec<usize>,
    /// The variables of the module to set, with their bytes.
    pub variables: Vec<(&'static str, Vec<u8>)>,
}

impl Plan {
    /// Plans a launch of a kernel in the module `text`.
    pub fn read(text: &str, job: &Job, launch: &Launch) -> Result<Self> {
        Plan::new(&interpreter::read(text)?, job, launch)
    }

    pub(super) fn new(program: &Program, job: &Job, launch: &Launch) -> Result<Self> {
        let (_, kernel) = program.kernel(&launch.kernel)?;
        let (parameters, mut arguments) = (program.parameters(kernel), launch.arguments.clone());
        let count = parameters.len();
        if arguments.is_empty() {
            arguments.extend(0..count);
        }
        ensure!(
            arguments.len() == count && arguments.iter().all(|&index| index < job.arguments.len()),
            "the kernel has {count} parameters"
        );
        for (&index, (_, parameter)) in arguments.iter().zip(parameters) {
            if let Argument::Value(bytes) = &job.arguments[index] {
                let (given, size) = (bytes.len(), parameter.size.unwrap_or(0));
                ensure!(given == size, "argument {index} has {given} bytes, its parameter {size}");
            }
        }
        let mut variables = Vec::from(variables(launch));
        variables.retain(|(name, _)| program.find(name).is_some());
        Ok(Plan { grid: Grid::new(launch, kernel)?, arguments, variables })
    }
}

#[derive(Default)]
pub struct Grid {
    pub blocks: [usize; 3],
    /// The size of a block.
    pub threads: [usize; 3],
}

impl Grid {
    fn new(launch: &Launch, kernel: &Function) -> Result<Self> {
        let most = kernel.most_threads.unwrap_or(MOST_THREADS);
        let (threads, blocks) = launch.grid(kernel.required_size, most.min(CHOSEN_THREADS))?;
        ensure!(
            threads.iter().product::<usize>() <= most,
            "the kernel does not allow blocks of {threads:?} threads"
        );
        Ok(Grid { blocks, threads })
    }

    /// Returns the position of a block from its index.
    pub fn block(&self, index: usize) -> [usize; 3] {
        position(index, self.blocks)
    }

    /// Returns the position of a thread in its block.
    pub fn thread(&self, index: usize) -> [usize; 3] {
        position(index, self.threads)
    }
}

fn position(index: usize, [width, height, _]: [usize; 3]) -> [usize; 3] {
    [index % width, index / width % height, index / width / height]
}

/// Returns the variables through which a host tells a module about a launch, with their bytes.
fn variables(launch: &Launch) -> [(&'static str, Vec<u8>); 2] {
    let offset = padded(&launch.offset, 0).map(|offset| (offset as u64).to_le_bytes());
    [
        ("__llspv_global_offset", offset.concat()),
        ("__llspv_work_dim", (launch.global.len() as u32).to_le_bytes().into()),
    ]
}
