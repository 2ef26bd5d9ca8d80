//! The conventions of OpenCL C, and of the front ends that call SPIR-V's instructions by name, as
//! SYCL does: builtin functions, images and their kin, and `printf`.

pub(crate) mod builtins;
pub(crate) mod handles;
pub(crate) mod printf;
