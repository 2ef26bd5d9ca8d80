//! Lifts constants.
//!
//! An `OpSpecConstantOp` is lifted as the instruction that it holds, and that code is then
//! [evaluated](super::evaluate). What does not give a constant of the IR, such as a sampler, is
//! deferred to the functions that use it.

use llspv_ir::{Constant, Fault, Result, Type, TypeData, Value};
use llspv_spirv::Op;
use smallvec::SmallVec;

use super::ids::Entity;
use super::words::Instruction;
use super::{Lifter, evaluate, require, types};

impl<'a> Lifter<'a> {
    pub(super) fn lift_constant(&mut self, inst: &Instruction<'a>) -> Result<Entity> {
        let ty = self.ty(inst.result_type)?;
        let module = &mut *self.b.module;
        require(module.types.is_sized(ty), "a constant must have a type with a size")?;
        let constant = match inst.op {
            Op::Undef => module.constants.undef(ty),
            Op::PoisonKHR => module.constants.poison(ty),
            Op::ConstantNull => module.constants.zero(&module.types, ty),
            Op::Constant | Op::ConstantTrue | Op::ConstantFalse => self.literal(inst, ty)?,
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                return self.specialize(inst, ty);
            }
            Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT => return self.composite_constant(inst, ty),
            Op::SpecConstantOp | Op::SizeOf => {
                return self.computed_constant(&inst.operation(), ty);
            }
            Op::ConstantSampler => return Ok(Entity::Deferred),
            Op::ConstantPipeStorage => self.pipe_storage(inst)?,
            Op::ConstantFunctionPointerINTEL => {
                let func = self.function(inst.word(0)?)?;
                let address = self.b.module.function_address(func);
                self.cast_address(address, ty)?
            }
            op => return Err(types::unsupported(op)),
        };
        self.checked(constant, ty).map(|constant| Entity::Value(constant.into()))
    }

    fn checked(&self, constant: Constant, ty: Type) -> Result<Constant> {
        let constants = &self.b.module.constants;
        require(constants[constant].ty == ty, "a constant does not suit its type")?;
        constants.check_limits(constant).map(|()| constant)
    }

    /// Returns the number or the boolean that an instruction spells out.
    pub(super) fn literal(&mut self, inst: &Instruction, ty: Type) -> Result<Constant> {
        if matches!(inst.op, Op::Constant | Op::SpecConstant) {
            return self.number(ty, inst.operands);
        }
        require(ty == Type::I1, "true and false must be booleans")?;
        self.number(ty, &[matches!(inst.op, Op::ConstantTrue | Op::SpecConstantTrue).into()])
    }

    /// Returns the number with these words, the least significant first.
    #[inline]
    pub(super) fn number(&mut self, ty: Type, words: &[u32]) -> Result<Constant> {
        let module = &mut *self.b.module;
        let is_number = matches!(module.types[ty], TypeData::Int(_) | TypeData::Float(_));
        let fits = is_number && words.len() as u64 >= module.types.bits(ty).div_ceil(32);
        require(fits, "a literal does not suit its type")?;
        let pair = |pair: &[u32]| pair.iter().rfold(0, |high, &low| high << 32 | u64::from(low));
        if words.len() <= 2 {
            return Ok(module.constants.number(&module.types, ty, pair(words)));
        }
        let wide: SmallVec<[u64; 4]> = words.chunks(2).map(pair).collect();
        Ok(module.constants.wide_number(&module.types, ty, &wide, false))
    }

    /// Returns `address` as a pointer of type `ty`, which may be in another address space.
    pub(super) fn cast_address(&mut self, address: Constant, ty: Type) -> Result<Constant> {
        let module = &mut *self.b.module;
        require(module.types.address_space(ty).is_some(), "an address must be a pointer")?;
        if module.constants[address].ty == ty {
            return Ok(address);
        }
        let cast = llspv_ir::Op::cast(llspv_ir::CastOp::AddrSpaceCast, address.into());
        Ok(module.constants.expr(ty, cast, []))
    }

    fn composite_constant(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Entity> {
        let ids = self.constituents(inst)?;
        if self.is_matrix(ty) || self.any_is_deferred(&ids) {
            return Ok(Entity::Deferred);
        }
        let mut members = Vec::with_capacity(ids.len());
        for &id in ids.iter() {
            members.push(self.value(id)?.constant().expect("all values so far are constants"));
        }
        let count = self.b.module.types.member_count(ty).unwrap_or(u64::MAX);
        if is_replicated(inst.op) && count != u64::MAX {
            self.charge(count)?;
            members = members.repeat(count as usize);
        }
        let module = &mut *self.b.module;
        let has_its_type = |(&member, index): (&Constant, u64)| {
            module.types.member(ty, index) == Some(module.constants[member].ty)
        };
        let fits = members.len() as u64 == count && members.iter().zip(0..).all(has_its_type);
        require(fits, "the members of a constant do not suit its type")?;
        let constant = module.constants.aggregate(&module.types, ty, members);
        self.derived_from(&ids, constant, ty)
    }

    /// Returns the ids of the members of an instruction that makes a composite. One that
    /// replicates has only one.
    pub(super) fn constituents(
        &mut self,
        inst: &Instruction<'a>,
    ) -> Result<std::borrow::Cow<'a, [u32]>> {
        match inst.op {
            op if is_replicated(op) => inst.word(0).map(|_| inst.operands[..1].into()),
            Op::ConstantComposite => self.continued(inst, Op::ConstantCompositeContinuedINTEL),
            Op::SpecConstantComposite => {
                self.continued(inst, Op::SpecConstantCompositeContinuedINTEL)
            }
            _ => self.continued(inst, Op::CompositeConstructContinuedINTEL),
        }
    }

    fn any_is_deferred(&self, ids: &[u32]) -> bool {
        ids.iter().any(|&id| self.ids.get(id).entity == Entity::Deferred)
    }

    /// Returns the entity for a constant that was computed from these operands.
    fn derived_from(&self, operands: &[u32], constant: Constant, ty: Type) -> Result<Entity> {
        let constant = self.checked(constant, ty)?;
        let may_change = |&id: &u32| matches!(self.ids.get(id).entity, Entity::Specializable(_));
        Ok(match self.settings.keeps_specialization && operands.iter().any(may_change) {
            true => Entity::Specializable(constant),
            false => Entity::Value(constant.into()),
        })
    }

    fn computed_constant(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Entity> {
        let id_count = match inst.op {
            Op::CompositeExtract => 1,
            Op::CompositeInsert | Op::VectorShuffle => 2,
            _ => inst.operands.len(),
        };
        if !may_be_constant(inst.op) {
            return Err(Fault::invalid(format!("{} cannot be a constant operation", inst.op)));
        }
        let ids = &inst.operands[..id_count.min(inst.operands.len())];
        if self.any_is_deferred(ids) || self.is_for_builtins(inst)? {
            return Ok(Entity::Deferred);
        }
        let result: Value = self.lift_operation(inst)?;
        let constant = evaluate::code(&mut self.b, result);
        self.b.restart();
        constant?.map_or(Ok(Entity::Deferred), |constant| self.derived_from(ids, constant, ty))
    }
}

pub(super) fn is_replicated(op: Op) -> bool {
    matches!(
        op,
        Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT
            | Op::CompositeConstructReplicateEXT
    )
}

/// Whether an `OpSpecConstantOp` may hold this opcode. Compilers go beyond the specification's
/// list, so any that only computes is taken.
fn may_be_constant(op: Op) -> bool {
    use llspv_spirv::Class as C;
    let computes = matches!(
        op.class(),
        C::Arithmetic | C::Bit | C::Composite | C::Conversion | C::RelationalAndLogical
    );
    let compares = matches!(op, Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff);
    let is_other = matches!(op, Op::SizeOf | Op::CooperativeMatrixLengthKHR);
    op.result_words() == 2 && (computes || compares || is_other || super::memory::is_chain(op))
}
