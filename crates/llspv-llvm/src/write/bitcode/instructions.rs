//! Gathers the operands of each instruction's record.
//!
//! Most operands are written as their distance back from the instruction's own value number. Where
//! the reader needs an operand's type and has not yet seen its definition, the type follows.

use llspv_ir::{
    Access, Body, CallSite, Edge, EntityRef, FastMath, Instruction, Module, Op, Type, Value,
    ValueKind,
};

use super::{Writer, encode};
use crate::bitcode::codes::inst;
use crate::write::inventory::Inventory;

/// The record of one instruction, with the tables that number its operands.
struct Record<'a> {
    module: &'a Module,
    inventory: &'a Inventory,
    body: &'a Body,
    locals: &'a [u32],
    /// The value number that the instruction has, or would have if it had a result.
    here: u32,
    operands: &'a mut Vec<u64>,
}

impl Writer<'_> {
    /// Writes one of the commonest instructions straight into the stream, and returns whether it has
    /// done so. The distance to a later value fits no form, and so is left to [`Self::instruction`].
    #[inline(always)]
    pub(super) fn write_usual(
        &mut self,
        here: u32,
        &Instruction { ref op, ty }: &Instruction,
    ) -> bool {
        let Self { inventory, locals, forms, stream, .. } = self;
        let value = |value: Value| {
            let id = match value.kind() {
                ValueKind::Inst(inst) => locals[inst.index()],
                ValueKind::Constant(constant) => inventory[constant],
            };
            if id < here { u64::from(here - id) } else { u64::MAX }
        };
        match *op {
            Op::Load { pointer, access } if !access.is_atomic() => {
                let (ty, align) = (inventory.types.number(ty), encode::alignment(access.align));
                forms.write(
                    stream,
                    inst::LOAD,
                    &[value(pointer), ty, align, access.volatile.into()],
                )
            }
            Op::Store { value: stored, pointer, access } if !access.is_atomic() => {
                let (align, volatile) = (encode::alignment(access.align), access.volatile.into());
                forms.write(stream, inst::STORE, &[value(pointer), value(stored), align, volatile])
            }
            Op::Binary { op, flags, math, lhs, rhs } if flags.is_empty() && math.is_empty() => {
                forms.write(stream, inst::BINARY, &[value(lhs), value(rhs), encode::binary(op)])
            }
            Op::ExtractElement { vector, index } => {
                forms.write(stream, inst::EXTRACT_ELEMENT, &[value(vector), value(index)])
            }
            Op::InsertElement { vector, element, index } => forms.write(
                stream,
                inst::INSERT_ELEMENT,
                &[value(vector), value(element), value(index)],
            ),
            Op::ShuffleVector { first, second, mask } => {
                forms.write(stream, inst::SHUFFLE, &[value(first), value(second), value(mask)])
            }
            _ => false,
        }
    }

    /// Gathers the operands of the instruction whose value number is `here`, and returns its code.
    #[inline]
    pub(super) fn instruction(&mut self, body: &Body, here: u32, instruction: &Instruction) -> u32 {
        let Self { module, inventory, locals, operands, .. } = self;
        Record { module, inventory, body, locals, here, operands }.instruction(instruction)
    }
}

/// Operands.
impl Record<'_> {
    #[inline(always)]
    fn number(&mut self, number: impl Into<u64>) -> &mut Self {
        self.operands.push(number.into());
        self
    }

    /// Appends the last operand, which is left out if it is zero.
    #[inline(always)]
    fn flags(&mut self, bits: u64) {
        if bits != 0 {
            self.operands.push(bits);
        }
    }

    #[inline(always)]
    fn ty(&mut self, ty: Type) -> &mut Self {
        self.number(self.inventory.types.number(ty))
    }

    #[inline]
    fn type_of(&mut self, value: Value) -> &mut Self {
        self.ty(self.body.type_of(&self.module.constants, value))
    }

    #[inline(always)]
    fn id(&self, value: Value) -> u32 {
        match value.kind() {
            ValueKind::Inst(inst) => self.locals[inst.index()],
            ValueKind::Constant(constant) => self.inventory[constant],
        }
    }

    /// Appends an operand whose type the reader can infer.
    #[inline(always)]
    fn value(&mut self, value: Value) -> &mut Self {
        self.number(self.here.wrapping_sub(self.id(value)))
    }

    /// Appends an operand, and its type if its definition is still to come.
    #[inline(always)]
    fn typed(&mut self, value: Value) -> &mut Self {
        let id = self.id(value);
        self.number(self.here.wrapping_sub(id));
        if id >= self.here { self.type_of(value) } else { self }
    }

    fn synchronization(&mut self, access: Access) -> &mut Self {
        self.number(access.ordering as u64).number(encode::scope(access.scope))
    }

    /// Appends the end of a load or a store, and returns whether that is atomic.
    #[inline(always)]
    fn access(&mut self, access: Access) -> bool {
        self.number(encode::alignment(access.align)).number(access.volatile);
        if access.is_atomic() {
            self.synchronization(access);
        }
        access.is_atomic()
    }
}

/// Instructions.
impl Record<'_> {
    #[inline(always)]
    fn instruction(&mut self, &Instruction { ref op, ty }: &Instruction) -> u32 {
        let body = self.body;
        match *op {
            Op::Binary { op, flags, math, lhs, rhs } => {
                self.typed(lhs).value(rhs).number(encode::binary(op));
                self.flags(encode::flags(flags, math));
                inst::BINARY
            }
            Op::Cast { op, flags, math, value } => {
                self.typed(value).ty(ty).number(op as u64);
                self.flags(encode::cast_flags(op, flags, math));
                inst::CAST
            }
            Op::Compare { predicate, flags, math, lhs, rhs } => {
                self.typed(lhs).value(rhs).number(encode::predicate(predicate));
                self.flags(encode::flags(flags, math));
                inst::COMPARE
            }
            Op::Select { math, condition, if_true, if_false } => {
                self.typed(if_true).value(if_false).typed(condition);
                self.flags(encode::fast_math(math));
                inst::SELECT
            }
            Op::ExtractElement { vector, index } => {
                self.typed(vector).typed(index);
                inst::EXTRACT_ELEMENT
            }
            Op::InsertElement { vector, element, index } => {
                self.typed(vector).value(element).typed(index);
                inst::INSERT_ELEMENT
            }
            Op::ShuffleVector { first, second, mask } => {
                self.typed(first).value(second).value(mask);
                inst::SHUFFLE
            }
            Op::Load { pointer, access } => {
                let is_atomic = self.typed(pointer).ty(ty).access(access);
                if is_atomic { inst::ATOMIC_LOAD } else { inst::LOAD }
            }
            Op::Store { value, pointer, access } => {
                let is_atomic = self.typed(pointer).typed(value).access(access);
                if is_atomic { inst::ATOMIC_STORE } else { inst::STORE }
            }
            Op::Gep { flags, source, base, indices } => {
                self.number(encode::gep_flags(flags)).ty(source).typed(base);
                body[indices].iter().for_each(|&index| _ = self.typed(index));
                inst::GEP
            }
            Op::Call { math, site, callee, args } => self.call(math, site, callee, &body[args]),
            _ => self.flow(op, ty),
        }
    }

    fn call(&mut self, math: FastMath, site: CallSite, callee: Value, args: &[Value]) -> u32 {
        const HAS_SIGNATURE: u64 = 1 << 15;
        const HAS_MATH: u64 = 1 << 17;
        let (module, inventory) = (self.module, self.inventory);
        let site = &module.attributes[site];
        let has_math = if math.is_empty() { 0 } else { HAS_MATH };
        self.number(inventory.lists.number_or_zero(site.attributes));
        self.number(u64::from(site.convention.0) << 1 | HAS_SIGNATURE | has_math);
        self.flags(encode::fast_math(math));
        self.ty(site.signature);
        match callee.constant() {
            Some(it) => self.number(self.here - inventory.callee(module, it, site.signature)),
            None => self.typed(callee),
        };
        let fixed = module.types.signature(site.signature).map_or(0, |(_, params)| params.len());
        args[..fixed].iter().for_each(|&arg| _ = self.value(arg));
        args[fixed..].iter().for_each(|&arg| _ = self.typed(arg));
        inst::CALL
    }

    fn flow(&mut self, op: &Op, ty: Type) -> u32 {
        let body = self.body;
        match *op {
            Op::Phi { math, incoming } => {
                self.ty(ty);
                for &Edge { value, block } in &body[incoming] {
                    let distance = i64::from(self.here) - i64::from(self.id(value));
                    self.number(encode::signed(distance)).number(block.as_u32());
                }
                self.flags(encode::fast_math(math));
                inst::PHI
            }
            Op::Return { value } => {
                value.into_iter().for_each(|value| _ = self.typed(value));
                inst::RETURN
            }
            Op::Jump { target } => {
                self.number(target.as_u32());
                inst::BRANCH
            }
            Op::Branch { condition, if_true, if_false } => {
                self.number(if_true.as_u32()).number(if_false.as_u32()).value(condition);
                inst::BRANCH
            }
            Op::Switch { value, default, cases } => {
                self.type_of(value).value(value).number(default.as_u32());
                for &Edge { value, block } in &body[cases] {
                    self.number(self.id(value)).number(block.as_u32());
                }
                inst::SWITCH
            }
            Op::Unreachable => inst::UNREACHABLE,
            _ => self.rarer_instruction(op, ty),
        }
    }

    fn rarer_instruction(&mut self, op: &Op, ty: Type) -> u32 {
        match *op {
            Op::Alloca { allocated, count, align } => {
                const HAS_TYPE: u64 = 1 << 6;
                // Three flags lie between the two parts of the alignment.
                let align = encode::alignment(align);
                self.ty(allocated).type_of(count);
                self.number(self.id(count)).number(align & 31 | HAS_TYPE | align >> 5 << 8);
                let types = &self.module.types;
                let is_unusual = |space: &_| *space != types.data_layout().alloca_space;
                let space = types.address_space(ty).filter(is_unusual);
                self.operands.extend(space.map(|space| u64::from(space.0)));
                inst::ALLOCA
            }
            Op::FNeg { math, value } => {
                self.typed(value).number(false).flags(encode::fast_math(math));
                inst::UNARY
            }
            Op::Freeze { value } => {
                self.typed(value);
                inst::FREEZE
            }
            Op::ExtractValue { aggregate, index } => {
                self.typed(aggregate).number(index);
                inst::EXTRACT_VALUE
            }
            Op::InsertValue { aggregate, member, index } => {
                self.typed(aggregate).typed(member).number(index);
                inst::INSERT_VALUE
            }
            Op::AtomicRmw { op, pointer, value, access } => {
                self.typed(pointer).typed(value).number(encode::atomic_op(op));
                self.number(access.volatile).synchronization(access);
                self.number(encode::alignment(access.align));
                inst::ATOMIC_RMW
            }
            Op::CmpXchg { pointer, expected, new, access, failure, weak } => {
                self.typed(pointer).typed(expected).value(new);
                self.number(access.volatile).synchronization(access);
                self.number(failure as u64).number(weak).number(encode::alignment(access.align));
                inst::CMPXCHG
            }
            Op::Fence { ordering, scope } => {
                self.number(ordering as u64).number(encode::scope(scope));
                inst::FENCE
            }
            Op::Bundle { tag, args } => {
                self.number(self.inventory.bundle_tags.number(tag));
                self.body[args].iter().for_each(|&arg| _ = self.typed(arg));
                inst::BUNDLE
            }
            Op::VaArg { list } => {
                self.type_of(list).value(list).ty(ty);
                inst::VA_ARG
            }
            _ => unreachable!("`{}` has been dealt with", op.keyword()),
        }
    }
}
