//! Measures llspv beside the other compilers between LLVM IR, SPIR-V and PTX. Every table in
//! `docs/performance.md` that is marked `bench`, and the README's chart and range, come from here,
//! so anyone can repeat them.

mod chart;
mod comparison;
mod compilers;
mod drivers;
mod growth;
mod inputs;
mod library;
mod linking;
mod page;
mod ptx;
mod ratios;
mod reverse;
mod shapes;
mod size;
mod speed;
mod stopwatch;
mod sycl;
mod vulkan_kernels;

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use tempfile::TempDir;

use crate::setup;

#[derive(clap::Args)]
pub struct Options {
    /// What to measure [default: all]
    parts: Vec<Part>,
    /// How often each compiler gets its turn.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Put the tables into docs/performance.md, and renew docs/speed.svg and the README's range if
    /// every part that they show ran.
    #[arg(long)]
    write: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Time and memory on kernels, from bitcode.
    Bitcode,
    /// Time and memory on kernels, from text.
    Text,
    /// Time and memory on hashcat's kernel and on SYCL's library of tables.
    Large,
    /// Time and memory on a SYCL program's device images.
    Sycl,
    /// Time and memory on shaders.
    Vulkan,
    /// Time and memory on small kernels that need libraries.
    Linking,
    /// Time and memory on kernels, to PTX.
    Ptx,
    /// Time and memory from SPIR-V to bitcode.
    Reverse,
    /// How time and memory grow with the input.
    Growth,
    /// Time and allocations of the library in a running process.
    Library,
    /// The size of the modules.
    Size,
    /// The time that OpenCL drivers take to build the modules.
    Build,
    /// The time that the kernels take to run.
    Run,
    /// The registers, the stack and the time that ptxas needs for the modules of PTX.
    Ptxas,
    /// The time that the kernels take to run after the way back.
    ReverseRun,
    /// The time to compile kernels for Vulkan, beside that for OpenCL.
    VulkanKernels,
    /// The time that kernels take to run on lavapipe, beside the same code as HLSL.
    VulkanRun,
}

/// The parts that the summary and the chart show.
const SUMMARISED: [Part; 8] = [
    Part::Bitcode,
    Part::Text,
    Part::Large,
    Part::Sycl,
    Part::Vulkan,
    Part::Linking,
    Part::Ptx,
    Part::Reverse,
];

/// What all parts of one run share.
struct Bench {
    /// The program that is measured.
    llspv: PathBuf,
    rounds: u32,
    scratch: TempDir,
    sycl: OnceCell<sycl::DeviceCode>,
}

impl Bench {
    /// Returns the path for a file that lasts as long as the run.
    fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(name)
    }
}

/// Measures the program `llspv`, and prints a table for each chosen part.
pub fn run(options: Options, llspv: PathBuf) -> Result<()> {
    setup::run()?;
    compilers::install()?;
    let bench = Bench {
        llspv,
        rounds: options.rounds,
        scratch: tempfile::tempdir()?,
        sycl: OnceCell::new(),
    };
    let docs = crate::root().join("docs");
    let show = |region: &str, text: &str| {
        println!("{region}:\n\n{text}");
        if options.write { page::fill(&docs.join("performance.md"), region, text) } else { Ok(()) }
    };
    show("machine", &format!("{}; {} rounds.\n", machine()?, bench.rounds))?;

    let is_chosen = |part: &Part| options.parts.is_empty() || options.parts.contains(part);
    let mut comparisons = Vec::new();
    for part in Part::value_variants().iter().copied().filter(is_chosen) {
        let mut keep = |finished: Vec<comparison::Comparison>| {
            let table = ratios::table(&finished);
            comparisons.extend(finished);
            table
        };
        let table = match part {
            Part::Bitcode => keep(speed::kernels(&bench, speed::Form::Bitcode)?),
            Part::Text => keep(speed::kernels(&bench, speed::Form::Text)?),
            Part::Large => keep(speed::large_files(&bench)?),
            Part::Sycl => keep(speed::sycl(&bench)?),
            Part::Vulkan => keep(speed::shaders(&bench)?),
            Part::Linking => keep(linking::measure(&bench)?),
            Part::Ptx => keep(ptx::speed(&bench)?),
            Part::Reverse => keep(reverse::speed(&bench)?),
            Part::ReverseRun => drivers::reverse_table(&bench)?,
            Part::VulkanKernels => vulkan_kernels::compile_table(&bench)?,
            Part::VulkanRun => vulkan_kernels::run_table(&bench)?,
            Part::Ptxas => ptx::code_table(&bench)?,
            Part::Growth => growth::table(&bench)?,
            Part::Library => library::table(&bench)?,
            Part::Size => size::table(&bench)?,
            Part::Build => drivers::build_table(&bench)?,
            Part::Run => drivers::run_table(&bench)?,
        };
        show(part.to_possible_value().unwrap_or_default().get_name(), &table)?;
    }
    if SUMMARISED.iter().all(is_chosen) {
        show("summary", &ratios::summary(&comparisons))?;
        let range = ratios::range(&comparisons);
        println!("range:\n\n{range}");
        if options.write {
            page::fill(&crate::root().join("README.md"), "range", &range)?;
            fs::write(docs.join("speed.svg"), chart::draw(&comparisons))?;
        }
    }
    Ok(())
}

/// Describes this machine's processor.
fn machine() -> Result<String> {
    let description = fs::read_to_string("/proc/cpuinfo")?;
    let model =
        description.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let model = model.map_or("Unknown processor", |(_, model)| model.trim());
    Ok(format!("{model}, {} cores", std::thread::available_parallelism()?))
}
