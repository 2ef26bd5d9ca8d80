//! Writes the builtins of device-side enqueue that build a range, or that enqueue or query a block.
//!
//! Clang passes a block as two arguments: the function that runs it, and a pointer to its literal,
//! which is a struct with the values that the block captures.

use llspv_ir::{Func, Type};
use llspv_spirv::{Id, Op};

use super::{Ids, Lowerer};
use crate::source::opencl::builtins::{Element, Handle, function_behind};
use crate::space;
use crate::target::spirv::writer::Typed;

impl Lowerer<'_, '_> {
    /// Builds a range. The arguments are `global`, `global, local` or `offset, global, local`, and
    /// the instruction takes `global, local, offset`, with zeros for those that are missing.
    pub(super) fn nd_range(&mut self, dimensions: u8) -> Typed {
        let (size, types) = (self.writer.size_type, &mut self.writer.module.types);
        let ty = if dimensions == 1 { size } else { types.array(size, dimensions.into()) };
        let mut operands = Ids::new();
        for &arg in self.args {
            operands.push(if dimensions == 1 {
                self.writer.operand(arg).id
            } else {
                let pointer = self.writer.pointer_operand(arg, ty);
                self.writer.value(Op::Load, ty, pointer.id).id
            });
        }
        if operands.len() == 3 {
            operands.rotate_left(1);
        }
        while operands.len() < 3 {
            operands.push(self.writer.null(ty).id);
        }
        let range = self.range_type(self.result);
        self.writer.value(Op::BuildNDRange, range, operands)
    }

    /// Returns `ty` if it has the fields of an `ndrange_t`, and otherwise a struct that has them.
    pub(super) fn range_type(&mut self, ty: Type) -> Type {
        let types = &mut self.writer.module.types;
        let sizes = types.array(self.writer.size_type, 3);
        let fields = [Type::I32, sizes, sizes, sizes];
        if types.is_aggregate(ty) && types.parts(ty).eq(fields) { ty } else { types.tuple(&fields) }
    }

    /// Enqueues or queries a block. The range and the sizes of local memory go by pointer. SPIR-V's
    /// specification has them by value, but drivers read them as Khronos's translator writes them.
    pub(super) fn block(&mut self, op: Op) -> Typed {
        let at = self.block_position().expect("a block's row has its function");
        let mut operands = self.ids(0..at);
        // The forms without events wait for none and return none.
        if op == Op::EnqueueKernel && at == 3 {
            let event = Handle::DeviceEvent.ty(self.writer.module);
            let events = self.writer.pointer_type(event, space::GENERIC);
            let none = self.writer.null(events).id;
            operands.extend([self.writer.u32(0), none, none]);
        }
        let Some((kernel, locals)) = self.invoke(at) else {
            return self
                .refuse("a block must be run by a known function of its literal and local memory");
        };
        let has_locals = self.args.len() > at + 2;
        let given = if has_locals { self.constant(at + 2) } else { Some(0) };
        if op == Op::EnqueueKernel && given != Some(locals as u64) {
            return self.refuse("a block needs one size for each of its pointers to local memory");
        }
        operands.push(self.writer.function(kernel));
        operands.extend(self.literal(at + 1));
        if has_locals {
            let sizes = self.arg(at + 3);
            for index in 0..locals as u32 {
                operands.push(self.with_constant(Op::PtrAccessChain, sizes.ty, sizes.id, index).id);
            }
        }
        self.emit(op, operands)
    }

    /// Returns the index of the argument that is the function of a block, if there is one.
    pub(super) fn block_position(&self) -> Option<usize> {
        self.overload.signature.position(Element::Invoke)
    }

    /// Returns the function that an argument names, and how many pointers to local memory it takes,
    /// if it has the signature of a function that runs a block.
    pub(super) fn invoke(&self, index: usize) -> Option<(Func, usize)> {
        let module = &*self.writer.module;
        let func = function_behind(module, self.args[index].constant()?)?;
        let (Type::VOID, [literal, locals @ ..]) = module.signature(func) else { return None };
        let points_into = |ty, space| module.types.address_space(ty) == Some(space);
        let fits = points_into(*literal, space::GENERIC)
            && locals.iter().all(|&ty| points_into(ty, space::LOCAL));
        fits.then_some((func, locals.len()))
    }

    /// Returns the pointer to a block's literal, and loads the literal's size and alignment from
    /// its first two fields.
    fn literal(&mut self, index: usize) -> [Id; 3] {
        let bytes = self.writer.pointer_operand(self.args[index], Type::I8);
        let size = self.writer.point_to(bytes, Type::I32);
        let align = self.with_constant(Op::PtrAccessChain, size.ty, size.id, 1);
        let [size, align] =
            [size, align].map(|field| self.writer.value(Op::Load, Type::I32, field.id));
        [bytes.id, size.id, align.id]
    }
}
