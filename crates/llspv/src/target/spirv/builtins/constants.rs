//! Writes specialization constants, and the composites that may be made of them.

use llspv_ir::TypeData;
use llspv_spirv::{Id, Op};

use super::Lowerer;
use crate::target::spirv::writer::Typed;

impl Lowerer<'_, '_> {
    pub(super) fn spec_constant(&mut self) -> Typed {
        let (Some(spec_id), Some(default)) = (self.constant(0), self.constant(1)) else {
            return self.refuse("a specialization constant's id and default must be constants");
        };
        self.writer.spec_constant(self.result, spec_id as u32, default)
    }

    /// Builds a composite from the arguments. If all of them are constants, it is a specialization
    /// constant.
    pub(super) fn composite(&mut self) -> Typed {
        let count = self.args.len() as u64;
        if self.writer.module.types.member_count(self.result) != Some(count) {
            return self.refuse("a composite needs one argument for each of its members");
        }
        let mut members = Vec::<Id>::new();
        for index in 0..self.args.len() {
            let (ty, value) = (self.writer.member_type(self.result, index as u64), self.arg(index));
            let is_pointer =
                |ty| matches!(self.writer.module.types[ty], TypeData::TypedPointer { .. });
            let value = match is_pointer(ty) && is_pointer(value.ty) {
                true => self.writer.point_to(value, self.writer.pointee(ty)),
                false => value,
            };
            if value.ty != ty {
                return self.refuse(format!("argument {} is not of its member's type", index + 1));
            }
            members.push(value.id);
        }
        let spirv = &self.writer.spirv;
        if members.iter().all(|&id| spirv.describe(id).is_some_and(|it| it.0 != Op::Variable)) {
            let ty = self.writer.ty(self.result);
            let id = self.writer.spirv.constant(Op::SpecConstantComposite, ty, members);
            return Typed { id, ty: self.result };
        }
        self.emit(Op::CompositeConstruct, members)
    }
}
