//! The compilers that are compared, and their command lines.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use super::Bench;
use crate::setup;

const TRANSLATOR: &str = "llvm-spirv-19";

/// The newest version that both OpenCL drivers take.
const COMMON_VERSION: &str = "--spirv-max-version=1.4";
const COMMON_TRIPLE: &str = "spirv64v1.4-unknown-unknown";

pub struct Compiler {
    pub name: &'static str,
    program: PathBuf,
    flags: Vec<String>,
}

/// Installs what the benchmark needs beyond the tests' tools.
pub fn install() -> Result<()> {
    setup::debian::install(&["time"])?;
    setup::conda_forge(&tools::pocl_folder(), "pocl-cpu=7.1")?;
    setup::conda_forge(&tools::folder().join(TRANSLATOR), TRANSLATOR)
}

pub fn llspv(bench: &Bench) -> Compiler {
    Compiler::new("llspv", &bench.llspv, &[])
}

pub fn translator() -> Compiler {
    Compiler::new(
        "llvm-spirv 19",
        tools::folder().join(TRANSLATOR).join("bin").join(TRANSLATOR),
        &[],
    )
}

/// LLVM's back end in two releases, at `-O0` so that it only translates.
pub fn back_ends(triple: &str) -> [Compiler; 2] {
    let clang = tools::newest_clang_folder().join("bin/clang-23");
    let target = format!("--target={triple}");
    [
        Compiler::new("llc 22", "llc-22", &["-O0", "-filetype=obj", &format!("-mtriple={triple}")]),
        Compiler::new(
            "clang 23",
            clang,
            &["-O0", "-c", "-w", "-fno-crash-diagnostics", &target, "-xir"],
        ),
    ]
}

/// The compilers of kernels other than llspv.
pub fn peers() -> [Compiler; 3] {
    let [llc, clang] = back_ends("spirv64-unknown-unknown");
    [translator(), llc, clang]
}

/// Every compiler held to one version, with llspv first, and llspv as it is by default.
pub fn at_common_version(bench: &Bench) -> [Compiler; 5] {
    let [llc, clang] = back_ends(COMMON_TRIPLE);
    let by_default = Compiler { name: "llspv by default", ..llspv(bench) };
    [llspv(bench).with(COMMON_VERSION), by_default, translator().with(COMMON_VERSION), llc, clang]
}

impl Compiler {
    fn new(name: &'static str, program: impl Into<PathBuf>, flags: &[&str]) -> Self {
        let flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        Compiler { name, program: program.into(), flags }
    }

    fn with(mut self, flag: &str) -> Self {
        self.flags.push(flag.to_owned());
        self
    }

    pub fn command(&self, input: &Path, output: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).arg(input).arg("-o").arg(output);
        // `cargo run` lengthens the library search path, which would slow every start.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Gives a module of its own for each compiler and name of an input.
    pub fn compile(&self, bench: &Bench, input: &Path) -> Result<PathBuf> {
        let name = input.file_name().unwrap_or_default().display();
        let module = bench.file(format!("{name}, {}.spv", self.name));
        self.command(input, &module).read()?;
        Ok(module)
    }
}
