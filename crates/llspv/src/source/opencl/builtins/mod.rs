//! Recognises the declarations that are builtins, and lowers calls to them.
//!
//! [`table`] describes each builtin once. A declaration is looked up by name, matched against the
//! signatures of its rows, and becomes a [`Builtin`], which is all that its calls need.

mod blocks;
mod catalog;
mod convention;
mod declaration;
mod expand;
mod family;
mod lower;
mod matching;
mod optional;
mod signature;
mod suffixes;
mod table;

use llspv_ir::{Fault, Func, Module, Result, SecondaryMap, Type};
use llspv_spirv::Op;
use smallvec::SmallVec;

pub use self::blocks::is_block;
pub use self::catalog::{
    BuiltinOverload, UnknownBuiltin, builtin_header, builtin_names, builtin_overloads,
};
pub use self::convention::load_variables;
pub use self::expand::expand_builtins;
use self::family::Binding;
use self::lower::Lowering;
use self::signature::Signature;
use self::suffixes::Suffixes;
use crate::source::mangling::demangle;

/// Which of a module's functions are builtins.
#[derive(Default)]
pub struct Builtins(SecondaryMap<Func, Option<Box<Builtin>>>);

#[derive(Clone)]
pub struct Builtin {
    func: Func,
    /// If its types fit no overload, why each fails. That is an error only once it is called.
    overload: Result<Overload, Vec<String>>,
}

/// One member of a row's family.
#[derive(Clone)]
struct Overload {
    lowering: Lowering,
    signature: Signature,
    binding: Binding,
    suffixes: Suffixes,
    /// What each of the IR's parameters points to.
    pointees: SmallVec<[Option<Type>; 4]>,
    /// Whether the first of those is where the result goes.
    sret: bool,
    /// Which parameters point to a wrapper of the value that they stand for.
    by_value: SmallVec<[bool; 8]>,
}

/// Finds the builtins, and rewrites blocks so that nothing takes a function's address.
pub fn resolve(module: &mut Module, warnings: &mut Vec<Fault>) -> Result<Builtins> {
    convention::localize_sampled_images(module)?;
    let mut builtins = Builtins::default();
    for func in module.functions.keys() {
        if module.functions[func].body.is_none()
            && let Some(overload) = declaration::resolve(module, func, warnings)
        {
            builtins.0[func] = Some(Box::new(Builtin { func, overload }));
        }
    }
    convention::warn_of_unknown_variables(module, warnings);
    blocks::erase_function_addresses(module);
    Ok(builtins)
}

/// Whether a declaration claims to be a builtin, whatever its types.
pub fn is_builtin(module: &mut Module, func: Func) -> bool {
    declaration::resolve(module, func, &mut Vec::new()).is_some()
}

/// Whether a function is named like an OpenCL C builtin, whatever its parameters.
pub fn has_builtin_name(module: &Module, func: Func) -> bool {
    let demangled = demangle(module.function_name(func));
    demangled.is_some_and(|it| !it.scoped && table::stem(it.name).is_some())
}

pub fn is_printf(module: &mut Module, func: Func) -> bool {
    module.functions[func].body.is_none()
        && module.function_name(func).windows(6).any(|part| part == b"printf")
        && declaration::resolve(module, func, &mut Vec::new())
            .is_some_and(|found| found.is_ok_and(|it| matches!(it.lowering, Lowering::Printf)))
}

impl Builtins {
    /// `None` for the user's own functions.
    #[inline]
    pub fn get(&self, func: Func) -> Option<&Builtin> {
        self.0[func].as_deref()
    }
}

impl Builtin {
    /// What a parameter must point to. Any other pointer is cast.
    pub fn pointee(&self, param: usize) -> Option<Type> {
        *self.overload.as_ref().ok()?.pointees.get(param)?
    }

    pub fn is_specialization_constant(&self) -> bool {
        self.overload.as_ref().is_ok_and(|it| matches!(it.lowering, Lowering::SpecConstant))
    }

    /// The parameter whose pointee is the result's too.
    pub fn result_follows(&self) -> Option<usize> {
        const CASTS: [Op; 3] =
            [Op::PtrCastToGeneric, Op::GenericCastToPtr, Op::GenericCastToPtrExplicit];
        match self.overload.as_ref().ok()?.lowering {
            Lowering::NarrowPointer => Some(0),
            Lowering::Instruction(op) if CASTS.contains(&op) => Some(0),
            _ => None,
        }
    }
}
