//! Finds and runs the file tests: files of IR or of source whose comments say what to expect.
//!
//! ```text
//! // global: 4
//! // expect: 0 2 4 6
//! kernel void k(global int *out) { out[get_global_id(0)] = 2 * get_global_id(0); }
//! ```
//!
//! Such comments are called directives, and `docs/file-tests.md` has the list of them. One file
//! gives a [`Test`] for each of its cases, LLVM releases and optimisation levels, and a kernel for
//! SPIR-V gives as many again for PTX, for Vulkan and for the way back.

mod argument;
mod check;
mod directives;
mod ptx;
mod repeat;
mod resource;
mod reverse;
mod run;
mod values;
mod vulkan;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use directives::Directives;

use crate::tools;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Llvm,
    OpenClC,
    Hlsl,
    /// C or C++.
    C,
    Cuda,
    Rust,
    Zig,
    /// SPIR-V assembly.
    Spirv,
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "ll" => Some(Language::Llvm),
            "cl" => Some(Language::OpenClC),
            "hlsl" => Some(Language::Hlsl),
            "c" | "cpp" => Some(Language::C),
            "cu" => Some(Language::Cuda),
            "rs" => Some(Language::Rust),
            "zig" => Some(Language::Zig),
            "spvasm" => Some(Language::Spirv),
            _ => None,
        }
    }

    /// Returns the LLVM releases and the optimisation levels for a file that names none.
    fn defaults(self) -> (&'static [u32], &'static [&'static str]) {
        match self {
            Language::Llvm | Language::Spirv => (&[], &[]),
            Language::OpenClC | Language::Cuda | Language::Rust => (&[], &["O0", "O2"]),
            Language::C => (&[tools::LLVM, tools::NEWEST_LLVM], &["O0", "O2"]),
            Language::Zig => (&[], &["ODebug", "OReleaseFast"]),
            Language::Hlsl => (&[tools::LLVM, tools::NEWEST_LLVM], &["O3", "Od"]),
        }
    }
}

/// What a test compiles its file to.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    Spirv,
    /// PTX, from a file that is written for it.
    Ptx,
    /// PTX, from a file that is written for SPIR-V.
    AlsoPtx,
    /// PTX from LLVM's back end in place of llspv, which checks the test and the interpreter.
    PtxFromLlc,
    /// Kernels for Vulkan, from a file that is written for that.
    Vulkan,
    /// Kernels for Vulkan, from a file that is written for OpenCL.
    AlsoVulkan,
    /// LLVM IR, from a file of SPIR-V.
    Llvm,
    /// SPIR-V, from a file of SPIR-V.
    SpirvAgain,
    /// SPIR-V and then LLVM IR, from a file that is written for SPIR-V.
    RoundTrip,
}

impl Output {
    fn is_ptx(self) -> bool {
        matches!(self, Output::Ptx | Output::AlsoPtx | Output::PtxFromLlc)
    }

    fn is_kernel_for_vulkan(self) -> bool {
        matches!(self, Output::Vulkan | Output::AlsoVulkan)
    }

    /// Returns the end of the test's name.
    fn suffix(self) -> Option<&'static str> {
        match self {
            Output::Spirv | Output::Ptx | Output::Vulkan | Output::Llvm => None,
            Output::AlsoVulkan => Some("vulkan"),
            Output::SpirvAgain => Some("again"),
            Output::RoundTrip => Some("back"),
            Output::AlsoPtx => Some("ptx"),
            Output::PtxFromLlc => Some("llc"),
        }
    }
}

/// The folders of the tests that are only for PTX, and only for kernels on Vulkan.
const PTX_FOLDER: &str = "ptx";
const VULKAN_FOLDER: &str = "vulkan-kernels";

/// One case of a file, as one LLVM release compiles it at one optimisation level.
pub struct Test {
    pub name: String,
    path: PathBuf,
    language: Language,
    case: Option<String>,
    /// The LLVM release, or `None` if neither the file nor its language asks for a particular one.
    llvm: Option<u32>,
    /// The optimisation level for the front end, or `None` for a file of IR.
    level: Option<String>,
    output: Output,
}

/// Lists the tests under `root`. Files in a folder named `inputs` only serve other tests.
pub fn find(root: &Path) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for entry in walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "inputs")
    {
        let path = entry?.into_path();
        if let Some(language) = Language::of(&path) {
            let (name, source) = (path.strip_prefix(root)?.to_string_lossy(), read(&path)?);
            let cases = Vec::from_iter(directives::cases(&source, language));
            for case in choices::<_, &str>(cases, &[]) {
                // A file with bad directives is listed all the same, and reports them when it runs.
                let has_kernels = Path::new(&*name).starts_with(VULKAN_FOLDER);
                let directives =
                    Directives::parse(&source, language, case, has_kernels).unwrap_or_default();
                for output in outputs(&source, language, Path::new(&*name), &directives) {
                    tests.extend(variants(&path, language, &name, case, output, &directives));
                }
            }
        }
    }
    Ok(tests)
}

/// Returns what one case of a file is compiled to.
fn outputs(source: &str, language: Language, name: &Path, test: &Directives) -> Vec<Output> {
    if name.starts_with(PTX_FOLDER) {
        return test.ptx.outputs().to_vec();
    }
    if name.starts_with(VULKAN_FOLDER) {
        return vec![Output::Vulkan];
    }
    let (runs, has_ptx) = (!test.launches.is_empty(), ptx::applies(source, test));
    let recompiles = test.errors.is_empty() && !test.reverse.skips_recompiling;
    let choices = match language {
        Language::Spirv => [
            (Output::Llvm, true),
            (Output::AlsoPtx, runs && has_ptx),
            (Output::AlsoVulkan, vulkan::applies(source, test)),
            (Output::SpirvAgain, recompiles),
        ],
        _ => [
            (Output::Spirv, true),
            (Output::AlsoPtx, has_ptx),
            (Output::AlsoVulkan, vulkan::applies(source, test)),
            (Output::RoundTrip, reverse::applies(test)),
        ],
    };
    choices.into_iter().filter(|choice| choice.1).map(|choice| choice.0).collect()
}

/// Returns the tests of one case: one for each LLVM release and optimisation level.
fn variants(
    path: &Path,
    language: Language,
    name: &str,
    case: Option<&str>,
    output: Output,
    Directives { llvm_versions, levels, .. }: &Directives,
) -> Vec<Test> {
    let (default_versions, default_levels) = language.defaults();
    let versions = choices(llvm_versions.clone(), default_versions);
    let levels = if language == Language::Llvm {
        vec![None]
    } else {
        choices(levels.clone(), default_levels)
    };
    let mut tests = Vec::new();
    for &llvm in &versions {
        for level in &levels {
            let (case, level) = (case.map(str::to_owned), level.clone());
            let parts = [
                Some(name.to_owned()),
                case.clone(),
                llvm.map(|version| format!("llvm{version}")),
                level.clone(),
                output.suffix().map(str::to_owned),
            ];
            let name = parts.into_iter().flatten().collect::<Vec<_>>().join(":");
            tests.push(Test { name, path: path.to_owned(), language, case, llvm, level, output });
        }
    }
    tests
}

/// Returns the values to make tests for: those that the file names, or else the defaults, or else a
/// single `None`.
fn choices<T, D: Copy + Into<T>>(mut named: Vec<T>, defaults: &[D]) -> Vec<Option<T>> {
    if named.is_empty() {
        named.extend(defaults.iter().map(|&default| default.into()));
    }
    if named.is_empty() { vec![None] } else { named.into_iter().map(Some).collect() }
}

impl Test {
    /// Runs the test on the program `compiler`. If it fails, its files are left in a folder under
    /// `scratch`.
    pub fn run(&self, compiler: &Path, scratch: &Path) -> Result<()> {
        let (source, has_kernels) = (read(&self.path)?, self.output == Output::Vulkan);
        let mut directives =
            Directives::parse(&source, self.language, self.case.as_deref(), has_kernels)?;
        reverse::adapt(&mut directives, self.output);
        ptx::adapt(&mut directives, self.output)?;
        vulkan::adapt(&mut directives, self.output);
        let folder = scratch.join(self.name.replace(['/', ':'], "-"));
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let result = run::Runner { test: self, directives, compiler, folder: &folder }.run();
        result.map_err(|error| {
            anyhow::anyhow!("{error:#}\n(its files are in {})", folder.display())
        })?;
        Ok(fs::remove_dir_all(folder)?)
    }

    fn llvm_version(&self) -> u32 {
        self.llvm.unwrap_or(tools::LLVM)
    }
}

fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}
