//! Replaces each operation that the target has no instruction for by operations that it has.
//!
//! The [`Legality`] decides what stays. If its `has_intrinsic` is false for a maximum of `i24`:
//!
//! ```text
//! %r = call i24 @llvm.smax.i24(i24 %x, i24 %y)   =>   %greater = icmp sgt i24 %x, %y
//!                                                     %r = select i1 %greater, i24 %x, i24 %y
//! ```
//!
//! An expansion may make values of any type, such as `i24` here, because
//! [`legalize_types()`](crate::legalize_types()) runs later. The pass rewrites:
//!
//! | What | In the module |
//! |---|---|
//! | Calls of intrinsics | `intrinsics`, which chooses among the expansions in the other modules |
//! | `llvm.arithmetic.fence` | `fences` |
//! | Atomic operations | `atomics` |
//! | Indices of lanes that may be out of range | `lane_indices` |
//! | Arithmetic on `bfloat` | [`bfloat`] |
//! | Constant expressions | `constant_expressions` |
//! | Calls whose type is not their callee's | `mismatched_calls` |
//!
//! It also drops the operand bundles of `llvm.assume`. Unless the `Legality` has
//! `convergence_tokens` it drops those tokens and their bundles too, since no pass then changes
//! which threads reach a call together. Any other bundle is an error.

mod addresses;
mod atomics;
pub mod bfloat;
pub mod bits;
mod constant_expressions;
mod constrained;
mod fences;
pub(crate) mod floats;
mod integers;
mod intrinsics;
pub(crate) mod lane_indices;
mod masked;
mod matrices;
pub(crate) mod memory;
mod mismatched_calls;
mod predicated;
mod small_floats;
mod vectors;

use llspv_ir::{
    Body, Builder, Constant, EntityRef, Func, Instruction, Intrinsic, Module, Op, Result, Rewrite,
    SecondaryMap, Symbol, Type, Value, Visit,
};
use smallvec::SmallVec;

pub(crate) use self::addresses::underlying_object;
pub use self::atomics::without_atomicity;
use self::constant_expressions::ConstantExpressions;
use self::fences::Fences;
pub use self::floats::is_never_zero;
pub use self::intrinsics::{apply, binary, expand_arithmetic, with_math};
pub use self::mismatched_calls::is_mismatched;
pub use self::small_floats::{from_half_bits, to_half_bits};
use crate::bundles::{is_convergence_bundle, unknown_bundle};
use crate::{Context, IntrinsicCall, KnownFunctions, Legality, nothing};

/// Replaces each operation that the target has no instruction for.
pub fn expand_operations(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !bfloat::is_used(module) {
        return expand_functions(module, cx, module.functions.keys());
    }
    // Intrinsics on `bfloat` must be promoted before they are expanded. The expansions of atomics
    // and of constant expressions then leave new arithmetic on `bfloat`, so promotion runs again.
    bfloat::promote(module, cx)?;
    expand_functions(module, cx, module.functions.keys())?;
    bfloat::promote(module, cx)
}

/// Expands the operations of only these functions, and leaves their arithmetic on `bfloat` alone.
/// A pass that adds functions after [`expand_operations`] has run calls this for them.
pub fn expand_functions(
    module: &mut Module,
    cx: &mut Context,
    functions: impl IntoIterator<Item = Func>,
) -> Result<()> {
    let mut expander = Expander::new(module, &cx.legality, cx.known);
    for func in functions {
        let Some(body) = &module.functions[func].body else { continue };
        if body.unless_plain(|| body.insts.values().any(|it| expander.affects(module, body, it))) {
            expander.expressions.forget_values();
            expander.keeps_stack_intrinsics =
                cx.legality.dynamic_allocas.is_present() && has_dynamic_alloca(module, body);
            expander.fences = expander.find_fences(module, body);
            cx.rewriter.rewrite(module, func, &mut expander)?;
        }
    }
    Ok(())
}

fn has_dynamic_alloca(module: &Module, body: &Body) -> bool {
    let is_dynamic =
        |op| matches!(op, Op::Alloca { count, .. } if module.constants.bits(count).is_none());
    body.insts.values().any(|inst| is_dynamic(inst.op))
}

/// The rewrite that expands operations. The survey also uses it, to find the bodies that need it.
pub(crate) struct Expander<'a> {
    legality: &'a Legality,
    known: KnownFunctions,
    intrinsics: SecondaryMap<Func, Option<Intrinsic>>,
    expressions: ConstantExpressions,
    /// The tag of an operand bundle that was just dropped. In the IR, a bundle is an instruction of
    /// its own before its call, and only the call shows whether dropping it was allowed.
    pending_bundle: Option<Symbol>,
    /// Whether the current function keeps its `llvm.stacksave` and `llvm.stackrestore`. It does if
    /// it has an `alloca` of variable length, and the target has those.
    keeps_stack_intrinsics: bool,
    /// Whether the module declares `llvm.arithmetic.fence`.
    declares_fences: bool,
    /// The state of the current function's arithmetic fences, if it has any to expand.
    fences: Option<Fences>,
}

impl<'a> Expander<'a> {
    pub fn new(module: &Module, legality: &'a Legality, known: KnownFunctions) -> Self {
        let intrinsics = module.intrinsics();
        Self {
            legality,
            known,
            declares_fences: intrinsics.values().any(|&it| it == Some(Intrinsic::ArithmeticFence)),
            fences: None,
            intrinsics,
            expressions: ConstantExpressions::new(module),
            pending_bundle: None,
            keeps_stack_intrinsics: false,
        }
    }

    fn find_fences(&self, module: &Module, body: &Body) -> Option<Fences> {
        let is_fence = |data: &Instruction| {
            self.called_intrinsic(module, data) == Some(Intrinsic::ArithmeticFence)
                && !fences::is_kept(&module.types, self.legality, data.ty)
        };
        (self.declares_fences && body.insts.values().any(is_fence)).then(Fences::default)
    }

    fn keeps_bundle(&self, module: &Module, tag: Symbol) -> bool {
        self.legality.convergence_tokens && is_convergence_bundle(module, tag)
    }

    /// Whether a convergence bundle belongs to one of LLVM's own intrinsics, none of which needs a
    /// token, or is followed by another for the same call.
    fn is_needless(&self, module: &Module, bundle: Visit) -> bool {
        for next in &bundle.old.insts.values().as_slice()[bundle.inst.index() + 1..] {
            match next.op {
                Op::Bundle { tag, .. } if is_convergence_bundle(module, tag) => return true,
                Op::Bundle { .. } => {}
                _ => return self.called_intrinsic(module, next).is_some(),
            }
        }
        false
    }

    fn called_intrinsic(&self, module: &Module, instruction: &Instruction) -> Option<Intrinsic> {
        let Op::Call { callee, .. } = instruction.op else { return None };
        self.intrinsics[module.constants.function(callee)?]
    }

    /// Whether `func`, whose result has type `ty`, makes a convergence token that has to go.
    #[inline]
    fn drops_token(&self, module: &Module, func: Func, ty: Type) -> bool {
        ty == Type::TOKEN
            && !self.legality.convergence_tokens
            && module.function_name(func).starts_with(b"llvm.experimental.convergence.")
    }

    /// Whether the pass has to look at an instruction, for its operation or for a constant operand.
    #[inline(always)]
    pub fn affects(&self, module: &Module, body: &Body, instruction: &Instruction) -> bool {
        self.expands(module, body, instruction) || self.expressions.occur_in(body, &instruction.op)
    }

    /// Whether the operation itself may have to be replaced, whatever its operands are.
    #[inline(always)]
    fn expands(&self, module: &Module, body: &Body, instruction: &Instruction) -> bool {
        let ty = instruction.ty;
        match instruction.op {
            Op::Bundle { tag, .. } => !self.keeps_bundle(module, tag),
            Op::Call { math, site, callee, args } => {
                module.constants.function(callee).is_some_and(|func| match self.intrinsics[func] {
                    Some(intrinsic) => {
                        let call = IntrinsicCall { intrinsic, ty, math, args: &body[args] };
                        !(self.legality.has_intrinsic)(module, body, call)
                    }
                    None => {
                        self.drops_token(module, func, ty)
                            || mismatched_calls::is_mismatched(module, site, func)
                    }
                })
            }
            Op::ExtractElement { vector, index } | Op::InsertElement { vector, index, .. } => {
                index.inst().is_some() && !lane_indices::is_in_range(module, body, vector, index)
            }
            ref op => atomics::needs_expansion(module, body, op, ty, self.legality),
        }
    }
}

impl Rewrite for Expander<'_> {
    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        Ok(self.expressions.compute(b, constant))
    }

    fn count_unchanged(&self, module: &Module, old: &Body, next: &[Instruction]) -> usize {
        if self.fences.is_some() || self.pending_bundle.is_some() {
            return 0;
        }
        let changes = |it: &_| self.affects(module, old, it) || matches!(it.op, Op::Bundle { .. });
        next.iter().position(changes).unwrap_or(next.len())
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let legality = self.legality;
        if let Some(fences) = &mut self.fences {
            fences.prepare(b);
        }
        let (math, site, callee, args) = match visit.op {
            Op::Call { math, site, callee, args } => (math, site, callee, args),
            Op::Bundle { tag, .. }
                if self.keeps_bundle(b.module, tag) && !self.is_needless(b.module, visit) =>
            {
                return Ok(None);
            }
            Op::Bundle { tag, .. } => {
                if !is_convergence_bundle(b.module, tag) {
                    self.pending_bundle = Some(tag);
                }
                return Ok(Some(nothing(b)));
            }
            Op::ExtractElement { index, .. } | Op::InsertElement { index, .. }
                if index.inst().is_some() =>
            {
                return Ok(Some(lane_indices::push_in_range(b, visit.op, visit.ty)));
            }
            op if atomics::needs_expansion(b.module, &b.body, &op, visit.ty, legality) => {
                return atomics::expand(b, op, visit.ty, legality).map(Some);
            }
            _ => return Ok(None),
        };
        let func = b.module.constants.function(callee);
        let intrinsic = func.and_then(|func| self.intrinsics[func]);
        if let Some(tag) =
            self.pending_bundle.take().filter(|_| intrinsic != Some(Intrinsic::Assume))
        {
            return Err(unknown_bundle(b.module, legality, tag));
        }
        let Some(func) = func else { return Ok(None) };
        let args = &SmallVec::<[Value; 8]>::from_slice(&b.body[args]);
        match intrinsic {
            Some(Intrinsic::StackSave | Intrinsic::StackRestore) if self.keeps_stack_intrinsics => {
                Ok(None)
            }
            Some(Intrinsic::ArithmeticFence) => {
                let is_kept = fences::is_kept(&b.module.types, legality, visit.ty);
                Ok(self.fences.as_mut().filter(|_| !is_kept).map(|it| it.expand(b, args[0])))
            }
            Some(intrinsic) if (legality.keeps_intrinsic)(&b.module.types, intrinsic, visit.ty) => {
                Ok(None)
            }
            Some(intrinsic) => {
                let name = b.module.functions[func].name;
                let call = IntrinsicCall { intrinsic, ty: visit.ty, math, args };
                intrinsics::expand(b, legality, name, call, b.module.attributes[site].attributes)
            }
            None if self.drops_token(b.module, func, visit.ty) => Ok(Some(b.zero(visit.ty))),
            None if mismatched_calls::is_mismatched(b.module, site, func) => {
                let adapted = mismatched_calls::adapt(b, func, visit.ty, args);
                adapted
                    .or_else(|fault| {
                        mismatched_calls::through_pointer(b, legality, self.known, visit)
                            .ok_or(fault)
                    })
                    .map(Some)
            }
            None => Ok(None),
        }
    }
}
