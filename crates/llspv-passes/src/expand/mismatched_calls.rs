//! Repairs direct calls whose type is not their callee's, as C without prototypes allows.
//!
//! The arguments and the result are cast to types of the same width, and surplus arguments are
//! dropped. With `declare float @f(float)`:
//!
//! ```text
//! %r = call i32 @f(i32 %x, i32 %y)   =>   %arg = bitcast i32 %x to float
//!                                         %result = call float @f(float %arg)
//!                                         %r = bitcast float %result to i32
//! ```
//!
//! A call that cannot be repaired becomes an indirect call if the [`Legality`] has
//! `function_pointers`, and is an error otherwise.

use llspv_ir::{
    Builder, CallSite, CastOp, Fault, Flags, Func, Module, Op, Result, Type, TypeData, Value,
    Visit, print,
};

use crate::{KnownFunctions, Legality};

/// Whether a call is made with another function type than its callee has.
#[inline]
pub fn is_mismatched(module: &Module, site: CallSite, callee: Func) -> bool {
    module.attributes[site].signature != module.functions[callee].signature
}

/// Calls `callee` with its own type, and casts the result to `ty` unless that is `void`.
pub(super) fn adapt(b: &mut Builder, callee: Func, ty: Type, args: &[Value]) -> Result<Value> {
    adapted_call(b, callee, ty, args).ok_or_else(|| {
        let function = &b.module.functions[callee];
        Fault::unsupported(format!(
            "the call does not fit `{}`, whose type is `{}`",
            b.module.symbols.display(function.name),
            print::ty(b.module, function.signature),
        ))
    })
}

/// Makes the call indirect, so that it can keep its type. Returns `None` if the target has no
/// function pointers, or if the callee is a builtin.
pub(super) fn through_pointer(
    b: &mut Builder,
    legality: &Legality,
    known: KnownFunctions,
    visit: Visit,
) -> Option<Value> {
    let Op::Call { math, site, callee, args } = visit.op else { return None };
    let func = b.module.constants.function(callee)?;
    if !legality.function_pointers.is_present() || (known.is_builtin)(b.module, func) {
        return None;
    }
    // A `getelementptr` without indices makes the callee a computed pointer.
    let callee = b.gep(Flags::empty(), Type::I8, callee, &[]);
    Some(b.push(Op::Call { math, site, callee, args }, visit.ty))
}

fn adapted_call(b: &mut Builder, callee: Func, ty: Type, args: &[Value]) -> Option<Value> {
    let signature = b.module.types[b.module.functions[callee].signature].clone();
    let TypeData::Function { params, variadic, .. } = signature else { return None };
    let (fixed, rest) = args.split_at_checked(params.len())?;
    let fixed = fixed.iter().zip(params).map(|(&arg, param)| reinterpret(b, arg, param));
    let rest = rest.iter().filter(|_| variadic).map(|&arg| Some(arg));
    let args: Vec<Value> = fixed.chain(rest).collect::<Option<_>>()?;
    let result = b.call(callee, &args);
    if ty == Type::VOID { Some(result) } else { reinterpret(b, result, ty) }
}

/// Casts a value to the type `to`, which has the same width. Returns `None` unless every device
/// passes the two types alike.
fn reinterpret(b: &mut Builder, value: Value, to: Type) -> Option<Value> {
    let (types, from) = (&b.module.types, b.type_of(value));
    let op = match (&types[from], &types[to]) {
        _ if from == to => return Some(value),
        _ if types.bits(from) != types.bits(to) => return None,
        (TypeData::Pointer(_), TypeData::Pointer(_)) => CastOp::AddrSpaceCast,
        (TypeData::Pointer(_), TypeData::Int(_)) => CastOp::PtrToInt,
        (TypeData::Int(_), TypeData::Pointer(_)) => CastOp::IntToPtr,
        _ if [from, to].iter().all(|&ty| {
            matches!(types[types.scalar(ty)], TypeData::Int(_) | TypeData::Float(_))
        }) =>
        {
            CastOp::BitCast
        }
        _ => return None,
    };
    Some(b.cast(op, value, to))
}
