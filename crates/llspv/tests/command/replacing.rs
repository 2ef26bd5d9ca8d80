//! The command lines of `llvm-spirv` and `llc`.

use std::env;
use std::os::unix::fs::symlink;

use llspv_testkit::{spirv, tools};

use crate::{Folder, Printed, assert_has, compiler, kernel};

const WRAPPING: &str =
    "%x = load i32, ptr addrspace(1) %p\n%y = add nsw i32 %x, 1\nstore i32 %y, ptr addrspace(1) %p";

#[test]
fn clang_19_compiles_through_a_link() {
    for link in ["llvm-spirv", "llvm-spirv-19"] {
        let folder = Folder::new();
        folder.write("k.cl", "kernel void k(global int *p) { p[get_global_id(0)] = 1; }");
        symlink(compiler(), folder.path(link)).unwrap();
        // Debian's clang 19 asks for the name without a number.
        let _ = symlink(link, folder.path("llvm-spirv"));
        let path = format!("{}:{}", folder.0.path().display(), env::var("PATH").unwrap());
        for step in ["-c", "-S"] {
            let mut clang = tools::llvm("clang", 19).unwrap();
            clang.current_dir(&folder.0).env("PATH", &path).args([
                "--target=spirv64",
                step,
                "k.cl",
            ]);
            assert_eq!(Printed::of(&mut clang, 0).stderr, "");
        }
        folder.validate("k.o");
        spirv::check_assembles_to(&folder.path("k.s"), &folder.path("k.o")).unwrap();
        // The header names the module's generator, which shows that no other translator ran.
        assert_has(&String::from_utf8(folder.read("k.s")).unwrap(), &["; Generator: 0\n"]);
    }
}

#[test]
fn links_read_standard_input_and_llc_writes_assembly() {
    let folder = Folder::new();
    for (link, same_as) in [("llvm-spirv-19", "k.ll -o -"), ("llc-22", "k.ll -S -o -")] {
        symlink(compiler(), folder.path(link)).unwrap();
        let printed = Printed::of(&mut folder.shell(&format!("./{link} < k.ll")), 0);
        assert_eq!(printed.stdout, folder.bytes(same_as));
    }
}

#[test]
fn flags_can_be_spelled_in_every_way_that_llvm_takes() {
    let folder = Folder::new();
    let expected = folder.bytes("k.ll -S --spirv-max-version=1.4 -o -");
    for arguments in [
        "-spirv-tools-dis -spirv-max-version=1.4 k.ll -o=out",
        "k.ll --spirv-tools-dis=true -spirv-max-version 1.4 --o out",
        "--o=out --spirv-max-version=1.1 k.ll --spirv-max-version=1.4 -filetype asm",
        "-O2 -filetype=obj --filetype=asm -spirv-ext -all --spirv-max-version 1.4 k.ll -oout",
    ] {
        folder.write("out", "");
        folder.bytes(arguments);
        assert_eq!(folder.read("out"), expected, "{arguments}");
    }
    assert_eq!(folder.text("-version"), format!("llspv {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_output_may_be_the_input() {
    let folder = Folder::new();
    let expected = folder.expected();
    folder.bytes("k.ll -o k.ll");
    assert_eq!(folder.read("k.ll"), expected);
}

#[test]
fn the_last_word_on_an_extension_counts() {
    let folder = Folder::new();
    folder.write("wrap.ll", kernel(WRAPPING));
    for (flags, allowed) in [
        ("--spirv-ext=+all", true),
        ("-spirv-ext=all", true),
        ("-spirv-ext=khr", true),
        ("--spirv-ext=-all,+SPV_INTEL_token_type,+WRAP,", true),
        ("--spirv-ext=+WRAP --spirv-ext=+SPV_INTEL_fpga_reg", true),
        ("--spirv-ext=+all --spirv-ext=-WRAP", false),
        ("--spirv-ext=+WRAP,-all", false),
        ("--spirv-ext=", false),
    ] {
        let flags = flags.replace("WRAP", "SPV_KHR_no_integer_wrap_decoration");
        let text = folder.text(&format!("wrap.ll -S -o - {flags}"));
        assert_eq!(text.contains("NoSignedWrap"), allowed, "{flags}");
    }
}

#[test]
fn an_unknown_extension_gets_a_warning_with_the_nearest_name() {
    let folder = Folder::new();
    let warning = folder.messages("k.ll --spirv-ext=+SPV_KHR_linkonce_ord", 0);
    assert_has(&warning, &["warning: `SPV_KHR_linkonce_ord`", "`SPV_KHR_linkonce_odr`"]);
    assert_eq!(folder.read("k.spv"), folder.expected());
}

#[test]
fn a_bad_value_is_bad_usage() {
    let folder = Folder::new();
    for flag in [
        "-filetype=elf",
        "-O=4",
        "--spirv-fp-contract=maybe",
        "--avoid-spirv-capabilities=Nothing",
        "--spirv-debug-info-version=7",
        "--spirv-lower-const-expr=perhaps",
        "-mtriple",
    ] {
        assert_has(&folder.messages(&format!("k.ll {flag}"), 2), &[flag]);
    }
}

/// Returns each flag in the first column of the tables under a heading of `docs/replacing.md`.
fn documented(heading: &str) -> Vec<String> {
    let page = std::fs::read_to_string("../../docs/replacing.md").unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let cells = section.lines().filter_map(|line| line.split('|').nth(1));
    let flags: Vec<_> =
        cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect();
    assert!(!flags.is_empty());
    flags
}

#[test]
fn the_documented_flags_do_what_the_page_says() {
    let folder = Folder::new();
    let expected = folder.expected();
    for flag in documented("Accepted, with no effect") {
        assert_eq!(folder.bytes(&format!("k.ll -o - {flag}")), expected, "{flag}");
    }
    for flag in documented("Refused") {
        assert_has(&folder.messages(&format!("k.ll {flag}"), 2), &[&flag, "not supported"]);
    }
}
