//! Applies the solution to everything but the code: types, variables, signatures and constants.
//!
//! What other modules see of a function must not change. So an exported function whose type changes
//! becomes internal, and a wrapper with the old type takes over its name and its address:
//!
//! ```text
//! define i32 @sum(ptr %p) { CODE }
//!     =>
//! define internal i32 @sum.inner(ptr addrspace(4) %p) { CODE }
//! define i32 @sum(ptr %p) { ... }    ; casts %p, and calls @sum.inner
//! ```

use llspv_ir::{
    CastOp, Constant, ConstantKind, Expr, Fault, Func, Function, Global, GlobalVariable, Inst,
    Linkage, MdNode, Module, Notes, Op, Result, SecondaryMap, Site, Type, TypeData,
};

use super::casts::convert_constant;
use super::flows::Flows;
use super::graph::Node;
use crate::references::References;
use crate::thunks::{forward, unique_name};

/// What has become of the module's types, constants and functions.
#[derive(Default)]
pub(super) struct Retyped {
    /// The types that change when their pointers are those of the heap.
    types: SecondaryMap<Type, Option<Type>>,
    /// The constants that change. A pointer becomes one into the space that it really points into,
    /// and each use converts it from there.
    pub constants: SecondaryMap<Constant, Option<Constant>>,
    /// The old signature of each function that has a new one.
    pub signatures: SecondaryMap<Func, Option<Type>>,
    /// Each wrapper, with the function that it calls.
    pub wrappers: Vec<(Func, Func)>,
}

impl Retyped {
    /// Returns `ty` with the pointers of the heap in place of its own.
    pub fn in_heap(&self, ty: Type) -> Type {
        self.types[ty].unwrap_or(ty)
    }

    pub fn constant(&self, constant: Constant) -> Constant {
        self.constants[constant].unwrap_or(constant)
    }

    /// Returns the new type of a value that has the type `ty` and the node `node`.
    pub fn value_type(
        &self,
        module: &mut Module,
        flows: &Flows,
        ty: Type,
        node: Option<Node>,
    ) -> Type {
        match node.filter(|_| module.types.address_space(ty).is_some()) {
            Some(node) => module.types.pointer(flows.graph.space(node)),
            None => self.in_heap(ty),
        }
    }
}

pub(super) fn apply(
    module: &mut Module,
    flows: &Flows,
    references: &References,
) -> Result<Retyped> {
    let mut retyped = Retyped::default();
    for ty in module.types.keys().filter(|&ty| module.types.holds_pointer(ty)).collect::<Vec<_>>() {
        let mut data = module.types[ty].clone();
        data.parts_mut().for_each(|part| *part = retyped.in_heap(*part));
        if let TypeData::Pointer(space) = &mut data {
            *space = flows.heap(*space).map_or(*space, |heap| flows.graph.space(heap));
        }
        retyped.types[ty] = Some(module.types.intern(data)).filter(|&new| new != ty);
    }
    for global in references.globals.iter() {
        place(module, flows, &mut retyped, global).map_err(|it| it.at(Site::Global(global)))?;
    }
    for func in references.functions.iter() {
        if module.functions[func].body.is_some() {
            change_signature(module, flows, &mut retyped, func);
        }
    }
    for old in references.constants.iter() {
        if retyped.constants[old].is_none() {
            retyped.constants[old] =
                Some(rebuild(module, flows, &retyped, old)).filter(|&it| it != old);
        }
    }
    for global in module.globals.keys() {
        let GlobalVariable { value_type, initializer, .. } = module.globals[global];
        let ty = retyped.in_heap(value_type);
        let convert = |old| convert_constant(module, flows.scope.spaces, retyped.constant(old), ty);
        module.globals[global].initializer = initializer.map(convert);
        module.globals[global].value_type = ty;
    }
    for node in module.metadata.nodes.keys() {
        if let Some(global) =
            module.metadata.constant(node).and_then(|it| module.constants.global(it))
        {
            module.metadata[node] = MdNode::Constant(module.global_address(global));
        }
    }
    Ok(retyped)
}

/// Moves a variable to the space of its node.
///
/// One that other modules know to be in constant memory has to stay there, so this module uses a
/// copy of it.
fn place(module: &mut Module, flows: &Flows, retyped: &mut Retyped, global: Global) -> Result<()> {
    let data = module.globals[global].clone();
    let space = flows.globals[global].map_or(data.space, |node| flows.graph.space(node));
    if space == data.space {
        return Ok(());
    }
    let (old, constant) = (module.global_address(global), flows.scope.spaces.constant);
    let mut moved = global;
    if data.space == constant && data.initializer.is_none() {
        return Err(Fault::unsupported(CANNOT_LEAVE_CONSTANT_MEMORY));
    } else if data.space == constant && !data.linkage.is_local() {
        let name = module.symbols.fresh([&module.symbols[data.name], b".global"].concat());
        moved = module.globals.push(GlobalVariable { name, linkage: Linkage::Private, ..data });
    } else if space == constant {
        module.globals[global].is_constant = true;
        if !data.linkage.is_local() {
            module.globals[global].linkage = Linkage::Internal;
        }
    }
    module.globals[moved].space = space;
    retyped.constants[old] = Some(module.global_address(moved));
    Ok(())
}

pub(super) const CANNOT_LEAVE_CONSTANT_MEMORY: &str =
    "a pointer to another module's constant memory cannot be cast to any other address space";

fn change_signature(module: &mut Module, flows: &Flows, retyped: &mut Retyped, func: Func) {
    let (nodes, old) = (&flows.functions[func], module.functions[func].signature);
    let mut signature = module.types[old].clone();
    let params = (0..).map(|index| nodes.values[Inst::from_u32(index)]);
    for (part, node) in signature.parts_mut().zip([nodes.result].into_iter().chain(params)) {
        *part = retyped.value_type(module, flows, *part, node);
    }
    let new = module.types.intern(signature);
    if new == old {
        return;
    }
    // The host sets a kernel's arguments alike for global and constant memory.
    if flows.open.contains(func) && !module.functions[func].is_kernel() {
        let wrapper = add_wrapper(module, func);
        let [old, new] = [func, wrapper].map(|it| module.function_address(it));
        retyped.constants[old] = Some(new);
        retyped.wrappers.push((wrapper, func));
    }
    module.functions[func].signature = new;
    retyped.signatures[func] = Some(old);
}

/// Gives the name and the linkage of `func` to a new function that only calls it.
fn add_wrapper(module: &mut Module, func: Func) -> Func {
    let name = unique_name(module, [module.function_name(func), b".inner"].concat());
    let inner = &mut module.functions[func];
    let (body, notes) = (inner.body.take(), std::mem::take(&mut inner.notes));
    let wrapper = Function { notes: Notes::default(), ..inner.clone() };
    (inner.name, inner.linkage, inner.body, inner.notes) = (name, Linkage::Internal, body, notes);
    let wrapper = module.functions.push(wrapper);
    forward(module, wrapper, func);
    wrapper
}

/// Returns the new form of a constant whose parts have theirs.
fn rebuild(module: &mut Module, flows: &Flows, retyped: &Retyped, old: Constant) -> Constant {
    let (old_type, scope) = (module.constants[old].ty, flows.scope);
    let mut ty = retyped.in_heap(old_type);
    let in_heap = |module: &mut Module, part: Constant| {
        let ty = retyped.in_heap(module.constants[part].ty);
        convert_constant(module, scope.spaces, retyped.constant(part), ty)
    };
    match &module.constants[old].kind {
        ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => in_heap(module, old),
        ConstantKind::Aggregate(members) => {
            if ty == old_type && members.iter().all(|&it| retyped.constants[it].is_none()) {
                return old;
            }
            let mut members = members.clone();
            members.iter_mut().for_each(|member| *member = in_heap(module, *member));
            module.constants.aggregate(&module.types, ty, members)
        }
        ConstantKind::Expr(expr) => {
            let Expr { mut op, mut pool } = (**expr).clone();
            if let Op::Cast { op: CastOp::AddrSpaceCast, value, .. } = op {
                let source = value.constant().expect("the parts of a constant are constants");
                return rebuild_cast(module, flows, retyped, old, source);
            }
            let is_scalar = module.types.address_space(ty).is_some();
            let base = match &mut op {
                Op::Gep { source, base, .. } => {
                    *source = retyped.in_heap(*source);
                    Some(*base)
                }
                Op::Cast { op: CastOp::BitCast, value, .. } => Some(*value),
                _ => None,
            };
            op.map_operands(&mut pool, &mut [], |operand| {
                let part = operand.constant().expect("the parts of a constant are constants");
                let new = retyped.constant(part);
                let new_type = module.constants[new].ty;
                if base == Some(operand) && is_scalar && module.types.lanes(new_type).is_none() {
                    ty = new_type;
                    new.into()
                } else {
                    in_heap(module, part).into()
                }
            });
            module.constants.expr(ty, op, pool)
        }
        _ => old,
    }
}

/// Returns the new form of `cast`, a constant `addrspacecast` of `source`.
fn rebuild_cast(
    module: &mut Module,
    flows: &Flows,
    retyped: &Retyped,
    cast: Constant,
    source: Constant,
) -> Constant {
    let (scope, new) = (flows.scope, retyped.constant(source));
    let [from, to] = [source, cast].map(|it| module.constants[it].ty);
    let is_inferred = module.types.address_space(to).is_some_and(|it| scope.includes(it));
    if !scope.follows_cast(&module.types, from, to) {
        let source = convert_constant(module, scope.spaces, new, from);
        module.constants.expr(to, Op::cast(CastOp::AddrSpaceCast, source.into()), [])
    } else if is_inferred && (scope.narrows || new != source) {
        new
    } else {
        convert_constant(module, scope.spaces, new, retyped.in_heap(to))
    }
}
