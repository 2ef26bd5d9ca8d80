//! `SPV_INTEL_function_pointers`: calls through pointers, and the functions that they may reach.

use llspv_ir::{Func, PointeeRole, Type, TypeData, Value};
use llspv_spirv::{Decoration, Extension, Id, Op};
use smallvec::SmallVec;

use super::Emitter;
use crate::target::spirv::writer::{Call, Typed};

impl Emitter<'_> {
    pub(super) fn call_through(&mut self, callee: Value, call: &Call<'_>) -> Option<Typed> {
        let writer = &mut self.writer;
        writer.spirv.require(Op::FunctionPointerCallINTEL);
        let site = writer.module.attributes[call.site];
        let mut signature = writer.module.types[site.signature].clone();
        let TypeData::Function { result, params, .. } = &mut signature else {
            unreachable!("a call has a function type")
        };
        let mut args = SmallVec::<[Id; 16]>::new();
        for (index, (param, &arg)) in params.iter_mut().zip(call.args).enumerate() {
            if let Some(space) = writer.module.types.address_space(*param) {
                let attributes = writer.module.attributes.of_param(site.attributes, index);
                let stated = attributes.pointee_as(PointeeRole::StructRet);
                *param = writer.pointer_type(stated.unwrap_or(Type::I8), space);
            }
            args.push(writer.operand_as(arg, *param).id);
        }
        let result = *result;
        let signature = writer.module.types.intern(signature);
        let callee = writer.pointer_operand(callee, signature);
        writer.uses.note_indirect_call(writer.module.functions.next_key());
        let value = writer.value(Op::FunctionPointerCallINTEL, result, (callee.id, args));
        Some(value).filter(|_| result != Type::VOID)
    }

    /// Marks the functions whose address the host may ask for, which also keeps them.
    pub(super) fn keep_referenced_functions(&mut self) {
        let writer = &mut self.writer;
        if !self.platform.target.extensions.contains(Extension::SPV_INTEL_function_pointers) {
            return;
        }
        let Some(key) = writer.module.symbols.find(b"referenced-indirectly") else { return };
        let is_marked = |&func: &Func| {
            let function = &writer.module.functions[func];
            let strings = &writer.module.attributes.of_function(function.attributes).strings;
            function.body.is_some() && strings.iter().any(|string| string.0 == key)
        };
        for func in writer.module.functions.keys().filter(is_marked).collect::<Vec<_>>() {
            writer.uses.note_indirect_target(func);
            let id = writer.function(func);
            writer.spirv.decorate(id, Decoration::ReferencedIndirectlyINTEL, ());
        }
    }
}
