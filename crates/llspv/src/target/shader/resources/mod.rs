//! What a shader binds: its descriptors, their bindings, and the members of its constant buffers.

mod constant_buffers;

use llspv_ir::{
    AddressSpace, Body, ConstantKind, Fault, Func, Global, Inst, Module, Op, Result, Site, Symbol,
    Type, TypeData, Value, print,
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

/// How many choices the search from a counter for its buffer looks through.
const COUNTER_STEPS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Number {
    Explicit(u32),
    /// The resource's place among those that leave the choice to the compiler.
    Implicit(u32),
}

/// One binding, as one type of handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Resource {
    pub handle: Type,
    pub set: u32,
    pub number: Number,
    /// 0 for an array of any length.
    pub count: u32,
    pub name: Symbol,
    is_counter: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Buffer { contents: Type, space: AddressSpace, is_writable: bool },
    Image(Image),
    Sampler,
}

impl Kind {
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

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ResourceId(pub u32);

#[derive(Default)]
pub(super) struct Resources {
    all: Vec<(Resource, Kind)>,
    ids: FxHashMap<Resource, ResourceId>,
    /// The resource that each call makes a handle of.
    pub bound: FxHashMap<(Func, Inst), ResourceId>,
    /// The buffer that each member of a constant buffer is in, and its offset there.
    pub members: FxHashMap<Global, (ResourceId, u64)>,
    /// The constant buffer whose handle each global holds.
    pub held: FxHashMap<Global, ResourceId>,
    /// For each type, the resources whose handles may pass through memory or an aggregate.
    pub escaping: FxHashMap<Type, Vec<ResourceId>>,
    /// Whether any index is said to differ between lanes. Then each that is computed may.
    pub has_non_uniform_index: bool,
}

impl Resources {
    pub fn of(
        module: &mut Module,
        intrinsics: &Intrinsics,
        functions: &[Func],
        buffers: &ConstantBuffers,
    ) -> Result<Self> {
        let (mut resources, mut held) = (Self::default(), FxHashMap::default());
        for &func in functions {
            let body = module.functions[func].body.take().expect("it is defined");
            let bound = resources.bind_all(module, intrinsics, func, &body);
            resources.follow_handles(module, intrinsics, (func, &body), |global, id| {
                buffers.is_handle(global) && *held.entry(global).or_insert(id) == id
            });
            module.functions[func].body = Some(body);
            bound?;
        }
        for (&member, (handle, offset)) in &buffers.members {
            resources.members.extend(held.get(handle).map(|&id| (member, (id, *offset))));
        }
        resources.held = held;
        for ids in resources.escaping.values_mut() {
            ids.sort_unstable();
            ids.dedup();
        }
        Ok(resources)
    }

    pub fn get(&self, id: ResourceId) -> (Resource, Kind) {
        self.all[id.0 as usize]
    }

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
                let place = |fault: Fault| fault.at(Site::Inst(func, body.origin(inst).inst()));
                let resource = self
                    .describe(module, (func, body), spv, data.ty, &body[args])
                    .map_err(place)?;
                let id = *self.ids.entry(resource).or_insert(ResourceId(self.all.len() as u32));
                if id.0 as usize == self.all.len() {
                    self.all.push((resource, Kind::of(module, data.ty).map_err(place)?));
                }
                self.bound.insert((func, inst), id);
            }
        }
        Ok(())
    }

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
            Spv::FromBinding => (constant(0)?, Number::Explicit(constant(1)?)),
            Spv::FromImplicitBinding => (constant(1)?, Number::Implicit(constant(0)?)),
            Spv::CounterFromBinding => (constant(2)?, Number::Explicit(constant(1)?)),
            _ => (constant(2)?, Number::Implicit(constant(1)?)),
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

    /// Notes the handles that anything but an intrinsic uses, unless `is_kept_in` claims their store.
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

    /// A resource that names no binding gets the lowest that is free in its set, in the order of
    /// the source. Every writable buffer has a counter, which takes one only if it is `used`.
    pub fn bindings(
        &self,
        used: impl Iterator<Item = ResourceId>,
    ) -> FxHashMap<(u32, Number), u32> {
        let others = self.all.iter().map(|entry| entry.0).filter(|it| !it.is_counter);
        let mut wanted: Vec<(u32, Number)> =
            used.map(|id| self.get(id).0).chain(others).map(|it| (it.set, it.number)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let mut bindings = FxHashMap::default();
        for of_set in wanted.chunk_by(|a, b| a.0 == b.0) {
            let is_free = |binding: &u32| {
                of_set.binary_search(&(of_set[0].0, Number::Explicit(*binding))).is_err()
            };
            let mut free = (0..).filter(is_free);
            bindings.extend(of_set.iter().map(|&key| match key.1 {
                Number::Explicit(binding) => (key, binding),
                Number::Implicit(_) => {
                    (key, free.next().expect("a set has room for more than a module"))
                }
            }));
        }
        bindings
    }
}

/// The C string that a global holds, if it is no longer than a name might be.
fn text_at(module: &Module, pointer: Value) -> Option<Vec<u8>> {
    const LONGEST: usize = 256;
    let initializer = module.globals[module.constants.global(pointer)?].initializer?;
    let ConstantKind::Aggregate(bytes) = &module.constants[initializer].kind else { return None };
    let bytes = bytes.iter().take(LONGEST).map_while(|&byte| module.constants.bits(byte));
    Some(bytes.map(|byte| byte as u8).take_while(|&byte| byte != 0).collect())
}
