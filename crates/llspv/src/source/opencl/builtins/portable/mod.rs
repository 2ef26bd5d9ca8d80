//! Computes in plain IR every builtin that needs nothing of a device, for targets whose driver has
//! no builtins.
//!
//! ```text
//! %r = call i32 @_Z4haddii(i32 %x, i32 %y)   =>   %both = and i32 %x, %y
//!                                                 %either = xor i32 %x, %y
//!                                                 %half = ashr i32 %either, 1
//!                                                 %r = add i32 %both, %half
//! ```
//!
//! A target first replaces the calls that it has instructions for, and this pass takes what is
//! left. An expansion may use any of LLVM's intrinsics and any type, since `expand-operations` and
//! `legalize-types` follow, and may call the [math library](crate::source::opencl::math). A call
//! that has no expansion here stays, for the target to report.

mod conversions;
mod copies;
mod floats;
mod geometry;
mod instructions;
mod integers;
mod lanes;
mod memory;

use llspv_ir::{
    Body, Builder, Fault, Func, Instruction, Intrinsic, Module, Op, Predicate, Result, Rewrite,
    SecondaryMap, Type, Value, Visit,
};
use llspv_passes::{Context, Legality, nothing};

pub use self::copies::expand_async_copies;
use super::expand::expand_on_bits;
use super::operation::{Math, Operation, Spirv};
use super::{Call, Kind, Overload, declaration};
use crate::source::opencl::math::Library;

/// Expands every call of a builtin that has a portable expansion, except for asynchronous copies.
pub fn expand_portable_builtins(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut library = Library::of(module);
    let legality = Some(cx.legality);
    let mut expansion =
        |b: &mut Builder, call: &mut Call| expand(b, legality.as_ref(), &mut library, call);
    expand_calls(module, cx, |_| true, &mut expansion)
}

/// Appends the code for an overload with these arguments, or returns `None` if it needs a device.
pub fn compute(
    b: &mut Builder,
    library: &mut Library,
    overload: &Overload,
    args: &[Value],
    result: Type,
) -> Result<Option<Value>> {
    expand(b, None, library, &mut Call::of_values(overload, args, result))
}

impl Call<'_> {
    /// Whether the overload's `T` is a signed integer.
    fn has_signed_type(&self) -> bool {
        self.overload.binding.scalar.kind == Kind::Signed
    }

    /// Returns the type that two neighbouring arguments both point to, if the overload says.
    fn common_pointee(&self, op: llspv_spirv::Op, first: usize) -> Result<Type> {
        let pointees = &self.overload.pointees[usize::from(self.overload.sret) + first..];
        pointees[0].filter(|_| pointees[0] == pointees[1]).ok_or_else(|| {
            Fault::unsupported(format!(
                "{op} counts elements, so its mangled name must give both pointers one type"
            ))
        })
    }
}

/// Appends the code for a call and returns its result, or returns `None` if the call is to stay.
type Expansion<'a> = dyn FnMut(&mut Builder, &mut Call) -> Result<Option<Value>> + 'a;

fn expand(
    b: &mut Builder,
    legality: Option<&Legality>,
    library: &mut Library,
    call: &mut Call,
) -> Result<Option<Value>> {
    use Operation as O;
    let (overload, args) = (call.overload, &call.args[..]);
    Ok(Some(match overload.operation {
        O::Math(function) => math(b, library, function, call),
        O::Dot => geometry::dot(b, args),
        O::Compare(predicate) => b.compare(predicate, args[0], args[1]),
        O::IsFinite => floats::is_finite(b, args[0]),
        O::IsInf => floats::is_infinite(b, args[0]),
        O::IsNan => b.compare(Predicate::FUno, args[0], args[0]),
        O::IsNormal => floats::is_normal(b, args[0]),
        O::SignBit => lanes::sign_bits(b, args[0]),
        O::AnySignBit | O::AllSignBits => {
            let signs = lanes::sign_bits(b, args[0]);
            lanes::any_or_all(b, matches!(overload.operation, O::AllSignBits), signs)
        }
        O::Convert(to) => conversions::convert(b, call, to.kind, overload.suffixes.saturated),
        O::LoadVector => memory::load(b, legality, call, false)?,
        O::LoadHalf { aligned } => memory::load(b, legality, call, aligned)?,
        O::StoreVector => memory::store(b, legality, call, false, None),
        O::StoreHalf { aligned } => {
            memory::store(b, legality, call, aligned, overload.suffixes.rounding)
        }
        // A prefetch has no effect that a program can see.
        O::Prefetch => nothing(b),
        O::SpecConstant => instructions::default_value(b, call),
        O::Spirv(Spirv::Core(op)) => return instructions::core(b, op, call),
        O::Spirv(Spirv::Extended(instruction)) => {
            return memory::extended(b, legality, instruction, call);
        }
        O::Spirv(Spirv::Composite(_)) => instructions::composite(b, call)?,
        O::Spirv(Spirv::OnSpecialTypes(op)) => return Ok(instructions::on_bfloat(b, op, call)),
        operation => return Ok(expand_on_bits(b, legality, operation, args, call.result)),
    }))
}

fn math(b: &mut Builder, library: &mut Library, function: Math, call: &mut Call) -> Value {
    // Where the result is a vector, a scalar argument stands for itself in every lane.
    for arg in &mut call.args {
        let (ty, types) = (b.type_of(*arg), &mut b.module.types);
        if types.lanes(ty).is_none() && types.address_space(ty).is_none() {
            let vector = types.shaped_like(ty, call.result);
            *arg = b.splat(vector, *arg);
        }
    }
    let on_numbers = |b: &mut Builder| match call.overload.binding.scalar.kind {
        Kind::Float => geometry::expand(b, function, &call.args),
        _ => integers::expand(b, function, call),
    };
    (lanes::expand(b, function, call).or_else(|| on_numbers(b)))
        .unwrap_or_else(|| floats::expand(b, library, function, call))
}

/// Calls an intrinsic whose result has the type of its first argument.
fn intrinsic(b: &mut Builder, intrinsic: Intrinsic, args: &[Value]) -> Value {
    b.call_intrinsic(intrinsic, b.type_of(args[0]), args)
}

/// Gives `expansion` each call of a builtin whose name `may_expand` accepts.
fn expand_calls(
    module: &mut Module,
    cx: &mut Context,
    may_expand: impl Fn(&[u8]) -> bool,
    expansion: &mut Expansion,
) -> Result<()> {
    let mut overloads = SecondaryMap::new();
    for func in module.functions.keys() {
        if module.functions[func].body.is_none()
            && may_expand(module.function_name(func))
            && let Some(Ok(overload)) = declaration::resolve(module, func, &mut Vec::new())
        {
            overloads[func] = Some(Box::new(overload));
        }
    }
    if overloads.is_empty() {
        return Ok(());
    }
    let callers = module.callers(|callee| overloads[callee].is_some());
    let mut pass = Portable { overloads, expansion };
    callers.into_iter().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut pass))
}

struct Portable<'a, 'e> {
    overloads: SecondaryMap<Func, Option<Box<Overload>>>,
    expansion: &'a mut Expansion<'e>,
}

impl Rewrite for Portable<'_, '_> {
    fn count_unchanged(&self, _: &Module, _: &Body, next: &[Instruction]) -> usize {
        next.iter().take_while(|it| !matches!(it.op, Op::Call { .. })).count()
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let callee = Call::callee(b.module, visit.op);
        let Some(overload) = callee.and_then(|func| self.overloads[func].as_deref()) else {
            return Ok(None);
        };
        let call = &mut Call::read(b, visit, overload);
        Ok((self.expansion)(b, call)?.map(|value| call.finish(b, value)))
    }
}
