//! `--print-after`, and the line for each pass in `--timings`.

use crate::{Folder, assert_has, kernel};

const SWAP: &str = "%x = load i32, ptr addrspace(1) %p
  %y = call i32 @llvm.bswap.i32(i32 %x)
  store i32 %y, ptr addrspace(1) %p";

const SHADER: &str = r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" { ret void }"#;

/// Returns the name of each pass that a listing in `messages` is headed with.
fn listed_passes(messages: &str) -> Vec<&str> {
    let headings = messages.lines().filter_map(|line| line.strip_prefix("; *** "));
    headings.filter_map(|heading| heading.split(' ').nth(2)).collect()
}

#[test]
fn the_ir_is_printed_after_the_named_passes_and_the_result_is_the_same() {
    let folder = Folder::new();
    folder.write("k.ll", kernel(SWAP));
    let messages = folder.messages("k.ll --print-after=expand-operations,survey", 0);
    assert_eq!(listed_passes(&messages), ["survey", "expand-operations"]);
    let (before, after) = messages.split_once("; *** k.ll after expand-operations ***").unwrap();
    assert!(before.contains("%y = call i32 @llvm.bswap") && after.contains("%y = or i32"));
    assert_eq!(folder.read("k.spv"), folder.expected());
}

#[test]
fn each_pass_of_each_target_is_printed_and_timed() {
    let folder = Folder::new();
    folder.write("s.ll", SHADER);
    for (input, own_pass) in [("k.ll", "split-tables"), ("s.ll", "structurize")] {
        let listings = folder.messages(&format!("{input} --print-after all"), 0);
        let timings = folder.messages(&format!("{input} --timings"), 0);
        let timed = Vec::from_iter(timings.lines().filter_map(|it| it.split_whitespace().next()));
        let printed = listed_passes(&listings);
        assert!(printed.contains(&own_pass), "{printed:?}");
        assert_eq!(timed[3..][..printed.len()], printed, "{timings}");
    }
}

#[test]
fn the_passes_before_one_that_fails_are_printed() {
    let folder = Folder::new();
    folder.write("k.ll", kernel("atomicrmw add ptr addrspace(1) %p, i128 1 seq_cst"));
    let messages = folder.messages("k.ll --print-after=survey,split-tables", 1);
    assert_eq!(listed_passes(&messages), ["survey"]);
    assert_has(&messages, &["error: SPIR-V has no atomic operation on `i128`"]);
    assert!(!messages.contains("warning"), "{messages}");
}

#[test]
fn a_pass_of_another_target_gets_a_warning_and_an_unknown_one_the_list() {
    let folder = Folder::new();
    assert_has(&folder.messages("k.ll --print-after=inline", 0), &["warning", "no pass `inline`"]);
    assert_has(&folder.messages("k.ll --print-after=gvn", 2), &["'gvn'", "mem2reg, "]);
}
