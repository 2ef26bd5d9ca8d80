//! `OpEntryPoint`, with its interface: the global variables that the entry point uses.
//!
//! Before SPIR-V 1.4 an interface lists only inputs, and from 1.4 on every global variable. So
//! entry points are written last, when the module's version and all its calls are known.

use llspv_ir::{Fault, Func, Global, Result, Site};
use llspv_spirv::{ExecutionModel, Id, Version};

use super::{Backend, Emitter};
use crate::space;

impl<B: Backend> Emitter<'_, B> {
    /// Declares all the entry points. Each is a function of the input, and the id to launch.
    pub fn declare_entry_points(
        &mut self,
        model: ExecutionModel,
        entries: &[(Func, Id)],
    ) -> Result<()> {
        let writer = &mut self.writer;
        let lists_all = writer.spirv.version() >= Version::V1_4;
        let is_listed = |entry: &(Global, Id)| {
            lists_all || writer.module.globals[entry.0].space == space::INPUT
        };
        let (globals, ids): (Vec<Global>, Vec<Id>) =
            writer.uses.globals.iter().copied().filter(is_listed).unzip();
        let roots: Vec<Func> = entries.iter().map(|entry| entry.0).collect();
        for (&(func, id), reached) in entries.iter().zip(writer.globals_reached(&roots, &globals)?)
        {
            let reached = reached.into_iter().map(|index| ids[index as usize]);
            let interface: Vec<Id> = writer.uses.builtins_of(func).chain(reached).collect();
            let name = writer.module.function_name(func);
            if name.is_empty() {
                return Err(Fault::unsupported("a kernel needs a name").at(Site::Function(func)));
            }
            writer.spirv.entry_point(model, id, name, &interface);
            self.debug
                .iter_mut()
                .for_each(|it| it.note_entry_point(&writer.module.functions[func]));
            writer.check().map_err(|fault| fault.at(Site::Function(func)))?;
        }
        Ok(())
    }
}
