//! Checks that any module of SPIR-V gives either IR that LLVM's verifier accepts, or an error that
//! blames the input.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use llspv::{BuiltinConvention as Convention, ErrorKind, LlvmForm, Options};
use llspv_testkit::{damage, reverse, spirv};

use super::{MUTATIONS, joined, on_small_stack};

const CONVENTIONS: [Convention; 4] = [
    Convention::OpenCl1_2,
    Convention::OpenCl2_0,
    Convention::SpirvFunctions,
    Convention::SpirvVariables,
];

/// Returns the bitcode for a module, or the error that refuses it. Compiling the module must not
/// end in an internal error either.
fn lift(module: &[u8], convention: Convention) -> Result<Result<Vec<u8>, llspv::Error>> {
    let options = Options::new().builtin_convention(convention);
    let (lifted, compiled) = on_small_stack(|| {
        let compiled = [Options::new(), Options::new().triple("nvptx64")]
            .map(|options| llspv::compile(module, &options).err());
        (llspv::reverse(module, &options, LlvmForm::Bitcode), compiled)
    })?;
    let mut errors = compiled.iter().flatten().chain(lifted.as_ref().err());
    if let Some(error) = errors.find(|it| it.kind() == ErrorKind::Internal) {
        bail!("{error}");
    }
    Ok(lifted.map(llspv::LlvmOutput::into_bytes))
}

#[test]
fn damaged_spirv_is_refused_or_verifies() -> Result<()> {
    let count = std::env::var("LLSPV_MUTATIONS").map_or(Ok(8 * MUTATIONS), |it| it.parse())?;
    let (folder, mut seen, mut refused) = (tempfile::tempdir()?, Vec::new(), 0);
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/reverse"))
    {
        let path = entry?.into_path();
        if path.extension().is_none_or(|it| it != "spvasm") {
            continue;
        }
        let original = spirv::assemble(&fs::read_to_string(&path)?, &[])?;
        for seed in 0..count {
            let damage = if seed % 8 == 0 { damage::bytes } else { damage::instructions };
            let module = damage(&original, seed + ((original.len() as u64) << 32));
            let place = || format!("{}, seed {seed}", path.display());
            match lift(&module, CONVENTIONS[seed as usize / 2 % 4]).with_context(place)? {
                Ok(bitcode) if seen.contains(&bitcode) => {}
                Ok(bitcode) => {
                    let file = folder.path().join("module.bc");
                    fs::write(&file, &bitcode)?;
                    reverse::verify(&file, [19, 22][seed as usize % 2]).with_context(place)?;
                    seen.push(bitcode);
                }
                Err(_) => refused += 1,
            }
        }
    }
    ensure!(refused > 0 && !seen.is_empty(), "the damage should leave both outcomes");
    Ok(())
}

/// Returns the module with these declarations, and with `code` in its kernel.
fn module(annotations: &str, declarations: &str, code: &str) -> Vec<u8> {
    let text = format!(
        "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %k \"k\"\n\
         {annotations}\n%void = OpTypeVoid\n%t0 = OpTypeInt 32 0\n%c0 = OpSpecConstant %t0 2\n\
         %signature = OpTypeFunction %void\n{declarations}\n\
         %k = OpFunction %void None %signature\n%entry = OpLabel\n{code}\nOpReturn\nOpFunctionEnd"
    );
    spirv::assemble(&text, &[]).unwrap()
}

#[track_caller]
fn exceeds(limit: &str, module: &[u8]) {
    let error = lift(module, Convention::OpenCl2_0).unwrap().expect_err("it should be refused");
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(limit), "{error}");
}

#[test]
fn the_other_byte_order_gives_the_same_bitcode() {
    let little = module("OpName %k \"named\"", "", "%sum = OpIAdd %t0 %c0 %c0");
    let big = Vec::from_iter(little.chunks(4).flat_map(|word| word.iter().rev().copied()));
    let [little, big] = [little, big].map(|it| lift(&it, Convention::OpenCl1_2).unwrap().unwrap());
    assert_eq!(little, big);
}

#[test]
fn a_small_module_cannot_ask_for_much() {
    let nested = joined(400, "\n", |n| format!("%t{} = OpTypeStruct %t{n}", n + 1));
    exceeds("nesting of a type", &module("", &nested, ""));

    let doubling = |letter| {
        let pair = |n| format!("%{letter}{} = OpTypeStruct %{letter}{n} %{letter}{n}", n + 1);
        format!("%{letter}0 = OpTypeStruct %t0\n{}\n", joined(40, "\n", pair))
    };
    let types = doubling('a') + &doubling('b') + "%null = OpConstantNull %a40";
    let copy = module("OpName %b0 \"other\"", &types, "%copy = OpCopyLogical %b40 %null");
    exceeds("the module expands", &copy);

    let cases = joined(3000, " ", |n| format!("{n} %join"));
    let phis = joined(3000, "\n", |n| format!("%p{n} = OpPhi %t0 %c0 %entry"));
    let code = format!("OpSwitch %c0 %join {cases}\n%join = OpLabel\n{phis}");
    exceeds("the module expands", &module("", "", &code));

    exceeds("decorations", &module(&"OpDecorate %c0 Uniform\n".repeat(300), "", ""));

    let mut sparse = module("OpName %c0 \"far\"", "", "");
    let name = sparse.windows(3).position(|it| it == b"far").unwrap();
    sparse[name - 4..name].copy_from_slice(&0x7fff_ffff_u32.to_le_bytes());
    sparse[12..16].copy_from_slice(&u32::MAX.to_le_bytes());
    exceeds("ids", &sparse);
}

#[test]
fn a_long_chain_of_constants_is_evaluated() {
    let chain =
        joined(5000, "\n", |n| format!("%c{} = OpSpecConstantOp %t0 IAdd %c{n} %c0", n + 1));
    let long = module("OpDecorate %c0 SpecId 1", &chain, "%sum = OpIAdd %t0 %c5000 %c5000");
    assert!(lift(&long, Convention::OpenCl1_2).unwrap().is_ok());
    let text = llspv::reverse(&long, &Options::new(), LlvmForm::Text).unwrap().into_bytes();
    assert!(String::from_utf8(text).unwrap().contains("add i32 10002, 10002"));
}
