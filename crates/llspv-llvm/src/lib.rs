//! Readers for the bitcode and the text of LLVM 9 to 23, a linker for what they read, and a writer for LLVM
//! 15 to 23. Bitcode is also read back to LLVM 3.8, which wrote NVIDIA's libdevice.
//!
//! This crate is internal to llspv: its interface changes without notice.
//!
//! Both readers build an [`llspv_ir::Module`] directly, and upgrade the IR of every release to one
//! form, so that no later stage needs to know the release. The caller's [`Options`] say which named
//! metadata and string attributes to keep.
//!
//! In a module that was read, every entity reference is in range, aggregates match their types, and
//! the [`llspv_ir::limits`] hold. The verifier checks the rest.

mod bitcode;
pub mod link;
mod opened;
mod options;
mod text;
mod upgrade;
mod write;

use llspv_ir::{Module, Result};

pub use bitcode::is_bitcode;
pub use options::Options;
pub use text::locate;
pub use upgrade::{handle_type, scalar_type};
pub use write::{Form, Release, Request, Written, write};

/// Reads a module with the default [`Options`].
pub fn read(input: &[u8]) -> Result<Module> {
    read_with(input, Options::default())
}

/// Reads a module from bitcode, which is recognised by its magic number, or else from text.
pub fn read_with(input: &[u8], options: Options) -> Result<Module> {
    if is_bitcode(input) { bitcode::read(input, options) } else { text::read(input, options) }
}
