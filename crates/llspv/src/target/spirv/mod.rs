//! What SPIR-V for OpenCL and SPIR-V for Vulkan have in common.
//!
//! Before emission, [`legality`] and [`direct`] tell the passes what core SPIR-V accepts. Then
//! [`emit`] walks the functions, and writes each instruction through the [`writer`], which turns
//! the IR's types, constants and operations into SPIR-V's. Both ask a [`dialect`] where the targets
//! differ. Nothing here uses a target's own module.

pub(crate) mod argument_text;
pub(crate) mod builtins;
pub(crate) mod debug;
pub(crate) mod dialect;
pub(crate) mod direct;
pub(crate) mod emit;
pub(crate) mod legality;
pub(crate) mod writer;
