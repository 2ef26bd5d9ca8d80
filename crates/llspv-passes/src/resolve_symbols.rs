//! Removes the kinds of symbol that only LLVM and its linkers know.
//!
//! - An alias is replaced by what it names. If other modules can see the alias, its name is kept
//!   where that is possible, and there is a warning where it is not.
//! - Lists for the linker and for tools, such as `llvm.used`, are discarded. Constructors and
//!   destructors stay, and are an error on a target without function pointers.
//! - A global in the generic address space moves to global memory, and its address is cast back.
//!
//! ```text
//! define void @first() { ... }             define void @first() { ... }
//! @second = alias void (), ptr @first      define void @second() {
//!                                      =>    call void @first()
//!                                            ret void
//!                                          }
//! call void @second()                      call void @first()
//! ```

use llspv_ir::{
    AddressSpace, Alias, Constant, ConstantKind, Fault, Func, Function, Global, GlobalVariable,
    Linkage, Module, Result, Site, Symbol, Type, limits,
};
use rustc_hash::FxHashMap;

use crate::substitute::{Substitution, cast_address};
use crate::thunks::{forward, split};
use crate::{AddressSpaces, Context};

/// The lists that a driver with function pointers looks for.
const LISTS: [&[u8]; 2] = [b"llvm.global_ctors", b"llvm.global_dtors"];

/// Leaves a module with no aliases, no generic globals and none of LLVM's lists for the linker.
pub fn resolve_symbols(module: &mut Module, cx: &mut Context) -> Result<()> {
    let (target, spaces) = (cx.legality.name, cx.legality.spaces);
    let mut substitution = Substitution::default();
    for global in module.globals.keys() {
        let data = &mut module.globals[global];
        // Only LLVM's linker appends, and later passes may give such an array another type.
        if data.linkage == Linkage::Appending && !LISTS.contains(&&module.symbols[data.name]) {
            data.linkage = Linkage::External;
        }
        let data = &module.globals[global];
        let is_empty = module.types.member_count(data.value_type) == Some(0);
        match &module.symbols[data.name] {
            name if LISTS.contains(&name) && !is_empty => {
                // Drivers that have function pointers look for an export of the same name.
                let message =
                    || format!("{target} has no functions that run when a program starts or ends");
                let allowed = cx.legality.function_pointers.require(message);
                allowed.map_err(|fault| fault.at(Site::Global(global)))?;
            }
            // These lists are for the linker and for tools, and no code reads them.
            b"llvm.global_ctors"
            | b"llvm.global_dtors"
            | b"llvm.used"
            | b"llvm.compiler.used"
            | b"llvm.global.annotations" => {
                let old = module.global_address(global);
                discard(module, spaces, global);
                // LLVM forbids using such a list, but the module must stay well typed if it does.
                let (new, ty) = (module.global_address(global), module.constants[old].ty);
                if new != old {
                    substitution.constants.insert(old, cast_address(module, new, ty));
                }
            }
            _ if data.space == spaces.generic => {
                let generic = module.types.pointer(spaces.generic);
                let [old, new] = relocate(module, global, spaces.global);
                substitution.constants.insert(old, cast_address(module, new, generic));
            }
            _ if &module.symbols[data.section] == b"llvm.metadata" => {
                module.globals[global].linkage =
                    data.initializer.map_or(data.linkage, |_| Linkage::Private);
            }
            _ => {}
        }
    }
    let mut exports = Exports::default();
    for alias in module.aliases.keys() {
        let site = Site::Alias(alias);
        if !export(module, &mut substitution, alias, &mut exports)
            .map_err(|fault| fault.at(site))?
        {
            let message = format!(
                "other modules cannot use this alias: {target} exports only whole variables, each by one name"
            );
            cx.warnings.push(Fault::unsupported(message).at(site));
        }
    }
    if !(module.aliases.is_empty() && substitution.constants.is_empty()) {
        substitution.apply(module)?;
        module.aliases.clear();
    }
    Ok(())
}

/// Moves a global to another address space, and returns its old and its new address.
pub(crate) fn relocate(module: &mut Module, global: Global, space: AddressSpace) -> [Constant; 2] {
    let old = module.global_address(global);
    module.globals[global].space = space;
    [old, module.global_address(global)]
}

/// Replaces a global by a private byte that nothing uses. Removing it would change the entity
/// references of the others.
pub(crate) fn discard(module: &mut Module, spaces: AddressSpaces, global: Global) {
    module.globals[global] = GlobalVariable {
        linkage: Linkage::Private,
        initializer: Some(module.constants.zero(&module.types, Type::I8)),
        ..GlobalVariable::new(Symbol::EMPTY, Type::I8, spaces.global)
    };
}

/// What has been made for the aliases that other modules can see.
#[derive(Default)]
struct Exports {
    /// How many arguments the functions made for aliases pass on in all, which is limited.
    forwarded: usize,
    /// The function that the code of each aliased kernel has moved to.
    kernel_bodies: FxHashMap<Func, Func>,
}

impl Exports {
    /// Returns the function that an alias of `func` calls. LLVM allows no call of a kernel, so a
    /// kernel's code moves to an ordinary function, which the kernel and its aliases all call.
    fn callable(&mut self, module: &mut Module, func: Func) -> Func {
        let function = &module.functions[func];
        if !function.is_kernel() || function.body.is_none() {
            return func;
        }
        *self.kernel_bodies.entry(func).or_insert_with(|| {
            let inner = split(module, func, module.functions[func].signature);
            forward(module, func, inner);
            inner
        })
    }
}

/// Keeps the name of an alias for other modules, and returns false if it cannot.
///
/// In the output a function or a variable has one name. So the alias of a function becomes a second
/// function that calls it, and a variable takes the name of its alias if its own name is local.
fn export(
    module: &mut Module,
    substitution: &mut Substitution,
    alias: Alias,
    exports: &mut Exports,
) -> Result<bool> {
    let data = module.aliases[alias].clone();
    let target = substitution.constant(module, data.aliasee)?;
    match module.constants[target].kind {
        _ if data.linkage.is_local() => {}
        ConstantKind::Function(func) => {
            exports.forwarded += module.signature(func).1.len();
            if exports.forwarded > limits::EXPANSION {
                let message = format!("aliases pass on more than {} arguments", limits::EXPANSION);
                return Err(Fault::limit(message));
            }
            let original = &module.functions[func];
            let second = Function {
                linkage: data.linkage,
                visibility: data.visibility,
                convention: original.convention,
                attributes: original.attributes,
                attachments: original.attachments.clone(),
                pointee_hints: original.pointee_hints.clone(),
                ..Function::new(data.name, original.signature)
            };
            let second = module.functions.push(second);
            let callee = exports.callable(module, func);
            forward(module, second, callee);
        }
        ConstantKind::Global(global) if module.globals[global].linkage.is_local() => {
            let global = &mut module.globals[global];
            (global.name, global.linkage) = (data.name, data.linkage);
        }
        _ => return Ok(false),
    }
    Ok(true)
}
