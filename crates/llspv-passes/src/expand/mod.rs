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
//! | Atomic operations | `atomics` |
//! | Arithmetic on `bfloat` | [`bfloat`] |
//! | Constant expressions | `constant_expressions` |
//! | Calls whose type is not their callee's | `mismatched_calls` |
//!
//! It also drops the operand bundles of `llvm.assume`. Any other bundle is an error, except for
//! `convergencectrl` if the `Legality` has `convergence_tokens`.

mod addresses;
mod atomics;
pub mod bfloat;
pub mod bits;
mod constant_expressions;
mod constrained;
mod floats;
mod integers;
mod intrinsics;
mod masked;
mod memory;
mod mismatched_calls;
mod vectors;

use llspv_ir::{
    Body, Builder, Constant, Fault, Func, Instruction, Intrinsic, Module, Op, Result, Rewrite,
    SecondaryMap, Symbol, Value, Visit,
};
use smallvec::SmallVec;

pub(crate) use self::addresses::{is_on_stack, underlying_object};
use self::constant_expressions::ConstantExpressions;
pub use self::intrinsics::{apply, expand_arithmetic, with_math};
pub use self::mismatched_calls::is_mismatched;
use crate::{Context, IntrinsicCall, KnownFunctions, Legality, nothing};

/// Replaces each operation that the target has no instruction for.
pub fn expand_operations(module: &mut Module, cx: &mut Context) -> Result<()> {
    if !bfloat::is_used(module) {
        return expand(module, cx);
    }
    // Intrinsics on `bfloat` must be promoted before they are expanded. The expansions of atomics
    // and of constant expressions then leave new arithmetic on `bfloat`, so promotion runs again.
    bfloat::promote(module, cx)?;
    expand(module, cx)?;
    bfloat::promote(module, cx)
}

fn expand(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut expander = Expander::new(module, &cx.legality, cx.known);
    for func in module.functions.keys() {
        let Some(body) = &module.functions[func].body else { continue };
        if body.unless_plain(|| body.insts.values().any(|it| expander.affects(module, body, it))) {
            expander.expressions.forget_values();
            expander.keeps_stack_intrinsics =
                cx.legality.dynamic_allocas.is_present() && has_dynamic_alloca(module, body);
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
}

impl<'a> Expander<'a> {
    pub fn new(module: &Module, legality: &'a Legality, known: KnownFunctions) -> Self {
        Self {
            legality,
            known,
            intrinsics: module.intrinsics(),
            expressions: ConstantExpressions::new(module),
            pending_bundle: None,
            keeps_stack_intrinsics: false,
        }
    }

    fn keeps_bundle(&self, module: &Module, tag: Symbol) -> bool {
        self.legality.convergence_tokens && &module.symbols[tag] == b"convergencectrl"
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
                    None => mismatched_calls::is_mismatched(module, site, func),
                })
            }
            ref op => atomics::needs_expansion(module, body, op, ty, self.legality),
        }
    }
}

impl Rewrite for Expander<'_> {
    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        Ok(self.expressions.compute(b, constant))
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let legality = self.legality;
        let (math, site, callee, args) = match visit.op {
            Op::Call { math, site, callee, args } => (math, site, callee, args),
            Op::Bundle { tag, .. } if self.keeps_bundle(b.module, tag) => return Ok(None),
            Op::Bundle { tag, .. } => {
                self.pending_bundle = Some(tag);
                return Ok(Some(nothing(b)));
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
            let (target, tag) = (legality.name, b.module.symbols.display(tag));
            return Err(Fault::unsupported(format!("{target} has no operand bundle \"{tag}\"")));
        }
        let Some(func) = func else { return Ok(None) };
        let args = &SmallVec::<[Value; 8]>::from_slice(&b.body[args]);
        match intrinsic {
            Some(Intrinsic::StackSave | Intrinsic::StackRestore) if self.keeps_stack_intrinsics => {
                Ok(None)
            }
            Some(intrinsic) if (legality.keeps_intrinsic)(&b.module.types, intrinsic, visit.ty) => {
                Ok(None)
            }
            Some(intrinsic) => {
                let name = b.module.functions[func].name;
                let call = IntrinsicCall { intrinsic, ty: visit.ty, math, args };
                intrinsics::expand(b, legality, name, call, b.module.attributes[site].attributes)
            }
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
