//! Where the result goes, and what happens when it cannot.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

use crate::{Folder, Printed, assert_has};

#[test]
fn a_failure_leaves_the_earlier_file() {
    let folder = Folder::new();
    folder.write("bad.ll", "nonsense");
    folder.write("out", "earlier");
    folder.messages("bad.ll -o out", 1);
    // The write itself fails, as on a full disk.
    let mut limited = folder.shell(r#"trap '' XFSZ; ulimit -f 1; "$LLSPV" -S k.ll -o out"#);
    assert_has(&Printed::of(&mut limited, 1).stderr, &["cannot write out: File too large"]);
    assert_eq!(folder.read("out"), b"earlier");
    assert_eq!(folder.names(), ["bad.ll", "k.ll", "out"]);
}

#[test]
fn a_failed_write_names_the_path() {
    let folder = Folder::new();
    for path in ["missing/k.spv", ".", "k.ll/k.spv", "/dev/full"] {
        let message = folder.messages(&format!("k.ll -o {path}"), 1);
        assert_has(&message, &[&format!("cannot write {path}: ")]);
        assert_eq!(message.lines().count(), 1, "{message}");
    }
    let full = File::create("/dev/full").unwrap();
    assert_has(&Printed::of(folder.llspv("k.ll -o -").stdout(full), 1).stderr, &["<stdout>"]);
    assert_has(&folder.messages("k.ll --out-dir k.ll/out", 1), &["cannot create k.ll/out"]);
}

#[test]
fn links_are_written_through() {
    let folder = Folder::new();
    folder.write("existing", "earlier");
    for target in ["existing", "absent"] {
        let link = format!("to-{target}");
        symlink(target, folder.path(&link)).unwrap();
        folder.bytes(&format!("k.ll -o {link}"));
        assert!(folder.path(link).is_symlink());
        assert_eq!(folder.read(target), folder.expected());
    }
}

#[test]
fn devices_and_descriptors_are_not_replaced() {
    let folder = Folder::new();
    folder.bytes("k.ll -o /dev/null");
    assert!(fs::metadata("/dev/null").unwrap().file_type().is_char_device());
    assert_eq!(folder.bytes("k.ll -o /dev/stdout"), folder.expected());

    let redirected = File::create(folder.path("out")).unwrap();
    let (mut opened_before, mut module) = (File::open(folder.path("out")).unwrap(), Vec::new());
    Printed::of(folder.llspv("k.ll -o /dev/stdout").stdout(redirected), 0);
    opened_before.read_to_end(&mut module).unwrap();
    assert_eq!(module, folder.expected());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (_, writer) = io::pipe().unwrap();
    assert_eq!(Printed::of(Folder::new().llspv("-S k.ll -o -").stdout(writer), 1).stderr, "");
}

#[test]
fn a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode() {
    let folder = Folder::new();
    folder.write("old", "");
    fs::set_permissions(folder.path("old"), Permissions::from_mode(0o604)).unwrap();
    Printed::of(&mut folder.shell(r#"umask 027; "$LLSPV" k.ll -o old; "$LLSPV" k.ll -o new"#), 0);
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("old"), mode("new")], [0o604, 0o640]);
}

#[test]
fn paths_need_not_be_utf_8() {
    let folder = Folder::new();
    let [input, output] = [&b"\xe9.ll"[..], b"\xe9.out"].map(OsStr::from_bytes);
    fs::copy(folder.path("k.ll"), folder.path(input)).unwrap();
    Printed::of(folder.llspv("-o").args([output, input]), 0);
    assert_eq!(fs::read(folder.path(output)).unwrap(), folder.expected());
}

#[test]
fn a_terminal_gets_no_binary() {
    assert_has(&Folder::new().on_terminal(r#""$LLSPV" k.ll -o -"#, 1), &["not for a terminal"]);
}
