//! Writes functions on several threads, with the same words as on one.
//!
//! The calling thread writes the functions in their order. Meanwhile helpers take functions from
//! the end of the module, and write each as a [`Draft`](llspv_spirv::Draft). When the turn of such
//! a function comes, the caller adopts its draft instead of writing it. If a function does
//! something that a draft cannot record, or has a fault or a warning, the helper returns its body
//! for the caller to write.
//!
//! Writing a function may add types and constants to the IR, so each helper works on its own copy
//! of the module's tables. It sends what it has added with each function, and the caller renumbers
//! that.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use llspv_ir::renumber::{Additions, Mark, Renumbering};
use llspv_ir::threads::{Queue, busy, with_helpers, worth_copying};
use llspv_ir::{Body, EntityRef, Fault, FaultKind, Func, Module, Result, Site};
use llspv_spirv::{Builder, StaleDraft};

use super::{KernelBackend, KernelEmitter};
use crate::target::spirv::emit::{Emitter, Setting, take_body};
use crate::target::spirv::writer::DraftWithRequests;

/// A smaller function is not drafted, since adopting it would take about as long as writing it.
const LEAST_INSTRUCTIONS: usize = 32;

/// This is an error if a draft did not fit the module, which then has to be given up.
type Adoption = Result<(), StaleDraft>;

fn draftable(module: &Module) -> impl Iterator<Item = (Func, &Body)> {
    module.bodies().filter(|it| it.1.insts.len() >= LEAST_INSTRUCTIONS)
}

/// The bodies that no thread has taken yet.
struct Waiting {
    /// This is indexed by function.
    bodies: Vec<Mutex<Option<Body>>>,
    for_helpers: Queue<std::vec::IntoIter<Func>>,
}

/// What a helper has made of a function.
enum Outcome {
    Drafted(DraftWithRequests),
    /// The function could not be drafted.
    Returned(Body),
}

/// What a helper sends to the caller for each function that it has taken.
struct Delivery {
    helper: usize,
    func: Func,
    /// What the helper's copy of the module has gained since its last delivery.
    additions: Additions,
    outcome: Outcome,
}

/// The caller's end of the channel from the helpers.
struct Inbox {
    receiver: Receiver<Delivery>,
    /// The deliveries that have arrived before their turn, indexed by function.
    deliveries: Vec<Option<Box<Delivery>>>,
    /// For each helper, the map from the entity references of its copy to those of the module.
    renumberings: Vec<Renumbering>,
}

impl KernelEmitter<'_> {
    /// Does the work of [`Emitter::wanted_functions`], on as many of `threads` as it can keep busy.
    pub(super) fn wanted_functions_on(&mut self, threads: usize) -> Result<Adoption> {
        let module = &*self.writer.module;
        let sizes = || draftable(module).map(|(_, body)| body.insts.len());
        let constants = module.constants.keys().len();
        let helpers = worth_copying(busy(threads, sizes()), sizes().sum(), constants) - 1;
        // The rules of early OpenCL look constants up by id, which a draft cannot. Nor can it declare
        // debug information.
        if helpers == 0 || self.patches_code() || self.debug.is_some() {
            return self.wanted_functions().map(Ok);
        }
        self.wanted_functions_with(helpers)
    }

    fn wanted_functions_with(&mut self, helpers: usize) -> Result<Adoption> {
        let setting = self.setting;
        let module = &mut *self.writer.module;
        let waiting = &Waiting::of(module);
        let (sender, receiver) = channel();
        let inbox = Inbox {
            receiver,
            deliveries: module.functions.keys().map(|_| None).collect(),
            renumberings: vec![Renumbering::of_copy(module); helpers],
        };
        let shared = std::iter::repeat_n((Arc::new(module.clone()), sender), helpers);
        let tasks = shared.enumerate().map(|(helper, (module, sender))| {
            let drafter = self.writer.spirv.drafter();
            move || waiting.draft(helper, Arc::unwrap_or_clone(module), drafter, setting, sender)
        });
        let tasks: Vec<_> = tasks.collect();
        with_helpers(tasks, move || self.write_or_adopt_all(waiting, inbox)).0
    }

    fn write_or_adopt_all(&mut self, waiting: &Waiting, mut inbox: Inbox) -> Result<Adoption> {
        let mut written = 0;
        while let Some(&func) = self.writer.wanted_functions.get(written) {
            let adoption = self.write_or_adopt(func, waiting, &mut inbox);
            if let Err(stale) = adoption.map_err(|fault| fault.at(Site::Function(func)))? {
                return Ok(Err(stale));
            }
            written += 1;
        }
        Ok(Ok(()))
    }

    /// Writes a function unless a helper has taken it, and otherwise waits for the helper's
    /// delivery.
    fn write_or_adopt(
        &mut self,
        func: Func,
        waiting: &Waiting,
        inbox: &mut Inbox,
    ) -> Result<Adoption> {
        if let Some(body) = waiting.take(func) {
            return self.function(func, body).map(Ok);
        }
        let Delivery { helper, outcome, .. } = inbox.wait_for(func, self.writer.module)?;
        match outcome {
            Outcome::Returned(body) => self.function(func, body).map(Ok),
            Outcome::Drafted(draft) => {
                let adoption = self.writer.adopt(func, draft, &inbox.renumberings[helper]);
                self.writer.check().map(|()| adoption)
            }
        }
    }

    /// Drafts one function on a helper. If that fails, the writer starts again from a copy of
    /// `fresh`, which is a drafter that has not been used.
    fn draft(&mut self, func: Func, body: Body, fresh: &Builder) -> Option<Outcome> {
        let written = self.function_without_end(func, &body);
        if written.is_ok() && self.warnings.is_empty() && self.writer.spirv.is_replayable() {
            drop(body);
            return self.writer.take_draft().map(Outcome::Drafted);
        }
        self.warnings.clear();
        self.backend = KernelBackend::default();
        self.writer.start_drafting(fresh.drafter());
        Some(Outcome::Returned(body))
    }
}

impl Waiting {
    fn of(module: &mut Module) -> Self {
        let for_helpers = Vec::from_iter(draftable(module).map(|(func, _)| func));
        let take = |function| Mutex::new(Some(take_body(function)));
        let bodies = module.functions.values_mut().map(take).collect();
        Self { bodies, for_helpers: Queue::new(for_helpers.into_iter()) }
    }

    fn take(&self, func: Func) -> Option<Body> {
        self.bodies[func.index()].lock().ok()?.take()
    }

    /// Runs one helper, until no function is left or the caller has stopped listening.
    fn draft(
        &self,
        helper: usize,
        mut module: Module,
        drafter: Builder,
        setting: Setting<'_>,
        sender: Sender<Delivery>,
    ) -> Option<()> {
        let (mut mark, mut warnings) = (Mark::of(&module), Vec::new());
        let backend = KernelBackend::default();
        let mut emitter =
            Emitter::new(&mut module, drafter.drafter(), setting, backend, &mut warnings);
        emitter.writer.start_drafting(drafter.drafter());
        for func in self.for_helpers.back() {
            let Some(body) = self.take(func) else { continue };
            let outcome = emitter.draft(func, body, &drafter)?;
            let additions = mark.advance(emitter.writer.module);
            sender.send(Delivery { helper, func, additions, outcome }).ok()?;
        }
        Some(())
    }
}

impl Inbox {
    fn wait_for(&mut self, func: Func, module: &mut Module) -> Result<Delivery> {
        loop {
            if let Some(delivery) = self.deliveries[func.index()].take() {
                return Ok(*delivery);
            }
            self.receive(module)?;
        }
    }

    /// Waits for the next delivery, and adds its new types and constants to the module.
    fn receive(&mut self, module: &mut Module) -> Result<()> {
        let lost = |_| Fault::new(FaultKind::Internal, "a thread lost a function");
        let mut delivery = self.receiver.recv().map_err(lost)?;
        self.renumberings[delivery.helper].intern(std::mem::take(&mut delivery.additions), module);
        let index = delivery.func.index();
        self.deliveries[index] = Some(Box::new(delivery));
        Ok(())
    }
}
