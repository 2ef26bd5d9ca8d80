//! Checks that a module gives the same result on any number of threads.
//!
//! Helpers are started only for large inputs, so each test generates one. The helpers take
//! functions from the end, and how many they get depends on timing, so every kind of function
//! recurs throughout its module.

use std::fmt::Write;

use anyhow::{Result, ensure};
use llspv::{LlvmForm, Options, SpirvVersion};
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

/// Returns a module that is large enough for seven threads.
///
/// Each function adds names, constants, types, calls and metadata: some its own, and some shared.
/// Every other one is long enough to be drafted, but a helper returns half of those, since a draft
/// cannot declare alias scopes.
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
fn ptx_is_the_same() -> Result<()> {
    let text = module(|_| "")?;
    let to_ptx = |input: &[u8], threads| {
        llspv::compile(input, &Options::new().triple("nvptx64").threads(threads))
            .map(|it| it.to_bytes())
    };
    let expected = to_ptx(text.as_bytes(), 1)?;
    assert!(to_ptx(text.as_bytes(), 7)? == expected && to_ptx(&assemble(&text)?, 7)? == expected);
    Ok(())
}

/// The module is large enough for a helper to warm the heap while it is lifted.
#[test]
fn the_way_back_is_the_same() -> Result<()> {
    let spirv = compile(module(|_| "")?.as_bytes(), 1)?.to_bytes();
    assert!(spirv.len() > 1 << 20);
    let back =
        |threads| llspv::reverse(&spirv, &Options::new().threads(threads), LlvmForm::Bitcode);
    let expected = back(1)?.into_bytes();
    for threads in [2, 7] {
        assert!(back(threads)?.into_bytes() == expected, "{threads} threads");
    }
    let text = String::from_utf8(tools::convert("llvm-dis", tools::LLVM, &[], &expected)?)?;
    assert_eq!(text.matches("\ndefine ").count(), FUNCTIONS);
    Ok(())
}

#[test]
fn the_first_error_is_the_same() -> Result<()> {
    let for_the_reader = "callbr void asm \"\", \"\"() to label %rest []\nrest:";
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

/// A draft recognises its ids by their highest byte, which a literal may have too. And the hints in
/// a draft must not depend on a version that an earlier function has raised.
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
    let named = Options::new().max_version(SpirvVersion::V1_4);
    for (options, hints) in [(Options::new(), 0), (named, FUNCTIONS / 2)] {
        let [alone, helped] =
            [1, 7].map(|threads| llspv::compile(&bitcode, &options.clone().threads(threads)));
        let (alone, helped) = (alone?, helped?);
        assert_eq!(alone.to_assembly().matches("NoSignedWrap").count(), hints);
        assert!(alone.words() == helped.words());
    }
    let text = module(|_| like_an_id)?;
    assert!(compile(text.as_bytes(), 1)?.words() == compile(text.as_bytes(), 3)?.words());
    Ok(())
}

/// What [`NEEDS`] refers to.
const SYMBOLS: &str = r#"
    target triple = "spir64"
    %node = type { ptr addrspace(1), i32 }
    %twin = type { ptr addrspace(1), i32 }
    @counter = addrspace(1) global i32 0
    @table = internal addrspace(1) global [2 x ptr addrspace(1)]
      [ptr addrspace(1) @counter, ptr addrspace(1) null]
    @shared = internal addrspace(3) global [4 x i32] undef
    @format = internal addrspace(2) constant [4 x i8] c"%d\0A\00"
    define internal spir_func void @callback(i32 %x) { ret void }
    declare spir_func void @imported(i32)
    declare spir_func i64 @_Z13get_global_idj(i32)
    declare spir_func i64 @_Z12get_local_idj(i32)
    declare spir_func void @_Z7barrierj(i32)
    declare spir_func i32 @_Z20sub_group_reduce_addi(i32)
    declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
    declare spir_func i32 @printf(ptr addrspace(2), ...)
    declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
    declare spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_f(
      target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)
    !0 = !{i32 1}
    !1 = !{!{i32 44, i32 4}}
    !2 = !{!{i32 19}}
    !3 = !{!{i32 6442, i32 0, i32 1, i32 0}}
    !4 = distinct !{!4, !{!"llvm.loop.unroll.count", i32 4}}"#;

/// Pieces of code that each need something else from their module. `#` stands for a number that
/// only one function has, so that each declares something of its own.
const NEEDS: &[&str] = &[
    // Types, and the capabilities that come with them.
    "%a = alloca [# x i16]\nstore i16 #, ptr %a",
    "%a = load half, ptr addrspace(1) %p\n%b = fpext half %a to double
     store double %b, ptr addrspace(1) %p",
    "%a = load <8 x i8>, ptr addrspace(1) %p\nstore <8 x i8> %a, ptr addrspace(1) %p",
    "%a = load bfloat, ptr addrspace(1) %p\n%b = bitcast bfloat %a to i16
     store i16 %b, ptr addrspace(1) %p",
    "%a = getelementptr %node, ptr addrspace(1) %p, i64 #\n%b = load %twin, ptr addrspace(1) %a",
    "%a = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)\nstore i32 #, ptr addrspace(4) %a",
    // Constants, and the global variables that an entry point must list.
    "store { i32, float } { i32 #, float undef }, ptr addrspace(1) %p",
    "%a = freeze <2 x i32> <i32 #, i32 undef>\nstore <2 x i32> %a, ptr addrspace(1) %p",
    "store i32 #, ptr addrspace(3) @shared\n%a = load ptr addrspace(1), ptr addrspace(1) @table",
    "store { ptr addrspace(1), i32 } { ptr addrspace(1) @counter, i32 # }, ptr addrspace(1) %p",
    "%a = extractvalue { i64 } insertvalue ({ i64 } undef,
       i64 ptrtoint (ptr addrspace(1) @counter to i64), 0), 0",
    "%a = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 #, i32 1)",
    // Builtins and intrinsics.
    "%a = call spir_func i64 @_Z13get_global_idj(i32 0)",
    "%a = call spir_func i64 @_Z12get_local_idj(i32 %x)\ncall spir_func void @_Z7barrierj(i32 1)",
    "%a = call spir_func i32 @_Z20sub_group_reduce_addi(i32 %x)",
    "%a = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 #)",
    r#"%a = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
       %b = call spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_f(
         target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %a,
         <2 x float> zeroinitializer)"#,
    "%a = call float @llvm.sqrt.f32(float %y)\n%b = frem float %a, #.0",
    "call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) %p, ptr addrspace(3) @shared,
       i64 8, i1 false)",
    "%a = atomicrmw add ptr addrspace(1) %p, i64 # seq_cst\nfence acquire",
    "%a = atomicrmw fadd ptr addrspace(1) %p, float %y monotonic",
    // Hints, which depend on the version and the extensions, and execution modes.
    "%a = add nsw i32 %x, #\n%b = icmp sgt i32 %a, 0\ncall void @llvm.assume(i1 %b)",
    "%a = fmul float %y, %y\n%b = fadd float %a, #.0",
    "%a = fmul reassoc nnan float %y, #.0",
    "%a = load volatile i32, ptr addrspace(1) %p, !nontemporal !0",
    "%a = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !3",
    "br label %loop\nloop:\n%i = phi i32 [ 0, %0 ], [ %j, %loop ]\n%j = add nsw i32 %i, 1
     %more = icmp sle i32 %j, %x\nbr i1 %more, label %loop, label %rest, !llvm.loop !4\nrest:",
    // A decoration that the input states.
    "%a = getelementptr i32, ptr addrspace(1) %p, i32 #, !spirv.Decorations !1",
    // Functions that are written only because this one calls them.
    "call spir_func void @imported(i32 #)\ncall spir_func void @callback(i32 #)",
];

/// The needs that only an extension can meet.
const EXTENDED_NEEDS: &[&str] = &[
    "store ptr @callback, ptr addrspace(1) %p",
    "%a = load ptr, ptr addrspace(1) %p\ncall spir_func void %a(i32 #)",
    "%a = alloca i32, i32 %x\nstore i32 #, ptr %a",
];

/// Returns a module for four threads, whose functions take turns at `needs`.
///
/// A third of the functions are kernels, and each of those calls an internal function, which is
/// therefore written out of the input's order. Some internal functions have no caller at all.
fn varied_module(needs: &[&str]) -> Result<String> {
    const IMAGE: &str = r#"target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image"#;
    const WARNS: &str = "%a = add i32 %x, #, !spirv.Decorations !2";
    let params = format!("ptr addrspace(1) %p, i32 %x, float %y, {IMAGE}");
    let filler = "store i32 %x, ptr addrspace(1) %p, align 4\n".repeat(40);
    let mut text = SYMBOLS.to_owned();
    for n in 0..1500 {
        let code = if n == 1490 { WARNS } else { needs[n / 3 % needs.len()] };
        let code = code.replace('#', &(n + 1).to_string());
        let (kind, call) = match n % 3 {
            0 => ("spir_kernel", format!("call spir_func void @f{}({params})", n + 1)),
            1 => ("internal spir_func", String::new()),
            _ if n % 7 == 0 => ("internal spir_func", String::new()),
            _ => ("spir_func", String::new()),
        };
        write!(
            text,
            "\ndefine {kind} void @f{n}({params}) {{\n{code}\n{call}\n{filler}ret void }}"
        )?;
    }
    ensure!(text.len() > 4 << 19, "too small for four threads");
    Ok(text)
}

#[test]
fn whatever_functions_need_the_module_is_the_same() -> Result<()> {
    let cases = [
        (NEEDS.to_vec(), Options::new()),
        (NEEDS.to_vec(), Options::new().max_version(SpirvVersion::V1_6).strip(true)),
        ([NEEDS, EXTENDED_NEEDS].concat(), Options::new().all_extensions(true)),
    ];
    for (needs, options) in cases {
        let text = varied_module(&needs)?;
        let compile = |threads| llspv::compile(text.as_bytes(), &options.clone().threads(threads));
        let warnings = |output: &llspv::Output| format!("{:?}", output.warnings());
        let alone = compile(1)?;
        assert!(warnings(&alone).contains("Restrict is left out"));
        for threads in [2, 4] {
            let helped = compile(threads)?;
            assert!(helped.words() == alone.words(), "{threads} threads, {options:?}");
            assert_eq!(warnings(&helped), warnings(&alone));
        }
    }
    Ok(())
}
