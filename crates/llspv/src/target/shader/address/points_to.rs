//! Finds which objects a choice between pointers or handles may lead to, and at which offsets.
//!
//! This is a points-to analysis by unification, in the manner of Steensgaard (1996). Choices (phis
//! and `select`s) that feed one another are merged into a [`Class`] by union-find, and share one
//! answer:
//!
//! ```text
//! %first = select i1 %c, ptr @a, ptr @b                ; %first and %p form one class,
//! %p = phi ptr [ %first, %entry ], [ %next, %loop ]    ; whose objects are @a and @b
//! %next = getelementptr i8, ptr %p, i32 8              ; and whose offsets are multiples of 8.
//! ```
//!
//! Memory is not followed. A handle that comes out of memory or an aggregate may be any resource of
//! its type that escapes.

use llspv_ir::{
    Body, CastOp, EntityRef, EntitySet, Func, Inst, Module, Op, SecondaryMap, Type, UnionFind,
    Value, entity_impl,
};
use rustc_hash::FxHashMap;

use super::offset::gcd;
use super::place::{IndexKind, Object, index_kind, object_of_global};
use crate::source::hlsl::intrinsics::Intrinsics;
use crate::target::shader::lowering::Lowering;
use crate::target::shader::resources::{ResourceId, Resources};
use llspv_passes::opaque::is_pointer_or_handle;

/// What is known of all the pointers or handles of one class.
#[derive(Clone, Default)]
pub(super) struct Class {
    pub objects: Vec<Object>,
    /// Every offset is this plus a multiple of `granule`. If that is 0, the offset is constant.
    pub offset: i64,
    pub granule: u64,
}

/// An element of the union-find. It stands for one choice, or for all the handles of one type that
/// come out of memory or an aggregate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node(u32);
entity_impl!(Node);

/// The result of the analysis for one function.
#[derive(Default)]
pub(super) struct PointsTo {
    /// The node of each choice, and of each handle that comes out of memory or an aggregate.
    nodes: SecondaryMap<Inst, Option<Node>>,
    classes: UnionFind<Node, Class>,
    /// The pointers and handles that are operands of a choice or a comparison.
    needs_words: EntitySet<Inst>,
}

/// Describes a pointer or a handle as a base, plus `constant` bytes, plus a multiple of `granule`.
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

    /// Returns the summary after a step of `constant` bytes plus a multiple of `granule`.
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
    points_to: PointsTo,
    summaries: SecondaryMap<Inst, Option<Summary>>,
    /// The node that all handles of a type share if they come out of memory or an aggregate.
    by_type: FxHashMap<Type, Node>,
    inputs: Vec<(Node, Summary)>,
}

impl Walk<'_> {
    /// Returns the summary of a global or of an instruction that has been seen, and `None` for null
    /// or an undefined value.
    fn summary(&self, value: Value) -> Option<Summary> {
        if let Some(inst) = value.inst() {
            return self.summaries[inst];
        }
        let (object, offset) =
            object_of_global(self.resources, self.module.constants.global(value)?);
        Some(Summary::of(Base::Object(object)).after(offset as i64, 0))
    }

    /// Works out the summary of an instruction that gives a pointer or a handle.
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
                return Some(match is_element.then(|| index_kind(module, body, args)) {
                    Some(IndexKind::Bytes) => handle.after(0, 1),
                    Some(IndexKind::Field(offset)) => handle.after(offset as i64, 0),
                    _ => handle,
                });
            }
            Op::Phi { .. } | Op::Select { .. } => self.points_to.add_node(),
            _ => self.node_of_type(body[inst].ty),
        };
        self.points_to.nodes[inst] = Some(node);
        Some(Summary::of(Base::Node(node)))
    }

    fn node_of_type(&mut self, ty: Type) -> Node {
        *self.by_type.entry(ty).or_insert_with(|| {
            let (node, ids) = (self.points_to.add_node(), self.resources.escaping.get(&ty));
            self.inputs
                .extend(ids.into_iter().flatten().map(|&id| (node, Summary::of_resource(id))));
            node
        })
    }

    /// Notes that the operands of a comparison or a choice need their words, and that those of a
    /// choice flow into its node.
    fn note_operands(&mut self, inst: Inst) {
        let (body, node) = (self.body, self.points_to.nodes[inst]);
        match body[inst].op {
            Op::Compare { .. } => {}
            Op::Phi { .. } | Op::Select { .. } if node.is_some() => {}
            _ => return,
        }
        body.for_each_operand(inst, |operand| {
            let Some(input) = self.summary(operand) else { return };
            if let Some(chosen) = operand.inst() {
                self.points_to.needs_words.insert(chosen);
            }
            self.inputs.extend(node.map(|node| (node, input)));
        });
    }
}

impl PointsTo {
    pub fn of(
        module: &Module,
        intrinsics: &Intrinsics,
        resources: &Resources,
        func: Func,
        body: &Body,
    ) -> Self {
        let (points_to, summaries, by_type, inputs) = Default::default();
        let mut walk = Walk {
            module,
            intrinsics,
            resources,
            func,
            body,
            points_to,
            summaries,
            by_type,
            inputs,
        };
        for (inst, data) in &body.insts {
            if is_pointer_or_handle(&module.types, data.ty) {
                walk.summaries[inst] = walk.summarize(inst);
            }
        }
        body.insts.keys().for_each(|inst| walk.note_operands(inst));
        walk.points_to.solve(&walk.inputs);
        walk.points_to
    }

    fn add_node(&mut self) -> Node {
        self.classes.add(Class::default())
    }

    /// Merges the nodes that flow into one another, and then collects each class's objects and
    /// offsets.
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

    /// Returns the number of an instruction's class, if it is a choice or takes a handle out of
    /// memory or an aggregate.
    pub fn class_of(&self, inst: Inst) -> Option<usize> {
        self.nodes[inst].map(Node::index)
    }

    pub fn class(&self, number: usize) -> &Class {
        &self.classes[Node::new(number)]
    }

    /// Whether a pointer must exist as words at run time, because it is chosen or compared.
    pub fn needs_words(&self, inst: Inst) -> bool {
        self.needs_words.contains(inst)
    }
}
