//! Reads blocks of constants.
//!
//! A constant may refer to a later one in its block. Constants without operands are made at once,
//! and so are aggregates whose members have been. Expressions and the other aggregates are deferred
//! to the end of the block, where a depth-first search makes each after its operands.

use llspv_ir::{
    CastOp, Constant, ConstantKind, EntityRef, FastMath, Flags, FloatKind, InlineAsm, Inst, List,
    Op, Result, Type, TypeData, Value,
};
use smallvec::SmallVec;

use super::bits::signed;
use super::codes::{self, block, constant};
use super::record::{Operands, Record};
use super::stream::{Codes, Stream};
use super::{Operand, Reader, corrupt, undefined};
use crate::upgrade;

/// A constant that is yet to be made. Its operands are [`reference()`]s.
pub(super) struct Deferred {
    id: usize,
    /// `None` for an aggregate.
    op: Option<Op>,
    pool: Vec<Value>,
    visited: bool,
}

impl Deferred {
    /// Calls `visit` with the number of each value that the constant is made of.
    pub fn for_each_operand(&self, mut visit: impl FnMut(usize)) {
        let visit = |operand| referent(operand).into_iter().for_each(&mut visit);
        match self.op {
            Some(op) => op.for_each_operand(&self.pool, &[], visit),
            None => self.pool.iter().copied().for_each(visit),
        }
    }
}

/// Returns a placeholder that carries a number, disguised as an instruction, which no real constant
/// can be. In a [`Deferred`] the number is that of a value. In [`Reader::values`] it is the index
/// of a [`Deferred`].
fn reference(id: u64) -> Value {
    Inst::new(id.min(i32::MAX as u64) as usize).into()
}

/// Returns the number in a placeholder, or `None` for a real constant.
fn referent(reference: Value) -> Option<usize> {
    reference.inst().map(Inst::index)
}

impl Reader<'_> {
    pub(super) fn read_constants(&mut self, stream: &mut Stream) -> Result<()> {
        let first = self.values.len();
        let mut ty = Type::I32;
        let mut deferred = Vec::new();
        stream.records(block::CONSTANTS, Codes::ALL, |code, mut record| {
            if code == constant::SET_TYPE {
                ty = self.ty(record.next()?)?;
                return Ok(());
            }
            let value = self.constant_record(self.values.len(), ty, code, record, &mut deferred)?;
            self.values.push(Operand { value, ty });
            Ok(())
        })?;
        if self.skipped.is_some() {
            let mut operands = Vec::new();
            deferred.iter().for_each(|it| it.for_each_operand(|id| operands.push(id)));
            operands.into_iter().try_for_each(|id| self.make_value(id))?;
        }
        self.make_deferred(first, deferred)
    }

    /// Returns the constant that is the value `id`, or a reference to its new entry in `deferred`.
    #[inline]
    pub(super) fn constant_record(
        &mut self,
        id: usize,
        ty: Type,
        code: u32,
        record: Record,
        deferred: &mut Vec<Deferred>,
    ) -> Result<Value> {
        if let Some(constant) = self.plain_constant(code, record, ty)? {
            return Ok(constant.into());
        }
        let mut pool = Vec::new();
        let op = self.constant_operation(code, record, ty, &mut pool)?;
        deferred.push(Deferred { id, op, pool, visited: false });
        Ok(reference(deferred.len() as u64 - 1))
    }

    /// Makes the constant of a record that need not wait for other constants, or else returns
    /// `None`.
    #[inline]
    fn plain_constant(
        &mut self,
        code: u32,
        mut record: Record,
        ty: Type,
    ) -> Result<Option<Constant>> {
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        Ok(Some(match code {
            constant::NULL => constants.zero(types, ty),
            constant::UNDEF => constants.undef(ty),
            constant::POISON => constants.poison(ty),
            constant::INTEGER | constant::BYTE if types.int_bits(ty).is_some() => {
                constants.signed(types, ty, signed(record.next()?))
            }
            constant::INTEGER
            | constant::BYTE
            | constant::WIDE_INTEGER
            | constant::WIDE_BYTE
            | constant::FLOAT => self.number_or_splat(code, record, ty)?,
            constant::STRING | constant::DATA => self.data(ty, record, &[])?,
            constant::C_STRING => self.data(ty, record, &[0])?,
            constant::AGGREGATE => {
                let member =
                    |&id: &u64| self.values.get(usize::try_from(id).ok()?)?.value.constant();
                let mut members = Vec::with_capacity(record.0.len());
                members.extend(record.0.iter().map_while(member));
                if members.len() < record.0.len() {
                    return Ok(None);
                }
                self.aggregate(ty, members)?
            }
            constant::BLOCK_ADDRESS => {
                // The function comes first, with its type.
                record.take(2)?;
                upgrade::block_address(&mut self.module, ty, record.next()?)
            }
            constant::ASM | constant::OLD_ASM | constant::OLDER_ASM => {
                record.take((code == constant::ASM).into())?;
                let side_effects = record.next()? & 1 != 0;
                let mut string = || {
                    let len = record.next()?;
                    record.take(len).map(|text| self.symbol(text))
                };
                let asm = InlineAsm { text: string()?, constraints: string()?, side_effects };
                self.module.constants.intern(ty, ConstantKind::InlineAsm(Box::new(asm)))
            }
            _ => return Ok(None),
        }))
    }

    fn number_or_splat(&mut self, code: u32, mut record: Record, ty: Type) -> Result<Constant> {
        self.spend(self.module.types.lanes(ty).unwrap_or(0) as usize)?;
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        let lane = types.scalar(ty);
        let number = match (code, &types[lane]) {
            (constant::FLOAT, TypeData::Float(FloatKind::X86Fp80)) => {
                let (high, low) = (record.next()?, record.next()?);
                constants.wide_number(types, lane, &[high << 16 | low & 0xFFFF, high >> 48], false)
            }
            (constant::FLOAT, TypeData::Float(kind)) if kind.bits() <= 64 => {
                constants.number(types, lane, record.next()?)
            }
            (constant::FLOAT, TypeData::Float(_)) => {
                constants.wide_number(types, lane, record.0, false)
            }
            (constant::INTEGER | constant::BYTE, TypeData::Int(_)) => {
                constants.signed(types, lane, signed(record.next()?))
            }
            (constant::WIDE_INTEGER | constant::WIDE_BYTE, TypeData::Int(_)) => {
                let words = record.0.iter().map(|&word| signed(word) as u64);
                constants.wide_number(types, lane, &words.collect::<SmallVec<[_; 4]>>(), false)
            }
            _ => return Err(self.wrong_type(ty, "a number")),
        };
        Ok(constants.splat(types, ty, number))
    }

    /// Makes an array or a vector of the numbers in `record`, followed by those in `more`.
    fn data(&mut self, ty: Type, record: Record, more: &[u64]) -> Result<Constant> {
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        let (TypeData::Array { element, .. } | TypeData::Vector { element, .. }) = types[ty] else {
            return Err(self.wrong_type(ty, "a table"));
        };
        let is_number = matches!(types[element], TypeData::Int(..=64) | TypeData::Float(_));
        if !is_number || types.member_count(ty) != Some((record.0.len() + more.len()) as u64) {
            return Err(self.wrong_type(ty, "a table"));
        }
        Ok(constants.numbers(types, ty, record.0.iter().chain(more).copied()))
    }

    /// Decodes an expression, or returns `None` for an aggregate. Members and indices go into
    /// `pool`.
    fn constant_operation(
        &self,
        code: u32,
        mut record: Record,
        ty: Type,
        pool: &mut Vec<Value>,
    ) -> Result<Option<Op>> {
        let types = &self.module.types;
        // Operands are picked by index, because some are preceded by their type.
        let at = |index| {
            record.0.get(index).copied().map(reference).ok_or_else(|| undefined("an operand"))
        };
        let (flags, math) = (Flags::empty(), FastMath::empty());
        Ok(Some(match code {
            constant::AGGREGATE => {
                pool.extend(record.0.iter().copied().map(reference));
                return Ok(None);
            }
            constant::BINARY => {
                let (lhs, rhs, code) = (at(1)?, at(2)?, record.at_or_zero(0));
                let op =
                    codes::binary(code, types.is_float(types.scalar(ty)), record.at_or_zero(3));
                let (op, flags, _) = op.ok_or_else(|| self.unknown("operator", code))?;
                Op::Binary { op, flags, math, lhs, rhs }
            }
            constant::UNARY => Op::FNeg { math, value: at(1)? },
            constant::CAST => {
                let (value, code) = (at(2)?, record.next()?);
                let (op, ..) = codes::cast(code, 0).ok_or_else(|| self.unknown("cast", code))?;
                let op = upgrade::cast_op(types, op, self.ty(record.next()?)?, ty);
                Op::Cast { op, flags, math, value }
            }
            // Both are the plain address of their operand.
            constant::DSO_LOCAL | constant::NO_CFI => {
                Op::Cast { op: CastOp::BitCast, flags, math, value: at(1)? }
            }
            constant::COMPARE => {
                let (lhs, rhs, code) = (at(1)?, at(2)?, record.at_or_zero(3));
                let predicate = codes::comparison(code, 0);
                let (predicate, ..) = predicate.ok_or_else(|| self.unknown("predicate", code))?;
                Op::Compare { predicate, flags, math, lhs, rhs }
            }
            constant::SELECT => {
                Op::Select { math, condition: at(0)?, if_true: at(1)?, if_false: at(2)? }
            }
            constant::EXTRACT_ELEMENT => Op::ExtractElement { vector: at(1)?, index: at(3)? },
            constant::INSERT_ELEMENT => {
                Op::InsertElement { vector: at(0)?, element: at(1)?, index: at(3)? }
            }
            constant::SHUFFLE => Op::ShuffleVector { first: at(0)?, second: at(1)?, mask: at(2)? },
            constant::RESIZING_SHUFFLE => {
                Op::ShuffleVector { first: at(1)?, second: at(2)?, mask: at(3)? }
            }
            constant::GEP
            | constant::OLD_GEP
            | constant::INBOUNDS_GEP
            | constant::RANGE_GEP
            | constant::INDEX_RANGE_GEP => self.constant_gep(code, record, pool)?,
            constant::PTRAUTH | constant::OLD_PTRAUTH => return Err(self.unsupported("`ptrauth`")),
            _ => return Err(self.unknown("constant code", code)),
        }))
    }

    fn constant_gep(&self, code: u32, mut record: Record, pool: &mut Vec<Value>) -> Result<Op> {
        let source = self.ty(record.next()?)?;
        let flags = codes::gep_flags(match code {
            constant::OLD_GEP => 0,
            constant::INBOUNDS_GEP => 1,
            constant::INDEX_RANGE_GEP => record.next()? & 1,
            _ => record.next()?,
        });
        if code == constant::RANGE_GEP {
            let bits = record.next()?;
            record.skip_range(bits)?;
        }
        let mut operands = record.0.as_chunks().0.iter().map(|&[_type, id]| reference(id));
        let base = operands.next().ok_or_else(|| undefined("an operand"))?;
        Ok(Op::Gep { flags, source, base, indices: List::push(pool, operands) })
    }

    /// Makes each deferred constant after its operands. The block's values start at `first`.
    pub(super) fn make_deferred(
        &mut self,
        first: usize,
        mut deferred: Vec<Deferred>,
    ) -> Result<()> {
        let waiting = |values: &[Operand], id: usize| {
            values.get(id).filter(|_| id >= first).and_then(|operand| referent(operand.value))
        };
        let mut stack: Vec<usize> = (0..deferred.len()).rev().collect();
        while let Some(&top) = stack.last() {
            let entry = &mut deferred[top];
            if waiting(&self.values, entry.id).is_none() {
                stack.pop();
            } else if entry.visited {
                // All operands are made by this point, unless they form a cycle, which `make`
                // refuses.
                self.values[entry.id].value = self.make(entry)?.into();
            } else {
                entry.visited = true;
                entry.for_each_operand(|id| stack.extend(waiting(&self.values, id)));
            }
        }
        Ok(())
    }

    fn make(&mut self, entry: &mut Deferred) -> Result<Constant> {
        let ty = self.values[entry.id].ty;
        let mut pool = std::mem::take(&mut entry.pool);
        let resolve = |operand| self.values.get(referent(operand)?)?.value.constant();
        let missing = || corrupt("a constant is made of itself, or of what is no constant");
        let Some(mut op) = entry.op else {
            let members = pool.into_iter().map(resolve).collect::<Option<_>>();
            return self.aggregate(ty, members.ok_or_else(missing)?);
        };
        let mut complete = true;
        op.map_operands(&mut pool, &mut [], |operand| {
            let constant = resolve(operand);
            complete &= constant.is_some();
            constant.map_or(operand, Value::from)
        });
        if !complete {
            return Err(missing());
        }
        let constant = upgrade::expression(&mut self.module, ty, op, pool);
        self.module.constants.check_limits(constant).and(Ok(constant))
    }

    fn aggregate(&mut self, ty: Type, members: Vec<Constant>) -> Result<Constant> {
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        let fits = |(&member, index)| types.member(ty, index) == Some(constants[member].ty);
        if types.member_count(ty) != Some(members.len() as u64)
            || !members.iter().zip(0..).all(fits)
        {
            return Err(self.wrong_type(ty, "an aggregate"));
        }
        let constant = constants.aggregate(types, ty, members);
        constants.check_limits(constant).and(Ok(constant))
    }
}
