//! SPIR-V's grammar: the names, numbers, operands and requirements of its instructions and
//! enumerants. `cargo xtask grammar` generates the tables from Khronos's JSON files.
//!
//! The specification sorts operands into kinds, such as `Decoration`. Here opcodes, extended
//! instructions and extensions are [`Kind`]s too, so one [`Enumerant`] can stand for anything that
//! has a name, a number and requirements.

#[macro_use]
mod macros;
#[rustfmt::skip]
#[path = "generated/names.rs"]
pub(crate) mod names;
mod rows;
#[rustfmt::skip]
#[path = "generated/tables.rs"]
mod tables;

use std::fmt;

use names::{Capability, Class, Extension, Kind, Op};
pub(crate) use rows::Needs;
use rows::{KindRow, Row, Span};
pub(crate) use tables::ROW_COUNT;
use tables::{BY_NAME, KINDS, OPERANDS, ROWS};

/// How the words of a [`Kind`] are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    BitEnum,
    ValueEnum,
    Id,
    Literal,
    /// A pair of two other kinds.
    Composite,
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    Optional,
    /// Any number of times, including none.
    Many,
}

/// One operand of an instruction, or one parameter of an enumerant.
#[derive(Clone, Copy, Debug)]
pub struct OperandInfo {
    pub kind: Kind,
    pub quantifier: Quantifier,
    name: Span,
}

impl OperandInfo {
    /// Returns the specification's name for the operand, which may be empty.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }
}

impl Kind {
    #[inline]
    fn info(self) -> &'static KindRow {
        &KINDS[self as usize]
    }

    fn rows(self) -> &'static [Row] {
        let rows = &self.info().rows;
        &ROWS[rows.start.into()..rows.end.into()]
    }

    pub fn name(self) -> &'static str {
        self.info().name.text()
    }

    #[inline]
    pub fn category(self) -> Category {
        self.info().category
    }

    /// Finds an enumerant by its name or an alias. Opcodes are named without `Op`, as in `IAdd`.
    pub fn find(self, name: &str) -> Option<Enumerant> {
        let names = &self.info().names;
        let names = &BY_NAME[names.start.into()..names.end.into()];
        let found = names.binary_search_by(|&(text, _)| Span(text).text().cmp(name)).ok()?;
        Some(Enumerant { kind: self, value: ROWS[usize::from(names[found].1)].value })
    }

    /// Returns every enumerant of this kind that has a name, in numerical order.
    pub fn enumerants(self) -> impl Iterator<Item = Enumerant> {
        self.rows().iter().map(move |row| Enumerant { kind: self, value: row.value })
    }
}

/// An opcode, enumerant, mask or extension whose kind is known only at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Enumerant {
    pub kind: Kind,
    pub value: u32,
}

impl Enumerant {
    /// Returns the enumerant's row and that row's index, which is unique and below [`ROW_COUNT`].
    pub(crate) fn locate(self) -> Option<(usize, &'static Row)> {
        let rows = self.kind.rows();
        // Most kinds are numbered from zero with no gaps.
        let index = match rows.get(self.value as usize) {
            Some(row) if row.value == self.value => self.value as usize,
            _ => rows.binary_search_by_key(&self.value, |row| row.value).ok()?,
        };
        Some((usize::from(self.kind.info().rows.start) + index, &rows[index]))
    }

    fn row(self) -> Option<&'static Row> {
        self.locate().map(|(_, row)| row)
    }

    pub(crate) fn needs(self) -> Option<&'static Needs> {
        self.row().map(Row::needs)
    }

    /// Returns the specification's name. A mask of several bits has none: see
    /// [`parts`](Self::parts).
    pub fn name(self) -> Option<&'static str> {
        self.row().map(|row| row.name.text())
    }

    /// Returns an extension that provides the enumerant, or else one that provides the capability that it
    /// needs.
    pub fn extension(self) -> Option<Extension> {
        let needs = self.needs()?;
        let of_capability = || Self::from(*needs.capabilities().first()?).extension();
        needs.extensions().first().copied().or_else(of_capability)
    }

    /// Whether the grammar has every one of the [`parts`](Self::parts).
    pub fn is_known(self) -> bool {
        self.parts().all(|part| part.row().is_some())
    }

    /// Returns an instruction's operands, or those that follow an enumerant or one bit of a mask.
    pub fn operands(self) -> &'static [OperandInfo] {
        self.row().map_or(&[], |row| &OPERANDS[row.operands.range()])
    }

    /// Returns the bits of a mask, lowest first. Any other enumerant yields only itself.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let is_mask = self.kind.category() == Category::BitEnum;
        let mut rest = Some(self.value).filter(|&value| !is_mask || value != 0);
        std::iter::from_fn(move || {
            let bits = rest?;
            let value = if is_mask { bits & bits.wrapping_neg() } else { bits };
            rest = Some(bits ^ value).filter(|&bits| bits != 0);
            Some(Self { value, ..self })
        })
    }

    /// Writes the name as assembly has it.
    pub(crate) fn spell(self, out: &mut dyn fmt::Write) -> fmt::Result {
        match self.name() {
            Some(name) => {
                out.write_str(if self.kind == Kind::Op { "Op" } else { "" })?;
                out.write_str(name)
            }
            None if self.parts().count() > 1 => {
                self.parts().enumerate().try_for_each(|(index, part)| {
                    out.write_str(if index == 0 { "" } else { "|" })?;
                    part.spell(out)
                })
            }
            None => write!(out, "{}", self.value),
        }
    }
}

/// Prints the name, after its kind unless the name shows that: `Decoration Alignment`, but
/// `OpIAdd`.
impl fmt::Display for Enumerant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !matches!(self.kind, Kind::Op | Kind::Extension) || !self.is_known() {
            write!(f, "{} ", self.kind.name())?;
        }
        self.spell(f)
    }
}

/// [`Op::result_words`] for the opcodes of the core, which a reader asks for at each instruction.
static CORE_RESULT_WORDS: [u8; 512] = {
    let (mut counts, rows) = ([0; 512], &KINDS[Kind::Op as usize].rows);
    let mut index = rows.start as usize;
    while index < rows.end as usize && (ROWS[index].value as usize) < counts.len() {
        let operands = ROWS[index].operands.range();
        if operands.start < operands.end {
            counts[ROWS[index].value as usize] = match OPERANDS[operands.start].kind {
                Kind::IdResultType => 2,
                Kind::IdResult => 1,
                _ => 0,
            };
        }
        index += 1;
    }
    counts
};

impl Op {
    /// Splits the first word of an instruction into its opcode and its length in words.
    #[inline]
    pub fn unpack(first: u32) -> (Self, usize) {
        (Self(first & 0xffff), first as usize >> 16)
    }

    pub fn class(self) -> Class {
        Enumerant::from(self).row().map_or(Class::Other, |row| row.class)
    }

    /// Returns how many words after the first are for the result: none, its id, or its type and id.
    #[inline]
    pub fn result_words(self) -> usize {
        match CORE_RESULT_WORDS.get(self.0 as usize) {
            Some(&count) => count.into(),
            None => usize::from(self.has_result_type()) + usize::from(self.has_result()),
        }
    }

    pub fn has_result_type(self) -> bool {
        self.operands().first().is_some_and(|operand| operand.kind == Kind::IdResultType)
    }

    pub fn has_result(self) -> bool {
        self.operands().iter().take(2).any(|operand| operand.kind == Kind::IdResult)
    }

    /// Returns the operands after the result type and the result.
    pub fn inputs(self) -> &'static [OperandInfo] {
        &self.operands()[self.result_words()..]
    }
}

impl Capability {
    /// Whether declaring this capability declares `other`, which may be the same one.
    pub fn implies(self, other: Self) -> bool {
        let direct = Enumerant::from(self).needs().map_or(&[][..], Needs::capabilities);
        self == other || direct.iter().any(|implied| implied.implies(other))
    }
}
