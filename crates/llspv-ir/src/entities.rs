//! Entity references: the typed 32-bit indices by which the parts of a module refer to each other.
//!
//! Each kind has its own type, so it can index only its own kind of table. An [`Inst`] or a
//! [`Block`] is meaningful only within one function's body, and the others within one module.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use cranelift_entity::entity_impl;

/// Declares each entity reference, with the prefix that it is printed with, as in `inst7`.
macro_rules! entity_references {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);
        entity_impl!($name, $prefix);
    )*};
}

entity_references! {
    /// An interned type.
    Type = "type";
    /// An interned constant; the addresses of globals and functions are constants too.
    Constant = "const";
    /// An interned string of bytes.
    Symbol = "symbol";
    /// A function, defined or declared.
    Func = "func";
    /// A global variable.
    Global = "global";
    /// An alias, which is a second name for a constant address.
    Alias = "alias";
    /// An instruction or a parameter of one function, and the value that it yields.
    Inst = "inst";
    /// A basic block of one function.
    Block = "block";
    /// A metadata node.
    Md = "md";
    /// The interned attributes of one function, result or parameter.
    AttributeSet = "attributes";
    /// The interned attribute sets of a function or a call.
    AttributeList = "attribute_list";
    /// The interned signature, attributes and convention of a call.
    CallSite = "call_site";
}

/// An operand: a constant, or an instruction or a parameter of the same function.
///
/// It is packed into 32 bits, of which the highest tells the two apart. [`Value::kind`] unpacks it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);

/// A [`Value`] in a form that can be matched on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueKind {
    Inst(Inst),
    Constant(Constant),
}

impl Value {
    const CONSTANT: u32 = 1 << 31;

    #[inline]
    pub fn kind(self) -> ValueKind {
        if self.0 & Self::CONSTANT == 0 {
            ValueKind::Inst(Inst(self.0))
        } else {
            ValueKind::Constant(Constant(self.0 & !Self::CONSTANT))
        }
    }

    #[inline]
    pub fn inst(self) -> Option<Inst> {
        match self.kind() {
            ValueKind::Inst(inst) => Some(inst),
            ValueKind::Constant(_) => None,
        }
    }

    #[inline]
    pub fn constant(self) -> Option<Constant> {
        match self.kind() {
            ValueKind::Inst(_) => None,
            ValueKind::Constant(constant) => Some(constant),
        }
    }
}

impl From<Inst> for Value {
    #[inline]
    fn from(inst: Inst) -> Self {
        Self(inst.0)
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Self {
        Self(constant.0 | Self::CONSTANT)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            ValueKind::Inst(inst) => inst.fmt(f),
            ValueKind::Constant(constant) => constant.fmt(f),
        }
    }
}

/// A variable-length list of operands, stored as a range in a vector (a *pool*) that the
/// instructions of a body share. Each list belongs to one instruction, so it may be changed in
/// place.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    /// Appends `items` to `pool`, and returns them as a list.
    #[inline]
    pub fn push(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len();
        pool.extend(items);
        Self::since(pool, start)
    }

    /// Returns the list of the items from `start` to the end of `pool`.
    #[inline]
    pub fn since(pool: &[T], start: usize) -> Self {
        Self { start: start as u32, len: (pool.len() - start) as u32, item: PhantomData }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Returns the indices of the items in their pool.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// The part of a module that a message is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Site {
    Module,
    Global(Global),
    Alias(Alias),
    Function(Func),
    /// An instruction, by its index in the body as it was read. That index stays meaningful after
    /// passes have rebuilt the body: see [`crate::Origin`].
    Inst(Func, Inst),
}
