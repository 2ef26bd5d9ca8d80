//! Compiles a compute shader with llspv and dispatches it on the first Vulkan 1.3 device.
//!
//!     cargo run --example run_vulkan

#![expect(unsafe_code, reason = "Vulkan is a C interface")]

mod gpu;

use anyhow::{Context, Result};
use ash::{Device, vk};
use gpu::{COMPUTE, Gpu};

/// `y[i] = a * x[i] + y[i]`, as clang compiles `saxpy.hlsl`. Its triple selects Vulkan.
const SAXPY: &[u8] = include_bytes!("saxpy.hlsl.ll");

const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

fn main() -> Result<()> {
    let spirv = llspv::compile(SAXPY, &llspv::Options::new())?;

    // SAFETY: the pipeline has the shader's bindings, and each buffer holds one group's values.
    // The objects live until the program ends.
    unsafe {
        let entry = ash::Entry::load().context("there is no Vulkan loader")?;
        let gpu = Gpu::open(&entry)?;
        let (x, _) = gpu.buffer([1.0, 2.0, 3.0, 4.0])?;
        let (y, result) = gpu.buffer([10.0, 20.0, 30.0, 40.0])?;
        let (set_layout, set) = descriptor_set(&gpu.device, [x, y])?;
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
        let (layout, pipeline) = gpu.pipeline(spirv.words(), stage, &[set_layout], 4)?;
        gpu.run(|device, commands| {
            let point = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]);
            device.cmd_push_constants(commands, layout, COMPUTE, 0, &2f32.to_ne_bytes());
            device.cmd_dispatch(commands, 1, 1, 1);
        })?;
        println!("{} computed {:?}", gpu.name, *result);
        // Unloading the loader under a live driver may crash.
        std::mem::forget(entry);
    }
    Ok(())
}

/// Makes a set with the buffers at bindings 0 and 1, the shader's registers `t0` and `u1`.
#[expect(unsafe_op_in_unsafe_fn, reason = "nearly every line calls Vulkan")]
unsafe fn descriptor_set(
    device: &Device,
    buffers: [vk::Buffer; 2],
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(STORAGE);
    let bindings = [0, 1].map(|at| binding.binding(at).descriptor_count(1).stage_flags(COMPUTE));
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    let layouts = [device.create_descriptor_set_layout(&info, None)?];
    let sizes = [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: 2 }];
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
    let pool = device.create_descriptor_pool(&info, None)?;
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
    let set = device.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
    // One write fills both bindings, because Vulkan carries extra descriptors over to the next.
    let whole =
        buffers.map(|buffer| vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE });
    let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(STORAGE);
    device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
    Ok((layouts[0], set))
}
