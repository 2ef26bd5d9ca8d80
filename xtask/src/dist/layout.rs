//! Links the command again, with the code that a usual run executes side by side.
//!
//! Linux maps an executable 64 KiB at a time as it is touched, and a small kernel would otherwise
//! touch most of those blocks. The profile cannot say what to put together: it knows nothing of the
//! standard library or of libc, nor of the cold parts that LLVM splits off a function, many of
//! which do run once. So the order comes from tracing the finished code under Valgrind.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

use super::training::{Arguments, Runs};

/// Tracing is slow, and one run in so many finds nearly all the code. SYCL's few runs all differ.
const SAMPLE: usize = 3;

/// Returns the flags that make a build keep its symbols, and LLD save its inputs in `archive`.
/// `lld_flag` is what rustc needs in front of an option for LLD, such as `-Clink-arg=-Wl,`.
pub fn flags(lld_flag: &str, archive: &Path) -> [String; 3] {
    [
        "-Cstrip=none".into(),
        "-Cllvm-args=-enable-split-machine-functions".into(),
        format!("{lld_flag}--reproduce={}", archive.display()),
    ]
}

/// Returns the names of the code that `llspv` executes, one on a line. Those that most of the usual
/// runs need come first, then those for SYCL, for debug information and for the way back, and those that
/// only the large runs need come last.
pub fn order(llspv: &Path, runs: &Runs, llvm: u32) -> Result<String> {
    let table = tools::llvm("llvm-nm", llvm)?.args(["--defined-only", "-n"]).arg(llspv).read()?;
    let symbols = Vec::from_iter(table.lines().filter_map(|line| {
        let (address, name) = (line.split(' ').next()?, line.split(' ').nth(2)?);
        Some((u64::from_str_radix(address, 16).ok()?, name))
    }));
    let mut counts = vec![[0; 5]; symbols.len()];
    let Runs { usual, sycl, debug, reverse, large, .. } = runs;
    let kinds = [(usual, SAMPLE), (sycl, 1), (debug, SAMPLE), (reverse, SAMPLE), (large, SAMPLE)];
    for (kind, (runs, sample)) in kinds.into_iter().enumerate() {
        for arguments in runs.iter().step_by(sample) {
            let owners = executed(llspv, arguments)?.into_iter().filter_map(|address| {
                symbols.partition_point(|symbol| symbol.0 <= address).checked_sub(1)
            });
            BTreeSet::from_iter(owners).into_iter().for_each(|owner| counts[owner][kind] += 1);
        }
    }
    let mut used = Vec::from_iter(symbols.iter().zip(counts).filter(|it| it.1 != [0; 5]));
    ensure!(!used.is_empty(), "Valgrind lists no code of {}", llspv.display());
    used.sort_by_key(|it| Reverse(it.1));
    Ok(used.iter().map(|((_, name), _)| format!("{name}\n")).collect())
}

/// Returns the address of each basic block that one run executes.
fn executed(llspv: &Path, arguments: &Arguments) -> Result<Vec<u64>> {
    let blocks = tempfile::NamedTempFile::new()?;
    tools::system("valgrind")?
        .args(["--tool=exp-bbv", "--vex-guest-chase=no", "--bb-out-file=/dev/null"])
        .arg(format!("--pc-out-file={}", blocks.path().display()))
        .arg(llspv)
        .args(arguments)
        .quietly()?;
    // A line is `F:NUMBER:ADDRESS:NAME`. It lacks the name for the cold part of a function.
    let address = |line: &str| u64::from_str_radix(line.split(':').nth(2)?, 16).ok();
    Ok(fs::read_to_string(blocks)?.lines().filter_map(address).collect())
}

/// Repeats the link that LLD saved in `archive`, in the order of the names in the file `order`.
/// Going through Cargo again would repeat minutes of link-time optimisation.
pub fn link(archive: &Path, order: &Path, output: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut tar = Command::new("tar");
    tar.args(["--strip-components=1", "-xf"]).arg(archive).current_dir(&folder).quietly()?;
    // The saved command reads every file from this folder.
    fs::copy(order, folder.path().join("order.txt"))?;
    let mut rustc = Command::new("rustc");
    let libraries = rustc.args(["--print", "target-libdir"]).current_dir(crate::root()).read()?;
    let target = Path::new(libraries.trim()).parent().context("rustc has no folder of tools")?;
    Command::new(target.join("bin/gcc-ld/ld.lld"))
        .args(["@response.txt", "--strip-all", "--symbol-ordering-file=order.txt"])
        // Sorting the rest by the call graph would scatter libc among it.
        .args(["--call-graph-profile-sort=none", "--no-warn-symbol-ordering", "-o"])
        .arg(output)
        .current_dir(&folder)
        .quietly()
}
