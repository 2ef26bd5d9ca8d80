//! Represents an offset in bytes as a constant plus scaled indices, such as `4 + 16 * %i + 4 * %j`.
//!
//! Keeping the terms apart lets an access chain use the indices again without dividing. Each term
//! also carries an upper bound and its known trailing zeros, which can prove that an access stays
//! in one member. If `%j` is at most 2 above, four bytes at that offset lie in element `%i` of an
//! array with a stride of 16.
//!
//! The *granule* of an offset is a number that its computed part is known to be a multiple of.

use llspv_ir::{BinaryOp, Builder, CastOp, Flags, Op, Type, Value};
use smallvec::SmallVec;

/// An offset with more terms than this has them added up into one, so that a long series of
/// `getelementptr`s stays cheap.
const MOST_TERMS: usize = 4;
/// How many instructions deep the analyses of an index look.
const DEPTH: u32 = 6;

/// A constant plus the sum of the terms. No object has more than 2³² bytes, so the code adds them
/// up in 32 bits, and the sum may wrap on the way.
#[derive(Clone, Default)]
pub(super) struct Offset {
    pub constant: i64,
    pub terms: SmallVec<[Term; 2]>,
}

/// A computed index times a constant scale.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// The index, as an `i32`.
    pub value: Value,
    /// The bytes for each step of the index. It is never zero in an [`Offset`].
    pub scale: u64,
    /// The number of the index's lowest bits that are known to be zero.
    zeros: u32,
    /// An upper bound on the index, if that is known not to be negative.
    most: Option<u64>,
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Term {
    /// Makes a term whose index is known to lie between 0 and `most`.
    pub fn bounded(value: Value, scale: u64, most: u64) -> Self {
        Self { value, scale, zeros: 0, most: Some(most) }
    }

    pub fn unbounded(value: Value, scale: u64) -> Self {
        Self { value, scale, zeros: 0, most: None }
    }

    /// Makes a term from an index of any width, which is taken as signed unless it `is_unsigned`.
    pub fn of(b: &mut Builder, index: Value, scale: u64, is_unsigned: bool) -> Self {
        let (most, bits) = (upper_bound(b, index, DEPTH), b.lane_bits(b.type_of(index)).min(64));
        let most = Some(most).filter(|_| is_unsigned || most >> (bits - 1) == 0);
        let value =
            if is_unsigned && bits < 32 { b.zext(index, Type::I32) } else { word(b, index) };
        Self { value, scale, zeros: known_zeros(b, index, DEPTH).min(16), most }
    }

    fn granule(self) -> u64 {
        self.scale.saturating_mul(1 << self.zeros)
    }
}

impl Offset {
    pub fn of(constant: i64) -> Self {
        Self { constant, terms: SmallVec::new() }
    }

    pub fn plus(&self, bytes: i64) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), terms: self.terms.clone() }
    }

    /// Returns the offset if it is a constant.
    pub fn known(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn add(&mut self, b: &mut Builder, term: Term) {
        match b.module.constants.signed_bits(&b.module.types, term.value) {
            Some(index) => {
                self.constant = self.constant.wrapping_add(index.wrapping_mul(term.scale as i64))
            }
            None => self.terms.extend(Some(term).filter(|term| term.scale != 0)),
        }
        if self.terms.len() > MOST_TERMS {
            let scale = self.terms.iter().fold(0, |all, term| gcd(all, term.scale));
            let sum =
                Self { constant: 0, terms: std::mem::take(&mut self.terms) }.in_units(b, scale);
            self.terms.push(Term::unbounded(sum, scale));
        }
    }

    /// Adds the offset of a `getelementptr` with these indices.
    pub fn step(&mut self, b: &mut Builder, flags: Flags, source: Type, indices: &[Value]) {
        let (constant, computed) = b.module.offset_terms(source, indices);
        self.constant = self.constant.wrapping_add(constant);
        for (index, scale) in computed {
            let is_unsigned = flags.contains(Flags::NUW) && b.lane_bits(b.type_of(index)) >= 32;
            let term = Term::of(b, index, scale, is_unsigned);
            self.add(b, term);
        }
    }

    /// Returns a number that every term is a multiple of, or 0 if there are no terms.
    pub fn granule(&self) -> u64 {
        self.terms.iter().fold(0, |all, term| gcd(all, term.granule()))
    }

    /// Returns a number that the whole offset is a multiple of, or 0 if the offset is zero.
    pub fn divisor(&self) -> u64 {
        gcd(self.granule(), self.constant.unsigned_abs())
    }

    /// Returns the least and the greatest value that the offset can have.
    pub fn range(&self) -> (i64, i64) {
        let span = |term: &Term| Some(term.most?.saturating_mul(term.scale));
        match self.terms.iter().try_fold(0_u64, |all, term| Some(all.saturating_add(span(term)?))) {
            Some(span) => (self.constant, self.constant.saturating_add_unsigned(span)),
            None => (i64::MIN, i64::MAX),
        }
    }

    /// Computes the offset divided by `unit`, which must divide the constant and every scale.
    pub fn in_units(&self, b: &mut Builder, unit: u64) -> Value {
        let mut sum = b.number(Type::I32, 0);
        for term in &self.terms {
            let scaled = b.mul(term.value, term.scale / unit);
            sum = b.add(sum, scaled);
        }
        b.add(sum, (self.constant / unit as i64) as u64)
    }

    /// Records that the offset is a multiple of `align`, a power of two. If the terms do not
    /// already show that, they are replaced by one term that counts in units of `align`.
    pub fn align(&mut self, b: &mut Builder, align: u64) {
        if !self.granule().is_multiple_of(align) {
            let bytes = self.in_units(b, 1);
            let units = divide(b, bytes, align);
            *self = Self {
                constant: 0,
                terms: [Term::bounded(units, align, u32::MAX.into())].into_iter().collect(),
            };
        }
    }

    /// Computes the index of the array element that holds `size` bytes at this offset, and returns
    /// it with their offset in the element. Returns `None` if they may span two elements. The
    /// offset must be inside the array.
    pub fn split(&self, b: &mut Builder, stride: u64, size: u64) -> Option<(Value, Self)> {
        let (whole, rest) =
            self.terms.iter().copied().partition(|term| term.scale.is_multiple_of(stride));
        let inner = Self { constant: self.constant.rem_euclid(stride as i64), terms: rest };
        let (least, most) = inner.range();
        if least >= 0 && most.saturating_add_unsigned(size) <= stride as i64 {
            let start = Self { constant: self.constant.wrapping_sub(inner.constant), terms: whole };
            return Some((start.in_units(b, stride), inner));
        }
        let granule = gcd(inner.granule(), stride);
        let mut inner = Self::of(inner.constant % granule as i64);
        if inner.constant as u64 + size > granule {
            return None;
        }
        // Counting in the largest unit that the terms share saves a multiplication and a division.
        let unit = self.terms.iter().fold(granule, |all, term| gcd(all, term.scale));
        let total = self.plus(-inner.constant).in_units(b, unit);
        if granule < stride {
            let remainder = modulo(b, total, stride / unit);
            let granules = divide(b, remainder, granule / unit);
            inner.terms.push(Term::bounded(granules, granule, stride / granule - 1));
        }
        Some((divide(b, total, stride / unit), inner))
    }
}

fn divide(b: &mut Builder, value: Value, by: u64) -> Value {
    if by.is_power_of_two() { b.lshr(value, u64::from(by.ilog2())) } else { b.udiv(value, by) }
}

fn modulo(b: &mut Builder, value: Value, by: u64) -> Value {
    if by.is_power_of_two() { b.and(value, by - 1) } else { b.urem(value, by) }
}

/// Returns the low 32 bits of a signed index. The optimiser widens indices to 64 bits, and that
/// must not make a shader need `Int64`, so their arithmetic is redone in 32 bits where possible.
pub(super) fn word(b: &mut Builder, index: Value) -> Value {
    narrowed(b, index, DEPTH)
}

fn narrowed(b: &mut Builder, index: Value, depth: u32) -> Value {
    use BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
    let is_wide = depth > 0 && b.lane_bits(b.type_of(index)) > 32;
    let (ty, is_small) = (b.int_like(32, b.type_of(index)), |b: &Builder, value| {
        upper_bound(b, value, depth) < 1 << 32
    });
    match b.definition(index).filter(|_| is_wide) {
        Some(Op::Cast { op: CastOp::ZExt, value, .. }) => b.zext(value, ty),
        Some(Op::Cast { op: CastOp::SExt, value, .. }) => b.sext(value, ty),
        Some(Op::Binary { op, lhs, rhs, .. })
            if match op {
                Add | Sub | Mul | And | Or | Xor => true,
                Shl => upper_bound(b, rhs, depth) < 32,
                BinaryOp::LShr => upper_bound(b, rhs, depth) < 32 && is_small(b, lhs),
                BinaryOp::UDiv | BinaryOp::URem => is_small(b, lhs) && is_small(b, rhs),
                _ => false,
            } =>
        {
            let [lhs, rhs] = [lhs, rhs].map(|side| narrowed(b, side, depth - 1));
            b.binary(op, lhs, rhs)
        }
        Some(Op::Select { condition, if_true, if_false, .. }) => {
            let [if_true, if_false] = [if_true, if_false].map(|side| narrowed(b, side, depth - 1));
            b.select(condition, if_true, if_false)
        }
        _ => b.sext(index, ty),
    }
}

/// Returns an upper bound on an integer, taken as unsigned.
fn upper_bound(b: &Builder, value: Value, depth: u32) -> u64 {
    use BinaryOp::{Add, And, LShr, Mul, Or, Shl, UDiv, URem, Xor};
    let (bits, of) = (b.lane_bits(b.type_of(value)), |value| upper_bound(b, value, depth - 1));
    let bound = match b.definition(value).filter(|_| depth > 0 && bits <= 64) {
        Some(Op::Cast { op: CastOp::ZExt | CastOp::Trunc, value, .. }) => Some(of(value)),
        Some(Op::Cast { op: CastOp::SExt, value, .. }) => {
            Some(of(value)).filter(|most| most >> (b.lane_bits(b.type_of(value)) - 1) == 0)
        }
        Some(Op::Select { if_true, if_false, .. }) => Some(of(if_true).max(of(if_false))),
        Some(Op::Binary { op, lhs, rhs, .. }) => match (op, b.constant_bits(rhs)) {
            (And, _) => Some(of(lhs).min(of(rhs))),
            (Add | Or | Xor, _) => of(lhs).checked_add(of(rhs)),
            (Mul, _) => of(lhs).checked_mul(of(rhs)),
            (URem, _) => Some(of(rhs).saturating_sub(1)),
            (UDiv, Some(by @ 1..)) => Some(of(lhs) / by),
            (LShr, Some(by @ ..64)) => Some(of(lhs) >> by),
            (Shl, Some(by @ ..64)) => of(lhs).checked_mul(1 << by),
            _ => None,
        },
        _ => b.constant_bits(value),
    };
    bound.unwrap_or(u64::MAX).min(u64::MAX >> (64 - bits.min(64)))
}

/// Returns how many of an integer's lowest bits are known to be zero.
fn known_zeros(b: &Builder, value: Value, depth: u32) -> u32 {
    use BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
    let of = |value| known_zeros(b, value, depth - 1);
    match b.definition(value).filter(|_| depth > 0) {
        Some(Op::Cast { op: CastOp::ZExt | CastOp::SExt | CastOp::Trunc, value, .. }) => of(value),
        Some(
            Op::Select { if_true: lhs, if_false: rhs, .. }
            | Op::Binary { op: Add | Sub | Or | Xor, lhs, rhs, .. },
        ) => of(lhs).min(of(rhs)),
        Some(Op::Binary { op: And, lhs, rhs, .. }) => of(lhs).max(of(rhs)),
        Some(Op::Binary { op: Mul, lhs, rhs, .. }) => of(lhs) + of(rhs),
        Some(Op::Binary { op: Shl, lhs, rhs, .. }) => {
            of(lhs) + b.constant_bits(rhs).unwrap_or(0).min(64) as u32
        }
        _ => b.constant_bits(value).map_or(0, u64::trailing_zeros),
    }
}
