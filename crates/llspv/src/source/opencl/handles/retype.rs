//! Writes the inferred handle types into signatures, instructions and variables, in place.
//!
//! ```text
//! %slot = alloca ptr             ;      %slot = alloca target("spirv.Event")
//! store ptr %event, ptr %slot    ;  =>  store target("spirv.Event") %event, ptr %slot
//! %e = load ptr, ptr %slot       ;      %e = load target("spirv.Event"), ptr %slot
//! ```
//!
//! A generic builtin gets one declaration for each signature that it is called with. An operand may
//! be left with another type than its use expects, so the module is not valid again until
//! [`super::casts`] has converted those.

use llspv_ir::{
    AttributeList, AttributeSet, Body, CallSiteData, CastOp, Constant, ConstantKind, Func,
    Function, Inst, Module, Op, PrimaryMap, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::casts::expected_type;
use super::classes::{Member, Node};
use super::evidence::{Claim, RESULT};
use super::infer::{Inferred, integer_constant};
use super::spelling::{self, is_handle};

/// The types of a function's result and of its parameters, in that order.
type SignatureParts = SmallVec<[Type; 8]>;

/// Gives every value that inference found to be a handle its handle type.
pub(super) fn retype(module: &mut Module, inferred: Inferred) {
    let old_signatures = module.functions.values().map(|function| function.signature).collect();
    let mut retyper = Retyper { inferred, old_signatures, instances: FxHashMap::default() };
    module.functions.keys().for_each(|func| retyper.retype_signature(module, func));
    for func in module.functions.keys() {
        if let Some(mut body) = module.functions[func].body.take() {
            retyper.retype_body(module, func, &mut body);
            module.functions[func].body = Some(body);
        }
    }
}

struct Retyper {
    inferred: Inferred,
    /// Each function's signature before retyping, by which direct calls are recognised.
    old_signatures: PrimaryMap<Func, Type>,
    /// The declaration of a generic function for each signature that it is called with. The first
    /// signature takes over the original declaration, which an entry with `None` records.
    instances: FxHashMap<(Func, Option<Type>), Func>,
}

impl Retyper {
    /// Returns the complete handle type of a node, or `None` if it is not a handle.
    fn handle(&mut self, module: &mut Module, node: Node) -> Option<Type> {
        spelling::completed(module, self.inferred.classes.handle(node)?)
    }

    /// Returns the new type of a value whose type was `old`.
    fn type_of(&mut self, module: &mut Module, node: Node, old: Type) -> Type {
        let follows = self.inferred.follows(module, old);
        follows.then(|| self.handle(module, node)).flatten().unwrap_or(old)
    }

    fn retype_signature(&mut self, module: &mut Module, func: Func) {
        let mut parts: SignatureParts = module.types.parts(self.old_signatures[func]).collect();
        let result = self.inferred.functions[func].result;
        for (part, ty) in parts.iter_mut().enumerate() {
            *ty = self.type_of(module, result.after(part), *ty);
        }
        let evidence = &self.inferred.functions[func].evidence;
        for &(part, claim) in evidence.claims.iter().filter(|_| evidence.is_generic) {
            if let Claim::Handle(claimed) = claim
                && !is_handle(&module.types, parts[part])
            {
                parts[part] = spelling::completed(module, claimed).unwrap_or(parts[part]);
            }
        }
        set_signature(module, func, &parts);
    }

    fn retype_body(&mut self, module: &mut Module, func: Func, body: &mut Body) {
        for inst in body.insts.keys() {
            let (node, old) = (self.inferred.functions[func].of(inst), body[inst].ty);
            let ty = self.type_of(module, node, old);
            if let Some(value) = integer_constant(module, body, inst).filter(|_| ty != old) {
                body.insts[inst].op = Op::cast(CastOp::IntToPtr, value);
            }
            body.insts[inst].ty = ty;
            self.retype_memory(module, func, body, inst);
        }
        for inst in body.insts.keys() {
            self.retype_call(module, body, inst);
            retype_constants(module, func, body, inst);
        }
    }

    /// Makes an `alloca`, a `getelementptr` or a stored constant name the handle type that the
    /// memory holds. This applies to single handles and arrays of them. A struct keeps its pointer
    /// fields, which are as wide as handles.
    fn retype_memory(&mut self, module: &mut Module, func: Func, body: &mut Body, inst: Inst) {
        let is_variable = |body: &Body, pointer: Value| {
            pointer.inst().is_some_and(|it| matches!(body[it].op, Op::Alloca { .. }))
        };
        let (address, holds_integers) = match body[inst].op {
            Op::Alloca { allocated, .. } => (inst.into(), allocated == Type::I32),
            Op::Gep { base, .. } => (base, false),
            Op::Store { pointer, value, .. } if value.constant().is_some() => {
                (pointer, is_variable(body, pointer))
            }
            _ => return,
        };
        let Some(handle) = self.content(module, func, address) else { return };
        let is_sampler = holds_integers && handle == spelling::sampler(module);
        let holding = |module: &mut Module, ty| match ty {
            Type::I32 if is_sampler => handle,
            _ => with_handle(module, ty, handle),
        };
        match &mut body.insts[inst].op {
            Op::Alloca { allocated, align, .. } => {
                *allocated = holding(module, *allocated);
                *align = module.types.align(handle).max(*align);
            }
            Op::Gep { source, .. } => *source = holding(module, *source),
            Op::Store { value, .. } => {
                let Some(constant) = value.constant() else { return };
                if holding(module, module.constants[constant].ty) == handle {
                    *value = as_type(module, constant, handle).into();
                }
            }
            _ => {}
        }
    }

    /// Returns the type of the handle that is stored at `address`, or `None` if none is.
    fn content(&mut self, module: &mut Module, func: Func, address: Value) -> Option<Type> {
        let address = self.inferred.node(module, func, address)?;
        let content = self.inferred.classes.existing_member(address, Member::Content)?;
        self.handle(module, content)
    }

    /// Makes a direct call agree with the new signature of its callee.
    fn retype_call(&mut self, module: &mut Module, body: &mut Body, inst: Inst) {
        let Op::Call { math, site, callee, args } = body[inst].op else { return };
        let is_direct =
            |&func: &Func| self.old_signatures[func] == module.attributes[site].signature;
        let Some(mut func) = module.constants.function(callee).filter(is_direct) else { return };
        if self.inferred.functions[func].evidence.is_generic {
            let given = std::iter::once(inst.into()).chain(body[args].iter().copied());
            let given: SignatureParts =
                given.map(|it| body.type_of(&module.constants, it)).collect();
            func = self.instance(module, func, &given);
        }
        let (old, signature) = (module.attributes[site], module.functions[func].signature);
        let attributes = without_handles(module, old.attributes, signature);
        if (signature, attributes) != (old.signature, old.attributes) {
            let site = module.attributes.call_site(CallSiteData { signature, attributes, ..old });
            let callee = module.function_address(func).into();
            body.insts[inst].op = Op::Call { math, site, callee, args };
        }
    }

    /// Returns the declaration of a generic function for a call whose result and arguments have the
    /// `given` types.
    fn instance(&mut self, module: &mut Module, func: Func, given: &[Type]) -> Func {
        let mut parts: SignatureParts = module.types.parts(self.old_signatures[func]).collect();
        for &(part, claim) in &self.inferred.functions[func].evidence.claims {
            if let Claim::Handle(claimed) = claim {
                let fits = spelling::kind(module, given[part]) == spelling::kind(module, claimed);
                let own = Some(parts[part]).filter(|&ty| is_handle(&module.types, ty));
                let otherwise = spelling::completed(module, own.unwrap_or(claimed));
                parts[part] = if fits { given[part] } else { otherwise.unwrap_or(parts[part]) };
            }
        }
        if is_handle(&module.types, given[RESULT]) && !is_handle(&module.types, parts[RESULT]) {
            parts[RESULT] = given[RESULT];
        }
        let signature = with_parts(module, self.old_signatures[func], &parts);
        if let Some(&known) = self.instances.get(&(func, Some(signature))) {
            return known;
        }
        let is_taken = self.instances.insert((func, None), func).is_some();
        let instance = if is_taken { redeclare(module, func) } else { func };
        set_signature(module, instance, &parts);
        self.instances.insert((func, Some(signature)), instance);
        instance
    }
}

/// Adds a copy of a declaration. Its name gets a suffix like `.12`, as LLVM would give it, which
/// the demangler ignores.
fn redeclare(module: &mut Module, func: Func) -> Func {
    let mut name = module.function_name(func).to_vec();
    while module.symbols.find(&name).is_some() {
        name.extend(format!(".{}", module.functions.len()).bytes());
    }
    let name = module.symbols.intern(&name);
    let copy = Function { name, ..module.functions[func].clone() };
    module.functions.push(copy)
}

/// Returns a function type with these parts, which is variadic if `signature` is.
fn with_parts(module: &mut Module, signature: Type, parts: &[Type]) -> Type {
    let variadic = module.types.is_variadic(signature);
    let (result, params) = (parts[RESULT], parts[1..].into());
    module.types.intern(TypeData::Function { result, params, variadic })
}

/// Changes a function's signature, and drops the attributes and pointee hints of its handles.
fn set_signature(module: &mut Module, func: Func, parts: &[Type]) {
    let Function { signature, attributes, .. } = module.functions[func];
    let signature = with_parts(module, signature, parts);
    let attributes = without_handles(module, attributes, signature);
    let function = &mut module.functions[func];
    (function.signature, function.attributes) = (signature, attributes);
    for (hint, &param) in function.pointee_hints.iter_mut().zip(&parts[1..]) {
        *hint = hint.filter(|_| !is_handle(&module.types, param));
    }
}

/// Returns `list` without the attributes on handles, which were meant for a pointer or an integer.
fn without_handles(module: &mut Module, list: AttributeList, signature: Type) -> AttributeList {
    let mut sets = SmallVec::<[AttributeSet; 10]>::from_slice(&module.attributes[list]);
    let mut changed = false;
    for (set, ty) in sets.iter_mut().skip(AttributeList::RESULT).zip(module.types.parts(signature))
    {
        if is_handle(&module.types, ty) {
            changed |= std::mem::replace(set, AttributeSet::EMPTY) != AttributeSet::EMPTY;
        }
    }
    if changed { module.attributes.list(&sets) } else { list }
}

/// Returns `ty` with `handle` replacing the pointer or partial handle that it is, or is an array
/// of. Any other type is returned unchanged.
fn with_handle(module: &mut Module, ty: Type, handle: Type) -> Type {
    let types = &module.types;
    match types[ty] {
        TypeData::Array { element, len } => {
            let element = with_handle(module, element, handle);
            module.types.array(element, len)
        }
        TypeData::Pointer(_) if types.size(ty) == types.size(handle) => handle,
        TypeData::Target(_) if spelling::is_partial(module, ty) => handle,
        _ => ty,
    }
}

/// Gives constant operands the types that their uses expect. This cannot wait for `casts`, which
/// inserts instructions before the use and so could not convert the operand of a phi.
fn retype_constants(module: &mut Module, func: Func, body: &mut Body, inst: Inst) {
    let (instruction, mut position) = (body[inst], 0);
    body.map_operands(inst, |operand| {
        position += 1;
        let Some(constant) = operand.constant() else { return operand };
        let expected = expected_type(module, func, instruction, position - 1);
        expected.map_or(operand, |ty| as_type(module, constant, ty).into())
    });
}

/// Returns `constant` as a constant of type `ty`, through a cast unless it is zero or undefined.
fn as_type(module: &mut Module, constant: Constant, ty: Type) -> Constant {
    let constants = &mut module.constants;
    match &constants[constant].kind {
        _ if constants[constant].ty == ty => constant,
        kind @ (ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison) => {
            constants.intern(ty, kind.clone())
        }
        _ => constants.expr(ty, Op::cast(CastOp::BitCast, constant.into()), []),
    }
}
