//! A drafter's requirements, which stay as the module had them and log what they are told.

use super::{QuickSet, Requirements, quick_bits};
use crate::builder::draft::LogEntry;
use crate::grammar::Needs;
use crate::{Enumerant, Kind, Origin, Version};

#[derive(Clone)]
pub(super) struct Log {
    entries: Vec<LogEntry>,
    /// What no draft need mention: the module had seen it, or it requires nothing.
    seen_quick: QuickSet,
    settled: Settled,
}

/// What only a call that is not logged can change.
type Settled = (Version, usize);

impl Log {
    pub fn note(&mut self, thing: Enumerant, origin: Origin) {
        let is_free = !matches!(thing.kind, Kind::Capability | Kind::Extension)
            && thing.parts().all(|part| part.needs().is_some_and(Needs::are_none));
        if !is_free {
            self.entries.push(LogEntry::Note(thing, origin));
        } else if let Some((word, bits)) = quick_bits(thing) {
            self.seen_quick[word] |= bits;
        }
    }
}

impl Requirements {
    pub fn for_drafts(&self) -> Self {
        let log = Log { entries: Vec::new(), seen_quick: self.seen_quick, settled: self.settled() };
        Self { log: Some(Box::new(log)), has_lookalike: false, ..self.clone() }
    }

    fn settled(&self) -> Settled {
        (self.version, self.extensions.len())
    }

    /// Does nothing outside a drafter.
    #[inline]
    pub(in crate::builder) fn log(&mut self, entry: LogEntry) {
        if let Some(log) = &mut self.log {
            log.entries.push(entry);
        }
    }

    pub fn is_replayable(&self) -> bool {
        let is_unchanged = self.log.as_ref().is_some_and(|log| log.settled == self.settled());
        is_unchanged && self.error.is_none() && !self.has_lookalike
    }

    pub(in crate::builder) fn take_log(&mut self) -> Box<[LogEntry]> {
        let Some(log) = &mut self.log else { return Box::default() };
        self.seen_quick = log.seen_quick;
        log.entries.drain(..).as_slice().into()
    }
}
