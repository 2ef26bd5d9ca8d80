//! Drafts: functions that are written apart from their module, on any thread and in any order.
//!
//! A drafter is a builder that declares nothing. It takes a stand-in for each global id, numbers
//! its own results from [`FIRST_DRAFT_ID`], and logs what it requires and asks. When the function's
//! turn comes, the module's builder replays the log and renumbers the ids. It ends up with the very
//! words that it would have written itself.

use std::num::NonZeroU32;

use super::{Builder, Section};
use crate::{Enumerant, Id, Tag};

/// The highest byte of every id in a draft. UTF-8 never has this byte, so no word of a string looks
/// like such an id, and ids can be renumbered without the grammar. A function with a literal that
/// does look like one cannot be drafted.
const MARK: u32 = 0xFE;
pub(super) const FIRST_DRAFT_ID: Id = Id(NonZeroU32::new(MARK << 24).unwrap());

/// The sections that a function adds to, besides its own code.
const ANNOTATIONS: [Section; 2] = [Section::Names, Section::Decorations];

#[inline]
pub(super) fn looks_like_draft_id(word: u32) -> bool {
    word >> 24 == MARK
}

/// Something that a drafter did, and that the module's builder must do again.
#[derive(Clone, Copy)]
pub(super) enum LogEntry {
    /// It used an enumerant that has requirements.
    Note(Enumerant, Tag),
    /// It called [`Builder::allows`], and got this answer.
    Allows(Enumerant, bool),
    /// It called [`Builder::carries`], and got this answer.
    Carries(Enumerant, bool),
    /// It took a stand-in, when each of the [`ANNOTATIONS`] had this many words. Declaring the real
    /// thing may add annotations too, which must come in between.
    StandIn(Id, Tag, [u32; 2]),
}

/// One function that a [drafter](Builder::drafter) has written, with ids of its own.
pub struct Draft {
    code: Vec<u32>,
    annotations: [Vec<u32>; 2],
    log: Box<[LogEntry]>,
    /// The first id that the draft does not use.
    end: Id,
}

/// Says that a draft was written for a module that has changed since.
///
/// A drafter answers [`Builder::allows`] and [`Builder::carries`] from the module as it was when
/// the drafter was made. In rare cases a capability or a version that the module has gained since
/// then changes an answer, and the function would have been written differently.
///
/// ```
/// use llspv_spirv::*;
///
/// let wanted = Capability::Float64;
/// let target = Target { avoided_capabilities: vec![wanted], ..Target::default() };
/// let mut module = Builder::new(target);
/// let mut drafter = module.drafter();
/// assert!(!drafter.allows(wanted));
/// let [void, signature, function, block] = [(); 4].map(|()| drafter.id());
/// let (kind, control) = (FunctionKind::Definition, FunctionControl::None);
/// drafter.begin_function(kind, void, function, control, signature);
/// drafter.op(Op::Label, block);
/// drafter.op(Op::Return, ());
/// drafter.end_function();
/// let draft = drafter.take_draft().unwrap();
///
/// // There is no point in avoiding a capability that the module has anyway.
/// module.require(wanted);
/// assert_eq!(draft.adopt(&mut Box::new(module), |module| module.id()), Err(StaleDraft));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StaleDraft;

impl Builder {
    /// Returns a builder that writes drafts for this one, one function at a time.
    pub fn drafter(&self) -> Self {
        Self::with(FIRST_DRAFT_ID, self.requirements.for_drafts())
    }

    /// Returns an id that stands for a global one, which [`Draft::adopt`] will ask for.
    #[inline]
    pub fn stand_in(&mut self) -> Id {
        let lengths = ANNOTATIONS.map(|section| self.sections[section as usize].len() as u32);
        let id = self.id();
        self.requirements.log(LogEntry::StandIn(id, self.requirements.tag, lengths));
        id
    }

    /// Whether a drafter has done only what adoption can replay. If not, it must be thrown away.
    pub fn is_replayable(&self) -> bool {
        self.requirements.is_replayable() && self.has_declared_nothing() && self.stated.is_empty()
    }

    /// Takes the definition that has just ended, and leaves the drafter ready for the next.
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
    /// If the draft is stale, a part of it may have been added already, and the module must be
    /// thrown away.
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
                LogEntry::Note(thing, tag) => {
                    builder.set_tag(tag);
                    builder.require(thing);
                }
                LogEntry::Allows(thing, answer) if builder.allows(thing) == answer => {}
                LogEntry::Carries(thing, answer) if builder.carries(thing) == answer => {}
                LogEntry::Allows(..) | LogEntry::Carries(..) => return Err(StaleDraft),
                LogEntry::StandIn(id, tag, lengths) => {
                    catch_up(builder, &mut ids, id, lengths);
                    builder.set_tag(tag);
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

/// For each id of a draft in turn, the number to add to it to get its id in the module.
struct Renaming(Vec<u32>);

impl Renaming {
    /// Gives a fresh id in the module to each of the draft's ids before `end` that has none yet.
    #[inline]
    fn number_up_to(&mut self, builder: &mut Builder, end: Id) {
        let next = FIRST_DRAFT_ID.offset(self.0.len() as u32).get();
        let count = end.get() - next;
        let shift = builder.ids(count).get().wrapping_sub(next);
        self.0.extend(std::iter::repeat_n(shift, count as usize));
    }

    /// Returns a function that renumbers a word if it is an id of the draft.
    fn renamer(&self) -> impl Fn(&u32) -> u32 {
        |&word| {
            let shift = self.0.get(word.wrapping_sub(FIRST_DRAFT_ID.get()) as usize);
            word.wrapping_add(shift.copied().unwrap_or(0))
        }
    }

    /// Renumbers all ids in `code`. No branch depends on a word, since ids and literals alternate
    /// in no pattern that a processor could predict.
    fn rename(mut self, code: &mut [u32]) {
        let others = self.0.len();
        self.0.push(0);
        let shifts = &self.0[..=others];
        for word in code {
            let index = word.wrapping_sub(FIRST_DRAFT_ID.get()) as usize;
            *word = word.wrapping_add(shifts[index.min(others)]);
        }
    }
}
