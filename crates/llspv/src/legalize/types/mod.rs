//! The passes on types. After them there are only:
//!
//! - integers of 8, 16, 32 and 64 bits, and `i1` as a truth value that is never in memory;
//!   with the extension for them, values may have the widths in between too;
//! - vectors of 2, 3, 4, 8 or 16 lanes that are not pointers;
//! - bitcasts that `OpBitcast` can do, and no `select` of aggregates or handles;
//! - no empty array, and in memory only types that OpenCL C lays out as the data layout does.
//!
//! Each value becomes one value, so phis and calls keep their shape.

mod aggregates;
mod bitcast;
mod facts;
mod initializers;
mod kernels;
mod limbs;
mod memory;
mod narrow;
mod retype;
mod storage;
mod vectors;
mod wide;
mod wide_float;

use llspv_ir::{EntityRef, Fault, FaultKind, Func, Module, Op, Result, Rewriter, Site};
use llspv_spirv::Extension;

pub(super) use self::facts::Facts;
use self::facts::Needs;
use self::retype::{Expansion, Mapping, Retype};
use self::storage::Storage;
use super::Native;

/// The passes that follow the one on memory. None makes what an earlier one removes.
const PASSES: [(Needs, Expansion); 5] = [
    (Needs::BITCASTS, bitcast::expand),
    (Needs::VECTORS, vectors::expand),
    (Needs::WIDE, wide::expand),
    (Needs::NARROW, narrow::expand),
    (Needs::AGGREGATES, aggregates::expand),
];

pub(super) fn legalize(module: &mut Module, rewriter: &mut Rewriter, native: Native) -> Result<()> {
    let mut state = State::default();
    state.facts.keeps_narrow =
        native.has(Extension::SPV_INTEL_arbitrary_precision_integers) && !upsets_drivers(module);
    state.facts.update(&module.types);
    initializers::legalize(module, &state.facts, &mut state.storage)?;
    kernels::legalize(module, rewriter, &state.facts)?;
    state.run_all(module, rewriter)
}

/// For a shader whose memory already holds only what SPIR-V has.
pub(super) fn legalize_shader(module: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    let mut state = State::default();
    (state.facts.is_shader, state.facts.shunned_widths) = (true, (8 | 16) & !needed_widths(module));
    state.run_all(module, rewriter)
}

/// The widths that memory or an instruction of the device has, joined as bits. The optimiser makes
/// other narrow values of its own accord, which must not ask more of a device than the source does.
fn needed_widths(module: &Module) -> u64 {
    let types = &module.types;
    let width =
        |ty| Some(types.bits(types.scalar(ty))).filter(|bits| matches!(bits, 8 | 16)).unwrap_or(0);
    let mut widths = 0;
    for body in module.functions.values().flat_map(|function| &function.body) {
        for (inst, data) in &body.insts {
            let is_fixed = match data.op {
                Op::Call { callee, .. } => module
                    .constants
                    .function(callee)
                    .is_some_and(|it| module.functions[it].body.is_none()),
                op => matches!(op, Op::Load { .. } | Op::Store { .. }),
            };
            let mut note = |ty| {
                widths |= if is_fixed || types.is_float(types.scalar(ty)) { width(ty) } else { 0 }
            };
            note(data.ty);
            body.for_each_operand(inst, |operand| note(body.type_of(&module.constants, operand)));
        }
    }
    widths
}

/// Intel's runtime miscomputes vectors of narrow integers and crashes on a switch over one. A
/// module with either has all its integers widened.
fn upsets_drivers(module: &Module) -> bool {
    let types = &module.types;
    let is_odd = |bits: u32| (2..64).contains(&bits) && !matches!(bits, 8 | 16 | 32);
    let is_narrow = |ty| types.int_bits(types.scalar(ty)).is_some_and(is_odd);
    module.functions.values().flat_map(|function| &function.body).any(|body| {
        body.insts.values().any(|inst| match inst.op {
            Op::Switch { value, .. } => is_narrow(body.type_of(&module.constants, value)),
            _ => types.lanes(inst.ty).is_some() && is_narrow(inst.ty),
        })
    })
}

#[derive(Default)]
struct State {
    facts: Facts,
    storage: Storage,
    mappings: [Mapping; PASSES.len()],
}

impl State {
    fn run_all(&mut self, module: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
        // Passes add functions, which take their turn.
        let mut next = 0;
        while next < module.functions.len() {
            let func = Func::new(next);
            let needs = self.facts.of_function(module, func);
            if !needs.is_empty() {
                self.run(module, rewriter, func, needs).map_err(|f| f.at(Site::Function(func)))?;
            }
            next += 1;
        }
        Ok(())
    }

    fn run(
        &mut self,
        module: &mut Module,
        rewriter: &mut Rewriter,
        func: Func,
        mut needs: Needs,
    ) -> Result<()> {
        if retype::has_fixed_signature(module, func) {
            return Ok(());
        }
        let facts = &mut self.facts;
        if needs.contains(Needs::MEMORY) {
            memory::legalize(module, rewriter, func, facts, &mut self.storage)?;
            needs = facts.of_function(module, func);
        }
        for ((need, expand), mapping) in PASSES.into_iter().zip(&mut self.mappings) {
            if needs.contains(need) {
                Retype { need, expand, facts, mapping }.run(module, rewriter, func)?;
                needs = facts.of_function(module, func);
            }
        }
        if !needs.is_empty() {
            return Err(Fault::new(FaultKind::Internal, format!("{needs:?} remain")));
        }
        Ok(())
    }
}
