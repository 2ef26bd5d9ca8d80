//! Expands the calls that Vulkan's SPIR-V and `GLSL.std.450` have no instruction for, and drops
//! those that are only hints.

mod llvm;
mod matrices;
mod shader;

use llspv_ir::{BinaryOp, Builder, Fault, Module, Op, Result, Rewrite, Type, Value, Visit};
use smallvec::SmallVec;

use super::{MOST_LANES, Shader};
use crate::source::hlsl::intrinsics::Intrinsics;
use crate::target::shader::lowering::Lowering;
use llspv_passes::nothing;
use llspv_passes::{Context, IntrinsicCall, Legality};

pub(super) fn expand(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let mut expand =
        Expand { intrinsics: &mut shader.intrinsics, legality: &cx.legality, bundle: None };
    shader.functions.iter().try_for_each(|&func| cx.rewriter.rewrite(module, func, &mut expand))
}

struct Expand<'a> {
    intrinsics: &'a mut Intrinsics,
    legality: &'a Legality,
    /// The bundle of the call that comes next.
    bundle: Option<Op>,
}

impl Rewrite for Expand<'_> {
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

/// Each instruction must own its list.
fn push_bundle(b: &mut Builder, bundle: Option<Op>) {
    if let Some(Op::Bundle { tag, args }) = bundle {
        let tokens = SmallVec::<[Value; 1]>::from_slice(&b.body[args]);
        let args = b.body.value_list(tokens);
        b.push(Op::Bundle { tag, args }, Type::VOID);
    }
}

fn is_long(b: &Builder, ty: Type) -> bool {
    b.module.types.lanes(ty).is_some_and(|lanes| lanes == 1 || lanes > MOST_LANES)
}

/// Makes a value of type `ty` from what `each` gives for every lane of the arguments.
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
