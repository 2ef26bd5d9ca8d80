//! Installs the libraries, builds C programs against them through pkg-config, and runs those under
//! Valgrind.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};

/// Builds a C program against the libraries under `prefix`, and returns its path.
fn build(prefix: &Path, source: &str, is_static: bool) -> Result<PathBuf> {
    let flags = tools::system("pkg-config")?
        .env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"))
        .args(["--cflags", "--libs", "llspv"])
        .args(is_static.then_some("--static"))
        .read()?;
    let flags = if is_static { flags.replace("-lllspv", "-l:libllspv.a") } else { flags };
    let program = prefix.join("program");
    tools::system("cc")?
        .args(["-std=c99", "-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror", "-pthread"])
        .args([source, "-o"])
        .arg(&program)
        .args(flags.split_whitespace())
        .read()?;
    Ok(program)
}

/// Returns a command that runs `program` under Valgrind. It fails if any memory is still allocated
/// at exit, even memory that is reachable.
fn leak_checked(program: &Path) -> Result<Command> {
    let mut valgrind = tools::system("valgrind")?;
    valgrind.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]);
    valgrind.args(["--show-leak-kinds=all", "--errors-for-leak-kinds=all"]).arg(program);
    Ok(valgrind)
}

#[test]
fn c_programs_compile_without_leaking_or_printing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let prefix = folder.path();
    Command::new(env!("CARGO")).args(["xtask", "install-c", "--debug"]).arg(prefix).read()?;

    let example = build(prefix, "examples/compile.c", false)?;
    let run = leak_checked(&example)?
        .env("LD_LIBRARY_PATH", prefix.join("lib"))
        .stdin(File::open("../../examples/saxpy.ll")?)
        .output()?;
    assert_eq!((run.status.code(), &*String::from_utf8_lossy(&run.stderr)), (Some(0), ""));
    let module = prefix.join("saxpy.spv");
    fs::write(&module, run.stdout)?;
    spirv::validate(&module, &["--target-env".into(), "spv1.2".into()])?;

    let example = build(prefix, "examples/reverse.c", false)?;
    let run = leak_checked(&example)?
        .env("LD_LIBRARY_PATH", prefix.join("lib"))
        .stdin(File::open(module)?)
        .output()?;
    assert_eq!((run.status.code(), &*String::from_utf8_lossy(&run.stderr)), (Some(0), ""));
    let text = tools::convert("opt", 19, &["-passes=verify", "-S"], &run.stdout)?;
    assert!(String::from_utf8(text)?.contains("spir_kernel void @saxpy("));

    let interface = build(prefix, "tests/interface.c", true)?;
    let run = leak_checked(&interface)?.arg(env!("CARGO_PKG_VERSION")).capture()?;
    let printed = String::from_utf8([run.stdout, run.stderr].concat())?;
    assert_eq!((run.status.code(), &*printed), (Some(0), ""));

    let run = leak_checked(&build(prefix, "tests/inspection.c", true)?)?.capture()?;
    assert_eq!((run.status.code(), &*String::from_utf8_lossy(&run.stderr)), (Some(0), ""));
    Ok(())
}

#[test]
fn the_header_declares_each_function_that_the_library_exports() -> Result<()> {
    let names = |text: &str, before: &str| {
        let starts = text.split(before).skip(1).filter_map(|rest| rest.split_once('('));
        let is_name = |name: &&str| name.bytes().all(|it| it == b'_' || it.is_ascii_alphanumeric());
        BTreeSet::from_iter(starts.map(|it| it.0).filter(is_name).map(str::to_owned))
    };
    let mut exported = BTreeSet::new();
    for file in fs::read_dir("src")? {
        exported.extend(names(&fs::read_to_string(file?.path())?, "extern \"C\" fn llspv_"));
    }
    assert!(exported.contains("compile"));
    assert_eq!(names(&fs::read_to_string("include/llspv.h")?, "llspv_"), exported);
    Ok(())
}
