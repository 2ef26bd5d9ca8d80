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

/// Installs whatever the tests need and do not have yet.
pub fn run() -> Result<()> {
    debian(DEBIAN_PACKAGES)?;
    install(&tools::intel_runtime_folder(), intel_runtime)?;
    if has_micromamba() {
        conda_forge(&tools::spirv_tools_folder(), "spirv-tools>=2026")?;
    } else if !tools::spirv_tools_are_current() {
        debian(&["spirv-tools"])?;
        eprintln!(
            "note: there is no micromamba, so the tests use Debian's old spirv-tools. It checks fewer rules, and\n\
             tests of SPIR-V that it does not know are reported as ignored. To run them, install micromamba\n\
             and run `cargo xtask setup` again."
        );
    }
    Ok(())
}

pub fn has_micromamba() -> bool {
    tools::system("micromamba").is_ok()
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
    Command::new("python3").args(["-m", "venv"]).arg(folder).show()?;
    let wheels = ["intel-opencl-rt", "intel-cmplr-lib-rt"]
        .map(|name| format!("{name}=={}", tools::INTEL_RUNTIME));
    Command::new(folder.join("bin/pip"))
        .args(["install", "--quiet", "--only-binary=:all:"])
        .args(wheels)
        .show()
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
