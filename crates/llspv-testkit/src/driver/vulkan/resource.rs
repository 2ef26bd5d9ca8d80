//! Creates the driver's buffers, images and samplers for a job's resources, and copies their
//! contents in and out.

use std::{ptr, slice};

use anyhow::{Context, Result, ensure};
use ash::{Device, vk};

use super::device::Scope;
use super::{Image, Kind, Resource, Sampler};

/// Images stay in the one layout that allows every use.
const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// A resource as the driver holds it. Its scope owns it.
#[derive(Clone, Copy)]
pub struct Object {
    pub descriptor_type: vk::DescriptorType,
    descriptor: Descriptor,
    /// The buffer itself, or for an image the staging buffer through which its texels are copied. A
    /// sampler has none.
    memory: Option<HostBuffer>,
    image: Option<(vk::Image, Image)>,
}

#[derive(Clone, Copy)]
enum Descriptor {
    Buffer(vk::DescriptorBufferInfo),
    Texels(vk::BufferView),
    Image(vk::DescriptorImageInfo),
}

/// A buffer whose memory stays mapped into this process.
#[derive(Clone, Copy)]
struct HostBuffer {
    raw: vk::Buffer,
    mapped: *mut [u8],
}

impl Object {
    pub fn new(scope: &Scope, Resource { kind, bytes, .. }: &Resource) -> Result<Self> {
        let (descriptor_type, usage) = uses(kind);
        let memory = usage.map(|usage| create_buffer(scope, usage, bytes)).transpose()?;
        let buffer = memory.map(|memory| memory.raw).unwrap_or_default();
        let mut created = None;
        let descriptor = match *kind {
            Kind::Buffer { .. } => Descriptor::Buffer(
                vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE),
            ),
            Kind::TexelBuffer { format, .. } => {
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(buffer)
                    .format(vk::Format::from_raw(format))
                    .range(vk::WHOLE_SIZE);
                let view = unsafe { scope.device.create_buffer_view(&info, None) }?;
                Descriptor::Texels(scope.own(view, Device::destroy_buffer_view))
            }
            Kind::Image { storage, image } => {
                let raw = create_image(scope, &image, storage)?;
                upload(scope, buffer, raw, &image)?;
                created = Some((raw, image));
                let info = vk::DescriptorImageInfo::default().image_layout(LAYOUT);
                Descriptor::Image(info.image_view(create_view(scope, raw, &image)?))
            }
            Kind::Sampler(sampler) => Descriptor::Image(
                vk::DescriptorImageInfo::default().sampler(create_sampler(scope, &sampler)?),
            ),
        };
        Ok(Object { descriptor_type, descriptor, memory, image: created })
    }

    /// Completes a write of one descriptor with this object.
    pub fn describe<'a>(&'a self, write: vk::WriteDescriptorSet<'a>) -> vk::WriteDescriptorSet<'a> {
        let write = write.descriptor_type(self.descriptor_type);
        match &self.descriptor {
            Descriptor::Buffer(info) => write.buffer_info(slice::from_ref(info)),
            Descriptor::Texels(view) => write.texel_buffer_view(slice::from_ref(view)),
            Descriptor::Image(info) => write.image_info(slice::from_ref(info)),
        }
    }

    /// Returns the bytes of a storage buffer's device address.
    pub fn address(&self, scope: &Scope) -> [u8; 8] {
        let buffer = self.memory.map(|memory| memory.raw).unwrap_or_default();
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
        unsafe { scope.device.get_buffer_device_address(&info) }.to_le_bytes()
    }

    /// Overwrites the start of a buffer.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let HostBuffer { mapped, .. } = self.memory.context("a sampler holds no bytes")?;
        ensure!(bytes.len() <= mapped.len(), "the buffer holds only {} bytes", mapped.len());
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), mapped.cast(), bytes.len()) };
        Ok(())
    }

    pub fn read(&self, scope: &Scope) -> Result<Vec<u8>> {
        let buffer = self.memory.context("only a buffer or an image can be read")?;
        if let Some((raw, image)) = &self.image {
            scope.submit(|commands| unsafe {
                let (device, regions) = (scope.device, regions(image));
                device.cmd_copy_image_to_buffer(commands, *raw, LAYOUT, buffer.raw, &regions);
            })?;
        }
        Ok(unsafe { &*buffer.mapped }.to_vec())
    }
}

/// Returns a resource's descriptor type, and the usage flags of its buffer if it has one.
fn uses(kind: &Kind) -> (vk::DescriptorType, Option<vk::BufferUsageFlags>) {
    use vk::{BufferUsageFlags as Usage, DescriptorType as Type};
    let transfer = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let (ty, usage) = match kind {
        Kind::Buffer { storage: true } => {
            (Type::STORAGE_BUFFER, Usage::STORAGE_BUFFER | Usage::SHADER_DEVICE_ADDRESS)
        }
        Kind::Buffer { .. } => (Type::UNIFORM_BUFFER, Usage::UNIFORM_BUFFER),
        Kind::TexelBuffer { storage: true, .. } => {
            (Type::STORAGE_TEXEL_BUFFER, Usage::STORAGE_TEXEL_BUFFER)
        }
        Kind::TexelBuffer { .. } => (Type::UNIFORM_TEXEL_BUFFER, Usage::UNIFORM_TEXEL_BUFFER),
        Kind::Image { storage: true, .. } => (Type::STORAGE_IMAGE, transfer),
        Kind::Image { .. } => (Type::SAMPLED_IMAGE, transfer),
        Kind::Sampler(_) => return (Type::SAMPLER, None),
    };
    (ty, Some(usage))
}

fn create_buffer(scope: &Scope, usage: vk::BufferUsageFlags, bytes: &[u8]) -> Result<HostBuffer> {
    ensure!(!bytes.is_empty(), "it is empty");
    let device = scope.device;
    let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
    let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
    unsafe {
        let raw = scope.own(device.create_buffer(&info, None)?, Device::destroy_buffer);
        let memory = scope.allocate(device.get_buffer_memory_requirements(raw), shared)?;
        device.bind_buffer_memory(raw, memory, 0)?;
        let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast();
        ptr::copy_nonoverlapping(bytes.as_ptr(), start, bytes.len());
        Ok(HostBuffer { raw, mapped: ptr::slice_from_raw_parts_mut(start, bytes.len()) })
    }
}

fn create_image(scope: &Scope, image: &Image, storage: bool) -> Result<vk::Image> {
    use vk::{
        ImageCreateFlags as Flags, ImageType, ImageUsageFlags as Usage, ImageViewType as View,
    };
    let (ty, flags) = match View::from_raw(image.view_type) {
        View::TYPE_1D | View::TYPE_1D_ARRAY => (ImageType::TYPE_1D, Flags::empty()),
        View::TYPE_3D => (ImageType::TYPE_3D, Flags::empty()),
        View::CUBE | View::CUBE_ARRAY => (ImageType::TYPE_2D, Flags::CUBE_COMPATIBLE),
        _ => (ImageType::TYPE_2D, Flags::empty()),
    };
    let usage = if storage { Usage::STORAGE } else { Usage::SAMPLED };
    let info = vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(ty)
        .format(vk::Format::from_raw(image.format))
        .extent(extent(image.size))
        .mip_levels(image.levels)
        .array_layers(image.layers)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    let (device, local) = (scope.device, vk::MemoryPropertyFlags::DEVICE_LOCAL);
    unsafe {
        let raw = scope.own(device.create_image(&info, None)?, Device::destroy_image);
        let memory = scope.allocate(device.get_image_memory_requirements(raw), local)?;
        device.bind_image_memory(raw, memory, 0)?;
        Ok(raw)
    }
}

fn upload(scope: &Scope, buffer: vk::Buffer, raw: vk::Image, image: &Image) -> Result<()> {
    let transition = [vk::ImageMemoryBarrier2::default()
        .dst_stage_mask(vk::PipelineStageFlags2::COPY)
        .dst_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
        .new_layout(LAYOUT)
        .image(raw)
        .subresource_range(whole(image))];
    let dependency = vk::DependencyInfo::default().image_memory_barriers(&transition);
    scope.submit(|commands| unsafe {
        scope.device.cmd_pipeline_barrier2(commands, &dependency);
        scope.device.cmd_copy_buffer_to_image(commands, buffer, raw, LAYOUT, &regions(image));
    })
}

fn create_view(scope: &Scope, raw: vk::Image, image: &Image) -> Result<vk::ImageView> {
    let info = vk::ImageViewCreateInfo::default()
        .image(raw)
        .view_type(vk::ImageViewType::from_raw(image.view_type))
        .format(vk::Format::from_raw(image.format))
        .subresource_range(whole(image));
    let view = unsafe { scope.device.create_image_view(&info, None) }?;
    Ok(scope.own(view, Device::destroy_image_view))
}

fn create_sampler(scope: &Scope, sampler: &Sampler) -> Result<vk::Sampler> {
    let filter = vk::Filter::from_raw(sampler.filter);
    let addressing = vk::SamplerAddressMode::from_raw(sampler.addressing);
    let mut info = vk::SamplerCreateInfo::default()
        .min_filter(filter)
        .mag_filter(filter)
        .address_mode_u(addressing)
        .address_mode_v(addressing)
        .address_mode_w(addressing)
        .compare_enable(sampler.comparison.is_some())
        .compare_op(vk::CompareOp::from_raw(sampler.comparison.unwrap_or_default()))
        .unnormalized_coordinates(!sampler.normalized);
    if sampler.normalized {
        let mipmap_mode = vk::SamplerMipmapMode::from_raw(sampler.mipmap_mode);
        info = info.mipmap_mode(mipmap_mode).max_lod(vk::LOD_CLAMP_NONE);
    }
    Ok(scope.own(unsafe { scope.device.create_sampler(&info, None) }?, Device::destroy_sampler))
}

/// Returns the range of all of an image's levels and layers.
fn whole(image: &Image) -> vk::ImageSubresourceRange {
    let aspect = match vk::Format::from_raw(image.format) {
        vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
        _ => vk::ImageAspectFlags::COLOR,
    };
    let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
    range.level_count(image.levels).layer_count(image.layers)
}

/// Returns where each mip level lies in the image's staging buffer.
fn regions(image: &Image) -> Vec<vk::BufferImageCopy> {
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(whole(image).aspect_mask)
        .layer_count(image.layers);
    let region = |level| {
        vk::BufferImageCopy::default()
            .buffer_offset(image.level_offset(level).into())
            .image_subresource(layers.mip_level(level))
            .image_extent(extent(image.level_size(level)))
    };
    (0..image.levels).map(region).collect()
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}
