//! Parses a module's `target datalayout`, which gives the sizes and alignments of primitive types.
//!
//! The string is a list of items, as in `e-p:32:32-i64:64-v96:128`. Each overrides one of LLVM's
//! default rules. There `i64:64` aligns `i64` to 64 bits, and `p:32:32` gives pointers a width and
//! an alignment of 32 bits.

use std::collections::BTreeMap;

use crate::{AddressSpace, Align, TypeData};

/// The rules of a data layout string. [`crate::Types`] applies them to each type.
#[derive(Clone, Debug)]
pub struct DataLayout {
    text: String,
    pub big_endian: bool,
    pub alloca_space: AddressSpace,
    pub globals_space: AddressSpace,
    pub program_space: AddressSpace,
    pointers: Vec<PointerRule>,
    /// The alignments of integers by their width in bits. This and the next two are sorted by
    /// width.
    integers: Vec<(u32, Align)>,
    floats: Vec<(u32, Align)>,
    vectors: Vec<(u32, Align)>,
    vectors_align_as_elements: bool,
    aggregate: Align,
    /// The preferred alignment, which is a rule's optional number after the required alignment. The
    /// key is the rule's letter, and its width or address space.
    preferred: BTreeMap<(u8, u32), Align>,
}

#[derive(Clone, Copy, Debug)]
struct PointerRule {
    space: AddressSpace,
    bits: u32,
    align: Align,
}

#[derive(Debug, thiserror::Error)]
#[error("malformed data layout item `{0}`")]
pub struct DataLayoutError(String);

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |bits: u32| (bits, Align::covering(u64::from(bits) / 8));
        Self {
            text: String::new(),
            big_endian: false,
            alloca_space: AddressSpace(0),
            globals_space: AddressSpace(0),
            program_space: AddressSpace(0),
            pointers: vec![PointerRule { space: AddressSpace(0), bits: 64, align: natural(64).1 }],
            integers: vec![natural(8), natural(16), natural(32), (64, natural(32).1)],
            floats: Vec::new(),
            vectors: Vec::new(),
            vectors_align_as_elements: false,
            aggregate: Align::ONE,
            preferred: BTreeMap::new(),
        }
    }
}

impl DataLayout {
    pub fn parse(text: &[u8]) -> Result<Self, DataLayoutError> {
        let malformed = |item: &[u8]| DataLayoutError(item.escape_ascii().to_string());
        let text = str::from_utf8(text).map_err(|_| malformed(text))?;
        let mut layout = Self { text: text.to_owned(), ..Self::default() };
        for item in text.split_terminator('-') {
            layout.apply(item).ok_or_else(|| malformed(item.as_bytes()))?;
        }
        Ok(layout)
    }

    /// Applies one item of the string. Returns `None` if it is malformed.
    fn apply(&mut self, item: &str) -> Option<()> {
        let (kind, rest) =
            item.split_at(item.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(item.len()));
        let mut numbers =
            rest.split(':').map(|n| if n.is_empty() { Some(0) } else { n.parse::<u32>().ok() });
        let mut number = || numbers.next().flatten();
        let align =
            |bits: u32| Align::from_bytes(u64::from(bits / 8)).filter(|_| bits.is_multiple_of(8));
        match kind {
            "e" => self.big_endian = false,
            "E" => self.big_endian = true,
            "ve" => self.vectors_align_as_elements = true,
            "A" => self.alloca_space = AddressSpace(number()?),
            "G" => self.globals_space = AddressSpace(number()?),
            "P" => self.program_space = AddressSpace(number()?),
            "a" => self.aggregate = align(number().and(number())?.max(8))?,
            "p" | "pu" | "pe" | "pue" | "peu" => {
                let space = AddressSpace(number()?);
                let bits = number().filter(|&bits| bits > 0)?;
                self.pointers.retain(|rule| rule.space != space);
                self.pointers.push(PointerRule { space, bits, align: align(number()?)? });
            }
            "i" | "f" | "v" => {
                let rules = match kind {
                    "i" => &mut self.integers,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                let rule = (number()?, align(number()?)?);
                match rules.binary_search_by_key(&rule.0, |rule| rule.0) {
                    Ok(at) => rules[at] = rule,
                    Err(at) => rules.insert(at, rule),
                }
            }
            // These say nothing of sizes or offsets.
            "S" | "Fi" | "Fn" | "m" | "n" | "ni" | "s" => {}
            _ => return None,
        }
        if let [letter @ (b'a' | b'p' | b'i' | b'f' | b'v'), ..] = *kind.as_bytes()
            && kind != "ve"
        {
            let key = rest.split(':').next()?.parse().unwrap_or(0);
            self.preferred.insert((letter, key), number().and_then(align).unwrap_or(Align::ONE));
        }
        Some(())
    }

    /// The string that this was parsed from.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn pointer_bits(&self, space: AddressSpace) -> u32 {
        self.pointer(space).bits
    }

    pub(super) fn pointer_align(&self, space: AddressSpace) -> Align {
        self.pointer(space).align
    }

    /// Returns the rule for an address space, or that of address space 0 if it has none.
    fn pointer(&self, space: AddressSpace) -> PointerRule {
        let rule = |space| self.pointers.iter().find(|rule| rule.space == space);
        *rule(space).or_else(|| rule(AddressSpace(0))).expect("address space 0 always has a rule")
    }

    /// Returns the alignment of the narrowest listed integer with at least `bits` bits, or else
    /// that of the widest.
    pub(super) fn integer_align(&self, bits: u32) -> Align {
        self.integer_rule(bits).1
    }

    fn integer_rule(&self, bits: u32) -> (u32, Align) {
        let next = self.integers.partition_point(|rule| rule.0 < bits);
        self.integers[next.min(self.integers.len() - 1)]
    }

    /// Returns the preferred alignment in the rule for `ty`, whose width is `bits`. It may be less
    /// than the required alignment, so the caller takes the greater of the two.
    pub(super) fn preferred_align(&self, ty: &TypeData, bits: u64) -> Align {
        let bits = u32::try_from(bits).unwrap_or(u32::MAX);
        let key = match *ty {
            TypeData::Int(_) => (b'i', self.integer_rule(bits).0),
            TypeData::Float(_) => (b'f', bits),
            TypeData::Vector { .. } => (b'v', bits),
            TypeData::Pointer(space) => (b'p', self.pointer(space).space.0),
            TypeData::Struct { .. } => (b'a', 0),
            _ => (b'p', 0),
        };
        let default = if matches!(key, (b'i', 64) | (b'a', _)) { 8 } else { 1 };
        self.preferred.get(&key).copied().unwrap_or(Align::covering(default))
    }

    pub(super) fn float_align(&self, bits: u32) -> Align {
        listed_or_natural(&self.floats, u64::from(bits))
    }

    pub(super) fn vector_align(&self, bits: u64, element: Align) -> Align {
        if self.vectors_align_as_elements {
            element
        } else {
            listed_or_natural(&self.vectors, bits)
        }
    }

    pub(super) fn aggregate_align(&self) -> Align {
        self.aggregate
    }
}

/// Returns the alignment listed for exactly this width, or else the size rounded up to a power of
/// two.
fn listed_or_natural(rules: &[(u32, Align)], bits: u64) -> Align {
    rules
        .binary_search_by_key(&bits, |rule| u64::from(rule.0))
        .map_or_else(|_| Align::covering(bits.div_ceil(8)), |at| rules[at].1)
}
