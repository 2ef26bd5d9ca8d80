//! Runs an OpenCL [`Job`] on Vulkan, as a runtime such as clvk would. This code runs only inside a
//! worker process.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::device::Scope;
use super::dispatch::{Bindings, Pipeline, Prepared};
use super::interface::{HostValue, Interface, Place, Supplied};
use super::resource::Object;
use super::{Kind, Resource, Slot, opaque, printf};
use crate::driver::{Argument, Job, Launch, padded};

/// The name of the kernel that runs a module's constructors.
const INITIALIZER: &str = "__llspv_initialize";

/// Runs the job, and returns the contents of every launch's `reads`, in order.
pub fn execute((job, interface): &(Job, Interface)) -> Result<Vec<Vec<u8>>> {
    let scope = &Scope::new()?;
    let mut host = Host::new(scope, job, interface)?;
    let has_initializer = interface.kernels.iter().any(|kernel| kernel.name == INITIALIZER);
    let (initializer, mut reads) = (has_initializer.then(|| Launch::new(INITIALIZER)), Vec::new());
    for launch in initializer.iter().chain(&job.launches) {
        host.launch(launch).with_context(|| format!("running kernel `{}`", launch.kernel))?;
        for &index in &launch.reads {
            reads.push(host.read(index)?);
        }
    }
    Ok(reads)
}

pub(super) struct Host<'a> {
    scope: &'a Scope,
    job: &'a Job,
    interface: &'a Interface,
    /// The buffer for each argument that is one.
    buffers: BTreeMap<usize, Object>,
    /// The image that each argument last was. It is made again for each launch, since one kernel may
    /// sample what another writes.
    images: BTreeMap<usize, Object>,
    data: Option<Object>,
    printed: Option<Object>,
}

/// What one launch has been given so far.
#[derive(Default)]
struct Given {
    push_constants: Vec<u8>,
    blocks: BTreeMap<Slot, Vec<u8>>,
    descriptors: Bindings,
    specializations: Vec<(u32, Vec<u8>)>,
}

impl<'a> Host<'a> {
    pub fn new(scope: &'a Scope, job: &'a Job, interface: &'a Interface) -> Result<Self> {
        let (buffers, images) = Default::default();
        let mut host = Self { scope, job, interface, buffers, images, data: None, printed: None };
        for (index, argument) in job.arguments.iter().enumerate() {
            if let Argument::Buffer(bytes) = argument {
                host.buffers.insert(index, host.buffer(true, bytes.clone())?);
            }
        }
        for HostValue { what, .. } in &interface.host_values {
            match what {
                Supplied::Data { bytes } => host.data = Some(host.buffer(true, bytes.clone())?),
                Supplied::PrintfBuffer { size } => {
                    host.printed = Some(host.buffer(true, vec![0; *size])?);
                }
                _ => {}
            }
        }
        Ok(host)
    }

    fn buffer(&self, storage: bool, bytes: Vec<u8>) -> Result<Object> {
        Object::new(self.scope, &Resource { slot: None, kind: Kind::Buffer { storage }, bytes })
    }

    pub fn read(&self, index: usize) -> Result<Vec<u8>> {
        let object = self.buffers.get(&index).or(self.images.get(&index));
        match (object, &self.job.arguments[index]) {
            (Some(object), _) => object.read(self.scope),
            (None, Argument::Image(image)) => Ok(image.pixels.clone()),
            _ => bail!("only a buffer or an image can be read"),
        }
    }

    fn launch(&mut self, launch: &Launch) -> Result<()> {
        if let Some(first) = self.buffers.get(&0) {
            first.write(&launch.initial)?;
        }
        self.prepare(launch)?.run(self.scope)?;
        if let Some(buffer) = &self.printed {
            printf::print(&buffer.read(self.scope)?, &self.interface.printf_formats)?;
            buffer.write(&[0; 4])?;
        }
        Ok(())
    }

    /// Gives a kernel all that its interface asks for, and makes its pipeline.
    pub fn prepare(&mut self, launch: &Launch) -> Result<Prepared> {
        let Interface { kernels, host_values, .. } = self.interface;
        let kernel = kernels.iter().find(|it| it.name == launch.kernel).context("there is none")?;
        let index = |position: usize| launch.arguments.get(position).copied().unwrap_or(position);
        let mut given =
            Given { specializations: self.job.specializations.clone(), ..Given::default() };
        for (position, parameter) in kernel.arguments.iter().enumerate() {
            let is_normalized = kernel.host_values.iter().any(
                |it| matches!(it.what, Supplied::SamplerBits { argument } if argument == position),
            );
            self.pass(&mut given, index(position), &parameter.place, is_normalized)
                .with_context(|| format!("setting parameter {position}"))?;
        }
        let (local, groups) = launch.grid(kernel.work_group_size, 64)?;
        for value in host_values.iter().chain(&kernel.host_values) {
            self.supply(&mut given, value, launch, [local, groups])?;
        }
        for (slot, bytes) in given.blocks {
            given.descriptors.insert(slot, vec![self.buffer(false, bytes)?]);
        }
        let pipeline = Pipeline {
            module: &self.job.modules[0],
            entry_point: &launch.kernel,
            specializations: &given.specializations,
            bindings: &given.descriptors,
            push_constants: &given.push_constants,
        };
        pipeline.prepare(self.scope, groups.map(|count| count as u32))
    }

    /// Passes one of the job's arguments.
    fn pass(
        &mut self,
        given: &mut Given,
        index: usize,
        place: &Place,
        is_normalized: bool,
    ) -> Result<()> {
        match (self.job.arguments.get(index).context("there is no such argument")?, place) {
            (Argument::Buffer(_), _) => {
                given.write(place, &self.buffers[&index].address(self.scope))
            }
            (Argument::Value(bytes), _) => given.write(place, bytes),
            (Argument::Local(size), &Place::LocalMemory { id, element_size }) => {
                given.specializations.push((id, words(&[size / element_size])));
                Ok(())
            }
            (Argument::Image(image), Place::Descriptor { kind, .. }) => {
                let kind = opaque::image(image, kind.starts_with("storage"))?;
                let resource = Resource { slot: None, kind, bytes: self.read(index)? };
                self.images.insert(index, Object::new(self.scope, &resource)?);
                given.bind(place, self.images[&index])
            }
            (sampler @ Argument::Sampler { .. }, _) => given.bind(
                place,
                self.sampler(opaque::sampler_bits(sampler)? | u32::from(is_normalized))?,
            ),
            _ => bail!("the kernel takes no such argument"),
        }
    }

    fn sampler(&self, bits: u32) -> Result<Object> {
        Object::new(
            self.scope,
            &Resource { slot: None, kind: opaque::sampler(bits), bytes: Vec::new() },
        )
    }

    /// Gives a kernel something other than an argument. The range is dispatched as one region.
    fn supply(
        &self,
        given: &mut Given,
        HostValue { what, place }: &HostValue,
        launch: &Launch,
        [local, groups]: [[usize; 3]; 2],
    ) -> Result<()> {
        let argument = |position: usize| {
            &self.job.arguments[launch.arguments.get(position).copied().unwrap_or(position)]
        };
        let image = |position| match argument(position) {
            Argument::Image(image) => Ok(image),
            _ => bail!("argument {position} is no image"),
        };
        let address = |buffer: Option<Object>| {
            Ok::<_, anyhow::Error>(buffer.context("it is not shared")?.address(self.scope).into())
        };
        let bytes = match *what {
            Supplied::WorkGroupSize | Supplied::EnqueuedLocalSize => words(&local),
            Supplied::GlobalOffset | Supplied::RegionOffset => words(&padded(&launch.offset, 0)),
            Supplied::WorkDim => words(&[launch.global.len()]),
            Supplied::GlobalSize => words(&padded(&launch.global, 1)),
            Supplied::NumGroups => words(&groups),
            Supplied::RegionGroupOffset => words(&[0; 3]),
            Supplied::Data { .. } => address(self.data)?,
            Supplied::PrintfBuffer { .. } => address(self.printed)?,
            Supplied::Sampler { bits } => return given.bind(place, self.sampler(bits)?),
            Supplied::ChannelOrder { argument } => {
                image(argument)?.channel_order.to_le_bytes().into()
            }
            Supplied::ChannelDataType { argument } => {
                image(argument)?.channel_type.to_le_bytes().into()
            }
            Supplied::SamplerBits { argument: position } => {
                opaque::sampler_bits(argument(position))?.to_le_bytes().into()
            }
        };
        given.write(place, &bytes)
    }
}

impl Given {
    fn write(&mut self, place: &Place, bytes: &[u8]) -> Result<()> {
        let (block, offset, size) = match *place {
            Place::PushConstants { offset, size } => (&mut self.push_constants, offset, size),
            Place::Block { set, binding, offset, size } => {
                (self.blocks.entry(Slot { set, binding }).or_default(), offset, size)
            }
            Place::SpecializationConstants { ref ids } => {
                self.specializations
                    .extend(ids.iter().copied().zip(bytes.chunks(4).map(Vec::from)));
                return Ok(());
            }
            _ => bail!("it takes no bytes"),
        };
        ensure!(bytes.len() == size, "it takes {size} bytes, not {}", bytes.len());
        block.resize(block.len().max((offset + size).next_multiple_of(4)), 0);
        block[offset..offset + size].copy_from_slice(bytes);
        Ok(())
    }

    fn bind(&mut self, place: &Place, object: Object) -> Result<()> {
        let &Place::Descriptor { set, binding, .. } = place else { bail!("it is no descriptor") };
        self.descriptors.insert(Slot { set, binding }, vec![object]);
        Ok(())
    }
}

fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}
