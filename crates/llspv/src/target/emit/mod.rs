//! Writes a legal, typed module as SPIR-V.
//!
//! Kernels and exported symbols are written in the order of the input, and everything else when it
//! is first used, so what nothing uses is left out.

mod annotations;
mod calls;
mod counters;
mod environment;
mod frozen;
mod function;
mod indirect;
mod intrinsics;
mod kernels;
mod loops;
mod memory;
mod memory_hints;
mod parallel;
mod shader;
mod signature;
mod specialized;

use llspv_ir::{EntityRef, Fault, Func, Inst, Intrinsic, Module, Result, SecondaryMap, Site};
use llspv_spirv::{self as spirv, Builder, Capability, MemoryModel, Origin, SourceLanguage};

use self::function::take_body;
#[cfg(test)]
pub(crate) use self::parallel::DRAFTS_ADOPTED;
use crate::options::{Contraction, Options};
use crate::source::opencl::builtins::Builtins;
use crate::target::platform::Platform;
use crate::target::shader::Shader;
use crate::target::spirv::writer::{Slots, Writer, builder_fault, is_linked};

/// What the stages before have worked out, and what the caller asks for.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub builtins: &'a Builtins,
    pub slots: &'a Slots,
    pub shader: Option<&'a Shader>,
    pub platform: &'a Platform,
    pub options: &'a Options,
}

/// Frees each body once it is written.
pub(crate) fn emit(
    module: &mut Module,
    setting: Setting<'_>,
    threads: usize,
    warnings: &mut Vec<Fault>,
) -> Result<spirv::Module> {
    let builder = Builder::new(setting.platform.target.clone());
    let emitter = Emitter::new(module, builder, setting, warnings);
    match setting.shader {
        Some(shader) => emitter.shader_module(shader).map_err(|fault| shader.inlined.locate(fault)),
        None => emitter.kernel_module(threads),
    }
}

struct Emitter<'a> {
    writer: Writer<'a>,
    builtins: &'a Builtins,
    shader: Option<&'a Shader>,
    platform: &'a Platform,
    options: &'a Options,
    warnings: &'a mut Vec<Fault>,
    intrinsics: SecondaryMap<Func, Option<Intrinsic>>,
    scratch: function::Scratch,
    aliasing: memory_hints::Aliasing,
    variables: shader::Variables,
}

impl<'a> Emitter<'a> {
    fn new(
        module: &'a mut Module,
        builder: Builder,
        Setting { builtins, slots, shader, platform, options }: Setting<'a>,
        warnings: &'a mut Vec<Fault>,
    ) -> Self {
        let intrinsics = module.intrinsics();
        let mut writer = Writer::new(module, slots, builder, platform.size_type);
        (writer.strip, writer.is_shader) = (options.strip, shader.is_some());
        writer.forbids_contraction = options.contraction == Contraction::Off;
        writer.prefers_fma_instruction =
            options.named_extensions.contains(spirv::Extension::SPV_KHR_fma);
        let (scratch, aliasing, variables) = Default::default();
        Self {
            writer,
            builtins,
            shader,
            platform,
            options,
            warnings,
            intrinsics,
            scratch,
            aliasing,
            variables,
        }
    }

    fn kernel_module(mut self, threads: usize) -> Result<spirv::Module> {
        self.writer.spirv.memory_model(self.platform.addressing, MemoryModel::OpenCL);
        self.source_language();
        self.annotate_module()?;
        for global in self.writer.module.globals.keys() {
            let data = &self.writer.module.globals[global];
            if data.initializer.is_some() && !data.linkage.is_discardable() {
                let address = self.writer.module.global_address(global);
                self.writer.constant(address);
                self.writer.check().map_err(|fault| fault.at(Site::Global(global)))?;
            }
        }
        let mut kernels = Vec::new();
        for func in self.writer.module.functions.keys() {
            let function = &self.writer.module.functions[func];
            if function.body.is_some() && function.is_kernel() {
                kernels.push(func);
            } else if function.body.is_none() || !is_linked(function, &self.platform.target) {
                continue;
            }
            self.writer.function(func);
        }
        self.keep_referenced_functions();
        self.wanted_functions_on(threads)?;
        self.writer.spirv.set_origin(Origin::default());
        if kernels.is_empty() {
            self.writer.spirv.require(Capability::Linkage);
        }
        self.check_kernels(&kernels)?;
        self.decorate_globals()?;
        self.entry_points(&kernels)?;
        self.finish()
    }

    fn wanted_functions(&mut self) -> Result<()> {
        self.for_each_wanted(|emitter, func| {
            let body = take_body(&mut emitter.writer.module.functions[func]);
            emitter.function(func, body)
        })
    }

    /// Visits each function that has been asked for, and those that they ask for.
    fn for_each_wanted(
        &mut self,
        mut write: impl FnMut(&mut Self, Func) -> Result<()>,
    ) -> Result<()> {
        let mut written = 0;
        while let Some(&func) = self.writer.wanted_functions.get(written) {
            write(self, func).map_err(|fault| fault.at(Site::Function(func)))?;
            written += 1;
        }
        Ok(())
    }

    fn finish(self) -> Result<spirv::Module> {
        self.writer.spirv.finish().map_err(|error| builder_fault(&error).at(site_of(error.origin)))
    }

    fn source_language(&mut self) {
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
        if let Some((language, version)) =
            stated.filter(|stated| !stated.0.name().is_empty()).or(opencl_c)
        {
            self.writer.spirv.source(language, version);
        }
    }
}

/// Packs a place for the builder to keep with each requirement. Zero is the module.
fn origin_of(func: Func, inst: Option<Inst>) -> Origin {
    let inst = inst.map_or(0, |inst| inst.index() as u64 + 1);
    Origin((func.index() as u64 + 1) << 32 | inst)
}

pub(crate) fn site_of(Origin(packed): Origin) -> Site {
    let index = |half: u32| (half as usize).checked_sub(1);
    match (index((packed >> 32) as u32).map(Func::new), index(packed as u32).map(Inst::new)) {
        (Some(func), Some(inst)) => Site::Inst(func, inst),
        (Some(func), None) => Site::Function(func),
        (None, _) => Site::Module,
    }
}
