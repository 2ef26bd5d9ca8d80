//! Functions that are written apart from their module, on any thread and in any order.
//!
//! A drafter declares nothing: it takes a stand-in for each global id, and logs what it requires.
//! The module's builder replays that log when the function's turn comes, so it ends up with the
//! words that it would have written itself.

use std::num::NonZeroU32;

use super::{Builder, Section};
use crate::{Enumerant, Id, Origin};

/// No string has this byte, so a draft's ids can be told from its other words without the grammar.
const MARK: u32 = 0xFE;
pub(super) const FIRST_DRAFT_ID: Id = Id(NonZeroU32::new(MARK << 24).unwrap());

/// What a function adds to besides its code.
const ANNOTATIONS: [Section; 2] = [Section::Names, Section::Decorations];

#[inline]
pub(super) fn looks_like_draft_id(word: u32) -> bool {
    word >> 24 == MARK
}

#[derive(Clone, Copy)]
pub(super) enum LogEntry {
    Note(Enumerant, Origin),
    Allows(Enumerant, bool),
    Carries(Enumerant, bool),
    /// With how many words each section of annotations had by then.
    StandIn(Id, Origin, [u32; 2]),
}

/// One function, with ids of its own.
pub struct Draft {
    code: Vec<u32>,
    annotations: [Vec<u32>; 2],
    log: Box<[LogEntry]>,
    end: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaleDraft;

impl Builder {
    /// A builder that writes one function at a time for this one.
    pub fn drafter(&self) -> Self {
        Self::with(FIRST_DRAFT_ID, self.requirements.for_drafts())
    }

    /// An id that [`Draft::adopt`] will ask for.
    #[inline]
    pub fn stand_in(&mut self) -> Id {
        let lengths = ANNOTATIONS.map(|section| self.sections[section as usize].len() as u32);
        let id = self.id();
        self.requirements.log(LogEntry::StandIn(id, self.requirements.origin, lengths));
        id
    }

    /// Whether a drafter has done only what can be replayed. If not, it is of no more use.
    pub fn is_replayable(&self) -> bool {
        self.requirements.is_replayable() && self.registry.is_unused() && self.stated.is_empty()
    }

    /// The definition that has just ended. The drafter is ready for the next.
    pub fn take_draft(&mut self) -> Option<Draft> {
        let take = |section| {
            let words: &mut Vec<u32> = &mut self.sections[section as usize];
            Vec::from(words.drain(..).as_slice())
        };
        Some(Draft {
            annotations: ANNOTATIONS.map(take),
            code: self.definitions.pop()?,
            log: self.requirements.take_log(),
            end: std::mem::replace(&mut self.next_id, FIRST_DRAFT_ID),
        })
    }
}

impl Draft {
    /// Adds the function to the builder of `host`. `real` gives the id for each stand-in in turn.
    ///
    /// This fails if the builder no longer answers a question as it did when the drafter was made.
    pub fn adopt<H: AsMut<Builder>>(
        mut self,
        host: &mut H,
        mut real: impl FnMut(&mut H) -> Id,
    ) -> Result<(), StaleDraft> {
        let mut ids =
            Renaming(Vec::with_capacity((self.end.get() - FIRST_DRAFT_ID.get()) as usize + 1));
        let mut copied = [0; 2];
        let mut catch_up = |builder: &mut Builder, ids: &mut Renaming, id, lengths: [u32; 2]| {
            ids.number_up_to(builder, id);
            for (at, section) in ANNOTATIONS.into_iter().enumerate() {
                if copied[at] != lengths[at] {
                    let words = &self.annotations[at][copied[at] as usize..lengths[at] as usize];
                    builder.sections[section as usize].extend(words.iter().map(ids.renamer()));
                }
            }
            copied = lengths;
        };
        for &entry in &self.log {
            let builder = host.as_mut();
            match entry {
                LogEntry::Note(thing, origin) => {
                    builder.set_origin(origin);
                    builder.require(thing);
                }
                LogEntry::Allows(thing, answer) if builder.allows(thing) == answer => {}
                LogEntry::Carries(thing, answer) if builder.carries(thing) == answer => {}
                LogEntry::Allows(..) | LogEntry::Carries(..) => return Err(StaleDraft),
                LogEntry::StandIn(id, origin, lengths) => {
                    catch_up(builder, &mut ids, id, lengths);
                    builder.set_origin(origin);
                    ids.0.push(real(host).get().wrapping_sub(id.get()));
                }
            }
        }
        let lengths = self.annotations.each_ref().map(|words| words.len() as u32);
        catch_up(host.as_mut(), &mut ids, self.end, lengths);
        ids.rename(&mut self.code);
        host.as_mut().definitions.push(self.code);
        Ok(())
    }
}

/// What to add to each id of a draft.
struct Renaming(Vec<u32>);

impl Renaming {
    /// Gives fresh ids to those before `end` that have none.
    #[inline]
    fn number_up_to(&mut self, builder: &mut Builder, end: Id) {
        let next = FIRST_DRAFT_ID.offset(self.0.len() as u32).get();
        let count = end.get() - next;
        let shift = builder.ids(count).get().wrapping_sub(next);
        self.0.extend(std::iter::repeat_n(shift, count as usize));
    }

    fn renamer(&self) -> impl Fn(&u32) -> u32 {
        |&word| {
            let shift = self.0.get(word.wrapping_sub(FIRST_DRAFT_ID.get()) as usize);
            word.wrapping_add(shift.copied().unwrap_or(0))
        }
    }

    /// Has no branch that depends on a word, since ids and literals follow no pattern.
    fn rename(mut self, code: &mut [u32]) {
        let others = self.0.len();
        self.0.push(0);
        let shifts = &self.0[..=others];
        for word in code {
            let place = word.wrapping_sub(FIRST_DRAFT_ID.get()) as usize;
            *word = word.wrapping_add(shifts[place.min(others)]);
        }
    }
}
