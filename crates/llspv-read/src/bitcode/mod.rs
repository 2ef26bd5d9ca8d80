//! The reader for LLVM bitcode.

use llspv_ir::{Fault, Module, Result};

const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

/// Whether the input starts like bitcode, bare or in its wrapper.
pub fn is_bitcode(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

pub(crate) fn read(_input: &[u8]) -> Result<Module> {
    Err(Fault::unsupported("bitcode input"))
}
