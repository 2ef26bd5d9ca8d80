//! The operations that need no expansion where an extension has an instruction for them.

use llspv_ir::{AtomicOp, Body, Intrinsic, Module, Op, Type};
use llspv_spirv::{Extension, ExtensionSet};

use crate::direct::is_number;

#[derive(Clone, Copy)]
pub(in crate::legalize) struct Native(pub ExtensionSet);

impl Native {
    pub fn has(self, extension: Extension) -> bool {
        self.0.contains(extension)
    }

    /// Whether there is an instruction for `atomicrmw` with a floating-point operation.
    pub fn has_atomic(self, op: AtomicOp, ty: Type) -> bool {
        matches!(ty, Type::HALF | Type::FLOAT | Type::DOUBLE)
            && match op {
                AtomicOp::FAdd | AtomicOp::FSub => {
                    self.has(Extension::SPV_EXT_shader_atomic_float_add)
                        && (ty != Type::HALF
                            || self.has(Extension::SPV_EXT_shader_atomic_float16_add))
                }
                AtomicOp::FMin | AtomicOp::FMax => {
                    self.has(Extension::SPV_EXT_shader_atomic_float_min_max)
                }
                _ => false,
            }
    }

    pub fn reverses_bits(self, module: &Module, intrinsic: Intrinsic, ty: Type) -> bool {
        intrinsic == Intrinsic::BitReverse
            && self.has(Extension::SPV_KHR_bit_instructions)
            && is_number(&module.types, ty)
    }

    /// Whether a function has memory that `llvm.stackrestore` must free.
    pub fn has_stack(self, module: &Module, body: &Body) -> bool {
        let grows =
            |op| matches!(op, Op::Alloca { count, .. } if module.constants.bits(count).is_none());
        self.has(Extension::SPV_INTEL_variable_length_array)
            && body.insts.values().any(|inst| grows(inst.op))
    }
}
