//! Gives a place to each thing that the host supplies and that the finished code uses.
//!
//! The push constants start with the values that are the same for all kernels. Each kernel's own follow: the
//! facts about its images and samplers, and then its arguments, unless those go in uniform buffers.
//! Descriptor set 0 has the constant samplers if there are any, and the next set has a kernel's parameters.
//! That is the order in which clvk makes its layouts.

use std::collections::{BTreeMap, BTreeSet};

use llspv_ir::{Fault, Module, Op, Result, Site};
use llspv_passes::Context;

use super::Kernels;
use super::instructions::{ImageInstruction, Instruction};
use super::interface::{Argument, Kernel, Launch, Sampler, Specialized, Written};
use crate::options::{ArgumentBlock, RangeOffset};
use crate::target::shader::Shader;

#[derive(Default)]
pub(crate) struct Layout {
    /// The offset of each push constant that all kernels share.
    pub launch: BTreeMap<Launch, u32>,
    /// The `CLK_…` bits of the constant sampler at each binding.
    pub samplers: Vec<u32>,
    /// The `SpecId` from which [`Specialized::position`] counts.
    pub first_spec_id: u32,
    /// Whether the size of a work-group is a specialization constant, as it then is for all kernels.
    pub specializes_size: bool,
    pub has_specialized_offset: bool,
    pub has_work_dim: bool,
    /// The layout of each kernel, in the order of [`Kernels::list`].
    pub kernels: Vec<KernelLayout>,
}

#[derive(Default)]
pub(crate) struct KernelLayout {
    pub places: BTreeMap<Written, Place>,
    /// The binding of the image or the sampler at each position.
    pub bindings: BTreeMap<u32, u32>,
    /// The words that the code reads.
    pub words: BTreeSet<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// The binding of a uniform buffer, or `None` for the push constants.
    pub binding: Option<u32>,
    pub offset: u32,
}

impl Layout {
    /// Returns the descriptor set of the kernels' parameters.
    pub fn set(&self) -> u32 {
        u32::from(!self.samplers.is_empty())
    }

    pub fn spec_id(&self, constant: Specialized) -> u32 {
        self.first_spec_id + constant.position()
    }
}

impl KernelLayout {
    /// Returns the place of one word of something.
    pub fn word(&self, written: Written, position: u32) -> Place {
        let start = self.places[&written];
        Place { offset: start.offset + 4 * position, ..start }
    }
}

impl Kernels {
    /// Whether the code of each kernel can take the size of its work-groups for a constant.
    pub(super) fn has_fixed_sizes(&self) -> bool {
        self.host.range != RangeOffset::Regions
            && self.list.iter().all(|it| it.work_group_size.is_some())
    }
}

pub(super) fn lay_out(module: &mut Module, _: &mut Context, shader: &mut Shader) -> Result<()> {
    let (functions, kernels) =
        (&shader.functions, shader.kernels.as_mut().expect("it has kernels"));
    let mut layout = Layout { specializes_size: !kernels.has_fixed_sizes(), ..Layout::default() };
    let (mut words, mut samplers) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for &func in functions {
        let body = module.functions[func].body.as_ref().expect("it is defined");
        for op in body.insts.values().map(|data| data.op) {
            match (kernels.instructions.called(module, op), op) {
                (Some(Instruction::Word(written)), Op::Call { args, .. }) => {
                    let position = module.constants.bits(body[args][0]).unwrap_or(0);
                    words.entry(func).or_default().push((written, position as u32));
                }
                (
                    Some(Instruction::Image(ImageInstruction {
                        sampler: Some(Sampler::Literal(bits)),
                        ..
                    })),
                    _,
                ) => {
                    samplers.insert(bits);
                }
                (Some(Instruction::Specialized(constant)), _) => {
                    layout.has_specialized_offset |=
                        matches!(constant, Specialized::GlobalOffset(_));
                    layout.has_work_dim |= constant == Specialized::WorkDim;
                }
                (Some(Instruction::SpecConstant(id, _)), _) => {
                    let next = id.checked_add(1).filter(|&next| next <= u32::MAX / 2);
                    let next = next.ok_or_else(|| {
                        Fault::limit("a specialization constant's id is too large")
                    })?;
                    layout.first_spec_id = layout.first_spec_id.max(next);
                }
                _ => {}
            }
        }
    }
    // If the reflection names no ids for the work-group's size, a host writes it to the ids 0 to 2 anyway. Those
    // may be the input's own, so the size then needs others.
    layout.specializes_size |= layout.first_spec_id != 0;
    layout.samplers = samplers.into_iter().collect();
    let shared = words.values().flatten().filter_map(|word| match word.0 {
        Written::Launch(launch) => Some(launch),
        _ => None,
    });
    let mut end = 0;
    for launch in BTreeSet::from_iter(shared) {
        layout.launch.insert(launch, end);
        end += launch.size();
    }
    for kernel in &kernels.list {
        let words = words.remove(&kernel.func).unwrap_or_default();
        let own = lay_out_kernel(kernels, kernel, &layout.launch, &words);
        layout.kernels.push(own.map_err(|fault| fault.at(Site::Function(kernel.func)))?);
    }
    kernels.layout = layout;
    Ok(())
}

fn lay_out_kernel(
    kernels: &Kernels,
    kernel: &Kernel,
    launch: &BTreeMap<Launch, u32>,
    words: &[(Written, u32)],
) -> Result<KernelLayout> {
    let (host, mut layout) = (kernels.host, KernelLayout::default());
    let pushed = |offset| Place { binding: None, offset };
    layout.places.extend(launch.iter().map(|(&it, &offset)| (Written::Launch(it), pushed(offset))));
    let shared: u32 = launch.keys().map(|it| it.size()).sum();
    let is_fact = |it: &Written| !matches!(it, Written::Launch(_) | Written::Argument(_));
    let facts = BTreeSet::from_iter(words.iter().map(|word| word.0).filter(is_fact));
    layout.places.extend(facts.iter().copied().zip((shared..).step_by(4).map(pushed)));
    let start = shared + 4 * facts.len() as u32;

    let mut values = Vec::new();
    for (position, argument) in (0..).zip(&kernel.arguments) {
        match *argument {
            Argument::Value { size, align } => {
                values.push((position, size, align.bytes().clamp(4, 16)))
            }
            Argument::Address => values.push((position, 8, 8)),
            Argument::Local(_) => {}
            _ => _ = layout.bindings.insert(position, layout.bindings.len() as u32),
        }
    }
    let end_from = |start: u32| {
        values
            .iter()
            .fold(u64::from(start), |end, value| end.next_multiple_of(value.2) + u64::from(value.1))
    };
    let is_pushed = match host.arguments {
        ArgumentBlock::Automatic => end_from(start) <= host.push_constant_bytes.into(),
        block => block == ArgumentBlock::PushConstants,
    };
    let needed = if is_pushed { end_from(start) } else { start.into() };
    if needed > host.push_constant_bytes.into() {
        return Err(Fault::limit(format!("the kernel needs {needed} bytes of push constants"))
            .note(format!(
                "the device is taken to have {}: see `-max-pushconstant-size`",
                host.push_constant_bytes
            )));
    }
    // clvk keeps the facts and the contents of the uniform buffer in one array, so their offsets must differ.
    let first = if is_pushed || !facts.is_empty() { start } else { 0 };
    let (mut binding, mut end) = (layout.bindings.len() as u32, u64::from(first));
    for (position, size, align) in values {
        let offset = end.next_multiple_of(align);
        end = offset + u64::from(size);
        if !is_pushed && end > host.uniform_bytes.into() {
            return Err(Fault::limit("the kernel's arguments do not fit in a uniform buffer")
                .note(format!(
                    "one is taken to have {} bytes: see `-max-ubo-size`",
                    host.uniform_bytes
                )));
        }
        let place = Place { binding: (!is_pushed).then_some(binding), offset: offset as u32 };
        layout.places.insert(Written::Argument(position), place);
        if host.arguments == ArgumentBlock::UniformEach {
            (binding, end) = (binding + 1, first.into());
        }
    }
    layout.words =
        words.iter().map(|&(written, position)| layout.word(written, position)).collect();
    Ok(layout)
}
