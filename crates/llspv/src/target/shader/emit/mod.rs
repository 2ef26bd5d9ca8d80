//! Writes a legal module as SPIR-V for Vulkan.
//!
//! The walk over each function is in [`spirv::emit`](crate::target::spirv::emit). This module adds
//! what only shaders have: logical addressing, descriptors, structured constructs, the `llvm.spv.*`
//! intrinsics and the execution modes of compute shaders. A module of OpenCL or SYCL kernels also needs
//! [`kernels`] and [`reflection`]. All of it runs on the caller's thread.

mod images;
mod intrinsics;
mod kernels;
mod memory;
mod reflection;
mod variables;

use llspv_ir::{Block, Fault, Func, Inst, MdKind, Module, Ordering, Result, Site};
use llspv_passes::Merge;
use llspv_spirv::{
    self as spirv, AddressingModel, Builder, Capability, ExecutionMode, ExecutionModel,
    MemoryModel, MemorySemantics, Op, Operands, Scope, SelectionControl, SourceLanguage,
    StorageClass,
};

use super::Shader;
use crate::source::hlsl::entries::EntryPoint;
use crate::source::unroll::unroll_hint;
use crate::space;
use crate::target::spirv::dialect::{Dialect, Handles, InstructionSet};
use crate::target::spirv::emit::{Backend, Code, Emitter, Setting, site_of, tag_of};
use crate::target::spirv::writer::{Call, Traits, Typed};

/// Writes a module whose passes have left `shader`. Each body is freed once it is written.
pub(crate) fn emit(
    module: &mut Module,
    setting: Setting<'_>,
    shader: &Shader,
    warnings: &mut Vec<Fault>,
) -> Result<spirv::Module> {
    let builder = Builder::new(setting.platform.target.clone());
    let backend =
        ShaderBackend { shader, variables: Default::default(), declared: Default::default() };
    let emitter = Emitter::new(module, builder, setting, backend, warnings);
    let emitted = match &shader.kernels {
        Some(kernels) => emitter.module_of_kernels(kernels),
        None => emitter.module(),
    };
    emitted.map_err(|fault| shader.inlined.locate(fault))
}

type ShaderEmitter<'a, 's> = Emitter<'a, ShaderBackend<'s>>;

/// The state that only the emitter for shaders has.
struct ShaderBackend<'a> {
    shader: &'a Shader,
    variables: variables::Variables,
    declared: kernels::Declared,
}

impl Backend for ShaderBackend<'_> {
    const DIALECT: Dialect = Dialect {
        instruction_set: InstructionSet::Glsl,
        handles: Handles::Vulkan,
        extra_spaces: &[
            (space::SHADER_PRIVATE, StorageClass::Private),
            (space::STORAGE_BUFFER, StorageClass::StorageBuffer),
            (space::UNIFORM, StorageClass::Uniform),
            (space::PUSH_CONSTANT, StorageClass::PushConstant),
            (space::TEXEL, StorageClass::Image),
            (space::DEVICE_ADDRESS, StorageClass::PhysicalStorageBuffer),
        ],
        structured_control_flow: true,
        linkage: false,
        kernel_decorations: false,
        aligned_accesses: false,
        ordered_comparisons: false,
        rounded_conversions: false,
        fast_math_by_default: true,
    };

    fn begin_body(emitter: &mut Emitter<'_, Self>, code: Code<'_>) {
        emitter.begin_kernel_function(code.func);
    }

    fn merge(emitter: &mut Emitter<'_, Self>, code: Code<'_>, block: Block) {
        emitter.construct(code, block);
    }

    fn memory(
        emitter: &mut Emitter<'_, Self>,
        code: Code<'_>,
        inst: Inst,
    ) -> Result<Option<Typed>> {
        emitter.memory(code, inst)
    }

    fn atomic(
        emitter: &mut Emitter<'_, Self>,
        op: Op,
        pointer: Typed,
        head: impl Operands,
        values: &[Typed],
    ) -> Typed {
        match emitter.backend.variables.signed_texels.get(&pointer.id) {
            Some(&signed) => {
                memory::signed_atomic(&mut emitter.writer, op, (pointer, signed), head, values)
            }
            None => emitter.atomic(op, pointer, head, values),
        }
    }

    fn synchronization(op: Op, scope: Scope, ordering: Ordering) -> (Scope, MemorySemantics) {
        memory::synchronization(op, scope, ordering)
    }

    fn call(emitter: &mut Emitter<'_, Self>, func: Func, call: &Call) -> Result<Option<Typed>> {
        if let Some(spv) = emitter.backend.shader.intrinsics.get(func) {
            return emitter.intrinsic_call(spv, call);
        }
        if let Some(kernels) = &emitter.backend.shader.kernels
            && let Some(instruction) = kernels.instructions.get(func)
        {
            return Ok(emitter.instruction_call(kernels, instruction, call));
        }
        emitter.check_callee(func)?;
        emitter.direct_call(func, call)
    }
}

impl ShaderEmitter<'_, '_> {
    fn module(mut self) -> Result<spirv::Module> {
        let shader = self.backend.shader;
        self.writer.spirv.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        self.writer.spirv.require(Capability::Shader);
        self.writer.spirv.source(SourceLanguage::HLSL, 0);
        for entry in &shader.entries {
            self.writer.function(entry.func);
        }
        self.wanted_functions()?;
        self.writer.uses.propagate();
        for entry in &shader.entries {
            self.execution_modes(entry).map_err(|fault| fault.at(Site::Function(entry.func)))?;
        }
        self.check_push_constants()?;
        // The version is settled at this point, and with it what an interface lists.
        let with_id = |entry: &EntryPoint| (entry.func, self.writer.function(entry.func));
        let entries: Vec<_> = shader.entries.iter().map(with_id).collect();
        self.declare_entry_points(ExecutionModel::GLCompute, &entries)?;
        self.finish_with_origins()
    }

    fn finish_with_origins(self) -> Result<spirv::Module> {
        let shader = self.backend.shader;
        let mut module = self.finish()?;
        // A report names the instruction of the input that has each need, not its inlined copy.
        for need in &mut module.needs {
            if let Site::Inst(func, inst) = shader.inlined.site(site_of(need.tag)) {
                need.tag = tag_of(func, Some(inst));
            }
        }
        Ok(module)
    }

    /// Fails if an entry point reaches more than one block of push constants.
    fn check_push_constants(&self) -> Result<()> {
        let (writer, entries) = (&self.writer, &self.backend.shader.entries);
        let globals = writer.uses.globals.iter().map(|entry| entry.0);
        let blocks: Vec<_> =
            globals.filter(|&it| writer.module.globals[it].space == space::PUSH_CONSTANT).collect();
        let roots: Vec<_> = entries.iter().map(|entry| entry.func).collect();
        match writer.globals_reached(&roots, &blocks)?.iter().position(|used| used.len() > 1) {
            Some(index) => {
                Err(Fault::unsupported("an entry point can use only one block of push constants")
                    .at(Site::Function(roots[index])))
            }
            None => Ok(()),
        }
    }

    /// Checks Vulkan's rules for an entry point, and writes its execution modes.
    fn execution_modes(&mut self, entry: &EntryPoint) -> Result<()> {
        if self.writer.uses.is_called(entry.func) {
            return Err(Fault::unsupported("an entry point cannot be called"));
        }
        let (id, size @ [x, y, z]) = (self.writer.function(entry.func), entry.work_group_size);
        let spirv = &mut self.writer.spirv;
        spirv.set_tag(tag_of(entry.func, None));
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

    /// Fails unless a shader can call `func`. A shader imports nothing, and the only builtins that
    /// it has are those that make specialization constants.
    fn check_callee(&self, func: Func) -> Result<()> {
        let module = &*self.writer.module;
        let is_known = module.functions[func].body.is_some()
            || self.intrinsics[func].is_some()
            || self
                .setting
                .builtins
                .get(func)
                .is_some_and(|builtin| builtin.is_specialization_constant());
        let name = module.function_name(func).escape_ascii();
        is_known
            .then_some(())
            .ok_or_else(|| Fault::unsupported(format!("`{name}` is not supported in a shader")))
    }

    /// Writes the merge instruction of the construct that a block heads, if it heads one.
    fn construct(&mut self, code: Code<'_>, block: Block) {
        let Some(construct) = &self.backend.shader.constructs[code.func][block] else { return };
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
