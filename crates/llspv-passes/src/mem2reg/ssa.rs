//! Replaces loads by the values that were stored.
//!
//! Phis may stand on the iterated dominance frontier of the stores, but one is made only when a
//! load needs it. Which store or phi reaches a place is a search in the order of the dominator
//! tree, so no variable costs a walk over the function.

use std::ops::Range;

use llspv_ir::{
    Block, Body, Cfg, Dominators, Edge, EntityRef, FastMath, Fault, Inst, Module, Op, Result,
    SecondaryMap, Type, Value, limits,
};

/// The loads and stores of each variable, in the order of the body.
#[derive(Default)]
pub(super) struct Accesses {
    insts: Vec<Inst>,
    variables: Vec<(Type, Range<usize>)>,
}

impl Accesses {
    pub fn add(&mut self, ty: Type, insts: impl Iterator<Item = Inst>) {
        let start = self.insts.len();
        self.insts.extend(insts);
        self.variables.push((ty, start..self.insts.len()));
    }

    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }
}

/// Every block must be reachable, and come after its dominators.
pub(super) fn rename(module: &mut Module, old: &Body, accesses: &Accesses) -> Result<Body> {
    let budget = limits::EXPANSION + limits::SEARCH_FACTOR * old.insts.len();
    let mut renamer = Renamer { tree: None, draft: old.clone(), phis: Vec::new(), budget };
    let mut replacements = SecondaryMap::<Inst, Option<Value>>::new();
    let mut keep = vec![true; old.insts.len()];
    for (ty, range) in &accesses.variables {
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
    }
    // A load stands for what dominates it, so one pass in order follows every chain.
    for inst in old.insts.keys() {
        if let Some(further) = replacements[inst].and_then(|value| replacements[value.inst()?]) {
            replacements[inst] = Some(further);
        }
    }
    let Renamer { mut draft, mut phis, .. } = renamer;
    for inst in draft.insts.keys() {
        draft.map_operands(inst, |value| {
            value.inst().and_then(|it| replacements[it]).unwrap_or(value)
        });
    }
    phis.sort_by_key(|phi| phi.0);
    keep.resize(draft.insts.len(), false);
    Ok(draft.retain(&phis, keep))
}

struct Renamer {
    tree: Option<Tree>,
    /// The old body, with the new phis at its end.
    draft: Body,
    phis: Vec<(Block, Inst)>,
    budget: usize,
}

/// What a variable holds on leaving a block, and so in all that the block dominates.
#[derive(Clone, Copy)]
enum Holds {
    Value(Value),
    Phi(Block),
}

impl Renamer {
    fn resolve(
        &mut self,
        old: &Body,
        (ty, undefined): (Type, Value),
        stores: &[(Block, Value)],
        loads: &[(Inst, Block)],
        replacements: &mut SecondaryMap<Inst, Option<Value>>,
    ) -> Result<()> {
        let Self { tree, draft, phis, budget } = self;
        let tree = match tree {
            Some(tree) => tree,
            None => tree.insert(Tree::new(old, budget)?),
        };
        let joins = tree.joins(stores, budget)?;
        let timeline = tree.timeline(stores, &joins, undefined);
        let at_end = |block: Block| {
            timeline[timeline.partition_point(|at| at.0 <= tree.spans[block].start) - 1].1
        };
        let mut next = phis.len();
        let mut variable = Variable { ty, joins, draft, phis };
        for &(load, block) in loads {
            let holds = match block {
                _ if variable.joins.contains_key(&block) => Holds::Phi(block),
                Block::ENTRY => Holds::Value(undefined),
                _ => at_end(tree.dominators.immediate(block)),
            };
            replacements[load] = Some(variable.value(holds));
        }
        while let Some(&(block, phi)) = variable.phis.get(next) {
            let sources = tree.cfg.predecessors(block);
            spend(budget, sources.len())?;
            let edge = |&block: &Block| Edge { value: variable.value(at_end(block)), block };
            let edges: Vec<Edge> = sources.iter().map(edge).collect();
            let incoming = variable.draft.edge_list(edges);
            variable.draft.insts[phi].op = Op::Phi { math: FastMath::empty(), incoming };
            next += 1;
        }
        Ok(())
    }
}

/// The variable whose loads are being replaced.
struct Variable<'a> {
    ty: Type,
    joins: Joins,
    draft: &'a mut Body,
    phis: &'a mut Vec<(Block, Inst)>,
}

impl Variable<'_> {
    /// A phi that is new has no entries yet.
    fn value(&mut self, holds: Holds) -> Value {
        let block = match holds {
            Holds::Value(value) => return value,
            Holds::Phi(block) => block,
        };
        let make = || {
            let incoming = self.draft.edge_list([]);
            let phi = self.draft.push(Op::Phi { math: FastMath::empty(), incoming }, self.ty);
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

struct Tree {
    cfg: Cfg,
    dominators: Dominators,
    /// Each block's number in a walk of the dominator tree, up to the end of those below it.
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

    /// What the variable holds from each number of the walk on.
    fn timeline(
        &self,
        stores: &[(Block, Value)],
        joins: &Joins,
        undefined: Value,
    ) -> Vec<(u32, Holds)> {
        let phis = joins.keys().map(|&block| (block, Holds::Phi(block)));
        let mut all: Vec<_> =
            phis.chain(stores.iter().map(|&(block, value)| (block, Holds::Value(value)))).collect();
        // The sort is stable, so a store hides the phi of its own block.
        all.sort_by_key(|entry| self.spans[entry.0].start);
        let mut timeline = vec![(0, Holds::Value(undefined))];
        let mut open = vec![(u32::MAX, Holds::Value(undefined))];
        let spans = all.into_iter().map(|(block, holds)| (self.spans[block].clone(), holds));
        for (span, holds) in spans.chain([(u32::MAX - 1..u32::MAX, Holds::Value(undefined))]) {
            while let Some((end, _)) = open.pop_if(|inner| inner.0 <= span.start) {
                timeline.push((end, open[open.len() - 1].1));
            }
            open.push((span.end, holds));
            timeline.push((span.start, holds));
        }
        timeline
    }
}
