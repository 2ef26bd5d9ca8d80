//! Lists the compilers that the benchmark compares, with their command lines, and installs them.
//! Those other than llspv are called peers.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use super::Bench;
use crate::{nvptx, setup};

const TRANSLATOR: &str = "llvm-spirv-19";

/// The release of DPC++, Intel's SYCL compiler.
const DPCPP: &str = "2025.3.2";

/// The newest version of SPIR-V that both OpenCL drivers take.
const COMMON_VERSION: &str = "--spirv-max-version=1.4";
const COMMON_TRIPLE: &str = "spirv64v1.4-unknown-unknown";

/// A program that turns IR into SPIR-V or PTX, or SPIR-V back into IR, with the flags that it is always given.
pub struct Compiler {
    /// Its name in the tables.
    pub name: &'static str,
    pub program: PathBuf,
    flags: Vec<String>,
    /// An `llvm-link` that runs first, and the libraries that it is given.
    linker: Option<(PathBuf, Vec<PathBuf>)>,
}

/// Installs what the benchmark needs beyond the tests' tools.
pub fn install() -> Result<()> {
    // DPC++ finds the C++ library through `g++`.
    setup::debian::install(&["g++", "time"])?;
    setup::conda_forge(&dpcpp_folder(), &format!("dpcpp_impl_linux-64={DPCPP}"))?;
    setup::conda_forge(&tools::pocl_folder(), "pocl-cpu=7.1")?;
    setup::conda_forge(&tools::folder().join(TRANSLATOR), TRANSLATOR)
}

/// Returns the folder in which DPC++ is installed.
pub fn dpcpp_folder() -> PathBuf {
    tools::folder().join(format!("dpcpp-{DPCPP}"))
}

pub fn llspv(bench: &Bench) -> Compiler {
    Compiler::new("llspv", &bench.llspv, &[])
}

/// Returns DPC++'s build of the translator. LLVM is linked into it statically, so it starts much
/// sooner than the other peers, which load LLVM as a shared library.
pub fn intel_translator() -> Compiler {
    Compiler::new("Intel llvm-spirv", dpcpp_folder().join("bin/compiler/llvm-spirv"), &[])
}

/// Returns conda-forge's build of Khronos's SPIRV-LLVM-Translator.
pub fn translator() -> Compiler {
    Compiler::new(
        "llvm-spirv 19",
        tools::folder().join(TRANSLATOR).join("bin").join(TRANSLATOR),
        &[],
    )
}

/// Returns LLVM's SPIR-V back end in two releases, at `-O0` so that it only translates.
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

/// Returns the other compilers that take kernels as text. The translators read only bitcode.
pub fn text_peers() -> [Compiler; 2] {
    back_ends("spirv64-unknown-unknown")
}

/// Returns the other compilers that take kernels as bitcode.
pub fn peers() -> [Compiler; 4] {
    let [llc, clang] = text_peers();
    [intel_translator(), translator(), llc, clang]
}

/// Returns the compilers whose modules are compared, with llspv first. All write the same version
/// of SPIR-V but the second, which is llspv without a flag.
pub fn at_common_version(bench: &Bench) -> [Compiler; 5] {
    let [llc, clang] = back_ends(COMMON_TRIPLE);
    let by_default = Compiler { name: "llspv by default", ..llspv(bench) };
    let flags = [COMMON_VERSION.to_owned()];
    [llspv(bench).with(&flags), by_default, translator().with(&flags), llc, clang]
}

/// Returns the compilers to PTX: llspv, `llc` at `-O0`, and `llc` as it runs by default.
pub fn for_ptx(bench: &Bench) -> [Compiler; 3] {
    let llc = |name, level| Compiler::new(name, "llc-22", &[level]);
    [llspv(bench), llc("llc 22 -O0", "-O0"), llc("llc 22 -O2", "-O2")]
        .map(|it| it.with(&nvptx::flags()))
}

impl Compiler {
    fn new(name: &'static str, program: impl Into<PathBuf>, flags: &[&str]) -> Self {
        let flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        Compiler { name, program: program.into(), flags, linker: None }
    }

    /// Returns this compiler with more flags.
    pub fn with(mut self, flags: &[String]) -> Self {
        self.flags.extend_from_slice(flags);
        self
    }

    /// Returns this compiler as the second step after `linker`, under a name for both.
    pub fn after_linker(
        self,
        name: &'static str,
        linker: impl Into<PathBuf>,
        libraries: &[PathBuf],
    ) -> Self {
        Compiler { name, linker: Some((linker.into(), libraries.to_vec())), ..self }
    }

    /// Returns the commands that take `input` to `output`, with the linker's first if there is one.
    pub fn steps(&self, input: &Path, output: &Path) -> Vec<Command> {
        let Some((linker, libraries)) = &self.linker else {
            return vec![self.command(input, output)];
        };
        let linked = output.with_extension("bc");
        let mut link = Compiler::new("", linker, &["--only-needed"]).command(input, &linked);
        link.args(libraries);
        vec![link, self.command(&linked, output)]
    }

    /// Returns the command that compiles `input` to `output`, without any linker's.
    pub fn command(&self, input: &Path, output: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).arg(input).arg("-o").arg(output);
        // `cargo run` lengthens the library search path, which would slow every start.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Compiles `input`, and returns the module's path, which is different for each compiler and
    /// each input's name.
    pub fn compile(&self, bench: &Bench, input: &Path) -> Result<PathBuf> {
        let name = input.file_name().unwrap_or_default().display();
        let module = bench.file(format!("{name}, {}.spv", self.name));
        self.command(input, &module).read()?;
        Ok(module)
    }
}
