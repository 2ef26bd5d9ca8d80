//! The table of LLVM's target-independent intrinsics that can be translated.
//!
//! A row gives a variant of [`Intrinsic`], its stems (its names without `llvm.` and the suffixes of
//! an overload), and its type in the notation of [`super::signature`]. The rows are grouped by
//! [`IntrinsicClass`]. [`super::refused`] lists LLVM's other intrinsics.

macro_rules! intrinsics {
    ($($(#[$class_doc:meta])* $class:ident {
        $($(#[$doc:meta])*
        $variant:ident = $name:literal $(| $other:literal)*, $signature:literal;)*
    })*) => {
        /// A function that LLVM's language reference defines, whatever its overload.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Intrinsic { $($($(#[$doc])* $variant,)*)* }

        /// A group of intrinsics that are translated in the same way.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum IntrinsicClass { $($(#[$class_doc])* $class,)* }

        impl Intrinsic {
            /// Every name, without `llvm.`.
            pub const NAMES: &[&str] = &[$($($name, $($other,)*)*)*];

            /// The name without `llvm.` and without the types of an overload.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            pub fn class(self) -> IntrinsicClass {
                match self { $($(Self::$variant)|* => IntrinsicClass::$class,)* }
            }

            /// Returns the intrinsic that has this name among [`Self::NAMES`].
            pub fn from_stem(stem: &str) -> Option<Self> {
                match stem {
                    $($($name $(| $other)* => Some(Self::$variant),)*)*
                    _ => None,
                }
            }

            pub(super) fn signature(self) -> &'static str {
                match self { $($(Self::$variant => $signature,)*)* }
            }
        }
    };
}

intrinsics! {
    /// Functions of numbers.
    Arithmetic {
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
        ConvertFromFp16 = "convert.from.fp16", "Rh";
        ConvertToFp16 = "convert.to.fp16", "hR";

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
        Pdep = "pdep", "I00";
        Pext = "pext", "I00";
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
    }

    /// Operations on floats that name a mode of rounding or a treatment of exceptions.
    Constrained {
        FpTruncRound = "fptrunc.round", "FSM";
        ConstrainedSiToFp = "experimental.constrained.sitofp", "FJMM";
        ConstrainedUiToFp = "experimental.constrained.uitofp", "FJMM";
        ConstrainedFpTrunc = "experimental.constrained.fptrunc", "FSMM";
        /// Any other `llvm.experimental.constrained.*` intrinsic. [`super::Wrapped`] says which one
        /// it is, and gives its signature.
        Constrained = "experimental.constrained", "";
    }

    /// Operations that move, count or search the lanes of vectors.
    Lanes {
        VectorReverse = "vector.reverse", "VA0";
        VectorExtract = "vector.extract", "VAL#l";
        VectorInsert = "vector.insert", "VA0L#l";
        /// The form of both splices before LLVM 22, whose offset has a sign.
        Splice = "vector.splice", "VA00#w";
        SpliceLeft = "vector.splice.left", "VA00w";
        SpliceRight = "vector.splice.right", "VA00w";
        Compress = "experimental.vector.compress", "VA0m0";
        ExtractLastActive = "experimental.vector.extract.last.active", "eVAme";
        CttzElements = "experimental.cttz.elts", "NVI#b";
        Match = "experimental.vector.match", "mVILm";
        PartialReduceAdd = "vector.partial.reduce.add", "VI0L";
        PartialReduceFAdd = "vector.partial.reduce.fadd", "VF0L";
        StepVector = "stepvector", "VI";
        ActiveLaneMask = "get.active.lane.mask", "VBN1";
        VectorLength = "experimental.get.vector.length", "wN#w#b";
        /// The addresses of this and the next are pointers in LLVM 22, and integers in LLVM 23.
        ReadAfterWriteMask = "loop.dependence.raw.mask", "VB??#?";
        WriteAfterReadMask = "loop.dependence.war.mask", "VB??#?";
    }

    /// Operations that make one vector of the lanes of several in turn, and their inverses.
    Interleaving {
        Interleave2 = "vector.interleave2", "VAdd";
        Interleave3 = "vector.interleave3", "VAddd";
        Interleave4 = "vector.interleave4", "VAdddd";
        Interleave5 = "vector.interleave5", "VAddddd";
        Interleave6 = "vector.interleave6", "VAdddddd";
        Interleave7 = "vector.interleave7", "VAddddddd";
        Interleave8 = "vector.interleave8", "VAdddddddd";
        Deinterleave2 = "vector.deinterleave2", "{dd}VA";
        Deinterleave3 = "vector.deinterleave3", "{ddd}VA";
        Deinterleave4 = "vector.deinterleave4", "{dddd}VA";
        Deinterleave5 = "vector.deinterleave5", "{ddddd}VA";
        Deinterleave6 = "vector.deinterleave6", "{dddddd}VA";
        Deinterleave7 = "vector.deinterleave7", "{ddddddd}VA";
        Deinterleave8 = "vector.deinterleave8", "{dddddddd}VA";
    }

    /// Operations that leave out the lanes which a mask disables.
    Masked {
        MaskedLoad = "masked.load", "VAPm0";
        MaskedStore = "masked.store", "vVAPm";
        MaskedGather = "masked.gather", "VAWm0";
        MaskedScatter = "masked.scatter", "vVAWm";
        MaskedExpandLoad = "masked.expandload", "VApm0";
        MaskedCompressStore = "masked.compressstore", "vVApm";
        MaskedSDiv = "masked.sdiv", "VI00m";
        MaskedUDiv = "masked.udiv", "VI00m";
        MaskedSRem = "masked.srem", "VI00m";
        MaskedURem = "masked.urem", "VI00m";
        HistogramAdd = "experimental.vector.histogram.add", "vVQNm";
        HistogramUAddSat = "experimental.vector.histogram.uadd.sat", "vVQNm";
        HistogramUMax = "experimental.vector.histogram.umax", "vVQNm";
        HistogramUMin = "experimental.vector.histogram.umin", "vVQNm";
    }

    /// Operations that also leave out the lanes from a given number on, which is the last argument.
    Predicated {
        VpLoad = "vp.load", "VAPmw";
        VpLoadFirst = "vp.load.ff", "{VAw}Pmw";
        VpStore = "vp.store", "vVAPmw";
        VpGather = "vp.gather", "VAWmw";
        VpScatter = "vp.scatter", "vVAWmw";
        VpStridedLoad = "experimental.vp.strided.load", "VAPNmw";
        VpStridedStore = "experimental.vp.strided.store", "vVAPNmw";
        VpSelect = "vp.select", "VAm00w";
        VpMerge = "vp.merge", "VAm00w";
        VpSplat = "experimental.vp.splat", "VAemw";
        VpSplice = "experimental.vp.splice", "VA00#wmww";
        VpReverse = "experimental.vp.reverse", "VA0mw";
        VpCttzElements = "vp.cttz.elts", "NVI#bnw";
        /// Any other `llvm.vp.*` intrinsic. [`super::Wrapped`] says which one it is, and gives its
        /// signature.
        Predicated = "vp", "";
    }

    /// Operations on vectors that hold a matrix, one column after another.
    Matrix {
        MatrixTranspose = "matrix.transpose", "VA0#w#w";
        MatrixMultiply = "matrix.multiply", "VALL#w#w#w";
        MatrixLoad = "matrix.column.major.load", "VApN#b#w#w";
        MatrixStore = "matrix.column.major.store", "vVApN#b#w#w";
    }

    /// Intrinsics that each need a treatment of their own.
    Special {
        MemCpy = "memcpy", "vPPN#b";
        MemCpyInline = "memcpy.inline", "vPPN#b";
        MemMove = "memmove", "vPPN#b";
        MemSet = "memset", "vPcN#b";
        MemSetInline = "memset.inline", "vPcN#b";
        MemSetPattern = "experimental.memset.pattern", "vPAN#b";
        AtomicMemCpy = "memcpy.element.unordered.atomic", "vPPN#w";
        AtomicMemMove = "memmove.element.unordered.atomic", "vPPN#w";
        AtomicMemSet = "memset.element.unordered.atomic", "vPcN#w";
        LoadRelative = "load.relative", "ppN";
        PtrMask = "ptrmask", "Q0J";
        ObjectSize = "objectsize", "NP#b#b#b";
        StackSave = "stacksave", "P";
        StackRestore = "stackrestore", "vP";
        VaStart = "va_start", "vP";
        VaEnd = "va_end", "vP";
        VaCopy = "va_copy", "vP0";

        ArithmeticFence = "arithmetic.fence", "F0";
        FromSmallFloat = "convert.from.arbitrary.fp", "FJM";
        ToSmallFloat = "convert.to.arbitrary.fp", "IGMM#b";
        SetRounding = "set.rounding", "vw";
        IsConstant = "is.constant", "bA";

        Trap = "trap", "v";
        DebugTrap = "debugtrap", "v";
        UbsanTrap = "ubsantrap", "v#c";
        LoopTrap = "looptrap", "v";
        ConditionalLoopTrap = "cond.loop", "vb";
    }

    /// Queries whose answer on a device is zero or null, as the language reference allows for a
    /// target that lacks what they ask about.
    Zero {
        CycleCounter = "readcyclecounter", "l";
        SteadyCounter = "readsteadycounter", "l";
        ReturnAddress = "returnaddress", "p#w";
        FrameAddress = "frameaddress", "P#w";
        DynamicAreaOffset = "get.dynamic.area.offset", "N";
        GetFpEnvironment = "get.fpenv", "N";
        GetFpMode = "get.fpmode", "N";
        InvariantStart = "invariant.start", "p#lP";
    }

    /// Queries whose answer on a device is one or true.
    One {
        /// One stands for rounding to nearest, and code on a device cannot change the mode.
        GetRounding = "get.rounding" | "flt.rounds", "w";
        AllowRuntimeCheck = "allow.runtime.check", "bM";
        AllowUbsanCheck = "allow.ubsan.check", "b#c";
        WidenableCondition = "experimental.widenable.condition", "b";
    }

    /// Intrinsics whose result is their first argument.
    Identity {
        Expect = "expect", "I00";
        ExpectWithProbability = "expect.with.probability", "I00?";
        SsaCopy = "ssa.copy", "A0";
        Annotation = "annotation", "N0.";
        PtrAnnotation = "ptr.annotation", "P0.";
        LaunderInvariantGroup = "launder.invariant.group", "P0";
        StripInvariantGroup = "strip.invariant.group", "P0";
        ThreadLocalAddress = "threadlocal.address", "P0";
    }

    /// Intrinsics that have no result, and no effect that a program on a device can see. These are
    /// the only ones that may be dropped.
    Hint {
        Assume = "assume", "vb";
        LifetimeStart = "lifetime.start", "vP";
        LifetimeEnd = "lifetime.end", "vP";
        InvariantEnd = "invariant.end", "vp#lP";
        NoAliasScopeDecl = "experimental.noalias.scope.decl", "vM";
        VarAnnotation = "var.annotation", "vP.";
        CodeViewAnnotation = "codeview.annotation", "vM";
        Debug = "dbg.value" | "dbg.declare" | "dbg.label" | "dbg.assign" | "dbg.addr", "v.";
        Profile = "instrprof.increment" | "instrprof.increment.step" | "instrprof.value.profile"
            | "instrprof.cover" | "instrprof.timestamp" | "instrprof.callsite"
            | "instrprof.mcdc.parameters" | "instrprof.mcdc.tvbitmap.update" | "pseudoprobe"
            | "pcmarker" | "xray.customevent" | "xray.typedevent", "v.";
        DoNothing = "donothing", "v";
        SideEffect = "sideeffect", "v";
        FakeUse = "fake.use", "v.";
        Prefetch = "prefetch", "vP#w#w#w";
        ClearCache = "clear_cache", "vpp";
        RelocNone = "reloc.none", "vM";
        /// A device has one floating-point environment, so any that was saved is the present one.
        SetFpEnvironment = "set.fpenv", "vN";
        SetFpMode = "set.fpmode", "vN";
        ResetFpEnvironment = "reset.fpenv" | "reset.fpmode", "v";
    }
}
