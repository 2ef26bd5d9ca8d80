//! Finds the programs that `cargo xtask setup` installs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// The LLVM release that tests use unless they name another.
pub const LLVM: u32 = 22;

/// The release of Intel's OpenCL runtime for CPUs that tests run on.
pub const INTEL_RUNTIME: &str = "2025.3.2";

/// The folder that holds downloaded tools, shared by all of a user's checkouts.
pub fn cache() -> PathBuf {
    let default = || env::home_dir().unwrap_or_else(env::temp_dir).join(".cache/llspv");
    env::var_os("LLSPV_TOOLS").map_or_else(default, PathBuf::from)
}

/// Where conda-forge's SPIRV-Tools are installed.
pub fn spirv_tools_folder() -> PathBuf {
    cache().join("spirv-tools")
}

/// Where Intel's OpenCL runtime is installed.
pub fn intel_runtime_folder() -> PathBuf {
    cache().join(format!("intel-opencl-{INTEL_RUNTIME}"))
}

/// Whether [`spirv`] gives conda-forge's current tools, and not the system's.
pub fn spirv_tools_are_current() -> bool {
    spirv_tools_folder().join("bin/spirv-val").exists()
}

/// The compiler under test: the program that `LLSPV` names, or else `built`.
pub fn compiler(built: impl Into<PathBuf>) -> PathBuf {
    env::var_os("LLSPV").map_or_else(|| built.into(), PathBuf::from)
}

/// One release's `clang`, `llvm-as`, `opt`, `lli` and so on.
pub fn llvm(tool: &str, version: u32) -> Result<Command> {
    system(&format!("{tool}-{version}"))
}

/// `clang`, set to turn OpenCL C 1.2 into LLVM IR for `spir64`. Later flags override these.
pub fn clang(version: u32) -> Result<Command> {
    let mut clang = llvm("clang", version)?;
    clang.args(["--target=spir64", "-x", "cl", "-cl-std=CL1.2", "-emit-llvm"]);
    Ok(clang)
}

/// `spirv-val`, `spirv-as`, `spirv-dis` or `spirv-link`.
pub fn spirv(tool: &str) -> Result<Command> {
    if spirv_tools_are_current() {
        Ok(Command::new(spirv_tools_folder().join("bin").join(tool)))
    } else {
        system(tool)
    }
}

/// Makes `command` see the test driver as its only OpenCL platform.
pub fn select_opencl_driver(command: &mut Command) -> Result<&mut Command> {
    let intel = || intel_runtime_folder().join("lib/libintelocl.so");
    let driver = env::var_os("LLSPV_OPENCL_DRIVER").map_or_else(intel, PathBuf::from);
    let driver =
        Some(&driver).filter(|driver| driver.exists()).with_context(|| missing(&driver))?;
    // Debian's ICD loader ignores OCL_ICD_FILENAMES, but takes a library here.
    Ok(command.env("OCL_ICD_VENDORS", driver))
}

/// A program on `PATH`.
pub fn system(name: &str) -> Result<Command> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let found =
        env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.map(Command::new).with_context(|| missing(Path::new(name)))
}

fn missing(tool: &Path) -> String {
    format!("{} is missing: run `cargo xtask setup`", tool.display())
}
