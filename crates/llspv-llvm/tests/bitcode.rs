//! Tests of the bitcode reader on what each release of `llvm-as` writes, and of the upgrades that
//! both readers make.

#[expect(dead_code, reason = "these tests need only the options")]
mod common;

use llspv_ir::{FaultKind, Result, print, verify};
use llspv_llvm::Options;
use llspv_testkit::tools;

const TYPED: &str = include_str!("bitcode/typed.ll");
const OPAQUE: &str = include_str!("bitcode/opaque.ll");

fn assemble(text: &str, release: u32) -> Vec<u8> {
    tools::convert("llvm-as", release, &[], text.as_bytes()).expect(text)
}

/// Reads and verifies a module, and returns it as text, followed by the pointee hints of its
/// functions.
fn printed(input: &[u8]) -> Result<String> {
    let module = llspv_llvm::read_with(input, common::options(1))?;
    verify(&module)?;
    let mut text = print::module(&module);
    for hint in
        module.functions.values().flat_map(|function| function.pointee_hints.iter().flatten())
    {
        text += &format!("; hint {}\n", print::ty(&module, *hint));
    }
    Ok(text)
}

#[track_caller]
fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[test]
fn bitcode_gives_the_same_module_as_its_text() {
    for (text, release) in [(TYPED, 14), (OPAQUE, 19), (OPAQUE, 22)] {
        let [from_text, from_bitcode] = [text.as_bytes(), &assemble(text, release)].map(|input| {
            // LLVM moves a declaration that it upgrades, and drops its hints.
            let text = printed(input).unwrap();
            let is_kept = |line: &&str| !line.starts_with("declare") && !line.is_empty();
            text.lines().filter(is_kept).map(str::to_owned).collect::<Vec<_>>()
        });
        for (expected, line) in from_text.iter().zip(&from_bitcode) {
            assert_eq!(line, expected, "LLVM {release}");
        }
        assert_eq!(from_bitcode.len(), from_text.len());
    }
}

#[test]
fn the_caller_says_what_to_keep() {
    let text = r#"target triple = "wanted"
        declare void @f() "a"="1" "b"="2"
        !first = !{}
        !second = !{}"#;
    let choosy = Options {
        keeps_named_metadata: |name, triple| name == b"second" && triple == b"wanted",
        keeps_string_attribute: |key| key == b"b",
        ..Options::default()
    };
    for input in [text.as_bytes(), &assemble(text, tools::LLVM)] {
        let kept = |options| {
            let text = print::module(&llspv_llvm::read_with(input, options).unwrap());
            [r#""a"="1""#, r#""b"="2""#, "!first", "!second"].map(|part| text.contains(part))
        };
        assert_eq!(kept(Options::default()), [true; 4]);
        assert_eq!(kept(choosy), [false, true, false, true]);
    }
}

#[test]
fn typed_pointers_become_hints_and_handles() {
    assert_contains(
        &printed(&assemble(TYPED, 14)).unwrap(),
        &[
            r#"ptr %indirect, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Pipe", 1) %pipe"#,
            "; hint %node\n; hint i32*\n; hint target(\"spirv.Event\")\n",
            "@bytes = addrspace(1) global ptr addrspace(2) @table",
            "@llvm.lifetime.start.p0(ptr %copy)",
        ],
    );
}

#[test]
fn old_intrinsics_and_attributes_are_upgraded() {
    let text = r#"
        define void @f(i8* %p, i8 addrspace(1)* %q, i32* %r, <2 x float> %v, {i32}* byval %s) {
          call void @llvm.memcpy.p0i8.p1i8.i64(i8* %p, i8 addrspace(1)* %q, i64 8, i32 4, i1 false)
          call void @llvm.lifetime.end.p0i8(i64 4, i8* %p)
          %size = call i64 @llvm.objectsize.i64.p0i8(i8* %p, i1 true)
          %same = call i64 @llvm.objectsize.i64.p0i32(i32* %r, i1 true, i1 true)
          %sum = call float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float 1.0, <2 x float> %v)
          call void @f(i8* %p, i8 addrspace(1)* %q, i32* %r, <2 x float> %v, {i32}* byval %s)
          ret void
        }
        declare void @llvm.memcpy.p0i8.p1i8.i64(i8*, i8 addrspace(1)*, i64, i32, i1)
        declare void @llvm.lifetime.end.p0i8(i64, i8*)
        declare i64 @llvm.objectsize.i64.p0i8(i8*, i1)
        declare i64 @llvm.objectsize.i64.p0i32(i32*, i1, i1)
        declare float @llvm.experimental.vector.reduce.v2.fadd.f32.v2f32(float, <2 x float>)
        !opencl.kernels = !{!0}
        !0 = !{void (i8*, i8 addrspace(1)*, i32*, <2 x float>, {i32}*)* @f, !1}
        !1 = !{!"reqd_work_group_size", i32 8, i32 4, i32 2}
    "#;
    let upgraded = printed(text.as_bytes()).unwrap();
    assert_contains(
        &upgraded,
        &[
            "@llvm.memcpy.p0.p1.i64(ptr align 4 %p, ptr addrspace(1) align 4 %q, i64 8, i1 false)",
            "@llvm.lifetime.end.p0(ptr poison)",
            "@llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)",
            "@llvm.objectsize.i64.p0.4(ptr %r, i1 true, i1 true, i1 false)",
            "@llvm.vector.reduce.fadd.v2f32(float 1.0, <2 x float> %v)",
            "ptr byval({ i32 }) %s) !reqd_work_group_size",
            "ptr byval({ i32 }) %s)\n",
            "= !{i32 8, i32 4, i32 2}",
        ],
    );
    assemble(&upgraded, tools::LLVM);
}

#[test]
fn the_remains_of_an_upgrade_by_llvm_are_dropped() {
    let text = "define void @f() {
          %slot = alloca i32
          call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
          ret void
        }
        declare void @llvm.lifetime.start.p0(i64, ptr)";
    assert_contains(
        &printed(&assemble(text, 22)).unwrap(),
        &["@llvm.lifetime.start.p0(ptr %slot)"],
    );
}

#[test]
fn a_dropped_call_takes_its_bundles_along() {
    let text = r#"define void @f() {
          call void @llvm.dbg.label(metadata !{}) [ "tag"(i32 1) ]
          ret void
        }
        declare void @llvm.dbg.label(metadata)"#;
    let expected = printed(b"define void @f() { ret void }").unwrap();
    assert_eq!(printed(text.as_bytes()).unwrap(), expected);
}

#[test]
fn what_the_ir_cannot_hold_is_named() {
    let rows = [
        ("module asm \"nop\"", "`module asm`"),
        ("@i = ifunc void (), ptr @r define ptr @r() { ret ptr null }", "`ifunc` `i`"),
        ("define void @f() prefix i8 1 { ret void }", "`prefix` data in function `f`"),
        ("define void @f() prologue i8 1 { ret void }", "`prologue` data in function `f`"),
        ("@g = global ptr ptrauth (ptr @g, i32 0)", "`ptrauth`"),
        (
            "define void @f() { callbr void asm \"\", \"\"() to label %b [] b: ret void }",
            "`callbr` in function `f`",
        ),
        (
            "define i8 @f(<vscale x 2 x i8> %v) {
             %e = extractelement <vscale x 2 x i8> %v, i8 0 ret i8 %e }",
            "`<vscale x 2 x i8>` in function `f`",
        ),
    ];
    for (text, construct) in rows {
        let fault = llspv_llvm::read(&assemble(text, tools::LLVM)).err().expect(text);
        assert_eq!(fault.kind, FaultKind::Unsupported, "{fault}");
        assert_contains(&fault.message, &[construct]);
    }
}

#[test]
fn a_wrapper_is_seen_through() {
    let bare = assemble(OPAQUE, tools::LLVM);
    let header = [0x0B17_C0DE, 0, 20, bare.len() as u32, 0].map(u32::to_le_bytes);
    let wrapped = [header.as_flattened(), &bare, b"trailer"].concat();
    assert_eq!(printed(&wrapped).unwrap(), printed(&bare).unwrap());
}

#[test]
fn a_truncated_file_says_so_unless_nothing_is_lost() {
    let whole = assemble(OPAQUE, tools::LLVM);
    let expected = printed(&whole).unwrap();
    for len in 4..whole.len() {
        match printed(&whole[..len]) {
            Ok(text) => assert_eq!(text, expected),
            Err(fault) => assert_contains(&fault.message, &["truncated"]),
        }
    }
}

#[test]
fn no_flipped_bit_is_an_internal_error() {
    for (text, release) in [(TYPED, 14), (OPAQUE, tools::LLVM)] {
        let mut bytes = assemble(text, release);
        for bit in (32..bytes.len() * 8).step_by(23) {
            bytes[bit / 8] ^= 1 << (bit % 8);
            let fault = printed(&bytes).err();
            assert_ne!(fault.map(|fault| fault.kind), Some(FaultKind::Internal), "bit {bit}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
    }
}
