//! Expands the operations that Vulkan's SPIR-V and `GLSL.std.450` have no instruction for, and
//! drops the calls that are only hints.
//!
//! The shared expansions have already run, and have left what OpenCL has instructions for. [`llvm`]
//! deals with the rest of LLVM's own intrinsics, [`shader`] with those of shaders, and this module
//! with `srem`:
//!
//! ```text
//!                                       %q = sdiv i32 %a, %b
//! %r = srem i32 %a, %b           =>     %m = mul i32 %q, %b
//!                                       %r = sub i32 %a, %m
//! ```
//!
//! In OpenCL and SYCL kernels, `fdiv`, `fptrunc` and `llvm.fma` also go through [`accuracy`].
//!
//! A call's convergence token is in an [`Op::Bundle`] just before it. The bundle is kept only for a
//! convergent intrinsic or a call of an ordinary function.

mod llvm;
mod shader;

use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Fault, Instruction, Module, Op, Result, Rewrite, Type, Value,
    Visit,
};
use smallvec::SmallVec;

use super::kernels::accuracy;
use super::{MOST_LANES, Shader};
use crate::source::hlsl::intrinsics::Intrinsics;
use crate::target::shader::lowering::Lowering;
use llspv_passes::nothing;
use llspv_passes::{Context, IntrinsicCall, Legality};

pub(super) fn expand(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let mut expand = Expand {
        intrinsics: &mut shader.intrinsics,
        legality: &cx.legality,
        is_for_kernels: shader.kernels.is_some(),
        avoids_int64: shader.kernels.as_ref().is_some_and(|kernels| kernels.avoids_int64),
        bundle: None,
    };
    shader.functions.iter().try_for_each(|&func| cx.rewriter.rewrite(module, func, &mut expand))
}

struct Expand<'a> {
    intrinsics: &'a mut Intrinsics,
    legality: &'a Legality,
    /// Whether the code must have OpenCL's accuracy.
    is_for_kernels: bool,
    /// Whether calls on `i64` are expanded, so that `split-i64` finds only plain arithmetic.
    avoids_int64: bool,
    /// The operand bundle of the next call, which is held back until that call has been seen.
    bundle: Option<Op>,
}

impl Rewrite for Expand<'_> {
    fn count_unchanged(&self, _: &Module, _: &Body, next: &[Instruction]) -> usize {
        let may_change = |op| {
            matches!(
                op,
                Op::Call { .. }
                    | Op::Bundle { .. }
                    | Op::Cast { op: CastOp::FpTrunc, .. }
                    | Op::Binary { op: BinaryOp::SRem | BinaryOp::FDiv, .. }
            )
        };
        next.iter().take_while(|it| !may_change(it.op)).count()
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (math, callee, args) = match visit.op {
            Op::Call { math, callee, args, .. } => (math, callee, args),
            Op::Bundle { .. } => {
                self.bundle = Some(visit.op);
                return Ok(Some(nothing(b)));
            }
            // Vulkan leaves `OpSRem` undefined for negative operands.
            Op::Binary { op: BinaryOp::SRem, lhs, rhs, .. } => {
                let quotient = b.binary(BinaryOp::SDiv, lhs, rhs);
                let multiple = b.mul(quotient, rhs);
                return Ok(Some(b.sub(lhs, multiple)));
            }
            Op::Binary { op: BinaryOp::FDiv, math, lhs, rhs, .. } if self.is_for_kernels => {
                return Ok(accuracy::divide(b, [lhs, rhs], math));
            }
            Op::Cast { op: CastOp::FpTrunc, value, .. } if self.is_for_kernels => {
                return Ok(accuracy::double_to_half(b, value, visit.ty));
            }
            _ => return Ok(None),
        };
        let (args, bundle) =
            (SmallVec::<[Value; 8]>::from_slice(&b.body[args]), self.bundle.take());
        let Some(func) = b.module.constants.function(callee) else { return Ok(None) };
        if let Some(spv) = self.intrinsics.get(func) {
            let bundle = bundle.filter(|_| spv.lowering().is_convergent());
            if let Some(Op::Bundle { args, .. }) = bundle
                && !matches!(spv.lowering(), Lowering::Token | Lowering::Barrier { .. })
                && b.body[args].iter().any(|token| token.constant().is_some())
            {
                return Err(Fault::invalid(
                    "the call has no convergence token, so which lanes take part is unknown",
                )
                .note(
                    "clang's optimiser leaves this where it deletes a loop: compile with `-Od`",
                ));
            }
            let expanded = self.shader_call(b, spv, (visit.ty, math, bundle), &args)?;
            if expanded.is_none() {
                push_bundle(b, bundle);
            }
            return Ok(expanded);
        }
        let Some(intrinsic) = b.module.intrinsic(func) else {
            push_bundle(b, bundle);
            return Ok(None);
        };
        self.llvm_call(b, IntrinsicCall { intrinsic, ty: visit.ty, math, args: &args })
    }
}

/// Puts a copy of a bundle before the next call. The operands are copied too, because two
/// instructions may not share a list.
fn push_bundle(b: &mut Builder, bundle: Option<Op>) {
    if let Some(Op::Bundle { tag, args }) = bundle {
        let tokens = SmallVec::<[Value; 1]>::from_slice(&b.body[args]);
        let args = b.body.value_list(tokens);
        b.push(Op::Bundle { tag, args }, Type::VOID);
    }
}

/// Whether a type is a vector that a shader cannot have: one of a single lane, or of more than
/// four.
fn has_illegal_lanes(b: &Builder, ty: Type) -> bool {
    b.module.types.lanes(ty).is_some_and(|lanes| lanes == 1 || lanes > MOST_LANES)
}

/// Scalarises an operation: calls `each` for every lane of the arguments, and makes a value of type
/// `ty` from the results.
fn by_lanes(
    b: &mut Builder,
    ty: Type,
    args: &[Value],
    mut each: impl FnMut(&mut Builder, Type, &[Value]) -> Result<Value>,
) -> Result<Value> {
    let (scalar, mut lanes) = (b.module.types.scalar(ty), Vec::new());
    for lane in 0..b.module.types.lanes(ty).unwrap_or(1) {
        let args = b.in_lane(args, lane);
        lanes.push(each(b, scalar, &args)?);
    }
    Ok(b.compose(ty, &lanes))
}
