//! The flags of nodes, and the keywords by which LLVM's text spells numbers, such as `DW_TAG_member`.

use std::fmt::{self, Write};

use bitflags::{Flags as _, bitflags};
use rustc_hash::FxHashMap;

use super::dwarf::{DwAte, DwCc, DwLang, DwMacinfo, DwOp, DwTag};

bitflags! {
    /// LLVM's `DIFlag*`, under their names there.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Flags: u32 {
        const Public = 3;
        const Private = 1;
        const Protected = 2;
        const FwdDecl = 1 << 2;
        const Virtual = 1 << 5;
        const Artificial = 1 << 6;
        const Explicit = 1 << 7;
        const Prototyped = 1 << 8;
        const ObjectPointer = 1 << 10;
        const Vector = 1 << 11;
        const StaticMember = 1 << 12;
        const LValueReference = 1 << 13;
        const RValueReference = 1 << 14;
        const ExportSymbols = 1 << 15;
        const VirtualInheritance = 3 << 16;
        const SingleInheritance = 1 << 16;
        const MultipleInheritance = 2 << 16;
        const IntroducedVirtual = 1 << 18;
        const BitField = 1 << 19;
        const NoReturn = 1 << 20;
        const TypePassByValue = 1 << 22;
        const TypePassByReference = 1 << 23;
        const EnumClass = 1 << 24;
        const Thunk = 1 << 25;
        const NonTrivial = 1 << 26;
        const BigEndian = 1 << 27;
        const LittleEndian = 1 << 28;
        const AllCallsDescribed = 1 << 29;
    }

    /// LLVM's `DISPFlag*`, under their names there.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct SubprogramFlags: u32 {
        const Virtual = 1;
        const PureVirtual = 1 << 1;
        const LocalToUnit = 1 << 2;
        const Definition = 1 << 3;
        const Optimized = 1 << 4;
        const Pure = 1 << 5;
        const Elemental = 1 << 6;
        const Recursive = 1 << 7;
        const MainSubprogram = 1 << 8;
        const Deleted = 1 << 9;
    }
}

/// The keywords that one field may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Tag,
    Encoding,
    Language,
    Convention,
    Macro,
    Operation,
    Checksum,
    Emission,
    NameTable,
    Flags,
    SubprogramFlags,
}

/// The keywords that LLVM has beside DWARF's. Where two have one number, the first is written.
const OWN: [(Family, &str, u64); 24] = [
    (Family::Checksum, "CSK_MD5", 1),
    (Family::Checksum, "CSK_SHA1", 2),
    (Family::Checksum, "CSK_SHA256", 3),
    (Family::Emission, "NoDebug", 0),
    (Family::Emission, "FullDebug", 1),
    (Family::Emission, "LineTablesOnly", 2),
    (Family::Emission, "DebugDirectivesOnly", 3),
    (Family::NameTable, "Default", 0),
    (Family::NameTable, "GNU", 1),
    (Family::NameTable, "None", 2),
    (Family::Convention, "DW_CC_LLVM_SpirFunction", 0xC6),
    (Family::Convention, "DW_CC_LLVM_OpenCLKernel", KERNEL_CONVENTION),
    (Family::Convention, "DW_CC_LLVM_DeviceKernel", KERNEL_CONVENTION),
    (Family::Operation, "DW_OP_LLVM_fragment", super::expression::FRAGMENT),
    (Family::Operation, "DW_OP_LLVM_convert", super::expression::CONVERT),
    (Family::Operation, "DW_OP_LLVM_arg", super::expression::ARGUMENT),
    (Family::Operation, "DW_OP_LLVM_extract_bits_sext", super::expression::EXTRACT_SIGNED),
    (Family::Operation, "DW_OP_LLVM_extract_bits_zext", super::expression::EXTRACT_UNSIGNED),
    (Family::SubprogramFlags, "DW_VIRTUALITY_virtual", 1),
    (Family::SubprogramFlags, "DW_VIRTUALITY_pure_virtual", 2),
    (Family::Tag, "DW_TAG_GNU_template_template_param", 0x4106),
    (Family::Tag, "DW_TAG_GNU_template_parameter_pack", 0x4107),
    (Family::Tag, "DW_TAG_LLVM_ptrauth_type", 0x4300),
    (Family::Language, "DW_LANG_Mips_Assembler", 0x8001),
];

/// Releases differ in their name for this calling convention, so it is written as a number.
const KERNEL_CONVENTION: u64 = 0xC7;

impl Family {
    /// Returns the bits that a number of this family may have.
    pub(super) const fn mask(self) -> u64 {
        match self {
            Self::Flags => Flags::all().bits() as u64,
            Self::SubprogramFlags => SubprogramFlags::all().bits() as u64,
            Self::Tag | Self::Language | Self::Operation => 0xFFFF,
            Self::Encoding | Self::Convention => 0xFF,
            Self::Macro | Self::Checksum | Self::Emission | Self::NameTable => 3,
        }
    }

    /// Returns the name that DWARF has for a number.
    fn in_dwarf(self, number: u8) -> Option<&'static str> {
        match self {
            Self::Tag => DwTag(number.into()).static_string(),
            Self::Encoding => DwAte(number).static_string(),
            Self::Language => DwLang(number.into()).static_string(),
            Self::Convention => DwCc(number).static_string(),
            Self::Macro => DwMacinfo(number).static_string(),
            Self::Operation => DwOp(number).static_string(),
            _ => None,
        }
    }

    /// Writes a number as every release of LLVM from 15 on reads it.
    pub(crate) fn write(self, out: &mut impl Write, number: u64) -> fmt::Result {
        // Beyond these numbers, some release lacks DWARF's name.
        let last_named = match self {
            Self::Flags => return write_flags::<Flags>(out, "DIFlag", number),
            Self::SubprogramFlags => {
                return write_flags::<SubprogramFlags>(out, "DISPFlag", number);
            }
            Self::Language => 0x25,
            Self::Encoding => 0x12,
            Self::Convention => 5,
            _ => u8::MAX,
        };
        let standard = u8::try_from(number).ok().filter(|&it| it <= last_named);
        let own = || OWN.iter().find(|row| (row.0, row.2) == (self, number)).map(|row| row.1);
        match standard.and_then(|it| self.in_dwarf(it)).or_else(own) {
            Some(name) if number != KERNEL_CONVENTION => out.write_str(name),
            _ => write!(out, "{number}"),
        }
    }
}

fn write_flags<F>(out: &mut impl Write, prefix: &str, number: u64) -> fmt::Result
where
    F: bitflags::Flags<Bits = u32>,
{
    let mut separator = "";
    for (name, _) in F::from_bits_truncate(number as u32).iter_names() {
        write!(out, "{}{prefix}{name}", std::mem::replace(&mut separator, " | "))?;
    }
    if separator.is_empty() { out.write_char('0') } else { Ok(()) }
}

/// The number of each keyword of every family.
pub struct Keywords(FxHashMap<Vec<u8>, u64>);

impl Default for Keywords {
    fn default() -> Self {
        use Family::{Convention, Encoding, Language, Macro, Operation, Tag};
        let of_dwarf = [Tag, Encoding, Language, Convention, Macro, Operation].map(|family| {
            (0..=u8::MAX).filter_map(move |it| Some(("", family.in_dwarf(it)?, it.into())))
        });
        let flags = Flags::FLAGS.iter().map(|it| ("DIFlag", it.name(), it.value().bits().into()));
        let of_subprograms = SubprogramFlags::FLAGS.iter();
        let all = (of_dwarf.into_iter().flatten().chain(flags))
            .chain(of_subprograms.map(|it| ("DISPFlag", it.name(), it.value().bits().into())))
            .chain(OWN.map(|row| ("", row.1, row.2)));
        Self(all.map(|(prefix, name, number)| ([prefix, name].concat().into(), number)).collect())
    }
}

impl Keywords {
    /// Returns the number of a keyword. One that a later release has added gives 0.
    pub fn number(&self, keyword: &[u8]) -> u64 {
        self.0.get(keyword).copied().unwrap_or(0)
    }
}
