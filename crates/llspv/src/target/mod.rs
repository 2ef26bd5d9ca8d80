//! What the consumers of llspv's output need.
//!
//! A target is a [`Legality`](llspv_passes::Legality), a flat list of passes, and an emitter.
//! [`kernel`] is SPIR-V for OpenCL. [`shader`] is SPIR-V for Vulkan, from HLSL or, through [`shader::kernels`],
//! from OpenCL and SYCL kernels. [`spirv`] has what those share, and [`platform`] chooses among them from the
//! triple and the options. [`ptx`] is the assembly language of NVIDIA's GPUs, and is chosen by [`ptx::platform`].

mod common;
pub(crate) mod debug;
pub(crate) mod kernel;
pub(crate) mod platform;
pub(crate) mod ptx;
pub(crate) mod shader;
pub(crate) mod spirv;
