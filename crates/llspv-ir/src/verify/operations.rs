//! Checks the types and flags of arithmetic, casts, comparisons, and the operations on vectors and
//! aggregates. The same rules serve instructions and constant expressions.

use std::cell::Cell;
use std::ops::Deref;

use cranelift_entity::PrimaryMap;

use super::require;
use super::types::{Class, Shapes, Want};
use crate::{
    CastOp, ConstantKind, Edge, FastMath, Fault, Flags, Inst, Instruction, Op, Predicate, Result,
    Type, Value, ValueKind, print,
};

/// The tables in which the operands of a body's instructions, or of one constant expression, are
/// looked up.
pub(super) struct Operands<'a> {
    pub shapes: &'a Shapes<'a>,
    pub insts: &'a PrimaryMap<Inst, Instruction>,
    pub values: &'a [Value],
    pub edges: &'a [Edge],
    pub defined: Defined,
}

/// The instructions that are known, without a dominator tree, to dominate the one being checked:
/// the parameters, the entry block, and the earlier instructions of the same block.
///
/// Most operands are among those. [`Operands::type_of`] is called for every operand anyway, so it
/// notes when one is not, and only then are the instruction's operands visited a second time.
#[derive(Default)]
pub(super) struct Defined {
    /// Every instruction before this index is defined. Those are the parameters, and once the entry
    /// block has been checked, its instructions too.
    pub prefix_end: u32,
    /// The first instruction of the current block.
    pub start: u32,
    /// How many instructions of the current block have been checked.
    pub count: u32,
    /// Whether the current instruction has an operand outside those two ranges, or one that is a
    /// function, and so may be an intrinsic.
    pub needs_second_look: Cell<bool>,
}

impl Defined {
    #[inline]
    pub fn contains(&self, inst: Inst) -> bool {
        inst.0.wrapping_sub(self.start) < self.count || inst.0 < self.prefix_end
    }
}

impl<'a> Deref for Operands<'a> {
    type Target = Shapes<'a>;

    #[inline]
    fn deref(&self) -> &Shapes<'a> {
        self.shapes
    }
}

pub(super) const RESULT: &str = "the result";

impl Operands<'_> {
    /// Returns the type of an operand, and notes if the operand needs a second look.
    #[inline(always)]
    pub fn type_of(&self, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => {
                if !self.defined.contains(inst) {
                    self.defined.needs_second_look.set(true);
                }
                self.insts[inst].ty
            }
            ValueKind::Constant(constant) => {
                let data = &self.module.constants[constant];
                if let ConstantKind::Function(_) = data.kind {
                    self.defined.needs_second_look.set(true);
                }
                data.ty
            }
        }
    }

    #[cold]
    pub fn blame_foreign_type(&self, fault: Fault, op: &Op, ty: Type) -> Fault {
        let mut involved = vec![ty];
        op.for_each_operand(self.values, self.edges, |it| involved.push(self.type_of(it)));
        if let Op::Gep { source, .. } = *op {
            involved.push(source);
        }
        self.shapes.blame_foreign_type(fault, involved)
    }

    /// Checks an operation whose result has the type `ty`. Calls, bundles, phis and terminators are
    /// left to [`super::code`], and are refused here.
    #[inline(always)]
    pub fn check(&self, op: &Op, ty: Type) -> Result<()> {
        match *op {
            Op::Binary { op, flags, math, lhs, rhs } => {
                self.same("the first operand", self.type_of(lhs), ty)?;
                self.same("the second operand", self.type_of(rhs), ty)?;
                self.want(RESULT, ty, if op.is_float() { Want::FLOATS } else { Want::INTS })?;
                check_flags(flags, || Flags::of_binary(op), math, || op.is_float())
            }
            Op::FNeg { value, .. } => {
                self.same("the operand", self.type_of(value), ty)?;
                self.want(RESULT, ty, Want::FLOATS)
            }
            Op::Freeze { value } => {
                self.same("the operand", self.type_of(value), ty)?;
                self.want(RESULT, ty, Want::DATA)
            }
            Op::Cast { op, flags, math, value } => {
                let from = self.type_of(value);
                self.cast(op, from, ty)?;
                let is_float = || self.is(ty, Class::FLOATS) || self.is(from, Class::FLOATS);
                check_flags(flags, || Flags::of_cast(op), math, is_float)
            }
            Op::Compare { predicate, flags, math, lhs, rhs } => {
                self.compare(predicate, self.type_of(lhs), self.type_of(rhs), ty)?;
                let allowed =
                    || if predicate.is_float() { Flags::empty() } else { Flags::SAME_SIGN };
                check_flags(flags, allowed, math, || predicate.is_float())
            }
            Op::Select { math, condition, if_true, if_false } => {
                self.same("the first choice", self.type_of(if_true), ty)?;
                self.same("the second choice", self.type_of(if_false), ty)?;
                self.want(RESULT, ty, Want::DATA)?;
                self.math_of_result(math, ty)?;
                match self.type_of(condition) {
                    Type::I1 => Ok(()),
                    mask => self.mask("the condition", mask, ty),
                }
            }
            Op::ExtractElement { vector, index } => self.lane(self.type_of(vector), index, ty),
            Op::InsertElement { vector, element, index } => {
                self.same("the vector", self.type_of(vector), ty)?;
                self.lane(ty, index, self.type_of(element))
            }
            Op::ShuffleVector { first, second, mask } => {
                self.same("the second vector", self.type_of(second), self.type_of(first))?;
                self.shuffle(self.type_of(first), mask, ty)
            }
            Op::ExtractValue { aggregate, index } => {
                self.member(self.type_of(aggregate), index, ty)
            }
            Op::InsertValue { aggregate, member, index } => {
                self.same("the aggregate", self.type_of(aggregate), ty)?;
                self.member(ty, index, self.type_of(member))
            }
            _ => self.check_memory(op, ty),
        }
    }

    /// Checks the fast-math flags of a `select`, a phi or a call, where the result's type decides
    /// whether they are allowed.
    #[inline]
    pub fn math_of_result(&self, math: FastMath, ty: Type) -> Result<()> {
        let is_float = || self.is(ty, Class::FLOATS.union(Class::AGGREGATE));
        check_flags(Flags::empty(), Flags::empty, math, is_float)
    }

    fn cast(&self, op: CastOp, from: Type, to: Type) -> Result<()> {
        let (source, target) = (self.shape(from), self.shape(to));
        let bits = |ty| self.module.types.bits(ty);
        let between =
            |from: Class, to: Class| source.class.intersects(from) && target.class.intersects(to);
        let lanewise = |from, to| between(from, to) && source.lanes == target.lanes;
        let (ints, floats) = (Class::INTS, Class::FLOATS);
        let (pointers, addresses) = (Class::POINTERS, Class::POINTERS | Class::HANDLE);
        let like_handle = Class::HANDLE | Class::POINTER | Class::INT;
        let of_handle =
            || between(Class::HANDLE, like_handle) || between(like_handle, Class::HANDLE);
        let fits = match op {
            CastOp::Trunc => lanewise(ints, ints) && bits(from) > bits(to),
            CastOp::ZExt | CastOp::SExt => lanewise(ints, ints) && bits(from) < bits(to),
            CastOp::FpTrunc => lanewise(floats, floats) && bits(from) > bits(to),
            CastOp::FpExt => lanewise(floats, floats) && bits(from) < bits(to),
            CastOp::FpToUi | CastOp::FpToSi => lanewise(floats, ints),
            CastOp::UiToFp | CastOp::SiToFp => lanewise(ints, floats),
            CastOp::PtrToInt => lanewise(addresses, ints),
            CastOp::PtrToAddr => lanewise(pointers, ints),
            CastOp::IntToPtr => lanewise(ints, addresses),
            CastOp::AddrSpaceCast => {
                (lanewise(pointers, pointers) && source.scalar != target.scalar) || of_handle()
            }
            CastOp::BitCast if between(pointers, pointers) => {
                source.scalar == target.scalar && source.lanes.max(1) == target.lanes.max(1)
            }
            CastOp::BitCast => {
                (between(Class::NUMBERS, Class::NUMBERS) && bits(from) == bits(to)) || of_handle()
            }
        };
        if fits {
            return Ok(());
        }
        let [from, to] = [from, to].map(|ty| print::ty(self.module, ty));
        Err(Fault::invalid(format!("`{}` cannot convert `{from}` to `{to}`", op.keyword())))
    }

    fn compare(&self, predicate: Predicate, lhs: Type, rhs: Type, ty: Type) -> Result<()> {
        const ICMP_OPERAND: &Want = &Want(
            Class::INTS.union(Class::POINTERS).union(Class::HANDLE),
            "an integer, a pointer or a vector of either",
        );
        self.same("the second operand", rhs, lhs)?;
        self.want(
            "the operand",
            lhs,
            if predicate.is_float() { Want::FLOATS } else { ICMP_OPERAND },
        )?;
        self.mask(RESULT, ty, lhs)
    }

    /// Requires one `i1` for each lane of `like`.
    fn mask(&self, what: &str, mask: Type, like: Type) -> Result<()> {
        match (self.shape(mask), self.shape(like).lanes) {
            (mask, lanes) if mask.scalar == Type::I1 && mask.lanes == lanes => Ok(()),
            (_, 0) => Err(self.mismatch(what, mask, Type::I1)),
            (_, lanes) => Err(self.wrong(what, mask, &format!("`<{lanes} x i1>`"))),
        }
    }

    #[inline]
    fn lane(&self, vector: Type, index: Value, element: Type) -> Result<()> {
        self.want("the first operand", vector, Want::VECTOR)?;
        self.want("the index", self.type_of(index), Want::INT)?;
        self.same("the element", element, self.shape(vector).scalar)
    }

    fn shuffle(&self, vector: Type, mask: Value, ty: Type) -> Result<()> {
        self.want("the first operand", vector, Want::VECTOR)?;
        let (source, picks, result) =
            (self.shape(vector), self.shape(self.type_of(mask)), self.shape(ty));
        if picks.lanes == 0 || picks.scalar != Type::I32 {
            return Err(self.wrong("the mask", self.type_of(mask), "a vector of `i32`"));
        }
        if (result.scalar, result.lanes) != (source.scalar, picks.lanes) {
            return Err(self.wrong(
                RESULT,
                ty,
                "a vector with an element for each lane of the mask",
            ));
        }
        let constants = &self.module.constants;
        let picks_lane = |&pick| match constants[pick].kind {
            ConstantKind::Bits(lane) => lane < 2 * u64::from(source.lanes),
            _ => constants.is_undefined(pick),
        };
        let fits = mask.constant().is_some_and(|mask| match &constants[mask].kind {
            ConstantKind::Aggregate(picks) => picks.iter().all(picks_lane),
            kind => *kind == ConstantKind::Zero || constants.is_undefined(mask),
        });
        require(fits, "a shuffle's mask must be constant, and name lanes of its two vectors")
    }

    fn member(&self, aggregate: Type, index: u32, member: Type) -> Result<()> {
        self.want("the first operand", aggregate, Want::AGGREGATE)?;
        match self.module.types.aggregate_member(aggregate, index) {
            Some(expected) => self.same("the member", member, expected),
            None => Err(self.no_member(aggregate, index.into())),
        }
    }

    #[cold]
    pub fn no_member(&self, ty: Type, index: u64) -> Fault {
        Fault::invalid(format!("`{}` has no member {index}", print::ty(self.module, ty)))
    }
}

/// Checks an operation's flags and fast-math flags. Most operations have none, so the closures that
/// say what is allowed are called only for those that do.
#[inline]
pub(super) fn check_flags(
    flags: Flags,
    allowed: impl FnOnce() -> Flags,
    math: FastMath,
    is_float: impl FnOnce() -> bool,
) -> Result<()> {
    require(flags.is_empty() || allowed().contains(flags), "a flag does not suit the operation")?;
    require(math.is_empty() || is_float(), "fast-math flags apply only to floating point")
}
