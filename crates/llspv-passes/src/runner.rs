//! Takes a module through a list of named passes.
//!
//! After each pass the runner notes how long it took, and shows the module to an observer, which is
//! how `--timings` and `--print-after` work. Debug builds also verify the module, so a pass that
//! breaks the IR is named at once, and not found by a crash several passes later.

use std::time::{Duration, Instant};

use llspv_ir::{Fault, FaultKind, Module, Result};

use crate::Context;

/// One entry in a target's list of passes. `S` is the state that the target's own passes share.
pub struct Pass<S> {
    /// The name in `--print-after` and `--timings`.
    pub name: &'static str,
    function: PassFunction<S>,
}

enum PassFunction<S> {
    Stateless(fn(&mut Module, &mut Context) -> Result<()>),
    Stateful(fn(&mut Module, &mut Context, &mut S) -> Result<()>),
}

impl<S> Pass<S> {
    /// A pass that needs only the module and the context.
    pub const fn new(name: &'static str, run: fn(&mut Module, &mut Context) -> Result<()>) -> Self {
        Self { name, function: PassFunction::Stateless(run) }
    }

    /// A pass that also reads or changes the target's state.
    pub const fn with_state(
        name: &'static str,
        run: fn(&mut Module, &mut Context, &mut S) -> Result<()>,
    ) -> Self {
        Self { name, function: PassFunction::Stateful(run) }
    }
}

/// A function that is shown the name of each pass, and the module as that pass left it.
pub type PassObserver<'a> = &'a mut dyn FnMut(&'static str, &Module);

/// Runs passes, and times them and the stages around them.
pub struct Runner<'a> {
    /// When the current stage began. This is `None` unless timings were asked for, since some
    /// platforms have no clock.
    started: Option<Instant>,
    timings: Vec<(&'static str, Duration)>,
    observer: Option<PassObserver<'a>>,
}

impl<'a> Runner<'a> {
    pub fn new(is_timed: bool, observer: Option<PassObserver<'a>>) -> Self {
        // Plain WebAssembly has no clock.
        let is_timed = is_timed && !cfg!(target_os = "unknown");
        Self { started: is_timed.then(Instant::now), timings: Vec::new(), observer }
    }

    /// Runs `passes` in order, and stops at the first that fails. The fault and the warnings then
    /// point into the input, even if they were found in inlined code.
    pub fn run<S>(
        &mut self,
        passes: &[Pass<S>],
        module: &mut Module,
        cx: &mut Context,
        state: &mut S,
    ) -> Result<()> {
        let result = passes.iter().try_for_each(|pass| self.run_one(pass, module, cx, state));
        for warning in &mut cx.warnings {
            warning.site = cx.inlined.site(warning.site);
        }
        result.map_err(|fault| cx.inlined.locate(fault))
    }

    fn run_one<S>(
        &mut self,
        pass: &Pass<S>,
        module: &mut Module,
        cx: &mut Context,
        state: &mut S,
    ) -> Result<()> {
        match pass.function {
            PassFunction::Stateless(run) => run(module, cx)?,
            PassFunction::Stateful(run) => run(module, cx, state)?,
        }
        self.end_stage(pass.name);
        if let Some(observer) = &mut self.observer {
            observer(pass.name, module);
        }
        if cfg!(debug_assertions) {
            llspv_ir::verify_rewritten(module).map_err(|fault| broken_by(pass.name, fault))?;
            self.started = self.started.map(|_| Instant::now());
        }
        Ok(())
    }

    /// Records the time since the previous stage or pass ended, under the name `stage`.
    pub fn end_stage(&mut self, stage: &'static str) {
        let Some(started) = &mut self.started else { return };
        let now = Instant::now();
        self.timings.push((stage, now - std::mem::replace(started, now)));
    }

    /// Returns each stage and pass that has run, in order, if timings were asked for.
    pub fn into_timings(self) -> Vec<(&'static str, Duration)> {
        self.timings
    }
}

fn broken_by(pass: &str, fault: Fault) -> Fault {
    let message = format!("internal error: the pass `{pass}` left invalid IR: {fault}");
    Fault::new(FaultKind::Internal, message)
        .note(format!("`--print-after={pass}` shows it"))
        .at(fault.site)
}
