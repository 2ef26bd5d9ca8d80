//! The file tests' side for PTX: which tests for SPIR-V are repeated for it, what their directives
//! then mean, and the checks that a module of PTX gets.

use std::path::{Path, PathBuf};
use std::{fs, mem};

use anyhow::{Result, bail, ensure};

use super::repeat::{self, Repeat};
use super::run::Runner;
use super::{Output, directives, read};
use crate::driver::Job;
use crate::{ptx, spirv, tools};

/// The word in `flags:` that stands for the path of libdevice.
const LIBDEVICE: &str = "$LIBDEVICE";

/// The directives that concern PTX.
#[derive(Default)]
pub struct Directives {
    pub repeat: Repeat,
    /// Whether `llc` must pass the test too.
    pub has_peer: bool,
    /// Whether the bitcode may give another module, because `llvm-as` rewrites old intrinsics.
    pub skips_bitcode: bool,
    /// Whether a kernel must trap, which on PTX aborts the launch and loses its results.
    pub traps: bool,
}

impl Directives {
    /// Returns the outputs of a file that is written for PTX.
    pub(super) fn outputs(&self) -> &'static [Output] {
        if self.has_peer { &[Output::Ptx, Output::PtxFromLlc] } else { &[Output::Ptx] }
    }
}

/// Whether a test that is written for SPIR-V is repeated for PTX.
pub fn applies(source: &str, test: &directives::Directives) -> bool {
    test.ptx.repeat.applies(source, test, true)
}

/// Changes a test's directives to what they mean for `output`.
pub(super) fn adapt(test: &mut directives::Directives, output: Output) -> Result<()> {
    match output {
        Output::Spirv => ensure!(!test.ptx.has_peer, "`peer:` is only for the tests under `ptx/`"),
        Output::AlsoPtx => {
            let own = mem::take(&mut test.ptx.repeat);
            repeat::adapt(test, own);
        }
        Output::Ptx | Output::PtxFromLlc => ensure!(
            !test.ptx.repeat.expects_anything() && !test.ptx.repeat.is_excluded,
            "a test under `ptx/` uses plain `flags:`, `error:` and `warning:`"
        ),
        _ => {}
    }
    for flag in test.flags.iter_mut().filter(|flag| flag.contains(LIBDEVICE)) {
        *flag = flag.replace(LIBDEVICE, &tools::libdevice()?.to_string_lossy());
    }
    Ok(())
}

impl Runner<'_> {
    /// Returns the text after `start` in the first flag that begins with it.
    fn flag(&self, start: &str) -> Option<&str> {
        self.directives.flags.iter().find_map(|flag| flag.strip_prefix(start))
    }

    pub(super) fn gpu(&self) -> &str {
        let is_repeated = self.test.output == Output::AlsoPtx;
        self.flag("-mcpu=").unwrap_or(if is_repeated { &ptx::ANY_GPU } else { ptx::GPU })
    }

    /// Adds the flags that choose PTX for the IR in `text`, unless the test has its own.
    pub(super) fn choose_ptx_target(&mut self, text: &Path) -> Result<()> {
        let is_for_nvptx = tools::triple(&read(text)?).is_some_and(|it| it.starts_with("nvptx"));
        let mut added = Vec::new();
        if !is_for_nvptx && self.flag("-mtriple").is_none() {
            added.push("-mtriple=nvptx64-nvidia-nvcl".to_owned());
        }
        if self.flag("-mcpu").is_none() {
            added.push(format!("-mcpu={}", self.gpu()));
        }
        self.directives.flags.extend(added);
        Ok(())
    }

    /// Compiles the text to PTX, checks the module, and runs it.
    pub(super) fn check_ptx(&self, text: &Path) -> Result<()> {
        let module = self.diagnose(text, "ptx", &[], 0)?;
        if self.llvm_flag().is_none() {
            self.check_text(&module)?;
        }
        self.check_legalized(text)?;
        self.check_ptx_program(module)
    }

    /// Has `llc` compile the text, and runs its module. The checks on the text do not apply.
    pub(super) fn check_llc(&self, text: &Path) -> Result<()> {
        let (module, flags) = (self.derived(text, "ptx"), &self.directives.flags);
        let mut libraries =
            Vec::from_iter(flags.iter().filter_map(|it| it.strip_prefix("--library=")));
        libraries.extend(flags.windows(2).filter(|it| it[0] == "--library").map(|it| &*it[1]));
        let shared = flags.iter().map(String::as_str).filter(|flag| flag.starts_with("-m"));
        ptx::compile_with_llc(text, &module, &libraries, &Vec::from_iter(shared))?;
        self.check_ptx_program(module)
    }

    fn check_ptx_program(&self, module: PathBuf) -> Result<()> {
        ptx::validate(&module, self.directives.imports.is_empty())?;
        self.check_imports(&ptx::called_imports(&read(&module)?)?)?;
        if !self.directives.ptx.traps {
            return self.execute(vec![module]);
        }
        match ptx::run(&Job { modules: vec![module], ..self.directives.job() }) {
            Ok(_) => bail!("no kernel has trapped"),
            Err(error) if ptx::is_trap(&error) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Checks that the bitcode gives the same PTX as the text did.
    pub(super) fn check_same_ptx(&self, text: &Path, bitcode: &Path) -> Result<()> {
        let from_text = fs::read_to_string(self.derived(text, "ptx"))?;
        let from_bitcode = fs::read_to_string(self.compile(bitcode, "ptx", &[])?)?;
        ensure!(
            from_text == from_bitcode,
            "the text (-) and its bitcode (+) give different modules\n{}",
            spirv::first_difference(&from_text, &from_bitcode),
        );
        Ok(())
    }
}
