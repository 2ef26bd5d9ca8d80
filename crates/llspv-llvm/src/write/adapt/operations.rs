//! Adapts the flags and the opcode of one operation, be it an instruction or a constant expression.

use llspv_ir::{CastOp, FastMath, Flags, Module, Op, Type};

use crate::write::Release;
use crate::write::conform::index_bits;
use crate::write::handles::is_handle;

/// Whether adapting may change an operation other than a call.
#[inline]
pub(in crate::write) fn depends_on_release(op: &Op) -> bool {
    let mut in_oldest = *op;
    drop_unknown_flags(&mut in_oldest, Release::OLDEST);
    match in_oldest {
        Op::Cast { op: CastOp::PtrToAddr | CastOp::BitCast | CastOp::AddrSpaceCast, .. } => true,
        Op::Bundle { .. } => true,
        Op::Binary { .. } | Op::Compare { .. } | Op::Gep { .. } | Op::Cast { .. } => {
            in_oldest != *op
        }
        _ => false,
    }
}

/// Drops the flags that the release does not have for this operation.
#[inline]
pub(super) fn drop_unknown_flags(op: &mut Op, Release(release): Release) {
    let (flags, first, unknown) = match op {
        Op::Binary { flags, .. } => (flags, 18, Flags::DISJOINT),
        Op::Compare { flags, .. } => (flags, 20, Flags::SAME_SIGN),
        Op::Gep { flags, .. } => (flags, 19, Flags::NUSW | Flags::NUW),
        Op::Cast { op, flags, math, .. } => {
            let has_math = match op {
                CastOp::FpTrunc | CastOp::FpExt => release >= 20,
                CastOp::UiToFp | CastOp::SiToFp => release >= 23,
                _ => false,
            };
            if !has_math {
                *math = FastMath::empty();
            }
            (flags, if *op == CastOp::ZExt { 18 } else { 19 }, Flags::all())
        }
        _ => return,
    };
    if release < first {
        *flags -= unknown;
    }
}

/// Returns the cast that the release has for this one. It differs for `ptrtoaddr`, which gives the
/// same number as `ptrtoint`, and where a pointer has taken the place of a handle.
#[inline]
pub(super) fn cast_op(
    module: &Module,
    op: CastOp,
    from: Type,
    to: Type,
    release: Release,
) -> CastOp {
    let types = &module.types;
    match op {
        CastOp::PtrToAddr => {
            let index = || types.scalar_address_space(from).map(|it| index_bits(module, it));
            let is_known = release.0 >= 22 && index() == types.int_bits(types.scalar(to));
            if is_known { op } else { CastOp::PtrToInt }
        }
        CastOp::BitCast | CastOp::AddrSpaceCast
            if !is_handle(module, from) && !is_handle(module, to) =>
        {
            match (types.scalar_address_space(from), types.scalar_address_space(to)) {
                (Some(_), None) => CastOp::PtrToInt,
                (None, Some(_)) => CastOp::IntToPtr,
                (from, to) if from == to => CastOp::BitCast,
                _ => CastOp::AddrSpaceCast,
            }
        }
        _ => op,
    }
}
