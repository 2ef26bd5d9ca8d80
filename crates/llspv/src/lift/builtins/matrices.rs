//! Lifts the instructions on cooperative matrices, which are `__spirv_*` calls in every convention.
//!
//! Drivers have a function for the address of a component, and none to extract or insert one. So
//! those go through a variable:
//!
//! ```text
//! %x = OpCompositeExtract %float %matrix 2   =>   store %matrix, ptr %copy
//!                                                 %at = call ptr @__spirv_AccessChain(%copy, i32 2)
//!                                                 %x = load float, ptr %at
//! ```

use llspv_ir::{Result, Type, Value};
use llspv_spirv::Op;
use smallvec::smallvec;

use super::declare::Wanted;
use crate::lift::Lifter;
use crate::lift::constants::is_replicated;
use crate::lift::words::Instruction;
use crate::source::opencl::builtins::Matrix;
use crate::source::opencl::builtins::lookup::Prototype;
use crate::space;
use crate::target::spirv::builtins::Instruction as Selected;

impl<'a> Lifter<'a> {
    pub(super) fn cooperative_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let is_constant = matches!(inst.op, Op::ConstantComposite | Op::SpecConstantComposite);
        match (inst.op, inst.operands) {
            (op, _) if is_constant || is_replicated(op) => {
                self.call_instruction(&Instruction { op: Op::CompositeConstruct, ..*inst }, ty)
            }
            (Op::CompositeExtract, &[matrix, index]) => {
                let (matrix, index) = (self.value(matrix)?, self.b.number(Type::I32, index.into()));
                let (whole, copy) = (self.b.type_of(matrix), self.private_copy(matrix));
                let at = self.component_address(whole, copy, index, ty);
                Ok(at.map(|at| self.b.load(ty, at, self.b.module.types.align(ty))))
            }
            (Op::CompositeInsert, &[component, matrix, index]) => {
                let (component, matrix) = (self.value(component)?, self.typed_value(matrix, ty)?);
                let (copy, index) =
                    (self.private_copy(matrix), self.b.number(Type::I32, index.into()));
                let scalar = self.b.type_of(component);
                Ok(self.component_address(ty, copy, index, scalar).map(|at| {
                    self.b.store(component, at, self.b.module.types.align(scalar));
                    self.b.load(ty, copy, self.b.module.types.align(ty))
                }))
            }
            // Every chain that is lifted here leads to a component, and so stays within bounds.
            (Op::InBoundsAccessChain, _) => {
                self.call_instruction(&Instruction { op: Op::AccessChain, ..*inst }, ty)
            }
            _ => self.call_instruction(inst, ty),
        }
    }

    /// Returns the address of a component of the matrix in a variable, if it is a `component`.
    fn component_address(
        &mut self,
        matrix: Type,
        variable: Value,
        index: Value,
        component: Type,
    ) -> Option<Value> {
        Matrix::of(self.b.module, matrix).filter(|it| it.component == component)?;
        let base = self.b.module.types.typed_pointer(matrix, space::PRIVATE);
        let (result, params) = (self.b.type_of(variable), smallvec![base, Type::I32]);
        let prototype = Prototype { result, params, suffixes: Default::default() };
        let callee =
            self.callee(Wanted::Spirv(Selected::Core(Op::AccessChain), None), prototype)?;
        Some(callee.call(&mut self.b, &[variable, index]))
    }
}
