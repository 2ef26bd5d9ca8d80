//! Leads from an inlined instruction back to the function that it was read in.
//!
//! An instruction's origin is the index of an instruction in its own function's input. The inliner
//! gives each callee a range of origins past the end of the caller's, and records the ranges here.

use llspv_ir::{EntityRef, Fault, Func, Inst, Site};
use rustc_hash::FxHashMap;

/// For each caller, the first origin of each callee's range and that callee, in ascending order.
#[derive(Default)]
pub struct InlinedOrigins(FxHashMap<Func, Vec<(usize, Func)>>);

impl InlinedOrigins {
    pub(super) fn add(&mut self, caller: Func, first: usize, callee: Func) {
        self.0.entry(caller).or_default().push((first, callee));
    }

    /// Returns the site in the input that a site in rewritten code stands for.
    pub fn site(&self, site: Site) -> Site {
        let Site::Inst(func, inst) = site else { return site };
        let Some(runs) = self.0.get(&func) else { return site };
        let run = runs[..runs.partition_point(|run| run.0 <= inst.index())].last();
        run.map_or(site, |&(first, callee)| Site::Inst(callee, Inst::new(inst.index() - first)))
    }

    /// Makes a fault that was found in rewritten code point into the input.
    pub fn locate(&self, mut fault: Fault) -> Fault {
        fault.site = self.site(fault.site);
        fault
    }
}
