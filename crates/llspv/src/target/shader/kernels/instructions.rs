//! Lets the IR hold the instructions of Vulkan that LLVM lacks, as calls of declarations.
//!
//! ```text
//! %ids = call <3 x i32> @llspv.vulkan.0()        ; Instruction::Input(GlobalInvocationId)
//! ```
//!
//! The later passes leave such a call as it is, so it may have only types that a shader has.

use llspv_ir::{Builder, Func, Function, Module, Op, SecondaryMap, Type, Value};
use llspv_spirv::{BuiltIn, GlslStd, GroupOperation, ImageOperands, Op as Spv};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::interface::{Sampler, Specialized, Written};
use crate::source::opencl::builtins::Kind;
use crate::target::shader::split_i64::from_words;

/// What the names of the functions that [`cast_handle`] calls start with.
const CAST: &str = "llspv.cast.";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Instruction {
    /// An instruction whose operands are the arguments.
    Core(Spv),
    Glsl(GlslStd),
    /// An instruction among the lanes of a sub-group, whose further operands are the arguments.
    SubGroup(Spv, Option<GroupOperation>),
    /// Reads a builtin variable.
    Input(BuiltIn),
    Specialized(Specialized),
    /// A specialization constant of the input's own, with its `SpecId` and its default.
    SpecConstant(u32, u64),
    /// Reads a 32-bit word of what the host has written. The argument is its position, as a constant.
    Word(Written),
    /// Makes a pointer to this type from a device address, which is an `i64` or a `<2 x i32>`.
    Pointer(Type),
    Image(ImageInstruction),
}

/// An instruction on the image that is the kernel's parameter at the position `image`. The arguments are
/// the operands after the image, without the mask `operands`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ImageInstruction {
    pub op: Spv,
    pub image: u32,
    /// The kind of its channels, which a query need not know.
    pub channels: Option<Kind>,
    pub sampler: Option<Sampler>,
    pub operands: ImageOperands,
}

/// The declarations that have been made.
#[derive(Default)]
pub(crate) struct Instructions {
    known: SecondaryMap<Func, Option<Instruction>>,
    declared: FxHashMap<(Instruction, Type), Func>,
}

impl Instructions {
    pub fn get(&self, func: Func) -> Option<Instruction> {
        self.known[func]
    }

    /// Returns the instruction that an operation calls, if it calls one.
    pub fn called(&self, module: &Module, op: Op) -> Option<Instruction> {
        let Op::Call { callee, .. } = op else { return None };
        self.known[module.constants.function(callee)?]
    }

    pub fn call(
        &mut self,
        b: &mut Builder,
        what: Instruction,
        result: Type,
        args: &[Value],
    ) -> Value {
        let params: SmallVec<[Type; 4]> = args.iter().map(|&arg| b.type_of(arg)).collect();
        let (signature, number) = (b.module.types.function(result, &params), self.declared.len());
        let func = *self.declared.entry((what, signature)).or_insert_with(|| {
            let name = b.module.symbols.fresh(format!("llspv.vulkan.{number}").into());
            let func = b.module.functions.push(Function::new(name, signature));
            self.known[func] = Some(what);
            func
        });
        b.call(func, args)
    }

    pub fn specialized(&mut self, b: &mut Builder, constant: Specialized) -> Value {
        self.call(b, Instruction::Specialized(constant), Type::I32, &[])
    }

    pub fn word(&mut self, b: &mut Builder, written: Written, position: u64) -> Value {
        let position = b.number(Type::I32, position);
        self.call(b, Instruction::Word(written), Type::I32, &[position])
    }

    /// Reads a device address, as an `i64`.
    pub fn address(&mut self, b: &mut Builder, written: Written) -> Value {
        let words = [0, 1].map(|position| self.word(b, written, position));
        from_words(b, words, Type::I64)
    }
}

/// Converts a handle to its number, or a number to a handle. `flatten-pointers` makes both of them
/// integers, and the call goes.
pub(super) fn cast_handle(b: &mut Builder, value: Value, ty: Type) -> Value {
    let from = b.type_of(value);
    if let Some(Op::Call { callee, args, .. }) = b.definition(value)
        && b.module.constants.function(callee).is_some_and(|func| is_cast(b.module, func))
        && b.type_of(b.body[args][0]) == ty
    {
        return b.body[args][0];
    }
    let func = b.declare(&format!("{CAST}{}.{}", from.as_u32(), ty.as_u32()), ty, &[from]);
    b.call(func, &[value])
}

pub(super) fn is_cast(module: &Module, func: Func) -> bool {
    module.function_name(func).starts_with(CAST.as_bytes())
        && module.functions[func].body.is_none()
        && module.signature(func).1.len() == 1
}
