//! What a module of kernels asks of its Vulkan host, as `llspv --emit=report --json` lists it. The
//! kernels are bound by nothing else, so every test that runs one also tests the report.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::process::Run;

#[derive(Clone, Serialize, Deserialize)]
pub struct Interface {
    pub(super) kernels: Vec<Kernel>,
    #[serde(default)]
    pub(super) host_values: Vec<HostValue>,
    #[serde(default)]
    pub(super) printf_formats: Vec<Format>,
}

impl Interface {
    /// Has the program `compiler` describe a module.
    pub fn of(compiler: &Path, module: &Path) -> Result<Self> {
        let flags = ["--emit=report", "--json", "-o", "-"];
        Ok(serde_json::from_str(&Command::new(compiler).arg(module).args(flags).read()?)?)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kernel {
    pub name: String,
    pub arguments: Vec<Parameter>,
    pub work_group_size: Option<[usize; 3]>,
    #[serde(default)]
    pub host_values: Vec<HostValue>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Parameter {
    pub place: Place,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "in", rename_all = "snake_case")]
pub(super) enum Place {
    PushConstants { offset: usize, size: usize },
    Block { set: u32, binding: u32, offset: usize, size: usize },
    Descriptor { kind: String, set: u32, binding: u32 },
    SpecializationConstants { ids: Vec<u32> },
    LocalMemory { id: u32, element_size: usize },
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct HostValue {
    #[serde(flatten)]
    pub what: Supplied,
    pub place: Place,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub(super) enum Supplied {
    WorkGroupSize,
    GlobalOffset,
    WorkDim,
    GlobalSize,
    NumGroups,
    EnqueuedLocalSize,
    RegionOffset,
    RegionGroupOffset,
    Data { bytes: Vec<u8> },
    PrintfBuffer { size: usize },
    Sampler { bits: u32 },
    ChannelOrder { argument: usize },
    ChannelDataType { argument: usize },
    SamplerBits { argument: usize },
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Format {
    pub id: u32,
    pub text: String,
    pub sizes: Vec<usize>,
}
