//! Writes math functions, conversions, tests of sign bits, and dot products of integers.

use llspv_ir::Type;
use llspv_spirv::{Decoration, Op, OpenClStd, PackedVectorFormat};

use super::{Ids, Lowerer, select};
use crate::source::opencl::builtins::Kind::Float;
use crate::source::opencl::builtins::Scalar;
use crate::target::spirv::writer::Typed;

impl Lowerer<'_, '_> {
    /// Writes an instruction of `OpenCL.std`. OpenCL C lets some arguments be scalars where the
    /// result is a vector, as in `fmax(v, 0.0f)`, but SPIR-V does not, so those are splatted.
    pub(super) fn extended(&mut self, instruction: OpenClStd) -> Typed {
        let mut operands = Ids::new();
        for (index, param) in self.overload.signature.params.iter().enumerate() {
            let value = self.arg(index);
            let shape = if param.is_pointer() { value.ty } else { self.result };
            operands.push(self.writer.splat(value, shape).id);
        }
        self.writer.opencl(instruction, self.result, operands)
    }

    pub(super) fn convert(&mut self, to: Scalar) -> Typed {
        let (from, suffixes) = (self.overload.binding.scalar, self.overload.suffixes);
        let value = self.arg(0);
        let Some((op, needs_saturation)) = select::conversion(from, to, suffixes.saturated) else {
            return value;
        };
        let converted = self.emit(op, value.id);
        self.apply_suffixes(converted, needs_saturation, from.kind == Float || to.kind == Float)
    }

    /// Decorates a conversion with the saturation and the rounding that its name asks for.
    /// `saturates` and `rounds` say whether each decoration applies to this instruction.
    pub(super) fn apply_suffixes(&mut self, value: Typed, saturates: bool, rounds: bool) -> Typed {
        if self.overload.suffixes.saturated && saturates {
            self.writer.spirv.decorate(value.id, Decoration::SaturatedConversion, ());
        }
        if let Some(mode) = self.rounding().filter(|_| rounds) {
            self.writer.spirv.decorate(value.id, Decoration::FPRoundingMode, mode);
        }
        value
    }

    /// Applies `OpAny` or `OpAll` to the sign bits of a vector. A scalar's sign bit is the result.
    pub(super) fn sign_bits(&mut self, op: Op) -> Typed {
        let value = self.arg(0);
        let zero = self.writer.int(value.ty, 0);
        let ty = self.writer.module.types.shaped_like(Type::I1, value.ty);
        let signs = self.writer.value(Op::SLessThan, ty, (value.id, zero.id));
        if ty == Type::I1 { signs } else { self.emit(op, signs.id) }
    }

    pub(super) fn integer_dot(&mut self, op: Op, signed: [bool; 2]) -> Typed {
        let mut operands = self.ids(0..self.args.len());
        // `OpSUDot` takes the signed factor first.
        if signed == [false, true] {
            operands.swap(0, 1);
        }
        let factor = self.arg(0).ty;
        let packed = factor == Type::I32;
        self.require_dot_input(factor);
        self.emit(op, (operands, packed.then_some(PackedVectorFormat::PackedVectorFormat4x8Bit)))
    }
}
