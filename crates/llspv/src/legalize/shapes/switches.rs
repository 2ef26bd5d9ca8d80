//! Splits the switches that are too long for one instruction, and the phis that they lead to.

use llspv_ir::{
    Block, Body, Builder, Edge, FastMath, Module, Op, Pass, Result, Rewriter, Step, Symbol, Type,
    Value,
};
use llspv_spirv::Limit;

use super::OPERANDS;

const SWITCH_CASES: usize = Limit::SWITCH_CASES.maximum as usize;
const PHI_SOURCES: usize = OPERANDS / 2;

pub(in crate::legalize) fn split_switches(
    module: &mut Module,
    rewriter: &mut Rewriter,
) -> Result<()> {
    for func in module.functions.keys() {
        let Some(body) =
            module.functions[func].body.as_ref().filter(|body| body.edges.len() > SWITCH_CASES)
        else {
            continue;
        };
        if body.blocks().any(|block| body.successors(block).count() > SWITCH_CASES + 1) {
            rewriter.rewrite(module, func, &mut Switches)?;
        }
        if let Some(body) = &mut module.functions[func].body {
            body.blocks().for_each(|block| funnel_predecessors(body, block));
        }
    }
    Ok(())
}

/// Each part of a switch has the next as its default.
struct Switches;

impl Pass for Switches {
    fn instruction(&mut self, b: &mut Builder, step: Step) -> Result<Option<Value>> {
        let Op::Switch { value, default, cases } = step.op else { return Ok(None) };
        let cases = b.body[cases].to_vec();
        let mut rest = &cases[..];
        while rest.len() > SWITCH_CASES {
            let next = b.label();
            b.switch(value, next, &rest[..SWITCH_CASES]);
            b.begin(next);
            rest = &rest[SWITCH_CASES..];
        }
        Ok(Some(b.switch(value, default, rest)))
    }
}

/// Leads the edges into a block through a few new blocks, if its phis have too many sources.
fn funnel_predecessors(body: &mut Body, block: Block) {
    if body.phis(block).next().is_none_or(|phi| phi.1.len() <= PHI_SOURCES) {
        return;
    }
    let sorted = |edges: &[Edge]| {
        let mut edges = edges.to_vec();
        edges.sort_by_key(|edge| edge.block);
        edges
    };
    let phis: Vec<_> = body.phis(block).map(|(phi, edges)| (phi, sorted(edges))).collect();
    let mut sources: Vec<Block> = phis[0].1.iter().map(|edge| edge.block).collect();
    sources.dedup();
    body.origins = body.insts.keys().map(|inst| body.origin(inst)).collect();
    let origin = body.origin(phis[0].0).helper();
    let mut merged = vec![Vec::new(); phis.len()];
    for group in sources.chunks(PHI_SOURCES) {
        let funnel = body.begin(Symbol::EMPTY);
        for ((phi, edges), merged) in phis.iter().zip(&mut merged) {
            let start = edges.partition_point(|edge| edge.block < group[0]);
            let end = edges.partition_point(|edge| edge.block <= group[group.len() - 1]);
            let incoming = body.edge_list(edges[start..end].iter().copied());
            let value =
                body.push(Op::Phi { math: FastMath::empty(), incoming }, body[*phi].ty).into();
            merged.push(Edge { value, block: funnel });
        }
        body.push(Op::Jump { target: block }, Type::VOID);
        for &source in group {
            body.map_blocks(body.terminator(source), |to| if to == block { funnel } else { to });
        }
    }
    body.origins.resize(body.insts.len(), origin);
    for ((phi, _), merged) in phis.into_iter().zip(merged) {
        body.insts[phi].op = Op::Phi { math: FastMath::empty(), incoming: body.edge_list(merged) };
    }
}
