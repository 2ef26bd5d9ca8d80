//! Repairs calls and returns.
//!
//! A call of a function that the module defines follows that function's new signature. A builtin or
//! an intrinsic is swapped for its overload for the real address spaces. Any other callee keeps its
//! type, and must be given pointers that are known to fit.

use llspv_ir::{
    AttributeFlags, Builder, CallSite, CallSiteData, CastOp, ConstantKind, Fault, Func,
    GlobalVariable, IntrinsicClass, Module, Op, PointeeRole, Result, Type, Value, Visit,
};
use smallvec::SmallVec;

use super::casts::convert_members;
use super::flows::returns_first_argument;
use super::repair::Repair;
use super::retype::CANNOT_LEAVE_CONSTANT_MEMORY;
use crate::expand::underlying_object;
use crate::nothing;
use crate::thunks::copy_to_stack;

pub(super) const ADVICE: &str =
    "flat pointers work within one module, which `--link` or `--library` can make";

type Arguments = SmallVec<[Value; 8]>;

impl Repair<'_> {
    pub fn call(&mut self, b: &mut Builder, visit: Visit) -> Result<Value> {
        let (Op::Call { callee, site, args, .. }, Op::Call { callee: old, .. }) =
            (visit.op, visit.old[visit.inst].op)
        else {
            unreachable!("it is a call")
        };
        let mut args = Arguments::from_slice(&b.body[args]);
        let signature = b.module.attributes[site].signature;
        let func = self.fitting_callee(b.module, old, signature);
        let result = match func {
            Some(func) if b.module.functions[func].body.is_some() || func == self.func => {
                self.pass_arguments(b, func, site, &mut args)?;
                return Ok(redirect(b, visit, func, &args));
            }
            Some(func) if let Some(value) = self.intrinsic(b, visit, func, &mut args) => value,
            Some(func) if let Some(overload) = self.overload(b, func, &args) => {
                self.pass_arguments(b, overload, site, &mut args)?;
                redirect(b, visit, overload, &args)
            }
            Some(func) => {
                self.pass_arguments(b, func, site, &mut args)?;
                redirect(b, visit, func, &args)
            }
            None => {
                let params = Vec::from_iter(b.module.types.parts(signature));
                for (arg, &param) in args.iter_mut().zip(&params[1..]) {
                    *arg =
                        self.pass(b, *arg, param, "a function that is called through a pointer")?;
                }
                let callee = self.convert(b, callee, self.declared_type(b.module, old));
                let (math, args) = (Default::default(), b.body.value_list(args));
                b.push(Op::Call { math, site, callee, args }, params[0])
            }
        };
        if visit.ty == Type::VOID {
            return Ok(result);
        }
        convert_members(b, self.spaces, result, visit.ty, &mut |b, value, _| {
            self.check_not_constant(b, value)
        })
    }

    /// Returns the function that the input called with that function's own types, if it did.
    fn fitting_callee(&self, module: &Module, callee: Value, signature: Type) -> Option<Func> {
        module.constants.function(callee).filter(|&func| {
            let old = self.retyped.signatures[func].unwrap_or(module.functions[func].signature);
            module.types.signature(old) == module.types.signature(signature)
        })
    }

    /// Converts the value that a `ret` returns. In a wrapper that may be to a narrower space.
    pub fn result(&mut self, b: &mut Builder, value: Value) -> Result<Value> {
        let (ty, generic) = (b.module.signature(self.func).0, self.spaces.generic);
        convert_members(b, self.spaces, value, ty, &mut |b, _, to| {
            self.loses_result |=
                self.is_wrapper && b.module.types.scalar_address_space(to) != Some(generic);
            Ok(())
        })
    }

    /// Converts the arguments to the types that `func` has now.
    fn pass_arguments(
        &self,
        b: &mut Builder,
        func: Func,
        site: CallSite,
        args: &mut [Value],
    ) -> Result<()> {
        let is_inferred = b.module.functions[func].body.is_some() || func == self.func;
        for (index, arg) in args.iter_mut().enumerate().take(b.module.signature(func).1.len()) {
            let param = b.module.signature(func).1[index];
            if b.type_of(*arg) == param {
                continue;
            }
            let lists = [b.module.functions[func].attributes, b.module.attributes[site].attributes];
            let copied = lists.into_iter().find_map(|list| {
                let param = b.module.attributes.of_param(list, index);
                Some((param.pointee_as(PointeeRole::ByVal)?, param.align))
            });
            if let Some((ty, align)) = copied
                && b.module.types.scalar_address_space(b.type_of(*arg)) != Some(self.spaces.private)
            {
                *arg = copy_to_stack(b, *arg, ty, align);
            }
            *arg = if is_inferred {
                convert_members(b, self.spaces, *arg, param, &mut |b, value, _| {
                    if self.is_wrapper { self.check_not_constant(b, value) } else { Ok(()) }
                })?
            } else {
                let arg = self.private_copy(b, func, index, *arg).unwrap_or(*arg);
                let name = format!("`{}`", b.module.symbols.display(b.module.functions[func].name));
                self.pass(b, arg, param, &name)?
            };
        }
        Ok(())
    }

    /// Converts an argument for a callee whose type is fixed, or fails if it may not fit.
    fn pass(&self, b: &mut Builder, arg: Value, param: Type, callee: &str) -> Result<Value> {
        convert_members(b, self.spaces, arg, param, &mut |b, value, to| {
            let is_undefined =
                value.constant().is_some_and(|it| b.module.constants.is_undefined(it));
            let kind = match b.module.types.scalar_address_space(to) {
                _ if b.is_zero(value) || is_undefined => return Ok(()),
                Some(space) if space == self.spaces.private => "private",
                Some(space) if space == self.spaces.constant => "constant",
                _ => return Ok(()),
            };
            let message =
                format!("{callee} takes a {kind} pointer, but this one may point to other memory");
            Err(Fault::unsupported(message).note(ADVICE))
        })
    }

    /// Fails for a constant pointer that comes from another module and would have to be cast.
    fn check_not_constant(&self, b: &Builder, value: Value) -> Result<()> {
        if b.module.types.scalar_address_space(b.type_of(value)) == Some(self.spaces.constant) {
            return Err(Fault::unsupported(CANNOT_LEAVE_CONSTANT_MEMORY));
        }
        Ok(())
    }

    /// If `func` is an intrinsic, calls its overload for the new types of the arguments. A hint is
    /// dropped instead. Returns `None` if that is not needed, or if there is no such overload.
    fn intrinsic(
        &self,
        b: &mut Builder,
        visit: Visit,
        func: Func,
        args: &mut [Value],
    ) -> Option<Value> {
        let (declared, params) = b.module.signature(func);
        if declared == visit.ty && args.iter().zip(params).all(|(&arg, &ty)| b.type_of(arg) == ty) {
            return None;
        }
        let (intrinsic, mut result) = (b.module.intrinsic(func)?, self.retyped.in_heap(declared));
        if returns_first_argument(b.module, declared, params) {
            (args[0], result) = (self.convert(b, args[0], visit.ty), visit.ty);
        } else if b.module.types.address_space(declared).is_some() {
            result = declared;
        }
        match intrinsic.class() {
            IntrinsicClass::Hint => return Some(nothing(b)),
            IntrinsicClass::Zero => return Some(b.zero(visit.ty)),
            IntrinsicClass::Identity => return Some(args[0]),
            _ => {}
        }
        let params = SmallVec::<[Type; 8]>::from_iter(args.iter().map(|&arg| b.type_of(arg)));
        let signature = b.module.types.function(result, &params);
        intrinsic.overload_name(&b.module.types, signature)?;
        let call = b.call_intrinsic(intrinsic, result, args);
        // The alignments of a copy are attributes of its call.
        if let (Op::Call { site: old, .. }, Op::Call { site, .. }) =
            (visit.op, &mut b.body.insts[call.inst()?].op)
        {
            let data = CallSiteData { signature, ..b.module.attributes[old] };
            *site = b.module.attributes.call_site(data);
        }
        Some(call)
    }

    /// If `func` is a builtin that cannot be given these arguments as it is declared, returns its
    /// overload for their address spaces, or else the one for generic pointers.
    fn overload(&mut self, b: &mut Builder, func: Func, args: &[Value]) -> Option<Func> {
        let (old, generic) =
            (b.module.functions[func].signature, b.module.types.pointer(self.spaces.generic));
        let [mut exact, mut widened] = [(); 2].map(|()| b.module.types[old].clone());
        let params = exact.parts_mut().zip(widened.parts_mut()).skip(1);
        for ((exact, widened), &arg) in params.zip(args) {
            let is_constant =
                b.module.types.scalar_address_space(b.type_of(arg)) == Some(self.spaces.constant);
            let is_cast = self.has_generic_pointers && *exact == generic && !is_constant;
            if *exact != b.type_of(arg) && !is_cast && !b.is_zero(arg) {
                *exact = b.type_of(arg);
                *widened = if is_constant { *exact } else { generic };
            }
        }
        [exact, widened].into_iter().find_map(|signature| {
            let signature = Some(b.module.types.intern(signature)).filter(|&new| new != old)?;
            let find = || (self.known.overload_with_type)(b.module, func, signature);
            *self.overloads.entry((func, signature)).or_insert_with(find)
        })
    }

    /// If `arg` points into a constant global and the callee does not keep the address, copies that
    /// global to the stack and returns the same offset in the copy.
    fn private_copy(
        &self,
        b: &mut Builder,
        callee: Func,
        index: usize,
        arg: Value,
    ) -> Option<Value> {
        let (module, mut root) = (&*b.module, underlying_object(b, arg).0.constant()?);
        if let ConstantKind::Expr(expr) = &module.constants[root].kind
            && let Op::Gep { base, .. } = expr.op
        {
            root = base.constant()?;
        }
        let GlobalVariable { is_constant: true, value_type, align, .. } =
            module.globals[module.constants.global(root)?]
        else {
            return None;
        };
        let flags = module.attributes.of_param(module.functions[callee].attributes, index).flags;
        if !flags.contains(AttributeFlags::NO_CAPTURE)
            || b.module.types.scalar_address_space(module.signature(callee).1[index])
                != Some(self.spaces.private)
        {
            return None;
        }
        let (copy, size_type) =
            (copy_to_stack(b, root.into(), value_type, align), b.size_type(arg));
        let start = self.convert(b, root.into(), b.type_of(arg));
        let [address, start] = [arg, start].map(|it| b.cast(CastOp::PtrToInt, it, size_type));
        let offset = b.sub(address, start);
        Some(b.byte_offset(copy, offset))
    }
}

/// Repeats a call, with its attributes, as one of `func`.
fn redirect(b: &mut Builder, visit: Visit, func: Func, args: &[Value]) -> Value {
    let Op::Call { math, site, .. } = visit.op else { unreachable!("it is a call") };
    let signature = b.module.functions[func].signature;
    let data = CallSiteData { signature, ..b.module.attributes[site] };
    let site = b.module.attributes.call_site(data);
    let (callee, args) =
        (b.module.function_address(func).into(), b.body.value_list(args.iter().copied()));
    b.push(Op::Call { math, site, callee, args }, b.module.signature(func).0)
}
