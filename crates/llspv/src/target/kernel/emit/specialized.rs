//! Writes an `alloca` whose size is a specialization constant.
//!
//! The size is not known yet, but SPIR-V lets such a constant be the length of an array type. So
//! the `alloca` becomes an ordinary variable, and needs no extension for arrays of variable length.

use llspv_ir::{self as ir, Block, CastOp, Fault, Inst, Result, Value};
use llspv_spirv::{self as spirv, Decoration, Id, Op, StorageClass};

use super::KernelEmitter;
use crate::space;
use crate::target::spirv::emit::Code;
use crate::target::spirv::writer::{Typed, alignment};

impl KernelEmitter<'_> {
    /// Writes `inst` and returns its pointer if it is such an `alloca`. Otherwise returns `None`.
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
        // Outside the entry block it may run more than once, and must give new memory each time.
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

    /// Returns the specialization constant that `count` is, and whether its default is zero. This
    /// looks through the extension by which C widens a count to `size_t`.
    fn specialization_constant(&self, code: Code<'_>, count: Value) -> Option<(Id, bool)> {
        let mut inst = count.inst()?;
        if let ir::Op::Cast { op: CastOp::ZExt | CastOp::SExt, value, .. } = code.body[inst].op {
            inst = value.inst()?;
        }
        let id = self.writer.values[inst]?.id;
        let (Op::SpecConstant, default) = self.writer.spirv.describe(id)? else {
            return None;
        };
        Some((id, default.iter().all(|&word| word == 0)))
    }
}
