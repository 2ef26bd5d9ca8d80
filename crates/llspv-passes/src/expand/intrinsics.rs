//! Chooses the expansion for each call of an intrinsic that [`Legality::has_intrinsic`] rejects.
//!
//! [`expand`] goes by the class that the table of intrinsics gives, and drops a call only if that
//! class is `Hint`. [`expand_arithmetic`] has the intrinsics that compute on numbers, which other
//! expansions also build on, through [`apply`].
//!
//! Most classes lead to another module. Reductions, and calls on vectors that the target has only
//! as scalars, are taken apart here:
//!
//! ```text
//! %r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)
//!     =>
//! %v0 = extractelement <2 x i32> %v, i32 0
//! %v1 = extractelement <2 x i32> %v, i32 1
//! %r = add i32 %v0, %v1
//! ```

use llspv_ir::{
    Align, AttributeList, BinaryOp, Builder, CastOp, ConstantKind, FastMath, Fault, FaultKind,
    Intrinsic as I, IntrinsicClass as Class, Op, Result, Symbol, Type, Value, print,
};

use super::{
    addresses, bits, constrained, floats, integers, masked, matrices, memory, predicated,
    small_floats, vectors,
};
use crate::IntrinsicCall;
use crate::Legality;
use crate::nothing;

/// Expands a call from the input, and returns its result. Returns `None` if the call stays.
///
/// `name` is the callee's full name, and `attributes` are the call's, which give the alignments of
/// its pointers.
pub(super) fn expand(
    b: &mut Builder,
    legality: &Legality,
    name: Symbol,
    call: IntrinsicCall,
    attributes: AttributeList,
) -> Result<Option<Value>> {
    if (legality.has_intrinsic)(b.module, &b.body, call) {
        return Ok(None);
    }
    let aligns = [0, 1].map(|index| b.module.attributes.of_param(attributes, index).align);
    Ok(Some(match call.intrinsic.class() {
        Class::Arithmetic => {
            check_float_types(b, legality, call)?;
            call_or_expand(b, legality, call)
        }
        Class::Constrained => {
            check_float_types(b, legality, call)?;
            constrained::expand(b, legality, name, call)?
        }
        Class::Lanes => vectors::expand(b, legality, call)?,
        Class::Interleaving => vectors::interleave(b, call),
        Class::Masked => masked::expand(b, legality, call, aligns)?,
        Class::Predicated => predicated::expand(b, legality, name, call, aligns)?,
        Class::Matrix => matrices::expand(b, call, aligns)?,
        Class::Special => return expand_special(b, legality, call, aligns),
        Class::Zero => b.zero(call.ty),
        Class::One => b.number(call.ty, 1),
        Class::Identity => call.args[0],
        Class::Hint => nothing(b),
    }))
}

fn expand_special(
    b: &mut Builder,
    legality: &Legality,
    call: IntrinsicCall,
    aligns: [Option<Align>; 2],
) -> Result<Option<Value>> {
    let IntrinsicCall { intrinsic, ty, args, .. } = call;
    let trap = |b: &mut Builder| _ = b.call_intrinsic(I::Trap, Type::VOID, &[]);
    Ok(Some(match intrinsic {
        I::MemCpy | I::MemCpyInline | I::MemMove => {
            memory::copy(b, legality, intrinsic, args, aligns)
        }
        I::MemSet | I::MemSetInline => memory::set(b, args, aligns[0]),
        I::MemSetPattern => memory::set_pattern(b, args, aligns[0]),
        I::AtomicMemCpy | I::AtomicMemMove | I::AtomicMemSet => {
            memory::by_atomic_elements(b, legality, intrinsic, args)?
        }
        I::LoadRelative => addresses::load_relative(b, ty, args[0], args[1]),
        I::PtrMask => addresses::mask_pointer(b, args[0], args[1]),
        I::ObjectSize => addresses::object_size(b, legality, ty, args),
        // Every variable lives as long as its function, so there is no stack pointer to keep.
        I::StackSave => b.zero(ty),
        I::StackRestore => nothing(b),
        I::VaStart | I::VaEnd | I::VaCopy => {
            let (target, name) = (legality.name, intrinsic.name());
            return Err(Fault::unsupported(format!(
                "{target} has no variadic functions, which `llvm.{name}` needs"
            )));
        }
        I::FromSmallFloat | I::ToSmallFloat => small_floats::convert(b, legality, call)?,
        I::SetRounding if b.constant_bits(args[0]) == Some(1) => nothing(b),
        I::SetRounding => {
            return Err(Fault::unsupported(
                "`llvm.set.rounding` is supported only for rounding to nearest: code on a device \
                 cannot change the mode",
            ));
        }
        I::IsConstant => {
            let known = args[0].constant().is_some_and(|constant| {
                !matches!(
                    b.module.constants[constant].kind,
                    ConstantKind::Global(_) | ConstantKind::Function(_) | ConstantKind::Expr(_)
                )
            });
            b.number(ty, known.into())
        }
        // A trap ends its callers too, so `expand_traps` handles it in a pass over the whole
        // module.
        I::Trap | I::UbsanTrap => return Ok(None),
        // No debugger is attached, so the program goes on.
        I::DebugTrap => nothing(b),
        // These two report a failed check by spinning until they are interrupted, which would hang
        // a device.
        I::LoopTrap => {
            trap(b);
            nothing(b)
        }
        I::ConditionalLoopTrap => {
            b.when(args[0], trap);
            nothing(b)
        }
        _ => return Err(has_no_expansion(intrinsic)),
    }))
}

/// Makes the error for a row of the table of intrinsics that its class's expansion does not know.
pub(super) fn has_no_expansion(intrinsic: I) -> Fault {
    Fault::new(FaultKind::Internal, format!("`llvm.{}` has no expansion", intrinsic.name()))
}

/// Fails if a call has a floating-point type that the target does not compute with, such as
/// `fp128`. [`call_or_expand`] cannot handle such a call.
pub(super) fn check_float_types(
    b: &Builder,
    legality: &Legality,
    call: IntrinsicCall,
) -> Result<()> {
    let types = &b.module.types;
    let scalars =
        call.args.iter().map(|&arg| b.type_of(arg)).chain([call.ty]).map(|ty| types.scalar(ty));
    let mut refused = scalars.filter(|&ty| types.is_float(ty) && !legality.has_number(types, ty));
    refused.next().map_or(Ok(()), |ty| {
        let (target, name, ty) = (legality.name, call.intrinsic.name(), print::ty(b.module, ty));
        Err(Fault::unsupported(format!("{target} cannot compute `llvm.{name}` on `{ty}`")))
    })
}

/// Computes an arithmetic intrinsic whose result has the type of its first argument. It adds a call
/// if the target has that intrinsic, and the expansion otherwise.
pub fn apply(b: &mut Builder, legality: &Legality, intrinsic: I, args: &[Value]) -> Value {
    let (ty, math) = (b.type_of(args[0]), FastMath::empty());
    call_or_expand(b, legality, IntrinsicCall { intrinsic, ty, math, args })
}

/// Adds a call of an arithmetic intrinsic if the target has it, and its expansion otherwise.
pub(super) fn call_or_expand(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Value {
    if !(legality.has_intrinsic)(b.module, &b.body, call) {
        return expand_arithmetic(b, legality, call);
    }
    let value = b.call_intrinsic(call.intrinsic, call.ty, call.args);
    with_math(b, value, call.math)
}

/// Computes an arithmetic intrinsic from other operations. One that has no expansion of its own is
/// called once for each lane, so the target must have it for scalars.
pub fn expand_arithmetic(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Value {
    let IntrinsicCall { intrinsic, ty, math, args } = call;
    let (x, y) = (args[0], args[1.min(args.len() - 1)]);
    match intrinsic {
        I::Abs => integers::abs(b, x),
        I::SMax | I::SMin | I::UMax | I::UMin => integers::min_or_max(b, intrinsic, x, y),
        I::SCmp | I::UCmp => integers::three_way_compare(b, intrinsic == I::SCmp, ty, x, y),
        I::SAddOverflow
        | I::SSubOverflow
        | I::SMulOverflow
        | I::UAddOverflow
        | I::USubOverflow
        | I::UMulOverflow => {
            let pair = integers::with_overflow(b, intrinsic, x, y);
            b.compose(ty, &pair)
        }
        I::SAddSat | I::SSubSat | I::SShlSat | I::UAddSat | I::USubSat | I::UShlSat => {
            integers::saturating(b, intrinsic, x, y)
        }
        I::SMulFix
        | I::SMulFixSat
        | I::SDivFix
        | I::SDivFixSat
        | I::UMulFix
        | I::UMulFixSat
        | I::UDivFix
        | I::UDivFixSat => integers::fixed_point(b, legality, intrinsic, args),
        I::Ctlz | I::Cttz | I::CtPop
            if !legality.has_number(&b.module.types, b.module.types.scalar(ty)) =>
        {
            bits::count(b, legality, intrinsic, args)
        }
        I::BitReverse => bits::reverse(b, x, 1),
        I::BSwap => bits::reverse(b, x, 8),
        I::Fshl | I::Fshr => bits::funnel_shift(b, intrinsic == I::Fshl, args),
        I::ClMul => bits::carryless_multiply(b, x, y),
        I::Pdep | I::Pext => bits::deposit_or_extract(b, intrinsic == I::Pdep, x, y),

        I::Maximum | I::Minimum | I::MaximumNum | I::MinimumNum => {
            floats::min_or_max(b, intrinsic, x, y)
        }
        I::MaxNum | I::MinNum if !math.contains(FastMath::NSZ) => {
            floats::order_zeros(b, legality, call)
        }
        I::Canonicalize => floats::canonicalize(b, x),
        I::IsFpClass => floats::is_fp_class(b, x, b.constant_bits(y).unwrap_or(0)),
        I::Frexp => floats::frexp(b, legality, ty, x),
        I::Modf => floats::modf(b, legality, ty, x),
        I::Powi => floats::powi(b, x, y, math),
        I::Ldexp if b.lane_bits(b.type_of(y)) != 32 => {
            let exponent = b.int_like(32, b.type_of(y));
            let args = &[x, integers::narrow_saturating(b, legality, true, y, exponent)];
            call_or_expand(b, legality, IntrinsicCall { args, ..call })
        }
        I::LRint | I::LlRint | I::LRound | I::LlRound => {
            let rounding =
                if matches!(intrinsic, I::LRint | I::LlRint) { I::Rint } else { I::Round };
            let whole = apply(b, legality, rounding, &[x]);
            floats::whole_to_int(b, whole, ty)
        }
        I::FpToSiSat | I::FpToUiSat => {
            floats::to_int_saturating(b, intrinsic == I::FpToSiSat, x, ty)
        }
        I::ConvertFromFp16 => {
            let half = b.bitcast(x, Type::HALF);
            b.cast(CastOp::FpExt, half, ty)
        }
        I::ConvertToFp16 => {
            let half = b.cast(CastOp::FpTrunc, x, Type::HALF);
            b.bitcast(half, ty)
        }
        _ => reduce(b, legality, call).unwrap_or_else(|| call_per_lane(b, legality, call)),
    }
}

/// Gives a call or an arithmetic instruction that was just made its fast-math flags.
pub fn with_math(b: &mut Builder, value: Value, flags: FastMath) -> Value {
    let op = value.inst().map(|inst| &mut b.body.insts[inst].op);
    if let Some(Op::Call { math, .. } | Op::Binary { math, .. }) = op {
        *math = flags;
    }
    value
}

/// Adds a binary operation, with the fast-math flags if it is on floats.
pub fn binary(b: &mut Builder, op: BinaryOp, [lhs, rhs]: [Value; 2], math: FastMath) -> Value {
    let value = b.binary(op, lhs, rhs);
    if op.is_float() { with_math(b, value, math) } else { value }
}

/// Expands `llvm.vector.reduce.*`, and returns `None` for any other intrinsic. It combines the
/// lanes from first to last, as the floating-point reductions require.
fn reduce(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Option<Value> {
    let combiner = Combiner::of_reduction(call.intrinsic)?;
    let terms: Vec<Value> = call.args.iter().flat_map(|&arg| b.members(arg)).collect();
    terms.into_iter().reduce(|total, term| combiner.apply(b, legality, [total, term], call.math))
}

/// An operation that makes one number of two.
#[derive(Clone, Copy)]
pub(super) enum Combiner {
    Op(BinaryOp),
    Call(I),
}

impl Combiner {
    /// Returns the operation that one of `llvm.vector.reduce.*` repeats.
    pub fn of_reduction(intrinsic: I) -> Option<Self> {
        Some(match intrinsic {
            I::ReduceAdd => Self::Op(BinaryOp::Add),
            I::ReduceMul => Self::Op(BinaryOp::Mul),
            I::ReduceAnd => Self::Op(BinaryOp::And),
            I::ReduceOr => Self::Op(BinaryOp::Or),
            I::ReduceXor => Self::Op(BinaryOp::Xor),
            I::ReduceFAdd => Self::Op(BinaryOp::FAdd),
            I::ReduceFMul => Self::Op(BinaryOp::FMul),
            I::ReduceSMax => Self::Call(I::SMax),
            I::ReduceSMin => Self::Call(I::SMin),
            I::ReduceUMax => Self::Call(I::UMax),
            I::ReduceUMin => Self::Call(I::UMin),
            I::ReduceFMax => Self::Call(I::MaxNum),
            I::ReduceFMin => Self::Call(I::MinNum),
            I::ReduceFMaximum => Self::Call(I::Maximum),
            I::ReduceFMinimum => Self::Call(I::Minimum),
            _ => return None,
        })
    }

    pub fn apply(
        self,
        b: &mut Builder,
        legality: &Legality,
        pair: [Value; 2],
        math: FastMath,
    ) -> Value {
        match self {
            Self::Op(op) => binary(b, op, pair, math),
            Self::Call(intrinsic) => {
                let ty = b.type_of(pair[0]);
                call_or_expand(b, legality, IntrinsicCall { intrinsic, ty, math, args: &pair })
            }
        }
    }
}

/// Scalarises a call on vectors, for an intrinsic that the target has with other numbers of lanes.
/// The result may be a pair of vectors, as that of `llvm.sincos` is.
fn call_per_lane(b: &mut Builder, legality: &Legality, call: IntrinsicCall) -> Value {
    let types = &mut b.module.types;
    let pair = types.is_aggregate(call.ty).then(|| types.member(call.ty, 0)).flatten();
    let vector = pair.unwrap_or(call.ty);
    let lanes = types.lanes(vector).expect("every scalar overload has a form or an expansion");
    let scalar = types.scalar(vector);
    let ty = if pair.is_some() { types.tuple(&[scalar; 2]) } else { scalar };
    let lane = |index| {
        let args = &b.in_lane(call.args, index);
        call_or_expand(b, legality, IntrinsicCall { ty, args, ..call })
    };
    let mut members: Vec<Value> = (0..lanes).map(lane).collect();
    if pair.is_some() {
        members = Vec::from([0, 1].map(|field| {
            let lanes: Vec<Value> = members.iter().map(|&pair| b.extract(pair, field)).collect();
            b.compose(vector, &lanes)
        }));
    }
    b.compose(call.ty, &members)
}
