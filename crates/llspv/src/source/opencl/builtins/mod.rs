//! Recognises the declarations that are builtins, and says which operation each stands for.
//!
//! A front end declares a builtin under OpenCL C's name, as `_Z3maxDv4_jj` for `max(uint4, uint)`,
//! or under a `__spirv_*` name, which [`convention`] describes. It is resolved once:
//!
//! 1. [`declaration`] demangles the name, splits off its [`suffixes`], and looks it up in the
//!    [`table`].
//! 2. [`matching`] compares its types with the [`signature`]s of those rows, such as
//!    `T<n>(T<n>, T) for unsigned`, and binds their variables: here `T` is `uint` and `n` is 4.
//! 3. The result is an [`Overload`], which has the row's [`Operation`] and all else that a target
//!    needs to write a call.
//!
//! [`expand`] computes in IR the few operations that even SPIR-V may lack, and [`portable`] all
//! those that need nothing of a device. [`device`] helps a target with the others. [`catalog`]
//! spells the table out for `--builtins` and `--builtin-header`, and [`lookup`] reads it backwards,
//! from an operation to a name.

pub mod atomics;
mod blocks;
mod call;
mod catalog;
mod combine;
mod convention;
mod declaration;
pub mod device;
mod expand;
mod family;
pub mod lookup;
mod matching;
pub mod memory_model;
pub mod operation;
mod portable;
mod signature;
mod suffixes;
mod table;

use llspv_ir::{Fault, Func, Module, Result, SecondaryMap, Type, print};
use llspv_spirv::Op;
use smallvec::SmallVec;

pub use self::blocks::{function_behind, is_block};
pub use self::call::Call;
pub use self::catalog::{
    BuiltinOverload, UnknownBuiltin, builtin_header, builtin_names, describe_overloads,
};
pub use self::combine::Operator;
pub use self::convention::{
    Matrix, group_combiner, load_builtin_variables, names, restate_group_instruction,
};
pub use self::expand::expand_builtins;
pub use self::family::{Binding, ImageKind, Kind, Scalar};
use self::operation::{Operation, Spirv};
pub use self::portable::{compute, expand_async_copies, expand_portable_builtins};
pub use self::signature::{Element, Handle, Param, Signature};
pub use self::suffixes::{ROUNDINGS, Rounding, Suffixes};
pub use self::table::{Traits, has_row};

/// The builtins among a module's functions.
#[derive(Default)]
pub struct Builtins(SecondaryMap<Func, Option<Box<Builtin>>>);

/// A declaration that has the name of a builtin.
#[derive(Clone)]
pub struct Builtin {
    func: Func,
    /// The overload that its types match, or else the reason why each candidate fails. Matching
    /// none is an error only if the function is called.
    overload: Result<Overload, Vec<String>>,
}

/// The one overload of a builtin that a declaration matches.
#[derive(Clone)]
pub struct Overload {
    pub operation: Operation,
    /// Whether the arguments are the operands of a SPIR-V instruction, and not those of OpenCL C.
    /// `__spirv_AtomicIAdd(pointer, scope, semantics, value)` is the same operation as
    /// `atomic_fetch_add_explicit(pointer, value, order, scope)`, with other numbers for the
    /// scopes.
    pub has_spirv_operands: bool,
    pub signature: Signature,
    /// What the variables of the signature, such as `T` and `n`, stand for.
    pub binding: Binding,
    pub suffixes: Suffixes,
    /// What each parameter of the IR's declaration points to, if that is known. Unlike the
    /// signature's parameters, these include an `sret` one.
    pub pointees: SmallVec<[Option<Type>; 4]>,
    /// Whether the result is stored through a first parameter, which is marked `sret`.
    pub sret: bool,
    /// For each parameter after any `sret`, whether it is a `byval` pointer to the real argument.
    /// Only `__spirv_*` names may have those, and for other names this is empty.
    pub by_value: SmallVec<[bool; 8]>,
}

/// Resolves every declaration. It also prepares the calls for SPIR-V: each use of a sampled image
/// gets one of its own, and block literals lose the address of their function.
pub fn resolve(module: &mut Module, warnings: &mut Vec<Fault>) -> Result<Builtins> {
    convention::localize_sampled_images(module)?;
    let builtins = find(module, warnings);
    convention::warn_of_unknown_variables(module, warnings);
    blocks::erase_function_addresses(module);
    Ok(builtins)
}

/// Resolves every declaration, and changes no code.
pub fn find(module: &mut Module, warnings: &mut Vec<Fault>) -> Builtins {
    let mut builtins = Builtins::default();
    for func in module.functions.keys() {
        if module.functions[func].body.is_none()
            && let Some(overload) = declaration::resolve(module, func, warnings)
        {
            builtins.0[func] = Some(Box::new(Builtin { func, overload }));
        }
    }
    builtins
}

/// Whether a declaration's name makes it a builtin, even if its types match no overload.
pub fn is_builtin(module: &mut Module, func: Func) -> bool {
    declaration::resolve(module, func, &mut Vec::new()).is_some()
}

/// Whether a driver may take a symbol for a builtin by its name alone, whatever its parameters.
pub fn has_builtin_name(symbol: &[u8]) -> bool {
    let Some(mangled) = symbol.strip_prefix(b"_Z") else {
        return (symbol.starts_with(b"__") || symbol == b"printf") && table::stem(symbol).is_some();
    };
    let (digits, rest) =
        mangled.split_at(mangled.iter().take_while(|it| it.is_ascii_digit()).count());
    let name = str::from_utf8(digits).ok().and_then(|it| rest.get(..it.parse().ok()?));
    name.is_some_and(|name| {
        name.starts_with(names::PREFIX.as_bytes()) || table::stem(name).is_some()
    })
}

/// Whether a declaration matches an overload of a builtin.
pub fn is_callable(module: &mut Module, func: Func) -> bool {
    declaration::resolve(module, func, &mut Vec::new()).is_some_and(|found| found.is_ok())
}

/// Whether a function is the builtin `printf`, under either of its names.
pub fn is_printf(module: &mut Module, func: Func) -> bool {
    module.functions[func].body.is_none()
        && module.function_name(func).windows(6).any(|part| part == b"printf")
        && declaration::resolve(module, func, &mut Vec::new())
            .is_some_and(|found| found.is_ok_and(|it| matches!(it.operation, Operation::Printf)))
}

impl Builtins {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns `None` for a function that is no builtin.
    #[inline]
    pub fn get(&self, func: Func) -> Option<&Builtin> {
        self.0[func].as_deref()
    }
}

impl Builtin {
    /// Returns the overload to call, or the error for calling a declaration that matches none.
    pub fn overload(&self, module: &Module) -> Result<&Overload> {
        self.overload.as_ref().map_err(|reasons| self.refusal(module, reasons))
    }

    #[cold]
    fn refusal(&self, module: &Module, reasons: &[String]) -> Fault {
        let function = &module.functions[self.func];
        let (name, ty) =
            (module.symbols.display(function.name), print::ty(module, function.signature));
        let fault = Fault::unsupported(format!("the builtin `{name}` has no overload `{ty}`"));
        reasons.iter().fold(fault, Fault::note)
    }

    /// Returns the type that a pointer parameter must point to, if the overload fixes one.
    pub fn pointee(&self, param: usize) -> Option<Type> {
        *self.overload.as_ref().ok()?.pointees.get(param)?
    }

    pub fn is_specialization_constant(&self) -> bool {
        self.overload.as_ref().is_ok_and(|it| matches!(it.operation, Operation::SpecConstant))
    }

    /// Returns the parameter that points to the same type as the result, for a cast of a pointer.
    pub fn result_follows(&self) -> Option<usize> {
        const CASTS: [Op; 3] =
            [Op::PtrCastToGeneric, Op::GenericCastToPtr, Op::GenericCastToPtrExplicit];
        match self.overload.as_ref().ok()?.operation {
            Operation::NarrowPointer => Some(0),
            Operation::Spirv(Spirv::Core(op)) if CASTS.contains(&op) => Some(0),
            _ => None,
        }
    }
}
