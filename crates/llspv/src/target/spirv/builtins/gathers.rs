//! Writes the gathers and scatters of `SPV_INTEL_masked_gather_scatter`.
//!
//! The instructions take a vector of pointers, which the IR does not have by then. In its place a
//! call has two arguments: any pointer into the address space, and the addresses as integers.

use llspv_ir::{Result, Type};
use llspv_spirv::{self as spirv, Op};

use super::Lowerer;
use crate::target::spirv::writer::Typed;

impl Lowerer<'_, '_> {
    /// Writes either instruction. `data` is what a scatter stores, or what a gather gives the lanes
    /// that are masked off. Returns `None` if the types do not fit.
    pub(super) fn gather_or_scatter(
        &mut self,
        op: Op,
        [space, addresses, mask, data]: [Typed; 4],
        align: Option<u64>,
    ) -> Option<Result<Typed>> {
        let types = &self.writer.module.types;
        let (space, count) = (types.address_space(space.ty)?, types.lanes(data.ty)?);
        let align = u32::try_from(align?).ok()?;
        let is_gather = op == Op::MaskedGatherINTEL;
        let fits = [addresses, mask].iter().all(|it| types.lanes(it.ty) == Some(count))
            && types.int_bits(types.scalar(addresses.ty)).is_some_and(|bits| bits > 1)
            && types.scalar(mask.ty) == Type::I1
            && self.result == if is_gather { data.ty } else { Type::VOID };
        if !fits {
            return None;
        }
        let pointer = self.writer.pointer_type(types.scalar(data.ty), space);
        let element = self.writer.ty(pointer);
        let ty = self.writer.spirv.ty(spirv::Type::Vector { element, count });
        let pointers = self.writer.spirv.value(Op::ConvertUToPtr, ty, addresses.id);
        Some(Ok(match is_gather {
            true => self.emit(op, (pointers, align, mask.id, data.id)),
            false => self.emit(op, (data.id, pointers, align, mask.id)),
        }))
    }
}
