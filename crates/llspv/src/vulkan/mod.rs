//! What only Vulkan needs.

#[allow(dead_code)]
mod structure;
