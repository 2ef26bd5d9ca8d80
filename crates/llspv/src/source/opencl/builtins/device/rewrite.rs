//! The rewrite that finds the calls of builtins in a function, and gives each to a target.

use llspv_ir::{
    Body, Builder, Constant, Instruction, Module, Op, Result, Rewrite, Type, Types, Value, Visit,
};

use super::pairs::Pairs;
use super::{is_impossible, refusal, unsupported};
use crate::source::opencl::builtins::{Builtins, Call, restate_group_instruction};

/// What a target makes of the builtins that it has instructions for.
pub trait Lowering {
    /// The target's name in messages.
    const TARGET: &'static str;

    /// Returns a call's result, or `None` if the call is left to a later pass.
    fn lower(&mut self, b: &mut Builder, visit: Visit, call: &Call) -> Result<Option<Value>>;
}

pub struct ReplaceBuiltins<'a, L> {
    pub builtins: &'a Builtins,
    pub pairs: &'a Pairs,
    pub target: L,
}

impl<L: Lowering> Rewrite for ReplaceBuiltins<'_, L> {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Result<Type> {
        Ok(self.pairs.ty(ty))
    }

    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        Ok(self.pairs.constant(b, constant))
    }

    fn splits_phi(&self, _: &Types, ty: Type) -> bool {
        self.pairs.is_pair(ty)
    }

    fn count_unchanged(&self, _: &Module, _: &Body, next: &[Instruction]) -> usize {
        let is_unchanged =
            |it: &&Instruction| !matches!(it.op, Op::Call { .. } | Op::ExtractElement { .. });
        if self.pairs.is_empty() { next.iter().take_while(is_unchanged).count() } else { 0 }
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        if let Some(lane) = lane_at_its_source(b, visit.op) {
            return Ok(Some(lane));
        }
        let builtin = Call::callee(b.module, visit.op).and_then(|func| self.builtins.get(func));
        if let Some(builtin) = builtin {
            let call = &mut Call::read(b, visit, builtin.overload(b.module)?);
            if is_impossible(call.operation) {
                return Err(refusal(b.module, call.func, builtin, L::TARGET));
            }
            restate_group_instruction(b, call)
                .map_err(|reason| unsupported(b.module, call.func, reason))?;
            if let Some(value) = self.target.lower(b, visit, call)? {
                return Ok(Some(call.finish(b, value)));
            }
        }
        self.pairs.check(b.module, visit).map(|()| None)
    }
}

/// Returns the lane that an `extractelement` takes, from where that was made if it can. The other lanes of an
/// id are then unused.
fn lane_at_its_source(b: &mut Builder, op: Op) -> Option<Value> {
    let Op::ExtractElement { vector, index } = op else { return None };
    let lanes = b.module.types.member_count(b.type_of(vector));
    let lane = b.constant_bits(index).filter(|&lane| Some(lane) < lanes)?;
    Some(b.extract(vector, lane as u32))
}
