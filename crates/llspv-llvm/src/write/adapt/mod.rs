//! Gives a module the forms of one release: its types, constants, flags and intrinsics.

mod bundles;
mod code;
mod constants;
pub(super) mod debug;
mod declarations;
mod expand;
mod operations;
mod replace;

use llspv_ir::{AddressSpace, Expr, Func, Inst, Module, Result, Symbol, Type, TypeData};

pub(super) use self::constants::last_with_expression;
pub(super) use self::declarations::name_intrinsics;
pub(super) use self::expand::treats_handle_as_pointer;
pub(super) use self::operations::depends_on_release;
use self::replace::Replacement;
use super::Release;
use super::handles::{Handle, is_handle};
use super::intrinsics::Declarations;

/// Adapts a module to `release`. `unsettled` lists the only instructions that may have to change in place:
/// the calls of intrinsics, and those for which [`depends_on_release`] holds.
pub(super) fn module(
    module: &mut Module,
    declarations: &Declarations,
    unsettled: &[(Func, Inst)],
    may_have_handles: bool,
    release: Release,
) -> Result<()> {
    let mut in_use = module.types.keys().filter(|&ty| may_have_handles || !is_handle(module, ty));
    let changes_types = in_use.any(|ty| changes_type(module, ty, release));
    if changes_types
        || module.constants.symbolic().any(|it| constants::changes(module, it, release))
    {
        let replacement = Replacement {
            ty: &|module, ty| new_type(module, ty, release),
            expression: &|module, expr, ty| constants::adapt(module, expr, ty, release),
            function: &Some,
        };
        replacement.apply(module);
    }
    code::adapt(module, declarations, unsettled, release)?;
    let has_handles = may_have_handles && release >= Release::TARGET_TYPES;
    expand::expand(module, declarations, has_handles, release)
}

/// Replaces the target types of OpenCL C's images, samplers, events and their kin by the pointers
/// that stood for them before LLVM 17. A cooperative matrix is a value, and keeps its type.
/// Returns whether any target type is left.
pub(super) fn lower_handles(module: &mut Module) -> bool {
    fn space(module: &Module, ty: Type) -> Option<AddressSpace> {
        let is_value = matches!(&module.types[ty], TypeData::Target(target)
            if module.symbols[target.name].ends_with(b"MatrixKHR"));
        Handle::of(module, ty).filter(|_| !is_value).map(|handle| handle.space)
    }
    let pointer =
        |module: &mut Module, ty| space(module, ty).map_or(ty, |it| module.types.pointer(it));
    let expression = |module: &mut Module, it: Expr, ty| module.constants.expr(ty, it.op, it.pool);
    Replacement { ty: &pointer, expression: &expression, function: &Some }.apply(module);
    module.types.keys().any(|ty| is_handle(module, ty) && space(module, ty).is_none())
}

fn changes_type(module: &Module, ty: Type, release: Release) -> bool {
    match module.types[ty] {
        TypeData::Target(_) => release < Release::TARGET_TYPES,
        TypeData::Struct { name, .. } | TypeData::Opaque(name) => module.symbols[name].contains(&0),
        _ => false,
    }
}

/// Makes a handle a pointer if the release has no target types, and takes the zero bytes out of the
/// name of a struct.
fn new_type(module: &mut Module, ty: Type, release: Release) -> Type {
    if !changes_type(module, ty, release) {
        return ty;
    }
    let mut data = module.types[ty].clone();
    if let TypeData::Struct { name, .. } | TypeData::Opaque(name) = &mut data {
        *name = without_zeros(module, *name);
    } else if let Some(handle) = Handle::of(module, ty) {
        data = TypeData::Pointer(handle.space);
    }
    module.types.intern(data)
}

fn without_zeros(module: &mut Module, name: Symbol) -> Symbol {
    let text = module.symbols[name].iter().map(|&byte| if byte == 0 { b'_' } else { byte });
    module.symbols.intern(&text.collect::<Vec<_>>())
}
