//! Checks the types and atomic orderings of the operations on memory, and of `getelementptr`.

use super::operations::{Operands, RESULT, check_flags};
use super::require;
use super::types::{Class, Want};
use crate::{
    Access, AtomicOp, ConstantKind, FastMath, Fault, Flags, Op, Ordering, Result, Symbol, Type,
    TypeData, Value,
};

const ADDRESSES: Class = Class::POINTERS.union(Class::HANDLE);
/// What an atomic load, store or exchange may move.
const ATOMIC_VALUE: &Want = &Want(Class::NUMBERS.union(ADDRESSES), "a number or a pointer");
const CMPXCHG_VALUE: &Want =
    &Want(Class::INT.union(Class::POINTER).union(Class::HANDLE), "an integer or a pointer");

impl Operands<'_> {
    #[inline(always)]
    pub(super) fn check_memory(&self, op: &Op, ty: Type) -> Result<()> {
        match *op {
            Op::Alloca { allocated, count, .. } => {
                self.want("what is allocated", allocated, Want::DATA)?;
                self.want("the count", self.type_of(count), Want::INT)?;
                self.want(RESULT, ty, Want::POINTER)
            }
            Op::Load { pointer, access } => {
                self.load_or_store(pointer, ty, access, Ordering::Release)
            }
            Op::Store { value, pointer, access } => {
                self.same(RESULT, ty, Type::VOID)?;
                self.load_or_store(pointer, self.type_of(value), access, Ordering::Acquire)
            }
            Op::Gep { flags, source, base, indices } => {
                check_flags(flags, || Flags::OF_GEP, FastMath::empty(), || false)?;
                self.gep(source, self.type_of(base), &self.values[indices.range()], ty)
            }
            Op::AtomicRmw { op, pointer, value, access } => {
                self.same("the value", self.type_of(value), ty)?;
                let arithmetic = if op.is_float() { Want::FLOATS } else { Want::INT };
                self.read_modify_write(
                    pointer,
                    ty,
                    access,
                    if op == AtomicOp::Xchg { ATOMIC_VALUE } else { arithmetic },
                )
            }
            Op::CmpXchg { pointer, expected, new, access, failure, .. } => {
                let value = self.type_of(expected);
                self.same("the new value", self.type_of(new), value)?;
                self.read_modify_write(pointer, value, access, CMPXCHG_VALUE)?;
                self.exchange_result(value, failure, ty)
            }
            Op::Fence { ordering, .. } => {
                self.same(RESULT, ty, Type::VOID)?;
                check_ordering(ordering, ordering >= Ordering::Acquire)
            }
            Op::VaArg { list } => {
                self.want("the list", self.type_of(list), Want::POINTER)?;
                self.want(RESULT, ty, Want::DATA)
            }
            Op::Phi { .. } => Err(Fault::invalid("a phi must be at the start of its block")),
            _ => Err(Fault::invalid(format!(
                "`{}` cannot be in the middle of a block",
                op.keyword()
            ))),
        }
    }

    /// Checks a load or a store of a `ty`. The ordering that is `forbidden` is `release` for a
    /// load, and `acquire` for a store.
    #[inline(always)]
    fn load_or_store(
        &self,
        pointer: Value,
        ty: Type,
        access: Access,
        forbidden: Ordering,
    ) -> Result<()> {
        self.want("the address", self.type_of(pointer), Want::POINTER)?;
        self.want("the value", ty, Want::DATA)?;
        if access.is_atomic() {
            self.atomic_load_or_store(ty, access.ordering, forbidden)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn atomic_load_or_store(
        &self,
        ty: Type,
        ordering: Ordering,
        forbidden: Ordering,
    ) -> Result<()> {
        check_ordering(ordering, ordering != forbidden && ordering != Ordering::AcqRel)?;
        self.atomic_value(ty, ATOMIC_VALUE)
    }

    /// Checks the rules that `atomicrmw` and `cmpxchg` share.
    fn read_modify_write(
        &self,
        pointer: Value,
        ty: Type,
        access: Access,
        want: &Want,
    ) -> Result<()> {
        self.want("the address", self.type_of(pointer), Want::POINTER)?;
        check_ordering(access.ordering, access.ordering >= Ordering::Monotonic)?;
        self.atomic_value(ty, want)
    }

    fn atomic_value(&self, ty: Type, want: &Want) -> Result<()> {
        self.want("the atomic value", ty, want)?;
        let bits = self.module.types.bits(ty);
        require(bits >= 8 && bits.is_power_of_two(), "an atomic value must fill 2^n bytes")
    }

    fn exchange_result(&self, value: Type, failure: Ordering, ty: Type) -> Result<()> {
        use Ordering::{Acquire, Monotonic, SeqCst};
        check_ordering(failure, matches!(failure, Monotonic | Acquire | SeqCst))?;
        match &self.module.types[ty] {
            TypeData::Struct { name: Symbol::EMPTY, packed: false, fields }
                if **fields == [value, Type::I1] =>
            {
                Ok(())
            }
            _ => Err(self.wrong(RESULT, ty, "a struct of the value and an `i1`")),
        }
    }

    fn gep(&self, source: Type, base: Type, indices: &[Value], ty: Type) -> Result<()> {
        self.want("what is indexed", source, Want::DATA)?;
        self.want("the base", base, Want::POINTERS)?;
        let (mut lanes, mut indexed) = (self.shape(base).lanes, source);
        for (position, &index) in indices.iter().enumerate() {
            let index_type = self.type_of(index);
            self.want("an index", index_type, Want::INTS)?;
            if let own @ 1.. = self.shape(index_type).lanes {
                require(lanes == 0 || lanes == own, "the operands differ in their lanes")?;
                lanes = own;
            }
            if position > 0 {
                indexed = self.step_into(indexed, index)?;
            }
        }
        let result = self.shape(ty);
        if (result.scalar, result.lanes) == (self.shape(base).scalar, lanes) {
            return Ok(());
        }
        Err(self.wrong(RESULT, ty, "the base's pointer, in as many lanes as the operands have"))
    }

    fn step_into(&self, outer: Type, index: Value) -> Result<Type> {
        let types = &self.module.types;
        let field = match types[outer] {
            TypeData::Struct { .. } => self.field_number(index)?,
            _ => 0,
        };
        types.member(outer, field).ok_or_else(|| self.no_member(outer, field))
    }

    fn field_number(&self, index: Value) -> Result<u64> {
        let constants = &self.module.constants;
        let number = index.constant().and_then(|index| match &constants[index].kind {
            _ if self.shape(constants[index].ty).scalar != Type::I32 => None,
            ConstantKind::Zero => Some(0),
            ConstantKind::Aggregate(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
                constants.bits(lanes[0])
            }
            _ => constants.bits(index),
        });
        number.ok_or_else(|| Fault::invalid("the index of a field must be a constant `i32`"))
    }
}

fn check_ordering(ordering: Ordering, allowed: bool) -> Result<()> {
    match ordering {
        _ if allowed => Ok(()),
        Ordering::NotAtomic => Err(Fault::invalid("the operation needs an ordering")),
        _ => Err(Fault::invalid(format!("the ordering cannot be `{}`", ordering.keyword()))),
    }
}
