//! Writes functions on several threads, with the same words as on one.
//!
//! The calling thread writes them in their order. Helpers start from the other end and make
//! drafts, which it adopts when their turn comes. A function that cannot be drafted comes back.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use llspv_ir::renumber::{Additions, Mark, Renumbering};
use llspv_ir::threads::{Queue, busy, with_helpers};
use llspv_ir::{Body, EntityRef, Fault, FaultKind, Func, Module, Result};
use llspv_spirv::Builder;

use super::function::take_body;
use super::{Emitter, Setting};
use crate::target::spirv::writer::Draft;

/// Adopting a smaller function takes about as long as writing it.
const LEAST_INSTRUCTIONS: usize = 32;
/// Unit tests leave every function to the helpers.
const DRAFTS_EVERYTHING: bool = cfg!(test);

fn draftable(module: &Module) -> impl Iterator<Item = (Func, &Body)> {
    module.bodies().filter(|it| DRAFTS_EVERYTHING || it.1.insts.len() >= LEAST_INSTRUCTIONS)
}

/// The bodies that no thread has taken yet.
struct Waiting {
    bodies: Vec<Mutex<Option<Body>>>,
    for_helpers: Queue<std::vec::IntoIter<Func>>,
}

enum Outcome {
    Drafted(Draft),
    Returned(Body),
}

struct Delivery {
    helper: usize,
    func: Func,
    /// What the helper's copy of the module has gained since its last delivery.
    additions: Additions,
    outcome: Outcome,
}

/// What has come from the helpers.
struct Inbox {
    receiver: Receiver<Delivery>,
    /// By function.
    deliveries: Vec<Option<Box<Delivery>>>,
    renumberings: Vec<Renumbering>,
}

#[cfg(test)]
thread_local! {
    pub(crate) static DRAFTS_ADOPTED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

impl Emitter<'_> {
    pub(super) fn wanted_functions_on(&mut self, threads: usize) -> Result<()> {
        let sizes = draftable(self.writer.module).map(|(_, body)| body.insts.len());
        let useful = busy(threads, sizes);
        let helpers = if DRAFTS_EVERYTHING { threads } else { useful } - 1;
        // The rules of early OpenCL look constants up by id, which a draft cannot.
        if helpers == 0 || self.strict_environment().is_some() {
            return self.wanted_functions();
        }
        self.wanted_functions_with(helpers)
    }

    fn wanted_functions_with(&mut self, helpers: usize) -> Result<()> {
        let Self { builtins, shader, platform, options, .. } = *self;
        let setting = Setting { builtins, slots: self.writer.slots, shader, platform, options };
        let module = &mut *self.writer.module;
        let waiting = &Waiting::of(module);
        let (sender, receiver) = channel();
        let mut inbox = Inbox {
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
        let own = move || {
            while DRAFTS_EVERYTHING && inbox.receive(self.writer.module).is_ok() {}
            self.for_each_wanted(|emitter, func| match waiting.take(func) {
                Some(body) => emitter.function(func, body),
                None => emitter.delivered(func, &mut inbox),
            })
        };
        with_helpers(tasks, own).0
    }

    fn delivered(&mut self, func: Func, inbox: &mut Inbox) -> Result<()> {
        let Delivery { helper, outcome, .. } = inbox.wait_for(func, self.writer.module)?;
        match outcome {
            Outcome::Returned(body) => self.function(func, body),
            Outcome::Drafted(draft) => {
                #[cfg(test)]
                DRAFTS_ADOPTED.set(DRAFTS_ADOPTED.get() + 1);
                self.writer.adopt(func, draft, &inbox.renumberings[helper]);
                self.writer.check()
            }
        }
    }

    /// `fresh` is a drafter that has not been used.
    fn draft(&mut self, func: Func, body: Body, fresh: &Builder) -> Option<Outcome> {
        let written = self.all_but_end(func, &body);
        if written.is_ok() && self.warnings.is_empty() && self.writer.spirv.is_replayable() {
            drop(body);
            return self.writer.take_draft().map(Outcome::Drafted);
        }
        self.warnings.clear();
        (self.scratch, self.aliasing) = Default::default();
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

    /// The work of one helper, which ends when nothing is left or nobody listens.
    fn draft(
        &self,
        helper: usize,
        mut module: Module,
        drafter: Builder,
        setting: Setting<'_>,
        sender: Sender<Delivery>,
    ) -> Option<()> {
        let (mut mark, mut warnings) = (Mark::of(&module), Vec::new());
        let mut emitter = Emitter::new(&mut module, drafter.drafter(), setting, &mut warnings);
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

    fn receive(&mut self, module: &mut Module) -> Result<()> {
        let lost = |_| Fault::new(FaultKind::Internal, "a thread lost a function");
        let mut delivery = self.receiver.recv().map_err(lost)?;
        self.renumberings[delivery.helper].intern(std::mem::take(&mut delivery.additions), module);
        let place = delivery.func.index();
        self.deliveries[place] = Some(Box::new(delivery));
        Ok(())
    }
}
