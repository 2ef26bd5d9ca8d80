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

use llspv_ir::{EntityRef, Fault, FaultKind, Func, Module, Op, Result, Site};

pub(crate) use self::facts::Facts;
use self::facts::Needs;
use self::retype::{Expansion, Mapping, Retype};
use self::storage::Storage;
use crate::{Context, Legality, MemoryModel, Workarounds};

/// The passes that follow the one on memory. None makes what an earlier one removes.
const PASSES: [(Needs, Expansion); 5] = [
    (Needs::BITCASTS, bitcast::expand),
    (Needs::VECTORS, vectors::expand),
    (Needs::WIDE, wide::expand),
    (Needs::NARROW, narrow::expand),
    (Needs::AGGREGATES, aggregates::expand),
];

/// Leaves only the types that the target has.
pub fn legalize_types(module: &mut Module, cx: &mut Context) -> Result<()> {
    let avoids_odd_widths = || {
        cx.legality.workarounds.contains(Workarounds::ODD_WIDTH_VECTORS_AND_SWITCHES)
            && has_odd_width_vector_or_switch(module)
    };
    let odd_int_widths = cx.legality.odd_int_widths && !avoids_odd_widths();
    let facts = Facts::of(module, Legality { odd_int_widths, ..cx.legality });
    let mut state = State { facts, storage: Storage::default(), mappings: Default::default() };
    if cx.legality.memory == MemoryModel::Physical {
        initializers::legalize(module, &state.facts, &mut state.storage)?;
        kernels::legalize(module, &mut cx.rewriter, &state.facts)?;
    }
    state.run_all(module, cx)
}

fn has_odd_width_vector_or_switch(module: &Module) -> bool {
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

struct State {
    facts: Facts,
    storage: Storage,
    mappings: [Mapping; PASSES.len()],
}

impl State {
    fn run_all(&mut self, module: &mut Module, cx: &mut Context) -> Result<()> {
        // Passes add functions, which take their turn.
        let mut next = 0;
        while next < module.functions.len() {
            let func = Func::new(next);
            let needs = self.facts.of_function(module, func);
            if !needs.is_empty() {
                self.run(module, cx, func, needs).map_err(|f| f.at(Site::Function(func)))?;
            }
            next += 1;
        }
        Ok(())
    }

    fn run(
        &mut self,
        module: &mut Module,
        cx: &mut Context,
        func: Func,
        mut needs: Needs,
    ) -> Result<()> {
        if retype::has_fixed_signature(module, cx.known, func) {
            return Ok(());
        }
        let facts = &mut self.facts;
        if needs.contains(Needs::MEMORY) {
            memory::legalize(module, &mut cx.rewriter, func, facts, &mut self.storage)?;
            needs = facts.of_function(module, func);
        }
        for ((need, expand), mapping) in PASSES.into_iter().zip(&mut self.mappings) {
            if needs.contains(need) {
                let retype = Retype { need, expand, facts, known: cx.known, mapping };
                retype.run(module, &mut cx.rewriter, func)?;
                needs = facts.of_function(module, func);
            }
        }
        if !needs.is_empty() {
            return Err(Fault::new(FaultKind::Internal, format!("{needs:?} remain")));
        }
        Ok(())
    }
}
