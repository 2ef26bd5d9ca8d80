//! One compilation from start to end: read, link, verify, the target's passes, and emission.
//! Writing LLVM IR shares the first three.

use std::borrow::Cow;

use llspv_ir::{Fault, FaultKind, Module, Result, threads};
use llspv_llvm::link::Linked;
use llspv_llvm::{Form, Request, Written};
use llspv_passes::{Context, PassObserver, Runner};
use llspv_spirv::StaleDraft;

use crate::lift::is_spirv;
use crate::options::Options;
use crate::output::Code;
use crate::source::opencl::builtins::Builtins;
use crate::source::{KNOWN_FUNCTIONS, input, spirv};
use crate::target::debug;
use crate::target::kernel::{self, pointers};
use crate::target::platform::Platform;
use crate::target::ptx::{self, Ptx};
use crate::target::shader::{self, Shader, kernels};
use crate::target::spirv::emit::Setting;
use crate::target::spirv::writer::Slots;
use crate::timing::Timing;

/// A module that has been compiled, and what was noted on the way.
pub(crate) struct Compiled<C = Code> {
    pub code: C,
    pub warnings: Vec<Fault>,
    pub timings: Vec<Timing>,
}

/// How an attempt ends that has found no fault in the input.
type Attempt = Result<Compiled, StaleDraft>;

/// Compiles `input` to SPIR-V or PTX.
pub(crate) fn compile(input: &[u8], options: &Options) -> Result<Compiled> {
    on_threads(input, options, |pipeline| pipeline.compile(input))
}

/// Writes `input` as LLVM IR, which no pass of a target has changed.
pub(crate) fn write_llvm(input: &[u8], options: &Options, form: Form) -> Result<Compiled<Written>> {
    on_threads(input, options, |pipeline| pipeline.write_llvm(input, form).map(Ok))
}

/// Makes an attempt on as many threads as the options allow and the size of `input` can keep busy.
///
/// The result does not depend on the number of threads, and two cases need a second attempt on one
/// thread to keep it so. Threads may meet the faults of an input in any order, where one thread
/// always reports the first. And a helper's draft may turn out not to fit the module. A bug in
/// llspv is reported as it is: a second attempt could only hide it.
fn on_threads<T>(
    input: &[u8],
    options: &Options,
    attempt: impl Fn(Pipeline) -> Result<Result<T, StaleDraft>>,
) -> Result<T> {
    let mut threads = options.threads_for(input);
    loop {
        match attempt(Pipeline::new(options, threads, None)) {
            Ok(Ok(compiled)) => return Ok(compiled),
            Err(fault) if threads == 1 || fault.kind == FaultKind::Internal => return Err(fault),
            Ok(Err(StaleDraft)) | Err(_) => threads = 1,
        }
    }
}

/// Returns the names of the passes of every target, each as often as it is listed.
pub(crate) fn pass_names() -> impl Iterator<Item = &'static str> {
    let shader = shader::PASSES.iter().chain(kernels::PASSES).map(|pass| pass.name);
    let ptx = ptx::PASSES.iter().map(|pass| pass.name);
    kernel::PASSES.iter().map(|pass| pass.name).chain(shader).chain(ptx)
}

/// The stages of one attempt, for callers that stop before the end.
pub(crate) struct Pipeline<'a> {
    /// The caller's options, to which a SPIR-V input adds its own version and extensions.
    options: Cow<'a, Options>,
    /// The most threads to use. Reading lowers this to as many as the module's code can keep busy.
    threads: usize,
    runner: Runner<'a>,
    /// The warnings of reading and linking, which come before those of the passes.
    warnings: Vec<Fault>,
}

/// What the passes leave for the emitter, beside the module.
pub(crate) struct Legalized {
    context: Context,
    target: TargetState,
}

/// What the passes of the chosen target have found out.
enum TargetState {
    Kernel(Platform, Builtins),
    Shader(Platform, Box<Shader>),
    Ptx(Ptx),
}

impl<'a> Pipeline<'a> {
    pub fn new(options: &'a Options, threads: usize, observer: Option<PassObserver<'a>>) -> Self {
        let runner = Runner::new(options.timings, observer);
        Self { options: Cow::Borrowed(options), threads, runner, warnings: Vec::new() }
    }

    fn compile(mut self, input: &[u8]) -> Result<Attempt> {
        let mut module = self.read(input)?;
        let legalized = self.run_passes(&mut module)?;
        self.emit(module, legalized)
    }

    fn write_llvm(mut self, input: &[u8], form: Form) -> Result<Compiled<Written>> {
        let mut module = self.read(input)?;
        self.warnings.extend(self.options.for_compiling_only().map(|option| {
            Fault::unsupported(format!("{option} is ignored: it does not apply to LLVM IR"))
        }));
        if self.options.strip {
            for notes in module.functions.values_mut().map(|function| &mut function.notes) {
                (notes.names, notes.locations) = Default::default();
            }
        }
        let request = Request {
            // A driver's library of OpenCL C takes pointers if it was compiled for a CPU, as
            // PoCL's is.
            lowers_handles: is_spirv(input) && self.options.passes_handles_as_pointers(),
            threads: self.threads,
            ..Request::new(self.options.llvm_version.map(|it| it.0), form)
        };
        let code = llspv_llvm::write(&mut module, request)?;
        self.options.dispose_of(module);
        self.runner.end_stage("write");
        Ok(Compiled { code, warnings: self.warnings, timings: timings(self.runner) })
    }

    /// Reads a module, links it with those of the options, and verifies the result.
    pub fn read(&mut self, input: &[u8]) -> Result<Module> {
        let sources = self.options.sources(input);
        spirv::check_spec_values(&sources, &self.options, &mut self.warnings)?;
        let Linked { module, triple_warnings, .. } =
            input::read(&sources, &self.options, self.threads, &mut self.warnings)?;
        // A triple in the options replaces that of every module.
        if self.options.triple.is_none() {
            self.warnings.extend(triple_warnings);
        }
        self.warnings.extend(module.debug.flaw.map(|flaw| {
            Fault::invalid(format!("the debug information is left out, but for its lines: {flaw}"))
        }));
        let writes_spirv =
            !self.options.writes_llvm && !ptx::platform::is_chosen(&module, &self.options);
        if writes_spirv && sources.iter().any(|source| is_spirv(source.bytes)) {
            self.options = Cow::Owned(spirv::inherit(&sources, &self.options)?);
        }
        self.runner.end_stage("read");
        let sizes = module.bodies().map(|(_, body)| body.insts.len());
        self.threads = threads::busy(self.threads, sizes);
        llspv_ir::verify_with_threads(&module, self.threads)?;
        self.runner.end_stage("verify");
        Ok(module)
    }

    /// Chooses the target, and takes the module through its passes.
    pub fn run_passes(&mut self, module: &mut Module) -> Result<Legalized> {
        let threads = self.threads;
        let context = |legality| Context::new(legality, KNOWN_FUNCTIONS, threads);
        if ptx::platform::is_chosen(module, &self.options) {
            self.leave_out_vulkan_host();
            debug::leave_out_for_ptx(module, &self.options, &mut self.warnings);
            let mut state = Ptx::of(module, &self.options, &mut self.warnings)?;
            let mut context = context(ptx::legality(&state));
            self.runner.run(ptx::PASSES, module, &mut context, &mut state)?;
            return Ok(Legalized { context, target: TargetState::Ptx(state) });
        }
        let mut platform = Platform::of(module, &self.options)?;
        if !platform.has_kernels_for_vulkan {
            self.leave_out_vulkan_host();
        }
        debug::choose_set(module, &self.options, &mut platform, &mut self.warnings);
        let (context, target) = if platform.is_vulkan() {
            let (passes, legality, mut state) = match platform.has_kernels_for_vulkan {
                true => (
                    kernels::PASSES,
                    kernels::legality(),
                    Shader::for_kernels(&platform.target, &self.options),
                ),
                false => (shader::PASSES, shader::legality(&platform.target), Shader::default()),
            };
            let mut cx = context(legality);
            self.runner.run(passes, module, &mut cx, &mut state)?;
            state.inlined = std::mem::take(&mut cx.inlined);
            (cx, TargetState::Shader(platform, Box::new(state)))
        } else {
            let (mut cx, mut state) =
                (context(kernel::legality(&platform.target)), Builtins::default());
            self.runner.run(kernel::PASSES, module, &mut cx, &mut state)?;
            (cx, TargetState::Kernel(platform, state))
        };
        Ok(Legalized { context, target })
    }

    fn leave_out_vulkan_host(&mut self) {
        if self.options.vulkan_host != Default::default() {
            let message =
                "the description of a Vulkan host is ignored: it is only for kernels on Vulkan";
            self.warnings.push(Fault::unsupported(message));
        }
    }

    /// Writes the legal module. For SPIR-V, a kernel's pointers get their pointee types first.
    fn emit(mut self, mut module: Module, legalized: Legalized) -> Result<Attempt> {
        let Legalized { context: Context { legality, mut warnings, inlined, .. }, target } =
            legalized;
        warnings.splice(..0, self.warnings);
        let (options, workarounds) = (&*self.options, legality.workarounds);
        llspv_ir::debug::tidy(&mut module);
        let debug = &std::mem::take(&mut module.debug);
        let setting = |platform, builtins, slots| Setting {
            builtins,
            slots,
            platform,
            options,
            workarounds,
            debug,
        };
        let emitted = match target {
            TargetState::Kernel(ref platform, ref builtins) => {
                let slots = pointers::infer(&mut module, builtins, &platform.target)?;
                self.runner.end_stage("infer-pointee-types");
                let setting = setting(platform, builtins, &slots);
                kernel::emit::emit(&mut module, setting, self.threads, &mut warnings)?
                    .map(Code::Spirv)
            }
            TargetState::Shader(ref platform, ref state) => {
                // A shader keeps no pointers in memory.
                let slots = Slots::default();
                let setting = setting(platform, &state.builtins, &slots);
                Ok(Code::Spirv(shader::emit::emit(&mut module, setting, state, &mut warnings)?))
            }
            TargetState::Ptx(state) => {
                let written = ptx::emit::emit(&module, state, &legality, options, &mut warnings);
                Ok(Code::Ptx(written.map_err(|fault| inlined.locate(fault))?))
            }
        };
        options.dispose_of(module);
        self.runner.end_stage("emit");
        let timings = timings(self.runner);
        Ok(emitted.map(|code| Compiled { code, warnings, timings }))
    }
}

fn timings(runner: Runner) -> Vec<Timing> {
    runner.into_timings().into_iter().map(|(stage, duration)| Timing { stage, duration }).collect()
}
