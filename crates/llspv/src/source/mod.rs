//! What the front ends mean by the IR that they write.
//!
//! A source language shows in IR as conventions: mangled names of builtins, `target(…)` types,
//! intrinsics, attributes and metadata. The modules here recognise those and name the operation that
//! each stands for. How an operation is written for a consumer is left to [`target`](crate::target).

pub(crate) mod amd;
pub(crate) mod hlsl;
pub(crate) mod input;
mod kept;
pub(crate) mod mangling;
pub(crate) mod opencl;
pub(crate) mod sycl;

use llspv_passes::KnownFunctions;

use self::opencl::builtins;

/// What the passes may assume about functions. OpenCL C's builtins and the `__spirv_*` ones are
/// recognised in every module, since HLSL too spells its specialization constants that way.
pub(crate) const KNOWN_FUNCTIONS: KnownFunctions = KnownFunctions {
    is_builtin: builtins::is_builtin,
    captures_nothing: builtins::has_builtin_name,
    is_called_by_runtime: builtins::is_block,
};
