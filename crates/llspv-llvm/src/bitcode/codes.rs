//! The numbers that bitcode gives to blocks, records and operations, as in LLVM's `LLVMBitCodes.h`.
//!
//! The functions here decode an operation and its flags, and return `None` for an unknown code.

use llspv_ir::debug::Kind;
use llspv_ir::{
    AtomicOp, BinaryOp, CastOp, FastMath, Flags, Linkage, Ordering, Predicate, Visibility,
};

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal),* $(,)? })*) => {$(
        pub mod $group { $(pub const $name: u32 = $code;)* }
    )*};
}

codes! {
    block {
        INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11,
        FUNCTION = 12, IDENTIFICATION = 13, NAMES = 14, METADATA = 15, ATTACHMENTS = 16, TYPES = 17,
        BUNDLE_TAGS = 21, METADATA_KINDS = 22, STRING_TABLE = 23, SYNC_SCOPES = 26,
    }
    identification { PRODUCER = 1, EPOCH = 2 }
    module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASM = 4, SECTION = 5, GLOBAL = 7, FUNCTION = 8,
        COMDAT = 12, ALIAS = 14, SOURCE_FILENAME = 16, IFUNC = 18,
    }
    ty {
        COUNT = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, LABEL = 5, OPAQUE = 6, INTEGER = 7,
        TYPED_POINTER = 8, HALF = 10, ARRAY = 11, VECTOR = 12, X86_FP80 = 13, FP128 = 14,
        PPC_FP128 = 15, METADATA = 16, X86_MMX = 17, TUPLE = 18, NAME = 19, STRUCT = 20,
        FUNCTION = 21, TOKEN = 22, BFLOAT = 23, X86_AMX = 24, POINTER = 25, TARGET = 26, BYTE = 27,
    }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7,
        STRING = 8, C_STRING = 9, BINARY = 10, CAST = 11, OLD_GEP = 12, SELECT = 13,
        EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15, SHUFFLE = 16, COMPARE = 17,
        RESIZING_SHUFFLE = 19, INBOUNDS_GEP = 20, BLOCK_ADDRESS = 21, DATA = 22, OLDER_ASM = 23,
        INDEX_RANGE_GEP = 24, UNARY = 25, POISON = 26, DSO_LOCAL = 27, OLD_ASM = 28, NO_CFI = 29,
        ASM = 30, RANGE_GEP = 31, GEP = 32, OLD_PTRAUTH = 33, PTRAUTH = 34, BYTE = 35,
        WIDE_BYTE = 36,
    }
    metadata {
        OLD_STRING = 1, VALUE = 2, TUPLE = 3, NAME = 4, DISTINCT_TUPLE = 5, KIND = 6, NAMED = 10,
        FILE = 16, SUBPROGRAM = 21, LEXICAL_BLOCK = 22, LEXICAL_BLOCK_FILE = 23, STRINGS = 35,
        GLOBAL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39, STRING_TYPE = 41, ARGUMENTS = 46,
        SUBRANGE_TYPE = 48, FIXED_POINT_TYPE = 49,
    }
    inst {
        BLOCK_COUNT = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7, SHUFFLE = 8,
        RETURN = 10, BRANCH = 11, SWITCH = 12, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20,
        VA_ARG = 23, EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28, SELECT = 29,
        LOCATION_AGAIN = 33, CALL = 34, LOCATION = 35, FENCE = 36, OLD_ATOMIC_RMW = 38,
        ATOMIC_LOAD = 41, GEP = 43, STORE = 44, ATOMIC_STORE = 45, CMPXCHG = 46, BUNDLE = 55,
        UNARY = 56, FREEZE = 58, ATOMIC_RMW = 59, BLOCK_ADDRESS_USERS = 60, FIRST_DEBUG_RECORD = 61,
        DEBUG_DECLARE = 62, DEBUG_SIMPLE_VALUE = 64, DEBUG_LABEL = 65, DEBUG_DECLARE_VALUE = 66,
        LAST_DEBUG_RECORD = 66, INVOKE = 13, RESUME = 39, LANDING_PAD = 47, CLEANUP_RETURN = 48,
        CATCH_RETURN = 49, CATCH_PAD = 50, CLEANUP_PAD = 51, CATCH_SWITCH = 52,
        INDIRECT_BRANCH = 31, CALL_AND_BRANCH = 57,
    }
    name { VALUE = 1, BLOCK = 2, FUNCTION = 3 }
}

/// The code of each kind of debug information, and the bits of its first operand that say which layout
/// LLVM 15 gives the rest. The lowest bit of that operand says whether the node is distinct.
#[rustfmt::skip]
pub const DEBUG_NODES: [(u32, Kind, u64); 24] = [
    (7, Kind::Location, 0), (17, Kind::Derived, 0), (28, Kind::LocalVariable, 2),
    (metadata::SUBPROGRAM, Kind::Subprogram, 6), (19, Kind::Signature, 2), (31, Kind::Import, 0),
    (metadata::LEXICAL_BLOCK, Kind::Block, 0), (18, Kind::Composite, 2), (14, Kind::Enumerator, 4),
    (25, Kind::TemplateType, 0), (26, Kind::TemplateValue, 0), (29, Kind::Expression, 6),
    (15, Kind::Basic, 0), (13, Kind::Subrange, 4), (metadata::FILE, Kind::File, 0),
    (metadata::LEXICAL_BLOCK_FILE, Kind::BlockFile, 0), (24, Kind::Namespace, 0),
    (27, Kind::GlobalVariable, 4), (37, Kind::GlobalPlace, 0), (40, Kind::Label, 0),
    (20, Kind::Unit, 0), (32, Kind::Module, 0), (33, Kind::Macro, 0), (34, Kind::MacroFile, 0),
];

/// The kind of attachment that `!dbg` is, in every release.
pub const DEBUG_KIND: u64 = 0;

/// The records of attributes, and LLVM's `ATTR_KIND_*` numbers.
pub mod attribute {
    use llspv_ir::{AttributeFlags, PointeeRole};

    pub const LIST: u32 = 2;
    pub const GROUP: u32 = 3;

    /// The codes that say how an attribute is encoded.
    pub mod form {
        pub const FLAG: u64 = 0;
        pub const NUMBER: u64 = 1;
        pub const KEY: u64 = 3;
        pub const KEY_AND_VALUE: u64 = 4;
        pub const MISSING_TYPE: u64 = 5;
        pub const TYPE: u64 = 6;
        pub const RANGE: u64 = 7;
        pub const RANGES: u64 = 8;
    }

    pub const ALIGN: u64 = 1;
    pub const DEREFERENCEABLE: u64 = 41;
    pub const MEMORY: u64 = 86;
    pub const CAPTURES: u64 = 102;

    pub const FLAGS: [(u64, AttributeFlags); 17] = [
        (2, AttributeFlags::ALWAYS_INLINE),
        (4, AttributeFlags::INLINE_HINT),
        (9, AttributeFlags::NO_ALIAS),
        (11, AttributeFlags::NO_CAPTURE),
        (14, AttributeFlags::NO_INLINE),
        (17, AttributeFlags::NO_RETURN),
        (18, AttributeFlags::NO_UNWIND),
        (20, AttributeFlags::READ_NONE),
        (21, AttributeFlags::READ_ONLY),
        (24, AttributeFlags::SIGN_EXTEND),
        (34, AttributeFlags::ZERO_EXTEND),
        (37, AttributeFlags::OPT_NONE),
        (43, AttributeFlags::CONVERGENT),
        (45, AttributeFlags::ARG_MEM_ONLY),
        (52, AttributeFlags::WRITE_ONLY),
        (54, AttributeFlags::STRICT_FP),
        (61, AttributeFlags::WILL_RETURN),
    ];

    pub const ROLES: [(u64, PointeeRole); 6] = [
        (3, PointeeRole::ByVal),
        (29, PointeeRole::StructRet),
        (38, PointeeRole::InAlloca),
        (65, PointeeRole::Preallocated),
        (69, PointeeRole::ByRef),
        (77, PointeeRole::ElementType),
    ];
}

#[inline]
fn row<T: Copy>(table: &[T], code: u64) -> Option<T> {
    table.get(usize::try_from(code).ok()?).copied()
}

/// Returns the union of each `table[n]` for which bit `n` of `bits` is set.
#[inline(always)]
fn flags<const N: usize>(bits: u64, table: &[Flags; N]) -> Flags {
    let bit = |index| (bits >> index & 1) as u8;
    Flags::from_bits_retain((0..N).map(|index| table[index].bits() * bit(index)).sum())
}

#[inline]
pub fn fast_math(bits: u64) -> FastMath {
    // Bit 0 is the `fast` of old releases. Bits 1 to 6 are where `FastMath` has them, and bit 7 is
    // `reassoc`.
    if bits & 1 != 0 {
        FastMath::all()
    } else {
        FastMath::from_bits_retain((bits & 0x7E | bits >> 7 & 1) as u8)
    }
}

#[inline(always)]
pub fn binary(code: u64, float: bool, bits: u64) -> Option<(BinaryOp, Flags, FastMath)> {
    use BinaryOp::*;
    if float {
        let table = [Some(FAdd), Some(FSub), Some(FMul), None, Some(FDiv), None, Some(FRem)];
        return Some((row(&table, code)??, Flags::empty(), fast_math(bits)));
    }
    let op = row(&[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor], code)?;
    let flags = match op {
        Add | Sub | Mul | Shl => flags(bits, &[Flags::NUW, Flags::NSW]),
        UDiv | SDiv | LShr | AShr => flags(bits, &[Flags::EXACT]),
        Or => flags(bits, &[Flags::DISJOINT]),
        _ => Flags::empty(),
    };
    Some((op, flags, FastMath::empty()))
}

#[inline]
pub fn cast(code: u64, bits: u64) -> Option<(CastOp, Flags, FastMath)> {
    use CastOp::*;
    const OPS: &[CastOp] = &[
        Trunc,
        ZExt,
        SExt,
        FpToUi,
        FpToSi,
        UiToFp,
        SiToFp,
        FpTrunc,
        FpExt,
        PtrToInt,
        IntToPtr,
        BitCast,
        AddrSpaceCast,
        PtrToAddr,
    ];
    let op = row(OPS, code)?;
    Some(match op {
        Trunc => (op, flags(bits, &[Flags::NUW, Flags::NSW]), FastMath::empty()),
        ZExt => (op, flags(bits, &[Flags::NNEG]), FastMath::empty()),
        UiToFp => (op, flags(bits, &[Flags::NNEG]), fast_math(bits >> 1)),
        SiToFp | FpTrunc | FpExt => (op, Flags::empty(), fast_math(bits)),
        _ => (op, Flags::empty(), FastMath::empty()),
    })
}

#[inline]
pub fn comparison(code: u64, bits: u64) -> Option<(Predicate, Flags, FastMath)> {
    use Predicate::*;
    const FLOAT: &[Predicate] = &[
        FFalse, FOeq, FOgt, FOge, FOlt, FOle, FOne, FOrd, FUno, FUeq, FUgt, FUge, FUlt, FUle, FUne,
        FTrue,
    ];
    const INTEGER: &[Predicate] = &[Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle];
    Some(match code.checked_sub(32) {
        Some(code) => (row(INTEGER, code)?, flags(bits, &[Flags::SAME_SIGN]), FastMath::empty()),
        None => (row(FLOAT, code)?, Flags::empty(), fast_math(bits)),
    })
}

#[inline]
pub fn gep_flags(bits: u64) -> Flags {
    let implied = if bits & 1 == 0 { Flags::NUSW } else { Flags::empty() };
    flags(bits, &[Flags::INBOUNDS, implied, Flags::NUW])
}

pub fn atomic_op(code: u64) -> Option<AtomicOp> {
    use AtomicOp::*;
    /// This flag is ignored: an operation that is atomic on the whole vector is also atomic on each
    /// lane.
    const ELEMENTWISE: u64 = 32;
    const OPS: &[AtomicOp] = &[
        Xchg,
        Add,
        Sub,
        And,
        Nand,
        Or,
        Xor,
        Max,
        Min,
        UMax,
        UMin,
        FAdd,
        FSub,
        FMax,
        FMin,
        UIncWrap,
        UDecWrap,
        USubCond,
        USubSat,
        FMaximum,
        FMinimum,
        FMaximumNum,
        FMinimumNum,
    ];
    row(OPS, code & !ELEMENTWISE)
}

pub fn ordering(code: u64) -> Option<Ordering> {
    use Ordering::*;
    row(&[NotAtomic, Unordered, Monotonic, Acquire, Release, AcqRel, SeqCst], code)
}

/// Decodes a linkage. Of two codes, the first is from before LLVM 3.6, and Zig still writes it.
pub fn linkage(code: u64) -> Option<Linkage> {
    Some(match code {
        0 => Linkage::External,
        2 => Linkage::Appending,
        3 => Linkage::Internal,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        9 => Linkage::Private,
        12 => Linkage::AvailableExternally,
        1 | 16 => Linkage::Weak,
        10 | 17 => Linkage::WeakOdr,
        4 | 18 => Linkage::LinkOnce,
        11 | 19 => Linkage::LinkOnceOdr,
        _ => return None,
    })
}

pub fn visibility(code: u64) -> Option<Visibility> {
    row(&[Visibility::Default, Visibility::Hidden, Visibility::Protected], code)
}
