//! Whole-process time and memory beside the other compilers, on darktable's kernels.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};

use crate::setup;

/// The newest release whose IR every peer reads.
const CLANG: u32 = 19;

struct Compiler {
    name: &'static str,
    program: PathBuf,
    flags: &'static [&'static str],
    reads_text: bool,
}

struct Cost {
    time: Duration,
    megabytes: f64,
}

pub fn run(llspv: PathBuf, rounds: u32) -> Result<()> {
    let mut compilers = install_peers()?;
    let scratch = tempfile::tempdir()?;
    let output = scratch.path().join("out.spv");
    let (optimised, unoptimised) = (corpus("O2")?, corpus("O0")?);
    let accepted = |files: &[PathBuf]| -> Vec<PathBuf> {
        let accepts =
            |file: &&PathBuf| compilers.iter().all(|peer| peer.time(file, &output).is_ok());
        files.iter().filter(accepts).cloned().collect()
    };
    let separate = accepted(&optimised);
    let linked = vec![link(&accepted(&unoptimised), scratch.path())?];
    compilers.insert(0, Compiler { name: "llspv", program: llspv, flags: &[], reads_text: true });

    println!("{}; the best of {rounds} interleaved rounds.", processor()?);
    println!(
        "Of darktable's {} files, each workload has those that every peer compiles.\n",
        optimised.len()
    );
    println!(
        "| Workload | Compiler | Time | × llspv | Peak memory | × llspv |\n|---|---|--:|--:|--:|--:|"
    );
    for (title, bitcode) in [
        (format!("{} files at `-O2`", separate.len()), separate),
        ("One linked `-O0` module".into(), linked),
    ] {
        let text: Vec<_> = bitcode.iter().map(|file| file.with_extension("ll")).collect();
        let readers: Vec<_> = compilers.iter().filter(|compiler| compiler.reads_text).collect();
        compare(
            &format!("{title}, bitcode"),
            &bitcode,
            &compilers.iter().collect::<Vec<_>>(),
            rounds,
            &output,
        )?;
        compare(&format!("{title}, text"), &text, &readers, rounds, &output)?;
    }
    Ok(())
}

fn install_peers() -> Result<Vec<Compiler>> {
    ensure!(
        tools::has_micromamba(),
        "the benchmark needs micromamba, to install llvm-spirv and clang 23"
    );
    setup::run()?;
    setup::debian(&["time"])?;
    let translator = tools::cache().join("llvm-spirv-19");
    setup::conda_forge(&translator, "llvm-spirv-19")?;
    Ok(vec![
        Compiler {
            name: "llvm-spirv 19",
            program: translator.join("bin/llvm-spirv-19"),
            flags: &[],
            reads_text: false,
        },
        Compiler {
            name: "llc 22",
            program: "llc-22".into(),
            flags: &["-O0", "-mtriple=spirv64-unknown-unknown", "-filetype=obj"],
            reads_text: true,
        },
        Compiler {
            name: "clang 23",
            program: tools::newest_clang_folder().join("bin/clang-23"),
            flags: &[
                "--target=spirv64-unknown-unknown",
                "-O0",
                "-c",
                "-w",
                "-fno-crash-diagnostics",
                "-x",
                "ir",
            ],
            reads_text: true,
        },
    ])
}

/// Prints one workload's rows. The first compiler is llspv.
fn compare(
    title: &str,
    files: &[PathBuf],
    compilers: &[&Compiler],
    rounds: u32,
    output: &Path,
) -> Result<()> {
    let mut bytes = 0;
    for file in files {
        compilers[0].command(file, output).read()?;
        spirv::validate(output, &[])?;
        bytes += fs::metadata(file)?.len();
    }
    let largest = files
        .iter()
        .max_by_key(|file| fs::metadata(file).map_or(0, |file| file.len()))
        .context("no file")?;
    let mut costs: Vec<_> = compilers
        .iter()
        .map(|compiler| {
            compiler
                .peak_megabytes(largest, output)
                .map(|megabytes| Cost { time: Duration::MAX, megabytes })
        })
        .collect();
    for _ in 0..rounds {
        for (compiler, cost) in compilers.iter().zip(&mut costs) {
            if let Ok(cost) = cost {
                let time =
                    files.iter().map(|file| compiler.time(file, output)).sum::<Result<_>>()?;
                cost.time = cost.time.min(time);
            }
        }
    }
    let base = costs[0].as_ref().ok().context("cannot measure llspv's memory")?;
    let mut title = format!("{title} ({:.1} MB)", bytes as f64 / 1e6);
    for (Compiler { name, .. }, cost) in compilers.iter().zip(&costs) {
        let figures =
            cost.as_ref().map_or_else(|_| "fails | | |".to_owned(), |cost| cost.beside(base));
        println!("| {} | {name} | {figures} |", std::mem::take(&mut title));
    }
    Ok(())
}

impl Cost {
    fn beside(&self, base: &Cost) -> String {
        let Cost { time, megabytes } = self;
        let (slower, larger) = (time.div_duration_f64(base.time), megabytes / base.megabytes);
        format!(
            "{:.1} ms | {slower:.1} | {megabytes:.1} MiB | {larger:.1}",
            time.as_secs_f64() * 1e3
        )
    }
}

impl Compiler {
    fn command(&self, input: &Path, output: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.flags).arg(input).arg("-o").arg(output);
        command
    }

    fn time(&self, input: &Path, output: &Path) -> Result<Duration> {
        let mut command = self.command(input, output);
        // `cargo run` lengthens the library search path, which would slow every start.
        command.env_remove("LD_LIBRARY_PATH").stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        command.show()?;
        Ok(start.elapsed())
    }

    /// Taken through GNU time, because a direct child's peak would include this process's own.
    fn peak_megabytes(&self, input: &Path, output: &Path) -> Result<f64> {
        let (command, report) = (self.command(input, output), output.with_extension("time"));
        let mut time = tools::system("time")?;
        time.args(["--format=%M", "--output"])
            .arg(&report)
            .arg(command.get_program())
            .args(command.get_args())
            .read()?;
        Ok(fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0)
    }
}

/// The kernels as bitcode files, each with its text beside it.
fn corpus(level: &str) -> Result<Vec<PathBuf>> {
    let package = tools::cache().join("darktable");
    setup::install(&package, download_kernels)?;
    let sources = package.join("usr/share/darktable/kernels");
    let folder = tools::cache().join(format!("darktable-clang{CLANG}-{level}"));
    setup::install(&folder, |folder| {
        fs::create_dir(folder)?;
        for source in files(&sources, "cl")? {
            let bitcode = folder.join(source.file_name().unwrap_or_default()).with_extension("bc");
            // Drivers give a plain `inline` function a body; C99's rule would leave none at -O0.
            let flags = ["-c", "-w", "-fgnu89-inline", &format!("-{level}"), "-I"];
            tools::clang(CLANG)?
                .args(flags)
                .args([&sources, &source])
                .arg("-o")
                .arg(&bitcode)
                .read()?;
            disassemble(&bitcode)?;
        }
        Ok(())
    })?;
    files(&folder, "bc")
}

fn download_kernels(folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    setup::apt_get_as_root()?.arg("update").show()?;
    Command::new("apt-get").args(["-qq", "download", "darktable"]).current_dir(folder).read()?;
    for package in files(folder, "deb")? {
        Command::new("dpkg-deb").arg("--extract").arg(&package).arg(folder).read()?;
        fs::remove_file(package)?;
    }
    Ok(())
}

fn link(files: &[PathBuf], folder: &Path) -> Result<PathBuf> {
    let (first, rest) = files.split_first().context("no file is compiled by every peer")?;
    let linked = folder.join("linked.bc");
    // The files define the same helper functions.
    let overrides = rest.iter().map(|file| format!("--override={}", file.display()));
    tools::llvm("llvm-link", CLANG)?.arg(first).args(overrides).arg("-o").arg(&linked).read()?;
    disassemble(&linked)?;
    Ok(linked)
}

fn disassemble(bitcode: &Path) -> Result<()> {
    tools::llvm("llvm-dis", CLANG)?.arg(bitcode).arg("-o").arg(bitcode.with_extension("ll")).show()
}

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|actual| actual == extension));
    paths.sort();
    Ok(paths)
}

fn processor() -> Result<String> {
    let description = fs::read_to_string("/proc/cpuinfo")?;
    let model =
        description.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let model = model.map_or("Unknown processor", |(_, model)| model.trim());
    Ok(format!("{model}, {} cores", std::thread::available_parallelism()?))
}
