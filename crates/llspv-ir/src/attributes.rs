//! The attributes of functions, calls, results and parameters.
//!
//! As in LLVM, an [`AttributeSet`] holds the attributes of one function, result or parameter, and
//! an [`AttributeList`] holds all the sets of one function or call. Both are interned. The IR
//! represents only the keyword attributes that affect generated code; LLVM's others are hints.

use std::ops::Index;

use bitflags::bitflags;
use cranelift_entity::Keys;

use crate::intern::Interner;
use crate::keywords::keywords;
use crate::{
    Align, AttributeList, AttributeSet, CallSite, CallingConvention, Symbol, Symbols, Type,
};

macro_rules! attribute_flags {
    ($($(#[$($doc:tt)*])* $flag:ident = $bit:literal, $keyword:literal;)*) => {
        bitflags! {
            /// The attributes that are only present or absent.
            #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
            pub struct AttributeFlags: u32 {
                $($(#[$($doc)*])* const $flag = 1 << $bit;)*
            }
        }

        impl AttributeFlags {
            pub fn keywords(self) -> impl Iterator<Item = &'static str> {
                [$((Self::$flag, $keyword)),*].into_iter().filter(move |row| self.contains(row.0)).map(|row| row.1)
            }

            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $keyword.as_bytes() { return Some(Self::$flag); })*
                None
            }
        }
    };
}

attribute_flags! {
    ALWAYS_INLINE = 0, "alwaysinline";
    CONVERGENT = 1, "convergent";
    INLINE_HINT = 2, "inlinehint";
    NO_ALIAS = 3, "noalias";
    /// LLVM also spells this `captures(none)`.
    NO_CAPTURE = 4, "nocapture";
    NO_INLINE = 5, "noinline";
    NO_RETURN = 6, "noreturn";
    OPT_NONE = 7, "optnone";
    /// On a function, LLVM also spells this `memory(none)`.
    READ_NONE = 8, "readnone";
    /// On a function, this also stands for any `memory(…)` that reads and does not write.
    READ_ONLY = 9, "readonly";
    SIGN_EXTEND = 10, "signext";
    STRICT_FP = 11, "strictfp";
    /// On a function, this also stands for any `memory(…)` that writes and does not read.
    WRITE_ONLY = 12, "writeonly";
    ZERO_EXTEND = 13, "zeroext";
    /// The function touches only memory that its arguments point to. LLVM also spells this
    /// `memory(argmem: …)`.
    ARG_MEM_ONLY = 14, "argmemonly";
    /// The IR has no unwinding, so the writer puts this on every function.
    NO_UNWIND = 15, "nounwind";
    WILL_RETURN = 16, "willreturn";
}

impl AttributeFlags {
    /// The hints that serve only an LLVM which is given the module. The readers do not keep them.
    pub const FOR_LLVM: Self = Self::ARG_MEM_ONLY.union(Self::NO_UNWIND).union(Self::WILL_RETURN);

    /// The flags that LLVM 16 and later spell as one `memory(…)` on a function.
    pub const MEMORY_EFFECTS: Self =
        Self::READ_NONE.union(Self::READ_ONLY).union(Self::WRITE_ONLY).union(Self::ARG_MEM_ONLY);

    /// Returns whether these flags let a function read memory, and whether they let it write.
    pub fn reads_and_writes(self) -> (bool, bool) {
        let allows = |other| !self.intersects(Self::READ_NONE | other);
        (allows(Self::WRITE_ONLY), allows(Self::READ_ONLY))
    }

    /// Returns the flags for a function's `memory(…)`, given whether it reads and whether it writes
    /// any kind of memory.
    pub fn of_memory(reads: bool, writes: bool) -> Self {
        match (reads, writes) {
            (false, false) => Self::READ_NONE,
            (true, false) => Self::READ_ONLY,
            (false, true) => Self::WRITE_ONLY,
            (true, true) => Self::empty(),
        }
    }
}

keywords! {
    /// The attributes that say what a pointer points to.
    PointeeRole {
        ByVal = "byval",
        ByRef = "byref",
        StructRet = "sret",
        ElementType = "elementtype",
        InAlloca = "inalloca",
        Preallocated = "preallocated",
    }
}

/// The attributes of one function, result or parameter.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct AttributeData {
    pub flags: AttributeFlags,
    pub align: Option<Align>,
    /// The number of bytes in `dereferenceable(…)`, or 0 if the attribute is absent.
    pub dereferenceable: u64,
    pub pointee: Option<(PointeeRole, Type)>,
    /// The `"key"="value"` attributes that the reader was asked to keep, sorted by the key's text.
    pub strings: Vec<(Symbol, Symbol)>,
}

impl AttributeData {
    /// Returns the type in the attribute `role`, such as the `T` of `byval(T)`, if it is present.
    pub fn pointee_as(&self, role: PointeeRole) -> Option<Type> {
        self.pointee.filter(|pointee| pointee.0 == role).map(|pointee| pointee.1)
    }

    /// Returns the value of the attribute `"key"="…"`, which is empty for a plain `"key"`.
    pub fn string<'s>(&self, symbols: &'s Symbols, key: &str) -> Option<&'s [u8]> {
        let entry = self.strings.iter().find(|entry| &symbols[entry.0] == key.as_bytes())?;
        Some(&symbols[entry.1])
    }
}

/// The properties of a call other than its operands. They are interned, as many calls share them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CallSiteData {
    /// The function type that the callee is called as, which need not be its own.
    pub signature: Type,
    pub attributes: AttributeList,
    pub convention: CallingConvention,
}

/// The attribute sets, lists and call sites of a module.
#[derive(Clone)]
pub struct Attributes {
    sets: Interner<AttributeSet, AttributeData>,
    lists: Interner<AttributeList, Box<[AttributeSet]>>,
    call_sites: Interner<CallSite, CallSiteData>,
}

impl AttributeSet {
    pub const EMPTY: Self = Self(0);
}

impl AttributeList {
    pub const EMPTY: Self = Self(0);
    /// The index in a list of the function's own set. The result's and the parameters' follow.
    pub const FUNCTION: usize = 0;
    pub const RESULT: usize = 1;
    pub const FIRST_PARAM: usize = 2;
}

impl Default for Attributes {
    fn default() -> Self {
        let mut attributes = Self {
            sets: Interner::default(),
            lists: Interner::default(),
            call_sites: Interner::default(),
        };
        attributes.set(AttributeData::default());
        attributes.list(&[]);
        attributes
    }
}

impl Attributes {
    pub fn set(&mut self, data: AttributeData) -> AttributeSet {
        self.sets.intern(data)
    }

    pub fn sets(&self) -> impl Iterator<Item = &AttributeData> {
        self.sets.keys().map(|set| &self.sets[set])
    }

    /// Interns the sets of the function, of its result, and of each parameter, in that order.
    pub fn list(&mut self, sets: &[AttributeSet]) -> AttributeList {
        let used =
            sets.iter().rposition(|&set| set != AttributeSet::EMPTY).map_or(0, |last| last + 1);
        self.lists.intern_slice(&sets[..used])
    }

    pub(crate) fn set_keys(&self) -> Keys<AttributeSet> {
        self.sets.keys()
    }

    pub(crate) fn list_keys(&self) -> Keys<AttributeList> {
        self.lists.keys()
    }

    #[inline]
    pub fn call_site(&mut self, data: CallSiteData) -> CallSite {
        self.call_sites.intern(data)
    }

    pub fn call_sites(&self) -> Keys<CallSite> {
        self.call_sites.keys()
    }

    pub fn of_function(&self, list: AttributeList) -> &AttributeData {
        self.at(list, AttributeList::FUNCTION)
    }

    pub fn of_result(&self, list: AttributeList) -> &AttributeData {
        self.at(list, AttributeList::RESULT)
    }

    pub fn of_param(&self, list: AttributeList, index: usize) -> &AttributeData {
        self.at(list, AttributeList::FIRST_PARAM + index)
    }

    fn at(&self, list: AttributeList, index: usize) -> &AttributeData {
        &self[self[list].get(index).copied().unwrap_or(AttributeSet::EMPTY)]
    }
}

impl Index<AttributeSet> for Attributes {
    type Output = AttributeData;

    fn index(&self, set: AttributeSet) -> &AttributeData {
        &self.sets[set]
    }
}

impl Index<AttributeList> for Attributes {
    /// The sets of the list, without any empty ones at its end.
    type Output = [AttributeSet];

    fn index(&self, list: AttributeList) -> &[AttributeSet] {
        &self.lists[list]
    }
}

impl Index<CallSite> for Attributes {
    type Output = CallSiteData;

    #[inline]
    fn index(&self, site: CallSite) -> &CallSiteData {
        &self.call_sites[site]
    }
}
