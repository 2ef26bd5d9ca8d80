//! A kernel's variables, loads, stores and address arithmetic, and the orderings of its atomics.
//!
//! A kernel's pointers are addresses, so an access may go through any pointer once that is cast,
//! and it states how the pointer is aligned.

use llspv_ir::{
    self as ir, Access, Align, Fault, Inst, MdKind, Ordering, Result, Type, TypeData, Types, Value,
};
use llspv_spirv::{Decoration, Id, MemoryAccess, MemorySemantics, Op};

use super::KernelEmitter;
use crate::space;
use crate::target::spirv::builtins;
use crate::target::spirv::emit::Code;
use crate::target::spirv::writer::{Typed, alignment};

impl KernelEmitter<'_> {
    /// See [`Backend::memory`](crate::target::spirv::emit::Backend::memory).
    #[inline(always)]
    pub(super) fn memory(&mut self, code: Code<'_>, inst: Inst) -> Result<Option<Typed>> {
        let ir::Instruction { op, ty } = code.body[inst];
        Ok(Some(match op {
            ir::Op::Load { pointer, access } => {
                let pointer = self.writer.access_operand(pointer, ty);
                let operands = self.memory_operands(code, inst, pointer, access);
                self.writer.value(Op::Load, self.writer.pointee(pointer.ty), (pointer.id, operands))
            }
            ir::Op::Store { value, pointer, access } => {
                let (pointer, value) = self.writer.store_operands(code.body, pointer, value);
                self.writer.check_writable(pointer)?;
                let operands = self.memory_operands(code, inst, pointer, access);
                self.writer.spirv.op(Op::Store, (pointer.id, value.id, operands));
                return Ok(None);
            }
            ir::Op::Gep { flags, source, base, indices } => {
                self.writer.element_address(flags, source, base, &code.body[indices], ty)
            }
            ir::Op::Alloca { count, .. }
                if count.inst().is_some()
                    && let Some(array) = self.specialized_alloca(code, inst)? =>
            {
                array
            }
            ir::Op::Alloca { allocated, count, align } => {
                self.alloca(inst, (allocated, count, align), ty)?
            }
            _ => unreachable!("the emitter writes all other instructions"),
        }))
    }

    /// Writes an `alloca` as a local variable, or as a variable-length array if its count is not 1.
    fn alloca(
        &mut self,
        inst: Inst,
        (allocated, count, align): (Type, Value, Align),
        ty: Type,
    ) -> Result<Typed> {
        let writer = &mut self.writer;
        let wanted_space = writer.space_of(ty);
        if !matches!(wanted_space, space::PRIVATE | space::GENERIC) {
            return Err(Fault::unsupported("an `alloca` must be in address space 0 or 4"));
        }
        let held = writer.module.types.pointee(ty).unwrap_or(allocated);
        let ty = writer.pointer_type(held, space::PRIVATE);
        let id = if writer.module.constants.bits(count) == Some(1) {
            self.local_variable(inst, ty)
        } else {
            let count = writer.operand(count);
            writer.value(Op::VariableLengthArrayINTEL, ty, count.id).id
        };
        let writer = &mut self.writer;
        if !is_implied(&writer.module.types, ty, align) {
            writer.spirv.decorate(id, Decoration::Alignment, alignment(align));
        }
        Ok(writer.cast_address_space(Typed { id, ty }, wanted_space))
    }

    /// Returns the optional operands of a load or a store: its mask and alignment, unless they
    /// would say nothing, and then its lists of alias scopes.
    #[inline(always)]
    fn memory_operands(
        &mut self,
        code: Code<'_>,
        inst: Inst,
        pointer: Typed,
        access: Access,
    ) -> (Option<(MemoryAccess, u32)>, [Option<Id>; 2]) {
        let (mut mask, mut scopes) = (MemoryAccess::Aligned, [None; 2]);
        if access.volatile {
            mask |= MemoryAccess::Volatile;
        }
        if !code.notes.attachments.is_empty() {
            if code.notes.attachment(code.body.origin(inst), MdKind::NonTemporal).is_some() {
                mask |= MemoryAccess::Nontemporal;
            }
            scopes = self.alias_operands(code, inst, &mut mask);
        }
        let says_something = mask != MemoryAccess::Aligned
            || !is_implied(&self.writer.module.types, pointer.ty, access.align);
        (says_something.then(|| (mask, alignment(access.align))), scopes)
    }
}

/// Whether the alignment of a pointer into private memory goes without saying.
///
/// OpenCL aligns a number, a vector or a pointer to its size. Saying so for each private variable
/// and each access to one would take a fifth of an unoptimised module.
#[inline(always)]
fn is_implied(types: &Types, pointer: Type, align: Align) -> bool {
    use TypeData::{Float, Int, Pointer, TypedPointer, Vector};
    let TypedPointer { pointee, space: space::PRIVATE } = types[pointer] else { return false };
    matches!(types[pointee], Int(_) | Float(_) | Vector { .. } | Pointer(_) | TypedPointer { .. })
        && types.size(pointee) == align.bytes()
}

/// Returns the semantics that apply an ordering to both local and global memory.
pub(super) fn semantics(ordering: Ordering) -> MemorySemantics {
    match builtins::semantics(ordering) {
        MemorySemantics::Relaxed => MemorySemantics::Relaxed,
        order => order | MemorySemantics::WorkgroupMemory | MemorySemantics::CrossWorkgroupMemory,
    }
}
