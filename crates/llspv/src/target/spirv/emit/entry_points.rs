//! `OpEntryPoint`, with its interface: the global variables that the entry point uses.
//!
//! Before SPIR-V 1.4 an interface lists only inputs, and from 1.4 on every global variable. So
//! entry points are written last, when the module's version and all its calls are known.

use llspv_ir::{Fault, Func, Global, Result};
use llspv_spirv::{ExecutionModel, Id, Version};
use rustc_hash::FxHashMap;

use super::{Backend, Emitter};
use crate::space;

impl<B: Backend> Emitter<'_, B> {
    /// Returns the variables that an interface must list if its entry point reaches them.
    pub fn listed_globals(&self) -> FxHashMap<Global, Id> {
        let lists_all = self.writer.spirv.version() >= Version::V1_4;
        let is_listed = |entry: &(Global, Id)| {
            lists_all || self.writer.module.globals[entry.0].space == space::INPUT
        };
        self.writer.uses.globals.iter().copied().filter(is_listed).collect()
    }

    /// Declares `id` as the entry point for `func`. `listed` comes from [`Self::listed_globals`].
    pub fn entry_point(
        &mut self,
        model: ExecutionModel,
        func: Func,
        id: Id,
        listed: &FxHashMap<Global, Id>,
    ) -> Result<()> {
        let mut interface: Vec<Id> = self.writer.uses.builtins_of(func).collect();
        if !listed.is_empty() {
            let reached = self.writer.globals_reached_from(func)?;
            interface.extend(reached.iter().filter_map(|global| listed.get(global)));
        }
        let name = self.writer.module.function_name(func);
        if name.is_empty() {
            return Err(Fault::unsupported("a kernel needs a name"));
        }
        self.writer.spirv.entry_point(model, id, name, &interface);
        self.writer.check()
    }
}
