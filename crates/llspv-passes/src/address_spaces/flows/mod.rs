//! Builds the graph of a module's pointers, and solves it.
//!
//! Pointers share a node wherever they must have one space anyway: a `getelementptr` has the node
//! of its base, a call that of its callee's result, and a load that of its variable or of the heap.
//!
//! The heap stands for every pointer that is not followed singly: those in memory, in aggregates
//! and in vectors, and those that are turned into integers or made from them. They all get one
//! space, so copying their bytes is always right.

mod code;

use llspv_ir::{
    AddressSpace, Body, Constant, ConstantKind, EntitySet, Fault, Func, Global, Inst, Instruction,
    Intrinsic, Module, PointeeRole, SecondaryMap, Site, Type, Value, ValueKind,
};

pub(super) use self::code::returns_first_argument;
use super::graph::{Graph, Memory, Node};
use super::scope::{Scope, may_be_constant};
use super::variables::Variables;
use crate::Context;
use crate::references::{References, is_exported};

/// The solved graph, and the node of each pointer whose space is inferred.
pub(super) struct Flows {
    pub scope: Scope,
    pub graph: Graph,
    heaps: Vec<(AddressSpace, Node)>,
    pub globals: SecondaryMap<Global, Option<Node>>,
    pub functions: SecondaryMap<Func, FunctionNodes>,
    /// The defined functions that callers outside this analysis reach with their declared types.
    pub open: EntitySet<Func>,
}

#[derive(Clone, Default)]
pub(super) struct FunctionNodes {
    pub result: Option<Node>,
    /// The node of each instruction's result, the parameters first. A store has the node of the
    /// variable that it writes, if any.
    pub values: SecondaryMap<Inst, Option<Node>>,
    /// Each variable that only holds a pointer, with the node of that pointer.
    pub variables: Vec<(Inst, Node)>,
}

impl Flows {
    /// Returns the heap of the pointers into `space`, if those are inferred.
    pub fn heap(&self, space: AddressSpace) -> Option<Node> {
        self.heaps.iter().find(|heap| heap.0 == space).map(|heap| heap.1)
    }

    /// Whether any pointer has turned out to point only into read-only memory.
    pub fn has_new_constants(&self) -> bool {
        self.graph.nodes().any(|node| self.graph.memory(node).contains(Memory::READ_ONLY))
    }
}

pub(super) fn find(
    module: &mut Module,
    cx: &mut Context,
    scope: Scope,
    references: &References,
) -> Flows {
    let mut builtins = EntitySet::new();
    for func in references.functions.iter() {
        if module.functions[func].body.is_none() && (cx.known.is_builtin)(module, func) {
            builtins.insert(func);
        }
    }
    let mut graph = Graph::new(scope);
    let heaps = scope.inferred().map(|space| (space, graph.add(space))).collect();
    let (globals, functions, open) = Default::default();
    let mut finder = Finder {
        module,
        flows: Flows { scope, graph, heaps, globals, functions, open },
        builtins,
        reads_any_memory: cx.known.reads_any_memory,
        intrinsics: module.intrinsics(),
        constants: SecondaryMap::new(),
        values: SecondaryMap::new(),
        variables: Variables::default(),
        contents: SecondaryMap::new(),
        carriers: Vec::new(),
        shares_with_host: false,
        shares_with_modules: false,
        narrowing_casts: Vec::new(),
    };
    references.globals.iter().for_each(|global| finder.global(global));
    references.constants.iter().for_each(|constant| finder.constant(constant));
    for global in references.globals.iter() {
        module.globals[global].initializer.into_iter().for_each(|it| finder.escape(it.into()));
    }
    let bodies = || module.bodies().filter(|(func, _)| references.functions.contains(*func));
    for (func, _) in bodies() {
        let is_open = references.taken.contains(func) || is_exported(module, &cx.legality, func);
        finder.signature(func, is_open);
    }
    bodies().for_each(|(func, body)| finder.function(func, body));
    finder.solve(&mut cx.warnings)
}

struct Finder<'a> {
    module: &'a Module,
    flows: Flows,
    builtins: EntitySet<Func>,
    reads_any_memory: fn(&Module, Func) -> bool,
    intrinsics: SecondaryMap<Func, Option<Intrinsic>>,
    constants: SecondaryMap<Constant, Option<Node>>,
    /// This and the next two are about the function that is being visited.
    values: SecondaryMap<Inst, Option<Node>>,
    variables: Variables,
    /// The node of the pointer in each variable.
    contents: SecondaryMap<Inst, Option<Node>>,
    /// The addresses through which pointers of the heap may be read or written.
    carriers: Vec<Node>,
    /// Whether the heap is known to hold the host's pointers, which are global ones.
    shares_with_host: bool,
    /// Whether other modules can reach the heap, and put any pointer there.
    shares_with_modules: bool,
    /// Each cast of a flat pointer to one space, with its operand's node and that space.
    narrowing_casts: Vec<(Site, Node, AddressSpace)>,
}

/// The nodes of values.
impl Finder<'_> {
    /// Returns the space of a pointer, or of those in a vector.
    fn space_of(&self, ty: Type) -> Option<AddressSpace> {
        self.module.types.scalar_address_space(ty)
    }

    fn heap_of(&self, ty: Type) -> Option<Node> {
        self.flows.heap(self.space_of(ty)?)
    }

    /// Adds a node for a value of type `ty`, if that is a pointer whose space is inferred.
    fn fresh(&mut self, ty: Type) -> Option<Node> {
        match self.module.types.address_space(ty) {
            Some(space) => self.flows.scope.includes(space).then(|| self.flows.graph.add(space)),
            None => self.heap_of(ty),
        }
    }

    /// Returns the node of an operand. Null and undefined pointers have none.
    fn node(&self, value: Value) -> Option<Node> {
        match value.kind() {
            ValueKind::Inst(inst) => self.values[inst],
            ValueKind::Constant(constant) => self.constants[constant],
        }
    }

    fn flow(&mut self, value: Value, to: Option<Node>) {
        if let Some((from, to)) = self.node(value).zip(to) {
            self.flows.graph.flow(from, to);
        }
    }

    fn pin(&mut self, value: Value) {
        self.node(value).into_iter().for_each(|node| self.flows.graph.pin(node));
    }

    /// Records that a constant goes into the heap.
    fn escape(&mut self, value: Value) {
        let ty = self.module.constants[value.constant().expect("it is a constant")].ty;
        self.flow(value, self.heap_of(ty));
    }

    /// Records that `node` may be any pointer of type `ty`.
    fn unknown(&mut self, node: Option<Node>, ty: Type) {
        if let Some((node, space)) = node.zip(self.space_of(ty)) {
            self.flows.graph.extend(node, self.flows.graph.memory_of(space));
        }
    }

    /// Records that an access through `address`, of type `ty`, may move pointers of the heap.
    fn carry(&mut self, address: Value, ty: Type) {
        match self.node(address) {
            Some(node) => self.carriers.push(node),
            None => {
                self.shares_with_host |= self.space_of(ty) != Some(self.flows.scope.spaces.private)
            }
        }
    }
}

/// Globals, constants and signatures.
impl Finder<'_> {
    fn global(&mut self, global: Global) {
        let (data, scope) = (&self.module.globals[global], self.flows.scope);
        self.shares_with_host |= self.module.types.holds_pointer(data.value_type)
            && (data.externally_initialized || !data.linkage.is_discardable());
        if !scope.includes(data.space) {
            return;
        }
        let is_read_only = data.space == scope.spaces.constant
            || may_be_constant(self.module, scope.spaces, global);
        let node = self.flows.graph.add(data.space);
        self.flows
            .graph
            .extend(node, if is_read_only { Memory::READ_ONLY } else { Memory::GLOBAL });
        self.flows.globals[global] = Some(node);
    }

    /// Visits a constant, after its parts.
    fn constant(&mut self, constant: Constant) {
        let (constants, ty) = (&self.module.constants, self.module.constants[constant].ty);
        self.constants[constant] = match &constants[constant].kind {
            ConstantKind::Global(global) => self.flows.globals[*global],
            ConstantKind::Function(_) => {
                let node = self.fresh(ty);
                self.unknown(node, ty);
                node
            }
            ConstantKind::Aggregate(members) if self.module.types.holds_pointer(ty) => {
                members.iter().for_each(|&member| self.escape(member.into()));
                self.heap_of(ty)
            }
            ConstantKind::Expr(expr) => {
                let node = self.derived(expr.op, ty).or_else(|| self.fresh(ty));
                let mut body = Body::default();
                body.values = expr.pool.to_vec();
                self.operation(&body, Instruction { op: expr.op, ty }, node);
                node
            }
            _ => return,
        };
    }

    /// Makes the nodes of a definition's parameters and result.
    fn signature(&mut self, func: Func, is_open: bool) {
        let (module, mut nodes) = (self.module, FunctionNodes::default());
        let ((result, params), function) = (module.signature(func), &module.functions[func]);
        for (index, &ty) in params.iter().enumerate() {
            let node = self.fresh(ty);
            nodes.values[Inst::from_u32(index as u32)] = node;
            let param = module.attributes.of_param(function.attributes, index);
            let copied = param.pointee_as(PointeeRole::ByVal);
            if let Some(node) = node.filter(|_| copied.is_some()) {
                self.flows.graph.extend(node, Memory::PRIVATE);
            }
            if is_open || function.is_kernel() {
                self.unknown(node, ty);
            }
            let by_value = copied.or(module.types.is_aggregate(ty).then_some(ty));
            self.shares_with_host |=
                function.is_kernel() && by_value.is_some_and(|it| module.types.holds_pointer(it));
        }
        nodes.result = self.fresh(result);
        if is_open {
            nodes.result.into_iter().for_each(|node| self.flows.graph.pin(node));
            self.open_to_modules(function.signature);
            self.flows.open.insert(func);
        }
        self.flows.functions[func] = nodes;
    }

    /// Records that a call of this type crosses the boundary of the module.
    fn open_to_modules(&mut self, signature: Type) {
        self.shares_with_modules |= self.module.types.passes_pointer(signature);
    }
}

impl Finder<'_> {
    /// Adds what the heap may hold beyond the module's own pointers, and solves the graph.
    fn solve(mut self, warnings: &mut Vec<Fault>) -> Flows {
        let Flows { graph, heaps, scope, .. } = &mut self.flows;
        for &(space, heap) in heaps.iter().filter(|_| self.shares_with_modules) {
            graph.extend(heap, graph.memory_of(space));
        }
        graph.propagate();
        if self.shares_with_host
            || self.carriers.iter().any(|&node| graph.memory(node).contains(Memory::HOST))
        {
            for &(space, heap) in heaps.iter() {
                let real = if space == scope.spaces.constant { space } else { scope.spaces.global };
                graph.extend(heap, graph.memory_of(real));
            }
            graph.propagate();
        }
        graph.settle_read_only_memory();
        for (site, node, to) in self.narrowing_casts {
            let found = graph.memory(node) & Memory::WRITABLE;
            let possible =
                if to == scope.spaces.constant { Memory::GLOBAL } else { graph.memory_of(to) };
            if !found.is_empty() && !found.intersects(possible) {
                let message = format!(
                    "this pointer never points into address space {}, so the result of the cast \
                     must not be used",
                    to.0
                );
                warnings.push(Fault::unsupported(message).at(site));
            }
        }
        self.flows
    }
}
