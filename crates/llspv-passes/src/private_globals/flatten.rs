//! Makes every private pointer generic, so that it can point to a global as well as to a variable.
//!
//! The private globals move to global memory, and their addresses are cast to generic pointers, as
//! are those of `alloca`s. What other modules and the host see of a function stays as it was, so a
//! function whose signature changes gets a [thunk](crate::thunks):
//!
//! ```text
//! @g = global i32 0
//! define void @set(ptr %p) { store i32 1, ptr %p ... }
//! call void @set(ptr @g)
//!
//! =>
//!
//! @g = addrspace(1) global i32 0
//! define void @set(ptr %p) { ... }    ; casts %p, and calls @set.inner
//! define internal void @set.inner(ptr addrspace(4) %p) { store i32 1, ptr addrspace(4) %p ... }
//! %q = addrspacecast ptr addrspace(1) @g to ptr addrspace(4)
//! call void @set.inner(ptr addrspace(4) %q)
//! ```
//!
//! A declared function still takes private pointers. It can be passed null, a pointer that visibly
//! leads to an `alloca`, or a private copy of a constant. Any other pointer is an error.

use llspv_ir::{
    AttributeFlags, Builder, CallSiteData, CastOp, ConstantKind, Fault, Func, GlobalVariable,
    Intrinsic, Module, Op, Result, Rewrite, SecondaryMap, Type, TypeData, Value, Visit,
};

use crate::expand::{expand_operations, is_on_stack, underlying_object};
use crate::resolve_symbols::relocate;
use crate::substitute::{Substitution, cast_address};
use crate::thunks::{copy_byval_arguments, copy_to_stack, split};
use crate::{AddressSpaces, Context, KnownFunctions, nothing};

const ADVICE: &str = "declare such globals in address space 1 or 2";

pub(super) fn flatten(module: &mut Module, cx: &mut Context) -> Result<()> {
    let (spaces, known) = (cx.legality.spaces, cx.known);
    let mut substitution = Substitution::default();
    for old in module.types.keys() {
        let new = with_generic_pointers(module, spaces, &substitution, old);
        substitution.types.insert(old, new);
    }
    let generic = module.types.pointer(spaces.generic);
    for global in module.globals.keys() {
        let data = &mut module.globals[global];
        data.value_type = substitution.ty(data.value_type);
        if data.space == spaces.private {
            let [old, new] = relocate(module, global, spaces.global);
            substitution.constants.insert(old, cast_address(module, new, generic));
        }
    }
    substitution.apply(module)?;
    let mut inner = SecondaryMap::new();
    for func in module.functions.keys() {
        let function = &module.functions[func];
        let signature = substitution.ty(function.signature);
        if function.body.is_some() && signature != function.signature {
            inner[func] = Some(split(module, func, signature));
        }
    }
    for func in module.functions.keys() {
        let is_outer = inner[func].is_some();
        cx.rewriter.rewrite(
            module,
            func,
            &mut Flatten { substitution: &substitution, known, inner: &inner, is_outer },
        )?;
    }
    // The addresses of the globals have become constant expressions, which must be expanded.
    expand_operations(module, cx)
}

/// Returns `ty` with each private pointer in it made generic. `done` must have the type's parts.
fn with_generic_pointers(
    module: &mut Module,
    spaces: AddressSpaces,
    done: &Substitution,
    ty: Type,
) -> Type {
    let mut data = module.types[ty].clone();
    data.parts_mut().for_each(|part| *part = done.ty(*part));
    if matches!(data, TypeData::Pointer(space) if space == spaces.private) {
        data = TypeData::Pointer(spaces.generic);
    }
    module.types.intern(data)
}

struct Flatten<'a> {
    substitution: &'a Substitution,
    known: KnownFunctions,
    /// The inner function of each function whose signature changes.
    inner: &'a SecondaryMap<Func, Option<Func>>,
    /// Whether the function is a thunk, which keeps its types and only calls its inner function.
    is_outer: bool,
}

impl Rewrite for Flatten<'_> {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Result<Type> {
        Ok(if self.is_outer { ty } else { self.substitution.ty(ty) })
    }

    fn instruction(&mut self, b: &mut Builder, mut visit: Visit) -> Result<Option<Value>> {
        let value = match &mut visit.op {
            Op::Alloca { allocated, .. } => {
                *allocated = self.substitution.ty(*allocated);
                b.push(visit.op, visit.old[visit.inst].ty)
            }
            Op::Gep { source, .. } => {
                *source = self.substitution.ty(*source);
                b.push(visit.op, visit.ty)
            }
            Op::Cast { op: CastOp::AddrSpaceCast, value, .. } => *value,
            &mut Op::Call { site, callee, args, .. } => match b.module.constants.function(callee) {
                Some(func) if b.module.intrinsic(func).is_some() => {
                    return Ok(call_new_overload(b, visit));
                }
                Some(func) => self.call(b, func, visit, b.body[args].to_vec())?,
                None if self.changes(b.module.attributes[site].signature) => {
                    let message = "a call through a pointer cannot pass private pointers, since they may point to globals in address space 0";
                    return Err(Fault::unsupported(message).note(ADVICE));
                }
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        if visit.ty == Type::VOID { Ok(Some(value)) } else { convert(b, value, visit.ty).map(Some) }
    }
}

impl Flatten<'_> {
    fn changes(&self, ty: Type) -> bool {
        self.substitution.ty(ty) != ty
    }

    /// Calls the inner function of `func` if it has one. Otherwise it calls `func`, and casts the
    /// arguments back to private pointers where that is known to be safe.
    fn call(
        &self,
        b: &mut Builder,
        func: Func,
        visit: Visit,
        mut args: Vec<Value>,
    ) -> Result<Value> {
        let callee = self.inner[func].unwrap_or(func);
        let params = b.module.signature(callee).1.to_vec();
        for (index, (arg, &param)) in args.iter_mut().zip(&params).enumerate() {
            if callee == func
                && b.type_of(*arg) != param
                && !b.is_zero(*arg)
                && !is_on_stack(b, *arg)
            {
                if let Some(copy) = private_copy(b, self.known, func, index, *arg) {
                    *arg = copy;
                    continue;
                }
                let name = b.module.symbols.display(b.module.functions[func].name);
                return Err(Fault::unsupported(format!(
                    "`{name}` takes a private pointer, but this one may point to a global in address space 0"
                )).note(ADVICE));
            }
            *arg = convert(b, *arg, param)?;
        }
        if callee != func {
            copy_byval_arguments(b, func, &mut args);
            return Ok(b.call(callee, &args));
        }
        let mut op = visit.op;
        if let Op::Call { args: list, .. } = &mut op {
            *list = b.body.value_list(args);
        }
        Ok(b.push(op, visit.old[visit.inst].ty))
    }
}

/// If `arg` points into a constant global, copies that to the stack and returns the same offset in
/// the copy. The callee must not keep the address, or it could tell the two apart.
fn private_copy(
    b: &mut Builder,
    known: KnownFunctions,
    callee: Func,
    index: usize,
    arg: Value,
) -> Option<Value> {
    let (module, root) = (&*b.module, underlying_object(b, arg).0);
    let ConstantKind::Expr(expr) = &module.constants[root.constant()?].kind else { return None };
    let Op::Cast { op: CastOp::AddrSpaceCast, value, .. } = expr.op else { return None };
    let global = module.constants.global(value)?;
    let GlobalVariable { is_constant: true, value_type, align, .. } = module.globals[global] else {
        return None;
    };
    let flags = module.attributes.of_param(module.functions[callee].attributes, index).flags;
    if !flags.contains(AttributeFlags::NO_CAPTURE) && !(known.captures_nothing)(module, callee) {
        return None;
    }
    let (copy, size_type) = (copy_to_stack(b, value, value_type, align), b.size_type(arg));
    let [address, start] = [arg, root].map(|pointer| b.cast(CastOp::PtrToInt, pointer, size_type));
    let offset = b.sub(address, start);
    Some(b.byte_offset(copy, offset))
}

/// Casts the pointers in a value, at any depth, to those of `ty`.
fn convert(b: &mut Builder, value: Value, ty: Type) -> Result<Value> {
    if b.type_of(value) == ty || !b.module.types.is_aggregate(ty) {
        return Ok(b.cast(CastOp::AddrSpaceCast, value, ty));
    }
    b.reserve(b.module.types.member_count(ty).unwrap_or(0))?;
    let mut members = b.members(value);
    for (member, index) in members.iter_mut().zip(0..) {
        *member = convert(b, *member, b.module.types.member(ty, index).expect("it has as many"))?;
    }
    Ok(b.compose(ty, &members))
}

/// Repeats a call of an intrinsic with the overload that the new types of its pointers need, or
/// drops it if it is only a hint. Returns `None` for any other instruction.
pub(super) fn call_new_overload(b: &mut Builder, visit: Visit) -> Option<Value> {
    let Op::Call { site, callee, args, .. } = visit.op else { return None };
    let intrinsic = b.module.intrinsic(b.module.constants.function(callee)?)?;
    let args = b.body[args].to_vec();
    if !args.iter().any(|&arg| b.module.types.holds_pointer(b.type_of(arg))) {
        return None;
    }
    use Intrinsic::{Debug, FakeUse, LifetimeEnd, LifetimeStart, Prefetch};
    if matches!(intrinsic, LifetimeStart | LifetimeEnd | Prefetch | FakeUse | Debug) {
        return Some(nothing(b));
    }
    let attributes = b.module.attributes[site].attributes;
    let call = b.call_intrinsic(intrinsic, visit.ty, &args);
    if let Op::Call { site, .. } = &mut b.body.insts[call.inst()?].op {
        let data = CallSiteData { attributes, ..b.module.attributes[*site] };
        *site = b.module.attributes.call_site(data);
    }
    Some(call)
}
