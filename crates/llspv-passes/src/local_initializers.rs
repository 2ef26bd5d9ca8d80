//! The place of what kernels and shaders share to initialise work-group memory.
