//! The Vulkan that the examples need: a device, buffers that the host can see, and one dispatch.

use anyhow::{Context, Result};
use ash::{Device, vk};

pub const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// The contents of a buffer: one value for each work item.
pub type Values = [f32; 4];

/// The first device that has Vulkan 1.3, with the feature `bufferDeviceAddress` enabled.
pub struct Gpu {
    pub name: String,
    pub device: Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

#[expect(unsafe_op_in_unsafe_fn, reason = "nearly every line calls Vulkan")]
impl Gpu {
    pub unsafe fn open(entry: &ash::Entry) -> Result<Self> {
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
        let mut features =
            vk::PhysicalDeviceVulkan12Features::default().buffer_device_address(true);
        let info =
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        Ok(Gpu {
            name: properties.device_name_as_c_str()?.to_string_lossy().into_owned(),
            device: instance.create_device(physical, &info, None)?,
            queue_family,
            memory: instance.get_physical_device_memory_properties(physical),
        })
    }

    /// Makes a storage buffer that holds `values`, and returns it with its address on the host.
    pub unsafe fn buffer(&self, values: Values) -> Result<(vk::Buffer, *const Values)> {
        let info = vk::BufferCreateInfo::default().size(size_of::<Values>() as u64).usage(
            vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS,
        );
        let buffer = self.device.create_buffer(&info, None)?;
        let needs = self.device.get_buffer_memory_requirements(buffer);
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let index = (0..self.memory.memory_type_count)
            .filter(|index| needs.memory_type_bits >> index & 1 == 1)
            .find(|&index| self.memory.memory_types[index as usize].property_flags.contains(shared))
            .context("the device shares no memory with the host")?;
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().memory_type_index(index).push_next(&mut flags);
        let memory = self.device.allocate_memory(&info.allocation_size(needs.size), None)?;
        self.device.bind_buffer_memory(buffer, memory, 0)?;
        let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
        mapped.cast::<Values>().write(values);
        Ok((buffer, mapped.cast()))
    }

    /// Makes a pipeline for a stage of the module `spirv`, with `pushed` bytes of push constants.
    pub unsafe fn pipeline(
        &self,
        spirv: &[u32],
        stage: vk::PipelineShaderStageCreateInfo,
        sets: &[vk::DescriptorSetLayout],
        pushed: u32,
    ) -> Result<(vk::PipelineLayout, vk::Pipeline)> {
        let pushed = [vk::PushConstantRange::default().stage_flags(COMPUTE).size(pushed)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets);
        let layout =
            self.device.create_pipeline_layout(&info.push_constant_ranges(&pushed), None)?;
        let info = vk::ShaderModuleCreateInfo::default().code(spirv);
        let stage = stage.stage(COMPUTE).module(self.device.create_shader_module(&info, None)?);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let pipelines = self.device.create_compute_pipelines(Default::default(), &[info], None);
        Ok((layout, pipelines.map_err(|(_, error)| error)?[0]))
    }

    /// Runs the commands that `record` gives, and waits until the host can see what they wrote.
    pub unsafe fn run(&self, record: impl FnOnce(&Device, vk::CommandBuffer)) -> Result<()> {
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
