//! Reads the input, or lifts it if it is SPIR-V, and links it with any other modules.
//!
//! If it turns out to be neither LLVM IR nor SPIR-V, the reader's syntax error is replaced by a
//! message that says what the input is and what to do with it.

use llspv_ir::{Fault, Result};
use llspv_llvm::link::{Linked, Source, link_with};

use super::kept::{keeps_named_metadata, keeps_string_attribute};
use super::spirv;
use crate::lift::is_spirv;
use crate::options::Options;

const ASSEMBLY: &str = "the input is SPIR-V assembly: assemble it first, with `spirv-as`";
const OBJECT: &str = "the input is an object file, not LLVM IR: give clang `-emit-llvm`";
const UTF_16: &str = "the input is UTF-16 text, which LLVM IR never is: save it as UTF-8";
const COMPRESSED: &str = "the input is compressed: unpack it first";
const ARCHIVE: &str = "the input is an archive, not LLVM IR: unpack its members first";
const SOURCE: &str = "the input is OpenCL C source, not LLVM IR: compile it first, with \
                      `clang --target=spir64 -O2 -c -emit-llvm FILE.cl -o FILE.bc`";
const HLSL: &str = "the input is HLSL source, not LLVM IR: compile it first, with \
                    `clang --driver-mode=dxc -T cs_6_5 -spirv -Xclang -emit-llvm -Fc FILE.ll FILE.hlsl`";

/// The first bytes of other kinds of file, each with its message.
const SIGNATURES: [(&[u8], &str); 14] = [
    (b"\x7fELF", OBJECT),
    (b"\xce\xfa\xed\xfe", OBJECT),
    (b"\xcf\xfa\xed\xfe", OBJECT),
    (b"\x64\x86", OBJECT),
    (b"\x64\xaa", OBJECT),
    (b"\0asm", OBJECT),
    (b"!<arch>\n", ARCHIVE),
    (b"!<thin>\n", ARCHIVE),
    (b"\xff\xfe", UTF_16),
    (b"\xfe\xff", UTF_16),
    (b"\x1f\x8b", COMPRESSED),
    (b"\x28\xb5\x2f\xfd", COMPRESSED),
    (b"\xfd7zXZ", COMPRESSED),
    (b"PK\x03\x04", COMPRESSED),
];

/// The words that identify source code in a text with no line of IR.
const SOURCE_WORDS: [&str; 6] = ["__kernel", "kernel", "#include", "#define", "#pragma", "typedef"];

/// Reads and links modules on at most `threads` threads, without verifying the result. What the
/// lifter warns of is added to `warnings`.
pub(crate) fn read(
    sources: &[Source],
    options: &Options,
    threads: usize,
    warnings: &mut Vec<Fault>,
) -> Result<Linked> {
    if let Some(index) = sources.iter().position(|source| is_blank(source.bytes)) {
        return Err(Fault::invalid("the input is empty").in_unit(index));
    }
    let keeps_debug_info = options.keeps_debug_info();
    let mut reading = llspv_llvm::Options {
        threads,
        keeps_named_metadata,
        keeps_string_attribute,
        keeps_debug_info,
        keeps_declared_functions: options.writes_llvm,
    };
    if options.writes_llvm {
        reading.keeps_named_metadata = |name, _| !name.starts_with(b"llvm.dbg.");
        reading.keeps_string_attribute = |_| true;
    }
    let mut lift = |index: usize| {
        let mut lifted = spirv::lift(sources[index].bytes, options)?;
        if index > 0 && !options.writes_llvm {
            spirv::forget_language(&mut lifted.module);
        }
        warnings.extend(lifted.warnings.into_iter().map(|warning| warning.in_unit(index)));
        Ok(lifted.module)
    };
    let result = match sources {
        [only] if is_spirv(only.bytes) => lift(0).map(Linked::alone),
        [only] => llspv_llvm::read_with(only.bytes, reading).map(Linked::alone),
        _ => link_with(sources, reading, |it| is_spirv(sources[it].bytes).then(|| lift(it))),
    };
    result.map_err(|fault| {
        let index = fault.unit.unwrap_or(0);
        // The reader of text gives each of its faults an offset, and the linker none.
        let message = fault.offset.and_then(|_| other_kind(sources[index].bytes));
        message.map_or(fault, Fault::invalid).in_unit(index)
    })
}

/// Fails unless `input` starts as SPIR-V does, with a message that says what it is instead.
pub(crate) fn expect_spirv(input: &[u8]) -> Result<()> {
    if is_spirv(input) {
        return Ok(());
    }
    let not_spirv = || Fault::invalid("the input is not SPIR-V, or else its start is corrupt");
    Err(match other_kind(input) {
        _ if is_blank(input) => Fault::invalid("the input is empty"),
        _ if llspv_llvm::is_bitcode(input) => {
            Fault::invalid("the input is LLVM bitcode, not SPIR-V")
                .note("`--emit=llvm-bc` writes LLVM IR for another release")
        }
        Some(message @ (ASSEMBLY | COMPRESSED)) => Fault::invalid(message),
        _ => not_spirv(),
    })
}

fn is_blank(input: &[u8]) -> bool {
    let text = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    matches!(text.trim_ascii_start(), [] | [0])
}

/// Returns a message that says what an unreadable input is instead, or `None` if it looks like LLVM
/// IR, so that the reader's own fault says more.
#[cold]
fn other_kind(input: &[u8]) -> Option<&'static str> {
    if b"BC\xC0".starts_with(input) {
        return Some("the bitcode is truncated: it ends too soon");
    }
    if let Some(row) = SIGNATURES.iter().find(|row| input.starts_with(row.0)) {
        return Some(row.1);
    }
    let starts: [&[u8]; 5] = [b"define ", b"declare ", b"target ", b"source_filename", b"; Module"];
    let mut lines = input.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
    if lines.any(|line| starts.iter().any(|start| line.starts_with(start))) {
        return None;
    }
    if input.strip_suffix(b"\0").unwrap_or(input).contains(&0) {
        return Some("the input is neither LLVM IR nor SPIR-V, or else its start is corrupt");
    }
    let has = |wanted: &[u8]| input.split(|it| !it.is_ascii_alphabetic()).any(|it| it == wanted);
    if has(b"OpCapability") {
        return Some(ASSEMBLY);
    }
    if has(b"numthreads") {
        return Some(HLSL);
    }
    let mut words = input.split(u8::is_ascii_whitespace);
    words.any(|word| SOURCE_WORDS.iter().any(|it| it.as_bytes() == word)).then_some(SOURCE)
}
