//! Finds the resources that a shader binds, and chooses the bindings that the source leaves open.
//!
//! A resource is a buffer, an image or a sampler, or an array of them. The IR does not declare it.
//! It only has calls that make a handle from a binding:
//!
//! ```text
//! %h = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding(
//!     i32 SET, i32 BINDING, i32 ARRAY_LENGTH, i32 %index, ptr @name)
//! ```
//!
//! This analysis collects those calls, and notes which handles are stored, so that logical
//! addressing can make variables for the resources and tell which of them a handle may stand for.

mod constant_buffers;

use llspv_ir::{
    AddressSpace, Body, Fault, Func, Global, Inst, Module, Op, Result, Site, Symbol, Type,
    TypeData, Value, print,
};
use llspv_spirv::StorageClass;
use rustc_hash::FxHashMap;

pub(super) use self::constant_buffers::ConstantBuffers;
use super::layout;
use crate::source::hlsl::intrinsics::{Intrinsics, Spv};
use crate::space;
use crate::target::shader::lowering::Lowering;
use crate::target::spirv::writer::Image;
use llspv_passes::opaque::is_handle;

/// The most instructions that are followed, through phis and `select`s, from a counter to its
/// buffer.
const COUNTER_STEPS: usize = 64;

/// The number of a binding within its set, as the source gives it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum BindingNumber {
    Explicit(u32),
    /// The source leaves the number to the compiler. This is the resource's position among those
    /// that do so.
    Implicit(u32),
}

/// One binding, used as one type of handle. Calls that agree in all these fields bind the same
/// resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Resource {
    pub handle: Type,
    pub set: u32,
    pub number: BindingNumber,
    /// The number of descriptors: 1 for a single one, and 0 for an array of any length.
    pub count: u32,
    pub name: Symbol,
    /// Whether this is the hidden counter of a buffer.
    is_counter: bool,
}

/// What a type of handle stands for.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Buffer { contents: Type, space: AddressSpace, is_writable: bool },
    Image(Image),
    Sampler,
}

impl Kind {
    /// Decodes a type of handle, or fails if Vulkan has no such resource or llspv does not support
    /// it.
    pub fn of(module: &mut Module, handle: Type) -> Result<Self> {
        let kind = match &module.types[handle] {
            TypeData::Target(target) => {
                match (&module.symbols[target.name], &*target.types, &*target.numbers) {
                    (b"spirv.VulkanBuffer", &[contents], &[class, writable]) => {
                        let space = match StorageClass(class) {
                            StorageClass::StorageBuffer => Some(space::STORAGE_BUFFER),
                            StorageClass::Uniform => Some(space::UNIFORM),
                            _ => None,
                        };
                        let is_writable = writable != 0 && space == Some(space::STORAGE_BUFFER);
                        let contents = layout::without_layout_type(module, contents);
                        contents.zip(space).map(|(contents, space)| Self::Buffer {
                            contents,
                            space,
                            is_writable,
                        })
                    }
                    (b"spirv.Sampler", [], []) => Some(Self::Sampler),
                    _ => Image::of(module, handle).map(Self::Image),
                }
            }
            _ => None,
        };
        let refusal =
            || format!("the resource type `{}` is not supported", print::ty(module, handle));
        kind.ok_or_else(|| Fault::unsupported(refusal()))
    }

    pub fn is_writable(self) -> bool {
        match self {
            Self::Buffer { is_writable, .. } => is_writable,
            Self::Image(image) => image.is_storage(),
            Self::Sampler => false,
        }
    }
}

/// An entity reference to a resource of [`Resources`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ResourceId(pub u32);

/// All the resources of a module, and what is known of their handles.
#[derive(Default)]
pub(super) struct Resources {
    all: Vec<(Resource, Kind)>,
    ids: FxHashMap<Resource, ResourceId>,
    /// The resource that each call makes a handle of.
    pub bound: FxHashMap<(Func, Inst), ResourceId>,
    /// The buffer that each member of a constant buffer is in, and its offset there.
    pub members: FxHashMap<Global, (ResourceId, u64)>,
    /// For each global that holds the handle of a constant buffer, that buffer.
    pub by_global: FxHashMap<Global, ResourceId>,
    /// For each type of handle, the resources whose handles are used by anything but an intrinsic,
    /// and so may pass through memory or an aggregate.
    pub escaping: FxHashMap<Type, Vec<ResourceId>>,
    /// Whether the source marks any index with `NonUniformResourceIndex`. If so, every computed
    /// index into an array of descriptors is assumed to differ between lanes.
    pub has_non_uniform_index: bool,
}

impl Resources {
    pub fn of(
        module: &mut Module,
        intrinsics: &Intrinsics,
        functions: &[Func],
        buffers: &ConstantBuffers,
    ) -> Result<Self> {
        let (mut resources, mut by_global) = (Self::default(), FxHashMap::default());
        for &func in functions {
            let body = module.functions[func].body.take().expect("it is defined");
            let bound = resources.bind_all(module, intrinsics, func, &body);
            resources.follow_handles(module, intrinsics, (func, &body), |global, id| {
                buffers.is_handle(global) && *by_global.entry(global).or_insert(id) == id
            });
            module.functions[func].body = Some(body);
            bound?;
        }
        for (&member, (handle, offset)) in &buffers.members {
            resources.members.extend(by_global.get(handle).map(|&id| (member, (id, *offset))));
        }
        resources.by_global = by_global;
        for ids in resources.escaping.values_mut() {
            ids.sort_unstable();
            ids.dedup();
        }
        Ok(resources)
    }

    pub fn get(&self, id: ResourceId) -> (Resource, Kind) {
        self.all[id.0 as usize]
    }

    /// Records the resource of each call in a body that makes a handle from a binding.
    fn bind_all(
        &mut self,
        module: &mut Module,
        intrinsics: &Intrinsics,
        func: Func,
        body: &Body,
    ) -> Result<()> {
        for (inst, data) in &body.insts {
            let Op::Call { callee, args, .. } = data.op else { continue };
            let Some(spv) = intrinsics.called(module, callee) else { continue };
            self.has_non_uniform_index |= spv == Spv::NonUniformIndex;
            if matches!(spv.lowering(), Lowering::Bind | Lowering::BindCounter) {
                let at_call = |fault: Fault| fault.at(Site::Inst(func, body.origin(inst).inst()));
                let resource = self
                    .describe(module, (func, body), spv, data.ty, &body[args])
                    .map_err(at_call)?;
                let id = *self.ids.entry(resource).or_insert(ResourceId(self.all.len() as u32));
                if id.0 as usize == self.all.len() {
                    self.all.push((resource, Kind::of(module, data.ty).map_err(at_call)?));
                }
                self.bound.insert((func, inst), id);
            }
        }
        Ok(())
    }

    /// Reads a resource from the arguments of such a call. A counter takes its name and its number
    /// of descriptors from its buffer.
    fn describe(
        &self,
        module: &mut Module,
        (func, body): (Func, &Body),
        spv: Spv,
        handle: Type,
        args: &[Value],
    ) -> Result<Resource> {
        let computed = || {
            Fault::unsupported(
                "the set, the binding and the length of a resource must be constants",
            )
        };
        let constant = |index: usize| {
            module.constants.bits(args[index]).map(|bits| bits as u32).ok_or_else(computed)
        };
        let (set, number) = match spv {
            Spv::FromBinding => (constant(0)?, BindingNumber::Explicit(constant(1)?)),
            Spv::FromImplicitBinding => (constant(1)?, BindingNumber::Implicit(constant(0)?)),
            Spv::CounterFromBinding => (constant(2)?, BindingNumber::Explicit(constant(1)?)),
            _ => (constant(2)?, BindingNumber::Implicit(constant(1)?)),
        };
        if spv.lowering() == Lowering::Bind {
            // Some releases say -1 for an array of any length.
            let count = Some(constant(2)?).filter(|&count| count != u32::MAX).unwrap_or(0);
            let name = args.last().and_then(|&name| text_at(module, name)).unwrap_or_default();
            let name = module.symbols.intern(&name);
            return Ok(Resource { handle, set, number, count, name, is_counter: false });
        }
        let first_choice = |&inst: &Inst| match body[inst].op {
            Op::Phi { incoming, .. } => {
                body[incoming].iter().filter_map(|edge| edge.value.inst()).min()
            }
            Op::Select { if_true, .. } => if_true.inst(),
            _ => None,
        };
        let mut choices = std::iter::successors(args[0].inst(), first_choice).take(COUNTER_STEPS);
        let unknown = || Fault::unsupported("the buffer that this counter belongs to is not known");
        let (buffer, _) =
            self.get(*choices.find_map(|inst| self.bound.get(&(func, inst))).ok_or_else(unknown)?);
        let name = module.symbols.intern(&[&module.symbols[buffer.name], b".counter"].concat());
        Ok(Resource { handle, set, number, count: buffer.count, name, is_counter: true })
    }

    /// Adds to `escaping` the handles that anything but an intrinsic uses. A store to a global does
    /// not count if `is_kept_in` says that the global stands for that resource.
    fn follow_handles(
        &mut self,
        module: &Module,
        intrinsics: &Intrinsics,
        (func, body): (Func, &Body),
        mut is_kept_in: impl FnMut(Global, ResourceId) -> bool,
    ) {
        let resource = |value: Value| {
            let inst = value.inst().filter(|&inst| is_handle(&module.types, body[inst].ty))?;
            Some((body[inst].ty, *self.bound.get(&(func, inst))?))
        };
        for (inst, data) in &body.insts {
            match data.op {
                Op::Call { callee, .. } if intrinsics.called(module, callee).is_some() => {}
                Op::Store { value, pointer, .. }
                    if let Some(global) = module.constants.global(pointer)
                        && resource(value).is_some_and(|(_, id)| is_kept_in(global, id)) => {}
                _ => body.for_each_operand(inst, |operand| {
                    if let Some((ty, id)) = resource(operand) {
                        self.escaping.entry(ty).or_default().push(id);
                    }
                }),
            }
        }
    }

    /// Returns the final number of each binding, by its set and its number in the source.
    ///
    /// A resource that names no binding gets the lowest that is free in its set, in the order of
    /// the source. Every writable buffer has a counter, which takes a binding only if it is among
    /// `used`.
    pub fn bindings(
        &self,
        used: impl Iterator<Item = ResourceId>,
    ) -> FxHashMap<(u32, BindingNumber), u32> {
        let others = self.all.iter().map(|entry| entry.0).filter(|it| !it.is_counter);
        let mut wanted: Vec<(u32, BindingNumber)> =
            used.map(|id| self.get(id).0).chain(others).map(|it| (it.set, it.number)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let mut bindings = FxHashMap::default();
        for of_set in wanted.chunk_by(|a, b| a.0 == b.0) {
            let is_free = |binding: &u32| {
                of_set.binary_search(&(of_set[0].0, BindingNumber::Explicit(*binding))).is_err()
            };
            let mut free = (0..).filter(is_free);
            bindings.extend(of_set.iter().map(|&key| match key.1 {
                BindingNumber::Explicit(binding) => (key, binding),
                BindingNumber::Implicit(_) => {
                    (key, free.next().expect("a set has room for more than a module"))
                }
            }));
        }
        bindings
    }
}

/// Returns the C string that a global holds, cut to a length that is enough for a name.
fn text_at(module: &Module, pointer: Value) -> Option<Vec<u8>> {
    const LONGEST: usize = 256;
    let initializer = module.globals[module.constants.global(pointer)?].initializer?;
    let bytes = module.constants.leading_numbers(initializer)?.take(LONGEST);
    Some(bytes.map(|byte| byte as u8).take_while(|&byte| byte != 0).collect())
}
