//! Moves initializers, aliasees and bodies into the linked module, and joins the lists.

use std::mem;

use llspv_ir::{Constant, Fault, Function, GlobalVariable, Module, Remap, Result, Type, TypeData};
use rustc_hash::FxHashMap;

use super::Joiner;
use crate::link::blame;
use crate::link::copy::cast_pointer;
use crate::link::lists::{self, Item, NamedMetadata};
use crate::link::unit::Id;
use crate::opened::GlobalValue;

/// Definitions.
impl Joiner<'_, '_> {
    pub(super) fn add_definition(&mut self, id: Id) -> Result<()> {
        match (id.value, self.added[&id]) {
            (GlobalValue::Variable(old), GlobalValue::Variable(new)) => {
                let is_list = lists::is_array(&self.units[id.unit], old);
                self.copying(id, |copier| {
                    let GlobalVariable { initializer, attachments, debug, .. } =
                        &copier.from.globals[old];
                    let debug = debug.iter().map(|&place| copier.debug_node(place)).collect();
                    let mut attachments = attachments.clone();
                    attachments.nodes_mut().for_each(|node| *node = copier.node(*node));
                    let initializer =
                        initializer.filter(|_| !is_list).map(|it| copier.constant(it));
                    let variable = &mut copier.to.globals[new];
                    (variable.initializer, variable.attachments) = (initializer, attachments);
                    variable.debug = debug;
                })
            }
            (GlobalValue::Alias(old), GlobalValue::Alias(new)) => {
                let module = &self.units[id.unit].module;
                let aliasee = module.aliases[old].aliasee;
                let own = GlobalValue::addressed_by(&module.constants[aliasee].kind)
                    .and_then(|value| self.added.get(&Id { value, ..id }));
                self.module.aliases[new].aliasee = match own {
                    Some(&own) => self.address(own),
                    None => self.copying(id, |copier| copier.constant(aliasee))?,
                };
                Ok(())
            }
            (GlobalValue::Function(old), GlobalValue::Function(new)) => {
                let old = &mut self.units[id.unit].module.functions[old];
                let function = &mut self.module.functions[new];
                let mut function = Function {
                    body: old.body.take(),
                    notes: mem::take(&mut old.notes),
                    attachments: mem::take(&mut old.attachments),
                    location: old.location,
                    ..mem::take(function)
                };
                self.copying(id, |copier| copier.definition(&mut function))?;
                self.module.functions[new] = function;
                Ok(())
            }
            _ => unreachable!("a value keeps its kind"),
        }
    }

    /// Takes what a unit that is in use says of its debug information as a whole.
    pub(super) fn join_debug_info(&mut self, unit: usize) -> Result<()> {
        self.copying_from(unit, |copier| {
            let (from, to) = (&copier.from.debug, &mut copier.to.debug);
            (to.dwarf_version, to.flaw) =
                (to.dwarf_version.max(from.dwarf_version), to.flaw.or(from.flaw));
            from.units.iter().for_each(|&unit| _ = copier.debug_node(unit));
        })
    }

    pub(super) fn check_exact_matches(&mut self) -> Result<()> {
        for &pair in &self.plan.comdats.must_match {
            let [first, second] = pair.map(|(unit, global)| {
                self.copying_from(unit, |it| {
                    Some(it.constant(it.from.globals[global].initializer?))
                })
            });
            if first? != second? {
                let [(other, _), (unit, global)] = pair;
                let value = GlobalValue::Variable(global);
                let (name, file) = (self.units[unit].quote(value), self.units[other].name);
                let message =
                    format!("{name} is in an `exactmatch` comdat, but has other data in {file}");
                return Err(blame(Id { unit, value }, Fault::invalid(message)));
            }
        }
        Ok(())
    }
}

/// Lists.
impl Joiner<'_, '_> {
    pub(super) fn join_lists(&mut self) -> Result<()> {
        let (mut elements, mut named) =
            (FxHashMap::<_, Vec<_>>::default(), NamedMetadata::default());
        for (unit, items) in self.plan.items.iter().enumerate() {
            for &(item, _) in items.iter().flatten().filter(|item| item.1) {
                match item {
                    Item::Element(array, element) => {
                        let id = Id { unit, value: GlobalValue::Variable(array) };
                        let chosen = self.plan.names.resolve(self.units, id);
                        elements
                            .entry(chosen)
                            .or_default()
                            .push(self.element(id, chosen, element)?);
                    }
                    Item::Node(name, node) => {
                        let (name, node) =
                            self.copying_from(unit, |it| (it.symbol(name), it.node(node)))?;
                        named.add(&mut self.module, name, node);
                    }
                }
            }
        }
        for unit in 0..self.units.len() {
            for array in lists::arrays(&self.units[unit]) {
                let id = Id { unit, value: GlobalValue::Variable(array) };
                let Some(&GlobalValue::Variable(global)) = self.added.get(&id) else { continue };
                let Module { globals, types, constants, .. } = &mut self.module;
                let TypeData::Array { element, .. } = types[globals[global].value_type] else {
                    continue;
                };
                let elements = elements.remove(&id).unwrap_or_default();
                let ty = types.array(element, elements.len() as u64);
                globals[global].value_type = ty;
                globals[global].initializer = Some(constants.aggregate(types, ty, elements));
            }
        }
        Ok(())
    }

    /// Copies an element of the array `id`, for the array `chosen` that stands for all of its name.
    fn element(&mut self, id: Id, chosen: Id, element: Constant) -> Result<Constant> {
        let copy = self.copying(id, |copier| copier.constant(element))?;
        let (types, ty) = (&self.module.types, self.module.constants[copy].ty);
        let array = match self.added[&chosen] {
            GlobalValue::Variable(global) => &types[self.module.globals[global].value_type],
            _ => &TypeData::Void,
        };
        let are_pointers =
            |pair: [Type; 2]| pair.iter().all(|&it| types.address_space(it).is_some());
        match *array {
            TypeData::Array { element, .. } if element == ty || are_pointers([element, ty]) => {
                Ok(cast_pointer(&mut self.module, copy, element))
            }
            _ => {
                let (name, file) =
                    (self.units[id.unit].quote(id.value), self.units[chosen.unit].name);
                let message = format!("the elements of {name} have another type in {file}");
                Err(blame(id, Fault::invalid(message)))
            }
        }
    }
}
