//! The operations that only compute a value: arithmetic, casts, comparisons, and the operations on
//! vectors and aggregates. The same code writes them in a function and in an initializer.

use llspv_ir::{
    self as ir, BinaryOp, CastOp, FastMath, Fault, FaultKind, Flags, Predicate, Type, Value,
};
use llspv_passes::Workarounds;
use llspv_spirv::{Capability, Decoration, FPFastMathMode, Op, OpenClStd};
use smallvec::SmallVec;

use super::constants::one_of;
use super::{Traits, Typed, Writer};

/// A lane of `OpVectorShuffle` that may be anything.
const ANY_LANE: u32 = u32::MAX;

impl Writer<'_> {
    /// Writes an operation that has no side effect. `pool` holds its lists of operands, such as the
    /// indices of a `getelementptr`.
    #[inline]
    pub fn operation(&mut self, op: ir::Op, ty: Type, pool: &[Value]) -> Typed {
        match op {
            ir::Op::Binary { op, flags, math, lhs, rhs } => {
                let (lhs, rhs) = (self.operand(lhs), self.operand(rhs));
                if op.is_float() {
                    self.float_binary(op, math, lhs, rhs)
                } else {
                    self.integer_binary(op, flags, lhs, rhs)
                }
            }
            ir::Op::FNeg { value, .. } => {
                let value = self.operand(value);
                self.value(Op::FNegate, ty, value.id)
            }
            ir::Op::Cast { op, value, .. } => {
                let value = self.operand(value);
                let result = self.cast(op, value, ty);
                if self.workarounds.contains(Workarounds::UNMARKED_CONVERSIONS)
                    && matches!(
                        op,
                        CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp | CastOp::UiToFp
                    )
                    && !self.is_boolean(value.ty)
                {
                    self.spirv.decorate(result.id, Decoration::NoContraction, ());
                }
                result
            }
            ir::Op::Compare { predicate, lhs, rhs, .. } => self.compare(predicate, lhs, rhs, ty),
            ir::Op::Select { condition, if_true, if_false, .. } => {
                let condition = self.operand(condition);
                let condition = self.splat(condition, ty);
                let if_true = self.operand_as(if_true, ty);
                let if_false = self.operand_as(if_false, if_true.ty);
                self.value(Op::Select, if_true.ty, (condition.id, if_true.id, if_false.id))
            }
            // `legalize-freeze` has seen to it that the operand is never poison.
            ir::Op::Freeze { value } => self.operand(value),
            ir::Op::Gep { flags, source, base, indices } => {
                self.element_address(flags, source, base, &pool[indices.range()], ty)
            }
            ir::Op::ExtractElement { vector, index } => {
                self.lane_operation(vector, None, index, ty)
            }
            ir::Op::InsertElement { vector, element, index } => {
                self.lane_operation(vector, Some(element), index, ty)
            }
            ir::Op::ShuffleVector { first, second, mask } => self.shuffle(first, second, mask, ty),
            ir::Op::ExtractValue { aggregate, index } => {
                let aggregate = self.operand(aggregate);
                let ty = self.member_type(aggregate.ty, index.into());
                self.value(Op::CompositeExtract, ty, (aggregate.id, index))
            }
            ir::Op::InsertValue { aggregate, member, index } => {
                let member_type = self.member_type(ty, index.into());
                let (aggregate, member) =
                    (self.operand(aggregate), self.operand_as(member, member_type));
                self.value(Op::CompositeInsert, ty, (member.id, aggregate.id, index))
            }
            _ => self.fail(Fault::new(
                FaultKind::Internal,
                "an operation with side effects was taken for a value",
            )),
        }
    }

    fn is_boolean(&self, ty: Type) -> bool {
        self.module.types.scalar(ty) == Type::I1
    }

    fn integer_binary(&mut self, op: BinaryOp, flags: Flags, lhs: Typed, rhs: Typed) -> Typed {
        let opcode = match (op, self.is_boolean(lhs.ty)) {
            (BinaryOp::And, true) => Op::LogicalAnd,
            (BinaryOp::Or, true) => Op::LogicalOr,
            (BinaryOp::Xor, true) => Op::LogicalNotEqual,
            (_, true) => {
                return self.fail(Fault::unsupported(
                    "arithmetic on `i1` is not supported in an initializer",
                ));
            }
            _ => binary_opcode(op),
        };
        let result = self.value(opcode, lhs.ty, (lhs.id, rhs.id));
        if flags.intersects(Flags::NSW | Flags::NUW) && self.keeps_wrap_hints() {
            for (flag, decoration) in
                [(Flags::NSW, Decoration::NoSignedWrap), (Flags::NUW, Decoration::NoUnsignedWrap)]
            {
                if flags.contains(flag) {
                    self.spirv.decorate(result.id, decoration, ());
                }
            }
        }
        result
    }

    /// Whether the current operation keeps its `nsw` and `nuw`.
    fn keeps_wrap_hints(&mut self) -> bool {
        !self.in_constant
            && *self.wrap_hints.get_or_insert_with(|| self.spirv.carries(Decoration::NoSignedWrap))
    }

    fn float_binary(&mut self, op: BinaryOp, math: FastMath, lhs: Typed, rhs: Typed) -> Typed {
        let (any, strict) = match op {
            BinaryOp::FRem if self.workarounds.contains(Workarounds::FREM_INSTRUCTION) => {
                return self.opencl(OpenClStd::fmod, lhs.ty, (lhs.id, rhs.id));
            }
            // A remainder cannot be fused with anything, so it needs no decoration.
            BinaryOp::FRem => return self.value(Op::FRem, lhs.ty, (lhs.id, rhs.id)),
            BinaryOp::FMul => (Traits::MULTIPLIES, Traits::MULTIPLIES_STRICTLY),
            BinaryOp::FAdd | BinaryOp::FSub => (Traits::ADDS, Traits::ADDS_STRICTLY),
            _ => Default::default(),
        };
        self.uses.traits |= if math.contains(FastMath::CONTRACT) { any } else { any | strict };
        let result = self.value(binary_opcode(op), lhs.ty, (lhs.id, rhs.id));
        if self.dialect.fast_math_by_default {
            if self.forbids_contraction || !math.intersects(FastMath::CONTRACT | FastMath::REASSOC)
            {
                self.spirv.decorate(result.id, Decoration::NoContraction, ());
            }
        } else if !math.is_empty() {
            self.relax(result, math);
        }
        result
    }

    /// Decorates a result with the `FPFastMathMode` for its fast-math flags.
    fn relax(&mut self, result: Typed, mut math: FastMath) {
        // `-cl-fast-relaxed-math` gives all flags but `contract`, and only `Fast` can say
        // `reassoc`. Drivers then fuse as well, which is among the algebraic rewrites that
        // `reassoc` allows.
        if math | FastMath::CONTRACT == FastMath::all() && !self.forbids_contraction {
            math = FastMath::all();
        }
        let modes = [
            (FastMath::NNAN, FPFastMathMode::NotNaN),
            (FastMath::NINF, FPFastMathMode::NotInf),
            (FastMath::NSZ, FPFastMathMode::NSZ),
            (FastMath::ARCP, FPFastMathMode::AllowRecip),
            (FastMath::all(), FPFastMathMode::Fast),
        ];
        let mut granted: SmallVec<[_; 8]> = modes.into_iter().collect();
        if math != FastMath::all()
            && math.intersects(FastMath::CONTRACT | FastMath::REASSOC)
            && self.spirv.carries(Capability::FPFastMathModeINTEL)
        {
            self.spirv.require(Capability::FPFastMathModeINTEL);
            granted.push((FastMath::CONTRACT, FPFastMathMode::AllowContract));
            granted.push((FastMath::REASSOC, FPFastMathMode::AllowReassoc));
        }
        let granted = granted.into_iter().filter(|&(flags, _)| math.contains(flags));
        if let Some(mode) = granted.map(|(_, mode)| mode).reduce(FPFastMathMode::union) {
            self.spirv.decorate(result.id, Decoration::FPFastMathMode, mode);
        }
    }

    pub fn cast(&mut self, op: CastOp, value: Typed, ty: Type) -> Typed {
        if self.is_boolean(value.ty) && op != CastOp::BitCast {
            return self.widen_boolean(op, value, ty);
        }
        let is_pointer = |ty| self.module.types.address_space(ty).is_some();
        let is_handle = |ty| matches!(self.module.types[ty], ir::TypeData::Target(_));
        let opcode = match op {
            _ if value.ty == ty => return value,
            _ if is_handle(value.ty) || is_handle(ty) => {
                return self.fail(Fault::unsupported(
                    "SPIR-V cannot cast to or from an image, a sampler or another handle",
                ));
            }
            CastOp::BitCast | CastOp::AddrSpaceCast if is_pointer(ty) => {
                return self.cast_address_space(value, self.space_of(ty));
            }
            CastOp::Trunc if self.is_boolean(ty) => {
                let (one, zero) = (self.int(value.ty, 1), self.null(value.ty));
                let low_bit = self.value(Op::BitwiseAnd, value.ty, (value.id, one.id));
                return self.value(Op::INotEqual, ty, (low_bit.id, zero.id));
            }
            CastOp::Trunc | CastOp::ZExt => Op::UConvert,
            CastOp::SExt => Op::SConvert,
            CastOp::FpToUi => Op::ConvertFToU,
            CastOp::FpToSi => Op::ConvertFToS,
            CastOp::UiToFp => Op::ConvertUToF,
            CastOp::SiToFp => Op::ConvertSToF,
            CastOp::FpTrunc | CastOp::FpExt => Op::FConvert,
            CastOp::PtrToInt | CastOp::PtrToAddr => Op::ConvertPtrToU,
            CastOp::IntToPtr => Op::ConvertUToPtr,
            CastOp::BitCast | CastOp::AddrSpaceCast => return self.bitcast(value, ty),
        };
        self.value(opcode, ty, value.id)
    }

    /// Converts an `i1` to a number. SPIR-V's booleans are not numbers, so this selects between
    /// constants.
    fn widen_boolean(&mut self, op: CastOp, value: Typed, ty: Type) -> Typed {
        let (types, scalar) = (&self.module.types, self.module.types.scalar(ty));
        let one = one_of(scalar);
        let sign_bit =
            if types.is_float(scalar) { 1 << (types.bits(scalar).min(64) - 1) } else { u64::MAX };
        let if_true =
            if matches!(op, CastOp::SExt | CastOp::SiToFp) { one | sign_bit } else { one };
        let (if_true, if_false) = (self.int(ty, if_true), self.null(ty));
        self.value(Op::Select, ty, (value.id, if_true.id, if_false.id))
    }

    fn compare(&mut self, predicate: Predicate, lhs: Value, rhs: Value, ty: Type) -> Typed {
        let Some(opcode) = comparison_opcode(predicate) else {
            return self.int(ty, (predicate == Predicate::FTrue).into());
        };
        let (lhs, rhs) = (self.comparand(lhs), self.comparand(rhs));
        let opcode = match opcode {
            Op::Ordered | Op::Unordered if !self.dialect.ordered_comparisons => {
                let nans = [lhs, rhs].map(|side| self.value(Op::IsNan, ty, side.id).id);
                let any = self.value(Op::LogicalOr, ty, nans);
                return if opcode == Op::Ordered {
                    self.value(Op::LogicalNot, ty, any.id)
                } else {
                    any
                };
            }
            Op::IEqual if self.is_boolean(lhs.ty) => Op::LogicalEqual,
            Op::INotEqual if self.is_boolean(lhs.ty) => Op::LogicalNotEqual,
            other => other,
        };
        self.value(opcode, ty, (lhs.id, rhs.id))
    }

    /// Returns an operand of a comparison. A pointer is converted to an integer, since comparing
    /// those needs neither a common pointee type nor SPIR-V 1.4.
    fn comparand(&mut self, value: Value) -> Typed {
        let value = self.operand(value);
        if self.module.types.address_space(value.ty).is_none() {
            return value;
        }
        self.value(Op::ConvertPtrToU, self.size_type, value.id)
    }

    /// Extracts a lane, or inserts `element` there.
    fn lane_operation(
        &mut self,
        vector: Value,
        element: Option<Value>,
        index: Value,
        ty: Type,
    ) -> Typed {
        let vector = self.operand(vector);
        let element = element.map(|element| self.operand(element).id);
        let lanes = self.module.types.lanes(vector.ty).unwrap_or(0);
        match self.module.constants.bits(index) {
            Some(lane) if lane >= lanes.into() => self.undef(ty),
            Some(lane) => {
                let op = if element.is_some() { Op::CompositeInsert } else { Op::CompositeExtract };
                self.value(op, ty, (element, vector.id, lane as u32))
            }
            None => {
                let op = if element.is_some() {
                    Op::VectorInsertDynamic
                } else {
                    Op::VectorExtractDynamic
                };
                let index = self.operand(index);
                self.value(op, ty, (vector.id, element, index.id))
            }
        }
    }

    fn shuffle(&mut self, first: Value, second: Value, mask: Value, ty: Type) -> Typed {
        let (first, second) = (self.operand(first), self.operand(second));
        let mask = mask.constant().expect("a mask is verified to be constant");
        let (constants, types) = (&mut self.module.constants, &self.module.types);
        let lanes: SmallVec<[u32; 16]> = (0..types.lanes(ty).unwrap_or(0))
            .map(|lane| {
                constants.member(types, mask, lane.into()).and_then(|index| constants.bits(index))
            })
            .map(|index| index.map_or(ANY_LANE, |index| index as u32))
            .collect();
        self.value(Op::VectorShuffle, ty, (first.id, second.id, lanes))
    }
}

fn binary_opcode(op: BinaryOp) -> Op {
    match op {
        BinaryOp::Add => Op::IAdd,
        BinaryOp::Sub => Op::ISub,
        BinaryOp::Mul => Op::IMul,
        BinaryOp::UDiv => Op::UDiv,
        BinaryOp::SDiv => Op::SDiv,
        BinaryOp::URem => Op::UMod,
        BinaryOp::SRem => Op::SRem,
        BinaryOp::Shl => Op::ShiftLeftLogical,
        BinaryOp::LShr => Op::ShiftRightLogical,
        BinaryOp::AShr => Op::ShiftRightArithmetic,
        BinaryOp::And => Op::BitwiseAnd,
        BinaryOp::Or => Op::BitwiseOr,
        BinaryOp::Xor => Op::BitwiseXor,
        BinaryOp::FAdd => Op::FAdd,
        BinaryOp::FSub => Op::FSub,
        BinaryOp::FMul => Op::FMul,
        BinaryOp::FDiv => Op::FDiv,
        BinaryOp::FRem => Op::FRem,
    }
}

/// Returns `None` for the predicates `true` and `false`, which ignore their operands.
pub(crate) fn comparison_opcode(predicate: Predicate) -> Option<Op> {
    Some(match predicate {
        Predicate::Eq => Op::IEqual,
        Predicate::Ne => Op::INotEqual,
        Predicate::Ugt => Op::UGreaterThan,
        Predicate::Uge => Op::UGreaterThanEqual,
        Predicate::Ult => Op::ULessThan,
        Predicate::Ule => Op::ULessThanEqual,
        Predicate::Sgt => Op::SGreaterThan,
        Predicate::Sge => Op::SGreaterThanEqual,
        Predicate::Slt => Op::SLessThan,
        Predicate::Sle => Op::SLessThanEqual,
        Predicate::FOeq => Op::FOrdEqual,
        Predicate::FOgt => Op::FOrdGreaterThan,
        Predicate::FOge => Op::FOrdGreaterThanEqual,
        Predicate::FOlt => Op::FOrdLessThan,
        Predicate::FOle => Op::FOrdLessThanEqual,
        Predicate::FOne => Op::FOrdNotEqual,
        Predicate::FOrd => Op::Ordered,
        Predicate::FUno => Op::Unordered,
        Predicate::FUeq => Op::FUnordEqual,
        Predicate::FUgt => Op::FUnordGreaterThan,
        Predicate::FUge => Op::FUnordGreaterThanEqual,
        Predicate::FUlt => Op::FUnordLessThan,
        Predicate::FUle => Op::FUnordLessThanEqual,
        Predicate::FUne => Op::FUnordNotEqual,
        Predicate::FFalse | Predicate::FTrue => return None,
    })
}
