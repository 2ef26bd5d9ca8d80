//! Helps passes to add functions, and to change the signature of one that other modules or the host may call.
//!
//! [`split`] moves the code to a new *inner* function with the new signature, and the module's own calls go
//! to that. The original, or *outer*, function keeps its name and its signature and becomes a thunk, which
//! only calls the inner one:
//!
//! ```text
//! define i32 @f(ptr %p) {      define i32 @f(ptr %p) {
//!   ; the code             =>    ; converts %p, and calls @f.inner
//! }                            }
//!                              define internal i32 @f.inner(ptr addrspace(4) %p) {
//!                                ; the code
//!                              }
//! ```

use llspv_ir::{
    Align, AttributeData, AttributeFlags, Body, Builder, CallSiteData, CallingConvention, CastOp,
    EntityRef, FastMath, Func, Function, Inst, Intrinsic, Linkage, Module, Notes, Op, PointeeRole,
    Result, Rewrite, Rewriter, Symbol, Type, Value, Visit,
};

/// Adds a function that no other module can name. It has no body yet.
pub fn add_internal_function(module: &mut Module, name: &[u8], signature: Type) -> Func {
    let name = unique_name(module, name.to_vec());
    module.functions.push(Function {
        linkage: Linkage::Internal,
        convention: CallingConvention::SPIR_FUNC,
        ..Function::new(name, signature)
    })
}

/// Interns a name for the function that is about to be added. If it is taken, the function's number
/// tells it apart, so that many requests for one name take linear time.
pub(crate) fn unique_name(module: &mut Module, mut name: Vec<u8>) -> Symbol {
    if module.symbols.find(&name).is_some() || name.starts_with(b".") {
        name.extend(format!(".{}", module.functions.len()).bytes());
    }
    module.symbols.fresh(name)
}

/// Gives `func` the body that `build` makes from its parameters. `build` starts in the entry block,
/// and must end each block.
pub fn define(
    module: &mut Module,
    rewriter: &mut Rewriter,
    func: Func,
    build: impl FnMut(&mut Builder, &[Value]) -> Result<()>,
) -> Result<()> {
    /// Replaces the only instruction of a placeholder.
    struct Define<F>(F);
    impl<F: FnMut(&mut Builder, &[Value]) -> Result<()>> Rewrite for Define<F> {
        fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
            (self.0)(b, &Vec::from_iter(visit.old.params().map(|param| visit.mapped(param))))?;
            Ok(Some(crate::nothing(b)))
        }
    }
    let mut placeholder = Body::with_params(module.signature(func).1);
    placeholder.begin(Symbol::EMPTY);
    placeholder.push(Op::Unreachable, Type::VOID);
    module.functions[func].body = Some(placeholder);
    rewriter.rewrite(module, func, &mut Define(build))
}

/// Returns a body with one more parameter, of type `ty`, after the others.
pub(crate) fn with_parameter(old: &Body, ty: Type) -> Body {
    let params = Vec::from_iter(old.params().map(|param| old[param].ty).chain([ty]));
    with_last_parameter(old, &params, |_| {})
}

/// Returns a body with the new `params`, of which the last is inserted and the others are old ones.
///
/// The old parameters that follow those are replaced by the instructions that `prologue` appends,
/// one for each. So the index of every instruction from the last parameter on grows by one.
pub(crate) fn with_last_parameter(
    old: &Body,
    params: &[Type],
    prologue: impl FnOnce(&mut Body),
) -> Body {
    let (mut body, kept) = (Body::with_params(params), params.len() - 1);
    (body.values, body.edges) = (old.values.clone(), old.edges.clone());
    body.origins = old.insts.keys().map(|inst| old.origin(inst)).collect();
    body.origins.insert(kept, body.origins[kept].location_only());
    let moved = |value: Value| match value.inst() {
        Some(inst) if inst.index() >= kept => Inst::new(inst.index() + 1).into(),
        _ => value,
    };
    let mut prologue = Some(prologue);
    for block in old.blocks() {
        body.begin(old.block_name(block));
        prologue.take().into_iter().for_each(|prologue| prologue(&mut body));
        for inst in old.block_insts(block) {
            let inst = body.push(old[inst].op, old[inst].ty);
            body.map_operands(inst, moved);
        }
    }
    body.records.clone_from(&old.records);
    for record in &mut body.records {
        record.before = Inst::new(record.before.index() + 1);
        record.map_values(|value| Some(moved(value)));
    }
    body
}

/// Gives `func` a body that passes its arguments to `callee`, which has the same signature.
pub(crate) fn forward(module: &mut Module, func: Func, callee: Func) {
    let Function { signature, attributes, convention, .. } = module.functions[callee];
    let (result, params) = module.signature(callee);
    let mut body = Body::with_params(params);
    let args = body.value_list(body.params().map(Value::from));
    let site = module.attributes.call_site(CallSiteData { signature, attributes, convention });
    let callee = module.function_address(callee).into();
    body.begin(Symbol::EMPTY);
    let call = body.push(Op::Call { math: FastMath::empty(), site, callee, args }, result);
    body.push(Op::Return { value: (result != Type::VOID).then_some(call.into()) }, Type::VOID);
    module.functions[func].body = Some(body);
}

/// Moves the body of `func` to a new inner function with `signature`, and returns that function.
///
/// The pass must then rewrite the moved body to fit the signature. `func` is left calling itself,
/// so the rewrite that redirects all calls of `func` to the inner function also completes the
/// thunk.
pub(crate) fn split(module: &mut Module, func: Func, signature: Type) -> Func {
    let name = unique_name(module, [module.function_name(func), b".inner"].concat());
    let outer = &mut module.functions[func];
    let flags = module.attributes.of_function(outer.attributes).flags
        & (AttributeFlags::CONVERGENT | AttributeFlags::ALWAYS_INLINE | AttributeFlags::NO_INLINE);
    let set = module.attributes.set(AttributeData { flags, ..AttributeData::default() });
    let mut notes = Notes::default();
    for param in outer.body.iter().flat_map(Body::params) {
        notes.names[param] = outer.notes.names[param];
    }
    let inner = Function {
        linkage: Linkage::Internal,
        convention: CallingConvention::SPIR_FUNC,
        attributes: module.attributes.list(&[set]),
        location: outer.location,
        body: outer.body.take(),
        notes: std::mem::replace(&mut outer.notes, notes),
        ..Function::new(name, signature)
    };
    forward(module, func, func);
    module.functions.push(inner)
}

/// Replaces each argument that `outer` takes `byval` by a pointer to a copy. An inner function has
/// no `byval` parameters, so its callers make those copies themselves.
pub(crate) fn copy_byval_arguments(b: &mut Builder, outer: Func, args: &mut [Value]) {
    for (index, arg) in args.iter_mut().enumerate() {
        let param = b.module.attributes.of_param(b.module.functions[outer].attributes, index);
        let (Some(ty), least) = (param.pointee_as(PointeeRole::ByVal), param.align) else {
            continue;
        };
        let copy = copy_to_stack(b, *arg, ty, least);
        *arg = b.cast(CastOp::AddrSpaceCast, copy, b.type_of(*arg));
    }
}

/// Returns a new variable that holds a copy of the `ty` at `source`. It is aligned for `ty`, or to
/// `least` if that is more.
pub(crate) fn copy_to_stack(
    b: &mut Builder,
    source: Value,
    ty: Type,
    least: Option<Align>,
) -> Value {
    let (copy, size_type) = (b.aligned_alloca(ty, least), b.size_type(source));
    let (size, volatile) = (b.number(size_type, b.module.types.size(ty)), b.number(Type::I1, 0));
    b.call_intrinsic(Intrinsic::MemCpy, Type::VOID, &[copy, source, size, volatile]);
    copy
}
