//! The SYCL workloads: the device images that Intel's DPC++ makes of `sycl/kernels.cpp`, and its
//! device libraries.
//!
//! While it links a program, DPC++ starts `llvm-spirv` once for each image, with a long list of
//! flags. It looks for that program in the folder given with `-B`, so a script there can keep a
//! copy of the images and the flags.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use llspv_testkit::process::Run;

use super::{Bench, compilers, inputs};

/// Stands in for the translator, whose arguments are `-o OUTPUT FLAGS... IMAGE`. One build passes
/// the same flags for every image.
const RECORDER: &str = r#"#!/bin/bash
set -e
cp "${!#}" "$IMAGES/"
printf '%s\n' "$@" >"$IMAGES/arguments"
exec "$TRANSLATOR" "$@"
"#;

/// What DPC++ gives its translator.
pub struct DeviceCode {
    /// One bitcode file for each kernel.
    pub images: Vec<PathBuf>,
    pub flags: Vec<String>,
}

/// Returns the largest of the device libraries, which is mostly tables of numbers.
pub fn library_of_tables() -> PathBuf {
    compilers::dpcpp_folder().join("lib/libsycl-fallback-imf-fp64.bc")
}

/// Compiles the device code of `source`. Returns it as it is before linking, and the libraries that
/// DPC++ would link it with.
pub fn unlinked(bench: &Bench, source: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
    let bitcode = bench.file("unlinked.bc");
    icpx().arg("-fsycl-device-only").arg(source).arg("-o").arg(&bitcode).quietly()?;
    // With this flag, DPC++ prints its commands with each word in quotes, and runs none.
    let commands = String::from_utf8(icpx().arg("-###").arg(source).capture()?.stderr)?;
    let link = commands.lines().find(|line| line.contains("-only-needed"));
    let words = link.context("DPC++ would link no device library")?.split('"');
    Ok((bitcode, words.filter(|word| word.contains("/libsycl-")).map(PathBuf::from).collect()))
}

fn icpx() -> Command {
    let mut icpx = Command::new(compilers::dpcpp_folder().join("bin/icpx"));
    icpx.args(["-fsycl", "-O2"]);
    icpx
}

/// Returns what the translator is given for the SYCL program, which is built once in a run.
pub fn device_code(bench: &Bench) -> Result<&DeviceCode> {
    match bench.sycl.get() {
        Some(code) => Ok(code),
        None => build(bench, &[]).map(|code| bench.sycl.get_or_init(|| code)),
    }
}

/// Builds the SYCL program with `-O2` and then `options`.
pub fn build(bench: &Bench, options: &[&str]) -> Result<DeviceCode> {
    let folder = bench.file(format!("sycl{}", options.concat()));
    fs::create_dir(&folder)?;
    let recorder = folder.join("llvm-spirv");
    fs::write(&recorder, RECORDER)?;
    fs::set_permissions(&recorder, Permissions::from_mode(0o755))?;
    icpx()
        .env("IMAGES", &folder)
        .env("TRANSLATOR", compilers::intel_translator().program)
        .args(options)
        .args(["-fsycl-device-code-split=per_kernel", "-B"])
        .args([&folder, &inputs::own_sources("sycl").join("kernels.cpp")])
        .arg("-o")
        .arg(folder.join("program"))
        .quietly()?;
    let arguments =
        fs::read_to_string(folder.join("arguments")).context("DPC++ started no translator")?;
    let arguments: Vec<_> = arguments.lines().map(str::to_owned).collect();
    let flags = match &arguments[..] {
        [option, _output, flags @ .., _image] if option == "-o" => flags.to_vec(),
        _ => bail!("DPC++ gave its translator unexpected arguments: {arguments:?}"),
    };
    Ok(DeviceCode { images: inputs::files(&folder, "bc")?, flags })
}
