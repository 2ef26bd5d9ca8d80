//! Lifts arithmetic, comparisons and conversions.

use llspv_ir::{
    self as ir, BinaryOp, CastOp, FastMath, Flags, Intrinsic, Predicate, Result, Type, Value,
};
use llspv_spirv::{Op, OpenClStd};

use super::words::Instruction;
use super::{Convention, Lifter, require};

/// What an opcode is in the IR, if that is one instruction with the same operands.
#[derive(Clone, Copy)]
enum Direct {
    Binary(BinaryOp),
    Compare(Predicate),
    Cast(CastOp),
}

#[inline]
fn direct(op: Op) -> Option<Direct> {
    use Direct::{Binary, Cast, Compare};
    use {BinaryOp as B, CastOp as C, Predicate as P};
    Some(match op {
        Op::IAdd => Binary(B::Add),
        Op::ISub => Binary(B::Sub),
        Op::IMul => Binary(B::Mul),
        Op::UDiv => Binary(B::UDiv),
        Op::SDiv => Binary(B::SDiv),
        Op::UMod => Binary(B::URem),
        Op::SRem => Binary(B::SRem),
        Op::FAdd => Binary(B::FAdd),
        Op::FSub => Binary(B::FSub),
        Op::FMul => Binary(B::FMul),
        Op::FDiv => Binary(B::FDiv),
        Op::BitwiseAnd | Op::LogicalAnd => Binary(B::And),
        Op::BitwiseOr | Op::LogicalOr => Binary(B::Or),
        Op::BitwiseXor => Binary(B::Xor),
        Op::IEqual | Op::LogicalEqual | Op::PtrEqual => Compare(P::Eq),
        Op::INotEqual | Op::LogicalNotEqual | Op::PtrNotEqual => Compare(P::Ne),
        Op::UGreaterThan => Compare(P::Ugt),
        Op::UGreaterThanEqual => Compare(P::Uge),
        Op::ULessThan => Compare(P::Ult),
        Op::ULessThanEqual => Compare(P::Ule),
        Op::SGreaterThan => Compare(P::Sgt),
        Op::SGreaterThanEqual => Compare(P::Sge),
        Op::SLessThan => Compare(P::Slt),
        Op::SLessThanEqual => Compare(P::Sle),
        Op::FOrdEqual => Compare(P::FOeq),
        Op::FOrdNotEqual | Op::LessOrGreater => Compare(P::FOne),
        Op::FOrdGreaterThan => Compare(P::FOgt),
        Op::FOrdGreaterThanEqual => Compare(P::FOge),
        Op::FOrdLessThan => Compare(P::FOlt),
        Op::FOrdLessThanEqual => Compare(P::FOle),
        Op::FUnordEqual => Compare(P::FUeq),
        Op::FUnordNotEqual => Compare(P::FUne),
        Op::FUnordGreaterThan => Compare(P::FUgt),
        Op::FUnordGreaterThanEqual => Compare(P::FUge),
        Op::FUnordLessThan => Compare(P::FUlt),
        Op::FUnordLessThanEqual => Compare(P::FUle),
        Op::Ordered => Compare(P::FOrd),
        Op::Unordered => Compare(P::FUno),
        Op::ConvertFToU => Cast(C::FpToUi),
        Op::ConvertFToS => Cast(C::FpToSi),
        Op::ConvertUToF => Cast(C::UiToFp),
        Op::ConvertSToF => Cast(C::SiToFp),
        Op::ConvertPtrToU => Cast(C::PtrToInt),
        Op::ConvertUToPtr => Cast(C::IntToPtr),
        Op::PtrCastToGeneric | Op::GenericCastToPtr => Cast(C::AddrSpaceCast),
        Op::PtrCastToCrossWorkgroupINTEL | Op::CrossWorkgroupCastToPtrINTEL => {
            Cast(C::AddrSpaceCast)
        }
        _ => return None,
    })
}

impl<'a> Lifter<'a> {
    /// Returns `None` for an instruction of another kind.
    #[inline]
    pub(super) fn arithmetic(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Option<Value>> {
        Ok(Some(match direct(inst.op) {
            Some(Direct::Binary(op)) => {
                let [lhs, rhs] = self.values(inst)?;
                self.binary(op, lhs, rhs, ty)
            }
            Some(Direct::Compare(predicate)) => {
                let [lhs, rhs] = self.values(inst)?;
                let (flags, math) = (Flags::empty(), FastMath::empty());
                self.b.push(ir::Op::Compare { predicate, flags, math, lhs, rhs }, ty)
            }
            Some(Direct::Cast(op)) => {
                let [value] = self.values(inst)?;
                self.b.push(ir::Op::cast(op, value), ty)
            }
            None => return self.indirect_arithmetic(inst, ty),
        }))
    }

    /// Appends an operation without folding it, so that its decorations have an instruction.
    #[inline]
    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value, ty: Type) -> Value {
        let math = if op.is_float() { self.usual_math() } else { FastMath::empty() };
        self.b.push(ir::Op::Binary { op, flags: Flags::empty(), math, lhs, rhs }, ty)
    }

    fn indirect_arithmetic(&mut self, inst: &Instruction<'a>, ty: Type) -> Result<Option<Value>> {
        Ok(Some(match inst.op {
            Op::Select => {
                let [condition, if_true, if_false] = self.values(inst)?;
                let math = FastMath::empty();
                self.b.push(ir::Op::Select { math, condition, if_true, if_false }, ty)
            }
            Op::FNegate => {
                let [value] = self.values(inst)?;
                self.b.push(ir::Op::FNeg { math: FastMath::empty(), value }, ty)
            }
            Op::FreezeKHR => {
                let [value] = self.values(inst)?;
                self.b.push(ir::Op::Freeze { value }, ty)
            }
            Op::SNegate => {
                let [value] = self.integers(inst, ty)?;
                let zero = self.b.zero(ty);
                self.binary(BinaryOp::Sub, zero, value, ty)
            }
            Op::Not | Op::LogicalNot => {
                let [value] = self.integers(inst, ty)?;
                self.b.not(value)
            }
            Op::ShiftLeftLogical => self.shift(BinaryOp::Shl, inst, ty)?,
            Op::ShiftRightLogical => self.shift(BinaryOp::LShr, inst, ty)?,
            Op::ShiftRightArithmetic => self.shift(BinaryOp::AShr, inst, ty)?,
            Op::UConvert => {
                let value = self.integers_like(inst.word(0)?, ty)?;
                self.b.zext(value, ty)
            }
            Op::SConvert => {
                let value = self.integers_like(inst.word(0)?, ty)?;
                self.b.sext(value, ty)
            }
            Op::FConvert => {
                let [value] = self.values(inst)?;
                self.convert_float(value, ty)
            }
            Op::Bitcast => {
                let [value] = self.values(inst)?;
                self.bitcast(value, ty)
            }
            Op::BitCount => {
                let value = self.integers_like(inst.word(0)?, ty)?;
                let count =
                    self.b.call_intrinsic(Intrinsic::CtPop, self.b.type_of(value), &[value]);
                self.b.zext(count, ty)
            }
            Op::BitReverse => {
                let value: [_; 1] = self.integers(inst, ty)?;
                self.b.call_intrinsic(Intrinsic::BitReverse, ty, &value)
            }
            Op::SMod => {
                let [x, y] = self.integers(inst, ty)?;
                self.signed_modulo(x, y, ty)
            }
            Op::FRem | Op::FMod => self.float_remainder(inst, ty)?,
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
                self.two_results(inst, ty)?
            }
            Op::PtrDiff => self.pointer_difference(inst, ty)?,
            _ => return Ok(None),
        }))
    }

    /// Returns the first `N` operands, which must be integers of the type `ty`.
    pub(super) fn integers<const N: usize>(
        &mut self,
        inst: &Instruction,
        ty: Type,
    ) -> Result<[Value; N]> {
        let values = self.values(inst)?;
        let fit = self.holds_integers(ty) && values.iter().all(|&it| self.b.type_of(it) == ty);
        require(fit, "the operands must be integers of the result's type").map(|()| values)
    }

    /// Returns an operand. It and `shape` must be integers of any width, with as many lanes.
    #[inline]
    fn integers_like(&mut self, id: u32, shape: Type) -> Result<Value> {
        let value = self.value(id)?;
        let (ty, types) = (self.b.type_of(value), &self.b.module.types);
        let fits = self.holds_integers(ty)
            && self.holds_integers(shape)
            && types.lanes(ty) == types.lanes(shape);
        require(fits, "the operand and the result must be integers with as many lanes")?;
        Ok(value)
    }

    fn shift(&mut self, op: BinaryOp, inst: &Instruction, ty: Type) -> Result<Value> {
        let [value] = self.values(inst)?;
        let amount = self.integers_like(inst.word(1)?, ty)?;
        let amount = self.b.zext(amount, ty);
        Ok(self.binary(op, value, amount, ty))
    }

    pub(super) fn convert_float(&mut self, mut value: Value, ty: Type) -> Value {
        let from = self.b.type_of(value);
        if from == ty {
            return value;
        }
        // No cast leads from `half` to `bfloat` or back.
        if self.b.lane_bits(from) == self.b.lane_bits(ty) {
            let wider = self.b.module.types.shaped_like(Type::FLOAT, ty);
            value = self.b.push(ir::Op::cast(CastOp::FpExt, value), wider);
        }
        let grows = self.b.lane_bits(from) < self.b.lane_bits(ty);
        self.b.push(ir::Op::cast(if grows { CastOp::FpExt } else { CastOp::FpTrunc }, value), ty)
    }

    /// SPIR-V's `OpBitcast` also converts between a pointer and integers, or a vector of them.
    fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        let from = self.b.type_of(value);
        let is_pointer = |ty| self.b.module.types.scalar_address_space(ty).is_some();
        let (from_pointer, to_pointer, size) = (is_pointer(from), is_pointer(ty), self.size_type());
        let mut cast = |op, value, to| self.b.cast(op, value, to);
        match (from_pointer, to_pointer) {
            (true, true) => cast(CastOp::AddrSpaceCast, value, ty),
            (false, false) => cast(CastOp::BitCast, value, ty),
            (true, false) => {
                let address = self.b.module.types.shaped_like(size, from);
                let address = self.b.cast(CastOp::PtrToInt, value, address);
                self.b.bitcast(address, ty)
            }
            (false, true) => {
                let address = self.b.module.types.shaped_like(size, ty);
                let address = self.b.bitcast(value, address);
                self.b.cast(CastOp::IntToPtr, address, ty)
            }
        }
    }

    /// Computes the remainder that has the sign of the divisor.
    fn signed_modulo(&mut self, x: Value, y: Value, ty: Type) -> Value {
        let remainder = self.binary(BinaryOp::SRem, x, y, ty);
        let b = &mut self.b;
        let signs = b.xor(remainder, y);
        let (differ, is_some) =
            (b.compare(Predicate::Slt, signs, 0), b.compare(Predicate::Ne, remainder, 0));
        let (is_wrong, adjusted) = (b.and(differ, is_some), b.add(remainder, y));
        b.select(is_wrong, adjusted, remainder)
    }

    /// `OpFRem` has the sign of the dividend, and `OpFMod` that of the divisor. LLVM's `frem`
    /// becomes a call into the C library, which drivers lack, so OpenCL C's `fmod` stands for it.
    fn float_remainder(&mut self, inst: &Instruction, ty: Type) -> Result<Value> {
        let [x, y] = inst.first()?;
        let (x, y) = (self.typed_value(x, ty)?, self.typed_value(y, ty)?);
        require(self.holds_floats(ty), "the operands must be floats")?;
        let called = match self.calls_opencl_c() {
            true => self.call_opencl(OpenClStd::fmod, ty, &[x, y])?,
            false => None,
        };
        let remainder = called.unwrap_or_else(|| self.b.binary(BinaryOp::FRem, x, y));
        if inst.op == Op::FRem {
            return Ok(remainder);
        }
        let b = &mut self.b;
        let signs = [remainder, y].map(|value| b.compare(Predicate::FOlt, value, 0));
        let (differ, is_some) =
            (b.xor(signs[0], signs[1]), b.compare(Predicate::FOne, remainder, 0));
        let (is_wrong, adjusted) = (b.and(differ, is_some), b.binary(BinaryOp::FAdd, remainder, y));
        Ok(b.select(is_wrong, adjusted, remainder))
    }

    /// Whether the code that is being lifted is in a function, and names builtins as OpenCL C does.
    fn calls_opencl_c(&self) -> bool {
        self.code.start != 0
            && matches!(self.settings.convention, Convention::OpenCl12 | Convention::OpenCl20)
    }

    /// Computes a sum or a difference with its carry, or a product with its upper half.
    fn two_results(&mut self, inst: &Instruction, pair: Type) -> Result<Value> {
        let types = &self.b.module.types;
        let ty = types.member(pair, 0).unwrap_or(Type::VOID);
        let is_pair = types.member_count(pair) == Some(2) && types.member(pair, 1) == Some(ty);
        require(
            is_pair && types.is_aggregate(pair),
            "the result must be a struct of two integers",
        )?;
        let [x, y] = self.integers(inst, ty)?;
        let b = &mut self.b;
        let results = match inst.op {
            Op::IAddCarry => {
                let sum = b.add(x, y);
                let carry = b.compare(Predicate::Ult, sum, x);
                [sum, b.zext(carry, ty)]
            }
            Op::ISubBorrow => {
                let borrow = b.compare(Predicate::Ult, x, y);
                [b.sub(x, y), b.zext(borrow, ty)]
            }
            _ => [b.mul(x, y), self.upper_product(x, y, inst.op == Op::SMulExtended)?],
        };
        Ok(self.b.compose(pair, &results))
    }

    fn upper_product(&mut self, x: Value, y: Value, is_signed: bool) -> Result<Value> {
        let ty = self.b.type_of(x);
        let bits = self.b.lane_bits(ty);
        // Not every driver can compute in 128 bits.
        if bits == 64 && self.code.start != 0 {
            let function = if is_signed { OpenClStd::s_mul_hi } else { OpenClStd::u_mul_hi };
            if let Some(upper) = self.call_opencl(function, ty, &[x, y])? {
                return Ok(upper);
            }
        }
        let b = &mut self.b;
        let wide = b.int_like(2 * bits, ty);
        let [x, y] = [x, y].map(|it| if is_signed { b.sext(it, wide) } else { b.zext(it, wide) });
        let product = b.mul(x, y);
        let upper = b.lshr(product, bits);
        Ok(b.trunc(upper, ty))
    }

    fn pointer_difference(&mut self, inst: &Instruction, ty: Type) -> Result<Value> {
        let pointee = self.pointee(self.type_id(inst.word(0)?)?)?;
        let (size, types) = (self.size_type(), &self.b.module.types);
        let stride = Some(types.size(pointee)).filter(|&it| it > 0 && types.is_sized(pointee));
        let fits = stride.is_some() && types.int_bits(ty).is_some();
        require(fits, "a difference must be an integer, and count elements that have a size")?;
        let pointers: [_; 2] = self.values(inst)?;
        let [x, y] = pointers.map(|it| self.b.push(ir::Op::cast(CastOp::PtrToInt, it), size));
        let bytes = self.b.sub(x, y);
        let elements = self.b.binary(BinaryOp::SDiv, bytes, stride.unwrap_or(1));
        Ok(self.b.sext(elements, ty))
    }
}
