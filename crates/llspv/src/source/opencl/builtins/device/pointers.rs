//! Lowers the builtins that ask where a generic pointer points.
//!
//! Constant memory counts as global memory, so `to_global` accepts a pointer to it.

use llspv_ir::{AddressSpace, Builder, CastOp, Value};
use llspv_spirv::Op;

use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::operation::{Operation as O, Spirv};
use crate::space;

/// Tests whether a generic pointer points into private, local or global memory.
pub type PointsInto = fn(&mut Builder, Value, AddressSpace) -> Value;

/// Lowers such a builtin, and returns `None` for any other.
pub fn lower(b: &mut Builder, call: &Call, points_into: PointsInto) -> Option<Value> {
    Some(match call.operation {
        O::NarrowPointer | O::Spirv(Spirv::Core(Op::GenericCastToPtrExplicit)) => {
            narrow(b, call, points_into)
        }
        O::GetFence => fence_flags(b, call, 0, points_into),
        O::Spirv(Spirv::Core(Op::GenericPtrMemSemantics)) => fence_flags(b, call, 8, points_into),
        _ => return None,
    })
}

/// Lowers `to_global` and the like, which return null if the pointer points elsewhere.
fn narrow(b: &mut Builder, call: &Call, points_into: PointsInto) -> Value {
    let space = b.module.types.address_space(call.result).expect("the result is a pointer");
    let (is_there, narrowed) = (
        points_into(b, call.args[0], space),
        b.cast(CastOp::AddrSpaceCast, call.args[0], call.result),
    );
    let null = b.zero(call.result);
    b.select(is_there, narrowed, null)
}

/// Returns the flags of a fence for the memory that the argument points to, shifted left by
/// `shift`. Private memory needs none.
fn fence_flags(b: &mut Builder, call: &Call, shift: u64, points_into: PointsInto) -> Value {
    const FLAGS: [(AddressSpace, u64); 2] = [(space::LOCAL, 1), (space::GLOBAL, 2)];
    let none = b.zero(call.result);
    FLAGS.into_iter().fold(none, |otherwise, (space, flag)| {
        let (is_there, flag) =
            (points_into(b, call.args[0], space), b.number(call.result, flag << shift));
        b.select(is_there, flag, otherwise)
    })
}
