//! The conventions of OpenCL C, and of the front ends that call SPIR-V's instructions by name, as
//! SYCL does: builtins, handles such as images, and `printf`.

pub(crate) mod builtins;
pub(crate) mod decorated_casts;
pub(crate) mod format;
pub(crate) mod handles;
pub(crate) mod local_initializers;
pub(crate) mod math;
pub(crate) mod overloads;
pub(crate) mod printf;
pub(crate) mod sampler;
pub(crate) mod sizes;
pub(crate) mod spv_intrinsics;
