//! Replaces the loads of promoted variables by the values that were stored (SSA construction).
//!
//! A variable may need a phi in each block of the iterated dominance frontier of its stores (Cytron
//! et al., 1991). One is made only when a load or another phi uses it, so the result is pruned SSA.
//!
//! The classic renaming walks the whole dominator tree. Here the blocks are numbered in a preorder
//! of that tree, and the store or phi that reaches a block is found by a binary search among the
//! variable's own definitions. So no variable costs a walk over the function.

use std::ops::Range;

use llspv_ir::{
    Block, Body, Cfg, Dominators, Edge, EntityRef, FastMath, Fault, Inst, Module, Op, Result,
    SecondaryMap, Type, Value, limits,
};

use super::records::Declarations;
use super::{Address, Addresses};

/// The loads and stores of each variable, in the order of the body. In this file a variable is one
/// promoted range of bytes.
#[derive(Default)]
pub(super) struct Accesses {
    insts: Vec<Inst>,
    /// The address and the type of each variable, and its part of `insts`.
    variables: Vec<(Address, Type, Range<usize>)>,
}

impl Accesses {
    pub fn add(&mut self, address: Address, ty: Type, insts: impl Iterator<Item = Inst>) {
        let start = self.insts.len();
        self.insts.extend(insts);
        self.variables.push((address, ty, start..self.insts.len()));
    }

    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }
}

/// Returns the body without the `accesses`, and with phis where they are needed. Every block of
/// `old` must be reachable, and come after its dominators.
pub(super) fn rename(
    module: &mut Module,
    old: &Body,
    accesses: &Accesses,
    addresses: &Addresses,
) -> Result<Body> {
    let budget = limits::EXPANSION + limits::SEARCH_FACTOR * old.insts.len();
    let mut renamer = Renamer { tree: None, body: old.clone(), phis: Vec::new(), budget };
    let mut replacements = SecondaryMap::<Inst, Option<Value>>::new();
    let mut keep = vec![true; old.insts.len()];
    let promoted = accesses.variables.iter().map(|entry| entry.0.variable);
    let declarations = Declarations::find(&mut renamer.body, addresses, promoted);
    for (address, ty, range) in &accesses.variables {
        let first_phi = renamer.phis.len();
        // These are the last value that each block stores, and the loads that no store in their own
        // block precedes.
        let (mut stores, mut exposed) = (Vec::<(Block, Value)>::new(), Vec::new());
        for &inst in &accesses.insts[range.clone()] {
            keep[inst.index()] = false;
            let block = old.block_of(inst);
            let last = stores.last_mut().filter(|store| store.0 == block);
            match (old[inst].op, last) {
                (Op::Store { value, .. }, Some(last)) => last.1 = value,
                (Op::Store { value, .. }, None) => stores.push((block, value)),
                (_, Some(last)) => replacements[inst] = Some(last.1),
                (_, None) => exposed.push((inst, block)),
            }
        }
        if !exposed.is_empty() {
            let undefined = module.constants.undef(*ty).into();
            renamer.resolve(old, (*ty, undefined), &stores, &exposed, &mut replacements)?;
        }
        let stored = accesses.insts[range.clone()].iter().filter_map(|&inst| match old[inst].op {
            Op::Store { value, .. } => Some((inst, value)),
            _ => None,
        });
        let first_of = |block| old.block_insts(block).next().expect("a block has a terminator");
        let joined =
            renamer.phis[first_phi..].iter().map(|&(block, phi)| (first_of(block), phi.into()));
        declarations.describe(
            module,
            (*address, *ty),
            joined.chain(stored),
            &mut renamer.body.records,
        );
    }
    // A load may be replaced by another load. That one dominates it and so comes earlier, which
    // lets one sweep in order follow every such chain to its end.
    for inst in old.insts.keys() {
        if let Some(further) = replacements[inst].and_then(|value| replacements[value.inst()?]) {
            replacements[inst] = Some(further);
        }
    }
    let Renamer { mut body, mut phis, .. } = renamer;
    body.map_all_values(|value| value.inst().and_then(|it| replacements[it]).unwrap_or(value));
    body.records.sort_by_key(|record| record.before);
    phis.sort_by_key(|phi| phi.0);
    keep.resize(body.insts.len(), false);
    Ok(body.retain(&phis, keep))
}

struct Renamer {
    /// The dominator tree, which is built when a load first needs a value from another block.
    tree: Option<Tree>,
    /// A copy of the old body, with the new phis at its end.
    body: Body,
    /// The new phis, each with the block that it belongs in.
    phis: Vec<(Block, Inst)>,
    /// How many more steps the searches may take. Dominance frontiers can be of quadratic size.
    budget: usize,
}

/// What a variable holds at the end of a block, and in the blocks that it dominates as far as the
/// next definition.
#[derive(Clone, Copy)]
enum Definition {
    Value(Value),
    /// The phi of this block, which may not have been made yet.
    Phi(Block),
}

impl Renamer {
    /// Finds the value of each of one variable's `loads`, which no store in their own blocks
    /// precedes, and makes the phis for them. `stores` has the last value that each block stores.
    fn resolve(
        &mut self,
        old: &Body,
        (ty, undefined): (Type, Value),
        stores: &[(Block, Value)],
        loads: &[(Inst, Block)],
        replacements: &mut SecondaryMap<Inst, Option<Value>>,
    ) -> Result<()> {
        let Self { tree, body, phis, budget } = self;
        let tree = match tree {
            Some(tree) => tree,
            None => tree.insert(Tree::new(old, budget)?),
        };
        let joins = tree.joins(stores, budget)?;
        let definitions = tree.definitions(stores, &joins, undefined);
        let at_end = |block: Block| {
            definitions[definitions.partition_point(|at| at.0 <= tree.spans[block].start) - 1].1
        };
        let mut next = phis.len();
        let mut variable = Variable { ty, joins, body, phis };
        for &(load, block) in loads {
            let definition = match block {
                _ if variable.joins.contains_key(&block) => Definition::Phi(block),
                Block::ENTRY => Definition::Value(undefined),
                _ => at_end(tree.dominators.immediate(block)),
            };
            replacements[load] = Some(variable.value(definition));
        }
        while let Some(&(block, phi)) = variable.phis.get(next) {
            let sources = tree.cfg.predecessors(block);
            spend(budget, sources.len())?;
            let edge = |&block: &Block| Edge { value: variable.value(at_end(block)), block };
            let edges: Vec<Edge> = sources.iter().map(edge).collect();
            let incoming = variable.body.edge_list(edges);
            variable.body.insts[phi].op = Op::Phi { math: FastMath::empty(), incoming };
            next += 1;
        }
        Ok(())
    }
}

/// The variable whose loads are being replaced.
struct Variable<'a> {
    ty: Type,
    joins: Joins,
    body: &'a mut Body,
    phis: &'a mut Vec<(Block, Inst)>,
}

impl Variable<'_> {
    /// Returns the value of a definition. If that makes a phi, its entries are left to the caller.
    fn value(&mut self, definition: Definition) -> Value {
        let block = match definition {
            Definition::Value(value) => return value,
            Definition::Phi(block) => block,
        };
        let make = || {
            let incoming = self.body.edge_list([]);
            let phi = self.body.push(Op::Phi { math: FastMath::empty(), incoming }, self.ty);
            self.phis.push((block, phi));
            phi
        };
        Value::from(*self.joins.entry(block).or_default().get_or_insert_with(make))
    }
}

fn spend(budget: &mut usize, steps: usize) -> Result<()> {
    let spent =
        || Fault::limit("the function has too many variables and branches to be put into SSA form");
    *budget = budget.checked_sub(steps).ok_or_else(spent)?;
    Ok(())
}

/// The blocks where stores may meet, each with its phi once that is needed.
type Joins = rustc_hash::FxHashMap<Block, Option<Inst>>;

/// The dominator tree of a function, with its dominance frontiers.
struct Tree {
    cfg: Cfg,
    dominators: Dominators,
    /// For each block, the preorder numbers of the blocks that it dominates. The first is its own.
    spans: SecondaryMap<Block, Range<u32>>,
    frontiers: SecondaryMap<Block, Vec<Block>>,
}

impl Tree {
    fn new(body: &Body, budget: &mut usize) -> Result<Self> {
        let (mut cfg, mut dominators) = (Cfg::default(), Dominators::default());
        cfg.compute(body);
        dominators.compute(&cfg);
        let below = &cfg.reverse_postorder()[1..];
        let mut sizes = SecondaryMap::<Block, u32>::with_default(1);
        below.iter().rev().for_each(|&block| sizes[dominators.immediate(block)] += sizes[block]);
        let (mut spans, mut next) =
            (SecondaryMap::new(), SecondaryMap::<Block, u32>::with_default(1));
        spans[Block::ENTRY] = 0..sizes[Block::ENTRY];
        let mut frontiers = SecondaryMap::<Block, Vec<Block>>::new();
        for &block in below {
            let parent = dominators.immediate(block);
            let start = next[parent];
            (spans[block], next[block]) = (start..start + sizes[block], start + 1);
            next[parent] += sizes[block];
            for &(mut source) in cfg.predecessors(block) {
                while source != parent && frontiers[source].last() != Some(&block) {
                    spend(budget, 1)?;
                    frontiers[source].push(block);
                    source = dominators.immediate(source);
                }
            }
        }
        Ok(Self { cfg, dominators, spans, frontiers })
    }

    /// Returns the iterated dominance frontier of the blocks that store.
    fn joins(&self, stores: &[(Block, Value)], budget: &mut usize) -> Result<Joins> {
        let mut joins = Joins::default();
        let mut pending: Vec<Block> = stores.iter().map(|store| store.0).collect();
        while let Some(block) = pending.pop() {
            spend(budget, self.frontiers[block].len())?;
            pending.extend(
                self.frontiers[block].iter().filter(|&&join| joins.insert(join, None).is_none()),
            );
        }
        Ok(joins)
    }

    /// Returns a sorted list of preorder numbers, each with the definition that holds at the end of
    /// the blocks from that number on.
    fn definitions(
        &self,
        stores: &[(Block, Value)],
        joins: &Joins,
        undefined: Value,
    ) -> Vec<(u32, Definition)> {
        let phis = joins.keys().map(|&block| (block, Definition::Phi(block)));
        let mut all: Vec<_> = phis
            .chain(stores.iter().map(|&(block, value)| (block, Definition::Value(value))))
            .collect();
        // The sort is stable, so a store hides the phi of its own block.
        all.sort_by_key(|entry| self.spans[entry.0].start);
        let mut definitions = vec![(0, Definition::Value(undefined))];
        let mut open = vec![(u32::MAX, Definition::Value(undefined))];
        let spans =
            all.into_iter().map(|(block, definition)| (self.spans[block].clone(), definition));
        for (span, definition) in
            spans.chain([(u32::MAX - 1..u32::MAX, Definition::Value(undefined))])
        {
            while let Some((end, _)) = open.pop_if(|inner| inner.0 <= span.start) {
                definitions.push((end, open[open.len() - 1].1));
            }
            open.push((span.end, definition));
            definitions.push((span.start, definition));
        }
        definitions
    }
}
