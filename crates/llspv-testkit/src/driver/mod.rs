//! Runs kernels on an OpenCL driver, shaders and kernels on a Vulkan one, and PTX on NVIDIA's.
//!
//! The driver lives in worker processes, so that its crashes and hangs fail only one test. A worker
//! is this executable started again, and is reused because the driver takes ten times as long to
//! start as to build a small module. A program that calls [`run`] or [`run_shader`] must begin with
//! [`serve_if_worker`].

mod cuda;
mod opencl;
pub mod timing;
pub mod vulkan;
mod worker;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
pub(crate) use worker::run_on_gpu;
pub use worker::{run, run_on_vulkan, run_shader, serve_if_worker};

/// An OpenCL program, with the arguments to create and the kernels to run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// SPIR-V files, of which more than one are joined by `clLinkProgram`, or one `.ptx` or
    /// `.bc` file. Only Intel's runtime takes bitcode.
    pub modules: Vec<PathBuf>,
    pub build_options: String,
    /// The ids of specialization constants, with their values.
    pub specializations: Vec<(u32, Vec<u8>)>,
    /// The arguments are created once, so each launch sees what the earlier ones left.
    pub arguments: Vec<Argument>,
    pub launches: Vec<Launch>,
}

/// An argument to create for a job's kernels. The numbers of modes are OpenCL's `CL_…` constants.
#[derive(Clone, Serialize, Deserialize)]
pub enum Argument {
    Buffer(Vec<u8>),
    Value(Vec<u8>),
    /// Local memory of so many bytes.
    Local(usize),
    Image(Image),
    Sampler {
        normalized: bool,
        addressing: u32,
        filter: u32,
    },
    Pipe {
        packet_size: u32,
        packets: u32,
    },
    /// The default device queue. It is created even if no kernel takes it as a parameter.
    DeviceQueue,
}

/// An OpenCL image and its contents. The kind, order and type are OpenCL's `CL_…` constants.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    pub kind: u32,
    /// An array's layers are its last dimension. Unused dimensions are 1.
    pub size: [usize; 3],
    pub channel_order: u32,
    pub channel_type: u32,
    pub pixels: Vec<u8>,
}

/// One run of one kernel.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub kernel: String,
    /// Indices into the job's arguments. If empty, the kernel takes as many as it needs, in order.
    pub arguments: Vec<usize>,
    pub global: Vec<usize>,
    /// The size of a work group. If it is empty, the driver chooses.
    pub local: Vec<usize>,
    pub offset: Vec<usize>,
    /// The size of a PTX kernel's dynamic shared memory.
    pub shared_bytes: usize,
    /// Bytes to write to the start of the job's first argument beforehand.
    pub initial: Vec<u8>,
    /// The indices of the buffers and images to read afterwards.
    pub reads: Vec<usize>,
}

impl Launch {
    /// Returns a launch of one work item that reads nothing back.
    pub fn new(kernel: &str) -> Self {
        Launch {
            kernel: kernel.to_owned(),
            arguments: Vec::new(),
            global: vec![1],
            local: Vec::new(),
            offset: Vec::new(),
            shared_bytes: 0,
            initial: Vec::new(),
            reads: Vec::new(),
        }
    }

    /// Returns the size of a work-group and the number of them. If neither the launch nor the kernel
    /// gives a size, it is the largest that divides the range and has at most `room` work items.
    pub(crate) fn grid(
        &self,
        required: Option<[usize; 3]>,
        mut room: usize,
    ) -> Result<([usize; 3], [usize; 3])> {
        let global = padded(&self.global, 1);
        let chosen = global.map(|extent| {
            let size = (1..=room).rfind(|size| extent % size == 0).unwrap_or(1);
            room /= size;
            size
        });
        let given = (!self.local.is_empty()).then(|| padded(&self.local, 1));
        let local = given.or(required).unwrap_or(chosen);
        ensure!(
            required.is_none_or(|required| required == local),
            "the kernel does not allow work-groups of {local:?}"
        );
        ensure!(
            (0..3).all(|axis| local[axis] != 0 && global[axis].is_multiple_of(local[axis])),
            "work-groups of {local:?} do not divide the range"
        );
        Ok((local, [0, 1, 2].map(|axis| global[axis] / local[axis])))
    }
}

/// Pads the sizes of a launch to three dimensions.
pub(crate) fn padded(sizes: &[usize], filler: usize) -> [usize; 3] {
    [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(filler))
}

/// What a job computed.
pub struct Outcome {
    /// The contents of every launch's `reads`, in order.
    pub reads: Vec<Vec<u8>>,
    /// What `printf` wrote.
    pub stdout: String,
}
