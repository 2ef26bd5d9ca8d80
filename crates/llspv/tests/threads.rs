//! A module that is large enough for seven threads gives the same result on any number.

use std::fmt::Write;

use anyhow::{Result, ensure};
use llspv::Options;
use llspv_testkit::tools;

const FUNCTIONS: usize = 3600;
const METADATA: &str = r#"
    !llvm.module.flags = !{!0}
    !llvm.dbg.cu = !{!1}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2)
    !2 = !DIFile(filename: "all.cl", directory: "/src")
    !3 = distinct !{!3}
    !4 = distinct !{!4, !3}
    !5 = !{!4}
    !6 = !{!"llvm.loop.unroll.disable"}"#;

/// Each function adds names, constants, types, calls and metadata: some its own, and some shared.
/// Every other one is long enough to be drafted, and half of those come back for their alias scopes.
fn module(last_lines: impl Fn(usize) -> &'static str) -> Result<String> {
    let mut text = format!(
        "target triple = \"spir64\"\n@g = addrspace(1) global [9 x i32] zeroinitializer\n{METADATA}"
    );
    for n in 0..FUNCTIONS {
        let (scope, hints, lanes) = (10 + 2 * n, 11 + 2 * n, [2, 3, 4, 8][n * 4 / FUNCTIONS]);
        let (previous, element, last) = (n.saturating_sub(n % 7 + 1), n % 9, last_lines(n));
        let at = format!("!dbg !DILocation(line: {}, scope: !{scope})", n + 1);
        let filler = "store i32 %sum, ptr addrspace(1) %p\n".repeat(n % 2 * 24);
        let [scoped, apart] =
            if n % 4 == 1 { [""; 2] } else { [", !alias.scope !5", ", !noalias !5"] };
        write!(
            text,
            r#"
            define spir_func void @f{n}(ptr addrspace(1) %p, <{lanes} x i32> %v) !dbg !{scope} {{
              br label %loop{n}
            loop{n}:
              %own{n} = load i32, ptr addrspace(1) %p{scoped}, {at}
              %sum = add i32 %own{n}, {n}
              store i32 %sum, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @g, i32 {element}){apart}
              store <2 x i32> <i32 {n}, i32 {element}>, ptr addrspace(1) %p
              %less = icmp slt <{lanes} x i32> %v, zeroinitializer
              %pair = cmpxchg ptr addrspace(1) %p, i32 0, i32 1 monotonic monotonic
              call spir_func void @leaf(i32 {previous}), {at}
              %again = extractelement <{lanes} x i1> %less, i32 1
              br i1 %again, label %loop{n}, label %end, !llvm.loop !{hints}
            end:
              {filler}{last}
              ret void
            }}
            !{scope} = distinct !DISubprogram(name: "f{n}", file: !2, line: {n}, unit: !1, spFlags: DISPFlagDefinition)
            !{hints} = distinct !{{!{hints}, !6}}"#
        )?;
    }
    Ok(text + "\ndeclare spir_func void @leaf(i32)")
}

fn assemble(text: &str) -> Result<Vec<u8>> {
    let bitcode = tools::convert("llvm-as", tools::LLVM, &["--disable-verify"], text.as_bytes())?;
    ensure!(bitcode.len() > 7 << 17, "too small");
    Ok(bitcode)
}

fn compile(input: &[u8], threads: usize) -> Result<llspv::Output, llspv::Error> {
    llspv::compile(input, &Options::new().all_extensions(true).threads(threads))
}

#[test]
fn the_words_are_the_same() -> Result<()> {
    let text = module(|_| "")?;
    let (expected, bitcode) = (compile(text.as_bytes(), 1)?, assemble(&text)?);
    assert_eq!(expected.to_assembly().matches("OpAliasScopeDeclINTEL").count(), 1);
    assert!(compile(&bitcode, 1)?.words() == expected.words());
    for threads in [2, 7, 0] {
        for input in [text.as_bytes(), &bitcode] {
            assert!(compile(input, threads)?.words() == expected.words(), "{threads} threads");
        }
    }
    Ok(())
}

#[test]
fn the_first_error_is_the_same() -> Result<()> {
    let for_the_reader = "indirectbr ptr null, []\nrest:";
    let for_the_verifier = "%early = add i32 %late, 1\n%late = add i32 %sum, 1";
    for fault in [for_the_reader, for_the_verifier] {
        let text = module(|n| if n > 1600 && n % 400 == 1 { fault } else { "" })?;
        let errors =
            |input| [1, 2, 7].map(|threads| compile(input, threads).unwrap_err().to_string());
        let bitcode = assemble(&text)?;
        let [of_bitcode, of_text] = [&bitcode, text.as_bytes()].map(errors);
        assert!(of_bitcode[0].contains("f1601"), "{}", of_bitcode[0]);
        for errors in [of_bitcode, of_text] {
            assert!(errors.iter().all(|error| *error == errors[0]), "{errors:#?}");
        }
    }
    Ok(())
}

/// A draft tells its ids by their highest byte, and asks about hints as of when the threads start.
#[test]
fn what_a_draft_cannot_hold_is_the_same() -> Result<()> {
    let like_an_id = "switch i32 %sum, label %rest [ i32 u0xFE000003, label %rest ]\nrest:";
    let hint = "%more = add nsw i32 %sum, 1\nstore i32 %more, ptr addrspace(1) %p";
    let raises_version =
        "%span = call i64 @_Z15__spirv_PtrDiffPU3AS1iS0_(ptr addrspace(1) %p, ptr addrspace(1) %p)";
    let declaration =
        "\ndeclare i64 @_Z15__spirv_PtrDiffPU3AS1iS0_(ptr addrspace(1), ptr addrspace(1))";
    let text = module(|n| if n == 0 { raises_version } else { [like_an_id, hint][n / 2 % 2] })?
        + declaration;
    let bitcode = assemble(&text)?;
    let [alone, helped] =
        [1, 7].map(|threads| llspv::compile(&bitcode, &Options::new().threads(threads)));
    let (alone, helped) = (alone?, helped?);
    assert_eq!(alone.to_assembly().matches("NoSignedWrap").count(), FUNCTIONS / 2);
    assert!(alone.words() == helped.words());
    let text = module(|_| like_an_id)?;
    assert!(compile(text.as_bytes(), 1)?.words() == compile(text.as_bytes(), 3)?.words());
    Ok(())
}
