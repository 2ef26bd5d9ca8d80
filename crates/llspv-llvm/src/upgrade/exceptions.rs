//! Takes exception handling out of a body while it is read.
//!
//! Nothing unwinds on a device, so no edge to a handler is ever taken. The readers leave those
//! edges out, and the handlers become blocks that nothing reaches:
//!
//! ```text
//!   %r = invoke i32 @f() to label %next           %r = call i32 @f()
//!            unwind label %pad                    br label %next
//! pad:                                     =>   pad:
//!   %x = phi i32 [ 1, %entry ]                    %x = phi i32
//!   %e = landingpad ptr cleanup                   call void @log(ptr poison)
//!   call void @log(ptr %e)                        unreachable
//!   resume ptr %e
//! ```
//!
//! Of the forms for Windows, `catchswitch` and `cleanupret` become `unreachable`, `catchret`
//! becomes a branch, and the token of each pad is `none`.

use llspv_ir::{Body, EntityRef, Inst, List, MdKind, Module, Op, Type, Value};

/// The tag of the bundle that names the pad which a call is in. Such a bundle is dropped.
pub(crate) const PAD_BUNDLE: &[u8] = b"funclet";

/// Notes that the last block of `body` is a pad, and returns what stands for the pad's result, of
/// type `ty`. Only unwinding leads to a pad, so its phis lose all their entries.
pub(crate) fn pad(module: &mut Module, body: &mut Body, ty: Type) -> Value {
    for instruction in body.insts.values_mut().rev() {
        match &mut instruction.op {
            Op::Phi { incoming, .. } if !incoming.is_empty() => *incoming = List::since(&[], 0),
            _ => break,
        }
    }
    let Module { constants, types, .. } = module;
    if ty == Type::TOKEN { constants.zero(types, ty) } else { constants.poison(ty) }.into()
}

/// Returns which instruction gets an attachment of this kind, when one of the input became those
/// from `first` to `last`. That is the last, except that the call of an `invoke` gets all but the
/// properties of a loop.
#[inline]
pub(crate) fn attachment_holder(body: &Body, first: usize, last: Inst, kind: MdKind) -> Inst {
    let is_invoke = first < last.index() && matches!(body[last].op, Op::Jump { .. });
    if is_invoke && kind != MdKind::Loop { Inst::new(last.index() - 1) } else { last }
}
