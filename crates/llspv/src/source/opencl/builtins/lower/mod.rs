//! What a call to each builtin becomes. No lowering makes control flow.

mod atomics;
mod constants;
mod enqueue;
mod groups;
mod images;
mod instruction;
mod matrices;
mod memory;
mod numbers;
mod rules;

use llspv_ir::{Fault, Module, Result, Type, Value, print};
use llspv_spirv::{BuiltIn, GroupOperation, Id, MemorySemantics, Op, OpenClStd, Operands, Scope};
use smallvec::SmallVec;

pub use self::images::Extent;
pub use self::matrices::is_for_special_types;
pub use self::memory::half_store;
pub use self::numbers::conversion;
use super::family::Kind;
use super::signature::Element;
use super::{Builtin, Overload};
use crate::space;
use crate::target::spirv::writer::{Call, Typed, Writer};

/// Arguments are operands in their order unless a variant says otherwise. Whatever the variant,
/// a `truth` is a `bool` to it, and a pointer points to what the signature says.
#[derive(Clone, Copy)]
pub enum Lowering {
    Core(Op),
    /// Where the result is a vector, so is each scalar argument.
    Std(OpenClStd),
    Variable(BuiltIn),
    /// One lane of a variable, and the value for a lane that it does not have.
    Dimension(BuiltIn, u8),
    /// An instruction that starts with a scope, and perhaps an operation.
    Collective(ByKind, Scope, Option<GroupOperation>),
    WorkGroupBroadcast,
    Convert,
    /// `OpAny` or `OpAll` of the lanes' sign bits.
    SignBits(Op),
    IntegerDot {
        op: Op,
        swapped: bool,
    },
    /// The instruction for a vector.
    Load(OpenClStd),
    StoreHalf {
        aligned: bool,
    },
    AsyncCopy,
    /// From the generic address space to the result's.
    NarrowPointer,
    GetFence,
    Printf,
    Barrier(Scope),
    SplitBarrier(Op),
    /// `atomic_init` of a `float` that may be given as its bits.
    Initialize,
    /// These two have the order that applies where no argument gives one.
    Fence(MemorySemantics),
    Atomic(ByKind, MemorySemantics),
    Sampler,
    SampleImage,
    ReadImage,
    WriteImage,
    ImageSize(Extent),
    /// A query, and what OpenCL adds to its result.
    ImageEnum(Op, u16),
    /// With its number of dimensions.
    NdRange(u8),
    Block(Op),
    /// These two have an argument for each operand that the grammar lists.
    Instruction(Op),
    Extended(OpenClStd),
    /// A variable of `size_t`s or else of `uint`s: all of it, or a lane as for `Dimension`.
    Input {
        variable: BuiltIn,
        sized: bool,
        default: u8,
    },
    /// An instruction on cooperative matrices or on `bfloat`.
    Special(Op),
    SpecConstant,
    Composite,
}

/// The opcodes for a signed, an unsigned and a floating-point `T`.
#[derive(Clone, Copy)]
pub struct ByKind(pub [Op; 3]);

impl ByKind {
    pub fn of(self, kind: Kind) -> Op {
        self.0[kind as usize]
    }
}

type Ids = SmallVec<[Id; 12]>;

/// Lowers one call. As with the [`Writer`], a fault is kept and the work goes on.
struct Lowerer<'a, 'm> {
    writer: &'a mut Writer<'m>,
    overload: &'a Overload,
    /// Without any `sret`.
    args: &'a [Value],
    /// The type that the lowering must give: `bool` for a `truth`, and what an `sret` points to.
    result: Type,
}

impl Builtin {
    pub fn lower(&self, writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Option<Typed>> {
        let overload = self.overload.as_ref().map_err(|why| self.refusal(writer.module, why))?;
        let module = &mut *writer.module;
        let stored = overload.pointees.first().copied().flatten().filter(|_| overload.sret);
        let wanted = stored.unwrap_or(call.result);
        let is_truth =
            overload.signature.result.element.is_truth() && module.types.scalar(wanted) != Type::I1;
        let result = if is_truth { module.types.shaped_like(Type::I1, wanted) } else { wanted };
        let args = &call.args[usize::from(overload.sret)..];
        let mut value = Lowerer { writer, overload, args, result }.lower();
        if is_truth {
            let yes = if result == Type::I1 { 1 } else { u64::MAX };
            let (yes, no) = (writer.int(wanted, yes), writer.int(wanted, 0));
            value = writer.value(Op::Select, wanted, (value.id, yes.id, no.id));
        }
        if overload.sret {
            let pointer = writer.pointer_operand(call.args[0], value.ty);
            writer.spirv.op(Op::Store, (pointer.id, value.id));
        }
        writer.check()?;
        Ok(Some(value).filter(|_| call.result != Type::VOID))
    }

    #[cold]
    fn refusal(&self, module: &Module, reasons: &[String]) -> Fault {
        let function = &module.functions[self.func];
        let (name, ty) =
            (module.symbols.display(function.name), print::ty(module, function.signature));
        let fault = Fault::unsupported(format!("the builtin `{name}` has no overload `{ty}`"));
        reasons.iter().fold(fault, Fault::note)
    }
}

impl Lowerer<'_, '_> {
    /// What has no result gives any value.
    fn lower(&mut self) -> Typed {
        let kind = self.overload.binding.scalar.kind;
        match self.overload.lowering {
            Lowering::Core(op) => {
                let operands = self.ids(0..self.args.len());
                self.emit(op, operands)
            }
            Lowering::Std(instruction) => self.extended(instruction),
            Lowering::Variable(variable) => self.writer.builtin_variable(variable, self.result),
            Lowering::Dimension(variable, default) => self.dimension(variable, default),
            Lowering::Collective(ops, scope, operation) => {
                self.collective(ops.of(kind), scope, operation)
            }
            Lowering::WorkGroupBroadcast => self.work_group_broadcast(),
            Lowering::Convert => self.convert(),
            Lowering::SignBits(op) => self.sign_bits(op),
            Lowering::IntegerDot { op, swapped } => self.integer_dot(op, swapped),
            Lowering::Load(instruction) => self.load(instruction),
            Lowering::StoreHalf { aligned } => self.store_half(aligned),
            Lowering::AsyncCopy => self.async_copy(),
            Lowering::NarrowPointer => self.narrow_pointer(),
            Lowering::GetFence => self.get_fence(),
            Lowering::Printf => self.printf(),
            Lowering::Barrier(scope) => self.barrier(scope),
            Lowering::SplitBarrier(op) => self.split_barrier(op),
            Lowering::Initialize => self.initialize(),
            Lowering::Special(op) => self.on_special_types(op),
            Lowering::Fence(order) => self.fence(order),
            Lowering::Atomic(ops, order) => self.atomic(ops.of(kind), order),
            Lowering::Sampler => self.sampler(),
            Lowering::SampleImage => self.sample_image(),
            Lowering::ReadImage => self.read_image(),
            Lowering::WriteImage => self.write_image(),
            Lowering::ImageSize(extent) => self.image_size(extent),
            Lowering::ImageEnum(op, first) => self.image_enum(op, first),
            Lowering::NdRange(dimensions) => self.nd_range(dimensions),
            Lowering::Block(op) => self.block(op),
            Lowering::Instruction(op) => self.instruction(op),
            Lowering::Extended(instruction) => self.extended_instruction(instruction),
            Lowering::Input { variable, sized, default } => self.input(variable, sized, default),
            Lowering::SpecConstant => self.spec_constant(),
            Lowering::Composite => self.composite(),
        }
    }

    /// Writes an argument.
    fn arg(&mut self, index: usize) -> Typed {
        let Overload { pointees, sret, signature, by_value, .. } = self.overload;
        let mut value = match pointees.get(index + usize::from(*sret)) {
            Some(&Some(pointee)) => self.writer.pointer_operand(self.args[index], pointee),
            _ if self.takes_bytes(index) => self.writer.pointer_operand(self.args[index], Type::I8),
            _ => self.writer.operand(self.args[index]),
        };
        if by_value.get(index) == Some(&true) {
            value = self.writer.value(Op::Load, self.writer.pointee(value.ty), value.id);
        }
        if signature.params.get(index).is_some_and(|param| param.element.is_truth()) {
            let ty = self.writer.module.types.shaped_like(Type::I1, value.ty);
            if ty != value.ty {
                let zero = self.writer.int(value.ty, 0);
                value = self.writer.value(Op::INotEqual, ty, (value.id, zero.id));
            }
        }
        value
    }

    /// Where SPIR-V allows any pointee and makes nothing of it, Intel's runtime links only `i8`.
    fn takes_bytes(&self, index: usize) -> bool {
        let Overload { lowering, signature, .. } = self.overload;
        signature.params.get(index).is_some_and(|param| param.element == Element::Void)
            && !signature.result.is_pointer()
            && !matches!(lowering, Lowering::Instruction(Op::PtrDiff))
    }

    fn ids(&mut self, indices: std::ops::Range<usize>) -> Ids {
        indices.map(|index| self.arg(index).id).collect()
    }

    fn constant(&self, index: usize) -> Option<u64> {
        self.writer.module.constants.bits(self.args[index])
    }

    /// Writes the instruction that gives the call's result, if it has one.
    fn emit(&mut self, op: Op, operands: impl Operands) -> Typed {
        if self.result == Type::VOID {
            self.writer.spirv.op(op, operands);
            return Typed { id: Id::PLACEHOLDER, ty: Type::VOID };
        }
        self.writer.value(op, self.result, operands)
    }

    /// An operation whose second operand is a 32-bit constant.
    fn with_constant(&mut self, op: Op, ty: Type, first: Id, second: u32) -> Typed {
        let second = self.writer.u32(second);
        self.writer.value(op, ty, (first, second))
    }

    /// A new private variable that holds a `ty`.
    fn variable(&mut self, ty: Type) -> Id {
        let pointer = self.writer.pointer_type(ty, space::PRIVATE);
        let pointer = self.writer.ty(pointer);
        self.writer.spirv.local_variable(pointer)
    }

    fn scope(&mut self, scope: Scope) -> Id {
        self.writer.u32(scope.0)
    }

    fn refuse(&mut self, message: impl Into<String>) -> Typed {
        self.writer.fail(Fault::unsupported(message))
    }
}
