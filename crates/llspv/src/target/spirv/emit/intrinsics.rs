//! Writes the calls of intrinsics that legalisation has left, each in the [`Form`] that [`direct`]
//! gives for it.

use llspv_ir::{Align, Fault, FaultKind, Intrinsic, Result, Type};
use llspv_passes::IntrinsicCall;
use llspv_spirv::{Decoration, Id, MemoryAccess, Op, OpenClStd};
use smallvec::SmallVec;

use crate::space;
use crate::target::spirv::direct::{self, Form};
use crate::target::spirv::writer::{Call, Typed, Writer, alignment};

/// Writes one call, and returns its result unless that is `void`.
pub(super) fn lower(
    writer: &mut Writer,
    intrinsic: Intrinsic,
    call: &Call,
) -> Result<Option<Typed>> {
    let &Call { args, result: ty, math, .. } = call;
    let form = direct::form(writer.module, IntrinsicCall { intrinsic, ty, math, args })
        .ok_or_else(|| {
            Fault::new(FaultKind::Internal, format!("`llvm.{}` was not expanded", intrinsic.name()))
        })?;
    let first = |writer: &mut Writer, count| -> SmallVec<[Id; 3]> {
        (0..count).map(|index| call.value(writer, index).id).collect()
    };
    Ok(Some(match form {
        Form::Nothing => return Ok(None),
        Form::Copy => {
            copy(writer, call);
            return Ok(None);
        }
        Form::Hint(op, _) if !writer.spirv.carries(op) => {
            return Ok((ty != Type::VOID).then(|| call.value(writer, 0)));
        }
        Form::Hint(op, count) => {
            let operands = first(writer, count);
            if ty == Type::VOID {
                writer.spirv.op(op, operands);
                return Ok(None);
            }
            writer.value(op, ty, operands)
        }
        Form::Extension(Op::SaveMemoryINTEL) => {
            let pointer = writer.pointer_type(Type::I8, space::PRIVATE);
            let saved = writer.value(Op::SaveMemoryINTEL, pointer, ());
            writer.cast_address_space(saved, writer.space_of(ty))
        }
        Form::Extension(Op::RestoreMemoryINTEL) => {
            let saved = writer.pointer_operand(args[0], Type::I8);
            let saved = writer.cast_address_space(saved, space::PRIVATE);
            writer.spirv.op(Op::RestoreMemoryINTEL, saved.id);
            return Ok(None);
        }
        Form::Extension(op) => {
            let operands = first(writer, args.len());
            writer.value(op, ty, operands)
        }
        Form::Std(instruction, count) => {
            let operands = first(writer, count);
            writer.opencl(instruction, ty, operands)
        }
        Form::Pair(instructions) => {
            let x = call.value(writer, 0);
            let [first, second] =
                instructions.map(|instruction| writer.opencl(instruction, x.ty, x.id).id);
            writer.value(Op::CompositeConstruct, ty, (first, second))
        }
        Form::Rotate => {
            let (x, amount) = (call.value(writer, 0), call.value(writer, 2));
            writer.opencl(OpenClStd::rotate, ty, (x.id, amount.id))
        }
        Form::Funnel(up) => {
            let down = writer.module.types.bits(ty) - up;
            let shifts = [(0, Op::ShiftLeftLogical, up), (1, Op::ShiftRightLogical, down)];
            let halves = shifts.map(|(index, op, amount)| {
                let operands = (call.value(writer, index).id, writer.int(ty, amount).id);
                writer.value(op, ty, operands).id
            });
            writer.value(Op::BitwiseOr, ty, halves)
        }
        Form::Rounded(..) if !writer.dialect.rounded_conversions => {
            return Err(Fault::unsupported("a shader cannot choose how one conversion rounds"));
        }
        Form::Rounded(op, mode) => {
            let x = call.value(writer, 0);
            let converted = writer.value(op, ty, x.id);
            writer.spirv.decorate(converted.id, Decoration::FPRoundingMode, mode);
            converted
        }
    }))
}

/// Writes `llvm.memcpy`. Before SPIR-V 1.4 one alignment stands for both pointers, so the lesser is
/// stated.
fn copy(writer: &mut Writer, call: &Call) {
    let attributes = &writer.module.attributes;
    let align_of = |index| attributes.of_param(attributes[call.site].attributes, index).align;
    let align = align_of(0).min(align_of(1)).unwrap_or(Align::ONE);
    let mut access = MemoryAccess::Aligned;
    if call.constant(writer, 3) != Some(0) {
        access = access.union(MemoryAccess::Volatile);
    }
    let [to, from, size] = [0, 1, 2].map(|index| call.value(writer, index));
    // A `freeze` or a cast may have passed on a constant zero, which SPIR-V forbids here.
    if !writer.is_zero(size) {
        writer.spirv.op(Op::CopyMemorySized, (to.id, from.id, size.id, access, alignment(align)));
    }
}
