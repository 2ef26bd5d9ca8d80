//! Writes the inferred types into the module, in place. An operand that is then not of the type
//! that its use expects is left for [`super::casts`].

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

/// A result and its parameters.
type Places = SmallVec<[Type; 8]>;

pub(super) fn retype(module: &mut Module, inferred: Inferred) {
    let old_signatures = module.functions.values().map(|function| function.signature).collect();
    let mut retyper = Retyper { inferred, old_signatures, instances: FxHashMap::default() };
    module.functions.keys().for_each(|func| retyper.declare(module, func));
    for func in module.functions.keys() {
        if let Some(mut body) = module.functions[func].body.take() {
            retyper.body(module, func, &mut body);
            module.functions[func].body = Some(body);
        }
    }
}

struct Retyper {
    inferred: Inferred,
    old_signatures: PrimaryMap<Func, Type>,
    /// The declaration of a generic function for each signature that it is called with. The entry
    /// without a signature is there once the original has been taken for one.
    instances: FxHashMap<(Func, Option<Type>), Func>,
}

impl Retyper {
    fn handle(&mut self, module: &mut Module, node: Node) -> Option<Type> {
        spelling::completed(module, self.inferred.classes.handle(node)?)
    }

    fn type_of(&mut self, module: &mut Module, node: Node, old: Type) -> Type {
        let follows = self.inferred.follows(module, old);
        follows.then(|| self.handle(module, node)).flatten().unwrap_or(old)
    }

    fn declare(&mut self, module: &mut Module, func: Func) {
        let mut places: Places = module.types.parts(self.old_signatures[func]).collect();
        let result = self.inferred.functions[func].result;
        for (place, ty) in places.iter_mut().enumerate() {
            *ty = self.type_of(module, result.after(place), *ty);
        }
        let evidence = &self.inferred.functions[func].evidence;
        for &(place, claim) in evidence.claims.iter().filter(|_| evidence.is_generic) {
            if let Claim::Handle(claimed) = claim
                && !is_handle(&module.types, places[place])
            {
                places[place] = spelling::completed(module, claimed).unwrap_or(places[place]);
            }
        }
        set_signature(module, func, &places);
    }

    fn body(&mut self, module: &mut Module, func: Func, body: &mut Body) {
        for inst in body.insts.keys() {
            let (node, old) = (self.inferred.functions[func].of(inst), body[inst].ty);
            let ty = self.type_of(module, node, old);
            if let Some(value) = integer_constant(module, body, inst).filter(|_| ty != old) {
                body.insts[inst].op = Op::cast(CastOp::IntToPtr, value);
            }
            body.insts[inst].ty = ty;
            self.memory(module, func, body, inst);
        }
        for inst in body.insts.keys() {
            self.call(module, body, inst);
            retype_constants(module, func, body, inst);
        }
    }

    /// A variable or an array of handles says so. A struct keeps its fields, which are as wide.
    fn memory(&mut self, module: &mut Module, func: Func, body: &mut Body, inst: Inst) {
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
            _ => holder(module, ty, handle),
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

    fn content(&mut self, module: &mut Module, func: Func, address: Value) -> Option<Type> {
        let address = self.inferred.node(module, func, address)?;
        let content = self.inferred.classes.existing_member(address, Member::Content)?;
        self.handle(module, content)
    }

    fn call(&mut self, module: &mut Module, body: &mut Body, inst: Inst) {
        let Op::Call { math, site, callee, args } = body[inst].op else { return };
        let is_direct =
            |&func: &Func| self.old_signatures[func] == module.attributes[site].signature;
        let Some(mut func) = module.constants.function(callee).filter(is_direct) else { return };
        if self.inferred.functions[func].evidence.is_generic {
            let given = std::iter::once(inst.into()).chain(body[args].iter().copied());
            let given: Places = given.map(|it| body.type_of(&module.constants, it)).collect();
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

    /// The declaration of a generic function for a call with these types.
    fn instance(&mut self, module: &mut Module, func: Func, given: &[Type]) -> Func {
        let mut places: Places = module.types.parts(self.old_signatures[func]).collect();
        for &(place, claim) in &self.inferred.functions[func].evidence.claims {
            if let Claim::Handle(claimed) = claim {
                let fits = spelling::kind(module, given[place]) == spelling::kind(module, claimed);
                let own = Some(places[place]).filter(|&ty| is_handle(&module.types, ty));
                let otherwise = spelling::completed(module, own.unwrap_or(claimed));
                places[place] =
                    if fits { given[place] } else { otherwise.unwrap_or(places[place]) };
            }
        }
        if is_handle(&module.types, given[RESULT]) && !is_handle(&module.types, places[RESULT]) {
            places[RESULT] = given[RESULT];
        }
        let signature = with_places(module, self.old_signatures[func], &places);
        if let Some(&known) = self.instances.get(&(func, Some(signature))) {
            return known;
        }
        let is_taken = self.instances.insert((func, None), func).is_some();
        let instance = if is_taken { redeclare(module, func) } else { func };
        set_signature(module, instance, &places);
        self.instances.insert((func, Some(signature)), instance);
        instance
    }
}

/// A copy of a declaration, named with a suffix such as LLVM gives and the demangler ignores.
fn redeclare(module: &mut Module, func: Func) -> Func {
    let mut name = module.function_name(func).to_vec();
    while module.symbols.find(&name).is_some() {
        name.extend(format!(".{}", module.functions.len()).bytes());
    }
    let name = module.symbols.intern(&name);
    let copy = Function { name, ..module.functions[func].clone() };
    module.functions.push(copy)
}

fn with_places(module: &mut Module, signature: Type, places: &[Type]) -> Type {
    let variadic = module.types.is_variadic(signature);
    let (result, params) = (places[RESULT], places[1..].into());
    module.types.intern(TypeData::Function { result, params, variadic })
}

fn set_signature(module: &mut Module, func: Func, places: &[Type]) {
    let Function { signature, attributes, .. } = module.functions[func];
    let signature = with_places(module, signature, places);
    let attributes = without_handles(module, attributes, signature);
    let function = &mut module.functions[func];
    (function.signature, function.attributes) = (signature, attributes);
    for (hint, &param) in function.pointee_hints.iter_mut().zip(&places[1..]) {
        *hint = hint.filter(|_| !is_handle(&module.types, param));
    }
}

/// The list without the attributes of handles, which were those of a pointer or an integer.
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

/// `ty` with `handle` in place of the pointer or the handle that it is, or is an array of.
fn holder(module: &mut Module, ty: Type, handle: Type) -> Type {
    let types = &module.types;
    match types[ty] {
        TypeData::Array { element, len } => {
            let element = holder(module, element, handle);
            module.types.array(element, len)
        }
        TypeData::Pointer(_) if types.size(ty) == types.size(handle) => handle,
        TypeData::Target(_) if spelling::is_partial(module, ty) => handle,
        _ => ty,
    }
}

/// Constant operands are converted here, because a phi's cannot be later.
fn retype_constants(module: &mut Module, func: Func, body: &mut Body, inst: Inst) {
    let (instruction, mut position) = (body[inst], 0);
    body.map_operands(inst, |operand| {
        position += 1;
        let Some(constant) = operand.constant() else { return operand };
        let expected = expected_type(module, func, instruction, position - 1);
        expected.map_or(operand, |ty| as_type(module, constant, ty).into())
    });
}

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
