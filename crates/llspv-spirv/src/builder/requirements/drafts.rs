//! A drafter's requirements, which stay as the module had them and log what they are told.

use super::Requirements;
use crate::builder::draft::Step;

#[derive(Clone)]
pub(super) struct Log {
    steps: Vec<Step>,
    /// What the module had seen, which no draft need mention.
    seen_quick: super::QuickSet,
    settled: Settled,
}

/// What only a call that is not logged can change.
type Settled = (crate::Version, usize);

impl Requirements {
    pub fn for_drafts(&self) -> Self {
        let log = Log { steps: Vec::new(), seen_quick: self.seen_quick, settled: self.settled() };
        Self { log: Some(Box::new(log)), has_lookalike: false, ..self.clone() }
    }

    fn settled(&self) -> Settled {
        (self.version, self.extensions.len())
    }

    /// Says whether there is a log.
    #[inline]
    pub(in crate::builder) fn log(&mut self, step: Step) -> bool {
        self.log.as_mut().map(|log| log.steps.push(step)).is_some()
    }

    pub fn is_replayable(&self) -> bool {
        let is_unchanged = self.log.as_ref().is_some_and(|log| log.settled == self.settled());
        is_unchanged && self.error.is_none() && !self.has_lookalike
    }

    pub(in crate::builder) fn take_log(&mut self) -> Box<[Step]> {
        let Some(log) = &mut self.log else { return Box::default() };
        self.seen_quick = log.seen_quick;
        log.steps.drain(..).as_slice().into()
    }
}
