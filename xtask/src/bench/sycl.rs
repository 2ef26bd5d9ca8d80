//! The SYCL workload: the device images that Intel's DPC++ makes of `sycl/kernels.cpp`.
//!
//! While it links a program, DPC++ starts `llvm-spirv` once for each image, with a long list of
//! flags. It looks for that program in the folder given with `-B`, so a script there can keep a
//! copy of the images and the flags.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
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

/// Builds the SYCL program, and returns what the translator was given.
pub fn device_code(bench: &Bench) -> Result<DeviceCode> {
    let folder = bench.file("sycl");
    fs::create_dir(&folder)?;
    let recorder = folder.join("llvm-spirv");
    fs::write(&recorder, RECORDER)?;
    fs::set_permissions(&recorder, Permissions::from_mode(0o755))?;
    Command::new(compilers::dpcpp_folder().join("bin/icpx"))
        .env("IMAGES", &folder)
        .env("TRANSLATOR", compilers::intel_translator().program)
        .args(["-fsycl", "-fsycl-device-code-split=per_kernel", "-O2", "-B"])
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
