//! The lists that linking joins: `appending` arrays and named metadata.
//!
//! Most items of LLVM's own lists are about one definition, their *subject*, as an item of
//! `@llvm.used` or `!spirv.ExecutionMode` is. Such an item is kept only with its subject. So a list
//! draws nothing unused out of a library, and says nothing of a definition that was replaced.

use llspv_ir::{
    Constant, ConstantKind, Fault, Global, Linkage, Md, MdNode, Module, Result, Symbol, TypeData,
    limits,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::unit::Unit;
use crate::opened::GlobalValue;

#[derive(Clone, Copy)]
pub(super) enum Item {
    /// An element of an `appending` array.
    Element(Global, Constant),
    /// A node of the named metadata with this name.
    Node(Symbol, Md),
}

/// Whether a variable is a well-formed `appending` array. The verifier refuses any other.
pub(super) fn is_array(unit: &Unit, global: Global) -> bool {
    let variable = &unit.module.globals[global];
    let is_of_its_type = |it| unit.module.constants[it].ty == variable.value_type;
    variable.linkage == Linkage::Appending
        && unit.is_shared(GlobalValue::Variable(global))
        && matches!(unit.module.types[variable.value_type], TypeData::Array { .. })
        && variable.initializer.is_some_and(is_of_its_type)
}

pub(super) fn arrays(unit: &Unit) -> Vec<Global> {
    unit.module.globals.keys().filter(|&global| is_array(unit, global)).collect()
}

/// Returns the items of all the lists of a unit in order, each with its subject.
pub(super) fn items(unit: &mut Unit) -> Result<Vec<(Item, Option<GlobalValue>)>> {
    let mut items = Vec::new();
    for global in arrays(unit) {
        let variable = &unit.module.globals[global];
        let (array, len) =
            (variable.initializer, unit.module.types.member_count(variable.value_type));
        for index in 0..len.unwrap_or(0) {
            let module = &mut unit.module;
            let element = array.and_then(|it| module.constants.member(&module.types, it, index));
            let Some(element) = element.filter(|_| items.len() < limits::EXPANSION) else {
                let name = unit.quote(GlobalValue::Variable(global));
                let message = format!("the elements of {name} are too many, or are not listed");
                return Err(Fault::limit(message).at(GlobalValue::Variable(global).site()));
            };
            items.push((Item::Element(global, element), element_subject(unit, global, element)));
        }
    }
    let metadata = &unit.module.metadata;
    for (name, nodes) in &metadata.named {
        for &node in nodes {
            let first = metadata.item(node, 0).and_then(|first| metadata.constant(first));
            items.push((Item::Node(*name, node), first.and_then(|it| unit.base_of(it))));
        }
    }
    Ok(items)
}

fn element_subject(unit: &Unit, array: Global, element: Constant) -> Option<GlobalValue> {
    let field = match unit.name_of(GlobalValue::Variable(array)).strip_prefix(b"llvm.")? {
        // The third field is the variable that the function initialises, or null.
        b"global_ctors" | b"global_dtors" => 2,
        _ => 0,
    };
    match &unit.module.constants[element].kind {
        ConstantKind::Aggregate(fields) => unit.base_of(*fields.get(field)?),
        _ => unit.base_of(element),
    }
}

/// Joins the named metadata of the units.
#[derive(Default)]
pub(super) struct NamedMetadata {
    /// The place of each name in the module's list.
    indices: FxHashMap<Symbol, usize>,
    /// The items that identify each node which a name has.
    known: FxHashSet<(Symbol, Vec<Option<MdNode>>)>,
}

impl NamedMetadata {
    /// Appends a node of `module` to `!name`, unless that has an equal node. Of the module flags
    /// with one key, only the first is kept.
    pub fn add(&mut self, module: &mut Module, name: Symbol, node: Md) {
        let metadata = &mut *module.metadata;
        let mut items = metadata.items(node);
        if &module.symbols[name] == b"llvm.module.flags" {
            items = items.get(1..2).unwrap_or(items);
        }
        let items = items.iter().map(|item| Some(metadata[(*item)?].clone()));
        if self.known.insert((name, items.collect())) {
            let index = *self.indices.entry(name).or_insert_with(|| {
                metadata.named.push((name, Vec::new()));
                metadata.named.len() - 1
            });
            metadata.named[index].1.push(node);
        }
    }
}
