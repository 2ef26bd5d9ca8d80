//! An `alloca` whose size is a specialization constant, which SPIR-V has as an array's length.

use llspv_ir::{self as ir, Block, CastOp, Fault, Inst, Result, Value};
use llspv_spirv::{self as spirv, Decoration, Id, Op, StorageClass};

use super::KernelEmitter;
use crate::space;
use crate::target::spirv::emit::Code;
use crate::target::spirv::writer::{Typed, alignment};

impl KernelEmitter<'_> {
    /// `None` for any other instruction.
    pub(super) fn specialized_alloca(
        &mut self,
        code: Code<'_>,
        inst: Inst,
    ) -> Result<Option<Typed>> {
        let ir::Op::Alloca { allocated, count, align } = code.body[inst].op else {
            return Ok(None);
        };
        let Some((length, is_zero)) = self.specialization_constant(code, count) else {
            return Ok(None);
        };
        // Elsewhere it may run more than once, and make new memory each time.
        if code.body.block_of(inst) != Block::ENTRY
            || self.writer.space_of(code.body[inst].ty) != space::PRIVATE
        {
            return Ok(None);
        }
        if is_zero {
            return Err(Fault::unsupported("the size of an `alloca` cannot default to 0"));
        }
        let (writer, class) = (&mut self.writer, StorageClass::Function);
        let element = writer.ty(allocated);
        let array = writer.spirv.ty(spirv::Type::Array { element, length, stride: None });
        let pointer = writer.spirv.ty(spirv::Type::Pointer { class, pointee: array });
        let variable = writer.spirv.local_variable(pointer);
        writer.spirv.decorate(variable, Decoration::Alignment, alignment(align));
        let ty = writer.pointer_type(allocated, space::PRIVATE);
        Ok(Some(writer.value(Op::Bitcast, ty, variable)))
    }

    /// The constant behind a count, which C widens to `size_t`, and whether its default is zero.
    fn specialization_constant(&self, code: Code<'_>, count: Value) -> Option<(Id, bool)> {
        let mut inst = count.inst()?;
        if let ir::Op::Cast { op: CastOp::ZExt | CastOp::SExt, value, .. } = code.body[inst].op {
            inst = value.inst()?;
        }
        let id = self.writer.values[inst]?.id;
        let (Op::SpecConstant, [_, default @ ..]) = self.writer.spirv.describe(id)? else {
            return None;
        };
        Some((id, default.iter().all(|&word| word == 0)))
    }
}
