//! Writes inline assembly, with `SPV_INTEL_inline_assembly`.
//!
//! The text and the constraints go to the driver as they are:
//!
//! ```text
//! %y = call i32 asm "shl $0 $1 2", "=rw,rw"(i32 %x)
//!   =>
//! %asm = OpAsmINTEL %uint %function_type %target "shl $0 $1 2" "=rw,rw"
//! %y = OpAsmCallINTEL %uint %asm %x
//! ```

use llspv_ir::{Fault, InlineAsm, PointeeRole, Result, Type};
use llspv_spirv::Op;

use super::{Backend, Emitter};
use crate::target::spirv::writer::{Call, Typed};

impl<B: Backend> Emitter<'_, B> {
    pub(super) fn inline_assembly(
        &mut self,
        asm: &InlineAsm,
        call: &Call<'_>,
    ) -> Result<Option<Typed>> {
        let is_kernel = !self.setting.platform.is_vulkan();
        if !is_kernel || !self.writer.spirv.allows(Op::AsmCallINTEL) {
            let advice = "`--spirv-ext=+SPV_INTEL_inline_assembly` passes it on to the driver";
            let advice = Some(advice).filter(|_| is_kernel);
            let refusal = Fault::unsupported("inline assembly is not supported");
            return Err(advice.into_iter().fold(refusal, Fault::note));
        }
        // An operand in memory is a pointer, and the driver takes its type from the pointee.
        let (signature, args) = self.loose_arguments(call, PointeeRole::ElementType);
        let writer = &mut self.writer;
        let result = writer.module.types.signature(signature).expect("it is a function type").0;
        let (result_id, signature) = (writer.ty(result), writer.ty(signature));
        let symbols = &writer.module.symbols;
        let texts = [writer.module.triple, asm.text, asm.constraints].map(|text| &symbols[text]);
        let id = writer.spirv.assembly(result_id, signature, texts, asm.side_effects);
        let value = writer.value(Op::AsmCallINTEL, result, (id, args));
        Ok(Some(value).filter(|_| result != Type::VOID))
    }
}
