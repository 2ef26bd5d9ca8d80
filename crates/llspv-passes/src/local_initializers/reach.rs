//! Finds the variables that each entry point can reach, and warns of those that are reached only
//! from other modules.
//!
//! A function reaches what it names, and a variable what its initializer names. A call through a
//! pointer may be to any function whose address is taken, and an imported function may use whatever
//! the module exports.

use llspv_ir::{
    Constant, ConstantKind, EntitySet, Fault, Func, Global, Module, Op, Result, Site, Value, limits,
};

use crate::{Context, MemoryModel, Reachability};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Function(Func),
    Global(Global),
    /// An aggregate or an expression.
    Constant(Constant),
    /// The callee of a call through a pointer.
    AnyTarget,
    /// The code of other modules.
    Outside,
    /// What all the variables lead to, in a search for any of them.
    AnyVariable,
}

/// Returns, for each of `entries`, the positions in `variables` of those that it can reach.
pub(super) fn variables_of_each_entry(
    module: &mut Module,
    cx: &mut Context,
    variables: &[Global],
    entries: &[Func],
) -> Result<Vec<Vec<u32>>> {
    let mut graph = Graph::default();
    // A module with logical addressing is never linked with others, so it has no imports or exports.
    if cx.legality.memory == MemoryModel::Physical {
        graph.find_links(module, cx);
    }
    let search = |roots: Vec<Node>| {
        Reachability::from_roots(roots, |node, next| graph.successors(module, node, next))
    };
    let launched = search(entries.iter().copied().map(Node::Function).collect());
    let linked =
        search(graph.exports.iter().copied().filter(|&it| !launched.reaches(it)).collect());
    for &global in variables.iter().filter(|&&global| linked.reaches(Node::Global(global))) {
        let message = "this local variable is not initialized for the kernels of other modules";
        let advice = "link those modules with this one before they become SPIR-V";
        cx.warnings.push(Fault::unsupported(message).note(advice).at(Site::Global(global)));
    }
    let targets: Vec<Node> = variables.iter().copied().map(Node::Global).collect();
    launched.targets_of_each_root(&targets, limits::INTERFACE_VARIABLES).ok_or_else(|| {
        Fault::limit("the kernels reach too many local variables to initialize them")
    })
}

/// Returns the functions other than kernels that can reach any of `variables`.
pub(super) fn functions_that_reach(module: &Module, variables: &[Global]) -> Vec<Func> {
    let defined = module.bodies().map(|(func, _)| func);
    let functions: Vec<Func> = defined.filter(|&it| !module.functions[it].is_kernel()).collect();
    let (graph, roots) = (Graph::default(), functions.iter().copied().map(Node::Function));
    let search = Reachability::from_roots(roots, |node, next| match node {
        Node::Global(global) if variables.binary_search(&global).is_ok() => {
            next.push(Node::AnyVariable);
        }
        _ => graph.successors(module, node, next),
    });
    let found = search.targets_of_each_root(&[Node::AnyVariable], usize::MAX).unwrap_or_default();
    functions.into_iter().zip(found).filter(|it| !it.1.is_empty()).map(|it| it.0).collect()
}

#[derive(Default)]
struct Graph {
    /// The functions that another module must define.
    imports: EntitySet<Func>,
    /// The variables that other modules can name, and the functions other than kernels.
    exports: Vec<Node>,
}

impl Graph {
    fn find_links(&mut self, module: &mut Module, cx: &Context) {
        for func in module.functions.keys() {
            let function = &module.functions[func];
            if function.body.is_some() {
                let is_exported = !function.is_kernel() && !function.linkage.is_discardable();
                self.exports.extend(is_exported.then_some(Node::Function(func)));
            } else if !module.function_name(func).starts_with(b"llvm.")
                && !(cx.known.is_builtin)(module, func)
            {
                self.imports.insert(func);
            }
        }
        let globals = module.globals.iter();
        let exported =
            globals.filter(|it| it.1.initializer.is_some() && !it.1.linkage.is_discardable());
        self.exports.extend(exported.map(|it| Node::Global(it.0)));
    }

    fn successors(&self, module: &Module, node: Node, next: &mut Vec<Node>) {
        let node_of = |constant| match module.constants[constant].kind {
            ConstantKind::Function(func) => Some(Node::Function(func)),
            ConstantKind::Global(global) => Some(Node::Global(global)),
            ConstantKind::Aggregate(_) | ConstantKind::Expr(_) => Some(Node::Constant(constant)),
            _ => None,
        };
        match node {
            Node::Function(func) if self.imports.contains(func) => next.push(Node::Outside),
            Node::Function(func) => {
                let Some(body) = &module.functions[func].body else { return };
                for (inst, data) in &body.insts {
                    if matches!(data.op, Op::Call { callee, .. } if callee.inst().is_some()) {
                        next.push(Node::AnyTarget);
                    }
                    body.for_each_operand(inst, |it| next.extend(it.constant().and_then(node_of)));
                }
            }
            Node::Global(global) => {
                next.extend(module.globals[global].initializer.and_then(node_of))
            }
            Node::Constant(constant) => {
                module.constants.for_each_part(constant, |part| next.extend(node_of(part)));
            }
            Node::AnyTarget => for_each_address_taken(module, |it| next.push(Node::Function(it))),
            Node::Outside => next.extend(&self.exports),
            Node::AnyVariable => {}
        }
    }
}

/// Visits each function that is named anywhere but as the callee of a call.
fn for_each_address_taken(module: &Module, mut visit: impl FnMut(Func)) {
    let mut note = |value: Value| module.constants.function(value).into_iter().for_each(&mut visit);
    for constant in module.constants.keys() {
        module.constants.for_each_part(constant, |part| note(part.into()));
    }
    module.globals.values().flat_map(|it| it.initializer).for_each(|it| note(it.into()));
    for (_, body) in module.bodies() {
        for (inst, data) in &body.insts {
            match data.op {
                Op::Call { args, .. } => body[args].iter().copied().for_each(&mut note),
                _ => body.for_each_operand(inst, &mut note),
            }
        }
    }
}
