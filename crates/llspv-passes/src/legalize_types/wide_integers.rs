//! Expands each integer wider than 64 bits into an array of 64-bit limbs, least significant first.
//!
//! ```text
//! %r = zext i64 %x to i128
//! %q = udiv i128 %r, %y
//!     =>
//! %r0 = insertvalue [2 x i64] poison, i64 %x, 0
//! %r = insertvalue [2 x i64] %r0, i64 0, 1
//! %both = call spir_func { [2 x i64], [2 x i64] } @llspv.udivrem.i128([2 x i64] %r, [2 x i64] %y)
//! %q = extractvalue { [2 x i64], [2 x i64] } %both, 0
//! ```
//!
//! The arithmetic itself is in [`limbs`]. Division, conversions to and from floats, and most
//! operations on long numbers become calls of functions that are generated once for each width.
//!
//! As in [`narrow_integers`], the bits of the top limb that lie above the original width may hold
//! anything. An operation that would see them extends its operand first.

use llspv_ir::{BinaryOp, Builder, CastOp, Edge, Op, Predicate, Result, Type, Value, Visit};

use super::facts::Facts;
use super::limbs::{self, Limbs, pack};
use super::retype::{operand_types, push_with_operands};
use super::{narrow_integers, wide_conversions};

/// The most limbs for which [`inline_or_call`] computes an operation in place.
const INLINE_LIMBS: u64 = 2;

pub(super) fn expand(b: &mut Builder, facts: &Facts, visit: Visit) -> Result<Option<Value>> {
    let (operands, result) = (operand_types(b, visit), visit.old[visit.inst].ty);
    let Some(bits) = operands.iter().chain([&result]).find_map(|&ty| wide_width(b, ty)) else {
        return Ok(None);
    };
    Ok(Some(match visit.op {
        Op::Binary { op, lhs, rhs, .. } => binary(b, op, lhs, rhs, bits),
        Op::Compare { predicate, lhs, rhs, .. } => compare(b, predicate, lhs, rhs, bits),
        Op::Cast { op, value, .. } => cast(b, facts, op, value, operands[0], visit.ty)?,
        Op::Switch { value, default, cases } => {
            // The new `switch` is over the position of the matching case, counted from 1, or 0 if
            // none matches.
            let (value, mut cases) = (extend(b, value, bits, false), b.body[cases].to_vec());
            let mut chosen = b.zero(Type::I32);
            for (Edge { value: case, .. }, number) in cases.iter_mut().zip(1..) {
                let matches = compare_extended(b, Predicate::Eq, value, *case);
                *case = b.number(Type::I32, number);
                chosen = b.select(matches, *case, chosen);
                b.reserve(0)?;
            }
            b.switch(chosen, default, &cases)
        }
        Op::Gep { .. }
        | Op::Alloca { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. } => push_with_operands(b, visit, visit.ty, |b, operand, old| {
            wide_width(b, old).map_or(operand, |_| b.extract(operand, 0))
        }),
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } => {
            return Err(facts.missing_atomic(format_args!("i{bits}")));
        }
        _ => return Ok(None),
    }))
}

/// Returns the width of an integer type if it is more than 64 bits.
fn wide_width(b: &Builder, ty: Type) -> Option<u64> {
    b.module.types.int_bits(ty).map(u64::from).filter(|&bits| bits > 64)
}

/// Fills the spare bits of the top limb with zeros, or with the sign.
fn extend(b: &mut Builder, number: Value, bits: u64, signed: bool) -> Value {
    if bits.is_multiple_of(64) {
        return number;
    }
    let top = (bits / 64) as u32;
    let limb = b.extract(number, top);
    let extended = narrow_integers::extend(b, limb, bits % 64, signed);
    if extended == limb { number } else { b.insert(number, extended, top) }
}

fn limb_count(b: &Builder, number: Value) -> u64 {
    b.lane_bits(b.type_of(number)) / 64
}

/// Computes `formula` in place for short numbers. For long ones, it calls a function that is
/// generated once for each `name` and length.
fn inline_or_call(
    b: &mut Builder,
    name: &str,
    result: Type,
    args: [Value; 2],
    formula: impl FnOnce(&mut Builder, [Value; 2]) -> Value,
) -> Value {
    match limb_count(b, args[0]) {
        ..=INLINE_LIMBS => formula(b, args),
        count => b.call_generated(&format!("{name}.i{}", 64 * count), result, args, formula),
    }
}

fn binary(b: &mut Builder, op: BinaryOp, lhs: Value, rhs: Value, bits: u64) -> Value {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, UDiv, URem, Xor};
    let ty = b.type_of(lhs);
    let formula = |b: &mut Builder, numbers: [Value; 2]| {
        let [x, y] = numbers.map(|number| b.members(number));
        let limbs = match op {
            And | Or | Xor => limbs::bitwise(b, op, &x, &y),
            Shl | LShr | AShr => limbs::shift(b, op, &x, y[0]),
            Add => limbs::add(b, &x, &y),
            Mul => limbs::multiply(b, &x, &y),
            _ => limbs::subtract(b, &x, &y).0,
        };
        pack(b, &limbs)
    };
    match op {
        And | Or | Xor => formula(b, [lhs, rhs]),
        Shl | LShr | AShr => {
            let lhs = if op == Shl { lhs } else { extend(b, lhs, bits, op == AShr) };
            let amount = b.extract(rhs, 0);
            match b.constant_bits(amount) {
                Some(_) => formula(b, [lhs, rhs]),
                None => inline_or_call(b, op.keyword(), ty, [lhs, amount], formula),
            }
        }
        UDiv | URem => {
            let numbers = [lhs, rhs].map(|side| extend(b, side, bits, false));
            divide(b, numbers, op == URem)
        }
        SDiv | SRem => {
            let numbers = [lhs, rhs].map(|side| extend(b, side, bits, true));
            inline_or_call(b, op.keyword(), ty, numbers, |b, numbers| {
                divide_signed(b, numbers, op == SRem)
            })
        }
        _ => inline_or_call(b, op.keyword(), ty, [lhs, rhs], formula),
    }
}

/// Computes an unsigned quotient or remainder, by calling a generated function that returns both.
fn divide(b: &mut Builder, numbers: [Value; 2], wants_remainder: bool) -> Value {
    let (ty, count) = (b.type_of(numbers[0]), limb_count(b, numbers[0]));
    let (name, pair) = (format!("udivrem.i{}", 64 * count), b.module.types.tuple(&[ty, ty]));
    let pair_of = |b: &mut Builder, results: [Limbs; 2]| {
        let results = results.map(|limbs| pack(b, &limbs));
        b.compose(pair, &results)
    };
    let both = b.call_generated(&name, pair, numbers, |b, numbers| {
        let [x, y] = numbers.map(|number| b.members(number));
        let upper = limbs::or_all(b, &[&x[1..], &y[1..]].concat());
        let is_long = b.compare(Predicate::Ne, upper, 0);
        // Numbers that fit in a limb are common, and divide in one step.
        let one = b.number(Type::I64, 1);
        let divisor = b.select(is_long, one, y[0]);
        let short = [b.udiv(x[0], divisor), b.urem(x[0], divisor)];
        let short = short.map(|limb| limbs::resize(b, &[limb], x.len(), false));
        let short = pair_of(b, short);
        b.value_when(is_long, short, |b| {
            let long = limbs::divide(b, &x, &y);
            pair_of(b, long)
        })
    });
    b.extract(both, wants_remainder.into())
}

/// Divides the magnitudes, and gives the result its sign.
fn divide_signed(b: &mut Builder, numbers: [Value; 2], wants_remainder: bool) -> Value {
    let [(x, x_sign), (y, y_sign)] = numbers.map(|number| {
        let limbs = b.members(number);
        let sign = limbs::sign(b, &limbs);
        let magnitude = limbs::with_sign(b, &limbs, sign);
        (pack(b, &magnitude), sign)
    });
    let sign = if wants_remainder { x_sign } else { b.xor(x_sign, y_sign) };
    let magnitude = divide(b, [x, y], wants_remainder);
    let magnitude = b.members(magnitude);
    let result = limbs::with_sign(b, &magnitude, sign);
    pack(b, &result)
}

fn compare(b: &mut Builder, predicate: Predicate, lhs: Value, rhs: Value, bits: u64) -> Value {
    let [lhs, rhs] = [lhs, rhs].map(|side| extend(b, side, bits, predicate.is_signed()));
    compare_extended(b, predicate, lhs, rhs)
}

/// Compares numbers whose spare bits are already extended. Each predicate is reduced to `eq`, `ult`
/// or `slt`, by swapping the operands and negating the result.
fn compare_extended(b: &mut Builder, predicate: Predicate, lhs: Value, rhs: Value) -> Value {
    use Predicate::{Eq, Ne, Sge, Sgt, Sle, Uge, Ugt, Ule};
    let numbers = if matches!(predicate, Ugt | Sgt | Ule | Sle) { [rhs, lhs] } else { [lhs, rhs] };
    let (is_equality, is_signed) = (matches!(predicate, Eq | Ne), predicate.is_signed());
    let name = match (is_equality, is_signed) {
        (true, _) => "eq",
        (_, true) => "slt",
        _ => "ult",
    };
    let holds = inline_or_call(b, name, Type::I1, numbers, |b, numbers| {
        let [x, y] = numbers.map(|number| {
            let mut limbs = b.members(number);
            if let (true, [.., top]) = (is_signed, &mut limbs[..]) {
                *top = b.xor(*top, 1 << 63);
            }
            limbs
        });
        if is_equality { limbs::equal(b, &x, &y) } else { limbs::subtract(b, &x, &y).1 }
    });
    if matches!(predicate, Ne | Uge | Sge | Ule | Sle) { b.not(holds) } else { holds }
}

fn cast(
    b: &mut Builder,
    facts: &Facts,
    op: CastOp,
    value: Value,
    from: Type,
    to: Type,
) -> Result<Value> {
    let signed = matches!(op, CastOp::SExt | CastOp::SiToFp);
    let value = wide_width(b, from).map_or(value, |bits| extend(b, value, bits, signed));
    let limbs = match op {
        CastOp::UiToFp | CastOp::SiToFp => {
            return wide_conversions::to_float(b, facts, value, to, signed);
        }
        CastOp::FpToUi | CastOp::FpToSi => {
            return wide_conversions::from_float(b, facts, value, to);
        }
        _ if !b.module.types.is_aggregate(to) => {
            let lowest = b.extract(value, 0);
            return Ok(b.cast(op, lowest, to));
        }
        _ if wide_width(b, from).is_some() => b.members(value),
        _ => vec![b.cast(op, value, Type::I64)],
    };
    let limbs = limbs::resize(b, &limbs, (b.lane_bits(to) / 64) as usize, signed);
    Ok(pack(b, &limbs))
}
