//! Tests llspv differentially: a generated program must compute the same on a driver, through
//! llspv, as on the host through `lli`. This finds the combinations of types and operations that no
//! written test has.
//!
//! Programs with odd seeds go through LLVM's `-O2` first, and half of those kernels through that of
//! its newest release. Several share a module, to spread the cost of starting the tools, and are
//! run alone only after a failure.

mod execute;
mod generate;
mod nvptx;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use generate::{Program, hex, resources};

/// The usual size of a program, in steps.
pub const STEPS: usize = 16;

const SEEDS_PER_BATCH: u64 = 16;

/// Whether the programs are kernels or shaders.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Api {
    OpenCl,
    Vulkan,
}

/// What the programs are compiled to, and so where they run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    OpenCl,
    Vulkan,
    /// Kernels, compiled for Vulkan.
    VulkanKernels,
    /// SPIR-V, and from that LLVM bitcode, which the OpenCL driver is given.
    RoundTrip,
    /// PTX, from IR for `spir64`.
    Ptx,
    /// PTX, from IR for `nvptx64`.
    Nvptx,
    /// The same with `llc` in place of llspv, which tests the interpreter.
    Llc,
}

impl Target {
    fn api(self) -> Api {
        if self == Target::Vulkan { Api::Vulkan } else { Api::OpenCl }
    }

    /// Returns a generated module as the compiler is given it.
    fn input(self, module: &str) -> String {
        match self {
            Target::Nvptx => nvptx::from_spir(module),
            Target::Llc => nvptx::for_llc(&nvptx::from_spir(module)),
            _ => module.to_owned(),
        }
    }
}

/// What one run of the differential test generates and tests.
pub struct Settings {
    pub target: Target,
    pub compiler: PathBuf,
    /// How many operations, branches, memory accesses and so on a program has.
    pub steps: usize,
    /// Where failing programs are saved.
    pub failures: PathBuf,
}

/// A program whose results differed, or that some tool failed on.
pub struct Failure {
    /// The file that holds the program.
    pub saved: PathBuf,
    pub reason: String,
    /// Whether llspv may be blameless: LLVM fails on the program, or disagrees with itself about
    /// the value that differs.
    pub inconclusive: bool,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.inconclusive { "inconclusive" } else { "FAILED" };
        write!(out, "{verdict} {}: {}", self.saved.display(), self.reason.trim_end())
    }
}

/// Splits `seeds` into ranges of the size to check at once.
pub fn batches(seeds: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    seeds
        .clone()
        .step_by(SEEDS_PER_BATCH as usize)
        .map(move |first| first..seeds.end.min(first + SEEDS_PER_BATCH))
}

/// What a program goes through before llspv gets it.
#[derive(Clone, Copy, PartialEq)]
enum Optimiser {
    None,
    Opt,
    NewestClang,
}

impl Optimiser {
    fn of(target: Target, program: &Program) -> Self {
        match (program.seed % 4, target) {
            (0 | 2, _) => Self::None,
            (1, _) | (_, Target::Vulkan | Target::Llc) => Self::Opt,
            _ => Self::NewestClang,
        }
    }
}

/// Splits `programs` into the groups that can share a module.
fn by_optimiser(target: Target, programs: &[Program]) -> impl Iterator<Item = Vec<&Program>> {
    let group =
        |it| Vec::from_iter(programs.iter().filter(|program| Optimiser::of(target, program) == it));
    let groups = [Optimiser::None, Optimiser::Opt, Optimiser::NewestClang].map(group);
    groups.into_iter().filter(|group| !group.is_empty())
}

/// Returns the text of the modules that llspv is given for the kernels with these seeds.
pub fn kernel_modules(seeds: Range<u64>) -> Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let programs = Vec::from_iter(seeds.map(|seed| generate::program(Target::OpenCl, seed, STEPS)));
    by_optimiser(Target::OpenCl, &programs)
        .map(|group| source(Target::OpenCl, &group, folder.path()))
        .collect()
}

impl Settings {
    /// Compares llspv with `lli` on the programs for `seeds`.
    pub fn check_compiler(&self, seeds: Range<u64>) -> Result<Vec<Failure>> {
        let folder = tempfile::tempdir()?;
        let programs: Vec<_> =
            seeds.map(|seed| generate::program(self.target, seed, self.steps)).collect();
        let mut failures = Vec::new();
        for group in &Vec::from_iter(by_optimiser(self.target, &programs)) {
            let Err(error) = self.compare_together(group, folder.path()) else { continue };
            let known = failures.len();
            for program in group {
                failures.extend(self.compare_alone(program, folder.path())?);
            }
            if failures.len() == known {
                let name = format!("{}-together", group[0].seed);
                failures.push(self.save_failure(
                    &name,
                    &source(self.target, group, folder.path())?,
                    &error,
                    false,
                )?);
            }
        }
        Ok(failures)
    }

    /// Checks, without llspv, that the programs for `seeds` are well defined.
    pub fn check_generator(&self, seeds: Range<u64>) -> Result<Vec<Failure>> {
        let folder = tempfile::tempdir()?;
        let mut failures = Vec::new();
        for program in seeds.map(|seed| generate::program(self.target, seed, self.steps)) {
            let [plain, others @ ..] = reference_results(&program, folder.path());
            let agrees = |plain: Vec<u8>| {
                others.into_iter().try_for_each(|other| check_same(&program, &plain, &other?))
            };
            if let Err(error) = plain.and_then(agrees) {
                let module = generate::portable_module(&[&program]);
                failures.push(self.save_failure(
                    &program.seed.to_string(),
                    &module,
                    &error,
                    false,
                )?);
            }
        }
        Ok(failures)
    }

    /// Compares llspv with `lli` on one module that holds all of `programs`.
    fn compare_together(&self, programs: &[&Program], folder: &Path) -> Result<()> {
        let module = source(self.target, programs, folder)?;
        let actual = execute::on_driver(self, &module, programs, folder)?;
        let expected = reference(self.target, &module, programs, folder)?;
        let mut results = programs.iter().zip(expected.iter().zip(&actual));
        results.try_for_each(|(program, (expected, actual))| check_same(program, expected, actual))
    }

    /// Compares llspv with `lli` on one program. Returns `None` if they agree, and otherwise saves
    /// the program as a file test that expects `lli`'s results.
    fn compare_alone(&self, program: &Program, folder: &Path) -> Result<Option<Failure>> {
        let name = program.seed.to_string();
        let reference = source(self.target, &[program], folder).and_then(|module| {
            Ok((reference(self.target, &module, &[program], folder)?.remove(0), module))
        });
        let (expected, module) = match reference {
            Ok(reference) => reference,
            Err(error) => {
                return self
                    .save_failure(&name, &generate::module(&[program]), &error, true)
                    .map(Some);
            }
        };
        let actual =
            execute::on_driver(self, &module, &[program], folder).map(|mut all| all.remove(0));
        let offset = actual.as_ref().ok().and_then(|actual| first_difference(&expected, actual));
        let is_llc_refusal = actual.as_ref().is_err_and(anyhow::Error::is::<execute::LlcFailed>);
        let Err(error) = actual.and_then(|actual| check_same(program, &expected, &actual)) else {
            return Ok(None);
        };
        let disputed = offset.is_some_and(|offset| {
            reference_results(program, folder)
                .iter()
                .flatten()
                .any(|other| other[offset] != expected[offset])
        });
        let (kernel, initial, expected) =
            (&program.kernel, words(&program.memory), words(&expected));
        let setting = match self.target {
            Target::Vulkan => shader_directives(),
            Target::Llc => "; peer: llc".to_owned(),
            _ => format!("; build: {}", execute::build_options(&module)),
        };
        let module = self.target.input(&module);
        let test = format!(
            "{module}\n{setting}\n; kernel: {kernel}\n; init:{initial}\n; expect:{expected}\n"
        );
        self.save_failure(&name, &test, &error, disputed || is_llc_refusal).map(Some)
    }

    fn save_failure(
        &self,
        name: &str,
        text: &str,
        error: &anyhow::Error,
        inconclusive: bool,
    ) -> Result<Failure> {
        fs::create_dir_all(&self.failures)?;
        let saved = self.failures.join(format!("{:?}-seed-{name}.ll", self.target));
        fs::write(&saved, text)?;
        Ok(Failure { saved, reason: format!("{error:#}"), inconclusive })
    }
}

/// Returns the module that llspv is given for `programs`, which all have one optimiser.
fn source(target: Target, programs: &[&Program], folder: &Path) -> Result<String> {
    let module = generate::module(programs);
    match Optimiser::of(target, programs[0]) {
        Optimiser::None => Ok(module),
        Optimiser::Opt => execute::optimise(&module, folder),
        Optimiser::NewestClang => execute::optimise_with_newest(&module, folder),
    }
}

/// Returns what `lli` computes from `module`. It cannot run a shader or read the newest clang's
/// output, so for those it gets the portable form of `programs` instead.
fn reference(
    target: Target,
    module: &str,
    programs: &[&Program],
    folder: &Path,
) -> Result<execute::Buffers> {
    if programs[0].api == Api::Vulkan
        || Optimiser::of(target, programs[0]) == Optimiser::NewestClang
    {
        return execute::on_host(&generate::portable_module(programs), programs, folder);
    }
    execute::on_host(module, programs, folder)
}

/// Returns the directives with which a file test provides a generated shader's resources.
fn shader_directives() -> String {
    let fixed = resources::uniform_bytes();
    let mut text = format!(
        "; spirv-val: --scalar-block-layout\n; push:{}\n; arg: @{} uniform{}",
        words(&fixed[..resources::PUSH_CONSTANT_BYTES]),
        resources::UNIFORM_BINDING,
        words(&fixed),
    );
    for (binding, index) in resources::SCRATCH {
        text += &if index == 0 {
            format!("\n; arg: @{binding} buffer")
        } else {
            "\n; arg: + buffer".to_owned()
        };
    }
    text
}

/// Returns what `lli` computes from three forms of the program: as it is, optimised, and folded by
/// `opt` from known inputs.
///
/// Undefined behaviour in the program, or a bug in LLVM, is likely to make them differ.
fn reference_results(program: &Program, folder: &Path) -> [Result<Vec<u8>>; 3] {
    let module = generate::portable_module(&[program]);
    let folded = execute::optimise(&execute::with_known_inputs(&module, program), folder);
    [Ok(module.clone()), execute::optimise(&module, folder), folded]
        .map(|module| Ok(execute::on_host(&module?, &[program], folder)?.remove(0)))
}

fn first_difference(expected: &[u8], actual: &[u8]) -> Option<usize> {
    expected.iter().zip(actual).position(|(expected, actual)| expected != actual)
}

/// Checks that two buffers are equal. The error names the instruction whose result is the first to
/// differ.
fn check_same(program: &Program, expected: &[u8], actual: &[u8]) -> Result<()> {
    ensure!(
        actual.len() == expected.len(),
        "{} bytes came back, of {}",
        actual.len(),
        expected.len()
    );
    let Some(offset) = first_difference(expected, actual) else { return Ok(()) };
    let part = program
        .parts
        .iter()
        .rfind(|part| part.bytes.start <= offset)
        .context("the first part is at 0")?;
    if !part.bytes.contains(&offset) {
        bail!("a stray write at byte {offset}, after {}", part.origin);
    }
    let [expected, actual] =
        [expected, actual].map(|buffer| hex(buffer[part.bytes.clone()].iter().rev()));
    bail!(
        "{}\n  at byte {}, highest byte first\n  lli: {expected}\n  got: {actual}",
        part.origin,
        part.bytes.start
    )
}

/// Spells a buffer as the continuation lines of a directive.
fn words(buffer: &[u8]) -> String {
    let line = |line: &[u8]| {
        line.chunks(4).map(|word| format!(" 0x{}", hex(word.iter().rev()))).collect::<String>()
    };
    buffer.chunks(32).map(|bytes| format!("\n;  {}", line(bytes))).collect()
}
