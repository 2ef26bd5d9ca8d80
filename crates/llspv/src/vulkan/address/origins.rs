//! Which objects a choice between pointers or handles may lead to, and at which offsets.
//!
//! Choices that feed one another form a class, found by union-find, and share the answer.

use llspv_ir::{Body, CastOp, EntitySet, Func, Inst, Module, Op, SecondaryMap, Type, Value};
use rustc_hash::FxHashMap;

use super::offset::gcd;
use super::place::{Object, Stepping, object_of_global, stepping};
use crate::vulkan::intrinsics::{Intrinsics, Lowering};
use crate::vulkan::opaque::is_handle;
use crate::vulkan::resources::Resources;

#[derive(Clone, Default)]
pub(super) struct Class {
    pub objects: Vec<Object>,
    /// Every offset is this plus a multiple of `granule`, which may be 0.
    pub offset: i64,
    pub granule: u64,
}

#[derive(Default)]
pub(super) struct Origins {
    /// The node of each choice, and of each handle that comes out of memory or an aggregate.
    nodes: SecondaryMap<Inst, Option<u32>>,
    parents: Vec<u32>,
    classes: Vec<Class>,
    /// The pointers that are chosen between or compared.
    chosen: EntitySet<Inst>,
}

/// Where a pointer or a handle comes from.
#[derive(Clone, Copy)]
struct Summary {
    base: Base,
    constant: i64,
    granule: u64,
}

#[derive(Clone, Copy)]
enum Base {
    Object(Object),
    Node(u32),
}

impl Summary {
    fn of(base: Base) -> Self {
        Self { base, constant: 0, granule: 0 }
    }

    fn after(self, constant: i64, granule: u64) -> Self {
        Self {
            constant: self.constant.wrapping_add(constant),
            granule: gcd(self.granule, granule),
            ..self
        }
    }
}

impl Origins {
    pub fn of(
        module: &Module,
        intrinsics: &Intrinsics,
        resources: &Resources,
        func: Func,
        body: &Body,
    ) -> Self {
        let (mut origins, types) = (Self::default(), &module.types);
        let mut summaries = SecondaryMap::<Inst, Option<Summary>>::new();
        let mut by_type = FxHashMap::<Type, u32>::default();
        let mut inputs = Vec::<(u32, Summary)>::new();
        let summary = |summaries: &SecondaryMap<Inst, Option<Summary>>, value: Value| match value
            .inst()
        {
            Some(inst) => summaries[inst],
            None => {
                let (object, offset) = object_of_global(resources, module.constants.global(value)?);
                Some(Summary::of(Base::Object(object)).after(offset as i64, 0))
            }
        };
        for (inst, data) in &body.insts {
            if types.address_space(data.ty).is_none() && !is_handle(types, data.ty) {
                continue;
            }
            let of = |value| summary(&summaries, value);
            summaries[inst] = match data.op {
                Op::Alloca { .. } => Some(Summary::of(Base::Object(Object::Local(inst)))),
                Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. }
                | Op::Freeze { value } => of(value),
                Op::Gep { source, base, indices, .. } => {
                    let (constant, computed) = module.offset_terms(source, &body[indices]);
                    of(base).map(|it| {
                        it.after(constant, computed.iter().fold(0, |all, term| gcd(all, term.1)))
                    })
                }
                Op::Call { .. } if let Some(&id) = resources.bound.get(&(func, inst)) => {
                    Some(Summary::of(Base::Object(Object::Resource(id))))
                }
                Op::Call { callee, args, .. }
                    if let Some(spv) = intrinsics.called(module, callee) =>
                {
                    let args = &body[args];
                    let handle = args.first().and_then(|&handle| of(handle));
                    let steps =
                        (spv.lowering() == Lowering::Element).then(|| stepping(module, body, args));
                    handle.map(|handle| match steps {
                        Some(Stepping::Bytes) => handle.after(0, 1),
                        Some(Stepping::Field(offset)) => handle.after(offset as i64, 0),
                        _ => handle,
                    })
                }
                Op::Phi { .. } | Op::Select { .. } => Some(origins.start(inst, None)),
                _ => {
                    let is_first = !by_type.contains_key(&data.ty);
                    let node = *by_type.entry(data.ty).or_insert(origins.parents.len() as u32);
                    let ids =
                        resources.escaping.get(&data.ty).filter(|_| is_first).into_iter().flatten();
                    inputs.extend(
                        ids.map(|&id| (node, Summary::of(Base::Object(Object::Resource(id))))),
                    );
                    Some(origins.start(inst, Some(node).filter(|_| !is_first)))
                }
            };
        }
        for (inst, data) in &body.insts {
            let node = origins.nodes[inst]
                .filter(|_| matches!(data.op, Op::Phi { .. } | Op::Select { .. }));
            if node.is_some() || matches!(data.op, Op::Compare { .. }) {
                body.for_each_operand(inst, |operand| {
                    if let Some(input) = summary(&summaries, operand) {
                        operand.inst().map(|chosen| origins.chosen.insert(chosen));
                        inputs.extend(node.map(|node| (node, input)));
                    }
                });
            }
        }
        origins.solve(&inputs);
        origins
    }

    fn start(&mut self, inst: Inst, shared: Option<u32>) -> Summary {
        let node = shared.unwrap_or_else(|| {
            self.parents.push(self.parents.len() as u32);
            self.parents.len() as u32 - 1
        });
        self.nodes[inst] = Some(node);
        Summary::of(Base::Node(node))
    }

    fn root(&mut self, mut node: u32) -> u32 {
        while self.parents[node as usize] != node {
            let above = self.parents[self.parents[node as usize] as usize];
            (self.parents[node as usize], node) = (above, above);
        }
        node
    }

    fn solve(&mut self, inputs: &[(u32, Summary)]) {
        for &(node, input) in inputs {
            if let Base::Node(other) = input.base {
                let (node, other) = (self.root(node), self.root(other));
                self.parents[node.max(other) as usize] = node.min(other);
            }
        }
        for node in 0..self.parents.len() {
            self.parents[node] = self.root(node as u32);
        }
        self.classes.resize(self.parents.len(), Class::default());
        for &(node, input) in inputs {
            let class = &mut self.classes[self.parents[node as usize] as usize];
            let mut distance = input.constant;
            if let Base::Object(object) = input.base {
                if class.objects.is_empty() {
                    class.offset = input.constant;
                }
                class.objects.push(object);
                distance = distance.wrapping_sub(class.offset);
            }
            class.granule = gcd(gcd(class.granule, input.granule), distance.unsigned_abs());
        }
        for class in &mut self.classes {
            class.objects.sort_unstable();
            class.objects.dedup();
        }
    }

    /// The class of a choice, by its number.
    pub fn class_of(&self, inst: Inst) -> Option<usize> {
        Some(self.parents[self.nodes[inst]? as usize] as usize)
    }

    pub fn class(&self, number: usize) -> &Class {
        &self.classes[number]
    }

    pub fn is_chosen(&self, inst: Inst) -> bool {
        self.chosen.contains(inst)
    }
}
