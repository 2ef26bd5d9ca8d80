//! Builds the linked module from what the plan takes.
//!
//! Definitions refer to each other in any order, so every value first gets its head and its address,
//! and only then its initializer, aliasee or body. The values keep the order of their units, and
//! their order within each.

use std::mem;

use llspv_ir::{
    AliasData, CallingConvention, Constant, ConstantKind, EntityRef, EntitySet, Fault, Func,
    Function, Global, GlobalVariable, Linkage, Module, Op, Remap, Result, Site, Symbol, Type,
    TypeData, Visibility, print,
};
use rustc_hash::FxHashMap;

use super::adapt::{self, StructNames};
use super::blame;
use super::copy::{Copier, Copies, cast_pointer};
use super::lists::{self, Item, NamedMetadata};
use super::needed::Plan;
use super::unit::{Head, Id, Unit};
use crate::opened::GlobalValue;

/// The unit that each site of the linked module came from, and the site there.
type Origins = FxHashMap<Site, (usize, Site)>;

/// Moves what `plan` takes from the units into `module`, which is empty.
pub(super) fn join(units: &mut [Unit], plan: &Plan, module: Module) -> Result<(Module, Origins)> {
    let mut taken = Vec::from_iter(plan.taken.iter().copied());
    taken.sort_unstable();
    let mut joiner = Joiner {
        copies: Vec::from_iter(units.iter().map(|_| Copies::default())),
        struct_names: StructNames::of(units, plan),
        units,
        plan,
        module,
        added: FxHashMap::default(),
        origins: Origins::default(),
        names: EntitySet::new(),
        intrinsics: FxHashMap::default(),
        renamed: 0,
    };
    for &id in &taken {
        joiner.reserve_name(id);
    }
    taken.iter().try_for_each(|&id| joiner.add_head(id))?;
    joiner.bind_references()?;
    taken.iter().try_for_each(|&id| joiner.add_definition(id))?;
    joiner.check_exact_matches()?;
    joiner.join_lists()?;
    Ok((joiner.module, joiner.origins))
}

struct Joiner<'j, 'a> {
    units: &'j mut [Unit<'a>],
    plan: &'j Plan,
    module: Module,
    copies: Vec<Copies>,
    struct_names: StructNames,
    /// What each value that is taken has become.
    added: FxHashMap<Id, GlobalValue>,
    origins: Origins,
    /// The names that the module's values have, or that are reserved for them.
    names: EntitySet<Symbol>,
    /// The declaration of each intrinsic, by its name and type.
    intrinsics: FxHashMap<(Symbol, Type), Func>,
    /// How many values have had a number added to their name.
    renamed: usize,
}

/// Names and heads.
impl Joiner<'_, '_> {
    /// Runs `copy` with a copier for the unit of `id`, which is blamed for any fault.
    fn copying<T>(&mut self, id: Id, copy: impl FnOnce(&mut Copier) -> T) -> Result<T> {
        self.copying_from(id.unit, copy).map_err(|fault| blame(id, fault))
    }

    fn copying_from<T>(&mut self, unit: usize, copy: impl FnOnce(&mut Copier) -> T) -> Result<T> {
        let (from, copies) = (&self.units[unit].module, &mut self.copies[unit]);
        let mut copier = Copier::new(from, &mut self.module, copies, &self.struct_names);
        let result = copy(&mut copier);
        copier.finish().map(|()| result).map_err(|fault| fault.in_unit(unit))
    }

    /// Returns the head that a value has in the linked module, with its name in its own unit.
    fn linked_head(&self, id: Id) -> Head {
        let (unit, binding) = (&self.units[id.unit], self.plan.names.get(self.units, id));
        let head = unit.head(id.value);
        let local = |linkage| Head { linkage, visibility: Visibility::Default, ..head };
        let is_function = matches!(id.value, GlobalValue::Function(_));
        match (binding, head.linkage) {
            (None, _) => head,
            (Some(binding), _) if binding.chosen != id => local(Linkage::Private),
            // The data of this variable is elsewhere, so it cannot be made the module's own.
            (_, Linkage::AvailableExternally) if !is_function => head,
            (_, Linkage::Appending) => head,
            _ if unit.is_library && head.is_defined => local(Linkage::Internal),
            (Some(binding), _) => Head { visibility: binding.visibility, ..head },
        }
    }

    /// Whether the name of a value matters to other modules, so that it cannot be changed.
    fn keeps_name(&self, id: Id) -> bool {
        !self.linked_head(id).linkage.is_local() && !self.units[id.unit].is_intrinsic(id.value)
    }

    fn reserve_name(&mut self, id: Id) {
        if self.keeps_name(id) {
            self.names.insert(self.module.symbols.intern(self.units[id.unit].name_of(id.value)));
        }
    }

    /// Returns `name` if no value has it, and otherwise `name` with a number after it.
    fn free_name(&mut self, name: Symbol) -> Symbol {
        let mut candidate = name;
        while name != Symbol::EMPTY && !self.names.insert(candidate) {
            self.renamed += 1;
            let suffix = format!(".{}", self.renamed);
            let text = [&self.module.symbols[name], suffix.as_bytes()].concat();
            candidate = self.module.symbols.intern(&text);
        }
        candidate
    }

    fn add_head(&mut self, id: Id) -> Result<()> {
        let Head { linkage, visibility, .. } = self.linked_head(id);
        let mut name = self.module.symbols.intern(self.units[id.unit].name_of(id.value));
        if let GlobalValue::Function(func) = id.value
            && self.units[id.unit].is_intrinsic(id.value)
        {
            let signature = self.copying(id, |it| it.ty(it.from.functions[func].signature))?;
            let next = self.module.functions.next_key();
            let known = *self.intrinsics.entry((name, signature)).or_insert(next);
            if known != next {
                self.added.insert(id, GlobalValue::Function(known));
                return Ok(());
            }
        }
        if !self.keeps_name(id) {
            name = self.free_name(name);
        }
        let added = match id.value {
            GlobalValue::Variable(global) => {
                let variable = self.variable(id, global)?;
                let variable = GlobalVariable { name, linkage, visibility, ..variable };
                GlobalValue::Variable(self.module.globals.push(variable))
            }
            GlobalValue::Alias(alias) => {
                let old = self.units[id.unit].module.aliases[alias].clone();
                let value_type = self.copying(id, |copier| copier.ty(old.value_type))?;
                let alias = AliasData { name, linkage, visibility, value_type, ..old };
                GlobalValue::Alias(self.module.aliases.push(alias))
            }
            GlobalValue::Function(func) => {
                let function = Function { name, linkage, visibility, ..self.prototype(id, func)? };
                GlobalValue::Function(self.module.functions.push(function))
            }
        };
        self.added.insert(id, added);
        self.note_origin(added, id);
        Ok(())
    }

    fn note_origin(&mut self, added: GlobalValue, id: Id) {
        let spelled = self.units[id.unit].spelled_functions;
        let is_spelled = !matches!(id.value, GlobalValue::Function(it) if it.index() >= spelled);
        let site = if is_spelled { id.value.site() } else { Site::Module };
        self.origins.insert(added.site(), (id.unit, site));
    }

    /// Copies a variable without its initializer and attachments.
    fn variable(&mut self, id: Id, global: Global) -> Result<GlobalVariable> {
        let mut variable = self.copying(id, |copier| {
            let old = &copier.from.globals[global];
            let value_type = copier.ty(old.value_type);
            // The unit's code may rely on the alignment that its own layout implies.
            let implied = copier.from.types.preferred_align(old.value_type);
            let is_lost =
                copier.changes_layout() && implied > copier.to.types.preferred_align(value_type);
            GlobalVariable {
                value_type,
                align: old.align.or(is_lost.then_some(implied)),
                section: copier.symbol(old.section),
                attributes: copier.attribute_list(old.attributes),
                initializer: None,
                attachments: Default::default(),
                ..*old
            }
        })?;
        if let Some(binding) = self.plan.names.get(self.units, id) {
            let head = self.units[id.unit].head(id.value);
            if head.linkage == Linkage::Common {
                variable.align = variable.align.max(binding.align);
            }
            variable.is_constant &= head.is_defined || binding.is_constant;
        }
        Ok(variable)
    }

    /// Copies a function without its name, its linkage and all that follows its prototype.
    fn prototype(&mut self, id: Id, func: Func) -> Result<Function> {
        self.copying(id, |copier| {
            let old = &copier.from.functions[func];
            Function {
                space: old.space,
                convention: old.convention,
                attributes: copier.attribute_list(old.attributes),
                pointee_hints: old.pointee_hints.iter().map(|it| Some(copier.ty((*it)?))).collect(),
                ..Function::new(Symbol::EMPTY, copier.ty(old.signature))
            }
        })
    }

    fn address(&mut self, value: GlobalValue) -> Constant {
        match value {
            GlobalValue::Variable(global) => self.module.global_address(global),
            GlobalValue::Function(func) => self.module.function_address(func),
            GlobalValue::Alias(alias) => {
                let ty = self.module.types.pointer(self.module.aliases[alias].space);
                self.module.constants.intern(ty, ConstantKind::Alias(alias))
            }
        }
    }
}

/// References.
impl Joiner<'_, '_> {
    /// Decides which address each reference gets, and adds the adapters that some need.
    fn bind_references(&mut self) -> Result<()> {
        let mut misfits = FxHashMap::default();
        for &id in &self.plan.referenced {
            let chosen = self.plan.names.resolve(self.units, id);
            let mut target = self.added[&chosen];
            let object =
                self.units[chosen.unit].object_of(chosen.value).map(|value| Id { value, ..chosen });
            if let GlobalValue::Function(declared) = id.value
                && let Some(&GlobalValue::Function(callee)) =
                    object.and_then(|it| self.added.get(&it))
                && let signature =
                    self.copying(id, |it| it.ty(it.from.functions[declared].signature))?
                && signature != self.module.functions[callee].signature
            {
                match self.add_adapter(id, declared, callee)? {
                    Some(adapter) => target = adapter,
                    None => _ = misfits.insert(id, (chosen, callee)),
                }
            }
            let address = self.address(target);
            self.copies[id.unit].addresses.insert(id.value, address);
        }
        if misfits.is_empty() { Ok(()) } else { self.refuse_calls(&misfits) }
    }

    fn add_adapter(&mut self, id: Id, declared: Func, callee: Func) -> Result<Option<GlobalValue>> {
        let prototype = self.prototype(id, declared)?;
        let Some(body) = adapt::adapter(&mut self.module, prototype.signature, callee) else {
            return Ok(None);
        };
        let adapter = Function {
            name: self.free_name(self.module.functions[callee].name),
            linkage: Linkage::Private,
            convention: if prototype.is_kernel() {
                CallingConvention::SPIR_FUNC
            } else {
                prototype.convention
            },
            body: Some(body),
            ..prototype
        };
        let adapter = GlobalValue::Function(self.module.functions.push(adapter));
        self.note_origin(adapter, id);
        Ok(Some(adapter))
    }

    /// Refuses the first call of a declaration among `misfits`, each of which has a type that cannot be
    /// adapted to that of the function which its name is bound to. It may still have its address taken,
    /// and C may declare it without parameters and call it with the right ones.
    #[cold]
    fn refuse_calls(&self, misfits: &FxHashMap<Id, (Id, Func)>) -> Result<()> {
        for (index, unit) in self.units.iter().enumerate() {
            let is_taken = |func| {
                self.added.contains_key(&Id { unit: index, value: GlobalValue::Function(func) })
            };
            let (module, types) = (&unit.module, &self.module.types);
            for (func, body) in module.bodies().filter(|it| is_taken(it.0)) {
                for (inst, data) in &body.insts {
                    let Op::Call { site, callee, .. } = data.op else { continue };
                    let Some(declared) = module.constants.function(callee) else { continue };
                    let (value, called) =
                        (GlobalValue::Function(declared), module.attributes[site].signature);
                    let Some(&(chosen, callee)) = misfits.get(&Id { unit: index, value }) else {
                        continue;
                    };
                    let actual = self.module.functions[callee].signature;
                    let is_variadic = module.types.is_variadic(called) || types.is_variadic(actual);
                    if called == module.functions[declared].signature && !is_variadic {
                        let (called, actual) =
                            (print::ty(module, called), print::ty(&self.module, actual));
                        let (name, file) = (unit.quote(value), self.units[chosen.unit].name);
                        let message =
                            format!("{name} is called as `{called}`, but is `{actual}` in {file}");
                        return Err(Fault::invalid(message)
                            .at(Site::Inst(func, inst))
                            .in_unit(index));
                    }
                }
            }
        }
        Ok(())
    }
}

/// Definitions.
impl Joiner<'_, '_> {
    fn add_definition(&mut self, id: Id) -> Result<()> {
        match (id.value, self.added[&id]) {
            (GlobalValue::Variable(old), GlobalValue::Variable(new)) => {
                let is_list = lists::is_array(&self.units[id.unit], old);
                self.copying(id, |copier| {
                    let GlobalVariable { initializer, attachments, .. } = &copier.from.globals[old];
                    let mut attachments = attachments.clone();
                    attachments.nodes_mut().for_each(|node| *node = copier.node(*node));
                    let initializer =
                        initializer.filter(|_| !is_list).map(|it| copier.constant(it));
                    let variable = &mut copier.to.globals[new];
                    (variable.initializer, variable.attachments) = (initializer, attachments);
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

    fn check_exact_matches(&mut self) -> Result<()> {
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
    fn join_lists(&mut self) -> Result<()> {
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
                globals[global].initializer = Some(constants.aggregate(ty, elements));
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
