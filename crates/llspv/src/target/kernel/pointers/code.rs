//! Collects the evidence about pointees from a function's instructions.
//!
//! An access suggests a pointee at once. Flows and byte offsets are only recorded here, and are
//! solved after every function has been visited, so that accesses count for more.

use llspv_ir::{
    AddressSpace, Body, CastOp, Fault, Func, Inst, Instruction, Op, Result, Site, Type, Value,
    ValueKind,
};

use super::classes::{Class, Pointee};
use super::{ByteOffset, Inference};
use crate::space;
use crate::target::spirv::writer::{is_raw_bytes, leading_members};

impl Inference<'_> {
    /// Visits each instruction of a function. It is an error to call a function with a signature
    /// other than its own.
    pub(super) fn visit_function(&mut self, func: Func) -> Result<()> {
        let Some(body) = self.module.functions[func].body.take() else { return Ok(()) };
        self.values.clear();
        self.values.resize(body.insts.len());
        for (inst, instruction) in body.insts.iter() {
            self.is_yielded[instruction.ty.as_u32() as usize] = true;
            self.visit(func, &body, inst, instruction)
                .map_err(|fault| fault.at(Site::Inst(func, body.origin(inst).inst())))?;
        }
        self.module.functions[func].body = Some(body);
        Ok(())
    }

    #[inline]
    fn visit(
        &mut self,
        func: Func,
        body: &Body,
        inst: Inst,
        &Instruction { ref op, ty }: &Instruction,
    ) -> Result<()> {
        match *op {
            Op::Load { pointer, .. } => match self.access(pointer, ty) {
                Some(held) => self.define(inst, held),
                None if self.is_pointer(ty) => _ = self.define_inferred(func, inst),
                None => {}
            },
            Op::Store { value, pointer, .. } => {
                let held = self.access(pointer, body.type_of(&self.module.constants, value));
                self.flow(value, held);
            }
            Op::AtomicRmw { pointer, value, .. } | Op::CmpXchg { pointer, new: value, .. } => {
                self.access(pointer, body.type_of(&self.module.constants, value));
            }
            Op::Alloca { allocated, .. } => {
                let class = self.pointing_to(allocated);
                self.define(inst, class);
                if self.is_pointer(allocated) {
                    self.results.push((func, inst, class));
                }
            }
            Op::Gep { source, base, indices, .. } => {
                self.visit_gep(func, inst, source, base, &body[indices])
            }
            Op::Call { site, callee, args, .. } => {
                let Some(callee) = self.module.constants.function(callee) else { return Ok(()) };
                if self.module.attributes[site].signature != self.module.functions[callee].signature
                {
                    return Err(Fault::unsupported(
                        "the function is called with a type that is not its own",
                    ));
                }
                self.visit_call(func, inst, callee, &body[args], ty);
            }
            Op::Return { value: Some(value) } => self.flow(value, self.signature_class(func, 0)),
            Op::InsertValue { member, index, .. }
                if self.is_pointer(body.type_of(&self.module.constants, member)) =>
            {
                let slot = self.slot(ty, index.into());
                self.flow(member, Some(slot));
            }
            _ if self.is_pointer(ty) => self.visit_pointer(func, body, inst, *op),
            _ => {}
        }
        Ok(())
    }

    /// Visits an instruction that yields a pointer and has no case of its own in [`Self::visit`].
    fn visit_pointer(&mut self, func: Func, body: &Body, inst: Inst, op: Op) {
        match op {
            Op::Param => match self.signature_class(func, 1 + inst.as_u32() as usize) {
                // The code has the inferred type, even if the signature ends up with another.
                Some(class) => {
                    self.define(inst, class);
                    self.results.push((func, inst, class));
                }
                None => _ = self.define_inferred(func, inst),
            },
            Op::ExtractValue { aggregate, index } => {
                let slot = self.slot(body.type_of(&self.module.constants, aggregate), index.into());
                self.define(inst, slot);
            }
            Op::Cast { op: CastOp::AddrSpaceCast, value, .. } | Op::Freeze { value } => {
                let class = self.define_inferred(func, inst);
                self.flow(value, Some(class));
            }
            // No type flows through any other cast. In IR that had typed pointers, a `bitcast` is
            // there because its two sides differ.
            Op::Cast { .. } => _ = self.define_inferred(func, inst),
            _ => {
                let class = self.define_inferred(func, inst);
                body.for_each_operand(inst, |operand| {
                    if self.is_pointer(body.type_of(&self.module.constants, operand)) {
                        self.flow(operand, Some(class));
                    }
                });
            }
        }
    }

    /// Visits a `getelementptr`. One that only counts bytes says nothing of the pointee, and is
    /// recorded as a byte offset. Any other is an access to its source type.
    fn visit_gep(&mut self, func: Func, inst: Inst, source: Type, base: Value, indices: &[Value]) {
        let (constants, types) = (&self.module.constants, &self.module.types);
        if let &[index] = indices
            && is_raw_bytes(types, source)
        {
            let count = constants.signed_bits(types, index).unwrap_or(1);
            let stride = types.size(source).wrapping_mul(count.unsigned_abs());
            let result = self.define_inferred(func, inst);
            let offset = self.class_of(base).map(|base| ByteOffset { base, result, stride });
            return self.byte_offsets.extend(offset);
        }
        let mut held = self.access(base, source);
        let mut reached = source;
        for &index in indices.iter().skip(1) {
            let index = self.module.constants.bits(index).unwrap_or(0);
            let member = self.module.types.member(reached, index).expect("indices are verified");
            held = self.is_pointer(member).then(|| self.slot(reached, index));
            reached = member;
        }
        let class = match (held, self.module.types.address_space(reached)) {
            (Some(held), Some(space)) => {
                self.classes.add(Pointee::Pointer(space::canonical(space), held))
            }
            _ => self.pointing_to(reached),
        };
        self.define(inst, class);
    }

    /// Visits a direct call. A builtin's row says what its arguments point to. The arguments of any
    /// other function flow into its parameters.
    fn visit_call(&mut self, func: Func, inst: Inst, callee: Func, args: &[Value], ty: Type) {
        let builtin = self.builtins.get(callee);
        for (index, &arg) in args.iter().enumerate() {
            match builtin.and_then(|builtin| builtin.pointee(index)) {
                Some(pointee) => _ = self.access(arg, pointee),
                None => self.flow(arg, self.signature_class(callee, 1 + index)),
            }
        }
        if let Some(class) = self.signature_class(callee, 0) {
            self.define(inst, class);
        } else if self.is_pointer(ty) {
            let class = self.define_inferred(func, inst);
            if let Some(&arg) = builtin.and_then(|builtin| args.get(builtin.result_follows()?)) {
                self.flow(arg, Some(class));
            }
        }
    }

    /// Records that a `ty` is read or written through `pointer`. If `ty` is a pointer and the
    /// memory can hold it, returns the class of the pointer that is held there.
    #[inline(always)]
    fn access(&mut self, pointer: Value, ty: Type) -> Option<Class> {
        let class = self.class_of(pointer)?;
        // Most accesses are through a pointer that was declared to point to their type.
        if self.known[ty] == Some(class) {
            return None;
        }
        match self.classes.pointee(class) {
            Pointee::Type(held) if held == ty && !self.is_pointer(ty) => None,
            held => self.access_slow(class, held, ty),
        }
    }

    /// The part of [`Self::access`] for a class whose pointee, `held`, may have to change.
    #[inline(never)]
    fn access_slow(&mut self, class: Class, held: Pointee, ty: Type) -> Option<Class> {
        match self.module.types.address_space(ty) {
            Some(space) => self.access_pointer(class, held, space::canonical(space)),
            None => {
                self.suggest_outermost(class, held, ty);
                None
            }
        }
    }

    /// Records that a pointer into `space` is accessed through `class`, whose pointee is `held`.
    /// Returns the class of that pointer, or `None` if the memory holds something else.
    fn access_pointer(
        &mut self,
        class: Class,
        held: Pointee,
        space: AddressSpace,
    ) -> Option<Class> {
        match held {
            Pointee::Pointer(held_space, inner) => Some(inner).filter(|_| held_space == space),
            Pointee::Type(aggregate) => self.leading_slot(aggregate, space),
            Pointee::Unknown => {
                let inner = self.fresh();
                self.classes.suggest(class, Pointee::Pointer(space, inner));
                Some(inner)
            }
        }
    }

    /// Suggests `ty` as the pointee of `class`, if nothing is known yet or `ty` starts with what is
    /// `held`. An access to an aggregate's first member looks like an access to that member alone,
    /// so the outermost type wins.
    fn suggest_outermost(&mut self, class: Class, held: Pointee, ty: Type) {
        match held {
            Pointee::Type(held)
                if !leading_members(&self.module.types, ty).any(|it| it == held) => {}
            Pointee::Pointer(space, inner) => {
                if let Some(slot) = self.leading_slot(ty, space)
                    && self.classes.suggest(class, Pointee::Type(ty))
                {
                    self.flows.push((inner, slot));
                }
            }
            _ => _ = self.classes.suggest(class, Pointee::Type(ty)),
        }
    }

    /// Returns the slot of the pointer into `space` that an aggregate starts with, or `None` if it
    /// starts with something else.
    fn leading_slot(&mut self, aggregate: Type, space: AddressSpace) -> Option<Class> {
        let types = &self.module.types;
        let leading = || leading_members(types, aggregate);
        let is_wanted = |ty| types.address_space(ty).map(space::canonical) == Some(space);
        let (parent, _) = leading().zip(leading().skip(1)).find(|&(_, first)| is_wanted(first))?;
        Some(self.slot(parent, 0))
    }

    /// Returns the class of a pointer, or `None` for a constant that says nothing about its
    /// pointee.
    #[inline]
    fn class_of(&mut self, pointer: Value) -> Option<Class> {
        match pointer.kind() {
            ValueKind::Inst(inst) => Some(self.class_of_result(inst)),
            ValueKind::Constant(constant) => self.class_of_constant(constant),
        }
    }

    /// Returns the class of an instruction's result. It is made on demand, because a use may be
    /// visited before the definition.
    #[inline]
    fn class_of_result(&mut self, inst: Inst) -> Class {
        *self.values[inst].get_or_insert_with(|| self.classes.add(Pointee::Unknown))
    }

    /// Sets the class of a result whose type follows from its operation, and so is not written
    /// back.
    #[inline]
    fn define(&mut self, inst: Inst, class: Class) {
        if let Some(of_earlier_use) = self.values[inst].replace(class) {
            self.flows.push((of_earlier_use, class));
        }
    }

    /// Returns the class of a result whose type is up to inference, and lists it for writing back.
    fn define_inferred(&mut self, func: Func, inst: Inst) -> Class {
        let class = self.class_of_result(inst);
        self.results.push((func, inst, class));
        class
    }

    /// Records that `pointer` should have the same pointee as the class `into`, if there is one.
    #[inline]
    fn flow(&mut self, pointer: Value, into: Option<Class>) {
        if let Some(into) = into
            && let Some(class) = self.class_of(pointer)
        {
            self.flows.push((class, into));
        }
    }
}
