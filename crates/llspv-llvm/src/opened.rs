//! What a reader gives the linker: a module, its comdats, and perhaps a way to read its
//! definitions later.

use llspv_ir::{Alias, ConstantKind, Func, Global, Module, Result, Site, Symbol};
use rustc_hash::FxHashMap;

/// A module that has been read for linking. It has yet to be given to `upgrade::finish`.
pub(crate) struct Opened<'a> {
    pub module: Module,
    pub comdats: Comdats,
    /// `None` if the module has all its definitions.
    pub unread: Option<Box<dyn Unread + 'a>>,
}

/// When the bodies of functions and the initializers of variables are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Definitions {
    AtOnce,
    OnRequest,
}

/// What a reader has skipped. Until its body or initializer is read, a value looks like a
/// declaration. The reader of bitcode also leaves out the functions that nothing has referred to.
pub(crate) trait Unread {
    /// Whether the definition of `value` has been skipped.
    fn has(&self, value: GlobalValue) -> bool;

    /// Reads the definition of `value` into `module`, unless there is none left to read.
    fn read(&mut self, module: &mut Module, value: GlobalValue) -> Result<()>;

    /// Returns the value of a record that `bitcode::list_exports` has found, which it adds to
    /// `module` if need be.
    fn declared_at(&mut self, _: &mut Module, _position: u32) -> Result<Option<GlobalValue>> {
        Ok(None)
    }

    /// Returns the number that a function has when the whole file is read.
    fn in_file(&self, func: Func) -> Func {
        func
    }
}

/// Something that has a name among modules.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum GlobalValue {
    Variable(Global),
    Alias(Alias),
    Function(Func),
}

impl GlobalValue {
    /// Returns what a constant is the address of, if it is one.
    pub fn addressed_by(kind: &ConstantKind) -> Option<Self> {
        match *kind {
            ConstantKind::Global(global) => Some(Self::Variable(global)),
            ConstantKind::Alias(alias) => Some(Self::Alias(alias)),
            ConstantKind::Function(func) => Some(Self::Function(func)),
            _ => None,
        }
    }

    pub fn site(self) -> Site {
        match self {
            Self::Variable(global) => Site::Global(global),
            Self::Alias(alias) => Site::Alias(alias),
            Self::Function(func) => Site::Function(func),
        }
    }
}

/// The comdats of a module: named groups of definitions, which the linker takes all from one of the
/// modules that have the group.
#[derive(Clone, Default)]
pub(crate) struct Comdats {
    /// The name and rule of each, in the order of the input.
    pub declared: Vec<(Symbol, Selection)>,
    /// The comdat of each variable and function that is in one.
    pub of_member: FxHashMap<GlobalValue, Symbol>,
}

/// The rule that chooses among the comdats of one name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selection {
    Any,
    ExactMatch,
    Largest,
    NoDeduplicate,
    SameSize,
}

impl Selection {
    /// Each rule with its keyword, in the order of its code in bitcode, which starts at 1.
    pub const ALL: [(Self, &'static str); 5] = [
        (Self::Any, "any"),
        (Self::ExactMatch, "exactmatch"),
        (Self::Largest, "largest"),
        (Self::NoDeduplicate, "nodeduplicate"),
        (Self::SameSize, "samesize"),
    ];

    pub fn keyword(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn from_keyword(word: &[u8]) -> Option<Self> {
        // This is the spelling until LLVM 12.
        let word = if word == b"noduplicates" { b"nodeduplicate" } else { word };
        Self::ALL.iter().find(|row| row.1.as_bytes() == word).map(|row| row.0)
    }
}
