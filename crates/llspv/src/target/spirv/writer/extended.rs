//! What only extensions of SPIR-V have: cooperative matrices, `bfloat`, atomics on floats, and
//! pointers to functions.

use llspv_ir::{self as ir, CastOp, Func, Type, Value};
use llspv_spirv::{self as spirv, Capability, Extension, FPEncoding, Id, Op, Operand};

use super::{Matrix, Typed, Writer};
use llspv_passes::is_bfloat;

impl Writer<'_> {
    pub(super) fn matrix_type(&mut self, Matrix { component, shape }: Matrix) -> Id {
        if is_bfloat(&self.module.types, component) {
            self.spirv.require(Capability::BFloat16CooperativeMatrixKHR);
        }
        let component = self.ty(component);
        let [scope, rows, columns, role] = shape.map(|number| self.u32(number));
        let operands = [component, scope, rows, columns, role].map(Operand::Id);
        let id = self.spirv.ty(spirv::Type::Other(Op::TypeCooperativeMatrixKHR, &operands));
        // Naming the capability has it written even if one of Intel's implies it.
        self.spirv.require(Capability::CooperativeMatrixKHR);
        id
    }

    /// Returns the type of `bfloat`, which without `SPV_KHR_bfloat16` is an integer of 16 bits.
    /// Legalisation has then left no operation that depends on what the bits mean.
    pub(super) fn bfloat_type(&mut self) -> spirv::Type<'static> {
        match self.spirv.allows(Extension::SPV_KHR_bfloat16) {
            true => spirv::Type::Float { width: 16, encoding: Some(FPEncoding::BFloat16KHR) },
            false => spirv::Type::Int { width: 16, signed: false },
        }
    }

    /// Whether a constant expression does anything with a `bfloat` other than reinterpret its bits.
    pub(super) fn computes_with_bfloat(&self, op: ir::Op, ty: Type, pool: &[Value]) -> bool {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let mut found = is_bfloat(types, ty);
        op.for_each_operand(pool, &[], |operand| {
            found |= operand.constant().is_some_and(|it| is_bfloat(types, constants[it].ty));
        });
        found && !matches!(op, ir::Op::Cast { op: CastOp::BitCast, .. })
    }

    /// Writes `OpBitcast`, unless both types are one in SPIR-V, as `bfloat` and `i16` may be.
    pub(super) fn bitcast(&mut self, value: Typed, ty: Type) -> Typed {
        if self.are_alike(value.ty, ty) {
            return Typed { ty, ..value };
        }
        self.value(Op::Bitcast, ty, value.id)
    }

    /// Requires the capability, if any, for an atomic instruction on this many bits.
    pub fn require_atomic(&mut self, op: Op, bits: u64) {
        use Capability as C;
        let capability = match (op, bits) {
            (Op::AtomicFAddEXT, 16) => C::AtomicFloat16AddEXT,
            (Op::AtomicFAddEXT, 32) => C::AtomicFloat32AddEXT,
            (Op::AtomicFAddEXT, _) => C::AtomicFloat64AddEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => C::AtomicFloat16MinMaxEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => C::AtomicFloat32MinMaxEXT,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => C::AtomicFloat64MinMaxEXT,
            (_, 64) => C::Int64Atomics,
            _ => return,
        };
        self.spirv.require(capability);
    }

    /// Declares the address of a function, which needs `SPV_INTEL_function_pointers`.
    pub(super) fn function_pointer(&mut self, func: Func) -> Typed {
        self.spirv.require(Op::ConstantFunctionPointerINTEL);
        self.uses.note_indirect_target(func);
        let function = &self.module.functions[func];
        let ty = self.pointer_type(function.signature, function.space);
        let (ty_id, id) = (self.ty(ty), self.function(func));
        Typed { id: self.spirv.constant(Op::ConstantFunctionPointerINTEL, ty_id, id), ty }
    }
}
