//! Splits the switches and phis that are too long for one of the target's instructions.
//!
//! A long switch becomes a chain, in which each part has the next as its default. If the limit were
//! two cases:
//!
//! ```text
//!   switch i32 %x, label %other [ i32 0, label %a  i32 1, label %b  i32 2, label %c ]
//!
//! =>
//!
//!   switch i32 %x, label %next [ i32 0, label %a  i32 1, label %b ]
//! next:
//!   switch i32 %x, label %other [ i32 2, label %c ]
//! ```
//!
//! The block where so many cases meet may have phis with too many entries. Its predecessors are
//! then divided into groups, and each group goes through a new block with phis of its own.

use llspv_ir::{
    Block, Body, Builder, Edge, FastMath, Module, Op, Result, Rewrite, Symbol, Type, Value, Visit,
};

use crate::Context;

/// Splits the switches and phis that exceed the target's [`Sizes`](crate::Sizes).
pub fn split_switches(module: &mut Module, cx: &mut Context) -> Result<()> {
    // Each entry of a phi takes two operands, a value and a block.
    let (most_cases, most_sources) =
        (cx.legality.sizes.switch_cases, cx.legality.sizes.operands / 2);
    for func in module.functions.keys() {
        let Some(body) =
            module.functions[func].body.as_ref().filter(|body| body.edges.len() > most_cases)
        else {
            continue;
        };
        if body.blocks().any(|block| body.successors(block).count() > most_cases + 1) {
            cx.rewriter.rewrite(module, func, &mut Switches { most_cases })?;
        }
        if let Some(body) = &mut module.functions[func].body {
            body.blocks().for_each(|block| funnel_predecessors(body, block, most_sources));
        }
    }
    Ok(())
}

/// Turns each switch with more than `most_cases` cases into a chain.
struct Switches {
    most_cases: usize,
}

impl Rewrite for Switches {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Switch { value, default, cases } = visit.op else { return Ok(None) };
        let cases = b.body[cases].to_vec();
        let mut rest = &cases[..];
        while rest.len() > self.most_cases {
            let next = b.label();
            b.switch(value, next, &rest[..self.most_cases]);
            b.begin(next);
            rest = &rest[self.most_cases..];
        }
        Ok(Some(b.switch(value, default, rest)))
    }
}

/// Leads the edges into `block` through a few new blocks, if its phis have more than `most_sources`
/// entries.
fn funnel_predecessors(body: &mut Body, block: Block, most_sources: usize) {
    if body.phis(block).next().is_none_or(|phi| phi.1.len() <= most_sources) {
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
    let origin = body.origin(phis[0].0).location_only();
    let mut merged = vec![Vec::new(); phis.len()];
    for group in sources.chunks(most_sources) {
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
