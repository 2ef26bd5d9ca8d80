//! Reads the conventions of clang's HLSL front end.
//!
//! Where LLVM IR has no instruction or type for something in HLSL, clang uses function attributes
//! (entry points), `llvm.spv.*` intrinsics, metadata (constant buffers) and module flags. The
//! modules here turn those into plain data, and leave their translation to the shader target.

pub(crate) mod constant_buffers;
pub(crate) mod entries;
pub(crate) mod intrinsics;
pub(crate) mod module_flags;
