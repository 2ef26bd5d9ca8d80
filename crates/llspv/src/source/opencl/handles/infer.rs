//! Finds the values that are handles, by following each from where evidence names its type.
//!
//! What must have one type (a phi and its inputs) is united first, so that it cannot fail. Then
//! come the claims, then the flows at which a conversion could stand, and memory comes last,
//! because it is the least certain.

use llspv_ir::{
    Body, CastOp, EntityRef, Func, Inst, Intrinsic, Module, Op, PrimaryMap, Type, TypeData, Value,
    ValueKind,
};
use smallvec::SmallVec;

use super::classes::{Classes, Fact, Member, Node};
use super::evidence::{self, Claim, Evidence};
use super::spelling;

/// The classes of a module's values.
pub(super) struct Inferred {
    pub classes: Classes,
    pub functions: PrimaryMap<Func, Nodes>,
    /// Whether any sampler is an `i32`. Otherwise integers are not followed.
    pub follows_integers: bool,
    first_global: Node,
}

pub(super) struct Nodes {
    /// The parameters come after it, and then the other instructions.
    pub result: Node,
    pub evidence: Evidence,
}

impl Nodes {
    pub fn of(&self, inst: Inst) -> Node {
        self.result.after(1 + inst.index())
    }
}

impl Inferred {
    /// Whether a value of this type may be a handle.
    #[inline]
    pub fn follows(&self, module: &Module, ty: Type) -> bool {
        matches!(module.types[ty], TypeData::Pointer(_) | TypeData::Target(_))
            || (ty == Type::I32 && self.follows_integers)
    }

    /// Constants have no node, except the addresses of globals.
    pub fn node(&self, module: &Module, func: Func, value: Value) -> Option<Node> {
        match value.kind() {
            ValueKind::Inst(inst) => Some(self.functions[func].of(inst)),
            ValueKind::Constant(_) => {
                Some(self.first_global.after(module.constants.global(value)?.index()))
            }
        }
    }
}

pub(super) fn infer(module: &mut Module) -> Inferred {
    let mut inferred = add_nodes(module);
    let mut later = Later::default();
    for (func, function) in &module.functions {
        let nodes = &inferred.functions[func];
        if !nodes.evidence.is_generic {
            let claims = nodes.evidence.claims.iter();
            later
                .own_claims
                .extend(claims.map(|&(place, claim)| (nodes.result.after(place), claim)));
        }
        if let Some(body) = &function.body {
            let mut walk = Walk { module, func, body, inferred: &mut inferred, later: &mut later };
            body.insts.keys().for_each(|inst| walk.instruction(inst));
        }
    }
    later.apply(module, &mut inferred.classes);
    inferred
}

fn add_nodes(module: &mut Module) -> Inferred {
    let mut classes = Classes::default();
    let first_global = classes.next();
    module.globals.keys().for_each(|_| _ = classes.add(Fact::Data));
    let (mut functions, mut follows_integers) = (PrimaryMap::new(), false);
    for func in module.functions.keys() {
        let evidence = evidence::of_function(module, func);
        let places: SmallVec<[Type; 8]> =
            module.types.parts(module.functions[func].signature).collect();
        follows_integers |= evidence.claims.iter().any(|claim| places[claim.0] == Type::I32);
        let result = classes.next();
        places.iter().for_each(|&ty| _ = classes.add(spelled(module, ty, spelling::shaped)));
        let body = module.functions[func].body.take();
        for inst in body.iter().flat_map(|body| body.insts.values().skip(places.len() - 1)) {
            // Nothing is inferred about the members of an aggregate.
            let is_member = matches!(inst.op, Op::ExtractValue { .. });
            let spell = if is_member { spelling::completed } else { spelling::shaped };
            classes.add(spelled(module, inst.ty, spell));
        }
        module.functions[func].body = body;
        functions.push(Nodes { result, evidence });
    }
    Inferred { classes, functions, follows_integers, first_global }
}

/// What a value's own type says.
fn spelled(module: &mut Module, ty: Type, spell: fn(&mut Module, Type) -> Option<Type>) -> Fact {
    if spelling::is_handle(&module.types, ty) {
        Fact::Handle(spell(module, ty).unwrap_or(ty))
    } else {
        Fact::Unknown
    }
}

/// What waits until every function has been walked, in the order in which it then applies.
#[derive(Default)]
struct Later {
    own_claims: Vec<(Node, Claim)>,
    call_claims: Vec<(Node, Claim)>,
    flows: Vec<(Node, Node)>,
    /// An address, and what it leads to.
    members: Vec<(Node, Member, Node)>,
    /// An image, and the same with a sampler.
    sampled: Vec<(Node, Node)>,
}

impl Later {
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

struct Walk<'a> {
    module: &'a Module,
    func: Func,
    body: &'a Body,
    inferred: &'a mut Inferred,
    later: &'a mut Later,
}

impl Walk<'_> {
    fn instruction(&mut self, inst: Inst) {
        let (body, result) = (self.body, Value::from(inst));
        if self.inferred.follows_integers {
            self.find_escapes(inst);
        }
        match body[inst].op {
            Op::Param => {}
            Op::Phi { .. } | Op::Freeze { .. } => {
                body.for_each_operand(inst, |it| self.tie(result, it))
            }
            Op::Select { if_true, if_false, .. } => {
                [if_true, if_false].into_iter().for_each(|choice| self.tie(result, choice));
            }
            Op::Cast { op: CastOp::BitCast | CastOp::AddrSpaceCast, value, .. }
                if self.is_address(value) && self.is_address(result) =>
            {
                self.flow(self.node(result), value);
            }
            Op::Cast { op: CastOp::PtrToInt, .. } => self.mark_data(result),
            Op::Cast { op: CastOp::IntToPtr, value, .. } => self.mark_data(value),
            Op::Compare { lhs, rhs, .. } if self.is_address(lhs) => self.flow(self.node(lhs), rhs),
            Op::InsertValue { member, .. } if self.is_address(member) => {}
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

    fn is_address(&self, value: Value) -> bool {
        let ty = self.type_of(value);
        ty != Type::I32 && self.inferred.follows(self.module, ty)
    }

    fn node(&self, value: Value) -> Option<Node> {
        let follows = self.inferred.follows(self.module, self.type_of(value));
        follows.then(|| self.inferred.node(self.module, self.func, value))?
    }

    fn mark_data(&mut self, value: Value) {
        if let Some(node) = self.node(value) {
            self.inferred.classes.learn(&self.module.types, node, Fact::Data);
        }
    }

    fn tie(&mut self, a: Value, b: Value) {
        if let Some((a, b)) = self.node(a).zip(self.node(b)) {
            self.inferred.classes.unite(&self.module.types, a, b);
        }
    }

    fn flow(&mut self, node: Option<Node>, value: Value) {
        self.later.flows.extend(node.zip(self.node(value)));
    }

    /// The content of an `alloca i32`. A sampler is wider than an `i32`, so no other memory can
    /// take one in its place.
    fn integer_variable(&mut self, pointer: Value) -> Option<Node> {
        let op = self.body[pointer.inst()?].op;
        let node =
            self.node(pointer).filter(|_| matches!(op, Op::Alloca { allocated: Type::I32, .. }));
        Some(self.inferred.classes.member(node?, Member::Content))
    }

    /// An integer variable stays one if anything but its own loads and stores can reach it.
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

    fn access(&mut self, pointer: Value, value: Value) {
        self.mark_data(pointer);
        let Some(node) = self.node(value) else { return };
        if self.is_address(value) {
            self.later.members.extend(self.node(pointer).map(|it| (it, Member::Content, node)));
        } else if let Some(content) = self.integer_variable(pointer) {
            self.inferred.classes.unite(&self.module.types, content, node);
        } else {
            self.mark_data(value);
        }
    }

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
            0 => self.later.flows.push((result, base)),
            _ => self.later.members.push((base, Member::Field(offset), result)),
        }
    }

    fn call(&mut self, inst: Inst, signature: Type, callee: Value, args: &[Value]) {
        let is_direct = |&func: &Func| self.module.functions[func].signature == signature;
        let Some(func) = self.module.constants.function(callee).filter(is_direct) else {
            return args.iter().chain([&callee, &inst.into()]).for_each(|&it| self.mark_data(it));
        };
        let value_at = |place: usize| place.checked_sub(1).map_or(inst.into(), |index| args[index]);
        let (fixed, variadic) = args.split_at(self.module.signature(func).1.len());
        variadic.iter().for_each(|&arg| self.mark_data(arg));
        let Nodes { result, evidence } = &self.inferred.functions[func];
        if evidence.is_generic {
            for &(place, claim) in &evidence.claims {
                self.later.call_claims.extend(self.node(value_at(place)).map(|it| (it, claim)));
            }
            let image =
                fixed.first().filter(|_| evidence.samples_image).and_then(|&it| self.node(it));
            self.later.sampled.extend(image.zip(self.node(inst.into())));
        } else if self.module.function_name(func).starts_with(b"llvm.") {
            self.intrinsic(func, inst, fixed);
        } else {
            let result = *result;
            (0..=fixed.len()).for_each(|at| self.flow(Some(result.after(at)), value_at(at)));
        }
    }

    fn intrinsic(&mut self, func: Func, inst: Inst, args: &[Value]) {
        args.iter().chain([&inst.into()]).for_each(|&value| self.mark_data(value));
        if let [target, source, ..] = *args
            && self.is_address(source)
            && matches!(self.module.intrinsic(func), Some(Intrinsic::MemCpy | Intrinsic::MemMove))
        {
            self.flow(self.node(target), source);
        }
    }
}

/// What a load of an `i32` from a constant global gives: how SPIR 1.2 names a constant sampler.
pub(super) fn integer_constant(module: &Module, body: &Body, load: Inst) -> Option<Value> {
    let Op::Load { pointer, .. } = body[load].op else { return None };
    let global = &module.globals[module.constants.global(pointer)?];
    let is_fixed = global.is_constant && !global.externally_initialized;
    let fits = global.value_type == Type::I32 && body[load].ty == Type::I32;
    global.initializer.filter(|_| is_fixed && fits).map(Value::from)
}
