//! Chooses pointees for parameters that promise neither more nor less alignment than the IR does.
//!
//! In OpenCL's SPIR-V, the type of a pointer parameter is a promise: a driver may assume that the
//! argument is aligned for its pointee. The driver also keeps that promise itself, when it places a
//! kernel's argument in local memory. So a parameter's pointee cannot be a guess, unlike all
//! others:
//!
//! ```text
//! define internal i32 @word_at(ptr %p) {      ; %p points to i8, and is cast inside the function
//!   %word = load i32, ptr %p, align 1
//!
//! define spir_kernel void @k(ptr addrspace(3) align 16 %tile) {    ; %tile points to <4 x i32>
//!   store i16 0, ptr addrspace(3) %tile
//! ```

use std::cell::OnceCell;

use llspv_ir::{Align, Body, CastOp, Func, Instruction, Module, Op, Type};

use crate::space;

/// Returns the pointee for a parameter of an internal function or a kernel. `inferred` is the one
/// that its uses suggest, and `is_declared` says whether the source language named that type.
/// `accesses` is filled in by the first parameter that depends on it, since that reads all code.
pub(super) fn pointee(
    module: &mut Module,
    (func, index): (Func, usize),
    inferred: Type,
    is_declared: bool,
    accesses: &OnceCell<Accesses>,
) -> Type {
    let function = &module.functions[func];
    let param = module.attributes.of_param(function.attributes, index);
    let types = &module.types;
    let accesses = || accesses.get_or_init(|| Accesses::of(module));
    if param.pointee.is_some() || !types.is_sized(inferred) {
        return inferred;
    }
    if function.is_kernel()
        && types.address_space(module.signature(func).1[index]) == Some(space::LOCAL)
    {
        let unstated = || if is_declared { Align::ONE } else { accesses().in_local_memory };
        let needed = param.align.unwrap_or_else(unstated);
        return match aligned_type(needed) {
            _ if alignment(module, inferred) >= needed => inferred,
            (scalar, 1) => scalar,
            (element, lanes) => module.types.vector(element, lanes),
        };
    }
    let promised = match param.align {
        None if alignment(module, inferred) == Align::ONE => return inferred,
        None if function.is_kernel() && (is_declared || accesses().are_aligned) => return inferred,
        align => align.unwrap_or(Align::ONE),
    };
    let fitting = [inferred, types.scalar(inferred)]
        .into_iter()
        .find(|&it| alignment(module, it) <= promised);
    fitting.unwrap_or(Type::I8)
}

/// Returns the alignment that OpenCL gives a type. That of a vector is its size, whatever the data
/// layout says.
fn alignment(module: &Module, ty: Type) -> Align {
    let types = &module.types;
    types.lanes(ty).map_or(types.align(ty), |_| Align::covering(types.size(ty)))
}

/// Returns the element and the number of lanes of a type with this alignment, or with the largest
/// that OpenCL has.
pub(super) fn aligned_type(align: Align) -> (Type, u32) {
    match align.bytes() {
        1 => (Type::I8, 1),
        2 => (Type::I16, 1),
        bytes @ ..=64 => (Type::I32, bytes as u32 / 4),
        _ => (Type::I64, 16),
    }
}

/// What a module's accesses say about the kernels' arguments that state no alignment.
pub(super) struct Accesses {
    /// The largest alignment with which memory that may be local is accessed.
    in_local_memory: Align,
    /// Whether the module is written for buffers that are aligned, as all of OpenCL's are. It is
    /// not if it makes an unaligned access, or turns a pointer into an integer, whose low bits it
    /// may test.
    are_aligned: bool,
}

impl Accesses {
    fn of(module: &Module) -> Self {
        let mut found = Self { in_local_memory: Align::ONE, are_aligned: true };
        for (_, body) in module.bodies() {
            body.insts.values().for_each(|instruction| found.add(module, body, instruction));
        }
        found
    }

    fn add(&mut self, module: &Module, body: &Body, instruction: &Instruction) {
        let type_of = |value| body.type_of(&module.constants, value);
        // `accessed` is `None` for an argument of a call, which needs no alignment.
        let mut note = |pointer, align: Align, accessed: Option<Type>| {
            let space = module.types.address_space(type_of(pointer));
            if matches!(space, Some(space::LOCAL | space::GENERIC)) {
                self.in_local_memory = self.in_local_memory.max(align);
            }
            self.are_aligned &= matches!(space, None | Some(space::PRIVATE))
                || accessed.is_none_or(|ty| align >= alignment(module, ty));
        };
        match instruction.op {
            Op::Load { pointer, access } => note(pointer, access.align, Some(instruction.ty)),
            Op::Store { pointer, value, access }
            | Op::AtomicRmw { pointer, value, access, .. }
            | Op::CmpXchg { pointer, new: value, access, .. } => {
                note(pointer, access.align, Some(type_of(value)));
            }
            Op::Call { site, args, .. }
                if module.types.passes_pointer(module.attributes[site].signature) =>
            {
                for (index, &arg) in body[args].iter().enumerate() {
                    let param =
                        module.attributes.of_param(module.attributes[site].attributes, index);
                    note(arg, param.align.unwrap_or(Align::ONE), None);
                }
            }
            Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, .. } => self.are_aligned = false,
            _ => {}
        }
    }
}
