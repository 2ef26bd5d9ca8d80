//! Bounds how many instructions the passes make, so that a small input cannot ask for much work.
//!
//! Each rewrite of a function has a bound of its own, which stops a runaway expansion early and
//! does not depend on what other functions have needed. So functions that compile alone compile
//! together, until they reach the second bound, which is on the whole module and lies beyond what
//! SPIR-V can number. Both bounds grow with the input, and copying an instruction is free.

use crate::{Body, Module, limits};

#[derive(Default)]
pub(super) struct Budget {
    /// How many instructions the module had before the first rewrite.
    input: Option<usize>,
    /// How many instructions the rewrites so far have read, and so may copy.
    copied: usize,
}

impl Budget {
    /// Returns the size of the input, which the first call counts. `taken` is how many of its
    /// instructions are outside the module at present.
    pub fn input(&mut self, module: &Module, taken: usize) -> usize {
        let sizes = module.bodies().map(|(_, body)| body.insts.len());
        *self.input.get_or_insert_with(|| taken + sizes.sum::<usize>())
    }

    /// Returns how many instructions may have been made in all when the rewrite of `old` ends, if
    /// `spent` have been made before it.
    pub fn limit_for(&mut self, module: &Module, old: &Body, spent: usize) -> usize {
        let (read, input) = (old.insts.len(), self.input(module, old.insts.len()));
        self.copied += read;
        let for_function = limits::EXPANSION
            + read * limits::EXPANSION_FACTOR
            + input * limits::INPUT_EXPANSION_FACTOR;
        let for_module = limits::MODULE_EXPANSION + input * limits::MODULE_EXPANSION_FACTOR;
        (spent + for_function).min(for_module + self.copied)
    }
}
