//! The table of LLVM's target-independent intrinsics.
//!
//! A row gives a variant of [`Intrinsic`], its stems (its names without `llvm.` and the suffixes of
//! an overload), and its type in the notation of [`super::signature`].

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $variant:ident = $name:literal $(| $other:literal)*, $signature:literal;)*) => {
        /// A function that LLVM's language reference defines, whatever its overload.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Intrinsic { $($(#[$doc])* $variant,)* }

        impl Intrinsic {
            /// Every name, without `llvm.`.
            pub const NAMES: &[&str] = &[$($name, $($other,)*)*];

            /// The name without `llvm.` and without the types of an overload.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(super) fn from_stem(stem: &str) -> Option<Self> {
                match stem {
                    $($name $(| $other)* => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub(super) fn signature(self) -> &'static str {
                match self { $(Self::$variant => $signature,)* }
            }
        }
    };
}

intrinsics! {
    Acos = "acos", "F0";
    Asin = "asin", "F0";
    Atan = "atan", "F0";
    Atan2 = "atan2", "F00";
    Canonicalize = "canonicalize", "F0";
    Ceil = "ceil", "F0";
    CopySign = "copysign", "F00";
    Cos = "cos", "F0";
    Cosh = "cosh", "F0";
    Exp = "exp", "F0";
    Exp10 = "exp10", "F0";
    Exp2 = "exp2", "F0";
    FAbs = "fabs", "F0";
    Floor = "floor", "F0";
    Fma = "fma", "F000";
    FMulAdd = "fmuladd", "F000";
    Frexp = "frexp", "{FJ}0";
    Ldexp = "ldexp", "F0J";
    Log = "log", "F0";
    Log10 = "log10", "F0";
    Log2 = "log2", "F0";
    Maximum = "maximum", "F00";
    MaximumNum = "maximumnum", "F00";
    MaxNum = "maxnum", "F00";
    Minimum = "minimum", "F00";
    MinimumNum = "minimumnum", "F00";
    MinNum = "minnum", "F00";
    Modf = "modf", "{F0}0";
    NearbyInt = "nearbyint", "F0";
    Pow = "pow", "F00";
    Powi = "powi", "F0N";
    Rint = "rint", "F0";
    Round = "round", "F0";
    RoundEven = "roundeven", "F0";
    Sin = "sin", "F0";
    SinCos = "sincos", "{F0}0";
    SinCosPi = "sincospi", "{F0}0";
    Sinh = "sinh", "F0";
    Sqrt = "sqrt", "F0";
    Tan = "tan", "F0";
    Tanh = "tanh", "F0";
    Trunc = "trunc", "F0";
    IsFpClass = "is.fpclass", "mF#w";

    LRint = "lrint", "IG";
    LlRint = "llrint", "IG";
    LRound = "lround", "IG";
    LlRound = "llround", "IG";
    FpToSiSat = "fptosi.sat", "IG";
    FpToUiSat = "fptoui.sat", "IG";
    FpTruncRound = "fptrunc.round", "FSM";
    ConvertFromFp16 = "convert.from.fp16", "Rh";
    ConvertToFp16 = "convert.to.fp16", "hR";
    ConstrainedSiToFp = "experimental.constrained.sitofp", "FJMM";
    ConstrainedUiToFp = "experimental.constrained.uitofp", "FJMM";
    ConstrainedFpTrunc = "experimental.constrained.fptrunc", "FSMM";
    /// Any other `llvm.experimental.constrained.*` intrinsic. [`super::Constrained`] says which one
    /// it is, and gives its signature.
    Constrained = "experimental.constrained", "";

    Abs = "abs", "I0#b";
    SMax = "smax", "I00";
    SMin = "smin", "I00";
    UMax = "umax", "I00";
    UMin = "umin", "I00";
    SCmp = "scmp", "IJ1";
    UCmp = "ucmp", "IJ1";
    BitReverse = "bitreverse", "I0";
    BSwap = "bswap", "E0";
    Ctlz = "ctlz", "I0#b";
    CtPop = "ctpop", "I0";
    Cttz = "cttz", "I0#b";
    Fshl = "fshl", "I000";
    Fshr = "fshr", "I000";
    ClMul = "clmul", "I00";
    SAddOverflow = "sadd.with.overflow", "{Im}00";
    SSubOverflow = "ssub.with.overflow", "{Im}00";
    SMulOverflow = "smul.with.overflow", "{Im}00";
    UAddOverflow = "uadd.with.overflow", "{Im}00";
    USubOverflow = "usub.with.overflow", "{Im}00";
    UMulOverflow = "umul.with.overflow", "{Im}00";
    SAddSat = "sadd.sat", "I00";
    SSubSat = "ssub.sat", "I00";
    SShlSat = "sshl.sat", "I00";
    UAddSat = "uadd.sat", "I00";
    USubSat = "usub.sat", "I00";
    UShlSat = "ushl.sat", "I00";
    SMulFix = "smul.fix", "I00#w";
    SMulFixSat = "smul.fix.sat", "I00#w";
    SDivFix = "sdiv.fix", "I00#w";
    SDivFixSat = "sdiv.fix.sat", "I00#w";
    UMulFix = "umul.fix", "I00#w";
    UMulFixSat = "umul.fix.sat", "I00#w";
    UDivFix = "udiv.fix", "I00#w";
    UDivFixSat = "udiv.fix.sat", "I00#w";

    ReduceAdd = "vector.reduce.add", "eVI";
    ReduceMul = "vector.reduce.mul", "eVI";
    ReduceAnd = "vector.reduce.and", "eVI";
    ReduceOr = "vector.reduce.or", "eVI";
    ReduceXor = "vector.reduce.xor", "eVI";
    ReduceSMax = "vector.reduce.smax", "eVI";
    ReduceSMin = "vector.reduce.smin", "eVI";
    ReduceUMax = "vector.reduce.umax", "eVI";
    ReduceUMin = "vector.reduce.umin", "eVI";
    ReduceFAdd = "vector.reduce.fadd", "eeVF";
    ReduceFMul = "vector.reduce.fmul", "eeVF";
    ReduceFMax = "vector.reduce.fmax", "eVF";
    ReduceFMin = "vector.reduce.fmin", "eVF";
    ReduceFMaximum = "vector.reduce.fmaximum", "eVF";
    ReduceFMinimum = "vector.reduce.fminimum", "eVF";
    VectorReverse = "vector.reverse", "VA0";
    VectorExtract = "vector.extract", "VAL#l";
    VectorInsert = "vector.insert", "VA0L#l";
    VectorInterleave = "vector.interleave2", "VAdd";
    VectorDeinterleave = "vector.deinterleave2", "{dd}VA";
    StepVector = "stepvector", "VI";
    ActiveLaneMask = "get.active.lane.mask", "VBN1";

    MemCpy = "memcpy", "vPPN#b";
    MemCpyInline = "memcpy.inline", "vPPN#b";
    MemMove = "memmove", "vPPN#b";
    MemSet = "memset", "vPcN#b";
    MemSetInline = "memset.inline", "vPcN#b";
    MemSetPattern = "experimental.memset.pattern", "vPAN#b";
    MaskedLoad = "masked.load", "VAPm0";
    MaskedStore = "masked.store", "vVAPm";
    MaskedGather = "masked.gather", "VAWm0";
    MaskedScatter = "masked.scatter", "vVAWm";
    MaskedExpandLoad = "masked.expandload", "VApm0";
    MaskedCompressStore = "masked.compressstore", "vVApm";
    PtrMask = "ptrmask", "Q0J";
    ObjectSize = "objectsize", "NP#b#b#b";
    StackSave = "stacksave", "P";
    StackRestore = "stackrestore", "vP";
    VaStart = "va_start", "vP";
    VaEnd = "va_end", "vP";
    VaCopy = "va_copy", "vP0";

    Trap = "trap", "v";
    DebugTrap = "debugtrap", "v";
    UbsanTrap = "ubsantrap", "v#c";
    GetRounding = "get.rounding" | "flt.rounds", "w";
    IsConstant = "is.constant", "bA";
    AllowRuntimeCheck = "allow.runtime.check", "bM";
    AllowUbsanCheck = "allow.ubsan.check", "b#c";

    Expect = "expect", "I00";
    ExpectWithProbability = "expect.with.probability", "I00?";
    ArithmeticFence = "arithmetic.fence", "F0";
    SsaCopy = "ssa.copy", "A0";
    Annotation = "annotation", "N0.";
    PtrAnnotation = "ptr.annotation", "P0.";
    LaunderInvariantGroup = "launder.invariant.group", "P0";
    StripInvariantGroup = "strip.invariant.group", "P0";

    Assume = "assume", "vb";
    LifetimeStart = "lifetime.start", "vP";
    LifetimeEnd = "lifetime.end", "vP";
    InvariantStart = "invariant.start", "p#lP";
    InvariantEnd = "invariant.end", "vp#lP";
    NoAliasScopeDecl = "experimental.noalias.scope.decl", "vM";
    VarAnnotation = "var.annotation", "vP.";
    CodeViewAnnotation = "codeview.annotation", "vM";
    Debug = "dbg.value" | "dbg.declare" | "dbg.label" | "dbg.assign" | "dbg.addr", "v.";
    Profile = "instrprof.increment" | "instrprof.increment.step" | "instrprof.value.profile"
        | "instrprof.cover" | "instrprof.timestamp" | "pseudoprobe", "v.";
    DoNothing = "donothing", "v";
    SideEffect = "sideeffect", "v";
    FakeUse = "fake.use", "v.";
    Prefetch = "prefetch", "vP#w#w#w";
}
