//! Writes the new body that a [`Plan`] describes.
//!
//! The blocks are written in order, and the entries of their phis are filled in at the end. An old
//! phi is repeated at each join on the way to its node. If the edges to that node mix with others,
//! it becomes a variable instead, which each old predecessor stores to.

use llspv_ir::debug::Record;
use llspv_ir::{
    Access, Block, Body, Cfg, Edge, EntityRef, FastMath, Flags, Func, Inst, MdKind, Module, Op,
    Origin, Predicate, Result, SecondaryMap, Symbol, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edge_group::Source;
use super::graph::{Graph, is_about_tokens};
use super::plan::{Arrival, JoinPhis, Plan, PlannedBlock, Terminator};
use super::spills::Spills;
use super::{Construct, Constructs, Merge};

struct Rebuilder<'a> {
    module: &'a mut Module,
    old: &'a Body,
    graph: &'a Graph,
    plan: &'a Plan,
    /// The old values in `spills.inputs` are replaced by new ones as their blocks are written.
    spills: Spills,
    body: Body,
    /// The origin of the instructions that have no counterpart in the old body.
    origin: Origin,
    /// The new value of each old instruction.
    values: Vec<Value>,
    /// The copies and the loads that stand for old values within the current node.
    local: FxHashMap<Inst, Value>,
    /// The variable of each spilled value.
    variables: FxHashMap<Inst, Value>,
    /// For each phi that goes through memory, the variable in which its predecessors leave its
    /// value.
    phi_variables: FxHashMap<Inst, Value>,
    /// The terminator of the node that was written last, with its operands mapped.
    terminator: Op,
    /// The new block for each target of that terminator.
    targets: SecondaryMap<Block, usize>,
    /// The old blocks that are written more than once.
    copied: FxHashSet<Block>,
}

pub fn rebuild(
    module: &mut Module,
    func: Func,
    old: &Body,
    graph: &Graph,
    plan: &Plan,
) -> Result<(Body, Constructs)> {
    let mut rebuilder = Rebuilder {
        spills: Spills::of(module, old, graph, plan)?,
        // Every instruction but a token gets another value later.
        values: vec![module.constants.zero(&module.types, Type::TOKEN).into(); old.insts.len()],
        module,
        old,
        graph,
        plan,
        body: Body::default(),
        origin: old.origin(old.terminator(Block::ENTRY)).location_only(),
        local: FxHashMap::default(),
        variables: FxHashMap::default(),
        phi_variables: FxHashMap::default(),
        terminator: Op::Unreachable,
        targets: SecondaryMap::new(),
        copied: graph.nodes.iter().filter(|node| node.is_copy).map(|node| node.block).collect(),
    };
    for param in old.params() {
        rebuilder.values[param.index()] = rebuilder.push_as(param, Op::Param);
    }
    plan.blocks.iter().for_each(|planned| rebuilder.block(planned));
    rebuilder.fill_phis();
    let constructs = rebuilder.constructs(func);
    Ok((rebuilder.body, constructs))
}

/// Code.
impl Rebuilder<'_> {
    fn block(&mut self, planned: &PlannedBlock) {
        let first = planned.nodes.first().map(|&node| &self.graph.nodes[node]);
        let name = first.filter(|node| node.is_first && !node.is_copy);
        let name = name.map_or(Symbol::EMPTY, |node| self.old.block_name(node.block));
        let block = self.body.begin(name);
        if block == Block::ENTRY {
            self.declare_variables();
        }
        self.begin_phis(planned, block);
        planned.nodes.iter().for_each(|&node| self.node(node, block));
        let target = |index: usize| Block::new(planned.targets[index]);
        let op = match planned.terminator {
            Terminator::Unreachable => Op::Unreachable,
            Terminator::Jump => Op::Jump { target: target(0) },
            Terminator::Node(node) => return self.end_as(node, planned),
            Terminator::Gate { source, bound } => {
                let (lhs, rhs) = (self.joined(source, 0), self.label(bound));
                let (predicate, flags, math) = (Predicate::Ult, Flags::empty(), FastMath::empty());
                let condition =
                    self.push(Op::Compare { predicate, flags, math, lhs, rhs }, Type::I1);
                Op::Branch { condition, if_true: target(0), if_false: target(1) }
            }
        };
        self.push(op, Type::VOID);
    }

    /// Writes a node's code, and works out the values that it passes to the phis of its successors.
    fn node(&mut self, at: usize, block: Block) {
        let (old, node) = (self.old, &self.graph.nodes[at]);
        self.local = FxHashMap::default();
        for (index, phi) in node.phis(old).enumerate() {
            let value = match self.phi_variables.get(&phi) {
                Some(&variable) => self.load(phi, variable),
                None => self.carried(self.plan.nodes[at].source, index, phi),
            };
            self.define(phi, value);
        }
        for inst in std::mem::take(&mut self.spills.copies[at]) {
            let op = self.operation(inst, block);
            let copy = self.push_as(inst, op);
            self.local.insert(inst, copy);
        }
        for inst in node.code() {
            self.copy_records(inst, node.block);
            if !is_about_tokens(self.module, old, inst) {
                let op = self.operation(inst, block);
                let value = self.push_as(inst, op);
                self.define(inst, value);
            }
        }
        let Some(terminator) = node.terminator else { return };
        self.copy_records(terminator, node.block);
        self.origin = old.origin(terminator).location_only();
        for phi in node.successors.iter().flat_map(|&to| self.graph.nodes[to].phis(old)) {
            let value = self.operand(self.spills.inputs[&(phi, node.block)], block);
            self.spills.inputs.insert((phi, node.block), value);
            if let Some(&variable) = self.phi_variables.get(&phi) {
                self.store(phi, value, variable);
            }
        }
        if node.successors.len() != 1 {
            self.terminator = self.operation(terminator, block);
        }
    }

    /// Puts the records of an instruction of the old `block` before the next new one. No value is
    /// spilled for the sake of a record. So one whose value is from another block that is written more
    /// than once cannot tell which copy has run, and its variable becomes unknown.
    fn copy_records(&mut self, inst: Inst, block: Block) {
        for record in self.old.records_at(inst) {
            let mut copy = Record { before: self.body.insts.next_key(), ..record.clone() };
            copy.map_values(|value| {
                let Some(defined) = value.inst() else { return Some(value) };
                let home = self.old.block_of(defined);
                let is_certain = !self.copied.contains(&home) || home == block && defined < inst;
                is_certain.then(|| self.values[defined.index()])
            });
            self.body.records.push(copy);
        }
    }

    /// Ends a block with the terminator of `node`, which gets the planned targets.
    fn end_as(&mut self, node: usize, planned: &PlannedBlock) {
        let node = &self.graph.nodes[node];
        let mut op = match planned.targets[..] {
            [target] => Op::Jump { target: Block::new(target) },
            _ => self.terminator,
        };
        if planned.targets.len() > 1 {
            for (&to, &target) in node.successors.iter().zip(&planned.targets) {
                self.targets[self.graph.nodes[to].block] = target;
            }
            op.map_blocks(&mut self.body.edges, |block| Block::new(self.targets[block]));
        }
        self.push_as(self.old.terminator(node.block), op);
    }

    /// Returns the operation of an old instruction, with new operands.
    fn operation(&mut self, inst: Inst, block: Block) -> Op {
        let old = self.old;
        let mut operands = smallvec::SmallVec::<[Value; 8]>::new();
        old.for_each_operand(inst, |value| operands.push(self.operand(value, block)));
        self.body.adopt(old, inst, &operands)
    }

    /// Returns the new value for an old one, and loads it first if its definition does not reach
    /// `block`.
    fn operand(&mut self, value: Value, block: Block) -> Value {
        let Some(inst) = value.inst() else { return value };
        match (self.local.get(&inst), self.variables.get(&inst)) {
            (Some(&local), _) => local,
            (None, Some(&variable)) if !self.spills.reaches(inst, block.index()) => {
                let loaded = self.load(inst, variable);
                self.local.insert(inst, loaded);
                loaded
            }
            _ => self.values[inst.index()],
        }
    }

    /// Records the new value of an old instruction, and stores it if it is spilled.
    fn define(&mut self, inst: Inst, value: Value) {
        self.values[inst.index()] = value;
        if let Some(&variable) = self.variables.get(&inst) {
            self.store(inst, value, variable);
        }
    }

    fn push(&mut self, op: Op, ty: Type) -> Value {
        self.body.origins.push(self.origin);
        self.body.push(op, ty).into()
    }

    /// Adds the instruction that stands for an old one, and so has its type, name and metadata.
    fn push_as(&mut self, inst: Inst, op: Op) -> Value {
        self.origin = self.old.origin(inst);
        let value = self.push(op, self.old[inst].ty);
        self.origin = self.origin.location_only();
        value
    }
}

/// Variables, each of which holds the values of one old instruction.
impl Rebuilder<'_> {
    fn declare_variables(&mut self) {
        for inst in std::mem::take(&mut self.spills.values) {
            let variable = self.alloca(inst);
            self.variables.insert(inst, variable);
        }
        let nodes = self.graph.nodes.iter().zip(&self.plan.nodes);
        let old = self.old;
        for phi in
            nodes.filter(|(_, planned)| planned.has_mixed).flat_map(|(node, _)| node.phis(old))
        {
            let variable = self.alloca(phi);
            self.phi_variables.insert(phi, variable);
        }
    }

    fn alloca(&mut self, inst: Inst) -> Value {
        let (allocated, types) = (self.old[inst].ty, &mut self.module.types);
        let (align, ty) = (types.align(allocated), types.pointer(types.data_layout().alloca_space));
        let count = self.module.constants.number(types, Type::I32, 1).into();
        self.origin = self.old.origin(inst).location_only();
        self.push(Op::Alloca { allocated, count, align }, ty)
    }

    fn access(&self, inst: Inst) -> Access {
        Access::plain(self.module.types.align(self.old[inst].ty))
    }

    fn load(&mut self, inst: Inst, pointer: Value) -> Value {
        self.push(Op::Load { pointer, access: self.access(inst) }, self.old[inst].ty)
    }

    fn store(&mut self, inst: Inst, value: Value, pointer: Value) {
        self.push(Op::Store { value, pointer, access: self.access(inst) }, Type::VOID);
    }
}

/// Phis.
impl Rebuilder<'_> {
    /// Returns the old phi that each of a new block's phis repeats. `None` stands for the label.
    fn joined_phis(&self, planned: &PlannedBlock) -> Vec<Option<Inst>> {
        match planned.phis {
            Some(JoinPhis::Label) => vec![None],
            Some(JoinPhis::Phis(node)) if !self.plan.nodes[node].has_mixed => {
                self.graph.nodes[node].phis(self.old).map(Some).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Adds a block's phis, with no entries yet. Of the copies of an old phi, the one in its node's
    /// own block inherits its name.
    fn begin_phis(&mut self, planned: &PlannedBlock, block: Block) {
        let op = Op::Phi { math: FastMath::empty(), incoming: self.body.edge_list([]) };
        let is_last = matches!(planned.phis,
            Some(JoinPhis::Phis(node)) if self.plan.nodes[node].block == block.index());
        for phi in self.joined_phis(planned) {
            match phi {
                None => self.push(op, Type::I32),
                Some(phi) if is_last => self.push_as(phi, op),
                Some(phi) => {
                    self.origin = self.old.origin(phi).location_only();
                    self.push(op, self.old[phi].ty)
                }
            };
        }
    }

    fn fill_phis(&mut self) {
        let mut cfg = Cfg::default();
        cfg.compute(&self.body);
        let mut arrivals = FxHashMap::default();
        for (block, planned) in self.body.blocks().zip(&self.plan.blocks) {
            let olds = self.joined_phis(planned);
            if olds.is_empty() {
                continue;
            }
            arrivals.extend(planned.arrivals.iter().map(|&arrival| (arrival.from, arrival)));
            for (index, (new, old)) in self.body.block_insts(block).zip(olds).enumerate() {
                // LLVM has an entry for each edge, and a switch may have several to one block.
                let edges: Vec<Edge> = (cfg.predecessors(block).iter())
                    .map(|&block| Edge {
                        value: self.entry(arrivals[&block.index()], index, old),
                        block,
                    })
                    .collect();
                let incoming = self.body.edge_list(edges);
                self.body.insts[new].op = Op::Phi { math: FastMath::empty(), incoming };
            }
        }
    }

    /// Returns the value that a branch brings for an old phi, or its label if `phi` is `None`.
    fn entry(&mut self, arrival: Arrival, index: usize, phi: Option<Inst>) -> Value {
        match (phi, arrival.label) {
            (Some(phi), _) => self.carried(arrival.source, index, phi),
            (None, Some(position)) => self.label(position),
            (None, None) => self.joined(arrival.source, 0),
        }
    }

    /// Returns the value that edges from `source` carry for `phi`, which has this index in its
    /// block.
    fn carried(&self, source: Source, index: usize, phi: Inst) -> Value {
        match source {
            Source::Node(node) => self.spills.inputs[&(phi, self.graph.nodes[node].block)],
            _ => self.joined(source, index),
        }
    }

    /// Returns the phi with this index in the block where the edges last met.
    fn joined(&self, source: Source, index: usize) -> Value {
        let Source::Join(block) = source else { unreachable!("edges have met on the way") };
        let first = self.body.block_insts(Block::new(block)).next().expect("the join has its phis");
        Inst::new(first.index() + index).into()
    }

    fn label(&mut self, position: usize) -> Value {
        self.module.constants.number(&self.module.types, Type::I32, position as u64).into()
    }
}

/// Constructs.
impl Rebuilder<'_> {
    fn constructs(&self, func: Func) -> Constructs {
        let origin =
            |node: usize| self.old.origin(self.old.terminator(self.graph.nodes[node].block));
        let notes = &self.module.functions[func].notes;
        let loop_hints: FxHashMap<usize, Origin> = (self.graph.edges())
            .filter(|&(from, to)| {
                to <= from && notes.attachment(origin(from), MdKind::Loop).is_some()
            })
            .map(|(from, header)| (header, origin(from)))
            .collect();
        let mut constructs = Constructs::new();
        for (block, planned) in self.body.blocks().zip(&self.plan.blocks) {
            let Some(merge) = planned.merge.map(Block::new) else { continue };
            let (merge, hints) = match (planned.continue_target, planned.terminator) {
                (Some((latch, header)), _) => {
                    let merge = Merge::Loop { merge, continue_target: Block::new(latch) };
                    (merge, loop_hints.get(&header).copied())
                }
                (None, Terminator::Node(node)) => (Merge::Selection { merge }, Some(origin(node))),
                (None, _) => (Merge::Selection { merge }, None),
            };
            constructs[block] = Some(Construct { merge, hints });
        }
        constructs
    }
}
