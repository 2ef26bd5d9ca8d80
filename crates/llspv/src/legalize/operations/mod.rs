//! Expands the operations that SPIR-V has no instruction for.

mod addresses;
mod atomics;
mod bfloat;
mod bits;
mod calls;
mod constrained;
mod expressions;
mod floats;
mod integers;
mod intrinsics;
mod masked;
mod memory;
mod optional;
mod printf;
mod vectors;

use llspv_ir::{
    Body, Builder, Constant, Fault, Func, Instruction, Intrinsic, Module, Op, Pass, Result,
    Rewriter, SecondaryMap, Step, Symbol, Value,
};
use smallvec::SmallVec;

pub(super) use self::addresses::{is_on_stack, origin};
use self::expressions::Expressions;
pub(crate) use self::intrinsics::{expand_arithmetic, with_math};
pub(super) use self::optional::substitute_builtins;
pub(super) use self::printf::copy_formats;
use super::{Native, nothing};
use crate::direct::IntrinsicCall;

pub(super) fn legalize(module: &mut Module, rewriter: &mut Rewriter, native: Native) -> Result<()> {
    if !bfloat::is_used(module) {
        return expand(module, rewriter, native);
    }
    // Intrinsics on `bfloat` must go first, and atomics and constant expressions leave arithmetic.
    bfloat::legalize(module, rewriter, native)?;
    expand(module, rewriter, native)?;
    bfloat::legalize(module, rewriter, native)
}

fn expand(module: &mut Module, rewriter: &mut Rewriter, native: Native) -> Result<()> {
    let mut pass = Operations::new(module, native);
    for func in module.functions.keys() {
        let Some(body) = &module.functions[func].body else { continue };
        if body.needs(|| body.insts.values().any(|it| pass.affects(module, body, it))) {
            pass.expressions.forget_values();
            pass.has_stack = native.has_stack(module, body);
            rewriter.rewrite(module, func, &mut pass)?;
        }
    }
    Ok(())
}

pub(super) struct Operations {
    intrinsics: SecondaryMap<Func, Option<Intrinsic>>,
    expressions: Expressions,
    /// The tag of a bundle of the call that comes next.
    bundle: Option<Symbol>,
    native: Native,
    /// Whether the function keeps its `llvm.stacksave` and `llvm.stackrestore`.
    has_stack: bool,
}

impl Operations {
    pub fn new(module: &Module, native: Native) -> Self {
        Self {
            intrinsics: module.intrinsics(),
            expressions: Expressions::new(module),
            bundle: None,
            native,
            has_stack: false,
        }
    }

    fn keeps_bundle(&self, module: &Module, tag: Symbol) -> bool {
        self.native.is_shader && &module.symbols[tag] == b"convergencectrl"
    }

    #[inline(always)]
    pub fn affects(&self, module: &Module, body: &Body, instruction: &Instruction) -> bool {
        self.expands(module, body, instruction) || self.expressions.occur_in(body, &instruction.op)
    }

    #[inline(always)]
    fn expands(&self, module: &Module, body: &Body, instruction: &Instruction) -> bool {
        let ty = instruction.ty;
        match instruction.op {
            Op::Bundle { tag, .. } => !self.keeps_bundle(module, tag),
            Op::Call { math, site, callee, args } => {
                module.constants.function(callee).is_some_and(|func| match self.intrinsics[func] {
                    Some(intrinsic) => IntrinsicCall { intrinsic, ty, math, args: &body[args] }
                        .form(module, body)
                        .is_none(),
                    None => calls::is_mismatched(module, site, func),
                })
            }
            ref op => atomics::needs_expansion(module, body, op, ty, self.native),
        }
    }
}

impl Pass for Operations {
    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        Ok(self.expressions.compute(b, constant))
    }

    fn instruction(&mut self, b: &mut Builder, step: Step) -> Result<Option<Value>> {
        let (math, site, callee, args) = match step.op {
            Op::Call { math, site, callee, args } => (math, site, callee, args),
            Op::Bundle { tag, .. } if self.keeps_bundle(b.module, tag) => return Ok(None),
            Op::Bundle { tag, .. } => {
                self.bundle = Some(tag);
                return Ok(Some(nothing(b)));
            }
            op if atomics::needs_expansion(b.module, &b.body, &op, step.ty, self.native) => {
                return atomics::expand(b, op, step.ty, self.native).map(Some);
            }
            _ => return Ok(None),
        };
        let func = b.module.constants.function(callee);
        let intrinsic = func.and_then(|func| self.intrinsics[func]);
        if let Some(tag) = self.bundle.take().filter(|_| intrinsic != Some(Intrinsic::Assume)) {
            let tag = b.module.symbols.display(tag);
            return Err(Fault::unsupported(format!("SPIR-V has no operand bundle \"{tag}\"")));
        }
        let Some(func) = func else { return Ok(None) };
        let args = &SmallVec::<[Value; 8]>::from_slice(&b.body[args]);
        match intrinsic {
            Some(Intrinsic::StackSave | Intrinsic::StackRestore) if self.has_stack => Ok(None),
            Some(intrinsic) if self.native.keeps(b.module, intrinsic, step.ty) => Ok(None),
            Some(intrinsic) => {
                let name = b.module.functions[func].name;
                let call = IntrinsicCall { intrinsic, ty: step.ty, math, args };
                intrinsics::expand(b, name, call, b.module.attributes[site].attributes)
            }
            None if calls::is_mismatched(b.module, site, func) => {
                let adapted = calls::adapt(b, func, step.ty, args);
                adapted
                    .or_else(|fault| calls::through_pointer(b, step, self.native).ok_or(fault))
                    .map(Some)
            }
            None => Ok(None),
        }
    }
}
