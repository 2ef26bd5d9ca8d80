//! Writes a legal module as SPIR-V for OpenCL.
//!
//! Kernels and exported symbols are written in the order of the input, and all else on first use.
//! The walk over each function is in [`spirv::emit`](crate::target::spirv::emit). This module adds
//! what only kernels have: physical addressing, linkage, OpenCL's execution modes, the rules of its
//! environments, and the drafting of functions on helper threads.

mod aliasing;
mod annotations;
mod entry_points;
mod environment;
mod loops;
mod memory;
mod parallel;
mod requests;
mod specialized;

use llspv_ir::{Block, Fault, Func, Inst, Module, Ordering, Result, Site};
use llspv_spirv::{
    self as spirv, Builder, Capability, Decoration, Extension, Id, MemoryModel, MemorySemantics,
    Op, Operands, Position, Scope, StaleDraft, StorageClass, Tag,
};

use crate::space;
use crate::target::spirv::dialect::{Dialect, Handles, InstructionSet};
use crate::target::spirv::emit::{Backend, Code, Emitter, Setting};
use crate::target::spirv::writer::{Typed, is_linked};

/// A finished module, unless a helper's draft did not fit it. That is no fault of the input, which
/// has to be compiled again on one thread.
pub(crate) type Emitted = Result<spirv::Module, StaleDraft>;

/// Writes a module on up to `threads` threads. Each body is freed once it is written.
pub(crate) fn emit(
    module: &mut Module,
    setting: Setting<'_>,
    threads: usize,
    warnings: &mut Vec<Fault>,
) -> Result<Emitted> {
    let builder = Builder::new(setting.platform.target.clone());
    Emitter::new(module, builder, setting, KernelBackend::default(), warnings).module(threads)
}

type KernelEmitter<'a> = Emitter<'a, KernelBackend>;

/// The state that only the emitter for kernels has.
#[derive(Default)]
struct KernelBackend {
    loops: loops::Loops,
    aliasing: aliasing::Aliasing,
    /// The answer of [`Emitter::patches_code`], which each instruction needs.
    patches_code: bool,
}

impl Backend for KernelBackend {
    const DIALECT: Dialect = Dialect {
        instruction_set: InstructionSet::OpenCl,
        handles: Handles::OpenCl,
        extra_spaces: &[(space::SHADER_PRIVATE, StorageClass::Private)],
        structured_control_flow: false,
        linkage: true,
        kernel_decorations: true,
        aligned_accesses: true,
        ordered_comparisons: true,
        rounded_conversions: true,
        fast_math_by_default: false,
    };

    fn decorate(
        emitter: &mut KernelEmitter<'_>,
        func: Func,
        id: Id,
        params: &[Typed],
    ) -> Result<()> {
        emitter.request_for_function(func, id, params)
    }

    fn begin_body(emitter: &mut KernelEmitter<'_>, code: Code<'_>) {
        emitter.find_loop_hints(code);
        emitter.begin_aliasing(code);
    }

    fn end_body(emitter: &mut KernelEmitter<'_>) {
        emitter.finish_loops();
    }

    #[inline]
    fn end_instruction(emitter: &mut KernelEmitter<'_>, start: Position) -> Result<()> {
        if emitter.backend.patches_code { emitter.fit_code(start) } else { Ok(()) }
    }

    fn merge(emitter: &mut KernelEmitter<'_>, code: Code<'_>, block: Block) {
        emitter.loop_merge(code, block);
    }

    #[inline(always)]
    fn memory(
        emitter: &mut KernelEmitter<'_>,
        code: Code<'_>,
        inst: Inst,
    ) -> Result<Option<Typed>> {
        emitter.memory(code, inst)
    }

    fn atomic(
        emitter: &mut KernelEmitter<'_>,
        op: Op,
        pointer: Typed,
        head: impl Operands,
        values: &[Typed],
    ) -> Typed {
        emitter.writer.note_atomic_pointer(pointer);
        emitter.atomic(op, pointer, head, values)
    }

    fn synchronization(_: Op, scope: Scope, ordering: Ordering) -> (Scope, MemorySemantics) {
        (scope, memory::semantics(ordering))
    }
}

impl KernelEmitter<'_> {
    fn module(mut self, threads: usize) -> Result<Emitted> {
        self.writer.spirv.memory_model(self.setting.platform.addressing, MemoryModel::OpenCL);
        self.backend.patches_code = self.patches_code();
        self.annotate_module()?;
        for global in self.writer.module.globals.keys() {
            let data = &self.writer.module.globals[global];
            // The host may look for a variable that it initialises, whatever its linkage.
            if data.initializer.is_some()
                && (!data.linkage.is_discardable() || data.externally_initialized)
            {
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
            } else if function.body.is_none() || !is_linked(function, &self.setting.platform.target)
            {
                continue;
            }
            self.writer.function(func);
        }
        self.keep_referenced_functions();
        if let Err(stale) = self.wanted_functions_on(threads)? {
            return Ok(Err(stale));
        }
        self.writer.spirv.set_tag(Tag::default());
        // A module without entry points is valid only as a library.
        if kernels.is_empty() {
            self.writer.spirv.require(Capability::Linkage);
        }
        self.check_kernels(&kernels)?;
        self.decorate_globals()?;
        self.request_for_variables()?;
        self.entry_points(&kernels)?;
        self.source_language();
        self.finish().map(Ok)
    }

    /// Decorates the functions that have the attribute `referenced-indirectly`, whose addresses the
    /// host may ask for. They are written even if nothing in the module uses them.
    fn keep_referenced_functions(&mut self) {
        let writer = &mut self.writer;
        if !self.setting.platform.target.extensions.contains(Extension::SPV_INTEL_function_pointers)
        {
            return;
        }
        let is_marked = |&func: &Func| {
            let function = &writer.module.functions[func];
            let mark = writer.module.string_attribute(function.attributes, "referenced-indirectly");
            function.body.is_some() && mark.is_some()
        };
        for func in writer.module.functions.keys().filter(is_marked).collect::<Vec<_>>() {
            writer.uses.note_indirect_target(func);
            let id = writer.function(func);
            writer.spirv.decorate(id, Decoration::ReferencedIndirectlyINTEL, ());
        }
    }
}
