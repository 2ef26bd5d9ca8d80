//! Decodes the records of instructions.
//!
//! The common ones are generic over [`Operands`], so that they can be read straight from the stream
//! as well as from a decoded [`Record`].

use llspv_ir::{
    Access, AddressSpace, Align, AttributeList, CallSiteData, CallingConvention, ConstantKind,
    Edge, FastMath, List, Op, Ordering, Result, SyncScope, Type, TypeData, Value,
};
use smallvec::SmallVec;

use super::bits::signed;
use super::codes::{self, inst};
use super::debug::{DECLARE, DESCRIBE};
use super::globals::{DROPPED, alignment};
use super::record::{Operands, Record};
use super::{Operand, Reader, corrupt, lookup};
use crate::upgrade;

impl Reader<'_> {
    /// Reads one of the instructions that have few operands and make up most code. For any other,
    /// it reads nothing and returns false.
    #[inline(always)]
    pub(super) fn common_instruction(
        &mut self,
        code: u32,
        record: &mut impl Operands,
    ) -> Result<bool> {
        match code {
            inst::BINARY => self.binary(record)?,
            inst::CAST => self.cast(record)?,
            inst::COMPARE => self.compare(record)?,
            inst::LOAD => self.load(record, false)?,
            inst::STORE => self.store(record, false)?,
            inst::ALLOCA => self.alloca(record)?,
            inst::BRANCH => self.branch(record)?,
            inst::EXTRACT_ELEMENT | inst::INSERT_ELEMENT | inst::SHUFFLE => {
                self.lanes(code, record)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn instruction(&mut self, code: u32, record: Record) -> Result<()> {
        match code {
            inst::GEP => self.gep(record),
            inst::CALL => self.call(record),
            inst::PHI => self.phi(record),
            _ => self.rarer_instruction(code, record),
        }
    }

    #[inline(never)]
    fn rarer_instruction(&mut self, code: u32, mut record: Record) -> Result<()> {
        match code {
            inst::ATOMIC_LOAD => self.load(&mut record, true)?,
            inst::ATOMIC_STORE => self.store(&mut record, true)?,
            inst::ATOMIC_RMW | inst::OLD_ATOMIC_RMW => self.atomic_rmw(code, record)?,
            inst::CMPXCHG => self.cmpxchg(record)?,
            inst::EXTRACT_VALUE | inst::INSERT_VALUE => self.member(code, record)?,
            inst::SWITCH => self.switch(record)?,
            inst::UNREACHABLE | inst::RESUME | inst::CLEANUP_RETURN => {
                self.terminate(Op::Unreachable)
            }
            inst::RETURN if record.is_empty() => self.terminate(Op::Return { value: None }),
            inst::RETURN => {
                let value = Some(self.operand(&mut record)?.value);
                self.terminate(Op::Return { value });
            }
            inst::SELECT => {
                let Operand { value: if_true, ty } = self.operand(&mut record)?;
                let if_false = self.value(&mut record)?;
                let condition = self.operand(&mut record)?.value;
                let math = codes::fast_math(record.next_or_zero());
                self.push(Op::Select { math, condition, if_true, if_false }, ty);
            }
            inst::UNARY => {
                let Operand { value, ty } = self.operand(&mut record)?;
                match record.next()? {
                    0 => self.push(
                        Op::FNeg { math: codes::fast_math(record.next_or_zero()), value },
                        ty,
                    ),
                    code => return Err(self.unknown("unary operator", code)),
                }
            }
            inst::FREEZE => {
                let Operand { value, ty } = self.operand(&mut record)?;
                self.push(Op::Freeze { value }, ty);
            }
            inst::FENCE => {
                let (ordering, scope) = self.synchronization(&mut record)?;
                self.push(Op::Fence { ordering, scope }, Type::VOID);
            }
            inst::VA_ARG => {
                record.next()?;
                let list = self.value(&mut record)?;
                self.push(Op::VaArg { list }, self.ty(record.next()?)?);
            }
            inst::INDIRECT_BRANCH => self.indirect_branch(record)?,
            inst::CALL_AND_BRANCH => return Err(self.unsupported("`callbr`")),
            inst::INVOKE => self.invoke(record)?,
            inst::LANDING_PAD => self.pad(self.ty(record.next()?)?),
            inst::CATCH_PAD | inst::CLEANUP_PAD => self.pad(Type::TOKEN),
            inst::CATCH_SWITCH => {
                self.pad(Type::TOKEN);
                self.terminate(Op::Unreachable);
            }
            inst::CATCH_RETURN => {
                record.next()?;
                self.terminate(Op::Jump { target: self.block(record.next()?)? });
            }
            _ if self.common_instruction(code, &mut record)? => {}
            _ => return Err(self.unknown("instruction code", code)),
        }
        Ok(())
    }

    #[inline(always)]
    fn binary(&mut self, record: &mut impl Operands) -> Result<()> {
        let Operand { value: lhs, ty } = self.operand(record)?;
        let (rhs, code) = (self.value(record)?, record.next()?);
        let types = &self.module.types;
        if let TypeData::Foreign(_) = types[ty] {
            return Err(self.wrong_type(ty, "an operand"));
        }
        let op = codes::binary(code, types.is_float(types.scalar(ty)), record.next_or_zero());
        let (op, flags, math) = op.ok_or_else(|| self.unknown("operator", code))?;
        self.push(Op::Binary { op, flags, math, lhs, rhs }, ty);
        Ok(())
    }

    #[inline(always)]
    fn cast(&mut self, record: &mut impl Operands) -> Result<()> {
        let Operand { value, ty: from } = self.operand(record)?;
        let (ty, code) = (self.ty(record.next()?)?, record.next()?);
        let op = codes::cast(code, record.next_or_zero());
        let (op, flags, math) = op.ok_or_else(|| self.unknown("cast", code))?;
        let op = upgrade::cast_op(&self.module.types, op, from, ty);
        self.push(Op::Cast { op, flags, math, value }, ty);
        Ok(())
    }

    #[inline(always)]
    fn compare(&mut self, record: &mut impl Operands) -> Result<()> {
        let Operand { value: lhs, ty } = self.operand(record)?;
        let (rhs, code) = (self.value(record)?, record.next()?);
        let op = codes::comparison(code, record.next_or_zero());
        let (predicate, flags, math) = op.ok_or_else(|| self.unknown("predicate", code))?;
        let ty = self.module.types.shaped_like(Type::I1, ty);
        self.push(Op::Compare { predicate, flags, math, lhs, rhs }, ty);
        Ok(())
    }

    /// Reads `extractelement`, `insertelement` or `shufflevector`.
    #[inline(always)]
    fn lanes(&mut self, code: u32, record: &mut impl Operands) -> Result<()> {
        let Operand { value: vector, ty } = self.operand(record)?;
        let TypeData::Vector { element, lanes } = self.module.types[ty] else {
            return Err(self.wrong_type(ty, "a vector"));
        };
        if code == inst::EXTRACT_ELEMENT {
            let index = self.operand(record)?.value;
            self.push(Op::ExtractElement { vector, index }, element);
            return Ok(());
        }
        let (second, third) = (self.value(record)?, self.operand(record)?);
        if code == inst::INSERT_ELEMENT {
            self.push(Op::InsertElement { vector, element: second, index: third.value }, ty);
            return Ok(());
        }
        let ty = match self.module.types.lanes(third.ty) {
            Some(wanted) if wanted == lanes => ty,
            Some(wanted) => self.module.types.vector(element, wanted),
            None => return Err(self.wrong_type(third.ty, "a mask")),
        };
        let mask = upgrade::shuffle_mask(&mut self.module, third.value);
        self.push(Op::ShuffleVector { first: vector, second, mask }, ty);
        Ok(())
    }

    /// Reads `extractvalue` or `insertvalue`, which becomes a series of instructions if it has
    /// several indices.
    fn member(&mut self, code: u32, mut record: Record) -> Result<()> {
        let Operand { value: whole, ty } = self.operand(&mut record)?;
        let member = (code == inst::INSERT_VALUE).then(|| self.operand(&mut record)).transpose()?;
        let path: SmallVec<[u32; 4]> = record.0.iter().map(|&index| index as u32).collect();
        let (types, body) = (&self.module.types, &mut self.code.body);
        let last = match member {
            Some(member) => body.push_insert_path(types, whole, ty, member.value, &path),
            None => body.push_extract_path(types, whole, ty, &path),
        };
        let last = last.ok_or_else(|| self.wrong_type(ty, "an aggregate"))?;
        self.values.push(Operand { value: last.into(), ty: self.code.body[last].ty });
        Ok(())
    }
}

/// The instructions that address or access memory.
impl Reader<'_> {
    #[inline(always)]
    fn alloca(&mut self, record: &mut impl Operands) -> Result<()> {
        let allocated = self.ty(record.next()?)?;
        record.next()?;
        let count = self.value_with_id(record.next_u32()? as usize)?;
        // Three flags lie between the two parts of the alignment.
        let packed = record.next()?;
        let align = self.align_or_natural(packed & 31 | (packed >> 8 & 7) << 5, allocated)?;
        let ty = match (record.pop(), self.alloca_pointer) {
            (None, Some(ty)) => ty,
            (None, None) => {
                let space = self.module.types.data_layout().alloca_space;
                *self.alloca_pointer.insert(self.module.types.pointer(space))
            }
            (Some(space), _) => self.module.types.pointer(AddressSpace(space as u32)),
        };
        self.push(Op::Alloca { allocated, count, align }, ty);
        Ok(())
    }

    #[inline(always)]
    fn align_or_natural(&self, code: u64, ty: Type) -> Result<Align> {
        Ok(alignment(code)?.unwrap_or_else(|| self.module.types.align(ty)))
    }

    #[inline(always)]
    fn access(&self, record: &mut impl Operands, ty: Type, atomic: bool) -> Result<Access> {
        let align = self.align_or_natural(record.next()?, ty)?;
        let mut access = Access { volatile: record.next()? != 0, ..Access::plain(align) };
        if atomic {
            (access.ordering, access.scope) = self.synchronization(record)?;
        }
        Ok(access)
    }

    #[inline(always)]
    fn load(&mut self, record: &mut impl Operands, atomic: bool) -> Result<()> {
        let pointer = self.operand(record)?.value;
        let ty = self.ty(record.next()?)?;
        self.push(Op::Load { pointer, access: self.access(record, ty, atomic)? }, ty);
        Ok(())
    }

    #[inline(always)]
    fn store(&mut self, record: &mut impl Operands, atomic: bool) -> Result<()> {
        let pointer = self.operand(record)?.value;
        let Operand { value, ty } = self.operand(record)?;
        self.push(
            Op::Store { value, pointer, access: self.access(record, ty, atomic)? },
            Type::VOID,
        );
        Ok(())
    }

    #[inline(always)]
    fn gep(&mut self, mut record: Record) -> Result<()> {
        let flags = codes::gep_flags(record.next()?);
        let source = self.ty(record.next()?)?;
        let Operand { value: base, mut ty } = self.operand(&mut record)?;
        let start = self.code.body.values.len();
        while !record.is_empty() {
            let index = self.operand(&mut record)?;
            self.code.body.values.push(index.value);
            if let Some(lanes) = self.module.types.lanes(index.ty)
                && self.module.types.address_space(ty).is_some()
            {
                ty = self.module.types.vector(ty, lanes);
            }
        }
        let indices = List::since(&self.code.body.values, start);
        self.push(Op::Gep { flags, source, base, indices }, ty);
        Ok(())
    }

    fn ordering(&self, code: u64) -> Result<Ordering> {
        codes::ordering(code).ok_or_else(|| self.unknown("atomic ordering", code))
    }

    fn synchronization(&self, record: &mut impl Operands) -> Result<(Ordering, SyncScope)> {
        let ordering = self.ordering(record.next()?)?;
        // Zig's writer lists no scopes, and means the two that every release of LLVM starts with.
        let implied = [SyncScope::SingleThread, SyncScope::System];
        let scopes = if self.sync_scopes.is_empty() { &implied } else { &self.sync_scopes[..] };
        Ok((ordering, *lookup(scopes, record.next()?, "a scope")?))
    }

    /// Decodes the alignment of an atomic operation. Until LLVM 11 none was written, and the
    /// operation was aligned to its size.
    fn atomic_align(&self, code: u64, ty: Type) -> Result<Align> {
        Ok(alignment(code)?.unwrap_or_else(|| Align::covering(self.module.types.store_size(ty))))
    }

    fn atomic_rmw(&mut self, code: u32, mut record: Record) -> Result<()> {
        let pointer = self.operand(&mut record)?.value;
        let Operand { value, ty } = match code {
            inst::OLD_ATOMIC_RMW => self.operand_of_unwritten_type(&mut record)?,
            _ => self.operand(&mut record)?,
        };
        let code = record.next()?;
        let op = codes::atomic_op(code).ok_or_else(|| self.unknown("atomic operation", code))?;
        let volatile = record.next()? != 0;
        let (ordering, scope) = self.synchronization(&mut record)?;
        let align = self.atomic_align(record.next_or_zero(), ty)?;
        let access = Access { align, volatile, ordering, scope };
        self.push(Op::AtomicRmw { op, pointer, value, access }, ty);
        Ok(())
    }

    fn cmpxchg(&mut self, mut record: Record) -> Result<()> {
        let pointer = self.operand(&mut record)?.value;
        let Operand { value: expected, ty } = self.operand(&mut record)?;
        let new = self.value(&mut record)?;
        let volatile = record.next()? != 0;
        let (ordering, scope) = self.synchronization(&mut record)?;
        let (failure, weak) = (self.ordering(record.next()?)?, record.next()? != 0);
        let align = self.atomic_align(record.next_or_zero(), ty)?;
        let access = Access { align, volatile, ordering, scope };
        let ty = self.module.types.tuple(&[ty, Type::I1]);
        self.module.types.check_limits(ty)?;
        self.push(Op::CmpXchg { pointer, expected, new, access, failure, weak }, ty);
        Ok(())
    }
}

/// Calls and control flow.
impl Reader<'_> {
    fn call(&mut self, mut record: Record) -> Result<()> {
        const HAS_MATH: u64 = 1 << 17;
        let attributes = self.attribute_list(record.next()?)?;
        let packed = record.next()?;
        let convention = CallingConvention(packed as u16 >> 1 & 0x3FF);
        let math = match packed & HAS_MATH {
            0 => FastMath::empty(),
            _ => codes::fast_math(record.next()?),
        };
        self.call_operands(record, attributes, convention, math)
    }

    /// Reads an `invoke` as a call and a branch to its normal destination.
    fn invoke(&mut self, mut record: Record) -> Result<()> {
        let attributes = self.attribute_list(record.next()?)?;
        let convention = CallingConvention(record.next()? as u16 & 0x3FF);
        let (target, _handler) = (self.block(record.next()?)?, self.block(record.next()?)?);
        self.call_operands(record, attributes, convention, FastMath::empty())?;
        self.terminate(Op::Jump { target });
        Ok(())
    }

    /// Gives the next value number to the result of a pad, which makes no instruction.
    fn pad(&mut self, ty: Type) {
        let value = upgrade::pad(&mut self.module, &mut self.code.body, ty);
        self.values.push(Operand { value, ty });
    }

    /// Reads the signature, the callee and the arguments of a call, and appends it.
    #[inline(always)]
    fn call_operands(
        &mut self,
        mut record: Record,
        attributes: AttributeList,
        convention: CallingConvention,
        math: FastMath,
    ) -> Result<()> {
        let signature = self.ty(record.next()?)?;
        let callee = self.operand(&mut record)?;
        let Some((result, params)) = self.module.types.signature(signature) else {
            return Err(self.wrong_type(signature, "a call"));
        };
        if matches!(callee.ty, DROPPED | DECLARE | DESCRIBE) && result == Type::VOID {
            let is_kept = callee.ty != DROPPED && self.reads_debug_info();
            return if is_kept { self.debug_call(callee.ty, record) } else { Ok(()) };
        }
        let start = self.code.body.values.len();
        let fixed = record.take(params.len() as u64)?;
        if params.iter().any(|&param| param == Type::METADATA || param == Type::LABEL) {
            self.special_arguments(SmallVec::from_slice(params), fixed)?;
        } else {
            for &distance in fixed.0 {
                let value = self.value_with_id(self.value_id(distance))?;
                self.code.body.values.push(value);
            }
        }
        while !record.is_empty() {
            let value = self.operand(&mut record)?.value;
            self.code.body.values.push(value);
        }
        let args = List::since(&self.code.body.values, start);
        let data = CallSiteData { signature, attributes, convention };
        let site = match &mut self.code.last_call_sites[signature] {
            Some((last, site)) if *last == data => *site,
            last => last.insert((data, self.module.attributes.call_site(data))).1,
        };
        self.push(Op::Call { math, site, callee: callee.value, args }, result);
        Ok(())
    }

    /// Reads the fixed arguments of a call whose parameters include `metadata` or `label`.
    #[cold]
    fn special_arguments(&mut self, params: SmallVec<[Type; 8]>, record: Record) -> Result<()> {
        for (ty, &distance) in params.into_iter().zip(record.0) {
            let id = self.value_id(distance);
            let value = match ty {
                Type::METADATA => self.metadata_argument(id as u64)?,
                Type::LABEL => return Err(self.unsupported("a `label` as an argument")),
                _ => self.value_with_id(id)?,
            };
            self.code.body.values.push(value);
        }
        Ok(())
    }

    fn metadata_argument(&mut self, id: u64) -> Result<Value> {
        let node = self.node(id)?;
        Ok(self.module.constants.intern(Type::METADATA, ConstantKind::Metadata(node)).into())
    }

    #[cold]
    pub(super) fn bundle(&mut self, mut record: Record) -> Result<()> {
        const METADATA_FOLLOWS: u64 = 1 << 31;
        let tag = *lookup(&self.bundle_tags, record.next()?, "a bundle's tag")?;
        if &self.module.symbols[tag] == upgrade::PAD_BUNDLE {
            return Ok(());
        }
        let start = self.code.body.values.len();
        while !record.is_empty() {
            let value = if let [METADATA_FOLLOWS, distance, rest @ ..] = record.0 {
                record = Record(rest);
                self.metadata_argument(self.value_id(*distance) as u64)?
            } else {
                self.operand(&mut record)?.value
            };
            self.code.body.values.push(value);
        }
        let args = List::since(&self.code.body.values, start);
        self.push(Op::Bundle { tag, args }, Type::VOID);
        Ok(())
    }

    fn phi(&mut self, mut record: Record) -> Result<()> {
        let ty = self.ty(record.next()?)?;
        let (entries, flags) = record.0.as_chunks();
        let incoming =
            self.edges(entries, |reader, distance| reader.value_id(signed(distance) as u64))?;
        self.push(Op::Phi { math: codes::fast_math(Record(flags).next_or_zero()), incoming }, ty);
        Ok(())
    }

    /// Reads the pairs of a value and a block in a `phi` or a `switch`. `id` decodes the value's
    /// number.
    #[inline]
    fn edges(
        &mut self,
        pairs: &[[u64; 2]],
        id: impl Fn(&Self, u64) -> usize,
    ) -> Result<List<Edge>> {
        let start = self.code.body.edges.len();
        for &[value, block] in pairs {
            let edge =
                Edge { value: self.value_with_id(id(self, value))?, block: self.block(block)? };
            self.code.body.edges.push(edge);
        }
        Ok(List::since(&self.code.body.edges, start))
    }

    #[inline(always)]
    fn branch(&mut self, record: &mut impl Operands) -> Result<()> {
        let target = self.block(record.next()?)?;
        let op = match record.pop() {
            None => Op::Jump { target },
            Some(id) => {
                let if_false = self.block(id)?;
                Op::Branch { condition: self.value(record)?, if_true: target, if_false }
            }
        };
        self.terminate(op);
        Ok(())
    }

    fn indirect_branch(&mut self, mut record: Record) -> Result<()> {
        record.next()?;
        let address = self.value(&mut record)?;
        let blocks = record.0.iter().map(|&id| self.block(id)).collect::<Result<Vec<_>>>()?;
        let op = upgrade::indirect_branch(&mut self.code.body, address, &blocks);
        let terminator = self.code.body.insts.next_key();
        self.terminate(op);
        upgrade::number_cases(&mut self.module, &mut self.code.body, terminator);
        Ok(())
    }

    fn switch(&mut self, mut record: Record) -> Result<()> {
        record.next()?;
        let (value, default) = (self.value(&mut record)?, self.block(record.next()?)?);
        let (cases, []) = record.0.as_chunks() else {
            return Err(corrupt("a case of a switch has no target"));
        };
        let cases = self.edges(cases, |_, id| id as usize)?;
        self.terminate(Op::Switch { value, default, cases });
        Ok(())
    }
}
