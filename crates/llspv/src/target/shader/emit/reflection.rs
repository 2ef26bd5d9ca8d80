//! Describes the interface of a module of kernels in the instruction set `NonSemantic.ClspvReflection`, from
//! which clvk and other hosts learn what to bind. Its operands are all ids, of strings or of constants.

use llspv_ir::{Fault, Inst, MdKind, Result, Site, Symbol, Type};
use llspv_spirv::{CLSPV_REFLECTION, ClspvReflection as R, Dim, Extension, Id, Op};

use super::ShaderEmitter;
use crate::target::shader::kernels::Kernels;
use crate::target::shader::kernels::interface::{
    Argument, ImageAccess, Kernel, Launch, Specialized, Written,
};
use crate::target::shader::kernels::layout::{KernelLayout, Place};
use crate::target::spirv::writer::Writer;

const MAY_USE_PRINTF: u32 = 1;
/// OpenCL's numbers for the address spaces from `private` on, in LLVM's order.
const ADDRESS_QUALIFIERS: [u32; 4] = [0x119E, 0x119B, 0x119D, 0x119C];
const ACCESS_QUALIFIERS: [&[u8]; 4] = [b"read_only", b"write_only", b"read_write", b"none"];
const CL_KERNEL_ARG_ACCESS_READ_ONLY: u32 = 0x11A0;
/// The bits of `CL_KERNEL_ARG_TYPE_QUALIFIER`, from the lowest on.
const TYPE_QUALIFIERS: [&[u8]; 3] = [b"const", b"restrict", b"volatile"];

struct Reflection<'w, 'a> {
    writer: &'w mut Writer<'a>,
    set: Id,
}

impl ShaderEmitter<'_, '_> {
    pub(super) fn reflect(&mut self, kernels: &Kernels) -> Result<()> {
        let layout = &kernels.layout;
        let facts = || layout.kernels.iter().flat_map(|kernel| kernel.places.keys());
        let version = if facts().any(|it| matches!(it, Written::SamplerBits(_))) { 6 } else { 5 };
        self.writer.spirv.set_tag(Default::default());
        if self.setting.platform.target.min_version < llspv_spirv::Version::V1_6 {
            self.writer.spirv.require_for(Extension::SPV_KHR_non_semantic_info, "the reflection");
        }
        let set = self.writer.spirv.import(&format!("{CLSPV_REFLECTION}{version}"));
        let mut out = Reflection { writer: &mut self.writer, set };
        out.module(kernels);
        for (kernel, own) in kernels.list.iter().zip(&layout.kernels) {
            out.kernel(kernels, kernel, own);
            out.writer.check().map_err(|fault: Fault| fault.at(Site::Function(kernel.func)))?;
        }
        self.writer.spirv.end_trailer();
        self.writer.check()
    }
}

impl Reflection<'_, '_> {
    /// Writes an instruction whose operands are `first`, then constants with these numbers, and then `last`.
    fn write(&mut self, what: R, first: &[Id], numbers: &[u32], last: &[Id]) -> Id {
        let numbers = Vec::from_iter(numbers.iter().map(|&number| self.writer.u32(number)));
        self.writer.value(Op::ExtInst, Type::VOID, (self.set, what.0, first, &numbers[..], last)).id
    }

    fn string(&mut self, text: &[u8]) -> Id {
        self.writer.spirv.string(&*String::from_utf8_lossy(text))
    }

    /// Describes what all the kernels share.
    fn module(&mut self, kernels: &Kernels) {
        let layout = &kernels.layout;
        let ids = |constant: fn(u8) -> Specialized| {
            [0, 1, 2].map(|axis| layout.spec_id(constant(axis))).to_vec()
        };
        let specialized = [
            (
                layout.specializes_size,
                R::SpecConstantWorkgroupSize,
                ids(Specialized::WorkGroupSize),
            ),
            (
                layout.has_specialized_offset,
                R::SpecConstantGlobalOffset,
                ids(Specialized::GlobalOffset),
            ),
            (
                layout.has_work_dim,
                R::SpecConstantWorkDim,
                vec![layout.spec_id(Specialized::WorkDim)],
            ),
        ];
        for (_, what, ids) in specialized.into_iter().filter(|row| row.0) {
            self.write(what, &[], &ids, &[]);
        }
        for (&launch, &offset) in &layout.launch {
            let (mut numbers, mut last) = (vec![offset, launch.size()], None);
            let what = match launch {
                Launch::DataAddress => {
                    last = Some(self.writer.spirv.string(hex::encode(&kernels.data.bytes)));
                    match kernels.data.has_variables {
                        true => R::ProgramScopeVariablePointerPushConstant,
                        false => R::ConstantDataPointerPushConstant,
                    }
                }
                Launch::PrintfAddress => {
                    numbers.push(kernels.host.printf_bytes);
                    R::PrintfBufferPointerPushConstant
                }
                Launch::GlobalOffset => R::PushConstantGlobalOffset,
                Launch::RegionOffset => R::PushConstantRegionOffset,
                Launch::RegionGroupOffset => R::PushConstantRegionGroupOffset,
                Launch::NumGroups => R::PushConstantNumWorkgroups,
                Launch::GlobalSize => R::PushConstantGlobalSize,
                Launch::EnqueuedLocalSize => R::PushConstantEnqueuedLocalSize,
            };
            self.write(what, &[], &numbers, last.as_slice());
        }
        for (binding, &bits) in (0..).zip(&layout.samplers) {
            self.write(R::LiteralSampler, &[], &[0, binding, bits], &[]);
        }
        for (id, format) in (0..)
            .zip(&kernels.formats)
            .filter(|_| layout.launch.contains_key(&Launch::PrintfAddress))
        {
            let first = [self.writer.u32(id), self.string(&format.text)];
            self.write(R::PrintfInfo, &first, &format.sizes, &[]);
        }
    }

    fn kernel(&mut self, kernels: &Kernels, kernel: &Kernel, own: &KernelLayout) {
        let (layout, name) =
            (&kernels.layout, self.writer.module.function_name(kernel.func).to_vec());
        let first = [self.writer.function(kernel.func), self.writer.spirv.string(name)];
        let buffer = layout
            .launch
            .get(&Launch::PrintfAddress)
            .map(|&offset| Place { binding: None, offset });
        let flags =
            if buffer.is_some_and(|it| own.words.contains(&it)) { MAY_USE_PRINTF } else { 0 };
        let attributes = [
            kernel
                .work_group_size
                .map(|[x, y, z]| format!("__attribute__((reqd_work_group_size({x},{y},{z})))")),
            kernel
                .sub_group_size
                .map(|size| format!("__attribute__((intel_reqd_sub_group_size({size})))")),
        ];
        let attributes =
            self.string(Vec::from_iter(attributes.into_iter().flatten()).join(" ").as_bytes());
        let declaration = &[self.write(
            R::Kernel,
            &first,
            &[kernel.arguments.len() as u32, flags],
            &[attributes],
        )];
        if let Some(size) = kernel.work_group_size {
            self.write(R::PropertyRequiredWorkgroupSize, declaration, &size, &[]);
        }
        for (position, &argument) in (0..).zip(&kernel.arguments) {
            let descriptor = || vec![layout.set(), own.bindings[&position]];
            let written =
                |[pushed, uniform]: [R; 2], size| match own.places[&Written::Argument(position)] {
                    Place { binding: None, offset } => (pushed, vec![offset, size]),
                    Place { binding: Some(binding), offset } => {
                        (uniform, vec![layout.set(), binding, offset, size])
                    }
                };
            let (what, numbers) = match argument {
                Argument::Value { size, .. } => {
                    written([R::ArgumentPodPushConstant, R::ArgumentPodUniform], size)
                }
                Argument::Address => {
                    written([R::ArgumentPointerPushConstant, R::ArgumentPointerUniform], 8)
                }
                // Its elements are bytes, so that the host may give it any size.
                Argument::Local(index) => {
                    (R::ArgumentWorkgroup, vec![layout.spec_id(Specialized::LocalBytes(index)), 1])
                }
                Argument::Sampler => (R::ArgumentSampler, descriptor()),
                Argument::Image { kind, access, .. } => {
                    match (kind.dim == Dim::Buffer, access == ImageAccess::ReadOnly) {
                        (true, true) => (R::ArgumentUniformTexelBuffer, descriptor()),
                        (true, false) => (R::ArgumentStorageTexelBuffer, descriptor()),
                        (false, true) => (R::ArgumentSampledImage, descriptor()),
                        (false, false) => (R::ArgumentStorageImage, descriptor()),
                    }
                }
            };
            let info = self.argument_info(kernel, position as usize);
            self.write(what, declaration, &[&[position], &numbers[..]].concat(), info.as_slice());
        }
        for (&written, place) in &own.places {
            let (what, position) = match written {
                Written::ChannelOrder(position) => {
                    (R::ImageArgumentInfoChannelOrderPushConstant, position)
                }
                Written::ChannelDataType(position) => {
                    (R::ImageArgumentInfoChannelDataTypePushConstant, position)
                }
                Written::SamplerBits(position) => (R::NormalizedSamplerMaskPushConstant, position),
                Written::Launch(_) | Written::Argument(_) => continue,
            };
            self.write(what, declaration, &[position, place.offset, 4], &[]);
        }
    }

    /// Describes a parameter as `clGetKernelArgInfo` does, if the input says anything about it.
    fn argument_info(&mut self, kernel: &Kernel, position: usize) -> Option<Id> {
        let module = &*self.writer.module;
        let function = &module.functions[kernel.func];
        let text = |kind| module.md_string(function.attachments.get(kind)?, position);
        let own_name = function.notes.names[Inst::from_u32(position as u32)];
        let own_name = Some(&module.symbols[own_name])
            .filter(|_| own_name != Symbol::EMPTY && !self.writer.strip);
        let name = text(MdKind::KernelArgName).or(own_name).map(<[u8]>::to_vec);
        let qualifiers = (|| {
            let space = module
                .md_integer(function.attachments.get(MdKind::KernelArgAddrSpace)?, position)?;
            let access = ACCESS_QUALIFIERS
                .iter()
                .position(|&it| Some(it) == text(MdKind::KernelArgAccessQual))?;
            let words = text(MdKind::KernelArgTypeQual)?.split(|&byte| byte == b' ');
            let bits = words
                .filter_map(|word| TYPE_QUALIFIERS.iter().position(|&it| it == word))
                .fold(0, |all, bit| all | 1 << bit);
            let numbers = [
                *ADDRESS_QUALIFIERS.get(space as usize)?,
                CL_KERNEL_ARG_ACCESS_READ_ONLY + access as u32,
                bits,
            ];
            Some((text(MdKind::KernelArgType)?.to_vec(), numbers))
        })();
        if name.is_none() && qualifiers.is_none() {
            return None;
        }
        let name = self.string(&name.unwrap_or_default());
        Some(match qualifiers {
            Some((ty, numbers)) => {
                let first = [name, self.string(&ty)];
                self.write(R::ArgumentInfo, &first, &numbers, &[])
            }
            None => self.write(R::ArgumentInfo, &[name], &[], &[]),
        })
    }
}
