//! Rewrites a module until it has only the types that the target has (type legalisation).
//!
//! Each value becomes exactly one value of another type, so calls and phis keep their shape. If the
//! [`Legality`] has neither five lanes nor 24 bits:
//!
//! ```text
//! define <5 x i24> @f(<5 x i24> %v, i128 %n)
//!     =>
//! define [5 x i32] @f([5 x i32] %v, [2 x i64] %n)
//! ```
//!
//! If the target's memory is [`MemoryModel::Physical`], [`initializers`] first changes the global
//! variables, and [`kernels`] the parameters of kernels. Each function then takes those of the
//! following steps that [`Facts`] says it needs. No step makes what an earlier one removes.
//!
//! | Step | What is left after it |
//! |---|---|
//! | [`memory`] | In physical memory, only types that OpenCL C lays out as the data layout does |
//! | [`long_floats`] | No float wider than 64 bits |
//! | [`bitcast`] | Only bitcasts between types that memory can hold |
//! | [`vectors`] | Only vectors with the `vector_lanes`, of floats or integers of up to 64 bits |
//! | [`wide_integers`] | No integer wider than 64 bits |
//! | [`narrow_integers`] | Only the `int_widths`, and `i1` as a truth value |
//! | [`aggregates`] | No empty array, and no `select` of aggregates or handles |
//!
//! If the `Legality` has `odd_int_widths`, values may keep any width up to 64 bits. Memory never
//! holds such a width, nor `i1`.

mod aggregates;
mod bitcast;
mod facts;
mod initializers;
mod kernels;
mod limbs;
mod long_floats;
mod memory;
mod narrow_integers;
mod retype;
mod storage;
mod vectors;
mod wide_conversions;
mod wide_integers;

use llspv_ir::{EntityRef, Fault, FaultKind, Func, Module, Op, Result, Site};

pub(crate) use self::facts::Facts;
use self::facts::Needs;
use self::retype::{Expansion, Mapping, Retype};
use self::storage::Storage;
use crate::{Context, Legality, MemoryModel, Workarounds};

/// The steps that follow the one on memory, in order, each with the flag that calls for it.
const STEPS: [(Needs, Expansion); 6] = [
    (Needs::LONG_FLOATS, long_floats::expand),
    (Needs::BITCASTS, bitcast::expand),
    (Needs::VECTORS, vectors::expand),
    (Needs::WIDE, wide_integers::expand),
    (Needs::NARROW, narrow_integers::expand),
    (Needs::AGGREGATES, aggregates::expand),
];

/// Replaces each type that the target lacks, in global variables, signatures and code.
pub fn legalize_types(module: &mut Module, cx: &mut Context) -> Result<()> {
    let avoids_odd_widths = || {
        cx.legality.workarounds.contains(Workarounds::ODD_WIDTH_VECTORS_AND_SWITCHES)
            && has_odd_width_vector_or_switch(module)
    };
    let odd_int_widths = cx.legality.odd_int_widths && !avoids_odd_widths();
    let facts = Facts::of(module, Legality { odd_int_widths, ..cx.legality });
    let mut legalizer =
        Legalizer { facts, storage: Storage::default(), mappings: Default::default() };
    if cx.legality.memory == MemoryModel::Physical {
        initializers::legalize(module, &legalizer.facts, &mut legalizer.storage)?;
        kernels::legalize(module, &mut cx.rewriter, &legalizer.facts)?;
    }
    legalizer.run_all(module, cx)
}

/// Whether the module has what [`Workarounds::ODD_WIDTH_VECTORS_AND_SWITCHES`] avoids.
fn has_odd_width_vector_or_switch(module: &Module) -> bool {
    let types = &module.types;
    let is_odd = |bits: u32| (2..64).contains(&bits) && !matches!(bits, 8 | 16 | 32);
    let has_odd_width = |ty| types.int_bits(types.scalar(ty)).is_some_and(is_odd);
    module.functions.values().flat_map(|function| &function.body).any(|body| {
        body.insts.values().any(|inst| match inst.op {
            Op::Switch { value, .. } => has_odd_width(body.type_of(&module.constants, value)),
            _ => types.lanes(inst.ty).is_some() && has_odd_width(inst.ty),
        })
    })
}

/// What the steps keep from one function to the next.
struct Legalizer {
    facts: Facts,
    storage: Storage,
    mappings: [Mapping; STEPS.len()],
}

impl Legalizer {
    fn run_all(&mut self, module: &mut Module, cx: &mut Context) -> Result<()> {
        // A step may add functions, such as the one for wide division, and those are legalised too.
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

    /// Takes one function through the steps that it needs. A step can make work for later ones, so
    /// the needs are found again after each.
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
        for ((need, expand), mapping) in STEPS.into_iter().zip(&mut self.mappings) {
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
