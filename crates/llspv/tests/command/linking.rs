//! `--library` and `--link`. The rules of linking have their own tests, in `llspv-llvm`.

use std::fs::File;

use crate::{Folder, Printed, assert_has, kernel};

/// A folder in which `main.ll` calls `@f`.
fn with_caller() -> Folder {
    let folder = Folder::new();
    folder.write("main.ll", kernel("call spir_func void @f()") + "declare spir_func void @f()\n");
    folder
}

/// IR for `@f` with this body, which is line 2 of the text and line 7 of `f.c`.
fn callee(body: &str) -> String {
    format!(
        "define spir_func void @f() !dbg !2 {{\n  {body}, !dbg !3\n  ret void\n}}
        define spir_func void @other() {{ ret void }}
        !llvm.dbg.cu = !{{!0}}
        !llvm.module.flags = !{{!4}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
        !1 = !DIFile(filename: \"f.c\", directory: \"\")
        !2 = distinct !DISubprogram(name: \"f\", file: !1, unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocation(line: 7, column: 3, scope: !2)
        !4 = !{{i32 2, !\"Debug Info Version\", i32 3}}"
    )
}

#[test]
fn a_library_exports_nothing_and_a_linked_input_everything() {
    let folder = with_caller();
    folder.write("f.ll", callee("fence seq_cst"));
    folder.assemble("f.ll");
    let with_library = folder.text("main.ll --library f.ll -S -o -");
    assert_has(&with_library, &["OpMemoryBarrier"]);
    assert!(!with_library.contains("Linkage") && !with_library.contains("other"), "{with_library}");
    assert_eq!(folder.text("main.ll --library=f.bc -S -o -"), with_library);

    folder.bytes("--link -S main.ll f.bc k.ll");
    let joined = String::from_utf8(folder.read("main.spvasm")).unwrap();
    assert_has(&joined, &["\"f\" Export", "\"other\" Export", "Kernel %k ", "Kernel %saxpy "]);
    let piped = File::open(folder.path("f.ll")).unwrap();
    let printed = Printed::of(folder.llspv("--link main.ll - k.ll -S -o -").stdin(piped), 0);
    assert_eq!(printed.stdout, joined.as_bytes());
}

#[test]
fn every_input_of_a_batch_gets_the_libraries() {
    let folder = with_caller();
    folder.write("f.ll", callee("fence seq_cst"));
    folder.bytes("main.ll k.ll --library f.ll");
    assert_eq!(folder.read("main.spv"), folder.bytes("main.ll --library f.ll -o -"));
    assert_eq!(folder.read("k.spv"), folder.expected());
}

#[test]
fn a_fault_that_a_pass_finds_names_the_file_that_the_code_came_from() {
    let folder = with_caller();
    folder.write(
        "f.ll",
        callee("call void @llvm.no.such.thing()") + "declare void @llvm.no.such.thing()",
    );
    folder.assemble("f.ll");
    for flags in ["--library", "--link"] {
        let from_text = folder.messages(&format!("main.ll {flags} f.ll"), 1);
        assert_has(&from_text, &["--> f.ll:2:3", "2 |   call void @llvm.no.such", "from f.c:7:3"]);
        let from_bitcode = folder.messages(&format!("main.ll {flags} f.bc"), 1);
        assert_has(&from_bitcode, &["error: f.bc: ", "in @f: call void @llvm.no", "from f.c:7:3"]);
    }
}

#[test]
fn a_fault_in_reading_or_linking_names_its_file() {
    let folder = with_caller();
    folder.write("syntax.ll", callee("nonsense"));
    folder.write("invalid.ll", callee("add float 1.0, 2.0"));
    folder.write("empty.ll", "");
    folder.write("object.o", "\x7fELF");
    folder.write("amd.ll", "target triple = \"amdgcn\"\n".to_owned() + &callee("fence seq_cst"));
    folder.write("again.ll", kernel(""));
    for (flags, code, parts) in [
        ("--library syntax.ll", 1, ["--> syntax.ll:2:3", "expected an instruction"]),
        ("--library invalid.ll", 1, ["--> invalid.ll:2:3", "from f.c:7:3"]),
        ("--library empty.ll", 1, ["error: empty.ll: ", "is empty"]),
        ("--library object.o", 1, ["error: object.o: ", "object file"]),
        ("--library absent.bc", 1, ["cannot read absent.bc", "No such file"]),
        ("--library amd.ll", 0, ["warning: amd.ll: ", "main.ll is for `spir64`"]),
        ("--link again.ll", 1, ["--> again.ll:2:1", "defined twice: here and in main.ll"]),
    ] {
        assert_has(&folder.messages(&format!("main.ll {flags}"), code), &parts);
    }
    folder.bytes("main.ll --library amd.ll -mtriple=spirv64");
}

#[test]
fn bitcode_files_that_were_joined_as_bytes_are_refused() {
    let folder = Folder::new();
    folder.assemble("k.ll");
    let bitcode = folder.read("k.bc");
    for (tail, message) in [
        (&bitcode[..], "more than one module"),
        (&bitcode[4..], "more than one module"),
        (&folder.read("k.ll")[..], "not bitcode follow its end"),
    ] {
        folder.write("both.bc", [&bitcode, tail].concat());
        assert_has(&folder.messages("both.bc", 1), &[message]);
    }
    folder.write("padded.bc", [&bitcode[..], &[0; 100]].concat());
    assert_eq!(folder.bytes("padded.bc -o -"), folder.expected());
}
