//! What the fuzz targets do with an input.

use std::hint::black_box;

use libfuzzer_sys::Corpus;
use llspv::{BuiltinConvention, Error, ErrorKind, LlvmForm, LlvmVersion, Options};

/// Compiles for OpenCL, for PTX and for Vulkan, and panics if llspv reports a bug of its own.
///
/// Half of the inputs may use every extension. The input's length decides which, so that a corpus
/// file needs no extra byte and stays a plain input. The length is counted in 32-bit words, because
/// bitcode always has a whole number of them.
pub fn compile(input: &[u8]) -> Corpus {
    compile_with(input, &Options::new().all_extensions(input.len() / 4 % 2 == 1));
    compile_with(input, &Options::new().triple("nvptx64"));
    compile_with(input, &Options::new().environment("vulkan1.3".parse().expect("it is one")));
    Corpus::Keep
}

/// Takes SPIR-V back to LLVM IR, describes it, and compiles it. The input's length chooses the
/// convention, the release and the form.
pub fn reverse(input: &[u8]) -> Corpus {
    use BuiltinConvention::{OpenCl1_2, OpenCl2_0, SpirvFunctions, SpirvVariables};
    let words = input.len() / 4;
    let convention = [OpenCl1_2, OpenCl2_0, SpirvFunctions, SpirvVariables][words % 4];
    let release = LlvmVersion::new(15 + words as u32 % 9).expect("those are the releases");
    let options = Options::new().builtin_convention(convention).llvm_version(release);
    let form = if words.is_multiple_of(5) { LlvmForm::Text } else { LlvmForm::Bitcode };
    let is_lifted = check(llspv::reverse(input, &options, form)).is_some();
    check(llspv::disassemble(input));
    check(llspv::spec_constants(input));
    check(llspv::report(input, &Options::new()));
    if is_lifted { compile(input) } else { Corpus::Keep }
}

fn compile_with(input: &[u8], options: &Options) {
    if let Some(output) = check(llspv::compile(input, options)) {
        black_box((output.to_bytes(), output.to_assembly()));
    }
}

fn check<T>(result: Result<T, Error>) -> Option<T> {
    let blames_input = |error: &Error| assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
    black_box(result.inspect_err(blames_input).map_err(|error| error.to_string())).ok()
}
