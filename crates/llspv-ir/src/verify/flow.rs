//! The checks that need the control-flow graph: that a definition dominates its uses, and that a
//! phi's entries match the edges into its block.

use cranelift_entity::EntityRef;

use super::require;
use crate::{Block, Body, Cfg, Dominators, Edge, Inst, Result, Value};

/// The graph and the dominator tree of the function that is being checked.
///
/// Each is computed only when a check first needs it, which in unoptimised code is seldom. Their
/// memory is reused for the next function.
#[derive(Default)]
pub(super) struct FlowChecker {
    cfg: Cfg,
    has_cfg: bool,
    dominators: Dominators,
    /// The block of each instruction. It is empty until the dominators have been computed.
    inst_blocks: Vec<Block>,
    /// Scratch space for [`Self::check_entries`], indexed by block. After a valid phi every
    /// `edges_left` is zero again, so the table is never cleared.
    sources: Vec<Source>,
}

/// The state of one predecessor while the entries of a phi are checked.
#[derive(Clone, Copy, Default)]
struct Source {
    /// How many of its edges have not been matched with an entry.
    edges_left: u32,
    /// The value of its first entry, which any others must repeat.
    value: Option<Value>,
}

impl FlowChecker {
    pub fn next_function(&mut self) {
        self.has_cfg = false;
        self.inst_blocks.clear();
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
            self.inst_blocks.resize(body.terminator(block).index() + 1, block);
        }
    }

    /// Returns whether `definition` has run on every path to the end of `block`. That is trivially
    /// true if the block is unreachable.
    #[inline]
    pub fn dominates_end(&mut self, body: &Body, definition: Inst, block: Block) -> bool {
        if self.inst_blocks.is_empty() {
            self.find_dominators(body);
        }
        self.dominators.dominates(self.inst_blocks[definition.index()], block)
            || !self.cfg.is_reachable(block)
    }

    /// Returns whether `definition` has run on every path to the start of `block`.
    #[inline]
    pub fn dominates_start(&mut self, body: &Body, definition: Inst, block: Block) -> bool {
        self.dominates_end(body, definition, block)
            && (self.inst_blocks[definition.index()] != block || !self.cfg.is_reachable(block))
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
