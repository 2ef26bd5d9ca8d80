//! The stages, in order.

use llspv_ir::{Fault, Module, Result, threads};
use llspv_spirv::{self as spirv, Version};

use crate::emit::{self, Setting};
use crate::options::Options;
use crate::platform::Platform;
use crate::timing::Stopwatch;
use crate::vulkan::{self, Shader};
use crate::{builtins, input, legalize, pointers};

/// One compilation, which in rare cases takes a second attempt.
pub(crate) struct Pipeline<'a> {
    options: &'a Options,
    /// How many may read the input, and how many of those its code can keep busy.
    most_threads: usize,
    threads: usize,
    /// One that the module is known to reach.
    version: Option<Version>,
    pub warnings: Vec<Fault>,
    pub watch: Stopwatch,
}

impl<'a> Pipeline<'a> {
    pub fn new(options: &'a Options, most_threads: usize) -> Self {
        let watch = Stopwatch::new(options.timings);
        Self { options, most_threads, threads: 1, version: None, warnings: Vec::new(), watch }
    }

    pub fn run(&mut self, input: &[u8]) -> Result<spirv::Module> {
        loop {
            self.warnings.clear();
            match self.read(input).and_then(|module| self.translate(module)) {
                // Threads can meet faults in another order.
                Err(_) if self.most_threads > 1 => self.most_threads = 1,
                // Something late in the module raised the version to one that can carry earlier hints.
                Ok(module) if module.declined_hints_fit && self.version.is_none() => {
                    self.version = Some(module.version);
                }
                result => return result,
            }
        }
    }

    pub fn read(&mut self, input: &[u8]) -> Result<Module> {
        let module = input::read(input, self.most_threads)?;
        self.watch.lap("read");
        let sizes = module.bodies().map(|(_, body)| body.insts.len());
        self.threads = threads::busy(self.most_threads, sizes);
        llspv_ir::verify_with_threads(&module, self.threads)?;
        self.watch.lap("verify");
        Ok(module)
    }

    fn translate(&mut self, mut module: Module) -> Result<spirv::Module> {
        let (mut platform, shader) = self.lower(&mut module)?;
        self.watch.lap("legalize");
        let builtins = &builtins::resolve(&mut module, &mut self.warnings)?;
        self.watch.lap("builtins");
        let slots = &match shader {
            Some(_) => Default::default(),
            None => pointers::infer(&mut module, builtins, &platform.target)?,
        };
        self.watch.lap("pointers");
        platform.target.min_version = self.version.unwrap_or(platform.target.min_version);
        let (shader, platform) = (shader.as_ref(), &platform);
        let setting = Setting { builtins, slots, shader, platform, options: self.options };
        let written = emit::emit(&mut module, setting, self.threads, &mut self.warnings)?;
        self.watch.lap("emit");
        Ok(written)
    }

    pub fn lower(&mut self, module: &mut Module) -> Result<(Platform, Option<Shader>)> {
        let platform = Platform::of(module, self.options)?;
        if platform.is_vulkan() {
            let shader = vulkan::lower(module, &platform.target, &mut self.warnings)?;
            return Ok((platform, Some(shader)));
        }
        builtins::load_variables(module)?;
        legalize::legalize(module, &platform.target, self.threads, &mut self.warnings)?;
        Ok((platform, None))
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::emit::DRAFTS_ADOPTED;
    use crate::names::SpirvVersion;

    /// The words and the warnings, with no second attempt. In a test, helpers draft every function.
    fn translate(input: &[u8], options: &Options, threads: usize) -> Result<(Vec<u32>, String)> {
        let mut pipeline = Pipeline::new(options, 1);
        let module = pipeline.read(input)?;
        pipeline.threads = threads;
        let module = pipeline.translate(module)?;
        let reasons =
            format!("{:?} {:?} {}", pipeline.warnings, module.needs, module.declined_hints_fit);
        Ok((module.parts.concat(), reasons))
    }

    #[test]
    fn a_constant_that_stops_a_draft_keeps_its_type() {
        let text = br#"target triple = "spir64"
            define i64 @f() {
              %m = extractvalue {i64} insertvalue ({i64} undef, i64 ptrtoint (ptr @f to i64), 0), 0
              ret i64 %m
            }"#;
        let options = Options::new().all_extensions(true);
        assert_eq!(translate(text, &options, 1).unwrap(), translate(text, &options, 2).unwrap());
    }

    /// `LLSPV_CORPUS` may name another folder of IR.
    #[test]
    fn drafts_give_the_words_of_one_thread() {
        let files = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files"));
        let folder = std::env::var_os("LLSPV_CORPUS").map_or(files, PathBuf::from);
        let choices = [
            Options::new(),
            Options::new().max_version(SpirvVersion::V1_6).strip(true),
            Options::new().all_extensions(true),
        ];
        let paths = walkdir::WalkDir::new(folder).into_iter().map(|it| it.unwrap().into_path());
        for path in paths.filter(|it| it.extension().is_some_and(|it| it == "ll" || it == "bc")) {
            let input = std::fs::read(&path).unwrap();
            for (options, threads) in choices.iter().zip([2, 3, 2]) {
                match [1, threads].map(|threads| translate(&input, options, threads)) {
                    [Ok(alone), Ok(helped)] => {
                        let lines = |(words, reasons): (Vec<u32>, String)| {
                            spirv::disassemble(&words).unwrap() + &reasons
                        };
                        if alone != helped {
                            let [alone, helped] = [alone, helped].map(lines);
                            let first =
                                alone.lines().zip(helped.lines()).find(|pair| pair.0 != pair.1);
                            panic!("{}: {first:#?}", path.display());
                        }
                    }
                    [Ok(_), Err(fault)] => {
                        assert!(fault.message.contains("stale"), "{}: {fault}", path.display());
                    }
                    [Err(_), helped] => assert!(helped.is_err(), "{}", path.display()),
                }
            }
        }
        assert!(DRAFTS_ADOPTED.get() > 50, "only {} drafts", DRAFTS_ADOPTED.get());
    }
}
