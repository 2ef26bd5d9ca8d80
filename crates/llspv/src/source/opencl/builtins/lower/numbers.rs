//! Arithmetic and conversions.

use llspv_ir::Type;
use llspv_spirv::{Capability, Decoration, Op, OpenClStd, PackedVectorFormat};

use super::{Ids, Lowerer};
use crate::source::opencl::builtins::family::Kind::{Float, Signed, Unsigned};
use crate::source::opencl::builtins::family::Scalar;
use crate::source::opencl::builtins::signature::Element;
use crate::target::spirv::writer::Typed;

impl Lowerer<'_, '_> {
    pub(super) fn extended(&mut self, instruction: OpenClStd) -> Typed {
        let mut operands = Ids::new();
        for (index, param) in self.overload.signature.params.iter().enumerate() {
            let value = self.arg(index);
            let shape = if param.is_pointer() { value.ty } else { self.result };
            operands.push(self.writer.splat(value, shape).id);
        }
        self.writer.opencl(instruction, self.result, operands)
    }

    pub(super) fn convert(&mut self) -> Typed {
        let Element::Fixed(to) = self.overload.signature.result.element else {
            unreachable!("a conversion's row names its result")
        };
        let (from, suffixes) = (self.overload.binding.scalar, self.overload.suffixes);
        let value = self.arg(0);
        let Some((op, needs_saturation)) = conversion(from, to, suffixes.saturated) else {
            return value;
        };
        let converted = self.emit(op, value.id);
        self.apply_suffixes(converted, needs_saturation, from.kind == Float || to.kind == Float)
    }

    /// Decorates a conversion as its name's suffixes ask, where they bear on it.
    pub(super) fn apply_suffixes(&mut self, value: Typed, saturates: bool, rounds: bool) -> Typed {
        let suffixes = self.overload.suffixes;
        if suffixes.saturated && saturates {
            self.writer.spirv.decorate(value.id, Decoration::SaturatedConversion, ());
        }
        if let Some(mode) = suffixes.rounding.filter(|_| rounds) {
            self.writer.spirv.decorate(value.id, Decoration::FPRoundingMode, mode);
        }
        value
    }

    pub(super) fn sign_bits(&mut self, op: Op) -> Typed {
        let value = self.arg(0);
        let zero = self.writer.int(value.ty, 0);
        let ty = self.writer.module.types.shaped_like(Type::I1, value.ty);
        let signs = self.writer.value(Op::SLessThan, ty, (value.id, zero.id));
        if ty == Type::I1 { signs } else { self.emit(op, signs.id) }
    }

    pub(super) fn integer_dot(&mut self, op: Op, swapped: bool) -> Typed {
        let mut operands = self.ids(0..self.args.len());
        if swapped {
            operands.swap(0, 1);
        }
        let packed = self.overload.signature.params[0].lanes.count(self.overload.binding) == 1;
        self.writer.spirv.require(if packed {
            Capability::DotProductInput4x8BitPacked
        } else {
            Capability::DotProductInput4x8Bit
        });
        self.emit(op, (operands, packed.then_some(PackedVectorFormat::PackedVectorFormat4x8Bit)))
    }
}

/// The instruction, if one is needed, and whether it saturates only when it is decorated.
pub fn conversion(from: Scalar, to: Scalar, saturated: bool) -> Option<(Op, bool)> {
    let resize = if from.kind == Signed { Op::SConvert } else { Op::UConvert };
    Some(match (from.kind, to.kind) {
        _ if to == from => return None,
        (Float, Float) => (Op::FConvert, false),
        (Float, Signed) => (Op::ConvertFToS, true),
        (Float, Unsigned) => (Op::ConvertFToU, true),
        (Signed, Float) => (Op::ConvertSToF, false),
        (Unsigned, Float) => (Op::ConvertUToF, false),
        (Signed, Unsigned) if saturated => (Op::SatConvertSToU, false),
        _ if !saturated && to.bits == from.bits => return None,
        _ if !saturated || to.bits > from.bits => (resize, false),
        (Unsigned, Signed) => (Op::SatConvertUToS, false),
        _ => (resize, true),
    })
}
