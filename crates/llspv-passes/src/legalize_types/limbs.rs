//! Builds multi-precision arithmetic, for [`wide_integers`](super::wide_integers).
//!
//! A number is a list of `i64` values, its limbs, with the least significant first. Numbers are
//! unsigned unless a function says otherwise, and a result wraps at the length of its operands. The
//! algorithms are the schoolbook ones. The sum of `[%x0, %x1]` and `[%y0, %y1]` is `[%r0, %r1]`:
//!
//! ```text
//! %r0 = add i64 %x0, %y0
//! %wrapped = icmp ult i64 %r0, %x0
//! %partial = add i64 %x1, %y1
//! %carry = zext i1 %wrapped to i64
//! %r1 = add i64 %partial, %carry
//! ```

use llspv_ir::{BinaryOp, Builder, Predicate, Type, Value};

pub(super) type Limbs = Vec<Value>;

/// The most limbs for which a product is unrolled. Beyond that, a loop keeps the size of the code
/// linear.
const UNROLLED_PRODUCT: usize = 4;

/// Puts limbs together as one value of type `[N x i64]`.
pub(super) fn pack(b: &mut Builder, limbs: &[Value]) -> Value {
    let ty = b.module.types.array(Type::I64, limbs.len() as u64);
    b.compose(ty, limbs)
}

/// Truncates or extends a number to `count` limbs.
pub(super) fn resize(b: &mut Builder, limbs: &[Value], count: usize, signed: bool) -> Limbs {
    let fill = if signed { sign(b, limbs) } else { b.zero(Type::I64) };
    limbs.iter().copied().chain(std::iter::repeat(fill)).take(count).collect()
}

/// Returns a limb of all ones if the number's top bit is set, and of zeros otherwise.
pub(super) fn sign(b: &mut Builder, limbs: &[Value]) -> Value {
    // This avoids `ashr`, which Intel's CPU runtime gets wrong for the negation of the least
    // integer.
    let is_negative = b.compare(Predicate::Slt, limbs[limbs.len() - 1], 0);
    b.sext(is_negative, Type::I64)
}

pub(super) fn bitwise(b: &mut Builder, op: BinaryOp, x: &[Value], y: &[Value]) -> Limbs {
    x.iter().zip(y).map(|(&x, &y)| b.binary(op, x, y)).collect()
}

pub(super) fn select(b: &mut Builder, condition: Value, x: &[Value], y: &[Value]) -> Limbs {
    x.iter().zip(y).map(|(&x, &y)| b.select(condition, x, y)).collect()
}

/// Returns the `or` of all limbs, which is zero only if the number is.
pub(super) fn or_all(b: &mut Builder, limbs: &[Value]) -> Value {
    let zero = b.zero(Type::I64);
    limbs.iter().fold(zero, |all, &limb| b.or(all, limb))
}

pub(super) fn equal(b: &mut Builder, x: &[Value], y: &[Value]) -> Value {
    let differences = bitwise(b, BinaryOp::Xor, x, y);
    let any = or_all(b, &differences);
    b.compare(Predicate::Eq, any, 0)
}

/// Returns the sum of two limbs, and the carry.
fn add_limb(b: &mut Builder, x: Value, y: Value) -> (Value, Value) {
    let sum = b.add(x, y);
    (sum, b.compare(Predicate::Ult, sum, x))
}

/// Returns the difference of two limbs, and the borrow.
fn subtract_limb(b: &mut Builder, x: Value, y: Value) -> (Value, Value) {
    (b.sub(x, y), b.compare(Predicate::Ult, x, y))
}

/// Adds or subtracts limb by limb with `step`, passing the carry on. Returns the result and the
/// last carry.
fn ripple(
    b: &mut Builder,
    step: fn(&mut Builder, Value, Value) -> (Value, Value),
    x: &[Value],
    y: &[Value],
) -> (Limbs, Value) {
    let mut carry = b.zero(Type::I1);
    let limb = |(&x, &y)| {
        let (partial, first) = step(b, x, y);
        let carried = b.zext(carry, Type::I64);
        let (limb, second) = step(b, partial, carried);
        carry = b.or(first, second);
        limb
    };
    (x.iter().zip(y).map(limb).collect(), carry)
}

pub(super) fn add(b: &mut Builder, x: &[Value], y: &[Value]) -> Limbs {
    ripple(b, add_limb, x, y).0
}

/// Returns the difference, and whether `x` is less than `y`.
pub(super) fn subtract(b: &mut Builder, x: &[Value], y: &[Value]) -> (Limbs, Value) {
    ripple(b, subtract_limb, x, y)
}

/// Returns `x` if the limb `sign` is zero, and `-x` if it is all ones.
pub(super) fn with_sign(b: &mut Builder, x: &[Value], sign: Value) -> Limbs {
    let signs = vec![sign; x.len()];
    let flipped = bitwise(b, BinaryOp::Xor, x, &signs);
    subtract(b, &flipped, &signs).0
}

/// Returns the upper 64 bits of the product of two limbs, computed from their 32-bit halves.
fn multiply_high(b: &mut Builder, x: Value, y: Value) -> Value {
    let halves = |b: &mut Builder, limb| [b.and(limb, u64::from(u32::MAX)), b.lshr(limb, 32)];
    let ([x0, x1], [y0, y1]) = (halves(b, x), halves(b, y));
    let multiply_add = |b: &mut Builder, x, y, addend| {
        let product = b.mul(x, y);
        b.add(product, addend)
    };
    let lowest = b.mul(x0, y0);
    let carried = b.lshr(lowest, 32);
    let first = multiply_add(b, x1, y0, carried);
    let [first_low, first_high] = halves(b, first);
    let second = multiply_add(b, x0, y1, first_low);
    let second_high = b.lshr(second, 32);
    let carried = b.add(first_high, second_high);
    multiply_add(b, x1, y1, carried)
}

/// Adds `x * factor` to `sum`.
fn add_product(b: &mut Builder, sum: &mut [Value], x: &[Value], factor: Value) {
    let mut carry = b.zero(Type::I64);
    for (sum, &x) in sum.iter_mut().zip(x) {
        let (mut low, mut high) = (b.mul(x, factor), multiply_high(b, x, factor));
        for addend in [carry, *sum] {
            let wrapped;
            (low, wrapped) = add_limb(b, low, addend);
            let wrapped = b.zext(wrapped, Type::I64);
            high = b.add(high, wrapped);
        }
        (*sum, carry) = (low, high);
    }
}

pub(super) fn multiply(b: &mut Builder, x: &[Value], y: &[Value]) -> Limbs {
    let mut product = resize(b, &[], x.len(), false);
    if x.len() <= UNROLLED_PRODUCT {
        for (at, &factor) in y.iter().enumerate() {
            add_product(b, &mut product[at..], x, factor);
        }
        return product;
    }
    // Horner's rule, from the top limb of `y` down.
    let [product, _] = iterate(b, x.len(), [&product, y], |b, [product, y]| {
        let mut product = shift_limbs(b, &product, 1, None);
        add_product(b, &mut product, x, y[y.len() - 1]);
        [product, shift_limbs(b, &y, 1, None)]
    });
    product
}

/// Returns the quotient and the remainder, by long division with one bit in each round of a loop.
pub(super) fn divide(b: &mut Builder, x: &[Value], y: &[Value]) -> [Limbs; 2] {
    let (count, remainder) = (x.len(), resize(b, &[], x.len(), false));
    iterate(b, 64 * count, [x, &remainder], |b, [quotient, remainder]| {
        // The remainder never exceeds the bits of `x` that have been shifted into it, so this shift
        // cannot overflow.
        let one = b.number(Type::I64, 1);
        let mut quotient = shift(b, BinaryOp::Shl, &[quotient, remainder].concat(), one);
        let remainder = quotient.split_off(count);
        let (reduced, is_less) = subtract(b, &remainder, y);
        let set = b.or(quotient[0], 1);
        quotient[0] = b.select(is_less, quotient[0], set);
        [quotient, select(b, is_less, &remainder, &reduced)]
    })
}

/// Builds a loop that applies `step` to a pair of numbers `times` times, which must be at least
/// once.
fn iterate(
    b: &mut Builder,
    times: usize,
    initial: [&[Value]; 2],
    step: impl FnOnce(&mut Builder, [Limbs; 2]) -> [Limbs; 2],
) -> [Limbs; 2] {
    let [first, second] = initial.map(|limbs| pack(b, limbs));
    let times = b.number(Type::I32, times as u64);
    let [first, second, _] = b.do_while([first, second, times], |b, [first, second, left]| {
        let state = [first, second].map(|number| b.members(number));
        let [first, second] = step(b, state).map(|limbs| pack(b, &limbs));
        let left = b.sub(left, 1);
        ([first, second, left], b.compare(Predicate::Ne, left, 0))
    });
    [first, second].map(|number| b.members(number))
}

/// Shifts by `by` whole limbs: to the right with `fill` coming in at the top, or to the left if
/// `fill` is `None`.
fn shift_limbs(b: &mut Builder, x: &[Value], by: usize, fill: Option<Value>) -> Limbs {
    match fill {
        Some(fill) => [&x[by..], &vec![fill; by]].concat(),
        None => [&vec![b.zero(Type::I64); by], &x[..x.len() - by]].concat(),
    }
}

/// Computes `shl`, `lshr` or `ashr` by an `i64` amount. It moves whole limbs as a barrel shifter
/// does, with one stage for each bit of the amount, and then shifts by the remaining 0 to 63 bits.
pub(super) fn shift(b: &mut Builder, op: BinaryOp, x: &[Value], amount: Value) -> Limbs {
    let (fill, along, against) = match op {
        BinaryOp::Shl => (None, BinaryOp::Shl, BinaryOp::LShr),
        BinaryOp::AShr => (Some(sign(b, x)), BinaryOp::LShr, BinaryOp::Shl),
        _ => (Some(b.zero(Type::I64)), BinaryOp::LShr, BinaryOp::Shl),
    };
    let mut x = x.to_vec();
    for by in (0..x.len().next_power_of_two().ilog2()).map(|stage| 1 << stage) {
        let bit = b.and(amount, 64 * by as u64);
        let is_set = b.compare(Predicate::Ne, bit, 0);
        let moved = shift_limbs(b, &x, by, fill);
        x = select(b, is_set, &moved, &x);
    }
    let bits = b.and(amount, 63);
    let (neighbours, rest) = (shift_limbs(b, &x, 1, fill), b.xor(bits, 63));
    let funnel = |(limb, neighbour)| {
        let spilled = match b.constant_bits(bits) {
            Some(0) => return limb,
            Some(bits) => b.binary(against, neighbour, 64 - bits),
            // The amount may be zero, and a shift by 64 is poison, so this takes two steps.
            None => {
                let nearly = b.binary(against, neighbour, rest);
                b.binary(against, nearly, 1)
            }
        };
        let kept = b.binary(along, limb, bits);
        b.or(kept, spilled)
    };
    x.into_iter().zip(neighbours).map(funnel).collect()
}
