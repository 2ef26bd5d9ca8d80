//! Any number of threads gives the same module, or the same first fault.
//!
//! Which thread reads which function is a race, so the modules here are long enough for helpers to
//! start before the caller is done.

#[expect(dead_code, reason = "these tests read no files")]
mod common;

use llspv_ir::{FaultKind, Result, print, verify};
use llspv_testkit::tools::{LLVM, convert};

use common::{after_long_function, options};

/// Returns the printed module or the fault, after checking that threads do not change it.
#[track_caller]
fn same_on_any_threads(input: &[u8]) -> Result<String> {
    let outcome = |threads| {
        let module = llspv_llvm::read_with(input, options(threads))?;
        verify(&module).map(|()| print::module(&module))
    };
    let expected = outcome(1);
    for threads in [2, 3, 8, 99] {
        let found = outcome(threads);
        let [expected_fault, fault] = [&expected, &found].map(|it| it.as_ref().err());
        assert_eq!(format!("{fault:?}"), format!("{expected_fault:?}"), "on {threads} threads");
        assert!(found.as_ref().ok() == expected.as_ref().ok(), "{threads} threads differ");
    }
    expected
}

/// Returns a module of 600 functions, as text and as bitcode. Each function brings a type, a name,
/// constants, attributes and metadata of its own, and shares a node with the others. Those whose
/// numbers are in `faulty` end with an instruction that the readers refuse.
fn large_module(faulty: &[usize]) -> [Vec<u8>; 2] {
    let function = |n| {
        let end = if faulty.contains(&n) {
            "callbr void asm \"\", \"\"() to label %last [] last: ret void"
        } else {
            "ret void"
        };
        format!(
            r#"define void @f{n}(ptr %p) {{
              %slot{n} = alloca [{n} x i8]
              store <2 x i32> <i32 {n}, i32 -1>, ptr %p, !noalias !{{!0}}
              call void @g(ptr byval([{n} x i8]) %slot{n}) "hlsl.n"="{n}", !spirv.Decorations !{{i32 {n}}}
              {end}
            }}
            "#
        )
    };
    let rest = "declare void @g(ptr)\n!0 = distinct !{!0, !1}\n!1 = distinct !{!1}\n";
    let text = after_long_function(&(String::from_iter((0..600).map(function)) + rest));
    let bitcode = convert("llvm-as", LLVM, &[], text.as_bytes()).unwrap();
    [text.into_bytes(), bitcode]
}

#[test]
fn a_large_module_is_the_same_on_any_number_of_threads() {
    for input in large_module(&[]) {
        same_on_any_threads(&input).unwrap();
    }
}

/// Without this, the other tests could pass with every function read by the caller. Helpers read
/// from the back, so their work shows in the order in which names are interned.
#[test]
fn helpers_take_part_in_reading_a_large_module() {
    for input in large_module(&[]) {
        let names = |threads| {
            let symbols = llspv_llvm::read_with(&input, options(threads)).unwrap().symbols;
            Vec::from_iter(symbols.keys().map(|symbol| symbols[symbol].to_vec()))
        };
        let alone = names(1);
        assert!((0..100).any(|_| names(4) != alone));
    }
}

#[test]
fn the_first_fault_is_reported_on_any_number_of_threads() {
    // The caller meets the first of one list. Helpers meet those of the other, last first.
    for faulty in [[3, 300, 599], [580, 590, 599]] {
        let [text, bitcode] = large_module(&faulty);
        let first = text.array_windows().position(|word| word == b"callbr");
        assert_eq!(same_on_any_threads(&text).unwrap_err().offset, first);
        let fault = same_on_any_threads(&bitcode).unwrap_err();
        assert!(fault.message.contains(&format!("function `f{}`", faulty[0])), "{fault}");
    }
}

#[test]
fn what_depends_on_the_order_of_reading_is_the_same_on_threads() {
    let functions = |bodies: [&str; 3], rest: &str| {
        let define =
            |n: usize| format!("define void @f{n}(ptr %p) {{\n{}\nret void\n}}\n", bodies[n]);
        after_long_function(&[&define(0), &define(1), rest, "\n", &define(2)].concat())
    };
    let load = |node| format!("load i8, ptr %p, !noalias {node}");
    let texts = [
        // `!3` equals `!1` only if the cycle is entered at `!2`.
        functions(["", &load("!2"), &load("!{!1, !3}")], "!1 = !{!2}\n!2 = !{!1}\n!3 = !{!2}"),
        functions(
            ["", &load("!{!1, !3}"), &load("!2")],
            "!1 = !{!2}\n!2 = !{!1}\n!3 = !{!2}\n@g = global i8 0, !spirv.Decorations !2",
        ),
        functions([&load("!{!0}"), &load("!1"), &load("!{!0}")], "!0 = distinct !{}\n!1 = !{!0}"),
        functions(
            [
                "",
                "call void @llvm.b(i8 0)\ncall void @llvm.a()",
                "call void @llvm.a()\ncall void @llvm.b()",
            ],
            "",
        ),
        functions(
            [
                "",
                "call void @llvm.c(metadata !\"text\", metadata i8 7)",
                "call void @llvm.c(metadata ptr %p, metadata !{})",
            ],
            "declare void @llvm.c(metadata, metadata)",
        ),
        functions(
            [
                "",
                "call void @g(ptr byval([3 x i8]) %p) \"hlsl.a\"=\"b\"",
                "call void @g(ptr sret([5 x i8]) align 2 %p) \"hlsl.c\"",
            ],
            "declare void @g(ptr)",
        ),
    ];
    for text in texts {
        same_on_any_threads(text.as_bytes()).unwrap();
    }
    for node in ["!9", "!{i8 x}", "!{!{!9}}"] {
        let text = functions(["", "", &load(node)], "");
        assert_eq!(same_on_any_threads(text.as_bytes()).unwrap_err().kind, FaultKind::Invalid);
    }
}

/// The location in `@f` is one link too far from its file, so that search gives up at the scope
/// `!2`. The location in `@g` must still find its file through the same scope.
#[test]
fn a_location_does_not_depend_on_those_before_it() {
    let text = r#"
        define void @f() { ret void, !dbg !DILocation(line: 1, scope: !1) }
        define void @g() { ret void, !dbg !1 }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = !DILocation(line: 2, column: 1, scope: !2)
        !2 = distinct !DISubprogram(file: !3)
        !3 = !DIFile(filename: "a.cl", directory: "")"#;
    for threads in [1, 2] {
        let module =
            llspv_llvm::read_with(after_long_function(text).as_bytes(), options(threads)).unwrap();
        let second = module.functions.values().last().unwrap();
        let location = second.notes.locations.values().next().unwrap();
        assert_eq!((&module.symbols[location.file], location.line), (&b"a.cl"[..], 2));
    }
}
