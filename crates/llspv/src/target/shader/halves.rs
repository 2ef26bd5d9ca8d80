//! Does without 64-bit integers where they are only the compiler's: wide indices and counters, sums
//! of series in 33 bits, and pairs of words. Each becomes two words, of which one is mostly unused.

use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Constant, Func, Inst, Module, Op, Predicate, Result, Rewrite,
    Type, TypeData, Types, Value, Visit,
};

use llspv_passes::opaque::types_holding;

/// The low word and the high one.
type Pair = [Value; 2];

/// The words of any value of 64 bits.
pub(super) fn words_of(b: &mut Builder, value: Value) -> Pair {
    let vector = b.module.types.vector(Type::I32, 2);
    let words = b.bitcast(value, vector);
    split(b, words)
}

/// The inverse of [`words_of`].
pub(super) fn from_words(b: &mut Builder, words: Pair, ty: Type) -> Value {
    let vector = b.module.types.vector(Type::I32, 2);
    let words = b.compose(vector, &words);
    b.bitcast(words, ty)
}

fn bodies<'m>(module: &'m Module, functions: &[Func]) -> impl Iterator<Item = &'m Body> {
    functions.iter().flat_map(|&func| &module.functions[func].body)
}

/// Whether the source may want the upper half of a 64-bit product, which a device finds faster than
/// code on words. Ask before odd widths are rounded up.
pub(super) fn has_long_product(module: &Module, functions: &[Func]) -> bool {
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

/// Whether there are 64-bit integers, and [`Halves`] would leave none.
pub(super) fn can_halve(module: &Module, functions: &[Func]) -> bool {
    let types = &module.types;
    let insts =
        || bodies(module, functions).flat_map(|body| body.insts.keys().map(move |it| (body, it)));
    if !insts().any(|(body, inst)| body[inst].ty == Type::I64) {
        return false;
    }
    let holders = types_holding(types, |ty| ty == Type::I64);
    insts().all(|(body, inst)| {
        let is_cheap = is_cheap(module, body, inst);
        let fits = |ty| !holders.contains(ty) || (ty == Type::I64 && is_cheap);
        let mut all_fit = fits(body[inst].ty);
        body.for_each_operand(inst, |operand| {
            all_fit &= fits(body.type_of(&module.constants, operand))
        });
        all_fit
    })
}

fn is_cheap(module: &Module, body: &Body, inst: Inst) -> bool {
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

pub(super) struct Halves;

impl Rewrite for Halves {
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
        let mut is_long = old.ty == Type::I64;
        visit.old.for_each_operand(visit.inst, |operand| {
            is_long |= visit.old.type_of(constants, operand) == Type::I64;
        });
        if !is_long {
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
            op => return Ok(Some(consume(b, op, visit.ty))),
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

fn widen(b: &mut Builder, op: CastOp, value: Value) -> Pair {
    if op == CastOp::BitCast {
        return words_of(b, value);
    }
    let low = b.cast(op, value, Type::I32);
    [low, if op == CastOp::SExt { b.ashr(low, 31) } else { b.zero(Type::I32) }]
}

/// An instruction that takes 64 bits and gives something else.
fn consume(b: &mut Builder, mut op: Op, ty: Type) -> Value {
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
        _ => unreachable!("`can_halve` has seen every instruction"),
    }
}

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
        return shift(b, op, x, b.known(y[0]).unwrap_or(0) % 64);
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

fn shift(b: &mut Builder, op: BinaryOp, [low, high]: Pair, by: u64) -> Pair {
    use BinaryOp::{AShr, LShr, Shl};
    // Bits leave the first word for the second.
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
