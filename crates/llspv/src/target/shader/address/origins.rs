//! Which objects a choice between pointers or handles may lead to, and at which offsets.
//!
//! Choices that feed one another form a class, found by union-find, and share the answer.

use llspv_ir::{
    Body, CastOp, EntityRef, EntitySet, Func, Inst, Module, Op, SecondaryMap, Type, UnionFind,
    Value, entity_impl,
};
use rustc_hash::FxHashMap;

use super::offset::gcd;
use super::place::{Object, Stepping, object_of_global, stepping};
use crate::source::hlsl::intrinsics::Intrinsics;
use crate::target::shader::lowering::Lowering;
use crate::target::shader::resources::{ResourceId, Resources};
use llspv_passes::opaque::is_pointer_or_handle;

#[derive(Clone, Default)]
pub(super) struct Class {
    pub objects: Vec<Object>,
    /// Every offset is this plus a multiple of `granule`, which may be 0.
    pub offset: i64,
    pub granule: u64,
}

/// A choice, or all the handles of one type that come out of memory or an aggregate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node(u32);
entity_impl!(Node);

#[derive(Default)]
pub(super) struct Origins {
    /// The node of each choice, and of each handle that comes out of memory or an aggregate.
    nodes: SecondaryMap<Inst, Option<Node>>,
    classes: UnionFind<Node, Class>,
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
    Node(Node),
}

impl Summary {
    fn of(base: Base) -> Self {
        Self { base, constant: 0, granule: 0 }
    }

    fn of_resource(id: ResourceId) -> Self {
        Self::of(Base::Object(Object::Resource(id)))
    }

    fn after(self, constant: i64, granule: u64) -> Self {
        Self {
            constant: self.constant.wrapping_add(constant),
            granule: gcd(self.granule, granule),
            ..self
        }
    }
}

/// Works out the summaries of a function, and what flows into each node.
struct Walk<'a> {
    module: &'a Module,
    intrinsics: &'a Intrinsics,
    resources: &'a Resources,
    func: Func,
    body: &'a Body,
    origins: Origins,
    summaries: SecondaryMap<Inst, Option<Summary>>,
    /// The node that all handles of a type share if they come out of memory or an aggregate.
    by_type: FxHashMap<Type, Node>,
    inputs: Vec<(Node, Summary)>,
}

impl Walk<'_> {
    fn summary(&self, value: Value) -> Option<Summary> {
        if let Some(inst) = value.inst() {
            return self.summaries[inst];
        }
        let (object, offset) =
            object_of_global(self.resources, self.module.constants.global(value)?);
        Some(Summary::of(Base::Object(object)).after(offset as i64, 0))
    }

    fn summarize(&mut self, inst: Inst) -> Option<Summary> {
        let (module, body) = (self.module, self.body);
        let node = match body[inst].op {
            Op::Alloca { .. } => return Some(Summary::of(Base::Object(Object::Local(inst)))),
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. }
            | Op::Freeze { value } => return self.summary(value),
            Op::Gep { source, base, indices, .. } => {
                let (constant, computed) = module.offset_terms(source, &body[indices]);
                let granule = computed.iter().fold(0, |all, term| gcd(all, term.1));
                return Some(self.summary(base)?.after(constant, granule));
            }
            Op::Call { .. } if let Some(&id) = self.resources.bound.get(&(self.func, inst)) => {
                return Some(Summary::of_resource(id));
            }
            Op::Call { callee, args, .. }
                if let Some(spv) = self.intrinsics.called(module, callee) =>
            {
                let (args, is_element) = (&body[args], spv.lowering() == Lowering::Element);
                let handle = self.summary(*args.first()?)?;
                return Some(match is_element.then(|| stepping(module, body, args)) {
                    Some(Stepping::Bytes) => handle.after(0, 1),
                    Some(Stepping::Field(offset)) => handle.after(offset as i64, 0),
                    _ => handle,
                });
            }
            Op::Phi { .. } | Op::Select { .. } => self.origins.add_node(),
            _ => self.node_of_type(body[inst].ty),
        };
        self.origins.nodes[inst] = Some(node);
        Some(Summary::of(Base::Node(node)))
    }

    fn node_of_type(&mut self, ty: Type) -> Node {
        *self.by_type.entry(ty).or_insert_with(|| {
            let (node, ids) = (self.origins.add_node(), self.resources.escaping.get(&ty));
            self.inputs
                .extend(ids.into_iter().flatten().map(|&id| (node, Summary::of_resource(id))));
            node
        })
    }

    /// Notes the operands of a comparison, or of a choice, which flow into its node.
    fn choose(&mut self, inst: Inst) {
        let (body, node) = (self.body, self.origins.nodes[inst]);
        match body[inst].op {
            Op::Compare { .. } => {}
            Op::Phi { .. } | Op::Select { .. } if node.is_some() => {}
            _ => return,
        }
        body.for_each_operand(inst, |operand| {
            let Some(input) = self.summary(operand) else { return };
            if let Some(chosen) = operand.inst() {
                self.origins.chosen.insert(chosen);
            }
            self.inputs.extend(node.map(|node| (node, input)));
        });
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
        let (origins, summaries, by_type, inputs) = Default::default();
        let mut walk =
            Walk { module, intrinsics, resources, func, body, origins, summaries, by_type, inputs };
        for (inst, data) in &body.insts {
            if is_pointer_or_handle(&module.types, data.ty) {
                walk.summaries[inst] = walk.summarize(inst);
            }
        }
        body.insts.keys().for_each(|inst| walk.choose(inst));
        walk.origins.solve(&walk.inputs);
        walk.origins
    }

    fn add_node(&mut self) -> Node {
        self.classes.add(Class::default())
    }

    fn solve(&mut self, inputs: &[(Node, Summary)]) {
        for &(node, input) in inputs {
            if let Base::Node(other) = input.base {
                let (node, other) = (self.classes.root(node), self.classes.root(other));
                self.classes.link(node.max(other), node.min(other));
            }
        }
        for node in self.nodes.values_mut().flatten() {
            *node = self.classes.root(*node);
        }
        for &(node, input) in inputs {
            let class = self.classes.value(node);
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
        for node in self.classes.keys() {
            let class = &mut self.classes[node];
            class.objects.sort_unstable();
            class.objects.dedup();
        }
    }

    /// The class of a choice, by its number.
    pub fn class_of(&self, inst: Inst) -> Option<usize> {
        self.nodes[inst].map(Node::index)
    }

    pub fn class(&self, number: usize) -> &Class {
        &self.classes[Node::new(number)]
    }

    pub fn is_chosen(&self, inst: Inst) -> bool {
        self.chosen.contains(inst)
    }
}
