//! Writing a function on another thread, into a copy of the module.
//!
//! A writer of drafts declares nothing. It takes a stand-in for whatever it would declare, and the
//! module's writer declares those when it adopts the draft, in the order in which it would have.

use llspv_ir::renumber::Renumbering;
use llspv_ir::{Constant, Func, Symbol, Type};
use llspv_spirv::{Builder, BuiltIn, Draft, Id, StaleDraft};

use super::Writer;
use super::constants::Sampling;
use super::uses::Calls;

/// What a stand-in stands for, in the handles of the copy.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Type(Type),
    Constant(Constant),
    Function(Func),
    Builtin(BuiltIn, Type),
    Sampler(Type, Sampling),
    SampledImage(Type),
    File(Symbol),
    InstructionSet,
}

pub(crate) struct DraftWithRequests {
    draft: Draft,
    requests: Box<[Request]>,
    calls: Calls,
}

impl AsMut<Builder> for Writer<'_> {
    fn as_mut(&mut self) -> &mut Builder {
        &mut self.spirv
    }
}

impl Writer<'_> {
    /// Makes this a writer of drafts, or after one that failed, ready for the next.
    pub fn start_drafting(&mut self, drafter: Builder) {
        self.forget_function();
        (self.spirv, self.fault, self.may_be_frozen) = (drafter, None, false);
    }

    /// `None` unless this is a writer of drafts.
    #[inline]
    pub(super) fn stand_in(&mut self, request: Request) -> Option<Id> {
        self.requests.as_mut()?.push(request);
        Some(self.spirv.stand_in())
    }

    /// Ends the open function.
    pub fn take_draft(&mut self) -> Option<DraftWithRequests> {
        self.spirv.end_function();
        let (requests, calls) = self.forget_function();
        Some(DraftWithRequests { draft: self.spirv.take_draft()?, requests, calls })
    }

    /// No draft may lean on another, since they are adopted in any order.
    fn forget_function(&mut self) -> (Box<[Request]>, Calls) {
        let requests: Box<[_]> = self.requests.get_or_insert_default().drain(..).as_slice().into();
        for &request in &requests {
            match request {
                Request::Type(ty) => self.type_ids.of_values[ty] = None,
                Request::Constant(constant) => self.constants[constant] = None,
                Request::Function(func) => self.function_ids[func] = None,
                Request::File(file) => self.files[file] = None,
                Request::InstructionSet => self.instruction_set = None,
                Request::Builtin(..) | Request::Sampler(..) | Request::SampledImage(_) => {}
            }
        }
        self.wrap_hints = None;
        (requests, self.uses.take_calls())
    }

    /// Adds the draft of `func`. `new` has the module's handles for those of the copy.
    pub fn adopt(
        &mut self,
        func: Func,
        DraftWithRequests { draft, requests, calls }: DraftWithRequests,
        new: &Renumbering,
    ) -> Result<(), StaleDraft> {
        // The draft's constants have had their `undef`s replaced.
        self.avoid_poison = false;
        self.uses.begin_function();
        self.uses.note_calls(&calls);
        let mut requests = requests.iter();
        draft.adopt(self, |writer| {
            match *requests.next().expect("each stand-in has a request") {
                Request::Type(ty) => writer.ty(new.ty(ty)),
                Request::Constant(constant) => writer.constant(new.constant(constant)).id,
                Request::Function(func) => writer.function(func),
                Request::Builtin(builtin, ty) => writer.builtin_address(builtin, new.ty(ty)).id,
                Request::Sampler(ty, sampling) => writer.sampler(new.ty(ty), sampling).id,
                Request::SampledImage(image) => writer.sampled_image_type(new.ty(image)),
                Request::File(file) => writer.file(file),
                Request::InstructionSet => writer.instruction_set(),
            }
        })?;
        self.uses.end_function(func);
        Ok(())
    }
}
