//! One compilation from start to end: read, verify, the target's passes, and emission.

use llspv_ir::{Fault, FaultKind, Module, Result, threads};
use llspv_passes::{Context, PassObserver, Runner};
use llspv_spirv as spirv;

use crate::options::Options;
use crate::source::opencl::builtins::Builtins;
use crate::source::{KNOWN_FUNCTIONS, input};
use crate::target::emit::{self, Setting};
use crate::target::kernel::{self, pointers};
use crate::target::platform::Platform;
use crate::target::shader::{self, Shader};
use crate::timing::Timing;

/// A module that has been compiled, and what was noted on the way.
pub(crate) struct Compiled {
    pub module: spirv::Module,
    pub warnings: Vec<Fault>,
    pub timings: Vec<Timing>,
}

/// Compiles `input` on as many threads as the options allow and its size can keep busy.
///
/// Threads may meet the faults of an input in any order, so an input that fails is compiled again on
/// one thread, which always reports the first. A bug in llspv is reported as it is: a second attempt
/// could only hide it.
pub(crate) fn compile(input: &[u8], options: &Options) -> Result<Compiled> {
    let threads = options.threads_for(input);
    match Pipeline::new(options, threads, None).compile(input) {
        Err(fault) if threads > 1 && fault.kind != FaultKind::Internal => {
            Pipeline::new(options, 1, None).compile(input)
        }
        result => result,
    }
}

/// Returns the names of the passes of every target. A name occurs once for each time that it is listed.
pub(crate) fn pass_names() -> impl Iterator<Item = &'static str> {
    let shader = shader::PASSES.iter().map(|pass| pass.name);
    kernel::PASSES.iter().map(|pass| pass.name).chain(shader)
}

/// The stages of one attempt, for callers that stop before the end.
pub(crate) struct Pipeline<'a> {
    options: &'a Options,
    /// The most threads to use. Reading lowers this to as many as the module's code can keep busy.
    threads: usize,
    runner: Runner<'a>,
}

/// What the passes leave for the emitter, beside the module.
pub(crate) struct Legalized {
    platform: Platform,
    context: Context,
    target: TargetState,
}

enum TargetState {
    Kernel(Builtins),
    Shader(Box<Shader>),
}

impl<'a> Pipeline<'a> {
    pub fn new(options: &'a Options, threads: usize, observer: Option<PassObserver<'a>>) -> Self {
        Self { options, threads, runner: Runner::new(options.timings, observer) }
    }

    fn compile(mut self, input: &[u8]) -> Result<Compiled> {
        let mut module = self.read(input)?;
        let legalized = self.run_passes(&mut module)?;
        self.emit(module, legalized)
    }

    /// Reads and verifies a module.
    pub fn read(&mut self, input: &[u8]) -> Result<Module> {
        let module = input::read(input, self.threads)?;
        self.runner.end_stage("read");
        let sizes = module.bodies().map(|(_, body)| body.insts.len());
        self.threads = threads::busy(self.threads, sizes);
        llspv_ir::verify_with_threads(&module, self.threads)?;
        self.runner.end_stage("verify");
        Ok(module)
    }

    /// Chooses the target, and takes the module through its passes.
    pub fn run_passes(&mut self, module: &mut Module) -> Result<Legalized> {
        let platform = Platform::of(module, self.options)?;
        let context = |legality| Context::new(legality, KNOWN_FUNCTIONS, self.threads);
        let (context, target) = if platform.is_vulkan() {
            let (mut cx, mut state) =
                (context(shader::legality(&platform.target)), Shader::default());
            self.runner.run(shader::PASSES, module, &mut cx, &mut state)?;
            state.inlined = std::mem::take(&mut cx.inlined);
            (cx, TargetState::Shader(Box::new(state)))
        } else {
            let (mut cx, mut state) =
                (context(kernel::legality(&platform.target)), Builtins::default());
            self.runner.run(kernel::PASSES, module, &mut cx, &mut state)?;
            (cx, TargetState::Kernel(state))
        };
        Ok(Legalized { platform, context, target })
    }

    fn emit(mut self, mut module: Module, legalized: Legalized) -> Result<Compiled> {
        let Legalized { platform, context: Context { mut warnings, .. }, target } = legalized;
        let (builtins, shader, slots) = match &target {
            TargetState::Kernel(builtins) => {
                let slots = pointers::infer(&mut module, builtins, &platform.target)?;
                self.runner.end_stage("infer-pointee-types");
                (builtins, None, slots)
            }
            TargetState::Shader(shader) => (&shader.builtins, Some(&**shader), Default::default()),
        };
        let setting =
            Setting { builtins, slots: &slots, shader, platform: &platform, options: self.options };
        let module = emit::emit(&mut module, setting, self.threads, &mut warnings)?;
        self.runner.end_stage("emit");
        let timings = self.runner.into_timings().into_iter();
        let timings = timings.map(|(stage, duration)| Timing { stage, duration }).collect();
        Ok(Compiled { module, warnings, timings })
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::names::SpirvVersion;
    use crate::target::emit::DRAFTS_ADOPTED;

    /// The words and the warnings, with no second attempt. In a test, helpers draft every function.
    fn translate(input: &[u8], options: &Options, threads: usize) -> Result<(Vec<u32>, String)> {
        let mut pipeline = Pipeline::new(options, 1, None);
        let mut module = pipeline.read(input)?;
        pipeline.threads = threads;
        let legalized = pipeline.run_passes(&mut module)?;
        let Compiled { module, warnings, .. } = pipeline.emit(module, legalized)?;
        let reasons = format!("{warnings:?} {:?}", module.needs);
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
