//! Opens the Vulkan device that a worker's jobs share, and destroys each job's objects when it
//! ends. The device has every feature enabled that it offers for compute shaders, so no test has to
//! ask for one.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use ash::vk::{self, StructureType as Type};

const CORE_FEATURES: [Type; 3] = [
    Type::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
    Type::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
    Type::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
];

/// The extensions to enable where the driver has them, each with its struct of features.
#[rustfmt::skip]
const EXTENSIONS: &[(&CStr, Type)] = &[
    (c"VK_EXT_shader_atomic_float", Type::PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT),
    (c"VK_EXT_shader_atomic_float2", Type::PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT),
    (c"VK_EXT_shader_image_atomic_int64", Type::PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT),
    (c"VK_KHR_compute_shader_derivatives", Type::PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV),
    (c"VK_KHR_shader_clock", Type::PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR),
    (c"VK_KHR_shader_expect_assume", Type::PHYSICAL_DEVICE_SHADER_EXPECT_ASSUME_FEATURES_KHR),
    (c"VK_KHR_shader_float_controls2", Type::PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR),
    (c"VK_KHR_shader_maximal_reconvergence", Type::PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR),
    (c"VK_KHR_shader_quad_control", Type::PHYSICAL_DEVICE_SHADER_QUAD_CONTROL_FEATURES_KHR),
    (c"VK_KHR_shader_subgroup_rotate", Type::PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR),
    (c"VK_KHR_shader_subgroup_uniform_control_flow", Type::PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR),
    (c"VK_KHR_workgroup_memory_explicit_layout", Type::PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR),
];

/// A stand-in for any of Vulkan's structs of features. All have this header and then only booleans,
/// so one type can ask which features there are and pass the answer back to enable them.
#[repr(C)]
struct Features {
    ty: Type,
    next: *mut c_void,
    flags: [vk::Bool32; 64],
}

/// The device that a process opens once and never closes.
struct SharedDevice {
    /// Keeps the loader in memory.
    _entry: ash::Entry,
    device: ash::Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl SharedDevice {
    fn open() -> Result<Self> {
        let entry = unsafe { ash::Entry::load() }.context("no Vulkan loader")?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { entry.create_instance(&info, None) }.context("no Vulkan driver")?;
        let devices = unsafe { instance.enumerate_physical_devices() }?;
        let physical = *devices.first().context("no Vulkan device")?;
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let queue_family = families
            .iter()
            .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
            .context("no compute queue")? as u32;
        let device = create_device(&instance, physical, queue_family)?;
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        Ok(SharedDevice { _entry: entry, device, queue_family, memory })
    }
}

fn create_device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    queue_family: u32,
) -> Result<ash::Device> {
    let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    let is_offered = |name| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
    let (names, types): (Vec<_>, Vec<_>) = EXTENSIONS
        .iter()
        .filter(|(name, _)| is_offered(*name))
        .map(|&(name, ty)| (name.as_ptr(), ty))
        .unzip();
    let unlinked = |ty| Features { ty, next: ptr::null_mut(), flags: [0; 64] };
    let mut chain: Vec<_> = CORE_FEATURES.into_iter().chain(types).map(unlinked).collect();
    let mut features = vk::PhysicalDeviceFeatures2::default();
    for link in &mut chain {
        link.next = features.p_next;
        features.p_next = ptr::from_mut(link).cast();
    }
    unsafe { instance.get_physical_device_features2(physical, &mut features) };
    let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family);
    let queues = [queue.queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names)
        .push_next(&mut features);
    unsafe { instance.create_device(physical, &info, None) }.context("vkCreateDevice")
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

/// One job's use of the process's device. Dropping it destroys what the job made.
pub struct Scope {
    pub device: &'static ash::Device,
    shared: &'static SharedDevice,
    destructors: RefCell<Vec<Box<dyn FnOnce()>>>,
}

impl Scope {
    pub fn new() -> Result<Self> {
        static SHARED: OnceLock<SharedDevice> = OnceLock::new();
        let shared = match SHARED.get() {
            Some(shared) => shared,
            None => SharedDevice::open().map(|shared| SHARED.get_or_init(|| shared))?,
        };
        Ok(Scope { device: &shared.device, shared, destructors: RefCell::default() })
    }

    /// Arranges for `destroy` to be called on `object` when this scope ends, and returns the
    /// object.
    pub fn own<T: Copy + 'static>(&self, object: T, destroy: Destroy<T>) -> T {
        let device = self.device;
        let destructor = move || unsafe { destroy(device, object, None) };
        self.destructors.borrow_mut().push(Box::new(destructor));
        object
    }

    /// Allocates memory of the first type that meets `needs` and has `properties`.
    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        properties: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let mut types = self.shared.memory.memory_types_as_slice().iter().zip(0..);
        let (_, index) = types
            .find(|(ty, index)| {
                needs.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(properties)
            })
            .with_context(|| format!("no memory is {properties:?}"))?;
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().push_next(&mut flags);
        let info = info.allocation_size(needs.size).memory_type_index(index);
        Ok(self.own(unsafe { self.device.allocate_memory(&info, None) }?, ash::Device::free_memory))
    }

    /// Runs the commands that `record` gives, after all earlier ones, and waits for them.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let (device, family) = (self.device, self.shared.queue_family);
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.own(pool, ash::Device::destroy_command_pool))
                .command_buffer_count(1);
            let buffers = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(buffers[0], &Default::default())?;
            record(buffers[0]);
            let barrier = [vk::MemoryBarrier2::default()
                .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
                .dst_stage_mask(
                    vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST,
                )
                .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
            let dependency = vk::DependencyInfo::default().memory_barriers(&barrier);
            device.cmd_pipeline_barrier2(buffers[0], &dependency);
            device.end_command_buffer(buffers[0])?;
            let queue = device.get_device_queue(family, 0);
            let submission = vk::SubmitInfo::default().command_buffers(&buffers);
            device.queue_submit(queue, &[submission], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.destructors.take().into_iter().rev().for_each(|destructor| destructor());
    }
}
