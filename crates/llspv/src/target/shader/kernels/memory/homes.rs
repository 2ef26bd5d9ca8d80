//! Decides where each variable of a function lives.
//!
//! | The variable | If it does not escape | If it does |
//! |---|---|---|
//! | An `alloca` | A variable of the function | The private arena |
//! | One in local memory | A variable of the work-group | The local arena |
//! | A small constant | A private copy for each work item | The module's data |
//! | Any other global | The module's data | The module's data |

use llspv_ir::{
    Align, Body, Fault, Func, Global, GlobalVariable, Linkage, Module, Op, Result, Site, Symbol,
    Type,
};
use llspv_passes::opaque::{is_handle, is_pointer_or_handle};
use rustc_hash::FxHashMap;

use super::data::Data;
use super::roots::{Memories, Object, Roots, Use, memory_of};
use super::{FIRST_VARIABLE, LOCAL, PRIVATE};
use crate::space;
use crate::target::shader::address::initializers;
use crate::target::shader::kernels::Kernels;
use crate::target::shader::kernels::interface::LocalSize;

#[derive(Clone, Copy)]
pub(super) enum Home {
    /// An `alloca` of its own, or this global. It has an `address` only so that it can be compared.
    Variable { global: Option<Global>, address: u64 },
    /// A constant address in an arena.
    Arena(u64),
    /// The local arena, after this many of the `local` arguments there.
    AfterArguments(usize),
    /// An offset in the module's data.
    Data(u64),
}

#[derive(Default)]
pub(super) struct Homes {
    pub homes: FxHashMap<Object, Home>,
    /// The size of the private arena.
    pub private_bytes: u64,
    pub local_arena: Option<Global>,
}

impl Homes {
    /// Chooses the homes for a function. `copies` has the private copy of each constant that has one so far.
    pub fn choose(
        module: &mut Module,
        (func, body): (Func, &Body),
        roots: &Roots,
        kernels: &mut Kernels,
        (data, copies): (&mut Data, &mut FxHashMap<Global, Global>),
    ) -> Result<Self> {
        let (mut this, mut local) = (Self::default(), None::<LocalSize>);
        for (used, tag) in roots.uses.iter().zip(FIRST_VARIABLE..) {
            let variable = |global| Home::Variable { global, address: tag << 32 };
            let home = match used.object {
                Object::Alloca(_) if !used.escapes => variable(None),
                Object::Alloca(inst) => {
                    let Op::Alloca { allocated, align, .. } = body[inst].op else {
                        unreachable!("it is an alloca")
                    };
                    Home::Arena(
                        PRIVATE << 32
                            | append(&mut this.private_bytes, module.types.size(allocated), align)?,
                    )
                }
                Object::Global(global) => {
                    let at_global = |fault: Fault| fault.at(Site::Global(global));
                    check(module, global).map_err(at_global)?;
                    let (stated, ty) = (&module.globals[global], module.globals[global].value_type);
                    let (size, align) =
                        (module.types.size(ty), stated.align.unwrap_or(module.types.align(ty)));
                    // Only the math library names constants outside a kernel, and it cannot find the data.
                    let is_small = size <= kernels.host.private_constant_bytes.into()
                        || !module.functions[func].is_kernel()
                        || !data.has_room(global, size);
                    let is_literal =
                        stated.initializer.is_some_and(|it| module.constants.is_literal(it));
                    match memory_of(module, used.object) {
                        Memories::LOCAL if !used.escapes => {
                            variable(Some(retype_local(module, kernels, global, used)))
                        }
                        Memories::LOCAL => {
                            let local = local.get_or_insert_default();
                            if let Some(own) = kernels.sized_locals.get(&global) {
                                local.arguments.extend(&own.arguments);
                                Home::AfterArguments(local.arguments.len() - 1)
                            } else {
                                let mut end = local.fixed.into();
                                let start = append(&mut end, size, align).map_err(at_global)?;
                                local.fixed = end as u32;
                                Home::Arena(LOCAL << 32 | start)
                            }
                        }
                        _ if is_read_only(stated) && is_literal && is_small && !used.escapes => {
                            let known = copies.get(&global).copied().map(Ok);
                            let copy = known
                                .unwrap_or_else(|| private_copy(module, kernels, global))
                                .map_err(at_global)?;
                            variable(Some(*copies.entry(global).or_insert(copy)))
                        }
                        _ => Home::Data(data.offset_of(module, global)?),
                    }
                }
            };
            this.homes.insert(used.object, home);
        }
        this.local_arena = local.map(|size| kernels.sized_local(module, Type::I32, size));
        Ok(this)
    }

    /// Returns the memories in which a pointer that is not followed can find anything.
    pub fn occupied(&self) -> Memories {
        let when = |holds, memory| if holds { memory } else { Memories::empty() };
        Memories::DEVICE
            | when(self.private_bytes != 0, Memories::PRIVATE)
            | when(self.local_arena.is_some(), Memories::LOCAL)
    }
}

pub(super) fn is_read_only(global: &GlobalVariable) -> bool {
    (global.is_constant || global.space == space::CONSTANT) && !global.externally_initialized
}

pub(super) fn check(module: &Module, global: Global) -> Result<()> {
    let stated = &module.globals[global];
    let refusal = match space::canonical(stated.space) {
        _ if stated.initializer.is_none() => {
            "the variable is not defined, and a module for Vulkan can import nothing"
        }
        _ if stated.thread_local => "thread-local variables are not supported",
        space::PRIVATE | space::GLOBAL | space::CONSTANT | space::LOCAL => return Ok(()),
        _ => "a kernel has no variables in this address space",
    };
    Err(Fault::unsupported(refusal))
}

/// Adds a variable to an arena that ends at `end`, and returns its offset. Each has an address of its own.
fn append(end: &mut u64, size: u64, align: Align) -> Result<u64> {
    let start = align.round_up(*end);
    *end = start.saturating_add(size.max(1));
    (*end < 1 << 31)
        .then_some(start)
        .ok_or_else(|| Fault::limit("a kernel's variables must be smaller than 2 GB"))
}

/// Returns the type that a variable of type `ty` is given: its own, or an array of words if it holds anything
/// that becomes a 64-bit integer, unless those may stay.
pub(super) fn held_as(module: &mut Module, kernels: &Kernels, ty: Type) -> Type {
    let (mut pending, mut seen) = (vec![ty], llspv_ir::EntitySet::new());
    while let Some(part) = pending.pop() {
        if is_pointer_or_handle(&module.types, part) || (part == Type::I64 && kernels.avoids_int64)
        {
            return module.types.array(Type::I32, module.types.size(ty).div_ceil(4).max(1));
        }
        if !is_handle(&module.types, part) {
            pending.extend(module.types.parts(part).filter(|&inner| seen.insert(inner)));
        }
    }
    ty
}

/// Gives a variable in local memory a type that a shader can hold. One whose size the host sets becomes an
/// array of what it is accessed as.
fn retype_local(module: &mut Module, kernels: &mut Kernels, global: Global, used: &Use) -> Global {
    let own = module.globals[global].value_type;
    let is_element = |&ty: &Type| {
        matches!(module.types.scalar(ty), Type::I32 | Type::FLOAT | Type::DOUBLE)
            && matches!(module.types.lanes(ty), None | Some(2 | 4))
    };
    let ty = match used.accessed_as.filter(is_element) {
        Some(element) if kernels.sized_locals.contains_key(&global) => {
            module.types.array(element, module.types.size(own) / module.types.size(element))
        }
        _ => held_as(module, kernels, own),
    };
    (module.globals[global].value_type, module.globals[global].initializer) =
        (ty, Some(module.constants.undef(ty)));
    global
}

fn private_copy(module: &mut Module, kernels: &Kernels, global: Global) -> Result<Global> {
    let GlobalVariable { name, value_type, mut initializer, align, .. } = module.globals[global];
    let ty = held_as(module, kernels, value_type);
    if let Some(constant) = initializer.as_mut().filter(|_| ty != value_type) {
        *constant =
            initializers::convert(module, *constant, ty, &mut initializers::allowance(module))?;
    }
    // The original is no longer declared, but it keeps a name for messages.
    let name = if name == Symbol::EMPTY {
        name
    } else {
        module.symbols.fresh([&module.symbols[name], b".private"].concat())
    };
    let copy = GlobalVariable {
        linkage: Linkage::Internal,
        initializer,
        align,
        ..GlobalVariable::new(name, ty, space::SHADER_PRIVATE)
    };
    Ok(module.globals.push(copy))
}
