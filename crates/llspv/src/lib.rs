//! A compiler from LLVM IR to SPIR-V.

mod builtins;
mod legalize;
mod mangling;
mod writer;
