//! Recognises the intrinsics that only shaders call, by name and signature.
//!
//! Most are the `llvm.spv.*` intrinsics, which clang emits for HLSL's own functions and resources.
//! The others make convergence tokens. Each row of the table gives a variant of [`Spv`], its names
//! without `llvm.`, and its signature as a pattern for [`llspv_ir::has_signature`].

use llspv_ir::{Builder, Fault, Func, Module, Result, SecondaryMap, Site, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

macro_rules! intrinsics {
    ($($variant:ident = $($name:literal)|+, $signature:literal;)*) => {
        /// An intrinsic of shaders, whatever its overload.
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

            /// Returns the name without `llvm.` and without the types of an overload.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => [$($name),+][0],)*
                }
            }

            /// Returns the pattern of the result and the parameters. A `?` matches any type, so the
            /// code that translates the call has to check that one.
            fn signature(self) -> &'static str {
                match self {
                    $(Self::$variant => $signature,)*
                }
            }
        }
    };
}

intrinsics! {
    ConvergenceEntry = "experimental.convergence.entry", "?";
    ConvergenceAnchor = "experimental.convergence.anchor", "?";
    ConvergenceLoop = "experimental.convergence.loop", "?";

    ThreadId = "spv.thread.id", "Nw";
    ThreadIdInGroup = "spv.thread.id.in.group", "Nw";
    GroupId = "spv.group.id", "Nw";
    GroupCount = "spv.num.workgroups", "Nw";
    ThreadIndex = "spv.flattened.thread.id.in.group", "w";
    LaneIndex = "spv.subgroup.local.invocation.id", "w";
    LaneCount = "spv.wave.get.lane.count" | "spv.subgroup.size", "w";
    WaveIndex = "spv.subgroup.id", "w";
    WaveCount = "spv.num.subgroups", "w";

    GroupFence = "spv.group.memory.barrier", "v";
    DeviceFence = "spv.device.memory.barrier", "v";
    AllFence = "spv.all.memory.barrier", "v";
    GroupBarrier = "spv.group.memory.barrier.with.group.sync", "v";
    DeviceBarrier = "spv.device.memory.barrier.with.group.sync", "v";
    AllBarrier = "spv.all.memory.barrier.with.group.sync", "v";
    InterlockedAdd = "spv.interlocked.add", "NP0";
    InterlockedOr = "spv.interlocked.or", "NP0";

    AnyOf = "spv.any", "b?";
    AllOf = "spv.all", "b?";
    SignOf = "spv.sign", "I?";
    IsNan = "spv.isnan", "mF";
    IsInf = "spv.isinf", "mF";
    IsFinite = "spv.isfinite", "mF";
    IsNormal = "spv.isnormal", "mF";
    Degrees = "spv.degrees", "F0";
    Radians = "spv.radians", "F0";
    Frac = "spv.frac", "F0";
    Rsqrt = "spv.rsqrt", "F0";
    Step = "spv.step", "F00";
    Lerp = "spv.lerp", "F000";
    SmoothStep = "spv.smoothstep", "F000";
    NClamp = "spv.nclamp", "F000";
    SClamp = "spv.sclamp", "I000";
    UClamp = "spv.uclamp", "I000";
    Saturated = "spv.saturate", "F0";
    FirstBitLow = "spv.firstbitlow", "IJ";
    FirstBitUHigh = "spv.firstbituhigh", "IJ";
    FirstBitSHigh = "spv.firstbitshigh", "IJ";
    Length = "spv.length", "eVF";
    Distance = "spv.distance", "eVF0";
    Normalize = "spv.normalize", "F0";
    Cross = "spv.cross", "VF00";
    Reflect = "spv.reflect", "F00";
    Refract = "spv.refract", "F00R";
    FaceForward = "spv.faceforward", "F000";
    PackHalves = "spv.packhalf2x16", "wVF";
    UnpackHalves = "spv.unpackhalf2x16", "VFw";
    FDot = "spv.fdot", "eVF0";
    IDot = "spv.sdot" | "spv.udot", "eVI0";
    SDot4 = "spv.dot4add.i8packed", "wwww";
    UDot4 = "spv.dot4add.u8packed", "wwww";
    Ddx = "spv.ddx", "F0";
    Ddy = "spv.ddy", "F0";
    DdxCoarse = "spv.ddx.coarse", "F0";
    DdyCoarse = "spv.ddy.coarse", "F0";
    DdxFine = "spv.ddx.fine", "F0";
    DdyFine = "spv.ddy.fine", "F0";
    Fwidth = "spv.fwidth", "F0";

    WaveAll = "spv.wave.all", "bb";
    WaveAny = "spv.wave.any", "bb";
    FirstLane = "spv.wave.is.first.lane", "b";
    Ballot = "spv.subgroup.ballot" | "spv.wave.ballot", "VIb";
    WaveAllEqual = "spv.wave.all.equal", "mA";
    ActiveBits = "spv.wave.active.countbits", "wb";
    PrefixBits = "spv.subgroup.prefix.bit.count", "wb";
    ReadLane = "spv.wave.readlane", "A0w";
    AcrossX = "spv.quad.read.across.x", "A0";
    AcrossY = "spv.quad.read.across.y", "A0";
    AcrossDiagonal = "spv.quad.read.across.diagonal", "A0";
    WaveSum = "spv.wave.reduce.sum", "A0";
    WaveProduct = "spv.wave.product", "A0";
    WaveMax = "spv.wave.reduce.max", "A0";
    WaveMin = "spv.wave.reduce.min", "A0";
    WaveUMax = "spv.wave.reduce.umax", "A0";
    WaveUMin = "spv.wave.reduce.umin", "A0";
    WaveAnd = "spv.wave.reduce.and", "I0";
    WaveOr = "spv.wave.reduce.or", "I0";
    WaveXor = "spv.wave.reduce.xor", "I0";
    PrefixSum = "spv.wave.prefix.sum", "A0";
    PrefixProduct = "spv.wave.prefix.product", "A0";

    FromBinding = "spv.resource.handlefrombinding", "?wwww.";
    FromImplicitBinding = "spv.resource.handlefromimplicitbinding", "?wwww.";
    CounterFromBinding = "spv.resource.counterhandlefrombinding", "??ww";
    CounterFromImplicitBinding = "spv.resource.counterhandlefromimplicitbinding", "??ww";
    NonUniformIndex = "spv.resource.nonuniformindex", "ww";
    GetPointer = "spv.resource.getpointer", "P?I";
    GetBasePointer = "spv.resource.getbasepointer", "P?";
    Count = "spv.resource.updatecounter", "w?c";
    LoadTexel = "spv.resource.load.typedbuffer", "??I";
    StoreTexel = "spv.resource.store.typedbuffer", "v?I?";
    LoadLevel = "spv.resource.load.level", "??IwI";
    Dimensions = "spv.resource.getdimensions.x" | "spv.resource.getdimensions.xy"
        | "spv.resource.getdimensions.xyz", "I?";
    DimensionsAndLevels = "spv.resource.getdimensions.levels.x"
        | "spv.resource.getdimensions.levels.xy"
        | "spv.resource.getdimensions.levels.xyz", "VI?w";
    DimensionsAndSamples = "spv.resource.getdimensions.ms.xy" | "spv.resource.getdimensions.ms.xyz",
        "VI?";
    Sampled = "spv.resource.sample", "???FI";
    SampleClamp = "spv.resource.sample.clamp", "???FIR";
    SampleBias = "spv.resource.samplebias", "???FRI";
    SampleBiasClamp = "spv.resource.samplebias.clamp", "???FRIR";
    SampleGrad = "spv.resource.samplegrad", "???FFFI";
    SampleGradClamp = "spv.resource.samplegrad.clamp", "???FFFIR";
    SampleLevel = "spv.resource.samplelevel", "???FRI";
    SampleCmp = "spv.resource.samplecmp", "???FRI";
    SampleCmpClamp = "spv.resource.samplecmp.clamp", "???FRIR";
    SampleCmpLevelZero = "spv.resource.samplecmplevelzero", "???FRI";
    Gathered = "spv.resource.gather", "???FwI";
    GatherCmp = "spv.resource.gather.cmp", "???FRI";
    Lod = "spv.resource.calculate.lod", "R??F";
    UnclampedLod = "spv.resource.calculate.lod.unclamped", "R??F";

    // These two are never recognised in the input. Logical addressing makes calls of them, whose
    // first argument is a pointer to a descriptor.
    TexelAddress = "texel.pointer", "PPI";
    ElementCount = "array.length", "wP";
}

/// Records which of a module's functions are intrinsics of shaders.
#[derive(Default)]
pub(crate) struct Intrinsics {
    known: SecondaryMap<Func, Option<Spv>>,
    /// The declarations that [`Self::call`] has made, by intrinsic and function type.
    added: FxHashMap<(Spv, Type), Func>,
}

impl Intrinsics {
    /// Recognises the intrinsics among the module's functions from index `first` on. It fails if
    /// one is declared with a signature that does not fit.
    pub fn find_from(&mut self, module: &Module, first: usize) -> Result<()> {
        let functions = module.functions.iter().skip(first);
        for (func, function) in functions.filter(|entry| entry.1.body.is_none()) {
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
                || makes_token != spv.makes_token()
            {
                return Err(spv.misused().at(Site::Function(func)));
            }
            self.known[func] = Some(spv);
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, func: Func) -> Option<Spv> {
        self.known[func]
    }

    /// Returns the intrinsic that the callee of a call is, if it is one.
    #[inline]
    pub fn called(&self, module: &Module, callee: Value) -> Option<Spv> {
        self.known[module.constants.function(callee)?]
    }

    /// Builds a call of the overload that the types select, and declares it if necessary. LLVM
    /// checks every name that starts with `llvm.`, so the declaration is named like
    /// `llspv.spv.frac.0`.
    pub fn call(&mut self, b: &mut Builder, spv: Spv, result: Type, args: &[Value]) -> Value {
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
    fn makes_token(self) -> bool {
        matches!(self, Self::ConvergenceEntry | Self::ConvergenceAnchor | Self::ConvergenceLoop)
    }

    /// Makes the error for a declaration or a call whose types cannot be translated.
    #[cold]
    pub fn misused(self) -> Fault {
        Fault::unsupported(format!("`llvm.{}` is not supported with these types", self.name()))
    }
}
