//! What SPIR-V for OpenCL and SPIR-V for Vulkan have in common.

pub(crate) mod argument_text;
pub(crate) mod dialect;
pub(crate) mod direct;
pub(crate) mod emit;
pub(crate) mod legality;
pub(crate) mod writer;
