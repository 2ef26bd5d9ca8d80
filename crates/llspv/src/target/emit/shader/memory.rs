//! A shader's variables, loads and stores, which state no alignment, and the rules for its atomics.

use llspv_ir::{self as ir, Access, Inst, Ordering, Result};
use llspv_spirv::{Id, MemoryAccess, MemorySemantics, Op, Operands, Scope};
use smallvec::SmallVec;

use crate::space;
use crate::target::emit::Emitter;
use crate::target::emit::function::Code;
use crate::target::shader::Shader;
use crate::target::spirv::writer::Typed;

/// Whether a shader has its own way to write an instruction.
pub(in crate::target::emit) fn is_plain_memory(op: ir::Op) -> bool {
    match op {
        ir::Op::Load { access, .. } | ir::Op::Store { access, .. } => !access.is_atomic(),
        _ => matches!(op, ir::Op::Alloca { .. } | ir::Op::Gep { .. }),
    }
}

/// Vulkan has nothing wider than the device, and no order stronger than acquire and release.
pub(in crate::target::emit) fn fitted(
    op: Op,
    scope: Scope,
    ordering: Ordering,
) -> (Scope, MemorySemantics) {
    let order = match (ordering, op) {
        _ if scope == Scope::Invocation || ordering <= Ordering::Monotonic => MemorySemantics(0),
        (Ordering::Acquire, _) | (_, Op::AtomicLoad) => MemorySemantics::Acquire,
        (Ordering::Release, _) | (_, Op::AtomicStore) => MemorySemantics::Release,
        _ => MemorySemantics::AcquireRelease,
    };
    let classes = MemorySemantics::UniformMemory
        | MemorySemantics::WorkgroupMemory
        | MemorySemantics::ImageMemory;
    (
        if scope == Scope::CrossDevice { Scope::Device } else { scope },
        if order.0 == 0 { order } else { order | classes },
    )
}

impl Emitter<'_> {
    pub(in crate::target::emit) fn shader_memory(
        &mut self,
        shader: &Shader,
        code: Code<'_>,
        inst: Inst,
    ) -> Result<Option<Typed>> {
        let ir::Instruction { op, ty } = code.body[inst];
        let (writer, volatile) =
            (&mut self.writer, |access: Access| access.volatile.then_some(MemoryAccess::Volatile));
        Ok(Some(match op {
            ir::Op::Alloca { allocated, .. } => {
                let ty = writer.pointer_type(allocated, space::PRIVATE);
                let pointer = writer.ty(ty);
                Typed { id: writer.spirv.local_variable(pointer), ty }
            }
            ir::Op::Load { pointer, access } => {
                let pointer = writer.operand(pointer).id;
                let value = writer.value(Op::Load, ty, (pointer, volatile(access)));
                if matches!(writer.module.types[ty], ir::TypeData::Target(_)) {
                    self.inherit_uniformity(value.id, &[pointer]);
                }
                value
            }
            ir::Op::Store { value, pointer, access } => {
                let operands = [pointer, value].map(|operand| writer.operand(operand).id);
                writer.spirv.op(Op::Store, (operands, volatile(access)));
                return Ok(None);
            }
            ir::Op::Gep { source, base, indices, .. } => {
                self.access_chain(shader, code, source, base, &code.body[indices])?
            }
            _ => unreachable!("the caller has asked `is_plain_memory`"),
        }))
    }

    /// Writes an atomic instruction on `values`. The texels of a signed image have a type of their own.
    pub(in crate::target::emit) fn atomic(
        &mut self,
        op: Op,
        pointer: Typed,
        head: impl Operands,
        values: &[Typed],
    ) -> Typed {
        let (writer, signed) =
            (&mut self.writer, self.variables.signed_texels.get(&pointer.id).copied());
        let ty = writer.pointee(pointer.ty);
        let cast = |value: &Typed| {
            signed.map_or(value.id, |signed| writer.spirv.value(Op::Bitcast, signed, value.id))
        };
        let values: SmallVec<[Id; 2]> = values.iter().map(cast).collect();
        match signed {
            _ if op == Op::AtomicStore => {
                writer.spirv.op(op, (head, values));
                pointer
            }
            Some(signed) => {
                let old = writer.spirv.value(op, signed, (head, values));
                writer.value(Op::Bitcast, ty, old)
            }
            None => writer.value(op, ty, (head, values)),
        }
    }
}
