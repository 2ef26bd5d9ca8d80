//! Expands the intrinsics that count, reverse, shift and gather bits, and the carry-less product.
//!
//! Each expansion works at any width, and on scalars and vectors alike.
//!
//! ```text
//! %r = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 8)   =>   %high = shl i32 %x, 8
//!                                                            %low = lshr i32 %y, 24
//!                                                            %r = or i32 %high, %low
//! ```

use llspv_ir::{Builder, Intrinsic as I, Predicate, Type, Value};

use super::intrinsics::apply;
use crate::Legality;

/// Expands `llvm.ctpop`, `llvm.ctlz` or `llvm.cttz` at a width that the target lacks. It cuts the
/// integer into words of 32 or 64 bits, and combines their counts.
pub(super) fn count(b: &mut Builder, legality: &Legality, intrinsic: I, args: &[Value]) -> Value {
    let ty = b.type_of(args[0]);
    let width = b.lane_bits(ty);
    let word_bits = if width <= 32 { 32 } else { 64 };
    let (word_type, padded) = (b.int_like(word_bits, ty), width.next_multiple_of(word_bits));
    let mut offsets: Vec<u64> = (0..width).step_by(word_bits as usize).collect();
    if intrinsic == I::Cttz {
        offsets.reverse();
    }
    let (mut total, zero_is_poison) = (b.zero(word_type), b.number(Type::I1, 0));
    for (seen, offset) in offsets.into_iter().enumerate() {
        let shifted = b.lshr(args[0], offset);
        let word = b.zext(shifted, word_type);
        let found = apply(b, legality, intrinsic, &[word, zero_is_poison][..args.len()]);
        if intrinsic != I::CtPop && seen > 0 {
            // Each word is nearer than the last to the end that zeros are counted from. The earlier
            // words therefore count only if this one is all zeros.
            let is_zero = b.compare(Predicate::Eq, word, 0);
            total = b.select(is_zero, total, 0);
        }
        total = b.add(total, found);
    }
    let width_value = b.number(word_type, width);
    let total = match intrinsic {
        I::Ctlz => b.sub(total, padded - width),
        I::Cttz if padded > width => apply(b, legality, I::UMin, &[total, width_value]),
        _ => total,
    };
    b.zext(total, ty)
}

/// Reverses the order of the groups of `unit` bits in `x`, by swapping ever smaller halves. A
/// `unit` of 1 gives `llvm.bitreverse`, and one of 8 gives `llvm.bswap`.
pub fn reverse(b: &mut Builder, x: Value, unit: u64) -> Value {
    let ty = b.type_of(x);
    let width = b.lane_bits(ty);
    let padded = width.next_power_of_two().max(8);
    let padded_type = b.int_like(padded, ty);
    let mut value = b.zext(x, padded_type);
    for half in (unit.ilog2()..padded.ilog2()).rev().map(|log| 1u64 << log) {
        let in_low_half = |bit: u64| u64::from(bit & half == 0) << (bit % 64);
        let word = |index: u64| (64 * index..64 * index + 64).map(in_low_half).sum();
        let words: Vec<u64> = (0..padded.div_ceil(64)).map(word).collect();
        let mask = b.words(padded_type, &words, false);
        let (low, high) = (b.and(value, mask), b.lshr(value, half));
        let (raised, lowered) = (b.shl(low, half), b.and(high, mask));
        value = b.or(raised, lowered);
    }
    let value = b.lshr(value, padded - width);
    b.trunc(value, ty)
}

/// Expands `llvm.fshl` if `left` is set, and `llvm.fshr` otherwise.
pub(super) fn funnel_shift(b: &mut Builder, left: bool, args: &[Value]) -> Value {
    let (mut high, mut low, ty) = (args[0], args[1], b.type_of(args[0]));
    let width = b.lane_bits(ty);
    if let Some(amount) = b.constant_bits(args[2]).map(|amount| amount % width) {
        if amount == 0 {
            return if left { high } else { low };
        }
        let up = if left { amount } else { width - amount };
        let (high, low) = (b.shl(high, up), b.lshr(low, width - up));
        return b.or(high, low);
    }
    let amount =
        if width.is_power_of_two() { b.and(args[2], width - 1) } else { b.urem(args[2], width) };
    if b.is_zero(amount) {
        return if left { high } else { low };
    }
    // A variable amount may be zero, and the opposite shift would then be by the whole width, which
    // is poison. That shift is done in two steps: by one bit, and by the rest.
    let whole = b.number(ty, width - 1);
    let rest = b.sub(whole, amount);
    if left {
        low = b.lshr(low, 1);
    } else {
        high = b.shl(high, 1);
    }
    let (up, down) = if left { (amount, rest) } else { (rest, amount) };
    let (high, low) = (b.shl(high, up), b.lshr(low, down));
    b.or(high, low)
}

/// Expands `llvm.clmul` to a loop over the bits of `y`, which combines the partial products with
/// `xor`.
pub(super) fn carryless_multiply(b: &mut Builder, x: Value, y: Value) -> Value {
    let ty = b.type_of(x);
    let (width, start) = (b.lane_bits(ty), [b.zero(ty), b.number(ty, 1), b.zero(Type::I32)]);
    b.do_while(start, |b, [product, bit, round]| {
        let factor = b.and(y, bit);
        let term = b.mul(x, factor);
        let next = [b.xor(product, term), b.add(bit, bit), b.add(round, 1)];
        (next, b.compare(Predicate::Ult, next[2], width))
    })[0]
}

/// Expands `llvm.pdep` if `deposits` is set, and `llvm.pext` otherwise. The first moves the low
/// bits of `x` to the places where `mask` has ones, and the second moves them back.
pub(super) fn deposit_or_extract(b: &mut Builder, deposits: bool, x: Value, mask: Value) -> Value {
    let ty = b.type_of(x);
    let (width, one) = (b.lane_bits(ty), b.number(ty, 1));
    let start = [b.zero(ty), one, one, b.zero(Type::I32)];
    // `spread` visits every bit, and `packed` advances only at the ones of the mask.
    b.do_while(start, |b, [result, spread, packed, round]| {
        let is_set = |b: &mut Builder, value, bit: Value| {
            let alone = b.and(value, bit);
            b.compare(Predicate::Ne, alone, 0)
        };
        let (from, to) = if deposits { (packed, spread) } else { (spread, packed) };
        let (is_chosen, is_one) = (is_set(b, mask, spread), is_set(b, x, from));
        let moves = b.and(is_chosen, is_one);
        let (moved, doubled) = (b.select(moves, to, 0), b.add(packed, packed));
        let packed = b.select(is_chosen, doubled, packed);
        let next = [b.or(result, moved), b.add(spread, spread), packed, b.add(round, 1)];
        (next, b.compare(Predicate::Ult, next[3], width))
    })[0]
}
