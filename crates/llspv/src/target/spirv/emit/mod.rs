//! Writes a legal, typed module as SPIR-V: the part that all SPIR-V targets share.
//!
//! A target's own emitter drives the work. It makes an [`Emitter`], asks the [`Writer`] for the ids
//! of its entry points and exports, and calls [`Emitter::wanted_functions`]. Every other function,
//! variable, type and constant is written when something first uses it, so whatever nothing uses is
//! left out. The target then declares its entry points, and calls [`Emitter::finish`].
//!
//! The code here walks blocks and instructions, and calls the target's [`Backend`] for those that
//! the dialects write differently.

mod assembly;
mod atomics;
mod backend;
mod cache_controls;
mod calls;
mod counters;
mod decorations;
mod entry_points;
mod function;
mod intrinsics;
pub(crate) mod metadata;
mod signature;
mod unroll;

use llspv_ir::debug::DebugInfo;
use llspv_ir::{EntityRef, Fault, Func, Inst, Intrinsic, Module, Result, SecondaryMap, Site};
use llspv_passes::Workarounds;
use llspv_spirv::{self as spirv, Builder, Decoration, Enumerant, Tag};

pub(crate) use self::backend::Backend;
pub(crate) use self::function::{Code, take_body};
use crate::options::{Contraction, Options};
use crate::source::opencl::builtins::Builtins;
use crate::source::sycl;
use crate::target::platform::Platform;
use crate::target::spirv::debug::DebugWriter;
use crate::target::spirv::writer::{Slots, Writer, builder_fault};

/// What the earlier stages have found out about a module, and what the user has asked for.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub builtins: &'a Builtins,
    pub slots: &'a Slots,
    pub platform: &'a Platform,
    pub options: &'a Options,
    /// The rows that the target's `Legality` turns on.
    pub workarounds: Workarounds,
    /// The module's debug information, which has been taken out of it.
    pub debug: &'a DebugInfo,
}

/// The state of writing one module. Each target adds methods to the emitter for its own `B`.
pub(crate) struct Emitter<'a, B> {
    pub writer: Writer<'a>,
    pub setting: Setting<'a>,
    pub warnings: &'a mut Vec<Fault>,
    /// The intrinsic that each declaration is, if it is one.
    pub intrinsics: SecondaryMap<Func, Option<Intrinsic>>,
    pub backend: B,
    /// `None` unless the output has more debug information than lines.
    pub debug: Option<Box<DebugWriter<'a>>>,
    scratch: function::Scratch,
}

impl<'a, B: Backend> Emitter<'a, B> {
    pub fn new(
        module: &'a mut Module,
        builder: Builder,
        setting: Setting<'a>,
        backend: B,
        warnings: &'a mut Vec<Fault>,
    ) -> Self {
        let Setting { slots, platform, options, workarounds, .. } = setting;
        let intrinsics = module.intrinsics();
        let is_explicit_simd = sycl::is_explicit_simd(module)
            && platform.target.extensions.contains(spirv::Extension::SPV_INTEL_vector_compute);
        let mut writer = Writer::new(module, slots, builder, platform.size_type, B::DIALECT);
        writer.workarounds = workarounds;
        (writer.is_sycl, writer.is_explicit_simd) =
            (sycl::is_sycl(writer.module), is_explicit_simd);
        writer.strip = options.strip;
        writer.forbids_contraction = options.contraction == Contraction::Off;
        writer.prefers_fma_instruction =
            options.named_extensions.contains(spirv::Extension::SPV_KHR_fma);
        let debug = platform.debug_info.map(|it| {
            Box::new(DebugWriter::new(&mut writer, setting.debug, it, platform.is_for_shaders()))
        });
        Self { writer, setting, warnings, intrinsics, backend, debug, scratch: Default::default() }
    }

    /// Writes each function whose id has been asked for, and those that they ask for in turn.
    /// Each body is freed once it is written.
    pub fn wanted_functions(&mut self) -> Result<()> {
        let mut written = 0;
        while let Some(&func) = self.writer.wanted_functions.get(written) {
            let body = take_body(&mut self.writer.module.functions[func]);
            self.function(func, body).map_err(|fault| fault.at(Site::Function(func)))?;
            written += 1;
        }
        Ok(())
    }

    pub fn warn(&mut self, message: String, site: Site) {
        self.warnings.push(Fault::unsupported(message).at(site));
    }

    /// Warns that `subject` is left out, because the module cannot have `refused`.
    pub fn warn_of_refusal(&mut self, subject: &str, refused: Enumerant, site: Site) {
        let extensions = &self.setting.platform.target.extensions;
        let message = match refused.extension().filter(|&it| !extensions.contains(it)) {
            Some(extension) if refused != Decoration::UserSemantic.into() => {
                format!("{subject} is left out: it needs `--spirv-ext=+{extension}`")
            }
            _ => {
                format!("{subject} is left out: it needs a shader, a later version or an extension")
            }
        };
        self.warn(message, site);
    }

    /// Writes the debug information, settles the module's capabilities, extensions and version, and
    /// returns its words.
    pub fn finish(mut self) -> Result<spirv::Module> {
        if let Some(mut debug) = self.debug.take() {
            debug.finish(&mut self.writer)?;
            if self.setting.platform.is_for_shaders() && !debug.has_source_text() {
                let message = "the shader has no source text: give clang `-Xclang -gembed-source`";
                self.warn(message.into(), Site::Module);
            }
        }
        self.writer.spirv.finish().map_err(|error| builder_fault(&error).at(site_of(error.tag)))
    }
}

/// Packs a function, or an instruction in it, into the token that the builder keeps with each
/// requirement and error. The token zero stands for the whole module.
pub(crate) fn tag_of(func: Func, inst: Option<Inst>) -> Tag {
    let inst = inst.map_or(0, |inst| inst.index() as u64 + 1);
    Tag((func.index() as u64 + 1) << 32 | inst)
}

/// Unpacks what [`tag_of`] has packed.
pub(crate) fn site_of(Tag(packed): Tag) -> Site {
    let index = |half: u32| (half as usize).checked_sub(1);
    match (index((packed >> 32) as u32).map(Func::new), index(packed as u32).map(Inst::new)) {
        (Some(func), Some(inst)) => Site::Inst(func, inst),
        (Some(func), None) => Site::Function(func),
        (None, _) => Site::Module,
    }
}
