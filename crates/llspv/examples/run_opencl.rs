//! Compiles a kernel with llspv and runs it on the first OpenCL device that takes SPIR-V.
//!
//!     cargo run --example run_opencl

#![expect(unsafe_code, reason = "OpenCL is a C interface")]

use anyhow::{Context as _, Error, Result};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

/// `y[i] = a * x[i] + y[i]`, as clang compiles it.
pub const SAXPY: &[u8] = include_bytes!("saxpy.ll");

pub fn main() -> Result<()> {
    let spirv = llspv::compile(SAXPY, &llspv::Options::new())?.to_bytes();

    let devices = get_all_devices(CL_DEVICE_TYPE_ALL).context("there is no OpenCL driver")?;
    let takes_spirv =
        |device: &Device| device.il_version().is_ok_and(|languages| languages.contains("SPIR-V"));
    let device = devices
        .into_iter()
        .map(Device::new)
        .find(takes_spirv)
        .context("no OpenCL device takes SPIR-V")?;
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
    let program = Program::create_and_build_from_il(&context, &spirv, "").map_err(Error::msg)?;
    let kernel = Kernel::create(&program, "saxpy")?;

    let (a, mut x, mut y) = (2f32, [1f32, 2.0, 3.0, 4.0], [10f32, 20.0, 30.0, 40.0]);
    // SAFETY: each buffer is as long as its array, and the arguments have the kernel's types.
    unsafe {
        let xs =
            Buffer::<f32>::create(&context, CL_MEM_COPY_HOST_PTR, x.len(), x.as_mut_ptr().cast())?;
        let ys =
            Buffer::<f32>::create(&context, CL_MEM_COPY_HOST_PTR, y.len(), y.as_mut_ptr().cast())?;
        ExecuteKernel::new(&kernel)
            .set_arg(&a)
            .set_arg(&xs)
            .set_arg(&ys)
            .set_global_work_size(y.len())
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&ys, CL_BLOCKING, 0, &mut y, &[])?;
    }
    println!("{} computed {y:?}", device.name()?.trim());
    Ok(())
}
