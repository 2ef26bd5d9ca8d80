//! The [`Builder`]'s methods for constants, arithmetic, comparisons and casts.
//!
//! Each works on scalars and on vectors alike. They fold the common operations on constant integers
//! of up to 64 bits, and identities such as `x + 0`, so an expansion can be written for the general
//! case and still give short code.

use super::Builder;
use crate::{BinaryOp, CastOp, ConstantKind, FastMath, Flags, Op, Predicate, Type, Value};

/// An operand of a builder's method: a [`Value`], or a `u64`, which becomes a constant of the type
/// that the operation needs. That allows `b.add(index, 1)`.
pub trait Operand {
    fn value(self, b: &mut Builder, ty: Type) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Builder, _: Type) -> Value {
        self
    }
}

impl Operand for u64 {
    fn value(self, b: &mut Builder, ty: Type) -> Value {
        b.number(ty, self)
    }
}

macro_rules! binary_operations {
    ($($name:ident = $op:ident,)*) => {$(
        pub fn $name(&mut self, lhs: Value, rhs: impl Operand) -> Value {
            self.binary(BinaryOp::$op, lhs, rhs)
        }
    )*};
}

/// Constants.
impl Builder<'_> {
    /// Returns the integer or float with these bits, zero-extended or truncated, in every lane.
    pub fn number(&mut self, ty: Type, bits: u64) -> Value {
        let crate::Module { types, constants, .. } = &mut *self.module;
        let scalar = constants.number(types, types.scalar(ty), bits);
        constants.splat(types, ty, scalar).into()
    }

    /// Returns the integer `value`, sign-extended or truncated, in every lane.
    pub fn signed(&mut self, ty: Type, value: i64) -> Value {
        self.words(ty, &[value as u64], value < 0)
    }

    /// Returns the number made of `words`, least significant first, in every lane. It is extended
    /// with one bits if `ones` is true, and otherwise with zeros.
    pub fn words(&mut self, ty: Type, words: &[u64], ones: bool) -> Value {
        let crate::Module { types, constants, .. } = &mut *self.module;
        let scalar = constants.wide_number(types, types.scalar(ty), words, ones);
        constants.splat(types, ty, scalar).into()
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.module.constants.zero(&self.module.types, ty).into()
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.module.constants.poison(ty).into()
    }

    pub fn is_zero(&self, value: Value) -> bool {
        self.module.constants.is_zero_value(value)
    }

    /// Returns the bits of a constant number of up to 64 bits, or of a constant vector that has the
    /// same such number in every lane. A `zeroinitializer` counts only if its lanes are integers.
    pub fn constant_bits(&self, value: Value) -> Option<u64> {
        let constants = &self.module.constants;
        let data = &constants[value.constant()?];
        let is_vector = self.module.types.lanes(data.ty).is_some();
        match &data.kind {
            ConstantKind::Bits(bits) => Some(*bits),
            ConstantKind::Zero if is_vector && self.holds_small_integers(data.ty) => Some(0),
            ConstantKind::Aggregate(lanes) if is_vector => {
                constants.bits(lanes[0]).filter(|_| lanes.iter().all(|&lane| lane == lanes[0]))
            }
            _ => None,
        }
    }

    fn holds_small_integers(&self, ty: Type) -> bool {
        self.module.types.int_bits(self.module.types.scalar(ty)).is_some_and(|bits| bits <= 64)
    }
}

/// Arithmetic.
impl Builder<'_> {
    binary_operations! {
        add = Add, sub = Sub, mul = Mul, udiv = UDiv, urem = URem,
        shl = Shl, lshr = LShr, ashr = AShr, and = And, or = Or, xor = Xor,
    }

    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: impl Operand) -> Value {
        let ty = self.type_of(lhs);
        let rhs = rhs.value(self, ty);
        let (flags, math) = (Flags::empty(), FastMath::empty());
        self.fold_binary(op, lhs, rhs, ty)
            .unwrap_or_else(|| self.push(Op::Binary { op, flags, math, lhs, rhs }, ty))
    }

    fn fold_binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value, ty: Type) -> Option<Value> {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, UDiv, Xor};
        if lhs.inst().and(rhs.inst()).is_some() || !self.holds_small_integers(ty) {
            return None;
        }
        let width = self.lane_bits(ty);
        let ones = u64::MAX >> (64 - width);
        let bits = match (op, self.constant_bits(lhs), self.constant_bits(rhs)) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0))
            | (And | Mul | Shl | LShr | AShr, Some(0), _)
            | (Mul | UDiv, _, Some(1)) => return Some(lhs),
            (Add | Or | Xor, Some(0), _) | (And | Mul, _, Some(0)) | (Mul, Some(1), _) => {
                return Some(rhs);
            }
            (And, _, Some(mask)) if mask == ones => return Some(lhs),
            (Add, Some(a), Some(b)) => a.wrapping_add(b),
            (Sub, Some(a), Some(b)) => a.wrapping_sub(b),
            (Mul, Some(a), Some(b)) => a.wrapping_mul(b),
            (And, Some(a), Some(b)) => a & b,
            (Or, Some(a), Some(b)) => a | b,
            (Xor, Some(a), Some(b)) => a ^ b,
            (Shl, Some(a), Some(b)) if b < width => a << b,
            (LShr, Some(a), Some(b)) if b < width => a >> b,
            (AShr, Some(a), Some(b)) if b < width => (sign_extend(a, width) >> b) as u64,
            _ => return None,
        };
        Some(self.number(ty, bits))
    }

    pub fn not(&mut self, value: Value) -> Value {
        let ones = self.signed(self.type_of(value), -1);
        self.xor(value, ones)
    }

    pub fn neg(&mut self, value: Value) -> Value {
        let zero = self.zero(self.type_of(value));
        self.sub(zero, value)
    }

    /// Builds an `icmp` or an `fcmp`, whichever the predicate belongs to.
    pub fn compare(&mut self, predicate: Predicate, lhs: Value, rhs: impl Operand) -> Value {
        let rhs = rhs.value(self, self.type_of(lhs));
        let ty = self.int_like(1, self.type_of(lhs));
        let known = match (predicate, self.constant_bits(lhs), self.constant_bits(rhs)) {
            (Predicate::Eq, Some(a), Some(b)) => a == b,
            (Predicate::Ne, Some(a), Some(b)) => a != b,
            (Predicate::Ult, Some(a), Some(b)) => a < b,
            (Predicate::Ult, _, Some(0)) => false,
            (Predicate::Ult, ..) if lhs == rhs => false,
            _ => {
                let (flags, math) = (Flags::empty(), FastMath::empty());
                return self.push(Op::Compare { predicate, flags, math, lhs, rhs }, ty);
            }
        };
        self.number(ty, known.into())
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: impl Operand) -> Value {
        let ty = self.type_of(if_true);
        let if_false = if_false.value(self, ty);
        match self.constant_bits(condition) {
            Some(0) => if_false,
            None if if_true != if_false => {
                self.push(Op::Select { math: FastMath::empty(), condition, if_true, if_false }, ty)
            }
            _ => if_true,
        }
    }

    pub fn freeze(&mut self, value: Value) -> Value {
        if self.constant_bits(value).is_some() {
            return value;
        }
        self.push(Op::Freeze { value }, self.type_of(value))
    }
}

/// Casts. A cast to the type that the value already has returns the value itself.
impl Builder<'_> {
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        let from = self.type_of(value);
        match (op, self.constant_bits(value)) {
            _ if from == ty => value,
            (CastOp::Trunc | CastOp::ZExt, Some(bits)) => self.number(ty, bits),
            (CastOp::SExt, Some(bits)) => self.signed(ty, sign_extend(bits, self.lane_bits(from))),
            _ => {
                let (flags, math) = (Flags::empty(), FastMath::empty());
                self.push(Op::Cast { op, flags, math, value }, ty)
            }
        }
    }

    /// Zero-extends or truncates.
    pub fn zext(&mut self, value: Value, ty: Type) -> Value {
        self.resize(CastOp::ZExt, value, ty)
    }

    /// Sign-extends or truncates.
    pub fn sext(&mut self, value: Value, ty: Type) -> Value {
        self.resize(CastOp::SExt, value, ty)
    }

    pub fn trunc(&mut self, value: Value, ty: Type) -> Value {
        self.cast(CastOp::Trunc, value, ty)
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.cast(CastOp::BitCast, value, ty)
    }

    fn resize(&mut self, extend: CastOp, value: Value, ty: Type) -> Value {
        let shrinks = self.lane_bits(ty) < self.lane_bits(self.type_of(value));
        self.cast(if shrinks { CastOp::Trunc } else { extend }, value, ty)
    }
}

fn sign_extend(bits: u64, width: u64) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}
