//! Calls: of builtins, of intrinsics, and of functions.

use llspv_ir::{ConstantKind, Fault, Func, Result, Type, TypeData, Value};
use llspv_spirv::{Id, Op};
use smallvec::SmallVec;

use super::{Emitter, intrinsics};
use crate::target::spirv::writer::{Call, Typed};

impl Emitter<'_> {
    pub(super) fn call(&mut self, callee: Value, call: &Call<'_>) -> Result<Option<Typed>> {
        let constants = &self.writer.module.constants;
        let Some(func) = constants.function(callee) else {
            let is_assembly = callee
                .constant()
                .is_some_and(|callee| matches!(constants[callee].kind, ConstantKind::InlineAsm(_)));
            if is_assembly {
                return Err(Fault::unsupported("inline assembly is not supported"));
            }
            return Ok(self.call_through(callee, call));
        };
        if let Some(shader) = self.shader {
            if let Some(spv) = shader.intrinsics.get(func) {
                return self.shader_call(spv, call);
            }
            self.check_in_shader(func)?;
        }
        if let Some(builtin) = self.builtins.get(func) {
            return crate::target::spirv::builtins::lower(&mut self.writer, builtin, call);
        }
        if let Some(intrinsic) = self.intrinsics[func] {
            return intrinsics::lower(&mut self.writer, intrinsic, call);
        }
        self.check_callable(func)?;
        let args: SmallVec<[Id; 16]> = (0..call.args.len())
            .map(|index| {
                self.writer
                    .operand_as(call.args[index], self.writer.module.signature(func).1[index])
                    .id
            })
            .collect();
        Ok(self.call_function(func, &args))
    }

    pub(super) fn call_function(&mut self, func: Func, args: &[Id]) -> Option<Typed> {
        self.writer.uses.note_call(func);
        let (id, result) = (self.writer.function(func), self.writer.module.signature(func).0);
        Some(self.writer.value(Op::FunctionCall, result, (id, args)))
            .filter(|_| result != Type::VOID)
    }

    /// A shader imports nothing, and of the builtins has only specialization constants.
    fn check_in_shader(&self, func: Func) -> Result<()> {
        let module = &*self.writer.module;
        let is_known = module.functions[func].body.is_some()
            || self.intrinsics[func].is_some()
            || self.builtins.get(func).is_some_and(|builtin| builtin.is_specialization_constant());
        let name = module.function_name(func).escape_ascii();
        is_known
            .then_some(())
            .ok_or_else(|| Fault::unsupported(format!("`{name}` is not supported in a shader")))
    }

    fn check_callable(&self, func: Func) -> Result<()> {
        let module = &*self.writer.module;
        let (function, name) = (&module.functions[func], module.function_name(func));
        if name.starts_with(b"llvm.") && !self.options.imports_intrinsic(name) {
            return Err(Fault::unsupported(format!(
                "the intrinsic `{}` is not supported",
                name.escape_ascii()
            ))
            .note(
                "`--spirv-allow-unknown-intrinsics` makes it an import, for a driver that knows it",
            ));
        }
        if matches!(module.types[function.signature], TypeData::Function { variadic: true, .. }) {
            return Err(Fault::unsupported(format!(
                "`{}` is variadic, and SPIR-V has no such functions",
                name.escape_ascii()
            )));
        }
        Ok(())
    }
}
