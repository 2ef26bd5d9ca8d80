//! Runs the command as people and builds do.

#![cfg(all(unix, feature = "cli"))]

mod files;
mod linking;
mod many;
mod messages;
mod passes;
mod ptx;
mod replacing;
mod report;
mod reverse;
mod spirv_input;
mod usage;
mod vulkan_kernels;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};
use tempfile::TempDir;

const SAXPY: &str = include_str!("../../examples/saxpy.ll");

/// IR for a kernel `k` with this body, whose first line is line 3.
fn kernel(body: &str) -> String {
    format!(
        "target triple = \"spir64\"\n\
         define spir_kernel void @k(ptr addrspace(1) %p) {{\n  {body}\n  ret void\n}}\n"
    )
}

fn compiler() -> PathBuf {
    tools::compiler(env!("CARGO_BIN_EXE_llspv"))
}

/// A working directory that starts with `k.ll` in it.
struct Folder(TempDir);

/// What a run printed.
#[derive(Debug)]
struct Printed {
    stdout: Vec<u8>,
    stderr: String,
}

impl Printed {
    #[track_caller]
    fn of(command: &mut Command, code: i32) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert_eq!(status.code(), Some(code), "{command:?}\n{stderr}");
        Self { stdout, stderr }
    }
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("k.ll", SAXPY);
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        let mut names: Vec<_> = fs::read_dir(&self.0).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    fn llspv(&self, arguments: &str) -> Command {
        let mut command = Command::new(compiler());
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// Returns the command for a line of `sh`, in which `$LLSPV` is the compiler.
    fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(&self.0).env("LLSPV", compiler()).args(["-c", line]);
        command
    }

    /// Runs a line of `sh` on a terminal, and returns what was written to the screen.
    #[track_caller]
    fn on_terminal(&self, line: &str, code: i32) -> String {
        let mut script = self.shell(r#"script --quiet --return --command "$LINE" /dev/null"#);
        String::from_utf8(Printed::of(script.env("LINE", line), code).stdout).unwrap()
    }

    /// Returns the standard output of a run that must succeed without a message.
    #[track_caller]
    fn bytes(&self, arguments: &str) -> Vec<u8> {
        let printed = Printed::of(&mut self.llspv(arguments), 0);
        assert_eq!(printed.stderr, "", "{arguments}");
        printed.stdout
    }

    #[track_caller]
    fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.bytes(arguments)).unwrap()
    }

    /// Returns the messages of a run that must exit with `code` and write nothing to standard
    /// output.
    #[track_caller]
    fn messages(&self, arguments: &str, code: i32) -> String {
        let printed = Printed::of(&mut self.llspv(arguments), code);
        assert_eq!(printed.stdout, b"", "{arguments}");
        printed.stderr
    }

    /// The module that `k.ll` gives by default.
    fn expected(&self) -> Vec<u8> {
        self.bytes("k.ll -o -")
    }

    #[track_caller]
    fn validate(&self, name: &str) {
        spirv::validate(&self.path(name), &[]).unwrap();
    }

    /// Makes `NAME.spv`, a valid module of this version of SPIR-V.
    fn assemble_spirv(&self, name: &str, version: &str, text: &str) {
        let (module, flags) = (format!("{name}.spv"), ["--target-env", &format!("spv{version}")]);
        fs::write(self.path(&module), llspv_testkit::spirv::assemble(text, &flags).unwrap())
            .unwrap();
        self.validate(&module);
    }

    /// Makes `NAME.bc` of `NAME.ll`.
    fn assemble(&self, name: &str) {
        tools::llvm("llvm-as", tools::LLVM).unwrap().arg(self.path(name)).read().unwrap();
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
