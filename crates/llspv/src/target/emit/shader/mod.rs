//! What a Vulkan module has in place of a kernel module's: entry points, constructs and intrinsics.

mod images;
mod intrinsics;
mod memory;
mod variables;

use llspv_ir::{Block, Fault, MdKind, Result, Site};
use llspv_spirv::{
    self as spirv, AddressingModel, Capability, ExecutionMode, ExecutionModel, MemoryModel, Op,
    SelectionControl, SourceLanguage,
};

pub(super) use self::memory::{fitted, is_plain_memory};
pub(super) use self::variables::Variables;
use super::function::Code;
use super::loops::unroll_hint;
use super::{Emitter, origin_of, site_of};
use crate::source::hlsl::entries::EntryPoint;
use crate::space;
use crate::target::shader::Shader;
use crate::target::spirv::writer::Traits;
use llspv_passes::Merge;

impl Emitter<'_> {
    pub(super) fn shader_module(mut self, shader: &Shader) -> Result<spirv::Module> {
        self.writer.spirv.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        self.writer.spirv.require(Capability::Shader);
        self.writer.spirv.source(SourceLanguage::HLSL, 0);
        for entry in &shader.entries {
            self.writer.function(entry.func);
        }
        self.wanted_functions()?;
        self.writer.uses.propagate();
        for entry in &shader.entries {
            self.shader_modes(entry).map_err(|fault| fault.at(Site::Function(entry.func)))?;
        }
        // The version is settled now, and with it what an interface lists.
        let listed = self.listed_globals();
        for &EntryPoint { func, .. } in &shader.entries {
            let id = self.writer.function(func);
            let written = self.entry_point(ExecutionModel::GLCompute, func, id, &listed);
            written.map_err(|fault| fault.at(Site::Function(func)))?;
        }
        let mut module = self.finish()?;
        for need in &mut module.needs {
            if let Site::Inst(func, inst) = shader.inlined.site(site_of(need.origin)) {
                need.origin = origin_of(func, Some(inst));
            }
        }
        Ok(module)
    }

    fn shader_modes(&mut self, entry: &EntryPoint) -> Result<()> {
        if self.writer.uses.is_called(entry.func) {
            return Err(Fault::unsupported("an entry point cannot be called"));
        }
        let reached = self.writer.globals_reached_from(entry.func)?;
        let is_pushed =
            |&&global: &&_| self.writer.module.globals[global].space == space::PUSH_CONSTANT;
        if reached.iter().filter(is_pushed).count() > 1 {
            return Err(Fault::unsupported(
                "an entry point can use only one block of push constants",
            ));
        }
        let (id, size @ [x, y, z]) = (self.writer.function(entry.func), entry.work_group_size);
        let spirv = &mut self.writer.spirv;
        spirv.set_origin(origin_of(entry.func, None));
        spirv.execution_mode(id, ExecutionMode::LocalSize, size);
        if entry.reconverges_maximally {
            spirv.execution_mode(id, ExecutionMode::MaximallyReconvergesKHR, ());
        }
        if self.writer.uses.traits_of(entry.func).contains(Traits::DERIVES) {
            // These are HLSL's rules for which threads make a quad.
            let mode = match (y, z) {
                (1, 1) if x % 4 == 0 => ExecutionMode::DerivativeGroupLinearKHR,
                _ if x % 2 == 0 && y % 2 == 0 => ExecutionMode::DerivativeGroupQuadsKHR,
                _ => {
                    return Err(Fault::unsupported(
                        "derivatives need a work-group that is made of quads",
                    )
                    .note("give `[numthreads]` an even x and y, or sample at an explicit level"));
                }
            };
            spirv.execution_mode(id, mode, ());
        }
        self.writer.check()
    }

    /// Writes the merge instruction of the construct that a block heads, if it heads one.
    pub(super) fn construct(&mut self, shader: &Shader, code: Code<'_>, block: Block) {
        let Some(construct) = &shader.constructs[code.func][block] else { return };
        let hint = |kind| code.notes.attachment(construct.hints?, kind);
        let module = &*self.writer.module;
        match construct.merge {
            Merge::Selection { merge } => {
                let control = match hint(MdKind::ControlFlowHint)
                    .and_then(|node| module.md_integer(node, 1))
                {
                    Some(1) => SelectionControl::DontFlatten,
                    Some(2) => SelectionControl::Flatten,
                    _ => SelectionControl::None,
                };
                self.writer.spirv.op(Op::SelectionMerge, (self.label(merge), control));
            }
            Merge::Loop { merge, continue_target } => {
                let control = self
                    .loop_control(hint(MdKind::Loop).and_then(|node| unroll_hint(module, node)));
                self.writer
                    .spirv
                    .op(Op::LoopMerge, (self.label(merge), self.label(continue_target), control));
            }
        }
    }
}
