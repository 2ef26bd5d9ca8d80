//! Makes the files of a release, in `target/dist`: an archive, and the Python wheel. Both have the
//! command that [`dist`] builds.
//!
//! The archive unpacks to one folder, whose `bin`, `include`, `lib` and `share` go under a prefix.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use llspv_testkit::process::Run;

use crate::{dist, install, setup};

/// The flag that prints each file under `share`.
const GENERATED: [(&str, &str); 4] = [
    ("--man", "man/man1/llspv.1"),
    ("--completions=bash", "bash-completion/completions/llspv"),
    ("--completions=fish", "fish/vendor_completions.d/llspv.fish"),
    ("--completions=zsh", "zsh/site-functions/_llspv"),
];

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    command: dist::Options,
    /// Build only the command.
    #[arg(long)]
    only_command: bool,
}

/// Builds what the options ask for, and prints each path. That of the command is the last.
pub fn run(options: &Options) -> Result<()> {
    let command = dist::build(&options.command)?;
    if !options.only_command {
        let folder = crate::output_folder("dist")?;
        println!("{}", archive(&command, &folder)?.display());
        println!("{}", wheel(&command, &folder)?.display());
    }
    println!("{}", command.display());
    Ok(())
}

fn archive(command: &Path, folder: &Path) -> Result<PathBuf> {
    let name = format!("llspv-{}-{}", env!("CARGO_PKG_VERSION"), dist::about_rustc("host")?);
    let staging = tempfile::tempdir()?;
    let prefix = staging.path().join(&name);
    install::run(&prefix, false)?;
    fs::create_dir(prefix.join("bin"))?;
    fs::copy(command, prefix.join("bin/llspv"))?;
    for (flag, path) in GENERATED {
        let text = Command::new(command).arg(flag).read()?;
        install::put(&prefix.join("share").join(path), text.as_bytes())?;
    }
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        install::put(
            &prefix.join("share/doc/llspv").join(file),
            &fs::read(crate::root().join(file))?,
        )?;
    }
    let archive = folder.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    tar.args(["--owner=0", "--group=0", "--sort=name", "-czf"]).arg(&archive).arg(name);
    tar.current_dir(&staging).quietly().map(|()| archive)
}

/// Builds the wheel as pip does, but with the `manylinux` tag that a package index asks for.
fn wheel(command: &Path, folder: &Path) -> Result<PathBuf> {
    let built = tempfile::tempdir()?;
    Command::new(setup::python()?)
        .args(["-m", "pip", "wheel", "--disable-pip-version-check", "--wheel-dir"])
        .args([built.path(), crate::root()])
        .env("LLSPV_COMMAND", command)
        .env("MATURIN_PEP517_ARGS", "--compatibility pypi")
        .quietly()?;
    let wheel = fs::read_dir(&built)?.next().expect("pip has succeeded")?;
    let path = folder.join(wheel.file_name());
    fs::copy(wheel.path(), &path)?;
    Ok(path)
}
