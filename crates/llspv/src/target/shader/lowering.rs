//! Maps each intrinsic of shaders to what becomes of it in Vulkan's SPIR-V.

use llspv_ir::{AtomicOp, Func};
use llspv_spirv::{BuiltIn, GlslStd, GroupOperation, Op};

use crate::source::hlsl::intrinsics::{Intrinsics, Spv};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Lowering {
    /// Makes a convergence token, which the structurizer consumes.
    Token,

    // `expand` makes other instructions of these.
    Any,
    All,
    IntegerDot,
    Sign,
    Class(u64),
    Atomic(AtomicOp),
    MatrixTranspose,
    MatrixMultiply,

    // `address` resolves these.
    Bind,
    BindCounter,
    Element,
    Base,
    UpdateCounter,

    // The emitter writes these.
    /// On each lane by itself.
    Glsl(GlslStd),
    /// On whole vectors.
    Geometric(GlslStd),
    /// On each lane of 32 bits. `expand` sees to other widths.
    FindBit(GlslStd),
    Plain(Op),
    Derivative(Op),
    Saturate,
    Dot,
    PackedDot(Op),
    /// A component of a builtin vector.
    Component(BuiltIn),
    Input(BuiltIn),
    Barrier {
        memory: Memory,
        waits: bool,
    },
    Vote(Op),
    AllEqual,
    CountBits(GroupOperation),
    Shuffle,
    QuadSwap(u32),
    /// The instructions for integers, floats and truth values.
    Combine([Op; 3], GroupOperation),
    NonUniform,
    /// What each argument after the image, the sampler and the coordinates is.
    Sample(&'static [Role]),
    Gather(Role),
    QueryLod(u32),
    Fetch,
    /// The size, and then what this instruction gives.
    Size(Option<Op>),
    ReadTexel,
    WriteTexel,
    TexelPointer,
    ArrayLength,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Memory {
    Group,
    Device,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Role {
    Bias,
    Level,
    /// Takes no argument.
    LevelZero,
    Gradient,
    Reference,
    Component,
    Offset,
    LeastLevel,
}

const SUM: [Op; 3] = [Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd, Op::Nop];
const PRODUCT: [Op; 3] = [Op::GroupNonUniformIMul, Op::GroupNonUniformFMul, Op::Nop];
const MAX: [Op; 3] = [Op::GroupNonUniformSMax, Op::GroupNonUniformFMax, Op::Nop];
const MIN: [Op; 3] = [Op::GroupNonUniformSMin, Op::GroupNonUniformFMin, Op::Nop];
const UMAX: [Op; 3] = [Op::GroupNonUniformUMax, MAX[1], Op::GroupNonUniformLogicalOr];
const UMIN: [Op; 3] = [Op::GroupNonUniformUMin, MIN[1], Op::GroupNonUniformLogicalAnd];
const AND: [Op; 3] = [Op::GroupNonUniformBitwiseAnd, Op::Nop, Op::GroupNonUniformLogicalAnd];
const OR: [Op; 3] = [Op::GroupNonUniformBitwiseOr, Op::Nop, Op::GroupNonUniformLogicalOr];
const XOR: [Op; 3] = [Op::GroupNonUniformBitwiseXor, Op::Nop, Op::GroupNonUniformLogicalXor];

/// The masks of `llvm.is.fpclass`.
const FINITE: u64 = 0x1F8;
const NORMAL: u64 = 0x108;

impl Spv {
    pub fn lowering(self) -> Lowering {
        use {BuiltIn as B, GlslStd as G, GroupOperation as O, Lowering::*, Role as R};
        match self {
            Self::ConvergenceEntry => Token,
            Self::ConvergenceAnchor => Token,
            Self::ConvergenceLoop => Token,
            Self::Transpose => MatrixTranspose,
            Self::Multiply => MatrixMultiply,
            Self::ThreadId => Component(B::GlobalInvocationId),
            Self::ThreadIdInGroup => Component(B::LocalInvocationId),
            Self::GroupId => Component(B::WorkgroupId),
            Self::GroupCount => Component(B::NumWorkgroups),
            Self::ThreadIndex => Input(B::LocalInvocationIndex),
            Self::LaneIndex => Input(B::SubgroupLocalInvocationId),
            Self::LaneCount => Input(B::SubgroupSize),
            Self::WaveIndex => Input(B::SubgroupId),
            Self::WaveCount => Input(B::NumSubgroups),
            Self::GroupFence => Barrier { memory: Memory::Group, waits: false },
            Self::DeviceFence => Barrier { memory: Memory::Device, waits: false },
            Self::AllFence => Barrier { memory: Memory::All, waits: false },
            Self::GroupBarrier => Barrier { memory: Memory::Group, waits: true },
            Self::DeviceBarrier => Barrier { memory: Memory::Device, waits: true },
            Self::AllBarrier => Barrier { memory: Memory::All, waits: true },
            Self::InterlockedAdd => Atomic(AtomicOp::Add),
            Self::InterlockedOr => Atomic(AtomicOp::Or),
            Self::AnyOf => Any,
            Self::AllOf => All,
            Self::SignOf => Sign,
            Self::IsNan => Plain(Op::IsNan),
            Self::IsInf => Plain(Op::IsInf),
            Self::IsFinite => Class(FINITE),
            Self::IsNormal => Class(NORMAL),
            Self::Degrees => Glsl(G::Degrees),
            Self::Radians => Glsl(G::Radians),
            Self::Frac => Glsl(G::Fract),
            Self::Rsqrt => Glsl(G::InverseSqrt),
            Self::Step => Glsl(G::Step),
            Self::Lerp => Glsl(G::FMix),
            Self::SmoothStep => Glsl(G::SmoothStep),
            Self::NClamp => Glsl(G::NClamp),
            Self::SClamp => Glsl(G::SClamp),
            Self::UClamp => Glsl(G::UClamp),
            Self::Saturated => Saturate,
            Self::FirstBitLow => FindBit(G::FindILsb),
            Self::FirstBitUHigh => FindBit(G::FindUMsb),
            Self::FirstBitSHigh => FindBit(G::FindSMsb),
            Self::Length => Geometric(G::Length),
            Self::Distance => Geometric(G::Distance),
            Self::Normalize => Geometric(G::Normalize),
            Self::Cross => Geometric(G::Cross),
            Self::Reflect => Geometric(G::Reflect),
            Self::Refract => Geometric(G::Refract),
            Self::FaceForward => Geometric(G::FaceForward),
            Self::PackHalves => Geometric(G::PackHalf2x16),
            Self::UnpackHalves => Geometric(G::UnpackHalf2x16),
            Self::FDot => Dot,
            Self::IDot => IntegerDot,
            Self::SDot4 => PackedDot(Op::SDot),
            Self::UDot4 => PackedDot(Op::UDot),
            Self::Ddx => Derivative(Op::DPdx),
            Self::Ddy => Derivative(Op::DPdy),
            Self::DdxCoarse => Derivative(Op::DPdxCoarse),
            Self::DdyCoarse => Derivative(Op::DPdyCoarse),
            Self::DdxFine => Derivative(Op::DPdxFine),
            Self::DdyFine => Derivative(Op::DPdyFine),
            Self::Fwidth => Derivative(Op::Fwidth),
            Self::WaveAll => Vote(Op::GroupNonUniformAll),
            Self::WaveAny => Vote(Op::GroupNonUniformAny),
            Self::FirstLane => Vote(Op::GroupNonUniformElect),
            Self::Ballot => Vote(Op::GroupNonUniformBallot),
            Self::WaveAllEqual => AllEqual,
            Self::ActiveBits => CountBits(O::Reduce),
            Self::PrefixBits => CountBits(O::ExclusiveScan),
            Self::ReadLane => Shuffle,
            Self::AcrossX => QuadSwap(0),
            Self::AcrossY => QuadSwap(1),
            Self::AcrossDiagonal => QuadSwap(2),
            Self::WaveSum => Combine(SUM, O::Reduce),
            Self::WaveProduct => Combine(PRODUCT, O::Reduce),
            Self::WaveMax => Combine(MAX, O::Reduce),
            Self::WaveMin => Combine(MIN, O::Reduce),
            Self::WaveUMax => Combine(UMAX, O::Reduce),
            Self::WaveUMin => Combine(UMIN, O::Reduce),
            Self::WaveAnd => Combine(AND, O::Reduce),
            Self::WaveOr => Combine(OR, O::Reduce),
            Self::WaveXor => Combine(XOR, O::Reduce),
            Self::PrefixSum => Combine(SUM, O::ExclusiveScan),
            Self::PrefixProduct => Combine(PRODUCT, O::ExclusiveScan),
            Self::FromBinding => Bind,
            Self::FromImplicitBinding => Bind,
            Self::CounterFromBinding => BindCounter,
            Self::CounterFromImplicitBinding => BindCounter,
            Self::NonUniformIndex => NonUniform,
            Self::GetPointer => Element,
            Self::GetBasePointer => Base,
            Self::Count => UpdateCounter,
            Self::LoadTexel => ReadTexel,
            Self::StoreTexel => WriteTexel,
            Self::LoadLevel => Fetch,
            Self::Dimensions => Size(None),
            Self::DimensionsAndLevels => Size(Some(Op::ImageQueryLevels)),
            Self::DimensionsAndSamples => Size(Some(Op::ImageQuerySamples)),
            Self::Sampled => Sample(&[R::Offset]),
            Self::SampleClamp => Sample(&[R::Offset, R::LeastLevel]),
            Self::SampleBias => Sample(&[R::Bias, R::Offset]),
            Self::SampleBiasClamp => Sample(&[R::Bias, R::Offset, R::LeastLevel]),
            Self::SampleGrad => Sample(&[R::Gradient, R::Gradient, R::Offset]),
            Self::SampleGradClamp => Sample(&[R::Gradient, R::Gradient, R::Offset, R::LeastLevel]),
            Self::SampleLevel => Sample(&[R::Level, R::Offset]),
            Self::SampleCmp => Sample(&[R::Reference, R::Offset]),
            Self::SampleCmpClamp => Sample(&[R::Reference, R::Offset, R::LeastLevel]),
            Self::SampleCmpLevelZero => Sample(&[R::Reference, R::LevelZero, R::Offset]),
            Self::Gathered => Gather(R::Component),
            Self::GatherCmp => Gather(R::Reference),
            Self::Lod => QueryLod(0),
            Self::UnclampedLod => QueryLod(1),
            Self::TexelAddress => TexelPointer,
            Self::ElementCount => ArrayLength,
        }
    }
}

impl Lowering {
    /// Whether the result depends on which other lanes take part.
    pub fn is_convergent(self) -> bool {
        use Lowering::{
            AllEqual, Barrier, Combine, CountBits, Derivative, QuadSwap, Shuffle, Token, Vote,
        };
        matches!(self, Token | Derivative(_) | Barrier { .. } | Vote(_) | CountBits(_))
            || matches!(self, AllEqual | Shuffle | QuadSwap(_) | Combine(..))
    }

    /// Whether a call on vectors is the same as one call for each lane.
    pub fn is_lanewise(self) -> bool {
        use Lowering::{
            AllEqual, Combine, Derivative, FindBit, Glsl, Plain, QuadSwap, Saturate, Shuffle,
        };
        matches!(self, Glsl(_) | FindBit(_) | Plain(_) | Derivative(_) | Saturate)
            || matches!(self, AllEqual | Shuffle | QuadSwap(_) | Combine(..))
    }
}

impl Intrinsics {
    /// Whether a call of a function may be removed if its result is not used.
    pub fn is_pure(&self, func: Func) -> bool {
        use Lowering::{Base, Bind, BindCounter, Component, Element, Input, NonUniform, ReadTexel};
        self.get(func).is_some_and(|spv| {
            matches!(
                spv.lowering(),
                Bind | BindCounter
                    | Element
                    | Base
                    | NonUniform
                    | ReadTexel
                    | Component(_)
                    | Input(_)
            )
        })
    }
}
