//! Carries out one file test: it compiles the file, makes the checks that every test gets and those
//! that its directives ask for, and runs the module on a driver.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::directives::Directives;
use super::{Language, Output, Test, check};
use crate::driver::{self, Job, vulkan};
use crate::process::Run;
use crate::{ptx, spirv, tools};

/// The flags with which llspv writes IR in place of SPIR-V.
const PRINTS_LLVM: [&str; 2] = ["--emit=llvm", "--emit=legalized"];

/// One test, with what running it needs.
pub struct Runner<'a> {
    pub test: &'a Test,
    pub directives: Directives,
    pub compiler: &'a Path,
    /// The folder for the files that the test makes.
    pub folder: &'a Path,
}

impl Runner<'_> {
    /// Runs the test, and returns an error for the first check that fails.
    pub fn run(mut self) -> Result<()> {
        let text = self.front_end(&self.test.path)?;
        if self.test.output.is_ptx() {
            self.choose_ptx_target(&text)?;
        }
        if self.test.output.is_ptx() || self.test.output.is_kernel_for_vulkan() {
            self.link_at_once()?;
        }
        match self.test.output {
            Output::PtxFromLlc => return self.check_llc(&text),
            Output::Llvm => return self.check_reverse(&text),
            Output::SpirvAgain => return self.check_recompiled(&text),
            Output::RoundTrip => return self.check_round_trip(&text),
            // The test for SPIR-V compares the text with its bitcode.
            Output::AlsoPtx if self.directives.errors.is_empty() => return self.check_ptx(&text),
            Output::AlsoVulkan if self.directives.errors.is_empty() => {
                return self.check_on_vulkan(&text);
            }
            _ => {}
        }
        let bitcode = self.assemble(&text)?;
        if !self.directives.errors.is_empty() {
            return self.check_refusal(&text, bitcode.as_deref());
        }
        if self.llvm_flag().is_some() {
            self.check_printed_llvm(&text)?;
            if self.directives.launches.is_empty() && self.directives.imports.is_empty() {
                return Ok(());
            }
        }
        if self.test.output == Output::Ptx {
            self.check_ptx(&text)?;
            let bitcode = bitcode.filter(|_| !self.directives.ptx.skips_bitcode);
            return bitcode.map_or(Ok(()), |bitcode| self.check_same_ptx(&text, &bitcode));
        }
        let module = self.check_module(&text)?;
        self.check_legalized(&text)?;
        if let Some(bitcode) = bitcode {
            self.check_same_from_bitcode(&bitcode, &module)?;
        }
        if self.directives.links.is_empty() {
            self.check_program(module)
        } else {
            self.check_linked(module)
        }
    }

    /// Returns the flag that asks for IR in place of SPIR-V, if the test has one.
    pub(super) fn llvm_flag(&self) -> Option<&str> {
        self.directives.flags.iter().map(String::as_str).find(|flag| PRINTS_LLVM.contains(flag))
    }

    /// Returns a path in the test's folder for something made from `source`.
    pub(super) fn derived(&self, source: &Path, extension: &str) -> PathBuf {
        self.folder.join(source.file_name().unwrap_or_default()).with_added_extension(extension)
    }

    /// Returns the path of `source` as IR text, which its front end makes unless it is that
    /// already. SPIR-V assembly gives a module.
    pub(super) fn front_end(&self, source: &Path) -> Result<PathBuf> {
        let (version, text) = (self.test.llvm_version(), self.derived(source, "ll"));
        let level = self.test.level.as_deref().unwrap_or("O2");
        let (mut command, level_flag, output_flag) = match Language::of(source) {
            Some(Language::OpenClC) => (tools::clang(version)?, format!("-{level}"), "-o"),
            Some(Language::C) => (tools::clang_for_c(version)?, format!("-{level}"), "-o"),
            Some(Language::Cuda) => {
                (tools::clang_for_cuda(version, self.gpu())?, format!("-{level}"), "-o")
            }
            Some(Language::Hlsl) => (tools::clang_for_hlsl(version)?, format!("-{level}"), "-Fc"),
            Some(Language::Rust) => {
                (tools::rustc()?, format!("-Copt-level={}", &level[1..]), "--emit=link,llvm-ir=")
            }
            Some(Language::Zig) => (tools::zig()?, format!("-{level}"), "-femit-llvm-ir="),
            Some(Language::Spirv) => return self.assemble_spirv(source),
            Some(Language::Llvm) | None => return Ok(source.to_owned()),
        };
        if output_flag == "-o" {
            command.arg("-S");
        }
        let mut output = OsString::from(output_flag);
        output.push(&text);
        command.arg(level_flag).args(&self.directives.clang_flags).arg(path::absolute(source)?);
        command.arg(output).current_dir(self.folder).read()?;
        Ok(text)
    }

    /// Assembles the text, and returns the bitcode's path. If `llvm-as` rejects the text, that is
    /// an error for a test that names an LLVM release, and otherwise gives `None`.
    fn assemble(&self, text: &Path) -> Result<Option<PathBuf>> {
        let bitcode = self.derived(text, "bc");
        match tools::assembler(self.test.llvm_version(), text, &bitcode)?.read() {
            Ok(_) => Ok(Some(bitcode)),
            Err(error) if self.test.llvm.is_some() => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Returns the command that compiles `input` with the test's flags, less those that ask for IR.
    fn command(&self, input: &Path, output: &Path) -> Command {
        let mut command = Command::new(self.compiler);
        command.arg(input).arg("-o").arg(output).args(
            self.directives.flags.iter().filter(|flag| !PRINTS_LLVM.contains(&flag.as_str())),
        );
        command
    }

    pub(super) fn compile(&self, input: &Path, extension: &str, flags: &[&str]) -> Result<PathBuf> {
        let output = self.derived(input, extension);
        self.command(input, &output).args(flags).read()?;
        Ok(output)
    }

    /// Compiles `input`, and checks the exit status and the diagnostics. Returns the path at which
    /// the output was asked for.
    pub(super) fn diagnose(
        &self,
        input: &Path,
        extension: &str,
        flags: &[&str],
        status: i32,
    ) -> Result<PathBuf> {
        let output = self.derived(input, extension);
        let result = self.command(input, &output).args(flags).capture()?;
        let stderr = String::from_utf8_lossy(&result.stderr);
        ensure!(
            result.status.code() == Some(status),
            "expected exit status {status}, got {}\n{stderr}",
            result.status
        );
        let expected: Vec<_> =
            self.directives.errors.iter().chain(&self.directives.warnings).collect();
        let may_print = self.directives.may_warn || !expected.is_empty();
        ensure!(stderr.is_empty() || may_print, "unexpected diagnostics:\n{stderr}");
        // A word in the file's own path must not satisfy a pattern.
        let message = stderr.replace(&*input.to_string_lossy(), "INPUT");
        for pattern in expected {
            ensure!(check::matches(pattern, &message), "no `{pattern}` in:\n{message}");
        }
        Ok(output)
    }

    /// Checks that the compiler refuses the text with the expected errors, and its bitcode too.
    fn check_refusal(&self, text: &Path, bitcode: Option<&Path>) -> Result<()> {
        let flag = self.llvm_flag();
        let flags = flag.as_slice();
        let output = self.diagnose(text, "spv", flags, 1)?;
        ensure!(!output.exists(), "the compiler failed but wrote its output");
        if let Some(bitcode) = bitcode {
            let status = self.command(bitcode, &output).args(flags).capture()?.status;
            ensure!(
                status.code() == Some(1),
                "the text is refused, but its bitcode gives {status}"
            );
        }
        Ok(())
    }

    /// Applies the test's checks to the IR that its flag asks for, which must also be valid.
    fn check_printed_llvm(&self, text: &Path) -> Result<()> {
        let printed = self.diagnose(text, "printed.ll", self.llvm_flag().as_slice(), 0)?;
        self.check_text(&printed)?;
        self.verify_llvm(&printed).context("llvm-as rejects the printed IR")
    }

    /// Checks that the passes leave `text` as valid IR, although only llspv's own writer reads it.
    pub(super) fn check_legalized(&self, text: &Path) -> Result<()> {
        let legalized = self.compile(text, "legalized.ll", &["--emit=legalized"])?;
        self.verify_llvm(&legalized).context("llvm-as rejects the legalised IR")
    }

    /// Runs LLVM's verifier on IR that llspv printed, by assembling it. llspv prints the syntax of
    /// [`tools::LLVM`] whatever it read, so an older release is not asked.
    fn verify_llvm(&self, printed: &Path) -> Result<()> {
        let version = match has_newest_layout(&super::read(printed)?) {
            true => tools::NEWEST_LLVM,
            false => self.test.llvm_version().max(tools::LLVM),
        };
        tools::assembler(version, printed, &self.derived(printed, "bc"))?.read().map(drop)
    }

    pub(super) fn check_text(&self, path: &Path) -> Result<()> {
        check::apply(&self.directives.checks, &String::from_utf8_lossy(&fs::read(path)?))
    }

    /// Compiles the text to SPIR-V, checks the module and its `-S` form, and returns the module's
    /// path.
    pub(super) fn check_module(&self, text: &Path) -> Result<PathBuf> {
        let module = self.diagnose(text, "spv", &[], 0)?;
        let listing = self.compile(text, "spvasm", &["-S"])?;
        spirv::validate(&module, &self.directives.validator_flags)?;
        spirv::check_assembles_to(&listing, &module)?;
        if self.llvm_flag().is_none() {
            self.check_text(&listing)?;
        }
        Ok(module)
    }

    fn check_same_from_bitcode(&self, bitcode: &Path, module: &Path) -> Result<()> {
        let from_bitcode = self.compile(bitcode, "spv", &[])?;
        ensure!(
            fs::read(&from_bitcode)? == fs::read(module)?,
            "the text (-) and its bitcode from LLVM {} (+) give different modules\n{}",
            self.test.llvm_version(),
            spirv::first_difference(
                &spirv::disassemble(module)?,
                &spirv::disassemble(&from_bitcode)?
            ),
        );
        Ok(())
    }

    /// Compiles the files of `link:`, and runs the test with each of the two ways to link them.
    fn check_linked(&self, module: PathBuf) -> Result<()> {
        let mut modules = vec![module];
        for name in &self.directives.links {
            let text = self.front_end(&self.test.path.with_file_name(name))?;
            let module = self.compile(&text, "spv", &[])?;
            self.check_legalized(&text)?;
            spirv::validate(&module, &self.directives.validator_flags)?;
            modules.push(module);
        }
        let linked = self.folder.join("linked.spv");
        let mut linker = tools::spirv("spirv-link")?;
        linker.arg("--use-highest-version").args(&modules).arg("-o").arg(&linked).read()?;
        spirv::validate(&linked, &self.directives.validator_flags)?;
        self.check_program(linked).context("joined by spirv-link")?;
        self.execute(modules).context("joined by clLinkProgram")
    }

    /// Checks which imports a whole program calls, and then runs it.
    fn check_program(&self, module: PathBuf) -> Result<()> {
        self.check_imports(&spirv::called_imports(&module)?)?;
        self.execute(vec![module])
    }

    pub(super) fn check_imports(&self, called: &BTreeSet<String>) -> Result<()> {
        let listed = &self.directives.imports;
        ensure!(
            called == listed,
            "the module calls the imports {called:?}, but `imports:` lists {listed:?}"
        );
        Ok(())
    }

    /// Runs the test's launches on the driver, and compares the results with those expected.
    pub(super) fn execute(&self, modules: Vec<PathBuf>) -> Result<()> {
        let Directives { launches, stdout, .. } = &self.directives;
        if launches.is_empty() {
            return Ok(());
        }
        let outcome = match &modules[..] {
            [module] if self.directives.is_shader => self.dispatch(module)?,
            _ if self.test.output.is_ptx() => ptx::run(&Job { modules, ..self.directives.job() })?,
            _ if self.test.output.is_kernel_for_vulkan() => {
                driver::run_on_vulkan(&Job { modules, ..self.directives.job() }, self.compiler)?
            }
            _ => driver::run(&Job { modules, ..self.directives.job() })?,
        };
        let expectations = launches
            .iter()
            .flat_map(|checked| checked.expected.iter().map(move |expected| (checked, expected)));
        for ((checked, (index, values)), memory) in expectations.zip(&outcome.reads) {
            values.check(memory).with_context(|| {
                format!("argument {index} after kernel `{}`", checked.launch.kernel)
            })?;
        }
        let printed = &outcome.stdout;
        ensure!(printed.lines().map(str::trim).eq(stdout), "the kernel printed:\n{printed}");
        Ok(())
    }

    fn dispatch(&self, module: &Path) -> Result<driver::Outcome> {
        let job = vulkan::Job { module: module.to_owned(), ..self.directives.shader_job() };
        // A driver may crash on either mistake, or run the shader all the same.
        let spirv::Interface { entry_points, slots } = spirv::interface(module)?;
        for slot in slots {
            let is_bound = job.resources.iter().any(|resource| resource.slot == Some(slot));
            ensure!(is_bound, "the shader has a resource at {slot}, but no `arg:` is there");
        }
        for vulkan::Dispatch { entry_point, .. } in &job.dispatches {
            ensure!(entry_points.contains(entry_point), "there is no entry point `{entry_point}`");
        }
        driver::run_shader(&job)
    }
}

/// Whether the data layout of IR text has `ve`, which aligns vectors as their elements. Only
/// [`tools::NEWEST_LLVM`] can read that.
fn has_newest_layout(text: &str) -> bool {
    let layout = text.lines().find_map(|line| line.strip_prefix("target datalayout"));
    layout.is_some_and(|layout| layout.split(['"', '-']).any(|part| part == "ve"))
}
