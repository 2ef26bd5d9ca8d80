//! What named metadata says about a module and its kernels.
//!
//! That is the source language, and the `!spirv.*` lists in which a front end or the Khronos
//! translator states capabilities, extensions and execution modes by their numbers in SPIR-V.

use llspv_ir::{Fault, Func, Md, Result, Site};
use llspv_spirv::{
    AddressingModel, Capability, Enumerant, ExecutionMode, Extension, Id, Kind, MemoryModel,
    Operand, SourceLanguage,
};
use rustc_hash::FxHashMap;

use super::KernelEmitter;
use crate::target::spirv::emit::metadata::{enumerant, malformed, operands};
use crate::target::spirv::emit::tag_of;

impl KernelEmitter<'_> {
    /// Writes `OpSource` from `!spirv.Source`, or else from `!opencl.ocl.version`.
    ///
    /// Intel's runtime links an atomic on a generic pointer only if the language is OpenCL C++, or
    /// if the program is built with `-cl-std=CL2.0`. So a module that has one is said to be in
    /// OpenCL C++, whichever version of OpenCL C it names, unless it is for AMD's runtime. This
    /// must therefore follow all code.
    pub(super) fn source_language(&mut self) {
        let module = &*self.writer.module;
        let numbers = |name: &str| {
            let &node = module.named_metadata(name).first()?;
            let number = |index| u32::try_from(module.md_integer(node, index)?).ok();
            number(0).zip(number(1))
        };
        let stated =
            numbers("spirv.Source").map(|(language, version)| (SourceLanguage(language), version));
        let opencl_c = numbers("opencl.ocl.version")
            .filter(|&(major, minor)| major < 100 && minor < 100)
            .map(|(major, minor)| (SourceLanguage::OpenCL_C, (major * 100 + minor) * 1000));
        let mut source = stated.filter(|stated| !stated.0.name().is_empty()).or(opencl_c);
        if self.writer.has_generic_atomic
            && !self.setting.platform.is_amd
            && matches!(source, None | Some((SourceLanguage::OpenCL_C, _)))
        {
            source = Some((SourceLanguage::OpenCL_CPP, 100_000));
        }
        if let Some((language, version)) = source {
            self.writer.spirv.source(language, version);
        }
    }

    /// Checks and applies the metadata that is about the whole module.
    pub(super) fn annotate_module(&mut self) -> Result<()> {
        let named = |emitter: &Self, name| emitter.writer.module.named_metadata(name).to_vec();
        if let Some(&node) = named(self, "spirv.MemoryModel").first() {
            self.check_memory_model(node)?;
        }
        for node in named(self, "spirv.Capability") {
            let capability = enumerant(self.writer.module, node, 0, Kind::Capability);
            let capability = capability.map_err(|why| malformed("Capability", why))?;
            // Each of these obliges a module to have something else too, which llspv does not
            // write.
            let needy = [
                Capability::VulkanMemoryModel,
                Capability::GraphARM,
                Capability::BindlessTextureNV,
            ];
            if needy.iter().any(|&it| Capability(capability.value).implies(it)) {
                return Err(Fault::unsupported(format!("{capability} is not supported")));
            }
            self.writer.require_in_kernel(capability)?;
        }
        for node in named(self, "spirv.Extension") {
            let name = self.writer.module.md_string(node, 0).unwrap_or_default();
            let extension = str::from_utf8(name).ok().and_then(Extension::from_name);
            let unknown = || malformed("Extension", format!("`{}` is none", name.escape_ascii()));
            self.writer.spirv.require(extension.ok_or_else(unknown)?);
        }
        for node in named(self, "spirv.SourceExtension") {
            let name = self.writer.module.md_string(node, 0);
            self.writer.spirv.source_extension(
                name.ok_or_else(|| malformed("SourceExtension", "it has no name"))?,
            );
        }
        for node in named(self, "spirv.EntryPoint") {
            if !self.function_at(node, 1).is_some_and(|func| self.is_entry_point(func)) {
                return Err(malformed("EntryPoint", "item 2 is no `spir_kernel` function"));
            }
        }
        self.writer.check()
    }

    /// Warns if the stated addressing and memory models are not those that the triple implies.
    fn check_memory_model(&mut self, node: Md) -> Result<()> {
        let item = |index, kind| {
            enumerant(self.writer.module, node, index, kind)
                .map_err(|why| malformed("MemoryModel", why))
        };
        let addressing = AddressingModel(item(0, Kind::AddressingModel)?.value);
        let memory = MemoryModel(item(1, Kind::MemoryModel)?.value);
        let own = self.setting.platform.addressing;
        if (addressing, memory) != (own, MemoryModel::OpenCL) {
            let message = format!(
                "`!spirv.MemoryModel` asks for {addressing} {memory}, \
                 but kernels for this triple have {own} OpenCL"
            );
            self.warn(message, Site::Module);
        }
        Ok(())
    }

    /// Returns the function that is the item at `index` of a tuple.
    fn function_at(&self, node: Md, index: usize) -> Option<Func> {
        let (metadata, constants) = (&self.writer.module.metadata, &self.writer.module.constants);
        constants.function(metadata.constant(metadata.item(node, index)?)?)
    }

    fn is_entry_point(&self, func: Func) -> bool {
        let function = &self.writer.module.functions[func];
        function.is_kernel() && function.body.is_some()
    }

    /// Applies `!spirv.ExecutionMode`. `entry_points` has each kernel with the id of its entry
    /// point.
    pub(super) fn state_execution_modes(&mut self, entry_points: &[(Func, Id)]) -> Result<()> {
        let nodes = self.writer.module.named_metadata("spirv.ExecutionMode").to_vec();
        let ids: FxHashMap<_, _> =
            entry_points.iter().copied().filter(|_| !nodes.is_empty()).collect();
        for node in nodes {
            let malformed = |why| malformed("ExecutionMode", why);
            // An optimiser leaves `null` for a kernel that it deletes.
            let Some(first) = self.writer.module.metadata.item(node, 0) else { continue };
            // The oldest form names a node of `!spirv.EntryPoint`.
            let func = self.function_at(node, 0).or_else(|| self.function_at(first, 1));
            let func = func.ok_or_else(|| malformed("item 1 is no function".to_owned()))?;
            let site = Site::Function(func);
            self.writer.spirv.set_tag(tag_of(func, None));
            let mode =
                enumerant(self.writer.module, node, 1, Kind::ExecutionMode).map_err(malformed);
            let mode = mode.map_err(|fault| fault.at(site))?;
            match ids.get(&func) {
                Some(&id) => self.state_mode(id, node, mode).map_err(|fault| fault.at(site))?,
                None => self.warn(format!("{mode} is left out: this is no kernel"), site),
            }
        }
        Ok(())
    }

    fn state_mode(&mut self, id: Id, node: Md, mode: Enumerant) -> Result<()> {
        use ExecutionMode as M;
        // Metadata holds only constants, so a mode that takes ids becomes the one that takes
        // literals.
        let mode = match M(mode.value) {
            M::LocalSizeId => M::LocalSize,
            M::LocalSizeHintId => M::LocalSizeHint,
            M::SubgroupsPerWorkgroupId => M::SubgroupsPerWorkgroup,
            M::MaximumRegistersIdINTEL => M::MaximumRegistersINTEL,
            mode => mode,
        };
        self.writer.require_in_kernel(mode.into())?;
        // The grammar does not mark every extension's mode that is for shaders.
        let is_for_kernels = mode.0 <= M::LocalSizeHintId.0
            || (M::DenormPreserve.0..=M::RoundingModeRTZ.0).contains(&mode.0)
            || mode.name().ends_with("INTEL");
        if !is_for_kernels {
            return Err(Fault::unsupported(format!("the execution mode {mode} is not supported")));
        }
        let malformed = |why| malformed("ExecutionMode", why);
        let operands = operands(self.writer.module, node, 2, mode.into()).map_err(malformed)?;
        if mode == M::LocalSize && operands.contains(&Operand::Literal(0)) {
            return Err(malformed("a work-group's size cannot be 0".to_owned()));
        }
        if !self.writer.spirv.state(id, mode.into(), &operands) {
            return Err(malformed(format!("{mode} is given twice, differently")));
        }
        self.writer.check()
    }
}
