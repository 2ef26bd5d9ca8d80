//! Computes with 64-bit integers that are pairs of words.

use llspv_ir::{BinaryOp, Builder, CastOp, Predicate, Type, Value};
use llspv_passes::Encoding;

use super::Pair;

/// Compares the high words, or the low words as unsigned numbers if the high ones are equal.
pub(super) fn compare(b: &mut Builder, predicate: Predicate, x: Pair, y: Pair) -> Value {
    use Predicate::{Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let unsigned = match predicate {
        Slt => Ult,
        Sle => Ule,
        Sgt => Ugt,
        Sge => Uge,
        other => other,
    };
    let (low, high) = (b.compare(unsigned, x[0], y[0]), b.compare(predicate, x[1], y[1]));
    let is_tied = b.compare(Eq, x[1], y[1]);
    b.select(is_tied, low, high)
}

/// Expands any operation on integers but `srem`. `high_product` gives the upper word of a product of two.
pub(super) fn binary(
    b: &mut Builder,
    op: BinaryOp,
    x: Pair,
    y: Pair,
    high_product: &mut dyn FnMut(&mut Builder, Value, Value) -> Value,
) -> Pair {
    use BinaryOp::{AShr, Add, LShr, Mul, Shl, Sub};
    if matches!(op, Shl | LShr | AShr) {
        return match b.constant_bits(y[0]) {
            Some(by) => shift(b, op, x, by % 64),
            None => computed_shift(b, op, x, y[0]),
        };
    }
    if matches!(op, BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv) {
        return division(b, op, x, y);
    }
    let low = b.binary(op, x[0], y[0]);
    let high = match op {
        Add | Sub => {
            let (less, more) = if op == Add { (low, x[0]) } else { (x[0], y[0]) };
            let is_trivial = b.is_zero(y[0]) || (op == Add && b.is_zero(x[0]));
            let wraps =
                if is_trivial { b.zero(Type::I1) } else { b.compare(Predicate::Ult, less, more) };
            let (high, carry) = (b.binary(op, x[1], y[1]), b.zext(wraps, Type::I32));
            b.binary(op, high, carry)
        }
        Mul => {
            let parts = [high_product(b, x[0], y[0]), b.mul(x[0], y[1]), b.mul(x[1], y[0])];
            let sum = b.add(parts[0], parts[1]);
            b.add(sum, parts[2])
        }
        _ => b.binary(op, x[1], y[1]),
    };
    [low, high]
}

/// Returns the upper 32 bits of the unsigned product of two words, by long multiplication of their
/// 16-bit halves.
pub(super) fn long_multiplication(b: &mut Builder, x: Value, y: Value) -> Value {
    let halves = |b: &mut Builder, word| [b.and(word, 0xFFFF), b.lshr(word, 16)];
    let (x, y) = (halves(b, x), halves(b, y));
    let [lowest, left, right, highest] =
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| b.mul(x[i], y[j]));
    // Neither of these two sums can wrap.
    let carried = b.lshr(lowest, 16);
    let first = b.add(left, carried);
    let [kept, carried] = halves(b, first);
    let second = b.add(right, kept);
    let (highest, carried) = (b.add(highest, carried), b.lshr(second, 16));
    b.add(highest, carried)
}

/// Expands a shift by a constant below 64.
fn shift(b: &mut Builder, op: BinaryOp, [low, high]: Pair, by: u64) -> Pair {
    use BinaryOp::{AShr, LShr, Shl};
    // Bits move out of the word `from` and into the word `to`.
    let ((from, to), (along, against)) =
        if op == Shl { ((low, high), (Shl, LShr)) } else { ((high, low), (LShr, Shl)) };
    let (from, to) = match by {
        0 => (from, to),
        1..32 => {
            let (kept, entering) = (b.binary(along, to, by), b.binary(against, from, 32 - by));
            (b.binary(op, from, by), b.or(kept, entering))
        }
        _ => {
            let fill = if op == AShr { b.ashr(from, 31) } else { b.zero(Type::I32) };
            (fill, b.binary(op, from, by - 32))
        }
    };
    if op == Shl { [from, to] } else { [to, from] }
}

/// Expands a shift by an amount that is known only at run time.
fn computed_shift(b: &mut Builder, op: BinaryOp, [low, high]: Pair, by: Value) -> Pair {
    use BinaryOp::{AShr, LShr, Shl};
    let ((from, to), (along, against)) =
        if op == Shl { ((low, high), (Shl, LShr)) } else { ((high, low), (LShr, Shl)) };
    let (within, across) = (b.and(by, 31), b.and(by, 32));
    // Two steps never shift by the whole width of a word.
    let (halved, rest) = (b.binary(against, from, 1), b.xor(within, 31));
    let (entering, kept) = (b.binary(against, halved, rest), b.binary(along, to, within));
    let (moved, joined) = (b.binary(op, from, within), b.or(kept, entering));
    let fill = if op == AShr { b.ashr(from, 31) } else { b.zero(Type::I32) };
    let is_far = b.compare(Predicate::Ne, across, 0);
    let (from, to) = (b.select(is_far, fill, moved), b.select(is_far, moved, joined));
    if op == Shl { [from, to] } else { [to, from] }
}

fn subtract(b: &mut Builder, x: Pair, y: Pair) -> Pair {
    binary(b, BinaryOp::Sub, x, y, &mut long_multiplication)
}

/// Negates a number if `sign`, which is 0 or -1, is not zero.
fn with_sign(b: &mut Builder, x: Pair, sign: Value) -> Pair {
    let flipped = x.map(|word| b.xor(word, sign));
    subtract(b, flipped, [sign; 2])
}

/// Expands `udiv`, `urem` or `sdiv`.
fn division(b: &mut Builder, op: BinaryOp, x: Pair, y: Pair) -> Pair {
    if op == BinaryOp::SDiv {
        let signs = [x[1], y[1]].map(|high| b.ashr(high, 31));
        let (x, y, sign) =
            (with_sign(b, x, signs[0]), with_sign(b, y, signs[1]), b.xor(signs[0], signs[1]));
        let quotient = division(b, BinaryOp::UDiv, x, y);
        return with_sign(b, quotient, sign);
    }
    if b.is_zero(x[1]) && b.is_zero(y[1]) {
        return [b.binary(op, x[0], y[0]), x[1]];
    }
    let both = b.module.types.vector(Type::I32, 4);
    let both =
        b.call_generated("divide.words", both, [x[0], x[1], y[0], y[1]], |b, [x0, x1, y0, y1]| {
            let highs = b.or(x1, y1);
            let (is_long, zero) = (b.compare(Predicate::Ne, highs, 0), b.zero(Type::I32));
            let divisor = b.number(Type::I32, 1);
            let divisor = b.select(is_long, divisor, y0);
            let short = [b.udiv(x0, divisor), zero, b.urem(x0, divisor), zero];
            let short = b.compose(both, &short);
            b.value_when(is_long, short, |b| {
                let results = long_division(b, [x0, x1], [y0, y1]);
                b.compose(both, &results)
            })
        });
    let first = if op == BinaryOp::UDiv { 0 } else { 2 };
    [first, first + 1].map(|lane| b.extract(both, lane))
}

/// Returns the words of the quotient and of the remainder, by restoring division. The dividend moves into the
/// remainder bit by bit, and the quotient takes its place.
fn long_division(b: &mut Builder, x: Pair, y: Pair) -> [Value; 4] {
    let zero = b.zero(Type::I32);
    let [results @ .., _] =
        b.do_while([x[0], x[1], zero, zero, zero], |b, [q0, q1, r0, r1, step]| {
            let (entering, overflows) = (b.lshr(q1, 31), b.compare(Predicate::Slt, r1, 0));
            let (quotient, mut rest) =
                (shift(b, BinaryOp::Shl, [q0, q1], 1), shift(b, BinaryOp::Shl, [r0, r1], 1));
            rest[0] = b.or(rest[0], entering);
            let (is_enough, reduced) = (compare(b, Predicate::Uge, rest, y), subtract(b, rest, y));
            let fits = b.or(overflows, is_enough);
            let [r0, r1] = [0, 1].map(|word| b.select(fits, reduced[word], rest[word]));
            let (bit, step) = (b.zext(fits, Type::I32), b.add(step, 1));
            (
                [b.or(quotient[0], bit), quotient[1], r0, r1, step],
                b.compare(Predicate::Ult, step, 64),
            )
        });
    results
}

/// Expands `uitofp` or `sitofp`, to a float of up to 64 bits.
pub(super) fn to_float(b: &mut Builder, is_signed: bool, x: Pair, ty: Type) -> Value {
    if b.is_zero(x[1]) {
        return b.cast(CastOp::UiToFp, x[0], ty);
    }
    let wide = if ty == Type::DOUBLE { ty } else { Type::FLOAT };
    let sign = if is_signed { b.ashr(x[1], 31) } else { b.zero(Type::I32) };
    let (format, [mut low, mut high]) = (Encoding::of(b, wide), with_sign(b, x, sign));
    let magnitude = if wide == Type::DOUBLE {
        let [low, high] = [low, high].map(|word| b.cast(CastOp::UiToFp, word, wide));
        let high = b.binary(BinaryOp::FMul, high, format.power_of_two(32));
        b.binary(BinaryOp::FAdd, high, low)
    } else {
        // The number is shifted down into one word, with at least 27 bits left, of which the lowest says whether
        // any was lost. So converting that word rounds as converting the whole would.
        let mut scale = b.number(wide, format.power_of_two(0));
        for (by, least) in [(16, 1 << 12), (8, 1 << 4), (4, 1), (4, 1)] {
            let is_long = b.compare(Predicate::Uge, high, least);
            let (lost, shifted) =
                (b.and(low, (1 << by) - 1), shift(b, BinaryOp::LShr, [low, high], by));
            let is_inexact = b.compare(Predicate::Ne, lost, 0);
            let sticky = b.zext(is_inexact, Type::I32);
            let (rounded, larger) = (
                b.or(shifted[0], sticky),
                b.binary(BinaryOp::FMul, scale, format.power_of_two(by)),
            );
            (low, high) = (b.select(is_long, rounded, low), b.select(is_long, shifted[1], high));
            scale = b.select(is_long, larger, scale);
        }
        let word = b.cast(CastOp::UiToFp, low, wide);
        b.binary(BinaryOp::FMul, word, scale)
    };
    let (is_negative, negated) = (
        b.compare(Predicate::Ne, sign, 0),
        b.binary(BinaryOp::FMul, magnitude, format.sign() | format.power_of_two(0)),
    );
    let value = b.select(is_negative, negated, magnitude);
    b.cast(CastOp::FpTrunc, value, ty)
}
