//! Parses the instructions that address or access memory.
//!
//! Where the text gives no alignment, the instruction gets the one that LLVM would supply.

use llspv_ir::{
    Access, AddressSpace, Align, AtomicOp, Flags, Op, Ordering, Result, SyncScope, Type, TypeData,
};

use super::Parser;

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Result<(Op, Type)> {
        self.input.eat_word("inalloca");
        self.input.eat_word("swifterror");
        let allocated = self.value_type()?;
        let (mut count, mut align, mut space) = (None, None, AddressSpace(0));
        while self.input.eat_operand_comma() {
            if self.input.eat_word("align") {
                align = Some(self.input.alignment()?);
            } else if let Some(named) = self.address_space()? {
                space = named;
            } else if count.is_none() {
                count = Some(self.typed_value()?.1);
            } else {
                return Err(self.input.expected("`align` or `addrspace`"));
            }
        }
        let (types, constants) = (&self.module.types, &mut self.module.constants);
        let count = count.unwrap_or_else(|| constants.number(types, Type::I32, 1).into());
        let align = align.unwrap_or_else(|| types.preferred_align(allocated));
        Ok((Op::Alloca { allocated, count, align }, self.pointer(space)))
    }

    pub(super) fn gep(&mut self) -> Result<(Op, Type)> {
        let flags = self.flags(Flags::OF_GEP, false).0;
        let source = self.ty()?;
        let (mut ty, base) = self.next_value()?;
        while self.input.eat_operand_comma() {
            let (index_ty, index) = self.typed_value()?;
            self.code.values.push(index);
            ty = self.indexed(ty, index_ty)?;
        }
        let indices = self.code.body.value_list(self.code.values.drain(..));
        Ok((Op::Gep { flags, source, base, indices }, ty))
    }

    /// Returns the type of an address after one more index. A vector index makes it a vector of
    /// pointers.
    #[inline]
    pub(super) fn indexed(&mut self, address: Type, index: Type) -> Result<Type> {
        match self.module.types[address] {
            TypeData::Pointer(_) => self.shaped_like(address, index),
            _ => Ok(address),
        }
    }

    pub(super) fn load(&mut self) -> Result<(Op, Type)> {
        let (atomic, volatile) = (self.input.eat_word("atomic"), self.volatility());
        let ty = self.value_type()?;
        let pointer = self.next_value()?.1;
        Ok((Op::Load { pointer, access: self.plain_or_atomic(ty, atomic, volatile)? }, ty))
    }

    pub(super) fn store(&mut self) -> Result<Op> {
        let (atomic, volatile) = (self.input.eat_word("atomic"), self.volatility());
        let (ty, value) = self.typed_value()?;
        let pointer = self.next_value()?.1;
        Ok(Op::Store { value, pointer, access: self.plain_or_atomic(ty, atomic, volatile)? })
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<(Op, Type)> {
        let volatile = self.volatility();
        let op = self.input.eat_keyword(AtomicOp::from_keyword);
        let op = op.ok_or_else(|| self.input.expected("an atomic operation such as `add`"))?;
        let pointer = self.typed_value()?.1;
        let (ty, value) = self.next_value()?;
        let (scope, ordering) = (self.sync_scope()?, self.ordering()?);
        let access = Access { align: self.atomic_align(ty)?, volatile, ordering, scope };
        Ok((Op::AtomicRmw { op, pointer, value, access }, ty))
    }

    pub(super) fn cmp_xchg(&mut self) -> Result<(Op, Type)> {
        let at = self.input.offset();
        let (weak, volatile) = (self.input.eat_word("weak"), self.volatility());
        let pointer = self.typed_value()?.1;
        let (ty, expected) = self.next_value()?;
        let new = self.next_value()?.1;
        let (scope, ordering, failure) = (self.sync_scope()?, self.ordering()?, self.ordering()?);
        let access = Access { align: self.atomic_align(ty)?, volatile, ordering, scope };
        let fields = [ty, Type::I1].into();
        let pair = self.intern_type(
            at,
            TypeData::Struct { name: Default::default(), packed: false, fields },
        )?;
        Ok((Op::CmpXchg { pointer, expected, new, access, failure, weak }, pair))
    }

    pub(super) fn fence(&mut self) -> Result<Op> {
        Ok(Op::Fence { scope: self.sync_scope()?, ordering: self.ordering()? })
    }

    #[inline]
    fn volatility(&mut self) -> bool {
        let volatile = self.input.eat_word("volatile");
        // `elementwise` is ignored: an access that is atomic on the whole vector is also atomic on
        // each lane.
        self.input.eat_word("elementwise");
        volatile
    }

    /// Parses the scope, ordering and alignment at the end of a load or a store of a `ty`.
    #[inline]
    fn plain_or_atomic(&mut self, ty: Type, atomic: bool, volatile: bool) -> Result<Access> {
        let mut access = Access { volatile, ..Access::plain(Align::ONE) };
        if atomic {
            (access.scope, access.ordering) = (self.sync_scope()?, self.ordering()?);
        }
        access.align = self.trailing_align()?.unwrap_or_else(|| self.module.types.align(ty));
        Ok(access)
    }

    fn atomic_align(&mut self, ty: Type) -> Result<Align> {
        let natural = Align::covering(self.module.types.store_size(ty));
        Ok(self.trailing_align()?.unwrap_or(natural))
    }

    #[inline]
    fn trailing_align(&mut self) -> Result<Option<Align>> {
        if !self.input.eat_operand_comma() {
            return Ok(None);
        }
        self.input.expect_word("align")?;
        self.input.alignment().map(Some)
    }

    fn sync_scope(&mut self) -> Result<SyncScope> {
        if !self.input.eat_word("syncscope") {
            return Ok(SyncScope::System);
        }
        self.input.expect(b'(')?;
        let scope = SyncScope::from_name(&self.input.string()?);
        self.input.expect(b')')?;
        Ok(scope)
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let atomic = |word: &[u8]| Ordering::from_keyword(word).filter(|_| !word.is_empty());
        self.input
            .eat_keyword(atomic)
            .ok_or_else(|| self.input.expected("an ordering such as `seq_cst`"))
    }
}
