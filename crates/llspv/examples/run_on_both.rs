//! Runs one OpenCL kernel twice: on an OpenCL driver, and on Vulkan as the report says to launch it.
//!
//!     cargo run --example run_on_both

#![expect(unsafe_code, reason = "Vulkan is a C interface")]

mod gpu;
mod run_opencl;

use anyhow::{Context, Result, bail, ensure};
use ash::vk;
use gpu::{COMPUTE, Gpu};
use llspv::report::{Place, Report, Supplied};
use llspv::{Environment, Options};
use run_opencl::SAXPY;

/// The size of the one work-group.
const WORK_GROUP: [u32; 3] = [4, 1, 1];

fn main() -> Result<()> {
    run_opencl::main()?;

    let options = Options::new().environment(Environment::Vulkan1_3);
    let (spirv, report) = (llspv::compile(SAXPY, &options)?, llspv::report(SAXPY, &options)?);
    for feature in &report.features {
        ensure!(feature.name == "bufferDeviceAddress", "{} is not enabled", feature.name);
    }
    let sizes = WORK_GROUP.map(u32::to_ne_bytes).concat();
    let entries = size_constants(&report)?;
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&sizes);

    // SAFETY: the arguments have the kernel's types, and each buffer has a value for each work item.
    // The objects live until the program ends.
    unsafe {
        let entry = ash::Entry::load().context("there is no Vulkan loader")?;
        let gpu = Gpu::open(&entry)?;
        let (x, _) = gpu.buffer([1.0, 2.0, 3.0, 4.0])?;
        let (y, result) = gpu.buffer([10.0, 20.0, 30.0, 40.0])?;
        let [x, y] = [x, y].map(|buffer| {
            let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
            gpu.device.get_buffer_device_address(&info).to_ne_bytes()
        });
        let pushed = push_constants(&report, [&2f32.to_ne_bytes(), &x, &y])?;
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"saxpy");
        let stage = stage.specialization_info(&constants);
        let (layout, pipeline) = gpu.pipeline(spirv.words(), stage, &[], pushed.len() as u32)?;
        gpu.run(|device, commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_push_constants(commands, layout, COMPUTE, 0, &pushed);
            device.cmd_dispatch(commands, 1, 1, 1);
        })?;
        println!("{} computed {:?}", gpu.name, *result);
        // Unloading the loader under a live driver may crash.
        std::mem::forget(entry);
    }
    Ok(())
}

/// Returns the specialization constants that take the three sizes of a work-group.
fn size_constants(report: &Report) -> Result<Vec<vk::SpecializationMapEntry>> {
    let mut entries = Vec::new();
    for value in &report.host_values {
        match (&value.what, &value.place) {
            (Supplied::WorkGroupSize, Place::SpecializationConstants { ids, .. }) => {
                let entry = |(&constant_id, offset)| vk::SpecializationMapEntry {
                    constant_id,
                    offset,
                    size: 4,
                };
                entries.extend(ids.iter().zip([0, 4, 8]).map(entry));
            }
            // The offset is zero unless it is set.
            (Supplied::GlobalOffset, Place::SpecializationConstants { .. }) => {}
            _ => bail!("this example does not supply the {value}"),
        }
    }
    Ok(entries)
}

/// Puts the bytes of each argument where the kernel reads them.
fn push_constants(report: &Report, arguments: [&[u8]; 3]) -> Result<Vec<u8>> {
    let mut pushed = vec![0; 128];
    for (argument, bytes) in report.kernels[0].arguments.iter().zip(arguments) {
        let Some(Place::PushConstants { offset, size, .. }) = argument.place else {
            bail!("this example passes only push constants");
        };
        pushed[offset as usize..][..size as usize].copy_from_slice(bytes);
    }
    Ok(pushed)
}
