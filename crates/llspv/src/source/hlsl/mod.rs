//! The conventions of clang's HLSL front end: entry points, and the `llvm.spv.*` intrinsics.

pub(crate) mod entries;
pub(crate) mod intrinsics;
