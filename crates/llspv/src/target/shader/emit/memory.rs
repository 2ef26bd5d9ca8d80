//! A shader's variables, loads and stores, and Vulkan's rules for its atomics.
//!
//! Logical addressing has given every pointer the exact type of its access, so nothing is cast
//! here. Only an access at a device address states an alignment.

use llspv_ir::{self as ir, Access, Inst, Ordering, Result};
use llspv_spirv::{Id, MemoryAccess, MemorySemantics, Op, Operands, Scope};
use smallvec::SmallVec;

use super::ShaderEmitter;
use crate::space;
use crate::target::spirv::emit::Code;
use crate::target::spirv::writer::{Typed, Writer, alignment};

/// Fits a scope and an ordering to Vulkan, which has no scope wider than the device, and no
/// ordering stronger than acquire and release.
pub(super) fn synchronization(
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

impl ShaderEmitter<'_, '_> {
    /// See [`Backend::memory`](crate::target::spirv::emit::Backend::memory).
    pub(super) fn memory(&mut self, code: Code<'_>, inst: Inst) -> Result<Option<Typed>> {
        let ir::Instruction { op, ty } = code.body[inst];
        let writer = &mut self.writer;
        Ok(Some(match op {
            ir::Op::Alloca { allocated, .. } => {
                let ty = writer.pointer_type(allocated, space::PRIVATE);
                Typed { id: self.local_variable(inst, ty), ty }
            }
            ir::Op::Load { pointer, access } => {
                let pointer = writer.operand(pointer);
                let value =
                    writer.value(Op::Load, ty, (pointer.id, operands(writer, pointer, access)));
                if matches!(writer.module.types[ty], ir::TypeData::Target(_)) {
                    self.inherit_uniformity(value.id, &[pointer.id]);
                }
                value
            }
            ir::Op::Store { value, pointer, access } => {
                let [pointer, value] = [pointer, value].map(|operand| writer.operand(operand));
                writer
                    .spirv
                    .op(Op::Store, (pointer.id, value.id, operands(writer, pointer, access)));
                return Ok(None);
            }
            ir::Op::Gep { source, base, indices, .. } => {
                self.access_chain(code, source, base, &code.body[indices])?
            }
            _ => unreachable!("the emitter writes all other instructions"),
        }))
    }
}

/// Returns the memory operands of a load or a store.
fn operands(
    writer: &Writer,
    pointer: Typed,
    access: Access,
) -> (Option<MemoryAccess>, Option<u32>) {
    let align =
        (writer.space_of(pointer.ty) == space::DEVICE_ADDRESS).then(|| alignment(access.align));
    let flags =
        [access.volatile.then_some(MemoryAccess::Volatile), align.map(|_| MemoryAccess::Aligned)];
    (flags.into_iter().flatten().reduce(MemoryAccess::union), align)
}

/// Writes an atomic instruction on a texel of a signed image, and returns the old value.
///
/// The texel has the type `signed`, where every integer value is unsigned, so values are cast on
/// their way in and out.
pub(super) fn signed_atomic(
    writer: &mut Writer,
    op: Op,
    (pointer, signed): (Typed, Id),
    head: impl Operands,
    values: &[Typed],
) -> Typed {
    let cast = |value: &Typed| writer.spirv.value(Op::Bitcast, signed, value.id);
    let values: SmallVec<[Id; 2]> = values.iter().map(cast).collect();
    if op == Op::AtomicStore {
        writer.spirv.op(op, (head, values));
        return pointer;
    }
    let old = writer.spirv.value(op, signed, (head, values));
    writer.value(Op::Bitcast, writer.pointee(pointer.ty), old)
}
