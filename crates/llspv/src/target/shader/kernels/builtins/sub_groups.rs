//! Lowers the sub-group functions to Vulkan's instructions on the active lanes.
//!
//! Values move as 32-bit words, and narrow numbers are combined in 32 bits, so only a reduction or a scan of
//! `long` needs `shaderSubgroupExtendedTypes`. Every kind of shuffle is one by a lane's index.

use llspv_ir::{Builder, CastOp, Predicate, Result, Type, Value};
use llspv_spirv::{BuiltIn, GroupOperation, Op};

use super::{Instruction, Lower, unsupported};
use crate::source::opencl::builtins::device::sub_groups::{Place, map_words, within_cluster};
use crate::source::opencl::builtins::operation::{
    Collective, Combiner, Fold, NonUniform as N, Operation as O, Shuffle, Spirv,
};
use crate::source::opencl::builtins::{Call, Kind, Operator};
use crate::target::spirv::builtins::{group_opcodes, group_operation};

impl Lower<'_> {
    /// Lowers a sub-group function, and returns `None` for any other builtin.
    pub(super) fn sub_group(&mut self, b: &mut Builder, call: &Call) -> Result<Option<Value>> {
        let (args, ty) = (&call.args[..], call.result);
        let operation = match call.operation {
            O::NonUniform(operation) => operation,
            O::Collective(_, Collective::All) => N::All,
            O::Collective(_, Collective::Any) => N::Any,
            O::Collective(_, Collective::Broadcast) => N::Broadcast,
            O::Collective(_, Collective::Fold(how, combiner)) => N::Fold(how, combiner),
            O::IntelShuffle(how) => match args.try_into() {
                Ok(args) => {
                    let place = self.place(b);
                    return Ok(Some(
                        place.shift_pair(b, how, args, |b, x, lane| self.read_lane(b, x, lane)),
                    ));
                }
                Err(_) => N::Shuffle(how),
            },
            O::BlockRead { image: false } => return self.place(b).block_read(b, call).map(Some),
            O::BlockWrite { image: false } => return self.place(b).block_write(b, call).map(Some),
            O::Spirv(Spirv::Core(Op::GroupNonUniformQuadBroadcast)) => {
                let (lane, four) = (self.place(b).lane, b.number(Type::I32, 4));
                let place = b.zext(args[1], Type::I32);
                let source = within_cluster(b, lane, place, four);
                return Ok(Some(self.read_lane(b, args[0], source)));
            }
            _ => return Ok(None),
        };
        let mut direct = |b: &mut Builder, op, how: Option<Fold>| {
            let result = if matches!(b.lane_bits(ty), 1 | 32) { ty } else { Type::I32 };
            let mut args = args.to_vec();
            args.iter_mut().skip(1).for_each(|index| *index = b.zext(*index, Type::I32));
            let value =
                self.call(b, Instruction::SubGroup(op, how.map(group_operation)), result, &args);
            b.zext(value, ty)
        };
        Ok(Some(match operation {
            N::Elect => direct(b, Op::GroupNonUniformElect, None),
            N::All => direct(b, Op::GroupNonUniformAll, None),
            N::Any => direct(b, Op::GroupNonUniformAny, None),
            N::Ballot => direct(b, Op::GroupNonUniformBallot, None),
            N::InverseBallot => direct(b, Op::GroupNonUniformInverseBallot, None),
            N::BallotBitExtract => direct(b, Op::GroupNonUniformBallotBitExtract, None),
            N::BallotFindLsb => direct(b, Op::GroupNonUniformBallotFindLSB, None),
            N::BallotFindMsb => direct(b, Op::GroupNonUniformBallotFindMSB, None),
            N::BallotBitCount(how) => direct(b, Op::GroupNonUniformBallotBitCount, Some(how)),
            N::AllEqual => {
                let is_float = b.module.types.is_float(b.module.types.scalar(b.type_of(args[0])));
                let first = self.moved(b, Op::GroupNonUniformBroadcastFirst, args[0], None);
                let equal = b.compare(
                    if is_float { Predicate::FOeq } else { Predicate::Eq },
                    args[0],
                    first,
                );
                let all = b
                    .members(equal)
                    .into_iter()
                    .reduce(|all, lane| b.and(all, lane))
                    .unwrap_or(equal);
                self.call(b, Instruction::SubGroup(Op::GroupNonUniformAll, None), Type::I1, &[all])
            }
            N::BroadcastFirst => self.moved(b, Op::GroupNonUniformBroadcastFirst, args[0], None),
            N::Broadcast | N::Shuffle(Shuffle::Index) => self.read_lane(b, args[0], args[1]),
            N::Shuffle(how) => {
                let (lane, operand) = (self.place(b).lane, b.zext(args[1], Type::I32));
                let source = match how {
                    Shuffle::Up => b.sub(lane, operand),
                    Shuffle::Down => b.add(lane, operand),
                    _ => b.xor(lane, operand),
                };
                self.read_lane(b, args[0], source)
            }
            N::Rotate => {
                let (Place { lane, width }, distance) = (self.place(b), b.zext(args[1], Type::I32));
                let size = if args.len() > 2 { cluster_size(b, call, 2)? } else { width };
                let target = b.add(lane, distance);
                let source = within_cluster(b, lane, target, size);
                self.read_lane(b, args[0], source)
            }
            N::Fold(how, combiner) => {
                self.fold(b, group_operation(how), call.operator(combiner), args[0], None)
            }
            N::ClusteredReduce(combiner) => {
                let size = Some(cluster_size(b, call, 1)?);
                self.fold(
                    b,
                    GroupOperation::ClusteredReduce,
                    call.operator(combiner),
                    args[0],
                    size,
                )
            }
        }))
    }

    fn place(&mut self, b: &mut Builder) -> Place {
        let lane = self.input(b, BuiltIn::SubgroupLocalInvocationId);
        Place { lane, width: self.input(b, BuiltIn::SubgroupSize) }
    }

    fn read_lane(&mut self, b: &mut Builder, value: Value, lane: Value) -> Value {
        let lane = b.zext(lane, Type::I32);
        self.moved(b, Op::GroupNonUniformShuffle, value, Some(lane))
    }

    /// Applies an instruction that moves a value between lanes to each of its words.
    fn moved(&mut self, b: &mut Builder, op: Op, value: Value, lane: Option<Value>) -> Value {
        map_words(b, value, |b, words| {
            for word in words {
                let args = Vec::from_iter([*word].into_iter().chain(lane));
                *word = self.call(b, Instruction::SubGroup(op, None), Type::I32, &args);
            }
        })
    }

    /// Reduces or scans each lane of a vector, or a scalar.
    fn fold(
        &mut self,
        b: &mut Builder,
        how: GroupOperation,
        operator: Operator,
        value: Value,
        cluster: Option<Value>,
    ) -> Value {
        let (ty, mut lanes) = (b.type_of(value), b.members(value));
        let scalar = b.module.types.scalar(ty);
        let (wide, widen, narrow) = match (scalar, operator.kind) {
            (Type::HALF, _) => (Type::FLOAT, CastOp::FpExt, CastOp::FpTrunc),
            (Type::I8 | Type::I16, Kind::Signed) => (Type::I32, CastOp::SExt, CastOp::Trunc),
            (Type::I8 | Type::I16, _) => (Type::I32, CastOp::ZExt, CastOp::Trunc),
            _ => (scalar, CastOp::BitCast, CastOp::BitCast),
        };
        let instruction = Instruction::SubGroup(opcode(operator, scalar == Type::I1), Some(how));
        for lane in &mut lanes {
            let args = Vec::from_iter([b.cast(widen, *lane, wide)].into_iter().chain(cluster));
            let mut folded = self.call(b, instruction, wide, &args);
            // The first lane has got the wider type's identity, which may not narrow to this type's, as for `min`.
            if how == GroupOperation::ExclusiveScan && wide != scalar {
                let identity = operator.identity(b, scalar);
                let identity = b.cast(widen, identity, wide);
                folded = operator.apply(b, identity, folded);
            }
            *lane = b.cast(narrow, folded, scalar);
        }
        b.compose(ty, &lanes)
    }
}

fn cluster_size(b: &mut Builder, call: &Call, index: usize) -> Result<Value> {
    let size = b.constant_bits(call.args[index]).filter(|size| size.is_power_of_two());
    let refusal = || {
        unsupported(b.module, call.func, "the size of a cluster must be a constant power of two")
    };
    let size = size.ok_or_else(refusal)?;
    Ok(b.number(Type::I32, size))
}

/// Vulkan's logical instructions take only truth values, and its bitwise ones only integers.
fn opcode(Operator { combiner, kind }: Operator, is_truth: bool) -> Op {
    use Combiner as C;
    let pairs = [[C::And, C::LogicalAnd], [C::Or, C::LogicalOr], [C::Xor, C::LogicalXor]];
    let pair = pairs.into_iter().find(|pair| pair.contains(&combiner));
    group_opcodes(pair.map_or(combiner, |pair| pair[usize::from(is_truth)]), kind).1
}
