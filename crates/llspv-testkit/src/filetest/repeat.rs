//! What the targets share for which a test for OpenCL is repeated: PTX and Vulkan.

use std::mem;

use anyhow::Result;

use super::directives::Directives;
use super::run::Runner;
use crate::driver::Argument;
use crate::tools;

/// The starts of the flags that make a test one about SPIR-V for OpenCL, unless it runs a kernel.
const ABOUT_SPIRV: &[&str] =
    &["--spirv-", "--emit", "--avoid-spirv", "--translator-", "--preserve-ocl", "--widest-scope"];

/// The flags that only choose a kind of SPIR-V.
const CHOOSE_SPIRV: &[&str] = &["--target-env", "--spirv-max-version", "-mtriple"];

/// The directives for one such target, such as `no-ptx:` and `ptx-error:`.
#[derive(Default)]
pub struct Repeat {
    pub is_excluded: bool,
    pub flags: Vec<String>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

impl Repeat {
    pub fn expects_anything(&self) -> bool {
        !(self.flags.is_empty() && self.errors.is_empty() && self.warnings.is_empty())
    }

    /// Whether the test is repeated. PTX has no specialization constants.
    pub fn applies(&self, source: &str, test: &Directives, is_ptx: bool) -> bool {
        if test.is_shader || self.is_excluded {
            return false;
        }
        let flags = test.clang_flags.iter().chain(&test.flags);
        let mut named =
            flags.filter_map(|it| it.strip_prefix("--target=").or(it.strip_prefix("-mtriple=")));
        let triple = named.next_back().or(tools::triple(source)).unwrap_or("spir64");
        let is_portable = triple.contains("64") && !triple.contains("amd");
        // A module for Vulkan must have a kernel, and only a test that runs one is sure to.
        let is_about_spirv = test.launches.is_empty()
            && (!is_ptx || without_choices(&test.flags).iter().any(|flag| is_about_spirv(flag)));
        let job = test.job();
        let is_for_opencl = |it: &_| matches!(it, Argument::Pipe { .. } | Argument::DeviceQueue);
        let needs_opencl =
            (is_ptx && !job.specializations.is_empty()) || job.arguments.iter().any(is_for_opencl);
        self.expects_anything()
            || (is_portable
                && !is_about_spirv
                && !needs_opencl
                && test.errors.is_empty()
                && test.imports.is_empty())
    }
}

fn is_about_spirv(flag: &str) -> bool {
    ABOUT_SPIRV.iter().any(|start| flag.starts_with(start))
}

/// Returns `flags` less those of [`CHOOSE_SPIRV`] and their values.
fn without_choices(flags: &[String]) -> Vec<String> {
    let mut is_value = false;
    let is_kept = |flag: &&String| {
        let follows_choice = mem::replace(&mut is_value, CHOOSE_SPIRV.contains(&flag.as_str()));
        !follows_choice && !CHOOSE_SPIRV.iter().any(|start| flag.starts_with(start))
    };
    flags.iter().filter(is_kept).cloned().collect()
}

/// Changes a test's directives to those of its repetition, for which it has `own`.
pub(super) fn adapt(test: &mut Directives, own: Repeat) {
    test.flags = without_choices(&test.flags);
    test.flags.retain(|flag| !is_about_spirv(flag));
    test.flags.extend(own.flags);
    test.errors = own.errors;
    test.may_warn = !test.warnings.is_empty();
    test.warnings = own.warnings;
    test.checks.clear();
}

impl Runner<'_> {
    /// Adds the flags that link the files of `link:`, which these targets cannot compile apart.
    pub(super) fn link_at_once(&mut self) -> Result<()> {
        for name in mem::take(&mut self.directives.links) {
            let text = self.front_end(&self.test.path.with_file_name(name))?;
            self.directives.flags.push(text.display().to_string());
            if !self.directives.flags.iter().any(|flag| flag == "--link") {
                self.directives.flags.push("--link".to_owned());
            }
        }
        Ok(())
    }
}
