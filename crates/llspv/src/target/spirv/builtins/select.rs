//! The table that gives each [`Operation`] its SPIR-V instruction.
//!
//! Lowering and `llspv --builtins NAME` both read it. Where a call takes several instructions, the
//! table has the one that does the work, and the lowering adds the others.

use std::fmt;

use llspv_ir::SyncScope;
use llspv_spirv::{BuiltIn, GroupOperation, Op, OpenClStd, Scope};

use self::Instruction::{Core, Extended, Group, Nothing, Variable};
use crate::source::opencl::builtins::operation::{
    Atomic, Collective, Combiner, Enqueue, Fold, Image, Math, NonUniform, Operation, Pipe, Shuffle,
    Spirv, WorkItem,
};
use crate::source::opencl::builtins::{Binding, Kind, Scalar, Suffixes};
use crate::target::spirv::writer::comparison_opcode;

/// The instruction for an operation, and the operands that come before the call's arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Instruction {
    Core(Op),
    /// A core instruction that starts with an execution scope, and perhaps a group operation.
    Group(Op, Scope, Option<GroupOperation>),
    /// An instruction of `OpenCL.std`.
    Extended(OpenClStd),
    /// A load from a builtin variable.
    Variable(BuiltIn),
    /// No instruction is needed, because the result is the argument.
    Nothing,
}

/// Writes the text that follows `->` in `llspv --builtins NAME`.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Core(Op::UMulExtended) => f.write_str("OpIMul, OpenCL.std u_mul_hi"),
            Core(Op::SMulExtended) => f.write_str("OpIMul, OpenCL.std s_mul_hi"),
            Core(op) | Group(op, ..) => write!(f, "{op}"),
            Extended(instruction) => write!(f, "OpenCL.std {instruction}"),
            Variable(variable) => write!(f, "BuiltIn {variable}"),
            Nothing => f.write_str("its argument"),
        }
    }
}

/// Returns the instruction for one overload of an operation.
pub fn select(operation: Operation, binding: Binding, suffixes: Suffixes) -> Instruction {
    use Operation as O;
    let (kind, lanes) = (binding.scalar.kind, binding.lanes[0]);
    match operation {
        O::Math(function) => Extended(math(function, kind)),
        O::Dot => Core(if lanes == 1 { Op::FMul } else { Op::Dot }),
        O::IntegerDot { signed, accumulates } => Core(integer_dot(signed, accumulates)),
        O::ReverseBits => Core(Op::BitReverse),
        O::InsertBits => Core(Op::BitFieldInsert),
        O::ExtractBits { signed: true } => Core(Op::BitFieldSExtract),
        O::ExtractBits { signed: false } => Core(Op::BitFieldUExtract),
        O::Compare(predicate) => {
            Core(comparison_opcode(predicate).expect("no builtin is always true or false"))
        }
        O::IsFinite => Core(Op::IsFinite),
        O::IsInf => Core(Op::IsInf),
        O::IsNan => Core(Op::IsNan),
        O::IsNormal => Core(Op::IsNormal),
        O::SignBit => Core(Op::SignBitSet),
        O::AnySignBit => Core(Op::Any),
        O::AllSignBits => Core(Op::All),
        O::Convert(to) => {
            conversion(binding.scalar, to, suffixes.saturated).map_or(Nothing, |(op, _)| Core(op))
        }
        O::ToBfloatBits => Core(Op::ConvertFToBF16INTEL),
        O::FromBfloatBits => Core(Op::ConvertBF16ToFINTEL),

        O::LoadVector => Extended(OpenClStd::vloadn),
        O::StoreVector => Extended(OpenClStd::vstoren),
        O::LoadHalf { aligned: false } => Extended(OpenClStd::vload_halfn),
        O::LoadHalf { aligned: true } => Extended(OpenClStd::vloada_halfn),
        O::StoreHalf { aligned } => {
            Extended(half_store(lanes, aligned, suffixes.rounding.is_some()))
        }
        O::Prefetch => Extended(OpenClStd::prefetch),
        O::AsyncCopy => Group(Op::GroupAsyncCopy, Scope::Workgroup, None),
        O::WaitForCopies => Group(Op::GroupWaitEvents, Scope::Workgroup, None),
        O::NarrowPointer => Core(Op::GenericCastToPtrExplicit),
        O::GetFence => Core(Op::GenericPtrMemSemantics),
        O::Printf => Extended(OpenClStd::printf),

        O::Barrier(among) => Group(Op::ControlBarrier, scope(among), None),
        O::BarrierArrive => Group(Op::ControlBarrierArriveINTEL, Scope::Workgroup, None),
        O::BarrierWait => Group(Op::ControlBarrierWaitINTEL, Scope::Workgroup, None),
        O::Fence(_) => Core(Op::MemoryBarrier),
        O::Atomic(access, _) => Core(atomic(access, kind)),
        O::InitAtomic | O::InitAtomicBits => Core(Op::Store),

        O::WorkItem(query) => Variable(work_item(query)),
        O::Collective(among, operation) => collective(operation, scope(among), kind),
        O::NonUniform(operation) => non_uniform(operation, kind),
        O::ReadClock(among) => Group(Op::ReadClockKHR, scope(among), None),
        O::IntelShuffle(Shuffle::Index) => Core(Op::SubgroupShuffleINTEL),
        O::IntelShuffle(Shuffle::Xor) => Core(Op::SubgroupShuffleXorINTEL),
        O::IntelShuffle(Shuffle::Up) => Core(Op::SubgroupShuffleUpINTEL),
        O::IntelShuffle(Shuffle::Down) => Core(Op::SubgroupShuffleDownINTEL),
        O::BlockRead { image: false } => Core(Op::SubgroupBlockReadINTEL),
        O::BlockRead { image: true } => Core(Op::SubgroupImageBlockReadINTEL),
        O::BlockWrite { image: false } => Core(Op::SubgroupBlockWriteINTEL),
        O::BlockWrite { image: true } => Core(Op::SubgroupImageBlockWriteINTEL),

        O::Image(operation) => Core(image(operation, binding)),
        O::Pipe(operation) => pipe(operation),
        O::Enqueue(operation) => Core(enqueue(operation)),

        O::SpecConstant => Core(Op::SpecConstant),
        O::Spirv(Spirv::Core(op) | Spirv::Composite(op) | Spirv::OnSpecialTypes(op)) => Core(op),
        O::Spirv(Spirv::Extended(instruction)) => Extended(instruction),
    }
}

/// Picks from the choices for a signed, an unsigned and a floating-point `T`.
fn by_kind<T>(kind: Kind, signed: T, unsigned: T, float: T) -> T {
    match kind {
        Kind::Signed => signed,
        Kind::Unsigned => unsigned,
        Kind::Float => float,
    }
}

pub(crate) fn scope(scope: SyncScope) -> Scope {
    match scope {
        SyncScope::SingleThread => Scope::Invocation,
        SyncScope::Subgroup => Scope::Subgroup,
        SyncScope::Workgroup => Scope::Workgroup,
        SyncScope::Device => Scope::Device,
        SyncScope::System => Scope::CrossDevice,
    }
}

/// Matches on a [`Math`] function. Each one in the list has the instruction of its own name, and
/// the others have the arms that follow.
macro_rules! same_names {
    ($function:ident, [$($name:ident)*], $($arms:tt)*) => {
        match $function {
            $(Math::$name => OpenClStd::$name,)*
            $($arms)*
        }
    };
}

fn math(function: Math, kind: Kind) -> OpenClStd {
    use OpenClStd as S;
    let by_sign = |signed, unsigned| if kind == Kind::Signed { signed } else { unsigned };
    same_names! {
        function,
        [
            acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign
            cos cosh cospi erf erfc exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract
            frexp hypot ilogb ldexp lgamma lgamma_r log log2 log10 log1p logb mad maxmag minmag modf
            nan nextafter pow pown powr remainder remquo rint rootn round rsqrt sin sincos sinh
            sinpi sqrt tan tanh tanpi tgamma trunc
            half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10
            half_powr half_recip half_rsqrt half_sin half_sqrt half_tan
            native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2
            native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan
            degrees mix radians sign smoothstep step clz ctz popcount rotate
            cross distance length normalize fast_distance fast_length fast_normalize
            bitselect select shuffle shuffle2
        ],
        Math::clamp => by_kind(kind, S::s_clamp, S::u_clamp, S::fclamp),
        Math::max => by_kind(kind, S::s_max, S::u_max, S::fmax_common),
        Math::min => by_kind(kind, S::s_min, S::u_min, S::fmin_common),
        Math::abs => by_sign(S::s_abs, S::u_abs),
        Math::abs_diff => by_sign(S::s_abs_diff, S::u_abs_diff),
        Math::add_sat => by_sign(S::s_add_sat, S::u_add_sat),
        Math::hadd => by_sign(S::s_hadd, S::u_hadd),
        Math::mad24 => by_sign(S::s_mad24, S::u_mad24),
        Math::mad_hi => by_sign(S::s_mad_hi, S::u_mad_hi),
        Math::mad_sat => by_sign(S::s_mad_sat, S::u_mad_sat),
        Math::mul24 => by_sign(S::s_mul24, S::u_mul24),
        Math::mul_hi => by_sign(S::s_mul_hi, S::u_mul_hi),
        Math::rhadd => by_sign(S::s_rhadd, S::u_rhadd),
        Math::sub_sat => by_sign(S::s_sub_sat, S::u_sub_sat),
        Math::upsample => by_sign(S::s_upsample, S::u_upsample),
    }
}

/// SPIR-V has no product of unsigned by signed, so the lowering swaps those factors.
fn integer_dot(signed: [bool; 2], accumulates: bool) -> Op {
    let instructions = match signed {
        [true, true] => [Op::SDot, Op::SDotAccSat],
        [false, false] => [Op::UDot, Op::UDotAccSat],
        _ => [Op::SUDot, Op::SUDotAccSat],
    };
    instructions[usize::from(accumulates)]
}

/// Returns the instruction for a conversion, and whether it needs a decoration to saturate. Returns
/// `None` if the conversion changes no bits.
pub fn conversion(from: Scalar, to: Scalar, saturated: bool) -> Option<(Op, bool)> {
    use Kind::{Float, Signed, Unsigned};
    let resize = if from.kind == Signed { Op::SConvert } else { Op::UConvert };
    Some(match (from.kind, to.kind) {
        _ if to == from => return None,
        (Float, Float) => (Op::FConvert, false),
        (Float, Signed) => (Op::ConvertFToS, true),
        (Float, Unsigned) => (Op::ConvertFToU, true),
        (Signed, Float) => (Op::ConvertSToF, false),
        (Unsigned, Float) => (Op::ConvertUToF, false),
        (Signed, Unsigned) if saturated => (Op::SatConvertSToU, false),
        _ if !saturated && to.bits == from.bits => return None,
        _ if !saturated || to.bits > from.bits => (resize, false),
        (Unsigned, Signed) => (Op::SatConvertUToS, false),
        _ => (resize, true),
    })
}

fn half_store(lanes: u32, aligned: bool, rounded: bool) -> OpenClStd {
    let instructions = match (lanes, aligned) {
        (1, _) => [OpenClStd::vstore_half, OpenClStd::vstore_half_r],
        (_, false) => [OpenClStd::vstore_halfn, OpenClStd::vstore_halfn_r],
        (_, true) => [OpenClStd::vstorea_halfn, OpenClStd::vstorea_halfn_r],
    };
    instructions[usize::from(rounded)]
}

fn atomic(access: Atomic, kind: Kind) -> Op {
    match access {
        Atomic::Load => Op::AtomicLoad,
        Atomic::Store => Op::AtomicStore,
        Atomic::Exchange => Op::AtomicExchange,
        Atomic::CompareExchange => Op::AtomicCompareExchange,
        Atomic::Increment => Op::AtomicIIncrement,
        Atomic::Decrement => Op::AtomicIDecrement,
        Atomic::Add => by_kind(kind, Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT),
        // SPIR-V cannot subtract floats atomically, so for those the lowering adds the negation.
        Atomic::Sub => Op::AtomicISub,
        Atomic::And => Op::AtomicAnd,
        Atomic::Or => Op::AtomicOr,
        Atomic::Xor => Op::AtomicXor,
        Atomic::Min => by_kind(kind, Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT),
        Atomic::Max => by_kind(kind, Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT),
        Atomic::TestAndSetFlag => Op::AtomicFlagTestAndSet,
        Atomic::ClearFlag => Op::AtomicFlagClear,
    }
}

fn work_item(query: WorkItem) -> BuiltIn {
    match query {
        WorkItem::GlobalId => BuiltIn::GlobalInvocationId,
        WorkItem::LocalId => BuiltIn::LocalInvocationId,
        WorkItem::GroupId => BuiltIn::WorkgroupId,
        WorkItem::GlobalOffset => BuiltIn::GlobalOffset,
        WorkItem::GlobalSize => BuiltIn::GlobalSize,
        WorkItem::LocalSize => BuiltIn::WorkgroupSize,
        WorkItem::EnqueuedLocalSize => BuiltIn::EnqueuedWorkgroupSize,
        WorkItem::NumGroups => BuiltIn::NumWorkgroups,
        WorkItem::GlobalLinearId => BuiltIn::GlobalLinearId,
        WorkItem::LocalLinearId => BuiltIn::LocalInvocationIndex,
        WorkItem::WorkDim => BuiltIn::WorkDim,
        WorkItem::SubGroupSize => BuiltIn::SubgroupSize,
        WorkItem::MaxSubGroupSize => BuiltIn::SubgroupMaxSize,
        WorkItem::NumSubGroups => BuiltIn::NumSubgroups,
        WorkItem::EnqueuedNumSubGroups => BuiltIn::NumEnqueuedSubgroups,
        WorkItem::SubGroupId => BuiltIn::SubgroupId,
        WorkItem::SubGroupLocalId => BuiltIn::SubgroupLocalInvocationId,
        WorkItem::SubGroupEqMask => BuiltIn::SubgroupEqMask,
        WorkItem::SubGroupGeMask => BuiltIn::SubgroupGeMask,
        WorkItem::SubGroupGtMask => BuiltIn::SubgroupGtMask,
        WorkItem::SubGroupLeMask => BuiltIn::SubgroupLeMask,
        WorkItem::SubGroupLtMask => BuiltIn::SubgroupLtMask,
        WorkItem::SubDeviceId => BuiltIn::SubDeviceIDINTEL,
        WorkItem::HardwareThreadId => BuiltIn::GlobalHWThreadIDINTEL,
    }
}

fn collective(operation: Collective, scope: Scope, kind: Kind) -> Instruction {
    match operation {
        Collective::All => Group(Op::GroupAll, scope, None),
        Collective::Any => Group(Op::GroupAny, scope, None),
        Collective::Broadcast => Group(Op::GroupBroadcast, scope, None),
        Collective::Fold(how, operator) => {
            Group(group_opcodes(operator, kind).0, scope, Some(group_operation(how)))
        }
    }
}

fn non_uniform(operation: NonUniform, kind: Kind) -> Instruction {
    use NonUniform as N;
    let (op, operation) = match operation {
        N::Elect => (Op::GroupNonUniformElect, None),
        N::All => (Op::GroupNonUniformAll, None),
        N::Any => (Op::GroupNonUniformAny, None),
        N::AllEqual => (Op::GroupNonUniformAllEqual, None),
        N::Broadcast => (Op::GroupNonUniformBroadcast, None),
        N::BroadcastFirst => (Op::GroupNonUniformBroadcastFirst, None),
        N::Ballot => (Op::GroupNonUniformBallot, None),
        N::InverseBallot => (Op::GroupNonUniformInverseBallot, None),
        N::BallotBitExtract => (Op::GroupNonUniformBallotBitExtract, None),
        N::BallotFindLsb => (Op::GroupNonUniformBallotFindLSB, None),
        N::BallotFindMsb => (Op::GroupNonUniformBallotFindMSB, None),
        N::BallotBitCount(how) => (Op::GroupNonUniformBallotBitCount, Some(group_operation(how))),
        N::Fold(how, operator) => (group_opcodes(operator, kind).1, Some(group_operation(how))),
        N::ClusteredReduce(operator) => {
            (group_opcodes(operator, kind).1, Some(GroupOperation::ClusteredReduce))
        }
        N::Shuffle(Shuffle::Index) => (Op::GroupNonUniformShuffle, None),
        N::Shuffle(Shuffle::Xor) => (Op::GroupNonUniformShuffleXor, None),
        N::Shuffle(Shuffle::Up) => (Op::GroupNonUniformShuffleUp, None),
        N::Shuffle(Shuffle::Down) => (Op::GroupNonUniformShuffleDown, None),
        N::Rotate => (Op::GroupNonUniformRotateKHR, None),
    };
    Group(op, Scope::Subgroup, operation)
}

pub(crate) fn group_operation(fold: Fold) -> GroupOperation {
    match fold {
        Fold::Reduce => GroupOperation::Reduce,
        Fold::InclusiveScan => GroupOperation::InclusiveScan,
        Fold::ExclusiveScan => GroupOperation::ExclusiveScan,
    }
}

/// Returns the instruction for a whole group, and the non-uniform one.
pub(crate) fn group_opcodes(combiner: Combiner, kind: Kind) -> (Op, Op) {
    match (combiner, kind) {
        (Combiner::Add, Kind::Float) => (Op::GroupFAdd, Op::GroupNonUniformFAdd),
        (Combiner::Add, _) => (Op::GroupIAdd, Op::GroupNonUniformIAdd),
        (Combiner::Mul, Kind::Float) => (Op::GroupFMulKHR, Op::GroupNonUniformFMul),
        (Combiner::Mul, _) => (Op::GroupIMulKHR, Op::GroupNonUniformIMul),
        (Combiner::Min, Kind::Signed) => (Op::GroupSMin, Op::GroupNonUniformSMin),
        (Combiner::Min, Kind::Unsigned) => (Op::GroupUMin, Op::GroupNonUniformUMin),
        (Combiner::Min, Kind::Float) => (Op::GroupFMin, Op::GroupNonUniformFMin),
        (Combiner::Max, Kind::Signed) => (Op::GroupSMax, Op::GroupNonUniformSMax),
        (Combiner::Max, Kind::Unsigned) => (Op::GroupUMax, Op::GroupNonUniformUMax),
        (Combiner::Max, Kind::Float) => (Op::GroupFMax, Op::GroupNonUniformFMax),
        (Combiner::And, _) => (Op::GroupBitwiseAndKHR, Op::GroupNonUniformBitwiseAnd),
        (Combiner::Or, _) => (Op::GroupBitwiseOrKHR, Op::GroupNonUniformBitwiseOr),
        (Combiner::Xor, _) => (Op::GroupBitwiseXorKHR, Op::GroupNonUniformBitwiseXor),
        (Combiner::LogicalAnd, _) => (Op::GroupLogicalAndKHR, Op::GroupNonUniformLogicalAnd),
        (Combiner::LogicalOr, _) => (Op::GroupLogicalOrKHR, Op::GroupNonUniformLogicalOr),
        (Combiner::LogicalXor, _) => (Op::GroupLogicalXorKHR, Op::GroupNonUniformLogicalXor),
    }
}

fn image(operation: Image, binding: Binding) -> Op {
    match operation {
        Image::MakeSampler => Op::ConstantSampler,
        Image::Sample => Op::ImageSampleExplicitLod,
        Image::Read => Op::ImageRead,
        Image::Write => Op::ImageWrite,
        Image::Size(_) if binding.image.has_levels() => Op::ImageQuerySizeLod,
        Image::Size(_) => Op::ImageQuerySize,
        Image::ChannelOrder => Op::ImageQueryOrder,
        Image::ChannelDataType => Op::ImageQueryFormat,
        Image::SampleCount => Op::ImageQuerySamples,
        Image::LevelCount => Op::ImageQueryLevels,
    }
}

fn pipe(operation: Pipe) -> Instruction {
    use SyncScope::SingleThread;
    match operation {
        Pipe::Read => Core(Op::ReadPipe),
        Pipe::Write => Core(Op::WritePipe),
        Pipe::ReadReserved => Core(Op::ReservedReadPipe),
        Pipe::WriteReserved => Core(Op::ReservedWritePipe),
        Pipe::ReserveRead(SingleThread) => Core(Op::ReserveReadPipePackets),
        Pipe::ReserveWrite(SingleThread) => Core(Op::ReserveWritePipePackets),
        Pipe::CommitRead(SingleThread) => Core(Op::CommitReadPipe),
        Pipe::CommitWrite(SingleThread) => Core(Op::CommitWritePipe),
        Pipe::ReserveRead(among) => Group(Op::GroupReserveReadPipePackets, scope(among), None),
        Pipe::ReserveWrite(among) => Group(Op::GroupReserveWritePipePackets, scope(among), None),
        Pipe::CommitRead(among) => Group(Op::GroupCommitReadPipe, scope(among), None),
        Pipe::CommitWrite(among) => Group(Op::GroupCommitWritePipe, scope(among), None),
        Pipe::PacketCount => Core(Op::GetNumPipePackets),
        Pipe::MaxPacketCount => Core(Op::GetMaxPipePackets),
        Pipe::IsValidReservation => Core(Op::IsValidReserveId),
    }
}

fn enqueue(operation: Enqueue) -> Op {
    match operation {
        Enqueue::CreateEvent => Op::CreateUserEvent,
        Enqueue::RetainEvent => Op::RetainEvent,
        Enqueue::ReleaseEvent => Op::ReleaseEvent,
        Enqueue::IsValidEvent => Op::IsValidEvent,
        Enqueue::SetEventStatus => Op::SetUserEventStatus,
        Enqueue::CaptureProfilingInfo => Op::CaptureEventProfilingInfo,
        Enqueue::DefaultQueue => Op::GetDefaultQueue,
        Enqueue::Marker => Op::EnqueueMarker,
        Enqueue::Range(_) => Op::BuildNDRange,
        Enqueue::Kernel => Op::EnqueueKernel,
        Enqueue::WorkGroupSize => Op::GetKernelWorkGroupSize,
        Enqueue::PreferredSizeMultiple => Op::GetKernelPreferredWorkGroupSizeMultiple,
        Enqueue::SubGroupCount => Op::GetKernelNDrangeSubGroupCount,
        Enqueue::MaxSubGroupSize => Op::GetKernelNDrangeMaxSubGroupSize,
    }
}
