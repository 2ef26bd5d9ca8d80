//! Builds the linked module from what the plan takes.
//!
//! Definitions refer to each other in any order, so every value first gets its head and its
//! address, and only then its initializer, aliasee or body. The values keep the order of their
//! units, and their order within each.

mod definitions;
mod heads;
mod references;

use llspv_ir::{Constant, ConstantKind, EntitySet, Func, Module, Result, Site, Symbol, Type};
use rustc_hash::FxHashMap;

use super::adapt::StructNames;
use super::blame;
use super::copy::{Copier, Copies};
use super::needed::Plan;
use super::unit::{Id, Unit};
use crate::opened::GlobalValue;

/// The unit that each site of the linked module came from, and the site there.
type Origins = FxHashMap<Site, (usize, Site)>;

/// Moves what `plan` takes from the units into `module`, which is empty.
pub(super) fn join(units: &mut [Unit], plan: &Plan, module: Module) -> Result<(Module, Origins)> {
    let mut taken = Vec::from_iter(plan.taken.iter().copied());
    taken.sort_by_cached_key(|id| (id.unit, units[id.unit].in_file(id.value)));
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
    let mut used = (0..joiner.units.len()).filter(|&unit| plan.uses(unit));
    used.try_for_each(|unit| joiner.join_debug_info(unit))?;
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
