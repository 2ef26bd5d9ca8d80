//! The requirements of a drafter.
//!
//! They stay as the module had them when the drafter was made. Whatever would add to them goes into
//! a log instead, which the module's builder replays when it adopts the draft.

use super::{QuickSet, Requirements, quick_bits};
use crate::builder::draft::LogEntry;
use crate::grammar::Needs;
use crate::{Enumerant, Kind, Tag, Version};

/// What a drafter has required and asked since its current function began.
#[derive(Clone)]
pub(super) struct Log {
    entries: Vec<LogEntry>,
    /// The enumerants that no draft has to log, because the module had seen them already or they
    /// require nothing.
    seen_quick: QuickSet,
    settled: Settled,
}

/// The version and the number of extensions. In a drafter only a call that is not logged can change
/// them, so a change means that the draft cannot be replayed.
type Settled = (Version, usize);

impl Log {
    /// Logs the use of an enumerant, unless it requires nothing.
    pub fn note(&mut self, thing: Enumerant, tag: Tag) {
        let is_free = !matches!(thing.kind, Kind::Capability | Kind::Extension)
            && thing.parts().all(|part| part.needs().is_some_and(Needs::are_none));
        if !is_free {
            self.entries.push(LogEntry::Note(thing, tag));
        } else if let Some((word, bits)) = quick_bits(thing) {
            self.seen_quick[word] |= bits;
        }
    }
}

impl Requirements {
    /// Returns a copy that logs.
    pub fn for_drafts(&self) -> Self {
        let log = Log { entries: Vec::new(), seen_quick: self.seen_quick, settled: self.settled() };
        Self { log: Some(Box::new(log)), has_lookalike: false, ..self.clone() }
    }

    fn settled(&self) -> Settled {
        (self.version, self.extensions.len())
    }

    /// Adds an entry to the log. This does nothing outside a drafter.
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

    /// Takes the current function's log. What that function has seen is forgotten, so that the next
    /// logs it again.
    pub(in crate::builder) fn take_log(&mut self) -> Box<[LogEntry]> {
        let Some(log) = &mut self.log else { return Box::default() };
        self.seen_quick = log.seen_quick;
        log.entries.drain(..).as_slice().into()
    }
}
