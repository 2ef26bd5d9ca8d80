//! Installs what the tests and the benchmark need.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

const DEBIAN_PACKAGES: &[&str] = &[
    "clang-14",
    "clang-16",
    "clang-19",
    "clang-22",
    "libvulkan1",
    "llvm-14",
    "llvm-16",
    "llvm-19",
    "llvm-22",
    "ocl-icd-libopencl1",
    "pkgconf",
    "python3-venv",
    "shellcheck",
    "valgrind",
];

/// Neither Debian's clang nor conda-forge's has `hlsl.h`. These wheels of `clang-tidy` do.
const HLSL_HEADERS: [(u32, &str); 2] = [(tools::LLVM, "22.1.8"), (tools::NEWEST_LLVM, "23.1.7")];

/// Installs whatever the tests need and do not have yet.
pub fn run() -> Result<()> {
    debian(DEBIAN_PACKAGES)?;
    install(&tools::intel_runtime_folder(), intel_runtime)?;
    for (version, wheel) in HLSL_HEADERS {
        install(&tools::hlsl_headers_folder(version), |folder| {
            hlsl_headers(folder, version, wheel)
        })?;
    }
    if tools::has_micromamba() {
        conda_forge(&tools::spirv_tools_folder(), "spirv-tools>=2026")?;
        conda_forge(&tools::lavapipe_folder(), "mesa-lavapipe>=26")?;
        conda_forge(&tools::newest_clang_folder(), &format!("clang-{}", tools::NEWEST_LLVM))?;
    } else if !tools::spirv_tools_are_current() {
        debian(&["spirv-tools"])?;
        eprintln!(
            "note: there is no micromamba, so the tests use Debian's old spirv-tools. It checks fewer rules, and\n\
             tests of SPIR-V that it does not know are reported as ignored. So are those that need LLVM 23 or\n\
             run a shader. To run them, install micromamba and run `cargo xtask setup` again."
        );
    }
    Ok(())
}

/// Installs those of Debian's `packages` that are missing.
pub fn debian(packages: &[&str]) -> Result<()> {
    let installed = Command::new("dpkg-query")
        .args(["--show", "--showformat=${db:Status-Status} ${Package}\n"])
        .read()
        .context("set-up needs Debian; CONTRIBUTING.md lists what to install elsewhere")?;
    let is_installed = |package: &str| {
        installed.lines().any(|line| line.strip_prefix("installed ") == Some(package))
    };
    let missing: Vec<_> =
        packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if !missing.is_empty() {
        eprintln!("installing {}", missing.join(" "));
        apt_get_as_root()?.arg("update").show()?;
        apt_get_as_root()?
            .args(["install", "--yes", "--no-install-recommends"])
            .args(missing)
            .show()?;
    }
    Ok(())
}

pub fn apt_get_as_root() -> Result<Command> {
    let is_root = Command::new("id").arg("-u").read()?.trim() == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args([
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
        "-o",
        "DPkg::Lock::Timeout=600",
    ]);
    Ok(command)
}

/// Installs a package from conda-forge into `folder`, unless it is there.
pub fn conda_forge(folder: &Path, package: &str) -> Result<()> {
    install(folder, |folder| {
        let mut micromamba = Command::new("micromamba");
        micromamba
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", package, "--prefix"])
            .arg(folder)
            .show()
    })
}

fn intel_runtime(folder: &Path) -> Result<()> {
    let wheels = ["intel-opencl-rt", "intel-cmplr-lib-rt"]
        .map(|name| format!("{name}=={}", tools::INTEL_RUNTIME));
    pip_install(folder)?.args(wheels).show()
}

fn hlsl_headers(folder: &Path, version: u32, wheel: &str) -> Result<()> {
    let scratch = folder.join("scratch");
    let unpacked = scratch.join("unpacked");
    pip_install(&scratch)?
        .args(["--no-deps", &format!("clang-tidy=={wheel}"), "--target"])
        .arg(&unpacked)
        .show()?;
    let include = unpacked.join(format!("clang_tidy/data/lib/clang/{version}/include"));
    for name in ["hlsl.h", "hlsl"] {
        fs::rename(include.join(name), folder.join(name))?;
    }
    Ok(fs::remove_dir_all(scratch)?)
}

/// Makes a Python environment in `folder`, and returns the command that installs wheels with it.
fn pip_install(folder: &Path) -> Result<Command> {
    Command::new("python3").args(["-m", "venv"]).arg(folder).show()?;
    let mut pip = Command::new(folder.join("bin/pip"));
    pip.args(["install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"]);
    Ok(pip)
}

/// Has `create` make `folder`, unless an earlier run finished doing so.
pub fn install(folder: &Path, create: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    fs::create_dir_all(tools::cache())?;
    let lock = File::create(tools::cache().join("lock"))?;
    lock.lock()?;
    let finished = folder.join("finished");
    if !finished.exists() {
        eprintln!("preparing {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        create(folder)?;
        File::create(finished)?;
    }
    Ok(())
}
