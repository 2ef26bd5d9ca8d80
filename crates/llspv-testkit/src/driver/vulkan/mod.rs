//! Describes the jobs that run a compute shader on a Vulkan driver. A job is sent to a worker
//! process as JSON, so it holds Vulkan's enumerations as plain numbers.

#![expect(unsafe_code, reason = "Vulkan is a C interface, and a worker may crash")]

mod device;
mod dispatch;
mod interface;
pub(super) mod kernels;
pub(crate) mod opaque;
mod printf;
mod resource;
pub mod timing;

use std::path::PathBuf;

pub(super) use dispatch::execute;
pub use interface::Interface;
use serde::{Deserialize, Serialize};

/// A shader module, with the resources to create and the entry points to run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    pub module: PathBuf,
    /// The ids of specialization constants, with their values.
    pub specializations: Vec<(u32, Vec<u8>)>,
    pub push_constants: Vec<u8>,
    /// The resources are created once, so each dispatch sees what the earlier ones left.
    pub resources: Vec<Resource>,
    pub dispatches: Vec<Dispatch>,
}

/// One run of one entry point.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dispatch {
    pub entry_point: String,
    pub groups: [u32; 3],
    /// Bytes to write to the start of the job's first resource beforehand.
    pub initial: Vec<u8>,
    /// The indices of the buffers and images to read afterwards.
    pub reads: Vec<usize>,
}

/// A buffer, image or sampler to create for a shader.
#[derive(Clone, Serialize, Deserialize)]
pub struct Resource {
    /// Where the resource is bound, or `None` if it is not. Resources that share a slot are the
    /// elements of an array, in order.
    pub slot: Option<Slot>,
    pub kind: Kind,
    /// The initial contents. An image's mip levels follow one another, each with all its layers.
    pub bytes: Vec<u8>,
}

/// A descriptor set and a binding in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

/// The type of a resource. If `storage` is false, a buffer is uniform and an image is sampled.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Kind {
    Buffer { storage: bool },
    TexelBuffer { storage: bool, format: i32 },
    Image { storage: bool, image: Image },
    Sampler(Sampler),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Image {
    pub view_type: i32,
    pub format: i32,
    pub texel_bytes: u32,
    /// The size of the first mip level in texels. Unused dimensions are 1.
    pub size: [u32; 3],
    pub layers: u32,
    pub levels: u32,
}

impl Image {
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        self.size.map(|extent| extent.unbounded_shr(level).max(1))
    }

    /// Returns the number of bytes that the mip levels before `level` take.
    pub fn level_offset(&self, level: u32) -> u32 {
        let texels = (0..level).map(|level| self.level_size(level).iter().product::<u32>());
        texels.sum::<u32>() * self.layers * self.texel_bytes
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sampler {
    pub normalized: bool,
    pub addressing: i32,
    pub filter: i32,
    pub mipmap_mode: i32,
    pub comparison: Option<i32>,
}
