//! Writes calls of builtins as SPIR-V instructions.
//!
//! The source's side has resolved each declaration to an [`Overload`], which names an
//! [`Operation`]. [`select`](mod@select) gives the operation's instruction, and most calls become
//! just that, with their arguments as its operands. The other modules are for operations that need
//! more, such as atomics, whose orders and scopes SPIR-V numbers differently from OpenCL C.
//!
//! [`lower`] and [`Lowerer::arg`] do what all builtins share. They convert between SPIR-V's `bool`
//! and the integers that stand for one, cast each pointer to the pointee that the signature states,
//! load `byval` arguments, and store a result that goes by `sret`.
//!
//! No lowering makes control flow, so a call stays within its block.

mod atomics;
mod constants;
mod enqueue;
mod gathers;
mod groups;
mod images;
mod instruction;
mod matrices;
mod memory;
mod numbers;
mod rules;
mod select;

use llspv_ir::{Fault, Result, Type, Value};
use llspv_spirv::{FPRoundingMode, Id, Op, Operands, Scope};
use smallvec::SmallVec;

pub(crate) use self::atomics::semantics;
pub(crate) use self::images::{CLK_R, CLK_SNORM_INT8};
pub(crate) use self::select::{Instruction, group_opcodes, group_operation, scope, select};
use crate::source::opencl::builtins::operation::{Collective, Enqueue, Image, Operation, Spirv};
use crate::source::opencl::builtins::{
    self, Builtin, BuiltinOverload, Element, Overload, Rounding, UnknownBuiltin,
};
use crate::space;
use crate::target::spirv::writer::{Call, Typed, Writer};

/// Returns the overloads of a builtin. A name without suffixes stands for itself with any of them.
///
/// ```
/// let overloads = llspv::builtin_overloads("vload4")?;
/// assert!(overloads.iter().any(|it| it.result == "float4" && it.becomes == "OpenCL.std vloadn"));
/// assert!(llspv::builtin_overloads("vload5").is_err());
/// # Ok::<(), llspv::UnknownBuiltin>(())
/// ```
pub fn builtin_overloads(name: &str) -> Result<Vec<BuiltinOverload>, UnknownBuiltin> {
    builtins::describe_overloads(name, |operation, binding, suffixes| {
        select(operation, binding, suffixes).to_string()
    })
}

type Ids = SmallVec<[Id; 12]>;

/// The state for writing one call. A fault does not stop it: the [`Writer`] keeps the first one,
/// and [`lower`] returns that at the end.
struct Lowerer<'a, 'm> {
    writer: &'a mut Writer<'m>,
    overload: &'a Overload,
    /// The arguments, without an `sret` one.
    args: &'a [Value],
    /// The type of the instruction's result. It is boolean where the call returns an integer that
    /// stands for a boolean, and it is the pointee where the result goes by `sret`.
    result: Type,
}

/// Writes a call of a builtin, and returns its result if it has one.
pub fn lower(writer: &mut Writer<'_>, builtin: &Builtin, call: &Call<'_>) -> Result<Option<Typed>> {
    let overload = builtin.overload(writer.module)?;
    let module = &mut *writer.module;
    let stored = overload.pointees.first().copied().flatten().filter(|_| overload.sret);
    let wanted = stored.unwrap_or(call.result);
    let is_truth =
        overload.signature.result.element.is_truth() && module.types.scalar(wanted) != Type::I1;
    let result = if is_truth { module.types.shaped_like(Type::I1, wanted) } else { wanted };
    let args = &call.args[usize::from(overload.sret)..];
    let mut value = Lowerer { writer, overload, args, result }.lower();
    if is_truth {
        // In OpenCL C, true is 1 in a scalar and -1 in a lane of a vector.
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

impl Lowerer<'_, '_> {
    /// Writes the instruction that [`select()`] gives. The last arms pass the arguments on as its
    /// operands, and each arm before those is for an operation that needs more.
    ///
    /// If the builtin has no result, the value that is returned means nothing.
    fn lower(&mut self) -> Typed {
        use Instruction::{Core, Extended, Group, Nothing, Variable};
        use {Enqueue as E, Operation as O};
        let &Overload { operation, has_spirv_operands, binding, suffixes, .. } = self.overload;
        match (operation, select(operation, binding, suffixes)) {
            (O::SpecConstant, _) => self.spec_constant(),
            (O::Spirv(Spirv::Composite(_)), _) => self.composite(),
            (O::Spirv(Spirv::OnSpecialTypes(op)), _) => self.on_special_types(op),
            (O::Spirv(Spirv::Extended(instruction)), _) => self.extended_instruction(instruction),
            (_, Core(op)) if has_spirv_operands => self.instruction(op),

            (O::IntegerDot { signed, .. }, Core(op)) => self.integer_dot(op, signed),
            (O::AnySignBit | O::AllSignBits, Core(op)) => self.sign_bits(op),
            (O::Convert(to), Core(_)) => self.convert(to),
            (O::LoadVector | O::LoadHalf { .. }, Extended(instruction)) => self.load(instruction),
            (O::StoreHalf { .. }, Extended(instruction)) => self.store_half(instruction),
            (O::AsyncCopy, _) => self.async_copy(),
            (O::NarrowPointer, _) => self.narrow_pointer(),
            (O::GetFence, _) => self.get_fence(),
            (O::Printf, _) => self.printf(),
            (O::Barrier(_), Group(_, scope, _)) => self.barrier(scope),
            (O::BarrierArrive | O::BarrierWait, Group(op, ..)) => self.split_barrier(op),
            (O::Fence(ordering), _) => self.fence(atomics::semantics(ordering)),
            (O::Atomic(_, ordering), Core(op)) => self.atomic(op, atomics::semantics(ordering)),
            (O::InitAtomicBits, _) => self.init_from_bits(),
            (O::WorkItem(query), Variable(variable)) => self.work_item(query, variable),
            (O::Collective(_, Collective::Broadcast), Group(_, scope, _)) => self.broadcast(scope),
            (O::Image(Image::MakeSampler), _) => self.sampler(),
            (O::Image(Image::Sample), _) => self.sample_image(),
            (O::Image(Image::Read), _) => self.read_image(),
            (O::Image(Image::Write), _) => self.write_image(),
            (O::Image(Image::Size(extent)), Core(op)) => self.image_size(op, extent),
            (O::Image(Image::ChannelOrder), Core(op)) => self.image_enum(op, images::CLK_R),
            (O::Image(Image::ChannelDataType), Core(op)) => {
                self.image_enum(op, images::CLK_SNORM_INT8)
            }
            (O::Enqueue(E::Range(dimensions)), _) => self.nd_range(dimensions),
            (O::Enqueue(_), Core(op)) if self.block_position().is_some() => self.block(op),

            (_, Core(op)) => {
                let operands = self.ids(0..self.args.len());
                self.emit(op, operands)
            }
            (_, Group(op, scope, operation)) => self.collective(op, scope, operation),
            (_, Extended(instruction)) => self.extended(instruction),
            (_, Variable(variable)) => self.writer.builtin_variable(variable, self.result),
            (_, Nothing) => self.arg(0),
        }
    }

    /// Returns an argument as SPIR-V takes it, after writing any cast, load or comparison it needs.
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

    /// Whether a `void*` argument must be cast to point to `i8`. SPIR-V allows any pointee there
    /// and ignores it, but Intel's runtime can link only the form with `i8`.
    fn takes_bytes(&self, index: usize) -> bool {
        let Overload { operation, signature, .. } = self.overload;
        signature.params.get(index).is_some_and(|param| param.element == Element::Void)
            && !signature.result.is_pointer()
            && !matches!(operation, Operation::Spirv(Spirv::Core(Op::PtrDiff)))
    }

    fn ids(&mut self, indices: std::ops::Range<usize>) -> Ids {
        indices.map(|index| self.arg(index).id).collect()
    }

    /// Returns the bits of an argument, if it is a constant.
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

    /// Writes an instruction whose second operand is a 32-bit constant.
    fn with_constant(&mut self, op: Op, ty: Type, first: Id, second: u32) -> Typed {
        let second = self.writer.u32(second);
        self.writer.value(op, ty, (first, second))
    }

    /// Declares a variable of type `ty` in the current function, and returns its address.
    fn variable(&mut self, ty: Type) -> Id {
        let pointer = self.writer.pointer_type(ty, space::PRIVATE);
        let pointer = self.writer.ty(pointer);
        self.writer.spirv.local_variable(pointer)
    }

    fn scope(&mut self, scope: Scope) -> Id {
        self.writer.u32(scope.0)
    }

    /// Returns the rounding mode that the name's suffix asks for.
    fn rounding(&self) -> Option<FPRoundingMode> {
        self.overload.suffixes.rounding.map(|rounding| match rounding {
            Rounding::NearestEven => FPRoundingMode::RTE,
            Rounding::TowardZero => FPRoundingMode::RTZ,
            Rounding::Up => FPRoundingMode::RTP,
            Rounding::Down => FPRoundingMode::RTN,
        })
    }

    /// Records that the call is not supported, and returns a value to carry on with.
    fn refuse(&mut self, message: impl Into<String>) -> Typed {
        self.writer.fail(Fault::unsupported(message))
    }
}
