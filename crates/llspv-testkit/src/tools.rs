//! Finds the programs and drivers that `cargo xtask setup` installs, and starts them with the flags
//! that the tests share. A tool that is missing is an error that says how to install it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::Run;

/// The LLVM release that tests use unless they name another.
pub const LLVM: u32 = 22;

/// The newest LLVM release, of which there is only conda-forge's `clang`.
pub const NEWEST_LLVM: u32 = 23;

/// The release of Intel's OpenCL runtime for CPUs that tests run on.
pub const INTEL_RUNTIME: &str = "2025.3.2";

/// The release of Zig that tests use.
pub const ZIG: &str = "0.15.2";

/// The release of NVIDIA's CUDA compiler whose `ptxas` and libdevice tests use.
pub const CUDA: &str = "12.9.86";

/// The wheels with which the Python package is built and tested. `.ci/run` reads the same file.
pub const PYTHON_TEST_WHEELS: &str = include_str!("../../llspv-python/tests/requirements.txt");

/// Returns the folder that holds downloaded tools, which all of a user's checkouts share.
pub fn folder() -> PathBuf {
    let default = || env::home_dir().unwrap_or_else(env::temp_dir).join(".cache/llspv");
    env::var_os("LLSPV_TOOLS").map_or_else(default, PathBuf::from)
}

/// Returns the folder of the Python environment that has these wheels, each given as `NAME==VERSION`.
pub fn python_folder(wheels: &str) -> PathBuf {
    folder().join(Vec::from_iter(wheels.split_whitespace()).join("+").replace("==", "-"))
}

/// Returns the folder of conda-forge's SPIRV-Tools.
pub fn spirv_tools_folder() -> PathBuf {
    folder().join("spirv-tools")
}

/// Returns the folder of Intel's OpenCL runtime.
pub fn intel_runtime_folder() -> PathBuf {
    folder().join(format!("intel-opencl-{INTEL_RUNTIME}"))
}

/// Returns the folder of PoCL, the benchmark's second OpenCL driver.
pub fn pocl_folder() -> PathBuf {
    folder().join("pocl")
}

/// Returns the folder of the clang of [`NEWEST_LLVM`].
pub fn newest_clang_folder() -> PathBuf {
    folder().join(format!("clang-{NEWEST_LLVM}"))
}

/// Returns the folder of Zig's wheel, which has the compiler in `ziglang`.
pub fn zig_folder() -> PathBuf {
    folder().join(format!("zig-{ZIG}"))
}

/// Returns the folder that has `ptxas` and libdevice.
pub fn cuda_folder() -> PathBuf {
    folder().join(format!("cuda-{CUDA}"))
}

/// Returns the folder of lavapipe, Mesa's Vulkan driver for CPUs.
pub fn lavapipe_folder() -> PathBuf {
    folder().join("lavapipe")
}

/// Returns the folder of one release's `hlsl.h`.
pub fn hlsl_headers_folder(version: u32) -> PathBuf {
    folder().join(format!("hlsl-headers-{version}"))
}

/// Returns the compiler under test: the [`substitute_compiler`], or else the program `built`.
pub fn compiler(built: impl Into<PathBuf>) -> PathBuf {
    substitute_compiler().unwrap_or_else(|| built.into())
}

/// Returns the program that `LLSPV` names in place of this checkout's llspv, if it is set.
pub fn substitute_compiler() -> Option<PathBuf> {
    env::var_os("LLSPV").map(PathBuf::from)
}

/// Returns a command for one release of an LLVM tool, such as `clang`, `llvm-as` or `lli`.
pub fn llvm(tool: &str, version: u32) -> Result<Command> {
    let name = format!("{tool}-{version}");
    if version == NEWEST_LLVM {
        Ok(Command::new(existing(newest_clang_folder().join("bin").join(name))?))
    } else {
        system(&name)
    }
}

/// Returns the command with which one release verifies the IR in the file `text`, and writes it to
/// the file `bitcode`. That is `llvm-as`, or `clang` for [`NEWEST_LLVM`].
pub fn assembler(version: u32, text: &Path, bitcode: &Path) -> Result<Command> {
    let mut command = llvm(if version == NEWEST_LLVM { "clang" } else { "llvm-as" }, version)?;
    if version == NEWEST_LLVM {
        let source = fs::read(text)?;
        let source = String::from_utf8_lossy(&source);
        let triple = triple(&source).context("clang assembles only text that has a triple")?;
        command.args([
            "-cc1",
            "-triple",
            triple,
            "-emit-llvm-bc",
            "-disable-llvm-passes",
            "-x",
            "ir",
        ]);
    }
    command.arg(text).arg("-o").arg(bitcode);
    Ok(command)
}

/// Runs one of LLVM's tools on `input`, and returns its output.
pub fn convert(tool: &str, release: u32, flags: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, input)?;
    let output = llvm(tool, release)?.args(flags).arg(file.path()).arg("-o=-").capture()?;
    ensure!(
        output.status.success(),
        "{tool}-{release}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

/// Returns the target triple that IR text declares, if it has one.
pub fn triple(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("target triple")?.split('"').nth(1))
}

/// Returns `clang`, set to turn OpenCL C 1.2 into LLVM IR for `spir64`. Later flags override these.
pub fn clang(version: u32) -> Result<Command> {
    let mut clang = llvm("clang", version)?;
    clang.args(["--target=spir64", "-x", "cl", "-cl-std=CL1.2", "-emit-llvm"]);
    Ok(clang)
}

/// Returns `clang`, set to turn C or C++ into LLVM IR for `spirv64`.
pub fn clang_for_c(version: u32) -> Result<Command> {
    let mut clang = llvm("clang", version)?;
    clang.args(["--target=spirv64", "-emit-llvm"]);
    Ok(clang)
}

/// Returns `clang`, set to turn CUDA's device code into LLVM IR for `gpu`, such as `sm_75`. It
/// needs no CUDA installation, and so declares only the qualifiers, `threadIdx` and its like.
pub fn clang_for_cuda(version: u32, gpu: &str) -> Result<Command> {
    let mut clang = llvm("clang", version)?;
    clang.args(["-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib", "-emit-llvm"]);
    clang.args([&format!("--cuda-gpu-arch={gpu}"), "--cuda-feature=+ptx87"]);
    for name in ["global", "device", "host", "shared", "constant"] {
        clang.arg(format!("-D__{name}__=__attribute__(({name}))"));
    }
    clang.arg("-D__launch_bounds__(...)=__attribute__((launch_bounds(__VA_ARGS__)))");
    clang.args(["-include", "__clang_cuda_builtin_vars.h"]);
    Ok(clang)
}

/// Returns NVIDIA's assembler for PTX.
pub fn ptxas() -> Result<Command> {
    existing(cuda_folder().join("ptxas")).map(Command::new)
}

/// Returns the path of libdevice, NVIDIA's math library in LLVM bitcode.
pub fn libdevice() -> Result<PathBuf> {
    existing(cuda_folder().join("libdevice.10.bc"))
}

/// Returns `rustc`, set to compile a `no_std` crate together with what it uses of `core`.
pub fn rustc() -> Result<Command> {
    let mut rustc = system("rustc")?;
    rustc.args(["--edition=2021", "--crate-type=staticlib", "-Clto", "-Cpanic=abort"]);
    Ok(rustc)
}

/// Returns `zig`, set to compile a file through LLVM for a CPU without an operating system.
pub fn zig() -> Result<Command> {
    let mut zig = Command::new(existing(zig_folder().join("ziglang/zig"))?);
    zig.args(["build-obj", "-target", "x86_64-freestanding", "-fllvm", "-fno-emit-bin"]);
    Ok(zig)
}

/// Returns `clang`, set to turn an HLSL compute shader into LLVM IR for Vulkan 1.3. Later flags
/// override these.
pub fn clang_for_hlsl(version: u32) -> Result<Command> {
    let mut clang = llvm("clang", version)?;
    clang
        .args([
            "--driver-mode=dxc",
            "--no-default-config",
            "-fno-crash-diagnostics",
            "-T",
            "cs_6_5",
            "-spirv",
        ])
        .args([
            "-fspv-target-env=vulkan1.3",
            "-Xclang",
            "-emit-llvm",
            "-Xclang",
            "-isystem",
            "-Xclang",
        ])
        .arg(existing(hlsl_headers_folder(version))?);
    Ok(clang)
}

/// Returns a command for one of SPIRV-Tools, such as `spirv-val` or `spirv-link`.
pub fn spirv(tool: &str) -> Result<Command> {
    existing(spirv_tools_folder().join("bin").join(tool)).map(Command::new)
}

/// Makes `command` see the test driver as its only OpenCL platform.
pub fn select_opencl_driver(command: &mut Command) -> Result<&mut Command> {
    let intel = || intel_runtime_folder().join("lib/libintelocl.so");
    let driver = env::var_os("LLSPV_OPENCL_DRIVER").map_or_else(intel, PathBuf::from);
    // Debian's ICD loader ignores OCL_ICD_FILENAMES, but takes a library here.
    Ok(command.env("OCL_ICD_VENDORS", existing(driver)?))
}

/// Returns the CUDA driver's library that `LLSPV_CUDA_DRIVER` names, if PTX is to run on a GPU.
pub fn cuda_driver() -> Option<PathBuf> {
    env::var_os("LLSPV_CUDA_DRIVER").map(PathBuf::from)
}

/// Makes `command` see only NVIDIA's OpenCL driver, which lies beside the [`cuda_driver`].
pub fn select_nvidia_opencl_driver(command: &mut Command) -> Result<&mut Command> {
    let cuda = cuda_driver().context("no CUDA driver is named")?;
    Ok(command.env("OCL_ICD_VENDORS", cuda.with_file_name("libnvidia-opencl.so.1")))
}

/// Makes `command` see the test driver as its only Vulkan driver.
pub fn select_vulkan_driver(command: &mut Command) -> Result<&mut Command> {
    let lavapipe = || lavapipe_folder().join("share/vulkan/icd.d/lvp_icd.x86_64.json");
    let manifest = env::var_os("LLSPV_VULKAN_DRIVER").map_or_else(lavapipe, PathBuf::from);
    Ok(command
        .env("VK_DRIVER_FILES", existing(manifest)?)
        // Gives lavapipe subgroups of eight on every CPU.
        .env("LP_NATIVE_VECTOR_WIDTH", "256")
        // Lavapipe's code for 16-bit floats calls `sinf` and the like, and crashes unless the
        // process has them.
        .env("LD_PRELOAD", "libm.so.6")
        .env("MESA_SHADER_CACHE_DISABLE", "true"))
}

/// Returns a command for a program on `PATH`.
pub fn system(name: &str) -> Result<Command> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let found =
        env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.map(Command::new).with_context(|| missing(Path::new(name)))
}

fn existing(path: PathBuf) -> Result<PathBuf> {
    ensure!(path.exists(), missing(&path));
    Ok(path)
}

fn missing(tool: &Path) -> String {
    format!("{} is missing: run `cargo xtask setup`", tool.display())
}
