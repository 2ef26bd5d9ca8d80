//! Installs and unpacks Debian's packages with `apt-get`, through `sudo` unless run by root.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use llspv_testkit::process::Run;

/// The code name of Debian 12.
const RELEASE: &str = "bookworm";

/// Installs those of `packages` that are missing.
pub fn install(packages: &[&str]) -> Result<()> {
    let installed = Command::new("dpkg-query")
        .args(["--show", "--showformat=${db:Status-Status} ${Package}\n"])
        .read()
        .context("set-up needs Debian; CONTRIBUTING.md lists what to install elsewhere")?;
    let is_installed = |package: &str| {
        installed.lines().any(|line| line.strip_prefix("installed ") == Some(package))
    };
    let missing: Vec<_> =
        packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("installing {}", missing.join(" "));
    let scratch = tempfile::tempdir()?;
    let options = with_security_suite(scratch.path())?;
    apt_get_as_root()?.args(&options).arg("update").quietly()?;
    apt_get_as_root()?
        .args(&options)
        .args(["install", "--yes", "--no-install-recommends"])
        .args(missing)
        .quietly()
}

/// Unpacks the files of `package` into `folder`, without installing it or its dependencies.
pub fn unpack(package: &str, folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    apt_get_as_root()?.arg("update").quietly()?;
    Command::new("apt-get").args(["-qq", "download", package]).current_dir(&scratch).quietly()?;
    for archive in fs::read_dir(&scratch)? {
        Command::new("dpkg-deb").arg("--extract").arg(archive?.path()).arg(folder).quietly()?;
    }
    Ok(())
}

/// Returns the options that let `apt-get` see the suite of security updates, if it does not yet.
///
/// Debian 12 has LLVM 22 only in that suite, which a root made by `debootstrap` does not list. The
/// options name a longer copy of `sources.list` in `scratch`, so the system's own stays as it is.
fn with_security_suite(scratch: &Path) -> Result<Vec<String>> {
    let sources = Command::new("apt-get")
        .args(["indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"])
        .read()?;
    let Some(source) = missing_security_source(&sources) else { return Ok(Vec::new()) };
    let own = fs::read_to_string("/etc/apt/sources.list").unwrap_or_default();
    let list = scratch.join("sources.list");
    fs::write(&list, format!("{own}\n{source}\n"))?;
    Ok(vec!["-o".to_owned(), format!("Dir::Etc::SourceList={}", list.display())])
}

/// Returns the line of `sources.list` for the security updates on the mirror that is in use, or
/// `None` if they are listed already or the system is not Debian 12. Each line of `sources` is a
/// suite and its address.
fn missing_security_source(sources: &str) -> Option<String> {
    let address =
        |suite: &str| sources.lines().find_map(|line| line.strip_prefix(suite)?.strip_prefix(' '));
    let security = format!("{RELEASE}-security");
    let mirror = address(RELEASE).filter(|_| address(&security).is_none())?;
    Some(format!("deb {}-security {security} main", mirror.trim_end_matches('/')))
}

fn apt_get_as_root() -> Result<Command> {
    let is_root = Command::new("id").arg("-u").read()?.trim() == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    command.args(["-o", "DPkg::Lock::Timeout=600"]);
    Ok(command)
}

#[test]
fn security_updates_are_added_only_where_they_are_missing() {
    let bare = "bookworm file:/mirror/debian/\n";
    assert_eq!(
        missing_security_source(bare).as_deref(),
        Some("deb file:/mirror/debian-security bookworm-security main")
    );
    assert_eq!(missing_security_source(&format!("{bare}bookworm-security file:/other/\n")), None);
    assert_eq!(missing_security_source("trixie file:/mirror/debian/\n"), None);
}
