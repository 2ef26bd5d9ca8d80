//! What both fuzz targets do with an input.

use std::hint::black_box;

use libfuzzer_sys::Corpus;
use llspv::{ErrorKind, Options};

/// Compiles to both forms of output, and panics if llspv reports a bug of its own.
///
/// Half of the inputs may use every extension. Their length decides, in words because bitcode is
/// whole words, so that a corpus file stays a plain input.
pub fn compile(input: &[u8]) -> Corpus {
    match llspv::compile(input, &Options::new().all_extensions(input.len() / 4 % 2 == 1)) {
        Ok(output) => {
            black_box((output.to_bytes(), output.to_assembly()));
        }
        Err(error) => {
            let message = error.to_string();
            assert_ne!(error.kind(), ErrorKind::Internal, "{message}");
        }
    }
    Corpus::Keep
}
