//! Maps each intrinsic of shaders to what becomes of it in Vulkan's SPIR-V.
//!
//! The front end's table, [`Spv`], says only which intrinsic a function is. Its [`Lowering`] says
//! which step deals with a call, and with which instruction: `spv.frac`, for example, is
//! `Glsl(Fract)`, which the emitter writes as an instruction of `GLSL.std.450`.

use llspv_ir::{AtomicOp, Func};
use llspv_spirv::{BuiltIn, GlslStd, GroupOperation, Op};

use crate::source::hlsl::intrinsics::{Intrinsics, Spv};

/// How a call of an intrinsic is translated.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Lowering {
    /// Makes a convergence token, which the structuriser consumes.
    Token,

    // The pass `expand-shader-operations` replaces these by other IR.
    Any,
    All,
    IntegerDot,
    Sign,
    /// Tests a float as `llvm.is.fpclass` does with this mask.
    Class(u64),
    Atomic(AtomicOp),

    // Logical addressing resolves these.
    /// Makes the handle of a resource from its binding.
    Bind,
    /// Makes the handle of a buffer's counter.
    BindCounter,
    /// Makes a pointer to an element of a buffer, or to a texel.
    Element,
    /// Makes a pointer to the start of a buffer.
    Base,
    /// Adds to a buffer's counter atomically.
    UpdateCounter,

    // The emitter writes these.
    /// An instruction of `GLSL.std.450` that works on each lane by itself.
    Glsl(GlslStd),
    /// An instruction of `GLSL.std.450` that works on whole vectors.
    Geometric(GlslStd),
    /// An instruction of `GLSL.std.450` that finds a bit in a 32-bit integer. Other widths are
    /// expanded to that one first.
    FindBit(GlslStd),
    /// A core instruction whose operands are the arguments.
    Plain(Op),
    Derivative(Op),
    Saturate,
    Dot,
    /// Adds to the first argument the dot product of two words of four bytes each.
    PackedDot(Op),
    /// Reads one component of a `BuiltIn` variable that is a vector.
    Component(BuiltIn),
    /// Reads a `BuiltIn` variable that is a scalar.
    Input(BuiltIn),
    /// A memory barrier. If it `waits`, it is also a control barrier for the work-group.
    Barrier {
        memory: Memory,
        waits: bool,
    },
    /// A sub-group instruction that takes a condition or nothing, such as a ballot.
    Vote(Op),
    AllEqual,
    /// Counts the lanes of the sub-group, or the earlier ones, in which a condition holds.
    CountBits(GroupOperation),
    Shuffle,
    /// Reads from another lane of the quad, in this direction of `OpGroupNonUniformQuadSwap`.
    QuadSwap(u32),
    /// A reduction or a scan over the sub-group. The three instructions are for integers, floats
    /// and `i1`, with `OpNop` where there is none.
    Combine([Op; 3], GroupOperation),
    /// Marks an index into an array of descriptors as one that may differ between lanes.
    NonUniform,
    /// Samples an image. The roles describe the arguments after the image, the sampler and the
    /// coordinates.
    Sample(&'static [Role]),
    /// Gathers from four texels. The role describes the argument between the coordinates and the
    /// offset.
    Gather(Role),
    /// Gives this component of the result of `OpImageQueryLod`.
    QueryLod(u32),
    Fetch,
    /// Gives the size of a resource, followed by the result of this query if there is one.
    Size(Option<Op>),
    ReadTexel,
    WriteTexel,
    TexelPointer,
    ArrayLength,
}

/// The memory that a barrier orders: group-shared memory, buffers and images, or both.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Memory {
    Group,
    Device,
    All,
}

/// What an argument of a sampling intrinsic means.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Role {
    Bias,
    Level,
    /// The level of detail is 0. This role has no argument in the call.
    LevelZero,
    /// One of the two derivatives of the coordinates.
    Gradient,
    /// The value that a depth is compared with.
    Reference,
    /// The component that a gather reads.
    Component,
    Offset,
    /// A lower bound on the level of detail.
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

// These are masks for `llvm.is.fpclass`.
const FINITE: u64 = 0x1F8;
const NORMAL: u64 = 0x108;

impl Spv {
    pub fn lowering(self) -> Lowering {
        use {BuiltIn as B, GlslStd as G, GroupOperation as O, Lowering::*, Role as R};
        match self {
            Self::ConvergenceEntry => Token,
            Self::ConvergenceAnchor => Token,
            Self::ConvergenceLoop => Token,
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

    /// Whether a call on vectors is the same as one call for each of their lanes.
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
