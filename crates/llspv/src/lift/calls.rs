//! Lifts calls of functions and of inline assembly, and the instructions that are intrinsics.

use llspv_ir::{
    self as ir, AttributeData, AttributeFlags, AttributeSet, CallSite, CallSiteData,
    CallingConvention, Constant, ConstantKind, FastMath, InlineAsm, Intrinsic, PointeeRole, Result,
    Type, Value,
};
use llspv_spirv::{Decoration, FunctionParameterAttribute, Op};
use smallvec::SmallVec;

use super::decorations::{ARGUMENT_ATTRIBUTE, alignment};
use super::words::{Instruction, string};
use super::{Lifter, require};
use crate::space;

impl<'a> Lifter<'a> {
    /// Returns `None` for an instruction of another kind.
    #[inline]
    pub(super) fn call_operation(&mut self, inst: &Instruction, ty: Type) -> Result<Option<Value>> {
        Ok(Some(match inst.op {
            Op::FunctionCall => {
                let func = self.function(inst.word(0)?)?;
                let (callee, site) = self.direct_call(func);
                self.call(inst, ty, callee, |_, _| Ok(site))?
            }
            Op::FunctionPointerCallINTEL => {
                let [callee] = self.values(inst)?;
                self.call(inst, ty, callee, |this, signature| this.indirect_site(*inst, signature))?
            }
            Op::AsmCallINTEL => {
                let [callee] = self.values(inst)?;
                self.call(inst, ty, callee, |this, signature| this.assembly_site(*inst, signature))?
            }
            Op::AssumeTrueKHR => {
                let condition = self.typed_value(inst.word(0)?, Type::I1)?;
                self.b.call_intrinsic(Intrinsic::Assume, Type::VOID, &[condition])
            }
            Op::ExpectKHR => {
                let args: [_; 2] = self.integers(inst, ty)?;
                self.b.call_intrinsic(Intrinsic::Expect, ty, &args)
            }
            Op::ArithmeticFenceEXT => {
                let value = self.typed_value(inst.word(0)?, ty)?;
                require(self.holds_floats(ty), "a fence's operand must be a float")?;
                self.b.call_intrinsic(Intrinsic::ArithmeticFence, ty, &[value])
            }
            Op::SaveMemoryINTEL => {
                let pointer = self.b.module.types.pointer(space::PRIVATE);
                self.b.call_intrinsic(Intrinsic::StackSave, pointer, &[])
            }
            Op::RestoreMemoryINTEL => {
                let pointer = self.b.module.types.pointer(space::PRIVATE);
                let saved = self.typed_value(inst.word(0)?, pointer)?;
                self.b.call_intrinsic(Intrinsic::StackRestore, Type::VOID, &[saved])
            }
            Op::MaskedGatherINTEL | Op::MaskedScatterINTEL => self.gather_or_scatter(inst, ty)?,
            _ => return Ok(None),
        }))
    }

    /// Appends a call whose arguments are the operands after the first. `site` is given the type
    /// of function that those and the result make up.
    #[inline]
    fn call(
        &mut self,
        inst: &Instruction,
        ty: Type,
        callee: Value,
        site: impl FnOnce(&mut Self, &dyn Fn(&mut Self) -> Type) -> Result<CallSite>,
    ) -> Result<Value> {
        let mut args = SmallVec::<[Value; 16]>::new();
        for &id in inst.rest(1) {
            args.push(self.value(id)?);
        }
        let site = site(self, &|this| {
            let params = Vec::from_iter(args.iter().map(|&arg| this.b.type_of(arg)));
            this.b.module.types.function(ty, &params)
        })?;
        let args = self.b.body.value_list(args);
        Ok(self.b.push(ir::Op::Call { math: FastMath::empty(), site, callee, args }, ty))
    }

    fn indirect_site(
        &mut self,
        call: Instruction,
        signature: &dyn Fn(&mut Self) -> Type,
    ) -> Result<CallSite> {
        let stated = self.decorations(call.result).filter(|it| it.what == ARGUMENT_ATTRIBUTE);
        let stated = Vec::from_iter(stated.filter_map(|it| it.operands.first_chunk::<2>()));
        let mut params = Vec::new();
        for (&id, index) in call.rest(1).iter().zip(0..).filter(|_| !stated.is_empty()) {
            let own = stated.iter().filter(|it| it[0] == index);
            let own = own.map(|it| FunctionParameterAttribute(it[1]));
            let data = self.suitable_attributes(own, self.type_id(id)?)?;
            params.push(self.b.module.attributes.set(data));
        }
        Ok(self.convergent_site(signature, CallingConvention::SPIR_FUNC, &params))
    }

    /// Returns the site of a call whose callee is unknown, and so may hold a barrier.
    fn convergent_site(
        &mut self,
        signature: &dyn Fn(&mut Self) -> Type,
        convention: CallingConvention,
        params: &[AttributeSet],
    ) -> CallSite {
        let signature = signature(self);
        let attributes = &mut self.b.module.attributes;
        let own = AttributeData { flags: AttributeFlags::CONVERGENT, ..AttributeData::default() };
        let sets = [&[attributes.set(own), AttributeSet::EMPTY], params].concat();
        let list = attributes.list(&sets);
        attributes.call_site(CallSiteData { signature, attributes: list, convention })
    }

    /// Lifts an `OpAsmINTEL`, which has a function type, a target, a text and constraints.
    pub(super) fn assembly(&mut self, inst: &Instruction) -> Result<Constant> {
        let (text, rest) = inst.string(2)?;
        let (constraints, _) = string(rest)?;
        let side_effects = self.decoration(inst.result, Decoration::SideEffectsINTEL).is_some();
        let module = &mut *self.b.module;
        let [text, constraints] = [text, constraints].map(|it| module.symbols.intern(&it));
        let kind = ConstantKind::InlineAsm(Box::new(InlineAsm { text, constraints, side_effects }));
        Ok(module.constants.intern(module.types.pointer(space::PRIVATE), kind))
    }

    /// LLVM wants to be told what an operand in memory points to.
    fn assembly_site(
        &mut self,
        call: Instruction,
        signature: &dyn Fn(&mut Self) -> Type,
    ) -> Result<CallSite> {
        let assembly = self.definition(call.word(0)?)?;
        require(assembly.op == Op::AsmINTEL, "the callee must be assembly")?;
        self.charge(assembly.operands.len() as u64)?;
        let (constraints, _) = string(assembly.string(2)?.1)?;
        let has_argument = |it: &&[u8]| it.contains(&b'*') || !matches!(it, [b'=' | b'~', ..] | []);
        let constraints = constraints.split(|&byte| byte == b',').filter(has_argument);
        let mut params = Vec::new();
        for (constraint, &id) in constraints.zip(call.rest(1)) {
            let pointee = match constraint.contains(&b'*') {
                true => Some((PointeeRole::ElementType, self.pointee(self.type_id(id)?)?)),
                false => None,
            };
            let data = AttributeData { pointee, ..AttributeData::default() };
            params.push(self.b.module.attributes.set(data));
        }
        Ok(self.convergent_site(signature, CallingConvention::C, &params))
    }

    fn gather_or_scatter(&mut self, inst: &Instruction, ty: Type) -> Result<Value> {
        let [first, second, third, fourth] = inst.first()?;
        let is_gather = inst.op == Op::MaskedGatherINTEL;
        let (pointers, align, mask, data) =
            if is_gather { (first, second, third, fourth) } else { (second, third, fourth, first) };
        let (pointers, mut data) = (self.value(pointers)?, self.value(data)?);
        let ty = if is_gather { ty } else { self.b.type_of(data) };
        let (types, pointer_type) = (&self.b.module.types, self.b.type_of(pointers));
        let fits = types.lanes(ty).is_some()
            && types.lanes(ty) == types.lanes(pointer_type)
            && types.scalar_address_space(pointer_type).is_some()
            && [ty, types.scalar(ty)].contains(&self.b.type_of(data));
        require(fits, "there must be a vector of pointers, with a value for each")?;
        let mask_type = self.b.int_like(1, ty);
        let (mask, align) = (self.typed_value(mask, mask_type)?, alignment(align.into())?);
        if self.b.type_of(data) != ty {
            data = self.b.splat(ty, data);
        }
        let (call, aligns) = if is_gather {
            let args = [pointers, mask, data];
            (self.b.call_intrinsic(Intrinsic::MaskedGather, ty, &args), [align, None])
        } else {
            let args = [data, pointers, mask];
            (self.b.call_intrinsic(Intrinsic::MaskedScatter, Type::VOID, &args), [None, align])
        };
        self.state_alignments(call, &aligns);
        Ok(call)
    }
}
