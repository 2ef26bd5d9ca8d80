//! One of the modules that are being linked, with a uniform view of its variables, aliases and
//! functions.

use std::fmt::Display;

use llspv_ir::{
    Constant, ConstantKind, Func, Linkage, Module, Op, Result, SecondaryMap, Symbol, Visibility,
    limits,
};

use super::Source;
use crate::opened::{Bodies, Comdats, GlobalValue, Opened, UnreadBodies};
use crate::{Options, bitcode, text};

pub(super) struct Unit<'a> {
    pub name: &'a str,
    pub is_library: bool,
    pub module: Module,
    pub comdats: Comdats,
    unread: Option<Box<dyn UnreadBodies + 'a>>,
    /// The value of each name.
    by_name: SecondaryMap<Symbol, Option<GlobalValue>>,
    /// How many functions the unit spells out. Reading a body of text may add others, for the
    /// intrinsics that it calls without a declaration.
    pub spelled_functions: usize,
}

/// A variable, an alias or a function of one unit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id {
    pub unit: usize,
    pub value: GlobalValue,
}

/// What the three kinds of [`GlobalValue`] have in common.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub name: Symbol,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub is_defined: bool,
}

impl<'a> Unit<'a> {
    pub fn open(source: Source<'a>, options: Options) -> Result<Self> {
        let Source { name, bytes, is_library } = source;
        let bodies = if is_library { Bodies::OnRequest } else { Bodies::AtOnce };
        let open = if bitcode::is_bitcode(bytes) { bitcode::open } else { text::open };
        let Opened { module, comdats, unread } = open(bytes, options, bodies)?;
        let (by_name, spelled_functions) = (SecondaryMap::new(), module.functions.len());
        let mut unit =
            Self { name, is_library, module, comdats, unread, by_name, spelled_functions };
        for value in unit.values() {
            let name = unit.head(value).name;
            unit.by_name[name] = Some(value);
        }
        Ok(unit)
    }

    pub fn values(&self) -> impl Iterator<Item = GlobalValue> + use<> {
        let Module { globals, aliases, functions, .. } = &self.module;
        (globals.keys().map(GlobalValue::Variable))
            .chain(aliases.keys().map(GlobalValue::Alias))
            .chain(functions.keys().map(GlobalValue::Function))
    }

    pub fn find(&self, name: &[u8]) -> Option<GlobalValue> {
        self.by_name[self.module.symbols.find(name)?]
    }

    pub fn head(&self, value: GlobalValue) -> Head {
        let (name, linkage, visibility, is_defined) = match value {
            GlobalValue::Variable(global) => {
                let it = &self.module.globals[global];
                (it.name, it.linkage, it.visibility, it.initializer.is_some())
            }
            GlobalValue::Alias(alias) => {
                let it = &self.module.aliases[alias];
                (it.name, it.linkage, it.visibility, true)
            }
            GlobalValue::Function(func) => {
                let it = &self.module.functions[func];
                let is_unread = || self.unread.as_ref().is_some_and(|unread| unread.has(func));
                (it.name, it.linkage, it.visibility, it.body.is_some() || is_unread())
            }
        };
        Head { name, linkage, visibility, is_defined }
    }

    pub fn name_of(&self, value: GlobalValue) -> &[u8] {
        &self.module.symbols[self.head(value).name]
    }

    /// Formats the name of a value for a message.
    pub fn quote(&self, value: GlobalValue) -> impl Display + use<> {
        format!("`@{}`", self.name_of(value).escape_ascii())
    }

    /// Whether the value is the same as those of its name in other units. An intrinsic is not, as
    /// its name depends on the release of LLVM until it has been upgraded.
    pub fn is_shared(&self, value: GlobalValue) -> bool {
        let head = self.head(value);
        !head.linkage.is_local() && head.name != Symbol::EMPTY && !self.is_intrinsic(value)
    }

    pub fn is_intrinsic(&self, value: GlobalValue) -> bool {
        matches!(value, GlobalValue::Function(_))
            && self.name_of(value).starts_with(b"llvm.")
            && !self.head(value).is_defined
    }

    /// Reads the body of a function, if it has one that has not been read.
    pub fn read_body(&mut self, func: Func) -> Result<()> {
        self.unread.as_mut().map_or(Ok(()), |unread| unread.read(&mut self.module, func))
    }

    /// Returns the value that a constant is the address of, or an offset from.
    pub fn base_of(&self, mut constant: Constant) -> Option<GlobalValue> {
        for _ in 0..limits::CONSTANT_DEPTH {
            let kind = &self.module.constants[constant].kind;
            let ConstantKind::Expr(expr) = kind else { return GlobalValue::addressed_by(kind) };
            let (Op::Cast { value: base, .. } | Op::Gep { base, .. }) = expr.op else { break };
            constant = base.constant()?;
        }
        None
    }

    /// Returns the variable or function that a value is, or is an alias of.
    pub fn object_of(&self, mut value: GlobalValue) -> Option<GlobalValue> {
        for _ in 0..limits::CONSTANT_DEPTH {
            let GlobalValue::Alias(alias) = value else { return Some(value) };
            value = self.base_of(self.module.aliases[alias].aliasee)?;
        }
        None
    }

    /// Returns the name of the comdat that a value is in. An alias is in that of its object.
    pub fn comdat_of(&self, value: GlobalValue) -> Option<Symbol> {
        if self.comdats.of_member.is_empty() {
            return None;
        }
        self.comdats.of_member.get(&self.object_of(value)?).copied()
    }
}
