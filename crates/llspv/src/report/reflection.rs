//! Reads the instructions of `NonSemantic.ClspvReflection`, which describe kernels for Vulkan.
//!
//! Their operands are all ids, of strings or of constants. An instruction whose operands are not what
//! the instruction set says is passed over, since the module may be an invalid input.

use llspv_ir::Result;
use llspv_spirv::ClspvReflection as R;
use rustc_hash::FxHashMap;

use super::kernels::Budget;
use super::listing::Listing;
use super::{Argument, HostValue, Kernel, Place, PrintfFormat, Report, Supplied};

/// The kinds of argument that are bound as descriptors of their own, each with its type of descriptor,
/// and its type in the source if the module does not name that.
const DESCRIPTORS: [(R, &str, &str); 7] = [
    (R::ArgumentStorageBuffer, "storage buffer", "void*"),
    (R::ArgumentUniform, "uniform buffer", "void*"),
    (R::ArgumentSampledImage, "sampled image", "image"),
    (R::ArgumentStorageImage, "storage image", "image"),
    (R::ArgumentUniformTexelBuffer, "uniform texel buffer", "image1d_buffer_t"),
    (R::ArgumentStorageTexelBuffer, "storage texel buffer", "image1d_buffer_t"),
    (R::ArgumentSampler, "sampler", "sampler_t"),
];

/// `CL_KERNEL_ARG_ADDRESS_GLOBAL` and `CL_KERNEL_ARG_ACCESS_READ_ONLY`, with the names from each on.
const SPACES: (u32, [&str; 3]) = (0x119B, ["global", "local", "constant"]);
const ACCESSES: (u32, [&str; 3]) = (0x11A0, ["read_only", "write_only", "read_write"]);

/// One instruction.
#[derive(Clone, Copy)]
pub(super) struct Reflected<'a> {
    pub id: u32,
    pub what: R,
    pub operands: &'a [u32],
}

impl Listing<'_> {
    /// Adds what the reflection says to a report that lists the entry points, in their order.
    pub(super) fn reflect(&self, report: &mut Report, budget: &mut Budget) -> Result<()> {
        let functions = FxHashMap::from_iter(self.entry_points.iter().map(|it| it.0).zip(0..));
        let (mut kernels, mut infos) = (FxHashMap::default(), FxHashMap::default());
        let mut arguments = Vec::new();
        for &Reflected { id, what, operands } in &self.reflection {
            let Some((first, rest)) = operands.split_first() else { continue };
            let texts = operands.iter().filter_map(|it| self.strings.get(it));
            budget.spend(texts.map(String::len).sum())?;
            match (what, kernels.get(first).copied()) {
                (R::Kernel, _) => {
                    let Some(&position) = functions.get(first) else { continue };
                    kernels.insert(id, position);
                    let kernel: &mut Kernel = &mut report.kernels[position];
                    kernel.sub_group_size = self.sub_group_size(rest).or(kernel.sub_group_size);
                }
                (R::ArgumentInfo, _) => _ = infos.insert(id, operands),
                (R::PrintfInfo, _) => report.printf_formats.extend(self.format(operands)),
                (R::PropertyRequiredWorkgroupSize, Some(kernel)) => {
                    report.kernels[kernel].work_group_size = self.words(rest);
                }
                (_, Some(kernel)) => {
                    report.kernels[kernel].host_values.extend(self.fact(what, rest));
                    let info = rest.last().and_then(|it| infos.get(it).copied());
                    if let Some((position, argument)) = self.reflected_argument(what, rest, info) {
                        arguments.push((kernel, position, budget.charge(argument)?));
                    }
                }
                _ => report.host_values.extend(self.shared_value(what, operands)),
            }
        }
        arguments.sort_by_key(|it| (it.0, it.1));
        arguments.into_iter().for_each(|it| report.kernels[it.0].arguments.push(it.2));
        Ok(())
    }

    /// Returns the values of the first `N` operands.
    fn words<const N: usize>(&self, operands: &[u32]) -> Option<[u32; N]> {
        let values = operands.first_chunk::<N>()?.map(|id| self.integer(id));
        values.iter().all(Option::is_some).then(|| values.map(|it| it.unwrap_or(0) as u32))
    }

    fn text(&self, operands: &[u32], index: usize) -> Option<&String> {
        self.strings.get(operands.get(index)?)
    }

    /// Finds the size in a kernel's attributes. The operands start with its name.
    fn sub_group_size(&self, operands: &[u32]) -> Option<u32> {
        let (_, rest) = self.text(operands, 3)?.split_once("intel_reqd_sub_group_size(")?;
        rest.split_once(')')?.0.parse().ok()
    }

    fn format(&self, operands: &[u32]) -> Option<PrintfFormat> {
        let ([id], text) = (self.words(operands)?, self.text(operands, 1)?.clone());
        let sizes = operands[2..].iter().map(|&it| self.integer(it).map(|size| size as u32));
        Some(PrintfFormat { id, text, sizes: sizes.collect::<Option<_>>()? })
    }

    fn pushed(&self, operands: &[u32]) -> Option<Place> {
        self.words(operands).map(|[offset, size]| Place::PushConstants { offset, size })
    }

    fn block(&self, kind: &'static str, operands: &[u32]) -> Option<Place> {
        let [set, binding, offset, size] = self.words(operands)?;
        Some(Place::Block { kind, set, binding, offset, size })
    }

    fn descriptor(&self, kind: &'static str, operands: &[u32]) -> Option<Place> {
        self.words(operands).map(|[set, binding]| Place::Descriptor { kind, set, binding })
    }

    /// Reads an instruction about one argument. The operands start with its position.
    fn reflected_argument(
        &self,
        what: R,
        operands: &[u32],
        info: Option<&[u32]>,
    ) -> Option<(u32, Argument)> {
        let ([position], rest) = (self.words(operands)?, &operands[1..]);
        let (place, ty, space) = match what {
            R::ArgumentPodPushConstant => (self.pushed(rest), "value", None),
            R::ArgumentPodUniform => (self.block("uniform buffer", rest), "value", None),
            R::ArgumentPodStorageBuffer => (self.block("storage buffer", rest), "value", None),
            R::ArgumentPointerPushConstant => (self.pushed(rest), "void*", Some("global")),
            R::ArgumentPointerUniform => {
                (self.block("uniform buffer", rest), "void*", Some("global"))
            }
            R::ArgumentWorkgroup => {
                let [id, element_size] = self.words(rest)?;
                (Some(Place::LocalMemory { id, element_size }), "void*", Some("local"))
            }
            _ => {
                let &(_, kind, ty) = DESCRIPTORS.iter().find(|row| row.0 == what)?;
                (self.descriptor(kind, rest), ty, (ty == "void*").then_some("global"))
            }
        };
        let info = info.unwrap_or_default();
        let qualifier = |index, (first, names): (u32, [&'static str; 3])| {
            let [number] = self.words(info.get(index..)?)?;
            names.get(number.checked_sub(first)? as usize).copied()
        };
        let argument = Argument {
            name: self.text(info, 0).filter(|name| !name.is_empty()).cloned(),
            ty: self.text(info, 1).map_or(ty, String::as_str).into(),
            address_space: space.map(|space| qualifier(2, SPACES).unwrap_or(space)),
            access: qualifier(3, ACCESSES),
            place: Some(place?),
            ..Argument::default()
        };
        Some((position, argument))
    }

    /// Reads an instruction that asks for a fact about an image or a sampler.
    fn fact(&self, what: R, operands: &[u32]) -> Option<HostValue> {
        let ([argument], rest) = (self.words(operands)?, &operands[1..]);
        let (order, ty) =
            (Supplied::ChannelOrder { argument }, Supplied::ChannelDataType { argument });
        let (what, place) = match what {
            R::ImageArgumentInfoChannelOrderPushConstant => (order, self.pushed(rest)),
            R::ImageArgumentInfoChannelOrderUniform => (order, self.block("uniform buffer", rest)),
            R::ImageArgumentInfoChannelDataTypePushConstant => (ty, self.pushed(rest)),
            R::ImageArgumentInfoChannelDataTypeUniform => (ty, self.block("uniform buffer", rest)),
            R::NormalizedSamplerMaskPushConstant => {
                (Supplied::SamplerBits { argument }, self.pushed(rest))
            }
            _ => return None,
        };
        Some(HostValue { what, place: place? })
    }

    /// Reads an instruction about something that all the kernels share.
    fn shared_value(&self, what: R, operands: &[u32]) -> Option<HostValue> {
        let constants = |ids: &[u32]| Some(Place::SpecializationConstants { ids: ids.into() });
        let (third, pushed) = (|| Some(self.words::<3>(operands)?[2]), self.pushed(operands));
        let data = || Some(Supplied::Data { bytes: hex::decode(self.text(operands, 2)?).ok()? });
        let (what, place) = match what {
            R::SpecConstantWorkgroupSize => {
                (Supplied::WorkGroupSize, constants(&self.words::<3>(operands)?))
            }
            R::SpecConstantGlobalOffset => {
                (Supplied::GlobalOffset, constants(&self.words::<3>(operands)?))
            }
            R::SpecConstantWorkDim => (Supplied::WorkDim, constants(&self.words::<1>(operands)?)),
            R::PushConstantGlobalOffset => (Supplied::GlobalOffset, pushed),
            R::PushConstantGlobalSize => (Supplied::GlobalSize, pushed),
            R::PushConstantNumWorkgroups => (Supplied::NumGroups, pushed),
            R::PushConstantEnqueuedLocalSize => (Supplied::EnqueuedLocalSize, pushed),
            R::PushConstantRegionOffset => (Supplied::RegionOffset, pushed),
            R::PushConstantRegionGroupOffset => (Supplied::RegionGroupOffset, pushed),
            R::ConstantDataPointerPushConstant | R::ProgramScopeVariablePointerPushConstant => {
                (data()?, pushed)
            }
            R::ConstantDataStorageBuffer | R::ProgramScopeVariablesStorageBuffer => {
                (data()?, self.descriptor("storage buffer", operands))
            }
            R::ConstantDataUniform => (data()?, self.descriptor("uniform buffer", operands)),
            R::PrintfBufferPointerPushConstant => {
                (Supplied::PrintfBuffer { size: third()? }, pushed)
            }
            R::PrintfBufferStorageBuffer => (
                Supplied::PrintfBuffer { size: third()? },
                self.descriptor("storage buffer", operands),
            ),
            R::LiteralSampler => {
                (Supplied::Sampler { bits: third()? }, self.descriptor("sampler", operands))
            }
            _ => return None,
        };
        Some(HostValue { what, place: place? })
    }
}
