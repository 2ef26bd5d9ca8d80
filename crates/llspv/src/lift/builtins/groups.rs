//! Lifts the operations that a work-group or a sub-group does together, for OpenCL C.
//!
//! SPIR-V has the scope and the kind of scan as operands, and OpenCL C in the name. SPIR-V also takes more
//! types, which are adapted:
//!
//! | Data | How it is passed |
//! |---|---|
//! | A boolean | As an `int` |
//! | A vector | Lane by lane |
//! | A narrow integer | In the upper bits of a wider one, where a scan's identity, such as `INT_MAX`, is also its own |

use llspv_ir::{Predicate, Result, Type, Value};
use llspv_spirv::{GroupOperation, Kind as OperandKind, Op, Scope};

use super::Values;
use crate::lift::Lifter;
use crate::lift::words::Instruction;
use crate::source::opencl::builtins::group_combiner;
use crate::source::opencl::builtins::operation::{Combiner, Operation, WorkItem};
use crate::target::spirv::builtins::Instruction as Selected;

/// A group instruction. Its first `data` arguments are what the work items exchange.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    pub op: Op,
    pub scope: Option<Scope>,
    pub operation: Option<GroupOperation>,
    data: usize,
}

impl Exchange {
    pub fn new(op: Op, scope: Scope, operation: Option<GroupOperation>) -> Self {
        Self { op, scope: Some(scope), operation, data: 1 }
    }

    fn selected(self) -> Selected {
        let Self { op, scope, operation, .. } = self;
        scope.map_or(Selected::Core(op), |scope| Selected::Group(op, scope, operation))
    }
}

impl<'a> Lifter<'a> {
    pub(super) fn group_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let (op, inputs) = (inst.op, inst.op.inputs());
        if inputs.first().is_none_or(|first| first.kind != OperandKind::IdScope) {
            return self.intel_sub_group_operation(inst, ty);
        }
        let has_operation = inputs.get(1).is_some_and(|it| it.kind == OperandKind::GroupOperation);
        let operation = has_operation.then(|| inst.word(1).map(GroupOperation)).transpose()?;
        let ids = inst.rest(1 + usize::from(has_operation));
        let args = self.operand_values(ids)?;
        if op.name().ends_with("AMD") || !self.suits_group_operation(op, ty, &args) {
            return Ok(None);
        }
        if op.name().starts_with("GroupNonUniform") {
            // OpenCL allows no other scope, so one that is no constant is taken to be that.
            let scope = self.constant_scope(inst.word(0)?)?.unwrap_or(Scope::Subgroup);
            return self.non_uniform(Exchange::new(op, scope, operation), ty, args);
        }
        self.in_group_scope(inst.word(0)?, |this, scope| {
            let mut args = args.clone();
            if op == Op::GroupBroadcast && args.len() == 2 {
                let id = args.remove(1);
                let width = if scope == Scope::Workgroup { this.size_type() } else { Type::I32 };
                let width = this.b.module.types.shaped_like(width, this.b.type_of(id));
                let id = this.b.zext(id, width);
                args.extend(this.b.members(id));
            }
            let exchange = Exchange::new(op, scope, operation);
            match (group_combiner(op), &args[..]) {
                (Some(combiner), &[x]) if op.name().ends_with("KHR") => {
                    this.uniform_arithmetic(exchange, combiner, ty, x)
                }
                _ => this.exchange(exchange, ty, &args),
            }
        })
    }

    /// Whether an instruction has booleans exactly where it should, and integers as its arguments after the
    /// first. Looking for an overload cannot check that, because booleans are passed as integers.
    fn suits_group_operation(&self, op: Op, ty: Type, args: &[Value]) -> bool {
        let types = &self.b.module.types;
        let is_boolean = |ty| types.scalar(ty) == Type::I1;
        let is_index = |&arg: &Value| {
            let ty = self.b.type_of(arg);
            let most = if op == Op::GroupBroadcast { 3 } else { 0 };
            self.holds_integers(ty) && !is_boolean(ty) && types.lanes(ty).unwrap_or(0) <= most
        };
        let Some((&data, indices)) = args.split_first() else { return ty == Type::I1 };
        let data = self.b.type_of(data);
        let suits = match op {
            Op::GroupAll | Op::GroupAny | Op::GroupNonUniformAll | Op::GroupNonUniformAny => {
                data == Type::I1 && ty == data
            }
            Op::GroupNonUniformBallot => data == Type::I1,
            Op::GroupNonUniformAllEqual => ty == Type::I1,
            Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
                ty == Type::I1 && !is_boolean(data)
            }
            _ if counts_ballot(op) => types.int_bits(ty) > Some(1) && !is_boolean(data),
            _ => {
                let is_logical = |it| {
                    matches!(it, Combiner::LogicalAnd | Combiner::LogicalOr | Combiner::LogicalXor)
                };
                ty == data && group_combiner(op).is_none_or(|it| is_logical(it) == is_boolean(ty))
            }
        };
        suits && indices.iter().all(is_index)
    }

    fn non_uniform(
        &mut self,
        mut exchange: Exchange,
        ty: Type,
        mut args: Values,
    ) -> Result<Option<Value>> {
        for arg in args.iter_mut().skip(1) {
            *arg = self.b.zext(*arg, Type::I32);
        }
        // OpenCL C has no quads, which are each four neighbouring work items.
        match (exchange.op, &mut args[..]) {
            (Op::GroupNonUniformQuadSwap, [_, direction]) => {
                exchange.op = Op::GroupNonUniformShuffleXor;
                *direction = self.b.add(*direction, 1);
            }
            (Op::GroupNonUniformQuadBroadcast, [_, index]) => {
                let own = self.call_overload(
                    Operation::WorkItem(WorkItem::SubGroupLocalId),
                    Type::I32,
                    &[],
                );
                let Some(own) = own else { return Ok(None) };
                let first = self.b.and(own, !3);
                exchange.op = Op::GroupNonUniformShuffle;
                *index = self.b.add(first, *index);
            }
            (op, _) if counts_ballot(op) => {
                let count = self.call_overload(exchange.selected(), Type::I32, &args);
                return Ok(count.map(|count| self.b.zext(count, ty)));
            }
            _ => {}
        }
        self.exchange(exchange, ty, &args)
    }

    /// Lifts the shuffles and the block accesses of `SPV_INTEL_subgroups`, which have no scope.
    fn intel_sub_group_operation(
        &mut self,
        inst: &Instruction<'a>,
        ty: Type,
    ) -> Result<Option<Value>> {
        let data = match inst.op {
            Op::SubgroupShuffleINTEL | Op::SubgroupShuffleXorINTEL => 1,
            Op::SubgroupShuffleUpINTEL | Op::SubgroupShuffleDownINTEL => 2,
            Op::SubgroupBlockReadINTEL
            | Op::SubgroupBlockWriteINTEL
            | Op::SubgroupImageBlockReadINTEL
            | Op::SubgroupImageBlockWriteINTEL => 0,
            _ => return Ok(None),
        };
        let args = self.operand_values(inst.operands)?;
        if data == 0 {
            return Ok(self.call_overload(Selected::Core(inst.op), ty, &args));
        }
        let fits = args.len() == data + 1
            && args[..data].iter().all(|&arg| self.b.type_of(arg) == ty)
            && self.b.type_of(args[data]) == Type::I32;
        let exchange = Exchange { op: inst.op, scope: None, operation: None, data };
        if fits { self.exchange(exchange, ty, &args) } else { Ok(None) }
    }

    /// Calls the builtin for an instruction, and adapts its data if there is no such overload.
    pub(super) fn exchange(
        &mut self,
        exchange: Exchange,
        ty: Type,
        args: &[Value],
    ) -> Result<Option<Value>> {
        let (mut passed, mut result) = (Values::from_slice(args), ty);
        for arg in passed.iter_mut().take(exchange.data) {
            if self.b.type_of(*arg) == Type::I1 {
                *arg = self.b.zext(*arg, Type::I32);
            }
        }
        if ty == Type::I1 {
            result = Type::I32;
        }
        if let Some(value) = self.call_overload(exchange.selected(), result, &passed) {
            let is_truth = ty == Type::I1;
            return Ok(Some(if is_truth {
                self.b.compare(Predicate::Ne, value, 0)
            } else {
                value
            }));
        }
        let Some(data) = args.first().map(|&first| self.b.type_of(first)) else { return Ok(None) };
        let in_lane = |this: &mut Self, ty, args: &[Value], _| this.exchange(exchange, ty, args);
        match (self.b.module.types.lanes(data), self.b.module.types.int_bits(data)) {
            (Some(_), _) if exchange.op == Op::GroupNonUniformAllEqual => {
                let truths = self.b.int_like(1, data);
                let Some(truths) = self.by_lanes(truths, args, in_lane)? else { return Ok(None) };
                Ok(self.b.members(truths).into_iter().reduce(|all, one| self.b.and(all, one)))
            }
            (Some(_), _) if ty == data => self.by_lanes(ty, args, in_lane),
            (_, Some(bits @ 2..64)) if bits != 32 && [data, Type::I1].contains(&ty) => {
                self.exchange_widened(exchange, ty, passed, bits)
            }
            _ => Ok(None),
        }
    }

    fn exchange_widened(
        &mut self,
        exchange: Exchange,
        ty: Type,
        mut args: Values,
        bits: u32,
    ) -> Result<Option<Value>> {
        let wide = if bits < 32 { Type::I32 } else { Type::I64 };
        // A product's low bits depend only on the factors' low bits.
        let is_product = group_combiner(exchange.op) == Some(Combiner::Mul);
        let shift = if is_product { 0 } else { self.b.lane_bits(wide) - u64::from(bits) };
        for arg in args.iter_mut().take(exchange.data) {
            let extended = self.b.zext(*arg, wide);
            *arg = self.b.shl(extended, shift);
        }
        if ty == Type::I1 {
            return self.exchange(exchange, ty, &args);
        }
        Ok(self.exchange(exchange, wide, &args)?.map(|value| {
            let low = self.b.lshr(value, shift);
            self.b.trunc(low, ty)
        }))
    }
}

/// Whether an instruction makes a number of any width from a ballot.
fn counts_ballot(op: Op) -> bool {
    matches!(
        op,
        Op::GroupNonUniformBallotBitCount
            | Op::GroupNonUniformBallotFindLSB
            | Op::GroupNonUniformBallotFindMSB
    )
}
