//! The kinds of node, and the fields of each.
//!
//! This one table drives both readers, both writers and the check. A kind's fields are in the order
//! of its record in the bitcode of LLVM 15, which every later release reads too.

use super::words::Family;

/// A field, by what it means. Kinds share the fields that mean the same, whatever LLVM calls them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[rustfmt::skip]
pub enum Field {
    /// An operand of the record that the IR does not keep.
    Unused,
    Tag, Name, LinkageName, File, Line, Column, Scope, InlinedAt, Flags, Declaration,
    Type, Size, Align, Offset, Encoding, Elements, AddressSpace, Extra, VtableHolder,
    TemplateParameters, Discriminator, Convention, Count, LowerBound, UpperBound, Stride,
    Value, IsUnsigned, IsDefault, IsInline, Directory, ChecksumKind, Checksum, Source,
    Language, Producer, IsOptimized, CommandLine, RuntimeVersion, SplitFile, EmissionKind, Enums,
    Retained, Globals, Imports, SplitId, Macros, SplitsInlining, IsForProfiling, NameTable,
    ScopeLine, SubprogramFlags, VirtualIndex, Unit, ThisAdjustment, Argument,
    IsLocal, IsDefinition, Variable, Expression, Entity, IncludePath, ApiNotes, IsDeclaration,
}

const FIELD_COUNT: usize = Field::IsDeclaration as usize + 1;

/// No kind has more fields than this.
pub const MOST_FIELDS: usize = 18;

/// A set of kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kinds(u32);

impl Kinds {
    const fn of(kinds: &[Kind]) -> Self {
        Self(0).and(kinds)
    }

    const fn and(self, kinds: &[Kind]) -> Self {
        match kinds {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first as u32).and(rest),
        }
    }

    #[inline]
    pub fn contains(self, kind: Kind) -> bool {
        self.0 >> kind as u32 & 1 != 0
    }
}

pub const TYPES: Kinds = Kinds::of(&[K::Basic, K::Derived, K::Composite, K::Signature]);
/// The scopes that code can be in.
pub const LOCAL_SCOPES: Kinds = Kinds::of(&[K::Subprogram, K::Block, K::BlockFile]);
const SCOPES: Kinds =
    Kinds(TYPES.0 | LOCAL_SCOPES.0).and(&[K::File, K::Unit, K::Namespace, K::Module]);
const VARIABLES: Kinds = Kinds::of(&[K::LocalVariable, K::GlobalVariable]);
const ENTITIES: Kinds = Kinds(SCOPES.0 | VARIABLES.0).and(&[K::Import, K::Enumerator]);
pub const TEMPLATE_PARAMETERS: Kinds = Kinds::of(&[K::TemplateType, K::TemplateValue]);

/// What a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// An unsigned number of this many bits.
    Number(u32),
    /// A signed number, in two's complement.
    Signed,
    /// A number plus one, or 0 for none.
    Optional,
    Bool,
    /// A number that the text spells as a keyword, or as keywords joined by `|`.
    Word(Family),
    Text,
    Node(Kinds),
    List(Kinds),
}

impl Class {
    #[inline]
    pub const fn is_node(self) -> bool {
        matches!(self, Self::Text | Self::Node(_) | Self::List(_))
    }
}

/// Whether a field may be zero or null.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// It may, and the text then leaves it out.
    Nothing,
    /// It may, but the text must spell it out.
    Spelling,
    Value,
}

/// A field of one kind, with its label in the text.
#[derive(Clone, Copy)]
pub struct Slot {
    pub field: Field,
    pub label: &'static str,
    pub class: Class,
    pub need: Need,
    /// For a number, the bits that it may have. For a reference, one bit for each kind of node that it may
    /// name. The bit of `List` is never set, so that the check always goes on to look at the items.
    pub(super) allowed: u64,
}

const fn slot(field: Field, label: &'static str, class: Class) -> Slot {
    let allowed = match class {
        C::Number(64) | C::Signed => u64::MAX,
        C::Number(bits) => (1 << bits) - 1,
        C::Optional => u32::MAX as u64,
        C::Bool => 1,
        C::Word(family) => family.mask(),
        C::Text => Kinds::of(&[K::Null, K::Text]).0 as u64,
        C::Node(kinds) => (kinds.and(&[K::Null]).0 & !Kinds::of(&[K::List]).0) as u64,
        C::List(_) => Kinds::of(&[K::Null]).0 as u64,
    };
    Slot { field, label, class, need: Need::Nothing, allowed }
}

const fn node(field: Field, label: &'static str, kinds: &[Kind]) -> Slot {
    slot(field, label, C::Node(Kinds::of(kinds)))
}

const fn list(field: Field, label: &'static str, kinds: &[Kind]) -> Slot {
    slot(field, label, C::List(Kinds::of(kinds)))
}

impl Slot {
    const fn spelled(self) -> Self {
        Self { need: Need::Spelling, ..self }
    }

    const fn required(self) -> Self {
        let null = if self.class.is_node() { 1 << K::Null as u32 } else { 0 };
        Self { need: Need::Value, allowed: self.allowed & !null, ..self }
    }
}

use {Class as C, Field as F, Kind as K};

const U32: Class = C::Number(32);
const U64: Class = C::Number(64);
const BOUND: Class = C::Node(VARIABLES.and(&[K::Constant, K::Expression]));

const UNUSED: Slot = slot(F::Unused, "", C::Number(0));
const TAG: Slot = slot(F::Tag, "tag", C::Word(Family::Tag)).required();
const NAME: Slot = slot(F::Name, "name", C::Text);
const LINKAGE_NAME: Slot = slot(F::LinkageName, "linkageName", C::Text);
const FILE: Slot = node(F::File, "file", &[K::File]);
const LINE: Slot = slot(F::Line, "line", U32);
const COLUMN: Slot = slot(F::Column, "column", C::Number(16));
const SCOPE: Slot = slot(F::Scope, "scope", C::Node(SCOPES));
const LOCAL_SCOPE: Slot = slot(F::Scope, "scope", C::Node(LOCAL_SCOPES)).required();
const TYPE: Slot = slot(F::Type, "type", C::Node(TYPES));
const BASE: Slot = slot(F::Type, "baseType", C::Node(TYPES));
const SIZE: Slot = slot(F::Size, "size", U64);
const ALIGN: Slot = slot(F::Align, "align", U32);
const OFFSET: Slot = slot(F::Offset, "offset", U64);
const FLAGS: Slot = slot(F::Flags, "flags", C::Word(Family::Flags));
const TEMPLATE: Slot = slot(F::TemplateParameters, "templateParams", C::List(TEMPLATE_PARAMETERS));
const IS_DEFAULT: Slot = slot(F::IsDefault, "defaulted", C::Bool);
const MACRO_TYPE: Slot = slot(F::Tag, "type", C::Word(Family::Macro)).required();
const MACROS: &[Kind] = &[K::Macro, K::MacroFile];

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal [$($slot:expr),* $(,)?])*) => {
        /// The kind of a node.
        #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
        pub enum Kind { $($(#[$doc])* $kind,)* }

        const ROWS: &[(Kind, &str, &[Slot])] = &[$((Kind::$kind, $name, &[$($slot),*]),)*];
    };
}

kinds! {
    /// `null`, or a node of a kind that the IR does not keep.
    #[default]
    Null = "" []
    Text = "" []
    Constant = "" []
    List = "" []
    /// Operations on a stack, which compute a variable or its address from a value.
    Expression = "DIExpression" []
    /// The place of a call that has been inlined.
    Location = "DILocation" [LINE, COLUMN, LOCAL_SCOPE, node(F::InlinedAt, "inlinedAt", &[K::Location]), UNUSED]
    Derived = "DIDerivedType" [
        TAG, NAME, FILE, LINE, SCOPE, BASE.spelled(), SIZE, ALIGN, OFFSET, FLAGS,
        slot(F::Extra, "extraData", C::Node(TYPES.and(&[K::Constant, K::List, K::Text]))),
        slot(F::AddressSpace, "dwarfAddressSpace", C::Optional),
    ]
    LocalVariable = "DILocalVariable" [
        LOCAL_SCOPE, NAME, FILE, LINE, TYPE, slot(F::Argument, "arg", C::Number(16)), FLAGS, ALIGN,
    ]
    Subprogram = "DISubprogram" [
        SCOPE, NAME, LINKAGE_NAME, FILE, LINE, node(F::Type, "type", &[K::Signature]),
        slot(F::ScopeLine, "scopeLine", U32),
        slot(F::VtableHolder, "containingType", C::Node(TYPES)),
        slot(F::SubprogramFlags, "spFlags", C::Word(Family::SubprogramFlags)).spelled(),
        slot(F::VirtualIndex, "virtualIndex", U32),
        FLAGS, node(F::Unit, "unit", &[K::Unit]), TEMPLATE,
        node(F::Declaration, "declaration", &[K::Subprogram]),
        slot(F::Retained, "retainedNodes", C::List(TYPES.and(&[K::LocalVariable, K::Label, K::Import, K::GlobalPlace]))),
        slot(F::ThisAdjustment, "thisAdjustment", C::Signed), UNUSED,
    ]
    /// The type of a function. Its first element is the result, and null stands for `void` or `...`.
    Signature = "DISubroutineType" [
        FLAGS, slot(F::Elements, "types", C::List(TYPES.and(&[K::Null]))).spelled(),
        slot(F::Convention, "cc", C::Word(Family::Convention)),
    ]
    Block = "DILexicalBlock" [LOCAL_SCOPE, FILE, LINE, COLUMN]
    /// A part of a scope that is in another file, or that a profiler tells apart.
    BlockFile = "DILexicalBlockFile" [LOCAL_SCOPE, FILE, slot(F::Discriminator, "discriminator", U32).spelled()]
    Basic = "DIBasicType" [TAG, NAME, SIZE, ALIGN, slot(F::Encoding, "encoding", C::Word(Family::Encoding)), FLAGS]
    Composite = "DICompositeType" [
        TAG, NAME, FILE, LINE, SCOPE, BASE, SIZE, ALIGN, OFFSET, FLAGS,
        slot(F::Elements, "elements", C::List(ENTITIES.and(&[K::Subrange]))), UNUSED,
        slot(F::VtableHolder, "vtableHolder", C::Node(TYPES)), TEMPLATE,
        slot(F::LinkageName, "identifier", C::Text),
        node(F::Discriminator, "discriminator", &[K::Derived]),
    ]
    Subrange = "DISubrange" [
        slot(F::Count, "count", BOUND), slot(F::LowerBound, "lowerBound", BOUND),
        slot(F::UpperBound, "upperBound", BOUND), slot(F::Stride, "stride", BOUND),
    ]
    Enumerator = "DIEnumerator" [
        NAME.spelled(), slot(F::Value, "value", C::Signed).spelled(), slot(F::IsUnsigned, "isUnsigned", C::Bool),
    ]
    TemplateType = "DITemplateTypeParameter" [NAME, TYPE.spelled(), IS_DEFAULT]
    TemplateValue = "DITemplateValueParameter" [
        TAG, NAME, TYPE, IS_DEFAULT, node(F::Value, "value", &[K::Constant, K::Text, K::List]).spelled(),
    ]
    Import = "DIImportedEntity" [TAG, SCOPE.spelled(), slot(F::Entity, "entity", C::Node(ENTITIES)), LINE, NAME, FILE]
    Namespace = "DINamespace" [SCOPE.spelled(), NAME, slot(F::IsInline, "exportSymbols", C::Bool)]
    File = "DIFile" [
        slot(F::Name, "filename", C::Text).spelled(), slot(F::Directory, "directory", C::Text).spelled(),
        slot(F::ChecksumKind, "checksumkind", C::Word(Family::Checksum)),
        slot(F::Checksum, "checksum", C::Text), slot(F::Source, "source", C::Text),
    ]
    GlobalVariable = "DIGlobalVariable" [
        SCOPE, NAME, LINKAGE_NAME, FILE, LINE, TYPE, slot(F::IsLocal, "isLocal", C::Bool),
        slot(F::IsDefinition, "isDefinition", C::Bool).spelled(),
        node(F::Declaration, "declaration", &[K::Derived]), TEMPLATE, ALIGN,
    ]
    /// Says how a variable of the source is computed: from the address of the global that has this node, or
    /// by the expression alone if no global has it.
    GlobalPlace = "DIGlobalVariableExpression" [
        node(F::Variable, "var", &[K::GlobalVariable]).required(), node(F::Expression, "expr", &[K::Expression]),
    ]
    Label = "DILabel" [LOCAL_SCOPE, NAME.spelled(), FILE.spelled(), LINE.spelled()]
    Unit = "DICompileUnit" [
        slot(F::Language, "language", C::Word(Family::Language)).spelled(), FILE.required(),
        slot(F::Producer, "producer", C::Text), slot(F::IsOptimized, "isOptimized", C::Bool),
        slot(F::CommandLine, "flags", C::Text), slot(F::RuntimeVersion, "runtimeVersion", U32),
        slot(F::SplitFile, "splitDebugFilename", C::Text),
        slot(F::EmissionKind, "emissionKind", C::Word(Family::Emission)),
        list(F::Enums, "enums", &[K::Composite]),
        slot(F::Retained, "retainedTypes", C::List(TYPES.and(&[K::Subprogram]))), UNUSED,
        list(F::Globals, "globals", &[K::GlobalPlace]), list(F::Imports, "imports", &[K::Import]),
        slot(F::SplitId, "dwoId", U64), list(F::Macros, "macros", MACROS),
        slot(F::SplitsInlining, "splitDebugInlining", C::Bool).spelled(),
        slot(F::IsForProfiling, "debugInfoForProfiling", C::Bool),
        slot(F::NameTable, "nameTableKind", C::Word(Family::NameTable)),
    ]
    Module = "DIModule" [
        FILE, SCOPE.spelled(), NAME.required(), slot(F::Macros, "configMacros", C::Text),
        slot(F::IncludePath, "includePath", C::Text), slot(F::ApiNotes, "apinotes", C::Text),
        LINE, slot(F::IsDeclaration, "isDecl", C::Bool),
    ]
    Macro = "DIMacro" [MACRO_TYPE, LINE, NAME.required(), slot(F::Value, "value", C::Text)]
    MacroFile = "DIMacroFile" [MACRO_TYPE, LINE, FILE.spelled(), list(F::Elements, "nodes", MACROS)]
}

/// The position of each field in each kind, or a number beyond any position.
static POSITIONS: [[u8; FIELD_COUNT]; ROWS.len()] = {
    let (mut positions, mut kind) = ([[u8::MAX; FIELD_COUNT]; ROWS.len()], 0);
    while kind < ROWS.len() {
        let mut position = 0;
        while position < ROWS[kind].2.len() {
            positions[kind][ROWS[kind].2[position].field as usize] = position as u8;
            position += 1;
        }
        kind += 1;
    }
    positions
};

static NODE_POSITIONS: [u32; ROWS.len()] = {
    let (mut masks, mut kind) = ([0; ROWS.len()], 0);
    while kind < ROWS.len() {
        assert!(ROWS[kind].2.len() <= MOST_FIELDS);
        let mut position = 0;
        while position < ROWS[kind].2.len() {
            masks[kind] |= (ROWS[kind].2[position].class.is_node() as u32) << position;
            position += 1;
        }
        kind += 1;
    }
    masks
};

impl Kind {
    /// Returns the kind that the text calls `name`, such as `DIFile`.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        ROWS.iter().find(|row| row.1.as_bytes() == name && !name.is_empty()).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// Returns the fields. A string, a constant, a list and an expression have none with a name.
    #[inline]
    pub fn slots(self) -> &'static [Slot] {
        ROWS[self as usize].2
    }

    /// Returns a bit for each position whose field names a node.
    #[inline]
    pub fn node_positions(self) -> u32 {
        NODE_POSITIONS[self as usize]
    }

    #[inline]
    pub fn position(self, field: Field) -> Option<usize> {
        Some(POSITIONS[self as usize][field as usize]).filter(|&it| it != u8::MAX).map(usize::from)
    }
}
