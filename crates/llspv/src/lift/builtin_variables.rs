//! Follows pointers to builtin variables, such as `GlobalInvocationId`, to the loads from them.
//!
//! Drivers have functions in place of these variables. So a variable, each pointer that is derived
//! from it, and a load of a whole vector are [deferred](Entity::Deferred), and a call is made only
//! for the lane that is read:
//!
//! ```text
//! %ids = OpLoad %v3ulong %gl_GlobalInvocationId
//! %y = OpCompositeExtract %ulong %ids 1            =>   %y = call i64 @_Z13get_global_idj(i32 1)
//! ```
//!
//! Any other use of such a pointer gets the address of a private copy of the variable.

use llspv_ir::{Fault, Result, Type, Value, limits};
use llspv_spirv::{BuiltIn, Decoration, Op};
use smallvec::SmallVec;

use super::ids::Entity;
use super::memory::{Chain, is_chain, source_pointer};
use super::words::Instruction;
use super::{Lifter, require};
use crate::space;

/// A builtin variable, and the chains that lead from it to a pointer, the last first.
struct Path<'a> {
    builtin: BuiltIn,
    ty: Type,
    chains: SmallVec<[Instruction<'a>; 2]>,
}

impl<'a> Lifter<'a> {
    /// Returns which builtin a variable is, by its decoration or, as old modules have it, by the
    /// name that it is imported under.
    pub(super) fn builtin_of(&self, variable: u32) -> Result<Option<BuiltIn>> {
        if let Some(decorated) = self.decoration(variable, Decoration::BuiltIn) {
            return Ok(Some(BuiltIn(decorated.number())));
        }
        let Some(link) = self.link_of(variable)?.filter(|it| it.is_import) else { return Ok(None) };
        let name = link.name.strip_prefix(b"__spirv_BuiltIn");
        Ok(name.and_then(|name| BuiltIn::from_name(str::from_utf8(name).ok()?)))
    }

    /// Whether an instruction makes a pointer into a builtin variable, or loads a whole vector
    /// from one.
    #[inline]
    pub(super) fn derives_from_builtin_variable(&self, inst: &Instruction) -> bool {
        let source = if inst.op == Op::Load { inst.word(0).ok() } else { source_pointer(inst) };
        let Some(path) = source.and_then(|id| self.path(id)) else { return false };
        let (ty, types) = (self.ty(inst.result_type).unwrap_or(Type::VOID), &self.b.module.types);
        match inst.op {
            Op::Load => path.chains.is_empty() && ty == path.ty && types.lanes(ty) == Some(3),
            _ => types.address_space(ty).is_some(),
        }
    }

    #[inline]
    fn path(&self, id: u32) -> Option<Path<'a>> {
        if self.ids.get(id).entity == Entity::Deferred { self.follow(id) } else { None }
    }

    fn follow(&self, mut id: u32) -> Option<Path<'a>> {
        let mut chains = SmallVec::new();
        for _ in 0..limits::DEFERRED_DEPTH {
            let inst =
                self.definition(id).ok().filter(|_| self.ids.get(id).entity == Entity::Deferred)?;
            if matches!(inst.op, Op::Variable | Op::UntypedVariableKHR) {
                let (builtin, ty) =
                    (self.builtin_of(id).ok()??, self.variable_operands(&inst).ok()?.0);
                return Some(Path { builtin, ty, chains });
            }
            chains.extend(Some(inst).filter(|it| is_chain(it.op)));
            id = source_pointer(&inst)?;
        }
        None
    }

    /// Returns the value that a load through a pointer gives, if that points into a builtin.
    #[inline]
    pub(super) fn load_builtin_variable(
        &mut self,
        pointer: u32,
        ty: Type,
    ) -> Result<Option<Value>> {
        self.path(pointer).map(|path| self.load_along(path, ty)).transpose()
    }

    fn load_along(&mut self, path: Path<'a>, ty: Type) -> Result<Value> {
        let mut offset = self.b.number(Type::I32, 0);
        for &inst in &path.chains {
            let step = self.chain(&inst).and_then(|chain| self.chain_offset(chain))?;
            offset = self.b.add(offset, step);
        }
        let (known, types) = (self.b.constant_bits(offset), &self.b.module.types);
        let is_lane = types.lanes(path.ty) == Some(3) && types.scalar(path.ty) == ty;
        if is_lane && known.is_none_or(|offset| offset.is_multiple_of(types.size(ty))) {
            let dimension = self.b.lshr(offset, u64::from(types.size(ty).trailing_zeros()));
            return self.query_work_item(path.builtin, Some(dimension), ty);
        }
        let whole = self.whole_builtin(path.builtin, path.ty)?;
        if known == Some(0) && ty == path.ty {
            return Ok(whole);
        }
        let copy = self.private_copy(whole);
        let pointer = self.b.byte_offset(copy, offset);
        Ok(self.b.load(ty, pointer, llspv_ir::Align::ONE))
    }

    /// Returns how many bytes a chain adds, as an `i32`.
    fn chain_offset(&mut self, chain: Chain) -> Result<Value> {
        let (mut offset, mut ty) = (self.b.number(Type::I32, 0), chain.source);
        for (position, &index) in chain.indices.iter().enumerate() {
            let types = &self.b.module.types;
            let is_struct = position > 0 && !types.field_offsets(ty).is_empty();
            let is_integer = types.int_bits(self.b.type_of(index)).is_some();
            require(is_integer && !is_struct, "a builtin variable must be indexed as a vector")?;
            if position > 0 {
                ty = types.member(ty, 0).unwrap_or(Type::VOID);
            }
            let (stride, index) = (types.size(ty), self.b.sext(index, Type::I32));
            let bytes = self.b.mul(index, stride);
            offset = self.b.add(offset, bytes);
        }
        Ok(offset)
    }

    fn whole_builtin(&mut self, builtin: BuiltIn, ty: Type) -> Result<Value> {
        if self.b.module.types.lanes(ty) != Some(3) {
            return self.query_work_item(builtin, None, ty);
        }
        let mut lanes = SmallVec::<[Value; 3]>::new();
        for dimension in 0..3 {
            let dimension = Some(self.b.number(Type::I32, dimension));
            lanes.push(self.query_work_item(builtin, dimension, self.b.module.types.scalar(ty))?);
        }
        self.compose(ty, &lanes)
    }

    pub(super) fn private_copy(&mut self, value: Value) -> Value {
        let ty = self.b.type_of(value);
        let (copy, align) = (self.b.alloca(ty), self.b.module.types.align(ty));
        self.b.store(value, copy, align);
        copy
    }

    /// Returns the result of an extraction, if that is from a deferred load of a builtin vector.
    #[inline]
    pub(super) fn builtin_lane(&mut self, inst: &Instruction, ty: Type) -> Result<Option<Value>> {
        let &[vector, index] = inst.operands else { return Ok(None) };
        if self.ids.get(vector).entity != Entity::Deferred {
            return Ok(None);
        }
        let load = self.definition(vector)?;
        let Some(path) = self.path(load.word(0)?).filter(|_| load.op == Op::Load) else {
            return Ok(None);
        };
        require(self.b.module.types.scalar(path.ty) == ty, "a lane must have its vector's type")?;
        let dimension = match inst.op {
            Op::CompositeExtract => {
                require(index < 3, "a builtin vector has three lanes")?;
                self.b.number(Type::I32, index.into())
            }
            _ => {
                let value = self.value(index)?;
                let is_integer = self.b.module.types.int_bits(self.b.type_of(value)).is_some();
                require(is_integer, "an index must be an integer")?;
                self.b.zext(value, Type::I32)
            }
        };
        self.query_work_item(path.builtin, Some(dimension), ty).map(Some)
    }

    /// Returns the address of a private copy, if `variable` is a deferred builtin.
    pub(super) fn copy_builtin_variable(&mut self, variable: Instruction) -> Result<Option<Value>> {
        let Some(Path { builtin, ty, .. }) = self.path(variable.result) else { return Ok(None) };
        let types = &self.b.module.types;
        let is_private =
            types.address_space(self.ty(variable.result_type)?) == Some(space::PRIVATE);
        let result = self.code.func.map_or(Type::VOID, |func| self.b.module.signature(func).0);
        // The copy would not outlive a function that returned its address.
        let may_return =
            matches!(types.address_space(result), Some(space::PRIVATE | space::GENERIC));
        if !is_private || may_return {
            return Err(Fault::unsupported(format!(
                "the address of the builtin variable {builtin} is passed on, and drivers have no \
                 such variable"
            ))
            .note("`--spirv-target-env=SPV-IR --spirv-builtin-format=global` keeps the variable"));
        }
        let whole = self.whole_builtin(builtin, ty)?;
        Ok(Some(self.private_copy(whole)))
    }
}
