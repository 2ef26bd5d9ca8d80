//! What the consumers of llspv's output need.
//!
//! A target is a [`Legality`](llspv_passes::Legality), a flat list of passes, and an emitter.
//! [`kernel`] is SPIR-V for OpenCL, and [`shader`] is SPIR-V for Vulkan. [`spirv`] has what the two
//! share, and [`platform`] chooses between them from the triple and the options. [`ptx`] is the
//! assembly language of NVIDIA's GPUs.

pub(crate) mod debug;
pub(crate) mod kernel;
pub(crate) mod platform;
pub(crate) mod ptx;
pub(crate) mod shader;
pub(crate) mod spirv;
