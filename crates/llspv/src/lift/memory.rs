//! Lifts local variables, loads, stores, copies and access chains.

use llspv_ir::{
    self as ir, Access, Align, AttributeData, AttributeSet, EntityRef, Fault, Flags, Inst,
    Intrinsic, MdKind, Result, Type, TypeData, Value,
};
use llspv_spirv::{Decoration, MemoryAccess, Op};
use smallvec::SmallVec;

use super::decorations::alignment;
use super::ids::Entity;
use super::words::{Instruction, too_few_operands};
use super::{Lifter, require};

/// How many casts and chains are followed back from an access, in search of what it is in.
const MOST_STEPS: usize = 32;

/// The operands that describe one access.
#[derive(Clone, Copy, Default)]
struct MemoryOperands {
    align: Option<Align>,
    is_volatile: bool,
    is_nontemporal: bool,
    /// The ids of the lists for `!alias.scope` and `!noalias`.
    scopes: [Option<u32>; 2],
}

impl MemoryOperands {
    /// Reads a mask and its operands, if `words` has any, and leaves it at what follows.
    #[inline]
    fn read(words: &mut &[u32]) -> Result<Self> {
        let mask = words.split_off_first().copied().unwrap_or(0);
        let has = |bit: MemoryAccess| mask & bit.0 != 0;
        let mut operand = |bit| match has(bit) {
            true => words.split_off_first().copied().map(Some).ok_or_else(too_few_operands),
            false => Ok(None),
        };
        let align = alignment(operand(MemoryAccess::Aligned)?.unwrap_or(0).into())?;
        let mut scopes = [None; 2];
        if mask >= MemoryAccess::MakePointerAvailable.0 {
            let (own, others) = (MemoryAccess::AliasScopeINTELMask, MemoryAccess::NoAliasINTELMask);
            if mask & !(own | others).0 >= MemoryAccess::MakePointerAvailable.0 {
                let mask = MemoryAccess(mask);
                return Err(Fault::unsupported(format!("a kernel cannot access memory as {mask}")));
            }
            scopes = [operand(own)?, operand(others)?];
        }
        let (is_volatile, is_nontemporal) =
            (has(MemoryAccess::Volatile), has(MemoryAccess::Nontemporal));
        Ok(Self { align, is_volatile, is_nontemporal, scopes })
    }
}

/// An access chain, as the operands of a `getelementptr`.
pub(super) struct Chain {
    pub source: Type,
    /// The id of the pointer that it starts from.
    pub base: u32,
    pub indices: SmallVec<[Value; 4]>,
    pub flags: Flags,
}

/// Returns whether an access chain has an `Element`, whether it is in bounds, and whether it is
/// untyped. Returns `None` for any other opcode.
#[inline]
fn chain_form(op: Op) -> Option<[bool; 3]> {
    Some(match op {
        Op::AccessChain => [false, false, false],
        Op::InBoundsAccessChain => [false, true, false],
        Op::PtrAccessChain => [true, false, false],
        Op::InBoundsPtrAccessChain => [true, true, false],
        Op::UntypedAccessChainKHR => [false, false, true],
        Op::UntypedInBoundsAccessChainKHR => [false, true, true],
        Op::UntypedPtrAccessChainKHR => [true, false, true],
        Op::UntypedInBoundsPtrAccessChainKHR => [true, true, true],
        _ => return None,
    })
}

pub(super) fn is_chain(op: Op) -> bool {
    chain_form(op).is_some()
}

/// Returns the pointer that an access chain, a cast or a copy starts from.
#[inline]
pub(super) fn source_pointer(inst: &Instruction) -> Option<u32> {
    let index = match inst.op {
        Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::CopyObject => 0,
        op => chain_form(op)?[2].into(),
    };
    inst.operands.get(index).copied()
}

impl<'a> Lifter<'a> {
    /// Lifts the instruction at `offset` and returns its length, if it is a load or a store that
    /// states its alignment and nothing else. This fast path covers half of unoptimised code.
    #[inline(always)]
    pub(super) fn lift_plain_access(&mut self, offset: usize) -> Option<usize> {
        const LOAD: u32 = 6 << 16 | Op::Load.0;
        const STORE: u32 = 5 << 16 | Op::Store.0;
        const ALIGNED: u32 = MemoryAccess::Aligned.0;
        if self.decorations.has_volatile || self.has_matrices {
            return None;
        }
        match *self.words.get(offset..)?.first_chunk()? {
            [LOAD, ty, result, pointer, ALIGNED, align] => {
                let Entity::Type(ty) = self.ids.get(ty).entity else { return None };
                let (pointer, align) = (self.lifted(pointer)?, Align::from_bytes(align.into())?);
                let load = Entity::Value(self.b.body.insts.next_key().into());
                self.ids.define_unmentioned(result, offset, load)?;
                self.b.load(ty, pointer, align);
                Some(6)
            }
            [STORE, pointer, value, ALIGNED, align, _] => {
                let (pointer, value) = (self.lifted(pointer)?, self.lifted(value)?);
                self.b.store(value, pointer, Align::from_bytes(align.into())?);
                Some(5)
            }
            _ => None,
        }
    }

    /// Returns `None` for an instruction of another kind.
    #[inline]
    pub(super) fn memory_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        Ok(Some(match inst.op {
            Op::Load => {
                let id = inst.word(0)?;
                if self.ids.get(id).entity == Entity::Deferred
                    && let Some(value) = self.load_deferred(id, ty)?
                {
                    return Ok(Some(value));
                }
                let (pointer, operands) =
                    (self.value(id)?, MemoryOperands::read(&mut inst.rest(1))?);
                let access = self.access(id, ty, operands);
                let load = self.b.load(ty, pointer, access);
                self.attach_access_hints(load, operands)?
            }
            Op::Store => {
                let [pointer, value] = self.values(inst)?;
                let operands = MemoryOperands::read(&mut inst.rest(2))?;
                let access = self.access(inst.word(0)?, self.b.type_of(value), operands);
                let store = self.b.store(value, pointer, access);
                self.attach_access_hints(store, operands)?
            }
            Op::Variable | Op::UntypedVariableKHR => self.local_variable(inst)?,
            op if is_chain(op) => {
                let Chain { source, base, indices, flags } = self.chain(inst)?;
                let base = self.value(base)?;
                let indices = self.b.body.value_list(indices);
                self.b.push(ir::Op::Gep { flags, source, base, indices }, ty)
            }
            Op::CopyMemory | Op::CopyMemorySized => self.copy_memory(inst)?,
            Op::SizeOf => {
                // Some compilers give a pointer's type in place of the pointer.
                let pointer = inst.word(0)?;
                let pointee = self.pointee(self.type_id(pointer).unwrap_or(pointer))?;
                let types = &self.b.module.types;
                let fits = types.is_sized(pointee) && types.int_bits(ty).is_some();
                require(fits, "a size must be an integer, and of a type that has one")?;
                self.b.number(ty, types.size(pointee))
            }
            Op::VariableLengthArrayINTEL | Op::UntypedVariableLengthArrayINTEL => {
                let (allocated, count) = match inst.op {
                    Op::VariableLengthArrayINTEL => {
                        (self.pointee(inst.result_type)?, inst.word(0)?)
                    }
                    _ => (self.ty(inst.word(0)?)?, inst.word(1)?),
                };
                let (count, align) =
                    (self.value(count)?, self.variable_alignment(inst, allocated)?);
                self.b.push(ir::Op::Alloca { allocated, count, align }, ty)
            }
            _ => return Ok(None),
        }))
    }

    /// Returns what a load gives from a variable that the IR does not have: a builtin, or a
    /// constant one whose initializer is deferred.
    fn load_deferred(&mut self, pointer: u32, ty: Type) -> Result<Option<Value>> {
        let definition = self.definition(pointer)?;
        match definition.op {
            Op::Variable if let (_, Some(contents)) = self.variable_operands(&definition)? => {
                self.value(contents).map(Some)
            }
            _ => self.load_builtin_variable(pointer, ty),
        }
    }

    /// Returns how a value of type `ty` is accessed through the pointer `id`.
    #[inline]
    fn access(&self, id: u32, ty: Type, operands: MemoryOperands) -> Access {
        let is_packed = || self.decorations.has_packed && self.steps(id).any(|it| self.packs(it));
        let natural = || if is_packed() { Align::ONE } else { self.b.module.types.align(ty) };
        let is_declared_volatile = |id| self.decoration(id, Decoration::Volatile).is_some();
        let volatile = operands.is_volatile
            || self.decorations.has_volatile && self.steps(id).any(is_declared_volatile);
        Access { volatile, ..Access::plain(operands.align.unwrap_or_else(natural)) }
    }

    /// Returns a pointer, and those that it is derived from by casts and chains.
    fn steps(&self, id: u32) -> impl Iterator<Item = u32> {
        let before = |&id: &u32| source_pointer(&self.definition(id).ok()?);
        std::iter::successors(Some(id), before).take(MOST_STEPS)
    }

    /// Whether a pointer is a chain that passes through a packed struct.
    fn packs(&self, id: u32) -> bool {
        let Some(value) = self.ids.get(id).entity.value() else { return false };
        let module = &*self.b.module;
        let (op, pool) = match value.constant().map(|it| &module.constants[it].kind) {
            Some(ir::ConstantKind::Expr(expr)) => (Some(expr.op), &*expr.pool),
            _ if self.ids.get(id).definition < self.code.start => return false,
            _ => (self.b.definition(value), &*self.b.body.values),
        };
        let Some(ir::Op::Gep { mut source, indices, .. }) = op else { return false };
        pool[indices.range()].iter().skip(1).any(|&index| {
            let outer = source;
            let index = module.constants.bits(index).unwrap_or(0);
            source = module.types.member(outer, index).unwrap_or(Type::VOID);
            matches!(module.types[outer], TypeData::Struct { packed: true, .. })
        })
    }

    #[inline]
    fn attach_access_hints(&mut self, access: Value, operands: MemoryOperands) -> Result<Value> {
        let inst = access.inst().expect("it has just been appended");
        if operands.is_nontemporal {
            let one = self.md_i32(1);
            let node = self.md_tuple(&[one]);
            self.code.notes.attachments.push((inst, MdKind::NonTemporal, node));
        }
        if operands.scopes != [None; 2] {
            self.attach_scopes(inst, operands.scopes)?;
        }
        Ok(access)
    }

    pub(super) fn chain(&mut self, inst: &Instruction) -> Result<Chain> {
        let [has_element, is_in_bounds, is_untyped] = chain_form(inst.op).unwrap_or_default();
        let base = inst.word(is_untyped.into())?;
        let source =
            if is_untyped { self.ty(inst.word(0)?)? } else { self.pointee(self.type_id(base)?)? };
        let mut ids = inst.rest(1 + usize::from(is_untyped));
        let mut indices = SmallVec::new();
        indices.push(match has_element {
            true => self.value(*ids.split_off_first().ok_or_else(too_few_operands)?)?,
            false => self.b.number(Type::I32, 0),
        });
        let mut ty = source;
        for &id in ids {
            let (index, field) = match self.b.module.types[ty] {
                // LLVM wants a field's number as an `i32`.
                TypeData::Struct { .. } => {
                    let field = self.integer(id)?;
                    (self.b.number(Type::I32, field), field)
                }
                _ => (self.value(id)?, 0),
            };
            let member = self.b.module.types.member(ty, field);
            ty = member.ok_or_else(|| self.is_no(id, "the index of a member"))?;
            indices.push(index);
        }
        // A pointer to an opaque type or a function can be copied, though it cannot be indexed.
        let is_copy = !has_element && ids.is_empty();
        let source = if is_copy { Type::I8 } else { source };
        let flags = if is_in_bounds { Flags::INBOUNDS } else { Flags::empty() };
        Ok(Chain { source, base, indices, flags })
    }

    fn variable_alignment(&mut self, inst: &Instruction, ty: Type) -> Result<Align> {
        let natural = self.b.module.types.align(ty);
        Ok(self.stated_alignment(inst.result)?.map_or(natural, |stated| stated.max(natural)))
    }

    fn local_variable(&mut self, inst: &Instruction<'a>) -> Result<Value> {
        if let Some(copy) = self.copy_builtin_variable(*inst)? {
            return Ok(copy);
        }
        if inst.offset < self.code.start {
            return Err(Fault::unsupported(
                "a variable that holds a constant sampler can be loaded, and has no address",
            ));
        }
        let (allocated, initializer) = self.variable_operands(inst)?;
        let (count, align) =
            (self.b.number(Type::I32, 1), self.variable_alignment(inst, allocated)?);
        let ty = self.ty(inst.result_type)?;
        let is_private = self.b.module.types.address_space(ty) == Some(crate::space::PRIVATE);
        require(is_private, "a function's variable must have the storage class Function")?;
        let variable = self.b.push(ir::Op::Alloca { allocated, count, align }, ty);
        if self.b.body.block_count() > 1 {
            self.code.hoisted.push(Inst::new(self.b.body.insts.len() - 1));
        }
        if let Some(id) = initializer {
            let value = self.typed_value(id, allocated)?;
            self.b.store(value, variable, align);
        }
        Ok(variable)
    }

    fn copy_memory(&mut self, inst: &Instruction) -> Result<Value> {
        let ids: [u32; 2] = inst.first()?;
        let pointees = [self.type_id(ids[0])?, self.type_id(ids[1])?].map(|it| self.pointee_id(it));
        let [target, source] = pointees;
        let (size, mut rest, pointee) = match (inst.op, target?.or(source?)) {
            (Op::CopyMemorySized, _) => (self.value(inst.word(2)?)?, inst.rest(3), Type::I8),
            (_, pointee) => {
                let pointee = self.ty(pointee.unwrap_or(0))?;
                require(self.b.module.types.is_sized(pointee), "what is copied must have a size")?;
                let size = self.b.number(self.size_type(), self.b.module.types.size(pointee));
                (size, inst.rest(2), pointee)
            }
        };
        let is_integer = self.b.module.types.int_bits(self.b.type_of(size)).is_some();
        require(is_integer, "the size of a copy must be an integer")?;
        let size = self.b.zext(size, self.size_type());
        // One mask is for both pointers.
        let of_target = MemoryOperands::read(&mut rest)?;
        let of_source = if rest.is_empty() { of_target } else { MemoryOperands::read(&mut rest)? };
        let accesses = [(ids[0], of_target), (ids[1], of_source)];
        let accesses = accesses.map(|(id, operands)| self.access(id, pointee, operands));
        let [target, source] = self.values(inst)?;
        let is_volatile = self.b.number(Type::I1, accesses.iter().any(|it| it.volatile).into());
        let args = [target, source, size, is_volatile];
        let call = self.b.call_intrinsic(Intrinsic::MemCpy, Type::VOID, &args);
        self.state_alignments(call, &accesses.map(|it| Some(it.align)));
        Ok(call)
    }

    /// Gives the first arguments of a call the attribute `align`.
    pub(super) fn state_alignments(&mut self, call: Value, aligns: &[Option<Align>]) {
        let attributes = &mut self.b.module.attributes;
        let mut sets = SmallVec::<[_; 4]>::from_slice(&[AttributeSet::EMPTY; 2]);
        let set = |&align| attributes.set(AttributeData { align, ..AttributeData::default() });
        sets.extend(aligns.iter().map(set));
        let list = attributes.list(&sets);
        if let Some(ir::Op::Call { site, .. }) = call.inst().map(|it| &mut self.b.body.insts[it].op)
        {
            let data = ir::CallSiteData { attributes: list, ..attributes[*site] };
            *site = attributes.call_site(data);
        }
    }
}
