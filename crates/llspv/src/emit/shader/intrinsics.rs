//! The calls of `llvm.spv.*` that are instructions, other than those on images.

use llspv_ir::{Result, Type};
use llspv_spirv::{GlslStd, Id, MemorySemantics, Op, PackedVectorFormat, Scope};
use smallvec::SmallVec;

use crate::emit::Emitter;
use crate::vulkan::{Lowering, Memory, Spv};
use crate::writer::{Call, Traits, Typed};

impl Emitter<'_> {
    pub(in crate::emit) fn shader_call(&mut self, spv: Spv, call: &Call) -> Result<Option<Typed>> {
        let lowering = spv.lowering();
        if let Lowering::Barrier { memory, waits } = lowering {
            self.barrier(memory, waits);
            return Ok(None);
        }
        let value = match self.image_call(lowering, call)? {
            None => self.value_call(lowering, call),
            written => written,
        };
        Ok(Some(value.ok_or_else(|| spv.misused())?).filter(|_| call.result != Type::VOID))
    }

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

    /// `None` if the call has types that its instruction does not take.
    fn value_call(&mut self, lowering: Lowering, call: &Call) -> Option<Typed> {
        let (writer, ty) = (&mut self.writer, call.result);
        if let Lowering::Component(builtin) = lowering {
            let triple = writer.module.types.vector(Type::I32, 3);
            let all = writer.builtin_variable(builtin, triple).id;
            let component = match call.constant(writer, 0) {
                Some(index) => writer.value(
                    Op::CompositeExtract,
                    Type::I32,
                    (all, u32::try_from(index).ok().filter(|&it| it < 3)?),
                ),
                None => {
                    let index = call.value(writer, 0).id;
                    writer.value(Op::VectorExtractDynamic, Type::I32, (all, index))
                }
            };
            return (ty != Type::I1).then(|| writer.resize(component, ty, false));
        }
        let args: SmallVec<[Typed; 3]> =
            (0..call.args.len()).map(|index| call.value(writer, index)).collect();
        let ids: &[Id] = &args.iter().map(|arg| arg.id).collect::<SmallVec<[Id; 3]>>();
        let types = &mut writer.module.types;
        let (first, ballot) = (args.first().map_or(ty, |arg| arg.ty), types.vector(Type::I32, 4));
        let (scalar, is_float) = (types.scalar(first), types.is_float(types.scalar(first)));
        let is_number = is_float || types.int_bits(scalar).is_some();
        let [lanes, result_lanes] = [first, ty].map(|ty| types.lanes(ty));
        let halves = types.vector(Type::FLOAT, 2);
        let subgroup = |writer: &mut crate::writer::Writer| writer.u32(Scope::Subgroup.0);
        Some(match lowering {
            Lowering::Input(builtin) => writer.builtin_variable(builtin, ty),
            Lowering::NonUniform => args[0],
            Lowering::ArrayLength => writer.value(Op::ArrayLength, ty, (ids, 0_u32)),
            _ if !is_number || crate::direct::is_bfloat(&writer.module.types, first) => {
                return None;
            }
            Lowering::Glsl(_) if scalar == Type::I1 => return None,
            Lowering::Geometric(GlslStd::Cross) if lanes != Some(3) => return None,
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
                writer.spirv.require(llspv_spirv::Capability::DotProductInput4x8BitPacked);
                let dot =
                    writer.value(op, ty, (&ids[1..], PackedVectorFormat::PackedVectorFormat4x8Bit));
                writer.value(Op::IAdd, ty, (ids[0], dot.id))
            }
            Lowering::Derivative(op) if scalar == Type::FLOAT => {
                writer.uses.traits |= Traits::DERIVES;
                writer.value(op, ty, ids)
            }
            Lowering::Derivative(op) if scalar == Type::HALF => {
                writer.uses.traits |= Traits::DERIVES;
                let wide = writer.module.types.shaped_like(Type::FLOAT, ty);
                let widened = writer.value(Op::FConvert, wide, ids);
                let derived = writer.value(op, wide, widened.id);
                writer.value(Op::FConvert, ty, derived.id)
            }
            Lowering::Vote(_) if result_lanes.is_some() && ty != ballot => return None,
            Lowering::Vote(op) => {
                let scope = subgroup(writer);
                writer.value(op, ty, (scope, ids))
            }
            Lowering::AllEqual | Lowering::Shuffle => {
                let (scope, is_shuffle) = (subgroup(writer), lowering == Lowering::Shuffle);
                writer.value(
                    if is_shuffle {
                        Op::GroupNonUniformShuffle
                    } else {
                        Op::GroupNonUniformAllEqual
                    },
                    ty,
                    (scope, ids),
                )
            }
            Lowering::CountBits(operation) => {
                let scope = subgroup(writer);
                let votes = writer.value(Op::GroupNonUniformBallot, ballot, (scope, ids));
                writer.value(Op::GroupNonUniformBallotBitCount, ty, (scope, operation, votes.id))
            }
            Lowering::QuadSwap(direction) => {
                let operands = (subgroup(writer), ids, writer.u32(direction));
                writer.value(Op::GroupNonUniformQuadSwap, ty, operands)
            }
            Lowering::Combine(ops, operation) => {
                let op = ops[if scalar == Type::I1 { 2 } else { usize::from(is_float) }];
                let scope = subgroup(writer);
                writer.value(Some(op).filter(|&op| op != Op::Nop)?, ty, (scope, operation, ids))
            }
            _ => return None,
        })
    }
}
