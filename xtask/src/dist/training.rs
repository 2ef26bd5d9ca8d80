//! The runs from which profile-guided optimisation learns. None of their inputs is the benchmark's.
//!
//! The real code is the OpenCL C of UFO, a framework for tomography, from Debian's package. The
//! file tests add every rare path and the target for Vulkan, which would otherwise count as cold
//! and be optimised for size.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use llspv_testkit::process::Run;
use llspv_testkit::tools;
use walkdir::WalkDir;

use crate::setup;

/// The releases of clang that make the inputs. Each encodes some records in its own way.
const CLANGS: [u32; 2] = [19, tools::LLVM];
/// How many values of `IMAGE` choose a kernel in `sycl.cpp`.
const SYCL_IMAGES: u32 = 4;
/// Flags of the kinds that DPC++ gives its translator.
const SYCL_FLAGS: [&str; 4] = [
    "-spirv-max-version=1.5",
    "-spirv-debug-info-version=nonsemantic-shader-200",
    "-spirv-allow-unknown-intrinsics=llvm.genx.",
    "-spirv-ext=-all,+SPV_EXT_shader_atomic_float_add,+SPV_KHR_no_integer_wrap_decoration,\
     +SPV_KHR_expect_assume,+SPV_KHR_linkonce_odr,+SPV_INTEL_subgroups,+SPV_INTEL_fast_composite,\
     +SPV_INTEL_function_pointers,+SPV_INTEL_fp_fast_math_mode,+SPV_INTEL_memory_access_aliasing",
];

/// Runs the instrumented command, and returns three files of counts in `scratch`. They are of the
/// usual runs, on small files of optimised bitcode; of runs on large modules and with libraries; and
/// of all others.
pub fn run(llspv: &Path, scratch: &Path) -> Result<[PathBuf; 3]> {
    setup::debian::install(&CLANGS.map(|it| format!("clang-{it}")).each_ref().map(String::as_str))?;
    let trainee = |name| Trainee { llspv, counts: scratch.join(name), scratch };
    let [usual, large, others] = ["usual", "large", "others"].map(trainee);
    for clang in CLANGS {
        let [optimised, plain] = [ufo(clang, &["-O2"])?, ufo(clang, &["-O0"])?];
        usual.compile_each(&optimised, &[])?;
        large.compile_each(&plain, &[])?;
        for files in [optimised, plain] {
            let [bitcode, text] = linked(&files, scratch)?;
            large.compile_with_libraries(&bitcode, &files)?;
            large.compile_each(&[bitcode], &[])?;
            others.compile_each(&[text], &[])?;
        }
    }
    usual.compile_each(&sycl_images(scratch)?, &SYCL_FLAGS)?;
    let with_lines = ufo(tools::LLVM, &["-O2", "-g"])?;
    others.compile_each(&with_lines, &[])?;
    others.compile_each(&linked(&with_lines, scratch)?, &[])?;
    // Many of the tests are of errors.
    for test in files(&crate::root().join("crates/llspv/tests/files"), "ll")? {
        others.command(&test).arg("--spirv-ext=+all").capture()?;
    }
    Ok([usual.into_counts()?, large.into_counts()?, others.into_counts()?])
}

/// The instrumented command, with the folder in which its runs add up their counts.
struct Trainee<'a> {
    llspv: &'a Path,
    counts: PathBuf,
    scratch: &'a Path,
}

impl Trainee<'_> {
    fn command(&self, input: &Path) -> Command {
        let mut command = Command::new(self.llspv);
        command.env("LLVM_PROFILE_FILE", self.counts.join("%m.profraw"));
        command.arg(input).arg("-o").arg(self.scratch.join("result.spv"));
        command
    }

    fn compile_each(&self, inputs: &[PathBuf], flags: &[&str]) -> Result<()> {
        inputs.iter().try_for_each(|input| self.command(input).args(flags).quietly())
    }

    /// Compiles a few functions of `module` at a time, with all the rest as a library. The
    /// libraries in `unneeded` follow that one.
    fn compile_with_libraries(&self, module: &Path, unneeded: &[PathBuf]) -> Result<()> {
        let [few, rest] = ["few.bc", "rest.bc"].map(|name| self.scratch.join(name));
        for functions in ["--rfunc=^[a-d]", "--rfunc=^[e-k]", "--rfunc=^[l-r]"] {
            for (part, flags) in [(&few, &[functions][..]), (&rest, &[functions, "--delete"])] {
                let mut extract = tools::llvm("llvm-extract", tools::LLVM)?;
                extract.args(flags).arg(module).arg("-o").arg(part).quietly()?;
            }
            let libraries = [&rest].into_iter().chain(unneeded);
            let flags = libraries.map(|library| format!("--library={}", library.display()));
            self.command(&few).args(flags).quietly()?;
        }
        Ok(())
    }

    fn into_counts(self) -> Result<PathBuf> {
        let mut files = files(&self.counts, "profraw")?;
        ensure!(files.len() == 1, "the runs left {} files of counts, not one", files.len());
        Ok(files.remove(0))
    }
}

/// Returns UFO's kernel files as bitcode, which is kept in the tools folder.
fn ufo(clang: u32, flags: &[&str]) -> Result<Vec<PathBuf>> {
    let package = tools::folder().join("ufo");
    setup::install(&package, |folder| setup::debian::unpack("ufo-filters-data", folder))?;
    let folder = tools::folder().join(format!("ufo-clang{clang}{}", flags.concat()));
    setup::install(&folder, |folder| {
        fs::create_dir(folder)?;
        for source in files(&package, "cl")? {
            let bitcode = folder.join(source.file_name().unwrap_or_default()).with_extension("bc");
            let mut command = tools::clang(clang)?;
            command.args(flags).args(["-fgnu89-inline", "-c"]).arg(source).arg("-o").arg(bitcode);
            // A few files need macros that their program defines, and leave no bitcode.
            command.capture()?;
        }
        ensure!(!files(folder, "bc")?.is_empty(), "clang-{clang} compiles none of UFO's files");
        Ok(())
    })?;
    files(&folder, "bc")
}

/// Joins files into a module that is large enough for several threads, as bitcode and as text.
fn linked(files: &[PathBuf], scratch: &Path) -> Result<[PathBuf; 2]> {
    let [bitcode, text] = ["linked.bc", "linked.ll"].map(|name| scratch.join(name));
    let overrides = files[1..].iter().map(|file| format!("--override={}", file.display()));
    let mut link = tools::llvm("llvm-link", tools::LLVM)?;
    link.arg(&files[0]).args(overrides).arg("-o").arg(&bitcode).quietly()?;
    tools::llvm("llvm-dis", tools::LLVM)?.arg(&bitcode).arg("-o").arg(&text).quietly()?;
    Ok([bitcode, text])
}

fn sycl_images(scratch: &Path) -> Result<Vec<PathBuf>> {
    let compile = |image| {
        let bitcode = scratch.join(format!("sycl-{image}.bc"));
        tools::llvm("clang", tools::LLVM)?
            .args(["-fsycl", "-fsycl-device-only", "-O2", "-ffast-math", "-emit-llvm", "-c"])
            .arg(format!("-DIMAGE={image}"))
            .arg(crate::root().join("xtask/src/dist/sycl.cpp"))
            .arg("-o")
            .arg(&bitcode)
            .quietly()?;
        Ok(bitcode)
    };
    (0..SYCL_IMAGES).map(compile).collect()
}

/// Lists the files with `extension` at any depth under `folder`, in order of their names.
fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|actual| actual == extension));
    Ok(paths)
}
