//! Takes from the math library the functions that a module needs.
//!
//! Those are the ones that expansions of builtins have declared, and those that compute LLVM's own
//! math intrinsics and `frem`:
//!
//! ```text
//! %r = frem float %x, %y   =>   %r = call float @__llspv_fmod_f32(float %x, float %y)
//!
//!                               define internal float @__llspv_fmod_f32(float, float) { … }
//! ```
//!
//! The pass follows `expand-operations`, which makes such intrinsics too. The target's `Legality`
//! has that pass keep them, by asking [`is_in_library`].

use llspv_ir::{
    AttributeData, AttributeFlags, AttributeList, BinaryOp, Body, Builder, FastMath, Func,
    Instruction, Intrinsic as I, Module, Op, Predicate, Result, Rewrite, SecondaryMap, Type, Types,
    Value, Visit,
};
use llspv_passes::expand::{binary, expand_functions};
use llspv_passes::{Context, IntrinsicCall};
use smallvec::SmallVec;

use super::{Library, PREFIX, declarations, through_float};
use crate::space;

const BITCODE: &[u8] = include_bytes!("library.bc");

/// How the library computes an intrinsic.
#[derive(Clone, Copy)]
enum Form {
    /// One function gives the result.
    Call(&'static str),
    /// One function gives both members of the result.
    Pair(&'static str),
    /// Each of two functions gives one member of the result.
    Calls([&'static str; 2]),
    /// The target's own square root is [refined](refined_root).
    RefinedRoot,
}

fn form(intrinsic: I) -> Option<Form> {
    Some(Form::Call(match intrinsic {
        I::SinCos => return Some(Form::Pair("sincos")),
        I::SinCosPi => return Some(Form::Calls(["sinpi", "cospi"])),
        // The library has these under LLVM's names.
        I::Acos | I::Asin | I::Atan | I::Atan2 | I::Cos | I::Cosh | I::Sin | I::Sinh | I::Tan => {
            intrinsic.name()
        }
        I::Tanh | I::Exp | I::Exp2 | I::Exp10 | I::Log | I::Log2 | I::Log10 | I::Pow => {
            intrinsic.name()
        }
        I::Ldexp | I::Round => intrinsic.name(),
        _ => return None,
    }))
}

/// Whether [`link_math_library`] replaces this call of an intrinsic.
pub(crate) fn is_in_library(module: &Module, body: &Body, call: IntrinsicCall) -> bool {
    let mut types = call.args.iter().map(|&arg| body.type_of(&module.constants, arg));
    form(call.intrinsic).is_some()
        && types.all(|ty| has_floats(&module.types, ty) || module.types.scalar(ty) == Type::I32)
}

fn has_floats(types: &Types, ty: Type) -> bool {
    matches!(types.scalar(ty), Type::HALF | Type::FLOAT | Type::DOUBLE)
}

/// Which of a target's own instructions are inexact. By default all are rounded correctly.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arithmetic {
    /// The library takes the place of each of these, unless fast-math flags allow an approximation.
    pub has_inexact_sqrt: bool,
    pub has_inexact_fma: bool,
    pub has_inexact_double_division: bool,
    /// Whether the target has approximate instructions for the exponentials, logarithms, sines, cosines
    /// and tangents of `float`. A call of one that has `afn` then stays.
    pub approximates: bool,
}

/// Runs the pass. The library is not opened for a module that needs none of it.
pub(crate) fn link_math_library(
    module: &mut Module,
    cx: &mut Context,
    arithmetic: Arithmetic,
) -> Result<()> {
    let constant = cx.legality.spaces.constant;
    let rename = |space| match space {
        space::CONSTANT => constant,
        _ if space == constant => space::CONSTANT,
        _ => space,
    };
    // The library's own code may use intrinsics that need the library, so each round looks at the
    // functions that the last one added. No function is asked for twice, so the rounds end.
    let mut unseen = Vec::from_iter(module.bodies().map(|(func, _)| func));
    let mut pass = CallLibrary {
        library: Library::of(module),
        intrinsics: SecondaryMap::new(),
        arithmetic,
        is_in_library: false,
    };
    loop {
        pass.run(module, cx, &unseen)?;
        pass.is_in_library = true;
        let wanted = wanted(module);
        if wanted.is_empty() {
            return Ok(());
        }
        unseen = llspv_llvm::link::import(module, BITCODE, &wanted, rename)?;
        // The library recovers rounding errors, so no option may fuse or reorder its arithmetic.
        let flags = AttributeFlags::STRICT_FP;
        let strict = module.attributes.set(AttributeData { flags, ..AttributeData::default() });
        let attributes = module.attributes.list(&[strict]);
        unseen.iter().for_each(|&func| module.functions[func].attributes = attributes);
        expand_functions(module, cx, unseen.iter().copied())?;
        // These correct the result of the target's own instruction, and so must keep it.
        let corrects = |name: &[u8]| {
            [&b"sqrt_"[..], b"divide_"].iter().any(|it| name[PREFIX.len()..].starts_with(it))
        };
        unseen.retain(|func| !wanted.iter().any(|it| it.0 == *func && corrects(&it.1)));
    }
}

/// Defines the functions that a [`Library`] has declared, for a module that goes to LLVM. The
/// intrinsics that they call stay as they are.
pub(crate) fn define_from_library(module: &mut Module) -> Result<()> {
    let wanted = wanted(module);
    for func in llspv_llvm::link::import(module, BITCODE, &wanted, |space| space)? {
        module.functions[func].attributes = AttributeList::EMPTY;
    }
    Ok(())
}

/// Returns the declarations that wait for a body, each with its name in the library.
fn wanted(module: &Module) -> Vec<(Func, Vec<u8>)> {
    declarations(module).map(|(func, it)| (func, [PREFIX.as_bytes(), it].concat())).collect()
}

struct CallLibrary {
    library: Library,
    intrinsics: SecondaryMap<Func, Option<I>>,
    arithmetic: Arithmetic,
    /// Whether the functions are the library's own, which need correctly rounded square roots.
    is_in_library: bool,
}

impl CallLibrary {
    /// Replaces the intrinsics and the `frem` instructions in these functions.
    fn run(&mut self, module: &mut Module, cx: &mut Context, functions: &[Func]) -> Result<()> {
        self.intrinsics = module.intrinsics();
        for &func in functions {
            let mut insts = module.functions[func].body.iter().flat_map(|body| body.insts.values());
            if insts.any(|it| self.form(module, it.op, it.ty).is_some()) {
                cx.rewriter.rewrite(module, func, self)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn form(&self, module: &Module, op: Op, ty: Type) -> Option<Form> {
        let (arithmetic, scalar) = (self.arithmetic, || module.types.scalar(ty));
        match op {
            Op::Binary { op: BinaryOp::FDiv, math, .. }
                if arithmetic.has_inexact_double_division =>
            {
                let is_relaxed = math.intersects(FastMath::AFN | FastMath::ARCP);
                (scalar() == Type::DOUBLE && !is_relaxed).then_some(Form::Call("divide"))
            }
            Op::Binary { op: BinaryOp::FRem, .. } => {
                has_floats(&module.types, ty).then_some(Form::Call("fmod"))
            }
            Op::Call { callee, math, .. } => {
                let (intrinsic, is_relaxed) = (
                    self.intrinsics[module.constants.function(callee)?]?,
                    math.contains(FastMath::AFN),
                );
                match intrinsic {
                    I::Sqrt if arithmetic.has_inexact_sqrt && !is_relaxed => {
                        let is_exact = self.is_in_library || scalar() == Type::DOUBLE;
                        Some(if is_exact { Form::Call("sqrt") } else { Form::RefinedRoot })
                    }
                    // Computing that of `half` in `float` would round twice.
                    I::Fma
                        if arithmetic.has_inexact_fma && !is_relaxed && scalar() != Type::HALF =>
                    {
                        Some(Form::Call("fma"))
                    }
                    I::Sin
                    | I::Cos
                    | I::Tan
                    | I::Exp
                    | I::Exp2
                    | I::Exp10
                    | I::Log
                    | I::Log2
                    | I::Log10
                        if arithmetic.approximates && is_relaxed && scalar() == Type::FLOAT =>
                    {
                        None
                    }
                    _ => form(intrinsic),
                }
            }
            _ => None,
        }
    }
}

/// Computes the square root of a `float` within OpenCL's 3 ulp, by one step of Heron's method. Half the
/// error of the division remains, and nothing in it can overflow or underflow.
fn refined_root(b: &mut Builder, args: &[Value]) -> Value {
    let root = b.call_intrinsic(I::Sqrt, b.type_of(args[0]), args);
    let quotient = binary(b, BinaryOp::FDiv, [args[0], root], FastMath::ARCP);
    let difference = b.binary(BinaryOp::FSub, quotient, root);
    let step = b.binary(BinaryOp::FMul, difference, u64::from(0.5_f32.to_bits()));
    // The step is a NaN for zero and for infinity.
    let (refined, is_number) =
        (b.binary(BinaryOp::FAdd, root, step), b.compare(Predicate::FOeq, step, step));
    b.select(is_number, refined, root)
}

impl Rewrite for CallLibrary {
    fn count_unchanged(&self, module: &Module, _: &Body, next: &[Instruction]) -> usize {
        next.iter().take_while(|it| self.form(module, it.op, it.ty).is_none()).count()
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Some(form) = self.form(b.module, visit.op, visit.ty) else { return Ok(None) };
        let args = &match visit.op {
            Op::Binary { lhs, rhs, .. } => SmallVec::<[Value; 2]>::from([lhs, rhs]),
            Op::Call { args, .. } => SmallVec::from_slice(&b.body[args]),
            _ => return Ok(None),
        };
        let pair = match form {
            Form::Call(name) => return Ok(Some(self.library.call(b, name, args))),
            Form::RefinedRoot => return Ok(Some(through_float(b, args, refined_root))),
            Form::Pair(name) => self.library.call_for_pair(b, name, args),
            Form::Calls(names) => names.map(|name| self.library.call(b, name, args)),
        };
        Ok(Some(b.compose(visit.ty, &pair)))
    }
}
