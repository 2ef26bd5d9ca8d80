//! Prepares the IR that the benchmark gives the compilers, from darktable's and hashcat's kernels
//! and from the sources beside this file. Each input is a bitcode file, with its text beside it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use super::{Bench, compilers};
use crate::setup;

/// The newest release whose IR every compiler of kernels reads.
const CLANG: u32 = 19;

/// Returns the folder of darktable's OpenCL C.
pub fn darktable_sources() -> Result<PathBuf> {
    let package = tools::folder().join("darktable");
    setup::install(&package, |folder| setup::debian::unpack("darktable", folder))?;
    Ok(package.join("usr/share/darktable/kernels"))
}

/// Returns those of darktable's kernel files that every peer compiles, as clang leaves them at
/// the optimisation `level`. They are kept in the tools folder.
pub fn darktable(level: &str) -> Result<Vec<PathBuf>> {
    let sources = darktable_sources()?;
    let folder = tools::folder().join(format!("darktable-clang{CLANG}-{level}"));
    setup::install(&folder, |folder| {
        fs::create_dir(folder)?;
        let (level, include) = (format!("-{level}"), format!("-I{}", sources.display()));
        for source in files(&sources, "cl")? {
            let bitcode = folder.join(source.file_name().unwrap_or_default()).with_extension("bc");
            // Drivers give a plain `inline` function a body; C99's rule would leave none at -O0.
            compile_opencl(&source, &[&level, &include, "-fgnu89-inline"], &bitcode)?;
            let output = folder.join("trial.spv");
            if compilers::peers().iter().any(|it| it.command(&bitcode, &output).read().is_err()) {
                fs::remove_file(bitcode)?;
            }
        }
        Ok(())
    })?;
    files(&folder, "bc")
}

/// Returns the files of [`darktable`] at `-O0`, linked into one module.
pub fn linked_darktable(bench: &Bench) -> Result<PathBuf> {
    let files = darktable("O0")?;
    let (first, rest) = files.split_first().context("no file is compiled by every peer")?;
    let linked = bench.file("linked.bc");
    // The files define the same helper functions.
    let overrides = rest.iter().map(|file| format!("--override={}", file.display()));
    tools::llvm("llvm-link", CLANG)?.arg(first).args(overrides).arg("-o").arg(&linked).read()?;
    disassemble(&linked)?;
    Ok(linked)
}

/// Returns hashcat's SHA-512 kernel with the library that it includes, as clang leaves it at the
/// optimisation `level`. It is kept in the tools folder.
pub fn hashcat(level: &str) -> Result<PathBuf> {
    /// What hashcat defines when it builds that kernel for a CPU.
    const MACROS: &str = "KERNEL_STATIC XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=2 VENDOR_ID=8 \
        CUDA_ARCH=0 VECT_SIZE=1 DEVICE_TYPE=2 DGST_R0=14 DGST_R1=15 DGST_R2=6 DGST_R3=7 \
        DGST_ELEM=16 KERN_TYPE=1700 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0";
    let package = tools::folder().join("hashcat");
    setup::install(&package, |folder| setup::debian::unpack("hashcat-data", folder))?;
    let sources = package.join("usr/share/hashcat/OpenCL");
    let folder = tools::folder().join(format!("hashcat-clang{CLANG}-{level}"));
    let bitcode = folder.join("sha512.bc");
    setup::install(&folder, |folder| {
        fs::create_dir(folder)?;
        let mut flags = vec![format!("-{level}"), format!("-DINCLUDE_PATH={}", sources.display())];
        flags.extend(MACROS.split(' ').map(|definition| format!("-D{definition}")));
        let flags = Vec::from_iter(flags.iter().map(String::as_str));
        compile_opencl(&sources.join("m01700_a0-pure.cl"), &flags, &bitcode)
    })?;
    Ok(bitcode)
}

/// Compiles one of the files in `kernels/` with `flags`, and returns its bitcode.
pub fn kernel(bench: &Bench, name: &str, flags: &[&str]) -> Result<PathBuf> {
    let bitcode = bench.file(format!("{name}{}.bc", flags.concat()));
    let source = own_sources("kernels").join(name).with_extension("cl");
    compile_opencl(&source, &[&["-O2"], flags].concat(), &bitcode)?;
    Ok(bitcode)
}

/// Compiles the files in `shaders/`, and returns their bitcode.
pub fn shaders(bench: &Bench) -> Result<Vec<PathBuf>> {
    files(&own_sources("shaders"), "hlsl")?.iter().map(|source| shader(bench, source)).collect()
}

/// Compiles a file of HLSL, and returns its bitcode.
pub fn shader(bench: &Bench, source: &Path) -> Result<PathBuf> {
    let text = bench.file(source.file_name().unwrap_or_default()).with_added_extension("ll");
    let bitcode = text.with_extension("bc");
    tools::clang_for_hlsl(tools::LLVM)?.arg(source).args(["-O3", "-Fc"]).arg(&text).read()?;
    tools::assembler(tools::LLVM, &text, &bitcode)?.read()?;
    Ok(bitcode)
}

/// Returns one of the folders of source code beside this file.
pub fn own_sources(folder: &str) -> PathBuf {
    crate::root().join("xtask/src/bench").join(folder)
}

/// Compiles OpenCL C to `bitcode`, and to text beside it.
pub fn compile_opencl(source: &Path, flags: &[&str], bitcode: &Path) -> Result<()> {
    tools::clang(CLANG)?.args(flags).arg("-c").arg(source).arg("-o").arg(bitcode).read()?;
    disassemble(bitcode)
}

/// Returns the size of `file`.
pub fn bytes(file: &Path) -> Result<u64> {
    Ok(fs::metadata(file)?.len())
}

fn disassemble(bitcode: &Path) -> Result<()> {
    tools::llvm("llvm-dis", CLANG)?.arg(bitcode).arg("-o").arg(bitcode.with_extension("ll")).show()
}

/// Lists the files in `folder` that have `extension`, in order of their names.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|actual| actual == extension));
    paths.sort();
    Ok(paths)
}
