//! Builds the [`Report`] for a module of PTX, from what the emitter has noted.
//!
//! The input supplies what PTX lacks: the names and the source types of arguments.

use llspv_ir::{EntityRef, Inst, MdKind, Module, PointeeRole, print};

use super::{Argument, Kernel, Report};
use crate::target::ptx::LAUNCH_VARIABLES;
use crate::target::ptx::device::spell_version;
use crate::target::ptx::emit::{Entry, Parameter, Written};

impl Report {
    /// Adds the description of `written`. `input` must be as it was read, before any pass.
    pub(super) fn with_ptx(mut self, written: &Written, input: &Module) -> Self {
        self.version.name = spell_version(written.device.version);
        self.version.cause = written.device.version_cause.clone();
        self.gpu = Some(written.device.to_string());
        self.imports = written.imports.clone();
        let is_declared = |name: &&str| written.declarations.iter().any(|it| it.contains(name));
        self.launch_variables =
            LAUNCH_VARIABLES.into_iter().filter(is_declared).map(Into::into).collect();
        self.kernels = written.kernels.iter().map(|entry| kernel(entry, input)).collect();
        self
    }
}

fn kernel(entry: &Entry, input: &Module) -> Kernel {
    let attached = |kind| input.functions.get(entry.func)?.attachments.get(kind);
    let hint = |node| [0, 1, 2].map(|axis| input.md_integer(node, axis).unwrap_or(1) as u32);
    let volume = |shape: [u32; 3]| shape.map(u64::from).into_iter().fold(1, u64::saturating_mul);
    let arguments = entry.parameters.iter().enumerate();
    Kernel {
        name: entry.name.clone(),
        arguments: arguments.map(|(index, &it)| argument(entry, input, index, it)).collect(),
        work_group_size: entry.block,
        work_group_size_hint: attached(MdKind::WorkGroupSizeHint).map(hint),
        sub_group_size: attached(MdKind::ReqdSubGroupSize)
            .and_then(|node| input.md_integer(node, 0)?.try_into().ok()),
        max_work_group_size: entry.largest_block.map(volume),
        host_values: Vec::new(),
    }
}

/// Describes an argument. Without the source's spelling of its type, that is LLVM's.
fn argument(entry: &Entry, input: &Module, index: usize, parameter: Parameter) -> Argument {
    let mut argument = Argument::default();
    match parameter {
        Parameter::Value(size) => argument.size = Some(size),
        Parameter::Pointer(space) => {
            (argument.address_space, argument.size) = (Some(space), Some(8))
        }
        Parameter::Handle(access) => argument.access = access,
    }
    // A kernel that a pass has made, as for an alias, is not in the input.
    let Some(function) = input.functions.get(entry.func) else { return argument };
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let listed = |kind| input.md_string(function.attachments.get(kind)?, index);
    let own_name = &input.symbols[function.notes.names[Inst::new(index)]];
    argument.name =
        listed(MdKind::KernelArgName).or(Some(own_name).filter(|it| !it.is_empty())).map(text);
    let copied =
        input.attributes.of_param(function.attributes, index).pointee_as(PointeeRole::ByVal);
    let ty = copied.or_else(|| input.signature(entry.func).1.get(index).copied());
    let printed = || ty.map(|ty| print::ty(input, ty).to_string());
    argument.ty = listed(MdKind::KernelArgType).map(text).or_else(printed).unwrap_or_default();
    argument
}
