//! Encodes Rust values as the words of an instruction.
//!
//! An instruction's operands are any value that implements [`Operands`], usually a tuple such as
//! `(pointer, MemoryAccess::Aligned, 4_u32)`. Encoding one allocates nothing of its own, and
//! records what each enumerant in it requires.

use smallvec::SmallVec;

use super::draft::looks_like_draft_id;
use super::requirements::Requirements;
use crate::{Enumerant, ErrorKind, Id, Limit, Op};

/// The instruction that is being written.
pub struct Encoder<'a> {
    pub(super) op: Op,
    pub(super) words: &'a mut Vec<u32>,
    pub(super) requirements: &'a mut Requirements,
}

/// Appends one instruction to `words`.
#[inline]
pub(super) fn encode(
    words: &mut Vec<u32>,
    requirements: &mut Requirements,
    op: Op,
    operands: impl Operands,
) {
    let start = words.len();
    requirements.note(op.into());
    words.push(0);
    operands.write(&mut Encoder { op, words, requirements });
    seal(&mut words[start..], requirements, op);
}

/// Fills in the first word of a complete instruction.
#[inline]
pub(super) fn seal(instruction: &mut [u32], requirements: &mut Requirements, op: Op) {
    let length = instruction.len();
    instruction[0] = (length as u32) << 16 | op.0;
    // This is the lowest of the limits that `check_length` applies.
    if length > Limit::INDICES.maximum as usize {
        check_length(requirements, op, length);
    }
}

/// Splits encoded words into instructions, and returns the opcode and the operands of each.
pub(super) fn instructions(mut words: &[u32]) -> impl Iterator<Item = (Op, &[u32])> {
    std::iter::from_fn(move || {
        let (op, length) = Op::unpack(*words.first()?);
        Some((op, words.split_off(..length)?.get(1..)?))
    })
}

/// Applies SPIR-V's limit on the operands of a long instruction.
#[cold]
fn check_length(requirements: &mut Requirements, op: Op, length: usize) {
    requirements.has_lookalike |= looks_like_draft_id((length as u32) << 16);
    let (limit, other_words) = match op {
        Op::TypeStruct => (Limit::STRUCT_MEMBERS, 2),
        Op::TypeFunction => (Limit::PARAMETERS, 3),
        Op::FunctionCall => (Limit::PARAMETERS, 4),
        Op::ExtInst => (Limit::PARAMETERS, 5),
        Op::AccessChain | Op::InBoundsAccessChain | Op::CompositeExtract => (Limit::INDICES, 4),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain | Op::CompositeInsert => {
            (Limit::INDICES, 5)
        }
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (Limit::INDICES, 5),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => (Limit::INDICES, 6),
        _ => (Limit::INSTRUCTION_WORDS, 0),
    };
    requirements.check_limit(limit, length - other_words, op.into());
}

/// Anything that can be written as operands. Writing an enumerant records what it requires.
///
/// Text and bytes are literal strings. Tuples, slices and options are their contents in order.
pub trait Operands {
    #[doc(hidden)]
    fn write(&self, out: &mut Encoder<'_>);
}

/// An operand whose kind is known only at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand<'a> {
    Id(Id),
    Literal(u32),
    /// Two words, the low one first.
    Literal64(u64),
    String(&'a [u8]),
    Enumerant(Enumerant),
}

impl Operand<'_> {
    pub fn enumerant(self) -> Option<Enumerant> {
        if let Self::Enumerant(enumerant) = self { Some(enumerant) } else { None }
    }
}

impl Operands for Operand<'_> {
    fn write(&self, out: &mut Encoder<'_>) {
        match *self {
            Self::Id(id) => id.write(out),
            Self::Literal(word) => word.write(out),
            Self::Literal64(bits) => (bits as u32, (bits >> 32) as u32).write(out),
            Self::String(bytes) => bytes.write(out),
            Self::Enumerant(enumerant) => enumerant.write(out),
        }
    }
}

impl Operands for u32 {
    #[inline]
    fn write(&self, out: &mut Encoder<'_>) {
        out.requirements.has_lookalike |= looks_like_draft_id(*self);
        out.words.push(*self);
    }
}

impl Operands for Id {
    #[inline]
    fn write(&self, out: &mut Encoder<'_>) {
        out.words.push(self.get());
    }
}

impl Operands for Enumerant {
    #[inline]
    fn write(&self, out: &mut Encoder<'_>) {
        out.requirements.note(*self);
        out.words.push(self.value);
    }
}

impl Operands for str {
    fn write(&self, out: &mut Encoder<'_>) {
        if self.as_bytes().contains(&0) {
            out.requirements.fail(ErrorKind::InvalidString, out.op.into());
        }
        if self.len() > Limit::STRING_LENGTH.maximum as usize {
            out.requirements.check_limit(Limit::STRING_LENGTH, self.chars().count(), out.op.into());
        }
        push_text(out.words, self.as_bytes());
    }
}

/// Appends a string that has been checked, with the zero that ends it.
#[inline]
pub(super) fn push_text(words: &mut Vec<u32>, text: &[u8]) {
    let (whole, rest) = text.as_chunks();
    words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}

impl Operands for [u8] {
    fn write(&self, out: &mut Encoder<'_>) {
        match str::from_utf8(self) {
            Ok(text) => text.write(out),
            Err(_) => out.requirements.fail(ErrorKind::InvalidString, out.op.into()),
        }
    }
}

impl<T: Operands> Operands for [T] {
    #[inline]
    fn write(&self, out: &mut Encoder<'_>) {
        self.iter().for_each(|item| item.write(out));
    }
}

/// Implements the trait for containers by way of their slices.
macro_rules! containers {
    ($([$($generics:tt)*] $ty:ty,)*) => {$(
        impl<T, $($generics)*> Operands for $ty where [T]: Operands {
            #[inline]
            fn write(&self, out: &mut Encoder<'_>) {
                self.as_slice().write(out);
            }
        }
    )*};
}

containers! { [const N: usize] [T; N], [const N: usize] SmallVec<[T; N]>, [] Vec<T>, [] Option<T>, }

impl<T: Operands + ?Sized> Operands for &T {
    #[inline]
    fn write(&self, out: &mut Encoder<'_>) {
        (**self).write(out);
    }
}

impl Operands for () {
    #[inline]
    fn write(&self, _: &mut Encoder<'_>) {}
}

macro_rules! tuples {
    () => {};
    ($first:ident $first_value:ident $($ty:ident $value:ident)*) => {
        impl<$first: Operands, $($ty: Operands),*> Operands for ($first, $($ty),*) {
            #[inline]
            fn write(&self, out: &mut Encoder<'_>) {
                let ($first_value, $($value),*) = self;
                $first_value.write(out);
                $($value.write(out);)*
            }
        }
        tuples! { $($ty $value)* }
    };
}

tuples! { A a B b C c D d E e F f G g H h }
