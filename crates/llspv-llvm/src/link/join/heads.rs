//! Gives each value that is taken its name, its linkage and its type in the linked module.

use llspv_ir::{
    AliasData, EntityRef, Func, Function, Global, GlobalVariable, Linkage, Remap, Result, Site,
    Symbol, Visibility,
};

use super::Joiner;
use crate::link::unit::{Head, Id};
use crate::opened::GlobalValue;

impl Joiner<'_, '_> {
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

    pub(super) fn reserve_name(&mut self, id: Id) {
        if self.keeps_name(id) {
            self.names.insert(self.module.symbols.intern(self.units[id.unit].name_of(id.value)));
        }
    }

    /// Returns `name` if no value has it, and otherwise `name` with a number after it.
    pub(super) fn free_name(&mut self, name: Symbol) -> Symbol {
        let mut candidate = name;
        while name != Symbol::EMPTY && !self.names.insert(candidate) {
            self.renamed += 1;
            let suffix = format!(".{}", self.renamed);
            let text = [&self.module.symbols[name], suffix.as_bytes()].concat();
            candidate = self.module.symbols.intern(&text);
        }
        candidate
    }

    pub(super) fn add_head(&mut self, id: Id) -> Result<()> {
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

    pub(super) fn note_origin(&mut self, added: GlobalValue, id: Id) {
        let spelled = self.units[id.unit].spelled_functions;
        let is_spelled = !matches!(id.value, GlobalValue::Function(it) if it.index() >= spelled);
        let site = if is_spelled { id.value.site() } else { Site::Module };
        self.origins.insert(added.site(), (id.unit, self.units[id.unit].site_in_file(site)));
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
                debug: Vec::new(),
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
    pub(super) fn prototype(&mut self, id: Id, func: Func) -> Result<Function> {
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
}
