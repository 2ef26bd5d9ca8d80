//! The writer's part in drafting a function on a helper thread, and in adopting the draft.
//!
//! A writer that makes drafts declares nothing. For each type, constant or symbol that it needs, it
//! takes a stand-in id and records a [`Request`]. The module's own writer meets those requests when
//! it adopts the draft, in the order in which it would have met them had it written the function
//! itself.

use llspv_ir::renumber::Renumbering;
use llspv_ir::{Constant, Func, Symbol, Type};
use llspv_spirv::{Builder, BuiltIn, Draft, Id, StaleDraft};

use super::Writer;
use super::constants::Sampling;
use super::uses::Calls;

/// What a stand-in stands for. The entity references are those of the helper's copy of the module.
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
    /// This only reports an atomic instruction on a generic pointer. Its stand-in is never used.
    GenericAtomic,
}

/// A draft, with all that the module's writer needs to adopt it.
pub(crate) struct DraftWithRequests {
    draft: Draft,
    /// There is one for each stand-in, in order.
    requests: Box<[Request]>,
    calls: Calls,
}

impl AsMut<Builder> for Writer<'_> {
    fn as_mut(&mut self) -> &mut Builder {
        &mut self.spirv
    }
}

impl Writer<'_> {
    /// Makes this writer write drafts with `drafter`. It also clears away a draft that has failed.
    pub fn start_drafting(&mut self, drafter: Builder) {
        self.forget_function();
        (self.spirv, self.fault) = (drafter, None);
    }

    /// Returns a stand-in for `request`, or `None` if this writer does not make drafts.
    #[inline]
    pub(super) fn stand_in(&mut self, request: Request) -> Option<Id> {
        self.requests.as_mut()?.push(request);
        Some(self.spirv.stand_in())
    }

    /// Ends the open function, and returns it as a draft.
    pub fn take_draft(&mut self) -> Option<DraftWithRequests> {
        self.spirv.end_function();
        let (requests, calls) = self.forget_function();
        Some(DraftWithRequests { draft: self.spirv.take_draft()?, requests, calls })
    }

    /// Forgets the stand-ins of the current function, and returns what it has requested and called.
    /// No draft may use the stand-ins of another, since drafts are adopted in any order.
    fn forget_function(&mut self) -> (Box<[Request]>, Calls) {
        let requests: Box<[_]> = self.requests.get_or_insert_default().drain(..).as_slice().into();
        for &request in &requests {
            match request {
                Request::Type(ty) => self.type_ids.of_values[ty] = None,
                Request::Constant(constant) => self.constants[constant] = None,
                Request::Function(func) => self.function_ids[func] = None,
                Request::File(file) => self.files[file] = None,
                Request::InstructionSet => self.instruction_set = None,
                Request::Builtin(..)
                | Request::Sampler(..)
                | Request::SampledImage(_)
                | Request::GenericAtomic => {}
            }
        }
        self.wrap_hints = None;
        (requests, self.uses.take_calls())
    }

    /// Adds the draft of `func` to the module. `new` maps the entity references of the helper's
    /// copy to those of this writer's module.
    pub fn adopt(
        &mut self,
        func: Func,
        DraftWithRequests { draft, requests, calls }: DraftWithRequests,
        new: &Renumbering,
    ) -> Result<(), StaleDraft> {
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
                Request::GenericAtomic => {
                    writer.has_generic_atomic = true;
                    Id::PLACEHOLDER
                }
            }
        })?;
        self.uses.end_function(func);
        Ok(())
    }
}
