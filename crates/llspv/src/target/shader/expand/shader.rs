//! Expands the intrinsics of shaders that have no instruction, or none for the types of the call.
//!
//! ```text
//!                                               %p = mul <2 x i32> %a, %b
//! %d = call i32 @llvm.spv.sdot(          =>     %p0 = extractelement <2 x i32> %p, i32 0
//!     <2 x i32> %a, <2 x i32> %b)               %p1 = extractelement <2 x i32> %p, i32 1
//!                                               %d = add i32 %p0, %p1
//! ```

use llspv_ir::{
    BinaryOp, Builder, CastOp, FastMath, Intrinsic as I, Op, Predicate, Result, Type, Value,
};
use llspv_spirv::{self as spirv, GlslStd};

use super::{Expand, by_lanes, has_illegal_lanes, push_bundle};
use crate::source::hlsl::intrinsics::Spv;
use crate::target::shader::lowering::Lowering;
use crate::target::shader::relaxed;
use llspv_passes::expand::{binary, expand_arithmetic};
use llspv_passes::{IntegerDot, IntrinsicCall};

impl Expand<'_> {
    /// Returns the replacement for a call, or `None` if the call stays for a later pass or the
    /// emitter.
    pub(super) fn shader_call(
        &mut self,
        b: &mut Builder,
        spv: Spv,
        (ty, math, bundle): (Type, FastMath, Option<Op>),
        args: &[Value],
    ) -> Result<Option<Value>> {
        let (lowering, types) = (spv.lowering(), &b.module.types);
        let Some(&x) = args.first() else { return Ok(None) };
        let of_x = b.type_of(x);
        let is_float = types.is_float(types.scalar(of_x));
        if !accepts_types(b, lowering, ty, of_x) {
            return Err(spv.misused());
        }
        Ok(Some(match lowering {
            Lowering::Any | Lowering::All => {
                let truths =
                    b.compare(if is_float { Predicate::FUne } else { Predicate::Ne }, x, 0);
                let op = if lowering == Lowering::Any { BinaryOp::Or } else { BinaryOp::And };
                fold_lanes(b, op, truths, math)
            }
            Lowering::Sign => {
                let sides = if is_float {
                    [Predicate::FOgt, Predicate::FOlt]
                } else {
                    [Predicate::Sgt, Predicate::Slt]
                };
                let [above, below] = sides.map(|side| {
                    let holds = b.compare(side, x, 0);
                    b.zext(holds, ty)
                });
                b.sub(above, below)
            }
            Lowering::IntegerDot => dot(b, [BinaryOp::Mul, BinaryOp::Add], args, math),
            Lowering::Dot if has_illegal_lanes(b, of_x) => {
                dot(b, [BinaryOp::FMul, BinaryOp::FAdd], args, math)
            }
            Lowering::PackedDot(op) if self.legality.integer_dot == IntegerDot::Never => {
                packed_dot(b, op == spirv::Op::SDot, args)
            }
            Lowering::Class(mask) => {
                let args = &[x, b.number(Type::I32, mask)];
                expand_arithmetic(
                    b,
                    self.legality,
                    IntrinsicCall { intrinsic: I::IsFpClass, ty, math, args },
                )
            }
            Lowering::Atomic(op) => {
                let access = relaxed(types.align(ty));
                b.push(Op::AtomicRmw { op, pointer: x, value: args[1], access }, ty)
            }
            Lowering::FindBit(_) => by_lanes(b, ty, args, |b, ty, args| {
                let number = self.find_bit(b, spv, args[0]);
                Ok(b.sext(number, ty))
            })?,
            // The ratio of refraction is converted to the type of the vectors' lanes.
            Lowering::Geometric(GlslStd::Refract) if b.type_of(args[2]) != types.scalar(ty) => {
                let scalar = types.scalar(ty);
                let widens = b.lane_bits(b.type_of(args[2])) < b.lane_bits(ty);
                let ratio =
                    b.cast(if widens { CastOp::FpExt } else { CastOp::FpTrunc }, args[2], scalar);
                self.intrinsics.call(b, spv, ty, &[x, args[1], ratio])
            }
            // `OpGroupNonUniformAllEqual` gives one answer for a whole vector, and HLSL wants one
            // for each lane, so it is scalarised even for a legal vector.
            _ if lowering.is_lanewise()
                && (has_illegal_lanes(b, ty)
                    || (lowering == Lowering::AllEqual && ty != Type::I1)) =>
            {
                by_lanes(b, ty, args, |b, ty, args| {
                    push_bundle(b, bundle);
                    Ok(self.intrinsics.call(b, spv, ty, args))
                })?
            }
            _ => return Ok(None),
        }))
    }
}

/// Whether an expansion works for these types of result and first argument. The intrinsic's
/// signature allows more.
fn accepts_types(b: &Builder, lowering: Lowering, result: Type, first: Type) -> bool {
    let (types, bits) = (&b.module.types, b.lane_bits(first));
    let scalar = types.scalar(first);
    let is_number = types.is_float(scalar) || types.int_bits(scalar).is_some();
    match lowering {
        Lowering::Any | Lowering::All => is_number,
        Lowering::Sign => is_number && types.lanes(result) == types.lanes(first),
        Lowering::FindBit(_) => bits <= 64,
        Lowering::Class(_) => matches!(bits, 16 | 32 | 64),
        Lowering::Atomic(_) => matches!(result, Type::I32 | Type::I64),
        _ => true,
    }
}

/// Combines the lanes of a vector with `op`, from the first to the last.
fn fold_lanes(b: &mut Builder, op: BinaryOp, vector: Value, math: FastMath) -> Value {
    let lanes = b.members(vector).into_iter();
    lanes.reduce(|all, lane| binary(b, op, [all, lane], math)).expect("a vector has a lane")
}

fn dot(b: &mut Builder, [multiply, add]: [BinaryOp; 2], args: &[Value], math: FastMath) -> Value {
    let products = binary(b, multiply, [args[0], args[1]], math);
    fold_lanes(b, add, products, math)
}

/// Adds to `args[0]` the dot product of the four bytes of `args[1]` and of `args[2]`.
fn packed_dot(b: &mut Builder, signed: bool, args: &[Value]) -> Value {
    (0..4).fold(args[0], |sum, byte| {
        let [x, y] = [args[1], args[2]].map(|word| {
            let raised = b.shl(word, 24 - 8 * byte);
            if signed { b.ashr(raised, 24) } else { b.lshr(raised, 24) }
        });
        let product = b.mul(x, y);
        b.add(sum, product)
    })
}
