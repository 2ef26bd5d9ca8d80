//! The names, source lines and metadata of instructions, which are kept outside the body.
//!
//! They are indexed by the instructions as they were read. Each instruction of a rebuilt body has
//! an [`Origin`] that leads back to one of those, so a pass has nothing to copy.

use cranelift_entity::SecondaryMap;

use crate::debug::Di;
use crate::{Inst, Md, MdKind, Symbol};

/// The instruction of the input that an instruction was made from.
///
/// When a pass expands one instruction into several, all of them have its source line. Only the one
/// that yields its result, the *heir*, also has its name and metadata:
///
/// ```text
/// %x = call i32 @llvm.smax.i32(i32 %a, i32 %b)
///     =>   %0 = icmp sgt i32 %a, %b              ; only the source line
///          %x = select i1 %0, i32 %a, i32 %b     ; the heir
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Origin(u32);

impl Origin {
    const NOT_HEIR: u32 = 1 << 31;

    /// Returns the origin of the instruction that inherits the name and metadata of `original`.
    #[inline]
    pub fn heir_of(original: Inst) -> Self {
        Self(original.0)
    }

    /// Returns the origin for the other instructions of an expansion, which have only the source
    /// line.
    #[inline]
    pub fn location_only(self) -> Self {
        Self(self.0 | Self::NOT_HEIR)
    }

    #[inline]
    pub fn is_heir(self) -> bool {
        self.0 & Self::NOT_HEIR == 0
    }

    /// Returns the instruction's index in the body as it was read.
    #[inline]
    pub fn inst(self) -> Inst {
        Inst(self.0 & !Self::NOT_HEIR)
    }
}

/// A position in the source that the module was compiled from. Line 0 means that it is unknown.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Location {
    /// The file's name, joined to its directory unless it is absolute.
    pub file: Symbol,
    pub line: u32,
    pub column: u32,
    /// The subprogram or the block that the position is in. It is null if the module has no more debug
    /// information than its lines.
    pub scope: Di,
    /// The place of the call, if that subprogram has been inlined.
    pub inlined_at: Di,
}

impl Location {
    #[inline]
    pub fn forget_scope(&mut self) {
        (self.scope, self.inlined_at) = Default::default();
    }

    /// Returns the column, or 0 if it does not fit in the 16 bits that LLVM has for one.
    pub fn column_in_llvm(self) -> u32 {
        u16::try_from(self.column).map_or(0, u32::from)
    }
}

/// The names, source lines and metadata that the input gave the instructions of one function. A
/// table that is not used takes no memory.
#[derive(Clone, Default)]
pub struct Notes {
    pub names: SecondaryMap<Inst, Symbol>,
    pub locations: SecondaryMap<Inst, Location>,
    /// The attached metadata, sorted, with at most one entry for each instruction and kind.
    pub attachments: Vec<(Inst, MdKind, Md)>,
}

impl Notes {
    /// Returns the name of an instruction, which is empty unless it is an heir.
    #[inline]
    pub fn name(&self, origin: Origin) -> Symbol {
        if origin.is_heir() { self.names[origin.inst()] } else { Symbol::EMPTY }
    }

    #[inline]
    pub fn location(&self, origin: Origin) -> Option<Location> {
        Some(self.locations[origin.inst()]).filter(|location| location.line != 0)
    }

    /// Returns the metadata of an instruction, of which it has none unless it is an heir.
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
