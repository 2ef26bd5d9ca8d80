//! Expands the calls that Vulkan's SPIR-V and `GLSL.std.450` have no instruction for, and drops
//! those that are only hints.

use llspv_ir::{
    Access, BinaryOp, Builder, CastOp, FastMath, Fault, Func, Intrinsic as I, Module, Op, Ordering,
    Pass, Predicate, Result, Rewriter, Step, SyncScope, Type, Value,
};
use llspv_spirv::{self as spirv, GlslStd};
use smallvec::SmallVec;

use super::intrinsics::{Intrinsics, Lowering, Spv};
use super::{MOST_LANES, matrices};
use crate::direct::{Form, IntrinsicCall};
use crate::legalize::{expand_arithmetic, nothing, with_math};

pub(super) fn expand(
    module: &mut Module,
    rewriter: &mut Rewriter,
    intrinsics: &mut Intrinsics,
    func: Func,
    has_packed_dot: bool,
) -> Result<()> {
    rewriter.rewrite(module, func, &mut Expand { intrinsics, has_packed_dot, bundle: None })
}

struct Expand<'a> {
    intrinsics: &'a mut Intrinsics,
    has_packed_dot: bool,
    /// The bundle of the call that comes next.
    bundle: Option<Op>,
}

impl Pass for Expand<'_> {
    fn instruction(&mut self, b: &mut Builder, step: Step) -> Result<Option<Value>> {
        let (math, callee, args) = match step.op {
            Op::Call { math, callee, args, .. } => (math, callee, args),
            Op::Bundle { .. } => {
                self.bundle = Some(step.op);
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
            let expanded = self.shader_call(b, spv, (step.ty, math, bundle), &args)?;
            if expanded.is_none() {
                push_bundle(b, bundle);
            }
            return Ok(expanded);
        }
        let Some(intrinsic) = b.module.intrinsic(func) else {
            push_bundle(b, bundle);
            return Ok(None);
        };
        self.llvm_call(b, IntrinsicCall { intrinsic, ty: step.ty, math, args: &args })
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

/// LLVM's own intrinsics, of which legalisation has left those that OpenCL has.
impl Expand<'_> {
    fn llvm_call(&mut self, b: &mut Builder, call: IntrinsicCall) -> Result<Option<Value>> {
        let IntrinsicCall { intrinsic, ty, args, .. } = call;
        Ok(Some(match call.candidate(b.module) {
            Some(Form::Nothing | Form::Hint(..)) if ty == Type::VOID => nothing(b),
            Some(Form::Hint(..)) => args[0],
            Some(Form::Pair(_)) if intrinsic == I::SinCos => {
                let ty = b.type_of(args[0]);
                let mut half =
                    |intrinsic| self.arithmetic(b, IntrinsicCall { intrinsic, ty, ..call });
                let pair = [half(I::Sin)?, half(I::Cos)?];
                b.compose(call.ty, &pair)
            }
            Some(Form::Std(..) | Form::Rotate | Form::Extension(_)) => self.arithmetic(b, call)?,
            _ => return Ok(None),
        }))
    }

    fn arithmetic(&mut self, b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
        let IntrinsicCall { intrinsic, ty, math, args } = call;
        let (x, bits) = (args[0], b.lane_bits(ty));
        let counts_bits = matches!(intrinsic, I::Ctlz | I::Cttz | I::CtPop | I::BitReverse);
        if is_long(b, ty) || (counts_bits && bits == 64 && b.module.types.lanes(ty).is_some()) {
            return by_lanes(b, ty, args, |b, ty, args| {
                self.arithmetic(b, IntrinsicCall { ty, args, ..call })
            });
        }
        let direct = |b: &mut Builder, intrinsic, args: &[Value]| {
            let value = b.call_intrinsic(intrinsic, ty, args);
            with_math(b, value, math)
        };
        Ok(match intrinsic {
            _ if counts_bits => self.count_bits(b, intrinsic, x),
            I::SAddSat | I::SSubSat | I::UAddSat | I::USubSat | I::Fshl => {
                expand_arithmetic(b, call)
            }
            // HLSL has no bytes: the optimiser made these, and they are about to be widened.
            I::Abs | I::SMax | I::SMin | I::UMax | I::UMin if bits == 8 => {
                expand_arithmetic(b, call)
            }
            I::CopySign => copy_sign(b, x, args[1]),
            I::Log10 => {
                let binary = direct(b, I::Log2, args);
                scaled(b, binary, std::f64::consts::LOG10_2, math)
            }
            I::Exp10 => {
                let binary = scaled(b, x, std::f64::consts::LOG2_10, math);
                direct(b, I::Exp2, &[binary])
            }
            // GLSL's `Round` may take a half either way.
            I::Round => {
                let whole = direct(b, I::Trunc, args);
                let fraction = b.binary(BinaryOp::FSub, x, whole);
                let doubled = b.binary(BinaryOp::FAdd, fraction, fraction);
                let step = direct(b, I::Trunc, &[doubled]);
                let rounded = b.binary(BinaryOp::FAdd, whole, step);
                let is_whole = b.compare(Predicate::FOeq, x, whole);
                b.select(is_whole, x, rounded)
            }
            _ => direct(b, intrinsic, args),
        })
    }

    /// Vulkan has its instructions on bits only for 32 of them.
    fn count_bits(&mut self, b: &mut Builder, intrinsic: I, x: Value) -> Value {
        let ty = b.type_of(x);
        let (bits, word) = (b.lane_bits(ty), b.int_like(32, ty));
        let count = match intrinsic {
            I::Ctlz => {
                let highest = self.find_bit(b, Spv::FirstBitUHigh, x);
                let top = b.number(word, bits - 1);
                b.sub(top, highest)
            }
            I::Cttz => {
                let (lowest, all) = (self.find_bit(b, Spv::FirstBitLow, x), b.number(word, bits));
                b.call_intrinsic(I::UMin, word, &[lowest, all])
            }
            _ if bits == 64 => {
                let [low, high] =
                    halves(b, x).map(|half| b.call_intrinsic(intrinsic, word, &[half]));
                if intrinsic == I::BitReverse {
                    let pair = b.module.types.vector(word, 2);
                    let pair = b.compose(pair, &[high, low]);
                    return b.bitcast(pair, ty);
                }
                b.add(low, high)
            }
            _ => {
                let widened = b.zext(x, word);
                let result = b.call_intrinsic(intrinsic, word, &[widened]);
                b.lshr(result, if intrinsic == I::BitReverse { 32 - bits } else { 0 })
            }
        };
        b.zext(count, ty)
    }

    /// The number of a bit in 32 bits, or -1 if there is none. Of 64 bits there is only one lane.
    fn find_bit(&mut self, b: &mut Builder, spv: Spv, mut x: Value) -> Value {
        let word = b.int_like(32, b.type_of(x));
        if b.lane_bits(b.type_of(x)) <= 32 {
            let widened = if spv == Spv::FirstBitSHigh { b.sext(x, word) } else { b.zext(x, word) };
            return self.intrinsics.call(b, spv, word, &[widened]);
        }
        if spv == Spv::FirstBitSHigh {
            let signs = b.ashr(x, 63);
            x = b.xor(x, signs);
        }
        let unsigned = if spv == Spv::FirstBitLow { spv } else { Spv::FirstBitUHigh };
        let [low, high] = halves(b, x).map(|half| self.intrinsics.call(b, unsigned, word, &[half]));
        // This keeps -1 as it is.
        let high = b.or(high, 32);
        b.call_intrinsic(
            if spv == Spv::FirstBitLow { I::UMin } else { I::SMax },
            word,
            &[low, high],
        )
    }
}

fn halves(b: &mut Builder, x: Value) -> [Value; 2] {
    let pair = b.module.types.vector(Type::I32, 2);
    let pair = b.bitcast(x, pair);
    [0, 1].map(|index| b.extract(pair, index))
}

fn scaled(b: &mut Builder, x: Value, factor: f64, math: FastMath) -> Value {
    let ty = b.type_of(x);
    let bits = match b.lane_bits(ty) {
        16 => half::f16::from_f64(factor).to_bits().into(),
        32 => (factor as f32).to_bits().into(),
        _ => factor.to_bits(),
    };
    let product = b.binary(BinaryOp::FMul, x, bits);
    with_math(b, product, math)
}

fn copy_sign(b: &mut Builder, magnitude: Value, sign: Value) -> Value {
    let ty = b.type_of(magnitude);
    let bits = b.lane_bits(ty);
    let integer = b.int_like(bits, ty);
    let [magnitude, sign] = [magnitude, sign].map(|value| b.bitcast(value, integer));
    let (magnitude, sign) = (b.and(magnitude, (1 << (bits - 1)) - 1), b.and(sign, 1 << (bits - 1)));
    let joined = b.or(magnitude, sign);
    b.bitcast(joined, ty)
}

/// The intrinsics of shaders.
impl Expand<'_> {
    fn shader_call(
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
        let is_number = is_float || types.int_bits(types.scalar(of_x)).is_some();
        Ok(Some(match lowering {
            Lowering::Any | Lowering::All | Lowering::Sign | Lowering::MatrixMultiply
                if !is_number =>
            {
                return Err(spv.misused());
            }
            Lowering::Sign if types.lanes(ty) != types.lanes(of_x) => return Err(spv.misused()),
            Lowering::FindBit(_) if b.lane_bits(of_x) > 64 => return Err(spv.misused()),
            Lowering::Any | Lowering::All => {
                let truths =
                    b.compare(if is_float { Predicate::FUne } else { Predicate::Ne }, x, 0);
                fold_lanes(
                    b,
                    if lowering == Lowering::Any { BinaryOp::Or } else { BinaryOp::And },
                    truths,
                    math,
                )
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
            Lowering::Dot if is_long(b, of_x) => {
                dot(b, [BinaryOp::FMul, BinaryOp::FAdd], args, math)
            }
            Lowering::PackedDot(op) if !self.has_packed_dot => {
                packed_dot(b, op == spirv::Op::SDot, args)
            }
            Lowering::Class(_) if !matches!(b.lane_bits(of_x), 16 | 32 | 64) => {
                return Err(spv.misused());
            }
            Lowering::Class(mask) => {
                let args = &[x, b.number(Type::I32, mask)];
                expand_arithmetic(b, IntrinsicCall { intrinsic: I::IsFpClass, ty, math, args })
            }
            Lowering::Atomic(_) if !matches!(ty, Type::I32 | Type::I64) => {
                return Err(spv.misused());
            }
            Lowering::Atomic(op) => {
                let plain = Access::plain(types.align(ty));
                let access =
                    Access { ordering: Ordering::Monotonic, scope: SyncScope::Device, ..plain };
                b.push(Op::AtomicRmw { op, pointer: x, value: args[1], access }, ty)
            }
            Lowering::MatrixTranspose => {
                matrices::transpose(b, args).ok_or_else(|| bad_shape(spv))?
            }
            Lowering::MatrixMultiply => {
                matrices::multiply(b, ty, args, math)?.ok_or_else(|| bad_shape(spv))?
            }
            Lowering::FindBit(_) => by_lanes(b, ty, args, |b, ty, args| {
                let number = self.find_bit(b, spv, args[0]);
                Ok(b.sext(number, ty))
            })?,
            Lowering::Geometric(GlslStd::Refract) if b.type_of(args[2]) != types.scalar(ty) => {
                let scalar = types.scalar(ty);
                let widens = b.lane_bits(b.type_of(args[2])) < b.lane_bits(ty);
                let ratio =
                    b.cast(if widens { CastOp::FpExt } else { CastOp::FpTrunc }, args[2], scalar);
                self.intrinsics.call(b, spv, ty, &[x, args[1], ratio])
            }
            // `OpGroupNonUniformAllEqual` gives one answer for a whole vector.
            _ if lowering.is_lanewise()
                && (is_long(b, ty) || (lowering == Lowering::AllEqual && ty != Type::I1)) =>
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

fn bad_shape(spv: Spv) -> Fault {
    Fault::invalid(format!("the dimensions of `llvm.{}` do not fit its vectors", spv.name()))
}

fn fold_lanes(b: &mut Builder, op: BinaryOp, vector: Value, math: FastMath) -> Value {
    let lanes = b.members(vector).into_iter();
    lanes
        .reduce(|all, lane| matrices::arithmetic(b, op, [all, lane], math))
        .expect("a vector has a lane")
}

fn dot(b: &mut Builder, [multiply, add]: [BinaryOp; 2], args: &[Value], math: FastMath) -> Value {
    let products = matrices::arithmetic(b, multiply, [args[0], args[1]], math);
    fold_lanes(b, add, products, math)
}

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
