//! Lifts what lies before the first function: types, constants and variables.
//!
//! SPIR-V defines each of those before its uses, but the Khronos translator writes some constant
//! operations before their operands. So a declaration that lacks an operand waits for it.

use llspv_ir::{Fault, Result};
use llspv_spirv::Op;
use rustc_hash::FxHashMap;

use super::ids::Entity;
use super::words::Instruction;
use super::{Lifter, preamble};

/// How many declarations may wait at once. Each keeps its fault.
const MOST_WAITING: usize = 1 << 16;

impl<'a> Lifter<'a> {
    pub(super) fn lift_declarations(&mut self) -> Result<()> {
        let mut waiting = FxHashMap::<u32, Vec<(Instruction, Fault)>>::default();
        let (mut offset, mut ready, mut count) = (self.preamble.first_declaration, Vec::new(), 0);
        while offset < self.preamble.first_function || !ready.is_empty() {
            let inst =
                ready.pop().map_or_else(|| Instruction::read(self.words, &mut offset), Ok)?;
            self.ids.last_missing.take();
            match (self.lift_declaration(&inst), self.ids.last_missing.take()) {
                (Ok(()), _) if count == 0 => {}
                (Ok(()), _) => {
                    let woken = waiting.remove(&inst.result).unwrap_or_default();
                    count -= woken.len();
                    ready.extend(woken.into_iter().rev().map(|entry| entry.0));
                }
                (Err(fault), Some(missing)) if count < MOST_WAITING => {
                    self.b.restart();
                    self.charge(inst.operands.len() as u64)?;
                    waiting.entry(missing).or_default().push((inst, fault));
                    count += 1;
                }
                (Err(fault), _) => return Err(inst.blame(fault)),
            }
        }
        let first = waiting.into_values().flatten().min_by_key(|entry| entry.0.offset);
        first.map_or(Ok(()), |(inst, fault)| Err(inst.blame(fault)))
    }

    fn lift_declaration(&mut self, inst: &Instruction<'a>) -> Result<()> {
        let entity = match inst.op {
            Op::Variable | Op::UntypedVariableKHR => self.global_variable(inst)?,
            Op::TypeForwardPointer => return self.forward_pointer(inst),
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                Entity::Node(self.alias_declaration(inst)?)
            }
            Op::AsmTargetINTEL => Entity::Other,
            Op::AsmINTEL => Entity::Value(self.assembly(inst)?.into()),
            op if preamble::belongs(op) => return Ok(()),
            _ if self.has_no_effect(inst)? => return self.note_debug_declaration(inst),
            _ if inst.result_type == 0 => Entity::Type(self.lift_type(inst)?),
            _ => self.lift_constant(inst)?,
        };
        self.ids.define(inst, entity)
    }
}
