//! Follows the debug information of a C++ kernel from each release of clang to SPIR-V and back.
//!
//! `files/debug` has the tests of single constructs, and the guide on debugging runs gdb.

use std::fs;

use anyhow::{Context, Result, ensure};
use llspv::{DebugInfoVersion, ErrorKind, LlvmForm, Options};
use llspv_testkit::process::Run;
use llspv_testkit::{damage, spirv, tools};

const SETS: [DebugInfoVersion; 3] = [
    DebugInfoVersion::OpenCl100,
    DebugInfoVersion::NonSemantic100,
    DebugInfoVersion::NonSemantic200,
];

/// What LLVM must print of the kernel, as the parts of one line each.
const FACTS: [&[&str]; 17] = [
    &["!DINamespace(name: \"shapes\""],
    &["DW_TAG_structure_type, name: \"Ring<float, 3>\"", "line: 10, size: 320", "templateParams:"],
    &["DW_TAG_inheritance"],
    &["!DITemplateTypeParameter(name: \"T\""],
    &["!DITemplateValueParameter(name: \"N\"", "value: i32 3"],
    &["name: \"tail\"", "size: 11, offset: 229", "DIFlagBitField"],
    &["name: \"next\"", "size: 64, offset: 256"],
    &["name: \"length\"", "DIFlagStaticMember", "extraData: i32 3"],
    &["DW_TAG_enumeration_type, name: \"Corner\"", "size: 16", "DIFlagEnumClass"],
    &["!DIEnumerator(name: \"Low\", value: -2)"],
    &["DW_TAG_array_type", "size: 192"],
    &["DW_TAG_array_type", "size: 128, flags: DIFlagVector"],
    &["DW_TAG_reference_type"],
    &["distinct !DIGlobalVariable(name: \"scale\"", "line: 20"],
    &["!DILocalVariable(name: \"row\", arg: 2", "line: 16"],
    &["distinct !DILexicalBlock(", "line: 26, column: 3"],
    &["!DILocation(line: 22", "inlinedAt:"],
];

/// Returns the kernel as bitcode with `-c`, or as text with `-S`.
fn kernel(clang: u32, form: &str) -> Result<Vec<u8>> {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/debug/classes.clcpp");
    let flags =
        ["--target=spir64", "-cl-std=CLC++", "-O0", "-g", "-emit-llvm", form, source, "-o", "-"];
    let output = tools::llvm("clang", clang)?.args(flags).capture()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

fn validate(module: &[u8]) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, module)?;
    spirv::validate(file.path(), &[])
}

/// Returns LLVM's own text for the IR that llspv writes. LLVM leaves out debug information that is invalid.
fn as_llvm_sees(input: &[u8], release: u32, form: LlvmForm) -> Result<String> {
    let options = Options::new().llvm_version(release.to_string().parse()?);
    let written = llspv::write_ir(input, &options, form)?.into_bytes();
    Ok(String::from_utf8(tools::convert("opt", release, &["-passes=verify", "-S"], &written)?)?)
}

fn has_all_facts(text: &str) -> Result<()> {
    for parts in FACTS {
        let is_there = text.lines().any(|line| parts.iter().all(|part| line.contains(part)));
        ensure!(is_there, "no line has {parts:?} in\n{text}");
    }
    Ok(())
}

#[test]
fn every_set_carries_the_same_facts_from_every_release() -> Result<()> {
    for clang in [14, 16, 19, tools::LLVM, tools::NEWEST_LLVM] {
        let [bitcode, text] = [kernel(clang, "-c")?, kernel(clang, "-S")?];
        for set in SETS {
            let options = Options::new().debug_info_version(set);
            let module = llspv::compile(&bitcode, &options)?.to_bytes();
            ensure!(
                module == llspv::compile(&text, &options)?.to_bytes(),
                "clang {clang}'s text differs"
            );
            // The validator takes the last set for the one before it, which has other operands.
            if set != DebugInfoVersion::NonSemantic200 {
                validate(&module)?;
            }
            let back = as_llvm_sees(&module, 19, LlvmForm::Bitcode)?;
            has_all_facts(&back).with_context(|| format!("clang {clang} and {set:?}"))?;
        }
    }
    Ok(())
}

#[test]
fn every_release_of_llvm_gets_the_same_facts() -> Result<()> {
    let bitcode = kernel(tools::NEWEST_LLVM, "-c")?;
    for release in [15, 16, 19, tools::LLVM] {
        for form in [LlvmForm::Bitcode, LlvmForm::Text] {
            has_all_facts(&as_llvm_sees(&bitcode, release, form)?)
                .with_context(|| format!("LLVM {release}"))?;
        }
    }
    Ok(())
}

#[test]
fn damaged_debug_information_is_refused_or_valid() -> Result<()> {
    let bitcode = kernel(tools::LLVM, "-c")?;
    let module = llspv::compile(&bitcode, &Options::new())?.to_bytes();
    let (mut kept, mut left_out) = (0, 0);
    for (original, seed) in
        [bitcode, module].iter().flat_map(|it| (0..300).map(move |seed| (it, seed)))
    {
        let options = Options::new().debug_info_version(SETS[seed as usize % 2]);
        match llspv::compile(&damage::bytes(original, seed), &options) {
            Ok(output) => {
                validate(&output.to_bytes()).with_context(|| format!("seed {seed}"))?;
                let is_flawed =
                    output.warnings().iter().any(|it| it.message().contains("debug information"));
                *if is_flawed { &mut left_out } else { &mut kept } += 1;
            }
            Err(error) => ensure!(error.kind() != ErrorKind::Internal, "seed {seed}: {error}"),
        }
    }
    ensure!(kept > 0 && left_out > 0, "the damage should leave both outcomes");
    Ok(())
}

#[test]
fn a_deep_graph_needs_no_deep_stack() -> Result<()> {
    const DEPTH: usize = 20_000;
    let link = |at| {
        let member = format!(
            "!DIDerivedType(tag: DW_TAG_member, name: \"m\", baseType: !{}, size: 8)",
            at + 1
        );
        format!(
            "!{at} = !DICompositeType(tag: DW_TAG_structure_type, size: 8, elements: !{{{member}}})\n"
        )
    };
    let text = format!(
        "target triple = \"spir64\"
         !llvm.dbg.cu = !{{!0}}
         !llvm.module.flags = !{{!99999}}
         !99999 = !{{i32 2, !\"Debug Info Version\", i32 3}}
         !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug, retainedTypes: !{{!2}})
         !1 = !DIFile(filename: \"k.c\", directory: \"\")
         {}!{DEPTH} = !DIBasicType(name: \"char\", size: 8, encoding: DW_ATE_signed_char)",
        String::from_iter((2..DEPTH).map(link))
    );
    for set in SETS {
        let output = llspv::compile(text.as_bytes(), &Options::new().debug_info_version(set))?;
        let instructions = llspv_spirv::instructions(output.words()).map(Result::unwrap);
        ensure!(
            instructions.filter(|it| it.op == llspv_spirv::Op::ExtInst).count() > 2 * (DEPTH - 2)
        );
    }
    Ok(())
}
