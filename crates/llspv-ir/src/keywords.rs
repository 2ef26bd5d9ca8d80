//! The small enumerations of LLVM IR, such as opcodes and linkages, each with its keyword in the
//! text form. The text reader and the printer share these tables.
//!
//! The order of the variants matters: `is_float` and the verifier's rules for orderings compare
//! them.

/// Declares an enumeration and the conversions between its variants and their keywords.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$row:meta])* $variant:ident = $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub enum $name { $($(#[$row])* $variant,)* }

        impl $name {
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword,)* }
            }

            #[inline]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $keyword.as_bytes() { return Some(Self::$variant); })*
                None
            }
        }
    };
}
pub(crate) use keywords;

keywords! {
    /// A floating-point format.
    FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

keywords! {
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        FRem = "frem",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords! {
    CastOp {
        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FpToUi = "fptoui",
        FpToSi = "fptosi",
        UiToFp = "uitofp",
        SiToFp = "sitofp",
        FpTrunc = "fptrunc",
        FpExt = "fpext",
        PtrToInt = "ptrtoint",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",
        PtrToAddr = "ptrtoaddr",
    }
}

keywords! {
    /// The condition of a comparison. Its keyword includes the instruction, as in `icmp eq`. The
    /// variants that start with `F` belong to `fcmp`.
    Predicate {
        Eq = "icmp eq",
        Ne = "icmp ne",
        Ugt = "icmp ugt",
        Uge = "icmp uge",
        Ult = "icmp ult",
        Ule = "icmp ule",
        Sgt = "icmp sgt",
        Sge = "icmp sge",
        Slt = "icmp slt",
        Sle = "icmp sle",
        FFalse = "fcmp false",
        FOeq = "fcmp oeq",
        FOgt = "fcmp ogt",
        FOge = "fcmp oge",
        FOlt = "fcmp olt",
        FOle = "fcmp ole",
        FOne = "fcmp one",
        FOrd = "fcmp ord",
        FUno = "fcmp uno",
        FUeq = "fcmp ueq",
        FUgt = "fcmp ugt",
        FUge = "fcmp uge",
        FUlt = "fcmp ult",
        FUle = "fcmp ule",
        FUne = "fcmp une",
        FTrue = "fcmp true",
    }
}

impl Predicate {
    pub fn is_float(self) -> bool {
        self >= Self::FFalse
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}

keywords! {
    /// The operation of an `atomicrmw`.
    AtomicOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        FMaximumNum = "fmaximumnum",
        FMinimumNum = "fminimumnum",
    }
}

impl AtomicOp {
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords! {
    /// The memory ordering of an access. `Monotonic` is C++'s `memory_order_relaxed`.
    Ordering {
        NotAtomic = "",
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

impl Ordering {
    /// Returns the weakest ordering that includes both, as `acq_rel` does `release` and `acquire`.
    pub fn join(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Acquire, Self::Release) => Self::AcqRel,
            (_, stronger) => stronger,
        }
    }
}

keywords! {
    /// Which threads an atomic operation synchronises with, from the fewest to the most.
    SyncScope {
        SingleThread = "singlethread",
        Subgroup = "subgroup",
        Workgroup = "workgroup",
        Device = "device",
        System = "",
    }
}

impl SyncScope {
    /// Returns the scope that `syncscope("name")` means, in the spelling of any front end. An
    /// unknown name gives the widest scope, which has every guarantee of the others.
    pub fn from_name(name: &[u8]) -> Self {
        match name {
            b"work_item" | b"workitem" => Self::SingleThread,
            b"sub_group" | b"wavefront" => Self::Subgroup,
            b"work_group" | b"block" => Self::Workgroup,
            b"agent" => Self::Device,
            _ => Self::from_keyword(name).unwrap_or(Self::System),
        }
    }
}

keywords! {
    Linkage {
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether no other module can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether a definition may be left out when its own module does not use it.
    pub fn is_discardable(self) -> bool {
        self.is_local()
            || matches!(self, Self::AvailableExternally | Self::LinkOnce | Self::LinkOnceOdr)
    }
}

keywords! {
    Visibility {
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

/// A calling convention, by LLVM's number for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct CallingConvention(pub u16);

impl CallingConvention {
    pub const C: Self = Self(0);
    pub const SPIR_FUNC: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
}
