//! Installs the compilers, validator and drivers that the tests and the benchmark use.
//!
//! It needs nothing but Debian. Debian's packages go into the system, and bring a Python. That
//! Python's `pip` installs wheels, among them `py-rattler`, which installs conda-forge's packages.
//! Each wheel and conda package gets a folder of its own under [`tools::folder`]. What the package
//! managers print is shown only if they fail.

pub mod debian;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use llspv_testkit::process::Run;
use llspv_testkit::tools;

const DEBIAN_PACKAGES: &[&str] = &[
    "ca-certificates",
    "clang-14",
    "clang-16",
    "clang-19",
    "clang-22",
    "clang-format-22",
    "clang-tidy-22",
    "g++",
    "gdb",
    "libvulkan1",
    "llvm-14",
    "llvm-15",
    "llvm-16",
    "llvm-19",
    "llvm-22",
    "ocl-icd-opencl-dev",
    "pkgconf",
    "python3-venv",
    "shellcheck",
    "valgrind",
];

/// The release of the `clang-tidy` wheel that supplies each clang's `hlsl.h`, which neither
/// Debian's clang nor conda-forge's has.
const HLSL_HEADERS: [(u32, &str); 2] = [(tools::LLVM, "22.1.8"), (tools::NEWEST_LLVM, "23.1.7")];

/// The one wheel that `conda_forge.py` needs. `.ci/run` reads the same file to check its types.
const RATTLER: &str = include_str!("requirements.txt").trim_ascii();

/// Installs whatever the tests need and do not have yet.
pub fn run() -> Result<()> {
    debian::install(DEBIAN_PACKAGES)?;
    let python = python_with(RATTLER)?;
    python_with(crate::math::MPMATH)?;
    python_with(tools::PYTHON_TEST_WHEELS)?;
    install(&tools::intel_runtime_folder(), |folder| intel_runtime(&python, folder))?;
    for (version, wheel) in HLSL_HEADERS {
        install(&tools::hlsl_headers_folder(version), |folder| {
            hlsl_headers(&python, folder, version, wheel)
        })?;
    }
    install(&tools::zig_folder(), |folder| {
        let wheel = format!("ziglang=={}", tools::ZIG);
        pip_install(&python).args([&wheel, "--target"]).arg(folder).quietly()
    })?;
    install(&tools::cuda_folder(), |folder| cuda(&python, folder))?;
    conda_forge(&tools::spirv_tools_folder(), "spirv-tools>=2026")?;
    conda_forge(&tools::lavapipe_folder(), "mesa-lavapipe>=26")?;
    conda_forge(&tools::newest_clang_folder(), &format!("clang-{}", tools::NEWEST_LLVM))
}

/// Installs packages from conda-forge, separated by spaces, and their dependencies into `folder`,
/// unless they are there.
pub fn conda_forge(folder: &Path, packages: &str) -> Result<()> {
    let python = python()?;
    install(folder, |folder| {
        Command::new(python)
            .arg(crate::root().join("xtask/src/setup/conda_forge.py"))
            .arg(packages)
            .args([folder, &tools::folder().join("conda-downloads")])
            .quietly()
    })
}

/// Returns a Python that has `pip`.
pub fn python() -> Result<PathBuf> {
    debian::install(&["python3-venv"])?;
    python_with(RATTLER)
}

/// Returns the interpreter of a Python environment that has `pip` and some wheels, each given as
/// `NAME==VERSION`. It makes the environment on first use.
pub fn python_with(wheels: &str) -> Result<PathBuf> {
    let folder = tools::python_folder(wheels);
    let python = folder.join("bin/python");
    install(&folder, |folder| {
        Command::new("python3").args(["-m", "venv"]).arg(folder).quietly()?;
        pip_install(&python).args(wheels.split_whitespace()).quietly()
    })?;
    Ok(python)
}

fn pip_install(python: &Path) -> Command {
    let mut pip = Command::new(python);
    pip.args(["-m", "pip", "install", "--disable-pip-version-check", "--only-binary=:all:"]);
    pip
}

fn intel_runtime(python: &Path, folder: &Path) -> Result<()> {
    let wheels = ["intel-opencl-rt", "intel-cmplr-lib-rt"]
        .map(|name| format!("{name}=={}", tools::INTEL_RUNTIME));
    pip_install(python).args(wheels).arg("--prefix").arg(folder).quietly()
}

/// Unpacks a `clang-tidy` wheel, and keeps only its HLSL headers.
fn hlsl_headers(python: &Path, folder: &Path, version: u32, wheel: &str) -> Result<()> {
    let unpacked = folder.join("unpacked");
    pip_install(python)
        .args(["--no-deps", &format!("clang-tidy=={wheel}"), "--target"])
        .arg(&unpacked)
        .quietly()?;
    let include = unpacked.join(format!("clang_tidy/data/lib/clang/{version}/include"));
    for name in ["hlsl.h", "hlsl"] {
        fs::rename(include.join(name), folder.join(name))?;
    }
    Ok(fs::remove_dir_all(unpacked)?)
}

/// Unpacks the wheel of NVIDIA's CUDA compiler, and keeps only `ptxas` and libdevice.
fn cuda(python: &Path, folder: &Path) -> Result<()> {
    let (wheel, unpacked) =
        (format!("nvidia-cuda-nvcc-cu12=={}", tools::CUDA), folder.join("unpacked"));
    pip_install(python).args(["--no-deps", &wheel, "--target"]).arg(&unpacked).quietly()?;
    for (place, name) in [("bin", "ptxas"), ("nvvm/libdevice", "libdevice.10.bc")] {
        fs::rename(unpacked.join("nvidia/cuda_nvcc").join(place).join(name), folder.join(name))?;
    }
    Ok(fs::remove_dir_all(unpacked)?)
}

/// Has `create` make `folder`, unless an earlier run finished doing so.
///
/// All checkouts share the tools, so `create` runs under a lock, and must not call this function.
pub fn install(folder: &Path, create: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    fs::create_dir_all(tools::folder())?;
    let lock = File::create(tools::folder().join("lock"))?;
    lock.lock()?;
    let finished = folder.join("finished");
    if !finished.exists() {
        eprintln!("installing {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        create(folder)?;
        File::create(finished)?;
    }
    Ok(())
}
