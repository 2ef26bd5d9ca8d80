//! Fuzzes the whole compiler with LLVM bitcode.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|input: &[u8]| -> Corpus {
    if llspv_llvm::is_bitcode(input) { llspv_fuzz::compile(input) } else { Corpus::Reject }
});
