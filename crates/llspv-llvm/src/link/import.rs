//! Defines functions of a module from a library, without building the module again.
//!
//! [`link`](super::link) runs before the passes, and numbers everything anew. A pass that needs a
//! function of the compiler's own library uses [`import`] instead, which only appends:
//!
//! ```text
//! module    declare float @f(float)                    define internal float @f(float) { … }
//!                                                 =>   define internal float @g(float) { … }
//! library   define float @sin(float) { call @g }
//!           define internal float @g(float) { … }
//! ```
//!
//! No name of the library is bound to one of the module, so the two cannot disturb each other.

use std::mem;

use llspv_ir::{
    AddressSpace, Fault, FaultKind, Func, Function, GlobalVariable, Linkage, Module, Remap, Result,
    Symbol, Visibility,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::adapt::StructNames;
use super::catalog::Catalog;
use super::copy::{Copier, Copies};
use super::needed::Walk;
use super::unit::Unit;
use crate::opened::GlobalValue;
use crate::{Options, upgrade};

/// Gives each declaration in `wanted` the body of the library's function of that name, and adds all
/// that those reach. Everything becomes internal. Returns the functions that have got a body.
///
/// `rename` gives the module's number for each address space of the library, and must keep them
/// distinct. The library is trusted: it must be valid, have no aliases, and not depend on its data
/// layout. Every fault is therefore an internal one.
pub fn import(
    module: &mut Module,
    library: &[u8],
    wanted: &[(Func, impl AsRef<[u8]>)],
    rename: impl Fn(AddressSpace) -> AddressSpace,
) -> Result<Vec<Func>> {
    let imported = Import::read(library, wanted).and_then(|mut import| {
        let library = &mut import.unit.module;
        library.types.rename_spaces(&rename);
        library.globals.values_mut().for_each(|it| it.space = rename(it.space));
        library.types.set_data_layout(module.types.data_layout().clone());
        import.copy(module)
    });
    imported.map_err(|fault| {
        Fault::new(FaultKind::Internal, format!("in llspv's own library: {}", fault.message))
    })
}

/// The part of a library that is needed.
struct Import<'a> {
    unit: Unit<'a>,
    /// The functions that were asked for, each with the module's declaration.
    wanted: Vec<(Func, Func)>,
    /// The other values that those reach.
    reached: Vec<GlobalValue>,
}

impl<'a> Import<'a> {
    /// Decodes the functions that are asked for, and all that they reach.
    fn read(bytes: &'a [u8], names: &[(Func, impl AsRef<[u8]>)]) -> Result<Self> {
        let source = Source { name: "", bytes, is_library: true };
        let mut exports = Vec::new();
        let mut unit = Unit::new(0, source, None, Options::BARE, &mut exports)?;
        let catalog = Catalog::new(exports);
        let mut wanted = Vec::new();
        for (declared, name) in names {
            let name = name.as_ref();
            let mut found = catalog.find(name).map(|it| unit.supply(name, it.position));
            let Some(GlobalValue::Function(func)) =
                found.find_map(Result::transpose).transpose()?
            else {
                return Err(Fault::invalid(format!("`{}` is missing", name.escape_ascii())));
            };
            wanted.push((func, *declared));
        }
        let mut unvisited = Vec::from_iter(wanted.iter().map(|it| GlobalValue::Function(it.0)));
        let mut seen = FxHashSet::from_iter(unvisited.iter().copied());
        let (mut walk, mut reached) = (Walk::default(), Vec::new());
        while let Some(value) = unvisited.pop() {
            unit.read_definition(value)?;
            walk.enter(&unit, value);
            while let Some(next) = walk.next(&unit.module) {
                if seen.insert(next) {
                    unvisited.push(next);
                    reached.push(next);
                }
            }
        }
        upgrade::finish(&mut unit.module)?;
        Ok(Self { unit, wanted, reached })
    }

    fn copy(mut self, module: &mut Module) -> Result<Vec<Func>> {
        let (mut copies, struct_names) = (Copies::default(), StructNames::default());
        let mut definitions = Vec::new();
        for &(func, declared) in &self.wanted {
            copies.addresses.insert(GlobalValue::Function(func), module.function_address(declared));
            definitions.push((declared, mem::take(&mut self.unit.module.functions[func])));
        }
        let declared = module.functions.iter().filter(|(_, function)| function.body.is_none());
        let declared = FxHashMap::from_iter(declared.map(|(func, it)| (it.name, func)));
        let mut variables = Vec::new();
        for &value in &self.reached {
            let name = self.unit.name_of(value).to_vec();
            let address = match value {
                GlobalValue::Function(func) if self.unit.is_intrinsic(value) => {
                    let signature = self.unit.module.functions[func].signature;
                    let mut copier =
                        Copier::new(&self.unit.module, module, &mut copies, &struct_names);
                    let signature = copier.ty(signature);
                    let symbol = module.symbols.intern(&name);
                    let func = match declared.get(&symbol) {
                        Some(&known) if module.functions[known].signature == signature => known,
                        // The input may have this name for another overload.
                        Some(_) => module
                            .functions
                            .push(Function::new(module.symbols.fresh(name), signature)),
                        None => module.functions.push(Function::new(symbol, signature)),
                    };
                    module.function_address(func)
                }
                GlobalValue::Function(func) if self.unit.head(value).is_defined => {
                    let name = module.symbols.fresh(name);
                    let new = module.functions.push(Function { name, ..Function::default() });
                    definitions.push((new, mem::take(&mut self.unit.module.functions[func])));
                    module.function_address(new)
                }
                GlobalValue::Variable(global) if self.unit.head(value).is_defined => {
                    let old = &self.unit.module.globals[global];
                    let name = module.symbols.fresh(name);
                    let new =
                        module.globals.push(GlobalVariable::new(name, old.value_type, old.space));
                    variables.push((new, global));
                    module.global_address(new)
                }
                _ => {
                    let name = self.unit.quote(value);
                    return Err(Fault::invalid(format!("{name} cannot be imported")));
                }
            };
            copies.addresses.insert(value, address);
        }

        let mut copier = Copier::new(&self.unit.module, module, &mut copies, &struct_names);
        for (new, old) in variables {
            let old = &copier.from.globals[old];
            let (value_type, initializer) =
                (copier.ty(old.value_type), old.initializer.map(|it| copier.constant(it)));
            let variable = &mut copier.to.globals[new];
            (variable.value_type, variable.initializer) = (value_type, initializer);
            (variable.is_constant, variable.align) = (old.is_constant, old.align);
            variable.linkage = Linkage::Internal;
        }
        let defined = definitions.iter().map(|it| it.0).collect();
        for (new, old) in definitions {
            let Function { name, signature, .. } = copier.to.functions[new];
            let function = definition(&mut copier, name, old);
            if signature != Function::default().signature && signature != function.signature {
                let name = copier.to.symbols.display(name);
                return Err(Fault::invalid(format!("`{name}` has another type")));
            }
            copier.to.functions[new] = function;
        }
        copier.finish().map(|()| defined)
    }
}

/// Turns a function of the library into an internal one of the module.
fn definition(copier: &mut Copier, name: Symbol, old: Function) -> Function {
    let mut function = Function {
        name,
        signature: copier.ty(old.signature),
        linkage: Linkage::Internal,
        visibility: Visibility::Default,
        attributes: copier.attribute_list(old.attributes),
        pointee_hints: Box::default(),
        ..old
    };
    copier.definition(&mut function);
    function
}
