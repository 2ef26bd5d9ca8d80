//! Several inputs in one call.

use crate::{Folder, Printed, assert_has, kernel};

#[test]
fn each_input_gets_what_it_would_get_alone() {
    let folder = Folder::new();
    let names: Vec<_> = (0..20).map(|number| format!("{number}.ll")).collect();
    for (number, name) in names.iter().enumerate() {
        folder.write(name, kernel(&format!("store i32 {number}, ptr addrspace(1) %p")));
    }
    folder.bytes(&format!("--out-dir new/out {}", names.join(" ")));
    for (number, name) in names.iter().enumerate() {
        assert_eq!(
            folder.read(&format!("new/out/{number}.spv")),
            folder.bytes(&format!("{name} -o -"))
        );
    }
}

#[test]
fn every_failure_is_reported_in_order_and_the_rest_is_written() {
    let folder = Folder::new();
    folder.write("empty.ll", "");
    assert_eq!(
        folder.messages("empty.ll k.ll missing.ll", 1),
        "error: empty.ll: the input is empty\n\
         error: cannot read missing.ll: No such file or directory (os error 2)\n\
         error: 2 of 3 inputs failed\n"
    );
    assert_eq!(folder.read("k.spv"), folder.expected());
    assert_eq!(folder.names(), ["empty.ll", "k.ll", "k.spv"]);
}

#[test]
fn reports_are_printed_in_order() {
    let folder = Folder::new();
    folder.write("a.ll", kernel(""));
    let [k, a] = ["k.ll", "a.ll"].map(|name| folder.text(&format!("--emit=report {name}")));
    assert_eq!(
        folder.text("--emit=report k.ll a.ll"),
        format!("==> k.ll <==\n{k}\n==> a.ll <==\n{a}\n")
    );
}

#[test]
fn only_a_terminal_gets_a_progress_bar() {
    let folder = Folder::new();
    // The second input arrives late.
    let slow = r#"rm -f slow; mkfifo slow; (sleep 2; cat k.ll) > slow & "$LLSPV" k.ll slow"#;
    let screen = folder.on_terminal(slow, 0);
    assert_has(&screen, &["=   ", "] 1/2\r"]);
    assert!(screen.ends_with("   \r"), "the bar is not cleared: {screen:?}");
    assert_eq!(Printed::of(&mut folder.shell(slow), 0).stderr, "");
}

#[test]
fn each_input_has_its_timings() {
    let folder = Folder::new();
    folder.write("a.ll", kernel(""));
    let messages = folder.messages("--timings --threads 1 k.ll a.ll", 0);
    assert_has(&messages, &["k.ll:\n  read ", " ms\n  total ", " ms\na.ll:\n  read "]);
    assert_eq!(folder.read("k.spv"), folder.expected());
}

#[test]
fn the_main_thread_compiles_if_no_other_can_be_started() {
    let folder = Folder::new();
    folder.write("a.ll", folder.read("k.ll"));
    // No address space has room for such a stack.
    let mut command = folder.llspv("k.ll a.ll");
    assert_eq!(Printed::of(command.env("RUST_MIN_STACK", (1u64 << 60).to_string()), 0).stderr, "");
    assert_eq!(
        [folder.read("k.spv"), folder.read("a.spv")],
        [folder.expected(), folder.expected()]
    );
}
