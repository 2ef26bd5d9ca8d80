//! The file tests' side for the way back: files of SPIR-V assembly, and the round trip with which
//! every kernel's test is repeated.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::run::Runner;
use super::{Output, directives};
use crate::process::Run;
use crate::{reverse, spirv, tools};

/// The starts of the flags that only `-r` takes.
const FOR_LLVM: &[&str] = &["--llvm-version", "--spirv-target-env", "--spirv-builtin-format"];

/// The directives that concern the way back.
#[derive(Default)]
pub struct Directives {
    /// The version to assemble for, such as `1.6`.
    pub version: Option<String>,
    /// Whether the module is one that compilers write although `spirv-val` refuses it.
    pub is_invalid: bool,
    /// Whether a kernel's test has no round trip.
    pub skips_round_trip: bool,
    /// Whether the module is not compiled to SPIR-V again.
    pub skips_recompiling: bool,
}

/// Whether a test that is written for SPIR-V is repeated with the way back.
pub fn applies(test: &directives::Directives) -> bool {
    let prints_llvm = test.flags.iter().any(|flag| flag.starts_with("--emit"));
    !test.is_shader
        && !test.reverse.skips_round_trip
        && test.errors.is_empty()
        && (!prints_llvm || !test.launches.is_empty())
}

/// Removes the flags that mean nothing for `output`.
pub(super) fn adapt(test: &mut directives::Directives, output: Output) {
    if matches!(output, Output::SpirvAgain | Output::AlsoPtx | Output::AlsoVulkan) {
        test.flags.retain(|flag| !FOR_LLVM.iter().any(|start| flag.starts_with(start)));
    }
}

impl Runner<'_> {
    /// Returns the path of the module that a file of assembly gives.
    pub(super) fn assemble_spirv(&self, source: &Path) -> Result<PathBuf> {
        let (module, own) = (self.derived(source, "spv"), &self.directives.reverse);
        let version = format!("spv{}", own.version.as_deref().unwrap_or("1.4"));
        let mut assembler = tools::spirv("spirv-as")?;
        assembler.args(["--target-env", &version, "-o"]).args([&module, source]).read()?;
        if !own.is_invalid && self.directives.errors.is_empty() {
            let is_for_opencl = !self.test.output.is_kernel_for_vulkan();
            let flags = if is_for_opencl { &self.directives.validator_flags[..] } else { &[] };
            spirv::validate(&module, flags)?;
        }
        Ok(module)
    }

    /// Returns the flag that gives the test's specialization constants their values.
    fn specializations(&self) -> Option<String> {
        let item = |(id, bytes): &(u32, Vec<u8>)| {
            let bits = bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
            format!("{id}:i{}:{bits}", 8 * bytes.len())
        };
        let items = Vec::from_iter(self.directives.specializations.iter().map(item));
        (!items.is_empty()).then(|| format!("--spec-const={}", items.join(" ")))
    }

    /// Takes a module to LLVM IR, checks the text, and runs the bitcode.
    pub(super) fn check_reverse(&self, module: &Path) -> Result<()> {
        let specializations = self.specializations();
        let mut flags = Vec::from_iter(["-r"].into_iter().chain(specializations.as_deref()));
        if !self.directives.errors.is_empty() {
            let output = self.diagnose(module, "bc", &flags, 1)?;
            ensure!(!output.exists(), "the compiler failed but wrote its output");
            return Ok(());
        }
        let bitcode = self.diagnose(module, "bc", &flags, 0)?;
        let named = self.directives.flags.iter().find_map(|it| it.strip_prefix("--llvm-version="));
        let oldest = named.map_or(Ok(reverse::DRIVER_LLVM), str::parse)?;
        for release in [16, 19, 22].into_iter().filter(|&release| release >= oldest) {
            reverse::verify(&bitcode, release)?;
        }
        flags.push("-S");
        let text = self.compile(module, "ll", &flags)?;
        self.check_text(&text)?;
        reverse::verify(&text, tools::LLVM)?;
        self.execute(vec![bitcode])
    }

    /// Compiles a module to SPIR-V again, and runs the result.
    pub(super) fn check_recompiled(&self, module: &Path) -> Result<()> {
        let again = self.compile(module, "again.spv", &["--spirv-max-version=1.4"])?;
        spirv::validate(&again, &self.directives.validator_flags)?;
        self.execute(vec![again])
    }

    /// Compiles the text to SPIR-V and back, and runs the bitcode. The SPIR-V must also give valid
    /// SPIR-V again.
    pub(super) fn check_round_trip(&self, text: &Path) -> Result<()> {
        let mut modules = vec![self.compile(text, "spv", &[])?];
        for name in &self.directives.links {
            let text = self.front_end(&self.test.path.with_file_name(name))?;
            modules.push(self.compile(&text, "spv", &[])?);
        }
        let command = |output: &Path| {
            let mut command = Command::new(self.compiler);
            command
                .args(&modules)
                .args((modules.len() > 1).then_some("--link"))
                .arg("-o")
                .arg(output);
            let imports = self.directives.flags.iter().filter(|it| it.starts_with(IMPORTS));
            command.args(imports);
            command
        };
        let bitcode = self.derived(text, "back.bc");
        command(&bitcode).args(reverse::FLAGS).args(self.specializations()).read()?;
        reverse::verify(&bitcode, tools::LLVM)?;
        self.execute(vec![bitcode])?;
        if self.directives.reverse.skips_recompiling {
            return Ok(());
        }
        let again = self.derived(text, "again.spv");
        command(&again).read().context("compiling the SPIR-V again")?;
        spirv::validate(&again, &self.directives.validator_flags).context("compiled again")
    }
}

/// The flag that lets a module import intrinsics, which each step needs.
const IMPORTS: &str = "--spirv-allow-unknown-intrinsics";
