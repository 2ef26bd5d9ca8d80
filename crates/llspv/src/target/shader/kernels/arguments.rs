//! Finds the kernels, and takes their parameters away, since an entry point has none.
//!
//! ```text
//! define spir_kernel void @k(                  define spir_kernel void @k() {
//!     ptr addrspace(1) %out,                     %out = inttoptr (words 0 and 1 of argument 0)
//!     float %scale,                       =>     %scale = bitcast (word 0 of argument 1)
//!     ptr addrspace(3) %tile,                    ; %tile is a new variable, whose size the host sets.
//!     target("spirv.Sampler") %s) {              %s = the handle with the number 4
//! ```
//!
//! A handle's number is one more than its position, so that none is null. A struct is copied to a
//! variable word by word, which `mem2reg` usually takes apart again.

use llspv_ir::{
    Align, Body, Builder, CastOp, Fault, Func, Global, GlobalVariable, Instruction, Linkage,
    MdKind, Module, Op, PointeeRole, Result, Rewrite, Site, Symbol, Type, TypeData, Value, Visit,
    print,
};
use llspv_passes::Context;
use llspv_passes::opaque::{is_handle, types_holding};
use llspv_spirv::Dim;

use super::Kernels;
use super::instructions::cast_handle;
use super::interface::{Argument, ImageAccess, Kernel, LocalSize, Written};
use crate::source::hlsl::entries::EntryPoint;
use crate::source::opencl::builtins::ImageKind;
use crate::source::opencl::sizes::required_sizes;
use crate::source::sycl::requests::names_sub_group_size;
use crate::space;
use crate::target::shader::Shader;

/// The size that the passes take a variable to have whose real size the host sets. No device has as much.
pub(super) const MOST_LOCAL_BYTES: u64 = 1 << 24;

/// Lists the kernels with what the host must know of them. It changes no code.
pub(super) fn find_kernels(
    module: &mut Module,
    _: &mut Context,
    shader: &mut Shader,
) -> Result<()> {
    let holders = types_holding(&module.types, |ty| is_handle(&module.types, ty));
    for (func, _) in module.bodies().filter(|&(func, _)| module.functions[func].is_kernel()) {
        let kernel = describe(module, func, &|ty| holders.contains(ty));
        let kernel = kernel.map_err(|fault| fault.at(Site::Function(func)))?;
        let work_group_size = kernel.work_group_size.unwrap_or([1; 3]);
        shader.entries.push(EntryPoint { func, work_group_size, reconverges_maximally: false });
        shader.kernels().list.push(kernel);
    }
    Ok(())
}

fn describe(module: &Module, func: Func, holds_handle: &dyn Fn(Type) -> bool) -> Result<Kernel> {
    let (function, types) = (&module.functions[func], &module.types);
    module.check_kernel_type(func)?;
    let mut locals = 0..;
    let argument = |(index, &ty): (usize, &Type)| {
        let held = by_value(module, func, index).unwrap_or(ty);
        let size = u32::try_from(types.size(held)).ok().filter(|_| !holds_handle(held));
        let argument = match types[held] {
            TypeData::Pointer(space::LOCAL) => locals.next().map(Argument::Local),
            TypeData::Pointer(_) => Some(Argument::Address),
            TypeData::Target(_) => handle_argument(module, held),
            _ => size.map(|size| Argument::Value { size, align: types.align(held) }),
        };
        argument.ok_or_else(|| {
            let ty = print::ty(module, held);
            Fault::unsupported(format!("a kernel for Vulkan cannot take a `{ty}`"))
        })
    };
    let arguments = module.signature(func).1.iter().enumerate().map(argument);
    let sizes = |kind: MdKind, count| match function.attachments.get(kind) {
        Some(node) if !names_sub_group_size(module, node) => required_sizes(module, node, count)
            .map(Some)
            .ok_or_else(|| Fault::invalid(format!("`!{}` is malformed", kind.keyword()))),
        _ => Ok(None),
    };
    Ok(Kernel {
        func,
        arguments: arguments.collect::<Result<_>>()?,
        work_group_size: sizes(MdKind::ReqdWorkGroupSize, 3)?.map(|it| [it[0], it[1], it[2]]),
        sub_group_size: sizes(MdKind::ReqdSubGroupSize, 1)?.map(|it| it[0]),
    })
}

fn by_value(module: &Module, func: Func, index: usize) -> Option<Type> {
    module
        .attributes
        .of_param(module.functions[func].attributes, index)
        .pointee_as(PointeeRole::ByVal)
}

/// Returns `None` for a handle that is neither a sampler nor an image of OpenCL.
fn handle_argument(module: &Module, ty: Type) -> Option<Argument> {
    use ImageAccess::{ReadOnly, ReadWrite, WriteOnly};
    if module.is_target_type(ty, "spirv.Sampler") {
        return Some(Argument::Sampler);
    }
    let TypeData::Target(image) = &module.types[ty] else { return None };
    let &[dim, depth, arrayed, multisampled, _, _, access] = &*image.numbers else { return None };
    let [depth, arrayed, multisampled] = [depth, arrayed, multisampled].map(|flag| flag == 1);
    let kind = ImageKind { dim: Dim(dim), depth, arrayed, multisampled };
    let access = *[ReadOnly, WriteOnly, ReadWrite].get(access as usize)?;
    (module.is_target_type(ty, "spirv.Image") && ImageKind::ALL.contains(&kind))
        .then_some(Argument::Image { ty, kind, access })
}

/// Makes each kernel read its arguments from where the host puts them.
pub(super) fn read(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let kernels = shader.kernels();
    for index in 0..kernels.list.len() {
        let func = kernels.list[index].func;
        let body = module.functions[func].body.as_ref().expect("a kernel is defined");
        let mut is_used = vec![false; body.params().len()];
        for inst in body.insts.keys() {
            body.for_each_operand(inst, |operand| {
                let param = operand.inst().and_then(|it| is_used.get_mut(it.as_u32() as usize));
                param.into_iter().for_each(|is_used| *is_used = true);
            });
        }
        cx.rewriter.rewrite(module, func, &mut Read { kernels, index, is_used })?;
        let (signature, function) =
            (module.types.function(Type::VOID, &[]), &mut module.functions[func]);
        function.body = function.body.take().map(|body| body.without_params());
        function.set_signature(signature);
    }
    Ok(())
}

struct Read<'a> {
    kernels: &'a mut Kernels,
    /// The kernel's position in the list.
    index: usize,
    is_used: Vec<bool>,
}

impl Rewrite for Read<'_> {
    fn parameter(&mut self, b: &mut Builder, position: usize, param: Value) -> Result<Value> {
        let (kernel, ty) = (&self.kernels.list[self.index], b.type_of(param));
        let (func, argument) = (kernel.func, kernel.arguments[position]);
        let (instructions, written) =
            (&mut self.kernels.instructions, Written::Argument(position as u32));
        let stated =
            b.module.attributes.of_param(b.module.functions[func].attributes, position).align;
        Ok(match argument {
            _ if !self.is_used[position] => b.poison(ty),
            Argument::Address => {
                let address = instructions.address(b, written);
                b.cast(CastOp::IntToPtr, address, ty)
            }
            Argument::Local(index) => {
                // Without the attribute, it may hold any type of OpenCL C.
                let align = stated.unwrap_or(Align::covering(128));
                let size = LocalSize { arguments: vec![(index, align)], ..LocalSize::default() };
                let global = self.kernels.sized_local(b.module, Type::I32, size);
                b.module.global_address(global).into()
            }
            Argument::Image { .. } | Argument::Sampler => {
                let number = b.number(Type::I64, position as u64 + 1);
                cast_handle(b, number, ty)
            }
            Argument::Value { size, .. } => {
                let count = u64::from(size.div_ceil(4));
                b.reserve(count)?;
                let words = Vec::from_iter((0..count).map(|it| instructions.word(b, written, it)));
                match by_value(b.module, func, position) {
                    Some(held) => in_variable(
                        b,
                        &words,
                        b.module.types.align(held).max(stated.unwrap_or_default()),
                        ty,
                    ),
                    None if b.module.types.is_aggregate(ty) => {
                        let (align, pointer) =
                            (b.module.types.align(ty), b.module.types.pointer(space::PRIVATE));
                        let variable = in_variable(b, &words, align, pointer);
                        b.load(ty, variable, align)
                    }
                    None => from_bits(b, &words, ty),
                }
            }
        })
    }

    fn count_unchanged(&self, _: &Module, _: &Body, next: &[Instruction]) -> usize {
        next.len()
    }

    fn instruction(&mut self, _: &mut Builder, _: Visit) -> Result<Option<Value>> {
        Ok(None)
    }
}

/// Stores words in a new variable, and returns its address as a pointer of type `ty`.
fn in_variable(b: &mut Builder, words: &[Value], align: Align, ty: Type) -> Value {
    let array = b.module.types.array(Type::I32, words.len().max(1) as u64);
    let variable = b.aligned_alloca(array, Some(align));
    for (&word, position) in words.iter().zip(0..) {
        let place = b.element_offset(Type::I32, variable, position);
        b.store(word, place, Align::covering(4));
    }
    b.cast(CastOp::AddrSpaceCast, variable, ty)
}

/// Makes a number or a vector from the words that hold its bytes.
fn from_bits(b: &mut Builder, words: &[Value], ty: Type) -> Value {
    let (bits, lane_bits) = (b.module.types.bits(ty), b.lane_bits(ty));
    let words = &words[..bits.div_ceil(32) as usize];
    if lane_bits < 32 && lane_bits.is_power_of_two() {
        let (scalar, integer) = (b.module.types.scalar(ty), b.module.types.int(lane_bits as u32));
        let lanes = Vec::from_iter((0..bits).step_by(lane_bits as usize).map(|start| {
            let lane = b.lshr(words[start as usize / 32], start % 32);
            let lane = b.trunc(lane, integer);
            b.bitcast(lane, scalar)
        }));
        return b.compose(ty, &lanes);
    }
    let packed = match words.len() {
        1 => Type::I32,
        count => b.module.types.vector(Type::I32, count as u32),
    };
    let mut value = b.compose(packed, words);
    if !bits.is_multiple_of(32) {
        let [whole, exact] =
            [32 * words.len() as u32, bits as u32].map(|it| b.module.types.int(it));
        value = b.bitcast(value, whole);
        value = b.trunc(value, exact);
    }
    if b.module.types.holds_pointer(ty) {
        let addresses = b.int_like(64, ty);
        let addresses = b.bitcast(value, addresses);
        return b.push(Op::cast(CastOp::IntToPtr, addresses), ty);
    }
    b.bitcast(value, ty)
}

impl Kernels {
    /// Adds an array of `element` in local memory, whose size is known only when a pipeline is made.
    pub(super) fn sized_local(
        &mut self,
        module: &mut Module,
        element: Type,
        size: LocalSize,
    ) -> Global {
        let ty = module.types.array(element, MOST_LOCAL_BYTES / module.types.size(element));
        let global = module.globals.push(GlobalVariable {
            linkage: Linkage::Internal,
            initializer: Some(module.constants.undef(ty)),
            ..GlobalVariable::new(Symbol::EMPTY, ty, space::LOCAL)
        });
        self.sized_locals.insert(global, size);
        global
    }
}
