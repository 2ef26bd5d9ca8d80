//! Aliases, LLVM's own globals, and globals in the generic address space.

use llspv_ir::{
    AddressSpace, Alias, Constant, ConstantKind, Fault, Function, Global, GlobalVariable, Linkage,
    Module, Result, Site, Symbol, Type, limits,
};
use llspv_spirv::Extension;

use super::substitute::{Substitution, cast_address};
use crate::legalize::Native;
use crate::legalize::inner::forward;
use crate::space;

pub(in crate::legalize) fn resolve_symbols(
    module: &mut Module,
    native: Native,
    warnings: &mut Vec<Fault>,
) -> Result<()> {
    let mut substitution = Substitution::default();
    for global in module.globals.keys() {
        let data = &module.globals[global];
        let is_empty = module.types.member_count(data.value_type) == Some(0);
        match &module.symbols[data.name] {
            b"llvm.global_ctors" | b"llvm.global_dtors" if !is_empty => {
                // Drivers that have function pointers look for an export of the same name.
                let extension = Extension::SPV_INTEL_function_pointers;
                if !native.has(extension) {
                    let message = "SPIR-V has no functions that run when a program starts or ends";
                    let advice = format!(
                        "`--spirv-ext=+{extension}` exports the list, for a driver that runs it"
                    );
                    return Err(Fault::unsupported(message).note(advice).at(Site::Global(global)));
                }
            }
            // These lists speak to the linker and to tools, and no code reads them.
            b"llvm.global_ctors"
            | b"llvm.global_dtors"
            | b"llvm.used"
            | b"llvm.compiler.used"
            | b"llvm.global.annotations" => discard(module, global),
            _ if data.space == space::GENERIC => {
                let generic = module.types.pointer(space::GENERIC);
                let [old, new] = relocate(module, global, space::GLOBAL);
                substitution.constants.insert(old, cast_address(module, new, generic));
            }
            _ if &module.symbols[data.section] == b"llvm.metadata" => {
                module.globals[global].linkage =
                    data.initializer.map_or(data.linkage, |_| Linkage::Private);
            }
            _ => {}
        }
    }
    let mut forwarded = 0;
    for alias in module.aliases.keys() {
        let site = Site::Alias(alias);
        if !export(module, &mut substitution, alias, &mut forwarded)
            .map_err(|fault| fault.at(site))?
        {
            let message = "other modules cannot use this alias: SPIR-V exports only whole variables, each by one name";
            warnings.push(Fault::unsupported(message).at(site));
        }
    }
    if !(module.aliases.is_empty() && substitution.constants.is_empty()) {
        substitution.apply(module)?;
        module.aliases.clear();
    }
    Ok(())
}

/// Moves a global to another address space, and gives its old and its new address.
pub(super) fn relocate(module: &mut Module, global: Global, space: AddressSpace) -> [Constant; 2] {
    let old = module.global_address(global);
    module.globals[global].space = space;
    [old, module.global_address(global)]
}

/// Leaves a private variable that nothing uses, so that the others keep their numbers.
pub(super) fn discard(module: &mut Module, global: Global) {
    module.globals[global] = GlobalVariable {
        linkage: Linkage::Private,
        initializer: Some(module.constants.zero(&module.types, Type::I8)),
        ..GlobalVariable::new(Symbol::EMPTY, Type::I8, space::GLOBAL)
    };
}

/// Keeps the name of an alias for other modules. In SPIR-V a thing has one name, so a function
/// gets a second one that calls it, and a variable can give only the name that it does not need.
/// False if the name is lost.
fn export(
    module: &mut Module,
    substitution: &mut Substitution,
    alias: Alias,
    forwarded: &mut usize,
) -> Result<bool> {
    let data = module.aliases[alias].clone();
    let target = substitution.constant(module, data.aliasee)?;
    match module.constants[target].kind {
        _ if data.linkage.is_local() => {}
        ConstantKind::Function(func) => {
            *forwarded += module.signature(func).1.len();
            if *forwarded > limits::EXPANSION {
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
            forward(module, second, func);
        }
        ConstantKind::Global(global) if module.globals[global].linkage.is_local() => {
            let global = &mut module.globals[global];
            (global.name, global.linkage) = (data.name, data.linkage);
        }
        _ => return Ok(false),
    }
    Ok(true)
}
