//! The table of builtins, packed and hashed at compile time into arrays that hold no pointer, so
//! that loading the program neither relocates nor touches them.

#[macro_use]
mod macros;
mod arithmetic;
mod collectives;
mod instructions;
mod intel;
mod memory;
mod objects;

use bitflags::bitflags;

pub use self::instructions::UNTYPED;
use super::operation::Operation;
use super::suffixes::Suffixes;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Traits: u16 {
        /// Touches no memory.
        const CONST = 1;
        /// Writes no memory.
        const PURE = 1 << 1;
        const CONVERGENT = 1 << 2;
        /// The [`Suffixes`] that the OpenCL C name may have. This one gives `n`, or else that is 1.
        const LANES = 1 << 3;
        const SATURATION = 1 << 4;
        const ROUNDING = 1 << 5;
        /// The name ends in `_explicit` exactly where the signature has a `memory_order`.
        const EXPLICIT = 1 << 6;
        /// The overloads differ in their result, so C has to put that in the name: `_Rfloat4`.
        const RESULT = 1 << 7;
        /// Forms that are accepted from other front ends, but that the header does not declare.
        const LENIENT = 1 << 8;
    }
}

const CONST: Traits = Traits::CONST;
const PURE: Traits = Traits::PURE;
const CONVERGENT: Traits = Traits::CONVERGENT;
const EFFECTS: Traits = Traits::empty();

/// Builtins that have the same traits and overloads: see [`super::signature`] for the notation.
struct Group(Traits, &'static str, &'static [Entry]);

/// An OpenCL C name and a `__spirv_*` name, either of which may be empty, and their operation.
struct Entry([&'static str; 2], Operation);

const fn named(name: &'static str, operation: Operation) -> Entry {
    Entry([name, ""], operation)
}

const PARTS: &[&[Group]] = &[
    arithmetic::GROUPS,
    memory::GROUPS,
    collectives::GROUPS,
    objects::GROUPS,
    instructions::GROUPS,
    intel::GROUPS,
];

#[derive(Clone, Copy)]
struct Span {
    start: u16,
    len: u16,
}

impl Span {
    fn bytes(self) -> &'static [u8] {
        &TABLE.text[self.start.into()..][..self.len.into()]
    }

    fn text(self) -> &'static str {
        str::from_utf8(self.bytes()).expect("it was a string")
    }
}

/// An [`Entry`] and its [`Group`], packed.
#[derive(Clone, Copy)]
pub struct Row {
    names: [Span; 2],
    overloads: Span,
    pub traits: Traits,
    pub operation: Operation,
}

impl Row {
    pub fn overloads(&self) -> &'static str {
        self.overloads.text()
    }

    /// Whether the row has only a `__spirv_*` name, so that its arguments follow SPIR-V's operands.
    pub fn has_spirv_operands(&self) -> bool {
        self.names[0].len == 0
    }
}

const SLOTS: usize = 4096;

struct Table<const ROWS: usize, const BYTES: usize> {
    /// Open addressing, so rows of one name are met in the table's order. A slot is 0, or one
    /// more than the index of a name among all the rows' names.
    slots: [u16; SLOTS],
    rows: [Row; ROWS],
    text: [u8; BYTES],
    row_count: usize,
    byte_count: usize,
}

const SIZES: Table<0, 0> = Table::pack();
static TABLE: Table<{ SIZES.row_count }, { SIZES.byte_count }> = Table::pack();

impl<const ROWS: usize, const BYTES: usize> Table<ROWS, BYTES> {
    /// With no room, it only counts.
    const fn pack() -> Self {
        let none = Span { start: 0, len: 0 };
        let blank = Row {
            names: [none; 2],
            overloads: none,
            traits: EFFECTS,
            operation: Operation::Printf,
        };
        let mut table = Self {
            slots: [0; SLOTS],
            rows: [blank; ROWS],
            text: [0; BYTES],
            row_count: 0,
            byte_count: 0,
        };
        for_each!(groups in PARTS => for_each!(Group(traits, overloads, entries) in groups => {
            let overloads = table.add_text(overloads);
            for_each!(Entry([first, second], operation) in entries => {
                let names = [table.add_name(first, 0), table.add_name(second, 1)];
                if ROWS > 0 {
                    table.rows[table.row_count] = Row { names, overloads, traits, operation };
                }
                table.row_count += 1;
            });
        }));
        assert!(table.byte_count <= u16::MAX as usize && table.row_count < SLOTS / 2);
        table
    }

    const fn add_text(&mut self, text: &str) -> Span {
        let start = self.byte_count;
        self.byte_count += text.len();
        if BYTES > 0 {
            let room = self.text.split_at_mut(self.byte_count).0.split_at_mut(start).1;
            room.copy_from_slice(text.as_bytes());
        }
        Span { start: start as u16, len: text.len() as u16 }
    }

    const fn add_name(&mut self, name: &str, which: usize) -> Span {
        if ROWS > 0 && !name.is_empty() {
            let mut slot = home(name.as_bytes());
            while self.slots[slot] != 0 {
                slot = (slot + 1) % SLOTS;
            }
            self.slots[slot] = (self.row_count * 2 + which + 1) as u16;
        }
        self.add_text(name)
    }
}

/// FNV-1a, since the hashers of libraries cannot run at compile time.
const fn home(name: &[u8]) -> usize {
    let mut hash = 0x811c_9dc5_u32;
    for_each!(byte in name => hash = (hash ^ byte as u32).wrapping_mul(0x0100_0193));
    (hash >> 16 ^ hash) as usize % SLOTS
}

pub fn rows_named(name: &[u8]) -> impl Iterator<Item = &'static Row> {
    let slots = (home(name)..).map(|slot| usize::from(TABLE.slots[slot % SLOTS]));
    slots.map_while(|slot| slot.checked_sub(1)).filter_map(move |index| {
        Some(&TABLE.rows[index / 2]).filter(|row| row.names[index % 2].bytes() == name)
    })
}

pub fn has_row(name: &str) -> bool {
    rows_named(name.as_bytes()).next().is_some()
}

/// The name of every row, some more than once.
pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.rows.iter().flat_map(|row| row.names).map(Span::text).filter(|name| !name.is_empty())
}

/// The name by which the table knows `name`, if it does, and what was added to that.
pub fn stem(name: &[u8]) -> Option<(&[u8], Suffixes)> {
    let is_known = |&(stem, suffixes): &(&[u8], Suffixes)| {
        rows_named(stem).any(|row| row.traits.contains(suffixes.traits()))
    };
    Some((name, Suffixes::default()))
        .filter(is_known)
        .or_else(|| Some(Suffixes::split(name)).filter(is_known))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::opencl::builtins::signature::Signature;

    #[test]
    fn every_row_parses_and_is_found_by_its_names() {
        for row in &TABLE.rows {
            assert_ne!(Signature::parse(row.overloads()).count(), 0);
            for name in row.names.map(Span::bytes).into_iter().filter(|name| !name.is_empty()) {
                assert!(rows_named(name).any(|found| std::ptr::eq(found, row)));
            }
        }
    }

    #[test]
    fn a_suffix_counts_only_where_the_row_allows_it() {
        let stem = |name: &'static str| stem(name.as_bytes()).map(|(stem, _)| stem);
        assert_eq!(stem("exp2"), Some(&b"exp2"[..]));
        assert_eq!(stem("convert_uint16_sat_rtn"), Some(&b"convert_uint"[..]));
        assert_eq!(["sin2", "convert_float_sat", "vload4_rte", "vload5"].map(stem), [None; 4]);
    }
}
