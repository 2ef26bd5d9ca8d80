//! The instruction sets for debug information, and how their numbers correspond to DWARF's. The way
//! back reads the same tables.
//!
//! The sets have nearly the same instructions. `OpenCL.DebugInfo.100` has numbers as literals and may
//! refer ahead. The non-semantic sets have only ids of what comes earlier, so a driver can skip them.

use llspv_ir::debug::Flags;
use llspv_ir::debug::dwarf::*;
use llspv_ir::debug::expression::{CONVERT, FRAGMENT};
use llspv_spirv::{
    DebugBaseTypeAttributeEncoding as Encoding, DebugCompositeType, DebugInfoFlags,
    DebugTypeQualifier, ShaderDebugInfo, SourceLanguage, StorageClass,
};

use crate::options::DebugInfoVersion;

impl DebugInfoVersion {
    /// Returns the name that a module imports the set by.
    pub(crate) fn set_name(self) -> &'static str {
        match self {
            Self::OpenCl100 => "OpenCL.DebugInfo.100",
            Self::NonSemantic100 => "NonSemantic.Shader.DebugInfo.100",
            Self::NonSemantic200 => "NonSemantic.Shader.DebugInfo.200",
        }
    }

    pub(crate) fn from_set_name(name: &[u8]) -> Option<Self> {
        match name {
            // The second is the Khronos translator's earlier name for the set.
            b"OpenCL.DebugInfo.100" | b"SPIRV.debug" => Some(Self::OpenCl100),
            b"NonSemantic.Shader.DebugInfo.100" => Some(Self::NonSemantic100),
            b"NonSemantic.Shader.DebugInfo.200" => Some(Self::NonSemantic200),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_non_semantic(self) -> bool {
        self != Self::OpenCl100
    }
}

/// What precedes the name of the compiler in an `OpModuleProcessed`, where the Khronos translator has it.
pub(crate) const PRODUCER: &str = "Debug info producer: ";

/// The instructions that only `NonSemantic.Shader.DebugInfo.200` has, which Khronos's grammar lacks.
pub(crate) const MODULE: ShaderDebugInfo = ShaderDebugInfo(200);
pub(crate) const SUBRANGE: ShaderDebugInfo = ShaderDebugInfo(201);
/// The flag of a bit field, which only the non-semantic sets can have.
pub(crate) const BIT_FIELD: DebugInfoFlags = DebugInfoFlags(1 << 18);

pub(crate) const FLAGS: [(Flags, DebugInfoFlags); 14] = [
    (Flags::Private, DebugInfoFlags::FlagIsPrivate),
    (Flags::Protected, DebugInfoFlags::FlagIsProtected),
    (Flags::FwdDecl, DebugInfoFlags::FlagFwdDecl),
    (Flags::Artificial, DebugInfoFlags::FlagArtificial),
    (Flags::Explicit, DebugInfoFlags::FlagExplicit),
    (Flags::Prototyped, DebugInfoFlags::FlagPrototyped),
    (Flags::ObjectPointer, DebugInfoFlags::FlagObjectPointer),
    (Flags::StaticMember, DebugInfoFlags::FlagStaticMember),
    (Flags::LValueReference, DebugInfoFlags::FlagLValueReference),
    (Flags::RValueReference, DebugInfoFlags::FlagRValueReference),
    (Flags::EnumClass, DebugInfoFlags::FlagIsEnumClass),
    (Flags::TypePassByValue, DebugInfoFlags::FlagTypePassByValue),
    (Flags::TypePassByReference, DebugInfoFlags::FlagTypePassByReference),
    (Flags::BitField, BIT_FIELD),
];

pub(crate) const ENCODINGS: [(DwAte, Encoding); 8] = [
    (DW_ATE_address, Encoding::Address),
    (DW_ATE_boolean, Encoding::Boolean),
    (DW_ATE_float, Encoding::Float),
    (DW_ATE_signed, Encoding::Signed),
    (DW_ATE_signed_char, Encoding::SignedChar),
    (DW_ATE_unsigned, Encoding::Unsigned),
    (DW_ATE_unsigned_char, Encoding::UnsignedChar),
    (DW_ATE_UTF, Encoding::Unsigned),
];

pub(crate) const QUALIFIERS: [(DwTag, DebugTypeQualifier); 4] = [
    (DW_TAG_const_type, DebugTypeQualifier::ConstType),
    (DW_TAG_volatile_type, DebugTypeQualifier::VolatileType),
    (DW_TAG_restrict_type, DebugTypeQualifier::RestrictType),
    (DW_TAG_atomic_type, DebugTypeQualifier::AtomicType),
];

pub(crate) const COMPOSITES: [(DwTag, DebugCompositeType); 3] = [
    (DW_TAG_class_type, DebugCompositeType::Class),
    (DW_TAG_structure_type, DebugCompositeType::Structure),
    (DW_TAG_union_type, DebugCompositeType::Union),
];

/// DWARF's address spaces for SPIR, which are LLVM's.
pub(crate) const SPACES: [(u64, StorageClass); 5] = [
    (0, StorageClass::Function),
    (1, StorageClass::CrossWorkgroup),
    (2, StorageClass::UniformConstant),
    (3, StorageClass::Workgroup),
    (4, StorageClass::Generic),
];

/// The languages that every set has. A debugger treats each dialect of C as it does OpenCL C.
/// The Khronos translator reads `CPP_for_OpenCL` as a release of C++ that gdb 13 does not know.
pub(crate) const LANGUAGES: [(DwLang, SourceLanguage); 17] = [
    (DW_LANG_OpenCL, SourceLanguage::OpenCL_C),
    (DW_LANG_C89, SourceLanguage::OpenCL_C),
    (DW_LANG_C, SourceLanguage::OpenCL_C),
    (DW_LANG_C99, SourceLanguage::OpenCL_C),
    (DW_LANG_C11, SourceLanguage::OpenCL_C),
    (DW_LANG_C17, SourceLanguage::OpenCL_C),
    (DW_LANG_C_plus_plus_14, SourceLanguage::OpenCL_CPP),
    (DW_LANG_C_plus_plus, SourceLanguage::OpenCL_CPP),
    (DW_LANG_C_plus_plus_03, SourceLanguage::OpenCL_CPP),
    (DW_LANG_C_plus_plus_11, SourceLanguage::OpenCL_CPP),
    (DW_LANG_C_plus_plus_17, SourceLanguage::OpenCL_CPP),
    (DW_LANG_C_plus_plus_20, SourceLanguage::OpenCL_CPP),
    (DW_LANG_CPP_for_OpenCL, SourceLanguage::OpenCL_CPP),
    (DW_LANG_SYCL, SourceLanguage::OpenCL_CPP),
    (DW_LANG_HIP, SourceLanguage::OpenCL_CPP),
    (DW_LANG_C_plus_plus_14, SourceLanguage::CPP_for_OpenCL),
    (DW_LANG_HLSL, SourceLanguage::HLSL),
];

/// The further languages of `NonSemantic.Shader.DebugInfo.200`.
#[rustfmt::skip]
pub(crate) const LANGUAGES_OF_200: [(DwLang, u32); 13] = [
    (DW_LANG_Python, 200), (DW_LANG_Julia, 201), (DW_LANG_Rust, 202), (DW_LANG_C, 210),
    (DW_LANG_C99, 211), (DW_LANG_C11, 212), (DW_LANG_C17, 213), (DW_LANG_C_plus_plus, 214),
    (DW_LANG_C_plus_plus_03, 215), (DW_LANG_C_plus_plus_11, 216), (DW_LANG_C_plus_plus_14, 217),
    (DW_LANG_C_plus_plus_17, 218), (DW_LANG_C_plus_plus_20, 219),
];

/// The highest number of an operation that every set has.
pub(crate) const LAST_COMMON_OPERATION: u32 = 9;

#[rustfmt::skip]
pub(crate) const OPERATIONS: [(u64, u32); 35] = {
    const fn row(operation: DwOp, number: u32) -> (u64, u32) {
        (operation.0 as u64, number)
    }
    [
        row(DW_OP_deref, 0), row(DW_OP_plus, 1), row(DW_OP_minus, 2), row(DW_OP_plus_uconst, 3),
        row(DW_OP_swap, 5), row(DW_OP_xderef, 6), row(DW_OP_stack_value, 7), row(DW_OP_constu, 8),
        (FRAGMENT, 9), (CONVERT, 10), row(DW_OP_consts, 20), row(DW_OP_dup, 21), row(DW_OP_over, 23),
        row(DW_OP_rot, 25), row(DW_OP_abs, 26), row(DW_OP_and, 27), row(DW_OP_div, 28),
        row(DW_OP_mod, 29), row(DW_OP_mul, 30), row(DW_OP_neg, 31), row(DW_OP_not, 32),
        row(DW_OP_or, 33), row(DW_OP_shl, 34), row(DW_OP_shr, 35), row(DW_OP_shra, 36),
        row(DW_OP_xor, 37), row(DW_OP_eq, 39), row(DW_OP_ge, 40), row(DW_OP_gt, 41), row(DW_OP_le, 42),
        row(DW_OP_lt, 43), row(DW_OP_ne, 44), row(DW_OP_lit0, 46), row(DW_OP_deref_size, 146),
        row(DW_OP_push_object_address, 149),
    ]
};

/// Returns SPIR-V's side of the first row that has this on DWARF's.
pub(crate) fn to_spirv<D: PartialEq, S: Copy>(table: &[(D, S)], dwarf: D) -> Option<S> {
    table.iter().find(|row| row.0 == dwarf).map(|row| row.1)
}

/// Returns DWARF's side of the first row that has this on SPIR-V's.
pub(crate) fn to_dwarf<D: Copy, S: PartialEq>(table: &[(D, S)], spirv: S) -> Option<D> {
    table.iter().find(|row| row.1 == spirv).map(|row| row.0)
}
