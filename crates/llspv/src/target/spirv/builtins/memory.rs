//! Writes vector loads and stores, asynchronous copies, queries of generic pointers, and `printf`.

use llspv_ir::{Type, TypeData};
use llspv_spirv::{Extension, Op, OpenClStd, Scope};

use super::{Ids, Lowerer};
use crate::space;
use crate::target::spirv::writer::Typed;

impl Lowerer<'_, '_> {
    /// Writes a vector load, whose last operand is the number of lanes. A `__spirv_*` call may pass
    /// that number too. A single `half` has an instruction of its own.
    pub(super) fn load(&mut self, instruction: OpenClStd) -> Typed {
        let lanes = self.writer.module.types.lanes(self.result).map(u64::from);
        if self.args.len() == 3 && self.constant(2) != lanes {
            self.refuse("the last argument of a vector load must be its result's number of lanes");
        }
        let operands = self.ids(0..2);
        match self.overload.binding.lanes[0] {
            1 => self.writer.opencl(OpenClStd::vload_half, self.result, operands),
            lanes => self.writer.opencl(instruction, self.result, (operands, lanes)),
        }
    }

    pub(super) fn store_half(&mut self, instruction: OpenClStd) -> Typed {
        let (operands, rounding) = (self.ids(0..3), self.rounding());
        self.writer.opencl(instruction, Type::VOID, (operands, rounding))
    }

    /// The instruction always has a stride, which is 1 for the builtin that takes none.
    pub(super) fn async_copy(&mut self) -> Typed {
        let scope = self.scope(Scope::Workgroup);
        let mut operands = self.ids(0..self.args.len());
        if operands.len() == 4 {
            let stride = self.writer.int(self.writer.size_type, 1);
            operands.insert(3, stride.id);
        }
        self.emit(Op::GroupAsyncCopy, (scope, operands))
    }

    pub(super) fn narrow_pointer(&mut self) -> Typed {
        let (pointer, space) =
            (self.writer.operand(self.args[0]), self.writer.space_of(self.result));
        let ty = self.writer.pointer_type(self.writer.pointee(pointer.ty), space);
        let class = self.writer.storage_class(space);
        self.writer.value(Op::GenericCastToPtrExplicit, ty, (pointer.id, class))
    }

    /// SPIR-V's bits for local and global memory are OpenCL C's fence flags, shifted left by 8.
    pub(super) fn get_fence(&mut self) -> Typed {
        let pointer = self.arg(0);
        let semantics = self.emit(Op::GenericPtrMemSemantics, pointer.id);
        self.with_constant(Op::ShiftRightLogical, Type::I32, semantics.id, 8)
    }

    pub(super) fn printf(&mut self) -> Typed {
        let format = self.arg(0);
        if self.writer.space_of(format.ty) != space::CONSTANT {
            let extension = Extension::SPV_EXT_relaxed_printf_string_address_space;
            self.writer
                .spirv
                .require_for(extension, "a format of `printf` outside constant memory");
        }
        let mut operands = Ids::from_slice(&[format.id]);
        for index in 1..self.args.len() {
            let mut value = self.arg(index);
            let types = &self.writer.module.types;
            match types[types.scalar(value.ty)] {
                TypeData::Int(2..) | TypeData::Float(_) => {}
                // Any pointer may be a string.
                TypeData::Pointer(_) | TypeData::TypedPointer { .. } => {
                    value = self.writer.point_to(value, Type::I8);
                }
                _ => return self.refuse("`printf` takes only numbers, vectors and pointers"),
            }
            operands.push(value.id);
        }
        self.writer.opencl(OpenClStd::printf, self.result, operands)
    }
}
