//! Where inlined instructions come from. Their origins lie beyond those of their caller.

use llspv_ir::{EntityRef, Fault, Func, Inst, Site};
use rustc_hash::FxHashMap;

/// For each caller, in order: the first origin of a callee's instructions, and that callee.
#[derive(Default)]
pub(super) struct Sources(FxHashMap<Func, Vec<(usize, Func)>>);

impl Sources {
    pub fn add(&mut self, caller: Func, first: usize, callee: Func) {
        self.0.entry(caller).or_default().push((first, callee));
    }

    /// The place in the input that a site in rewritten code stands for.
    pub fn site(&self, site: Site) -> Site {
        let Site::Inst(func, inst) = site else { return site };
        let Some(runs) = self.0.get(&func) else { return site };
        let run = runs[..runs.partition_point(|run| run.0 <= inst.index())].last();
        run.map_or(site, |&(first, callee)| Site::Inst(callee, Inst::new(inst.index() - first)))
    }

    pub fn place(&self, mut fault: Fault) -> Fault {
        fault.site = self.site(fault.site);
        fault
    }
}
