//! Writes the calls of `llvm.spv.*` intrinsics that the passes have left, as their [`Lowering`]
//! says. Those on images are in [`images`](super::images).

use llspv_ir::{Result, Type};
use llspv_spirv::{
    BuiltIn, Capability, GlslStd, Id, MemorySemantics, Op, PackedVectorFormat, Scope,
};
use smallvec::SmallVec;

use super::ShaderEmitter;
use crate::source::hlsl::intrinsics::Spv;
use crate::target::shader::lowering::{Lowering, Memory};
use crate::target::spirv::writer::{Call, Traits, Typed, Writer};

impl ShaderEmitter<'_, '_> {
    /// Writes one call, and returns its result unless that is `void`.
    pub(super) fn intrinsic_call(&mut self, spv: Spv, call: &Call) -> Result<Option<Typed>> {
        use Lowering::{
            Fetch, Gather, QueryLod, ReadTexel, Sample, Size, TexelPointer, WriteTexel,
        };
        let value = match spv.lowering() {
            Lowering::Barrier { memory, waits } => {
                self.barrier(memory, waits);
                return Ok(None);
            }
            Lowering::Component(builtin) => component(&mut self.writer, builtin, call),
            it @ (Sample(_) | Gather(_) | QueryLod(_) | Size(_)) => self.image_call(it, call)?,
            it @ (Fetch | ReadTexel | WriteTexel | TexelPointer) => self.image_call(it, call)?,
            it => value_call(&mut self.writer, it, call),
        };
        Ok(Some(value.ok_or_else(|| spv.misused())?).filter(|_| call.result != Type::VOID))
    }

    /// Writes a memory barrier, which is a control barrier too if the work-group `waits`.
    fn barrier(&mut self, memory: Memory, waits: bool) {
        let device = MemorySemantics::UniformMemory | MemorySemantics::ImageMemory;
        let (scope, classes) = match memory {
            Memory::Group => (Scope::Workgroup, MemorySemantics::WorkgroupMemory),
            Memory::Device => (Scope::Device, device),
            Memory::All => (Scope::Device, device | MemorySemantics::WorkgroupMemory),
        };
        let execution = waits.then(|| self.writer.u32(Scope::Workgroup.0));
        let memory = [scope.0, (MemorySemantics::AcquireRelease | classes).0]
            .map(|word| self.writer.u32(word));
        self.writer
            .spirv
            .op(if waits { Op::ControlBarrier } else { Op::MemoryBarrier }, (execution, memory));
    }
}

/// Reads one of the three components of a builtin vector, such as the id of the thread.
fn component(writer: &mut Writer, builtin: BuiltIn, call: &Call) -> Option<Typed> {
    let triple = writer.module.types.vector(Type::I32, 3);
    let all = writer.builtin_variable(builtin, triple).id;
    let component = match call.constant(writer, 0) {
        Some(index @ 0..3) => writer.value(Op::CompositeExtract, Type::I32, (all, index as u32)),
        Some(_) => return None,
        None => {
            let index = call.value(writer, 0).id;
            writer.value(Op::VectorExtractDynamic, Type::I32, (all, index))
        }
    };
    (call.result != Type::I1).then(|| writer.resize(component, call.result, false))
}

/// Writes a call that only computes a value. Returns `None` if the call has types that its
/// instruction does not take.
fn value_call(writer: &mut Writer, lowering: Lowering, call: &Call) -> Option<Typed> {
    let args: SmallVec<[Typed; 3]> =
        (0..call.args.len()).map(|index| call.value(writer, index)).collect();
    let ids: &[Id] = &args.iter().map(|arg| arg.id).collect::<SmallVec<[Id; 3]>>();
    let (types, ty) = (&mut writer.module.types, call.result);
    let (first, halves) = (args.first().map_or(ty, |arg| arg.ty), types.vector(Type::FLOAT, 2));
    let scalar = types.scalar(first);
    let is_number = types.is_float(scalar) || types.int_bits(scalar).is_some();
    Some(match lowering {
        Lowering::Input(builtin) => writer.builtin_variable(builtin, ty),
        Lowering::NonUniform => args[0],
        Lowering::ArrayLength => writer.value(Op::ArrayLength, ty, (ids, 0_u32)),
        _ if !is_number => return None,
        Lowering::Glsl(_) if scalar == Type::I1 => return None,
        Lowering::Geometric(GlslStd::Cross) if types.lanes(first) != Some(3) => return None,
        Lowering::Geometric(GlslStd::PackHalf2x16) if first != halves => return None,
        Lowering::Geometric(GlslStd::UnpackHalf2x16) if ty != halves => return None,
        Lowering::Glsl(it) | Lowering::Geometric(it) | Lowering::FindBit(it) => {
            writer.glsl(it, ty, ids)
        }
        Lowering::Plain(op) => writer.value(op, ty, ids),
        Lowering::Dot => writer.value(Op::Dot, ty, ids),
        Lowering::Saturate => {
            let bounds = [writer.null(ty).id, writer.one(ty).id];
            writer.glsl(GlslStd::NClamp, ty, (ids, bounds))
        }
        Lowering::PackedDot(op) => {
            writer.spirv.require(Capability::DotProductInput4x8BitPacked);
            let dot =
                writer.value(op, ty, (&ids[1..], PackedVectorFormat::PackedVectorFormat4x8Bit));
            writer.value(Op::IAdd, ty, (ids[0], dot.id))
        }
        Lowering::Derivative(op) => derivative(writer, op, args[0])?,
        _ => wave_call(writer, lowering, ty, ids)?,
    })
}

/// Writes a derivative. Vulkan has them only for `float`, so a `half` is widened first.
fn derivative(writer: &mut Writer, op: Op, Typed { id, ty }: Typed) -> Option<Typed> {
    writer.uses.traits |= Traits::DERIVES;
    match writer.module.types.scalar(ty) {
        Type::FLOAT => Some(writer.value(op, ty, id)),
        Type::HALF => {
            let wide = writer.module.types.shaped_like(Type::FLOAT, ty);
            let widened = writer.value(Op::FConvert, wide, id);
            let derived = writer.value(op, wide, widened.id);
            Some(writer.value(Op::FConvert, ty, derived.id))
        }
        _ => None,
    }
}

/// Writes an operation across the lanes of a sub-group.
fn wave_call(writer: &mut Writer, lowering: Lowering, ty: Type, ids: &[Id]) -> Option<Typed> {
    let (scope, types) = (writer.u32(Scope::Subgroup.0), &mut writer.module.types);
    let (scalar, ballot) = (types.scalar(ty), types.vector(Type::I32, 4));
    Some(match lowering {
        Lowering::Vote(_) if types.lanes(ty).is_some() && ty != ballot => return None,
        Lowering::Vote(op) => writer.value(op, ty, (scope, ids)),
        Lowering::AllEqual => writer.value(Op::GroupNonUniformAllEqual, ty, (scope, ids)),
        Lowering::Shuffle => writer.value(Op::GroupNonUniformShuffle, ty, (scope, ids)),
        Lowering::CountBits(operation) => {
            let votes = writer.value(Op::GroupNonUniformBallot, ballot, (scope, ids));
            writer.value(Op::GroupNonUniformBallotBitCount, ty, (scope, operation, votes.id))
        }
        Lowering::QuadSwap(direction) => {
            let direction = writer.u32(direction);
            writer.value(Op::GroupNonUniformQuadSwap, ty, (scope, ids, direction))
        }
        Lowering::Combine(ops, operation) => {
            let op = ops[if scalar == Type::I1 { 2 } else { usize::from(types.is_float(scalar)) }];
            writer.value(Some(op).filter(|&op| op != Op::Nop)?, ty, (scope, operation, ids))
        }
        _ => return None,
    })
}
