//! A compiler from LLVM IR to SPIR-V.

mod legalize;
mod mangling;
mod writer;
