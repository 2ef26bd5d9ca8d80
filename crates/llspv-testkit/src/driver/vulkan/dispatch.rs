//! Carries out a [`Job`] through the Vulkan API: it binds the resources, builds a pipeline for each
//! entry point, and dispatches it. This code runs only inside a worker process.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ash::{Device, vk};

use super::device::Scope;
use super::resource::Object;
use super::{Dispatch, Job, Slot};

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
const BIND_POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;

/// The least size of the push constants. Every device has this many bytes, and a shader may use
/// more than its job spells out.
const PUSH_CONSTANT_BYTES: usize = 128;

/// The array of objects in each slot.
pub(super) type Bindings = BTreeMap<Slot, Vec<Object>>;

/// Runs the job, and returns the contents of every dispatch's `reads`, in order.
pub fn execute(job: &Job) -> Result<Vec<Vec<u8>>> {
    let scope = &Scope::new()?;
    let mut objects = Vec::new();
    for (index, resource) in job.resources.iter().enumerate() {
        let object = Object::new(scope, resource);
        objects.push(object.with_context(|| format!("creating argument {index}"))?);
    }
    let (bindings, mut reads) = (&gather(job, &objects)?, Vec::new());
    let Job { module, specializations, push_constants, .. } = job;
    for Dispatch { entry_point, groups, initial, reads: indices } in &job.dispatches {
        let pipeline = Pipeline { module, entry_point, specializations, bindings, push_constants };
        let prepared = pipeline.prepare(scope, *groups)?;
        if let Some(first) = objects.first().filter(|_| !initial.is_empty()) {
            first.write(initial)?;
        }
        prepared.run(scope)?;
        for &index in indices {
            reads.push(objects[index].read(scope)?);
        }
    }
    Ok(reads)
}

/// An entry point, with all that it is given.
pub(super) struct Pipeline<'a> {
    pub module: &'a Path,
    pub entry_point: &'a str,
    pub specializations: &'a [(u32, Vec<u8>)],
    pub bindings: &'a Bindings,
    pub push_constants: &'a [u8],
}

/// A dispatch that is ready to be run.
pub(super) struct Prepared {
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSet>,
    constants: Vec<u8>,
    groups: [u32; 3],
}

impl Pipeline<'_> {
    pub fn prepare(&self, scope: &Scope, groups: [u32; 3]) -> Result<Prepared> {
        let set_layouts = create_set_layouts(scope, self.bindings)?;
        let sets = create_sets(scope, &set_layouts, self.bindings)?;
        let mut constants = self.push_constants.to_vec();
        constants.resize(constants.len().next_multiple_of(4).max(PUSH_CONSTANT_BYTES), 0);
        let layout = create_layout(scope, &set_layouts, constants.len())?;
        let pipeline = create_pipeline(scope, self, layout)
            .with_context(|| format!("creating the pipeline for `{}`", self.entry_point))?;
        Ok(Prepared { pipeline, layout, sets, constants, groups })
    }
}

impl Prepared {
    pub fn run(&self, scope: &Scope) -> Result<()> {
        let (device, layout, [x, y, z]) = (scope.device, self.layout, self.groups);
        scope.submit(|commands| unsafe {
            device.cmd_bind_pipeline(commands, BIND_POINT, self.pipeline);
            if !self.sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, BIND_POINT, layout, 0, &self.sets, &[]);
            }
            device.cmd_push_constants(commands, layout, STAGE, 0, &self.constants);
            device.cmd_dispatch(commands, x, y, z);
        })
    }
}

/// Groups the objects of the job's resources by their slots.
fn gather(job: &Job, objects: &[Object]) -> Result<Bindings> {
    let mut bindings = Bindings::new();
    for (index, (resource, object)) in job.resources.iter().zip(objects).enumerate() {
        let Some(slot) = resource.slot else { continue };
        let array = bindings.entry(slot).or_default();
        array.push(*object);
        ensure!(
            array[0].descriptor_type == object.descriptor_type,
            "argument {index} is not of the same kind as the rest of its array"
        );
    }
    ensure!(!bindings.is_empty(), "nothing is bound");
    Ok(bindings)
}

fn create_set_layouts(scope: &Scope, bindings: &Bindings) -> Result<Vec<vk::DescriptorSetLayout>> {
    let create = |set| {
        let members = bindings.iter().filter(|(slot, _)| slot.set == set).map(|(slot, array)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(slot.binding)
                .descriptor_type(array[0].descriptor_type)
                .descriptor_count(array.len() as u32)
                .stage_flags(STAGE)
        });
        let members: Vec<_> = members.collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&members);
        let layout = unsafe { scope.device.create_descriptor_set_layout(&info, None) }?;
        Ok(scope.own(layout, Device::destroy_descriptor_set_layout))
    };
    (0..bindings.keys().last().map_or(0, |slot| slot.set + 1)).map(create).collect()
}

fn create_sets(
    scope: &Scope,
    layouts: &[vk::DescriptorSetLayout],
    bindings: &Bindings,
) -> Result<Vec<vk::DescriptorSet>> {
    if layouts.is_empty() {
        return Ok(Vec::new());
    }
    let size = |array: &Vec<Object>| vk::DescriptorPoolSize {
        ty: array[0].descriptor_type,
        descriptor_count: array.len() as u32,
    };
    let sizes: Vec<_> = bindings.values().map(size).collect();
    let info =
        vk::DescriptorPoolCreateInfo::default().max_sets(layouts.len() as u32).pool_sizes(&sizes);
    let pool = unsafe { scope.device.create_descriptor_pool(&info, None) }?;
    let info = vk::DescriptorSetAllocateInfo::default()
        .descriptor_pool(scope.own(pool, Device::destroy_descriptor_pool))
        .set_layouts(layouts);
    let sets = unsafe { scope.device.allocate_descriptor_sets(&info) }?;
    for (slot, array) in bindings {
        for (object, element) in array.iter().zip(0..) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[slot.set as usize])
                .dst_binding(slot.binding)
                .dst_array_element(element);
            unsafe { scope.device.update_descriptor_sets(&[object.describe(write)], &[]) };
        }
    }
    Ok(sets)
}

fn create_layout(
    scope: &Scope,
    sets: &[vk::DescriptorSetLayout],
    push_constant_bytes: usize,
) -> Result<vk::PipelineLayout> {
    let range =
        [vk::PushConstantRange::default().stage_flags(STAGE).size(push_constant_bytes as u32)];
    let info =
        vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&range);
    let layout = unsafe { scope.device.create_pipeline_layout(&info, None) }?;
    Ok(scope.own(layout, Device::destroy_pipeline_layout))
}

fn create_pipeline(
    scope: &Scope,
    Pipeline { module, entry_point, specializations, .. }: &Pipeline,
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline> {
    let code = ash::util::read_spv(&mut File::open(module)?)?;
    let info = vk::ShaderModuleCreateInfo::default().code(&code);
    let module = unsafe { scope.device.create_shader_module(&info, None) }?;
    let (mut entries, mut data) = (Vec::new(), Vec::new());
    for (id, value) in *specializations {
        let offset = data.len() as u32;
        entries.push(vk::SpecializationMapEntry { constant_id: *id, offset, size: value.len() });
        data.extend_from_slice(value);
    }
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let name = CString::new(*entry_point)?;
    let stage = vk::PipelineShaderStageCreateInfo::default()
        .stage(STAGE)
        .module(scope.own(module, Device::destroy_shader_module))
        .name(&name)
        .specialization_info(&specialization);
    let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
    let pipelines =
        unsafe { scope.device.create_compute_pipelines(vk::PipelineCache::null(), &info, None) };
    Ok(scope.own(pipelines.map_err(|(_, error)| error)?[0], Device::destroy_pipeline))
}
