//! Compiles a compute shader with llspv and dispatches it on the first Vulkan 1.3 device.
//!
//!     cargo run --example run_vulkan

#![expect(unsafe_code, reason = "Vulkan is a C interface")]

use std::io::Cursor;

use anyhow::{Context, Result};
use ash::{Device, vk};

/// `y[i] = a * x[i] + y[i]`, as clang compiles `saxpy.hlsl`. Its triple selects Vulkan.
const SAXPY: &[u8] = include_bytes!("saxpy.hlsl.ll");

const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

/// The contents of a buffer: one value for each thread in the shader's work-group.
type Values = [f32; 4];

fn main() -> Result<()> {
    let spirv = llspv::compile(SAXPY, &llspv::Options::new())?.to_bytes();
    let code = ash::util::read_spv(&mut Cursor::new(spirv))?;

    // SAFETY: the pipeline has the shader's bindings, and each buffer holds one group's values.
    // The objects live until the program ends.
    unsafe {
        let entry = ash::Entry::load().context("there is no Vulkan loader")?;
        let gpu = Gpu::open(&entry)?;
        let (x, _) = gpu.buffer([1.0, 2.0, 3.0, 4.0])?;
        let (y, result) = gpu.buffer([10.0, 20.0, 30.0, 40.0])?;
        let (set_layout, set) = gpu.descriptor_set([x, y])?;
        let (layout, pipeline) = gpu.pipeline(&code, set_layout)?;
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

struct Gpu {
    name: String,
    device: Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

#[expect(unsafe_op_in_unsafe_fn, reason = "nearly every line calls Vulkan")]
impl Gpu {
    unsafe fn open(entry: &ash::Entry) -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = entry.create_instance(&info, None).context("there is no Vulkan driver")?;
        let (physical, properties) = instance
            .enumerate_physical_devices()?
            .into_iter()
            .map(|physical| (physical, instance.get_physical_device_properties(physical)))
            .find(|(_, properties)| properties.api_version >= vk::API_VERSION_1_3)
            .context("no device has Vulkan 1.3")?;
        let queue_family = instance
            .get_physical_device_queue_family_properties(physical)
            .iter()
            .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
            .context("the device has no compute queue")? as u32;
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family);
        let queues = [queue.queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        Ok(Gpu {
            name: properties.device_name_as_c_str()?.to_string_lossy().into_owned(),
            device: instance.create_device(physical, &info, None)?,
            queue_family,
            memory: instance.get_physical_device_memory_properties(physical),
        })
    }

    /// Makes a storage buffer that holds `values`, and returns it with its address on the host.
    unsafe fn buffer(&self, values: Values) -> Result<(vk::Buffer, *const Values)> {
        let info = vk::BufferCreateInfo::default()
            .size(size_of::<Values>() as u64)
            .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
        let buffer = self.device.create_buffer(&info, None)?;
        let needs = self.device.get_buffer_memory_requirements(buffer);
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let index = (0..self.memory.memory_type_count)
            .filter(|index| needs.memory_type_bits >> index & 1 == 1)
            .find(|&index| self.memory.memory_types[index as usize].property_flags.contains(shared))
            .context("the device shares no memory with the host")?;
        let info = vk::MemoryAllocateInfo::default().memory_type_index(index);
        let memory = self.device.allocate_memory(&info.allocation_size(needs.size), None)?;
        self.device.bind_buffer_memory(buffer, memory, 0)?;
        let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
        mapped.cast::<Values>().write(values);
        Ok((buffer, mapped.cast()))
    }

    /// Makes a set with the buffers at bindings 0 and 1, the shader's registers `t0` and `u1`.
    unsafe fn descriptor_set(
        &self,
        buffers: [vk::Buffer; 2],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(STORAGE);
        let bindings =
            [0, 1].map(|at| binding.binding(at).descriptor_count(1).stage_flags(COMPUTE));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layouts = [self.device.create_descriptor_set_layout(&info, None)?];
        let sizes = [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: 2 }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = self.device.create_descriptor_pool(&info, None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        let set = self.device.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
        // One write fills both bindings, because Vulkan carries extra descriptors over to the next.
        let whole = buffers.map(|buffer| vk::DescriptorBufferInfo {
            buffer,
            offset: 0,
            range: vk::WHOLE_SIZE,
        });
        let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(STORAGE);
        self.device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
        Ok((layouts[0], set))
    }

    /// Makes a pipeline for the entry point `main`, with one set and one `float` of push constants.
    unsafe fn pipeline(
        &self,
        code: &[u32],
        set: vk::DescriptorSetLayout,
    ) -> Result<(vk::PipelineLayout, vk::Pipeline)> {
        let (sets, pushed) =
            ([set], [vk::PushConstantRange::default().stage_flags(COMPUTE).size(4)]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        let layout =
            self.device.create_pipeline_layout(&info.push_constant_ranges(&pushed), None)?;
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        let module = self.device.create_shader_module(&info, None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(COMPUTE).module(module);
        let info =
            vk::ComputePipelineCreateInfo::default().stage(stage.name(c"main")).layout(layout);
        let pipelines = self.device.create_compute_pipelines(Default::default(), &[info], None);
        Ok((layout, pipelines.map_err(|(_, error)| error)?[0]))
    }

    /// Runs the commands that `record` gives, and waits until the host can see what they wrote.
    unsafe fn run(&self, record: impl FnOnce(&Device, vk::CommandBuffer)) -> Result<()> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
        let pool = self.device.create_command_pool(&info, None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
        let commands = self.device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
        self.device.begin_command_buffer(commands, &Default::default())?;
        record(&self.device, commands);
        let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        self.device.cmd_pipeline_barrier(
            commands,
            from,
            to,
            Default::default(),
            &barrier,
            &[],
            &[],
        );
        self.device.end_command_buffer(commands)?;
        let (queue, buffers) = (self.device.get_device_queue(self.queue_family, 0), [commands]);
        let submission = vk::SubmitInfo::default().command_buffers(&buffers);
        self.device.queue_submit(queue, &[submission], vk::Fence::null())?;
        Ok(self.device.queue_wait_idle(queue)?)
    }
}
