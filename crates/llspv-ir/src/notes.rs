//! Names, source lines and metadata of instructions.
//!
//! They are keyed on the instructions as they were read, and an [`Origin`] leads back to those,
//! so a pass that rebuilds a function has nothing to carry over.

use cranelift_entity::SecondaryMap;

use crate::{Inst, Md, MdKind, Symbol};

/// The instruction of the input that an instruction was made from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Origin(u32);

impl Origin {
    const HELPER: u32 = 1 << 31;

    /// For the one instruction that stands for the original, and so has its name and metadata.
    #[inline]
    pub fn heir_of(original: Inst) -> Self {
        Self(original.0)
    }

    /// For the other instructions of an expansion, which share only the source line.
    #[inline]
    pub fn helper(self) -> Self {
        Self(self.0 | Self::HELPER)
    }

    #[inline]
    pub fn is_heir(self) -> bool {
        self.0 & Self::HELPER == 0
    }

    #[inline]
    pub fn inst(self) -> Inst {
        Inst(self.0 & !Self::HELPER)
    }
}

/// A place in the program that the module was compiled from. Line 0 is nowhere.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Location {
    /// The file's name, joined to its directory unless it is absolute.
    pub file: Symbol,
    pub line: u32,
    pub column: u32,
}

/// What one function's input said about its instructions. Tables that are not used take no memory.
#[derive(Clone, Default)]
pub struct Notes {
    pub names: SecondaryMap<Inst, Symbol>,
    pub locations: SecondaryMap<Inst, Location>,
    /// Sorted, with one entry at most for each instruction and kind.
    pub attachments: Vec<(Inst, MdKind, Md)>,
}

impl Notes {
    pub fn has_more_than_names_and_loops(&self) -> bool {
        !self.locations.is_empty() || self.attachments.iter().any(|entry| entry.1 != MdKind::Loop)
    }

    #[inline]
    pub fn name(&self, origin: Origin) -> Symbol {
        if origin.is_heir() { self.names[origin.inst()] } else { Symbol::EMPTY }
    }

    #[inline]
    pub fn location(&self, origin: Origin) -> Option<Location> {
        Some(self.locations[origin.inst()]).filter(|location| location.line != 0)
    }

    #[inline]
    pub fn attachments(&self, origin: Origin) -> impl Iterator<Item = (MdKind, Md)> + '_ {
        let inst = origin.inst();
        let first = self.attachments.partition_point(|entry| entry.0 < inst);
        let own = move |entry: &&(Inst, MdKind, Md)| entry.0 == inst && origin.is_heir();
        self.attachments[first..].iter().take_while(own).map(|&(_, kind, node)| (kind, node))
    }

    #[inline]
    pub fn attachment(&self, origin: Origin, kind: MdKind) -> Option<Md> {
        self.attachments(origin).find(|entry| entry.0 == kind).map(|entry| entry.1)
    }
}
