//! llspv's own flags.

use std::fs::File;

use llspv_testkit::spirv;

use crate::{Folder, Printed, assert_has, kernel};

#[test]
fn the_output_is_named_after_the_input() {
    let folder = Folder::new();
    assert_eq!(folder.text("k.ll") + &folder.text("-S k.ll"), "");
    assert_eq!(folder.names(), ["k.ll", "k.spv", "k.spvasm"]);
    folder.validate("k.spv");
    spirv::check_assembles_to(&folder.path("k.spvasm"), &folder.path("k.spv")).unwrap();
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = Folder::new();
    for arguments in ["-", "- -o -", "-o -"] {
        let input = File::open(folder.path("k.ll")).unwrap();
        assert_eq!(Printed::of(folder.llspv(arguments).stdin(input), 0).stdout, folder.expected());
    }
}

#[test]
fn the_bytes_depend_on_neither_the_run_nor_the_form_of_the_input() {
    let folder = Folder::new();
    folder.assemble("k.ll");
    folder.write("-odd", folder.read("k.bc"));
    let odd = Printed::of(folder.llspv("-o - --").arg("-odd"), 0).stdout;
    for module in [folder.expected(), folder.bytes("k.bc -o -"), odd] {
        assert_eq!(module, folder.expected());
    }
}

#[test]
fn strip_leaves_out_names() {
    let folder = Folder::new();
    assert_has(&folder.text("k.ll -S -o -"), &["OpName"]);
    assert!(!folder.text("k.ll -S --strip -o -").contains("OpName"));
}

#[test]
fn help_fits_a_screen_and_has_only_our_flags() {
    let help = Folder::new().text("--help");
    assert!(help.lines().count() < 24 && help.lines().all(|line| line.len() <= 80), "{help}");
    assert_has(&help, &["--output", "--spirv-ext", "-mtriple=nvptx64"]);
    assert!(!help.contains("filetype") && !help.contains("spirv-tools-dis"), "{help}");
    llspv::Environment::all().for_each(|environment| assert_has(&help, &[environment.name()]));
    let flags = Folder::new().text("--completions fish");
    for flag in help.split([' ', '[', ']', ',', '.', '\n']).filter_map(|it| it.strip_prefix("--")) {
        assert_has(&flags, &[&format!("-l {flag} ")]);
    }
}

#[test]
fn an_option_of_the_library_is_a_flag_too() {
    let folder = Folder::new();
    folder.bytes("k.ll");
    for (ours, theirs) in [
        (
            "k.ll --triple nvptx64 --cpu sm_80 --features +ptx80",
            "k.ll -mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx80",
        ),
        (
            "k.ll --environment vulkan1.3 --max-version 1.6",
            "k.ll --target-env vulkan1.3 --spirv-max-version 1.6",
        ),
        (
            "k.ll --extensions -all,+all --contraction off",
            "k.ll --spirv-ext=+all --spirv-fp-contract=off",
        ),
        (
            "-r k.spv --builtin-convention SPV-IR-global",
            "-r k.spv --spirv-target-env=SPV-IR --spirv-builtin-format=global",
        ),
        (
            "k.ll --environment=vulkan1.2 --vulkan-host arguments=uniform,has-int64,float-mode=flush-denormals:32",
            "k.ll --target-env=vulkan1.2 -pod-ubo -int64 -denorm-flush-to-zero=32",
        ),
    ] {
        let [ours, theirs] = [ours, theirs].map(|line| folder.bytes(&format!("{line} -o -")));
        assert!(ours == theirs && ours != folder.expected());
    }
    assert_has(&folder.messages("k.ll --vulkan-host has-int64", 0), &["Vulkan host is ignored"]);
    assert_has(&folder.messages("k.ll --vulkan-host has-wings", 2), &["no such setting"]);
}

#[test]
fn bad_usage_exits_with_2_and_writes_nothing() {
    let folder = Folder::new();
    for (arguments, message) in [
        ("", "no input"),
        ("k.ll --stirp", "--strip"),
        ("k.ll -j4", "'-j'"),
        ("k.ll -o", "needs a value"),
        ("k.ll --emit=elf", "elf"),
        ("k.ll --threads=some", "some"),
        ("k.ll --timings --emit=llvm", "--emit=spirv"),
        ("k.ll --widest-scope=world", "device or all-devices"),
        ("k.ll --json", "--emit=report"),
        ("k.ll --target-env opencl9", "opencl1.2"),
        ("k.ll --spirv-max-version=1.7", "1.0 to 1.6"),
        ("k.ll --spirv-ext=SPV_KHR_fma", "+ or -"),
        ("k.ll k.ll -o out", "--out-dir"),
        ("k.ll - --out-dir out", "standard input"),
        ("k.ll sub/k.bc --out-dir out", "both be written to out/k.spv"),
        ("k.ll --emit=llvm --out-dir .", "would replace k.ll"),
    ] {
        assert_has(&folder.messages(arguments, 2), &[message]);
    }
    assert_eq!(folder.names(), ["k.ll"]);
}

#[test]
fn builtins_are_listed_at_a_terminal_without_an_input() {
    assert_has(&Folder::new().on_terminal(r#""$LLSPV" --builtins acos"#, 0), &["float"]);
}

#[test]
fn bash_completes_flags() {
    let folder = Folder::new();
    folder.write("completions", folder.bytes("--completions bash"));
    let line = "bash -c '. ./completions; COMP_WORDS=(llspv --tar); COMP_CWORD=1; \
                _llspv llspv --tar llspv; echo ${COMPREPLY[@]}'";
    assert_eq!(Printed::of(&mut folder.shell(line), 0).stdout, b"--target-env\n");
    assert_has(&folder.text("--completions zsh"), &["#compdef llspv", "--out-dir"]);
}

#[test]
fn the_manual_page_has_the_flags_and_the_exit_status() {
    let parts = [".TH llspv 1", r"\-\-out\-dir", "Print completions", "exit status"];
    assert_has(&Folder::new().text("--man"), &parts);
}

#[test]
fn arguments_may_come_from_files() {
    let folder = Folder::new();
    folder.write("a b#.ll", folder.read("k.ll"));
    folder.write("inner", "\u{feff}-o\r\n'it\\'s \"x\"'.spv\r\n");
    folder.write("outer", "\"a b\"#.ll \t @inner\n\n--spirv-max-version 1\\.0");
    folder.bytes("@outer");
    assert_eq!(folder.read("it's \"x\".spv"), folder.expected());

    folder.write("@input.ll", folder.read("k.ll"));
    assert_eq!(folder.bytes("@input.ll -o -"), folder.expected());
    folder.write("circle", "k.ll @circle @circle");
    assert_has(&folder.messages("@circle", 2), &["@circle includes itself"]);
    assert_has(&folder.messages("@absent", 1), &["cannot read @absent"]);
}

#[test]
fn text_may_end_in_the_terminator_of_a_string() {
    let folder = Folder::new();
    folder.write("terminated.ll", [folder.read("k.ll"), vec![0]].concat());
    assert_eq!(folder.bytes("terminated.ll -o -"), folder.expected());
    folder.write("two.ll", [folder.read("k.ll"), vec![0], folder.read("k.ll")].concat());
    assert_has(&folder.messages("two.ll", 1), &["found `\\x00`"]);
}

#[test]
fn a_line_means_the_same_whether_or_not_clap_parses_it() {
    let folder = Folder::new();
    folder.write("hint.ll", kernel("call void @llvm.assume(i1 true)"));
    let lines = [
        "--spirv-max-version=1.2 --spirv-max-version=1.4",
        "--spirv-ext=+all,-SPV_KHR_expect_assume",
        "--spirv-ext=-all --spirv-ext=+SPV_KHR_expect_assume,+SPV_NOT_known",
        "--spirv-max-version=9",
        "--spirv-ext=+all,,",
        "--spirv-ext=",
    ];
    for line in lines {
        // Any other flag sends the whole line to clap.
        let [plain, parsed] = ["", "--threads=0"]
            .map(|other| folder.llspv(&format!("hint.ll -o - {line} {other}")).output().unwrap());
        assert_eq!(plain, parsed, "{line}");
    }
}
