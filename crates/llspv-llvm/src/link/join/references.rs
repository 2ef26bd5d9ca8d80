//! Binds each reference in a unit to an address in the linked module.

use llspv_ir::{CallingConvention, Fault, Func, Function, Linkage, Op, Remap, Result, Site, print};
use rustc_hash::FxHashMap;

use super::Joiner;
use crate::link::adapt;
use crate::link::unit::Id;
use crate::opened::GlobalValue;

impl Joiner<'_, '_> {
    /// Decides which address each reference gets, and adds the adapters that some need.
    pub(super) fn bind_references(&mut self) -> Result<()> {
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

    /// Refuses the first call of a declaration among `misfits`, each of which has a type that
    /// cannot be adapted to that of the function which its name is bound to. It may still have its
    /// address taken, and C may declare it without parameters and call it with the right ones.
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
