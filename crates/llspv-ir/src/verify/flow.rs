//! What needs the control-flow graph: dominance, and phis against their predecessors.

use cranelift_entity::EntityRef;

use super::require;
use crate::{Block, Body, Cfg, Dominators, Edge, Inst, Result, Value};

/// Each table is made when a function first needs it, which unoptimised code seldom does, and
/// keeps its memory for the next.
#[derive(Default)]
pub(super) struct Flow {
    cfg: Cfg,
    has_cfg: bool,
    dominators: Dominators,
    /// The block of each instruction; empty until there are dominators.
    owners: Vec<Block>,
    /// By block. Between phis, no edge is left.
    sources: Vec<Source>,
}

#[derive(Clone, Copy, Default)]
struct Source {
    edges_left: u32,
    value: Option<Value>,
}

impl Flow {
    pub fn next_function(&mut self) {
        self.has_cfg = false;
        self.owners.clear();
    }

    #[inline]
    fn need_cfg(&mut self, body: &Body) {
        if !self.has_cfg {
            self.cfg.compute(body);
            self.sources.resize(self.sources.len().max(body.block_count()), Source::default());
            self.has_cfg = true;
        }
    }

    #[cold]
    fn find_dominators(&mut self, body: &Body) {
        self.need_cfg(body);
        self.dominators.compute(&self.cfg);
        for block in body.blocks() {
            self.owners.resize(body.terminator(block).index() + 1, block);
        }
    }

    /// Whether `definition` has run on every path to the end of `block`.
    #[inline]
    pub fn reaches_end(&mut self, body: &Body, definition: Inst, block: Block) -> bool {
        if self.owners.is_empty() {
            self.find_dominators(body);
        }
        self.dominators.dominates(self.owners[definition.index()], block)
            || !self.cfg.is_reachable(block)
    }

    /// The same for the start of `block`.
    #[inline]
    pub fn reaches_start(&mut self, body: &Body, definition: Inst, block: Block) -> bool {
        self.reaches_end(body, definition, block)
            && (self.owners[definition.index()] != block || !self.cfg.is_reachable(block))
    }

    /// Requires one entry for each edge into `block`, and one value for each predecessor.
    pub fn check_entries(&mut self, body: &Body, block: Block, entries: &[Edge]) -> Result<()> {
        const MISMATCH: &str = "a phi must have one entry for each edge into its block";
        self.need_cfg(body);
        let predecessors = self.cfg.predecessors(block);
        require(entries.len() == predecessors.len(), MISMATCH)?;
        for predecessor in predecessors {
            let source = &mut self.sources[predecessor.index()];
            *source = Source { edges_left: source.edges_left + 1, value: None };
        }
        entries.iter().try_for_each(|entry| {
            let source = &mut self.sources[entry.block.index()];
            require(source.edges_left > 0, MISMATCH)?;
            source.edges_left -= 1;
            let first = *source.value.get_or_insert(entry.value);
            require(first == entry.value, "a phi has two values for one predecessor")
        })
    }
}
