//! Splits each `i64` into two 32-bit words, so that a shader need not ask for the `Int64`
//! capability.
//!
//! The optimiser makes 64-bit integers where the source has none: it widens indices and counters,
//! sums a series in 33 bits, and joins pairs of words. Often only one of the two words is used, and
//! dead-code elimination removes the other.
//!
//! ```text
//! %wide = zext i32 %x to i64
//! %sum = add i64 %wide, 5                      %low = add i32 %x, 5
//! %shifted = lshr i64 %sum, 32          =>     %wraps = icmp ult i32 %low, %x
//! %high = trunc i64 %shifted to i32            %high = zext i1 %wraps to i32
//! ```
//!
//! The pass splits all or nothing. If one `i64` has to stay, as for a division or a load, the
//! shader needs the capability anyway.

use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Constant, Func, Inst, Module, Op, Predicate, Result, Rewrite,
    Type, TypeData, Types, Value, Visit,
};

use llspv_passes::opaque::types_holding;

/// The low word and the high one.
type Pair = [Value; 2];

/// Returns the two words of any 64-bit value, by a `bitcast` to `<2 x i32>`.
pub(super) fn words_of(b: &mut Builder, value: Value) -> Pair {
    let vector = b.module.types.vector(Type::I32, 2);
    let words = b.bitcast(value, vector);
    split(b, words)
}

/// Makes a 64-bit value of type `ty` from its words. It is the inverse of [`words_of`].
pub(super) fn from_words(b: &mut Builder, words: Pair, ty: Type) -> Value {
    let vector = b.module.types.vector(Type::I32, 2);
    let words = b.compose(vector, &words);
    b.bitcast(words, ty)
}

fn bodies<'m>(module: &'m Module, functions: &[Func]) -> impl Iterator<Item = &'m Body> {
    functions.iter().flat_map(|&func| &module.functions[func].body)
}

/// Whether the source may want the upper half of a 64-bit product, which a device computes faster
/// with `i64` than with words. The sign of that is a right shift of an `i64`, together with a
/// multiplication by anything but a small constant.
///
/// Call this before type legalisation, which rounds widths such as `i33` up to `i64`.
pub(super) fn has_64_bit_product(module: &Module, functions: &[Func]) -> bool {
    let is_small = |factor| module.constants.bits(factor).is_some_and(|bits| bits < 1 << 16);
    let (mut multiplies, mut shifts) = (false, false);
    for inst in bodies(module, functions).flat_map(|body| body.insts.values()) {
        if let (Type::I64, Op::Binary { op, rhs, .. }) = (inst.ty, inst.op) {
            multiplies |= op == BinaryOp::Mul && !is_small(rhs);
            shifts |= matches!(op, BinaryOp::LShr | BinaryOp::AShr);
        }
    }
    multiplies && shifts
}

/// Whether there are 64-bit integers, and [`SplitI64`] would leave none.
pub(super) fn can_split(module: &Module, functions: &[Func]) -> bool {
    let types = &module.types;
    let insts =
        || bodies(module, functions).flat_map(|body| body.insts.keys().map(move |it| (body, it)));
    if !insts().any(|(body, inst)| body[inst].ty == Type::I64) {
        return false;
    }
    let holders = types_holding(types, |ty| ty == Type::I64);
    insts().all(|(body, inst)| {
        let is_cheap_to_split = is_cheap_to_split(module, body, inst);
        let fits = |ty| !holders.contains(ty) || (ty == Type::I64 && is_cheap_to_split);
        let mut all_fit = fits(body[inst].ty);
        body.for_each_operand(inst, |operand| {
            all_fit &= fits(body.type_of(&module.constants, operand))
        });
        all_fit
    })
}

/// Whether [`SplitI64`] can do an instruction's work with a few instructions on words.
fn is_cheap_to_split(module: &Module, body: &Body, inst: Inst) -> bool {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
    match body[inst].op {
        Op::Binary { op: Shl | LShr | AShr, rhs, .. } => module.constants.bits(rhs).is_some(),
        Op::Binary { op, .. } => matches!(op, Add | Sub | Mul | And | Or | Xor),
        Op::Cast { op, .. } => {
            matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::BitCast)
        }
        Op::Compare { .. } | Op::Select { .. } | Op::Phi { .. } | Op::Freeze { .. } => true,
        Op::ExtractElement { .. } | Op::InsertElement { .. } => true,
        _ => false,
    }
}

/// The rewrite, in which each `i64` becomes a `[2 x i32]`.
pub(super) struct SplitI64;

impl Rewrite for SplitI64 {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        Ok(if ty == Type::I64 { module.types.array(Type::I32, 2) } else { ty })
    }

    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        if b.module.constants[constant].ty != Type::I64 {
            return Ok(constant.into());
        }
        let bits = b.module.constants.bits(constant).unwrap_or(0);
        let words = [bits, bits >> 32].map(|word| b.number(Type::I32, word));
        Ok(join(b, words))
    }

    fn splits_phi(&self, types: &Types, ty: Type) -> bool {
        types[ty] == TypeData::Array { element: Type::I32, len: 2 }
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (old, constants) = (visit.old[visit.inst], &b.module.constants);
        let mut has_i64 = old.ty == Type::I64;
        visit.old.for_each_operand(visit.inst, |operand| {
            has_i64 |= visit.old.type_of(constants, operand) == Type::I64;
        });
        if !has_i64 {
            return Ok(None);
        }
        let words = match visit.op {
            Op::Binary { op, lhs, rhs, .. } => {
                let (x, y) = (split(b, lhs), split(b, rhs));
                binary(b, op, x, y)
            }
            Op::Select { condition, if_true, if_false, .. } => {
                let (x, y) = (split(b, if_true), split(b, if_false));
                [0, 1].map(|word| b.select(condition, x[word], y[word]))
            }
            Op::Freeze { value } => split(b, value).map(|word| b.freeze(word)),
            Op::Cast { value, .. } if b.type_of(value) == visit.ty => return Ok(Some(value)),
            Op::Cast { op, value, .. } if old.ty == Type::I64 => widen(b, op, value),
            op => return Ok(Some(from_i64_operands(b, op, visit.ty))),
        };
        Ok(Some(join(b, words)))
    }
}

fn split(b: &mut Builder, value: Value) -> Pair {
    [0, 1].map(|word| b.extract(value, word))
}

fn join(b: &mut Builder, words: Pair) -> Value {
    let ty = b.module.types.array(Type::I32, 2);
    b.compose(ty, &words)
}

/// Expands a cast to `i64`.
fn widen(b: &mut Builder, op: CastOp, value: Value) -> Pair {
    if op == CastOp::BitCast {
        return words_of(b, value);
    }
    let low = b.cast(op, value, Type::I32);
    [low, if op == CastOp::SExt { b.ashr(low, 31) } else { b.zero(Type::I32) }]
}

/// Expands an instruction that has an `i64` operand and a result of another type.
fn from_i64_operands(b: &mut Builder, mut op: Op, ty: Type) -> Value {
    match op {
        Op::Compare { predicate, lhs, rhs, .. } => {
            let (x, y) = (split(b, lhs), split(b, rhs));
            compare(b, predicate, x, y)
        }
        Op::Cast { op: CastOp::BitCast, value, .. } => {
            let words = split(b, value);
            from_words(b, words, ty)
        }
        Op::Cast { value, .. } => {
            let low = b.extract(value, 0);
            b.trunc(low, ty)
        }
        Op::ExtractElement { ref mut index, .. } | Op::InsertElement { ref mut index, .. } => {
            *index = b.extract(*index, 0);
            b.push(op, ty)
        }
        _ => unreachable!("`can_split` has seen every instruction"),
    }
}

/// Compares the high words, or the low words as unsigned numbers if the high ones are equal.
fn compare(b: &mut Builder, predicate: Predicate, x: Pair, y: Pair) -> Value {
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

fn binary(b: &mut Builder, op: BinaryOp, x: Pair, y: Pair) -> Pair {
    use BinaryOp::{AShr, Add, LShr, Mul, Shl, Sub};
    if matches!(op, Shl | LShr | AShr) {
        return shift(b, op, x, b.constant_bits(y[0]).unwrap_or(0) % 64);
    }
    let low = b.binary(op, x[0], y[0]);
    let high = match op {
        Add | Sub => {
            let (less, more) = if op == Add { (low, x[0]) } else { (x[0], y[0]) };
            let wraps = b.compare(Predicate::Ult, less, more);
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
fn high_product(b: &mut Builder, x: Value, y: Value) -> Value {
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
