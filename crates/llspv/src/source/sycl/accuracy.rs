//! Lowers `llvm.fpbuiltin.*`, with which DPC++ asks for an operation to a given accuracy.
//!
//! It writes every division and square root so at `-O0`, and most of its mathematics under
//! `-ffp-accuracy`. Each becomes the plain instruction or the builtin of `OpenCL.std`:
//!
//! ```text
//! %r = call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="1.0"
//!   =>
//! %r = call float @__spirv_ocl_sin(float %x), !spirv.Decorations !{!{i32 6170, float 1.0}}
//! ```
//!
//! The decoration passes the greatest error on to the driver. If the target has no such decoration,
//! and OpenCL allows the operation a greater error than was asked for, there is a warning.

use llspv_ir::{
    BinaryOp, Builder, CallSite, Fault, Flags, Func, Inst, Md, Module, Op, Result, Rewrite, Site,
    Type, Value, Visit,
};
use llspv_passes::expand::is_mismatched;
use llspv_passes::{Context, Feature, Legality};
use llspv_spirv::Decoration;
use rustc_hash::{FxHashMap, FxHashSet};

use super::decorate;

/// The attribute of a call that gives the greatest error, in units in the last place (ULP).
pub(super) const MAX_ERROR: &str = "fpbuiltin-max-error";

/// What an operation takes, and what it becomes.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Instruction(BinaryOp),
    /// The builtin of the same name, with this many floats as its arguments.
    Builtin(usize),
    /// A float and an exponent.
    Ldexp,
    /// An angle, and pointers to where its sine and its cosine go.
    SinCos,
}

/// An operation's name and form, and the error in ULP that OpenCL allows it for `half`, `float` and
/// `double`. A result that is correctly rounded has an error of 0.5.
type Row = (&'static str, Form, [f32; 3]);

#[rustfmt::skip]
const OPERATIONS: [Row; 34] = {
    use Form::{Builtin, Instruction};
    [
        ("fadd", Instruction(BinaryOp::FAdd), [0.5; 3]),
        ("fsub", Instruction(BinaryOp::FSub), [0.5; 3]),
        ("fmul", Instruction(BinaryOp::FMul), [0.5; 3]),
        ("fdiv", Instruction(BinaryOp::FDiv), [1.0, 2.5, 0.5]),
        ("frem", Instruction(BinaryOp::FRem), [0.0; 3]),
        ("sqrt", Builtin(1), [1.5, 3.0, 0.5]),    ("rsqrt", Builtin(1), [1.0, 2.0, 2.0]),
        ("sin", Builtin(1), [2.0, 4.0, 4.0]),     ("cos", Builtin(1), [2.0, 4.0, 4.0]),
        ("tan", Builtin(1), [2.0, 5.0, 5.0]),     ("sincos", Form::SinCos, [2.0, 4.0, 4.0]),
        ("sinh", Builtin(1), [2.0, 4.0, 4.0]),    ("cosh", Builtin(1), [2.0, 4.0, 4.0]),
        ("tanh", Builtin(1), [2.0, 5.0, 5.0]),    ("atanh", Builtin(1), [2.0, 5.0, 5.0]),
        ("asin", Builtin(1), [2.0, 4.0, 4.0]),    ("acos", Builtin(1), [2.0, 4.0, 4.0]),
        ("atan", Builtin(1), [2.0, 5.0, 5.0]),    ("atan2", Builtin(2), [2.0, 6.0, 6.0]),
        ("asinh", Builtin(1), [2.0, 4.0, 4.0]),   ("acosh", Builtin(1), [2.0, 4.0, 4.0]),
        ("exp", Builtin(1), [2.0, 3.0, 3.0]),     ("exp2", Builtin(1), [2.0, 3.0, 3.0]),
        ("exp10", Builtin(1), [2.0, 3.0, 3.0]),   ("expm1", Builtin(1), [2.0, 3.0, 3.0]),
        ("log", Builtin(1), [2.0, 3.0, 3.0]),     ("log2", Builtin(1), [2.0, 3.0, 3.0]),
        ("log10", Builtin(1), [2.0, 3.0, 3.0]),   ("log1p", Builtin(1), [2.0; 3]),
        ("erf", Builtin(1), [4.0, 16.0, 16.0]),   ("erfc", Builtin(1), [4.0, 16.0, 16.0]),
        ("pow", Builtin(2), [4.0, 16.0, 16.0]),   ("hypot", Builtin(2), [2.0, 4.0, 4.0]),
        ("ldexp", Form::Ldexp, [0.5; 3]),
    ]
};

const FLOATS: [Type; 3] = [Type::HALF, Type::FLOAT, Type::DOUBLE];

pub(super) fn lower(module: &mut Module, cx: &mut Context) -> Result<()> {
    let rows = module.functions.keys().filter_map(|func| Some((func, row_of(module, func)?)));
    let rows: FxHashMap<Func, &Row> = rows.collect();
    if rows.is_empty() {
        return Ok(());
    }
    let mut warned = FxHashSet::default();
    for func in module.callers(|callee| rows.contains_key(&callee)) {
        let mut pass = Lower {
            func,
            rows: &rows,
            legality: &cx.legality,
            warnings: &mut cx.warnings,
            warned: &mut warned,
            decorations: Vec::new(),
        };
        cx.rewriter.rewrite(module, func, &mut pass)?;
        decorate::attach(module, func, pass.decorations);
    }
    Ok(())
}

/// Returns the operation of a declaration, if it has the name and the types of one. Any other stays
/// an unknown intrinsic.
fn row_of(module: &Module, func: Func) -> Option<&'static Row> {
    let name = module.function_name(func).strip_prefix(b"llvm.fpbuiltin.")?;
    let name = name.split(|&byte| byte == b'.').next()?;
    let row = OPERATIONS.iter().find(|row| row.0.as_bytes() == name)?;
    let (types, (result, params)) = (&module.types, module.signature(func));
    let (&ty, rest) = params.split_first()?;
    let fits = match (row.1, rest) {
        (Form::Instruction(_) | Form::Builtin(2), &[second]) => result == ty && second == ty,
        (Form::Builtin(1), []) => result == ty,
        (Form::Ldexp, &[exponent]) => {
            result == ty
                && types.scalar(exponent) == Type::I32
                && types.lanes(exponent).is_none_or(|lanes| types.lanes(ty) == Some(lanes))
        }
        (Form::SinCos, [_, _]) => {
            result == Type::VOID && rest.iter().all(|&to| types.address_space(to).is_some())
        }
        _ => false,
    };
    (fits && FLOATS.contains(&types.scalar(ty))).then_some(row)
}

struct Lower<'a> {
    func: Func,
    rows: &'a FxHashMap<Func, &'static Row>,
    legality: &'a Legality,
    warnings: &'a mut Vec<Fault>,
    /// Each declaration gets one warning for each error that its calls ask for.
    warned: &'a mut FxHashSet<(Func, u32)>,
    decorations: Vec<(Inst, Md)>,
}

impl Rewrite for Lower<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { math, site, callee, args } = visit.op else { return Ok(None) };
        let callee = b.module.constants.function(callee);
        let callee = callee.filter(|&callee| !is_mismatched(b.module, site, callee));
        let Some((&callee, &row)) = callee.and_then(|it| self.rows.get_key_value(&it)) else {
            return Ok(None);
        };
        let mut args = b.body[args].to_vec();
        let ty = b.type_of(args[0]);
        let lanes = b.module.types.lanes(ty);
        let is_whole = lanes.is_none_or(|lanes| self.legality.has_lanes(lanes));
        if let Some(asked) = max_error(b.module, site)? {
            let inst = visit.old.origin(visit.inst).inst();
            self.request(b.module, inst, (callee, row), ty, asked, is_whole);
        }
        b.reserve(u64::from(lanes.unwrap_or(1)))?;
        let builtin = |b: &mut Builder, name, args: &[Value]| match lanes {
            Some(lanes) if !is_whole => {
                let in_lane = |lane| {
                    let args = b.in_lane(args, lane);
                    call_builtin(b, name, callee, &args)
                };
                let results: Vec<Value> = (0..lanes).map(in_lane).collect();
                b.compose(ty, &results)
            }
            _ => call_builtin(b, name, callee, args),
        };
        Ok(Some(match row.1 {
            Form::Instruction(op) => {
                let (flags, lhs, rhs) = (Flags::empty(), args[0], args[1]);
                b.push(Op::Binary { op, flags, math, lhs, rhs }, ty)
            }
            Form::Builtin(_) => builtin(b, row.0, &args),
            Form::Ldexp => {
                let exponents = b.module.types.shaped_like(Type::I32, ty);
                if b.type_of(args[1]) != exponents {
                    args[1] = b.splat(exponents, args[1]);
                }
                builtin(b, row.0, &args)
            }
            Form::SinCos => {
                let align = b.module.types.align(ty);
                let (sine, cosine) = if is_whole {
                    let slot = b.alloca(ty);
                    (builtin(b, row.0, &[args[0], slot]), b.load(ty, slot, align))
                } else {
                    (builtin(b, "sin", &args[..1]), builtin(b, "cos", &args[..1]))
                };
                b.store(sine, args[1], align);
                b.store(cosine, args[2], align);
                sine
            }
        }))
    }
}

impl Lower<'_> {
    /// Passes on the greatest error that the call `inst` asks for, or else warns if OpenCL may
    /// exceed it. An operation that is taken apart into lanes has no one result to decorate.
    fn request(
        &mut self,
        module: &mut Module,
        inst: Inst,
        (callee, &(name, _, errors)): (Func, &Row),
        ty: Type,
        asked: f32,
        is_whole: bool,
    ) {
        if self.legality.max_errors.is_present() && is_whole {
            let error = decorate::number(module, Type::FLOAT, asked.to_bits());
            let node = decorate::decoration(module, Decoration::FPMaxErrorDecorationINTEL, [error]);
            return self.decorations.push((inst, decorate::tuple(module, [node])));
        }
        let column = FLOATS.iter().position(|&float| float == module.types.scalar(ty));
        let is_rounded = self.legality.rounds_division && matches!(name, "fdiv" | "sqrt");
        let allowed = if is_rounded {
            0.5
        } else {
            errors[column.expect("the declaration has been checked")]
        };
        if allowed > asked.max(0.5) && self.warned.insert((callee, asked.to_bits())) {
            let mut warning = Fault::unsupported(format!(
                "`{name}` may be off by {allowed} ULP, where the call asks for {asked}"
            ));
            if is_whole && let Feature::Absent { advice: Some(advice) } = self.legality.max_errors {
                warning = warning.note(advice);
            }
            self.warnings.push(warning.at(Site::Inst(self.func, inst)));
        }
    }
}

fn max_error(module: &Module, site: CallSite) -> Result<Option<f32>> {
    let attributes = module.attributes.of_function(module.attributes[site].attributes);
    let parse = |text: &[u8]| {
        let number = str::from_utf8(text).ok().and_then(|it| it.trim_end_matches('f').parse().ok());
        number.filter(|number: &f32| number.is_finite() && *number >= 0.0).ok_or_else(|| {
            Fault::invalid(format!("\"{MAX_ERROR}\" is `{}`, not a number", text.escape_ascii()))
        })
    };
    attributes.string(&module.symbols, MAX_ERROR).map(parse).transpose()
}

/// Calls a builtin of `OpenCL.std` whose result has the type of its first argument. Each
/// `intrinsic` gets a declaration of its own, since a name can have only one type.
fn call_builtin(b: &mut Builder, name: &str, intrinsic: Func, args: &[Value]) -> Value {
    let name = format!("__spirv_ocl_{name}");
    let name = format!("_Z{}{name}v.{}", name.len(), intrinsic.as_u32());
    let params: Vec<Type> = args.iter().map(|&arg| b.type_of(arg)).collect();
    let builtin = b.declare(&name, params[0], &params);
    b.call(builtin, args)
}
