//! SPIR-V's grammar, a module builder and a disassembler. Nothing here knows of LLVM.
//!
//! This crate is internal to llspv: its interface changes without notice.
//!
//! The [`Builder`] declares each type and constant once. It works out a module's capabilities,
//! extensions and version from the opcodes and enumerants that are written to it, and fails if they
//! exceed the [`Target`]. [`instructions`] reads a finished module, and [`disassemble()`] prints
//! it.

mod builder;
mod disassemble;
mod error;
mod grammar;
mod id;
mod target;
mod version;

pub use builder::{
    Builder, Draft, FunctionKind, ImageType, Module, Need, Operand, Operands, Position,
    Requirement, StaleDraft, StructType, Type,
};
pub use disassemble::{DisassemblyError, Instruction, disassemble, instructions};
pub use error::{Error, ErrorKind, Limit, Subject, Tag};
pub use grammar::names::*;
pub use grammar::{Category, Enumerant, OperandInfo, Quantifier};
pub use id::Id;
pub use target::{Environment, ExtensionSet, Target};
pub use version::Version;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The name of clspv's instruction set for reflection, up to its version.
pub const CLSPV_REFLECTION: &str = "NonSemantic.ClspvReflection.";
