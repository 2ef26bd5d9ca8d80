//! Finds the values that are handles, by unifying each value with those that it flows to.
//!
//! One walk over the module collects equality constraints, as in Steensgaard's analysis, and
//! changes no IR. A constraint that contradicts what is already known is dropped and leaves a
//! conversion, so the order of solving matters:
//!
//! 1. Values that must have one type, such as a phi and its inputs, are united during the walk. No
//!    claim has been applied yet that could keep them apart.
//! 2. The claims of names and metadata are applied.
//! 3. Values are united across casts, comparisons, calls and returns, where a conversion could be
//!    inserted.
//! 4. Loads and stores come last, because what memory holds is the least certain.

use llspv_ir::{
    Body, CastOp, EntityRef, Func, Inst, Intrinsic, Module, Op, PrimaryMap, Type, TypeData, Value,
    ValueKind,
};
use smallvec::SmallVec;

use super::classes::{Classes, Fact, Member, Node};
use super::evidence::{self, Claim, Evidence};
use super::spelling;

/// The result of inference: the classes, and the way from each value to its node.
pub(super) struct Inferred {
    pub classes: Classes,
    pub functions: PrimaryMap<Func, Nodes>,
    /// Whether any sampler is an `i32`. If none is, integers take no part in inference.
    pub follows_integers: bool,
    /// The node of the first global's address. Those of the other globals follow it.
    first_global: Node,
}

/// The nodes of one function, which are consecutive, and the evidence about it.
pub(super) struct Nodes {
    /// The node of the function's result. Those of its parameters follow, and then those of its
    /// other instructions.
    pub result: Node,
    pub evidence: Evidence,
}

impl Nodes {
    /// Returns the node of an instruction or a parameter.
    pub fn of(&self, inst: Inst) -> Node {
        self.result.after(1 + inst.index())
    }
}

impl Inferred {
    /// Returns whether inference tracks values of this type, because they may be handles.
    #[inline]
    pub fn follows(&self, module: &Module, ty: Type) -> bool {
        matches!(module.types[ty], TypeData::Pointer(_) | TypeData::Target(_))
            || (ty == Type::I32 && self.follows_integers)
    }

    /// Returns the node of a value in `func`, or `None` for any constant but the address of a
    /// global.
    pub fn node(&self, module: &Module, func: Func, value: Value) -> Option<Node> {
        match value.kind() {
            ValueKind::Inst(inst) => Some(self.functions[func].of(inst)),
            ValueKind::Constant(_) => {
                Some(self.first_global.after(module.constants.global(value)?.index()))
            }
        }
    }
}

/// Sorts the module's values into classes, and finds the handle type of each class that has one.
pub(super) fn infer(module: &mut Module) -> Inferred {
    let mut inferred = add_nodes(module);
    let mut deferred = Deferred::default();
    for (func, function) in &module.functions {
        let nodes = &inferred.functions[func];
        if !nodes.evidence.is_generic {
            let claims = nodes.evidence.claims.iter();
            deferred
                .own_claims
                .extend(claims.map(|&(part, claim)| (nodes.result.after(part), claim)));
        }
        if let Some(body) = &function.body {
            let mut collector =
                Collector { module, func, body, inferred: &mut inferred, deferred: &mut deferred };
            body.insts.keys().for_each(|inst| collector.instruction(inst));
        }
    }
    deferred.apply(module, &mut inferred.classes);
    inferred
}

/// Adds a node for each global, part of a signature and instruction, each in a class of its own.
fn add_nodes(module: &mut Module) -> Inferred {
    let mut classes = Classes::default();
    let first_global = classes.next();
    module.globals.keys().for_each(|_| _ = classes.add(Fact::Data));
    let (mut functions, mut follows_integers) = (PrimaryMap::new(), false);
    for func in module.functions.keys() {
        let evidence = evidence::of_function(module, func);
        let parts: SmallVec<[Type; 8]> =
            module.types.parts(module.functions[func].signature).collect();
        follows_integers |= evidence.claims.iter().any(|claim| parts[claim.0] == Type::I32);
        let result = classes.next();
        parts
            .iter()
            .for_each(|&ty| _ = classes.add(fact_of_type(module, ty, spelling::with_shape)));
        let body = module.functions[func].body.take();
        for inst in body.iter().flat_map(|body| body.insts.values().skip(parts.len() - 1)) {
            // Inference does not change the members of an aggregate, so a value extracted from one
            // has the type that `complete` will give the member.
            let is_member = matches!(inst.op, Op::ExtractValue { .. });
            let spell = if is_member { spelling::completed } else { spelling::with_shape };
            classes.add(fact_of_type(module, inst.ty, spell));
        }
        module.functions[func].body = body;
        functions.push(Nodes { result, evidence });
    }
    Inferred { classes, functions, follows_integers, first_global }
}

/// Returns what a value's own type says about it. `spell` fills in a partial handle type.
fn fact_of_type(
    module: &mut Module,
    ty: Type,
    spell: fn(&mut Module, Type) -> Option<Type>,
) -> Fact {
    if spelling::is_handle(&module.types, ty) {
        Fact::Handle(spell(module, ty).unwrap_or(ty))
    } else {
        Fact::Unknown
    }
}

/// The constraints that wait until every function has been walked. They are applied in the order of
/// these fields.
#[derive(Default)]
struct Deferred {
    /// Claims about the signatures of functions that are not generic.
    own_claims: Vec<(Node, Claim)>,
    /// Claims about the arguments and results of calls to generic functions.
    call_claims: Vec<(Node, Claim)>,
    /// Pairs of values that should have the same type.
    flows: Vec<(Node, Node)>,
    /// Edges to add: an address, the label of the edge, and the node that it leads to.
    members: Vec<(Node, Member, Node)>,
    /// For each call of `__spirv_SampledImage`, the image and the result.
    sampled: Vec<(Node, Node)>,
}

impl Deferred {
    fn apply(self, module: &mut Module, classes: &mut Classes) {
        let types = &module.types;
        for (node, claim) in self.own_claims.into_iter().chain(self.call_claims) {
            let (node, fact) = match claim {
                Claim::Data => (node, Fact::Data),
                Claim::Handle(ty) => (node, Fact::Handle(ty)),
                Claim::AddressOf(ty) => (classes.member(node, Member::Content), Fact::Handle(ty)),
            };
            classes.learn(types, node, fact);
        }
        self.flows.into_iter().for_each(|(a, b)| classes.unite(types, a, b));
        for (address, member, node) in self.members {
            let member = classes.member(address, member);
            classes.unite(types, member, node);
        }
        for (image, result) in self.sampled {
            if let Some(ty) = classes.handle(image).and_then(|ty| spelling::sampled(module, ty)) {
                classes.learn(&module.types, result, Fact::Handle(ty));
            }
        }
    }
}

/// Collects the constraints of one function's instructions.
struct Collector<'a> {
    module: &'a Module,
    func: Func,
    body: &'a Body,
    inferred: &'a mut Inferred,
    deferred: &'a mut Deferred,
}

impl Collector<'_> {
    fn instruction(&mut self, inst: Inst) {
        let (body, result) = (self.body, Value::from(inst));
        if self.inferred.follows_integers {
            self.find_escapes(inst);
        }
        match body[inst].op {
            Op::Param => {}
            Op::Phi { .. } | Op::Freeze { .. } => {
                body.for_each_operand(inst, |it| self.unite_now(result, it))
            }
            Op::Select { if_true, if_false, .. } => {
                [if_true, if_false].into_iter().for_each(|choice| self.unite_now(result, choice));
            }
            Op::Cast { op: CastOp::BitCast | CastOp::AddrSpaceCast, value, .. }
                if self.is_pointer_like(value) && self.is_pointer_like(result) =>
            {
                self.flow(self.node(result), value);
            }
            Op::Cast { op: CastOp::PtrToInt, .. } => self.mark_data(result),
            Op::Cast { op: CastOp::IntToPtr, value, .. } => self.mark_data(value),
            Op::Compare { lhs, rhs, .. } if self.is_pointer_like(lhs) => {
                self.flow(self.node(lhs), rhs)
            }
            Op::InsertValue { member, .. } if self.is_pointer_like(member) => {}
            Op::Load { pointer, .. } if integer_constant(self.module, body, inst).is_none() => {
                self.access(pointer, result);
            }
            Op::Load { .. } => {}
            Op::Store { value, pointer, .. } => self.access(pointer, value),
            Op::Call { site, callee, args, .. } => {
                self.call(inst, self.module.attributes[site].signature, callee, &body[args]);
            }
            Op::Return { value: Some(value) } => {
                self.flow(Some(self.inferred.functions[self.func].result), value);
            }
            op => {
                self.mark_data(result);
                body.for_each_operand(inst, |operand| self.mark_data(operand));
                if let Op::Gep { source, base, indices, .. } = op {
                    self.gep(result, source, base, &body[indices]);
                }
            }
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.body.type_of(&self.module.constants, value)
    }

    /// Returns whether a value is a pointer or has a handle type, as opposed to being an integer.
    fn is_pointer_like(&self, value: Value) -> bool {
        let ty = self.type_of(value);
        ty != Type::I32 && self.inferred.follows(self.module, ty)
    }

    /// Returns the node of a value, or `None` if inference does not track it.
    fn node(&self, value: Value) -> Option<Node> {
        let follows = self.inferred.follows(self.module, self.type_of(value));
        follows.then(|| self.inferred.node(self.module, self.func, value))?
    }

    /// Records that a value is not a handle.
    fn mark_data(&mut self, value: Value) {
        if let Some(node) = self.node(value) {
            self.inferred.classes.learn(&self.module.types, node, Fact::Data);
        }
    }

    /// Unites two values that must have the same type, ahead of every deferred constraint.
    fn unite_now(&mut self, a: Value, b: Value) {
        if let Some((a, b)) = self.node(a).zip(self.node(b)) {
            self.inferred.classes.unite(&self.module.types, a, b);
        }
    }

    /// Records that `value` should have the same type as `node`.
    fn flow(&mut self, node: Option<Node>, value: Value) {
        self.deferred.flows.extend(node.zip(self.node(value)));
    }

    /// Returns the node for the content of an `alloca i32`, or `None` for any other pointer. A
    /// sampler is wider than an `i32`, so only such a variable, which can be enlarged, can hold one
    /// instead.
    fn integer_variable(&mut self, pointer: Value) -> Option<Node> {
        let op = self.body[pointer.inst()?].op;
        let node =
            self.node(pointer).filter(|_| matches!(op, Op::Alloca { allocated: Type::I32, .. }));
        Some(self.inferred.classes.member(node?, Member::Content))
    }

    /// Marks the content of each `alloca i32` as data if `inst` uses its address for anything but
    /// loading or storing an `i32`. Such a variable cannot be turned into a sampler.
    fn find_escapes(&mut self, inst: Inst) {
        let body = self.body;
        let accessed = match body[inst].op {
            Op::Load { pointer, .. } if body[inst].ty == Type::I32 => Some(pointer),
            Op::Store { value, pointer, .. } if self.type_of(value) == Type::I32 => Some(pointer),
            _ => None,
        };
        body.for_each_operand(inst, |operand| {
            if let Some(content) =
                self.integer_variable(operand).filter(|_| Some(operand) != accessed)
            {
                self.inferred.classes.learn(&self.module.types, content, Fact::Data);
            }
        });
    }

    /// Records that `value` is loaded from or stored to `pointer`.
    fn access(&mut self, pointer: Value, value: Value) {
        self.mark_data(pointer);
        let Some(node) = self.node(value) else { return };
        if self.is_pointer_like(value) {
            self.deferred.members.extend(self.node(pointer).map(|it| (it, Member::Content, node)));
        } else if let Some(content) = self.integer_variable(pointer) {
            self.inferred.classes.unite(&self.module.types, content, node);
        } else {
            self.mark_data(value);
        }
    }

    /// Makes the result of a `getelementptr` a field of its base. Steps through arrays count as
    /// offset 0, except for a constant number of bytes.
    fn gep(&mut self, result: Value, source: Type, base: Value, indices: &[Value]) {
        let Some((result, base)) = self.node(result).zip(self.node(base)) else { return };
        let Module { types, constants, .. } = self.module;
        let number = |index: &Value| constants.bits(*index).unwrap_or(0);
        let mut offset = indices.first().filter(|_| source == Type::I8).map_or(0, number);
        let mut ty = source;
        for index in indices.iter().skip(1).map(number) {
            let field_offset = types.field_offsets(ty).get(index as usize);
            offset = offset.wrapping_add(field_offset.copied().unwrap_or(0));
            ty = types.member(ty, index).unwrap_or(ty);
        }
        match offset {
            0 => self.deferred.flows.push((result, base)),
            _ => self.deferred.members.push((base, Member::Field(offset), result)),
        }
    }

    /// Relates a call's arguments and result to the callee. Whatever passes through an indirect
    /// call or a variadic argument is data.
    fn call(&mut self, inst: Inst, signature: Type, callee: Value, args: &[Value]) {
        let is_direct = |&func: &Func| self.module.functions[func].signature == signature;
        let Some(func) = self.module.constants.function(callee).filter(is_direct) else {
            return args.iter().chain([&callee, &inst.into()]).for_each(|&it| self.mark_data(it));
        };
        let value_at = |part: usize| part.checked_sub(1).map_or(inst.into(), |index| args[index]);
        let (fixed, variadic) = args.split_at(self.module.signature(func).1.len());
        variadic.iter().for_each(|&arg| self.mark_data(arg));
        let Nodes { result, evidence } = &self.inferred.functions[func];
        if evidence.is_generic {
            for &(part, claim) in &evidence.claims {
                self.deferred.call_claims.extend(self.node(value_at(part)).map(|it| (it, claim)));
            }
            let image =
                fixed.first().filter(|_| evidence.samples_image).and_then(|&it| self.node(it));
            self.deferred.sampled.extend(image.zip(self.node(inst.into())));
        } else if self.module.function_name(func).starts_with(b"llvm.") {
            self.intrinsic(func, inst, fixed);
        } else {
            let result = *result;
            (0..=fixed.len()).for_each(|at| self.flow(Some(result.after(at)), value_at(at)));
        }
    }

    /// Marks an intrinsic's operands as data. The two sides of a copy hold the same things.
    fn intrinsic(&mut self, func: Func, inst: Inst, args: &[Value]) {
        args.iter().chain([&inst.into()]).for_each(|&value| self.mark_data(value));
        if let [target, source, ..] = *args
            && self.is_pointer_like(source)
            && matches!(self.module.intrinsic(func), Some(Intrinsic::MemCpy | Intrinsic::MemMove))
        {
            self.flow(self.node(target), source);
        }
    }
}

/// Returns the value that `load` reads, if it loads an `i32` from a constant global. That is how
/// SPIR 1.2 refers to a constant sampler.
pub(super) fn integer_constant(module: &Module, body: &Body, load: Inst) -> Option<Value> {
    let Op::Load { pointer, .. } = body[load].op else { return None };
    let global = &module.globals[module.constants.global(pointer)?];
    let is_fixed = global.is_constant && !global.externally_initialized;
    let fits = global.value_type == Type::I32 && body[load].ty == Type::I32;
    global.initializer.filter(|_| is_fixed && fits).map(Value::from)
}
