//! Calls an instruction by its `__spirv_*` name, with one argument for each operand.
//!
//! The grammar says which operands are ids. Every other one becomes a constant:
//!
//! ```text
//! %sum = OpGroupIAdd %uint %uint_2 Reduce %x
//!   =>
//! %sum = call i32 @_Z17__spirv_GroupIAddiii(i32 2, i32 0, i32 %x)
//! ```

use llspv_ir::{Fault, Predicate, Result, Type, Value};
use llspv_spirv::{
    Category, Class, Enumerant, ImageOperands, Kind as OperandKind, Op, OpenClStd, OperandInfo,
    Quantifier,
};

use super::Values;
use super::declare::Wanted;
use crate::lift::ids::Entity;
use crate::lift::words::{Instruction, too_few_operands};
use crate::lift::{Lifter, require};
use crate::source::opencl::builtins::lookup::Prototype;
use crate::source::opencl::builtins::{Kind, Suffixes, has_row, names};
use crate::target::spirv::builtins::Instruction as Selected;

/// The most operands that a call may have, which bounds the work of mangling its name.
const MOST_OPERANDS: usize = 255;

/// The arguments for an instruction's operands.
pub(super) struct Operands {
    pub values: Values,
    /// The result, and the type of each value. That of a pointer has its pointee, if SPIR-V's does.
    pub prototype: Prototype,
    /// Whether an image operand says that the texel is signed or unsigned.
    texel: Option<Kind>,
}

/// Whether an instruction may be called by its `__spirv_*` name in a convention of OpenCL C. Those
/// are the ones of extensions, and the core ones that only OpenCL C++ has a function for.
pub(super) fn may_lack_opencl_name(op: Op) -> bool {
    use Class as C;
    let is_of_cxx = matches!(
        op,
        Op::CreatePipeFromPipeStorage
            | Op::NamedBarrierInitialize
            | Op::MemoryNamedBarrier
            | Op::GetKernelLocalSizeForSubgroupCount
            | Op::GetKernelMaxNumSubgroups
    );
    let is_structural = matches!(
        op.class(),
        C::Annotation
            | C::ConstantCreation
            | C::ControlFlow
            | C::Debug
            | C::Extension
            | C::Function
            | C::ModeSetting
            | C::TypeDeclaration
    );
    let is_a_call = op.has_result() == op.has_result_type() && !op.name().starts_with("Untyped");
    is_of_cxx || names::is_of_kernel_vendor(op) && is_a_call && !is_structural
}

/// Whether an instruction is a call in some convention, given the right types.
pub(super) fn is_callable(op: Op) -> bool {
    op == Op::ExtInst
        || may_lack_opencl_name(op)
        || has_row(&super::spelling::stem(Selected::Core(op)))
}

impl<'a> Lifter<'a> {
    pub(super) fn call_instruction(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let (selected, Operands { mut values, mut prototype, texel }) = self.operands(inst, ty)?;
        // The type that such a chain starts from becomes what its base points to.
        if inst.op == Op::UntypedAccessChainKHR {
            let (matrix, _) = (prototype.params.remove(0), values.remove(0));
            let types = &mut self.b.module.types;
            let Some(space) = types.address_space(prototype.params[0]) else { return Ok(None) };
            prototype.params[0] = types.typed_pointer(matrix, space);
        }
        if let Some(at) = range_operand(inst.op).filter(|&at| at < values.len()) {
            values[at] = self.range_address(values[at])?;
            prototype.params[at] = self.b.type_of(values[at]);
        }
        let Some(callee) = self.callee(Wanted::Spirv(selected, texel), prototype) else {
            return Ok(None);
        };
        if inst.op.class() != Class::RelationalAndLogical {
            return Ok(Some(callee.call(&mut self.b, &values)));
        }
        for value in &mut values {
            let bytes = self.with_byte_lanes(self.b.type_of(*value));
            *value = self.b.sext(*value, bytes);
        }
        let value = callee.call(&mut self.b, &values);
        let is_bytes = self.b.type_of(value) != ty;
        Ok(Some(if is_bytes { self.b.compare(Predicate::Ne, value, 0) } else { value }))
    }

    /// Does what [`is_callable`] does, once for each opcode.
    pub(super) fn may_call(&mut self, op: Op) -> bool {
        *self.builtins.callable.entry(op).or_insert_with(|| is_callable(op))
    }

    /// Turns a vector of booleans into one of bytes, which is how relational instructions pass it.
    pub(super) fn with_byte_lanes(&mut self, ty: Type) -> Type {
        let types = &mut self.b.module.types;
        let holds_booleans = ty != Type::I1 && types.scalar(ty) == Type::I1;
        if holds_booleans { types.shaped_like(Type::I8, ty) } else { ty }
    }

    /// Reads all the operands of an instruction, or of the one of `OpenCL.std` that it holds.
    pub(super) fn operands(
        &mut self,
        inst: &Instruction<'a>,
        result: Type,
    ) -> Result<(Selected, Operands)> {
        let (selected, infos, mut words) = match inst.op {
            Op::ExtInst => {
                let function = OpenClStd(inst.word(1)?);
                (Selected::Extended(function), function.operands(), inst.rest(2))
            }
            op => (Selected::Core(op), op.inputs(), inst.operands),
        };
        if words.len() > MOST_OPERANDS {
            return Err(Fault::limit(format!("a builtin has over {MOST_OPERANDS} operands")));
        }
        let suffixes = match super::conversions::kinds(inst.op) {
            Some(kinds) => self.conversion_suffixes(inst, kinds)?,
            None => Suffixes::default(),
        };
        let is_named_for_it = matches!(inst.op, Op::SatConvertSToU | Op::SatConvertUToS);
        let suffixes = Suffixes { saturated: suffixes.saturated && !is_named_for_it, ..suffixes };
        let prototype = Prototype { result, params: Default::default(), suffixes };
        let mut operands = Operands { values: Values::new(), prototype, texel: None };
        self.read_operands(infos, &mut words, &mut operands)?;
        require(words.is_empty() || infos.is_empty(), "an instruction has too many operands")?;
        Ok((selected, operands))
    }

    /// Reads the operands that `infos` lists. An enumerant may be followed by operands of its own,
    /// so this recurses, but only as deep as the grammar nests.
    fn read_operands(
        &mut self,
        infos: &[OperandInfo],
        words: &mut &[u32],
        operands: &mut Operands,
    ) -> Result<()> {
        for info in infos {
            let mut is_wanted = info.quantifier == Quantifier::One || !words.is_empty();
            while is_wanted {
                let word = *words.split_off_first().ok_or_else(too_few_operands)?;
                self.read_operand(info.kind, word, operands)?;
                if matches!(info.kind.category(), Category::BitEnum | Category::ValueEnum) {
                    for part in (Enumerant { kind: info.kind, value: word }).parts() {
                        self.read_operands(part.operands(), words, operands)?;
                    }
                }
                is_wanted = info.quantifier == Quantifier::Many && !words.is_empty();
            }
        }
        Ok(())
    }

    fn read_operand(&mut self, kind: OperandKind, word: u32, into: &mut Operands) -> Result<()> {
        let (value, pointee) = match (kind.category(), self.ids.get(word).entity) {
            (Category::Id, Entity::Type(ty)) => {
                require(self.is_matrix(ty), "an operand cannot be a type")?;
                (self.b.poison(ty), None)
            }
            (Category::Id, _) => (self.value(word)?, self.stated_pointee(word)),
            (Category::Literal | Category::Composite, _) if kind != OperandKind::LiteralInteger => {
                return Err(Fault::unsupported(format!("a builtin takes no {}", kind.name())));
            }
            (Category::Literal, _) => (self.b.number(Type::I32, word.into()), None),
            _ if (Enumerant { kind, value: word }).is_known() => {
                (self.b.number(Type::I32, word.into()), None)
            }
            _ => return Err(Fault::unsupported(format!("{word} is no {}", kind.name()))),
        };
        if kind == OperandKind::ImageOperands {
            into.texel = super::images::texel_sign(ImageOperands(word));
        }
        let (ty, types) = (self.b.type_of(value), &mut self.b.module.types);
        let typed = pointee.zip(types.address_space(ty));
        into.prototype.params.push(typed.map_or(ty, |it| types.typed_pointer(it.0, it.1)));
        into.values.push(value);
        Ok(())
    }

    /// Returns what a value points to, if it is a typed pointer. Where that is a pointer too, it
    /// is left untyped.
    pub(super) fn stated_pointee(&self, value: u32) -> Option<Type> {
        let pointer = self.type_id(value).ok()?;
        self.b.module.types.address_space(self.ty(pointer).ok()?)?;
        self.ty(self.pointee_id(pointer).ok()??).ok()
    }
}

/// Returns the index of the operand that is an `ndrange_t`, which a call passes by its address.
pub(super) fn range_operand(op: Op) -> Option<usize> {
    match op {
        Op::EnqueueKernel => Some(2),
        Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize => Some(0),
        _ => None,
    }
}
