//! Declares each kernel as an entry point, with the execution modes that OpenCL's attributes
//! become.

use llspv_ir::{Fault, Func, Md, MdKind, Module, Result, Site, Type};
use llspv_spirv::{ExecutionMode, ExecutionModel, FunctionKind, Id, Op};
use smallvec::SmallVec;

use super::KernelEmitter;
use crate::options::Contraction;
use crate::source::opencl::sizes::required_sizes;
use crate::source::sycl::requests::names_sub_group_size;
use crate::target::spirv::emit::tag_of;

impl KernelEmitter<'_> {
    /// Writes the entry points of all kernels. This comes last, because an interface depends on all
    /// that a kernel calls, and on the module's version.
    pub(super) fn entry_points(&mut self, kernels: &[Func]) -> Result<()> {
        self.writer.uses.propagate();
        let mut ids = Vec::with_capacity(kernels.len());
        for &kernel in kernels {
            self.writer.spirv.set_tag(tag_of(kernel, None));
            let id = if self.writer.uses.is_called(kernel) {
                self.wrapper(kernel)?
            } else {
                self.writer.function(kernel)
            };
            self.writer.name(id, self.writer.module.functions[kernel].name);
            self.execution_modes(kernel, id).map_err(|fault| fault.at(Site::Function(kernel)))?;
            if self.setting.options.argument_type_strings {
                self.argument_type_strings(kernel);
            }
            ids.push((kernel, id));
        }
        self.state_execution_modes(&ids)?;
        self.declare_entry_points(ExecutionModel::Kernel, &ids)
    }

    /// Writes a function that only calls `kernel`, and returns its id.
    ///
    /// SPIR-V forbids calling an entry point, so a kernel that is called gets this wrapper as its
    /// entry point.
    fn wrapper(&mut self, kernel: Func) -> Result<Id> {
        let (id, label) = (self.writer.spirv.id(), self.writer.spirv.id());
        let params = self.begin_function(kernel, id, FunctionKind::Definition);
        // Any warnings about these decorations were given for the kernel itself.
        let warned = self.warnings.len();
        self.decorate_function(kernel, id, &params)?;
        self.warnings.truncate(warned);
        let notes = self.writer.module.functions[kernel].notes.clone();
        self.name_parameters(kernel, &notes, &params);
        self.writer.spirv.op(Op::Label, label);
        let args: SmallVec<[Id; 16]> = params.iter().map(|param| param.id).collect();
        self.call_function(kernel, &args);
        self.writer.spirv.op(Op::Return, ());
        self.writer.spirv.end_function();
        Ok(id)
    }

    /// Writes strings such as `kernel_arg_type.k.float*,int,`, from which drivers answer
    /// `clGetKernelArgInfo`.
    fn argument_type_strings(&mut self, kernel: Func) {
        let module = &*self.writer.module;
        for kind in [MdKind::KernelArgType, MdKind::KernelArgTypeQual] {
            let Some(node) = module.functions[kernel].attachments.get(kind) else { continue };
            let mut text =
                [kind.keyword().as_bytes(), module.function_name(kernel), b""].join(&b'.');
            for index in 0..module.metadata.items(node).len().min(module.signature(kernel).1.len())
            {
                text.extend(module.md_string(node, index).unwrap_or_default());
                text.push(b',');
            }
            self.writer.spirv.string(&*String::from_utf8_lossy(&text));
        }
    }

    fn execution_modes(&mut self, kernel: Func, id: Id) -> Result<()> {
        let (module, spirv) = (&*self.writer.module, &mut self.writer.spirv);
        for (kind, node) in module.functions[kernel].attachments.iter() {
            let malformed = || Fault::invalid(format!("`!{}` is malformed", kind.keyword()));
            let mode = match kind {
                MdKind::ReqdWorkGroupSize => ExecutionMode::LocalSize,
                MdKind::WorkGroupSizeHint => ExecutionMode::LocalSizeHint,
                MdKind::ReqdSubGroupSize if !names_sub_group_size(module, node) => {
                    ExecutionMode::SubgroupSize
                }
                MdKind::VecTypeHint => {
                    if let Some(hint) = vector_type_hint(module, node) {
                        spirv.execution_mode(id, ExecutionMode::VecTypeHint, hint);
                    }
                    continue;
                }
                _ => continue,
            };
            let sizes =
                required_sizes(module, node, mode.operands().len()).ok_or_else(malformed)?;
            spirv.execution_mode(id, mode, sizes);
        }
        let forbids_contraction = match self.setting.options.contraction {
            Contraction::On => self.writer.uses.traits_of(kernel).forbid_contraction(),
            Contraction::Off => true,
            Contraction::Fast => false,
        };
        if forbids_contraction {
            spirv.execution_mode(id, ExecutionMode::ContractionOff, ());
        }
        self.request_modes(kernel, id)?;
        self.writer.check()
    }
}

/// Returns the operand of `VecTypeHint`, which has the number of lanes in its high half and a code
/// for the element type in its low half.
fn vector_type_hint(module: &Module, node: Md) -> Option<u32> {
    const ELEMENTS: [Type; 7] =
        [Type::I8, Type::I16, Type::I32, Type::I64, Type::HALF, Type::FLOAT, Type::DOUBLE];
    let ty = module.constants[module.metadata.constant(module.metadata.item(node, 0)?)?].ty;
    let element = ELEMENTS.iter().position(|&element| element == module.types.scalar(ty))?;
    Some(module.types.lanes(ty).unwrap_or(0) << 16 | element as u32)
}
