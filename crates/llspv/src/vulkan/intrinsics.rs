//! The functions that only shaders call: each one's name, its signature, and how it is lowered.

use llspv_ir::{AtomicOp, Builder, Fault, Func, Module, Result, SecondaryMap, Site, Type, Value};
use llspv_spirv::{BuiltIn, GlslStd, GroupOperation, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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

macro_rules! intrinsics {
    ($($variant:ident = $($name:literal)|+, $signature:literal, $lowering:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub(crate) enum Spv {
            $($variant,)*
        }

        impl Spv {
            #[cfg(test)]
            pub const NAMES: &[&str] = &[$($($name,)+)*];

            fn from_stem(stem: &str) -> Option<Self> {
                match stem {
                    $($($name)|+ => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name without `llvm.` and without the types of an overload.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => [$($name),+][0],)*
                }
            }

            /// In the notation of LLVM's own intrinsics. What is `?` here is checked when it is lowered.
            fn signature(self) -> &'static str {
                match self {
                    $(Self::$variant => $signature,)*
                }
            }

            pub fn lowering(self) -> Lowering {
                use {BuiltIn as B, GlslStd as G, GroupOperation as O, Lowering::*, Role as R};
                match self {
                    $(Self::$variant => $lowering,)*
                }
            }
        }
    };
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

intrinsics! {
    ConvergenceEntry = "experimental.convergence.entry", "?", Token;
    ConvergenceAnchor = "experimental.convergence.anchor", "?", Token;
    ConvergenceLoop = "experimental.convergence.loop", "?", Token;
    Transpose = "matrix.transpose", "VA0ww", MatrixTranspose;
    Multiply = "matrix.multiply", "VALLwww", MatrixMultiply;

    ThreadId = "spv.thread.id", "Nw", Component(B::GlobalInvocationId);
    ThreadIdInGroup = "spv.thread.id.in.group", "Nw", Component(B::LocalInvocationId);
    GroupId = "spv.group.id", "Nw", Component(B::WorkgroupId);
    GroupCount = "spv.num.workgroups", "Nw", Component(B::NumWorkgroups);
    ThreadIndex = "spv.flattened.thread.id.in.group", "w", Input(B::LocalInvocationIndex);
    LaneIndex = "spv.subgroup.local.invocation.id", "w", Input(B::SubgroupLocalInvocationId);
    LaneCount = "spv.wave.get.lane.count" | "spv.subgroup.size", "w", Input(B::SubgroupSize);
    WaveIndex = "spv.subgroup.id", "w", Input(B::SubgroupId);
    WaveCount = "spv.num.subgroups", "w", Input(B::NumSubgroups);

    GroupFence = "spv.group.memory.barrier", "v", Barrier { memory: Memory::Group, waits: false };
    DeviceFence = "spv.device.memory.barrier", "v", Barrier { memory: Memory::Device, waits: false };
    AllFence = "spv.all.memory.barrier", "v", Barrier { memory: Memory::All, waits: false };
    GroupBarrier = "spv.group.memory.barrier.with.group.sync", "v", Barrier { memory: Memory::Group, waits: true };
    DeviceBarrier = "spv.device.memory.barrier.with.group.sync", "v", Barrier { memory: Memory::Device, waits: true };
    AllBarrier = "spv.all.memory.barrier.with.group.sync", "v", Barrier { memory: Memory::All, waits: true };
    InterlockedAdd = "spv.interlocked.add", "NP0", Atomic(AtomicOp::Add);
    InterlockedOr = "spv.interlocked.or", "NP0", Atomic(AtomicOp::Or);

    AnyOf = "spv.any", "b?", Any;
    AllOf = "spv.all", "b?", All;
    SignOf = "spv.sign", "I?", Sign;
    IsNan = "spv.isnan", "mF", Plain(Op::IsNan);
    IsInf = "spv.isinf", "mF", Plain(Op::IsInf);
    IsFinite = "spv.isfinite", "mF", Class(FINITE);
    IsNormal = "spv.isnormal", "mF", Class(NORMAL);
    Degrees = "spv.degrees", "F0", Glsl(G::Degrees);
    Radians = "spv.radians", "F0", Glsl(G::Radians);
    Frac = "spv.frac", "F0", Glsl(G::Fract);
    Rsqrt = "spv.rsqrt", "F0", Glsl(G::InverseSqrt);
    Step = "spv.step", "F00", Glsl(G::Step);
    Lerp = "spv.lerp", "F000", Glsl(G::FMix);
    SmoothStep = "spv.smoothstep", "F000", Glsl(G::SmoothStep);
    NClamp = "spv.nclamp", "F000", Glsl(G::NClamp);
    SClamp = "spv.sclamp", "I000", Glsl(G::SClamp);
    UClamp = "spv.uclamp", "I000", Glsl(G::UClamp);
    Saturated = "spv.saturate", "F0", Saturate;
    FirstBitLow = "spv.firstbitlow", "IJ", FindBit(G::FindILsb);
    FirstBitUHigh = "spv.firstbituhigh", "IJ", FindBit(G::FindUMsb);
    FirstBitSHigh = "spv.firstbitshigh", "IJ", FindBit(G::FindSMsb);
    Length = "spv.length", "eVF", Geometric(G::Length);
    Distance = "spv.distance", "eVF0", Geometric(G::Distance);
    Normalize = "spv.normalize", "F0", Geometric(G::Normalize);
    Cross = "spv.cross", "VF00", Geometric(G::Cross);
    Reflect = "spv.reflect", "F00", Geometric(G::Reflect);
    Refract = "spv.refract", "F00R", Geometric(G::Refract);
    FaceForward = "spv.faceforward", "F000", Geometric(G::FaceForward);
    PackHalves = "spv.packhalf2x16", "wVF", Geometric(G::PackHalf2x16);
    UnpackHalves = "spv.unpackhalf2x16", "VFw", Geometric(G::UnpackHalf2x16);
    FDot = "spv.fdot", "eVF0", Dot;
    IDot = "spv.sdot" | "spv.udot", "eVI0", IntegerDot;
    SDot4 = "spv.dot4add.i8packed", "wwww", PackedDot(Op::SDot);
    UDot4 = "spv.dot4add.u8packed", "wwww", PackedDot(Op::UDot);
    Ddx = "spv.ddx", "F0", Derivative(Op::DPdx);
    Ddy = "spv.ddy", "F0", Derivative(Op::DPdy);
    DdxCoarse = "spv.ddx.coarse", "F0", Derivative(Op::DPdxCoarse);
    DdyCoarse = "spv.ddy.coarse", "F0", Derivative(Op::DPdyCoarse);
    DdxFine = "spv.ddx.fine", "F0", Derivative(Op::DPdxFine);
    DdyFine = "spv.ddy.fine", "F0", Derivative(Op::DPdyFine);
    Fwidth = "spv.fwidth", "F0", Derivative(Op::Fwidth);

    WaveAll = "spv.wave.all", "bb", Vote(Op::GroupNonUniformAll);
    WaveAny = "spv.wave.any", "bb", Vote(Op::GroupNonUniformAny);
    FirstLane = "spv.wave.is.first.lane", "b", Vote(Op::GroupNonUniformElect);
    Ballot = "spv.subgroup.ballot" | "spv.wave.ballot", "VIb", Vote(Op::GroupNonUniformBallot);
    WaveAllEqual = "spv.wave.all.equal", "mA", AllEqual;
    ActiveBits = "spv.wave.active.countbits", "wb", CountBits(O::Reduce);
    PrefixBits = "spv.subgroup.prefix.bit.count", "wb", CountBits(O::ExclusiveScan);
    ReadLane = "spv.wave.readlane", "A0w", Shuffle;
    AcrossX = "spv.quad.read.across.x", "A0", QuadSwap(0);
    AcrossY = "spv.quad.read.across.y", "A0", QuadSwap(1);
    AcrossDiagonal = "spv.quad.read.across.diagonal", "A0", QuadSwap(2);
    WaveSum = "spv.wave.reduce.sum", "A0", Combine(SUM, O::Reduce);
    WaveProduct = "spv.wave.product", "A0", Combine(PRODUCT, O::Reduce);
    WaveMax = "spv.wave.reduce.max", "A0", Combine(MAX, O::Reduce);
    WaveMin = "spv.wave.reduce.min", "A0", Combine(MIN, O::Reduce);
    WaveUMax = "spv.wave.reduce.umax", "A0", Combine(UMAX, O::Reduce);
    WaveUMin = "spv.wave.reduce.umin", "A0", Combine(UMIN, O::Reduce);
    WaveAnd = "spv.wave.reduce.and", "I0", Combine(AND, O::Reduce);
    WaveOr = "spv.wave.reduce.or", "I0", Combine(OR, O::Reduce);
    WaveXor = "spv.wave.reduce.xor", "I0", Combine(XOR, O::Reduce);
    PrefixSum = "spv.wave.prefix.sum", "A0", Combine(SUM, O::ExclusiveScan);
    PrefixProduct = "spv.wave.prefix.product", "A0", Combine(PRODUCT, O::ExclusiveScan);

    FromBinding = "spv.resource.handlefrombinding", "?wwww.", Bind;
    FromImplicitBinding = "spv.resource.handlefromimplicitbinding", "?wwww.", Bind;
    CounterFromBinding = "spv.resource.counterhandlefrombinding", "??ww", BindCounter;
    CounterFromImplicitBinding = "spv.resource.counterhandlefromimplicitbinding", "??ww", BindCounter;
    NonUniformIndex = "spv.resource.nonuniformindex", "ww", NonUniform;
    GetPointer = "spv.resource.getpointer", "P?I", Element;
    GetBasePointer = "spv.resource.getbasepointer", "P?", Base;
    Count = "spv.resource.updatecounter", "w?c", UpdateCounter;
    LoadTexel = "spv.resource.load.typedbuffer", "??I", ReadTexel;
    StoreTexel = "spv.resource.store.typedbuffer", "v?I?", WriteTexel;
    LoadLevel = "spv.resource.load.level", "??IwI", Fetch;
    Dimensions = "spv.resource.getdimensions.x" | "spv.resource.getdimensions.xy"
        | "spv.resource.getdimensions.xyz", "I?", Size(None);
    DimensionsAndLevels = "spv.resource.getdimensions.levels.x" | "spv.resource.getdimensions.levels.xy"
        | "spv.resource.getdimensions.levels.xyz", "VI?w", Size(Some(Op::ImageQueryLevels));
    DimensionsAndSamples = "spv.resource.getdimensions.ms.xy" | "spv.resource.getdimensions.ms.xyz",
        "VI?", Size(Some(Op::ImageQuerySamples));
    Sampled = "spv.resource.sample", "???FI", Sample(&[R::Offset]);
    SampleClamp = "spv.resource.sample.clamp", "???FIR", Sample(&[R::Offset, R::LeastLevel]);
    SampleBias = "spv.resource.samplebias", "???FRI", Sample(&[R::Bias, R::Offset]);
    SampleBiasClamp = "spv.resource.samplebias.clamp", "???FRIR", Sample(&[R::Bias, R::Offset, R::LeastLevel]);
    SampleGrad = "spv.resource.samplegrad", "???FFFI", Sample(&[R::Gradient, R::Gradient, R::Offset]);
    SampleGradClamp = "spv.resource.samplegrad.clamp", "???FFFIR",
        Sample(&[R::Gradient, R::Gradient, R::Offset, R::LeastLevel]);
    SampleLevel = "spv.resource.samplelevel", "???FRI", Sample(&[R::Level, R::Offset]);
    SampleCmp = "spv.resource.samplecmp", "???FRI", Sample(&[R::Reference, R::Offset]);
    SampleCmpClamp = "spv.resource.samplecmp.clamp", "???FRIR", Sample(&[R::Reference, R::Offset, R::LeastLevel]);
    SampleCmpLevelZero = "spv.resource.samplecmplevelzero", "???FRI", Sample(&[R::Reference, R::LevelZero, R::Offset]);
    Gathered = "spv.resource.gather", "???FwI", Gather(R::Component);
    GatherCmp = "spv.resource.gather.cmp", "???FRI", Gather(R::Reference);
    Lod = "spv.resource.calculate.lod", "R??F", QueryLod(0);
    UnclampedLod = "spv.resource.calculate.lod.unclamped", "R??F", QueryLod(1);

    // No input has these two: they take a pointer to a descriptor.
    TexelAddress = "texel.pointer", "PPI", TexelPointer;
    ElementCount = "array.length", "wP", ArrayLength;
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

/// Which of a module's functions are intrinsics of shaders.
#[derive(Default)]
pub(crate) struct Intrinsics {
    known: SecondaryMap<Func, Option<Spv>>,
    added: FxHashMap<(Spv, Type), Func>,
}

impl Intrinsics {
    pub(super) fn of(module: &Module) -> Result<Self> {
        let mut intrinsics = Self::default();
        for (func, function) in module.functions.iter().filter(|entry| entry.1.body.is_none()) {
            let spv = match module.function_name(func) {
                b"__hlsl_wave_get_lane_index" => Some(Spv::LaneIndex),
                name => llspv_ir::intrinsic_stems(name).find_map(Spv::from_stem),
            };
            let Some(spv) = spv.filter(|spv| !matches!(spv, Spv::TexelAddress | Spv::ElementCount))
            else {
                continue;
            };
            let makes_token = module.signature(func).0 == Type::TOKEN;
            let is_odd_float = |ty| {
                module.types.is_float(ty) && !matches!(ty, Type::HALF | Type::FLOAT | Type::DOUBLE)
            };
            if !llspv_ir::has_signature(&module.types, function.signature, spv.signature())
                || module
                    .types
                    .parts(function.signature)
                    .any(|ty| is_odd_float(module.types.scalar(ty)))
                || makes_token != (spv.lowering() == Lowering::Token)
            {
                return Err(spv.misused().at(Site::Function(func)));
            }
            intrinsics.known[func] = Some(spv);
        }
        Ok(intrinsics)
    }

    #[inline]
    pub fn get(&self, func: Func) -> Option<Spv> {
        self.known[func]
    }

    #[inline]
    pub fn called(&self, module: &Module, callee: Value) -> Option<Spv> {
        self.known[module.constants.function(callee)?]
    }

    /// A token that says nothing of which lanes are together.
    pub(super) fn anchor(&mut self, b: &mut Builder) -> Value {
        let func = b.declare(&format!("llvm.{}", Spv::ConvergenceAnchor.name()), Type::TOKEN, &[]);
        self.known[func] = Some(Spv::ConvergenceAnchor);
        b.call(func, &[])
    }

    /// Calls the overload that these types select. LLVM checks the names of its own, so it gets another.
    pub(super) fn call(
        &mut self,
        b: &mut Builder,
        spv: Spv,
        result: Type,
        args: &[Value],
    ) -> Value {
        let params: SmallVec<[Type; 4]> = args.iter().map(|&arg| b.type_of(arg)).collect();
        let (signature, number) = (b.module.types.function(result, &params), self.added.len());
        let func = *self.added.entry((spv, signature)).or_insert_with(|| {
            let name = b.module.symbols.intern(format!("llspv.{}.{number}", spv.name()).as_bytes());
            b.module.functions.push(llspv_ir::Function::new(name, signature))
        });
        self.known[func] = Some(spv);
        b.call(func, args)
    }
}

impl Spv {
    #[cold]
    pub fn misused(self) -> Fault {
        Fault::unsupported(format!("`llvm.{}` is not supported with these types", self.name()))
    }
}
