//! The operations that need no expansion where an extension has an instruction for them.

use llspv_ir::{AtomicOp, Body, Intrinsic, Module, Op, Type};
use llspv_spirv::{Extension, ExtensionSet};

use crate::direct::is_number;

#[derive(Clone, Copy)]
pub(super) struct Native {
    extensions: ExtensionSet,
    /// A shader keeps its convergence tokens, and leaves copies and fills to logical addressing.
    pub is_shader: bool,
}

impl Native {
    pub fn of_kernels(extensions: ExtensionSet) -> Self {
        Self { extensions, is_shader: false }
    }

    /// Shaders have `OpBitReverse` without its extension.
    pub fn of_shaders() -> Self {
        Self {
            extensions: [Extension::SPV_KHR_bit_instructions].into_iter().collect(),
            is_shader: true,
        }
    }

    /// Whether a call of an intrinsic stays although it has no direct form.
    pub fn keeps(self, module: &Module, intrinsic: Intrinsic, ty: Type) -> bool {
        use Intrinsic::{BitReverse, MemCpy, MemCpyInline, MemMove, MemSet, MemSetInline};
        match intrinsic {
            BitReverse => {
                self.has(Extension::SPV_KHR_bit_instructions) && is_number(&module.types, ty)
            }
            MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline => self.is_shader,
            _ => false,
        }
    }

    pub fn has(self, extension: Extension) -> bool {
        self.extensions.contains(extension)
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

    /// Whether a function has memory that `llvm.stackrestore` must free.
    pub fn has_stack(self, module: &Module, body: &Body) -> bool {
        let grows =
            |op| matches!(op, Op::Alloca { count, .. } if module.constants.bits(count).is_none());
        self.has(Extension::SPV_INTEL_variable_length_array)
            && body.insts.values().any(|inst| grows(inst.op))
    }
}
