//! Declares each number only once, alone or as an element of a table.
//!
//! Tables can hold many times more numbers than a module has other declarations. So a number has no
//! key in the registry. It is found by the place of its `OpConstant` among the module's words.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::operands::seal;
use super::{Builder, Section};
use crate::{Id, Op};

/// The index of each number's instruction in [`Section::Globals`].
#[derive(Default)]
pub(super) struct Numbers(HashTable<u32>);

/// Hashes a number by a folded multiplication, in which each of its bits bears on the highest and
/// the lowest bits of the result. Those are the ones that `hashbrown` uses.
#[inline]
fn hash(ty: u32, bits: u64) -> u64 {
    let product = u128::from(bits ^ u64::from(ty) << 29) * 0x9E37_79B9_7F4A_7C15;
    let folded = (product >> 64) as u64 ^ product as u64;
    folded ^ folded >> 32
}

/// Returns the type and the bits of the number whose instruction starts at `place`.
#[inline]
fn number_at(words: &[u32], place: u32) -> (u32, u64) {
    let words = &words[place as usize..];
    let high = if Op::unpack(words[0]).1 == 5 { words[4] } else { 0 };
    (words[1], u64::from(high) << 32 | u64::from(words[3]))
}

fn hash_at(words: &[u32], place: u32) -> u64 {
    let (ty, bits) = number_at(words, place);
    hash(ty, bits)
}

impl Builder {
    /// Makes room for `distinct` more numbers, in tables that have `elements` elements in all. That
    /// saves growing step by step, and costs no memory for the words that are never written.
    pub fn expect_numbers(&mut self, distinct: usize, elements: usize) {
        let words = &mut self.sections[Section::Globals as usize];
        self.numbers.0.reserve(distinct, |&place| hash_at(words, place));
        words.reserve(5 * distinct + 2 * elements);
    }

    /// Declares the number with these bits, whose type `ty` is `width` bits wide.
    #[inline]
    pub fn number(&mut self, ty: Id, width: u32, bits: u64) -> Id {
        let words = &self.sections[Section::Globals as usize];
        let is_it = |&place: &u32| number_at(words, place) == (ty.get(), bits);
        match self.numbers.0.entry(hash(ty.get(), bits), is_it, |&place| hash_at(words, place)) {
            Entry::Occupied(entry) => {
                return Id::new(words[*entry.get() as usize + 2]).expect("it is a result id");
            }
            Entry::Vacant(entry) => entry.insert(words.len() as u32),
        };
        let id = self.id();
        let words = &mut self.sections[Section::Globals as usize];
        self.registry.mark(id, words.len());
        let (op, ty, low, high) = (Op::Constant.0, ty.get(), bits as u32, (bits >> 32) as u32);
        if width > 32 {
            words.extend_from_slice(&[5 << 16 | op, ty, id.get(), low, high]);
        } else {
            words.extend_from_slice(&[4 << 16 | op, ty, id.get(), low]);
        }
        id
    }

    /// Declares a composite constant, without looking for an equal one.
    pub fn unique_composite(&mut self, ty: Id, members: &[Id]) -> Id {
        let (op, id) = (Op::ConstantComposite, self.id());
        self.requirements.note(op.into());
        let words = &mut self.sections[Section::Globals as usize];
        let start = words.len();
        self.registry.mark(id, start);
        words.extend_from_slice(&[0, ty.get(), id.get()]);
        words.extend(members.iter().map(|member| member.get()));
        seal(&mut words[start..], &mut self.requirements, op);
        id
    }
}
