//! The runs from which profile-guided optimisation learns. None of their inputs is the benchmark's.
//!
//! The real code is the OpenCL C of UFO, a framework for tomography, from Debian's package. The
//! files `sycl.cpp` and `library.cl` add two other styles. The file tests add every rare path and
//! the target for Vulkan, which would otherwise count as cold and be optimised for size.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use llspv_testkit::process::Run;
use llspv_testkit::{reverse, tools};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{nvptx, setup};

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

/// The command line of one run, after the program's name.
pub type Arguments = Vec<OsString>;

pub struct Runs {
    /// Small files of optimised bitcode.
    pub usual: Vec<Arguments>,
    /// SYCL's device images, optimised and for debugging.
    pub sycl: Vec<Arguments>,
    /// Large modules, and small ones with libraries.
    pub large: Vec<Arguments>,
    /// Modules of SPIR-V, small and large, to bitcode.
    pub reverse: Vec<Arguments>,
    /// Small files with debug information.
    pub debug: Vec<Arguments>,
    /// Large modules in text, or with debug information.
    pub others: Vec<Arguments>,
    /// Runs that may fail: the file tests, many of which are of errors, the way back from their
    /// modules, and those for PTX and for kernels on Vulkan.
    pub tests: Vec<Arguments>,
    /// Has the inputs that are made for these runs, and their output.
    _scratch: TempDir,
}

impl Runs {
    /// Makes the inputs. `llspv` is a build that can write those that are SPIR-V.
    pub fn prepare(llspv: &Path) -> Result<Self> {
        let packages = CLANGS.map(|release| format!("clang-{release}"));
        setup::debian::install(&packages.each_ref().map(String::as_str))?;
        let scratch = tempfile::tempdir()?;
        let run = |input: &PathBuf, flags: &[&str]| -> Arguments {
            let files = [input.into(), "-o".into(), scratch.path().join("result.spv").into()];
            files.into_iter().chain(flags.iter().map(OsString::from)).collect()
        };
        let plainly = |input: &PathBuf| run(input, &[]);
        let [mut usual, mut large, mut others] = [const { Vec::new() }; 3];
        let math = crate::root().join("crates/llspv/src/source/opencl/math/library.bc");
        let mut libraries = vec![math];
        for clang in CLANGS {
            let [optimised, plain] = [ufo(clang, &["-O2"])?, ufo(clang, &["-O0"])?];
            usual.extend(optimised.iter().map(plainly));
            large.extend(plain.iter().map(plainly));
            for (level, files) in [("O2", optimised), ("O0", plain)] {
                let name = scratch.path().join(format!("linked-{clang}-{level}"));
                let [bitcode, text] = linked(&files, &name)?;
                large.push(plainly(&bitcode));
                others.push(plainly(&text));
                // The files of the module follow the rest of it, as libraries that are not needed.
                for [few, rest] in splits(&bitcode)? {
                    let libraries = [&rest].into_iter().chain(&files);
                    let flags = libraries.flat_map(|it| ["--library".into(), it.into()]);
                    large.push(plainly(&few).into_iter().chain(flags).collect());
                }
                libraries.extend([bitcode, builtins(clang, level, scratch.path())?]);
            }
        }
        let images =
            [sycl_images(scratch.path(), &["-O2"])?, sycl_images(scratch.path(), &["-O0", "-g"])?];
        let sycl = images.iter().flatten().map(|image| run(image, &SYCL_FLAGS)).collect();
        let with_debug_info = ufo(tools::LLVM, &["-O2", "-g"])?;
        let joined = linked(&with_debug_info, &scratch.path().join("linked-g"))?;
        let debug = with_debug_info.iter().map(plainly).collect();
        others.extend(joined.iter().map(plainly));
        let tests = files(&crate::root().join("crates/llspv/tests/files"), "ll")?;
        let ptx_flags = nvptx::flags();
        let libclc = nvptx::libclc()?;
        let for_nvptx = compile_ufo("ufo-nvptx64", || nvptx::clang_with(&libclc))?;
        let to_ptx = [for_nvptx, ufo(tools::LLVM, &["-O2"])?, ufo(tools::LLVM, &["-O0"])?].concat();
        let to_ptx = to_ptx.iter().map(|it| run(it, &ptx_flags.each_ref().map(String::as_str)));
        let for_vulkan =
            [ufo(CLANGS[0], &["-O2"])?, ufo(CLANGS[0], &["-O0"])?, tests.clone()].concat();
        let for_vulkan = for_vulkan.iter().map(|it| run(it, &["--target-env=vulkan1.3"]));
        let back = |module: &PathBuf| run(module, &reverse::FLAGS);
        let tests_back = as_spirv(llspv, &tests, &scratch.path().join("tests"))?;
        let forward = tests.iter().map(|test| run(test, &["--spirv-ext=+all"]));
        let tests =
            forward.chain(to_ptx).chain(for_vulkan).chain(tests_back.iter().map(back)).collect();
        let libraries = as_spirv(llspv, &libraries, &scratch.path().join("libraries"))?;
        let reverse = ufo_as_spirv(scratch.path())?.iter().chain(&libraries).map(back).collect();
        Ok(Self { usual, sycl, large, reverse, debug, others, tests, _scratch: scratch })
    }
}

/// Splits `module` in several ways into a few of its functions and a library with the rest.
fn splits(module: &Path) -> Result<Vec<[PathBuf; 2]>> {
    let split = |initials| {
        let parts = ["few", "rest"].map(|it| module.with_extension(format!("{initials}.{it}.bc")));
        for (part, flag) in parts.iter().zip([None, Some("--delete")]) {
            let mut extract = tools::llvm("llvm-extract", tools::LLVM)?;
            extract.arg(format!("--rfunc=^[{initials}]")).args(flag);
            extract.arg(module).arg("-o").arg(part).quietly()?;
        }
        Ok(parts)
    };
    ["a-d", "e-k", "l-r"].into_iter().map(split).collect()
}

/// Returns UFO's kernel files as bitcode for `spir64`.
fn ufo(clang: u32, flags: &[&str]) -> Result<Vec<PathBuf>> {
    compile_ufo(&format!("ufo-clang{clang}{}", flags.concat()), || {
        let mut command = tools::clang(clang)?;
        command.args(flags).args(["-fgnu89-inline", "-c"]);
        Ok(command)
    })
}

/// Returns those of UFO's kernel files that LLVM's own back end makes SPIR-V of.
fn ufo_as_spirv(scratch: &Path) -> Result<Vec<PathBuf>> {
    let mut modules = Vec::new();
    for level in ["-O2", "-O0"] {
        for bitcode in ufo(CLANGS[0], &[level])? {
            let module = scratch.join(format!("ufo-{}.spv", modules.len()));
            let mut llc = tools::llvm("llc", tools::LLVM)?;
            llc.args(["-O0", "-filetype=obj", "-mtriple=spirv64v1.4-unknown-unknown"]);
            llc.arg(bitcode).arg("-o").arg(&module);
            if llc.read().is_ok() {
                modules.push(module);
            }
        }
    }
    Ok(modules)
}

/// Compiles each input into the new folder `folder`, and returns the modules of those that succeed.
fn as_spirv(llspv: &Path, inputs: &[PathBuf], folder: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir(folder)?;
    for (index, input) in inputs.iter().enumerate() {
        let mut command = Command::new(llspv);
        // An instrumented build would leave its counts in the current folder.
        command.env("LLVM_PROFILE_FILE", folder.join("%m.profraw"));
        command.arg(input).arg("-o").arg(folder.join(format!("{index}.spv"))).capture()?;
    }
    files(folder, "spv")
}

/// Returns UFO's kernel files as `clang` compiles them. They are kept in the tools folder, as `name`.
fn compile_ufo(name: &str, clang: impl Fn() -> Result<Command>) -> Result<Vec<PathBuf>> {
    let package = tools::folder().join("ufo");
    setup::install(&package, |folder| setup::debian::unpack("ufo-filters-data", folder))?;
    let folder = tools::folder().join(name);
    setup::install(&folder, |folder| {
        fs::create_dir(folder)?;
        for source in files(&package, "cl")? {
            let bitcode = folder.join(source.file_name().unwrap_or_default()).with_extension("bc");
            // A few files need macros that their program defines, and leave no bitcode.
            clang()?.arg(source).arg("-o").arg(bitcode).capture()?;
        }
        ensure!(!files(folder, "bc")?.is_empty(), "clang compiles none of UFO's files");
        Ok(())
    })?;
    files(&folder, "bc")
}

/// Joins files into a module that is large enough for several threads, as bitcode and as text.
fn linked(files: &[PathBuf], name: &Path) -> Result<[PathBuf; 2]> {
    let [bitcode, text] = ["bc", "ll"].map(|extension| name.with_extension(extension));
    let overrides = files[1..].iter().map(|file| format!("--override={}", file.display()));
    let mut link = tools::llvm("llvm-link", tools::LLVM)?;
    link.arg(&files[0]).args(overrides).arg("-o").arg(&bitcode).quietly()?;
    tools::llvm("llvm-dis", tools::LLVM)?.arg(&bitcode).arg("-o").arg(&text).quietly()?;
    Ok([bitcode, text])
}

/// Compiles `library.cl` at a level such as `O2`.
fn builtins(clang: u32, level: &str, scratch: &Path) -> Result<PathBuf> {
    let bitcode = scratch.join(format!("builtins-{clang}-{level}.bc"));
    tools::clang(clang)?
        .args([&format!("-{level}"), "-cl-no-stdinc", "-c"])
        .arg(crate::root().join("xtask/src/dist/library.cl"))
        .arg("-o")
        .arg(&bitcode)
        .quietly()?;
    Ok(bitcode)
}

fn sycl_images(scratch: &Path, flags: &[&str]) -> Result<Vec<PathBuf>> {
    let compile = |image| {
        let bitcode = scratch.join(format!("sycl-{image}{}.bc", flags.concat()));
        tools::llvm("clang", tools::LLVM)?
            .args(["-fsycl", "-fsycl-device-only", "-ffast-math", "-emit-llvm", "-c"])
            .args(flags)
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
